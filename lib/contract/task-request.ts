/** A task as `go_work` takes it, and as a plan file holds it. The descriptions are read by models. */

import { z } from 'zod';
import { id, listOf, oneOf, optional } from './arguments.ts';
import { budgetSchema } from './records.ts';
import { PRIORITIES, REVIEW_MODES } from './vocabulary.ts';

export const taskRequestSchema = z.strictObject({
  agent: z.string().describe('Role'),
  prompt: z.string().describe('The whole brief'),
  id: optional(id).describe('Your name for the task'),
  after: optional(listOf(id)).describe(
    'Earlier tasks that must be done first; it gets their results',
  ),
  check: optional(z.string()).describe('Shell command that must exit 0 for the task to be done'),
  prove: optional(z.boolean()).describe('Require a test that fails without the change'),
  midway: optional(z.boolean()).describe("The project's tests may fail until the plan ends"),
  review: optional(oneOf(REVIEW_MODES)).describe('Independent review after the check'),
  writes: optional(listOf(z.string())).describe('The only files or folders it may change'),
  branch: optional(z.string().trim()).describe("Commit it there, and leave the user's files alone"),
  // The limit on items is applied later, with a message that names it.
  each: z
    .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(id))
    .optional()
    .describe('One task per item, put for {item} in prompt, check, writes and branch'),
  eachFile: optional(z.string().trim()).describe('The same, per file of a glob'),
  attempts: optional(z.int().min(1).max(4)).describe(
    'Up to 4 children at once; the first to pass lands',
  ),
  model: optional(z.string()),
  priority: optional(oneOf(PRIORITIES)),
  budget: optional(budgetSchema),
  wait: optional(z.boolean()).describe('End your turn after this step'),
});

export const planFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    check: optional(z.string()).describe('Shell command that must exit 0 on the final tree'),
    branch: optional(z.string().trim()).describe('The branch of each task that names none'),
    tasks: z.array(taskRequestSchema).min(1),
  })
  .meta({ title: 'A dsh-sisyphus plan' });
export type PlanFile = z.infer<typeof planFileSchema>;

/** What the user may change of a task that has not started. An empty value removes a setting. */
export const taskEditSchema = z
  .strictObject({
    agent: z.string(),
    prompt: z.string(),
    check: z.string(),
    prove: z.boolean(),
    model: z.string(),
    review: z.enum(REVIEW_MODES),
    priority: z.enum(PRIORITIES),
    budget: budgetSchema,
    writes: z.array(z.string()).max(100),
    attempts: z.int().min(1).max(4),
  })
  .partial();
export type TaskEdit = z.infer<typeof taskEditSchema>;
