/** The closed sets and id types that every layer shares. */

import type { $brand } from 'zod';

type Id<Name extends string> = string & $brand<Name>;

export type ParentId = Id<'parent'>;
export type ChildId = Id<'child'>;
export type TaskId = Id<'task'>;

export const asParentId = (id: string): ParentId => id as ParentId;
export const asChildId = (id: string): ChildId => id as ChildId;
export const asTaskId = (id: string): TaskId => id as TaskId;

/** Ids keep their spelling, but match whatever case and padding a model gives them. */
export const keyOf = (id: string): string => id.trim().toLowerCase();

export const OUTCOMES = ['done', 'failed', 'cancelled'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const STATUSES = [
  'queued',
  'running',
  'waiting',
  'checking',
  'reviewing',
  ...OUTCOMES,
] as const;
export type Status = (typeof STATUSES)[number];

export const CAUSES = [
  'start_failed',
  'model_error',
  'max_tokens',
  'refused',
  'stalled',
  'interrupted',
  'disposed',
  'ambiguous',
  'check_failed',
  'review_rejected',
  'over_budget',
  'conflict',
  'looping',
  'unknown',
] as const;
export type Cause = (typeof CAUSES)[number];

export const INTENTS = [
  'explore',
  'read_doc',
  'look_image',
  'replan',
  'execute',
  'ask_user',
] as const;
export type Intent = (typeof INTENTS)[number];

export const PRIORITIES = ['low', 'normal', 'high'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const ACCESSES = ['read', 'write'] as const;
export type Access = (typeof ACCESSES)[number];

export const REVIEW_MODES = ['none', 'single', 'deep'] as const;
export type ReviewMode = (typeof REVIEW_MODES)[number];

export const FINDING_KINDS = [
  'blocking',
  'non_blocking',
  'verify',
  'architecture',
  'gap',
  'highlight',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const CONFIDENCES = ['high', 'medium', 'low'] as const;

export const VERDICTS = ['blocked', 'incomplete', 'needs_verification', 'mergeable'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const TASK_KINDS = [
  'work',
  'group',
  'try',
  'helper',
  'reviewer',
  'deep_review',
  'own_edit',
  'given',
  'trial',
] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

export const RUN_ENDINGS = ['completed', 'asked', 'held', 'cancelled', ...CAUSES] as const;
export type RunEnding = (typeof RUN_ENDINGS)[number];

/** The stages that a piece of work may have to pass, in order. */
export const STEPS = ['work', 'check', 'prove', 'review', 'land'] as const;
export type Step = (typeof STEPS)[number];

/** A proof that lets the work through without proving it is `inconclusive`. */
export const STEP_STATES = ['passed', 'inconclusive', 'failed', 'current', 'due'] as const;
export type StepState = (typeof STEP_STATES)[number];

export const PAUSE_CAUSES = ['user', 'failures', 'unpriced'] as const;
export type PauseCause = (typeof PAUSE_CAUSES)[number];

export const PROOFS = ['proven', 'unproven', 'tests_changed', 'unchanged', 'unverified'] as const;
export type Proof = (typeof PROOFS)[number];

export const ISOLATIONS = ['auto', 'off'] as const;

export const MEASURES = ['tokens', 'seconds', 'cost'] as const;
export type Measure = (typeof MEASURES)[number];

/** Who gave a command: the orchestrator's model, or the user through the panel. */
export type Actor = 'parent' | 'user';

export type RefusalCode =
  | 'bad_argument'
  | 'unknown_role'
  | 'unknown_id'
  | 'duplicate_id'
  | 'wrong_state'
  | 'not_allowed'
  | 'over_limit'
  | 'dispatch_limit'
  | 'over_budget'
  | 'bad_config'
  | 'bad_binding'
  | 'other_host'
  | 'ledger_failed';

/** A child of an outside agent goes by that agent's name and its own id for the session. */
export const childOnRunner = (runner: string, sessionId: string): ChildId =>
  asChildId(`acp:${runner}:${sessionId}`);

/** Undefined for a child of the host. */
export function sessionOfChild(childId = ''): { runner: string; sessionId: string } | undefined {
  const [, runner, sessionId = ''] = /^acp:([^:]+):(.*)$/s.exec(childId) ?? [];
  return runner ? { runner, sessionId } : undefined;
}
