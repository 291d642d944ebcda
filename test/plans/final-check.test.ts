import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { userAsksForCheck } from '../../lib/app/labels.ts';
import { userCancels, userPauses } from '../../lib/app/user.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import type { ScriptedParent } from '../support/scripted-parent.ts';
import { project, textsIn, working } from '../support/writers.ts';

/** Outside git, writers in one plan that have each passed a check. */
async function afterWriters(t: TestContext, ...checks: string[]) {
  const rig = new Rig(t);
  const parent = await rig.open();
  const ids = checks.map((_, index) => 'abcd'[index]);
  for (const [index, id] of ids.entries())
    await parent.dispatch(id, { agent: 'hermes', check: checks[index] });
  for (const id of ids) {
    await (await parent.run(id)).report();
    await (await parent.check()).exit(0);
  }
  return { rig, parent };
}

const commandsOf = (parent: ScriptedParent) => parent.commands.map(({ command }) => command);
const planOf = (rig: Rig) => {
  const { outcome, finalCheck } = rig.app.ledger.recallPlan('parent', 'plan');
  return { outcome, finalCheck };
};
const planEnds = (rig: Rig) => until('the plan to end', () => planOf(rig).outcome);

test("each distinct check runs once more, but not the last writer's, and only then is the orchestrator woken", async (t) => {
  const { rig, parent } = await afterWriters(t, 'x', 'x', 'y', 'y');
  const final = await parent.check();
  assert.deepEqual([final.directory, parent.isDue], [parent.workspace, false]);
  await final.exit(0);
  assert.deepEqual([commandsOf(parent), parent.isDue], [['x', 'x', 'y', 'y', 'x'], true]);
  assert.deepEqual(planOf(rig), { outcome: 'done', finalCheck: 'passed' });
});

test('a final check that a restart cut off runs again, and its failure comes with the results', async (t) => {
  const { rig, parent } = await afterWriters(t, 'x', 'y');
  await parent.check('x');
  await rig.close();
  const next = new Rig(t, {}, { home: rig.home });
  const reopened = await next.open('parent', parent.workspace);
  assert.equal(reopened.isDue, false);
  await (await reopened.check('x')).exit(1, { stdout: 'Broken.' });
  assert.deepEqual((await reopened.read()).split('\n').slice(-5), [
    'The final check failed.',
    'The check of a passed, but fails on the final tree: x',
    'Landed after it: b.',
    '<check-output task="a" ended="exit code 1">Broken.</check-output>',
    'continue the task at fault, or take it back with cancel_work and undo.',
  ]);
  assert.deepEqual(planOf(next), { outcome: 'failed', finalCheck: 'failed' });
});

test('a final check that cannot run blames no task', async (t) => {
  const { parent } = await afterWriters(t, 'x', 'y');
  await (await parent.check('x')).fail(new Error('No shell.'));
  assert.deepEqual((await parent.read()).split('\n').slice(-4), [
    'The final check could not run.',
    'The check of a passed, but could not run on the final tree.',
    '<check-output task="a" ended="not run: No shell."></check-output>',
    'Run it yourself, or tell the user that the final tree is not checked.',
  ]);
});

test('cancelling all stops a final check, and starts none', async (t) => {
  const { rig, parent } = await afterWriters(t, 'x', 'y');
  const { signal } = await parent.check('x');
  const account = inEnglish(parent.execute((draft) => userCancels(draft, 'all')));
  await until('the command to stop', () => signal.aborted);
  assert.equal(account, 'The final check was stopped unfinished.');
  await working(parent, 'c', { 'c.js': '' });
  assert.equal(await parent.cancel('all'), 'Cancelled c.');
  assert.deepEqual(
    [planOf(rig), commandsOf(parent).length],
    [{ outcome: 'done', finalCheck: 'stopped' }, 3],
  );
});

