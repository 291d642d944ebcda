import { keyOf, type TaskId } from '../../contract/vocabulary.ts';
import type { Board, Note } from '../board.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../letters.ts';
import { LIMITS, requireText, SHOWN } from '../limits.ts';
import { quote, Refusal } from '../refusal.ts';
import type { Task } from '../task.ts';
import { lines } from '../text/excerpt.ts';
import { noteEnvelope } from '../text/to-child.ts';

/** Reviewers judge on their own, so nothing that an author wrote may reach them this way. */
const readsNotes = ({ purpose }: Task): boolean =>
  purpose.kind === 'work' || purpose.kind === 'helper';

function addressee(draft: Draft, id: string): TaskId {
  const task = draft.task(id);
  if (!readsNotes(task)) {
    throw new Refusal('not_allowed', `${quote(task.id)} is a review, which takes no notes.`);
  }
  if (task.mail.length >= LIMITS.mailPerTask) {
    throw new Refusal('over_limit', `${quote(task.id)} has too many unread messages. Omit to.`);
  }
  return task.id;
}

/** `from` is absent for the parent's own note. */
export function postNote(draft: Draft, from: TaskId | undefined, text: string, to?: string): Note {
  requireText('text', text, LIMITS.note);
  if (from && (draft.task(from).runs.at(-1)?.notes ?? 0) >= LIMITS.notesPerRun) {
    throw new Refusal(
      'over_limit',
      `You have posted ${LIMITS.notesPerRun} notes in this run, which is the limit. ` +
        'Put the rest in your report.',
    );
  }
  const note: Note = {
    id: draft.board.head.revision + 1,
    at: draft.now,
    from,
    to: to === undefined || keyOf(to) === 'all' ? undefined : addressee(draft, to),
    text: text.trim(),
  };
  draft.emit({ type: 'note_posted', note });
  if (note.to) {
    post(draft, note.to, { text: noteEnvelope(note), wake: 'never', topic: topics.note(note.id) });
  }
  return note;
}

export function keepLesson(draft: Draft, workspace: string, text: string): void {
  requireText('text', text, LIMITS.note);
  if (!draft.rules.lessons) {
    throw new Refusal('not_allowed', 'The user has switched lessons off. Call again without keep.');
  }
  const lesson = { layer: 'heuristic', text: text.trim(), about: text } as const;
  draft.emit({ type: 'lesson_learned', workspace, lesson });
}

/** Unseen board notes, oldest first: all that came during the run, or else the newest that fit. */
export function notesFor(board: Board, task: Task): Note[] {
  if (!readsNotes(task)) return [];
  const runningSince = task.status === 'running' ? task.runs.at(-1)?.startedAt : undefined;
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

export function deleteNote(draft: Draft, noteId: number): void {
  const note = draft.board.head.notes.find(({ id }) => id === noteId);
  if (!note) throw new Refusal('unknown_id', `There is no note ${noteId}. Reload the list.`);
  if (note.to) withdraw(draft, note.to, topics.note(noteId));
  draft.emit({ type: 'note_deleted', noteId });
}
