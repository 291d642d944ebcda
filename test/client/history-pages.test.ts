import assert from 'node:assert/strict';
import { test } from 'node:test';
import { foldedPage } from '../../lib/client/history-pages.ts';

test('a group of 2,000 takes one row of the history, and no other task is skipped', async () => {
  const members = Array.from({ length: 1_000 }, (_, index) => [
    { id: `g/${index}`, group: 'g' },
    { id: `g/${index}#review-1`, owner: `g/${index}` },
  ]).flat();
  const all = [{ id: 'g' }, ...members, ...['a', 'b', 'c', 'd'].map((id) => ({ id }))];
  const read = async ({ limit, before = 0 }) => ({
    tasks: all.slice(before, before + limit),
    next: before + limit < all.length ? before + limit : undefined,
  });
  const first = await foldedPage(read, 3);
  const second = await foldedPage(read, 3, first.next);
  assert.deepEqual(
    [first.tasks.map(({ id }) => id), second.tasks.map(({ id }) => id), second.next],
    [['g', 'a', 'b'], ['c', 'd'], undefined],
  );
});
