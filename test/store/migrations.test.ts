import assert from 'node:assert/strict';
import { test } from 'node:test';
import { continueTask } from '../../lib/app/continue.ts';
import { apply, workingCopy } from '../../lib/core/apply.ts';
import { emptyBoard } from '../../lib/core/model/board.ts';
import { statusOf } from '../../lib/core/model/task.ts';
import { archiveIdle, restore } from '../../lib/store/archive.ts';
import { FORMAT } from '../../lib/store/format.ts';
import { matchLessons } from '../../lib/store/lessons.ts';
import { MIGRATIONS } from '../../lib/store/migrations.ts';
import { storedReport } from '../../lib/store/reports.ts';
import {
  begin,
  copyOfFixture,
  everythingOf,
  finish,
  openBoards,
} from '../support/stored-boards.ts';

const stored = (value) => JSON.parse(JSON.stringify(value));

async function openSample(t, format: number) {
  const host = openBoards(copyOfFixture(`ledger-${format}`));
  t.after(host.close);
  assert.equal(host.ledger.load('archived'), undefined);
  await restore(host.db, 'archived');
  return host;
}

for (const format of MIGRATIONS.keys().map((index) => index + 1)) {
  for (const parentId of ['current', 'archived']) {
    test(`the ${parentId} parent in a ledger of format ${format} opens whole`, async (t) => {
      const { db, ledger, printed } = await openSample(t, format);
      const { all, inbox, head } = everythingOf(ledger, parentId);
      assert.deepEqual(
        all.map((task) => `${task.id} ${statusOf(task)}`),
        [
          ...['asker waiting', 'asker#help-1 queued', 'writing running', 'later queued'],
          ...['dropped cancelled', 'broken failed', 'gated done', 'gated#review-2-1 done'],
          ...['plain done', 'old-child done'],
        ],
      );
      assert.equal(ledger.recall(parentId, 'child-of-plain').prompt, 'Say "你好"\non two lines');
      assert.equal(ledger.recall(parentId, 'old-child').plan, 'imported');
      assert.match(inbox[0].text, /<task-result id="gated" status="done"/);
      assert.deepEqual([inbox[0].wake, inbox[0].offeredAs], ['plan', 'message-in-doubt']);
      assert.deepEqual(ledger.recallPlan(parentId, inbox[0].plan).failed, ['broken']);
      assert.deepEqual(
        head.notes.map(({ text }) => text),
        ['Use port 8080.'],
      );
      assert.ok(
        matchLessons(db, '/project', 'linter cache').includes('The linter needs a warm cache.'),
      );
      assert.equal(storedReport(db, 'a-review').verdict, 'mergeable');
      assert.deepEqual(printed, []);
    });
  }

  test(`the work in a ledger of format ${format} goes on`, async (t) => {
    const { boards, ledger } = await openSample(t, format);
    boards.hold('current');
    assert.equal(ledger.recall('current', 'writing').outcome.cause, 'interrupted');
    boards.execute('current', (draft) =>
      continueTask(draft, { id: 'old-child', prompt: 'More.', from: 'parent', plan: 'b' }),
    );
    boards.execute('current', begin('asker#help-1'));
    boards.execute('current', finish('asker#help-1'));
    assert.equal(statusOf(ledger.recall('current', 'old-child')), 'queued');
    assert.match(ledger.recall('current', 'asker').inbox.at(-1).text, /Answer to help-1/);
  });

  test(`a parent from format ${format} can be archived again, with every row`, async (t) => {
    const { db, ledger } = await openSample(t, format);
    const everything = () => [
      everythingOf(ledger, 'archived'),
      db.all(`SELECT * FROM format_1_events WHERE parent_id = 'archived' ORDER BY revision`),
    ];
    const before = everything();
    await archiveIdle(db, Number.MAX_SAFE_INTEGER);
    assert.equal(ledger.load('archived'), undefined);
    await restore(db, 'archived');
    assert.deepEqual(everything(), before);
  });
}

// Fails when the core's stored shapes change with no migration and no new sample.
test("the current sample's journal adds up to its rows", async (t) => {
  const { ledger } = await openSample(t, FORMAT);
  const { all, inbox, head, journal } = everythingOf(ledger, 'current');
  const replayed = workingCopy(emptyBoard('current'));
  for (const timed of journal) apply(replayed, timed);
  assert.deepEqual(stored([replayed.head, replayed.inbox]), [head, inbox]);
  for (const task of all) assert.deepEqual(stored(replayed.tasks.get(task.id)), task);
  for (const plan of replayed.plans.values())
    assert.deepEqual(stored(plan), ledger.recallPlan('current', plan.id));
});
