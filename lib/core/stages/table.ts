/**
 * Every kind of stage, in the order in which an attempt meets them. A new kind takes an entry here,
 * a job in lib/jobs, and a view in views.ts.
 */

import { z } from 'zod';
import type { Data } from '../../contract/records.ts';
import { findingSchema, taskIdSchema } from '../../contract/records.ts';
import type { Cause, Proof, Status } from '../../contract/vocabulary.ts';
import { PROOFS, VERDICTS } from '../../contract/vocabulary.ts';
import { KINDS } from '../model/kinds.ts';
import type { TaskSpec } from '../model/spec.ts';
import { commandsOf } from '../model/spec.ts';

/** What follows a stage's outcome. flow.ts carries it out. */
export type Sequel =
  /** The next stage that applies to the task, or else `done`. */
  | 'next'
  /** The same stage once more. */
  | 'again'
  /** Back to `work`, once the task's help request has an answer. */
  | 'wait'
  /** Back to `work` with the evidence, while rounds of rework are left. */
  | 'rework'
  /** Back to `work` to resolve a conflict, while rounds for that are left. */
  | 'resolve'
  /** The gate could not say yes or no. The task fails, unless its child has new orders to read. */
  | 'no_verdict'
  | 'fail';

/** What decides the stages of an attempt. */
export interface Subject extends Pick<TaskSpec, 'kind' | 'gates' | 'isolated' | 'tries'> {
  readonly proof?: Proof;
}

export interface StageRule {
  readonly job: string;
  /** What the task shows as, meanwhile. */
  readonly status: Status;
  readonly appliesTo: (task: Subject) => boolean;
  /** It begins only when the queue gives it a slot. Any other stage begins at once. */
  readonly queues?: true;
  /** Parts do its work, in their own slots and time. Its job runs whenever none of them is open. */
  readonly delegates?: true;
  /** How often in a row its job may end with no outcome recorded, before the task fails. */
  readonly launches: number;
  /** Makes it a gate: the cause with which it fails a task. */
  readonly rejectsAs?: Cause;
  /** Filled in as the stage goes, so every field is optional. */
  readonly evidence: z.ZodObject;
  /** A stage that does not delegate needs `cut_off`, for when the host stops in the middle of it. */
  readonly follows: Readonly<Record<string, Sequel>>;
}

const checkEvidence = z
  .object({
    command: z.string(),
    /** How the command ended, such as `exit code 1`. */
    ending: z.string(),
    exitCode: z.number().nullable(),
    output: z.string(),
    /** In a checkout: the tree that was checked, and whether it held more than the task's own work. */
    tree: z.string(),
    /** That tree without the task's change. */
    onto: z.string(),
    isMerged: z.boolean(),
    /** The files in which the change could not be merged. */
    conflicts: z.array(z.string()),
  })
  .partial();

