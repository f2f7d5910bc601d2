export type { KubeObject } from './manifest/object';
