// `admit` on policies that this package does not write: Kubernetes' CEL libraries and selectors.
import { Cluster, OWN, TENANT } from '../support/cluster';
import { attempt, expectAll, labels, patch, post, remove } from '../support/writes';

/** Each is true, on the server and offline, for the ConfigMap below. By the Kubernetes minor that first accepts it. */
const TRUTHS: Record<number, string[]> = {
  30: [
    "object.?metadata.?labels[?'constructor'].orValue('') == 'a'",
    "object.?data.absent.deeper.orValue('none') == 'none'",
    "object.data[?'absent'] == optional.none() && object.data[?'size'] == optional.of('3k')",
    "request.userInfo.?extra[?'absent'][0].or(optional.of('b')).value() == 'b'",
    "object.data.?size.optMap(s, s + '!').value() == '3k!' && !object.data.?absent.optFlatMap(s, optional.of(s)).hasValue()",
    "!optional.ofNonZeroValue('').hasValue() && optional.ofNonZeroValue([1]).hasValue() && ![1][?3].hasValue()",
    `'a.?b[?c' == "a." + '?b[' + "?c" && r'\\.?' == '\\\\.' + '?' && 'it\\'s .?'.size() == 7`,
    "has({'a': null}.a) && 'a' in {'a': null} && oldObject == null && !has(dyn(oldObject).data)",
    "quantity(object.data.size).asInteger() == 3000 && quantity('1Gi') == quantity('1024Mi') && quantity('1e3') == quantity('1k')",
    "['1', '1.5k', '8Gi', '-2', '1e3', '99Ti'].all(q, quantity(q).isInteger())",
    "['1000m', '1.0', '1.5Gi', '0.5', '1e30', '100Ti'].all(q, !quantity(q).isInteger())",
    "isQuantity('+.5M') && !isQuantity('1GB') && !isQuantity('1K') && !isQuantity('') && quantity('0.1n') == quantity('1n')",
    "quantity('1').add(2).sub(quantity('500m')).asApproximateFloat() == 2.5 && sign(quantity('-1m')) == -1",
    "quantity('2').isGreaterThan(quantity('1')) && quantity('1M').isLessThan(quantity('1Mi')) && quantity('1').compareTo(quantity('1')) == 0",
    '[1, 2, 2].isSorted() && ![2, 1].isSorted() && [1, 2].sum() == 3 && [2, 1, 3].min() == 1 && [2, 3, 1].max() == 3',
    "['a', 'b', 'a'].indexOf('a') == 0 && ['a', 'b', 'a'].lastIndexOf('a') == 2 && [1].indexOf(2) == -1",
    'sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])',
    "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1b22'.findAll('[0-9]', 2) == ['1', '2']",
    "'A,b'.lowerAscii().split(',').join('-').replace('-', '+') == 'a+b' && '%s=%d'.format([dyn('a'), dyn(1)]) == 'a=1'",
    "int('-12') == -12 && double('1.5') == 1.5 && 'Ab'.matches('(?i)^ab$')",
    "request.kind.kind == 'ConfigMap' && request.resource.version == 'v1' && !has(request.subResource) && request.name == 'truths'",
    "namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'tenant'",
    "authorizer.requestResource.check('create').allowed() && !authorizer.group('').resource('nodes').check('delete').allowed()",
    "!authorizer.serviceAccount('tenant', 'default').group('').resource('configmaps').namespace('tenant').check('create').allowed()",
  ],
  33: [
    'object.data.all(k, v, object.data[k] == v) && [5, 6].exists(i, v, i == 1 && v == 6) && [5, 5].existsOne(i, v, i == 0)',
    "[5, 6].transformList(i, v, i > 0, v + i) == [7] && {'a': 1}.transformMap(k, v, v + 1) == {'a': 2}",
  ],
  34: ['[1, 2].first().value() == 1 && [1, 2].last().value() == 2'],
};

const CONFIG_MAPS = `${TENANT}/configmaps`;
const RULE = { apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['configmaps'] };

function policy(name: string, spec: object, matchResources = {}) {
  const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name } };
  const matchConditions = [{ name: 'ours', expression: "request.userInfo.username.endsWith(':offline')" }];
  return [
    {
      ...head,
      kind: 'ValidatingAdmissionPolicy',
      spec: { matchConstraints: { resourceRules: [RULE] }, matchConditions, ...spec },
    },
    {
      ...head,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: name, validationActions: ['Deny'], matchResources },
    },
  ];
}

const refusing = (expression: string) => ({
  expression,
  message: `It may not be that ${expression} fails.`,
  reason: 'Forbidden',
});

export function offlineSuite(cluster: Cluster) {
  let token: string;

  beforeAll(async () => {
    token = await cluster.tokenOn(OWN, 'tenant', 'offline');
    await cluster.addNamespace('selected', { offline: 'yes' });
    await cluster.plane.must('POST', CONFIG_MAPS, { metadata: { name: 'held', labels: { held: 'yes' } } });
    const truths = Object.entries(TRUTHS).flatMap(([since, each]) => (cluster.minor >= Number(since) ? each : []));
    const [rbac, metadata] = ['rbac.authorization.k8s.io/v1', { name: 'offline' }];
    const never = { validations: [refusing('false')] };
    await cluster.apply([
      {
        apiVersion: rbac,
        kind: 'ClusterRole',
        metadata,
        rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['*'] }],
      },
      {
        apiVersion: rbac,
        kind: 'ClusterRoleBinding',
        metadata,
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'offline' },
        subjects: [{ kind: 'ServiceAccount', name: 'offline', namespace: 'tenant' }],
      },
      ...policy(
        'truths',
        { validations: truths.map(refusing) },
        { resourceRules: [{ ...RULE, resourceNames: ['truths'] }] },
      ),
      ...policy('by-object', never, { objectSelector: { matchLabels: { held: 'yes' } } }),
      ...policy('by-namespace', never, {
        namespaceSelector: { matchLabels: { offline: 'yes' } },
        excludeResourceRules: [{ ...RULE, resourceNames: ['excluded'] }],
      }),
      ...policy('by-scope', never, { resourceRules: [{ ...RULE, resources: ['*/*'], scope: 'Cluster' }] }),
    ]);
  });

  test("evaluates Kubernetes' CEL libraries as the server does", async () => {
    const body = { metadata: { name: 'truths', labels: { constructor: 'a' } }, data: { size: '3k' } };
    expectAll(await attempt(cluster.plane, { truths: post(CONFIG_MAPS, body) }, token), 'allowed');
  });

  test('selects the requests that the server selects', async () => {
    const inSelected = (name: string) => post('/api/v1/namespaces/selected/configmaps', { metadata: { name } });
    const selected = {
      'by the new labels': post(CONFIG_MAPS, { metadata: { name: 'new', labels: { held: 'yes' } } }),
      'by the old labels': patch(`${CONFIG_MAPS}/held`, labels({ held: null })),
      deletion: remove(`${CONFIG_MAPS}/held`),
      'by namespace': inSelected('new'),
    };
    const others = { unlabelled: post(CONFIG_MAPS, { metadata: { name: 'new' } }), excluded: inSelected('excluded') };
    expectAll(await attempt(cluster.plane, selected, token), 'policy');
    expectAll(await attempt(cluster.plane, others, token), 'allowed');
  });
}
