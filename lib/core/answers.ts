/** What an agent's messages amount to when its turn ends: a report, or a reason to ask it again. */

import type { Cause } from '../contract/vocabulary.ts';
import { LIMITS } from './limits.ts';

export type Flaw = 'leaked' | 'empty' | 'cut';

export const FLAWS: Readonly<Record<Flaw, { order: string; cause: Cause; reason: string }>> = {
  leaked: {
    order:
      'Your last tool call arrived as plain text, and did not run. Make it again as a real call, or answer without its markup.',
    cause: 'ambiguous',
    reason: 'The model kept writing its tool calls as plain text, which is no report.',
  },
  empty: {
    order: 'Your last message was empty. Finish your task, and give your whole report.',
    cause: 'ambiguous',
    reason: 'The child ended its turn without a report: it either finished or gave up.',
  },
  cut: {
    order:
      'Your last message was cut off at the output limit, and any tool call in it did not run. Work in smaller steps, then give your whole report, shorter.',
    cause: 'max_tokens',
    reason: "The child's answer reached the model's output limit.",
  },
};

const QUOTED = /```.*?```|`[^`\n]*`/gs;
/** Special tokens of DeepSeek, Kimi, Llama and Mistral, which no prose holds. */
const TOKEN = /<\/?[｜|]+\s*(DSML|tool[▁_ ]calls?|python_tag)|\[TOOL_CALLS\]/;
/** Tags of Qwen, GLM, MiniMax and others. A report may mention one, so its place counts too. */
const OPENING_TAG = /^[ \t]*<((\w+:)?(tool_calls?|function_calls)>|invoke name=|function=)/m;
const CLOSING_TAG = /<\/(\w+:)?(tool_calls?|function_calls|invoke)>$/;
const BARE_CALL = /^\s*\{\s*"name"\s*:\s*"[\w-]+"\s*,\s*"(arguments|parameters)"\s*:/;

export function isLeak(text: string): boolean {
  const prose = text.replace(QUOTED, '');
  return (
    TOKEN.test(prose) ||
    OPENING_TAG.test(prose) ||
    CLOSING_TAG.test(prose.trimEnd()) ||
    BARE_CALL.test(text)
  );
}

const POINTS_BACK =
  /\b(above|earlier|previous(ly)?|already|stands)\b|[如见以]上|上[面文方述]|前[面文]|之前/i;
const HEADING = /^\W*(conclusion|结论)/im;
const SHORT = 400;
const SUBSTANTIAL = 200;
/** The last message, and those before it among which the report may be. */
const KEPT = 5;

export class Answers {
  #texts: string[] = [];
  #last = '';
  #wasCut = false;
  #flaw?: Flaw;
  #askedInARow = 0;
  #askedInAll = 0;
  #said = '';

  /** Call as an answer's stream ends, before `heard`. */
  finished({ wasCut }: { wasCut: boolean }): void {
    this.#wasCut = wasCut;
  }

  heard(text: string, { hasCalls }: { hasCalls: boolean }): void {
    const lack = text.trim() ? undefined : 'empty';
    this.#last = text;
    this.#flaw = this.#wasCut ? 'cut' : !hasCalls && isLeak(text) ? 'leaked' : lack;
    if (hasCalls && !this.#wasCut) this.#askedInARow = 0;
    if (!lack && this.#flaw !== 'leaked') this.#said = text;
    if (!this.#flaw) this.#texts = [...this.#texts, text].slice(-KEPT);
  }

  /** What is wrong with the last message, taken as the end of a turn. */
  get flaw(): Flaw | undefined {
    return this.#flaw;
  }

  /** The latest words worth showing, for a run that did not complete. */
  get said(): string {
    return this.#said;
  }

  /** Counts one more request for a proper answer, if one is left. */
  mayAskAgain(): boolean {
    if (this.#askedInARow >= LIMITS.askedAgain || this.#askedInAll >= LIMITS.askedAgainInAll)
      return false;
    this.#askedInARow += 1;
    this.#askedInAll += 1;
    return true;
  }

  /** Models often report, make one more call, and then only point back at the report. */
  get report(): string {
    if (this.#flaw) return '';
    const earlier = this.#texts.slice(0, -1);
    const [longest] = earlier.toSorted((a, b) => b.length - a.length);
    const last = this.#last;
    if (longest === undefined || HEADING.test(last)) return last;
    const outweighs =
      longest.length > last.length && (longest.length >= SUBSTANTIAL || HEADING.test(longest));
    const isPointer = last.length < SHORT && POINTS_BACK.test(last);
    if (!outweighs && !isPointer) return last;
    return [...(outweighs ? earlier.slice(earlier.indexOf(longest)) : earlier), last].join('\n\n');
  }
}
