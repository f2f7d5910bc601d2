import { Check, noneOf, Policy, Requests } from '../admission-policy';
import { Cel, fieldOr, isNoneOf, text } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE } from '../node/agent';
import { DRA_GROUP } from './api';

/** A deletecollection arrives as one DELETE per slice, each with its oldObject. */
export const SLICE_WRITES: Requests = {
  groups: [DRA_GROUP],
  resources: ['resourceslices'],
  operations: ['CREATE', 'UPDATE', 'DELETE'],
};

const write = (which: Cel): Cel => text`${'request.operation.lowerAscii()'} a ResourceSlice ${which}`;

/** Deleting is exempt, so that a plugin can clear away slices from before the rule. */
const POOL_IS_NAMED_AFTER_NODE: Check = {
  holds: `request.operation == 'DELETE' || (dyn(object.spec).pool.name + '/').startsWith(${OWN_NODE} + '/')`,
  attempt: write(text`in the pool ${'dyn(object.spec).pool.name'}`),
  remedy: 'Name the pool NODE or NODE/anything, or turn off the restrictPoolNames prop of its policy.',
};

/** Requiring spec.nodeName also rules out allNodes, nodeSelector and perDeviceNodeSelection. */
export function ownSlicesPolicy(drivers: readonly string[], restrictPoolNames: boolean): Policy {
  return {
    suffix: 'own-slices',
    requests: [SLICE_WRITES],
    variables: { specs: '[dyn(object), dyn(oldObject)].filter(s, s != null).map(s, s.spec)' },
    checks: [
      HAS_NODE_CLAIM,
      noneOf(
        'otherNodes',
        `variables.specs.map(s, ${fieldOr('s', 'nodeName', "''")}).filter(n, n != ${OWN_NODE})`,
        (node) => write(`(${node} == '' ? 'that is not tied to one node' : ${text`of node ${node}`})`),
        'It may write only slices whose spec.nodeName is its own node: leave others to a controller with an account of its own.',
      ),
      noneOf(
        'otherDrivers',
        `variables.specs.map(s, s.driver).filter(d, ${isNoneOf('d', drivers)})`,
        (driver) => write(text`of the driver ${driver}`),
        `It may write only slices of ${drivers.join(' and ')}: check the driverName prop of its policy, and select by spec.driver when deleting many.`,
      ),
      ...(restrictPoolNames ? [POOL_IS_NAMED_AFTER_NODE] : []),
    ],
  };
}
