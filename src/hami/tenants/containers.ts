// CEL for the containers that a request adds. `c` is always one container.
import { Check, noneOf } from '../../policies/admission-policy';
import { Cel, fieldOr, listAt, listOf, quote } from '../../policies/cel';

const [INIT, EPHEMERAL] = ['spec.initContainers', 'spec.ephemeralContainers'];

/** An ephemeral container that is already there is not judged again when another is added. */
export const CONTAINER_VARIABLES: Readonly<Record<string, Cel>> = {
  containers:
    `request.operation == 'CREATE' ? ${listAt('object', INIT)} + object.spec.containers : ` +
    `${listAt('object', EPHEMERAL)}.filter(c, !${listAt('oldObject', EPHEMERAL)}.exists(old, old.name == c.name))`,
};

/** The API server demands a limit for every extended resource, equal to any request, so the limits say it all. */
export const LIMITS: Cel = fieldOr('c', 'resources.limits', '{}');

/** The amount of a resource that the container is known to name. */
export function amountOf(name: Cel): Cel {
  return `string(c.resources.limits[${name}])`;
}

/** Those of the resources that the container asks for. Charts often write 0 for a pod that needs no device. */
export function askedFor(names: readonly string[]): Cel {
  return `${LIMITS}.filter(n, n in ${listOf(names)} && ${amountOf('n')} != '0')`;
}

export function asksFor(names: readonly string[]): Cel {
  return `size(${askedFor(names)}) > 0`;
}

/** Holds when no container has an offence. `offences` is a list of strings, and a denial names the first. */
export function inNoContainer(name: string, offences: Cel, verb: string, remedy: string): Check {
  const described = `(${offences}).map(offence, offence + ' in the container ' + c.name)`;
  const found = `variables.containers.map(c, ${described}).filter(each, size(each) > 0)`;
  return noneOf(name, found, (first) => `${quote(`${verb} `)} + ${first}[0]`, remedy);
}
