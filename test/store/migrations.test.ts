import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { apply, workingCopy } from '../../lib/core/apply.ts';
import { emptyBoard } from '../../lib/core/board.ts';
import { continueTask } from '../../lib/core/commands/continue.ts';
import { storedReport } from '../../lib/review/report-store.ts';
import { restore } from '../../lib/store/archive.ts';
import { matchLessons } from '../../lib/store/lessons.ts';
import { MIGRATIONS } from '../../lib/store/migrations.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { begin, everythingOf, finish, openBoards } from '../support/stored-boards.ts';

const stored = (value) => JSON.parse(JSON.stringify(value));

async function openSample(t, format) {
  const directory = scratch('sample');
  cpSync(join(ROOT, `test/fixtures/ledger-${format}`), directory, { recursive: true });
  const host = openBoards(directory);
  t.after(host.close);
  assert.equal(host.ledger.load('archived'), undefined);
  await restore(host.db, 'archived');
  return host;
}

for (const format of MIGRATIONS.keys().map((index) => index + 1)) {
  for (const parentId of ['current', 'archived']) {
    test(`the ${parentId} parent in a ledger of format ${format} opens whole`, async (t) => {
      const { db, ledger, warnings } = await openSample(t, format);
      const { tasks, finished, notices, head, journal } = everythingOf(ledger, parentId);
      const all = [...tasks.map(([, task]) => task), ...finished];
      assert.deepEqual(
        all.map(({ id, status }) => `${id} ${status}`),
        [
          ...['asker waiting', 'asker#help-1 queued', 'writing running', 'later queued'],
          ...['dropped cancelled', 'broken failed', 'gated done', 'gated#review-2-1 done'],
          ...['plain done', 'old-child done'],
        ],
      );
      assert.equal(ledger.recall(parentId, 'child-of-plain').prompt, 'Say "你好"\non two lines');
      assert.match(notices[0].text, /<task-result id="gated" status="done"/);
      assert.equal(notices[0].offeredAs, 'message-in-doubt');
      assert.ok(
        matchLessons(db, '/project', 'linter cache').includes('The linter needs a warm cache.'),
      );
      assert.equal(storedReport(db, 'a-review').verdict, 'mergeable');
      assert.deepEqual(warnings, []);

      // Fails when the core's stored shapes change with no migration.
      const replayed = workingCopy(emptyBoard(parentId));
      for (const stamped of journal) apply(replayed, stamped);
      assert.deepEqual(stored([replayed.head, replayed.notices]), [head, notices]);
      for (const task of all) assert.deepEqual(stored(replayed.tasks.get(task.id)), task);
    });
  }

  test(`the work in a ledger of format ${format} goes on`, async (t) => {
    const { boards, ledger } = await openSample(t, format);
    boards.hold('current');
    assert.equal(ledger.recall('current', 'writing').cause, 'interrupted');
    boards.execute('current', (draft) =>
      continueTask(draft, { id: 'old-child', prompt: 'More.', from: 'parent', batch: 'b' }),
    );
    boards.execute('current', begin('asker#help-1'));
    boards.execute('current', finish('asker#help-1'));
    assert.equal(ledger.recall('current', 'old-child').status, 'queued');
    assert.match(ledger.recall('current', 'asker').mail.at(-1).text, /Answer to help-1/);
  });
}
