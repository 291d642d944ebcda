import { parse } from 'yaml';

export interface Document {
  readonly fields: unknown;
  readonly body: string;
}

const FRONTMATTER = /^\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)/msy;

/** Splits a Markdown file as any editor may have saved it. Throws, naming the cause. */
export function readDocument(bytes: Uint8Array): Document {
  if (bytes.includes(0)) throw new Error('it is not UTF-8 text; save it as UTF-8');
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  const [, fields, body] = new RegExp(FRONTMATTER).exec(text) ?? [];
  if (fields === undefined || body === undefined) {
    throw new Error('it must begin with frontmatter between two lines of ---');
  }
  return { fields: parse(fields, { prettyErrors: false }) ?? {}, body: body.trim() };
}
