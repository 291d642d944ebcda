import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { diffOfTask } from '../../lib/app/views/diff.ts';
import { refOf } from '../../lib/core/model/task.ts';
import { watchStage } from '../../lib/core/stages/flow.ts';
import { until } from '../../testkit/wait.ts';
import { beforeWrites, whenWriting } from '../support/file-calls.ts';
import { Rig } from '../support/rig.ts';
import {
  checking,
  folderOf,
  landed,
  namesInData,
  project,
  textsIn,
  UNCHECKED,
  working,
  workingInPlace,
} from '../support/writers.ts';

const A = { 'a.js': 'a\n' };
const BOTH = { 'a.js': 'a\n', 'b.js': 'b\n' };
const PACKAGE = 'node_modules/x/index.js';
const both = (folder: string) => textsIn(folder, 'a.js', 'b.js');
const UNTOUCHED = ['base\n', 'base\n'];

const journalCloses = (rig: Rig) =>
  until('the journal to close', () => namesInData(rig, 'landings').length === 0);

test('a cancel or a spent budget in the middle of a landing leaves the tree as it was', async (t) => {
  const { repo, rig, parent } = await project(t);
  const stops = {
    cancelled: (draft) => cancel(draft, 'cancelled', 'parent'),
    failed: (draft) => watchStage(draft, refOf(draft.task('failed'))),
  };
  for (const [id, stop] of Object.entries(stops)) {
    const run = await working(parent, id, BOTH, { ...UNCHECKED, budget: { seconds: 5 } });
    whenWriting(repo.path('b.js'), () => {
      rig.clock.jump(5_000);
      parent.execute(stop);
    });
    await run.report();
    await parent.reaches(id, id);
    await journalCloses(rig);
    assert.deepEqual(both(repo.root), UNTOUCHED);
    const { files } = await diffOfTask(rig.app, rig.app.boards.held(parent.id), id);
    assert.deepEqual(files, ['a.js', 'b.js']);
  }
  assert.equal(parent.state('failed'), 'failed over_budget');
});

test('new orders in the middle of a landing take it back, and all of it lands later', async (t) => {
  const { repo, rig, parent } = await project(t);
  const run = await working(parent, 'a', BOTH, UNCHECKED);
  const order = { id: 'a', prompt: 'More', from: 'parent', plan: 'plan' } as const;
  whenWriting(repo.path('b.js'), () => parent.execute((draft) => continueTask(draft, order)));
  await run.report();
  const again = await parent.run('a');
  assert.deepEqual(both(repo.root), UNTOUCHED);
  await again.report();
  await parent.reaches('a', 'done');
  assert.deepEqual(both(repo.root), ['a\n', 'b\n']);
  assert.deepEqual(parent.stages('a'), [
    ['work completed', 'land superseded', 'work completed', 'land landed'],
  ]);
  await journalCloses(rig);
});

test('a landing waits for a ledger that refuses writes, and is taken back if the plugin unloads first', async (t) => {
  const { repo, rig, parent } = await project(t);
  for (const id of ['a', 'b']) {
    const run = await working(parent, id, { [`${id}.js`]: 'new\n' }, UNCHECKED);
    let allow = () => {};
    whenWriting(repo.path(`${id}.js`), () => {
      allow = rig.refuseWrites();
    });
    await run.report();
    await until('the warning', () => rig.warnings.length > 0);
    allow();
    if (id === 'b') await rig.close();
    else {
      await rig.clock.advance(1_000);
      await parent.reaches(id, 'done');
    }
  }
  assert.deepEqual([both(repo.root), namesInData(rig, 'landings')], [['new\n', 'base\n'], []]);
  await (await new Rig(t, {}, { home: rig.home }).open('parent', repo.root)).reaches('b', 'done');
  assert.deepEqual(both(repo.root), ['new\n', 'new\n']);
});

test('an edit that the user saves in the very moment of the landing survives', async (t) => {
  const { repo, parent } = await project(t, {}, { 'b.js': '1\n-\n-\n' });
  const run = await working(parent, 'a', { ...A, 'b.js': 'task\n-\n-\n' }, UNCHECKED);
  whenWriting(repo.path('b.js'), () => appendFileSync(repo.path('b.js'), 'user\n'));
  await run.report();
  await parent.reaches('a', 'done');
  assert.deepEqual(both(repo.root), ['a\n', 'task\n-\n-\nuser\n']);
});

