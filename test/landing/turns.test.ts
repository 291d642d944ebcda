import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { until } from '../../testkit/wait.ts';
import { shell } from '../support/machine.ts';
import { realProject } from '../support/real-checks.ts';
import { folderOf, landed, project, textsIn, UNCHECKED, working } from '../support/writers.ts';

const ids = (count: number) => Array.from({ length: count }, (_, index) => `w${index}`);

/** Each child does what `edit` gives for the file as it finds it. Returns how many runs there were. */
async function play(parent, names: string[], edit: (id: string, text: string) => string) {
  for (const id of names) await parent.dispatch(id, { agent: 'hermes' });
  for (let played = 0; ; played += 1) {
    const isOver = () => names.every((id) => /done|failed/.test(parent.task(id).status));
    await until('a run', () => parent.runs[played] || isOver());
    const run = parent.runs[played];
    if (!run) return played;
    await run.write({ 'a.js': edit(run.task.id, textsIn(folderOf(run), 'a.js')[0]) });
    await run.report();
  }
}

for (const slots of [4, 12])
  test(`twelve writers of one line in ${slots} slots resolve once at most, and all land`, async (t) => {
    const { parent, repo } = await project(t, { slots });
    const names = ids(12);
    const runs = await play(
      parent,
      names,
      (id, text) => `${[...new Set([...(text.match(/\bw\d+\b/g) ?? []), id])].join(' ')}\n`,
    );
    assert.deepEqual(repo.read('a.js').trim().split(' ').sort(), names.toSorted());
    assert.ok(runs <= 12 + 11, `${runs} runs`);
  });

test('twelve entries in one changelog need no model, and one from the middle can be undone', async (t) => {
  const { parent, repo, undo } = await project(t);
  const names = ids(12);
  assert.equal(await play(parent, names, (id, text) => `${text}${id}\n`), 12);
  assert.match(await parent.read(), /merged by code with both sides kept">a\.js/);
  await undo('w1');
  assert.deepEqual(
    repo.read('a.js').trim().split('\n').sort(),
    ['base', ...names.filter((id) => id !== 'w1')].sort(),
  );
});

test("additions that fail the other task's check go to the author as a conflict, even from another plan", async (t) => {
  const { parent, works, repo } = await realProject(t, { list: 'base\n' });
  await parent.dispatch('a', { agent: 'hermes', check: 'tail -1 list | grep -q a' }, 'one');
  await parent.dispatch('b', { agent: 'hermes' }, 'two');
  await works('a', { list: 'base\na\n' });
  await works('b', { list: 'base\nb\n' });
  assert.match(parent.runs.at(-1).told, /list:1\nbase\n&lt;.*a\n=======\nb\n/s);
  assert.equal(repo.read('list'), 'base\na\n');
  const { status, rework } = await works('b', { list: 'base\nb\na\n' });
  assert.deepEqual([status, rework], ['done', 0]);
});

/** `b` is resolving, and `c` has the same conflict. */
async function twoLosers(t: TestContext) {
  const { rig, parent, repo } = await project(t);
  const [b, c] = [
    await working(parent, 'b', { 'a.js': 'b\n' }, UNCHECKED),
    await working(parent, 'c', { 'a.js': 'c\n' }, UNCHECKED),
  ];
  await landed(parent, 'a', { 'a.js': 'a\n' }, { prompt: 'Make it say a', midway: true });
  await b.report('The whole report.');
  const resolver = await parent.run('b');
  await c.report();
  await parent.reaches('c', 'queued');
  return { rig, parent, repo, resolver };
}

test('a resolver is shown the conflict and whose it is, git shows it too, and its report stands', async (t) => {
  const { parent, resolver } = await twoLosers(t);
  assert.match(resolver.told, /a\.js:1\n&lt;.*\na\n=======\nb\n.*<brief task="a">Make it say a</s);
  assert.match(shell(folderOf(resolver), 'git status --short'), /^UU a\.js$/m);
  await (await resolver.write({ 'a.js': 'a b\n' })).report('Resolved.');
  await (await parent.check('check a')).exit(0);
  assert.equal((await parent.reaches('b', 'done')).result, 'The whole report.\n\nResolved.');
});

test('a change to other files passes those that wait for a resolver', async (t) => {
  const { parent } = await twoLosers(t);
  await landed(parent, 'other', { 'b.js': 'other\n' });
  assert.deepEqual(parent.started, ['b', 'c', 'a', 'b', 'other']);
});

for (const [how, stall] of [
  ['falls silent', ({ rig }) => rig.clock.advance(31_000)],
  ['asks for help', ({ resolver }) => resolver.ask()],
  ['is cancelled', ({ parent }) => parent.cancel('b')],
] as const)
  test(`a resolver that ${how} lets the next one go on`, async (t) => {
    const scene = await twoLosers(t);
    await stall(scene);
    assert.match((await scene.parent.run('c')).told, /in conflict/);
  });

test('a conflict that has gone by its turn needs no model', async (t) => {
  const { parent, repo, resolver } = await twoLosers(t);
  await resolver.write({ 'a.js': 'c\n' });
  await resolver.report();
  await (await parent.check('check a')).exit(0);
  await parent.reaches('c', 'done');
  assert.deepEqual([repo.read('a.js'), parent.started.filter((id) => id === 'c')], ['c\n', ['c']]);
});
