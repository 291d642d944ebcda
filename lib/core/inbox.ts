/** Notices, from their posting to their delivery. */

import type { TaskId } from '../contract/vocabulary.ts';
import type { Draft, Rules } from './draft.ts';
import type { Board } from './model/board.ts';
import type { Notice } from './model/notice.ts';
import { isUnattended } from './model/plan.ts';
import { advancingPlans } from './schedule.ts';
import { inFull, withinBound } from './text/delivery.ts';

export const topics = {
  outcome: (id: TaskId): string => `outcome:${id}`,
  help: (id: string): string => `help:${id}`,
  note: (id: number): string => `note:${id}`,
  restart: 'restart',
  budget: 'budget',
  price: 'price',
  held: 'held',
  holds: 'holds',
  setup: 'setup',
  conflict: 'conflict',
  compaction: 'compaction',
  opening: 'opening',
  finalCheck: 'final-check',
  edit: (id: TaskId): string => `edit:${id}`,
} as const;

type Contents = Omit<Notice, 'id' | 'at' | 'offeredAs'>;

/** `undefined` addresses the parent. */
export type Reader = TaskId | undefined;

const inboxOf = (draft: Draft, to: Reader): readonly Notice[] =>
  to ? draft.task(to).inbox : draft.board.inbox;

export function post(draft: Draft, to: Reader, contents: Contents): void {
  const { plan = '' } = contents;
  const wake = isUnattended(plan) && !draft.findPlan(plan)?.isAwaited ? 'never' : contents.wake;
  const notice = { ...contents, wake, id: `n${draft.board.head.revision}`, at: draft.now };
  draft.emit({ type: 'notice_posted', to, notice });
}

/** Takes back notices that are out of date. One that was offered stays: its reader may have it. */
export function withdraw(draft: Draft, to: Reader, topic: string): void {
  const noticeIds = inboxOf(draft, to)
    .filter((notice) => notice.topic === topic && !notice.offeredAs)
    .map((notice) => notice.id);
  if (noticeIds.length > 0) draft.emit({ type: 'notices_withdrawn', to, noticeIds });
}

/** Records that `messageId` is about to carry the reader's notices, and returns its text. */
export function offer(draft: Draft, to: Reader, messageId: string): string | undefined {
  const notices = inboxOf(draft, to);
  if (notices.length === 0) return undefined;
  const { carried, text } = to ? inFull(notices) : withinBound(notices);
  draft.emit({ type: 'notices_offered', to, noticeIds: carried.map(({ id }) => id), messageId });
  return text;
}

/** The reader's log holds `messageId`, so what it carried is delivered for good. */
export function confirm(draft: Draft, to: Reader, messageId: string): void {
  const carried = inboxOf(draft, to).filter((notice) => notice.offeredAs === messageId);
  if (carried.length === 0) return;
  draft.emit({ type: 'notices_delivered', to, noticeIds: carried.map(({ id }) => id) });
  if (!to) return;
  const isCarried = (topic: string): boolean => carried.some((notice) => notice.topic === topic);
  const { help } = draft.task(to);
  if (help && isCarried(topics.help(help.id))) draft.emit({ type: 'help_resolved', id: to });
  for (const note of draft.board.head.notes) {
    if (isCarried(topics.note(note.id))) draft.emit({ type: 'note_delivered', noteId: note.id });
  }
}

/** Whether the waiting notices are worth a request to the orchestrator's model. */
export function isParentDue(board: Board, rules: Rules, now: number): boolean {
  if (board.head.muted) return false;
  if (board.inbox.some(({ wake }) => wake === 'now')) return true;
  const results = board.inbox.filter(({ wake }) => wake === 'plan');
  if (results.length === 0) return false;
  const busy: ReadonlySet<string | undefined> = advancingPlans(board, rules, now, {
    ifApproved: true,
  });
  return results.some(({ plan }) => !busy.has(plan));
}
