import { X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { parse, stringify } from 'yaml';
import type { HamiProps } from '../../src';
import { fromProps, Install } from '../support/hami';

export { EXTENDER, MONITOR, PLUGIN } from '../support/hami';
export const NAMESPACE = 'kube-system';

const PROPS = {
  'HAMi 2.11': { hamiVersion: '2.11.0' },
  'HAMi 2.9': { hamiVersion: '2.9.0' },
  'HAMi 2.10': { hamiVersion: '2.10.0' },
  refit: { hamiVersion: '2.11.0', devicePlugin: { numaRefit: true } },
  'cert-manager': { hamiVersion: '2.11.0', tls: { source: 'cert-manager' }, devicePlugin: { numaRefit: true } },
  'network policy': {
    hamiVersion: '2.11.0',
    scheduler: { networkPolicy: { apiServerCidrs: ['192.0.2.0/28'] } },
    devicePlugin: { numaRefit: true },
    serviceMonitors: true,
  },
  ascend: { hamiVersion: '2.11.0', devices: { ascend: { hamiVnpuMode: 'hami-core', plugin: true } } },
  mock: { hamiVersion: '2.11.0', mockDevicePlugin: true },
} satisfies Record<string, Partial<HamiProps>>;

export type Base = keyof typeof PROPS;
export const BASES = Object.keys(PROPS) as Base[];

const rendered = new Map<Base, string>();

/** A fresh copy of one of the generator's valid outputs. */
export function render(base: Base = 'HAMi 2.11'): Render {
  if (!rendered.has(base)) rendered.set(base, JSON.stringify(fromProps(PROPS[base]).objects));
  return new Render(JSON.parse(rendered.get(base)!));
}

/** Finished objects, with short ways to change one field. */
export class Render extends Install {
  get service() {
    return this.find('Service', 'hami-scheduler');
  }

  get deployment() {
    return this.find('Deployment');
  }

  get daemonSet() {
    return this.find('DaemonSet', 'hami-device-plugin');
  }

  get policy() {
    return this.find('ValidatingAdmissionPolicy', 'hami-device-plugin-own-node');
  }

  get policyBinding() {
    return this.find('ValidatingAdmissionPolicyBinding', 'hami-device-plugin-own-node');
  }

  get networkPolicy() {
    return this.find('NetworkPolicy');
  }

  get pluginRules(): any[] {
    return this.find('ClusterRole', 'hami-device-plugin-monitor').rules;
  }

  get leaf() {
    return this.all('Certificate').find(({ spec }) => !spec.isCA);
  }

  /** Sets a flag, or removes it. */
  flag(container: string, name: string, value?: string | number) {
    const target = this.container(container);
    const key = target.args ? 'args' : 'command';
    target[key] = target[key].filter((word: string) => !word.startsWith(`--${name}=`));
    if (value !== undefined) target[key].push(`--${name}=${value}`);
  }

  /** Sets a variable, or removes it. */
  variable(container: string, name: string, value?: string) {
    const target = this.container(container);
    target.env = target.env.filter((entry: any) => entry.name !== name);
    if (value !== undefined) target.env.push({ name, value });
  }

  volume(container: string, name: string) {
    return this.pod(container).volumes.find((volume: any) => volume.name === name);
  }

  /** The volume that gives the plugin the CA for refit. */
  get caVolume() {
    return this.daemonSet.spec.template.spec.volumes.find((volume: any) => volume.secret).secret;
  }

  editFile(name: string, change: (content: any) => unknown) {
    const { data } = this.all('ConfigMap').find((configMap) => name in configMap.data);
    const content = parse(data[name]);
    change(content);
    data[name] = stringify(content);
  }

  editExtenderEntry(change: (entry: any) => unknown) {
    this.editFile('config.yaml', (config) => change(config.extenders[0]));
  }

  editWebhooks(change: (webhook: any) => unknown) {
    this.webhooks.forEach(change);
  }

  add(...objects: object[]) {
    this.objects.push(...objects);
  }

  /** Removes the objects of a kind whose names start so. */
  remove(kind: string, prefix = '') {
    const kept = this.objects.filter((object) => object.kind !== kind || !object.metadata.name.startsWith(prefix));
    this.objects.splice(0, Infinity, ...kept);
  }

  annotate(target: any, key: string, value: string) {
    target.metadata.annotations = { ...target.metadata.annotations, [key]: value };
  }

  declareExternal(entry: string) {
    this.annotate(this.deployment, 'cdk8s-hami/external', entry);
  }

  /** Swaps certgen for a Secret and a caBundle, as a cluster has them once the Jobs are gone. */
  useCertificate(served: string, trusted: string) {
    this.remove('Job');
    const data = { 'tls.crt': base64(served), 'tls.key': '' };
    this.add(object('v1', 'Secret', 'hami-scheduler-tls', { data }));
    this.editWebhooks((webhook) => (webhook.clientConfig.caBundle = base64(trusted)));
  }
}

/** Two self-signed certificates that have nothing to do with each other, and hold no host name. */
export const [ONE_CA, OTHER_CA] = rootCertificates.filter((pem) => !new X509Certificate(pem).subjectAltName);

function base64(text: string) {
  return Buffer.from(text).toString('base64');
}

export function object(apiVersion: string, kind: string, name: string, rest: object = {}): any {
  return { apiVersion, kind, metadata: { name, namespace: NAMESPACE }, ...rest };
}

/** A workload that is not HAMi's, labelled `app: NAME`. */
export function workload(kind: string, name: string, container: object = {}, pod: object = {}) {
  const labels = { app: name };
  const spec = { containers: [{ name, image: `example.com/${name}:1`, ...container }], ...pod };
  return object('apps/v1', kind, name, {
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
}

export function service(name: string, ...ports: object[]) {
  return object('v1', 'Service', name, { spec: { selector: { app: name }, ports } });
}

export function networkPolicy(component: string, spec: object) {
  const podSelector = { matchLabels: { 'app.kubernetes.io/component': component } };
  return object('networking.k8s.io/v1', 'NetworkPolicy', 'extra', { spec: { podSelector, ...spec } });
}

export function rule(group: string, resource: string, ...verbs: string[]) {
  return { apiGroups: [group], resources: [resource], verbs };
}
