/**
 * Every kind of stage, in the order in which an attempt meets them. A new kind takes an entry here,
 * a job, and a view in views.ts.
 */

import { z } from 'zod';
import {
  codedSchema,
  type Data,
  findingSchema,
  mutantsSchema,
  suspicionSchema,
  taskIdSchema,
} from '../../contract/records.ts';
import { type Cause, PROOFS, type Status, VERDICTS } from '../../contract/vocabulary.ts';
import { isJudgedOnTrees, KINDS } from '../model/kinds.ts';
import { branchOf, commandsOf, hasOwnChange, type TaskSpec } from '../model/spec.ts';

/** What follows a stage's outcome. flow.ts carries it out. */
export type Sequel =
  /** The next stage that applies to the task, or else `done`. */
  | 'next'
  /** The same stage once more. */
  | 'again'
  /** Back to `check`, since the merged files are no longer those that passed. Then this stage again. */
  | 'recheck'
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
interface Subject extends TaskSpec {
  /** Its proof has found something that a reviewer must look at. */
  readonly isSuspect?: boolean;
}

interface StageRule {
  /** The task's status while it is in this stage. */
  readonly status: Status;
  readonly appliesTo: (task: Subject) => boolean;
  /** It begins only when the queue gives it a slot. Any other stage begins at once. */
  readonly queues?: true;
  /** Parts do its work, in their own slots and time. Its job runs whenever none of them is open. */
  readonly delegates?: true;
  /** Its job starts as soon as this stage before it does, so that the two run side by side. */
  readonly startsDuring?: string;
  /** How often in a row its job may end with no outcome recorded, before the task fails. */
  readonly launches: number;
  /** Makes it a gate: the cause with which it fails a task. */
  readonly rejectsAs?: Cause;
  /** Filled in as the stage goes, so every field is optional. */
  readonly evidence: z.ZodObject;
  /** A stage that does not delegate needs `cut_off`, for when the host stops in the middle of it. */
  readonly follows: Readonly<Record<string, Sequel>>;
}

const names = z.array(z.string());

const checkEvidence = z
  .object({
    command: z.string(),
    /** How the command ended, such as `exit code 1`. */
    ending: z.string(),
    codedEnding: codedSchema,
    exitCode: z.number().nullable(),
    output: z.string(),
    /** In a checkout: the tree that was checked, and whether it held more than the task's own work. */
    tree: z.string(),
    /** That tree without the task's change. */
    onto: z.string(),
    isMerged: z.boolean(),
    /** The files in which the change could not be merged. */
    conflicts: z.array(z.string()),
    /** Another change has landed since it lost its turn to resolve. */
    lostRace: z.boolean(),
    /**
     * The files whose conflicts the plugin merged itself. If `conflicts` is set too, the check
     * failed on that merge.
     */
    mergedByCode: names,
    /** Absent if no test could be read. */
    tests: z.object({ ran: z.number(), broken: names, known: names, flaky: names }),
    newFailures: names,
    /** The detected test commands that were dropped, because they cannot show a regression here. */
    dropped: names,
    /** The project's checks ran once for all the changes between these trees. */
    shared: z.object({ onto: z.string(), tree: z.string() }),
    /** The task that the failed check belongs to, if it is not this one. */
    sibling: taskIdSchema,
    isExcused: z.boolean(),
    failedBefore: z.boolean(),
    reachedOut: z.boolean(),
  })
  .partial();

export const STAGES = {
  /** Several children try the task side by side. The first to pass its gates becomes the attempt. */
  race: {
    status: 'running',
    appliesTo: ({ tries }) => tries !== undefined,
    queues: true,
    delegates: true,
    launches: 3,
    evidence: z.object({}),
    follows: { decided: 'next' },
  },
  work: {
    status: 'running',
    appliesTo: ({ kind }) => KINDS[kind].hasChild,
    queues: true,
    // A second launch would pay for the child's work twice.
    launches: 1,
    evidence: z
      .object({
        model: z.string(),
        /** For an outside agent: its name, its latest tool calls, and what it says that its session has cost. */
        runner: z.string(),
        activity: names,
        sessionCost: z.number(),
        /** Each model that failed during this run, with its error. */
        modelErrors: z.array(z.string()),
        /** How many notes the child has posted. */
        notes: z.number(),
        mergedByCode: names,
      })
      .partial(),
    follows: {
      completed: 'next',
      /** No child was needed for a conflict. */
      merged: 'next',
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
  /** Lasts until the orchestrator's turn ends. It takes no slot, and its time is no task's. */
  edit: {
    status: 'running',
    appliesTo: ({ kind }) => KINDS[kind].isOwnEdit,
    delegates: true,
    launches: 3,
    evidence: z.object({}),
    follows: { completed: 'next', strayed: 'fail' },
  },
  /** The repository's commit hooks, for a change that becomes a commit. What a formatter mends there is checked next. */
  hooks: {
    status: 'checking',
    appliesTo: (task) => hasOwnChange(task) && branchOf(task) !== undefined,
    launches: 3,
    rejectsAs: 'check_failed',
    evidence: z.object({ hook: z.string(), output: z.string(), message: z.string() }).partial(),
    follows: { passed: 'next', failed: 'rework', not_run: 'no_verdict', cut_off: 'again' },
  },
  check: {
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
    status: 'checking',
    appliesTo: (task) =>
      isJudgedOnTrees(task) && task.access === 'write' && commandsOf(task.gates).length > 0,
    startsDuring: 'check',
    launches: 3,
    rejectsAs: 'check_failed',
    evidence: z
      .object({
        proof: z.enum(PROOFS),
        /** Why it is `unproven`. */
        because: z.string(),
        codedBecause: codedSchema,
        /** The existing tests that were edited or removed. */
        tests: z.array(z.string()),
        fixed: names,
        /** None of the fixed tests could load on the old code. */
        wereUnloaded: z.boolean(),
        isByExitCode: z.boolean(),
        gone: names,
        flaky: names,
        mutants: mutantsSchema,
        suspicions: z.array(suspicionSchema),
      })
      .partial(),
    follows: {
      judged: 'next',
      unproven: 'rework',
      unpinned: 'rework',
      moved: 'recheck',
      cut_off: 'again',
    },
  },
  review: {
    status: 'reviewing',
    appliesTo: ({ gates, isSuspect, kind }) =>
      gates.review !== 'none' || (isSuspect === true && KINDS[kind].hasChild),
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
    status: 'checking',
    appliesTo: (task) => hasOwnChange(task) && !KINDS[task.kind].competes,
    launches: 3,
    rejectsAs: 'conflict',
    evidence: checkEvidence
      .extend({
        /** The user's files that git has stopped ignoring. */
        exposed: z.array(z.string()),
        /** The command that gives the user the packages which the change calls for. */
        updatePackages: z.string(),
        /** On a branch. It is stored before the branch moves, so that a crash between the two loses nothing. */
        commit: z.string(),
      })
      .partial(),
    follows: {
      landed: 'next',
      moved: 'recheck',
      /** Stored by ledger format 2, whose `land` stage ran the check itself. */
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

/** Where work that is finished is judged again. */
export const firstGateOf = (task: Subject): StageKind =>
  STAGES.hooks.appliesTo(task) ? 'hooks' : 'check';
