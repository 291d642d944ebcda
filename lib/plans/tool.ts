import { z } from 'zod';
import { accepted, placedName } from '../app/tools/dispatch.ts';
import { tool } from '../app/tools/tool.ts';
import { id, optional } from '../contract/arguments.ts';
import { listed } from '../core/text/excerpt.ts';
import { findPlan } from './find.ts';
import { startPlan } from './run.ts';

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
    const names = placements.map((placement) => placedName(placement, true));
    return accepted(call, listed(names, 50), placements[0]?.task.id, wait);
  },
});
