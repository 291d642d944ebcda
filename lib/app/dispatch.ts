/** Takes on a new task, whichever way in asked for it. */

import type { TaskRequest } from '../contract/records.ts';
import { fillGroup } from '../core/commands/groups.ts';
import { addTask } from '../core/commands/tasks.ts';
import type { Draft } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import type { TaskSpec } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { wantsUsersImages } from '../core/sight.ts';
import { toScopes } from '../workspace/paths.ts';
import { fanOutOf } from './admission/fan-out.ts';
import { chooseId, requireFreeIds, upstreamOf } from './admission/ids.ts';
import { chooseModel, requireReviewers, requireRunnable } from './admission/models.ts';
import { countDispatch, requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';
import { admitCheck, bindWriter, requireProvable, requireRaceable } from './admission/writers.ts';
import type { Call, Origin } from './call.ts';
import type { Placement } from './placement.ts';
import { placementOf } from './placement.ts';
import { needsApproval, roleSpecOf, rolesIn } from './project.ts';

/** A request that has passed every rule that needs the settings, the host or the disk. */
export interface Admitted extends Omit<TaskSpec, 'id' | 'owner' | 'after'> {
  readonly id?: string;
  readonly after: readonly string[];
}

export async function admit(call: Call, request: TaskRequest): Promise<Admitted> {
  const { id, prompt, budget, check, after = [], review = 'none', priority = 'normal' } = request;
  const { workspace } = call.parent;
  const role = rolesIn(call, workspace).get(request.agent);
  const { name: agent, access } = role;
  requireText('prompt', prompt, LIMITS.prompt);
  if (request.writes && access === 'read') {
    throw new Refusal(
      'bad_argument',
      `${quote(agent)} is read-only. Leave out writes, or use a writing role.`,
    );
  }
  const writes = request.writes && toScopes(workspace, request.writes);
  const model = request.model === undefined ? undefined : chooseModel(call, request.model);
  await requireRunnable(call, { agent, model }, budget);
  await requireReviewers(call, review, budget);
  const fanOut =
    request.each !== undefined || request.eachFile !== undefined
      ? await fanOutOf(call, request)
      : undefined;
  await admitCheck(call, check, fanOut);
  const bounds = await bindWriter(call, {
    access,
    gates: { check, review, prove: request.prove || undefined },
  });
  requireProvable(bounds);
  const tries = request.attempts === 1 ? undefined : request.attempts;
  if (tries) requireRaceable(bounds);
  return {
    kind: fanOut ? 'group' : 'work',
    fanOut,
    images: wantsUsersImages({ agent, prompt }) ? call.parent.images() : undefined,
    role: roleSpecOf(role),
    needsApproval: (access === 'write' && needsApproval(call, workspace)) || undefined,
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
  requireFreeIds(draft, id, admitted.fanOut);
  const after = upstreamOf(draft, admitted.after).map((task) => task.id);
  requireRoom(draft, admitted.fanOut?.items.length);
  countDispatch(draft, origin);
  addTask(draft, { ...admitted, id, after }, origin.plan);
  fillGroup(draft, id);
  return draft.task(id);
}

export async function dispatch(call: Call, request: TaskRequest): Promise<Placement> {
  const admitted = await admit(call, request);
  return call.execute((draft) => placementOf(draft, enqueue(draft, call.origin, admitted)));
}
