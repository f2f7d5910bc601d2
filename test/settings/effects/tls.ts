import { X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { imageEffects, nodeSelectorEffect, podEffects, resourcesEffect } from '../common-effects';
import {
  all,
  CREATE_JOB,
  Effect,
  EXTENDER,
  has,
  names,
  ofObject,
  ofPod,
  Output,
  PATCH_JOB,
  PLUGIN,
  stderr,
} from '../effect';

const [CA, OTHER_CA] = rootCertificates;
const OWN_SECRET = { 'scheduler.tls.existingSecret': 'own-tls', 'scheduler.tls.caBundle': CA };
const trusted = (output: Output) =>
  new X509Certificate(Buffer.from(output.webhooks[0].clientConfig.caBundle, 'base64')).fingerprint;

export const EFFECTS: Effect[] = [
  ...imageEffects('scheduler.patch.imageNew', CREATE_JOB, 'v1.6.8'),
  ...podEffects('scheduler.patch', PATCH_JOB),
  nodeSelectorEffect('scheduler.patch', CREATE_JOB),
  resourcesEffect('scheduler.patch', PATCH_JOB),
  ['scheduler.patch.runAsUser', 3000, ofPod(CREATE_JOB, 'securityContext.runAsUser'), 3000],
  ['scheduler.patch.enabled', false, stderr, /error: .*scheduler\.patch\.enabled/],
  [
    'scheduler.patch.image',
    'docker.io/jettech/kube-webhook-certgen:v1.5.2',
    stderr,
    /scheduler\.patch\.image: Has no effect/,
  ],

  [
    'scheduler.certManager.enabled',
    true,
    all(has('Certificate', 'hami-scheduler-serving-cert'), names('Job')),
    [true, []],
  ],
  [
    'scheduler.certManager.issuerRef',
    { kind: 'ClusterIssuer', name: 'corp' },
    ofObject('Certificate', 'hami-scheduler-serving-cert', 'spec.issuerRef'),
    { kind: 'ClusterIssuer', name: 'corp' },
    { 'scheduler.certManager.enabled': true },
  ],

  [
    'scheduler.tls.existingSecret',
    'other-tls',
    (output) => output.mounts(EXTENDER)['/tls'].secret.secretName,
    'other-tls',
    OWN_SECRET,
  ],
  ['scheduler.tls.caBundle', OTHER_CA, trusted, new X509Certificate(OTHER_CA).fingerprint, OWN_SECRET],
  [
    'scheduler.tls.caKey',
    'ca',
    (output) => output.mounts(PLUGIN)['/etc/hami/numa-refit-ca'].secret.items,
    [{ key: 'ca', path: 'ca.crt' }],
    { ...OWN_SECRET, 'devicePlugin.numaRefit.enabled': true },
  ],
];
