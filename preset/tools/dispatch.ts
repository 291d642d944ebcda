import { z } from 'zod';
import type { Call } from '../../lib/app/call.ts';
import { cancel } from '../../lib/app/cancel.ts';
import type { Continued } from '../../lib/app/continue.ts';
import { dispatch } from '../../lib/app/dispatch.ts';
import { forwardRequest } from '../../lib/app/help.ts';
import { parentContinues } from '../../lib/app/parent-continues.ts';
import type { Placement } from '../../lib/app/placement.ts';
import { isStuck } from '../../lib/app/placement.ts';
import { findPlan } from '../../lib/app/plans/find.ts';
import { startPlan } from '../../lib/app/plans/run.ts';
import type { Reply } from '../../lib/app/tool.ts';
import { undo } from '../../lib/app/undo.ts';
import { id, optional } from '../../lib/contract/arguments.ts';
import { taskRequestSchema } from '../../lib/contract/task-request.ts';
import type { TaskId } from '../../lib/contract/vocabulary.ts';
import { statusOf } from '../../lib/core/model/task.ts';
import { listed } from '../../lib/core/text/excerpt.ts';
import { PLACEHOLDER } from '../../lib/core/text/item.ts';
import { describeWait } from '../../lib/core/text/to-parent.ts';
import { tool } from './tool.ts';

/** A retry reaches only a group's failures, so its size is told only when it is new. */
function nameOf({ task, wait }: Placement, isNew = false): string {
  const size = isNew && task.fanOut && `${task.fanOut.items.length} tasks, ${task.id}/1 and on`;
  const held = task.needsApproval
    ? describeWait({ kind: 'approval' })
    : wait && wait.kind !== 'ready' && describeWait(wait);
  const notes = [size, held].filter(Boolean).join('; ');
  return notes ? `${task.id} (${notes})` : task.id;
}

const NOT_WAITING = 'It cannot start until you or the user act, so your turn goes on.';

function accepted(call: Call, names: string, taskId?: TaskId, wait?: boolean): Reply {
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
    return accepted(call, nameOf(placement, true), placement.task.id, wait);
  },
});

export const runPlan = tool({
  name: 'run_plan',
  description: 'Run a whole plan.',
  args: {
    parent: z.strictObject({
      plan: id.describe('Saved name, file, or the id of a task whose report holds it'),
      wait: optional(z.boolean()),
    }),
  },
  async run(call, { plan, wait }) {
    const { placements } = await startPlan(call, findPlan(call, plan));
    const names = placements.map((placement) => nameOf(placement, true));
    return accepted(call, listed(names, 50), placements[0]?.task.id, wait);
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
      `${CONTINUED[how]} ${nameOf(placement)}.`,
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
    return { text: `Forwarded to ${nameOf(placement)}.`, taskId: placement.task.id };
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
    return { text, taskId: call.execute((draft) => draft.find(args.id)?.id) };
  },
});
