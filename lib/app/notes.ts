import type { Note } from '../contract/records.ts';
import { keyOf, type TaskId } from '../contract/vocabulary.ts';
import { named } from '../core/commands/groups.ts';
import type { Draft } from '../core/draft.ts';
import { post, topics, withdraw } from '../core/inbox.ts';
import { LIMITS } from '../core/limits.ts';
import { openParts } from '../core/model/board.ts';
import { traitsOf } from '../core/model/kinds.ts';
import type { StageRef } from '../core/model/stage.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { addressees } from '../core/stages/race.ts';
import { addEvidence } from '../core/stages/record.ts';
import { noteEnvelope } from '../core/text/to-child.ts';
import { requireText } from './admission/text.ts';

function addressee(draft: Draft, id: string): TaskId {
  const task = named(draft, id);
  if (traitsOf(task).isReview) {
    throw new Refusal('not_allowed', `${quote(task.id)} is a review, which takes no notes.`);
  }
  if (task.inbox.length >= LIMITS.inbox) {
    throw new Refusal('over_limit', `${quote(task.id)} has too many unread notices. Omit to.`);
  }
  return task.id;
}

/** A note to a group goes to those of its tasks that are open. */
const readersOf = (draft: Draft, task: Task): Task[] =>
  task.fanOut ? openParts(draft.board, task) : addressees(draft, task);

function countNote(draft: Draft, author: StageRef): void {
  addEvidence(draft, author, 'work', ({ notes = 0 }) => {
    if (notes < LIMITS.notesPerRun) return { notes: notes + 1 };
    throw new Refusal(
      'over_limit',
      `You have posted ${LIMITS.notesPerRun} notes in this run, which is the limit. ` +
        'Put the rest in your report.',
    );
  });
}

/** `author` is absent for the parent's own note. */
export function postNote(
  draft: Draft,
  author: StageRef | undefined,
  text: string,
  to?: string,
): Note {
  requireText('text', text, LIMITS.note);
  if (author) countNote(draft, author);
  const note: Note = {
    id: draft.board.head.revision + 1,
    at: draft.now,
    from: author?.id,
    to: to === undefined || keyOf(to) === 'all' ? undefined : addressee(draft, to),
    text: text.trim(),
  };
  draft.emit({ type: 'note_posted', note });
  if (note.to) {
    for (const { id } of readersOf(draft, draft.task(note.to)))
      post(draft, id, { text: noteEnvelope(note), wake: 'never', topic: topics.note(note.id) });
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

export function deleteNote(draft: Draft, noteId: number): void {
  const note = draft.board.head.notes.find(({ id }) => id === noteId);
  if (!note) throw new Refusal('unknown_id', `There is no note ${noteId}. Reload the list.`);
  for (const { id } of note.to ? readersOf(draft, draft.task(note.to)) : [])
    withdraw(draft, id, topics.note(noteId));
  draft.emit({ type: 'note_deleted', noteId });
}
