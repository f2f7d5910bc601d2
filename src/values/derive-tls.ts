import type { TlsProps } from '../hami/tls/props';
import { isRecord } from '../util/data';
import type { Draft } from './draft';

const JOBS = 'scheduler.patch.enabled';
const CERT_MANAGER = 'scheduler.certManager.enabled';
const SECRET = 'scheduler.tls.existingSecret';

const SECTIONS: Readonly<Record<TlsProps['source'], string>> = {
  certgen: 'scheduler.patch.',
  'cert-manager': 'scheduler.certManager.',
  secret: 'scheduler.tls.',
};

/** Turns the chart's switches into the one choice that the props have. cert-manager beats the Jobs, as in the chart. */
export function deriveTls(draft: Draft): void {
  const source = draft.value(CERT_MANAGER) ? 'cert-manager' : draft.value(SECRET) ? 'secret' : 'certgen';
  if (source === 'cert-manager' && draft.value(SECRET)) {
    draft.error(SECRET, `${draft.name(CERT_MANAGER)} supplies a certificate too. Keep one of the two.`);
  }
  const needed = draft.get('webhook.enabled') !== false || draft.get('devicePlugin.numaRefit.enabled') === true;
  if (needed && source === 'certgen' && draft.value(JOBS) === false) {
    draft.error(
      JOBS,
      `Nothing would supply the scheduler's certificate or its CA. Remove this, or set ${CERT_MANAGER} or ${SECRET}.`,
    );
  }
  oldCertgenImage(draft, source);

  for (const [other, section] of Object.entries(SECTIONS).filter(([name]) => name !== source)) {
    const keys = draft.keysOf('tls').filter((key) => key.startsWith(section));
    // The Jobs' settings are in every copy of the chart's defaults. Those of the other sources were meant.
    const switchKey = other === 'secret' ? SECRET : CERT_MANAGER;
    if (keys[0] && other === 'certgen')
      draft.note('no-effect', keys[0], 'Has no effect, because no Job makes the certificate.');
    else if (keys[0] && keys[0] !== SECRET) draft.error(keys[0], `Needs ${switchKey}. Set that, or remove this.`);
    for (const key of keys) draft.removeKey(key);
  }
  if (isRecord(draft.get('tls')) || source !== 'certgen') draft.set('tls.source', source);
}

function oldCertgenImage(draft: Draft, source: TlsProps['source']): void {
  const key = 'scheduler.patch.image';
  const image = draft.value(key);
  if (image === undefined) return;
  const named = isRecord(image)
    ? `${String(image['registry'] ?? '')}/${String(image['repository'] ?? '')}`
    : String(image);
  const isDefault = /^(docker\.io)?\/?(jettech\/kube-webhook-certgen(:.*)?)?$/.test(named);
  const asksForNothing = isDefault || source !== 'certgen' || draft.get('tls.image') !== undefined;
  const why = 'It was for Kubernetes before 1.22. Use scheduler.patch.imageNew.';
  if (asksForNothing) draft.note('retired-key', key, `Has no effect. ${why}`);
  else draft.error(key, `Cannot be honoured. ${why}`);
}
