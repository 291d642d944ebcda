import type { Note } from '../../contract/records.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { SHOWN } from '../limits.ts';
import type { Board } from '../model/board.ts';
import { traitsOf } from '../model/kinds.ts';
import { type Task, timedSince } from '../model/task.ts';
import { lines } from '../text/excerpt.ts';
import { noteEnvelope } from '../text/to-child.ts';

/** The shared notes that a task has not seen, oldest first. Those from before its run are cut to size. */
export function notesFor(board: Board, task: Task): Note[] {
  // Reviewers judge on their own, so nothing that an author wrote may reach them this way.
  if (traitsOf(task).isReview) return [];
  const runningSince = timedSince(task);
  let room: number = SHOWN.notes;
  return board.head.notes
    .filter((note) => note.id > task.notesSeen && !note.to && note.from !== task.id)
    .reverse()
    .filter((note, index) => {
      room -= noteEnvelope(note).length;
      return room >= 0 || index === 0 || note.at > (runningSince ?? Infinity);
    })
    .reverse();
}

export function shareNotes(draft: Draft, task: Task): void {
  const notes = notesFor(draft.board, task);
  const newest = notes.at(-1);
  if (!newest) return;
  draft.emit({ type: 'notes_seen', id: task.id, upTo: newest.id });
  post(draft, task.id, { text: lines(...notes.map(noteEnvelope)), wake: 'never' });
}
