import type { TaskId } from '../contract/vocabulary.ts';
import type { Board } from './board.ts';
import type { Draft, Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import { advancing } from './schedule.ts';
import type { Letter, Task } from './task.ts';

export const topics = {
  outcome: (id: TaskId): string => `outcome:${id}`,
  help: (id: string): string => `help:${id}`,
  note: (id: number): string => `note:${id}`,
  restart: 'restart',
} as const;

type Contents = Omit<Letter, 'id' | 'at' | 'offeredAs'>;

/** `undefined` addresses the parent. */
export type Reader = TaskId | undefined;

const lettersOf = (draft: Draft, to: Reader): readonly Letter[] =>
  to ? draft.task(to).mail : draft.board.notices;

export function post(draft: Draft, to: Reader, contents: Contents): void {
  const letter = { ...contents, id: `n${draft.board.head.revision}`, at: draft.now };
  draft.emit({ type: 'letter_posted', to, letter });
}

/** Takes back letters that events have overtaken. One that a message carried is left alone. */
export function withdraw(draft: Draft, to: Reader, topic: string): void {
  const letterIds = lettersOf(draft, to)
    .filter((letter) => letter.topic === topic && !letter.offeredAs)
    .map((letter) => letter.id);
  if (letterIds.length > 0) draft.emit({ type: 'letters_withdrawn', to, letterIds });
}

/** Records that `messageId` is about to carry the reader's letters, and returns its text. */
export function offer(draft: Draft, to: Reader, messageId: string): string | undefined {
  const letters = lettersOf(draft, to);
  if (letters.length === 0) return undefined;
  draft.emit({ type: 'letters_offered', to, letterIds: letters.map(({ id }) => id), messageId });
  let room: number = SHOWN.delivery;
  return letters
    .map((letter) => {
      const text = letter.text.length <= room ? letter.text : (letter.line ?? letter.text);
      room -= text.length;
      return text;
    })
    .join('\n\n');
}

/** The reader's log holds `messageId`, so what it carried is delivered for good. */
export function confirm(draft: Draft, to: Reader, messageId: string): void {
  const carried = lettersOf(draft, to).filter((letter) => letter.offeredAs === messageId);
  if (carried.length === 0) return;
  draft.emit({ type: 'letters_delivered', to, letterIds: carried.map(({ id }) => id) });
  if (!to) return;
  const isCarried = (topic: string): boolean => carried.some((letter) => letter.topic === topic);
  const { help } = draft.task(to);
  if (help && isCarried(topics.help(help.id))) draft.emit({ type: 'help_resolved', id: to });
  for (const note of draft.board.head.notes) {
    if (isCarried(topics.note(note.id))) draft.emit({ type: 'note_delivered', noteId: note.id });
  }
}

/** A letter that the child must act on, unlike a note. */
export const isOrder = ({ wake }: Letter): boolean => wake === 'now';

export const hasOrders = (task: Task): boolean => task.mail.some(isOrder);

/** Whether the waiting notices are worth a request to the orchestrator's model. */
export function isParentDue(board: Board, rules: Rules, now: number): boolean {
  if (board.head.muted) return false;
  if (board.notices.some(({ wake }) => wake === 'now')) return true;
  const batched = board.notices.filter(({ wake }) => wake === 'batch');
  if (batched.length === 0) return false;
  const busy = new Set<string | undefined>(advancing(board, rules, now).map(({ batch }) => batch));
  return batched.some(({ batch }) => !busy.has(batch));
}
