import { quote } from '../../core/refusal.ts';

const MOST_IN_MESSAGE = 5;

export interface Fault {
  /** Absent for a value that came from no text. */
  readonly line?: number;
  readonly text: string;
}

/** What is wrong with a file. Whoever catches it adds the file's name. */
export class Faults extends Error {
  readonly all: readonly Fault[];

  constructor(all: readonly Fault[]) {
    const texts = all.map(({ line, text }) => (line ? `line ${line}: ${text}` : text));
    super(texts.slice(0, MOST_IN_MESSAGE).join('; '));
    this.all = all;
  }
}

export const KEY_VALUE = 'Write "key: value", with a plain colon and a space after it';

const codeOf = (sign: string): string =>
  `[U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;

/** Spells out what only looks like a space, or cannot be seen at all. */
export const visible = (text: string): string => text.replace(/(?! )[\p{Z}\p{Cf}]/gu, codeOf);

export const shown = (text: string): string => quote(visible(text));
