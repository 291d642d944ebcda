import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { HeadlessRun } from '../../lib/adapters/cli/headless.ts';
import { openUsersCall } from '../../lib/app/call.ts';
import { findPlan } from '../../lib/plans/find.ts';
import { reportOn } from '../../lib/plans/report.ts';
import { startPlan } from '../../lib/plans/run.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';

const PLAN = `tasks:
  - { id: second, agent: EXPLORE, prompt: Two, after: First }
  - { id: first, agent: explore, prompt: One }
`;
const CHECKED = 'check: all\ntasks:\n  - { id: w, agent: hermes, prompt: Write }\n';
const TOO_LONG = { kind: 'max_tokens', reason: 'Too long.' } as const;

async function session(t: TestContext, plan = PLAN, config = {}) {
  const rig = new Rig(t, config);
  const parent = await rig.open();
  writeFiles(parent.workspace, { '.dsh/sisyphus/plans/saved.yml': plan });
  const start = async (name = 'saved') => {
    const call = await parent.call();
    const { placements } = await startPlan(call, findPlan(call, name));
    return placements.map(({ task }) => [task.id, ...task.after].join(' after '));
  };
  const codes: number[] = [];
  const terminal = { out() {}, err() {}, exitWith: (code: number) => void codes.push(code) };
  const headless = new HeadlessRun(rig.app, terminal, () => assert.fail('no event'));
  const command = (goal = '/sisyphus run saved') =>
    headless.begin(parent, goal, new AbortController().signal).then(() => codes);
  const outcome = () => reportOn(rig.app, parent.id).outcome;
  const settled = () =>
    until('every plan to end', () => !rig.app.boards.peek(parent.id).plans.size);
  return { rig, parent, start, command, headless, codes, outcome, settled };
}

test('a plan runs in the order of its dependencies, and a second time under new ids', async (t) => {
  const { start } = await session(t);
  assert.deepEqual(await start(), ['first', 'second after first']);
  assert.deepEqual(await start('Saved.yml'), ['first-2', 'second-2 after first-2']);
});

test("a planner's report is run by the planner's id, once it is done", async (t) => {
  const { parent, start } = await session(t);
  await parent.dispatch('planner');
  await assert.rejects(start('planner'), /Its plan can run once it is done/);
  await (await parent.run('planner')).report(`So:\n\`\`\`yaml\n${PLAN}\`\`\`\nNo risks.`);
  assert.deepEqual(await start('planner'), ['first', 'second after first']);
});

test('all the faults of a plan are named together, and none of it runs', async (t) => {
  const plan = `${PLAN.replace('One', 'One, after: second')}  - { agent: explore, prompt: X, after: none }
  - { agent: explore, prompt: Sound }`;
  const { parent, start } = await session(t, plan);
  await assert.rejects(start(), ({ message }) => {
    assert.deepEqual(message.split('\n').slice(1), [
      'Line 4: after names "none", which is no task.',
      'These wait for each other: "second" (line 2) is after "first" (line 3) is after "second" (line 2).',
    ]);
    return true;
  });
  assert.deepEqual(parent.started, []);
});

test("a failure in the user's own run exits with 3, and does not wake the orchestrator", async (t) => {
  const { parent, command } = await session(t);
  const exited = command();
  await (await parent.run('first')).end(TOO_LONG);
  assert.deepEqual([await exited, parent.isDue], [[3], false]);
});

test('a run that needs approval exits with 4', async (t) => {
  const { parent, command } = await session(t, CHECKED, { approvePlans: true });
  assert.deepEqual([await command(), parent.started], [[4], []]);
});

test('a signal that comes before the run has begun is no success', async (t) => {
  const { headless, codes } = await session(t);
  headless.interrupted('SIGTERM');
  assert.deepEqual(codes, [3]);
});

test('a failure is made good by the same brief, but not by other work with the same check', async (t) => {
  const { parent, outcome } = await session(t);
  const passes = async (id: string, prompt: string) => {
    await parent.dispatch(id, { prompt, check: 'npm test' });
    await (await parent.run(id)).report();
    await (await parent.check()).exit(0);
    await parent.reaches(id, 'done');
  };
  await parent.dispatch('a', { prompt: 'A', check: 'npm test' });
  await (await parent.run('a')).end(TOO_LONG);
  await passes('b', 'B');
  assert.equal(outcome(), 'failed');
  await passes('again', 'A');
  assert.equal(outcome(), 'done');
});

