import assert from 'node:assert/strict';
import { test } from 'node:test';
import { undo } from '../../lib/app/undo.ts';
import { diffOfTask } from '../../lib/app/views/diff.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import { folderOf, namesInData, project } from '../support/writers.ts';

test('a winner from before a restart resolves its conflict, lands, and is shown and undone as the task', async (t) => {
  const { repo, rig: first, parent: before } = await project(t);
  await before.dispatch('a', { agent: 'hermes', check: 'test', attempts: 2 });
  await (await before.run('a#try-1')).write({ 'b.js': 'loser\n' });
  const folder = folderOf(await (await before.run('a#try-2')).write({ 'a.js': 'winner\n' }));
  await first.close();

  const rig = new Rig(t, {}, { home: first.home });
  const parent = await rig.open('parent', repo.root);
  await parent.read();
  const [loser, winner] = [await parent.run('a#try-1'), await parent.run('a#try-2')];
  await winner.report();
  const check = await parent.check();
  repo.write({ 'a.js': 'user\n' });
  await check.exit(0);
  const resolving = await parent.run('a');
  assert.deepEqual([folderOf(resolving), loser.stoppedWith?.kind], [folder, 'interrupted']);
  await (await resolving.write({ 'a.js': 'both\n' })).report();
  await (await parent.check()).exit(0);
  const { childId } = await parent.reaches('a', 'done');
  assert.deepEqual([childId, parent.task(childId).id], ['child-of-a#try-2', 'a']);
  assert.deepEqual((await parent.read()).match(/<task-result id=".*?"/g), ['<task-result id="a"']);
  assert.deepEqual([repo.read('a.js'), repo.read('b.js')], ['both\n', 'base\n']);
  await until('the checkouts to be given back', () =>
    namesInData(rig, 'checkouts').every((name) => !name.startsWith('task')),
  );

  const board = rig.app.boards.held(parent.id);
  const { patch } = await diffOfTask(rig.app, board, 'a');
  assert.deepEqual(patch.match(/^[-+]\w+$/gm), ['-user', '+both']);
  await undo(rig.app, board, 'a', 'parent');
  assert.equal(repo.read('a.js'), 'user\n');
});

test('attempts is refused without a gate, and without a checkout', async (t) => {
  const parent = await new Rig(t).open();
  const request = { agent: 'hermes', attempts: 2 };
  await assert.rejects(parent.dispatch('a', request), /needs a check or a review/);
  await assert.rejects(parent.dispatch('a', { ...request, check: 'test' }), /with a checkout/);
});
