import { say } from '../contract/messages.ts';
import { named } from '../core/commands/groups.ts';
import { replaceTerms } from '../core/commands/terms.ts';
import type { Draft } from '../core/draft.ts';
import type { Terms } from '../core/events.ts';
import { openParts } from '../core/model/board.ts';
import { hasRun, statusOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { inCommand, inPrompt } from '../core/text/item.ts';
import { requireReachable } from './admission/reach.ts';
import { type Continued, continueTask } from './continue.ts';

/** `continue` for a group: it reaches the tasks that failed, and no others. */
export function continueTaskOrGroup(
  draft: Draft,
  continuation: Parameters<typeof continueTask>[1],
): { task: Task; how: Continued | 'retried' } {
  const group = named(draft, continuation.id);
  const { fanOut } = group;
  if (!fanOut) return continueTask(draft, continuation);
  requireReachable(group);
  const failed = group.tally?.failed ?? [];
  if (failed.length === 0)
    throw new Refusal('wrong_state', say('no.groupFailure', { id: quote(group.id) }), {
      forModel: `No task of ${quote(group.id)} has failed. Continue one by its own id, or post a note for all.`,
    });
  const { prompt, terms } = continuation;
  const termsFor = (item: string): Terms | undefined => {
    const check = terms?.gates?.check && inCommand(terms.gates.check, item, fanOut);
    return terms?.gates ? { ...terms, gates: { ...terms.gates, check } } : terms;
  };
  // Tasks that the group makes later get the new terms, so those that are queued must get them too.
  for (const member of openParts(draft.board, group)) {
    const own = termsFor(member.item ?? '');
    if (own && statusOf(member) === 'queued' && !hasRun(member)) replaceTerms(draft, member, own);
  }
  for (const id of failed) {
    const { item = '' } = draft.task(id);
    continueTask(draft, {
      ...continuation,
      id,
      terms: termsFor(item),
      prompt: prompt && inPrompt(prompt, item),
    });
  }
  if (terms) draft.emit({ type: 'terms_replaced', id: group.id, terms });
  return { task: draft.task(group.id), how: 'retried' };
}