test('an ignored file in the way, or a folder that takes no writes, fails the task and changes nothing', async (t) => {
  const { repo, parent } = await project(t, {}, { 'locked/x': 'base\n' });
  const run = await working(parent, 'a', { ...A, '.gitignore': '', '.env': 'theirs' }, UNCHECKED);
  repo.write({ '.env': 'mine' });
  await run.report();
  const PREFIX = 'The change could not be written to the workspace: ';
  const { reason } = await parent.reaches('a', 'failed');
  assert.match(reason, new RegExp(`^${PREFIX}.env is in the way. .*it must be moved`));
  // Permissions do not bind root, so the refusal is played.
  const stop = beforeWrites((_, [path]) => {
    if (path.startsWith(repo.path('locked/'))) throw new Error('EACCES');
  });
  t.after(stop);
  await (await working(parent, 'b', { ...A, 'locked/x': 'new\n' }, UNCHECKED)).report();
  assert.equal((await parent.reaches('b', 'failed')).reason, `${PREFIX}EACCES`);
  assert.deepEqual([repo.git('status', '--short'), repo.read('.env')], ['', 'mine']);
  stop();
  await parent.continue('b');
  await (await parent.run('b')).report();
  await parent.reaches('b', 'done');
  assert.deepEqual(textsIn(repo.root, 'a.js', 'locked/x'), ['a\n', 'new\n']);
});

test("undoing a task that only stopped git from ignoring the user's file keeps that file", async (t) => {
  const { repo, parent, undo } = await project(t);
  repo.write({ '.env': 'secret' });
  assert.deepEqual((await landed(parent, 'a', { '.gitignore': '' })).changed, ['.gitignore']);
  await undo('a');
  assert.deepEqual([repo.git('status', '--short'), repo.read('.env')], ['', 'secret']);
});

test('text, binary, delete and folder conflicts go back with both sides, and nothing of the merge lands', async (t) => {
  const { repo, parent } = await project(t, {}, { bin: '\0base' });
  const run = await working(parent, 'a', { ...BOTH, bin: '\0task', 'new/x': 'task' }, UNCHECKED);
  repo.write({ 'a.js': 'user\n', bin: '\0user', new: 'user' });
  rmSync(repo.path('b.js'));
  await run.report();
  const second = await parent.run('a');
  const folder = folderOf(second);
  assert.match(second.told, /"in conflict">a\.js, b\.js, bin, new~[0-9a-f]{40}</);
  assert.match(textsIn(folder, 'a.js')[0], /^<{7} \w+\nuser\n={7}\na\n>{7} \w+\n$/);
  const sides = execFileSync('git', ['show', 'HEAD:bin', 'ORIG_HEAD:bin'], { cwd: folder });
  assert.equal(String(sides), '\0user\0task');
  await (await second.write({ bin: '\0both' })).report();
  const third = await parent.run('a');
  assert.match(third.told, /left in:\n.*"in conflict">a\.js, b\.js, new~[0-9a-f]{40}</);
  rmSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.startsWith('new~')),
    ),
  );
  execFileSync('git', ['checkout', '--quiet', 'ORIG_HEAD', '--', 'b.js'], { cwd: folder });
  await (await third.write({ 'a.js': 'both\n' })).report();
  await parent.reaches('a', 'done');
  assert.deepEqual(textsIn(repo.root, 'a.js', 'b.js', 'bin', 'new/x'), [
    'both\n',
    'b\n',
    '\0both',
    'task',
  ]);
});

test('conflicts have five rounds of their own, and then the task fails as conflict', async (t) => {
  const { repo, parent } = await project(t, { maxRework: 0 });
  await parent.dispatch('a', { agent: 'hermes', writes: ['a.js'] });
  for (let round = 0; round <= 5; round += 1) {
    const run = await (await parent.run('a')).write(A);
    repo.write({ 'a.js': `user ${round}\n` });
    await run.report();
  }
  const { cause, reason } = await parent.reaches('a', 'failed');
  assert.deepEqual(
    [cause, reason, repo.read('a.js')],
    [
      'conflict',
      'The change conflicts with the workspace in a.js, after 5 rounds of resolving conflicts.',
      'user 5\n',
    ],
  );
});

