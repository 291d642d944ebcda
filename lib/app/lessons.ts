/** The lessons of a session's workspace, as the user sees and prunes them. */

import type { StoredLesson } from '../contract/views.ts';
import { Refusal } from '../core/refusal.ts';
import { deleteLesson, fingerprintOf, listLessons } from '../store/lessons.ts';
import type { App } from './app.ts';
import { deleteNote } from './notes.ts';
import { workspaceOf } from './sessions.ts';

export async function lessonsOf(app: App, parentId: string): Promise<StoredLesson[]> {
  return listLessons(app.ledger.db, await workspaceOf(app, parentId));
}

/** A kept lesson is also a note in each session that kept it, from where children would still get it. */
function deleteNotesOf({ ledger, boards }: App, workspace: string, { text }: StoredLesson): void {
  const fingerprint = fingerprintOf(text);
  for (const parentId of ledger.parentsIn(workspace)) {
    const { notes = [] } = boards.peek(parentId)?.head ?? {};
    for (const { id } of notes.filter((note) => fingerprintOf(note.text) === fingerprint))
      boards.execute(parentId, (draft) => deleteNote(draft, id));
  }
}

/** Deletes the lesson after its notes, so it stays listed if another host holds a session with one of them. */
export async function forgetLesson(app: App, parentId: string, id: number): Promise<string> {
  const workspace = await workspaceOf(app, parentId);
  const lesson = listLessons(app.ledger.db, workspace).find((each) => each.id === id);
  if (!lesson)
    throw new Refusal('unknown_id', `This workspace has no lesson ${id}. Reload the list.`);
  deleteNotesOf(app, workspace, lesson);
  deleteLesson(app.ledger.db, workspace, id);
  app.ledger.touch();
  return 'Deleted the lesson.';
}
