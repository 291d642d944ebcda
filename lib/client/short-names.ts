/** Names for a box that has room for only the start of one. */

const ROOM = 12;
/** How much of the word at which two names part is kept, on each side of that place. */
const KEPT = { before: 5, after: 7 };
const WORD = /[\p{L}\p{N}]/u;

function partingOf(a: readonly string[], b: readonly string[]): number {
  const index = a.findIndex((character, at) => character !== b[at]);
  return index < 0 ? a.length : index;
}

function wordAround(name: readonly string[], parting: number): number[] {
  const place = Math.min(parting, name.length - 1);
  let [start, end] = [place, place + 1];
  while (place - start < KEPT.before && WORD.test(name[start - 1] ?? '')) start -= 1;
  while (end - place < KEPT.after && WORD.test(name[end] ?? '')) end += 1;
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}

const isAlike = (a: string, b: string): boolean => a !== b && b.startsWith(a.slice(0, ROOM));

const needsCutting = (name: string, all: readonly string[]): boolean =>
  name.length > ROOM + 2 && all.some((other) => isAlike(name, other));

/** A name that starts as others do is cut down to the words at which it parts from them. */
export function shortName(name: string, all: readonly string[]): string {
  const own = [...name];
  if (!needsCutting(name, all)) return name;
  const kept = new Set(
    all
      .filter((other) => other !== name && (isAlike(name, other) || needsCutting(other, all)))
      .flatMap((other) => wordAround(own, partingOf(own, [...other]))),
  );
  return own
    .map((character, at) => (kept.has(at) ? character : '…'))
    .join('')
    .replace(/…+/g, '…');
}
