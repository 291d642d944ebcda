import { GENERATED_PATH } from '../core/model/source-files.ts';
import { page } from '../core/text/excerpt.ts';
import type { FileChange } from '../git/diff.ts';
import { LOCK_FILE } from './deep/tags.ts';

const GENERATED_HEADER = /@generated|\bgenerated\b.*\bdo not edit\b/i;

/** Tools write these, so a reviewer is shown them last. */
const isGenerated = ({ path, patch }: FileChange): boolean =>
  LOCK_FILE.test(path) || GENERATED_PATH.test(path) || GENERATED_HEADER.test(patch.slice(0, 1_000));

/** The files whose patch does not show what is in them now: binary, encrypted or too large. */
export const opaqueAmong = (changes: readonly FileChange[]): string[] =>
  changes
    .filter(({ isBinary, status }) => isBinary && status !== 'deleted')
    .map(({ path }) => path);

/** Written files before generated ones, and among each the huge ones last, so that none crowds out the rest. */
export function inReadingOrder<Change extends FileChange>(
  changes: readonly Change[],
  huge: number,
): Change[] {
  const rankOf = (change: Change): number =>
    Number(isGenerated(change)) * 2 + Number(change.patch.length > huge);
  const ranked = Map.groupBy(changes, rankOf);
  return [0, 1, 2, 3].flatMap((rank) => ranked.get(rank) ?? []);
}

/** Cuts after a whole line where there is one, and heads each later piece with the file's name. */
export function* piecesOfPatch(patch: string, size: number): Generator<string> {
  const title = patch.slice(0, patch.indexOf('\n') + 1);
  for (let start = 0; start < patch.length; ) {
    const heading = start === 0 ? '' : `${title}(continued)\n`;
    const { text, next } = page(patch, start, size - heading.length);
    const piece = (next !== undefined && text.slice(0, text.lastIndexOf('\n') + 1)) || text;
    yield heading + piece;
    start += piece.length;
  }
}
