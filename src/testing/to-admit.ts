import { admit, PolicyViolation } from './admission/admit';
import type { AdmissionRequest } from './admission/request';
import type { Manifests, MatchResult } from './manifests';

function list(violations: readonly PolicyViolation[]): string {
  return violations.map(({ policy, message }) => `\n  ${policy}: ${message}`).join('');
}

export function toAdmit(manifests: Manifests, request: AdmissionRequest): MatchResult {
  const { admitted, denials, warnings, audits } = admit(manifests, request);
  return {
    pass: admitted,
    message: () =>
      admitted ? expectedDenial([...warnings, ...audits]) : `Expected the request to be admitted, but:${list(denials)}`,
  };
}

export function toDeny(manifests: Manifests, request: AdmissionRequest, expected: string | RegExp = ''): MatchResult {
  const { admitted, denials, warnings, audits } = admit(manifests, request);
  const fitting = denials.filter(({ message }) =>
    typeof expected === 'string' ? message.includes(expected) : message.search(expected) >= 0,
  );
  return {
    pass: fitting.length > 0,
    message: () => {
      if (admitted) return expectedDenial([...warnings, ...audits]);
      if (fitting.length > 0) return `Expected no such denial, but:${list(fitting)}`;
      return `Expected a denial that says ${typeof expected === 'string' ? JSON.stringify(expected) : expected}, but:${list(denials)}`;
    },
  };
}

function expectedDenial(unenforced: readonly PolicyViolation[]): string {
  const note = unenforced.length > 0 ? ` These policies only warn or audit:${list(unenforced)}` : '';
  return `Expected the request to be denied, but it is admitted.${note}`;
}
