/** A fork has a board of its own, but its history names the tasks of the session that it came from. */

import type { Bridge } from '../bridge.ts';
import { remark, textOf } from '../conversation/delivery.ts';
import { logOf } from '../conversation/log.ts';
import type { Agent, SessionEvent, UserMessage } from '../host-types.ts';

const FORKED =
  'This session is a fork. Tasks from before the fork belong to the original session: you will get ' +
  'no results from them, and cannot continue or cancel them. Any that were open may still change ' +
  'the workspace, so do not dispatch them again unless the user asks.';

/** Searched for in a call's arguments too, since in code mode those are a program. */
const DISPATCHES = /\b(go_work|run_plan|deep_review)\b/;

/** The tasks of a plan that the user ran are named only by their results. */
function namesTasks({ type, data }: SessionEvent): boolean {
  if (type === 'tool/call') return DISPATCHES.test(`${data.name} ${data.arguments}`);
  return type === 'user/message' && textOf(data.content).includes('<task-result ');
}

/** The log decides whether it has been told, so a restart or a rejected step neither loses nor doubles it. */
export class ForkNotice {
  readonly #bridge: Bridge;
  readonly #agent: Agent;
  #isSettled: boolean;

  constructor(bridge: Bridge, agent: Agent) {
    this.#bridge = bridge;
    this.#agent = agent;
    const { header } = agent.session;
    // After 0.2.1 a fork no longer names the session that it came from.
    this.#isSettled = header.parentSession === undefined && !Reflect.get(header, 'isSeeded');
  }

  /** The message for this step, if it is still to be said. */
  async take(): Promise<UserMessage | undefined> {
    if (this.#isSettled) return undefined;
    const { session } = this.#agent;
    const events = await logOf(this.#bridge.ctx, this.#agent);
    const isInherited = ({ time }: SessionEvent): boolean => time < session.header.createdAt;
    const isTold = events.some(
      (event) =>
        event.type === 'user/message' &&
        !isInherited(event) &&
        textOf(event.data.content) === FORKED,
    );
    this.#isSettled = isTold || !events.some((event) => isInherited(event) && namesTasks(event));
    return this.#isSettled ? undefined : remark(this.#bridge, FORKED);
  }
}
