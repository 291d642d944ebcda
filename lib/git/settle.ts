/** Settles the conflicts that need no judgement, after git has merged what it can. */

import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { parseAllDocuments } from 'yaml';
import { isRecord } from '../core/records.ts';
import { readable } from '../system/entries.ts';
import { type Merged, merge, type Sides } from './merge.ts';
import { type GitOptions, git } from './run.ts';
import { storeBlob } from './texts.ts';
import { ABSENT, type Difference, differences, type IndexEntry, withEntries } from './trees.ts';

export interface Settled extends Merged {
  /** The files that git could not merge, and that are merged now. */
  readonly settled: readonly string[];
}

/** Gives a hunk's merged lines, or undefined if it stays a conflict. */
type Rule = (hunk: Sides) => string | undefined;

const DEFINITION =
  /^([ \t]*)(?:(?:(?:export|pub|async) +)*(?:def|class|function|func|fn|const|let|var) +(\w+)|(\w+) *=(?!=)|(["'][^"'\n]+["']) *:)/gm;

/** The names that these lines define at their outermost level. */
function namesIn(text: string): Set<string | undefined> {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = indents.reduce((most, { length }) => Math.min(most, length), Infinity);
  const outermost = text.matchAll(DEFINITION).filter(([, indent]) => indent?.length === least);
  return new Set(outermost.map(([, , declared, assigned, key]) => declared ?? assigned ?? key));
}

/** Both sides only added lines at one place. A second function of one name would hide the first, and its test too. */
export const keepBoth: Rule = ({ base, ours, theirs }) =>
  base === '' && namesIn(ours).isDisjointFrom(namesIn(theirs)) ? ours + theirs : undefined;

function without(text: string, lines: string): string | undefined {
  const [before = '', after, ...more] = `\n${text}`.split(`\n${lines}`);
  return after === undefined || more.length > 0 ? undefined : `${before}\n${after}`.slice(1);
}

/** One side took lines out, and the other only added next to them. It parts what `keepBoth` has joined. */
export const takeOut: Rule = ({ base, ours, theirs }) => {
  if (base === '' || (ours !== '' && theirs !== '')) return undefined;
  return without(ours + theirs, base);
};

/** A label with more than a commit's id in it marks a renamed file. */
const HUNK =
  /^<{7} [0-9a-f]{40,}\r?\n(.*?)^\|{7} [^\n]*\n(.*?)^={7}\r?\n(.*?)^>{7} [0-9a-f]{40,}\r?\n/gms;

function byLines(marked: string, rule: Rule): string | undefined {
  let isSettled = marked.search(HUNK) >= 0;
  const text = marked.replace(HUNK, (whole, ours: string, base: string, theirs: string) => {
    // Such a line of the file's own cannot be told from the marker.
    const merged = /^={7}\r?$/m.test(theirs) ? undefined : rule({ base, ours, theirs });
    isSettled &&= merged !== undefined;
    return merged ?? whole;
  });
  return isSettled ? text : undefined;
}

const CLASH = Symbol('both sides changed one value');

function byKeys(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs)) return ours;
  const old = base ?? {};
  if (!isRecord(old) || !isRecord(ours) || !isRecord(theirs)) return CLASH;
  const isSorted = (table: object): boolean =>
    isDeepStrictEqual(Object.keys(table), Object.keys(table).sort());
  const keys = [...new Set([...Object.keys(ours), ...Object.keys(theirs)])];
  const tables = [old, ours, theirs].map((table) => new Map(Object.entries(table)));
  const entries = (isSorted(ours) && isSorted(theirs) ? keys.sort() : keys).map((key) => {
    const [a, b, c] = tables.map((table) => table.get(key));
    return [key, byKeys(a, b, c)];
  });
  return entries.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(entries);
}

/** A new entry changes the comma before it, and two of one name would hide each other. So JSON is merged by its keys. */
function asJson([base = '', ours = '', theirs = '']: readonly string[]): string | undefined {
  const indent = /^[ \t]+/m.exec(ours)?.[0];
  const print = (value: unknown): string =>
    (JSON.stringify(value, undefined, indent) + (ours.endsWith('\n') ? '\n' : '')).replaceAll(
      '\n',
      ours.includes('\r\n') ? '\r\n' : '\n',
    );
  try {
    const [old, own, other] = [base, ours, theirs].map((text): unknown => JSON.parse(text));
    const merged = byKeys(old, own, other);
    // Any other layout, or a number with more digits than fit, would be lost.
    return merged !== CLASH && print(own) === ours && print(other) === theirs
      ? print(merged)
      : undefined;
  } catch {
    // It has comments, or is broken. Its author knows better.
    return undefined;
  }
}

/** Two additions may each bring the same key or table, and no check need read that file. */
function isWellFormed(path: string, text: string): boolean {
  try {
    if (path.endsWith('.toml')) parseToml(text);
    return (
      !/\.ya?ml$/.test(path) || parseAllDocuments(text).every(({ errors }) => errors.length === 0)
    );
  } catch {
    return false;
  }
}

/** `mayTry` leaves files to others, as lock files are left to their package manager. */
export async function mergeAndSettle(
  raw: GitOptions,
  sides: Sides,
  rule: Rule,
  mayTry: (path: string) => boolean = () => true,
): Promise<Settled> {
  const merged = await merge(raw, sides);
  const tried = merged.conflicts.filter(mayTry);
  if (tried.length === 0) return { ...merged, settled: [] };
  const byPath = async (tree: string): Promise<Map<string, Difference>> =>
    new Map((await differences(raw, sides.base, tree)).map((each) => [readable(each.path), each]));
  const [ours, theirs, marked] = await Promise.all(
    [sides.ours, sides.theirs, (await merge(raw, sides, 'diff3')).tree].map(byPath),
  );
  const read = async ({ id }: { id: string }): Promise<string> =>
    (await git(['cat-file', 'blob', id], raw)).toString('latin1');
  const entries: IndexEntry[] = [];
  for (const path of tried) {
    const [own, other, both] = [ours, theirs, marked].map((side) => side?.get(path));
    if (!own || !other || !both || own.before.mode === ABSENT) continue;
    if (!own.after.mode.startsWith('100') || own.after.mode !== other.after.mode) continue;
    const text = path.endsWith('.json')
      ? asJson(await Promise.all([own.before, own.after, other.after].map(read)))
      : byLines(await read(both.after), rule);
    if (text === undefined || !isWellFormed(path, Buffer.from(text, 'latin1').toString())) continue;
    const id = await storeBlob(raw, Buffer.from(text, 'latin1'));
    entries.push({ ...own.after, id, path: own.path });
  }
  const settled = entries.map(({ path }) => readable(path));
  return {
    settled,
    tree: entries.length > 0 ? await withEntries(raw, merged.tree, entries) : merged.tree,
    conflicts: merged.conflicts.filter((path) => !settled.includes(path)),
  };
}
