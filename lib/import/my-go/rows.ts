/** Finds the rows in dsh-my-go's ledger. It may be torn, so each row is parsed on its own. */

import { z } from 'zod';
import { validate } from '../../config/validation.ts';
import { messageOf, quote } from '../../core/refusal.ts';

/** Where dsh-my-go itself files the rows that have no parent. */
export const NO_PARENT = 'legacy';

// Ids and role names are shown to the orchestrator outside any envelope.
const word = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{M}\p{N}_.:/ -]{1,200}$/u, 'expected a short name');
const time = z.int().min(0).max(8.64e15).optional().catch(undefined);

const rowSchema = z.object({
  childId: word,
  agentType: word,
  prompt: z.string().optional(),
  status: z.string().optional(),
  conclusion: z.string().optional(),
  createdAt: time,
  updatedAt: time,
});

const chainSchema = z.object({
  id: word,
  hops: z.array(
    z.object({ agent: word, prompt: z.string().optional(), gate: z.string().optional() }),
  ),
  /** The hop that is at work, or is next. */
  cursor: z.int().min(0),
  state: z.string(),
  prevHopChildId: word.optional(),
});

export type Row = z.infer<typeof rowSchema>;
export type Chain = z.infer<typeof chainSchema>;
type Found =
  | { readonly parent: string; readonly row: Row }
  | { readonly parent: string; readonly chain: Chain }
  | { readonly problem: string };

/** A string, which a tear may leave open, or a mark that gives JSON its structure. */
const TOKEN = /"[^"\\]*(?:\\.?[^"\\]*)*"?|[{}[\],:]/gs;

interface Level {
  /** The index in a list, or the name in a map. */
  key: number | string;
  /** Where the value under that key starts. */
  start: number;
}

/** The parent whose list of rows lies at this path, if one does. */
function parentAt(path: readonly Level[]): string | undefined {
  const [first, second] = path;
  if (!first || (first.key === 'history' && !second)) return NO_PARENT;
  return first.key === 'parents' && path.length === 2 ? String(second?.key) : undefined;
}

function readEntry(kind: 'Row' | 'Chain', source: string, parent: string, index: number): Found {
  const title = `${kind} ${index + 1} of ${quote(parent)} was skipped`;
  const subject = { code: 'bad_argument', title, nextStep: '' } as const;
  try {
    return kind === 'Row'
      ? { parent, row: validate(rowSchema, JSON.parse(source), subject) }
      : { parent, chain: validate(chainSchema, JSON.parse(source), subject) };
  } catch (error) {
    const isTorn = error instanceof SyntaxError;
    return { problem: isTorn ? `${title}: ${quote(source)} is no JSON.` : messageOf(error).trim() };
  }
}

/** Parses the value that has just ended at the innermost level, if it is a row or a chain. */
function* valueEnded(text: string, levels: readonly Level[], end: number): Generator<Found> {
  const level = levels.at(-1);
  const source = level && levels.length <= 3 && text.slice(level.start, end).trim();
  if (!source) return;
  const { key } = level;
  if (levels[0]?.key === 'chains' && levels.length === 3 && typeof key === 'number')
    return yield readEntry('Chain', source, String(levels[1]?.key), key);
  const parent = parentAt(typeof key === 'number' ? levels.slice(0, -1) : levels);
  if (parent === undefined) return;
  if (typeof key === 'number') yield readEntry('Row', source, parent, key);
  else if (!source.startsWith('['))
    yield { problem: `The rows of ${quote(parent)} were skipped: ${quote(source)} is no list.` };
}

export function* rowsIn(text: string): Generator<Found> {
  if (!/^\s*[[{]/.test(text)) return yield { problem: `It is no ledger: ${quote(text)}.` };
  const levels: Level[] = [];
  let lastString = '';
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const level = levels.at(-1);
    const start = index + 1;
    if (token.startsWith('"')) lastString = token;
    else if (token === '{' || token === '[') levels.push({ key: token === '[' ? 0 : '', start });
    else if (token === ':') {
      if (typeof level?.key === 'string')
        levels.splice(-1, 1, { key: lastString.slice(1, -1), start });
    } else if (level) {
      yield* valueEnded(text, levels, index);
      levels.pop();
      if (token === ',')
        levels.push({ key: typeof level.key === 'number' ? level.key + 1 : '', start });
      if (levels.length > 0) continue;
      const rest = text.slice(start).trim();
      if (rest) yield { problem: `It is torn: ${quote(rest)} follows its end, and was skipped.` };
      return;
    }
  }
  for (; levels.length > 0; levels.pop()) yield* valueEnded(text, levels, text.length);
  yield { problem: 'It is torn: it breaks off before its end, so later rows may be missing.' };
}
