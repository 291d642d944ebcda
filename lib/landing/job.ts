/** Lands a change when it is first in the merge queue and has passed on the user's tree as it is. */

import { join } from 'node:path';
import { bytesOf } from '../checkout/fill/fitness.ts';
import { updateCommand } from '../checkout/packages/index.ts';
import { inEnglish, say } from '../contract/messages.ts';
import { messageOf } from '../core/refusal.ts';
import { endStage } from '../core/stages/flow.ts';
import { blockLanding, endLanding, mayLand } from '../core/stages/land.ts';
import { listed } from '../core/text/excerpt.ts';
import { Held } from '../engine/holds.ts';
import type { Job, Work } from '../engine/job.ts';
import { openRepository } from '../engine/site.ts';
import { filesBetween, toWorkspace } from '../git/changes.ts';
import { headOf, operationAmong } from '../git/head.ts';
import { merge } from '../git/merge.ts';
import { withNamed } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { differences, LINK } from '../git/trees.ts';
import { freeBytes, isDiskFull, NoRoom } from '../system/disk-space.ts';
import { readable, signatureAt, toRaw } from '../system/entries.ts';
import { noteLandedLink } from '../system/project-parts.ts';
import { finishCutOffCommit, tryToCommit } from './commit.ts';
import { watchIgnored } from './exposed.ts';
import { latestLanding } from './journal/land.ts';
import { InTheWay } from './journal/steps.ts';
import type { Entry, Position } from './merge-queue.ts';
import { conflicting, joinQueue, mergedAt, neighbourhoodOf, type Queued } from './queueing.ts';
import { siblingChecks } from './siblings.ts';
import { requireOnTarget } from './target.ts';

/**
 * How often the user's edits may send a change back to its check. After that it lands if it merges
 * cleanly, just as if they had made their latest edit a moment later. Otherwise a user who keeps
 * typing would hold up every landing for good.
 */
const MOST_RECHECKS = 3;
/** Tries at a landing while a file is in the way: one that stays as it is, and one that is being edited. */
const MOST_TRIES = { still: 5, changing: 50 };

const MOST_NAMED = 50;

const CLEAR_THE_WAY = 'If git ignores that file, it must be moved, or the task must leave it out.';

/** The tree to write, or nothing if the change must be checked again first. */
async function treeToLand(
  repository: Repository,
  entry: Entry,
  { onto, tree }: Position,
  now: string,
): Promise<string | undefined> {
  if (now === onto) return tree;
  const landing = latestLanding(repository);
  // Another host's landing, or an undo, is no edit of the user's: it always calls for a new check.
  const isUsersEdit = landing === entry.rechecks?.landing;
  const count = (entry.rechecks?.count ?? 0) + Number(isUsersEdit);
  entry.rechecks = { count, landing };
  if (!isUsersEdit || count <= MOST_RECHECKS) return undefined;
  const merged = await merge(repository.raw, { base: onto, ours: now, theirs: tree });
  return merged.conflicts.length === 0 ? merged.tree : undefined;
}

/** The warning lasts until the user edits `.gitignore`, or restarts the host. */
function warnOfExposed({ warnings, task, parent }: Job, exposed: readonly string[]): void {
  const message = say('warn.exposed', { id: task.id, files: listed(exposed) });
  const signature = (): unknown => signatureAt(parent.workspace, '.gitignore');
  const landed = signature();
  warnings.raise(inEnglish(message), message, () => signature() === landed);
}

/** Each file is staged and then written, and a copy is kept of what it replaces. */
async function roomToLand(
  { raw, root, shadow }: Repository,
  { base, tip }: Entry,
): Promise<number> {
  const changed = await differences(raw, base, tip);
  const sides = changed.flatMap(({ before, after }) => [before, after, after]);
  // More than is free now, or a quota would have the landing tried again and again.
  return Math.max(
    await bytesOf(raw, sides),
    Math.min(freeBytes(root), freeBytes(shadow.directory)) + 1,
  );
}

