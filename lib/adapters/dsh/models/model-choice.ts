/**
 * Sends a child's request to the model that we chose. Hosts up to 0.2.1 let `agent/request` name any
 * model. Later ones fix it as a step begins, retries included, and take the next step's through
 * `agent.model.select`. There a change of model ends the step with nothing sent, and begins another.
 */

import { isDeepStrictEqual } from 'node:util';
import type { Model } from '../../../engine/ports.ts';
import { offers } from '../abilities/offers.ts';
import type { Bridge } from '../bridge.ts';
import { nudge } from '../conversation/delivery.ts';
import type { Agent, LlmCallConfig } from '../host-types.ts';

interface Selector {
  select(model: Model): void;
}

const selected = new WeakMap<Agent, Model>();
/** Agents whose present step is fixed on a model that must not get the request. */
const switching = new WeakSet<Agent>();

function selectorOf(agent: Agent): Selector | undefined {
  const selector: object | undefined = Reflect.get(agent, 'model');
  return offers<Selector>(selector, 'select') ? selector : undefined;
}

/** The host logs a selection, and its log takes no undefined value. */
const routeOf = ({ provider, model, reasoningEffort }: Model): Model => ({
  provider,
  model,
  ...(reasoningEffort && { reasoningEffort }),
});

/** Chooses the model of the agent's next step, where the host takes that choice. */
export function selectModel(agent: Agent, model: Model): void {
  selectorOf(agent)?.select(routeOf(model));
  selected.set(agent, routeOf(model));
}

/** What `agent/request` must return so that the request goes where `wanted` says. */
export function routed(
  agent: Agent,
  proposed: LlmCallConfig,
  wanted: LlmCallConfig,
): LlmCallConfig {
  if (!selectorOf(agent)) return wanted;
  const route = routeOf(wanted);
  // A host that has altered our selection would alter it again, and the steps would never end.
  const isSettled = [routeOf(proposed), selected.get(agent)].some((each) =>
    isDeepStrictEqual(each, route),
  );
  if (!isSettled) {
    selectModel(agent, route);
    switching.add(agent);
  }
  return proposed;
}

export function endStepsThatSwitch(bridge: Bridge): void {
  const { ctx } = bridge;
  // Outermost, so that nothing takes the empty answer for a provider's.
  ctx.on(
    'llm/stream',
    async function* ({ sessionId, purpose }, next) {
      const agent = sessionId && !purpose ? ctx.agents.get(sessionId) : undefined;
      if (!agent || !switching.delete(agent)) return yield* next();
      agent.steer(nudge(bridge));
      yield { type: 'finish', reason: { kind: 'stop' } };
    },
    { prepend: true },
  );
}
