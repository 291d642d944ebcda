/** What is fixed when a task is dispatched. */

import { z } from 'zod';
import {
  budgetSchema,
  type Data,
  deepReviewRequestSchema,
  taskIdSchema,
} from '../../contract/records.ts';
import { ACCESSES, PRIORITIES, REVIEW_MODES, TASK_KINDS } from '../../contract/vocabulary.ts';
import { KINDS } from './kinds.ts';

export const gatesSchema = z.object({
  check: z.string().optional(),
  /** The project's `checks`, as they were at dispatch. */
  projectChecks: z.array(z.string()).optional(),
  /** `projectChecks` were detected and not configured, so one that cannot run is dropped instead of blocking. */
  areFound: z.boolean().optional(),
  /** The task may leave tests failing until its plan ends, so other tasks' checks are not run on it. */
  midway: z.boolean().optional(),
  /** Those of the project's checks that bind only its plan's final tree. */
  finalChecks: z.array(z.string()).optional(),
  /** Work that is not proven goes back. */
  prove: z.boolean().optional(),
  review: z.enum(REVIEW_MODES),
});
export type Gates = Data<typeof gatesSchema>;

export const NO_GATES: Gates = { review: 'none' };

/** Each command that the task must pass, its own first. */
export const commandsOf = ({ check, projectChecks = [] }: Gates): string[] => [
  ...new Set([...(check === undefined ? [] : [check]), ...projectChecks]),
];

/** The project's checks, unless the task's own is all of them. */
export const suiteOf = ({ check, projectChecks = [] }: Gates): string[] =>
  projectChecks.filter((command) => command !== check);

/** A single review's diff, which git gives again whenever the reviewer asks for a page. */
const pagedDiffSchema = z.object({
  spans: z.array(z.object({ from: z.string(), to: z.string(), files: z.array(z.string()) })),
  /** For each page, the files of which it holds a part. */
  pages: z.array(z.array(z.string())),
  /** Binary, encrypted or too large, so that no page shows what changed in them. */
  opaque: z.array(z.string()),
});
export type PagedDiff = Data<typeof pagedDiffSchema>;

const reviewerSetupSchema = z
  .object({
    /** Joins the reviewer's system prompt. */
    instructions: z.string(),
    /** The only tools of the host that it may call; absent leaves the usual ones. */
    tools: z.array(z.string()),
    tier: z.enum(['flagship', 'workhorse']),
    effort: z.string(),
    /** The only directory that its file tools may read; absent means the workspace as usual. */
    root: z.string(),
    /** Makes it a lead, whose submission must account for findings 1 to this number. */
    leads: z.number(),
  })
  .partial();
export type ReviewerSetup = Data<typeof reviewerSetupSchema>;

/** The host's reference to an image that it has stored. */
const imageSchema = z.object({
  attachmentId: z.string(),
  mediaType: z.string(),
  name: z.string().optional(),
  bytes: z.number(),
  width: z.number(),
  height: z.number(),
});
export type Image = Data<typeof imageSchema>;

/** Where the user's git stood when the work was ordered. The change lands nowhere else. */
const targetSchema = z
  .object({
    branch: z.string(),
    commit: z.string(),
    /** The other branches that held that commit then, and so were not made from this one since. */
    others: z.array(z.string()),
    /** The operation that git was in the middle of. */
    operation: z.string(),
    /** The user has allowed it to land in the middle of `operation`. */
    landsAmid: z.boolean(),
    /** The change becomes a commit on this branch, and touches none of the user's files. */
    commitsTo: z.string(),
    /** While that branch is new, it starts from this one if it exists, and otherwise from `commit`. */
    startsFrom: z.string(),
  })
  .partial();
export type Target = Data<typeof targetSchema>;

export const taskSpecSchema = z.object({
  id: taskIdSchema,
  kind: z.enum(TASK_KINDS),
  agent: z.string(),
  access: z.enum(ACCESSES),
  prompt: z.string(),
  priority: z.enum(PRIORITIES),
  /** The task that this one is a part of. A part's usage counts towards its owner. */
  owner: taskIdSchema.optional(),
  after: z.array(taskIdSchema),
  gates: gatesSchema,
  /** Workspace-relative paths. A writer without them may change any file. */
  writes: z.array(z.string()).optional(),
  budget: budgetSchema.optional(),
  /** It works in a checkout of its own, from which its change lands once its gates pass. */
  isolated: z.boolean().optional(),
  target: targetSchema.optional(),
  /** Why a writer has no checkout. */
  inPlaceBecause: z.enum(['inPlace.noGit', 'inPlace.off']).optional(),
  /** The command that readies its checkouts. */
  setup: z.string().optional(),
  /** Its checks share something that cannot be sealed, so they run one at a time. */
  takesTurns: z.boolean().optional(),
  /** Globs of the files that it may not change, and of the tests if they are not the usual ones. */
  protected: z.array(z.string()).optional(),
  tests: z.array(z.string()).optional(),
  /** Globs of the JUnit files that its checks write. */
  reports: z.array(z.string()).optional(),
  /** What the user had last asked for when it was dispatched. Its reviewers see it. */
  usersRequest: z.string().optional(),
  /** How many children try it side by side, if more than one. */
  tries: z.number().optional(),
  /** For a try: which of them it is, from 0. */
  rank: z.number().optional(),
  /** For a branch that the user has given: its commit, which ours gets as a second parent. */
  merges: z.string().optional(),
  /** For such a branch: the user vouches for the tests that it edits or removes. */
  isReviewed: z.boolean().optional(),
  /** For a group. The rest of its spec is the template of its tasks. */
  fanOut: z
    .object({
      /** A shard keeps each item's number. `writes` is given where it depends on the item. */
      items: z.array(
        z.object({ number: z.number(), item: z.string(), writes: z.array(z.string()).optional() }),
      ),
      shell: z.enum(['posix', 'powershell']),
      areFiles: z.boolean(),
    })
    .optional(),
  /** For a task of a group. */
  group: taskIdSchema.optional(),
  item: z.string().optional(),
  needsApproval: z.boolean().optional(),
  /** What its role's file says, where that is the project's or limits the child. */
  role: z
    .object({ prompt: z.string(), tools: z.array(z.string()), skills: z.array(z.string()) })
    .partial()
    .optional(),
  /** What the user attached, for its child to see with the brief. */
  images: z.array(imageSchema).optional(),
  /** Takes the place of its role's model. */
  model: z
    .object({
      provider: z.string().optional(),
      model: z.string(),
      reasoningEffort: z.string().optional(),
      runner: z.string().optional(),
    })
    .optional(),
  /** For a part: the task in whose checkout it works. */
  inCheckoutOf: taskIdSchema.optional(),
  /** For a reviewer within a deep review. */
  reviewer: reviewerSetupSchema.optional(),
  diff: pagedDiffSchema.optional(),
  /** For a deep review. */
  request: deepReviewRequestSchema.optional(),
});
export type TaskSpec = Data<typeof taskSpecSchema>;

export const branchOf = ({ target }: Pick<TaskSpec, 'target'>): string | undefined =>
  target?.commitsTo;

/** A reader has a checkout only to see a branch, and nothing of it lands. */
export const hasOwnChange = ({
  kind,
  isolated,
  access,
}: Pick<TaskSpec, 'kind' | 'isolated' | 'access'>): boolean =>
  isolated === true && access === 'write' && !KINDS[kind].staysOut;
