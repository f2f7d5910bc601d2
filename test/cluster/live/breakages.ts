import { CheckId } from '../../../src/cluster/verify/report';
import { Live } from './support';

export type Reasons = Partial<Record<CheckId, RegExp>>;

export function reasons(report: any, wanted: string): Record<string, string> {
  const checks = report.checks.filter(({ status }: any) => status === wanted);
  return Object.fromEntries(checks.map(({ id, reason }: any) => [id, reason]));
}

export function matching(expected: Reasons) {
  return Object.fromEntries(Object.entries(expected).map(([id, pattern]) => [id, expect.stringMatching(pattern)]));
}

/** Ways to break an install until the end of a test, and to ask `verify` about it. */
export function breakages(live: Live) {
  const repairs: (() => Promise<unknown>)[] = [];
  afterEach(async () => {
    for (const repair of repairs.splice(0).reverse()) await repair();
  });

  const unversioned = (object: any) => ({ ...object, metadata: { ...object.metadata, resourceVersion: undefined } });
  /** Changes an object until the end of the test. */
  async function edit(path: string, change: (object: any) => unknown) {
    const original = await live.plane.must('GET', path);
    const changed = structuredClone(original);
    change(changed);
    await live.plane.must('PUT', path, changed);
    repairs.push(async () => {
      const { resourceVersion } = (await live.plane.must('GET', path)).metadata;
      await live.plane.must('PUT', path, { ...original, metadata: { ...original.metadata, resourceVersion } });
    });
  }
  async function remove(path: string) {
    const original = await live.plane.must('GET', path);
    await live.plane.must('DELETE', path);
    repairs.push(() => live.plane.must('POST', path.replace(/\/[^/]*$/, ''), unversioned(original)));
  }
  const deleteLater = (path: string) => repairs.push(() => live.plane.must('DELETE', `${path}?gracePeriodSeconds=0`));

  /** Exactly these checks fail, for these reasons. */
  async function expectFailures(expected: Reasons, args: string[] = [], env = {}) {
    let report: any;
    await live.settled(async () => {
      report = await live.json(['verify', ...args], 'admin', env);
      expect(reasons(report, 'failed')).toEqual(matching(expected));
    });
    expect(report.code).toBe(Object.keys(expected).length > 0 ? 1 : 0);
    return report;
  }

  return { repairs, edit, remove, deleteLater, expectFailures };
}
