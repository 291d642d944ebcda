import { inEnglish, type Words } from '../contract/messages.ts';
import type { RefusalCode } from '../contract/vocabulary.ts';

interface RefusalOptions extends ErrorOptions {
  /** What a model is told in its place, where its next step is not a person's. */
  readonly forModel?: string;
}

/** A command that changed nothing. The message names the value and the next step. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly words: Words;
  readonly forModel?: string;

  constructor(code: RefusalCode, words: Words, options?: RefusalOptions) {
    super(inEnglish(words), options);
    this.name = 'Refusal';
    this.code = code;
    this.words = words;
    this.forModel = options?.forModel;
  }
}

/** For a fault that only the user can mend. */
export const needsUser = (code: RefusalCode, words: Words): Refusal =>
  new Refusal(code, words, { forModel: `${inEnglish(words)} Tell the user.` });

export const wordsOfError = (error: unknown): Words =>
  error instanceof Refusal ? error.words : messageOf(error);

/** Shows an offending value in a message without letting it flood or restructure that message. */
export function quote(value: unknown): string {
  const shown = (JSON.stringify(value) ?? String(value)).replaceAll('<', '\\u003c');
  return shown.length > 90 ? `${shown.slice(0, 90).toWellFormed()}…` : shown;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const isRefusal = (error: unknown, code: RefusalCode): error is Refusal =>
  error instanceof Refusal && error.code === code;
