// Runs the expressions of one policy, in the order and with the names that an API server gives them.
import { CelValue, isCelError } from '@bufbuild/cel';
import type { Field } from '../../manifest/field';
import type { Resource } from '../../manifest/resource';
import { Bindings, compile, Program } from '../cel/compile';
import { once } from '../../util/maps';
import { formatPath } from '../../util/path';

/** The messages of the validations that fail. A denial reports only the first, so `firstOnly` stops there. */
export function failuresOf(policy: Resource, bindings: Bindings, firstOnly: boolean): string[] {
  const spec = policy.get('spec');
  // The server has not looked the namespace up yet when it evaluates these.
  const beforeNamespace = { ...bindings, namespaceObject: null };
  const conditions = spec.get('matchConditions').items.map((each) => prepare(each.get('expression'), beforeNamespace));
  // One false condition skips the policy, even if another fails to evaluate.
  if (conditions.some((condition) => condition.result() === false)) return [];
  for (const condition of conditions) condition.expect('boolean');

  const withVariables = spec.get('variables').items.reduce(addVariable, bindings);
  const validations = spec.get('validations').items.map((validation) => ({
    holds: prepare(validation.get('expression'), withVariables),
    message: prepareMessage(validation, withVariables),
  }));
  const failures: string[] = [];
  for (const { holds, message } of validations) {
    if (holds.expect('boolean') === false) failures.push(message());
    if (firstOnly && failures.length > 0) break;
  }
  return failures;
}

interface Expression {
  /** The value, or the error: CEL passes errors on as values. */
  result(): ReturnType<Program['run']>;
  /** The value. Throws on an error, or on another type. */
  expect(type: 'boolean' | 'string'): CelValue;
}

function prepare(source: Field, bindings: Bindings): Expression {
  const fail = (problem: string): never => {
    throw new Error(`${formatPath(source.path)}: ${problem}. The expression is: ${source.text}`);
  };
  let program: Program;
  try {
    program = compile(source.text ?? '');
  } catch (error) {
    return fail((error as Error).message.replace(/\.$/, ''));
  }
  const undeclared = [...program.names].find((name) => !(name in bindings));
  if (undeclared !== undefined) fail(`${undeclared} is not declared`);
  const result = once(() => program.run(bindings));
  return {
    result,
    expect(type) {
      const value = result();
      if (isCelError(value)) return fail(value.message);
      return typeof value === type ? value : fail(`the result is not a ${type}`);
    },
  };
}

/** A variable sees those before it, and is evaluated when it is first read. */
function addVariable(bindings: Bindings, variable: Field): Bindings {
  const { result } = prepare(variable.get('expression'), bindings);
  return Object.create(bindings, { [`variables.${variable.get('name').text}`]: { get: result } });
}

function prepareMessage(validation: Field, bindings: Bindings): () => string {
  const fixed = validation.get('message').text ?? `failed expression: ${validation.get('expression').text?.trim()}`;
  const source = validation.get('messageExpression');
  const expression = source.text === undefined ? undefined : prepare(source, bindings);
  return () => {
    const message = String(expression?.expect('string') ?? '').trim();
    const isUsable = message !== '' && !message.includes('\n') && Buffer.byteLength(message) <= 5 * 1024;
    return isUsable ? message : fixed.trim();
  };
}
