/**
 * Separates the changes of one tool call of the orchestrator from those that the user, git or a
 * landing made meanwhile.
 */

import { inScope } from '../../core/scope.ts';
import type { Services } from '../../engine/job.ts';
import { filesAt } from '../../git/branches.ts';
import { filesBetween } from '../../git/changes.ts';
import { filesWithMarkers } from '../../git/conflicts.ts';
import { stashedFiles, switchedTo } from '../../git/head.ts';
import { merge } from '../../git/merge.ts';
import { withNamed } from '../../git/named.ts';
import type { Look, Repository } from '../../git/repository.ts';
import { ABSENT, type Difference, differences, partOfChange } from '../../git/trees.ts';
import { entryAt, readable, toRaw } from '../../system/entries.ts';

/** All paths are from the repository's root. */
interface Watched {
  /** The files and folders that the call names. */
  readonly paths: readonly string[];
  readonly isUnbounded: boolean;
  readonly usesStash?: boolean;
  /** Files that count even if git ignores them. */
  readonly named: readonly string[];
}

export interface Edit {
  readonly files: readonly string[];
  /** Those that the call does not name. The user may have saved one while it ran. */
  readonly unnamed: readonly string[];
  /** The user's tree after the call, and the same without the call's changes. */
  readonly tip: string;
  readonly undone: string;
}

type Trees = readonly [string, string];

/** The tree that the call would have left if it had edited nothing itself. */
async function expectedTree(
  repository: Repository,
  before: Look,
  after: Look,
  landings: readonly Trees[],
): Promise<string> {
  const { raw, shadow } = repository;
  const commit = await switchedTo(shadow, before.head, after.head);
  const committed =
    (commit || before.head.operation) && (await filesAt(repository, before.head.commit));
  const moves: Trees[] =
    committed && commit ? [[committed, await filesAt(repository, commit)]] : [];
  let { tree } = before;
  // Files with conflict markers are taken from HEAD instead, so that an undo cannot bring the markers back.
  if (committed && before.head.operation)
    tree = await partOfChange(
      raw,
      [tree, committed],
      await filesWithMarkers(
        raw,
        [committed, tree],
        await filesBetween(repository, repository.root, [committed, tree]),
      ),
    );
  for (const [base, theirs] of [...moves, ...landings]) {
    const merged = await merge(raw, { base, ours: tree, theirs });
    tree = await partOfChange(raw, [merged.tree, tree], merged.conflicts);
  }
  return tree;
}

/** A file's time comes from a clock that may lag the process's by a few ticks. */
const CLOCK_LAG_MS = 20;

/** When git begins or ceases to ignore a file, it leaves or enters the snapshots, though nobody has touched it. */
function onlyChangesSight(
  { root }: Repository,
  { path, before, after }: Difference,
  since: number,
  haveRulesChanged: boolean,
): boolean {
  const entry = entryAt(root, path);
  if (!entry || entry.isDirectory()) return false;
  if (after.mode === ABSENT) return true;
  const time = haveRulesChanged ? Math.min(entry.birthtimeMs, entry.ctimeMs) : entry.ctimeMs;
  return before.mode === ABSENT && time < since - CLOCK_LAG_MS;
}

/** Returns the function to call once the tool has ended. */
export async function watchCall(
  { treeLocks }: Services,
  repository: Repository,
  { paths, isUnbounded, usesStash, named }: Watched,
): Promise<() => Promise<Edit>> {
  const { raw, root, shadow } = repository;
  const look = async (): Promise<Look & { stashed: string[] }> => {
    repository.refresh(named.map(toRaw));
    const { tree, head } = await repository.look();
    return {
      head,
      tree: await withNamed(raw, tree, named),
      stashed: usesStash ? await stashedFiles(shadow) : [],
    };
  };
  const before = await look();
  const began = Date.now();
  const landings: Trees[] = [];
  const stop = treeLocks.watch((key, trees) => key === repository.key && landings.push(trees));
  return async () => {
    const after = await look().finally(stop);
    const tip = after.tree;
    const changed =
      after.head.operation && !before.head.operation
        ? []
        : await differences(raw, before.tree, tip);
    if (changed.length === 0) return { files: [], unnamed: [], tip, undone: tip };
    const expected = await expectedTree(repository, before, after, landings);
    const unexpected = new Set(await filesBetween(repository, root, [expected, tip]));
    const stashed = new Set([...before.stashed, ...after.stashed]);
    const haveRulesChanged = changed.some(({ path }) => /(^|\/)\.gitignore$/.test(path));
    const files = changed
      .filter((each) => !onlyChangesSight(repository, each, began, haveRulesChanged))
      .map(({ path }) => readable(path))
      .filter(
        (file) =>
          unexpected.has(file) && (inScope(paths, file) || (isUnbounded && !stashed.has(file))),
      );
    const unnamed = files.filter((file) => !inScope(paths, file));
    return { files, unnamed, tip, undone: await partOfChange(raw, [tip, expected], files) };
  };
}