test("a finished writer's stand-in works in the asker's checkout, and resumes there after a restart", async (t) => {
  const { repo, rig, parent } = await project(t);
  await landed(parent, 'expert', { 'c.js': 'c\n' });
  const asker = await working(parent, 'a', A, { check: undefined, writes: ['a.js'] });
  await asker.ask();
  await parent.reaches('a', 'waiting');
  await parent.forward('help-1', 'expert');
  const helper = await (await parent.run('a#help-1')).write({ 'b.js': 'b\n' });
  assert.equal(folderOf(helper), folderOf(asker));
  assert.match(helper.told, /<task-result id="expert"/);
  await rig.close();
  const reopened = await new Rig(t, {}, { home: rig.home }).open('parent', repo.root);
  const resumed = await reopened.run('a#help-1');
  assert.deepEqual([both(folderOf(resumed)), both(repo.root)], [['a\n', 'b\n'], UNTOUCHED]);
  await resumed.report();
  await (await reopened.run('a')).report();
  assert.deepEqual((await reopened.reaches('a', 'done')).changed, ['a.js', 'b.js']);
  assert.deepEqual(both(repo.root), ['a\n', 'b\n']);
});

test('a sent-back task goes on from failed work, drops cancelled work, and is undone as a whole', async (t) => {
  const { repo, parent, undo } = await project(t, { maxRework: 0 });
  await (await checking(parent, 'a', A)).exit(1);
  await parent.reaches('a', 'failed');
  await assert.rejects(undo('a'), /nothing to undo/);
  const again = async (files: Record<string, string>) => {
    await parent.continue('a');
    return (await parent.run('a')).write(files);
  };
  const lands = async (files: Record<string, string>) => {
    await (await again(files)).report();
    await (await parent.check()).exit(0);
    await parent.reaches('a', 'done');
  };
  await lands({});
  const dropped = await again({ 'a.js': 'dropped\n', [PACKAGE]: 'dropped' });
  dropped.lingers = true;
  assert.equal(await parent.cancel('a'), 'Done again, with the earlier result: a.');
  assert.equal(parent.task('a').gates, 'check passed');
  const landing = lands({ 'b.js': 'b\n' });
  await until('the next attempt', () => parent.state('a') === 'queued');
  await dropped.report();
  await landing;
  assert.deepEqual(textsIn(repo.root, 'a.js', 'b.js', PACKAGE), ['a\n', 'b\n', undefined]);
  await again({ 'c.js': 'c\n' });
  await parent.dispatch('next', { after: ['a'] });
  assert.equal(await undo('a'), 'Undid a: its change to 2 file(s) is taken back.\nCancelled next.');
  assert.deepEqual([repo.git('status', '--short'), parent.task('a').undone], ['', true]);
  await assert.rejects(undo('a'), /has been undone already/);
  await assert.rejects(parent.continue('a'), /was cancelled, and stays so/);
});

test('an undo that conflicts, meets a writer in place or cannot be stored changes nothing', async (t) => {
  const { repo, rig, parent, undo } = await project(t);
  await landed(parent, 'a', BOTH);
  repo.write({ 'b.js': 'user\n' });
  await assert.rejects(undo('a'), /later changes conflict with it in "b\.js"/);
  repo.write(BOTH);
  const run = await workingInPlace(rig, parent, 'here', {});
  await assert.rejects(undo('a'), /while here works in the tree/);
  await assert.rejects(undo('here'), /Cancel it first/);
  await run.report();
  await until('the plan to end', () => rig.app.ledger.recallPlan(parent.id, 'plan').outcome);
  const allow = rig.refuseWrites();
  await assert.rejects(undo('a'), { code: 'ledger_failed' });
  allow();
  await checking(parent, 'b', { 'c.js': 'c\n' });
  assert.equal(await undo('b'), 'Cancelled b.');
  assert.deepEqual([parent.state('a'), both(repo.root)], ['done', ['a\n', 'b\n']]);
});

test('a checkout that is removed by hand is made again, with its change', async (t) => {
  const { repo, parent } = await project(t);
  const first = await working(parent, 'a', A);
  await first.report();
  const check = await parent.check();
  rmSync(dirname(dirname(folderOf(first))), { recursive: true });
  await check.exit(1);
  await (await (await parent.run('a')).write({ 'b.js': 'b\n' })).report();
  await (await parent.check()).exit(0);
  await parent.reaches('a', 'done');
  assert.deepEqual(both(repo.root), ['a\n', 'b\n']);
});

