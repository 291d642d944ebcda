import { asTaskId, keyOf, type TaskId } from '../../contract/vocabulary.ts';
import { openTasks } from '../board.ts';
import { describePressure, parentPressure, shareOf } from '../budget.ts';
import type { Draft } from '../draft.ts';
import { post, topics } from '../letters.ts';
import { LIMITS, requireText } from '../limits.ts';
import { quote, Refusal } from '../refusal.ts';
import { isOpen, type Task, type TaskSpec } from '../task.ts';
import { budgetSpent } from '../text/to-parent.ts';

/** Where a command comes from: one step of the orchestrator, in its workspace. */
export interface Origin {
  readonly batch: string;
  readonly workspace: string;
}

export interface Order extends Omit<TaskSpec, 'id' | 'owner' | 'after'> {
  readonly id?: string;
  readonly after: readonly string[];
}

/** `#` is left out, so that a caller's id never collides with a part's. */
const ID_PATTERN = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .:/-]*$/u;
/** A task named `sisyphus` could sign its notes as the orchestrator. */
const RESERVED_ID = /^(all|sisyphus|help-\d+)$/;

/** Counts a command that can start a run, refusing it once a loop or a budget has run its course. */
export function countDispatch(draft: Draft, { workspace }: Origin): void {
  const { board, rules } = draft;
  const pressure = parentPressure(board, rules, draft.now);
  if (pressure && shareOf(pressure) >= 1) {
    throw new Refusal('over_budget', budgetSpent(describePressure(pressure)));
  }
  if (board.head.dispatches >= rules.maxDispatches) {
    throw new Refusal(
      'dispatch_limit',
      `You have dispatched ${rules.maxDispatches} times since the user last spoke, which is the ` +
        'limit (maxDispatches). Stop, and tell the user where things stand.',
    );
  }
  draft.emit({ type: 'dispatch_counted', workspace });
}

export function requireRoom(draft: Draft): void {
  if (openTasks(draft.board).filter((task) => !task.owner).length < LIMITS.openTasks) return;
  throw new Refusal(
    'over_limit',
    `${LIMITS.openTasks} tasks are open, which is the limit. Wait for some, or cancel_work.`,
  );
}

function chooseId(draft: Draft, wanted: string | undefined): TaskId {
  if (wanted === undefined) {
    let number = draft.board.head.taskCount + 1;
    while (draft.find(`t${number}`)) number += 1;
    return asTaskId(`t${number}`);
  }
  const id = wanted.trim();
  if (id.length > LIMITS.id || !ID_PATTERN.test(id) || RESERVED_ID.test(keyOf(id))) {
    throw new Refusal(
      'bad_argument',
      `The id ${quote(wanted)} cannot be used. Take up to ${LIMITS.id} letters, digits and ` +
        '"_-.:/", other than "all", "sisyphus" and "help-<number>".',
    );
  }
  const taken = draft.find(id);
  if (taken) {
    throw new Refusal(
      'duplicate_id',
      `The id ${quote(id)} is taken by a task that is ${taken.status}. ` +
        'Choose another id, or continue that task.',
    );
  }
  return asTaskId(id);
}

function upstreamOf(draft: Draft, ids: readonly string[]): Task[] {
  const tasks = ids.map((id) => {
    const task = draft.find(id);
    if (task && !task.owner && task.status !== 'cancelled') return task;
    const problem = !task
      ? 'is no earlier task'
      : task.owner
        ? 'is part of a task'
        : 'was cancelled';
    throw new Refusal(
      task ? 'wrong_state' : 'unknown_id',
      `after names ${quote(id)}, which ${problem}. Dispatch it first, or leave it out.`,
    );
  });
  return [...new Set(tasks)];
}

export function dispatch(draft: Draft, origin: Origin, order: Order): Task {
  requireText('prompt', order.prompt, LIMITS.prompt);
  if (order.check !== undefined) requireText('check', order.check, LIMITS.check);
  const id = chooseId(draft, order.id);
  const upstream = upstreamOf(draft, order.after);
  requireRoom(draft);
  countDispatch(draft, origin);
  const { batch } = origin;
  draft.emit({
    type: 'task_added',
    spec: { ...order, id, after: upstream.map((task) => task.id) },
    batch,
    awaiting: upstream.filter(({ status }) => status !== 'done').map((task) => task.id),
  });
  // A result that finished while the plan was still being laid out has a consumer after all.
  for (const done of upstream.filter((task) => !isOpen(task))) {
    const letter = draft.board.notices.findLast(({ topic }) => topic === topics.outcome(done.id));
    if (letter?.line) draft.emit({ type: 'letter_shortened', letterId: letter.id, batch });
  }
  return draft.task(id);
}

export interface Part extends Pick<TaskSpec, 'agent' | 'access' | 'prompt' | 'purpose' | 'writes'> {
  /** Becomes `<owner>#<name>-<number>`. */
  readonly name: string;
  /** Enveloped material that arrives with the prompt. */
  readonly packet?: string;
}

/** Adds a helper or reviewer. It goes ahead of other work, since its owner is under way. */
export function addPart(draft: Draft, ownerId: TaskId, { name, packet, ...spec }: Part): Task {
  const owner = draft.task(ownerId);
  const stem = `${owner.id}#${name}-`;
  let number = 1;
  while (owner.parts.includes(asTaskId(stem + number))) number += 1;
  const id = asTaskId(stem + number);
  draft.emit({
    type: 'task_added',
    spec: { ...spec, id, owner: owner.id, priority: 'high', after: [], review: 'none' },
    batch: owner.batch,
    awaiting: [],
  });
  if (packet) post(draft, id, { text: packet, wake: 'never' });
  return draft.task(id);
}
