import { z } from 'zod';
import type { Call } from '../../lib/app/tool.ts';
import { budgetSchema } from '../../lib/config/schema.ts';
import { PRIORITIES, REVIEW_MODES, type ReviewMode } from '../../lib/contract/vocabulary.ts';
import { budgetFor } from '../../lib/core/budget.ts';
import { cancel } from '../../lib/core/commands/cancel.ts';
import { type Continued, continueTask } from '../../lib/core/commands/continue.ts';
import { countDispatch, dispatch } from '../../lib/core/commands/dispatch.ts';
import { REVIEWER_ROLE } from '../../lib/core/commands/gates.ts';
import { forward } from '../../lib/core/commands/help.ts';
import type { Draft } from '../../lib/core/draft.ts';
import { LIMITS, requireText } from '../../lib/core/limits.ts';
import { quote, Refusal } from '../../lib/core/refusal.ts';
import { advancing } from '../../lib/core/schedule.ts';
import type { Budget, Task } from '../../lib/core/task.ts';
import { describeWait } from '../../lib/core/text/to-parent.ts';
import { waitOf } from '../../lib/core/views.ts';
import { toScopes } from '../../lib/workspace/paths.ts';
import { id, listOf, oneOf, optional, tool } from './arguments.ts';

/** Refuses now what could not start later: bad settings, a bad binding, a model without a price. */
async function requireRunnable(
  call: Call,
  cast: Pick<Task, 'agent' | 'purpose'>,
  budget?: Budget,
): Promise<void> {
  call.settings.requireSound();
  const { config } = call.settings;
  await call.models.chainFor(cast, call.parent.model(), [
    config.budget,
    { ...config.taskBudget, ...budget },
  ]);
}

export async function requireReviewers(
  call: Call,
  review: ReviewMode,
  budget?: Budget,
): Promise<void> {
  const tiers = { none: [], single: [undefined], deep: ['flagship', 'workhorse'] } as const;
  for (const tier of tiers[review]) {
    const purpose = { kind: 'reviewer', tier } as const;
    await requireRunnable(call, { agent: REVIEWER_ROLE, purpose }, budget);
  }
}

/** Says what holds a task back. */
function standing({ board, rules, now }: Draft, task: Task): string {
  const wait = waitOf(board, rules, now, task);
  return wait && wait.kind !== 'ready' ? ` (${describeWait(wait)})` : '';
}

/** Whether the task needs a decision first, so that waiting for it would never end. */
const isStuck = ({ board, rules, now }: Draft, task: Task): boolean =>
  !advancing(board, rules, now).some(({ id }) => id === task.id);

const NOT_WAITING = 'It cannot start until you or the user act, so your turn goes on.';

export const goWork = tool({
  name: 'go_work',
  description: 'Give a task to a specialist. Its result arrives later as a message.',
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
      review: optional(oneOf(REVIEW_MODES)).describe('Independent review after the check'),
      writes: optional(listOf(z.string())).describe('The only files or folders it may change'),
      priority: optional(oneOf(PRIORITIES)),
      budget: optional(budgetSchema),
      wait: optional(z.boolean()).describe('End your turn after this step'),
    }),
  },
  async run(
    call,
    { agent, after = [], review = 'none', priority = 'normal', writes, wait, ...order },
  ) {
    const role = call.roles.get(agent);
    const purpose = { kind: 'work' } as const;
    if (writes && role.access === 'read') {
      throw new Refusal(
        'bad_argument',
        `${quote(role.name)} is read-only. Leave out writes, or use a writing role.`,
      );
    }
    const scopes = writes && toScopes(call.parent.workspace, writes);
    await requireRunnable(call, { agent: role.name, purpose }, order.budget);
    await requireReviewers(call, review, order.budget);
    if (order.check !== undefined) {
      requireText('check', order.check, LIMITS.check);
      await call.vet(order.check);
    }
    return call.execute((draft) => {
      const spec = {
        ...order,
        agent: role.name,
        access: role.access,
        purpose,
        after,
        review,
        priority,
        writes: scopes,
      };
      const task = dispatch(draft, call.origin, spec);
      const text = `Accepted ${task.id}${standing(draft, task)}.`;
      return wait && isStuck(draft, task)
        ? { text: `${text} ${NOT_WAITING}`, taskId: task.id }
        : { text, taskId: task.id, endsTurn: wait };
    });
  },
});

const CONTINUED: Readonly<Record<Continued, string>> = {
  answered: 'The answer goes to',
  reopened: 'Sent back',
  steered: 'The message joins the next step of',
};

export const continueWork = tool({
  name: 'continue',
  description:
    'Answer a help request, send a finished task back to the same child, or steer a running one.',
  args: {
    parent: z.strictObject({ id: id.describe('Task, child or help id'), prompt: z.string() }),
  },
  run(call, args) {
    call.settings.requireSound();
    return call.execute((draft) => {
      countDispatch(draft, call.origin);
      const { task, how } = continueTask(draft, {
        ...args,
        from: 'parent',
        batch: call.origin.batch,
      });
      const crossed = how === 'steered' && task.help;
      const caveat = crossed
        ? ` It has just asked ${crossed.id}, which still needs an answer.`
        : '';
      return {
        text: `${CONTINUED[how]} ${task.id}${standing(draft, task)}.${caveat}`,
        taskId: task.id,
      };
    });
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
  async run(call, { from, target, prompt }) {
    const isTask = !call.roles.find(target) && call.execute((draft) => draft.find(target));
    const role = isTask ? undefined : call.roles.get(target);
    call.settings.requireSound();
    if (role) {
      const budget = call.execute((draft) => budgetFor(draft.board, draft.rules, draft.task(from)));
      await requireRunnable(call, { agent: role.name, purpose: { kind: 'helper' } }, budget);
    }
    return call.execute((draft) => {
      const helper = forward(draft, call.origin, { from, target: role ?? target, prompt });
      return {
        text: `Forwarded to ${helper.id}${standing(draft, helper)}.`,
        taskId: helper.id,
      };
    });
  },
});

export const cancelWork = tool({
  name: 'cancel_work',
  description: 'Cancel a task and its dependants, for good.',
  args: { parent: z.strictObject({ id: id.describe('Task id, or all') }) },
  run: (call, args) =>
    call.execute((draft) => ({
      text: cancel(draft, args.id, 'parent') ?? 'Nothing is open.',
      taskId: draft.find(args.id)?.id,
    })),
});