test("a plan's own check counts as failed until it has passed, whatever else ends later", async (t) => {
  const { rig, parent, start, outcome, settled } = await session(t, CHECKED);
  const ends = async (id: string, exitCode?: number) => {
    await (await parent.run(id)).report();
    if (exitCode !== undefined) await (await parent.check('all')).exit(exitCode);
    await settled();
    rig.clock.jump(1);
    return outcome();
  };
  await start();
  assert.equal(await ends('w', 1), 'failed');
  await parent.dispatch('look');
  assert.equal(await ends('look'), 'failed');
  await start();
  assert.equal(await ends('w-2', 0), 'done');
});

test('a final check that cannot run is reported as such, also once its notice is read', async (t) => {
  const { rig, parent, start, settled } = await session(t, CHECKED);
  await start();
  await (await parent.run('w')).report();
  await (await parent.check('all')).fail(new Error('No shell.'));
  await settled();
  await parent.read();
  assert.deepEqual(reportOn(rig.app, parent.id).problems, [
    'The final check could not run: No shell.',
  ]);
});

test('a plan keeps the final check that failed before one that could not run', async (t) => {
  const plan = `check: all
tasks:
  - { id: a, agent: hermes, prompt: One, check: a }
  - { id: b, agent: hermes, prompt: Two, check: b }
`;
  const { rig, parent, start, settled } = await session(t, plan);
  await start();
  for (const id of ['a', 'b']) {
    await (await parent.run(id)).report();
    await (await parent.check(id)).exit(0);
  }
  const [planId] = rig.app.boards.peek(parent.id).plans.keys();
  await (await parent.check('a')).exit(1, { stdout: 'Broken.' });
  await (await parent.check('all')).fail(new Error('No shell.'));
  await settled();
  assert.deepEqual(rig.app.ledger.recallPlan(parent.id, planId).finalFailure, {
    command: 'a',
    ending: 'exit code 1',
    output: 'Broken.',
  });
});

test("a check that a later task broke counts as failed, until a later plan's final check finds it mended", async (t) => {
  const { rig, parent, outcome, settled } = await session(t);
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'hermes', check: id });
  for (const id of ['a', 'b']) {
    await (await parent.run(id)).report();
    await (await parent.check(id)).exit(0);
  }
  await (await parent.check('a')).exit(1);
  await settled();
  const broken = () => rig.app.boards.peek(parent.id).head.broken;
  assert.deepEqual([outcome(), broken()], ['failed', ['a']]);
  rig.clock.jump(1);
  await parent.dispatch('mend', { agent: 'hermes' }, 'later');
  await (await parent.run('mend')).report();
  await (await parent.check('a')).exit(0);
  await settled();
  assert.deepEqual([outcome(), broken()], ['done', undefined]);
});

async function usersRun(t: TestContext, plan: string) {
  const { rig, parent } = await session(t, plan);
  const call = await openUsersCall(rig.app, parent.id);
  await startPlan(call, findPlan(call, 'saved'));
  return parent;
}

const GROUP = 'tasks: [{ id: g, agent: explore, each: [x, y], prompt: "Do {item}" }]';

for (const [open, plan, id, other] of [
  ['dependant', PLAN, 'first', 'second'],
  ['group', GROUP, 'g/1', 'g/2'],
]) {
  test(`the orchestrator is woken for a task of the user's run that it continued while its ${open} was open`, async (t) => {
    const parent = await usersRun(t, plan);
    await (await parent.run(id)).end(TOO_LONG);
    assert.equal(parent.isDue, false);
    await parent.continue(id);
    await (await parent.run(id)).report();
    assert.equal(parent.isDue, false);
    await (await parent.run(other)).report();
    await until('the orchestrator to be woken', () => parent.isDue);
  });
}

test("a failure in the user's run wakes the orchestrator whose own task waits for it", async (t) => {
  const parent = await usersRun(t, PLAN);
  await parent.dispatch('own', { after: ['first'] });
  await (await parent.run('first')).end(TOO_LONG);
  assert.equal(parent.isDue, true);
});

test("a plan's writers share one target, though I switch branches while they are admitted", async (t) => {
  const writer = (id: string) => `  - { id: ${id}, agent: hermes, prompt: Write }\n`;
  const repo = Repository.create({ 'plan.yml': `tasks:\n${writer('a')}${writer('b')}` });
  const rig = new Rig(t);
  const usual = await (await rig.open('parent', repo.root)).call();
  const findTarget = (shadow) =>
    usual.findTarget(shadow).finally(() => repo.git('switch', '--quiet', '-C', 'peek'));
  const { placements } = await startPlan({ ...usual, findTarget }, findPlan(usual, 'plan.yml'));
  assert.deepEqual(
    placements.map(({ task }) => task.target.branch),
    ['main', 'main'],
  );
});
