/** Pages of the history in which a group is one row. The server's pages list each of its tasks. */

import type { HistoryPage, HistoryQuery } from '../contract/views.ts';
import { folded } from './groups.ts';

export const LARGEST_PAGE = 500;

type Read = (query: Pick<HistoryQuery, 'limit' | 'before'>) => Promise<HistoryPage>;

export async function foldedPage(read: Read, size: number, before?: number): Promise<HistoryPage> {
  const first = await read({ limit: size, before });
  const tasks = folded(first.tasks);
  let { next } = first;
  while (tasks.length < size && next !== undefined) {
    let page = await read({ limit: LARGEST_PAGE, before: next });
    const surplus = folded(page.tasks)[size - tasks.length];
    // Only the end of a page has a cursor, so one that holds too much is read again, shorter.
    if (surplus) page = await read({ limit: page.tasks.indexOf(surplus), before: next });
    tasks.push(...folded(page.tasks));
    next = page.next;
  }
  return { tasks, next };
}
