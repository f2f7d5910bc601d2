/** A folder that cannot be used as asked. The message holds the place, the cause and the fix. */
export class FolderError extends Error {}
