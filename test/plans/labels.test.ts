import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { userAccepts, userAsksForCheck } from '../../lib/app/labels.ts';
import { undo } from '../../lib/app/undo.ts';
import { userContinues } from '../../lib/app/user.ts';
import { overviewForUser } from '../../lib/app/views/status.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { reportOn } from '../../lib/plans/report.ts';
import { realProject } from '../support/real-checks.ts';
import { exporting, modules, shop } from '../support/shop.ts';

async function session(t: TestContext, files = { README: '' }, config = {}) {
  const project = await realProject(t, files, config);
  const { rig, parent, settled } = project;
  const view = () => rig.snapshot(parent.id).parents.parent;
  const status = async () => {
    await rig.app.labels.refresh(parent.id);
    return inEnglish(parent.execute((draft) => overviewForUser(rig.app.ledger, draft, 30)));
  };
  const lands = async (id: string, change: object, more: object, plan = id) => {
    rig.clock.jump(1);
    await parent.dispatch(id, { agent: 'hermes', ...more }, plan);
    const task = await project.works(id, change);
    await settled();
    return task;
  };
  const undoes = async (id: string) => {
    const account = await undo(rig.app, rig.app.boards.held(parent.id), id, 'user');
    await settled();
    return inEnglish(account);
  };
  return { ...project, view, status, lands, undoes };
}

const has = (word: string, file = 'list') => ({ check: `grep -q ${word} ${file}` });

for (const [kind, more, change] of [
  ['waits for', { after: ['a'], check: 'test -e b' }, { b: '', list: 'other\n' }],
  ['shares a file with', has('two'), { list: 'two\n' }],
  ['shares a file with, having no check itself,', {}, { list: 'two\n' }],
] as const)
  test(`a change that breaks the check of a task that it ${kind} goes back`, async (t) => {
    const { lands, repo, parent } = await session(t);
    await lands('a', { list: 'one\n' }, has('one'), 'plan');
    assert.equal((await lands('b', change, more, 'plan')).status, 'failed');
    assert.equal(repo.read('list'), 'one\n');
    assert.match(await parent.read(), /That is the check of a\./);
  });

for (const [how, suite] of [
  ['pass', 'true'],
  ['are still running', 'test ! -e b || exec sleep 600'],
])
  test(`so it does while the project's checks ${how}, and the next change lands`, async (t) => {
    const { lands, repo, parent } = await session(t, undefined, { checks: [suite] });
    await lands('a', { list: 'one\n' }, has('one'), 'plan');
    assert.equal((await lands('b', { b: '', list: 'two\n' }, has('two'), 'plan')).status, 'failed');
    assert.match(await parent.read(), /That is the check of a\./);
    assert.equal((await lands('c', { c: '' }, {}, 'plan')).status, 'done');
    assert.equal(repo.read('list'), 'one\n');
  });

test('so does a task that I send back, if it breaks one that was built on it', async (t) => {
  const { lands, works, repo, parent } = await session(t);
  await lands('a', { list: 'one two\n' }, has('one'), 'plan');
  await lands('b', { b: '' }, { after: ['a'], check: 'test -e b && grep -q two list' }, 'plan');
  parent.execute((draft) => userContinues(draft, 'a', 'Shorter'));
  assert.equal((await works('a', { list: 'one\n' })).status, 'failed');
  assert.equal(repo.read('list'), 'one two\n');
});

test("a sibling's check that I have broken myself costs no rework", async (t) => {
  const { lands, repo } = await session(t);
  await lands('a', { list: 'one\n' }, has('one'), 'plan');
  repo.write({ list: 'mine\n' });
  assert.equal((await lands('b', { b: '' }, { after: ['a'] }, 'plan')).status, 'done');
});

test('the runs of checks grow in step with the writers of one file', async (t) => {
  const { parent, works, commands, settled } = await session(t);
  const items = Array.from({ length: 10 }, (_, index) => `item${index}`);
  for (const [index, item] of items.entries())
    await parent.dispatch(item, {
      agent: 'hermes',
      ...has(item),
      after: items.slice(index - 1, index),
    });
  for (const [index, item] of items.entries())
    await works(item, { list: items.slice(0, index + 1).join('\n') });
  await settled();
  const runsOf = (item: string) => commands.filter((each) => each.includes(item)).length;
  assert.ok(
    runsOf('item0') <= 10 && runsOf('item0') === runsOf('item1'),
    String(items.map(runsOf)),
  );
});

