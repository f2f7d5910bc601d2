import { NamespacedMap } from '../../manifest/namespaced-map';
import type { ObjectRef } from '../../manifest/resource';
import { labelSelector } from '../../manifest/selector';
import type { Container, Workload } from '../../manifest/workload';
import { append, memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import type { Call } from '../links/calls';
import { certgenPatchesOf, certgenSecret } from '../links/certgen';
import { injectedCertificate } from '../links/certificates';
import { callsFor, extenderBehind } from './calls';
import { servedCertificate } from './certificate';
import { componentOf, containerIn, containersOf, runsHami } from './components';
import { configOf } from './configs';

/** One extender and all that works with it. */
export interface Install {
  readonly extender: Container;
  /** The kube-scheduler in the extender's pod, and any other whose config dials the extender. */
  readonly schedulers: Container[];
  readonly plugins: Container[];
  /** The extender's own, those of its schedulers, plugins and mock plugins, and the certgen Jobs of its Secret. */
  readonly workloads: Set<Workload>;
  readonly webhooks: Call[];
}

export const OPT_OUT_LABEL = 'hami.io/webhook';

/** Finds each install of HAMi. Every part is tied in by more than one link, so one broken link does not hide it. */
export const installsOf = memoize((index: CheckIndex): readonly Install[] => {
  const installs = containersOf(index, 'extender').map((extender): Install => ({
    extender,
    schedulers: [],
    plugins: [],
    workloads: new Set([extender.workload]),
    webhooks: [],
  }));
  const links = new InstallLinks(index, installs);
  const join = (install: Install | undefined, container: Container): void => {
    install?.workloads.add(container.workload);
    if (componentOf(container) === 'plugin') install?.plugins.push(container);
    if (componentOf(container) === 'kube-scheduler' && !install?.schedulers.includes(container)) {
      install?.schedulers.push(container);
    }
  };
  for (const scheduler of containersOf(index, 'kube-scheduler')) {
    join(links.ofExtender(containerIn(scheduler.workload, 'extender')), scheduler);
  }
  for (const call of callsFor(index, 'extender')) {
    if (typeof call.caller !== 'string') join(links.ofExtender(extenderBehind(call)), call.caller);
  }
  for (const agent of containersOf(index, 'plugin', 'mock-plugin', 'ascend-plugin')) join(links.ofAgent(agent), agent);
  for (const certgen of containersOf(index, 'certgen-create', 'certgen-patch')) {
    join(links.ofSecret(certgenSecret(certgen)), certgen);
  }
  for (const call of callsFor(index, 'webhook')) links.ofWebhook(call)?.webhooks.push(call);
  return installs;
});

class InstallLinks {
  private readonly byExtender = new Map<Container | undefined, Install>();
  private readonly byName = new NamespacedMap<Install>();

  constructor(
    private readonly index: CheckIndex,
    private readonly installs: readonly Install[],
  ) {
    for (const install of installs) {
      const { extender } = install;
      this.byExtender.set(extender, install);
      for (const key of this.sharedKeys(extender)) this.byName.add(extender.workload.namespace, key, install);
      const secret = servedCertificate(index, extender)?.secret;
      if (secret) this.byName.add(secret.namespace, `Secret/${secret.name}`, install);
    }
  }

  ofExtender(extender: Container | undefined): Install | undefined {
    return this.byExtender.get(extender);
  }

  ofSecret(secret: Omit<ObjectRef, 'kind'> | undefined): Install | undefined {
    return secret && this.byName.get(secret.namespace, `Secret/${secret.name}`)[0];
  }

  ofAgent(agent: Container): Install | undefined {
    const sharing = this.sharedKeys(agent).map((key) => this.byName.get(agent.workload.namespace, key)[0]);
    return sharing.find(Boolean) ?? this.onlyInstall;
  }

  ofWebhook(call: Call): Install | undefined {
    const reached = this.ofExtender(extenderBehind(call));
    if (reached) return reached;
    const configuration = call.entry.owner;
    const optsOut = ['objectSelector', 'namespaceSelector'].some((selector) =>
      labelSelector(call.entry.get(selector)).some(({ key }) => key === OPT_OUT_LABEL),
    );
    // Another program that answers, such as HAMi's DRA webhook, honours the same label.
    if (
      configuration.kind !== 'MutatingWebhookConfiguration' ||
      call.backends.some(({ workload }) => !runsHami(workload))
    ) {
      return undefined;
    }
    const [patch] = certgenPatchesOf(this.index).get(configuration.name) ?? [];
    const injected = injectedCertificate(configuration);
    const certificate = injected && this.index.find('Certificate', injected.name, injected.namespace);
    return (
      this.ofSecret(patch && certgenSecret(patch)) ??
      this.ofSecret(
        certificate && { name: certificate.get('spec', 'secretName').text ?? '', namespace: certificate.namespace },
      ) ??
      (optsOut ? this.onlyInstall : undefined)
    );
  }

  private get onlyInstall(): Install | undefined {
    return this.installs.length === 1 ? this.installs[0] : undefined;
  }

  /** What an extender and its node agents have in common: the device config, else the release. */
  private sharedKeys(container: Container): string[] {
    const configMap = configOf(this.index, container)?.owner.name;
    const release = container.workload.labels.get('app.kubernetes.io/instance');
    return [...(configMap ? [`ConfigMap/${configMap}`] : []), ...(release ? [`release/${release}`] : [])];
  }
}

const membersOf = memoize((index: CheckIndex) => {
  const members = new Map<Workload | Call, Install>();
  for (const install of installsOf(index)) {
    for (const member of [...install.workloads, ...install.webhooks]) members.set(member, install);
  }
  return members;
});

export function installOf(index: CheckIndex, member: Workload | Call): Install | undefined {
  return membersOf(index).get(member);
}

export function isPartOfHami(index: CheckIndex, workload: Workload): boolean {
  return runsHami(workload) || installOf(index, workload) !== undefined;
}

/** Whether a pod that asks for a GPU is admitted while the extender cannot be reached. */
export function failsOpen(webhooks: readonly Call[]): boolean {
  return webhooks.every(({ entry }) => entry.get('failurePolicy').text === 'Ignore');
}

const callsByCaller = memoize((index: CheckIndex) => {
  const calls = new Map<Call['caller'], Call[]>();
  for (const call of callsFor(index, 'extender')) append(calls, call.caller, call);
  return calls;
});

/** The entries of a kube-scheduler's config that are meant for this install. It may list other extenders too. */
export function extenderCallsOf(index: CheckIndex, { extender }: Install, scheduler: Container): Call[] {
  const calls = callsByCaller(index).get(scheduler) ?? [];
  const reaching = calls.filter((call) => extenderBehind(call) === extender);
  // The only extender of a sidecar is HAMi's, wherever its address leads.
  return reaching.length === 0 && calls.length === 1 ? calls : reaching;
}
