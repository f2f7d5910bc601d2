import { checkManifests, CustomRule } from '../../src';
import { matchers } from '../../src/testing';
import { object } from './renders';

const teamLabel: CustomRule = {
  id: 'acme.team-label',
  fix: 'Add the label.',
  *check(objects) {
    for (const each of objects.filter(({ metadata }) => !metadata.labels?.team)) {
      yield { object: each, path: ['metadata', 'labels'], message: `${each.metadata.name} has no team.` };
    }
  },
};
const config = (annotations = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', annotations } });
const withCheck = (check: any) => checkManifests([config()], { rules: [{ ...teamLabel, check }] });

test('a custom rule gives findings like any other, also for the items of a List', () => {
  expect(checkManifests([{ apiVersion: 'v1', kind: 'List', items: [config()] }], { rules: [teamLabel] })).toEqual([
    {
      rule: 'acme.team-label',
      severity: 'error',
      message: 'a has no team.',
      remedy: 'Add the label.',
      object: { kind: 'ConfigMap', name: 'a' },
      path: 'metadata.labels',
    },
  ]);
});

test('it is waived by an option or an annotation, which a run without the rule leaves alone', () => {
  const annotated = config({ 'cdk8s-hami/waive.acme.team-label': 'Shared by all teams.' });
  const waivers = [{ rule: teamLabel.id, reason: 'Shared by all teams.' }];
  expect(checkManifests([config()], { rules: [teamLabel], waivers })).toEqual([]);
  expect(checkManifests([annotated], { rules: [teamLabel] })).toEqual([]);
  expect(checkManifests([annotated])).toEqual([]);
  expect(checkManifests([config()], { waivers })).toMatchObject([{ rule: 'invalid-waiver' }]);
});

test('it can ask for the version, and whether an object of any kind exists', () => {
  const check = jest.fn().mockReturnValue([]);
  const options = { rules: [{ ...teamLabel, check }], kubeVersion: '1.33', external: [{ kind: 'Team', name: 'b' }] };
  checkManifests([object('acme.io/v1', 'Team', 'a')], options);
  const { kubeMinor, exists } = check.mock.calls[0][1];
  expect(kubeMinor).toBe(33);
  expect(['a', 'b', 'c'].map((name) => exists({ kind: 'Team', name }))).toEqual([true, true, false]);
});

test.each([
  ['throws', () => JSON.parse('{'), /SyntaxError/],
  ['is async', async () => [], /cannot be async/],
  ['gives an unknown severity', () => [{ message: 'x', severity: 'fatal' }], /"fatal" is not one of/],
  ['names a copy', () => [{ message: 'x', object: config() }], /not a copy/],
  ['gives strings', () => ['x'], /needs a `message`/],
])('a rule that %s is reported', (_, check, message) => {
  expect(withCheck(check)).toMatchObject([
    { rule: teamLabel.id, severity: 'error', message: expect.stringMatching(message) },
  ]);
});

test.each<[any[], RegExp]>([
  [[teamLabel, teamLabel], /rules\[1\]: Another rule has the id/],
  [[{ ...teamLabel, id: 'unused-waiver' }], /Another rule has the id/],
  [[{ ...teamLabel, id: 'Team Label' }], /is not valid/],
  [[teamLabel.check], /A rule is an object/],
])('a bad definition is refused (%#)', (rules, message) => {
  expect(() => checkManifests([config()], { rules })).toThrow(message);
});

test('toBeConsistent takes custom rules', () => {
  const { pass, message } = matchers.toBeConsistent([config()], { rules: [teamLabel] });
  expect([pass, message()]).toEqual([false, expect.stringContaining('[acme.team-label] a has no team.')]);
});
