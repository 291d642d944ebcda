/** The lessons of a session's workspace, as the user sees and prunes them. */

import type { StoredLesson } from '../contract/views.ts';
import { Refusal } from '../core/refusal.ts';
import { deleteLesson, listLessons } from '../store/lessons.ts';
import type { App } from './app.ts';
import { workspaceOf } from './sessions.ts';

export async function lessonsOf(app: App, parentId: string): Promise<StoredLesson[]> {
  return listLessons(app.ledger.db, await workspaceOf(app, parentId));
}

export async function forgetLesson(app: App, parentId: string, id: number): Promise<string> {
  if (!deleteLesson(app.ledger.db, await workspaceOf(app, parentId), id)) {
    throw new Refusal('unknown_id', `This workspace has no lesson ${id}. Reload the list.`);
  }
  app.ledger.touch();
  return 'Deleted the lesson.';
}
