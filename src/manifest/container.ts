import type { Field } from './field';

/** A flag or an environment variable that is set. */
export interface Setting {
  /** Absent when only the running pod can know it. */
  readonly value?: string;
  readonly at: Field;
}

export interface Flag extends Setting {
  readonly name: string;
  /** Written without `=`, so that for a boolean flag the next word is not its value. */
  readonly isBare: boolean;
}

export interface Image {
  /** With the registry, if one is written. */
  readonly repository: string;
  readonly tag?: string;
}

/** Stands in a word for text that only the running pod can know. */
const UNKNOWN = '\0';
const SHELLS = ['sh', 'bash', 'ash', 'dash'];

interface Word {
  readonly text: string;
  readonly at: Field;
}

/** Reads a boolean as Go's flag packages do. */
export function isGoTrue(text: string | undefined): boolean {
  return /^(1|t|T|true|True|TRUE)$/.test(text ?? '');
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** What a container runs, and with which flags and environment. */
export class ContainerSpec {
  readonly name: string;
  private readonly variables = new Map<string, Setting>();
  /** Its command and arguments, or the words of the script that it hands to a shell. */
  private readonly words: readonly Word[];
  private readonly isScript: boolean;
  readonly flags: readonly Flag[];

  constructor(
    readonly field: Field,
    /** False for an init container that ends before the others start. */
    readonly keepsRunning: boolean,
  ) {
    this.name = field.get('name').text ?? '';
    for (const entry of field.get('env').items) this.variables.set(entry.get('name').text ?? '', this.readEnv(entry));
    const written = [...field.get('command').items, ...field.get('args').items];
    const words = written.map((at) => ({ text: this.expand(at.text ?? ''), at }));
    const script = shellScript(words);
    this.isScript = script !== undefined;
    this.words = script ? splitScript(script) : words;
    this.flags = readFlags(this.words);
  }

  get image(): Image {
    const [reference = ''] = (this.field.get('image').text ?? '').split('@');
    const colon = reference.lastIndexOf(':');
    if (colon <= reference.lastIndexOf('/')) return { repository: reference };
    return { repository: reference.slice(0, colon), tag: reference.slice(colon + 1) };
  }

  /** Whether it starts a program of this name: directly, through a wrapper such as tini, or from a shell script. */
  runs(program: string): boolean {
    const firstFlag = this.isScript ? -1 : this.words.findIndex(({ text }) => /^--?\w/.test(text));
    return this.words.slice(0, firstFlag < 0 ? undefined : firstFlag).some(({ text }) => baseName(text) === program);
  }

  /** Whether it starts the entry point of an image whose repository matches. */
  startsImage(repository: RegExp): boolean {
    return !this.field.get('command').exists && repository.test(this.image.repository);
  }

  /** Whether its flags are one program's. A script may pass some to other programs. */
  get hasPlainCommand(): boolean {
    return !this.isScript;
  }

  /** The last of a repeated flag wins. */
  flag(name: string): Flag | undefined {
    return this.flags.findLast((flag) => flag.name === name);
  }

  /** A boolean flag, or nothing when it is absent or unknown. */
  booleanFlag(name: string): boolean | undefined {
    const flag = this.flag(name);
    return flag?.isBare || (flag?.value === undefined ? undefined : isGoTrue(flag.value));
  }

  env(name: string): Setting | undefined {
    return this.variables.get(name);
  }

  /** Whether variables beyond those of `env` may be set. */
  get hasEnvFrom(): boolean {
    return this.field.get('envFrom').items.length > 0;
  }

  /** Where a flag that is missing would go. */
  get commandField(): Field {
    return this.field.get(this.field.get('args').exists ? 'args' : 'command');
  }

  toString(): string {
    return `container ${this.name} of ${this.field.owner}`;
  }

  private readEnv(entry: Field): Setting {
    const from = entry.get('valueFrom');
    if (!from.exists) return { value: known(this.expand(entry.get('value').text ?? '')), at: entry.get('value') };
    const isNamespace = from.get('fieldRef', 'fieldPath').text === 'metadata.namespace';
    return { value: isNamespace ? this.field.owner.namespace : undefined, at: from };
  }

  /** Replaces `$(NAME)` and `$$` as the kubelet does. */
  private expand(text: string): string {
    return text.replace(/\$\$|\$\(([^()$]*)\)/g, (reference, name: string | undefined) => {
      if (name === undefined) return '$';
      const variable = this.variables.get(name);
      if (!variable) return this.hasEnvFrom ? UNKNOWN : reference;
      // Variables that repeat each other would grow without bound.
      return variable.value !== undefined && variable.value.length <= 1024 ? variable.value : UNKNOWN;
    });
  }
}

function known(text: string): string | undefined {
  return text.includes(UNKNOWN) ? undefined : text;
}

function shellScript([program, ...rest]: readonly Word[]): Word | undefined {
  const option = rest.findIndex(({ text }) => /^-[a-z]{0,4}c[a-z]{0,4}$/.test(text));
  return program && SHELLS.includes(baseName(program.text)) && option >= 0 ? rest[option + 1] : undefined;
}

/** Good enough to find a program and its flags. Whatever the shell would compute is unknown. */
function splitScript({ text, at }: Word): Word[] {
  const words = text.replace(/^[ \t]*#.*$/gm, '').split(/[\s;&|\\]+/);
  return words.filter(Boolean).map((word) => ({ text: word.replace(/["']/g, '').replace(/[$`].*/, UNKNOWN), at }));
}

function readFlags(words: readonly Word[]): Flag[] {
  return words.flatMap(({ text, at }, position) => {
    const [, name, value] = /^--?(\w[\w.-]*)(?:=(.*))?$/s.exec(text) ?? [];
    if (name === undefined) return [];
    const next = words[position + 1];
    const separate = value === undefined && next && !next.text.startsWith('-') ? next : undefined;
    return { name, value: known(value ?? separate?.text ?? ''), at: separate?.at ?? at, isBare: value === undefined };
  });
}
