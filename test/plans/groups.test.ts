import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { userResumes } from '../../lib/app/user.ts';
import { SHOWN } from '../../lib/core/limits.ts';
import { reportOn } from '../../lib/plans/report.ts';
import { Desk, openLedger } from '../support/desk.ts';
import { Rig } from '../support/rig.ts';
import type { ScriptedParent } from '../support/scripted-parent.ts';
import { BASE, project, textsIn } from '../support/writers.ts';

/** More than are made ahead of those that run. */
const MANY = 75;

const items = (size: number) => Array.from({ length: size }, (_, index) => `item-${index + 1}`);
const group = (size: number, more = {}) => ({ prompt: 'Do {item}', each: items(size), ...more });

async function session(t: TestContext, config = {}) {
  const rig = new Rig(t, { slots: 4, ...config });
  return { rig, parent: await rig.open() };
}

const fails = async (parent: ScriptedParent, id: string) =>
  (await parent.run(id)).end({ kind: 'max_tokens', reason: 'Too long.' });

async function finish(parent: ScriptedParent, from: number, to: number, failing: number[] = []) {
  for (let number = from; number <= to; number += 1) {
    if (failing.includes(number)) await fails(parent, `g/${number}`);
    else await (await parent.run(`g/${number}`)).report('Done. '.repeat(200));
  }
}

const openIn = (rig: Rig) => [...(rig.app.boards.peek('parent')?.tasks.keys() ?? [])];

test('a group waits for its input, tells once, retries only its failures, and then lets its dependant start', async (t) => {
  const { parent } = await session(t);
  await parent.dispatch('input');
  await parent.dispatch('g', group(MANY, { after: ['input'] }));
  await parent.dispatch('next', { after: ['g'] });
  assert.deepEqual(parent.started, ['input']);
  await (await parent.run('input')).report('The facts.');
  await finish(parent, 1, MANY - 1, [2, 72]);
  assert.equal(parent.isDue, false);
  await finish(parent, MANY, MANY);
  await parent.reaches('g', 'failed');
  assert.match(parent.runs.at(-1).told, /The facts\./);
  const notice = await parent.read();
  assert.match(
    notice,
    /73 of 75 done, 2 failed\.\ng\/2 \(item-2\): max_tokens\ng\/72 \(item-72\): max_tokens/,
  );
  assert.ok(notice.length <= 4_000);
  await parent.continue('g');
  for (const id of ['g/2', 'g/72']) await (await parent.run(id)).report();
  assert.match((await parent.run('next')).told, /75 of 75 done/);
  assert.deepEqual(parent.started.slice(MANY + 1), ['g/2', 'g/72', 'next']);
});

test('cancelling a group ends all of it, and whatever waits for it or for one of its tasks', async (t) => {
  const { rig, parent } = await session(t);
  await parent.dispatch('g', group(MANY));
  await parent.dispatch('whole', { after: ['g'] });
  await parent.dispatch('one', { after: ['g/75'] });
  await finish(parent, 1, 1);
  assert.equal(await parent.cancel('g'), 'Cancelled g, whole, one.');
  assert.deepEqual(parent.task('g').progress, { size: MANY, done: 1, failed: 0, cancelled: 74 });
  assert.deepEqual([openIn(rig), reportOn(rig.app, parent.id).tasks.length], [[], MANY + 2]);
});

test('a task of a cancelled group can be sent back, and is counted once', async (t) => {
  const { parent } = await session(t);
  await parent.dispatch('g', group(3));
  await finish(parent, 1, 2, [2]);
  await parent.cancel('g');
  await parent.continue('g/2');
  await finish(parent, 2, 2);
  assert.deepEqual(parent.task('g').progress, { size: 3, done: 2, failed: 0, cancelled: 1 });
});

test('a task of a finished group can help another', async (t) => {
  const { parent } = await session(t);
  await parent.dispatch('g', group(1));
  await finish(parent, 1, 1);
  await parent.reaches('g', 'done');
  await parent.dispatch('asker');
  await (await parent.run('asker')).ask();
  await parent.forward('asker', 'g/1');
  await (await parent.run('g/1')).report('There.');
  assert.match((await parent.run('asker')).told, /There\./);
  assert.deepEqual(parent.task('g').progress, { size: 1, done: 1, failed: 0, cancelled: 0 });
});

