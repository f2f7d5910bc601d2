// Every values key changes the output as HAMi needs it to. A component's rows are in a file of its own in effects/.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Effect, Output, Reader, stderr, Values } from './effect';
import { liveKeys, outputOf } from './support';

const FOLDER = join(__dirname, 'effects');
const TABLES = readdirSync(FOLDER).map((file) => ({
  file,
  effects: jest.requireActual(join(FOLDER, file)).EFFECTS as Effect[],
}));

const baselines = new Map<string, Promise<Output>>();

function baseline(given: Values): Promise<Output> {
  const id = JSON.stringify(given);
  if (!baselines.has(id)) baselines.set(id, outputOf(given));
  return baselines.get(id)!;
}

/** Without the key, the container or object that a row reads may not exist. */
function readIfPresent(read: Reader, output: Output): unknown {
  try {
    return read(output);
  } catch {
    return undefined;
  }
}

describe.each(TABLES)('$file', ({ effects }) => {
  test.each(effects.map((effect) => [effect[0], effect] as const))('%s', async (_, effect) => {
    const [key, value, read, expected, given = {}] = effect;
    const wanted = expected instanceof RegExp ? expect.stringMatching(expected) : expected;
    const output = await outputOf({ ...given, [key]: value });
    if (output.objects.length === 0 && read !== stderr) throw new Error(`The values were refused:\n${output.stderr}`);
    expect(read(output)).toEqual(wanted);
    expect(readIfPresent(read, await baseline(given))).not.toEqual(wanted);
  });
});

test('every live key has a row, and every row a live key', () => {
  const keys = new Set(TABLES.flatMap(({ effects }) => effects.map(([key]) => key)));
  expect([...keys].sort()).toEqual(liveKeys.toSorted());
});
