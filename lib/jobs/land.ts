/** Lands a change when it is first in the merge queue and has passed on the user's tree as it is. */

import { say } from '../contract/messages.ts';
import type { Command } from '../core/draft.ts';
import { passedOn } from '../core/model/gates.ts';
import { messageOf } from '../core/refusal.ts';
import { blockLanding, endLanding, mayLand } from '../core/stages/land.ts';
import { listed } from '../core/text/excerpt.ts';
import type { Job, Work } from '../engine/job.ts';
import { writerInPlace } from '../engine/tree-users.ts';
import { filesBetween, toWorkspace } from '../workspace/changes.ts';
import { stampAt } from '../workspace/entries.ts';
import { watchIgnored } from '../workspace/exposed.ts';
import { bytesOf } from '../workspace/fitness.ts';
import { headOf, operationAmong } from '../workspace/head.ts';
import { latestLanding } from '../workspace/landing.ts';
import { InTheWay } from '../workspace/landing-steps.ts';
import { merge } from '../workspace/merge.ts';
import type { Entry, Position, Ruling } from '../workspace/merge-queue.ts';
import { withNamed } from '../workspace/named.ts';
import { updateCommand } from '../workspace/packages/index.ts';
import type { Repository } from '../workspace/repository.ts';
import { freeBytes, isDiskFull, NoRoom } from '../workspace/room.ts';
import { differences } from '../workspace/trees.ts';
import { openRepository } from './checkout.ts';
import { withinBudget } from './command.ts';
import { Held, holding, requireOnTarget } from './holds.ts';
import type { Queued } from './queueing.ts';
import { checkedOn, joinQueue, rejection } from './queueing.ts';

/**
 * How often the user's edits may send a change back to its check. After that it lands if it merges
 * cleanly, just as if they had made their latest edit a moment later. Otherwise a user who keeps
 * typing would hold up every landing for good.
 */
const MOST_RECHECKS = 3;
/** How often the user's files may turn out not to be as the snapshot has them. */
const MOST_SURPRISES = 5;
const MOST_NAMED = 50;

const CLEAR_THE_WAY =
  "If it is a file of the user's that git ignores, the task must leave it out, or they must move it.";

interface Setbacks {
  rechecks: number;
  surprises: number;
  /** The repository's latest landing, when the user's tree was last looked at. */
  landing: string;
}

/** The tree to write, or nothing if the change must be checked again first. */
async function treeToLand(
  repository: Repository,
  { onto, tree }: Position,
  now: string,
  setbacks: Setbacks,
): Promise<string | undefined> {
  if (now === onto) return tree;
  const seen = setbacks.landing;
  setbacks.landing = latestLanding(repository);
  // Another host's landing, or an undo, is no edit of the user's: it always calls for a new check.
  if (setbacks.landing !== seen || ++setbacks.rechecks <= MOST_RECHECKS) return undefined;
  const merged = await merge(repository.raw, { base: onto, ours: now, theirs: tree });
  return merged.conflicts.length === 0 ? merged.tree : undefined;
}

/** The warning lasts until the user edits `.gitignore`, or restarts the host. */
function warnOfExposed({ warnings, task, parent }: Job, exposed: readonly string[]): void {
  const message = say('warn.exposed', { id: task.id, files: listed(exposed) });
  const stamp = (): unknown => stampAt(parent.workspace, '.gitignore');
  const landed = stamp();
  warnings.raise(message, message, () => stamp() === landed);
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
  { position, result }: Ruling,
  setbacks: Setbacks,
): Promise<boolean> {
  const { ref, parent, boards, task, signal } = job;
  return repository.exclusively(async ({ look, land }) => {
    signal.throwIfAborted();
    if (writerInPlace(job, repository.root)) return false;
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
    const tip = await treeToLand(repository, position, now, setbacks);
    if (!tip) {
      queue.treeIs(seen);
      return false;
    }
    const isRecheck = result && 'output' in result && position.tree !== passedOn(task);
    const check = isRecheck ? { ...result, ...checkedOn(position, entry) } : {};
    const holder = { parentId: parent.id, taskId: ref.id };
    const listExposed = await watchIgnored(repository, [now, tip]);
    const updatePackages = await updateCommand(repository, parent.workspace, [now, tip]);
    const record = async (receipt: string, base: string): Promise<void> => {
      // If git has begun a switch or a rebase meanwhile, the files are taken out again.
      await requireOnTarget(repository, task, await headOf(repository.shadow));
      const files = await filesBetween(repository, parent.workspace, [base, tip]);
      const exposed = toWorkspace(repository, parent.workspace, await listExposed());
      const evidence = {
        ...check,
        updatePackages,
        exposed: exposed.length > 0 ? exposed.slice(0, MOST_NAMED) : undefined,
      };
      await job.record((draft) => endLanding(draft, ref, { receipt, evidence, files, tip, base }));
      if (exposed.length > 0) warnOfExposed(job, exposed);
    };
    await queue
      .land(entry, { ...seen, tree: tip }, () =>
        land({ holder, signal, record, trees: [now, tip] }),
      )
      .finally(() => repository.refresh(changed));
    return true;
  });
}

async function landFrom(job: Job, repository: Repository): Promise<Command | undefined> {
  const queued = joinQueue(job, repository);
  const { entry } = queued;
  const setbacks = { rechecks: 0, surprises: 0, landing: latestLanding(repository) };
  const mustWait = ({ ahead }: Position): boolean =>
    ahead.length > 0 || writerInPlace(job, repository.root) !== undefined;
  for (;;) {
    const ruling = await queued.verify(mustWait);
    const rejected = rejection(job, repository, entry, ruling);
    if (rejected) return rejected;
    try {
      if (await tryToLand(job, repository, queued, ruling, setbacks)) return undefined;
    } catch (error) {
      job.signal.throwIfAborted();
      if (error instanceof Held) throw error;
      if (isDiskFull(error)) throw new NoRoom(await roomToLand(repository, entry));
      if (error instanceof InTheWay && ++setbacks.surprises < MOST_SURPRISES) continue;
      const advice = error instanceof InTheWay ? ` ${CLEAR_THE_WAY}` : '';
      return (draft) => blockLanding(draft, job.ref, messageOf(error) + advice);
    }
  }
}

export const landChange: Work = holding((job) =>
  withinBudget(job, async () => landFrom(job, await openRepository(job))),
);
