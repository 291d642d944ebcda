/** The rows of format 1, in which a task was one flat record. Only what a migration reads is here. */

import { z } from 'zod';
import {
  budgetSchema,
  childIdSchema,
  type Data,
  deepReviewRequestSchema,
  findingSchema,
  helpSchema,
  taskIdSchema,
  usageSchema,
} from '../../contract/records.ts';
import {
  ACCESSES,
  CAUSES,
  OUTCOMES,
  PRIORITIES,
  REVIEW_MODES,
  RUN_ENDINGS,
  STATUSES,
  VERDICTS,
} from '../../contract/vocabulary.ts';
import { taskSpecSchema } from '../../core/model/spec.ts';
import { readerOf } from '../rows.ts';

const text = z.string().optional();
const time = z.number().optional();
const texts = z.array(z.string());
const ids = z.array(taskIdSchema);

const noticeSchema = z.object({
  id: z.string(),
  at: z.number(),
  text: z.string(),
  line: text,
  wake: z.enum(['now', 'batch', 'never']),
  batch: text,
  topic: text,
  offeredAs: text,
});
export type OldNotice = Data<typeof noticeSchema>;

const specSchema = z.object({
  id: taskIdSchema,
  agent: z.string(),
  access: z.enum(ACCESSES),
  prompt: z.string(),
  priority: z.enum(PRIORITIES),
  purpose: z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['work', 'helper']) }),
    taskSpecSchema.shape.reviewer.unwrap().extend({ kind: z.literal('reviewer') }),
    z.object({ kind: z.literal('deep_review'), request: deepReviewRequestSchema }),
  ]),
  owner: taskIdSchema.optional(),
  after: ids,
  check: text,
  review: z.enum(REVIEW_MODES),
  writes: texts.optional(),
  budget: budgetSchema.optional(),
});
export type OldSpec = Data<typeof specSchema>;

const checkSchema = z.object({
  passed: z.boolean(),
  ending: z.string(),
  exitCode: z.number().nullable(),
  output: z.string(),
});

const reviewSchema = z.object({
  by: taskIdSchema,
  verdict: z.enum(VERDICTS),
  findings: z.array(findingSchema),
});

const runSchema = z.object({
  startedAt: z.number(),
  endedAt: time,
  ending: z.enum(RUN_ENDINGS).exclude(['held']).optional(),
  model: text,
  modelErrors: texts.optional(),
  notes: z.number().optional(),
});

const taskSchema = specSchema.extend({
  status: z.enum(STATUSES),
  cause: z.enum(CAUSES).optional(),
  reason: text,
  createdAt: z.number(),
  endedAt: time,
  batch: z.string(),
  place: z.number(),
  awaiting: ids,
  parts: ids,
  claimed: z.boolean(),
  /** It was reopened only to answer another task's help request. */
  lent: z.boolean().optional(),
  childId: childIdSchema.optional(),
  runs: z.array(runSchema),
  mail: z.array(noticeSchema),
  help: helpSchema.optional(),
  amendments: texts.optional(),
  earlier: texts,
  result: text,
  checks: z.array(checkSchema),
  checkingSince: time,
  reviews: z.array(reviewSchema),
  rework: z.number(),
  findings: z.array(findingSchema).optional(),
  verdict: z.enum(VERDICTS).optional(),
  memo: text,
  /** Marks of the workspace: before the first run, and before a run whose files are not listed. */
  baseline: text,
  mark: text,
  changed: texts,
  strayed: texts,
  neighbours: texts,
  /** `spent` is the share of `usage` since the task was last sent back. */
  usage: usageSchema,
  spent: usageSchema,
  warned: z.boolean(),
  notesSeen: z.number(),
});
export type OldTask = Data<typeof taskSchema>;

const ofTask = <Type extends string, Shape extends z.ZodRawShape>(type: Type[], shape: Shape) =>
  z.object({ type: z.literal(type), id: taskIdSchema, ...shape });

/** The events that tell what a task's row does not. Any other event fails to parse, and is skipped. */
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task_added'), spec: specSchema, batch: z.string() }),
  z.object({ type: z.literal('task_imported'), task: taskSchema }),
  ofTask(['task_waiting', 'task_rebatched', 'run_started', 'result_kept'], {}),
  ofTask(['check_started', 'check_stopped', 'review_started'], {}),
  ofTask(['task_requeued'], { rework: z.boolean().optional() }),
  ofTask(['task_reopened'], { batch: z.string(), lent: z.boolean() }),
  ofTask(['task_finished'], {
    outcome: z.enum(OUTCOMES),
    cause: z.enum(CAUSES).optional(),
    restored: z.boolean().optional(),
  }),
  ofTask(['run_ended'], { ending: z.enum(RUN_ENDINGS).exclude(['held']), text }),
  ofTask(['child_bound'], { childId: childIdSchema }),
  ofTask(['usage_recorded'], { usage: usageSchema.partial() }),
  ofTask(['check_ended'], { record: checkSchema }),
  ofTask(['review_ended'], { record: reviewSchema }),
  ofTask(['workspace_marked'], { mark: z.string() }),
  ofTask(['files_changed'], { changed: texts, strayed: texts }),
]);
export type OldEvent = Data<typeof eventSchema> & { readonly at: number };

export const OLD_EVENT_TYPES: readonly string[] = eventSchema.options.flatMap(({ shape }) => [
  ...shape.type.values,
]);

export const readOldNotice = readerOf(noticeSchema);
export const readOldTask = readerOf(taskSchema);
export const readOldEvent = readerOf(eventSchema);