test('a failed writer calls for the final check only if it may have written', async (t) => {
  const { parent } = await afterWriters(t, 'x');
  for (const [id, commands] of [
    ['idle', ['x']],
    ['wrote', ['x', 'x']],
  ] as const) {
    await parent.dispatch(id, { agent: 'hermes' });
    const run = await parent.run(id);
    if (id === 'wrote') await run.write({ 'b.js': '' });
    await run.end({ kind: 'model_error', reason: 'Down.' });
    await until('the commands', () => parent.commands.length >= commands.length);
    assert.deepEqual(commandsOf(parent), commands);
  }
});

test('a final check that waits for a held-up writer does not keep the results back', async (t) => {
  const { rig, parent } = await afterWriters(t, 'x', 'y');
  await parent.check('x');
  await parent.dispatch('other', { agent: 'hermes', review: 'single' }, 'another plan');
  const run = await parent.run('other');
  assert.equal(parent.isDue, false);
  parent.execute(userPauses);
  await run.report();
  await parent.reaches('other', 'reviewing');
  await until('the results to be due', () => parent.isDue);
  assert.equal(planOf(rig).outcome, undefined);
});

test('in git it runs in a spare checkout, only where the tree has moved, and an undo replaces it', async (t) => {
  const { rig, parent, undo } = await project(t);
  const lands = async (id: string, files: Record<string, string>) => {
    await (await working(parent, id, files)).report();
    await (await parent.check(`check ${id}`)).exit(0);
    await parent.reaches(id, 'done');
  };
  parent.exitInSpare = (_, directory) => (textsIn(directory, 'b.js')[0] === 'b\n' ? undefined : 0);
  await lands('a', { 'a.js': 'a\n' });
  const before = parent.inSpares.length;
  await lands('idle', {});
  await planEnds(rig);
  assert.equal(parent.inSpares.length, before);
  await lands('b', { 'b.js': 'b\n' });
  const { signal, directory } = await parent.check('check a');
  assert.deepEqual(textsIn(directory, 'a.js', 'b.js'), ['a\n', 'b\n']);
  await undo('b');
  await planEnds(rig);
  assert.deepEqual(
    [signal.aborted, planOf(rig)],
    [true, { outcome: 'done', finalCheck: 'passed' }],
  );
});

test('undoing the only checked task during the final check ends the plan', async (t) => {
  const { rig, parent, undo } = await project(t, { isolation: 'off' });
  await (await working(parent, 'a', { 'a.js': 'a\n' })).report();
  await (await parent.check()).exit(0);
  await (await working(parent, 'b', { 'b.js': 'b\n' }, { check: undefined })).report();
  await parent.check('check a');
  await undo('a');
  assert.equal(planOf(rig).outcome, 'done');
});

/** In git, writers that have landed in turn. The final check's commands wait for the test. */
async function inFinalCheck(t: TestContext, ids: string, config: object = {}) {
  const { rig, parent } = await project(t, config);
  parent.exitInSpare = (_, directory) => (textsIn(directory, 'last')[0] ? undefined : 0);
  for (const id of [...ids, 'last']) await parent.dispatch(id, { agent: 'hermes', check: id });
  for (const id of [...ids, 'last']) {
    await (await (await parent.run(id)).write({ [id]: id })).report();
    await (await parent.check(id)).exit(0);
    await parent.reaches(id, 'done');
  }
  return { rig, parent, finals: () => commandsOf(parent).slice(ids.length + 1) };
}

test('final checks run side by side, each in a checkout of its own, and two for each slot', async (t) => {
  const { rig, parent, finals } = await inFinalCheck(t, 'abc', { slots: 1 });
  const [a, b] = [await parent.check('a'), await parent.check('b')];
  assert.notEqual(a.directory, b.directory);
  for (const { directory } of [a, b])
    assert.deepEqual(textsIn(directory, 'a', 'b', 'c', 'last'), ['a', 'b', 'c', 'last']);
  await b.exit(0);
  const c = await parent.check('c');
  await c.exit(0);
  assert.equal(parent.isDue, false);
  await a.exit(0);
  await planEnds(rig);
  assert.deepEqual([finals().sort(), planOf(rig).finalCheck], [['a', 'b', 'c'], 'passed']);
});

