import { createColors } from 'picocolors';
import type { Finding } from '../../checks/finding';
import { printable } from '../../checks/report/text';
import { formatRef, ObjectRef } from '../../manifest/resource';
import type { Fault } from '../fault';

/** One reason why a pod does not run. */
export interface Cause extends Fault {
  /** Listed in docs/why.md. A cause that a rule of `check` found has that rule's id. */
  readonly id: string;
}

/** A part of one NVIDIA card. */
export interface Share {
  /** Its UUID. */
  readonly card: string;
  /** In MiB. */
  readonly memory: number;
  /** In percent. With 0, the cores are not limited. */
  readonly cores: number;
}

export interface PodEvent {
  readonly reason: string;
  readonly message: string;
}

/** What `why --format json` prints. */
export interface WhyReport {
  readonly pod: ObjectRef;
  readonly phase: string;
  readonly node?: string;
  /** What HAMi's scheduler has given the pod's containers. */
  readonly booked: readonly Share[];
  /** Empty when the pod runs or has succeeded. */
  readonly causes: readonly Cause[];
  /** What else the workload rules find in the pod and in its namespace's quotas. */
  readonly findings: readonly Finding[];
  /** The pod's latest warnings, oldest first. */
  readonly events: readonly PodEvent[];
  /** What could not be read or worked out, and what the answer lacks for it. */
  readonly unread: readonly string[];
}

export function mib(amount: number): string {
  return `${amount.toLocaleString('en-US')} MiB`;
}

export function formatWhy(report: WhyReport, { colour }: { readonly colour: boolean }): string {
  const paint = createColors(colour);
  const line = (label: string, text: string): string => `${paint.dim(label)} ${printable(text)}`;
  const withFix = (first: string, remedy: string): string => `${first}\n${line('  fix:', remedy)}`;
  const event = report.causes.length > 0 ? report.events.at(-1) : undefined;
  const isQuoted = event && report.causes.some(({ message }) => message.includes(event.message));
  const context = [
    ...(event && !isQuoted ? [line('last warning:', `${event.reason}: ${event.message}`)] : []),
    ...report.unread.map((each) => line('not read:', each)),
  ];
  const blocks = [
    printable(headline(report)),
    ...report.causes.map(({ message, remedy }) => withFix(paint.bold(printable(message)), remedy)),
    ...report.findings.map(({ rule, message, remedy }) => withFix(line(`also [${rule}]`, message), remedy)),
    context.join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function headline({ pod, phase, node, booked }: WhyReport): string {
  const state = `${['Succeeded', 'Failed'].includes(phase) ? 'has' : 'is'} ${phase}${node ? ` on ${node}` : ''}`;
  const shares = booked.map(
    ({ card, memory, cores }) => `${mib(memory)}${cores ? ` and ${cores}% of the cores` : ''} of ${card}`,
  );
  return `${formatRef(pod)} ${state}${phase === 'Running' && shares.length > 0 ? `, with ${shares.join(', ')}` : ''}.`;
}
