import { EXTENDER, object, PLUGIN, Render } from '../renders';
import { Cases, error, onKubernetes, quiet, warning } from './case';

const condition = (expression: string) => (r: Render) =>
  (r.policy.spec.matchConditions = [{ name: 'agent', expression }]);
const OTHER = 'system:serviceaccount:kube-system:other';
const inVariable = (username: string) => (r: Render) => {
  delete r.policy.spec.matchConditions;
  r.policy.spec.variables.push({ name: 'isAgent', expression: `request.userInfo.username == "${username}"` });
};
const slicesAt =
  (...apiVersions: string[]) =>
  (r: Render) =>
    r.policy.spec.matchConstraints.resourceRules.push({
      apiGroups: ['resource.k8s.io'],
      apiVersions,
      operations: ['*'],
      resources: ['resourceslices'],
    });
const unlabel = (container: string) => (r: Render) => delete r.template(container).metadata.labels['hami.io/webhook'];

export const ADMISSION: Cases = {
  'policy-unbound': [
    error('no binding', /own-node/, (r) => r.remove('ValidatingAdmissionPolicyBinding', 'hami-device-plugin-own-node')),
    warning('a policy from a library', /spare/, (r) => r.add(object(r.policy.apiVersion, r.policy.kind, 'spare'))),
    quiet('a binding of another name', (r) => (r.policyBinding.metadata.name = 'other')),
  ],
  'policy-missing': [
    error('a misspelt name', /"own-node"/, (r) => (r.policyBinding.spec.policyName = 'own-node')),
    warning('a binding alone', /own-node/, (r) => r.objects.splice(0, Infinity, r.policyBinding)),
    quiet('a policy that is declared', (r) => {
      r.policyBinding.spec.policyName = 'shared';
      r.declareExternal('ValidatingAdmissionPolicy/shared');
    }),
  ],
  'policy-account': [
    error(
      'another namespace',
      /gpu\/hami-device-plugin.* runs as kube-system\/hami-device-plugin/,
      condition("request.userInfo.username == 'system:serviceaccount:gpu:hami-device-plugin'"),
    ),
    error(
      'beside an inequality',
      /kube-system\/other/,
      condition(`request.userInfo.username == '${OTHER}' && request.operation != 'CONNECT'`),
    ),
    warning('in a variable', /names only account kube-system\/other/, inVariable(OTHER)),
    quiet('the right one in a variable', inVariable('system:serviceaccount:kube-system:hami-device-plugin')),
    error(
      'another account',
      /kube-system\/other.* runs as kube-system\/hami-device-plugin/,
      condition(`request.userInfo.username == "${OTHER}"`),
    ),
    error(
      'a list, with a second condition',
      /kube-system\/other/,
      condition(`has(request.name) && (request.userInfo.username in ['${OTHER}'])`),
    ),
    warning(
      'an account far from any agent',
      /ci\/deploy/,
      condition(`request.userInfo.username == 'system:serviceaccount:ci:deploy'`),
    ),
    quiet('an exemption', condition(`request.userInfo.username != '${OTHER}'`)),
    quiet('a negated match', condition(`!(request.userInfo.username == '${OTHER}')`)),
  ],
  'policy-api-version': [
    error(
      'a beta of the core API',
      /nodes .* v1beta1, but the core API/,
      (r) => (r.policy.spec.matchConstraints.resourceRules[0].apiVersions = ['v1beta1']),
    ),
    error('a removed version', /v1alpha2, .* from 1\.31/, slicesAt('v1alpha2')),
    warning('a beta that is off', /only on request/, slicesAt('v1beta1')),
    quiet('a cluster that still has it', slicesAt('v1alpha2'), onKubernetes('1.30')),
    quiet('the stable version as well', slicesAt('v1alpha2', 'v1')),
  ],
  'webhook-catches-hami': [
    error('the extender, failing closed', /fails closed .* Deployment/, (r) => {
      unlabel(EXTENDER)(r);
      r.editWebhooks((webhook) => delete webhook.matchConditions);
    }),
    warning('the plugin', /DaemonSet/, unlabel(PLUGIN)),
    quiet('a namespace that opts out', (r) => {
      unlabel(EXTENDER)(r);
      r.add({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: 'kube-system', labels: { 'hami.io/webhook': 'ignore' } },
      });
    }),
  ],
};
