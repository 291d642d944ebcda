import { z } from 'zod';
import { id, optional } from '../../contract/arguments.ts';
import { childrenOf, overviewOf, statusOfTask } from '../views/status.ts';
import { tool } from './tool.ts';

const HISTORY_SHOWN = 20;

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
      if (args.id === undefined) return { text: overviewOf(call.ledger, draft, HISTORY_SHOWN) };
      const { id: taskId, text } = statusOfTask(
        draft,
        args.id,
        args.offset ?? 0,
        call.ref !== undefined,
      );
      return { text, taskId };
    }),
});

export const listSubagents = tool({
  name: 'list_subagents',
  description: 'List your children with their ids and models.',
  args: { parent: z.strictObject({}) },
  run: (call) => ({ text: call.execute((draft) => childrenOf(call.ledger, draft)) }),
});
