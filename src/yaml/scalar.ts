import type { Primitive } from '../util/data';

/** Most scalars are strings, and this shows it in one test. */
const MAY_BE_TYPED = /^([-+.\d]|.{0,5}$)/;
const NULL = /^(~|null|Null|NULL|)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NUMBER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)$/i;

/** Reads an unquoted scalar as Go's YAML 1.1 library does, which Helm, kubectl and HAMi all use. */
export function readPlainScalar(text: string): Primitive {
  if (!MAY_BE_TYPED.test(text)) return text;
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  const [, sign, digits] = (/^[-+.\d]/.test(text) && NUMBER.exec(text.replaceAll('_', ''))) || [];
  if (digits === undefined) return text;
  const magnitude = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  if (!Number.isFinite(magnitude)) return text;
  return sign === '-' ? -magnitude : magnitude;
}
