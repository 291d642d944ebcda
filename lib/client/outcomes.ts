/** How runs and stages ended, in words. */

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

type Look = readonly [Key, IconName];

const OUTCOMES: Readonly<Record<string, Look>> = {
  // A child's word that it has finished is no pass, so it gets no tick.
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
  strayed: ['detail.strayed', 'failed'],
  blocked: ['verdict.blocked', 'failed'],
  incomplete: ['verdict.incomplete', 'failed'],
  unfinished: ['verdict.incomplete', 'failed'],
  not_run: ['cause.start_failed', 'failed'],
  cut_off: ['cause.interrupted', 'cancelled'],
  stopped: ['outcome.stopped', 'cancelled'],
  superseded: ['outcome.stopped', 'cancelled'],
};

export const lookOf = (outcome: string | undefined): Look =>
  outcome ? (OUTCOMES[outcome] ?? ['step.failed', 'failed']) : ['status.running', 'running'];
