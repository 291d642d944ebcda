/** What a forge asks for, and how far each request has come. Both are stored. */

import { z } from 'zod';
import type { Data } from '../contract/records.ts';

/** Each has a plan template, `forge-<kind>.yml`. */
export const WORK_KINDS = ['assigned', 'mentioned', 'review', 'changes', 'ci'] as const;
export type WorkKind = (typeof WORK_KINDS)[number];

const forgeEventSchema = z.object({
  kind: z.enum([...WORK_KINDS, 'closed', 'unassigned']),
  /** `owner/name`, in lower case. */
  repository: z.string(),
  /** The issue or pull request. 0 for a failure of CI that names only a commit. */
  number: z.int(),
  sender: z.string(),
  /** The same for every delivery of one event. */
  key: z.string(),
  /** As the sender saw them, so that a later edit by someone else changes nothing. */
  title: z.string().optional(),
  body: z.string().optional(),
  /** What the sender wrote, or what CI said. */
  text: z.string().optional(),
  commit: z.string().optional(),
  reviewId: z.int().optional(),
  runId: z.int().optional(),
  suiteId: z.int().optional(),
  /** When it happened, by the forge's clock. */
  at: z.number().optional(),
  /** Gitea does not say who was assigned, so it may have been someone beside the bot. */
  mayBeOfAnother: z.boolean().optional(),
});
export type ForgeEvent = Data<typeof forgeEventSchema>;

const lineCommentSchema = z.object({ path: z.string(), line: z.int(), body: z.string() });
export type LineComment = Data<typeof lineCommentSchema>;

/** `mark` starts the text, and shows after a crash whether the forge has it already. */
const marked = { mark: z.string(), body: z.string() };

const outgoingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('push'), commit: z.string(), branch: z.string() }),
  z.object({ kind: z.literal('pull'), ...marked, title: z.string(), branch: z.string() }),
  z.object({ kind: z.literal('comment'), ...marked }),
  z.object({
    kind: z.literal('review'),
    ...marked,
    commit: z.string(),
    comments: z.array(lineCommentSchema),
  }),
]);
export type Outgoing = Data<typeof outgoingSchema>;

const workSchema = z.object({
  kind: z.enum(WORK_KINDS),
  session: z.string(),
  workspace: z.string(),
  title: z.string(),
  /** The envelopes that stand for `{event}`. */
  brief: z.string(),
  /** The commit that the work starts from. */
  start: z.string(),
  /** Where a change is pushed. Without one, nothing is. */
  branch: z.string().optional(),
  review: z
    .object({ base: z.string(), head: z.string(), url: z.string(), isFork: z.boolean() })
    .optional(),
});
export type ForgeWork = Data<typeof workSchema>;

export const forgeJobSchema = z.object({
  event: forgeEventSchema,
  /** What it does once its outbox is empty. `waiting` is for a person. */
  state: z.enum(['queued', 'running', 'waiting', 'over']),
  outbox: z.array(outgoingSchema),
  work: workSchema.optional(),
  /** A reply to the help requests with these ids, which the askers may not have yet. */
  answer: z.object({ to: z.array(z.string()), text: z.string() }).optional(),
  /** The help requests that were put to the thread. */
  asked: z.array(z.string()).optional(),
  /** How often it began anew, since its branch had moved. */
  restarts: z.int().optional(),
  /** A question was open when it came. An earlier mention cannot be the answer. */
  mayAnswer: z.boolean().optional(),
  isCancelled: z.boolean().optional(),
  outcome: z.enum(['done', 'failed', 'needs_person', 'skipped']).optional(),
  /** Why it was skipped, or failed. */
  reason: z.string().optional(),
});
export type ForgeJob = Data<typeof forgeJobSchema> & { readonly id: number };
