import { ControlPlane, Reply } from '../../harness/control-plane';
import { CONNECT, Offline } from './offline';

export interface Write {
  method: string;
  path: string;
  body?: unknown;
  contentType?: string;
  /** A part of the denial's message. */
  says?: string;
}
export type Table = Record<string, Write>;

/** `policy` and `warned` need one of our own messages, so a CEL error is never taken for either. */
export type Verdict = 'allowed' | 'warned' | 'policy' | 'rbac';

/** How a CONNECT that was admitted ends, since no Node or pod here has an address. */
const NOWHERE_TO_CONNECT = /no preferred addresses found|address not allowed/;

export const post = (path: string, body?: unknown, says?: string): Write => ({ method: 'POST', path, body, says });
export const put = (path: string, body: unknown, says?: string): Write => ({ method: 'PUT', path, body, says });
export const patch = (path: string, body: unknown, says?: string): Write => ({ method: 'PATCH', path, body, says });
export const remove = (path: string, says?: string): Write => ({ method: 'DELETE', path, says });
export const strategic = (write: Write): Write => ({ ...write, contentType: 'application/strategic-merge-patch+json' });

export const apply = (path: string, body: object, says?: string): Write => ({
  ...patch(`${path}?fieldManager=agent&force=true`, body, says),
  contentType: 'application/apply-patch+yaml',
});

export const labels = (labels: object) => ({ metadata: { labels } });
export const annotations = (annotations: object) => ({ metadata: { annotations } });

/** A CONNECT has no dry run. It changes nothing here, as there is nothing to connect to. */
export function dryRun(plane: ControlPlane, { method, path, body, contentType }: Write, token?: string) {
  const query = CONNECT.test(path) ? '' : `${path.includes('?') ? '&' : '?'}dryRun=All`;
  return plane.request(method, path + query, body, { token, contentType });
}

function verdictOf({ status, body, warnings }: Reply): string {
  const message = String(body.message ?? '');
  if (/resulted in error|failed expression|cost/.test(message + warnings)) return `CEL error: ${message}${warnings}`;
  if (status < 300 || NOWHERE_TO_CONNECT.test(message)) {
    return /ValidatingAdmissionPolicy .* may not /.test(warnings) ? 'warned' : 'allowed';
  }
  if (status === 403 && /ValidatingAdmissionPolicy .* denied request: .* may not /.test(message)) return 'policy';
  if (status === 403 && /User ".*" cannot \S+ resource/.test(message)) return 'rbac';
  return `${status}: ${message}`;
}

/**
 * Tries each write as the `reference` user, for whom it must pass, and then with the token.
 * Wherever the policies had their say, `admit` must say the same without the server.
 */
export async function attempt(plane: ControlPlane, table: Table, token: string, reference = plane.tokens.admin) {
  const offline = new Offline(plane, token);
  const results = [];
  for (const [name, write] of Object.entries(table)) {
    const controlReply = await dryRun(plane, write, reference);
    const control = verdictOf(controlReply);
    const reply = await dryRun(plane, write, token);
    const verdict = control === 'allowed' ? verdictOf(reply) : `proves nothing, as the control got ${control}`;
    if (['allowed', 'warned', 'policy'].includes(verdict)) await offline.expectSame(name, write, controlReply, reply);
    results.push({ name, verdict, message: `${reply.body.message ?? ''}${reply.warnings}`, says: write.says });
  }
  return results;
}
type Results = Awaited<ReturnType<typeof attempt>>;

export function expectAll(results: Results, ...verdicts: Verdict[]) {
  expect(results.length).toBeGreaterThan(0);
  expect(results.filter(({ verdict }) => !verdicts.includes(verdict as Verdict))).toEqual([]);
}

/** Every write is denied by a policy, in the words that its row expects, naming `who`. */
export function expectDenials(results: Results, who: string) {
  expectAll(results, 'policy');
  const isRight = ({ message, says }: Results[number]) =>
    says !== undefined && message.includes(says) && message.includes(`denied request: ${who} may not `);
  expect(results.filter((result) => !isRight(result))).toEqual([]);
}
