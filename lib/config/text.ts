import { isUtf8 } from 'node:buffer';

/** A file's text without its BOM, and with `\n` for every line ending. Throws, naming the cause. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.includes(0) || !isUtf8(bytes))
    throw new Error('it is not UTF-8 text; save it as UTF-8');
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
