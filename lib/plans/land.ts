/** Puts finished branches through the merge queue, in the order given. */

import { isReservedId } from '../app/admission/ids.ts';
import { type Call, withOneTarget } from '../app/call.ts';
import { admitGiven, forkOf, requireCommit } from '../app/given.ts';
import { requireRepository } from '../app/workspace.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import type { Command, Draft } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import type { Board } from '../core/model/board.ts';
import { openTasks } from '../core/model/board.ts';
import { spansInTree } from '../core/model/result.ts';
import { branchOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { isOpen, stageOf, statusOf } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { advancing } from '../core/schedule.ts';
import { listed } from '../core/text/excerpt.ts';
import { startOfBranch, tipOfBranch } from '../git/branches.ts';
import type { Repository } from '../git/repository.ts';
import { SUBMODULE } from '../git/snapshots/shadow.ts';
import { differences, withHistory } from '../git/trees.ts';
import { type Raw, readable } from '../system/entries.ts';
import { untilBoard } from './users-run.ts';

interface LandRequest {
  readonly branches: readonly string[];
  /** Where they land, in place of the user's files. */
  readonly branch?: string;
  readonly check?: string;
  readonly isReviewed?: boolean;
}

/** Or will get none without the user. */
function hasPlaceInQueue({ settings, clock }: Call, board: Board, id: TaskId): boolean {
  const task = advancing(board, settings.config, clock.now()).find((each) => each.id === id);
  if (!task) return true;
  const { kind, evidence } = stageOf(task);
  // A branch's hooks run before its change joins the queue.
  return kind === 'check' ? 'tree' in evidence : kind !== 'hooks';
}

/** The task that stands for this commit already, if any, and otherwise an id for one. */
function placeOf(
  draft: Draft,
  name: string,
  isSame: (task: Task) => boolean,
  taken: Set<string>,
): { id: string; known?: Task } {
  const plain = name.replace(/[^\p{L}\p{N}_./-]|^\W/gu, '_').slice(-LIMITS.id + 10);
  for (let number = 1; ; number += 1) {
    const id = number > 1 ? `${plain}.${number}` : plain;
    const known = draft.find(id);
    if (known && isSame(known)) return { id, known };
    if (known || isReservedId(id) || taken.has(keyOf(id))) continue;
    taken.add(keyOf(id));
    return { id };
  }
}

/** A checkout has the user's files in each submodule, so a branch's other commit there would be neither checked nor landed. */
async function requireSameSubmodules(
  { raw, shadow }: Repository,
  name: string,
  { base, target, merges }: { base?: string; target: string; merges: string },
): Promise<void> {
  const movedSince = async (commit: string): Promise<Set<Raw>> =>
    new Set(
      (await differences(withHistory(raw, shadow), commit, merges)).flatMap(
        ({ path, before, after }) => ([before.mode, after.mode].includes(SUBMODULE) ? path : []),
      ),
    );
  const moved = [...(await movedSince(base ?? target)).intersection(await movedSince(target))];
  if (moved.length > 0)
    throw new Refusal(
      'bad_argument',
      `${quote(name)} changes the submodule ${listed(moved.map(readable))}, which cannot be checked or landed here. Merge that branch with git, and leave it out.`,
    );
}

/** Resolves to their plan. Nothing starts unless every name is sound, and nothing that has landed or is under way starts again. */
export async function landBranches(
  given: Call,
  { branches, ...terms }: LandRequest,
  tell: (line: string) => void,
): Promise<string> {
  const { branch } = terms;
  const [cutOff] = given.execute(({ board }) => openTasks(board));
  const origin = { ...given.origin, plan: cutOff?.plan ?? given.origin.plan };
  const call = withOneTarget({ ...given, origin });
  const repository = await requireRepository(call, call.parent.workspace);
  const target =
    (branch &&
      ((await tipOfBranch(repository, branch)) ?? (await startOfBranch(repository, branch)))) ||
    (await requireCommit(repository, 'HEAD'));
  const admitted: Command<Task>[] = [];
  const taken = new Set<string>();
  for (const name of new Set(branches)) {
    const merges = await requireCommit(repository, name);
    // Only for landings in the user's files. On a branch, git's history shows what has been merged.
    const isInTree = (task: Task): boolean =>
      !branch && statusOf(task) === 'done' && spansInTree(task).length > 0 && !task.isDiscarded;
    const isSame = (task: Task): boolean =>
      task.merges === merges && branchOf(task) === branch && (isOpen(task) || isInTree(task));
    const { id, known } = call.execute((draft) => placeOf(draft, name, isSame, taken));
    if (known) {
      tell(`${id}: ${isOpen(known) ? 'goes on where it was cut off' : 'has landed already'}`);
      continue;
    }
    const base = await forkOf(repository, target, merges);
    await requireSameSubmodules(repository, name, { base, target, merges });
    admitted.push(
      await admitGiven(call, { ...terms, id, prompt: `Merge branch '${name}'`, base, merges }),
    );
  }
  for (const add of admitted) {
    const { id } = call.execute(add);
    await untilBoard(
      call,
      call.parent.id,
      (board) => hasPlaceInQueue(call, board, id),
      call.signal,
    );
  }
  return call.origin.plan;
}
