// Real Helm merges the flags and prints the result. That file must give the install that the flags give us.
import { join } from 'node:path';
import { cli, scratch } from '../../support/command';
import { KUBE_VERSION } from '../../support/hami';
import { HELM_VERSIONS } from '../harness/binaries';
import { helm } from '../harness/helm';

const folder = scratch({
  'echo/Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0',
  'echo/templates/values.yaml': 'values: {{ toJson .Values }}',
  'a.yaml': 'scheduler: {replicas: 2, podAnnotations: {a: file, b: file}, tolerations: [{key: a, value: file}]}',
  'b,c.yaml': 'scheduler: {replicas: 3}',
  'merge.yaml': 'scheduler:\n  podLabels: &a {k: a, l: a}\n  podAnnotations: {k: own, <<: *a, l: own}',
  'note.txt': 'two\r\nlines, {of} text\n',
});
const NOTE = 'scheduler.podAnnotations';

/** `@` stands for the folder. */
const CASES = [
  ['-f', '@a.yaml,"@b,c.yaml"'],
  ['-f', '@merge.yaml'],
  ['-f', '@a.yaml', '--set-json', `${NOTE}={"c":"x,]\\"}"} ,scheduler.replicas= 4`],
  ['-f', '@a.yaml', '--set-json', 'scheduler={"nodeName":"n"}'],
  ['-f', '@a.yaml', '--set-json', `scheduler.tolerations[0]={"key":"b"},${NOTE}.a=`],
  ['--set-file', `${NOTE}.a=@note.txt,${NOTE}.b=@note.txt`],
  ['--set-literal', `${NOTE}.a={x},y=\\n\\`],
  ['--set', 'scheduler.tolerations[1].key=b,scheduler.tolerations[0].key=a', '--set', ''],
  ['--set', `scheduler.replicas=+3,${NOTE}.a=x\\,y=z,${NOTE}.b=010,`],
  [
    ...['--set-literal', `${NOTE}.a=literal`, '--set-file', `${NOTE}.a=@note.txt,${NOTE}.b=@note.txt`],
    ...['--set-string', `${NOTE}.b=string,${NOTE}.c=string`, '--set', `${NOTE}.c=set,${NOTE}.d=set`],
    ...['--set-json', `${NOTE}.d="json",${NOTE}.e="json"`, '-f', '@a.yaml'],
  ],
];
const HELM_4_ONLY = [['-f', '@a.yaml', '--set-json', '{"scheduler":{"podAnnotations":{"b":"json"}}}']];

describe.each(HELM_VERSIONS)('as in Helm %s', (version) => {
  const cases = version.startsWith('3.') ? CASES : [...CASES, ...HELM_4_ONLY];
  test.each(cases.map((flags) => [flags]))('%j', async (flags) => {
    const args = flags.map((flag) => flag.replaceAll('@', `${folder}/`));
    const merged = await helm(version, folder, ['template', join(folder, 'echo'), ...args]);
    expect(merged.code === 0 ? '' : merged.stderr).toBe('');
    const synth = ['synth', '--kube-version', KUBE_VERSION];
    const expected = await cli([...synth, '-f', '-'], /^values: (.*)/m.exec(merged.stdout)![1]);
    expect(await cli([...synth, ...args])).toMatchObject({ code: 0, stdout: expected.stdout });
  });
});
