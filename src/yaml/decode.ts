import { YamlError } from './error';

/** Decodes UTF-8, or UTF-16 with a byte-order mark, which is what `>` writes in Windows PowerShell. */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below, with the line.
  }
  const lines = new TextDecoder(encoding).decode(bytes).split('\n');
  const index = lines.findIndex((line) => line.includes('\ufffd') || line.includes('\0'));
  throw new YamlError('This is not UTF-8 text. Save the file as UTF-8.', index + 1);
}
