import type { RefusalCode } from '../contract/vocabulary.ts';

/** A command that changed nothing. The message names the value and the next step. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'Refusal';
    this.code = code;
  }
}

/** Shows an offending value in a message without letting it flood or restructure that message. */
export function quote(value: unknown): string {
  const shown = (JSON.stringify(value) ?? String(value)).replaceAll('<', '\\u003c');
  return shown.length > 90 ? `${shown.slice(0, 90).toWellFormed()}…` : shown;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const isRefusal = (error: unknown, code: RefusalCode): error is Refusal =>
  error instanceof Refusal && error.code === code;
