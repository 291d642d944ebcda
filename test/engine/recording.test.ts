import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Rig } from '../support/rig.ts';

async function checking(rig: Rig) {
  const parent = await rig.open();
  await parent.dispatch('a', { check: 'test' });
  await (await parent.run('a')).report();
  return parent;
}

test('while the ledger takes no writes new work is refused, and a result is kept until it does', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const parent = await rig.open();
  for (const id of ['a', 'b']) await parent.dispatch(id);
  const mend = rig.refuseWrites();
  await assert.rejects(parent.dispatch('c'), { code: 'ledger_failed' });
  const run = await parent.run('a');
  run.observer.used({ input: 7, cachedInput: 0, output: 3 });
  await run.report('Kept.');
  await rig.clock.advance(30_000);
  assert.deepEqual([parent.state('a'), parent.started], ['running', ['a']]);
  mend();
  await rig.clock.advance(1_000);
  const { status, result, usage } = parent.task('a');
  assert.deepEqual([status, result, usage.input, usage.output], ['done', 'Kept.', 7, 3]);
  assert.deepEqual(parent.started, ['a', 'b']);
});

test('an unload does not wait for a ledger that takes no writes, and the next plugin recovers', async (t) => {
  const rig = new Rig(t);
  const before = await checking(rig);
  rig.refuseWrites();
  await (await before.check()).exit(0);
  await rig.close();
  const parent = await new Rig(t, {}, { home: rig.home }).open();
  assert.deepEqual(parent.stages('a'), [['work completed', 'check cut_off', 'check open']]);
});

test('a check whose outcome cannot be recorded runs three times, then the task fails with the cause', async (t) => {
  const rig = new Rig(t);
  const parent = await checking(rig);
  rig.throwOn(({ outcome }) => outcome === 'passed');
  for (let launch = 0; launch < 3; launch += 1) await (await parent.check()).exit(0);
  await rig.clock.advance(60_000);
  assert.deepEqual(
    [parent.commands.length, parent.state('a'), parent.task('a').reason, rig.warnings],
    [3, 'failed ambiguous', 'The plugin failed while checking: a bad row', []],
  );
  assert.match(await parent.read(), /<error task="a">The plugin failed while checking: a bad row</);
});

test('a check whose outcome is recorded at the second launch passes', async (t) => {
  const rig = new Rig(t);
  const parent = await checking(rig);
  const mend = rig.throwOn(({ outcome }) => outcome === 'passed');
  await (await parent.check()).exit(0);
  mend();
  await (await parent.check()).exit(0);
  assert.deepEqual(parent.stages('a'), [['work completed', 'check passed']]);
});

test('a child whose outcome cannot be recorded is not paid for twice', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  await parent.dispatch('a');
  rig.throwOn(({ outcome }) => outcome === 'completed');
  await (await parent.run('a')).report();
  await rig.clock.advance(60_000);
  assert.deepEqual(
    [parent.started, parent.state('a'), parent.task('a').reason],
    [['a'], 'failed ambiguous', 'The plugin failed while running: a bad row'],
  );
});

test('when even the failure cannot be recorded, the job stays off and the user is warned until they cancel', async (t) => {
  const rig = new Rig(t);
  const parent = await checking(rig);
  const mend = rig.throwOn(({ type }) => type === 'stage_ended');
  for (let launch = 0; launch < 3; launch += 1) await (await parent.check()).exit(0);
  await parent.dispatch('other');
  await rig.clock.advance(60_000);
  assert.deepEqual(
    [parent.commands.length, parent.state('a'), parent.state('other')],
    [3, 'checking', 'running'],
  );
  assert.deepEqual(rig.warnings, [
    'Task a of session parent is stuck. The plugin failed while checking: a bad row. That could ' +
      'not be recorded either: a bad row. Cancel the task, or restart the host.',
  ]);
  mend();
  await parent.cancel('a');
  assert.deepEqual([parent.state('a'), rig.warnings], ['cancelled', []]);
});
