import { awaitPlan } from '../core/commands/plans.ts';
import { countDispatch } from './admission/room.ts';
import { admitTerms, type TermsRequest } from './admission/terms.ts';
import type { Call } from './call.ts';
import type { Continued } from './continue.ts';
import { type Placement, placementOf } from './placement.ts';
import { needsApproval } from './project.ts';
import { continueTaskOrGroup } from './retry-group.ts';

export interface ContinueRequest extends TermsRequest {
  readonly prompt?: string;
}

export async function parentContinues(
  call: Call,
  request: ContinueRequest,
): Promise<Placement & { how: Continued | 'retried' }> {
  call.settings.requireSound();
  const { id, prompt } = request;
  const known = call.execute((draft) => draft.find(id));
  if (known) call.roles.requireSound(known.agent);
  const terms = await admitTerms(call, request);
  const waits = needsApproval(call, call.parent.workspace);
  return call.execute((draft) => {
    countDispatch(draft, call.origin);
    const { task, how } = continueTaskOrGroup(draft, {
      needsApproval: waits,
      id,
      prompt,
      terms,
      from: 'parent',
      plan: call.origin.plan,
    });
    awaitPlan(draft, task.plan);
    return { ...placementOf(draft, task), how };
  });
}
