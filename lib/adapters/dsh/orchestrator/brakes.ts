/** Ends the orchestrator's turn for it, where it would otherwise go on spending for nothing. */

import { say } from '../../../contract/messages.ts';
import type { ParentId } from '../../../contract/vocabulary.ts';
import { awaitBudget } from '../../../core/commands/usage.ts';
import { type Bridge, isBudgetSpent } from '../bridge.ts';

/** Steps in a row that may run into `maxDispatches`. */
const STEPS_AT_LIMIT = 2;
/** Once the budget is spent, a turn is for telling the user, or for answering them. */
const STEPS_PAST_BUDGET = 3;

const TROUBLES = {
  dispatches: 'kept dispatching past maxDispatches',
  budget: 'has spent its budget',
  loop: 'kept repeating the same calls',
};

export class Brakes {
  readonly #bridge: Bridge;
  readonly #id: ParentId;
  #hasHitLimit = false;
  #stepsAtLimit = 0;
  #stepsPastBudget = 0;
  #loops = false;

  constructor(bridge: Bridge, id: ParentId) {
    this.#bridge = bridge;
    this.#id = id;
  }

  hitLimit(): void {
    this.#hasHitLimit = true;
  }

  #isSpent(): boolean {
    return isBudgetSpent(this.#bridge, this.#id);
  }

  /** Call before each step. `isFresh` if it begins a turn, or the user has spoken. Returns why it must not be taken. */
  apply({ isFresh, loop }: { isFresh: boolean; loop?: string }): string | undefined {
    const { boards, settings, warnings } = this.#bridge.app;
    const id = this.#id;
    this.#stepsAtLimit = !isFresh && this.#hasHitLimit ? this.#stepsAtLimit + 1 : 0;
    this.#stepsPastBudget = (isFresh ? 0 : this.#stepsPastBudget) + Number(this.#isSpent());
    this.#hasHitLimit = false;
    this.#loops = loop !== undefined;
    const stop = (why: keyof typeof TROUBLES, holds: () => boolean): string => {
      warnings.raise(`turn ${id}`, say(`warn.${why}`, { id }), holds);
      return `The orchestrator ${TROUBLES[why]}, so its turn was ended.`;
    };
    if (this.#stepsAtLimit >= STEPS_AT_LIMIT)
      return stop(
        'dispatches',
        () => (boards.held(id)?.head.dispatches ?? 0) >= settings.config.maxDispatches,
      );
    if (this.#stepsPastBudget > STEPS_PAST_BUDGET && this.#isSpent()) {
      void boards.report(id, awaitBudget);
      return stop('budget', () => this.#isSpent());
    }
    return loop && stop('loop', () => this.#loops);
  }
}
