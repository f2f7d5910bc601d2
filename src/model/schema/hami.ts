import * as z from 'zod/mini';
import type * as Admission from '../props/admission';
import type * as Props from '../props/hami';
import * as is from '../../settings/schemas';
import { boolean, integer, object, someText } from '../../settings/schemas';
import { devicePlugin, mockDevicePlugin } from './device-plugin';
import { devices } from './devices';
import { labelSelector, resources, rule } from '../../settings/kubernetes-schemas';
import { scheduler } from './scheduler';
import { image, podFields, pullSecrets, registry, tag } from './workload';

const webhook = object<Admission.WebhookProps>({
  enabled: boolean,
  failurePolicy: z.enum(['Fail', 'Ignore']),
  reinvocationPolicy: z.enum(['Never', 'IfNeeded']),
  timeoutSeconds: integer(1, 30),
  url: is.httpsUrl,
  excludedNamespaces: z.array(is.dnsLabel),
  namespaceSelector: labelSelector,
  objectSelector: labelSelector,
  manageNamespaceSelector: boolean,
});

const issuerRef = object<{ name: unknown; kind: unknown; group: unknown }>(
  { name: is.objectName, kind: someText, group: is.objectName },
  ['name'],
);

const tls = z.discriminatedUnion(
  'source',
  [
    object<Admission.CertgenTlsProps>(
      { source: z.literal('certgen'), ...podFields, image, resources, runAsUser: integer(0) },
      ['source'],
    ),
    object<Admission.CertManagerTlsProps>({ source: z.literal('cert-manager'), issuerRef }, ['source']),
    object<Admission.SecretTlsProps>(
      { source: z.literal('secret'), secretName: is.objectName, caBundle: is.anyText, caKey: z.enum(['ca.crt', 'ca']) },
      ['source', 'secretName'],
    ),
  ],
  'an object whose source is "certgen", "cert-manager" or "secret"',
);

const pointer = is.text(/^\//, 'a JSON Pointer such as "/spec/replicas"');
const operation = rule<Props.PatchOperation>(
  object<Props.PatchOperation>(
    {
      op: z.enum(['add', 'remove', 'replace', 'move', 'copy', 'test']),
      path: pointer,
      from: pointer,
      value: z.unknown(),
    },
    ['op', 'path'],
  ),
  ({ op, from, value }) =>
    (from !== undefined) === ['move', 'copy'].includes(op) &&
    (value !== undefined) === ['add', 'replace', 'test'].includes(op),
  'The fields do not fit the operation. Give "from" with move and copy only, and "value" with add, replace and test only.',
);
const reference = { kind: someText, name: someText, namespace: is.dnsLabel };

export const hamiProps = object<Props.HamiProps>({
  kubeVersion: is.anyText,
  hamiVersion: is.anyText,
  namespace: is.dnsLabel,
  createNamespace: boolean,
  release: is.dnsLabel,
  nameOverride: is.dnsLabel,
  fullnameOverride: is.dnsLabel,
  preset: z.enum(['k3s', 'rke2', 'talos', 'bottlerocket', 'gke', 'aks', 'openshift']),
  labels: is.labels,
  annotations: is.annotations,
  images: object<Props.ImagesProps>({ registry, source: z.enum(['upstream', 'cn']), tag, pullSecrets }),
  scheduler,
  webhook,
  tls,
  devicePlugin,
  mockDevicePlugin,
  devices,
  admissionPolicies: object<Admission.AdmissionPoliciesProps>({
    enabled: boolean,
    mode: z.enum(['deny', 'warn', 'audit']),
  }),
  serviceMonitors: boolean,
  legacyMetrics: boolean,
  openshift: is.optIn(
    object<Props.OpenShiftProps>({ enabled: boolean, sccName: is.objectNameOrEmpty, createScc: boolean }),
  ),
  selinux: is.optIn(
    object<Props.SelinuxProps>({
      enabled: boolean,
      type: is.text(/^\w+$/, 'an SELinux type such as "container_file_t"'),
      level: is.text(/^s\d[\w:,.-]*$/, 'an SELinux level such as "s0"'),
    }),
  ),
  patches: z.array(
    z.strictObject({ target: z.strictObject({ kind: someText, name: someText }), patch: is.nonEmptyList(operation) }),
  ),
  checks: object<Props.ChecksProps>({
    waivers: z.array(object({ rule: someText, reason: someText, ...reference }, ['rule', 'reason'])),
    external: z.array(object(reference, ['kind', 'name'])),
  }),
  onNotice: z.custom((value) => typeof value === 'function', 'a function'),
});
