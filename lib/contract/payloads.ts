import { z } from 'zod';
import { budgetSchema } from './records.ts';
import type { Api } from './rpc.ts';
import { taskEditSchema } from './task-request.ts';
import { OUTCOMES } from './vocabulary.ts';

const id = z.string().min(1).max(500);
const count = z.int().nonnegative();
const ofProject = z.strictObject({ workspace: z.string().min(1).max(4_000) });
const ofParent = z.strictObject({ parentId: id });

export const PAYLOADS: { [Name in keyof Api]: z.ZodType<Api[Name][0]> } = {
  snapshot: z
    .strictObject({ parentId: id, since: count, waitMs: z.int().min(0).max(1_000) })
    .partial(),
  task: ofParent.extend({ id }),
  diff: ofParent.extend({ id }),
  history: ofParent.extend({
    before: count.optional(),
    limit: z.int().min(1).max(500).optional(),
    outcome: z.enum(OUTCOMES).optional(),
    text: z.string().max(200).optional(),
    group: id.optional(),
    only: z.enum(['top', 'failures', 'landed']).optional(),
  }),
  lessons: ofParent,
  act: z.discriminatedUnion('action', [
    ofParent.extend({ action: z.literal('cancel'), id }),
    ofParent.extend({ action: z.literal('undo'), id }),
    ofParent.extend({ action: z.literal('land'), id }),
    ofParent.extend({
      action: z.literal('branch'),
      name: z.string().trim().min(1).max(200),
      ids: z.array(id).max(500).optional(),
    }),
    ofParent.extend({ action: z.literal('continue'), id, prompt: z.string() }),
    ofParent.extend({ action: z.enum(['pause', 'resume', 'stop', 'check', 'accept']) }),
    ofParent.extend({
      action: z.literal('approve'),
      shown: z
        .array(z.strictObject({ id, terms: id }))
        .max(1_000)
        .optional(),
    }),
    ofParent.extend({ action: z.literal('edit'), id, task: taskEditSchema }),
    ofParent.extend({ action: z.literal('raiseBudget'), budget: budgetSchema }),
    ofParent.extend({ action: z.literal('deleteNote'), id: count }),
    ofParent.extend({ action: z.literal('deleteLesson'), id: count }),
    ofParent.extend({ action: z.literal('switchLessons'), enabled: z.boolean() }),
  ]),
  listModels: z.strictObject({}),
  loadProject: ofProject,
  saveProject: ofProject.extend({ settings: z.record(z.string(), z.unknown()) }),
  loadSettings: z.strictObject({}),
  saveSettings: z.strictObject({ settings: z.record(z.string(), z.unknown()) }),
};
