import { rootCertificates } from 'node:tls';
import { Testing } from 'cdk8s';
import { parse, parseAllDocuments } from 'yaml';
import { Hami, HamiProps, InvalidSettingsError, Notice } from '../../src';
import { findObject, manifestSerializer, matchers } from '../../src/testing';
import { cli, scratch } from './command';

expect.extend(matchers);
expect.addSnapshotSerializer(manifestSerializer({ maskChecksums: true }));

export const KUBE_VERSION = 'v1.34.3';
export const SOME_CA = rootCertificates[0];

/** Finished objects, with short ways to the places that most tests look at. */
export class Install {
  constructor(readonly objects: any[]) {}

  find(kind: string, name?: string): any {
    return findObject(this.objects, kind, name);
  }

  all(kind: string): any[] {
    return this.objects.filter((object) => object.kind === kind);
  }

  /** The spec of the pod that has this container. */
  pod(container: string): any {
    return this.template(container).spec;
  }

  template(container: string): any {
    const templates = this.objects.map((object) => object.spec?.template).filter(Boolean);
    return templates.find(({ spec }) => containersOf(spec).some(({ name }) => name === container));
  }

  container(name: string): any {
    return containersOf(this.pod(name)).find((container) => container.name === name);
  }

  flags(container: string): Record<string, string> {
    const { command = [], args = [] } = this.container(container);
    return Object.fromEntries(
      [...command, ...args].filter((arg) => arg.startsWith('-')).map((arg) => arg.split(/=(.*)/s, 2)),
    );
  }

  env(container: string): Record<string, string> {
    return Object.fromEntries(this.container(container).env.map(({ name, value }: any) => [name, value]));
  }

  /** The volume behind each of a container's mount paths. */
  mounts(container: string): Record<string, any> {
    const volume = (name: string) => this.pod(container).volumes.find((candidate: any) => candidate.name === name);
    return Object.fromEntries(
      this.container(container).volumeMounts.map(({ name, mountPath }: any) => [mountPath, volume(name)]),
    );
  }

  file(name: string): any {
    return parse(this.all('ConfigMap').find(({ data }) => name in data).data[name], { version: '1.1' });
  }

  get managedResources(): string[] {
    return this.file('config.yaml').extenders[0].managedResources.map(({ name }: any) => name);
  }

  get webhooks(): any[] {
    return this.find('MutatingWebhookConfiguration').webhooks;
  }
}

function containersOf(spec: any): any[] {
  return [...(spec.initContainers ?? []), ...spec.containers];
}

export const [EXTENDER, PLUGIN, MONITOR] = ['vgpu-scheduler-extender', 'device-plugin', 'vgpu-monitor'];

/** Through the library. `told` is its warnings and notices, a line each. */
export function fromProps(props: Partial<HamiProps> = {}) {
  const chart = Testing.chart();
  const notices: Notice[] = [];
  const hami = new Hami(chart, 'hami', {
    kubeVersion: KUBE_VERSION,
    onNotice: (notice) => notices.push(notice),
    ...props,
  });
  const install = new Install(Testing.synth(chart));
  const told = notices.map(({ severity, subject, message }) => `${severity}: ${subject}: ${message}`).join('\n');
  return Object.assign(install, { hami, notices, told });
}

/** The errors that these props give, a line each. */
export function propErrors(props: object): string[] {
  try {
    new Hami(Testing.chart(), 'hami', { kubeVersion: KUBE_VERSION, onNotice: () => {}, ...props });
  } catch (error) {
    if (!(error instanceof InvalidSettingsError)) throw error;
    return error.notices
      .filter(({ severity }) => severity === 'error')
      .map(({ subject, message }) => `${subject}: ${message}`);
  }
  return [];
}

export function parseManifests(text: string): any[] {
  return parseAllDocuments(text, { version: '1.1' })
    .map((document) => document.toJS())
    .filter(Boolean);
}

type Values = string | Buffer | object;

/** Runs `synth` on values files, which are called 1.yaml, 2.yaml and so on in what it prints. */
export async function synth(values: Values | Values[], ...args: string[]) {
  const contents = [values]
    .flat()
    .map((one) => (typeof one === 'string' || Buffer.isBuffer(one) ? one : JSON.stringify(one)));
  const folder = scratch(Object.fromEntries(contents.map((content, index) => [`${index + 1}.yaml`, content])));
  const files = contents.flatMap((_, index) => ['-f', `${folder}/${index + 1}.yaml`]);
  const result = await cli(['synth', '--kube-version', KUBE_VERSION, ...files, ...args]);
  return { ...result, stderr: result.stderr.replaceAll(`${folder}/`, '') };
}

/** Through the command, which must succeed. */
export async function fromValues(values: Values | Values[], ...args: string[]) {
  const { code, stdout, stderr } = await synth(values, ...args);
  if (code !== 0) throw new Error(`synth exited with ${code}:\n${stderr}`);
  return Object.assign(new Install(parseManifests(stdout)), { stdout, stderr });
}

/** What `synth` prints when it refuses these values, as it must. */
export async function refusal(values: Values | Values[], ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await synth(values, ...args);
  expect({ code, stdout, stackTrace: /^\s+at .*:\d+:\d+/m.test(stderr) }).toEqual({
    code: 1,
    stdout: '',
    stackTrace: false,
  });
  return stderr;
}