test("a check that has just passed as the last change's sibling runs again only when I ask", async (t) => {
  const { rig, parent } = await project(t);
  const runs: string[] = [];
  parent.runCommand = async (command, _, __, directory) => {
    if (textsIn(directory, 'c')[0]) runs.push(command);
    return { exitCode: 0, ending: 'exit code 0', stdout: '', stderr: '' };
  };
  for (const id of 'abc')
    await parent.dispatch(id, { agent: 'hermes', check: id, after: id === 'c' ? ['b'] : [] });
  for (const id of 'abc') {
    await (await (await parent.run(id)).write({ [id]: id })).report();
    await parent.reaches(id, 'done');
  }
  await planEnds(rig);
  assert.deepEqual([runs.sort(), planOf(rig).finalCheck], [['a', 'b', 'c'], 'passed']);
  parent.execute(userAsksForCheck);
  await until('the checks', () => runs.length === 6);
  assert.deepEqual(runs.sort(), ['a', 'a', 'b', 'b', 'c', 'c']);
});

test('a final check that fails beside others counts only if it fails alone too', async (t) => {
  const { rig, parent, finals } = await inFinalCheck(t, 'abc');
  const [a, b, c] = [await parent.check('a'), await parent.check('b'), await parent.check('c')];
  await a.exit(1);
  await b.exit(1);
  await c.exit(0);
  await (await parent.check('a')).exit(0);
  await (await parent.check('b')).exit(1, { stdout: 'Alone.' });
  await planEnds(rig);
  assert.deepEqual(finals().sort(), ['a', 'a', 'b', 'b', 'c']);
  assert.deepEqual((await parent.read()).split('\n').slice(-5, -1), [
    'The final check failed.',
    'The check of b passed, but fails on the final tree: b',
    'Landed after it: c, last.',
    '<check-output task="b" ended="exit code 1">Alone.</check-output>',
  ]);
});

test("the project's checks run again together, so that the first can build for the second", async (t) => {
  const { rig, parent } = await project(t, { checks: ['build', 'test'] });
  const built = [];
  parent.runCommand = async (command, _, __, directory) => {
    if (command === 'build') writeFiles(directory, { 'data/out': 'built' });
    if (command === 'test') built.push(...textsIn(directory, 'data/out'));
    return { exitCode: 0, ending: 'exit code 0', stdout: '', stderr: '' };
  };
  await parent.dispatch('a', { agent: 'hermes' });
  rig.set({ checks: [] });
  await parent.dispatch('b', { agent: 'hermes', after: ['a'] });
  for (const id of ['a', 'b']) await (await (await parent.run(id)).write({ [id]: id })).report();
  await planEnds(rig);
  assert.deepEqual([built, planOf(rig).finalCheck], [['built', 'built', 'built'], 'passed']);
});

test('cancelling all stops every final check that runs side by side', async (t) => {
  const { rig, parent } = await inFinalCheck(t, 'ab');
  const checks = [await parent.check('a'), await parent.check('b')];
  parent.execute((draft) => userCancels(draft, 'all'));
  await until('both to stop', () => checks.every(({ signal }) => signal.aborted));
  assert.equal(planOf(rig).finalCheck, 'stopped');
});

test('a final check that mends files makes neither itself nor the next one pass', async (t) => {
  const { parent } = await inFinalCheck(t, 'abc', { slots: 1 });
  const [a, b] = [await parent.check('a'), await parent.check('b')];
  const seenBy = ({ directory }) => textsIn(directory, 'a', 'baseline', '.env');
  writeFiles(a.directory, { a: 'mended', baseline: 'new', '.env': 'ignored' });
  await a.exit(1);
  const c = await parent.check('c');
  assert.deepEqual(seenBy(c), ['a', undefined, undefined]);
  for (const each of [b, c]) {
    writeFiles(each.directory, { a: 'mended', '.env': 'ignored' });
    await each.exit(0);
  }
  assert.deepEqual(seenBy(await parent.check('a')), ['a', undefined, undefined]);
});
