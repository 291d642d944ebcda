import type { Wait } from '../contract/views.ts';
import { PRIORITIES, type TaskId } from '../contract/vocabulary.ts';
import { isParentSpent } from './budget.ts';
import type { Rules } from './draft.ts';
import { type Board, needsJob, openParts, openTask, openTasks } from './model/board.ts';
import { waitsForUser } from './model/holds.ts';
import { hasClaim, isUsingTree, rivalAmong, writesInPlace } from './model/in-place.ts';
import { isInMergeQueue, isLanding } from './model/isolation.ts';
import { plansInFinalCheck } from './model/plan.ts';
import { holdsSlot, isUnderWay, statusOf, type Task } from './model/task.ts';
import { aheadInTurn, turnOf } from './model/turns.ts';

const isHeldByPlanMode = ({ head }: Board, task: Task): boolean =>
  head.planning === true && task.access === 'write';

const isAwaited = (task: Task): boolean =>
  hasClaim(task) || turnOf(task) === 'wanted' || turnOf(task) === 'held';

/** A writer goes first if others may be waiting for its claim, or for its conflict to be resolved. */
const inQueueOrder = (a: Task, b: Task): number =>
  Number(isAwaited(b)) - Number(isAwaited(a)) ||
  PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority) ||
  a.place - b.place;

/** Memoises a recursive question about tasks; a cycle gets `onCycle`. */
function walker<Answer>(
  onCycle: Answer,
  ask: (task: Task, recurse: (task: Task) => Answer) => Answer,
): (task: Task) => Answer {
  const answers = new Map<TaskId, Answer>();
  const walk = (task: Task): Answer => {
    if (!answers.has(task.id)) {
      answers.set(task.id, onCycle);
      answers.set(task.id, ask(task, walk));
    }
    return answers.get(task.id) ?? onCycle;
  };
  return walk;
}

/** Each queued task in order, with the first rule that holds it back. */
export function* queue(board: Board, rules: Rules, now: number): Generator<[Task, Wait]> {
  const open = openTasks(board);
  const spent = isParentSpent(board, rules, now);
  // Changes cannot land before a writer in place has finished, and its reviewer may need a slot.
  const isTreeInUse = open.some(isUsingTree);
  const working = open.filter((task) => holdsSlot(task) && !(isTreeInUse && isInMergeQueue(task)));
  const slotsFull = working.length >= rules.slots;
  const landing = open.find((task) => isLanding(task) && isUnderWay(task));
  // Ready writers add their claims too, so that a later writer cannot starve an earlier one.
  const claims = open.filter(hasClaim);

  const failedUpstream = walker<TaskId | undefined>(undefined, (task, recurse) =>
    task.awaiting
      .map((id) => {
        const upstream = openTask(board, id);
        return upstream ? recurse(upstream) : id;
      })
      .find(Boolean),
  );

  const ruleAgainst = (task: Task): Wait => {
    const failed = failedUpstream(task);
    if (failed) return { kind: 'held', id: failed };
    if (task.needsApproval) return { kind: 'approval' };
    if (task.awaiting.length > 0) return { kind: 'after', ids: task.awaiting };
    if (task.hold) return task.hold;
    if (board.head.paused) return { kind: 'paused' };
    if (isHeldByPlanMode(board, task)) return { kind: 'planning' };
    if (rules.areBad) return { kind: 'settings' };
    if (spent) return { kind: 'budget' };
    if (writesInPlace(task) && !hasClaim(task)) {
      const rival = rivalAmong(claims, task) ?? landing;
      claims.push(task);
      if (rival) return { kind: 'writer', id: rival.id };
    }
    const ahead = aheadInTurn(open, task);
    if (ahead) return { kind: 'writer', id: ahead.id };
    return { kind: slotsFull ? 'slots' : 'ready' };
  };

  for (const task of open.filter((each) => statusOf(each) === 'queued').sort(inQueueOrder)) {
    yield [task, ruleAgainst(task)];
  }
}

/** A task that `fits` turns down is passed over. */
export function nextToStart(
  board: Board,
  rules: Rules,
  now: number,
  fits: (task: Task) => boolean = () => true,
): Task | undefined {
  for (const [task, wait] of queue(board, rules, now)) {
    if (wait.kind === 'ready' && fits(task)) return task;
    if (wait.kind === 'slots') break;
  }
  return undefined;
}

export const waitsById = (board: Board, rules: Rules, now: number): Map<TaskId, Wait> =>
  new Map(queue(board, rules, now).map(([task, wait]) => [task.id, wait]));

export function waitOf(board: Board, rules: Rules, now: number, task: Task): Wait | undefined {
  if (statusOf(task) !== 'queued') return undefined;
  return queue(board, rules, now).find(([queued]) => queued.id === task.id)?.[1];
}

/** The open tasks that will move on without a decision from the parent or the user. */
export function advancing(
  board: Board,
  rules: Rules,
  now: number,
  { ifApproved = false } = {},
): Task[] {
  const halted = board.head.paused !== undefined || isParentSpent(board, rules, now);
  const usingTree = openTasks(board).filter(isUsingTree);
  const canAdvance = walker(false, (task, recurse) => {
    const through = (id: TaskId | undefined): boolean => {
      const other = openTask(board, id);
      return other !== undefined && recurse(other);
    };
    if (task.help?.isAwaited) return through(task.help.helperId);
    if (waitsForUser(task)) return false;
    if (!isUnderWay(task) && isHeldByPlanMode(board, task)) return false;
    if (!isUnderWay(task))
      return !halted && (ifApproved || !task.needsApproval) && task.awaiting.every(through);
    // Nothing lands before the writers in place have finished, and their reviews may be held up.
    if (isInMergeQueue(task) && !usingTree.every(recurse)) return false;
    return needsJob(board, task) || openParts(board, task).some(recurse);
  });
  return openTasks(board).filter(canAdvance);
}

/** The plans that will move on by themselves: through a task, or through their final check. */
export function advancingPlans(
  board: Board,
  rules: Rules,
  now: number,
  assuming = { ifApproved: false },
): Set<string> {
  const tasks = advancing(board, rules, now, assuming);
  // A final check waits for every writer in place, and that writer's review may be held up.
  const canCheck = openTasks(board).every((task) => !isUsingTree(task) || tasks.includes(task));
  const checking = canCheck ? plansInFinalCheck(board) : [];
  return new Set([...tasks.map(({ plan }) => plan), ...checking.map(({ id }) => id)]);
}

/** Whether anything at all will happen without a decision. */
export const isBusy = (board: Board, rules: Rules, now: number): boolean =>
  advancingPlans(board, rules, now).size > 0;

interface Contender {
  readonly running: number;
  /** When it last got a place; lower means longer ago. */
  readonly servedAt: number;
}

/** Shares `maxChildren`: the parent that runs least goes first, then the one that waited longest. */
export const byFairShare = (a: Contender, b: Contender): number =>
  a.running - b.running || a.servedAt - b.servedAt;
