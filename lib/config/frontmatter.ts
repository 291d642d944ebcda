import { parse, YAMLParseError } from 'yaml';
import { quote } from '../core/refusal.ts';
import { decodeText } from './text.ts';

export interface Document {
  readonly fields: unknown;
  readonly body: string;
}

const FRONTMATTER = /^\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)/msy;

function parseFields(yaml: string): unknown {
  try {
    return parse(yaml, { prettyErrors: false }) ?? {};
  } catch (error) {
    if (!(error instanceof YAMLParseError)) throw error;
    const line = yaml.slice(yaml.lastIndexOf('\n', error.pos[0] - 1) + 1).split('\n')[0];
    throw new Error(
      `${error.message}, in the line ${quote(line)}. ` +
        'Put a value that holds ": " or begins with a symbol in quotes',
    );
  }
}

/** Claude Code takes the rest of such a line as text, even where it holds ": ", which YAML does not. */
const withQuoted = (yaml: string, key: string): string =>
  yaml.replace(
    new RegExp(`^(${key}:[ \\t]+)([^'"|>\\s].*)$(?!\\n[ \\t])`, 'im'),
    (_, start: string, text: string) => start + JSON.stringify(text),
  );

/** Splits a Markdown file as any editor may have saved it. Throws, naming the cause. */
export function readDocument(bytes: Uint8Array, plainKey?: string): Document {
  const text = decodeText(bytes);
  const [, fields, body] = new RegExp(FRONTMATTER).exec(text) ?? [];
  if (fields === undefined || body === undefined) {
    throw new Error('it must begin with frontmatter between two lines of ---');
  }
  return {
    fields: parseFields(plainKey ? withQuoted(fields, plainKey) : fields),
    body: body.trim(),
  };
}
