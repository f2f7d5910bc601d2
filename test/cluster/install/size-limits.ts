import { checkManifests } from '../../../src';
import type { ControlPlane } from '../harness/control-plane';
import { refusalOf } from './random-values';

const metadata = { name: 'sized', namespace: 'default' };
const RULES = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];

/** Each makes an object that is `extra` over one limit. */
const OVER_THE_LIMIT: Record<string, (extra: number) => object> = {
  data: (extra) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { a: 'x'.repeat(2 ** 20 + extra) } }),
  annotations: (extra) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...metadata, annotations: { a: 'x'.repeat(2 ** 18 - 1 + extra) } },
  }),
  expression: (extra) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'sized' },
    webhooks: [
      {
        name: 'sized.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { service: metadata },
        rules: RULES,
        matchConditions: [{ name: 'long', expression: `request.name == '${'é'.repeat(100_000 - 18 + extra)}'` }],
      },
    ],
  }),
};

/** The rule `size-limit` gives an error from exactly the size at which the server refuses. */
export async function expectSizeLimitsToAgree(plane: ControlPlane): Promise<void> {
  for (const [limit, make] of Object.entries(OVER_THE_LIMIT)) {
    for (const extra of [0, 1]) {
      const object = make(extra);
      const found = checkManifests([object]).some(
        ({ rule, severity }) => rule === 'size-limit' && severity === 'error',
      );
      const refused = (await refusalOf(plane, object)) !== undefined;
      expect({ limit, found, refused }).toEqual({ limit, found: extra > 0, refused: extra > 0 });
    }
  }
}
