import assert from 'node:assert/strict';
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { call } from '../../testkit/model.ts';
import { countOf, type Session } from '../../testkit/session.ts';
import { tamper } from '../support/stored-boards.ts';

/** Gives a session the open work that version 0.1.0 left when it was killed. Returns the path. */
function plantOldLedger(host: WebHost, parent: Session): string {
  const path = join(host.home, 'dsh-sisyphus', 'ledger.db');
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
  copyFileSync(join(ROOT, 'test/fixtures/ledger-1-varied/ledger.db'), path);
  tamper(
    path,
    `UPDATE parents SET id = ?, updated_at = ? WHERE id = 'open-work'`,
    parent.id,
    Date.now(),
  );
  for (const table of ['events', 'tasks', 'notices'])
    tamper(path, `UPDATE ${table} SET parent_id = ? WHERE parent_id = 'open-work'`, parent.id);
  return path;
}

test('work that format 1 left open, in whatever state, goes on after the upgrade', async (t) => {
  const host = await startWeb();
  t.after(() => host.close());
  const parent = await host.open();
  await parent.respond('Hello.');
  await parent.idle();
  await host.kill('SIGTERM');
  const path = plantOldLedger(host, parent);
  await host.boot();
  assert.ok(existsSync(`${path}.format-1`));
  assert.equal((await parent.task('sent-back')).result, 'Earlier result.');

  const working = ['lent', 'borrower', 'waiting', 'sent-back', 'running', 'queued'];
  const [lent, borrower, waiting, sentBack, running, queued] = working.map((id) =>
    parent.child(`Do ${id}`).always(`New from ${id}.`),
  );
  const [single, correctness, tests] = [
    'Review the work',
    'Review as correctness',
    'Review as tests',
  ].map((brief) => parent.child(brief).always(call('submit_review', { findings: [] })));
  await parent.act(call('continue', { id: 'help-2', prompt: 'Port 80.' }));

  const outcomes = [];
  for (const id of [...working, 'checking', 'reviewing', 'deep']) {
    const { gates, result } = await parent.reaches(id, 'done');
    outcomes.push(`${id}: ${result} (${gates})`);
  }
  assert.deepEqual(outcomes, [
    'lent: Own result.\n\nNew from lent. (unverified)',
    ...working.slice(1).map((id) => `${id}: New from ${id}. (unverified)`),
    'checking: To be checked. (check passed)',
    'reviewing: To be reviewed. (single review passed)',
    'deep: To be reviewed in depth. (deep review passed)',
  ]);
  assert.deepEqual(
    [lent, borrower, waiting, sentBack, running, queued, single, tests, correctness].map(
      ({ requests }) => requests.length,
    ),
    [1, 1, 1, 1, 1, 1, 1, 1, 0],
  );
  assert.match(borrower.requests[0].told, /Answer to help-1.*New from lent\./s);
  assert.match(waiting.requests[0].told, /Answer to help-2.*Port 80\./s);
  assert.match(queued.requests[0].told, /New from running\./);
  assert.match((await parent.task('deep#review-1-1')).result, /Neat\./);

  await parent.until('every notice', async () => (await parent.board()).undelivered.length === 0);
  await parent.idle();
  for (const part of ['Not yet told.', 'The host restarted', 'New from queued.', 'To be checked.'])
    assert.equal(countOf(parent.told, part), 1, part);
  assert.deepEqual((await host.rpc('snapshot')).warnings, []);
});
