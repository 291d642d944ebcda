import type { ParentId } from '../contract/vocabulary.ts';
import type { Command } from '../core/draft.ts';
import { unattendedPlan } from '../core/model/plan.ts';
import type { StageRef } from '../core/model/stage.ts';
import { Refusal } from '../core/refusal.ts';
import type { Services } from '../engine/job.ts';
import type { LiveParent } from '../engine/ports.ts';
import type { App } from './app.ts';

/** Where a request for work comes from. */
export interface Origin {
  /** The plan that its tasks join. */
  readonly plan: string;
  readonly workspace: string;
}

/** Who is calling a use case, on behalf of which live parent. */
export interface Caller {
  readonly parent: LiveParent;
  readonly origin: Origin;
  /** The calling child's running task. Absent unless a child calls. */
  readonly ref?: StageRef;
  readonly signal: AbortSignal;
}

export interface Call extends Services, Caller {
  /** Runs a command on the caller's own board, the only one within its reach. */
  execute<Result>(command: Command<Result>): Result;
}

/** Refuses if this host cannot take the parent's board. */
export async function openCall(app: App, caller: Caller): Promise<Call> {
  await app.engine.hold(caller.parent.id);
  return { ...app, ...caller, execute: (command) => app.boards.execute(caller.parent.id, command) };
}

export function ownStage({ ref }: Call): StageRef {
  if (ref) return ref;
  throw new Refusal('not_allowed', 'Only a child that is running a task can call this.');
}

/** For the user's own requests that start or change work, which need the session's host side. */
export function openUsersCall(
  app: App,
  parentId: ParentId,
  signal = new AbortController().signal,
): Promise<Call> {
  const parent = app.engine.live(parentId);
  if (!parent)
    throw new Refusal(
      'wrong_state',
      'The session is not open in this host. Open it, then try again.',
    );
  const origin = { plan: unattendedPlan(crypto.randomUUID()), workspace: parent.workspace };
  return openCall(app, { parent, origin, signal });
}
