import fs from 'node:fs';
import { join } from 'node:path';
import { manifestFiles } from '../../src/output/folder/layout';
import { checkFolder, writeFolder } from '../../src/output/folder/write';
import { scratch } from '../support/command';
import { contentsOf } from '../support/folder';

const RECORD = '.cdk8s-hami-files';
const files = (texts: Record<string, string>) => new Map(Object.entries(texts));
const write = (folder: string, texts: Record<string, string>) => writeFolder(folder, files(texts), 'synth');
const record = (...paths: unknown[]) => JSON.stringify({ version: 1, command: 'synth', files: paths });
const withoutRecord = (folder: string) => {
  const { [RECORD]: _, ...rest } = contentsOf(folder);
  return rest;
};

const OLD = {
  'same.yaml': 'same',
  'changed.yaml': 'old',
  'gone.yaml': 'old',
  'left/a.yaml': 'old',
  'kept/a.yaml': 'old',
  'kept/b.yaml': 'same',
};
const NEW = {
  'same.yaml': 'same',
  'changed.yaml': 'new',
  'added.yaml': 'new',
  'came/deep/a.yaml': 'new',
  'kept/a.yaml': 'new',
  'kept/b.yaml': 'same',
  'joined/a.yaml': 'new',
};
const OWN = { '.git/HEAD': 'ref', 'README.md': 'mine', 'extra.yaml': 'mine' };

afterEach(() => jest.restoreAllMocks());

test('the record keeps its format', () => {
  const folder = join(scratch(), 'new/deep');
  write(folder, { 'b.yaml': 'b', 'a/a.yaml': 'a' });
  expect(contentsOf(folder)).toEqual({
    'a/a.yaml': 'a',
    'b.yaml': 'b',
    [RECORD]: '{\n  "version": 1,\n  "command": "synth",\n  "files": [\n    "a/a.yaml",\n    "b.yaml"\n  ]\n}\n',
  });
});

test("it removes its own files and emptied folders, and leaves the user's", () => {
  const folder = scratch(OWN);
  write(folder, { ...OLD, 'shared/a.yaml': 'old' });
  fs.writeFileSync(join(folder, 'shared/notes'), 'mine');
  write(folder, NEW);
  expect(withoutRecord(folder)).toEqual({ ...OWN, ...NEW, 'shared/notes': 'mine' });

  fs.writeFileSync(join(folder, 'gone.yaml'), 'mine now');
  expect(write(folder, NEW)).toEqual([]);
  expect(contentsOf(folder)['gone.yaml']).toBe('mine now');
});

test('it leaves an unchanged file, and the folder itself, in place', () => {
  const folder = scratch();
  write(folder, OLD);
  const inodes = () => ['.', 'same.yaml'].map((path) => fs.statSync(join(folder, path)).ino);
  const before = inodes();
  write(folder, NEW);
  expect(inodes()).toEqual(before);
});

describe('a subfolder of generated files', () => {
  const many = (text: string) => Object.fromEntries([...'abcdefgh'].map((name) => [`cluster/${name}.yaml`, text]));

  test('changes in two renames, and keeps its mode', () => {
    const folder = scratch();
    write(folder, many('old'));
    fs.chmodSync(join(folder, 'cluster'), 0o750);
    const rename = jest.spyOn(fs, 'renameSync');
    write(folder, many('new'));
    expect(rename).toHaveBeenCalledTimes(2);
    expect(withoutRecord(folder)).toEqual(many('new'));
    expect(fs.statSync(join(folder, 'cluster')).mode & 0o777).toBe(0o750);
  });

  test('keeps a file that the user saves there during the run', () => {
    const folder = scratch();
    write(folder, many('old'));
    const real = fs.renameSync;
    jest.spyOn(fs, 'renameSync').mockImplementationOnce((from, to) => {
      fs.writeFileSync(join(folder, 'cluster/notes'), 'mine');
      real(from, to);
    });
    expect(() => write(folder, many('new'))).toThrow(/A file appeared in .*cluster/);
    write(folder, many('new'));
    expect(withoutRecord(folder)).toEqual({ ...many('new'), 'cluster/notes': 'mine' });
  });

  test('stays in place if it is the working folder', () => {
    const folder = fs.realpathSync(scratch());
    write(folder, many('old'));
    const { ino } = fs.statSync(join(folder, 'cluster'));
    jest.spyOn(process, 'cwd').mockReturnValue(join(folder, 'cluster'));
    write(folder, many('new'));
    expect(fs.statSync(join(folder, 'cluster')).ino).toBe(ino);
    expect(withoutRecord(folder)).toEqual(many('new'));
  });
});