test("a checkout's folder that is removed during a run does not land as the deletion of every file", async (t) => {
  const { repo, parent } = await project(t);
  const run = await working(parent, 'a', A, UNCHECKED);
  rmSync(folderOf(run), { recursive: true });
  await run.report();
  await parent.reaches('a', 'failed');
  await parent.continue('a');
  const again = await parent.run('a');
  assert.match(again.told, /Your edits since your last pause were lost/);
  await (await again.write(A)).report();
  assert.deepEqual((await parent.reaches('a', 'done')).changed, ['a.js']);
  assert.deepEqual(both(repo.root), ['a\n', 'base\n']);
});

test('a failing setup fails the task before any child starts, and continue runs it again', async (t) => {
  const { repo, parent } = await project(t, { setup: 'prepare' });
  await parent.dispatch('a', { agent: 'hermes', writes: ['a.js'] });
  await (await parent.check('prepare')).exit(3, { stderr: 'No network.' });
  const { cause, reason } = await parent.reaches('a', 'failed');
  assert.deepEqual([cause, parent.started], ['start_failed', []]);
  assert.match(reason, /`prepare` ended with exit code 3\..*\nNo network\.$/);
  await parent.continue('a');
  await (await parent.check('prepare')).exit(0);
  await (await (await parent.run('a')).write(A)).report();
  await parent.reaches('a', 'done');
  assert.equal(repo.read('a.js'), 'a\n');
});

test('of two undos at once, one takes the change back and the other says so', async (t) => {
  const { repo, parent, undo } = await project(t);
  await landed(parent, 'a', A);
  const results = await Promise.allSettled([undo('a'), undo('a')]);
  assert.deepEqual(results.map(({ value, reason }) => value ?? reason.message).sort(), [
    '"a" has been undone already.',
    'Undid a: its change to 1 file(s) is taken back.',
  ]);
  assert.deepEqual(both(repo.root), UNTOUCHED);
});

test('a path into the checkout lands as the path of my project, in a file and in a link', async (t) => {
  const { repo, parent } = await project(t);
  const run = await working(parent, 'a', {});
  const folder = folderOf(run);
  await run.write({ 'paths.txt': `data=${folder}/data\nother=${folder}2\n` });
  symlinkSync(join(folder, 'a.js'), join(folder, 'link'));
  await run.report();
  await (await parent.check()).exit(0);
  await parent.reaches('a', 'done');
  assert.deepEqual(textsIn(repo.root, 'paths.txt'), [`data=${repo.root}/data\nother=${folder}2\n`]);
  assert.equal(readlinkSync(join(repo.root, 'link')), join(repo.root, 'a.js'));
});

test('with parallelChecks off, a check does not pass on my dev server either', async (t) => {
  const { parent } = await project(t, { parallelChecks: false });
  const mine = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  t.after(() => mine.close());
  await once(mine, 'listening');
  const check = `serve & curl localhost:${mine.address().port}`;
  await (await working(parent, 'a', { 'a.js': 'broken' }, { check })).report();
  await (await parent.check()).exit(0);
  assert.match((await parent.reaches('a', 'failed')).reason, /its port was taken/);
});

test('an undo that takes a dependency away names the command for my packages', async (t) => {
  const { parent, undo } = await project(t, {}, { 'package.json': '{}' });
  const run = await working(
    parent,
    'a',
    { 'package.json': '{"dependencies":{"a":"1"}}' },
    UNCHECKED,
  );
  await run.report();
  await parent.reaches('a', 'done');
  assert.match(await undo('a'), /To update the installed packages, run: npm install/);
});

test('a user who saves a file during try after try delays its landing, and fails nothing', async (t) => {
  const { repo, parent } = await project(t, {}, { 'b.js': '1\n-\n-\n' });
  const run = await working(parent, 'a', { 'b.js': 'task\n-\n-\n' }, UNCHECKED);
  let saves = 0;
  const stop = beforeWrites((call, [path]) => {
    const isNewTry = call === 'writeFileSync' && path.endsWith('.none');
    if (isNewTry && ++saves <= 8) appendFileSync(repo.path('b.js'), 'user\n');
  });
  t.after(stop);
  await run.report();
  await parent.reaches('a', 'done');
  assert.equal(repo.read('b.js'), `task\n-\n-\n${'user\n'.repeat(8)}`);
});
