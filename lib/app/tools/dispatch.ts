import { z } from 'zod';
import { id, optional } from '../../contract/arguments.ts';
import { inEnglish } from '../../contract/messages.ts';
import { taskRequestSchema } from '../../contract/task-request.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { statusOf } from '../../core/model/task.ts';
import { PLACEHOLDER } from '../../core/text/item.ts';
import { describeWait } from '../../core/text/to-parent.ts';
import type { Call } from '../call.ts';
import { cancel } from '../cancel.ts';
import type { Continued } from '../continue.ts';
import { dispatch } from '../dispatch.ts';
import { forwardRequest } from '../help.ts';
import { parentContinues } from '../parent-continues.ts';
import { isStuck, type Placement } from '../placement.ts';
import { undo } from '../undo.ts';
import { type Reply, tool } from './tool.ts';

/**
 * A task's id, with what holds it back. A group's size is given only if `isNew`, since a retry
 * reruns only its failures.
 */
export function placedName({ task, wait }: Placement, isNew = false): string {
  const size = isNew && task.fanOut && `${task.fanOut.items.length} tasks, ${task.id}/1 and on`;
  const held = task.needsApproval
    ? describeWait({ kind: 'approval' })
    : wait && wait.kind !== 'ready' && describeWait(wait);
  const notes = [size, held].filter(Boolean).join('; ');
  return notes ? `${task.id} (${notes})` : task.id;
}

const NOT_WAITING = 'It cannot start until you or the user act, so your turn goes on.';

export function accepted(call: Call, names: string, taskId?: TaskId, wait?: boolean): Reply {
  const text = `Accepted ${names}.`;
  return wait && taskId && isStuck(call, taskId)
    ? { text: `${text} ${NOT_WAITING}`, taskId }
    : { text, taskId, endsTurn: wait };
}

export const goWork = tool({
  name: 'go_work',
  description: 'Give a task to a specialist. Its result arrives later as a notice.',
  args: { parent: taskRequestSchema },
  async run(call, { wait, ...request }) {
    // Models send an empty list for an argument that they mean to omit.
    const each =
      request.each?.length || request.prompt.includes(PLACEHOLDER) ? request.each : undefined;
    const placement = await dispatch(call, { ...request, each });
    return accepted(call, placedName(placement, true), placement.task.id, wait);
  },
});

const CONTINUED: Readonly<Record<Continued | 'retried', string>> = {
  retried: 'Sent back the failures of',
  answered: 'The answer goes to',
  reopened: 'Sent back',
  judged: 'Its child is not called; the new check judges the finished change of',
  amended: 'Changed the terms of',
  steered: 'Your order joins the next step of',
};

export const continueWork = tool({
  name: 'continue',
  description:
    'Answer a help request, send a finished task back to the same child, or steer a running one.',
  args: {
    parent: z.strictObject({
      id: id.describe('Task, child or help id'),
      prompt: optional(z.string()),
      check: optional(z.string()).describe(
        'Replaces its check; with no prompt, judges the finished work again',
      ),
      prove: optional(z.boolean()),
      model: optional(z.string()),
    }),
  },
  async run(call, args) {
    const { how, ...placement } = await parentContinues(call, args);
    const { task } = placement;
    const sentences = [
      `${CONTINUED[how]} ${placedName(placement)}.`,
      how === 'steered' &&
        task.help &&
        `It has just asked ${task.help.id}, which still needs an answer.`,
      how === 'amended' && task.help?.isAwaited && `${task.help.id} is still open.`,
      how === 'judged' && args.prompt && 'Your prompt reaches the child only if it is sent back.',
      args.model && statusOf(task) === 'running' && 'The model changes with its next run.',
    ];
    return { text: sentences.filter(Boolean).join(' '), taskId: task.id };
  },
});

export const forwardHelp = tool({
  name: 'forward',
  description: 'Pass a help request on. The answer goes straight back to the asker.',
  args: {
    parent: z.strictObject({
      from: id.describe('Help id'),
      target: id.describe('Role, task id or child id'),
      prompt: optional(z.string()).describe(
        'Your instructions; required from a reader to a writer',
      ),
    }),
  },
  async run(call, args) {
    const placement = await forwardRequest(call, args);
    return { text: `Forwarded to ${placedName(placement)}.`, taskId: placement.task.id };
  },
});

export const cancelWork = tool({
  name: 'cancel_work',
  description: 'Cancel a task and its dependants, for good.',
  args: {
    parent: z.strictObject({
      id: id.describe('Task id, or all'),
      undo: optional(z.boolean()).describe('Also take back its landed change'),
    }),
  },
  async run(call, args) {
    const text = args.undo
      ? await undo(
          call,
          call.execute(({ board }) => board),
          args.id,
          'parent',
        )
      : call.execute((draft) => cancel(draft, args.id, 'parent') ?? 'Nothing is open.');
    return { text: inEnglish(text), taskId: call.execute((draft) => draft.find(args.id)?.id) };
  },
});
