import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import { confirm, offer, type Reader } from '../core/inbox.ts';
import type { Boards } from './boards.ts';
import type { Inbox } from './ports.ts';

export function inboxOf(boards: Boards, parentId: ParentId, reader: Reader): Inbox {
  return {
    unconfirmed() {
      const board = boards.held(parentId);
      const notices = reader ? board?.tasks.get(keyOf(reader))?.inbox : board?.inbox;
      return [...new Set(notices?.flatMap(({ offeredAs }) => offeredAs ?? []))];
    },
    offer: (messageId) =>
      boards.held(parentId) && boards.execute(parentId, (draft) => offer(draft, reader, messageId)),
    confirm: (messageId) => boards.report(parentId, (draft) => confirm(draft, reader, messageId)),
  };
}
