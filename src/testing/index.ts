// The public API of `cdk8s-hami/testing`.
import type { HamiMatchers } from './matchers';

export { admit } from './admission/admit';
export type { AdmissionResult, PolicyViolation } from './admission/admit';
export type { AdmissionRequest } from './admission/request';
export { findObject } from './find';
export type { ObjectOfKind } from './kinds';
export type { Manifests } from './manifests';
export { matchers } from './matchers';
export type { ConsistencyOptions, HamiMatchers } from './matchers';
export type { AccountReference } from './references';
export type { RequestScope } from './to-allow';
export { manifestSerializer } from './serializer';
export type { SerializerOptions, SnapshotSerializer } from './serializer';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- jest's types can be extended in no other way
  namespace jest {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type
    interface Matchers<R> extends HamiMatchers<R> {}
  }
}
