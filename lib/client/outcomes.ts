/** How runs and stages ended, in words. */

import type { StageSummary, TaskDetail } from '../contract/views.ts';
import type { RunEnding } from '../contract/vocabulary.ts';
import type { Translate } from './context.tsx';
import type { Key } from './locales/en.ts';
import type { IconName } from './parts/icon.tsx';

export function endingText(t: Translate, ending: RunEnding | undefined): string {
  if (!ending) return t('status.running');
  if (ending === 'cancelled') return t('status.cancelled');
  return ending === 'completed' || ending === 'asked' || ending === 'held'
    ? t(`run.${ending}`)
    : t(`cause.${ending}`);
}

/** Nothing for a task that was never sent back, since all of its stages are of one round. */
export const roundText = (t: Translate, { attempts }: TaskDetail, round: number): string =>
  attempts.some(({ stages }) => stages.some((stage) => stage.round > 1))
    ? t('detail.round', { round })
    : '';

type Look = readonly [Key, IconName];

const OUTCOMES: Readonly<Record<string, Look>> = {
  // A child's report is not a passed check, so it gets no tick.
  completed: ['run.completed', 'info'],
  asked: ['run.asked', 'waiting'],
  answer_undelivered: ['run.asked', 'waiting'],
  held: ['run.held', 'paused'],
  passed: ['step.passed', 'done'],
  approved: ['step.passed', 'done'],
  judged: ['outcome.judged', 'info'],
  landed: ['tag.landed', 'done'],
  unproven: ['proof.unproven', 'failed'],
  conflicted: ['cause.conflict', 'failed'],
  unresolved: ['cause.conflict', 'failed'],
  strayed: ['cause.strayed', 'failed'],
  unpinned: ['tests.survived', 'failed'],
  blocked: ['verdict.blocked', 'failed'],
  incomplete: ['verdict.incomplete', 'failed'],
  unfinished: ['verdict.incomplete', 'failed'],
  not_run: ['cause.start_failed', 'failed'],
  cut_off: ['cause.interrupted', 'cancelled'],
  stopped: ['outcome.stopped', 'cancelled'],
  moved: ['outcome.moved', 'info'],
  merged: ['outcome.merged', 'info'],
  superseded: ['outcome.stopped', 'cancelled'],
};

export function lookOf({ outcome, proof }: Pick<StageSummary, 'outcome' | 'proof'>): Look {
  if (outcome === 'judged' && proof)
    return [`proof.${proof}`, proof === 'proven' ? 'done' : 'warning'];
  return outcome ? (OUTCOMES[outcome] ?? ['step.failed', 'failed']) : ['status.running', 'running'];
}
