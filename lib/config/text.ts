const UTF_8 = new TextDecoder('utf-8', { fatal: true });

/** A file's text without its BOM, and with `\n` for every line ending. Throws, naming the cause. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return UTF_8.decode(bytes).replace(/\r\n?/g, '\n');
  } catch (cause) {
    throw new Error('it is not UTF-8 text; save it with the encoding UTF-8', { cause });
  }
}
