import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import {
  checking,
  landed,
  project,
  textsIn,
  UNCHECKED,
  working,
  workingInPlace,
} from '../support/writers.ts';

const A = { 'a.js': 'a\n' };
const B = { 'b.js': 'b\n' };
const both = (folder: string) => textsIn(folder, 'a.js', 'b.js');

const waitsToLand = (parent, id: string) =>
  until(`${id} to wait for its landing`, () => parent.task(id).stage === 'land');

/** Resolves once whatever has asked for the tree's lock so far has had its turn. */
async function afterLandings(rig: Rig, root: string) {
  const repository = await rig.app.repositories.open(root);
  for (let turn = 0; turn < 4; turn += 1) await repository.mark();
}

test('changes of two sessions are checked at the same time, stacked, and only once', async (t) => {
  const { repo, rig, parent } = await project(t);
  const other = await rig.open('other', repo.root);
  const first = await checking(parent, 'a', A);
  const second = await checking(other, 'b', B);
  assert.deepEqual(both(first.directory), ['a\n', 'base\n']);
  assert.deepEqual(both(second.directory), ['a\n', 'b\n']);
  await second.exit(0);
  await waitsToLand(other, 'b');
  assert.deepEqual(both(repo.root), ['base\n', 'base\n']);
  await first.exit(0);
  assert.deepEqual((await other.reaches('b', 'done')).changed, ['b.js']);
  assert.deepEqual(both(repo.root), ['a\n', 'b\n']);
  assert.deepEqual([parent.commands.length, other.commands.length], [1, 1]);
});

test('when the change ahead fails, the one behind is not blamed, and is checked without it', async (t) => {
  const { repo, parent } = await project(t, { maxRework: 0 });
  const first = await checking(parent, 'a', A);
  await (await checking(parent, 'b', B)).exit(1);
  await first.exit(1);
  const again = await parent.check('check b');
  assert.deepEqual(both(again.directory), ['base\n', 'b\n']);
  await again.exit(0);
  await parent.reaches('b', 'done');
  assert.deepEqual(parent.stages('b'), [
    ['work completed', 'check passed', 'prove judged', 'land landed'],
  ]);
  assert.deepEqual(
    [parent.state('a'), both(repo.root)],
    ['failed check_failed', ['base\n', 'b\n']],
  );
});

test('a change that conflicts with one ahead holds up no other, and lands if that one fails', async (t) => {
  const { repo, parent } = await project(t, { maxRework: 0 });
  const first = await checking(parent, 'a', A);
  await (await working(parent, 'b', { 'a.js': 'b\n' })).report();
  const third = await checking(parent, 'c', B);
  assert.deepEqual(both(third.directory), ['a\n', 'b\n']);
  await first.exit(1);
  await (await parent.check('check b')).exit(0);
  await (await parent.check('check c')).exit(0);
  await parent.reaches('c', 'done');
  assert.deepEqual([third.signal.aborted, both(repo.root)], [true, ['b\n', 'b\n']]);
  assert.deepEqual(parent.started, ['a', 'b', 'c']);
});

test("the user's edits during the work and the check survive, and are checked with the change", async (t) => {
  const lines = (...each: string[]) => ({ 'a.js': each.join('\n-\n-\n') });
  const { repo, parent } = await project(t, {}, lines('1', '2', '3'));
  const run = await working(parent, 'a', lines('1', 'task', '3'));
  repo.write(lines('during work', '2', '3'));
  await run.report();
  const check = await parent.check();
  repo.write(lines('during work', '2', 'during check'));
  await check.exit(0);
  const again = await parent.check();
  const merged = lines('during work', 'task', 'during check')['a.js'];
  assert.deepEqual(textsIn(again.directory, 'a.js'), [merged]);
  await again.exit(0);
  await parent.reaches('a', 'done');
  assert.equal(repo.read('a.js'), merged);
});

test('a user who never stops typing delays a landing by three checks, but a landing of another host is always checked', async (t) => {
  const { repo, rig, parent } = await project(t);
  const other = await new Rig(t, {}, { home: rig.home }).open('other', repo.root);
  let check = await checking(parent, 'a', A);
  for (const line of ['1', '2', '3']) {
    repo.write({ 'notes.md': line });
    await check.exit(0);
    check = await parent.check();
  }
  await landed(other, 'b', B);
  await check.exit(0);
  check = await parent.check();
  assert.deepEqual(both(check.directory), ['a\n', 'b\n']);
  repo.write({ 'notes.md': 'latest' });
  await check.exit(0);
  assert.deepEqual((await parent.reaches('a', 'done')).changed, ['a.js']);
  assert.deepEqual([parent.commands.length, repo.read('notes.md')], [5, 'latest']);
});

