import { labelSelector, matches } from '../../manifest/selector';
import { Resource } from '../../manifest/resource';
import { unique } from '../../util/data';
import { lacksRight } from '../cluster';
import { ForbiddenError } from '../errors';
import { KIND } from '../kinds';
import { missingWebhook } from '../webhook/faults';
import { devicesOf, pluginsOf } from './plugins';
import { probe } from './probe';
import { Check, failed, failedWith, notTried, passed, Verdict } from './report';
import { needConfig, needListed, Snapshot } from './snapshot';

interface Outcome {
  /** Whether a GPU pod is kept from missing HAMi's scheduler. */
  readonly guard: Verdict;
  /** Whether GPU pods can be created at all. */
  readonly answer: Verdict;
}

const SEVERITY = { passed: 0, 'not-tried': 1, failed: 2 };

const both = (verdict: Verdict): Outcome => ({ guard: verdict, answer: verdict });

/** One dry run of a GPU pod, for each vendor that has a plugin, answers both questions. */
export function checkWebhook(snapshot: Snapshot, namespace: string | undefined): Promise<Check>[] {
  const { install, unlisted } = snapshot;
  // The extender serves TLS for the webhook's sake.
  const isMissing =
    install.extender.flag('cert_file')?.value &&
    install.webhooks.length === 0 &&
    !unlisted.has('MutatingWebhookConfiguration');
  const vendors = unique(pluginsOf(snapshot).map(({ vendor }) => vendor));
  const outcomes = (vendors.length > 0 ? vendors : ['nvidia']).map((vendor) => tryGpuPod(snapshot, vendor, namespace));
  const answer = async (): Promise<Verdict> => {
    const answers = (await Promise.all(outcomes)).map((outcome) => outcome.answer);
    return answers.reduce((worst, next) => (SEVERITY[next.status] > SEVERITY[worst.status] ? next : worst));
  };
  return [
    ...outcomes.map((outcome) => probe('gpu-pod', async () => (await outcome).guard)),
    probe('webhook-answers', () => (isMissing ? failedWith(missingWebhook(install)) : answer())),
  ];
}

async function tryGpuPod(snapshot: Snapshot, vendor: string, givenNamespace: string | undefined): Promise<Outcome> {
  const { cluster, install } = snapshot;
  const { extender, webhooks } = install;
  const schedulerName = extender.flag('scheduler-name')?.value;
  if (!extender.flag('cert_file')?.value && webhooks.length === 0)
    return both(notTried('The webhook is switched off.'));
  if (!schedulerName || extender.booleanFlag('force-overwrite-default-scheduler') === false) {
    return both(notTried("The scheduler's flags tell the webhook to leave a pod's scheduler name as it is."));
  }
  needConfig(snapshot, extender.workload);
  const devices = devicesOf(snapshot);
  const resource = (devices.find((device) => device.vendor === vendor) ?? devices[0])?.names.count;
  if (!resource) return both(notTried('The device config names no resource to ask for.'));

  const namespace = givenNamespace ?? coveredNamespace(snapshot);
  const reply = await cluster.dryRun({ ...KIND.Pod, namespace }, { method: 'POST', body: gpuPod(snapshot, resource) });
  const pod = `A pod in ${namespace} that asks for ${resource}`;
  if (lacksRight(reply)) throw new ForbiddenError(`create pods in ${namespace}`);
  if (reply.isOk) {
    const given = new Resource(reply.body).get('spec', 'schedulerName').text;
    if (given === schedulerName) {
      return {
        guard: passed(`${pod} gets the scheduler ${given}.`),
        answer: passed('The API server reaches the webhook.'),
      };
    }
    // Without the webhook's selectors, this namespace may be one that is meant to be left out.
    if (givenNamespace === undefined) needListed(snapshot, 'MutatingWebhookConfiguration', 'Namespace');
    return {
      guard: failed(`${pod} is admitted untouched, with the scheduler ${given} and not ${schedulerName}.`),
      answer: failed(
        'The webhook skips the pod, or is down and fails open. Check its selectors, and the checks ca-bundle and leader.',
      ),
    };
  }
  // The pod names none itself.
  const [, runtimeClass] = /RuntimeClass "([^"]+)" not found/.exec(reply.message) ?? [];
  if (runtimeClass) {
    return {
      guard: failed(
        `${pod} is given the RuntimeClass ${runtimeClass}, which does not exist, and is rejected. Create it, or remove runtimeClassName from the device config.`,
      ),
      answer: passed('The API server reaches the webhook.'),
    };
  }
  const [, uncalled, denier] =
    /failed calling webhook "([^"]+)"|admission webhook "([^"]+)" denied/.exec(reply.message) ?? [];
  const name = uncalled ?? denier;
  if (name !== undefined) needListed(snapshot, 'MutatingWebhookConfiguration');
  if (!webhooks.some(({ entry }) => entry.get('name').text === name)) {
    return both(notTried(`${pod} was refused for another cause: ${reply.message}. Try another with --pod-namespace.`));
  }
  return {
    guard: passed(`${pod} is rejected, and not admitted untouched.`),
    answer: uncalled
      ? failed(`No GPU pod can be created: ${reply.message}.`)
      : passed(`The API server reaches the webhook: ${reply.message}.`),
  };
}

/** `default`, unless the webhook leaves it out and covers another. */
function coveredNamespace({ index, install }: Snapshot): string {
  const selector = install.webhooks.slice(0, 1).flatMap(({ entry }) => labelSelector(entry.get('namespaceSelector')));
  const conditions = install.webhooks.flatMap(({ entry }) => entry.get('matchConditions').items);
  const isExcepted = (name: string): boolean =>
    conditions.some((condition) => condition.get('expression').text?.includes(JSON.stringify(name)));
  const covered = index
    .all('Namespace')
    .filter((namespace) => matches(selector, namespace.labels) && namespace.get('status', 'phase').text === 'Active')
    .map(({ name }) => name)
    .filter((name) => !isExcepted(name));
  return covered.includes('default') ? 'default' : (covered[0] ?? 'default');
}

/** It meets the restricted Pod Security level, and has the labels with which a pod opts in to the webhook. */
function gpuPod({ install }: Snapshot, resource: string): object {
  const labels = install.webhooks
    .slice(0, 1)
    .flatMap(({ entry }) => labelSelector(entry.get('objectSelector')))
    .filter(({ operator }) => operator === 'In' || operator === 'Exists')
    .map(({ key, values }) => [key, values[0] ?? 'true']);
  const container = {
    name: 'probe',
    image: install.extender.field.get('image').text,
    resources: { limits: { [resource]: '1', cpu: '100m', memory: '64Mi' } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  return {
    ...KIND.Pod,
    metadata: { generateName: 'cdk8s-hami-verify-', labels: Object.fromEntries(labels) },
    spec: {
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      containers: [container],
    },
  };
}
