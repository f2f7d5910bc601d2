import { sha256 } from '../../hami/common/config-file';
import type { KubeObject } from '../../manifest/object';
import { isRecord } from '../../util/data';
import { writeYaml } from '../../yaml/write';
import { goString } from './functions';
import type { FieldSlot, Placeholders } from './placeholders';

/** Helm deletes this from whatever it renders. As JSON, it is spelt with escapes. */
const ERASED_BY_HELM = '<no value>';

/** Turns objects that hold placeholders into templates. Every expression gives JSON, so none needs quoting or indenting. */
export class TemplateWriter {
  private readonly used = new Set<FieldSlot>();
  private readonly checksums = new Map<string, string>();
  private readonly tokens: RegExp;

  constructor(
    private readonly placeholders: Placeholders,
    objects: readonly KubeObject[],
  ) {
    this.tokens = new RegExp(`(${placeholders.prefix}\\d+x)`);
    for (const { kind, data } of objects) {
      const text = kind === 'ConfigMap' && isRecord(data) ? Object.values(data).join('\0') : '';
      if (this.tokens.test(text)) this.checksums.set(sha256(text), `${this.textExpression(text)} | sha256sum`);
    }
  }

  /** The keys of values whose field is no longer in the objects as the constructs made it. */
  get unusedKeys(): string[] {
    return [...this.placeholders.fields.values()]
      .filter((slot) => !this.used.has(slot) && !slot.replaceable)
      .map(({ key }) => key);
  }

  write(object: KubeObject): string {
    const slots = new Map<string, Omit<FieldSlot, 'key'>>();
    const mark = (value: unknown): unknown => {
      const slot = this.slotFor(value);
      if (slot) {
        const marker = this.placeholders.token();
        slots.set(marker, slot);
        return marker;
      }
      if (Array.isArray(value)) return value.map(mark);
      return isRecord(value)
        ? Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mark(child)]))
        : value;
    };
    const escaped = writeYaml(mark(object)).replaceAll('{{', '{{ "{{" }}');
    return escaped.replace(new RegExp(`^(.*)${this.tokens.source}$`, 'gm'), (line, start: string, marker: string) => {
      const slot = slots.get(marker);
      if (slot === undefined) return line;
      return slot.optional ? `{{- with ${slot.json} }}\n${start}{{ . }}\n{{- end }}` : `${start}{{ ${slot.json} }}`;
    });
  }

  private slotFor(value: unknown): Omit<FieldSlot, 'key'> | undefined {
    const field = this.placeholders.fields.get(JSON.stringify(value));
    if (field) this.used.add(field);
    if (field || typeof value !== 'string') return field;
    const needsExpression = this.tokens.test(value) || value.includes(ERASED_BY_HELM);
    const expression = this.checksums.get(value) ?? (needsExpression ? this.textExpression(value) : undefined);
    return expression === undefined ? undefined : { json: `${expression} | toJson` };
  }

  private textExpression(text: string): string {
    const parts = text
      .split(this.tokens)
      .filter(Boolean)
      .map((part) => this.placeholders.texts.get(part) ?? goString(part));
    return parts.length === 1 ? parts.join() : `print ${parts.join(' ')}`;
  }
}
