import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { formatRef } from '../../manifest/resource';
import type { Finding, FindingLocation, Severity } from '../finding';
import { RULE_DESCRIPTIONS } from '../rules';

const LEVELS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note' };

/** Findings as a SARIF 2.1.0 log, for code scanning. */
export function toSarif(findings: readonly Finding[], toolVersion: string): object {
  const rules = RULE_DESCRIPTIONS.map(({ id, topic, summary, why, fix }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: why },
    help: { text: fix },
    properties: { tags: [topic] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    // In SARIF, square brackets in a message start a link.
    message: { text: `${finding.message} ${finding.remedy}`.replace(/[\\[\]]/g, '\\$&') },
    locations: finding.object ? [toLocation(finding)] : [],
    ...(finding.related && { relatedLocations: [{ id: 1, ...toLocation(finding.related) }] }),
  }));
  return {
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'cdk8s-hami', version: toolVersion, rules } }, results }],
  };
}

function toLocation({ object, path, file, line }: FindingLocation): object {
  const fullyQualifiedName = [object && formatRef(object), path].filter(Boolean).join(' ');
  return {
    ...(file !== undefined && {
      physicalLocation: { artifactLocation: { uri: toUri(file) }, region: { startLine: line ?? 1 } },
    }),
    logicalLocations: [{ fullyQualifiedName }],
  };
}

function toUri(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split(/[\\/]/).map(encodeURIComponent).join('/');
}
