import { posix } from 'node:path';
import * as z from 'zod';
import { dnsLabel, dnsName, labelKey, labels, labelValue, matching, serviceAccount } from '../validate';
import { DRIVER_PROPS } from './confine-plugin';

/** Variables that the container gets from the downward API. */
export const POD_FIELDS: Readonly<Record<string, string>> = {
  NODE_NAME: 'spec.nodeName',
  NAMESPACE: 'metadata.namespace',
  POD_UID: 'metadata.uid',
};

const path = matching('(/(?!\\.\\.?(/|$))[^/:\\s]+)+/?|/', 'an absolute path without ".." or ":"').transform((value) =>
  posix.resolve(value),
);
const envName = matching('[A-Za-z_][-.\\w]*', 'a variable name such as "LOG_LEVEL"').refine(
  (name) => !Object.hasOwn(POD_FIELDS, name),
  'is already set from the pod. Remove it.',
);
const quantity = matching(
  '(\\d+(\\.\\d*)?|\\.\\d+)([KMGTPE]i|[mkMGTPE]|[eE]\\d+)?',
  'a quantity such as "100m" or "64Mi"',
);
const quantities = z.record(labelKey, quantity).optional();

const toleration = z
  .strictObject({
    key: labelKey.optional(),
    operator: z.enum(['Exists', 'Equal']).optional(),
    value: labelValue.optional(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional(),
    tolerationSeconds: z.int().optional(),
  })
  .refine(({ key, operator }) => key || operator === 'Exists', 'has no key. Give one, or the operator "Exists".')
  .refine(({ value, operator }) => !value || operator !== 'Exists', 'has a value, which "Exists" forbids. Remove it.')
  .refine(
    ({ tolerationSeconds, effect }) => tolerationSeconds === undefined || effect === 'NoExecute',
    'has tolerationSeconds, which needs the effect "NoExecute". Set that, or remove it.',
  );

const deviceClass = z.preprocess(
  (value) => (typeof value === 'boolean' ? (value ? {} : undefined) : value),
  z
    .strictObject({
      name: dnsName().optional(),
      selectors: z.array(matching('[^]*\\S[^]*', 'a CEL expression', 10_240)).optional(),
    })
    .optional(),
);

const SHAPE = DRIVER_PROPS.safeExtend({
  name: dnsLabel,
  namespace: dnsLabel,
  image: matching('\\S+', 'an image such as "registry.example.com/driver:v1"'),
  serviceAccount: serviceAccount.optional(),
  deviceClass: deviceClass.optional(),
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(envName, z.string()).default({}),
  resources: z.strictObject({ requests: quantities, limits: quantities }).optional(),
  privileged: z.boolean().default(false),
  hostPaths: z
    .array(z.strictObject({ path, mountPath: path.optional(), readOnly: z.boolean().default(true) }))
    .default([]),
  kubeletRoot: path.default('/var/lib/kubelet'),
  cdiRoot: path.default('/var/run/cdi'),
  nodeSelector: labels.optional(),
  tolerations: z.array(toleration).optional(),
  priorityClassName: dnsName().default('system-node-critical'),
  imagePullSecrets: z.array(dnsName()).optional(),
});

export type PluginProps = z.output<typeof SHAPE>;

/** The directories that every plugin needs. The kubelet is told socket paths, so they are the same on both sides. */
export function pluginDirectories({ kubeletRoot, driverName, cdiRoot }: PluginProps): Record<string, string> {
  return {
    'plugins-registry': posix.join(kubeletRoot, 'plugins_registry'),
    plugin: posix.join(kubeletRoot, 'plugins', driverName),
    cdi: cdiRoot,
  };
}

export function selectorOf({ name }: PluginProps): Record<string, string> {
  return { 'app.kubernetes.io/name': name, 'app.kubernetes.io/component': 'kubelet-plugin' };
}

export const PLUGIN_PROPS = SHAPE.superRefine((props, context) => {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  if (props.serviceAccount && props.serviceAccount.namespace !== props.namespace) {
    refuse(
      ['serviceAccount', 'namespace'],
      `is "${props.serviceAccount.namespace}", but a pod can use only an account of its own namespace. Give one in "${props.namespace}".`,
    );
  }
  for (const [key, value] of Object.entries(selectorOf(props))) {
    if ((props.labels?.[key] ?? value) !== value)
      refuse(['labels', key], `selects the pods, and must be "${value}". Remove it.`);
  }
  const taken = new Set(Object.values(pluginDirectories(props)));
  props.hostPaths.forEach(({ path, mountPath = path }, index) => {
    if (taken.has(mountPath))
      refuse(['hostPaths', index], `mounts ${mountPath} a second time. Remove it, or give another mountPath.`);
    taken.add(mountPath);
  });
});
