/** The full reports that dsh-my-go keeps in `board/<parent>/<child>.md`. Its ledger has only summaries. */

import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isMarkdown } from '../../config/file-names.ts';
import { decodeText } from '../../config/text.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { messageOf } from '../../core/refusal.ts';

const MOST_BYTES = 1_000_000;

/** Paths by the key of the child's id. They come from a listing, so no id can lead out of the folder. */
export async function reportsIn(board: string): Promise<Map<string, string>> {
  const files = existsSync(board) ? await readdir(board, { recursive: true }) : [];
  return new Map(
    files
      .filter((file) => isMarkdown(basename(file)))
      .map((file) => [keyOf(basename(file).slice(0, -'.md'.length)), join(board, file)]),
  );
}

export async function readReport(path: string, problems: Set<string>): Promise<string | undefined> {
  try {
    if ((await stat(path)).size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES} bytes`);
    return decodeText(await readFile(path)).trim() || undefined;
  } catch (error) {
    problems.add(`The report ${path} was skipped: ${messageOf(error)}. Its task has the summary.`);
    return undefined;
  }
}
