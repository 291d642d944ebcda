import { keyOf } from '../contract/vocabulary.ts';
import { memberId } from '../core/model/group.ts';
import { endGroup } from '../core/stages/gather.ts';
import { type Member, memberOf } from '../core/text/group.ts';
import type { Work } from '../engine/job.ts';
import { pace } from '../system/pace.ts';

/** Reads a group's tasks one by one, since there may be too many for one command. */
export const gatherGroup: Work = async ({ task, ref, parent, ledger, signal }) => {
  const items = task.fanOut?.items ?? [];
  const members: Member[] = [];
  for (const entry of items) {
    await pace();
    const id = memberId(task.id, entry);
    const member = ledger.recall(parent.id, keyOf(id));
    members.push(
      member
        ? memberOf(member, items.length)
        : { id, item: entry.item, status: 'cancelled', result: '' },
    );
  }
  return signal.aborted ? undefined : (draft) => endGroup(draft, ref, members);
};
