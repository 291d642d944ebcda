/** Refuses now what could not start later: bad settings, a bad binding, a model without a price. */

import type { Budget } from '../../contract/records.ts';
import type { ReviewMode } from '../../contract/vocabulary.ts';
import { REVIEWER_ROLE } from '../../core/stages/review.ts';
import type { Cast } from '../../engine/models.ts';
import type { Call } from '../call.ts';

export async function requireRunnable(call: Call, cast: Cast, budget?: Budget): Promise<void> {
  call.settings.requireSound();
  const { config } = call.settings;
  const budgets = [config.budget, { ...config.taskBudget, ...budget }];
  await call.models.chainFor(cast, call.parent.model(), budgets);
}

const TIERS = { none: [], single: [undefined], deep: ['flagship', 'workhorse'] } as const;

export async function requireReviewers(
  call: Call,
  review: ReviewMode,
  budget?: Budget,
): Promise<void> {
  for (const tier of TIERS[review])
    await requireRunnable(call, { agent: REVIEWER_ROLE, reviewer: { tier } }, budget);
}
