import { Documents, MAX_DOCUMENT_MIB } from '../../src/manifest/documents';
import { ObjectIndex } from '../../src/manifest/object-index';
import { rbacOf } from '../../src/manifest/rbac';
import { excludeEachOther, matches, Selector } from '../../src/manifest/selector';
import { hostPathOf } from '../../src/manifest/volumes';
import { workloadsOf } from '../../src/manifest/workload';

function containerOf(container: object, pod: object = {}) {
  const spec = { containers: [container], ...pod };
  return workloadsOf(
    new ObjectIndex([{ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', namespace: 'n' }, spec }]),
  )[0].containers[0];
}

test.each<[string[], string | undefined]>([
  [['--port=1', '-port', '2'], '2'],
  [['--port=$(PORT)'], '80'],
  [['--port=$$(PORT)'], '$(PORT)'],
  [['--port=$(UNSET)'], '$(UNSET)'],
  [['--port=$(SECRET)'], undefined],
  [['sh', '-c', 'run --port="3" # x'], '3'],
  [['sh', '-c', 'run --port=$PORT'], undefined],
])('%j gives the flag the value %j', (command, value) => {
  const env = [
    { name: 'PORT', value: '80' },
    { name: 'SECRET', valueFrom: { secretKeyRef: {} } },
  ];
  expect(containerOf({ command, env }).flag('port')).toMatchObject({ value });
});

test("a registry's port and a digest are not the image's tag", () => {
  expect(containerOf({ image: 'example.com:5000/a@sha256:0' }).image).toEqual({ repository: 'example.com:5000/a' });
  expect(containerOf({ image: 'example.com:5000/a:v1@sha256:0' }).image.tag).toBe('v1');
});

test('a path leads through the innermost mount', () => {
  const volumeMounts = [
    { name: 'outer', mountPath: '/a/' },
    { name: 'inner', mountPath: '/a/b', subPath: 'sub' },
  ];
  const container = containerOf(
    { volumeMounts },
    { volumes: ['outer', 'inner'].map((name) => ({ name, hostPath: { path: `/${name}` } })) },
  );
  expect(['/a/b/c', '/a/bc', '/ab'].map((path) => hostPathOf(container, path)?.path)).toEqual([
    '/inner/sub/c',
    '/outer/bc',
    undefined,
  ]);
});

test('two requirements exclude each other exactly when no value meets both', () => {
  const selectors: Selector[] = [
    ['In', 'a'],
    ['In', 'a', 'b'],
    ['In', 'b'],
    ['NotIn', 'a'],
    ['Exists'],
    ['DoesNotExist'],
  ].map(([operator, ...values]) => [{ key: 'k', operator, values }]);
  const nodes = [new Map(), ...['a', 'b', 'c'].map((value) => new Map([['k', value]]))];
  for (const one of selectors) {
    for (const other of selectors) {
      expect(excludeEachOther(one, other)).toBe(!nodes.some((labels) => matches([...one, ...other], labels)));
    }
  }
});

test('an aggregated role grants what its parts do, and may grant more', () => {
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  const account = { name: 'a', namespace: 'n' };
  const rbac = rbacOf(
    new ObjectIndex([
      {
        apiVersion,
        kind: 'ClusterRole',
        metadata: { name: 'all' },
        aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: 'yes' } }] },
      },
      {
        apiVersion,
        kind: 'ClusterRole',
        metadata: { name: 'part', labels: { part: 'yes' } },
        rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
      },
      {
        apiVersion,
        kind: 'ClusterRoleBinding',
        metadata: { name: 'all' },
        roleRef: { kind: 'ClusterRole', name: 'all' },
        subjects: [{ kind: 'ServiceAccount', ...account }],
      },
    ]),
  );
  expect(['get', 'delete'].map((verb) => rbac.can(account, { verb, group: '', resource: 'pods' }))).toEqual([
    'yes',
    'unknown',
  ]);
});

test('the items of a typed list get its kind, and keep their lines', () => {
  const documents = new Documents();
  documents.add('a.yaml', 'apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n- metadata:\n    name: b\n');
  expect(documents.objects).toMatchObject([{ kind: 'Pod' }, { kind: 'Pod', metadata: { name: 'b' } }]);
  expect(documents.locate(documents.objects[1], ['metadata', 'name', 'deeper'])).toEqual({ file: 'a.yaml', line: 6 });
});

test.each([
  ['YAML', 'items:\n- kind: A\n  text: |\n    - x\n\n- kind: B\nkind: List\n', 6],
  ['indented YAML', 'kind: List\nitems:\n  - kind: A\n    text: "- x\\n"\n  - kind: B\n', 5],
  ['JSON', JSON.stringify({ items: [{ kind: 'A', text: '- x\n' }, { kind: 'B' }], kind: 'List' }, null, 4), 8],
  ['YAML with a comment', 'kind: List\nitems:\n- {kind: A, text: "- x\\n"}\n# next\n- kind: B\n', 5],
  ['YAML with an alias', 'kind: List\nitems:\n- {kind: A, text: "- x\\n", next: &b B}\n- kind: *b\n', 4],
])('a List in %s gives its items and their lines', (_, text, line) => {
  const documents = new Documents();
  documents.add('a.yaml', text);
  expect(documents.objects).toMatchObject([{ kind: 'A', text: '- x\n' }, { kind: 'B' }]);
  expect(documents.locate(documents.objects[1], ['kind'])?.line).toBe(line);
});

test('an error in an item of a List has its line in the file', () => {
  const add = () => new Documents().add('a.yaml', 'kind: List\nitems:\n- kind: A\n- a: b: c\n');
  expect(add).toThrow(expect.objectContaining({ line: 4 }));
});

test('an item of a List on one line keeps its kind, and brackets in strings do not end it', () => {
  const documents = new Documents();
  const items = [{ text: '"}]\\' }, { items: [{}] }];
  documents.add('a.json', `\n${JSON.stringify({ kind: 'PodList', metadata: { items: [{}] }, items })}`);
  expect(documents.objects).toMatchObject(items.map((item) => ({ kind: 'Pod', ...item })));
  expect(documents.locate(documents.objects[1], ['items'])?.line).toBe(2);
});

test('the documents of a file share the limit on aliases', () => {
  const doubling = Array.from({ length: 14 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join('');
  const add = (count: number) => () => new Documents().add('a.yaml', `---\na0: &a0 x\n${doubling}`.repeat(count));
  expect(add(1)).not.toThrow();
  expect(add(4)).toThrow(/Aliases expand/);
});

test('a large List that was cut short is refused without being parsed', () => {
  const text = `{"kind": "List", "items": [{"a": "${'x'.repeat(MAX_DOCUMENT_MIB * 2 ** 20)}`;
  expect(() => new Documents().add('a.json', text)).toThrow(/larger than 32 MiB.* cut short/);
});
