import { say } from '../contract/messages.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import type { Command } from '../core/draft.ts';
import { unattendedPlan } from '../core/model/plan.ts';
import type { Target } from '../core/model/spec.ts';
import type { StageRef } from '../core/model/stage.ts';
import { Refusal } from '../core/refusal.ts';
import type { Services } from '../engine/job.ts';
import type { Ports } from '../engine/ports.ts';
import { targetAt } from '../git/head.ts';
import type { App } from './app.ts';

/** Where a request for work comes from. */
export interface Origin {
  /** The plan that its tasks join. */
  readonly plan: string;
  readonly workspace: string;
}

/** Who is calling a use case, on behalf of which live parent. */
interface Caller extends Ports {
  readonly origin: Origin;
  /** The calling child's running task. Absent unless a child calls. */
  readonly ref?: StageRef;
  readonly signal: AbortSignal;
}

export interface Call extends Services, Caller {
  /** Runs a command on the caller's own board, the only one within its reach. */
  execute<Result>(command: Command<Result>): Result;
  /** Where the user is, and so where a new writer is to land. */
  readonly findTarget: typeof targetAt;
}

/** Refuses if this host cannot take the parent's board. */
export async function openCall(app: App, caller: Caller): Promise<Call> {
  await app.engine.hold(caller.parent.id);
  return callOf(app, caller);
}

export const callOf = (app: Services, caller: Caller): Call => ({
  ...app,
  ...caller,
  execute: (command) => app.boards.execute(caller.parent.id, command),
  findTarget: targetAt,
});

/** For tasks that are given together. The user may switch branches while they are admitted. */
export function withOneTarget(call: Call): Call {
  let found: Promise<Target> | undefined;
  return { ...call, findTarget: (shadow) => (found ??= call.findTarget(shadow)) };
}

export function ownStage({ ref }: Call): StageRef {
  if (ref) return ref;
  throw new Refusal('not_allowed', 'Only a child that is running a task can call this.');
}

/**
 * A call for a request of the user's that starts or changes work. Refuses unless the session is
 * open in this host.
 */
export function openUsersCall(
  app: App,
  parentId: ParentId,
  signal = new AbortController().signal,
): Promise<Call> {
  const ports = app.engine.live(parentId);
  if (!ports) throw new Refusal('wrong_state', say('no.session'));
  const origin = { plan: unattendedPlan(crypto.randomUUID()), workspace: ports.parent.workspace };
  return openCall(app, { ...ports, origin, signal });
}
