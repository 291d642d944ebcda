import { z } from 'zod';
import { children, overview, taskStatus } from '../../lib/core/text/status.ts';
import { boardView, waitOf } from '../../lib/core/views.ts';
import { id, optional, tool } from './arguments.ts';

const HISTORY = { inStatus: 20, inList: 50 };

const statusArgs = z.strictObject({
  id: optional(id).describe('One task in full'),
  offset: optional(z.int().nonnegative()).describe('Where to go on in its result'),
});

export const orchestrationStatus = tool({
  name: 'orchestration_status',
  description: 'Show tasks, help requests and usage. Never poll with it.',
  args: { parent: statusArgs, worker: statusArgs },
  run: (call, args) =>
    call.execute((draft) => {
      const { board, rules, now } = draft;
      if (args.id === undefined) {
        const { tasks } = call.ledger.history(board.parentId, { limit: HISTORY.inStatus });
        return { text: overview(boardView(board, rules, now), tasks) };
      }
      const task = draft.task(args.id);
      return {
        text: taskStatus(task, waitOf(board, rules, now, task), args.offset ?? 0),
        taskId: task.id,
      };
    }),
});

export const listSubagents = tool({
  name: 'list_subagents',
  description: 'List your children with their ids and models.',
  args: { parent: z.strictObject({}) },
  run: (call) =>
    call.execute(({ board, rules, now }) => {
      const { active, queue } = boardView(board, rules, now);
      const { tasks } = call.ledger.history(board.parentId, { limit: HISTORY.inList });
      return { text: children([...active, ...queue, ...tasks]) };
    }),
});