test('checkFolder tells each kind of difference, and writes nothing', () => {
  const folder = scratch({ 'added.yaml': 'mine' });
  write(folder, OLD);
  const before = contentsOf(folder);
  expect(checkFolder(folder, files(OLD), 'synth')).toEqual([]);
  expect(checkFolder(folder, files(NEW), 'synth').map(({ state, path }) => `${state} ${path}`)).toEqual([
    'changed changed.yaml',
    'foreign added.yaml',
    'missing came/deep/a.yaml',
    'changed kept/a.yaml',
    'missing joined/a.yaml',
    `changed ${RECORD}`,
    'obsolete gone.yaml',
    'obsolete left/a.yaml',
  ]);
  expect(checkFolder(join(folder, 'absent'), files(OLD), 'synth')).toHaveLength(7);
  expect(contentsOf(folder)).toEqual(before);
});

describe('it refuses, and changes nothing', () => {
  test.each<[string, Record<string, string>, RegExp]>([
    ['a file that it did not write', { 'changed.yaml': 'mine' }, /did not write .*changed\.yaml, and will not/],
    ['even an equal one', { 'same.yaml': 'same' }, /did not write .*same\.yaml/],
    ['a file where a folder belongs', { came: 'mine' }, /did not write .*came,/],
    ['a folder where a file belongs', { 'added.yaml/a': 'mine', [RECORD]: record('added.yaml') }, /did not write/],
    ['a record with a merge conflict', { [RECORD]: '<<<<<<< HEAD' }, /is damaged/],
    ['a record that leaves the folder', { [RECORD]: record('../a') }, /is damaged/],
    ['a record with an absolute path', { [RECORD]: record('/a') }, /is damaged/],
    ["a record of Git's files", { [RECORD]: record('.git/HEAD'), '.git/HEAD': 'ref' }, /is damaged/],
    ['a later record', { [RECORD]: '{ "version": 2 }' }, /later cdk8s-hami. Upgrade/],
    ["another command's folder", { [RECORD]: record().replace('synth', 'chart') }, /holds the output of "chart"/],
  ])('%s', (_, existing, message) => {
    const folder = scratch(existing);
    expect(() => write(folder, NEW)).toThrow(message);
    expect(contentsOf(folder)).toEqual(existing);
  });

  test.each(['../a', '/a', 'a//b', 'a/./b', '', 'a\\b', '.git/config', RECORD])('the path %j', (path) => {
    const parent = scratch({ mine: '' });
    expect(() => write(join(parent, 'new/out'), { [path]: '' })).toThrow(/is no path inside/);
    expect(contentsOf(parent)).toEqual({ mine: '' });
  });
});

describe('the lock', () => {
  const LOCK = '.cdk8s-hami-lock';

  test("makes a run wait for its holder, and leave the holder's files alone until then", () => {
    const staged = { [`.cdk8s-hami-staging-${process.pid}/0`]: 'theirs' };
    const folder = scratch(staged);
    fs.mkdirSync(join(folder, LOCK));
    jest.spyOn(Date, 'now').mockReturnValue(fs.statSync(join(folder, LOCK)).mtimeMs);
    const wait = jest.spyOn(Atomics, 'wait').mockImplementation(() => {
      expect(contentsOf(folder)).toEqual({ ...staged, [`${LOCK}/`]: '' });
      if (wait.mock.calls.length === 3) fs.rmdirSync(join(folder, LOCK));
      return 'timed-out';
    });
    write(folder, NEW);
    expect([wait.mock.calls.length, withoutRecord(folder)]).toEqual([3, NEW]);
  });

  // Both runs are in this process, so they have one process id, as in two containers.
  test.each(['writeFileSync', 'renameSync'] as const)('keeps a run that stalled at any %s from doing harm', (call) => {
    const real: any = fs[call];
    const theirs = { 'changed.yaml': 'theirs', 'added.yaml': 'theirs', 'kept/a.yaml': 'theirs' };
    let stalling = 1;
    for (; ; stalling++) {
      const folder = scratch(OWN);
      write(folder, OLD);
      let calls = 0;
      const spy = jest.spyOn(fs, call).mockImplementation((...args: any[]) => {
        if (++calls === stalling) {
          fs.utimesSync(join(folder, LOCK), 0, 0);
          write(folder, theirs);
        }
        return real(...args);
      });
      let failure: unknown;
      try {
        write(folder, NEW);
      } catch (error) {
        failure = error;
      }
      spy.mockRestore();
      if (calls < stalling) break;
      expect(String(failure)).toMatch(/another took over/);
      const visible = Object.entries(withoutRecord(folder)).filter(([path]) => !path.endsWith('/'));
      expect(Object.fromEntries(visible)).toEqual({ ...OWN, ...theirs });
      expect(checkFolder(folder, files(theirs), 'synth')).toEqual([]);
    }
    expect(stalling).toBeGreaterThan(5);
  });
});

