import { z } from 'zod';
import type { Data } from '../../contract/records.ts';
import { CAUSES, type TaskId } from '../../contract/vocabulary.ts';
import {
  type EvidenceOf,
  type OutcomeOf,
  ruleOf,
  type Sequel,
  STAGE_KINDS,
  STAGES,
  type StageKind,
} from '../stages/table.ts';

/** The outcome of any stage whose task was ended from outside: cancelled, or out of budget. */
export const STOPPED = 'stopped';

const commonSchema = z.object({
  /** Counts the task's stages from 1, over all its attempts. */
  number: z.number(),
  /** 1, plus the rounds of rework before it in its attempt. */
  round: z.number(),
  /** Absent until it begins: a `work` stage in the queue, or any stage after a restart. */
  startedAt: z.number().optional(),
  endedAt: z.number().optional(),
  /** It gave up its slot to wait, and needs one again. */
  wasHeld: z.boolean().optional(),
  /**
   * Waiting for a provider is not charged. `idleSince` is when the current wait began, and `idleMs`
   * sums the earlier ones.
   */
  idleSince: z.number().optional(),
  idleMs: z.number().optional(),
  /** What went wrong, where the outcome alone does not say. */
  cause: z.enum(CAUSES).optional(),
});

export interface StageOf<Kind extends StageKind> extends Data<typeof commonSchema> {
  readonly kind: Kind;
  readonly outcome?: OutcomeOf<Kind> | typeof STOPPED;
  readonly evidence: EvidenceOf<Kind>;
}

/** One step of an attempt. All kinds share this record, and differ in outcomes and evidence. */
export type Stage = { [Kind in StageKind]: StageOf<Kind> }[StageKind];

const schemaOf = (kind: StageKind): z.ZodObject =>
  commonSchema.extend({
    kind: z.literal(kind),
    outcome: z.enum([STOPPED, ...Object.keys(STAGES[kind].follows)]).optional(),
    evidence: STAGES[kind].evidence,
  });

// The cast restores what `map` forgets: that each member is built from its own kind's entry.
export const stageSchema = z.discriminatedUnion(
  'kind',
  STAGE_KINDS.map(schemaOf) as [z.ZodObject, ...z.ZodObject[]],
) as unknown as z.ZodType<Stage>;

/** Names one stage, so that a report which comes after its end is known to be late. */
export interface StageRef {
  readonly id: TaskId;
  readonly stage: number;
}

export const isKind = <Kind extends StageKind>(
  stage: Stage,
  kind: Kind,
): stage is Stage & StageOf<Kind> => stage.kind === kind;

export const sequelOf = (stage: Stage): Sequel | undefined =>
  stage.outcome && ruleOf(stage).follows[stage.outcome];