test('giving up its last failure lets a group finish, and a retry leaves that task alone', async (t) => {
  const { parent } = await session(t);
  await parent.dispatch('g', group(3));
  await parent.dispatch('next', { after: ['g'] });
  await finish(parent, 1, 3, [1, 2]);
  await parent.reaches('g', 'failed');
  await parent.cancel('g/1');
  await parent.continue('g');
  await fails(parent, 'g/2');
  await parent.reaches('g', 'failed');
  await parent.cancel('g/2');
  assert.match((await parent.run('next')).told, /1 of 3 done, 2 cancelled/);
  assert.deepEqual(parent.started.slice(3), ['g/2', 'next']);
});

test('a group ends when its input is given up midway', async (t) => {
  const { rig, parent } = await session(t, { slots: 1 });
  await parent.dispatch('input', { priority: 'high' });
  await parent.dispatch('g', group(MANY, { after: ['input'] }));
  await (await parent.run('input')).report();
  await parent.continue('input');
  await finish(parent, 1, 1);
  await fails(parent, 'input');
  await parent.cancel('input');
  await parent.reaches('g', 'done');
  assert.match(await parent.read(), /1 of 75 done, 74 cancelled/);
  assert.deepEqual(openIn(rig), []);
});

test('after a restart a group goes on, and no finished task or dropped task runs', async (t) => {
  const { rig, parent } = await session(t);
  await parent.dispatch('g', group(MANY));
  await parent.cancel('g/75');
  await finish(parent, 1, 3);
  await rig.close();
  const reopened = await new Rig(t, { slots: 4 }, { home: rig.home }).open(
    'parent',
    parent.workspace,
  );
  await finish(reopened, 4, MANY - 1);
  const { progress } = await reopened.reaches('g', 'done');
  assert.deepEqual(progress, { size: MANY, done: 74, failed: 0, cancelled: 1 });
  assert.equal(reopened.started.length, 71);
});

test('five failures in a row pause a group and wake the orchestrator, and a new check reaches all that have not run', async (t) => {
  const { parent } = await session(t, { slots: 1 });
  await parent.dispatch('g', group(MANY, { check: 'old {item}' }));
  await finish(parent, 1, 5, [1, 2, 3, 4, 5]);
  assert.deepEqual([parent.isDue, parent.started.length], [true, 5]);
  assert.match(await parent.read(), /Too long\..*paused/s);
  await parent.amend('g', { prompt: 'Be brief', check: 'new {item}' });
  parent.execute(userResumes);
  assert.equal((await parent.run('g/6')).task.gates.check, 'new item-6');
});

test('2,000 items are taken, and more, none or a repeated one are refused', async (t) => {
  const { parent } = await session(t);
  await assert.rejects(parent.dispatch('g', group(2_001)), /A group may have 2000 items/);
  await assert.rejects(
    parent.dispatch('g', { prompt: '{item}', eachFile: '*.js' }),
    /matches no file/,
  );
  await assert.rejects(parent.dispatch('g', group(0, { each: ['a', 'a'] })), /is there twice/);
  await parent.dispatch('g', group(2_000));
  await assert.rejects(parent.dispatch('h', group(501)), /2501 open tasks.*limit is 2500/);
  assert.deepEqual(parent.started, ['g/1', 'g/2', 'g/3', 'g/4']);
});

test('the results of 450 tasks stay within the bound of one message, and a failure among them is shown', () => {
  const desk = new Desk(openLedger(), { slots: 1 });
  for (const id of items(450)) {
    desk.dispatch(id);
    desk.finish(
      desk.startNext(),
      id === 'item-450'
        ? { kind: 'max_tokens', reason: 'Too long.' }
        : { kind: 'completed', text: 'x'.repeat(500) },
    );
  }
  const text = desk.read();
  assert.ok(text.length <= SHOWN.delivery);
  assert.match(text, /Too long\..*Also done, with no room here/s);
  assert.equal(desk.read(), '');
});

test('a group of writers lands each file, and is undone as one', async (t) => {
  const { repo, parent, undo } = await project(t);
  await parent.dispatch('g', {
    agent: 'hermes',
    prompt: '{item}',
    eachFile: '*.js',
    writes: ['{item}'],
  });
  for (const id of ['g/1', 'g/2']) {
    const run = await parent.run(id);
    assert.deepEqual(run.task.writes, [run.task.item]);
    await (await run.write({ [run.task.item]: 'new\n' })).report();
  }
  await parent.reaches('g', 'done');
  assert.deepEqual(textsIn(repo.root, 'a.js', 'b.js'), ['new\n', 'new\n']);
  await undo('g');
  assert.deepEqual(textsIn(repo.root, 'a.js', 'b.js'), [BASE['a.js'], BASE['b.js']]);
});
