import type { Json } from '../util/data';
import { memoize, remember } from '../util/maps';
import { recentByText } from '../util/recent';
import { YamlError } from '../yaml/error';
import { toJson } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { parseQuickly } from '../yaml/parse-quickly';
import { writeYaml } from '../yaml/write';
import type { Field } from './field';
import type { Resource } from './resource';

type Parsed = Json | YamlError;

/** The clusters of a fleet mostly share their config files, and parsing them is most of what a check costs. */
const recent = recentByText<{ parsed: Parsed }>();
/** One run may hold more files than that, and asks for each many times. */
const parsedIn = memoize<Resource, Map<string, Parsed>>(() => new Map());

/** The YAML or JSON that a field holds as text, such as a file in a ConfigMap. */
export function parseEmbedded(file: Field): Field | YamlError {
  const [text, own] = [file.text ?? '', parsedIn(file.owner)];
  const content = own.get(text) ?? remember(recent, text, () => ({ parsed: parse(text) })).parsed;
  own.set(text, content);
  return content instanceof YamlError ? content : file.holding(content);
}

/** Writes a map as a file to embed. `parseEmbedded` then knows what it holds without parsing it. */
export function writeEmbedded(content: object): string {
  const text = writeYaml(content);
  remember(recent, text, () => ({ parsed: JSON.parse(JSON.stringify(content)) }));
  return text;
}

function parse(text: string): Parsed {
  const documents = parseQuickly(text);
  if (Array.isArray(documents)) return documents[0] ?? {};
  try {
    const [document] = parseYaml(text, { allowDuplicateKeys: true });
    return document ? toJson(document) : {};
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}
