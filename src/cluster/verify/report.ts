import { createColors } from 'picocolors';
import type { Finding } from '../../checks/finding';
import { formatFindings, printable } from '../../checks/report/text';
import type { ObjectRef } from '../../manifest/resource';
import type { Fault } from '../fault';

export const CHECK_IDS = [
  'installed',
  'rules',
  'rights',
  'policy-allows-own-node',
  'policy-guards-own-node',
  'policy-guards-other-nodes',
  'policy-guards-pods',
  'policy-guards-events',
  'refit-account',
  'refit-token-review',
  'refit-ca',
  'leader',
  'kube-scheduler',
  'scheduler-nodes',
  'webhook-service',
  'ca-bundle',
  'certificate-expiry',
  'gpu-pod',
  'webhook-answers',
  'plugin-nodes',
  'registered-gpus',
  'node-capacity',
  'mock-plugin',
] as const;

export type CheckId = (typeof CHECK_IDS)[number];

export interface Verdict {
  readonly status: 'passed' | 'failed' | 'not-tried';
  readonly reason: string;
}

/** One line of the checklist. An id comes once for each account, plugin or Service that it applies to. */
export interface Check extends Verdict {
  readonly id: CheckId;
}

/** A node that a plugin's selector matches. */
export interface PluginNode {
  readonly name: string;
  /** How many GPUs, or NPUs, the plugin has registered there. */
  readonly gpus: number;
  /** Absent for NVIDIA's plugin. */
  readonly plugin?: 'ascend';
  /** The key of a taint that keeps the plugin off it. */
  readonly untoleratedTaint?: string;
}

/** What `verify --format json` prints. */
export interface VerifyReport {
  /** The workload of the scheduler's extender. Absent when no HAMi was found. */
  readonly install?: ObjectRef;
  readonly checks: readonly Check[];
  readonly nodes: readonly PluginNode[];
  readonly findings: readonly Finding[];
}

export const passed = (reason: string): Verdict => ({ status: 'passed', reason });
export const failed = (reason: string): Verdict => ({ status: 'failed', reason });
export const failedWith = ({ message, remedy }: Fault): Verdict => failed(`${message} ${remedy}`);
export const notTried = (reason: string): Verdict => ({ status: 'not-tried', reason });

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

const COLOURS = { passed: 'green', failed: 'red', 'not-tried': 'yellow' } as const;

export function formatVerify({ checks, findings }: VerifyReport, { colour }: { readonly colour: boolean }): string {
  const paint = createColors(colour);
  const width = Math.max(...checks.map(({ id }) => id.length));
  const label = (status: string): string => status.replace('-', ' ');
  const lines = checks.map(({ id, status, reason }) => {
    const word = label(status).padEnd('not tried'.length);
    return `${paint[COLOURS[status]](word)}  ${id.padEnd(width)}  ${printable(reason)}\n`;
  });
  const totals = Object.keys(COLOURS).map(
    (wanted) => `${checks.filter(({ status }) => status === wanted).length} ${label(wanted)}`,
  );
  return [formatFindings(findings, { colour }), lines.join(''), `${totals.join(', ')}\n`].filter(Boolean).join('\n');
}
