import { posix } from 'node:path';
import * as z from 'zod/mini';
import { QUANTITY } from '../../manifest/syntax';
import { dnsLabel, dnsName, expecting, labelKey, labels, labelValue, matching, serviceAccount } from '../validate';
import { DRIVER_PROPS } from './confine-plugin';

/** Variables that the container gets from the downward API. */
export const POD_FIELDS: Readonly<Record<string, string>> = {
  NODE_NAME: 'spec.nodeName',
  NAMESPACE: 'metadata.namespace',
  POD_UID: 'metadata.uid',
};

const path = z.pipe(
  matching('(/(?!\\.\\.?(/|$))[^/:\\s]+)+/?|/', 'an absolute path without ".." or ":"'),
  z.transform((value) => posix.resolve(value)),
);
const envName = matching('[A-Za-z_][-.\\w]*', 'a variable name such as "LOG_LEVEL"').check(
  z.refine((name) => !Object.hasOwn(POD_FIELDS, name), 'is already set from the pod. Remove it.'),
);
const quantity = matching(QUANTITY, 'a quantity such as "100m" or "64Mi"');
const quantities = z.optional(z.record(labelKey, quantity));

const toleration = z
  .strictObject({
    key: z.optional(labelKey),
    operator: z.optional(z.enum(['Exists', 'Equal'])),
    value: z.optional(labelValue),
    effect: z.optional(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute'])),
    tolerationSeconds: z.optional(z.int()),
  })
  .check(
    z.refine(({ key, operator }) => key || operator === 'Exists', 'has no key. Give one, or the operator "Exists".'),
  )
  .check(
    z.refine(
      ({ value, operator }) => !value || operator !== 'Exists',
      'has a value, which "Exists" forbids. Remove it.',
    ),
  )
  .check(
    z.refine(
      ({ tolerationSeconds, effect }) => tolerationSeconds === undefined || effect === 'NoExecute',
      'has tolerationSeconds, which needs the effect "NoExecute". Set that, or remove it.',
    ),
  );

const deviceClass = z.pipe(
  z.transform((value) => (typeof value === 'boolean' ? (value ? {} : undefined) : value)),
  z.optional(
    z.strictObject(
      {
        name: z.optional(dnsName()),
        selectors: z.optional(z.array(matching('[^]*\\S[^]*', 'a CEL expression', 10_240))),
      },
      expecting('true, or { name, selectors }'),
    ),
  ),
);

const SHAPE = z.safeExtend(DRIVER_PROPS, {
  name: dnsLabel,
  namespace: dnsLabel,
  image: matching('\\S+', 'an image such as "registry.example.com/driver:v1"'),
  serviceAccount: z.optional(serviceAccount),
  deviceClass: z.optional(deviceClass),
  command: z.optional(z.array(z.string())),
  args: z.optional(z.array(z.string())),
  env: z._default(z.record(envName, z.string()), {}),
  resources: z.optional(z.strictObject({ requests: quantities, limits: quantities })),
  privileged: z._default(z.boolean(), false),
  hostPaths: z._default(
    z.array(z.strictObject({ path, mountPath: z.optional(path), readOnly: z._default(z.boolean(), true) })),
    [],
  ),
  kubeletRoot: z._default(path, '/var/lib/kubelet'),
  cdiRoot: z._default(path, '/var/run/cdi'),
  nodeSelector: z.optional(labels),
  tolerations: z.optional(z.array(toleration)),
  priorityClassName: z._default(dnsName(), 'system-node-critical'),
  imagePullSecrets: z.optional(z.array(dnsName())),
});

export type PluginProps = z.output<typeof SHAPE>;

/** The directories that every plugin needs. The kubelet is told socket paths, so they are the same on both sides. */
export function pluginDirectories({ kubeletRoot, driverName, cdiRoot }: PluginProps): Record<string, string> {
  return {
    'plugins-registry': posix.join(kubeletRoot, 'plugins_registry'),
    ...Object.fromEntries(
      driverName.map((driver, index) => [
        index === 0 ? 'plugin' : `plugin-${index}`,
        posix.join(kubeletRoot, 'plugins', driver),
      ]),
    ),
    cdi: cdiRoot,
  };
}

export function selectorOf({ name }: PluginProps): Record<string, string> {
  return { 'app.kubernetes.io/name': name, 'app.kubernetes.io/component': 'kubelet-plugin' };
}

export const PLUGIN_PROPS = SHAPE.check(
  z.superRefine((props, context) => {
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
  }),
);
