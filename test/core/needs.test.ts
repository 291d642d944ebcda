import assert from 'node:assert/strict';
import { test } from 'node:test';
import { overviewForUser } from '../../lib/app/views/status.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { boardView } from '../../lib/core/views.ts';
import { Desk, openLedger } from '../support/desk.ts';

const ledger = openLedger();
const statusOf = (desk: Desk, limit = 30) =>
  inEnglish(overviewForUser(ledger, desk.draft(), limit));

for (const size of [3, 200])
  test(`a group of ${size} behind a failure is held, and counts as its items`, () => {
    const desk = new Desk(ledger);
    const items = Array.from({ length: size }, (_, at) => ({ number: at + 1, item: `${at}` }));
    const fanOut = { items, shell: 'posix', areFiles: false };
    desk.dispatch('bad');
    desk.dispatch('scan', { kind: 'group', fanOut, after: ['bad'] });
    desk.finish(desk.startNext(), { kind: 'model_error', reason: 'Down.' });
    assert.deepEqual(boardView(desk.board, desk.rules, desk.now).needs, [
      { kind: 'held', id: 'bad', count: size },
    ]);
    assert.deepEqual(statusOf(desk).split('\n'), [
      `Needs you: bad failed, and holds back ${size} task(s). Retry or dismiss it.`,
      `scan (0/${size}): held behind a failure.`,
      'bad: failed.',
    ]);
  });

test('/sisyphus says so when it leaves finished tasks out', () => {
  const desk = new Desk(ledger);
  for (const id of 'abcdefghijklm') {
    desk.dispatch(id);
    desk.finish(desk.startNext());
  }
  assert.deepEqual(statusOf(desk, 12).split('\n'), [
    'Nothing needs you.',
    'm, l, k, j, i, h, g, f, e, d +2: done.',
    'Earlier tasks are in the Orchestration tab, under History.',
  ]);
});