export const STAGES = {
  /** Several children try the task side by side. The first to pass its gates becomes the attempt. */
  race: {
    job: 'runRace',
    status: 'running',
    appliesTo: ({ tries }) => tries !== undefined,
    queues: true,
    delegates: true,
    launches: 3,
    evidence: z.object({}),
    follows: { decided: 'next' },
  },
  work: {
    job: 'runChild',
    status: 'running',
    appliesTo: ({ kind }) => KINDS[kind].hasChild,
    queues: true,
    // A second launch would pay for the child's work twice.
    launches: 1,
    evidence: z
      .object({
        model: z.string(),
        /** Each model that failed during this run, with its error. */
        modelErrors: z.array(z.string()),
        /** How many notes the child has posted. */
        notes: z.number(),
      })
      .partial(),
    follows: {
      completed: 'next',
      asked: 'wait',
      answer_undelivered: 'wait',
      /** In a checkout: it left conflict markers, or changed files outside its `writes`. */
      unresolved: 'rework',
      strayed: 'rework',
      cut_off: 'again',
      /** The session's budget is spent, or cannot be kept for lack of a price. It queues again. */
      held: 'again',
      failed: 'fail',
    },
  },
  check: {
    job: 'runCheck',
    status: 'checking',
    appliesTo: ({ gates }) => commandsOf(gates).length > 0,
    launches: 3,
    rejectsAs: 'check_failed',
    evidence: checkEvidence,
    follows: {
      passed: 'next',
      failed: 'rework',
      not_run: 'no_verdict',
      conflicted: 'resolve',
      cut_off: 'again',
    },
  },
  prove: {
    job: 'proveChange',
    status: 'checking',
    appliesTo: ({ gates, isolated }) => isolated === true && commandsOf(gates).length > 0,
    launches: 3,
    rejectsAs: 'check_failed',
    evidence: z
      .object({
        proof: z.enum(PROOFS),
        /** Why it is `unproven`. */
        because: z.string(),
        /** The existing tests that were edited or removed. */
        tests: z.array(z.string()),
      })
      .partial(),
    follows: { judged: 'next', unproven: 'rework', cut_off: 'again' },
  },
  review: {
    job: 'requestReview',
    status: 'reviewing',
    appliesTo: ({ gates, proof }) => gates.review !== 'none' || proof === 'tests_changed',
    delegates: true,
    launches: 3,
    rejectsAs: 'review_rejected',
    evidence: z
      .object({
        by: taskIdSchema,
        verdict: z.enum(VERDICTS),
        findings: z.array(findingSchema),
        unseen: z.array(z.string()),
      })
      .partial(),
    follows: {
      approved: 'next',
      blocked: 'rework',
      incomplete: 'no_verdict',
      unfinished: 'no_verdict',
    },
  },
  land: {
    job: 'landChange',
    status: 'checking',
    appliesTo: ({ isolated, kind }) => isolated === true && !KINDS[kind].competes,
    launches: 3,
    rejectsAs: 'conflict',
    evidence: checkEvidence
      .extend({
        /** The user's files that git has stopped ignoring. */
        exposed: z.array(z.string()),
        /** The command that gives the user the packages which the change calls for. */
        updatePackages: z.string(),
      })
      .partial(),
    follows: {
      landed: 'next',
      failed: 'rework',
      not_run: 'no_verdict',
      conflicted: 'resolve',
      /** The child has new orders, so its work is about to change. */
      superseded: 'no_verdict',
      /** The user's tree would not take the files. */
      blocked: 'fail',
      cut_off: 'again',
    },
  },
  /** The one stage of a group. Its job runs when all its tasks have ended. */
  gather: {
    job: 'gatherGroup',
    status: 'running',
    appliesTo: ({ kind }) => KINDS[kind].fansOut,
    delegates: true,
    launches: 3,
    /** `summary` is the start of its report: the counts, and the failures by name. */
    evidence: z.object({ summary: z.string() }).partial(),
    follows: { gathered: 'next', failed: 'fail' },
  },
  /** The one stage of a deep review, which code conducts through reviewers. */
  conduct: {
    job: 'conductReview',
    status: 'reviewing',
    appliesTo: ({ kind }) => KINDS[kind].isReview && !KINDS[kind].hasChild,
    delegates: true,
    launches: 3,
    /** `memo` is the review's saved progress, as JSON that lib/review parses. */
    evidence: z.object({ memo: z.string() }).partial(),
    follows: { reported: 'next' },
  },
} as const satisfies Record<string, StageRule>;

export type StageKind = keyof typeof STAGES;
export type JobName = (typeof STAGES)[StageKind]['job'];
export type OutcomeOf<Kind extends StageKind> = {
  [Each in StageKind]: keyof (typeof STAGES)[Each]['follows'];
}[Kind];
export type EvidenceOf<Kind extends StageKind> = Data<(typeof STAGES)[Kind]['evidence']>;

export const STAGE_KINDS = Object.keys(STAGES) as StageKind[];

export const ruleOf = ({ kind }: { readonly kind: StageKind }): StageRule => STAGES[kind];

export const stageKindsOf = (task: Subject): StageKind[] =>
  // A group's gates are only the template of its tasks'.
  KINDS[task.kind].fansOut
    ? ['gather']
    : STAGE_KINDS.filter((kind) => STAGES[kind].appliesTo(task));
