/** Closes a landing's journal: the change stands if the ledger has its receipt, and is taken back if not. */

import { existsSync, realpathSync, unlinkSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  fileAt,
  isRealFolder,
  makeFolder,
  parentOf,
  readable,
  removeAll,
  removeEmptyFolders,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { copyEntry } from '../../system/relocate.ts';
import { flush } from './flush.ts';
import {
  FILES,
  flushFolders,
  type Intent,
  type Journal,
  readIntent,
  readSteps,
  type Step,
} from './journal.ts';
import { extentOf, type HalfWritten, halfWrittenIn, markExtent, retireMarker } from './markers.ts';
import { dropOriginals } from './originals.ts';
import { originalOf, takeBack } from './take-back.ts';

/** In the data directory: ignored files that landings of an earlier version overwrote. */
export const REPLACED = 'replaced';
/** In the data directory: earlier versions of the files that could not be taken back. */
const SET_ASIDE = 'set-aside';

export interface Receipts {
  /** Whether the ledger holds a landing's receipt. */
  readonly isRecorded: (intent: Intent) => boolean;
  /** Makes what the ledger holds survive a power cut. */
  readonly flushLedger: () => Promise<void>;
}

export interface Settling extends Receipts {
  readonly dataDirectory: string;
  /** The folder for this home's journal of the repository. */
  readonly folder: string;
  readonly warn?: (message: string) => void;
}

type Tree = Pick<Journal, 'root' | 'gitDirectory'>;

/** Copies what a step replaced to a folder of the data directory. Returns where, if there was a file. */
async function keep(
  journal: Journal,
  [index, step]: readonly [number, Step],
  [dataDirectory, name]: readonly [string, string],
): Promise<string | undefined> {
  const original = originalOf(journal, index);
  const entry = fileAt(original.root, original.path);
  if (!entry) return undefined;
  const path = `${name}/${journal.receipt}/${step.path}`;
  await mkdir(join(dataDirectory, name), { recursive: true, mode: 0o700 });
  if (!makeFolder(dataDirectory, parentOf(path))) return undefined;
  await removeAll(dataDirectory, path);
  await copyEntry({ from: original.root, to: dataDirectory }, original.path, entry, path);
  await flush(dataDirectory, [path]);
  return join(dataDirectory, readable(path));
}

async function withdraw(
  journal: Journal,
  { folder, dataDirectory, warn }: Settling,
): Promise<void> {
  await markExtent(journal, 'part');
  await takeBack(journal, {
    scratch: folder,
    async onLeft(step, index) {
      const kept = await keep(journal, [index, step], [dataDirectory, SET_ASIDE]);
      warn?.(
        `${join(journal.root, readable(step.path))} was edited while a change of task ${journal.taskId} was half written, ` +
          'so it is left as it is and may hold part of that change.' +
          (kept ? ` The earlier version is ${kept}.` : ''),
      );
    },
  });
  await dropOriginals(journal);
  await markExtent(journal, 'none');
}

async function confirm(journal: Journal, { flushLedger, dataDirectory }: Settling): Promise<void> {
  const { root, steps } = journal;
  await flushLedger();
  for (const [index, step] of steps.entries()) {
    await pace();
    if (step.isPrecious) await keep(journal, [index, step], [dataDirectory, REPLACED]);
    const folder = parentOf(step.path);
    if (step.removes && isRealFolder(root, folder)) removeEmptyFolders(root, folder);
  }
  if (steps.some(({ removes }) => removes)) await flushFolders(journal);
  await dropOriginals(journal);
}

/** Closes this home's journal, if there is one. Call with the tree locked. */
export async function settle(settling: Settling, gitDirectory: string): Promise<void> {
  const { folder } = settling;
  const intent = readIntent(folder);
  if (intent) {
    const journal = { ...intent, folder, gitDirectory, steps: await readSteps(folder) };
    const counts = settling.isRecorded(intent);
    if (counts) await confirm(journal, settling);
    // A host of another home may have taken it back, and landed more since.
    else if (existsSync(intent.root) && extentOf(journal) !== 'none')
      await withdraw(journal, settling);
    unlinkSync(join(folder, FILES.intent));
    await flush(folder);
    await retireMarker(journal, counts);
  }
  await removeAll(folder);
}

const BAD_NAME =
  process.platform === 'win32' ? /^(\.git|git~1)?[. ]*$|[\\:]/i : /^(\.{0,2}|\.git)$/i;

const staysInTree = ({ path, within }: Step): boolean =>
  !path.split('/').some((name) => BAD_NAME.test(name)) &&
  (!within || path.startsWith(`${within}/`));

/** A marker may be forged, so its journal counts only for this tree, and only for paths within it. */
async function journalOf({ receipt, marker, folder }: HalfWritten, tree: Tree): Promise<Journal> {
  let cause: unknown;
  try {
    const intent = existsSync(folder) && realpathSync(folder) === folder && readIntent(folder);
    if (
      intent &&
      intent.receipt === receipt &&
      realpathSync(intent.root) === realpathSync(tree.root)
    ) {
      const steps = await readSteps(folder);
      if (steps.every(staysInTree)) return { ...intent, ...tree, folder, steps };
    }
  } catch (error) {
    cause = error;
  }
  throw new Error(
    `A landing in ${tree.root} was cut off, so the files may hold half of a change. Its journal ` +
      `${JSON.stringify(folder)} is out of reach or not of this tree. Start the host that was landing, ` +
      `which takes the change back. Or put the files right by hand, and delete ${marker}`,
    { cause },
  );
}

/**
 * Takes back what killed hosts of other homes left half written. A whole change is left to its own
 * home, whose ledger alone knows if it counts. Call with the tree locked.
 */
export async function settleOthers(
  settling: Settling,
  { root, gitDirectory }: Tree,
): Promise<void> {
  for (const half of halfWrittenIn(gitDirectory)) {
    if (half.receipt !== readIntent(settling.folder)?.receipt)
      await withdraw(await journalOf(half, { root, gitDirectory }), settling);
  }
}
