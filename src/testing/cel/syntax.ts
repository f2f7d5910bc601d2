// Kubernetes' CEL has syntax that the library lacks: `a.?b`, `a[?b]` and more macros. This rewrites it into what it has.
import { parse } from '@bufbuild/cel';
import { isRecord } from '../../util/data';

export type Expr = ReturnType<typeof parse>['expr'];
type Call = Extract<Expr['exprKind'], { case: 'callExpr' }>['value'];

/** Strings and comments come first, so that nothing in them is taken for the optional syntax. */
const TOKENS = /\b[rR](?:("""|''')[^]*?\1|(["']).*?\2)|("""|'''|["'])(?:\\[^]|[^\\])*?\3|\/\/.*|\.\s*\?|\[\s*\?/g;

export function parseKubernetesCel(source: string): Expr {
  const marked = source.replace(TOKENS, (token) => (/^[.[]/.test(token) ? `.__optional__${token[0]}` : token));
  return rewrite(parse(marked).expr);
}

/** Replaces each expression directly inside another. */
export function mapChildren(expr: Expr, change: (child: Expr) => Expr): Expr {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (!isRecord(value) || ArrayBuffer.isView(value)) return value;
    if (value['$typeName'] === expr.$typeName) return change(value as Expr);
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, visit(child)]));
  };
  return { ...expr, exprKind: visit(expr.exprKind) as Expr['exprKind'] };
}

export function identifierOf(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'identExpr' ? expr.exprKind.value.name : undefined;
}

/** Parses a template whose identifiers `__0`, `__1` and so on stand for the parts. */
function fill(template: string, ...parts: (Expr | undefined)[]): Expr {
  const substitute = (expr: Expr): Expr =>
    parts[Number(/^__(\d)$/.exec(identifierOf(expr) ?? '')?.[1])] ?? mapChildren(expr, substitute);
  return substitute(parse(template).expr);
}

function rewrite(original: Expr): Expr {
  const expr = mapChildren(original, rewrite);
  const { exprKind } = expr;
  if (exprKind.case === 'callExpr') return expandCall(exprKind.value) ?? expr;
  if (exprKind.case !== 'selectExpr') return expr;
  const { operand, field, testOnly } = exprKind.value;
  const root = identifierOf(operand);
  if (testOnly) return fill(`__has__(__0, '${field}')`, operand);
  if (field === '__optional__') return fill('__optional__(__0)', operand);
  if (root === 'variables' || root === 'authorizer') {
    // Names of their own, so that a variable is evaluated only when it is read.
    const name = `${root}.${field}`;
    return { ...expr, exprKind: { case: 'identExpr', value: { $typeName: 'cel.expr.Expr.Ident', name } } };
  }
  return fill(`__select__(__0, '${field}')`, operand);
}

function expandCall({ function: name, target, args }: Call): Expr | undefined {
  if (name === '_[_]') return fill('__select__(__0, __1)', ...args);
  const [first, second] = args.map(identifierOf);
  if (target === undefined || first === undefined) return undefined;
  // `[value].map(name, body)[0]` gives a value a name.
  const withRange = (body: string): Expr => fill(`[__0].map(__range, ${body})[0]`, target, ...args);
  if (args.length === 2 && (name === 'optMap' || name === 'optFlatMap')) {
    const result = name === 'optMap' ? 'optional.of(__2)' : '__2';
    return withRange(`__range.hasValue() ? [__range.value()].map(${first}, ${result})[0] : __range`);
  }
  if (second === undefined || args.length < 3) return undefined;
  const withValue = (part: string): string => `[__range[${first}]].map(${second}, ${part})[0]`;
  const [filter, result] = args.length === 4 ? [withValue('__3'), withValue('__4')] : ['true', withValue('__3')];
  switch (name) {
    case 'all':
    case 'exists':
    case 'existsOne':
    case 'exists_one':
      return args.length === 3 ? withRange(`__keys__(__range).${name}(${first}, ${result})`) : undefined;
    case 'transformList':
      return withRange(`__keys__(__range).map(${first}, ${filter}, ${result})`);
    case 'transformMap':
      return withRange(`__toMap__(__keys__(__range).map(${first}, ${filter}, [${first}, ${result}]))`);
    default:
      return undefined;
  }
}
