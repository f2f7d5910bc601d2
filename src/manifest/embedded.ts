import { YamlError } from '../yaml/error';
import type { Json } from '../util/data';
import { toJson } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import type { Field } from './field';
import { memoize } from './object-index';
import type { Resource } from './resource';

type Parsed = Json | YamlError;

/** The clusters of a fleet mostly share their config files, and parsing them is most of what a check costs. */
const recent = new Map<string, Parsed>();
const MAX_RECENT = 64;
/** One run may hold more files than that, and asks for each many times. */
const parsedIn = memoize<Resource, Map<string, Parsed>>(() => new Map());

/** The YAML or JSON that a field holds as text, such as a file in a ConfigMap. */
export function parseEmbedded(file: Field): Field | YamlError {
  const [text, own] = [file.text ?? '', parsedIn(file.owner)];
  const content = own.get(text) ?? parseOrRecall(text);
  own.set(text, content);
  return content instanceof YamlError ? content : file.holding(content);
}

function parseOrRecall(text: string): Parsed {
  const content = recent.get(text) ?? parse(text);
  // Putting it back last makes the first key the one that was used least recently.
  recent.delete(text);
  recent.set(text, content);
  if (recent.size > MAX_RECENT) recent.delete(recent.keys().next().value ?? '');
  return content;
}

function parse(text: string): Parsed {
  try {
    const [document] = parseYaml(text, { allowDuplicateKeys: true });
    return document ? toJson(document) : {};
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}