test("a later wish lands over an earlier plan's check, whose task is then no longer proven", async (t) => {
  const { lands, parent, rig, view, commands } = await session(t);
  await lands('a', { list: 'one\n' }, has('one'));
  await parent.read();
  assert.equal((await lands('b', { list: 'two\n' }, has('two'))).proof, 'proven');
  assert.deepEqual(
    [parent.task('a').proof, view().needs, reportOn(rig.app, parent.id).outcome],
    ['unproven', [{ kind: 'broken', ids: ['a'], suspects: ['b'] }], 'done'],
  );
  assert.match(await parent.read(), /a: earlier work, and no longer proven/);
  parent.execute(userAccepts);
  commands.length = 0;
  await lands('c', { c: '' }, { check: 'test -e c' });
  assert.deepEqual(
    [view().needs, parent.task('a').proof, commands.join().includes('one')],
    [[], 'unproven', false],
  );
});

test("an earlier task whose tests pass among the project's needs no run of its own", async (t) => {
  const { lands, commands, parent } = await session(t, shop());
  await lands('m', modules('m'), { check: 'node --test m.test.js' });
  commands.length = 0;
  await lands('later', { c: '' }, {});
  assert.deepEqual([commands.length, parent.task('m').proof], [1, 'proven']);
});

test('an undo names what builds on it, and shows the broken tree until that is mended', async (t) => {
  const { lands, undoes, view, status, parent } = await session(t);
  await lands('a', { list: 'one\n' }, has('one'));
  await lands('b', { b: '' }, { after: ['a'], check: 'test -e b && test -e list' });
  await parent.read();
  assert.match(await undoes('a'), /These are done, and build on it: b\./);
  assert.deepEqual([view().summary.landed, parent.isDue], [{ unproven: 1 }, false]);
  assert.match(await status(), /Needs you: your tree fails checks that had passed\. Suspects: a\./);
  await lands('again', { list: 'new\n' }, has('new'));
  assert.deepEqual([view().summary.landed, view().needs], [{ proven: 2 }, []]);
});

test('undoing the fix of a red test breaks nothing', async (t) => {
  const { lands, undoes, view } = await session(t, { ...shop(), 'a.js': exporting(2) });
  await lands('fix', { 'a.js': exporting(1) }, {});
  await lands('other', modules('m'), {});
  await undoes('fix');
  assert.deepEqual([view().needs, view().summary.landed], [[], { proven: 1 }]);
});

test('after my own edit the verdicts are called old, and a check renews them', async (t) => {
  const { lands, repo, status, parent, settled, view } = await session(t, shop());
  const check = async () => {
    parent.execute(userAsksForCheck);
    await settled();
    return status();
  };
  await lands('m', modules('m'), {});
  repo.commit();
  assert.doesNotMatch(await status(), /older/);
  repo.write({ 'a.js': exporting(2) });
  assert.match(await status(), /older than your tree\. \/sisyphus check/);
  assert.match(await check(), /^Needs you: .* Suspects: edits by hand\.(?!.*older)/s);
  repo.write({ 'a.js': exporting(1) });
  assert.match(await check(), /^Nothing needs you\.(?!.*older)/s);
  assert.deepEqual(view().summary.landed, { proven: 1 });
});

test('changes that I stash are no longer in my tree, blame nobody, and come back with it', async (t) => {
  const { lands, repo, status, view } = await session(t, { list: 'zero\n', README: '' });
  await lands('a', { list: 'one\n' }, has('one'));
  await lands('b', { list: 'one two\n' }, has('two'));
  repo.git('stash');
  assert.match(await status(), /b, a: done, but no longer in your tree/);
  await lands('c', { c: '' }, { check: 'test -e c' });
  assert.deepEqual([view().summary.landed, view().needs], [{ proven: 1 }, []]);
  repo.git('stash', 'pop');
  await status();
  assert.deepEqual(view().summary.landed, { proven: 3 });
});

test('an edit of mine beside a change neither hides that it is gone, nor makes it so', async (t) => {
  const { lands, repo, status } = await session(t, { list: 'zero\n', README: '' });
  await lands('a', { list: 'one\n' }, has('one'));
  repo.write({ list: 'one, and more\nmine\n' });
  assert.doesNotMatch(await status(), /no longer in your tree/);
  repo.write({ list: 'zero\nmine\n' });
  assert.match(await status(), /a: done, but no longer in your tree/);
});

test('a change that I discard is no longer in my tree, though git leaves its new file', async (t) => {
  const { lands, repo, status } = await session(t, { list: 'zero\n', README: '' });
  await lands('a', { list: 'one\n', added: '' }, has('one'));
  repo.git('restore', '.');
  assert.match(await status(), /a: done, but no longer in your tree/);
});
