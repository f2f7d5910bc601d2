import type { Versions } from '../diff/compare';
import type { Refusal } from '../diff/report';
import type { KubeObject } from '../manifest/object';
import { Resource } from '../manifest/resource';
import { Cluster, lacksRight, placeOf, Write } from './cluster';
import { ClusterError } from './errors';
import { installersOf, withOthersFields } from './ownership';
import { objectsOfRelease, Release } from './release';
import { webhookOutages } from './webhook/outages';

interface Outcome {
  readonly live?: KubeObject;
  readonly after: KubeObject;
  readonly refusal?: string;
  /** The caller may not make the dry run. */
  readonly isUntried?: boolean;
  /** Its namespace, if the cluster lacks that. */
  readonly missingNamespace?: string;
}

/** What a release has in a cluster, and what the server would make of the generated objects. */
export async function preview(cluster: Cluster, generated: readonly KubeObject[], release: Release): Promise<Versions> {
  const tried = await Promise.all(generated.map((object) => tryOut(cluster, object)));
  const { objects, unread } = await objectsOfRelease(cluster, release);
  // Argo CD deletes a hook once it has run, so a missing one is no difference there.
  const isSyncedByArgo = tried.some(
    ({ live }) => live && installersOf(live).some(({ name }) => name.startsWith('argocd')),
  );
  const outcomes = tried.filter(
    ({ live, after }) => live || !isSyncedByArgo || !after.metadata.annotations?.['argocd.argoproj.io/hook'],
  );
  const untried = outcomes.filter(({ isUntried }) => isUntried).length;
  const before = [...objects, ...outcomes.flatMap(({ live }) => live ?? [])];
  const { outages, notes } = await webhookOutages(cluster, before, generated);
  return {
    before,
    after: outcomes.map(({ after }) => after),
    refused: refusalsOf(outcomes),
    outages,
    notes: [
      untried > 0 &&
        `You may not write ${untried} of the objects, so those were compared without the server's dry run.`,
      unread.length > 0 && `More may be left over: you may not ${unread.join(', ')} across the cluster.`,
      ...notes,
    ].filter((note) => note !== false),
  };
}

function refusalsOf(outcomes: readonly Outcome[]): Refusal[] {
  const missing = new Set(outcomes.flatMap(({ missingNamespace }) => missingNamespace ?? []));
  for (const { after } of outcomes) if (after.kind === 'Namespace') missing.delete(after.metadata.name);
  const message = 'It does not exist. Check -n, or create it first, or set createNamespace.';
  return [
    ...[...missing].map((name) => ({ object: { kind: 'Namespace', name }, message })),
    ...outcomes.flatMap(({ after, refusal }) => (refusal ? { object: new Resource(after).ref, message: refusal } : [])),
  ];
}

async function tryOut(cluster: Cluster, object: KubeObject, retries = 2): Promise<Outcome> {
  const place = placeOf(object);
  if (!(await cluster.serves(place))) {
    const refusal = `The cluster has no ${object.kind} in ${object.apiVersion}. Install its CRD first, or check --kube-version.`;
    return { after: object, refusal };
  }
  const live = await cluster.get(place);
  const reply = await cluster.dryRun(place, writeFor(object, live));
  // A new object's body is the generated one: the dry run would only add a node port that it picked at random.
  if (reply.isOk) return { live, after: live ? (reply.body as KubeObject) : object };
  // A controller wrote to the object between the two requests.
  if (reply.status === 409 && retries > 0) return tryOut(cluster, object, retries - 1);
  const outcome = { live, after: live ? withOthersFields(object, live) : object };
  if (lacksRight(reply)) return { ...outcome, isUntried: true };
  // Its namespace or its role is yet to be made.
  if (reply.status === 404) {
    const lacksNamespace = new Resource(reply.body).get('details', 'kind').text === 'namespaces';
    return { ...outcome, missingNamespace: lacksNamespace ? place.namespace : undefined };
  }
  if (reply.status > 500) {
    throw new ClusterError(
      `The dry run of ${new Resource(object)} failed with ${reply.status}, ${reply.message}. Try again.`,
    );
  }
  return { ...outcome, refusal: reply.message };
}

/**
 * An apply removes only fields that its own manager set, so it is tried under the name of the manager that installed
 * the object. Where Helm or a client-side apply still owns fields, a replacement shows the end of a takeover instead.
 */
function writeFor(object: KubeObject, live: KubeObject | undefined): Write {
  const [installer, ...others] = live ? installersOf(live) : [];
  const query = { fieldManager: installer?.name ?? 'cdk8s-hami', fieldValidation: 'Strict' };
  const isApplied = !installer || (installer.appliesServerSide && others.length === 0);
  // A Job cannot be replaced even by itself, because the server writes its selector.
  if (!live || isApplied || object.kind === 'Job') {
    return {
      method: 'PATCH',
      contentType: 'application/apply-patch+yaml',
      query: { ...query, force: 'true' },
      body: object,
    };
  }
  const merged = withOthersFields(object, live);
  // Some kinds cannot be replaced without their version.
  const metadata = { ...merged.metadata, resourceVersion: live.metadata.resourceVersion };
  return { method: 'PUT', query, body: { ...merged, metadata } };
}
