import { posix } from 'node:path';
import * as z from 'zod/mini';
import { resources, rule } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { Fields } from '../../settings/schemas';
import { POD_FIELDS } from './plugin-pod';
import type * as Props from './plugin-props';

export const image = is.text(/^\S+$/, 'an image such as "registry.example.com/driver:v1"');
/** Normalised, so that two spellings of one mount compare equal. */
export const path = z.pipe(
  is.absolutePath,
  z.transform((value) => posix.resolve(value)),
);

const propagation = z.enum(['None', 'HostToContainer', 'Bidirectional']);
const envName = is.text(
  (name) => /^[A-Za-z_][-.\w]*$/.test(name) && !Object.hasOwn(POD_FIELDS, name),
  `a variable name such as "LOG_LEVEL". ${Object.keys(POD_FIELDS).join(', ')} are already set from the pod`,
);
const portName = is.text(
  /^(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/,
  'a port name of at most 15 lower-case letters, digits and "-"',
);
const port = z.union([is.port, portName], "a port's number or name");

const probe = rule(
  is.object<Props.DraPluginProbe>({
    grpc: z.strictObject({ port: is.port, service: z.optional(is.anyText) }),
    httpGet: z.strictObject({ port, path: z.optional(is.someText), scheme: z.optional(z.enum(['HTTP', 'HTTPS'])) }),
    tcpSocket: z.strictObject({ port }),
    exec: z.strictObject({ command: is.nonEmptyList(is.anyText) }),
    initialDelaySeconds: is.integer(0),
    periodSeconds: is.integer(1),
    timeoutSeconds: is.integer(1),
    failureThreshold: is.integer(1),
  }),
  ({ grpc, httpGet, tcpSocket, exec }) => [grpc, httpGet, tcpSocket, exec].filter(Boolean).length === 1,
  'A probe does one thing. Give exactly one of grpc, httpGet, tcpSocket and exec.',
);

export const containerFields: Fields<Props.DraContainerSettings> = {
  command: z.array(is.anyText),
  args: z.array(is.anyText),
  env: z.record(envName, is.anyText),
  resources,
  privileged: is.boolean,
  hostPaths: z.array(
    is.object<Props.DraPluginHostPath>({ path, mountPath: path, readOnly: is.boolean, mountPropagation: propagation }, [
      'path',
    ]),
  ),
  pluginMountPropagation: propagation,
};

export const servingFields: Fields<Props.DraServingSettings> = {
  ports: z.array(
    is.object<Props.DraPluginPort>(
      { containerPort: is.port, name: portName, protocol: z.enum(['TCP', 'UDP', 'SCTP']) },
      ['containerPort'],
    ),
  ),
  startupProbe: probe,
  livenessProbe: probe,
  readinessProbe: probe,
};

const named = { name: is.dnsLabel, image, ...containerFields };
export const initContainer = is.object<Props.DraPluginInitContainer>(named, ['name']);
export const extraContainer = is.object<Props.DraPluginContainer>({ ...named, ...servingFields }, ['name']);