test('a landing that the ledger rejects leaves nothing, and the change behind is not blamed for it', async (t) => {
  const { repo, rig, parent } = await project(t, { maxRework: 0 });
  const first = await checking(parent, 'a', A);
  await (await checking(parent, 'b', B)).exit(1);
  rig.throwOn((event) => event.type === 'change_landed' && event.id === 'a');
  await first.exit(0);
  await (await parent.check('check b')).exit(0);
  await parent.reaches('b', 'done');
  assert.deepEqual([parent.state('a'), both(repo.root)], ['failed conflict', ['base\n', 'b\n']]);
});

test('a landing waits for a writer in place of another host', async (t) => {
  const { repo, rig, parent } = await project(t);
  const second = new Rig(t, {}, { home: rig.home });
  const other = await second.open('other', repo.root);
  const run = await workingInPlace(second, other, 'here', {});
  await (await working(parent, 'a', A, UNCHECKED)).report();
  await waitsToLand(parent, 'a');
  await afterLandings(rig, repo.root);
  assert.equal(repo.read('a.js'), 'base\n');
  await run.report();
  await other.reaches('here', 'done');
  await rig.clock.advance(2_000);
  await parent.reaches('a', 'done');
});

test("a landing waits until a cancelled writer in place has stopped, and is no part of that one's change", async (t) => {
  const { repo, rig, parent, undo } = await project(t);
  const run = await workingInPlace(rig, parent, 'here', B);
  await (await working(parent, 'a', A, UNCHECKED)).report();
  await waitsToLand(parent, 'a');
  run.lingers = true;
  await parent.cancel('here');
  await assert.rejects(undo('here'), /If it is still stopping, try again/);
  await afterLandings(rig, repo.root);
  await run.report();
  await parent.reaches('a', 'done');
  assert.equal(await undo('here'), 'Undid here: its change to 1 file(s) is taken back.');
  assert.deepEqual(both(repo.root), ['a\n', 'base\n']);
});

for (const when of ['before', 'after'])
  test(`a check that fails on half the work of a writer in place, ${when} that ends, runs again`, async (t) => {
    const { rig, parent } = await project(t, { maxRework: 0 });
    const own = await working(parent, 'a', A);
    const run = await workingInPlace(rig, parent, 'here', { 'b.js': 'half\n' });
    await own.report();
    const check = await parent.check();
    if (when === 'before') await check.exit(1);
    await (await run.write(B)).report();
    await parent.reaches('here', 'done');
    if (when === 'after') await check.exit(1);
    const again = await parent.check();
    assert.deepEqual(both(again.directory), ['a\n', 'b\n']);
    await again.exit(0);
    await parent.reaches('a', 'done');
  });

test('a writer in place starts only when the landings of its session are over', async (t) => {
  const { repo, rig, parent } = await project(t, { slots: 1 });
  const other = await rig.open('other', repo.root);
  const blocker = await workingInPlace(rig, other, 'here', {});
  const check = await checking(parent, 'a', A);
  repo.write(B);
  rig.set({ isolation: 'off' });
  await parent.dispatch('reviewed', { agent: 'hermes', review: 'single' });
  await check.exit(0);
  await waitsToLand(parent, 'a');
  assert.equal(parent.state('reviewed'), 'queued');
  await blocker.report();
  await (await parent.check()).exit(0);
  await (await parent.run('reviewed')).report();
  await (await parent.run('reviewed#review-1-1')).submit();
  await parent.reaches('reviewed', 'done');
  assert.equal(parent.state('a'), 'done');
});

test('a recheck is a check stage of its own, and repeats neither the proof nor the review', async (t) => {
  const { repo, parent } = await project(t);
  await (await checking(parent, 'a', A, { review: 'single' })).exit(0);
  repo.write(B);
  await (await parent.run('a#review-1-1')).submit();
  await (await parent.check()).exit(0);
  await parent.reaches('a', 'done');
  assert.deepEqual(parent.stages('a'), [
    [
      'work completed',
      'check passed',
      'prove judged',
      'review approved',
      'land moved',
      'check passed',
      'land landed',
    ],
  ]);
  assert.deepEqual(parent.inSpares, ['check a']);
});
