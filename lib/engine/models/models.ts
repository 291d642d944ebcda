/** Which models a task may run on, in which order. */

import { entryOf } from '../../config/layers.ts';
import { listPrice } from '../../config/prices.ts';
import type { Roles } from '../../config/roles.ts';
import type { Settings } from '../../config/settings.ts';
import type { Budget } from '../../contract/records.ts';
import type { Binding, RoleBinding } from '../../contract/settings.ts';
import { HOST_RUNNER } from '../../contract/settings.ts';
import { sessionOfChild } from '../../contract/vocabulary.ts';
import type { Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { Price } from '../../core/usage.ts';
import type { Catalogue, Model, ModelFailure } from '../ports.ts';

const COOL_DOWN_MS = 60_000;

export type Chain = readonly [Model, ...Model[]];
/** What decides a task's binding. */
export interface ModelNeed
  extends Pick<Task, 'agent' | 'reviewer' | 'model' | 'rank'>,
    Partial<Pick<Task, 'attempts'>> {
  /** It is the task's last round of rework. */
  readonly escalates?: boolean;
}

export const fullNameOf = ({ provider, model }: Model): string => `${provider}/${model}`;

export const describeFailure = ({ model }: Model, failure: ModelFailure): string =>
  `${model}: ${failure.code}${failure.status ? ` (HTTP ${failure.status})` : ''}: ${failure.message}`;

const runnersOf = ({ runner }: Binding = {}): readonly string[] =>
  runner?.length ? runner : [HOST_RUNNER];

/** Overlays `set` on `under`. A new model drops the old provider, and a new runner drops the whole old binding. */
const over = (under: RoleBinding | undefined, set: RoleBinding | undefined): RoleBinding =>
  set?.runner && runnersOf(set).join() !== runnersOf(under).join()
    ? set
    : { ...under, ...(set?.model && { provider: undefined }), ...set };

/**
 * The task's runner, or undefined for the host's own children. A task that has a child keeps that
 * child's runner.
 */
function runnerFor(
  { attempts, rank = 0 }: ModelNeed,
  binding: Binding,
  current: Model,
): string | undefined {
  const childId = attempts?.at(-1)?.childId;
  if (childId) return sessionOfChild(childId)?.runner;
  const names = runnersOf(binding);
  const name = names[rank % names.length];
  return name === HOST_RUNNER ? current.runner : name;
}

const unmetered = (runner: string): Refusal =>
  new Refusal(
    'bad_config',
    `A budget of tokens or cost applies, but cannot be enforced on the runner ${quote(runner)}, which counts none as it goes. Budget in seconds, or use another role.`,
  );

export class Unpriced extends Refusal {
  constructor({ model }: Model) {
    super(
      'bad_config',
      `A cost budget applies, but the model ${quote(model)} has no price. ` +
        `Set prices.${model} in the Sisyphus settings, or budget in tokens.`,
    );
  }
}

export class Models {
  readonly catalogue: Catalogue;
  readonly #settings: Settings;
  readonly #roles: Roles;
  readonly #now: () => number;
  readonly #coolUntil = new Map<string, number>();
  /** For each model that one provider alone lists, that provider, as of the latest look-up. */
  readonly #listedBy = new Map<string, string | undefined>();

  constructor(catalogue: Catalogue, settings: Settings, roles: Roles, now: () => number) {
    this.catalogue = catalogue;
    this.#settings = settings;
    this.#roles = roles;
    this.#now = now;
  }

  #bindingOf({ agent, reviewer, model, escalates }: ModelNeed): {
    where: string;
    binding: Binding;
  } {
    const { roles, reviewModels } = this.#settings.config;
    const tier = reviewer?.tier && reviewModels[reviewer.tier];
    // A task outlives its role's file, and an imported task's role may never have had one.
    const own = this.#roles.find(agent)?.binding;
    const set = tier || entryOf(roles, agent);
    const { escalate, ...binding }: RoleBinding = over(own, set);
    if (escalates && escalate)
      return {
        where: `roles.${agent}.escalate`,
        binding: over(binding, {
          reasoningEffort: escalate.model ? undefined : binding.reasoningEffort,
          ...escalate,
        }),
      };
    if (model) {
      const runner = [model.runner ?? HOST_RUNNER];
      return {
        where: 'model',
        binding: over(binding, { reasoningEffort: undefined, ...model, runner }),
      };
    }
    return {
      where: tier ? `reviewModels.${reviewer.tier}` : `roles.${agent}`,
      binding: { ...binding, reasoningEffort: reviewer?.effort ?? binding.reasoningEffort },
    };
  }

  /** A model named alone goes to the usual provider, unless only one other lists it. */
  async #providerFor(model: string, usual: string): Promise<string> {
    const [only, ...others] = await this.catalogue.providersOf(model);
    this.#listedBy.set(model, others.length === 0 ? only : undefined);
    return this.#listedBy.get(model) ?? usual;
  }

  /**
   * Guesses the task's provider without the catalogue, which the queue cannot await. If it is
   * wrong, the run waits for a seat at the real one.
   */
  likelyProvider(task: ModelNeed, current: Model): string {
    const { binding } = this.#bindingOf(task);
    const { provider, model = '' } = binding;
    return (
      runnerFor(task, binding, current) ?? provider ?? this.#listedBy.get(model) ?? current.provider
    );
  }

  /** The binding's models, checked against the catalogue afresh. `current` fills the gaps. */
  async resolve(where: string, binding: Binding, current: Model): Promise<Chain> {
    const { model, provider, reasoningEffort, fallbacks = [] } = binding;
    const first: Model = model
      ? {
          model,
          reasoningEffort,
          provider: provider ?? (await this.#providerFor(model, current.provider)),
        }
      : { ...current, reasoningEffort: reasoningEffort ?? current.reasoningEffort };
    const rest = await Promise.all(
      fallbacks.map(async (fallback) => ({
        model: fallback.model,
        provider: fallback.provider ?? (await this.#providerFor(fallback.model, first.provider)),
      })),
    );
    for (const choice of model || reasoningEffort ? [first, ...rest] : rest) {
      const problem = await this.catalogue.problemWith(choice);
      if (problem) {
        throw new Refusal(
          'bad_binding',
          `The setting ${where} cannot be used: ${problem}. Correct it in the Sisyphus settings.`,
        );
      }
    }
    return [first, ...rest];
  }

  async chainFor(task: ModelNeed, current: Model, budgets: readonly Budget[]): Promise<Chain> {
    const { where, binding: named } = this.#bindingOf(task);
    const runner = runnerFor(task, named, current);
    const binding = runnersOf(named).includes(runner ?? HOST_RUNNER) ? named : {};
    if (runner !== undefined) {
      if (runner && budgets.some(({ tokens, cost }) => (tokens ?? cost) !== undefined))
        throw unmetered(runner);
      const { model = runner, reasoningEffort } = binding;
      return [{ runner, provider: runner, model, reasoningEffort }];
    }
    const chain = await this.resolve(where, binding, current);
    const unpriced = chain.find((model) => !this.priceOf(model));
    if (unpriced && budgets.some(({ cost }) => cost !== undefined)) throw new Unpriced(unpriced);
    return chain;
  }

  async thatSee(models: readonly Model[]): Promise<Model[]> {
    const sees = await Promise.all(models.map((model) => this.catalogue.canSee(model)));
    return models.filter((_, index) => sees[index]);
  }

  /** Why an image task cannot run on these models, and which others would do. */
  async blindness(agent: string, models: readonly Model[]): Promise<string> {
    const namesOf = (list: readonly Model[]): string => listed(list.map(({ model }) => model));
    const others = await this.thatSee((await this.catalogue.list()).models);
    return (
      `The task needs an image, and ${namesOf(models)} cannot see. In the Sisyphus settings, give roles.${agent} ` +
      `a model or fallback that can${others.length > 0 ? `, such as ${namesOf(others.slice(0, 3))}` : '; the host lists none'}.`
    );
  }

  priceOf(model: Model): Price | undefined {
    const { prices } = this.#settings.config;
    return (
      entryOf(prices, fullNameOf(model)) ??
      entryOf(prices, model.model) ??
      listPrice(model.provider, model.model, this.#now())
    );
  }

  /** The first of these that is not cooling down, or else the first. */
  pick(models: Chain): Model;
  pick(models: readonly Model[]): Model | undefined;
  pick(models: readonly Model[]): Model | undefined {
    const isCool = (model: Model): boolean =>
      (this.#coolUntil.get(fullNameOf(model)) ?? 0) <= this.#now();
    return models.find(isCool) ?? models[0];
  }

  /** Returns whether another model could do better. */
  failed(model: Model, { code }: ModelFailure): boolean {
    if (code === 'ABORTED') return false;
    // A conversation that is too long says nothing about the model's health.
    if (code !== 'CONTEXT_WINDOW_EXCEEDED')
      this.#coolUntil.set(fullNameOf(model), this.#now() + COOL_DOWN_MS);
    return true;
  }
}
