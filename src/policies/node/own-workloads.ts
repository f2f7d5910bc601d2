import { Check, noneOf, Policy, Requests } from '../admission-policy';
import { Cel, fieldOr, listAt, listOf, quote, text, unlisted } from '../cel';
import { ServiceAccountName } from '../types';
import { HAS_NODE_CLAIM, OWN_NODE, THIS_REQUEST } from './agent';
import { NEVER_ALLOWED, NEW_AND_OLD, RemedyFor } from './changes';
import { OwnWorkloadWrites } from './writes';

/** Everything that makes a controller create pods. */
export const ALL_WORKLOADS: readonly Requests[] = [
  { groups: ['apps', 'batch'], resources: ['*/*'], operations: ['*'] },
  { groups: [''], resources: ['replicationcontrollers', 'replicationcontrollers/*'], operations: ['*'] },
];

export const WORKLOAD_WRITES: Requests = {
  groups: ['apps', 'batch'],
  resources: ['deployments', 'jobs'],
  operations: ['CREATE', 'UPDATE', 'DELETE'],
};

/** The fields of a volume that give the node no credential and nobody's stored data. A Secret is checked by name. */
const VOLUME_FIELDS = ['name', 'hostPath', 'emptyDir', 'downwardAPI', 'configMap', 'secret'];
/** The API server adds these to a Job's pods before admission. */
const JOB_LABELS = ['controller-uid', 'job-name'].flatMap((key) => [key, `batch.kubernetes.io/${key}`]);

const POD = 'variables.pod';
const write = (which: Cel): Cel => text`${THIS_REQUEST}, whose pods ${which}`;

/** Pinning is not enough: a node gets the token and the Secrets of each pod that runs on it. */
export function ownWorkloadsPolicy(
  { labels, secrets = [] }: OwnWorkloadWrites,
  { name, namespace }: ServiceAccountName,
  remedyFor: RemedyFor,
): Policy {
  const serviceAccount = fieldOr(POD, 'serviceAccountName', "'default'");
  return {
    suffix: 'own-workloads',
    requests: [WORKLOAD_WRITES],
    variables: {
      template: 'object == null ? dyn({}) : dyn(object).spec.template',
      pod: fieldOr('variables.template', 'spec', '{}'),
    },
    checks: [
      HAS_NODE_CLAIM,
      {
        holds: `request.namespace == ${quote(namespace)}`,
        attempt: text`${THIS_REQUEST} in the namespace ${'request.namespace'}`,
        remedy: 'It may write workloads only in its own namespace.',
      },
      noneOf(
        'otherNodes',
        `${NEW_AND_OLD}.map(o, ${fieldOr('o.spec.template.spec', 'nodeName', "''")}).filter(n, n != ${OWN_NODE})`,
        (node) => write(`(${node} == '' ? 'are not pinned to a node' : ${text`run on node ${node}`})`),
        'It may write only workloads whose spec.template.spec.nodeName is its own node.',
      ),
      {
        holds: `${serviceAccount} in ${listOf([name, 'default'])}`,
        attempt: write(text`run as the ServiceAccount ${serviceAccount}`),
        remedy: `The node would get that token: run them as ${name} or as default.`,
      },
      noneOf(
        'otherVolumes',
        `${listAt(POD, 'volumes')}.map(v, ${unlisted('v', VOLUME_FIELDS)}).filter(kinds, size(kinds) > 0)`,
        (kinds) => write(text`have a ${`${kinds}[0]`} volume`),
        NEVER_ALLOWED,
      ),
      { holds: `!has(${POD}.resourceClaims)`, attempt: write(text`have resource claims`), remedy: NEVER_ALLOWED },
      onlySecrets(secrets, remedyFor('workloads.secrets')),
      ...(labels ? [onlyLabels(labels, remedyFor('workloads.labels'))] : []),
    ],
  };
}

function onlySecrets(allowed: readonly string[], remedy: string): Check {
  const containers = `(${listAt(POD, 'containers')} + ${listAt(POD, 'initContainers')})`;
  const namesIn = (root: Cel, list: string, path: string): Cel =>
    `${listAt(root, list)}.map(e, ${fieldOr('e', path, "''")})`;
  const ofContainer = `${namesIn('c', 'env', 'valueFrom.secretKeyRef.name')} + ${namesIn('c', 'envFrom', 'secretRef.name')}`;
  const ofPod = `${namesIn(POD, 'volumes', 'secret.secretName')} + ${namesIn(POD, 'imagePullSecrets', 'name')}`;
  // CEL has no flatten before Kubernetes 1.33, so the names stay in one list for each container.
  const lists = `(${containers}.map(c, ${ofContainer}) + [${ofPod}])`;
  return noneOf(
    'otherSecrets',
    `${lists}.map(names, ${unlisted('names', ['', ...allowed])}).filter(names, size(names) > 0)`,
    (names) => write(text`use the Secret ${`${names}[0]`}`),
    remedy,
  );
}

function onlyLabels(allowed: readonly string[], remedy: string): Check {
  const keys = unlisted(fieldOr('variables.template', 'metadata.labels', '{}'), JOB_LABELS);
  return noneOf('otherLabels', unlisted(keys, allowed), (key) => write(text`have the label ${key}`), remedy);
}
