import type { Finding, FindingLocation } from '../../checks/finding';
import type { Field } from '../../manifest/field';
import { formatRef, ObjectRef } from '../../manifest/resource';
import { append } from '../../util/maps';
import { formatPath } from '../../util/path';

export type Shape = 'outside' | 'workload' | 'service' | 'policy' | 'other';

export interface Node {
  readonly shape: Shape;
  readonly lines: readonly string[];
  readonly findings: Finding[];
}

export interface Link {
  readonly from: Node;
  readonly to: Node;
  readonly lines: Set<string>;
  readonly findings: Finding[];
}

/** Nodes and links, each of which knows the fields that it was read from, so that a finding can be pinned on it. */
export class Graph {
  private readonly nodesByKey = new Map<string, Node>();
  private readonly linksByKey = new Map<string, Link>();
  private readonly anchors = new Map<string, { path: string; link: Link }[]>();
  private readonly ids = new Map<Node, number>();

  get nodes(): Node[] {
    return [...this.nodesByKey.values()];
  }

  get links(): Link[] {
    return [...this.linksByKey.values()];
  }

  idOf(node: Node): number | undefined {
    return this.ids.get(node);
  }

  /** The node of an object, or of a party that is no object. The first call for each decides how it looks. */
  node(subject: ObjectRef | string, shape: Shape, lines: readonly string[]): Node {
    const key = typeof subject === 'string' ? subject : formatRef(subject);
    const node = this.nodesByKey.get(key) ?? { shape, lines, findings: [] };
    this.nodesByKey.set(key, node);
    if (!this.ids.has(node)) this.ids.set(node, this.ids.size);
    return node;
  }

  /** Links with the same ends and first line are drawn as one, since their labels would overlap. */
  link(from: Node, to: Node, lines: readonly string[], fields: readonly (Field | undefined)[]): void {
    const key = JSON.stringify([this.idOf(from), this.idOf(to), lines[0]]);
    const link = this.linksByKey.get(key) ?? { from, to, lines: new Set(), findings: [] };
    for (const line of lines) link.lines.add(line);
    this.linksByKey.set(key, link);
    for (const field of fields.filter((one) => one !== undefined)) {
      append(this.anchors, formatRef(field.owner), { path: formatPath(field.path), link });
    }
  }

  /** On the links that it breaks, else on its object, which is drawn for that if it was not. */
  mark(finding: Finding): void {
    const { object } = finding;
    // A policy or a role lies on many links. The finding's other end then tells which one it means.
    const [links] = [this.linksAt(finding), finding.related ? this.linksAt(finding.related) : []]
      .filter((found) => found.length > 0)
      .sort((one, other) => one.length - other.length);
    const places = links ?? [
      object ? this.node(object, 'other', [object.kind, object.name]) : this.node('input', 'other', ['The input']),
    ];
    for (const place of new Set<Node | Link>(places)) place.findings.push(finding);
  }

  private linksAt({ object, path }: FindingLocation): Link[] {
    const holds = (outer: string): boolean =>
      outer === '' || path === outer || /^[.[]/.test(path.startsWith(outer) ? path.slice(outer.length) : '');
    return ((object && this.anchors.get(formatRef(object))) ?? [])
      .filter((anchor) => holds(anchor.path))
      .map(({ link }) => link);
  }
}
