/** Takes on a new task, whichever way in asked for it. */

import type { TaskRequest } from '../contract/records.ts';
import { fillGroup } from '../core/commands/groups.ts';
import { addTask } from '../core/commands/tasks.ts';
import type { Draft } from '../core/draft.ts';
import { LIMITS, SHOWN } from '../core/limits.ts';
import { isUnattended } from '../core/model/plan.ts';
import { commandsOf, type TaskSpec } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { wantsUsersImages } from '../core/sight.ts';
import { ends } from '../core/text/excerpt.ts';
import { toScopes } from '../system/paths.ts';
import { bindBranch, buildingOn } from './admission/branches.ts';
import { fanOutOf } from './admission/fan-out.ts';
import { chooseId, requireFreeIds, upstreamOf } from './admission/ids.ts';
import { chooseModel, requireReviewers, requireRunnable } from './admission/models.ts';
import { countDispatch, requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';
import { admitCheck, bindWriter, requireProvable, requireRaceable } from './admission/writers.ts';
import type { Call, Origin } from './call.ts';
import { type Placement, placementOf } from './placement.ts';
import { needsApproval, roleSpecOf, rolesIn } from './project.ts';

/** A request that has passed every rule that needs the settings, the host or the disk. */
export interface Admitted extends Omit<TaskSpec, 'id' | 'owner' | 'after'> {
  readonly id?: string;
  readonly after: readonly string[];
}

/** The latest message may be no more than "go on", so those before it count too. */
const MESSAGES_IN_REQUEST = 3;

/**
 * The user's latest messages, for reviewers. Undefined for a plan that the user ran, since the plan
 * is their request.
 */
function usersRequestOf({ parent, origin }: Call): string | undefined {
  const latest = isUnattended(origin.plan)
    ? []
    : parent.requests().filter(Boolean).slice(-MESSAGES_IN_REQUEST);
  let room: number = SHOWN.usersRequest;
  const shown = latest.toReversed().map((text, age) => {
    const part = ends(text, age === latest.length - 1 ? room : Math.ceil(room * 0.6)).text;
    room = Math.max(100, room - part.length);
    return part;
  });
  return shown.reverse().join('\n\n') || undefined;
}

export async function admit(
  call: Call,
  request: TaskRequest,
  hasPlanCheck = false,
): Promise<Admitted> {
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
  await requireRunnable(call, { agent, model, tries: request.attempts }, budget);
  await requireReviewers(call, review, budget);
  const fanOut =
    request.each !== undefined || request.eachFile !== undefined
      ? await fanOutOf(call, request)
      : undefined;
  await admitCheck(call, check, fanOut);
  const bounds = await bindWriter(call, {
    access,
    gates: { check, review, prove: request.prove || undefined, midway: request.midway },
    mayBeMidway: hasPlanCheck && request.midway === undefined,
  });
  const { gates, setup } = bounds;
  if (commandsOf(gates).length > 0 || gates.finalChecks || setup || hasPlanCheck)
    await call.sandbox.requireSafe?.();
  requireProvable(bounds);
  const tries = request.attempts === 1 ? undefined : request.attempts;
  if (tries) requireRaceable(bounds);
  return {
    kind: fanOut ? 'group' : 'work',
    fanOut,
    images: wantsUsersImages({ agent, prompt }) ? call.parent.images() : undefined,
    usersRequest: bounds.isolated || review !== 'none' ? usersRequestOf(call) : undefined,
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
    ...(request.branch && (await bindBranch(call, request.branch, { ...bounds, access, fanOut }))),
  };
}

/** Applies the rules that depend on the board, and puts the task on it. */
export function enqueue(draft: Draft, origin: Origin, admitted: Admitted): Task {
  requireText('prompt', admitted.prompt, LIMITS.prompt);
  const id = chooseId(draft, admitted.id);
  requireFreeIds(draft, id, admitted.fanOut);
  const inputs = upstreamOf(draft, admitted.after);
  const after = inputs.map((task) => task.id);
  requireRoom(draft, admitted.fanOut?.items.length);
  countDispatch(draft, origin);
  addTask(draft, { ...admitted, ...buildingOn(inputs, admitted), id, after }, origin.plan);
  fillGroup(draft, id);
  return draft.task(id);
}

export async function dispatch(call: Call, request: TaskRequest): Promise<Placement> {
  const admitted = await admit(call, request);
  return call.execute((draft) => placementOf(draft, enqueue(draft, call.origin, admitted)));
}
