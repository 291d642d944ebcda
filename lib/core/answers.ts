/** What an agent's messages amount to when its turn ends: a report, or a reason to ask it again. */

import { say, type Words } from '../contract/messages.ts';
import type { Cause } from '../contract/vocabulary.ts';
import { LIMITS } from './limits.ts';
import { ends } from './text/excerpt.ts';

export type Flaw = 'leaked' | 'empty' | 'cut';

interface Remedy {
  readonly word: string;
  /** What the agent is told, to have it answer anew. */
  readonly order: string;
  /** How a task fails once that has been tried often enough. */
  readonly cause: Cause;
  readonly reason: Words;
}

export const FLAWS: Readonly<Record<Flaw, Remedy>> = {
  leaked: {
    word: 'tool calls written as text',
    order:
      'Your last tool call arrived as plain text, and did not run. Make it again as a real call, or answer without its markup.',
    cause: 'ambiguous',
    reason: say('why.callsAsText'),
  },
  empty: {
    word: 'empty',
    order: 'Your last message was empty. Finish your task, and give your whole report.',
    cause: 'ambiguous',
    reason: say('why.noReport'),
  },
  cut: {
    word: 'cut off',
    order:
      'Your last message was cut off at the output limit, and any tool call in it did not run. Work in smaller steps, then give your whole report, shorter.',
    cause: 'max_tokens',
    reason: say('why.outputLimit'),
  },
};

const QUOTED = /```.*?```|`[^`\n]*`/gs;
/** DeepSeek, Kimi, Llama and Mistral mark a call with special tokens; Qwen, GLM and others with tags. */
const MARKUP = new RegExp(
  [
    /<\/?[｜|]+ ?(DSML|tool[▁_ ]calls?|python_tag)[^>\n]{0,200}(>|$)/,
    /\[TOOL_CALLS\]/,
    /<(\w+:)?(tool_calls?|function_calls)>/,
    /<(invoke name|function)=[^>\n]{1,200}>/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
/** After markup that a report only mentions, its sentence goes on. */
const SENTENCE_GOES_ON = /^([ \t]+[\p{L}(]|[.,;:)"'，。、）]|\p{Script=Han})/u;
const BARE_CALL = /^\s*\{\s*"name"\s*:\s*"[\w-]+"\s*,\s*"(arguments|parameters)"\s*:/;

/** Where a tool call that was written as text begins, if there is one. */
export function leakIn(text: string): number | undefined {
  if (BARE_CALL.test(text)) return 0;
  const prose = text.replace(QUOTED, (quoted) => 'x'.repeat(quoted.length));
  return [...prose.matchAll(MARKUP)].find(
    ({ 0: markup, index }) => !SENTENCE_GOES_ON.test(prose.slice(index + markup.length)),
  )?.index;
}

/** Matches text that points back at an earlier report. "Earlier" or "above" alone is common in real reports. */
const POINTS_BACK =
  /\b(report|summary|findings|answer|analysis|results?|details|see|as)\b[^.\n]{0,30}\b(above|stands)\b|\b(the above|already (reported|given|provided)|(previous|earlier|last) (message|report|reply|response))\b|[如见以]上|上[文述]|前文|(上面|前面|之前)的(报告|回复|消息|结论)/i;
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

  heard(whole: string, { hasCalls }: { hasCalls: boolean }): void {
    const { text } = ends(whole, LIMITS.message);
    const leak = hasCalls ? undefined : leakIn(text);
    // A report may stand before a leaked call, as it may before a real one.
    const words = leak === undefined ? text : text.slice(0, leak).trimEnd();
    const isBlank = words.trim() === '';
    this.#last = words;
    if (this.#wasCut) this.#flaw = 'cut';
    else if (leak !== undefined) this.#flaw = 'leaked';
    else this.#flaw = isBlank && !hasCalls ? 'empty' : undefined;
    if (hasCalls && !this.#wasCut) this.#askedInARow = 0;
    if (!isBlank) this.#said = words;
    if (!isBlank && !this.#wasCut) this.#texts = [...this.#texts, words].slice(-KEPT);
  }

  /** What is wrong with the last message, taken as the end of a turn. */
  get flaw(): Flaw | undefined {
    return this.#flaw;
  }

  /** The latest words worth showing, for a run that did not complete. */
  get said(): string {
    return this.#said;
  }

  /** Returns whether the agent may be asked again for a proper answer, and counts the request if so. */
  mayAskAgain(): boolean {
    if (this.#askedInARow >= LIMITS.askedAgain || this.#askedInAll >= LIMITS.askedAgainInAll)
      return false;
    this.#askedInARow += 1;
    this.#askedInAll += 1;
    return true;
  }

  /** Models often report, make one more call, and then only point back at the report. */
  get report(): string {
    const last = this.#last;
    if (this.#flaw || !last.trim()) return '';
    const earlier = this.#texts.slice(0, -1);
    const isShort = last.length < SHORT;
    const isPointer = isShort && POINTS_BACK.test(last);
    if (HEADING.test(last) && !isPointer) return last;
    const [longest = ''] = earlier.toSorted((a, b) => b.length - a.length);
    const outweighs = isShort && longest.length >= Math.max(SUBSTANTIAL, 2 * last.length);
    const headed = earlier.findLastIndex((text) => HEADING.test(text));
    const start = headed >= 0 ? headed : outweighs ? earlier.indexOf(longest) : isPointer ? 0 : -1;
    return start < 0 ? last : [...earlier.slice(start), last].join('\n\n');
  }
}
