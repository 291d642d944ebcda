import { z } from 'zod';
import {
  childIdSchema,
  type Data,
  failedCheckSchema,
  findingSchema,
  usageSchema,
} from '../../contract/records.ts';
import { VERDICTS } from '../../contract/vocabulary.ts';
import { ruleOf, type Sequel, type StageKind } from '../stages/table.ts';
import { NO_USAGE } from '../usage.ts';
import { gatesSchema } from './spec.ts';
import { type Stage, sequelOf, stageSchema } from './stage.ts';

const paths = z.array(z.string());

/** A mark names one state of a git workspace. Outside git there are none. */
const changeSchema = z.object({
  /**
   * The marks from before the attempt's first run, and after its latest. Both move when the change is
   * put on top of a newer tree, and at a landing they become the user's tree before and after it.
   */
  base: z.string().optional(),
  tip: z.string().optional(),
  /** The mark from before a run whose files have not been listed yet. */
  unlistedSince: z.string().optional(),
  files: paths,
  /** Those of `files` that lie outside the task's `writes`. */
  strayed: paths,
  /** The `writes` of the writers that ran beside its latest run. */
  neighbours: paths,
  /** It called a tool that can write. Unlike `files`, this is also known outside git. */
  mayHaveWritten: z.boolean(),
  /** The files in its checkout whose conflicts are not resolved yet. */
  conflicts: paths.optional(),
  /** Those of `files` that are protected. */
  forbidden: paths.optional(),
  /**
   * For the orchestrator's own edits: files that changed during a command which did not name them.
   * The user may have saved one meanwhile.
   */
  unnamed: paths.optional(),
  /** What it wrote in its checkout that git ignores. A folder ends in a slash. */
  leftBehind: paths.optional(),
  /** When the change landed or, for a writer that works in place, was last added to. */
  inTreeAt: z.number().optional(),
});
export type FileChanges = Data<typeof changeSchema>;

export const attemptSchema = z.object({
  /** A done task was reopened only to answer another task's help request. */
  isHelping: z.boolean(),
  /** Set once the child's log holds the brief. Until then a run starts a fresh child. */
  childId: childIdSchema.optional(),
  /** Whether it holds a claim on the user's tree: a writer in place, from a run through its gates. */
  claimed: z.boolean(),
  /** The gates that it had to pass, if the task's have been replaced since. */
  gates: gatesSchema.optional(),
  stages: z.array(stageSchema).min(1),
  /** Earlier reports that stay part of the result, because the child went on to answer an order. */
  earlier: z.array(z.string()),
  report: z.string().optional(),
  /** What a reviewer submitted, or a deep review concluded. */
  findings: z.array(findingSchema).optional(),
  verdict: z.enum(VERDICTS).optional(),
  /** The pages of the diff that a reviewer has asked for. */
  pagesAsked: z.array(z.number()).optional(),
  /** The pages that its model has then been sent. */
  pagesRead: z.array(z.number()).optional(),
  /** Its check passed, but then failed on the plan's final tree. */
  isBroken: z.boolean().optional(),
  finalFailure: failedCheckSchema.optional(),
  /** If it is the project's tests that fail: the tree from before they did. */
  brokenSince: z.string().optional(),
  change: changeSchema,
  /** Includes the usage of the task's parts. The task's budget limits each attempt on its own. */
  usage: usageSchema,
  /** Whether it wants, holds or has lost its turn to resolve a conflict. See turns.ts. */
  turn: z.enum(['wanted', 'held', 'lost']).optional(),
  /** Its child has been told that the budget is nearly spent. */
  warned: z.boolean(),
});
/** One go at a task. Sending a finished task back begins another. */
export type Attempt = Data<typeof attemptSchema>;

export const NO_CHANGE: FileChanges = {
  files: [],
  strayed: [],
  neighbours: [],
  mayHaveWritten: false,
};

export const newAttempt = (first: Stage): Attempt => ({
  isHelping: false,
  claimed: false,
  stages: [first],
  earlier: [],
  change: NO_CHANGE,
  usage: NO_USAGE,
  warned: false,
});

export const reportOf = ({ earlier, report }: Attempt): string =>
  [...earlier, report].filter(Boolean).join('\n\n');

/** Whether any of its gates, the last time that it came to an outcome, did not pass the work. */
export function isRejected({ stages }: Attempt): boolean {
  const lastWords = new Map<StageKind, Sequel>();
  for (const stage of stages) {
    const sequel = ruleOf(stage).rejectsAs && sequelOf(stage);
    if (sequel && sequel !== 'again' && sequel !== 'recheck') lastWords.set(stage.kind, sequel);
  }
  return lastWords.values().some((sequel) => sequel !== 'next');
}

/** If the stage at `index` checks the change again, the stage that asked for that. */
export function recheckedFor({ stages }: Attempt, index = stages.length - 1): Stage | undefined {
  const before = stages.slice(0, index).findLast(({ outcome }) => outcome !== 'cut_off');
  return before && sequelOf(before) === 'recheck' ? before : undefined;
}
