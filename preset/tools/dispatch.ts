import { z } from 'zod';
import { cancel } from '../../lib/app/cancel.ts';
import type { Continued } from '../../lib/app/continue.ts';
import { parentContinues } from '../../lib/app/continue.ts';
import { dispatch } from '../../lib/app/dispatch.ts';
import { forwardRequest } from '../../lib/app/help.ts';
import type { Placement } from '../../lib/app/placement.ts';
import { isStuck } from '../../lib/app/placement.ts';
import { undo } from '../../lib/app/undo.ts';
import { budgetSchema } from '../../lib/contract/records.ts';
import { PRIORITIES, REVIEW_MODES } from '../../lib/contract/vocabulary.ts';
import { LIMITS } from '../../lib/core/limits.ts';
import { statusOf } from '../../lib/core/model/task.ts';
import { describeWait } from '../../lib/core/text/to-parent.ts';
import { id, listOf, oneOf, optional, tool } from './arguments.ts';

const nameOf = ({ task, wait }: Placement): string =>
  wait && wait.kind !== 'ready' ? `${task.id} (${describeWait(wait)})` : task.id;

const NOT_WAITING = 'It cannot start until you or the user act, so your turn goes on.';

export const goWork = tool({
  name: 'go_work',
  description: 'Give a task to a specialist. Its result arrives later as a notice.',
  args: {
    parent: z.strictObject({
      agent: z.string().describe('Role'),
      prompt: z.string().describe('The whole brief'),
      id: optional(id).describe('Your name for the task'),
      after: optional(listOf(id)).describe(
        'Earlier tasks that must be done first; it gets their results',
      ),
      check: optional(z.string()).describe(
        'Shell command that must exit 0 for the task to be done',
      ),
      prove: optional(z.boolean()).describe('Require a test that fails without the change'),
      review: optional(oneOf(REVIEW_MODES)).describe('Independent review after the check'),
      writes: optional(listOf(z.string())).describe('The only files or folders it may change'),
      attempts: optional(z.int().min(1).max(LIMITS.attempts)).describe(
        'Up to 4 children at once; the first to pass lands',
      ),
      model: optional(z.string()),
      priority: optional(oneOf(PRIORITIES)),
      budget: optional(budgetSchema),
      wait: optional(z.boolean()).describe('End your turn after this step'),
    }),
  },
  async run(call, { wait, ...request }) {
    const placement = await dispatch(call, request);
    const taskId = placement.task.id;
    const text = `Accepted ${nameOf(placement)}.`;
    return wait && isStuck(call, taskId)
      ? { text: `${text} ${NOT_WAITING}`, taskId }
      : { text, taskId, endsTurn: wait };
  },
});

const CONTINUED: Readonly<Record<Continued, string>> = {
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
