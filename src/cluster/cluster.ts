import type { KubeObject } from '../manifest/object';
import { Access, Account, userNameOf } from '../manifest/rbac';
import { listItems, Resource } from '../manifest/resource';
import { ClusterError, ForbiddenError } from './errors';
import { ConfigChoice, impersonateExtra, loadConfig } from './kubeconfig';
import { logIn } from './login';
import { Reply, Request, Transport } from './transport';

export interface Connection extends ConfigChoice {
  readonly timeoutSeconds: number;
}

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

/** One object, or without a name all of its kind. Without a namespace, all namespaces. */
export interface Place extends Kind {
  readonly namespace?: string;
  readonly name?: string;
}

export interface Write extends Pick<Request, 'body' | 'contentType'> {
  readonly method: 'POST' | 'PUT' | 'PATCH';
  readonly query?: Readonly<Record<string, string>>;
  /** Act as this account's pod on this node. */
  readonly as?: { readonly account: Account; readonly node: string };
}

const PAGE_SIZE = 500;
const MAX_PAGES = 1000;

export function placeOf({ apiVersion, kind, metadata }: KubeObject): Place {
  return { apiVersion, kind, name: metadata.name, namespace: metadata.namespace };
}

/** Whether authorisation refused a request, and not admission, which answers 403 too. */
export function lacksRight({ status, message }: Reply): boolean {
  return status === 403 && /cannot \w+ resource|attempting to grant RBAC permissions|^Forbidden$/.test(message);
}

/** A cluster that can be read, asked and tried. No method can change it. */
export class Cluster {
  private readonly discovered = new Map<string, Promise<Record<string, unknown> | undefined>>();

  private constructor(
    private readonly transport: Transport,
    /** Such as `v1.34.3`. */
    readonly version: string,
    /** That of the context. */
    readonly defaultNamespace: string | undefined,
  ) {}

  /** Connects, does the work and leaves no socket open. Throws a `ClusterError`. */
  static async use<T>(connection: Connection, work: (cluster: Cluster) => Promise<T>): Promise<T> {
    const loaded = await loadConfig(connection);
    const transport = new Transport(await logIn(loaded, connection.timeoutSeconds), connection.timeoutSeconds);
    try {
      const { gitVersion } = (await read(transport, '/version', "read the server's version")) ?? {};
      if (typeof gitVersion !== 'string') throw transport.notKubernetes('no version');
      const { namespace } = loaded.config.getContextObject(loaded.config.currentContext) ?? {};
      return await work(new Cluster(transport, gitVersion, namespace));
    } finally {
      transport.close();
    }
  }

  async serves(kind: Kind): Promise<boolean> {
    return (await this.locate(kind)) !== undefined;
  }

  /** Nothing if the object, its namespace or its kind does not exist. */
  async get(place: Place): Promise<KubeObject | undefined> {
    const found = await this.locate(place);
    return found && ((await read(this.transport, found.path, `get ${found.label}`)) as KubeObject | undefined);
  }

  /** Every page. Nothing for a kind that the cluster does not have. */
  async list(place: Place, labelSelector = '', fieldSelector = ''): Promise<KubeObject[]> {
    const found = await this.locate(place);
    if (!found) return [];
    const objects: KubeObject[] = [];
    const tokens = new Set<string>();
    let token: string | undefined = '';
    while (token !== undefined) {
      if (tokens.has(token) || tokens.size >= MAX_PAGES) {
        throw this.transport.notKubernetes(`a list of ${found.label} that never ends`);
      }
      tokens.add(token);
      const query = new URLSearchParams({ limit: String(PAGE_SIZE), labelSelector, fieldSelector, continue: token });
      const page = await read(this.transport, `${found.path}?${query}`, `list ${found.label}`);
      if (!page && token) throw this.transport.notKubernetes(`only a part of the list of ${found.label}`);
      const items = listItems({ ...page, apiVersion: place.apiVersion, kind: `${place.kind}List` }) ?? [];
      for (const item of items as KubeObject[]) objects.push(item);
      token = new Resource(page).get('metadata', 'continue').text;
    }
    return objects;
  }

  /** Sends a write through validation and admission. The server stores nothing. */
  async dryRun(place: Place, { query, as, ...write }: Write): Promise<Reply> {
    const found = await this.locate(place);
    if (!found) throw this.transport.notKubernetes(`no ${place.kind} among its kinds`);
    return this.transport.send({
      ...write,
      path: `${found.path}?${new URLSearchParams({ ...query, dryRun: 'All' })}`,
      as: as && {
        'Impersonate-User': userNameOf(as.account),
        [impersonateExtra('authentication.kubernetes.io/node-name')]: as.node,
      },
    });
  }

  /** Asks the server's authorisers whether an account may make a request. */
  async allows(account: Account, { verb, group, resource: full, name, within }: Access): Promise<boolean> {
    const [resource, subresource] = full.split('/');
    const spec = {
      user: userNameOf(account),
      groups: ['system:serviceaccounts', `system:serviceaccounts:${account.namespace}`, 'system:authenticated'],
      resourceAttributes: {
        ...{ verb, group, resource, subresource, name },
        namespace: within && (within.namespace ?? account.namespace),
      },
    };
    const reply = await this.transport.send({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      body: { apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview', spec },
    });
    const review = bodyOf(this.transport, reply, 'create subjectaccessreviews');
    return new Resource(review).get('status', 'allowed').isTrue;
  }

  /** The URL path of a place, and its name in messages. */
  private async locate(place: Place): Promise<{ path: string; label: string } | undefined> {
    const root = `/${place.apiVersion.includes('/') ? 'apis' : 'api'}/${place.apiVersion}`;
    const discovery = this.discovered.get(root) ?? read(this.transport, root, `read ${root}`);
    this.discovered.set(root, discovery);
    const entry = new Resource(await discovery)
      .get('resources')
      .items.find((each) => each.get('kind').text === place.kind && !each.get('name').text?.includes('/'));
    if (!entry) return undefined;
    const plural = entry.get('name').text ?? '';
    const namespace = entry.get('namespaced').isTrue ? place.namespace : undefined;
    const steps = [...(namespace ? ['namespaces', namespace] : []), plural, ...(place.name ? [place.name] : [])];
    return {
      path: [root, ...steps.map(encodeURIComponent)].join('/'),
      label: [plural, place.name && `"${place.name}"`, namespace && `in ${namespace}`].filter(Boolean).join(' '),
    };
  }
}

async function read(transport: Transport, path: string, action: string): Promise<Reply['body'] | undefined> {
  const reply = await transport.send({ method: 'GET', path });
  return reply.status === 404 ? undefined : bodyOf(transport, reply, action);
}

function bodyOf({ server }: Transport, { status, isOk, body, message }: Reply, action: string): Reply['body'] {
  if (isOk) return body;
  if (status === 403) throw new ForbiddenError(action);
  throw new ClusterError(`Cannot ${action}: ${server} answered ${status}, ${message}. Try again.`);
}
