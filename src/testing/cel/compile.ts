import { celEnv, CelError, celFunc, CelInput, CelResult, CelScalar, plan } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { AUTHORIZER } from './authorizer';
import { COLLECTIONS } from './collections';
import { QUANTITIES } from './quantities';
import { SELECTION } from './selection';
import { Expr, identifierOf, mapChildren, parseKubernetesCel } from './syntax';

const { DOUBLE, INT, STRING } = CelScalar;

/** The library converts as JavaScript does, where '' is 0 and a word is NaN. The API server refuses both. */
const CONVERSIONS = [
  celFunc('int', [STRING], INT, (text) => BigInt(numeric(text, /^[-+]?\d{1,18}$/))),
  celFunc('double', [STRING], DOUBLE, (text) => Number(numeric(text, /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i))),
];

function numeric(text: string, syntax: RegExp): string {
  if (!syntax.test(text)) throw new Error(`cannot convert ${JSON.stringify(text)} to a number`);
  return text;
}

const ENVIRONMENT = celEnv({
  funcs: [...strings, ...CONVERSIONS, ...SELECTION, ...COLLECTIONS, ...QUANTITIES, ...AUTHORIZER],
});
const TYPE_NAMES = ['bool', 'bytes', 'double', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint'];

export type Bindings = Readonly<Record<string, CelInput | CelError>>;

export interface Program {
  /** The names that it reads, such as `object` and `variables.pod`. */
  readonly names: ReadonlySet<string>;
  readonly run: (bindings: Bindings) => CelResult;
}

const programs = new Map<string, Program>();

/** Throws on bad syntax, and on an unknown function even where evaluation would never reach it. */
export function compile(source: string): Program {
  let program = programs.get(source);
  if (program === undefined) {
    const expr = parseKubernetesCel(source);
    const names = new Set<string>();
    inspect(expr, TYPE_NAMES, names);
    program = { names, run: plan(ENVIRONMENT, expr) as Program['run'] };
    programs.set(source, program);
  }
  return program;
}

/** Adds the names that no macro binds to `free`. */
function inspect(expr: Expr, bound: readonly string[], free: Set<string>): Expr {
  const { case: kind, value } = expr.exprKind;
  let inner = bound;
  if (kind === 'identExpr' && !bound.includes(value.name)) free.add(value.name);
  if (kind === 'comprehensionExpr') inner = [...bound, value.iterVar, value.accuVar];
  if (kind === 'callExpr' && /^[a-z]/i.test(value.function)) {
    const library = identifierOf(value.target);
    if (library !== undefined && ENVIRONMENT.funcs.find(`${library}.${value.function}`)) inner = [...bound, library];
    else if (!ENVIRONMENT.funcs.find(value.function))
      throw new Error(`the function ${value.function}() is not supported`);
  }
  return mapChildren(expr, (child) => inspect(child, inner, free));
}
