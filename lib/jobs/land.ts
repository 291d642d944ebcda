/** Lands a change when it is first in the merge queue and has passed on the user's tree as it is. */

import type { Command } from '../core/draft.ts';
import { passedOn } from '../core/model/gates.ts';
import { messageOf } from '../core/refusal.ts';
import { blockLanding, endLanding, mayLand } from '../core/stages/land.ts';
import type { Job, Work } from '../engine/job.ts';
import { writerInPlace } from '../engine/tree-users.ts';
import { filesBetween, toWorkspace } from '../workspace/changes.ts';
import type { Raw } from '../workspace/entries.ts';
import { readable } from '../workspace/entries.ts';
import { latestLanding } from '../workspace/landing.ts';
import { InTheWay } from '../workspace/landing-steps.ts';
import { merge } from '../workspace/merge.ts';
import type { Position, Ruling } from '../workspace/merge-queue.ts';
import type { IgnoredChange } from '../workspace/mirror.ts';
import { narrowed } from '../workspace/mirror.ts';
import type { Repository } from '../workspace/repository.ts';
import { protectedIn } from '../workspace/rules.ts';
import type { OpenCheckout } from './checkout.ts';
import { inCheckout } from './checkout.ts';
import { withinBudget } from './command.ts';
import type { Queued } from './queueing.ts';
import { checkedOn, joinQueue, rejection } from './queueing.ts';

/**
 * How often the user's edits may send a change back to its check. After that it lands if it merges
 * cleanly, just as if they had made their latest edit a moment later. Otherwise a log file that git
 * does not ignore would hold up every landing for good.
 */
const MOST_RECHECKS = 3;
/** How often the user's files may turn out not to be as the snapshot has them. */
const MOST_SURPRISES = 5;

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

/** Resolves to whether the stage is over. */
async function tryToLand(
  job: Job,
  { repository }: { repository: Repository; ignored: IgnoredChange },
  { queue, entry }: Queued,
  { position, result }: Ruling,
  setbacks: Setbacks,
): Promise<boolean> {
  const { ref, parent, boards, task, signal } = job;
  return repository.exclusively(async ({ snapshot, land }) => {
    signal.throwIfAborted();
    if (writerInPlace(job, repository.root)) return false;
    if (!boards.execute(parent.id, (draft) => mayLand(draft, ref))) return true;
    const now = await snapshot();
    const tip = await treeToLand(repository, position, now, setbacks);
    if (!tip) {
      queue.treeIs(now);
      return false;
    }
    const isRecheck = result && 'output' in result && position.tree !== passedOn(task);
    const check = isRecheck ? { ...result, ...checkedOn(position, entry) } : {};
    const holder = { parentId: parent.id, taskId: ref.id };
    await queue.land(entry, tip, () =>
      land({
        holder,
        signal,
        trees: [now, tip],
        async record(receipt, base) {
          const files = await filesBetween(repository, parent.workspace, [base, tip]);
          await job.record((draft) =>
            endLanding(draft, ref, { receipt, evidence: check, files, tip, base }),
          );
        },
      }),
    );
    return true;
  });
}

/** A change to a protected file that git ignores shows in no diff, so it is left behind here. */
async function ignoredToLand(
  { task, parent }: Job,
  { repository, checkout }: OpenCheckout,
): Promise<IgnoredChange> {
  const isProtected = protectedIn(task, parent.workspace, repository.root);
  const isFree = (path: Raw): boolean =>
    !toWorkspace(repository, parent.workspace, [readable(path)]).some(isProtected);
  return narrowed(await checkout.ignoredChange(), isFree);
}

async function landFrom(job: Job, open: OpenCheckout): Promise<Command | undefined> {
  const queued = await joinQueue(job, open);
  const setbacks = { rechecks: 0, surprises: 0, landing: latestLanding(open.repository) };
  const mustWait = ({ ahead }: Position): boolean =>
    ahead.length > 0 || writerInPlace(job, open.repository.root) !== undefined;
  for (;;) {
    const ruling = await queued.verify(mustWait);
    const rejected = rejection(job, open, queued.entry, ruling);
    if (rejected) return rejected;
    // If the checkout is gone this throws, and the job is launched again, which makes a new one.
    const source = { repository: open.repository, ignored: await ignoredToLand(job, open) };
    try {
      if (await tryToLand(job, source, queued, ruling, setbacks)) return undefined;
    } catch (error) {
      job.signal.throwIfAborted();
      if (error instanceof InTheWay && ++setbacks.surprises < MOST_SURPRISES) continue;
      return (draft) => blockLanding(draft, job.ref, messageOf(error));
    }
  }
}

export const landChange: Work = (job) =>
  withinBudget(job, () => inCheckout(job, (open) => landFrom(job, open)));
