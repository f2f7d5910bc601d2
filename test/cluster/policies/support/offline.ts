// Puts the requests of the write tables to `admit`, which must answer as the server did.
import { admit, AdmissionRequest } from '../../../../src/testing';
import { ControlPlane, Reply } from '../../harness/control-plane';

const POLICIES = '/apis/admissionregistration.k8s.io/v1';
const RBAC = ['clusterroles', 'clusterrolebindings', 'roles', 'rolebindings'];
/** A namespace, unless `namespaces/NAME` is itself the object. Then the resource, the name and the subresource. */
const PATH =
  /^\/(?:api|apis\/([^/]+))\/[^/]+(?:\/namespaces\/([^/]+)(?=\/(?!status$|finalize$)))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?/;
export const CONNECT = /\/(proxy|exec|attach|portforward)\b/;

interface Row {
  method: string;
  path: string;
  body?: any;
  says?: string;
}

/** What `admit` needs of a cluster, read once for a table: its rows are dry runs, and change nothing. */
export class Offline {
  private readonly reads = new Map<string, Promise<Reply>>();
  private manifests?: Promise<object[]>;

  constructor(
    private readonly plane: ControlPlane,
    private readonly token: string,
  ) {}

  /** `control` is the reply to a user whom no policy stops: it holds the object with its defaults and the patch applied. */
  async expectSame(name: string, row: Row, control: Reply, reply: Reply) {
    const [objects, user] = [await (this.manifests ??= this.objects()), await this.user()];
    const results = (await this.requestsOf(row, control.body)).map((request) =>
      admit(objects, { ...user, ...request }),
    );
    const denials = results.flatMap((result) => result.denials);
    const [, policy, message] =
      /ValidatingAdmissionPolicy '(.*?)' with binding '.*?' denied request: (.*)/.exec(reply.body.message ?? '') ?? [];
    if (policy === undefined) {
      const warned = [...reply.warnings.matchAll(/ValidatingAdmissionPolicy '(.*?)'/g)].map(([, each]) => each);
      const warnings = results.flatMap((result) => result.warnings).map((each) => each.policy);
      expect({ name, denials, warned: new Set(warnings) }).toEqual({ name, denials: [], warned: new Set(warned) });
      return;
    }
    // Of several keys that offend, the server names one at random, and it makes up a new name for each generateName.
    const gist = (text: string) => [
      text.split(' may not ')[0],
      text.includes(row.says ?? ''),
      text.split('. ').slice(1),
    ];
    const offline = denials.map((denial) => [denial.policy, ...gist(denial.message)]);
    expect({ name, offline }).toEqual({ name, offline: expect.arrayContaining([[policy, ...gist(message)]]) });
  }

  /** A read is no request to admit, and the deletion of a collection is one for each object. */
  private async requestsOf({ method, path: url, body }: Row, stored: any): Promise<Omit<AdmissionRequest, 'user'>[]> {
    const path = url.split('?')[0];
    const [, group, namespace, plural, name, subresource] = PATH.exec(path)!;
    const resource = [plural, group && `.${group}`, subresource && `/${subresource}`].filter(Boolean).join('');
    const target = { resource, namespace, name };
    if (CONNECT.test(path)) return [{ ...target, operation: 'CONNECT' }];
    if (method === 'GET') return [];
    if (method === 'POST') {
      // These two are answered with a Status.
      const kind =
        subresource === 'eviction'
          ? { apiVersion: 'policy/v1', kind: 'Eviction' }
          : { apiVersion: 'v1', kind: 'Binding' };
      return [{ ...target, object: stored.kind === 'Status' ? { ...kind, ...body } : stored }];
    }
    if (name === undefined) return (await this.list(url)).map((oldObject) => ({ ...target, name: '', oldObject }));
    const before = await this.read(subresource && subresource !== 'scale' ? path.replace(/\/[^/]+$/, '') : path);
    const oldObject = before.status === 404 ? undefined : before.body;
    return [{ ...target, oldObject, object: method === 'DELETE' ? undefined : stored }];
  }

  private async objects() {
    const paths = [`${POLICIES}/validatingadmissionpolicies`, `${POLICIES}/validatingadmissionpolicybindings`];
    if (JSON.stringify(await this.list(paths[0])).includes('authorizer.')) {
      paths.push(...RBAC.map((plural) => `/apis/rbac.authorization.k8s.io/v1/${plural}`));
    }
    const lists = await Promise.all([...paths, '/api/v1/namespaces'].map((path) => this.list(path)));
    // Cluster.apply's markers match no row, and would only cost time.
    return lists.flat().filter(({ metadata }: any) => !metadata.name.startsWith('last-'));
  }

  private async user() {
    const review = await this.read('/apis/authentication.k8s.io/v1/tokenreviews', { spec: { token: this.token } });
    const { username, groups, extra } = review.body.status.user;
    return { user: username, groups, extra };
  }

  private async list(path: string): Promise<object[]> {
    const { apiVersion, kind, items } = (await this.read(path)).body;
    return items.map((item: object) => ({ apiVersion, kind: kind.replace(/List$/, ''), ...item }));
  }

  private read(path: string, review?: object) {
    if (!this.reads.has(path)) this.reads.set(path, this.plane.request(review ? 'POST' : 'GET', path, review));
    return this.reads.get(path)!;
  }
}
