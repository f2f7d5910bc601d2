import { checkManifests } from '../../src/checks/run';
import { RULE_DESCRIPTIONS } from '../../src/checks/rules';
import { ADMISSION } from './cases/admission';
import { ASCEND_PLUGIN } from './cases/ascend';
import type { Case } from './cases/case';
import { DRA } from './cases/dra';
import { HAMI } from './cases/hami';
import { HAMI_VALUES } from './cases/hami-values';
import { HAMI_VERSIONS } from './cases/hami-versions';
import { IDENTITY } from './cases/identity';
import { INPUT } from './cases/input';
import { LIMITS } from './cases/limits';
import { METRICS } from './cases/metrics';
import { NETWORK } from './cases/network';
import { OTHERS } from './cases/others';
import { POLICIES } from './cases/policies';
import { PORTS } from './cases/ports';
import { TLS } from './cases/tls';
import { WORKLOADS } from './cases/workloads';
import { render } from './renders';

const CASES = {
  ...IDENTITY,
  ...PORTS,
  ...TLS,
  ...NETWORK,
  ...ADMISSION,
  ...HAMI,
  ...WORKLOADS,
  ...METRICS,
  ...DRA,
  ...INPUT,
  ...HAMI_VALUES,
  ...ASCEND_PLUGIN,
  ...HAMI_VERSIONS,
  ...LIMITS,
};
// These add cases to rules above too.
for (const [id, more] of [OTHERS, POLICIES].flatMap(Object.entries)) CASES[id] = [...(CASES[id] ?? []), ...more];

function run(id: string, { base, change, options }: Case) {
  const subject = render(base);
  const findingsNow = () => checkManifests(subject.objects, options).filter(({ rule }) => rule === id);
  const before = findingsNow();
  change(subject);
  expect(subject.objects).not.toEqual(render(base).objects);
  return { before, after: findingsNow() };
}

describe.each(RULE_DESCRIPTIONS)('$id', ({ id, severities }) => {
  const cases = CASES[id] ?? [];

  test('has a near miss, and a case for each severity that it describes', () => {
    expect(new Set(cases.map(({ finds }) => finds?.severity ?? 'quiet'))).toEqual(
      new Set([...Object.keys(severities), 'quiet']),
    );
  });

  for (const each of cases) {
    const { name, finds } = each;
    test(`${finds?.severity ?? 'quiet'}: ${name}`, () => {
      const { before, after } = run(id, each);
      if (!finds) return expect(after).toEqual([]);
      const expected = expect.objectContaining({
        severity: finds.severity,
        message: expect.stringMatching(finds.message),
      });
      expect(before).not.toContainEqual(expected);
      expect(after).toContainEqual(expected);
      expect(JSON.stringify(after)).not.toMatch(/undefined|\[object /);
    });
  }
});

test('every case belongs to a rule, and every id can be part of an annotation', () => {
  const ids = RULE_DESCRIPTIONS.map(({ id }) => id);
  expect(Object.keys(CASES).sort()).toEqual([...ids].sort());
  expect(ids.filter((id) => !/^[a-z][a-z-]{1,55}[a-z]$/.test(id))).toEqual([]);
});
