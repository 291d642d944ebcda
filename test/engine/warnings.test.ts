/** test/store has the warnings about a damaged ledger, and recording.test.ts that of a stuck task. */

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { overviewForUser } from '../../lib/app/views/status.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

const HOUR_MS = 3_600_000;

const readOnly = ({ app }: Rig) =>
  `The ledger ${app.ledger.db.path} failed: attempt to write a readonly database. Nothing was ` +
  'changed. Free some disk space or mend the permissions, then try again.';

async function working(rig: Rig) {
  const parent = await rig.open();
  await parent.dispatch('a');
  return { parent, run: await parent.run('a') };
}

test('a mended settings file clears its warning at the next poll, and the queue goes on', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const { parent, run } = await working(rig);
  await parent.dispatch('b');
  writeFiles(rig.home, { 'settings.yaml': 'slots: many' });
  rig.app.settings.reload();
  await run.report();
  const { seq, warnings } = rig.snapshot();
  assert.deepEqual([warnings.length, parent.started], [1, ['a']]);
  assert.match(warnings[0], /^Bad sisyphus settings in settings\.yaml: slots is "many"/);
  assert.deepEqual(rig.snapshot(undefined, seq), { seq });
  assert.match(
    parent.execute((draft) => overviewForUser(rig.app.ledger, draft, 1))[0].text,
    /^Needs you: your settings/,
  );
  writeFiles(rig.home, { 'settings.yaml': 'slots: 1' });
  assert.deepEqual(rig.snapshot(undefined, seq).warnings, []);
  await settle();
  assert.deepEqual(parent.started, ['a', 'b']);
});

test('a mended role file clears its warning at the next poll', (t) => {
  const file = 'dsh-sisyphus/roles/scribe.md';
  const rig = new Rig(t, {}, { home: writeFiles(scratch('rig'), { [file]: 'Write.' }) });
  const { seq, warnings } = rig.snapshot();
  assert.deepEqual(warnings, [
    `${join(rig.home, file)} was skipped: line 1: it must begin with frontmatter between two lines of ---, in UTF-8. No task starts as "scribe" until it is mended.`,
  ]);
  writeFiles(rig.home, { [file]: '---\ndescription: Writes\naccess: write\n---\nWrite.' });
  assert.deepEqual(rig.snapshot(undefined, seq).warnings, []);
});

test('the warning of an outcome that waits for the ledger is printed once, and clears when it is stored', async (t) => {
  const rig = new Rig(t);
  const { run } = await working(rig);
  const mend = rig.refuseWrites();
  await run.report();
  await rig.clock.advance(10_000);
  const expected = [`Could not record an event of parent: ${readOnly(rig)}`];
  assert.deepEqual([rig.warnings, rig.printed], [expected, expected]);
  mend();
  await rig.clock.advance(1_000);
  assert.deepEqual(rig.warnings, []);
});

test('a trouble that comes back is shown, though nobody looked in between', async (t) => {
  const rig = new Rig(t);
  const { run } = await working(rig);
  const mend = rig.refuseWrites();
  run.observer.used({ input: 1, cachedInput: 0, output: 1 });
  mend();
  await rig.clock.advance(1_000);
  rig.refuseWrites();
  await run.report();
  assert.deepEqual(rig.warnings, [`Could not record an event of parent: ${readOnly(rig)}`]);
});

test('the warning of a queue that cannot start a task clears when it can', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  const mend = rig.throwOn(({ type }) => type === 'stage_started');
  await parent.dispatch('a');
  await rig.clock.advance(10_000);
  assert.deepEqual([rig.warnings, parent.started], [['The queue is waiting: a bad row'], []]);
  mend();
  await rig.clock.advance(1_000);
  assert.deepEqual([rig.warnings, parent.started], [[], ['a']]);
});

test('the warning of a lost event lasts until the work that it concerns has ended', async (t) => {
  const rig = new Rig(t);
  const { run } = await working(rig);
  const mend = rig.throwOn(({ type }) => type === 'usage_recorded');
  run.observer.used({ input: 1, cachedInput: 0, output: 1 });
  await settle();
  mend();
  await run.request();
  assert.deepEqual(rig.warnings, ['Could not record an event of parent: a bad row']);
  await run.report();
  assert.deepEqual(rig.warnings, []);
});

test('the warning of a failed listener clears when it next succeeds', async (t) => {
  const rig = new Rig(t);
  let isBroken = true;
  rig.app.boards.onCommit(() => assert.ok(!isBroken, 'it broke'));
  const { run } = await working(rig);
  assert.deepEqual(rig.warnings, ['A listener failed after a commit: it broke']);
  isBroken = false;
  await run.report();
  assert.deepEqual(rig.warnings, []);
});

test('the warning that another host has a session clears when that host lets go', async (t) => {
  const first = new Rig(t);
  await working(first);
  const second = new Rig(t, {}, { home: first.home });
  const parent = await second.open();
  assert.deepEqual(second.warnings, [
    'Another dsh process is running the tasks of session parent. Use that one, or close it.',
  ]);
  await first.close();
  await second.clock.advance(2_000);
  assert.deepEqual([second.warnings, parent.started], [[], ['a']]);
});

test('the warnings of a session that could not be released or recovered clear when it is', async (t) => {
  const rig = new Rig(t);
  const { parent } = await working(rig);
  const mend = rig.throwOn(({ outcome }) => outcome !== undefined);
  rig.app.engine.detach(parent.id);
  assert.deepEqual(rig.warnings, [
    'Session parent will be recovered when it is next opened: a bad row',
  ]);
  await rig.clock.advance(2_000);
  assert.deepEqual(rig.warnings, ['Could not recover the tasks of parent: a bad row']);
  mend();
  await rig.clock.advance(2_000);
  assert.deepEqual([rig.warnings, parent.state('a')], [[], 'queued']);
});

test("the warning of a broken repository clears at the next writer's run after its repair", async (t) => {
  const rig = new Rig(t, { isolation: 'off' });
  const repo = Repository.create({ a: '1' }).write({ '.git/index': 'damaged' });
  const parent = await rig.open('parent', repo.root);
  await parent.dispatch('a', { agent: 'hermes' });
  await (await parent.run('a')).report();
  await parent.reaches('a', 'done');
  assert.deepEqual(
    rig.warnings.map((text) => text.split(':')[0]),
    [`Changed files in ${repo.root} are not recorded`],
  );
  rmSync(repo.path('.git/index'));
  await parent.continue('a');
  await (await parent.run('a')).write({ b: '2' });
  assert.deepEqual(rig.warnings, []);
});

for (const [folder, trouble] of Object.entries({
  reviews: 'Could not remove the reviewed files',
  snapshots: 'Could not tidy the data directory',
})) {
  test(`the warning that ${folder} could not be tidied clears when they can`, async (t) => {
    const home = writeFiles(scratch('rig'), { [`dsh-sisyphus/${folder}`]: 'not a folder' });
    const path = join(home, 'dsh-sisyphus', folder);
    const rig = new Rig(t, {}, { home });
    await until('the warning', () => rig.warnings.length > 0);
    assert.deepEqual(rig.warnings, [`${trouble}: ENOTDIR: not a directory, scandir '${path}'`]);
    rmSync(path);
    rig.clock.jump(HOUR_MS);
    await rig.clock.advance(0);
    await until('the warning to clear', () => rig.warnings.length === 0);
    assert.equal(rig.printed.length, 1);
  });
}
