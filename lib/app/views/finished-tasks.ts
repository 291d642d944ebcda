import type { TaskPreview } from '../../contract/views.ts';
import { keyOf, type ParentId } from '../../contract/vocabulary.ts';
import type { Task } from '../../core/model/task.ts';
import type { Ledger } from '../../store/ledger.ts';

const PAGE = 200;

/** A session's finished tasks, newest first, a page at a time. Only the wanted ones are read in full. */
export function* pagesOfFinished(
  ledger: Ledger,
  parentId: ParentId,
  isWanted: (preview: TaskPreview) => boolean,
): Generator<Task[]> {
  let before: number | undefined;
  do {
    const { tasks, next } = ledger.history(parentId, { limit: PAGE, before });
    yield tasks.filter(isWanted).flatMap(({ id }) => ledger.recall(parentId, keyOf(id)) ?? []);
    before = next;
  } while (before !== undefined);
}