/** Resolves to whether the stage is over. */
async function tryToLand(
  job: Job,
  repository: Repository,
  { queue, entry }: Queued,
  position: Position,
): Promise<boolean> {
  const { ref, parent, boards, task, signal, treeLocks, writersInPlace } = job;
  return repository.exclusively(async (look) => {
    signal.throwIfAborted();
    if (writersInPlace.firstIn(repository.root)) return false;
    if (!boards.execute(parent.id, (draft) => mayLand(draft, ref))) return true;
    const changed = (await differences(repository.raw, entry.base, entry.tip)).map(
      ({ path }) => path,
    );
    repository.refresh(changed);
    const seen = await look();
    await requireOnTarget(repository, task, seen.head);
    const inner = operationAmong(repository.root, changed);
    if (inner && !task.target?.landsAmid) throw new Held({ kind: 'git', ...inner });
    const now = await withNamed(repository.raw, seen.tree, entry.writes);
    const tip = await treeToLand(repository, entry, position, now);
    if (!tip) {
      queue.treeIs(seen);
      return false;
    }
    const holder = { parentId: parent.id, taskId: ref.id };
    const listExposed = await watchIgnored(repository, [now, tip]);
    const updatePackages = await updateCommand(repository, parent.workspace, [now, tip]);
    const record = async (receipt: string, base: string): Promise<void> => {
      // If git has begun a switch or a rebase meanwhile, the files are taken out again.
      await requireOnTarget(repository, task, await headOf(repository.shadow));
      const files = await filesBetween(repository, parent.workspace, [base, tip]);
      const exposed = toWorkspace(repository, parent.workspace, await listExposed());
      const evidence = {
        mergedByCode: mergedAt(job, repository, position),
        updatePackages,
        exposed: exposed.length > 0 ? exposed.slice(0, MOST_NAMED) : undefined,
      };
      await job.record((draft) => endLanding(draft, ref, { receipt, evidence, files, tip, base }));
      if (exposed.length > 0) warnOfExposed(job, exposed);
    };
    await queue
      .land(entry, { ...seen, tree: tip }, () =>
        treeLocks.land(repository, { holder, signal, record, trees: [now, tip] }),
      )
      .finally(() => repository.refresh(changed));
    return true;
  });
}

export const landChange: Work = async (job) => {
  const { ref, signal, writersInPlace } = job;
  const repository = await openRepository(job);
  if (repository.branch && (await finishCutOffCommit(job, repository))) return undefined;
  const queued = joinQueue(job, repository);
  const { entry } = queued;
  entry.rechecks ??= { count: 0, landing: latestLanding(repository) };
  for (const { path, after } of await differences(repository.raw, entry.base, entry.tip))
    if (after.mode === LINK)
      noteLandedLink(job.dataDirectory, join(repository.root, readable(path)));
  const obstacles: (string | undefined)[] = [];
  for (;;) {
    const { position, isUnchecked } = await queued.verify();
    if (position.conflicts.length > 0) return conflicting(job, repository, position);
    // A task with no check of its own meets its siblings' all the same.
    const owesCheck = entry.run?.tree !== position.tree && position.tree !== position.onto;
    const owesHook = owesCheck && !!repository.branch && position.settled.length > 0;
    if (
      isUnchecked ||
      owesHook ||
      (owesCheck && (await siblingChecks(job, neighbourhoodOf(job, repository, position))).size > 0)
    )
      return (draft) => endStage(draft, ref, { kind: 'land', outcome: 'moved' });
    const wait = !repository.branch && writersInPlace.untilNoneIn(repository.root, signal);
    try {
      if (wait) await wait;
      else if (
        await (repository.branch ? tryToCommit : tryToLand)(job, repository, queued, position)
      )
        return undefined;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Held) throw error;
      if (isDiskFull(error)) throw new NoRoom(await roomToLand(repository, entry));
      if (error instanceof InTheWay) {
        const obstacle = signatureAt(repository.root, toRaw(error.path));
        obstacles.push(obstacle);
        const isStill = obstacles.filter((each) => each === obstacle).length >= MOST_TRIES.still;
        if (!isStill && obstacles.length < MOST_TRIES.changing) continue;
      }
      const advice = error instanceof InTheWay ? ` ${CLEAR_THE_WAY}` : '';
      return (draft) => blockLanding(draft, ref, messageOf(error) + advice);
    }
  }
};
