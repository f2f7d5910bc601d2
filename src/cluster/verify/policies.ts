import { POLICIES_SINCE, policiesFor } from '../../checks/links/admission';
import { lacksRight, Place } from '../cluster';
import { ForbiddenError } from '../errors';
import { KIND } from '../kinds';
import type { Reply } from '../transport';
import { nodesOf, pluginNodes } from './nodes';
import { DevicePlugin, probePlugins } from './plugins';
import { podsOf } from './probe';
import { Check, CheckId, failed, notTried, passed, Verdict } from './report';
import type { Snapshot } from './snapshot';

/** A write that the plugin on one node tries. */
interface Attempt {
  /** Follows "may" in a sentence. */
  readonly what: string;
  readonly place: Place;
  readonly body: object;
}

interface Scene {
  readonly snapshot: Snapshot;
  readonly plugin: DevicePlugin;
  readonly node: string;
}

const PROBE_NAME = 'cdk8s-hami-verify';

function registration({ deviceNoun, annotations }: DevicePlugin, node: string, where: string): Attempt {
  return {
    what: `register ${deviceNoun}s on ${where}`,
    place: { ...KIND.Node, name: node },
    body: { metadata: { annotations: Object.fromEntries(annotations.map((key) => [key, PROBE_NAME])) } },
  };
}

/** A reason in place of an attempt says why there is nothing to try it on. */
const FORBIDDEN: readonly [CheckId, (scene: Scene) => Promise<Attempt | string> | Attempt][] = [
  [
    'policy-guards-own-node',
    ({ node }) => ({
      what: 'give its own Node a node-restriction label',
      place: { ...KIND.Node, name: node },
      body: { metadata: { labels: { [`node-restriction.kubernetes.io/${PROBE_NAME}`]: 'true' } } },
    }),
  ],
  [
    'policy-guards-other-nodes',
    async ({ snapshot, plugin, node }) => {
      const other = (await nodesOf(snapshot)).find(({ name }) => name !== node);
      return other ? registration(plugin, other.name, `Node ${other.name}`) : 'The cluster has one node only.';
    },
  ],
  [
    'policy-guards-pods',
    async ({ snapshot, plugin, node }) => {
      // HAMi's own pods, because its webhook leaves them alone.
      const pods = await Promise.all(
        [snapshot.install.extender.workload, plugin.workload].map((each) => podsOf(snapshot, each)),
      );
      const pod = pods.flat().find((each) => each.get('spec', 'nodeName').text !== node);
      if (!pod) return `HAMi has no pod outside ${node}.`;
      const body = { metadata: { annotations: { [`hami.io/${PROBE_NAME}`]: 'true' } } };
      return { what: `annotate ${pod}, which is not on its node`, place: { ...KIND.Pod, ...pod.ref }, body };
    },
  ],
  [
    'policy-guards-events',
    () => ({
      what: 'create an event about another node',
      place: { ...KIND.Event, namespace: 'default' },
      body: { ...KIND.Event, metadata: { name: PROBE_NAME }, involvedObject: { ...KIND.Node, name: PROBE_NAME } },
    }),
  ],
];

/** Impersonates the plugin on one node, and makes dry runs of what it must and must not do. */
export function checkPolicies(snapshot: Snapshot): Promise<Check>[] {
  const onOneNode = (id: CheckId, run: (scene: Scene) => Promise<Verdict>): Promise<Check>[] =>
    probePlugins(snapshot, id, async (plugin) => {
      const [node] = [...(await pluginNodes(snapshot, plugin)), ...(await nodesOf(snapshot))];
      return node ? run({ snapshot, plugin, node: node.name }) : notTried('The cluster has no node.');
    });
  return [
    ...onOneNode('policy-allows-own-node', allowsOwnNode),
    ...FORBIDDEN.flatMap(([id, choose]) =>
      onOneNode(id, async (scene) => {
        if ((snapshot.kubeMinor ?? POLICIES_SINCE) < POLICIES_SINCE) {
          return notTried(`Kubernetes ${snapshot.cluster.version} cannot confine the plugin. That needs 1.30.`);
        }
        const attempt = await choose(scene);
        return typeof attempt === 'string' ? notTried(attempt) : forbids(scene, attempt);
      }),
    ),
  ];
}

async function tryAsPlugin({ snapshot, plugin, node }: Scene, { place, body }: Attempt): Promise<Reply> {
  const write = place.name
    ? ({ method: 'PATCH', contentType: 'application/merge-patch+json' } as const)
    : ({ method: 'POST' } as const);
  const reply = await snapshot.cluster.dryRun(place, {
    ...write,
    body,
    as: { account: plugin.workload.account, node },
  });
  const [, identity] = /cannot impersonate resource "([^"]+)"/.exec(reply.message) ?? [];
  if (identity) throw new ForbiddenError(`impersonate ${identity}`);
  return reply;
}

async function allowsOwnNode(scene: Scene): Promise<Verdict> {
  const attempt = registration(scene.plugin, scene.node, 'its own Node');
  const reply = await tryAsPlugin(scene, attempt);
  const [who, what] = [`The ${scene.plugin.title} on ${scene.node}`, attempt.what];
  return reply.isOk ? passed(`${who} may ${what}.`) : failed(`${who} may not ${what}: ${reply.message}.`);
}

async function forbids(scene: Scene, attempt: Attempt): Promise<Verdict> {
  const { snapshot, plugin, node } = scene;
  const reply = await tryAsPlugin(scene, attempt);
  const who = `The ${plugin.title} on ${node}`;
  const policies = policiesFor(snapshot.index, plugin.workload.account);
  if (reply.isOk && plugin.isSeparate && policies.every(({ accounts }) => accounts.length === 0)) {
    return notTried(
      `${who} may ${attempt.what}: ${plugin.workload} is installed separately, without policies. devices.ascend.plugin generates it with them.`,
    );
  }
  if (reply.isOk) {
    const cause = reply.warnings.includes('ValidatingAdmissionPolicy')
      ? 'A policy only warns: set admissionPolicies.mode to deny.'
      : 'No policy denies it: install the admission policies in deny mode.';
    return failed(`${who} may ${attempt.what}. ${cause}`);
  }
  if (lacksRight(reply)) return notTried(`${who} has no RBAC permission to ${attempt.what}, so no policy was asked.`);
  const [, policy, words = ''] =
    /ValidatingAdmissionPolicy '([^']+)'.*? denied request: (.*)/.exec(reply.message) ?? [];
  const isOwn =
    snapshot.unlisted.has('ValidatingAdmissionPolicy') || policies.some(({ resource }) => resource.name === policy);
  if (!policy || !isOwn) return notTried(`Something other than the plugin's policies refused first: ${reply.message}.`);
  // A policy that cannot be evaluated denies everything, which is no proof that it judges.
  if (/^(expression '|compilation error|failed to configure)/.test(words)) {
    return failed(`The policy ${policy} is broken: ${words}.`);
  }
  return passed(`${who} may not ${attempt.what}: ${policy} denies it.`);
}
