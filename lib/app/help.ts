import type { Help } from '../contract/records.ts';
import type { Access, Intent, TaskId } from '../contract/vocabulary.ts';
import { budgetFor } from '../core/budget.ts';
import { awaitPlan } from '../core/commands/plans.ts';
import { addPart, openAttempt } from '../core/commands/tasks.ts';
import type { Draft } from '../core/draft.ts';
import { post, topics, withdraw } from '../core/inbox.ts';
import { LIMITS } from '../core/limits.ts';
import { type Board, openParts, openTask, openTasks } from '../core/model/board.ts';
import { holderOf } from '../core/model/isolation.ts';
import { traitsOf } from '../core/model/kinds.ts';
import { NO_GATES, type TaskSpec } from '../core/model/spec.ts';
import { isOpen, runsOf, statusOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { wantsUsersImages } from '../core/sight.ts';
import { addressees } from '../core/stages/race.ts';
import { lines } from '../core/text/excerpt.ts';
import { forwardedHelp, HELPER_BRIEF, input, orderFrom } from '../core/text/to-child.ts';
import { requireRunnable } from './admission/models.ts';
import { requireReachable } from './admission/reach.ts';
import { countDispatch, requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';
import { type Bounds, bindWriter } from './admission/writers.ts';
import type { Call, Origin } from './call.ts';
import { type Placement, placementOf } from './placement.ts';
import { needsApproval, roleSpecOf, rolesIn } from './project.ts';

export function askHelp(draft: Draft, id: TaskId, intent: Intent, content: string): Help {
  requireText('content', content, LIMITS.help);
  const task = draft.task(id);
  if (task.help) {
    throw new Refusal('wrong_state', `You have asked already (${task.help.id}). End your turn.`);
  }
  if (openTasks(draft.board).filter((other) => other.help).length >= LIMITS.openHelp) {
    throw new Refusal(
      'over_limit',
      `${LIMITS.openHelp} help requests are open, which is the limit. ` +
        'Finish, and name what you lack in your report.',
    );
  }
  const help = {
    id: `help-${draft.board.head.helpCount + 1}`,
    intent,
    content,
    askedAt: draft.now,
    run: runsOf(task).length,
  };
  draft.emit({ type: 'help_asked', id, help });
  return help;
}

/** Whether `task` cannot finish until `other` has. */
function waitsFor(board: Board, task: Task, other: TaskId, seen = new Set<TaskId>()): boolean {
  if (task.id === other) return true;
  if (seen.has(task.id)) return false;
  seen.add(task.id);
  const upstream = [...task.awaiting, task.help?.helperId].flatMap(
    (id) => openTask(board, id) ?? [],
  );
  return [...upstream, ...openParts(board, task)].some((next) =>
    waitsFor(board, next, other, seen),
  );
}

function openRequest(draft: Draft, id: string): { asker: Task; help: Help } {
  const asker = draft.task(id);
  const { help } = asker;
  if (!help?.isAwaited) {
    throw new Refusal(
      'wrong_state',
      `${quote(id)} is not waiting for an answer. orchestration_status lists the open requests.`,
    );
  }
  if (help.helperId) {
    throw new Refusal(
      'wrong_state',
      `${help.helperId} is already working on ${help.id}. Wait, or answer it with continue.`,
    );
  }
  return { asker, help };
}

interface Forwarding {
  readonly from: string;
  /** A role starts a helper; an id names a task that exists. */
  readonly target: { readonly name: string; readonly access: Access } | string;
  readonly prompt?: string;
  /** What binds the helper, besides what binds the asker. */
  readonly bounds?: Partial<Bounds> & Pick<TaskSpec, 'role' | 'needsApproval' | 'images'>;
}

/**
 * A writer helps in the asker's checkout, and a child's folder is fixed for life. So a new child of
 * the same role stands in for a finished writer, and is given its result.
 */
function needsStandIn(target: Task, asker: Task): boolean {
  requireReachable(target);
  if (target.fanOut)
    throw new Refusal(
      'bad_argument',
      `${quote(target.id)} is a group. Forward to one of its tasks, or to a role.`,
    );
  return holderOf(asker) !== undefined && target.access === 'write' && !isOpen(target);
}

export function forward(
  draft: Draft,
  origin: Origin,
  { from, target, prompt, bounds }: Forwarding,
): Task {
  if (prompt !== undefined) requireText('prompt', prompt, LIMITS.prompt);
  const { asker, help } = openRequest(draft, from);
  const { access } = typeof target === 'string' ? draft.task(target) : target;
  if (access === 'write' && asker.access === 'read' && prompt === undefined) {
    throw new Refusal(
      'not_allowed',
      `${help.id} comes from a read-only child, and the target can write. ` +
        'Call forward again with your own prompt, saying what it may change.',
    );
  }
  countDispatch(draft, origin);
  const request = forwardedHelp(asker, help);
  const brief = prompt ?? HELPER_BRIEF;
  const known = typeof target === 'string' ? draft.task(target) : undefined;
  const helper =
    known && !needsStandIn(known, asker)
      ? putToHelp(
          draft,
          known,
          asker,
          lines(orderFrom('parent', brief), request),
          bounds?.needsApproval,
        )
      : addPart(draft, asker.id, {
          name: 'help',
          kind: 'helper',
          access,
          prompt: brief,
          agent: typeof target === 'string' ? draft.task(target).agent : target.name,
          role: known?.role,
          protected: asker.protected,
          ...bounds,
          packet: lines(known && input(known), request),
          // Without a prompt from the parent, the helper may write only where the asker may.
          writes: prompt === undefined && access === 'write' ? asker.writes : undefined,
        });
  awaitPlan(draft, asker.plan);
  withdraw(draft, undefined, topics.help(help.id));
  draft.emit({ type: 'help_assigned', id: asker.id, helperId: helper.id });
  return helper;
}

function putToHelp(draft: Draft, task: Task, asker: Task, text: string, waits?: boolean): Task {
  if (traitsOf(task).competes) {
    throw new Refusal(
      'wrong_state',
      `${quote(task.id)} is one attempt of several, and may lose. Forward to ${task.owner} or to a role.`,
    );
  }
  if (task.help?.isAwaited || waitsFor(draft.board, task, asker.id)) {
    throw new Refusal(
      'wrong_state',
      `${quote(task.id)} is itself waiting, so it could not answer. Forward to a role instead.`,
    );
  }
  if (!isOpen(task)) {
    requireRoom(draft);
    if (waits) draft.emit({ type: 'approval_set', id: task.id, needsApproval: true });
    // Only a done task counts as just helping. If a failed one now succeeds, the parent must hear.
    openAttempt(draft, task.id, asker.plan, { isHelping: statusOf(task) === 'done' });
  }
  for (const { id } of addressees(draft, task)) post(draft, id, { text, wake: 'now' });
  return draft.task(task.id);
}

/** `target` is a role's name, or else a task's or a child's id. */
export async function forwardRequest(
  call: Call,
  { from, target, prompt }: Forwarding & { readonly target: string },
): Promise<Placement> {
  const roles = rolesIn(call, call.parent.workspace);
  const isTask = !roles.find(target) && call.execute((draft) => draft.find(target));
  const role = isTask ? undefined : roles.get(target);
  call.settings.requireSound();
  if (role) {
    const budget = call.execute((draft) => budgetFor(draft.board, draft.rules, draft.task(from)));
    await requireRunnable(call, { agent: role.name }, budget);
  }
  const asker = call.execute((draft) => draft.task(from));
  const isOnItsOwn = role?.access === 'write' && asker.access === 'read' && !holderOf(asker);
  // A new helper of a writer works within what the user approved for that writer.
  const startsWriting = isOnItsOwn || (isTask && isTask.access === 'write' && !holderOf(asker));
  const bounds = {
    ...(isOnItsOwn && (await bindWriter(call, { access: 'write', gates: NO_GATES }))),
    ...(role && { role: roleSpecOf(role) }),
    images:
      role && wantsUsersImages({ agent: role.name, prompt: prompt ?? '' })
        ? call.parent.images()
        : undefined,
    needsApproval: (startsWriting && needsApproval(call, call.parent.workspace)) || undefined,
  };
  return call.execute((draft) =>
    placementOf(
      draft,
      forward(draft, call.origin, { from, target: role ?? target, prompt, bounds }),
    ),
  );
}
