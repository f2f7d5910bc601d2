export { NodeAgentPolicy } from './node-agent-policy';
export type { NodeAgentPolicyProps, NodeAgentWrites, OwnNodeWrites, OwnPodWrites } from './node-agent-policy';
export type {
  NamedProps,
  PlainSubject,
  PolicyMode,
  PolicyProps,
  ServiceAccountName,
  Subject,
  SubjectProvider,
} from './types';
