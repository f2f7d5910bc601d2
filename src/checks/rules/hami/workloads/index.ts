import type { Rule } from '../../../rule';
import { gpuAmount } from './gpu-amount';
import { gpuAnnotation } from './gpu-annotation';
import { gpuLimitLifted } from './gpu-limit-lifted';
import { gpuPodBypass } from './gpu-pod-bypass';
import { gpuPodDenied } from './gpu-pod-denied';
import { gpuQuota } from './gpu-quota';
import { gpuResourceName } from './gpu-resource-name';
import { hamiVersionOption } from './hami-version-option';

/** The rules for the pods and quotas of the applications that run on HAMi. */
export const WORKLOAD_RULES: readonly Rule[] = [
  gpuAmount,
  gpuResourceName,
  gpuAnnotation,
  gpuPodDenied,
  gpuPodBypass,
  gpuLimitLifted,
  gpuQuota,
  hamiVersionOption,
];
