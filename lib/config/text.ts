import { Faults } from './yaml/faults.ts';

const UTF_8 = new TextDecoder('utf-8', { fatal: true });

/** A file's text without its BOM, and with `\n` for every line ending. Throws `Faults`. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return UTF_8.decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    const lines = Buffer.from(bytes)
      .toString()
      .split(/\r\n?|\n/);
    const line = lines.findIndex((each) => each.includes('\uFFFD')) + 1;
    throw new Faults([{ line, text: 'it is not UTF-8 text; save it with the encoding UTF-8' }]);
  }
}
