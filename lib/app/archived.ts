/** A session that the user has archived in the host, which lets none of its agents take a step. */

import type { Draft } from '../core/draft.ts';
import { openTasks } from '../core/model/board.ts';
import { tell, userStoppedParent } from './user.ts';

/** Changes nothing the second time. The pause is the user's, so it outlasts the archiving. */
export function holdWhileArchived(draft: Draft): void {
  userStoppedParent(draft);
  const { paused } = draft.board.head;
  // A pause over a missing price would end by itself.
  if ((paused && paused !== 'unpriced') || openTasks(draft.board).length === 0) return;
  draft.emit({ type: 'queue_paused', cause: 'user' });
  tell(draft, 'The user archived this session, which paused the queue until they resume it.');
}
