import { EXTENDER, object, PLUGIN, Render, rule, workload } from '../renders';
import { Cases, error, info, onKubernetes, quiet, warning } from './case';

const dropRule = (rules: any[], resource: string) =>
  rules.forEach((each) => (each.resources = each.resources.filter((name: string) => name !== resource)));
const schedulerRules = (r: Render): any[] => r.find('ClusterRole', 'hami-scheduler').rules;
const pluginBinding = (r: Render) => r.find('ClusterRoleBinding', 'hami-device-plugin');
const claimWriter = (reach: string) => (r: Render) =>
  r.pluginRules.push(
    rule('resource.k8s.io', 'resourceclaims/status', 'update'),
    rule('resource.k8s.io', 'resourceclaims/driver', `${reach}:update`),
  );

export const IDENTITY: Cases = {
  'service-account-missing': [
    error(
      'a misspelt account',
      /kube-system\/hami-schedular/,
      (r) => (r.pod(EXTENDER).serviceAccountName = 'hami-schedular'),
    ),
    error(
      'the account in another namespace',
      /hami-scheduler/,
      (r) => (r.find('ServiceAccount', 'hami-scheduler').metadata.namespace = 'other'),
    ),
    warning('a workload that is not HAMi', /web/, (r) =>
      r.add(workload('Deployment', 'web', {}, { serviceAccountName: 'web' })),
    ),
    quiet('an account that is declared', (r) => {
      r.remove('ServiceAccount', 'hami-scheduler');
      r.declareExternal('ServiceAccount/hami-scheduler');
    }),
    quiet('an account with no namespace', (r) => delete r.find('ServiceAccount', 'hami-scheduler').metadata.namespace),
  ],
  'binding-subject-missing': [
    warning(
      'a subject in another namespace',
      /default\/hami-device-plugin/,
      (r) => (pluginBinding(r).subjects[0].namespace = 'default'),
    ),
    quiet('a user', (r) => pluginBinding(r).subjects.push({ kind: 'User', name: 'operator' })),
  ],
  'binding-role-missing': [
    error('a misspelt role', /"hami-monitor"/, (r) => (pluginBinding(r).roleRef.name = 'hami-monitor')),
    warning('an unknown system role', /system:gke/, (r) => (pluginBinding(r).roleRef.name = 'system:gke')),
    quiet('a built-in role', (r) => (pluginBinding(r).roleRef.name = 'view')),
  ],
  'plugin-identity': [
    error('another account', /=other, but .* kube-system\/hami-device-plugin/, (r) =>
      r.flag(EXTENDER, 'device-plugin-service-account', 'other'),
    ),
    error('another namespace', /namespace=gpu/, (r) => r.flag(EXTENDER, 'device-plugin-namespace', 'gpu')),
    quiet('the namespace from the downward API', (r) =>
      r.flag(EXTENDER, 'device-plugin-namespace', '$(POD_NAMESPACE)'),
    ),
  ],
  'rbac-missing': [
    error('no quotas', /extender.*list, watch resourcequotas/, (r) => dropRule(schedulerRules(r), 'resourcequotas')),
    error('no reviews from any role', /create tokenreviews.*create subjectaccessreviews/, (r) => {
      ['tokenreviews', 'subjectaccessreviews'].forEach((name) => dropRule(schedulerRules(r), name));
      r.remove('ClusterRoleBinding', 'hami-scheduler-kube');
    }),
    error('nodes by name only', /get, patch nodes/, (r) =>
      r.pluginRules.forEach((each) => (each.resourceNames = ['a'])),
    ),
    error('a cluster role bound in one namespace', /plugin.* pods/, (r) =>
      Object.assign(pluginBinding(r), object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'narrow')),
    ),
    error('capacity reports without the grant', /patch nodes\/status/, (r) =>
      r.flag(PLUGIN, 'report-node-capacity', 'true'),
    ),
    error(
      'rights on another Secret',
      /get secrets "hami-scheduler-tls" in kube-system/,
      (r) => (r.find('Role', 'hami-admission').rules.find((each: any) => each.resourceNames).resourceNames = ['other']),
    ),
    warning('no events', /events in default/, (r) => r.remove('RoleBinding', 'hami-device-plugin-events')),
    quiet('reviews through the built-in role', (r) =>
      ['tokenreviews', 'subjectaccessreviews'].forEach((name) => dropRule(schedulerRules(r), name)),
    ),
    quiet('wildcards', (r) => r.pluginRules.splice(0, Infinity, rule('*', '*', '*'))),
    quiet(
      'a binding to all accounts of the namespace',
      (r) => (pluginBinding(r).subjects = [{ kind: 'Group', name: 'system:serviceaccounts:kube-system' }]),
    ),
    quiet('a role that is made elsewhere', (r) => {
      r.remove('ClusterRole', 'hami-device-plugin');
      r.declareExternal('ClusterRole/hami-device-plugin-monitor');
    }),
  ],
  'agent-mints-tokens': [
    warning("tokens of the scheduler's account only", /serviceaccounts\/token/, (r) => {
      r.pluginRules.push({ ...rule('', 'serviceaccounts/token', 'create'), resourceNames: ['hami-scheduler'] });
      r.remove('ValidatingAdmissionPolicyBinding');
    }),
    warning('token requests and no policy', /serviceaccounts\/token/, (r) => {
      r.pluginRules.push(rule('', 'serviceaccounts/token', 'create'));
      r.remove('ValidatingAdmissionPolicyBinding');
    }),
    quiet('token requests that a policy denies', (r) =>
      r.pluginRules.push(rule('', 'serviceaccounts/token', 'create')),
    ),
  ],
  'agent-unconfined': [
    warning(
      'a binding that narrows the policy to pods',
      /can update nodes beyond/,
      (r) =>
        (r.policyBinding.spec.matchResources = {
          resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['pods'] }],
        }),
    ),
    warning(
      'a policy for one Node',
      /can update nodes beyond/,
      (r) => (r.policy.spec.matchConstraints.resourceRules[0].resourceNames = ['gpu-1']),
    ),
    quiet(
      'a binding as the server fills it in',
      (r) => (r.policyBinding.spec.matchResources = { matchPolicy: 'Equivalent', objectSelector: {} }),
    ),
    warning('no policy on nodes', /can update nodes beyond/, (r) =>
      r.remove('ValidatingAdmissionPolicy', 'hami-device-plugin-own-node'),
    ),
    info('a policy that only warns', /does not deny/, (r) => (r.policyBinding.spec.validationActions = ['Warn'])),
    warning('claim status on any node', /resourceclaims\/status/, claimWriter('arbitrary-node'), onKubernetes('1.36')),
    quiet('claim status that the server confines', claimWriter('associated-node'), onKubernetes('1.36')),
    quiet('wider RBAC that the policies still cover', (r) => r.pluginRules.push(rule('', 'pods', 'create', 'delete'))),
  ],
};
