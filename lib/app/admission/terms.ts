/** The check, proof and model that `continue` may replace. They pass the same rules as at dispatch. */

import type { TaskRequest } from '../../contract/records.ts';
import { sessionOfChild } from '../../contract/vocabulary.ts';
import { named } from '../../core/commands/groups.ts';
import type { Terms } from '../../core/events.ts';
import type { Gates } from '../../core/model/spec.ts';
import type { Task } from '../../core/model/task.ts';
import { attemptOf } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import type { Call } from '../call.ts';
import { chooseModel, requireRunnable } from './models.ts';
import { requireReachable } from './reach.ts';
import { admitCheck, requireProvable } from './writers.ts';

export interface TermsRequest extends Pick<TaskRequest, 'check' | 'prove' | 'model'> {
  readonly id: string;
}

export async function admitTerms(
  call: Call,
  { id, check, prove, model: name }: TermsRequest,
): Promise<Terms | undefined> {
  if (check === undefined && prove === undefined && name === undefined) return undefined;
  const task = call.execute((draft) => named(draft, id));
  // Before the user is asked to approve a check that would never run.
  requireReachable(task);
  const terms: { gates?: Gates; model?: Task['model'] } = {};
  if (name !== undefined) {
    terms.model = chooseModel(call, name);
    const { childId } = attemptOf(task);
    if (childId && sessionOfChild(childId)?.runner !== terms.model.runner)
      throw new Refusal(
        'bad_argument',
        `${quote(name)} is on another runner than the child of ${quote(task.id)}. Dispatch a new task for it.`,
      );
    await requireRunnable(call, { agent: task.agent, model: terms.model }, task.budget);
  }
  if (check === undefined && prove === undefined) return terms;
  if (task.owner)
    throw new Refusal(
      'bad_argument',
      `${quote(task.id)} is part of ${quote(task.owner)}. Give check and prove to that task.`,
    );
  const gates = {
    ...task.gates,
    check: check ?? task.gates.check,
    prove: (prove ?? task.gates.prove) || undefined,
  };
  requireProvable({ gates, isolated: task.isolated });
  await admitCheck(call, check, task.fanOut);
  return { ...terms, gates };
}
