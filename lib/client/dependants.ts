/** The tasks that would be cancelled together with a given one. */

import type { ParentView } from '../contract/rpc.ts';
import { useHost } from './context.tsx';
import { useFeed } from './feed.ts';

function dependantsOf(
  { active, queue }: Pick<ParentView, 'active' | 'queue'>,
  id: string,
): string[] {
  const waiting = [...queue, ...active.filter(({ progress }) => progress)].filter(
    ({ group, owner, runs }) => !group && !owner && runs.length === 0,
  );
  const byInput = Map.groupBy(
    waiting.flatMap((task) => task.after.map((input) => ({ input, id: task.id }))),
    ({ input }): string => input,
  );
  const found = new Set([id]);
  for (const each of found)
    for (const dependant of byInput.get(each) ?? []) found.add(dependant.id);
  return [...found].slice(1);
}

/** Asks before a task is cancelled or dismissed, and names all that would go with it. */
export function useQuestion(action: 'cancel' | 'dismiss', parentId: string, id: string): string {
  const { t } = useHost();
  const view = useFeed(parentId).parents?.[parentId];
  const ids = view ? dependantsOf(view, id) : [];
  return ids.length > 0
    ? t(`confirm.${action}With`, { ids: ids.join(', ') })
    : t(`confirm.${action}`);
}
