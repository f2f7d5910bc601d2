import { Yaml } from 'cdk8s';
import type { KnownNotice } from '../settings/report';
import { isRecord } from '../util/data';
import { needsQuotes } from '../yaml/quote';

/** cdk8s leaves a few strings bare that kubectl reads as something else, such as `0o755`. */
function misprinted(value: unknown): string[] {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).flatMap(misprinted);
  if (typeof value !== 'string' || !needsQuotes(value)) return [];
  const readAsNumber = /^[-+]?(0[obx]|[\d_.]+e)/i.test(value) && Yaml.stringify(value) === `${value}\n`;
  return readAsNumber || /[\u0085\u2028\u2029]/.test(value) ? [value] : [];
}

export function misprintNotices(objects: readonly unknown[]): KnownNotice[] {
  return misprinted(objects).map((text) => ({
    severity: 'warning',
    id: 'misprinted-string',
    subject: JSON.stringify(text),
    message:
      'cdk8s writes this string so that kubectl misreads it. Change it, or write the Chart with toYaml(chart.toJson()).',
  }));
}
