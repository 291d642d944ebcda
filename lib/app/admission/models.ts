/** Refuses now what could not start later: bad settings, a bad binding, a model without a price. */

import { configuredModels, type ModelChoice } from '../../config/configured-models.ts';
import type { Budget } from '../../contract/records.ts';
import { keyOf, type ReviewMode } from '../../contract/vocabulary.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { REVIEWER_ROLE } from '../../core/stages/review.ts';
import type { Services } from '../../engine/job.ts';
import type { ModelNeed } from '../../engine/models/models.ts';
import type { Call } from '../call.ts';

/** Why these keys of `providerSlots` would limit nothing. */
export function unknownProviders(
  { models, settings, roles }: Services,
  names: readonly string[],
): string | undefined {
  const runners = configuredModels(settings.config, roles.all).flatMap(
    ({ runner }) => runner ?? [],
  );
  const known = [...new Set([...models.catalogue.providers(), ...runners])];
  const unknown = names.filter((name) => !known.some((provider) => keyOf(provider) === name));
  if (unknown.length === 0) return undefined;
  return `providerSlots names ${unknown.map(quote).join(', ')}, but the host's providers are ${known.join(', ')}. Correct it.`;
}

/**
 * Warns of an unknown provider in `providerSlots`, and of a cost budget that misses the
 * orchestrator. Neither refuses work.
 */
function warnOfIdleLimits(call: Call): void {
  const { settings, models, parent, warnings } = call;
  const problems = {
    providerSlots: () => unknownProviders(call, Object.keys(settings.config.providerSlots)),
    [`price ${parent.id}`]: () =>
      settings.config.budget.cost !== undefined &&
      parent.model().runner === undefined &&
      !models.priceOf(parent.model())
        ? `The cost budget leaves out the orchestrator, since its model has no price. Set prices.${parent.model().model}.`
        : undefined,
  };
  for (const [cause, problemNow] of Object.entries(problems)) {
    const problem = problemNow();
    if (problem) warnings.raise(cause, problem, () => problemNow() !== undefined);
  }
}

export async function requireRunnable(
  call: Call,
  need: ModelNeed & { tries?: number },
  budget?: Budget,
): Promise<void> {
  call.settings.requireSound();
  call.roles.requireSound(need.agent);
  const { config } = call.settings;
  warnOfIdleLimits(call);
  const budgets = [config.budget, { ...config.taskBudget, ...budget }];
  for (let rank = 0; rank < (need.tries ?? 1); rank += 1) {
    const [{ runner }] = await call.models.chainFor(
      { ...need, rank },
      call.parent.model(),
      budgets,
    );
    if (runner !== undefined) await call.runners.require(runner);
  }
  if (!need.reviewer)
    await call.models.chainFor({ ...need, escalates: true }, call.parent.model(), budgets);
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
    `The model ${quote(name)} is not configured. Leave model out, or use one of: ${known}.`,
  );
}
