/** An expression that takes the place of a whole field's value. */
export interface FieldSlot {
  /** The key of the values that it follows. */
  readonly key: string;
  /** Gives JSON. */
  readonly json: string;
  /** The field is left out when the expression gives nothing. */
  readonly optional?: boolean;
  /** It is only a default, which a setting or a patch may replace. */
  readonly replaceable?: boolean;
}

/** Hands out stand-ins that pass through the constructs untouched, and knows the expression behind each. */
export class Placeholders {
  /** Tokens that may stand anywhere inside a text, with expressions that give text. */
  readonly texts = new Map<string, string>();
  /** Whole values, by their JSON. */
  readonly fields = new Map<string, FieldSlot>();
  readonly prefix: string;
  private count = 0;

  /** `content` is all that the user's own text may be in. No token is. */
  constructor(content: string) {
    let prefix = 'placeholder';
    while (content.includes(prefix)) prefix += 'q';
    this.prefix = prefix;
  }

  /** Valid as a name, a label and a tag, and never the start of another token. */
  token(): string {
    return `${this.prefix}${this.count++}x`;
  }

  text(expression: string): string {
    const token = this.token();
    this.texts.set(token, expression);
    return token;
  }

  /** `standIn` is the value as the finished object will have it. */
  field<T>(standIn: T, slot: FieldSlot): T {
    this.fields.set(JSON.stringify(standIn), slot);
    return standIn;
  }
}
