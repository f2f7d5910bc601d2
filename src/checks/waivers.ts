import { closest } from 'fastest-levenshtein';
import type { Field } from '../manifest/field';
import type { Resource } from '../manifest/resource';
import type { Waiver } from './options';
import type { Problem, RuleDescription } from './rule';

const ANNOTATION_PREFIX = 'cdk8s-hami/waive.';

export const invalidWaiver: RuleDescription = {
  id: 'invalid-waiver',
  topic: 'Input',
  summary: 'A waiver names no known rule, or gives no reason',
  why: 'Such a waiver waives nothing. The reason tells the next reader whether the waiver still holds.',
  severities: { error: 'always' },
  fix: 'Use an id that `cdk8s-hami explain` lists, and say why the finding is acceptable.',
};

export const unusedWaiver: RuleDescription = {
  id: 'unused-waiver',
  topic: 'Input',
  summary: 'A waiver matches no finding',
  why: 'A waiver that outlives its finding hides the next one.',
  severities: { warning: 'always' },
  fix: 'Remove the waiver, or aim it at the object that the finding names.',
};

interface Entry {
  readonly waiver: Waiver;
  /** The annotation, for a waiver that is one. */
  readonly at?: Field;
  used: boolean;
}

/** The waivers of one run, from the options and from annotations. It remembers which were used. */
export class Waivers {
  private readonly fromOptions: Entry[];
  private readonly fromAnnotations: Map<Resource, Entry[]>;

  constructor(
    waivers: readonly Waiver[],
    resources: readonly Resource[],
    private readonly ruleIds: readonly string[],
  ) {
    this.fromOptions = waivers.map((waiver) => ({ waiver, used: false }));
    this.fromAnnotations = new Map(resources.map((resource) => [resource, annotatedWaivers(resource)]));
  }

  waives(rule: string, resource: Resource | undefined): boolean {
    const annotated = (resource && this.fromAnnotations.get(resource)) ?? [];
    const matching = [...this.fromOptions, ...annotated].filter(
      ({ waiver }) => waiver.rule === rule && hasReason(waiver) && covers(waiver, resource),
    );
    for (const entry of matching) entry.used = true;
    return matching.length > 0;
  }

  /** What is wrong with the waivers themselves. Ask after every rule has run. */
  *problems(): Iterable<[RuleDescription, Problem]> {
    for (const { waiver, at, used } of [this.fromOptions, ...this.fromAnnotations.values()].flat()) {
      const subject = `The waiver of "${waiver.rule}"${describeScope(waiver)}`;
      if (!this.ruleIds.includes(waiver.rule)) {
        // An id with a dot is a custom rule's, and the annotation is for the runs that have that rule.
        if (at && waiver.rule.includes('.')) continue;
        const nearest = closest(String(waiver.rule), this.ruleIds);
        const remedy = `Use an id that \`cdk8s-hami explain\` lists. The nearest is "${nearest}".`;
        yield [
          invalidWaiver,
          { severity: 'error', at, message: `${subject} names no rule that can be waived.`, remedy },
        ];
      } else if (!hasReason(waiver)) {
        const remedy = 'Say, as text, why the finding is acceptable.';
        yield [invalidWaiver, { severity: 'error', at, message: `${subject} gives no reason.`, remedy }];
      } else if (!used) {
        yield [unusedWaiver, { severity: 'warning', at, message: `${subject} matches no finding.` }];
      }
    }
  }
}

function annotatedWaivers(resource: Resource): Entry[] {
  return resource
    .get('metadata', 'annotations')
    .entries.filter(([key]) => key.startsWith(ANNOTATION_PREFIX))
    .map(([key, at]) => ({
      waiver: { rule: key.slice(ANNOTATION_PREFIX.length), reason: at.text ?? '' },
      at,
      used: false,
    }));
}

function hasReason({ reason }: Waiver): boolean {
  return typeof reason === 'string' && reason.trim() !== '';
}

const SCOPE = ['kind', 'namespace', 'name'] as const;

function covers(waiver: Waiver, resource: Resource | undefined): boolean {
  return SCOPE.every((key) => waiver[key] === undefined || waiver[key] === resource?.[key]);
}

function describeScope(waiver: Waiver): string {
  const parts = SCOPE.filter((key) => waiver[key] !== undefined).map((key) => `${key} ${waiver[key]}`);
  return parts.length > 0 ? ` for ${parts.join(', ')}` : '';
}
