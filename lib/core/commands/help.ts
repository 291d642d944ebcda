import type { Access, Intent, TaskId } from '../../contract/vocabulary.ts';
import { type Board, openParts, openTask, openTasks } from '../board.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../letters.ts';
import { LIMITS, requireText } from '../limits.ts';
import { quote, Refusal } from '../refusal.ts';
import { type Help, isOpen, type Task } from '../task.ts';
import { lines } from '../text/excerpt.ts';
import { forwardedHelp, HELPER_BRIEF, message } from '../text/to-child.ts';
import { reopen, requireReachable } from './continue.ts';
import { addPart, countDispatch, type Origin } from './dispatch.ts';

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
    run: task.runs.length,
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
  if (!help || asker.status !== 'waiting') {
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

export interface Forwarding {
  readonly from: string;
  /** A role starts a helper; an id names a task that exists. */
  readonly target: { readonly name: string; readonly access: Access } | string;
  readonly prompt?: string;
}

export function forward(draft: Draft, origin: Origin, { from, target, prompt }: Forwarding): Task {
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
  const helper =
    typeof target === 'string'
      ? lend(draft, draft.task(target), asker, lines(message('parent', brief), request))
      : addPart(draft, asker.id, {
          name: 'help',
          agent: target.name,
          access: target.access,
          purpose: { kind: 'helper' },
          prompt: brief,
          packet: request,
          // A child's words alone must not widen what may be written either.
          writes: prompt === undefined && access === 'write' ? asker.writes : undefined,
        });
  withdraw(draft, undefined, topics.help(help.id));
  draft.emit({ type: 'help_assigned', id: asker.id, helperId: helper.id });
  return helper;
}

function lend(draft: Draft, task: Task, asker: Task, text: string): Task {
  requireReachable(task);
  if (task.status === 'waiting' || waitsFor(draft.board, task, asker.id)) {
    throw new Refusal(
      'wrong_state',
      `${quote(task.id)} is itself waiting, so it could not answer. Forward to a role instead.`,
    );
  }
  // Only a done task is merely lent: a failed one that now succeeds is news for the parent.
  if (!isOpen(task)) reopen(draft, task, asker.batch, task.status === 'done');
  post(draft, task.id, { text, wake: 'now' });
  return draft.task(task.id);
}
