// CEL is not evaluated. These read the few shapes that can be told from the text alone.
import { remember } from '../../util/maps';
import { recentByText } from '../../util/recent';

type Operator = '&&' | '||';

const recent = { '&&': recentByText<string[]>(256), '||': recentByText<string[]>(256) };
const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|&&|\|\||[()[\]{}?]/g;

/** The operands of an expression's outermost `&&` or `||`, without their parentheses. Else the expression itself. */
export function operandsOf(expression: string, operator: Operator): readonly string[] {
  return remember(recent[operator], expression, () => split(expression, operator));
}

function split(expression: string, operator: Operator): string[] {
  const text = expression.trim();
  if (!text.includes(operator) && !text.startsWith('(')) return [text];
  const cuts = [-operator.length];
  let [depth, firstGroupEnd] = [0, -1];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth === 0 && firstGroupEnd < 0) firstGroupEnd = index;
    else if (depth === 0 && token === operator) cuts.push(index);
    // These bind less tightly, so the operator is not the outermost.
    else if (depth === 0 && (token === '?' || token === '||')) return [text];
  }
  if (cuts.length > 1)
    return cuts.flatMap((cut, at) => split(text.slice(cut + operator.length, cuts[at + 1]), operator));
  const isWrapped = text.startsWith('(') && firstGroupEnd === text.length - 1 && !/^\({33}/.test(text);
  return isWrapped ? split(text.slice(1, -1), operator) : [text];
}

/** Whether some of these cannot all be true: one is `false`, or each of its alternatives is negated by another. */
export function contradictEachOther(expressions: readonly string[]): boolean {
  const negated = expressions.flatMap((each) => {
    const [operand, ...others] = operandsOf(each, '||');
    return others.length === 0 && /^!\(.*\)$/s.test(operand ?? '') ? operandsOf(operand?.slice(1) ?? '', '||') : [];
  });
  const untrue = new Set(['false', ...negated]);
  return expressions.some((each) => operandsOf(each, '||').every((operand) => untrue.has(operand)));
}

const STRING = `(?:'[^']*'|"[^"]*")`;
const STRINGS = `(${STRING}|\\[[^\\]]*\\])`;
const DRIVER_IS = new RegExp(`^[\\w.()?]+\\.driver\\s*(?:==|in)\\s*${STRINGS}$`);
const OTHER_DRIVERS = new RegExp(`\\.driver\\)\\.filter\\((\\w+), (?:\\1 != |!\\(\\1 in )${STRINGS}`);

/** The DRA drivers that an expression asks for: as `x.driver == 'a'` or `in [...]`, or by filtering out all others. */
export function driversWantedBy(expression: string): string[] {
  const lists = [
    OTHER_DRIVERS.exec(expression)?.[2],
    ...operandsOf(expression, '&&').map((each) => DRIVER_IS.exec(each)?.[1]),
  ];
  return (
    lists
      .find(Boolean)
      ?.match(new RegExp(STRING, 'g'))
      ?.map((quoted) => quoted.slice(1, -1)) ?? []
  );
}
