// Policies that cannot fire, or that work against each other.
import { Testing } from 'cdk8s';
import { DraKubeletPluginPolicy, NodeAgentPolicy } from '../../../src';
import { object, Render, rule } from '../renders';
import { Cases, info, error, quiet, warning } from './case';

const PLUGIN_ACCOUNT = { name: 'hami-device-plugin', namespace: 'kube-system' };
const DRIVER_ACCOUNT = { name: 'driver', namespace: 'dra' };

const drivers =
  (...names: (string | string[])[]) =>
  (r: Render) => {
    const chart = Testing.chart();
    names.forEach((driverName, at) => {
      new DraKubeletPluginPolicy(chart, `p${at}`, {
        name: `p${at}`,
        kubeVersion: '1.34',
        serviceAccount: DRIVER_ACCOUNT,
        driverName,
      });
    });
    r.add(...Testing.synth(chart));
  };
const secondPolicy = (props: object) => (r: Render) => {
  const chart = Testing.chart();
  new NodeAgentPolicy(chart, 'more', { name: 'more', kubeVersion: '1.34', serviceAccount: PLUGIN_ACCOUNT, ...props });
  r.add(...Testing.synth(chart));
};
const withClass = (driver: string, change: (r: Render) => unknown) => (r: Render) => {
  change(r);
  r.add(
    object('resource.k8s.io/v1', 'DeviceClass', 'gpu', {
      spec: { selectors: [{ cel: { expression: `device.driver == "${driver}"` } }] },
    }),
  );
};
const validating = (expression: string) => (r: Render) => (r.policy.spec.validations = [{ expression }]);
const nodeRule = (change: object) => (r: Render) =>
  Object.assign(r.policy.spec.matchConstraints.resourceRules[0], change);
const when = (expression: string) => (r: Render) => r.policy.spec.matchConditions.push({ name: 'more', expression });
const narrowing = (name: string, selector: string) => (r: Render) =>
  (r.find('ValidatingAdmissionPolicyBinding', `hami-device-plugin-${name}`).spec.matchResources = {
    [selector]: { matchLabels: { a: 'b' } },
  });
const OPEN_NODES = /can update nodes beyond/;

export const POLICIES: Cases = {
  'agent-unconfined': [
    warning('a version that is not served', OPEN_NODES, nodeRule({ apiVersions: ['v1beta1'] })),
    warning('the wrong scope', OPEN_NODES, nodeRule({ scope: 'Namespaced' })),
    warning('a condition that is false', OPEN_NODES, when('has(request.name) && (false)')),
    warning('two users at once', OPEN_NODES, when("request.userInfo.username == 'system:serviceaccount:a:b'")),
    warning('a validation that is true', OPEN_NODES, validating('true')),
    warning('a binding for some Nodes', OPEN_NODES, narrowing('own-node', 'objectSelector')),
    warning('a binding for some namespaces', /can update pods beyond/, narrowing('own-pods', 'namespaceSelector')),
    warning('slices at a beta version that is off', /create resourceslices/, (r) => {
      r.pluginRules.push(rule('resource.k8s.io', 'resourceslices', 'create'));
      r.policy.spec.matchConstraints.resourceRules.push({
        apiGroups: ['resource.k8s.io'],
        apiVersions: ['v1beta1'],
        operations: ['*'],
        resources: ['*'],
      });
    }),
    quiet('a namespace selector, which Nodes ignore', narrowing('own-node', 'namespaceSelector')),
    quiet(
      'a condition that only may be false',
      when("has(request.name) ? true : request.name == ' && false' && false"),
    ),
  ],
  'policy-conflict': [
    error(
      'a construct for each driver',
      /only for b\.example\.com, .* only for a\.example\.com/,
      drivers('a.example.com', 'b.example.com'),
    ),
    warning(
      'a second construct that opens nothing',
      /own-node lets .* update nodes.* more-no-other-writes denies/,
      secondPolicy({}),
    ),
    warning('a validation that is false', /own-node denies all/, (r) => {
      r.add(
        { ...structuredClone(r.policy), metadata: { name: 'copy' } },
        { ...r.policyBinding, metadata: { name: 'copy' }, spec: { ...r.policyBinding.spec, policyName: 'copy' } },
      );
      validating('false')(r);
    }),
    quiet('a second construct that only warns', secondPolicy({ mode: 'warn' })),
    quiet('one construct for both drivers', drivers(['a.example.com', 'b.example.com'])),
    quiet('lists with a driver in common', drivers(['a.example.com', 'b.example.com'], 'b.example.com')),
  ],
  'policy-driver': [
    warning('a misspelt driver', /driver gpu\.exampel\.com/, withClass('gpu.example.com', drivers('gpu.exampel.com'))),
    warning(
      'one of a list',
      /driver b\.example\.com/,
      withClass('a.example.com', drivers(['a.example.com', 'b.example.com'])),
    ),
    warning(
      "someone else's CEL",
      /driver other/,
      withClass('gpu.example.com', validating("has(object.spec) && object.spec.driver == 'other'")),
    ),
    info('no class at all', /driver gpu\.example\.com/, drivers('gpu.example.com')),
    quiet('the driver of the class', withClass('gpu.example.com', drivers('gpu.example.com'))),
    quiet('a driver that is shut out', withClass('gpu.example.com', validating("object.spec.driver != 'other'"))),
  ],
};
