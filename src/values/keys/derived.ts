// Keys that are no prop's own: derive.ts reads each together with others.
import * as z from 'zod/mini';
import { image } from '../../hami/common/settings';
import type { HamiPath } from '../../hami/context';
import { absolutePath, anyText, boolean, port, Schema } from '../../settings/schemas';
import type { Keys, LiveKey } from './key';

/** `prop` is the prop that it helps to set. */
function derived(prop: HamiPath | undefined, schema: Schema, description: string): LiveKey {
  return { prop, own: { schema, description } };
}

const URL = 'scheduler.admissionWebhook.customURL';

export const DERIVED_KEYS: Keys<LiveKey> = {
  'scheduler.service.monitorTargetPort': derived(
    'scheduler.metricsBindAddress',
    z.union([port, z.literal('metrics')], 'a port, or "metrics"'),
    'The port of `scheduler.metricsBindAddress`. The listener follows it.',
  ),
  [`${URL}.host`]: derived(
    'webhook.url',
    anyText,
    'The host of that URL, 127.0.0.1 by default. It is added to the certificate.',
  ),
  [`${URL}.port`]: derived('webhook.url', port, 'The port of that URL, 31998 by default.'),
  [`${URL}.path`]: derived('webhook.url', anyText, 'The path of that URL, /webhook by default.'),
  [`${URL}.enabled`]: derived('webhook.url', boolean, 'Whether the API server calls a URL instead of the Service.'),
  'scheduler.patch.enabled': {
    ...derived('tls.source', boolean, 'Whether Jobs make the certificate, if nothing else does. True by default.'),
    deleted: false,
  },
  'scheduler.patch.image': derived(
    undefined,
    z.union([anyText, image.is], 'an image'),
    'Has no effect: it was for Kubernetes before 1.22. Use `imageNew`.',
  ),
  'scheduler.certManager.enabled': derived(
    'tls.source',
    boolean,
    'Whether cert-manager issues the certificate. False by default.',
  ),
  'devicePlugin.libPath': derived(
    'devicePlugin.hostRoot',
    absolutePath,
    '`vgpu` in `global.gpuHookPath`. Any one of the three paths sets the others.',
  ),
  'devicePlugin.monitor.ctrPath': derived(
    'devicePlugin.hostRoot',
    absolutePath,
    '`vgpu/containers` in `global.gpuHookPath`.',
  ),
  'devicePlugin.numaRefit.tlsInsecure': derived(
    undefined,
    boolean,
    'Must be false when refit is enabled: the plugin sends its token only over verified TLS.',
  ),
  'devices.ascend.hamiVnpuCore': derived(
    'devices.ascend.hamiVnpuMode',
    boolean,
    'True means the mode `hami-core`, unless `hamiVnpuMode` is set.',
  ),
};
