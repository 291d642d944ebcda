/** Takes on a new task, whichever way in asked for it. */

import type { TaskRequest } from '../contract/records.ts';
import { addTask } from '../core/commands/tasks.ts';
import type { Draft } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import type { TaskSpec } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { toScopes } from '../workspace/paths.ts';
import { chooseId, upstreamOf } from './admission/ids.ts';
import { chooseModel, requireReviewers, requireRunnable } from './admission/models.ts';
import { countDispatch, requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';
import { admitCheck, bindWriter, requireProvable, requireRaceable } from './admission/writers.ts';
import type { Call, Origin } from './call.ts';
import type { Placement } from './placement.ts';
import { placementOf } from './placement.ts';

/** A request that has passed every rule that needs the settings, the host or the disk. */
export interface Admitted extends Omit<TaskSpec, 'id' | 'owner' | 'after'> {
  readonly id?: string;
  readonly after: readonly string[];
}

export async function admit(call: Call, request: TaskRequest): Promise<Admitted> {
  const { id, prompt, budget, check, after = [], review = 'none', priority = 'normal' } = request;
  const { name: agent, access } = call.roles.get(request.agent);
  if (request.writes && access === 'read') {
    throw new Refusal(
      'bad_argument',
      `${quote(agent)} is read-only. Leave out writes, or use a writing role.`,
    );
  }
  const writes = request.writes && toScopes(call.parent.workspace, request.writes);
  const model = request.model === undefined ? undefined : chooseModel(call, request.model);
  await requireRunnable(call, { agent, model }, budget);
  await requireReviewers(call, review, budget);
  await admitCheck(call, check);
  const bounds = await bindWriter(call, {
    access,
    writes,
    gates: { check, review, prove: request.prove || undefined },
  });
  requireProvable(bounds);
  const tries = request.attempts === 1 ? undefined : request.attempts;
  if (tries) requireRaceable(bounds);
  return {
    kind: 'work',
    id,
    agent,
    access,
    prompt,
    priority,
    after,
    writes,
    budget,
    model,
    tries,
    ...bounds,
  };
}

/** Applies the rules that depend on the board, and puts the task on it. */
export function enqueue(draft: Draft, origin: Origin, admitted: Admitted): Task {
  requireText('prompt', admitted.prompt, LIMITS.prompt);
  const id = chooseId(draft, admitted.id);
  const after = upstreamOf(draft, admitted.after).map((task) => task.id);
  requireRoom(draft);
  countDispatch(draft, origin);
  return addTask(draft, { ...admitted, id, after }, origin.plan);
}

export async function dispatch(call: Call, request: TaskRequest): Promise<Placement> {
  const admitted = await admit(call, request);
  return call.execute((draft) => placementOf(draft, enqueue(draft, call.origin, admitted)));
}