describe('a symbolic link', () => {
  function linked(path: string, target: string) {
    const [folder, outside] = [scratch(), scratch({ 'a.yaml': 'outside' })];
    write(folder, OLD);
    fs.rmSync(join(folder, path), { recursive: true });
    fs.symlinkSync(join(outside, target), join(folder, path));
    return { folder, outside };
  }

  test.each([
    ['changed.yaml', 'a.yaml'],
    ['changed.yaml', 'absent'],
    ['left', '.'],
    [RECORD, 'a.yaml'],
  ])('at %s to %s is not written through', (path, target) => {
    const { folder, outside } = linked(path, target);
    expect(() => write(folder, { ...OLD, 'changed.yaml': 'new', 'left/a.yaml': 'new' })).toThrow(join(folder, path));
    expect(contentsOf(outside)).toEqual({ 'a.yaml': 'outside' });
  });

  test.each([
    ['gone.yaml', 'a.yaml'],
    ['left', '.'],
  ])('at %s is not removed, nor what it leads to', (path, target) => {
    const { folder, outside } = linked(path, target);
    write(folder, NEW);
    expect(fs.lstatSync(join(folder, path)).isSymbolicLink()).toBe(true);
    expect(contentsOf(outside)).toEqual({ 'a.yaml': 'outside' });
  });

  test('may be the folder itself', () => {
    const [parent, target] = [scratch(), scratch()];
    fs.symlinkSync(target, join(parent, 'link'));
    write(join(parent, 'link'), OLD);
    write(join(parent, 'link'), NEW);
    expect(withoutRecord(target)).toEqual(NEW);
  });
});

describe.each(['writeFileSync', 'copyFileSync', 'mkdirSync', 'renameSync'] as const)('whichever %s fails', (call) => {
  test('the last output is left exactly as it was', () => {
    const real: any = fs[call];
    let failing = 1;
    for (; ; failing++) {
      const folder = scratch(OWN);
      write(folder, OLD);
      const before = contentsOf(folder);
      let calls = 0;
      const spy = jest.spyOn(fs, call).mockImplementation((...args: any[]) => {
        if (++calls === failing) throw new Error('no space');
        return real(...args);
      });
      let failure: unknown;
      try {
        write(folder, NEW);
      } catch (error) {
        failure = error;
      }
      spy.mockRestore();
      if (calls < failing) break;
      expect(failure).toEqual(new Error('no space'));
      expect(contentsOf(folder)).toEqual(before);
    }
    expect(failing).toBeGreaterThan(1);
  });
});

test('file names are safe and distinct', () => {
  const object = (kind: string, name: string, namespace?: string) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace },
  });
  const objects = [
    object('ClusterRole', 'system:openshift:scc:a'),
    object('Role', '../A', 'one'),
    object('Role', '../A', 'two'),
    object('Job', 'certs-0123abcd'),
    object('ConfigMap', 'a'.repeat(253)),
  ];
  expect([...manifestFiles(objects).keys()]).toEqual([
    'clusterrole-system-openshift-scc-a.yaml',
    'role-..-a.yaml',
    'role-..-a_2.yaml',
    'job-certs.yaml',
    `configmap-${'a'.repeat(190)}.yaml`,
    'kustomization.yaml',
  ]);
});
