import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIMITS, SHOWN } from '../../lib/core/limits.ts';
import { Rig } from '../support/rig.ts';

async function checking(rig: Rig, more: object = {}) {
  const parent = await rig.open();
  await parent.dispatch('a', { check: 'npm test', ...more });
  await (await parent.run('a')).report();
  return { parent, check: await parent.check() };
}

test('a check text is taken up to its limit, and refused when longer or blank', async (t) => {
  const parent = await new Rig(t).open();
  const send = (check: string) => parent.dispatch('a', { check });
  const message = /has 4001 characters; the limit is 4000\. Shorten/;
  await assert.rejects(send('x'.repeat(LIMITS.check + 1)), { code: 'over_limit', message });
  await assert.rejects(send(' \n'), /is empty/);
  await send('x'.repeat(LIMITS.check));
  assert.equal(parent.task('a').check.length, 4_000);
});

test('a failed check goes back to the same child with its output, and a pass makes the task done', async (t) => {
  const { parent, check } = await checking(new Rig(t, { checkSeconds: 30 }));
  assert.deepEqual([check.command, check.seconds], ['npm test', 30]);
  await check.exit(1, { stdout: '1 failing', stderr: 'at <a>' });
  const rework = await parent.run('a');
  assert.equal(
    rework.told,
    'The check failed: npm test\n' +
      '<check-output task="a" ended="exit code 1">1 failing\nat &lt;a&gt;</check-output>\n' +
      'Fix the cause, without weakening the check. If a test or the brief cannot be right, do not work around it: say why with need_help. Then give your whole report again.',
  );
  await rework.report('Mended.');
  await (await parent.check()).exit(0);
  assert.deepEqual(parent.stages('a'), [
    ['work completed', 'check failed', 'work completed', 'check passed'],
  ]);
  assert.equal(
    await parent.read(),
    '<task-result id="a" status="done" gates="check passed">Mended.</task-result>\n<changes task="a" check="npm test"></changes>',
  );
});

test('a check that still fails after maxRework rounds fails the task', async (t) => {
  const { parent, check } = await checking(new Rig(t, { maxRework: 1 }));
  await check.exit(1);
  await (await parent.run('a')).report();
  await (await parent.check()).exit(2);
  assert.deepEqual(
    [parent.state('a'), parent.task('a').reason],
    [
      'failed check_failed',
      'The check `npm test` ended with exit code 2, after 1 round(s) of rework.',
    ],
  );
});

test('a check that cannot run fails the task without rework', async (t) => {
  const { parent, check } = await checking(new Rig(t));
  await check.fail(new Error('no shell'));
  assert.deepEqual(
    [parent.state('a'), parent.task('a').reason, parent.started],
    ['failed check_failed', 'The check could not run: no shell', ['a']],
  );
});

test("a flood on one of a check's streams does not push out the other", async (t) => {
  const { parent, check } = await checking(new Rig(t));
  await check.exit(1, { stdout: 'o'.repeat(99_999), stderr: 'The cause' });
  const [{ output }] = parent.task('a').checks;
  assert.equal(output, `…${'o'.repeat(SHOWN.checkOutput - 9)}\nThe cause`);
});

test('a check is stopped when the time budget runs out', async (t) => {
  const rig = new Rig(t);
  const { parent, check } = await checking(rig, { budget: { seconds: 5 } });
  await rig.clock.advance(4_750);
  assert.equal(check.signal.aborted, false);
  await rig.clock.advance(250);
  assert.deepEqual(
    [check.signal.aborted, parent.state('a'), parent.task('a').reason],
    [
      true,
      'failed over_budget',
      "Reached the task's seconds budget (5 of 5). Its check was stopped unfinished.",
    ],
  );
});

test('cancelling a task stops its check, which then counts for nothing', async (t) => {
  const { parent, check } = await checking(new Rig(t));
  await parent.cancel('a');
  await check.exit(0);
  assert.deepEqual(
    [check.signal.aborted, parent.state('a'), parent.task('a').checks],
    [true, 'cancelled', []],
  );
});
