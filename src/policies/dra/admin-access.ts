import { userNameOf } from '../../manifest/rbac';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { noneOf, Policy } from '../admission-policy';
import { Cel, fieldOr, listAt, listOf, quote, text } from '../cel';
import { PlainSubject } from '../types';
import { DRA_GROUP } from './api';

const OLD_LABEL = 'resource.k8s.io/admin-access';
const LABEL = 'resource.kubernetes.io/admin-access';
/** Both keys always count, so that the policies outlast an upgrade. A server that checks one itself insists on it. */
const LABELS = listOf([LABEL, OLD_LABEL]);

export function adminAccessLabel(minor: number): string {
  return minor >= KUBE_SINCE.draAdminAccessLabelRenamed ? LABEL : OLD_LABEL;
}

/** Specs are immutable, so creation is enough. v1beta2 moved adminAccess from the request into its `exactly`. */
export function adminClaimsPolicy(label: string): Policy {
  const asksForAdmin = `${fieldOr('r', 'adminAccess', 'false')} || ${fieldOr('r', 'exactly.adminAccess', 'false')}`;
  return {
    suffix: 'claims',
    requests: [
      { groups: [DRA_GROUP], resources: ['resourceclaims', 'resourceclaimtemplates'], operations: ['CREATE'] },
    ],
    variables: {
      spec: `request.resource.resource == 'resourceclaims' ? dyn(object).spec : ${fieldOr('dyn(object)', 'spec.spec', '{}')}`,
      requests: listAt('variables.spec', 'devices.requests'),
      labels: fieldOr('namespaceObject', 'metadata.labels', '{}'),
    },
    checks: [
      {
        holds: `!variables.requests.exists(r, ${asksForAdmin}) || ${LABELS}.exists(k, k in variables.labels && variables.labels[k] == 'true')`,
        attempt: text`ask for adminAccess in the namespace ${'request.namespace'}`,
        remedy: `Remove adminAccess, or use a namespace that an administrator has labelled ${label}=true.`,
      },
    ],
  };
}

/** The status and finalize subresources write labels too. */
export function adminLabelPolicy(labellers: readonly PlainSubject[]): Policy {
  const value = (labels: Cel): Cel => `(k in ${labels} ? [${labels}[k]] : [])`;
  return {
    suffix: 'label',
    requests: [
      {
        groups: [''],
        resources: ['namespaces', 'namespaces/status', 'namespaces/finalize'],
        operations: ['CREATE', 'UPDATE'],
      },
    ],
    conditions:
      labellers.length > 0 ? { 'is-no-labeller': `!(${labellers.map(isRequester).join(' || ')})` } : undefined,
    variables: {
      before: `request.operation == 'CREATE' ? {} : ${fieldOr('oldObject', 'metadata.labels', '{}')}`,
      after: fieldOr('object', 'metadata.labels', '{}'),
    },
    checks: [
      noneOf(
        'changed',
        `${LABELS}.filter(k, ${value('variables.before')} != ${value('variables.after')})`,
        (key) => text`change the label ${key} of the namespace ${'object.metadata.name'}`,
        "It opens devices that others are using: ask one of the subjects in DraAdminAccess's labellers prop.",
      ),
    ],
  };
}

function isRequester({ kind, name, namespace = '' }: PlainSubject): Cel {
  if (kind === 'Group') return `(has(request.userInfo.groups) && ${quote(name)} in request.userInfo.groups)`;
  return `request.userInfo.username == ${quote(kind === 'User' ? name : userNameOf({ name, namespace }))}`;
}
