/** The cluster cannot be read. The message is one line that holds the cause and the fix, and no credential. */
export class ClusterError extends Error {}

/** The caller lacks a permission. */
export class ForbiddenError extends ClusterError {
  constructor(
    /** Such as `list nodes`. */
    readonly action: string,
  ) {
    super(`You may not ${action} (403). Ask for that permission, or use another context.`);
  }
}

/** Gives the refusal instead of throwing it, for callers that can go on without the answer. */
export async function orForbidden<T>(attempt: Promise<T>): Promise<T | ForbiddenError> {
  try {
    return await attempt;
  } catch (error) {
    if (error instanceof ForbiddenError) return error;
    throw error;
  }
}

const MAX_QUOTED_LENGTH = 600;

/** Makes someone else's words fit into one line of ours. */
export function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}...` : line.replace(/\.$/, '');
}
