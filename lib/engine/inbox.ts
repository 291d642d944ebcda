import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import { confirm, offer, type Reader } from '../core/letters.ts';
import type { Boards } from './boards.ts';
import type { Mailbox } from './ports.ts';

export function mailboxOf(boards: Boards, parentId: ParentId, reader: Reader): Mailbox {
  return {
    unconfirmed() {
      const board = boards.held(parentId);
      const letters = reader ? board?.tasks.get(keyOf(reader))?.mail : board?.notices;
      return [...new Set(letters?.flatMap(({ offeredAs }) => offeredAs ?? []))];
    },
    offer: (messageId) =>
      boards.held(parentId) && boards.execute(parentId, (draft) => offer(draft, reader, messageId)),
    confirm: (messageId) => boards.report(parentId, (draft) => confirm(draft, reader, messageId)),
  };
}
