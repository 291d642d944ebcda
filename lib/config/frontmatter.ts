import { decodeText } from './text.ts';
import { Faults } from './yaml/faults.ts';
import { Yaml } from './yaml/read.ts';

export interface Document {
  readonly fields: Yaml;
  readonly body: string;
}

const FRONTMATTER = /^(\s*)---[ \t]*(\n.*?)^---[ \t]*$(.*)/msy;

/** Claude Code takes the rest of such a line as text, even where it holds ": ", which YAML does not. */
const withQuoted = (yaml: string, key: string): string =>
  yaml.replace(
    new RegExp(`^(${key}:[ \\t]+)([^'"|>\\s].*)$(?!\\n[ \\t])`, 'im'),
    (_, start: string, text: string) => start + JSON.stringify(text),
  );

/** Splits a Markdown file as any editor may have saved it. Throws, naming the cause. */
export function readDocument(bytes: Uint8Array, plainKey?: string): Document {
  const [, blank = '', fields, body] = new RegExp(FRONTMATTER).exec(decodeText(bytes)) ?? [];
  if (fields === undefined || body === undefined)
    throw new Faults([
      { line: 1, text: 'it must begin with frontmatter between two lines of ---, in UTF-8' },
    ]);
  // The lines above are kept, so that a fault has the file's own line number.
  const yaml = blank.replace(/[^\n]/g, '') + (plainKey ? withQuoted(fields, plainKey) : fields);
  return { fields: Yaml.parse(yaml), body: body.trim() };
}
