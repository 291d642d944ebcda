/** Refuses now what could not start later: bad settings, a bad binding, a model without a price. */

import type { ModelChoice } from '../../config/configured-models.ts';
import { configuredModels } from '../../config/configured-models.ts';
import type { Budget } from '../../contract/records.ts';
import type { ReviewMode } from '../../contract/vocabulary.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { REVIEWER_ROLE } from '../../core/stages/review.ts';
import type { Services } from '../../engine/job.ts';
import type { Cast } from '../../engine/models.ts';
import type { Call } from '../call.ts';

/** Why these keys of `providerSlots` would limit nothing. */
export function unknownProviders(
  { models }: Services,
  names: readonly string[],
): string | undefined {
  const known = models.catalogue.providers();
  const unknown = names.filter((name) => !known.some((provider) => keyOf(provider) === name));
  if (unknown.length === 0) return undefined;
  return `providerSlots names ${unknown.map(quote).join(', ')}, but the host's providers are ${known.join(', ')}. Correct it.`;
}

/** Limits that do not bind as the user meant. Work can go on, so they are no reason to refuse it. */
function warnOfIdleLimits(call: Call): void {
  const { settings, models, parent, warnings } = call;
  const problems = {
    providerSlots: () => unknownProviders(call, Object.keys(settings.config.providerSlots)),
    [`price ${parent.id}`]: () =>
      settings.config.budget.cost !== undefined && !models.priceOf(parent.model())
        ? `The cost budget leaves out the orchestrator, since its model has no price. Set prices.${parent.model().model}.`
        : undefined,
  };
  for (const [cause, problemNow] of Object.entries(problems)) {
    const problem = problemNow();
    if (problem) warnings.raise(cause, problem, () => problemNow() !== undefined);
  }
}

export async function requireRunnable(call: Call, cast: Cast, budget?: Budget): Promise<void> {
  call.settings.requireSound();
  call.roles.requireSound(cast.agent);
  const { config } = call.settings;
  warnOfIdleLimits(call);
  const budgets = [config.budget, { ...config.taskBudget, ...budget }];
  await call.models.chainFor(cast, call.parent.model(), budgets);
  if (!cast.reviewer)
    await call.models.chainFor({ ...cast, escalates: true }, call.parent.model(), budgets);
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

/** `name` is a model's, or `provider/model`. The user pays, so only they can add to the choice. */
export function chooseModel({ settings, roles, parent }: Call, name: string): ModelChoice {
  const choices = [...configuredModels(settings.config, roles.all), parent.model()];
  const names = ({ provider, model }: ModelChoice): string[] =>
    [model, `${provider}/${model}`].map(keyOf);
  const chosen = choices.find((choice) => names(choice).includes(keyOf(name)));
  if (chosen) return chosen;
  const known = [...new Set(choices.map(({ model }) => model))].join(', ');
  throw new Refusal(
    'bad_argument',
    `The user has not configured the model ${quote(name)}. Leave model out, or use one of: ${known}.`,
  );
}
