// Kubernetes' quantity library.
import { CelFunc, celFunc, CelMap, celMethod, CelScalar, CelValue } from '@bufbuild/cel';
import { MAP, OpaqueType } from './values';

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;
const BILLION = 10n ** 9n;
const DECIMAL_UNITS = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_UNITS = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const SYNTAX = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,3})|([KMGTPE]i)|([numkMGTPE]))?$/;

interface Quantity {
  readonly billionths: bigint;
  /** Kubernetes decides this by how the amount is written: `1000m` and `1.5Gi` are no integers. */
  readonly isInteger: boolean;
}
const QUANTITY = new OpaqueType<Quantity>('a quantity');

function quantity(billionths: bigint, isWrittenWhole: boolean): CelMap {
  const whole = billionths / BILLION;
  return QUANTITY.wrap({ billionths, isInteger: isWrittenWhole && BigInt.asIntN(64, whole) === whole }, billionths);
}

function parseQuantity(text: string): CelMap {
  const match = SYNTAX.exec(text);
  if (!match) throw new Error(`${JSON.stringify(text)} is not a quantity`);
  const [, sign, whole = '', fraction = '', exponent, binaryUnit = '', decimalUnit = ''] = match;
  const power = BINARY_UNITS.indexOf(binaryUnit) + 1;
  const scale = Number(exponent ?? (DECIMAL_UNITS.indexOf(decimalUnit) - 3) * 3) - fraction.length;
  const numerator = BigInt(whole + fraction) * 1024n ** BigInt(power) * 10n ** BigInt(Math.max(scale + 9, 0));
  const denominator = 10n ** BigInt(Math.max(-scale - 9, 0));
  const roundedUp = (numerator + denominator - 1n) / denominator;
  // Past these many digits, Kubernetes keeps the amount as a decimal.
  const isShort = whole.length + fraction.length <= (power > 0 ? 14 - 3 * power : 18);
  return quantity(sign === '-' ? -roundedUp : roundedUp, scale >= 0 && isShort);
}

function read(value: CelValue): Quantity {
  return typeof value === 'bigint' ? { billionths: value * BILLION, isInteger: true } : QUANTITY.unwrap(value);
}

function signOf(amount: bigint): bigint {
  return BigInt(Math.sign(Number(amount)));
}

function arithmetic(name: string, factor: bigint): CelFunc {
  return celMethod(name, MAP, [DYN], DYN, function (operand) {
    const [one, other] = [read(this), read(operand)];
    return quantity(one.billionths + factor * other.billionths, one.isInteger && other.isInteger);
  });
}

function comparison(name: string, fromSign: (sign: bigint) => CelValue): CelFunc {
  return celMethod(name, MAP, [MAP], DYN, function (other) {
    return fromSign(signOf(read(this).billionths - read(other).billionths));
  });
}

export const QUANTITIES = [
  celFunc('quantity', [STRING], DYN, parseQuantity),
  celFunc('isQuantity', [STRING], BOOL, (text) => SYNTAX.test(text)),
  celFunc('sign', [MAP], INT, (value) => signOf(read(value).billionths)),
  celMethod('isInteger', MAP, [], BOOL, function () {
    return read(this).isInteger;
  }),
  celMethod('asInteger', MAP, [], INT, function () {
    if (!read(this).isInteger) throw new Error('cannot convert value to integer');
    return read(this).billionths / BILLION;
  }),
  celMethod('asApproximateFloat', MAP, [], DOUBLE, function () {
    return Number(read(this).billionths) / Number(BILLION);
  }),
  arithmetic('add', 1n),
  arithmetic('sub', -1n),
  comparison('compareTo', (sign) => sign),
  comparison('isGreaterThan', (sign) => sign > 0n),
  comparison('isLessThan', (sign) => sign < 0n),
];
