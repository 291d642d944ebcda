import assert from 'node:assert/strict';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findPlan } from '../../lib/plans/find.ts';
import { reportOn } from '../../lib/plans/report.ts';
import { startPlan } from '../../lib/plans/run.ts';
import { keepAdjustments } from '../../lib/verify/excuses/adjustments.ts';
import { scratch } from '../../testkit/install.ts';
import { countOf } from '../../testkit/session.ts';
import { realProject } from '../support/real-checks.ts';
import { expecting, exporting, modules, shop } from '../support/shop.ts';

const BREAKS_A = { 'a.js': exporting(2) };

for (const [kind, more] of [
  ['a narrow check', { check: 'node --test b.test.js' }],
  ['no check', {}],
  ['a review to come', { review: 'single' }],
] as const)
  test(`a writer with ${kind} that breaks another test does not land`, async (t) => {
    const { does, repo, parent } = await realProject(t, shop());
    const { status, tests } = await does('w', BREAKS_A, more);
    assert.deepEqual(
      [status, tests.broken, repo.read('a.js')],
      ['failed', ['a.test.js > a is right'], exporting(1)],
    );
    await does('next', { 'c.js': '' }, {});
    assert.equal(countOf(await parent.read(), '<project-tests>npm test</project-tests>'), 1);
  });

for (const [name, config, files] of [
  ['my settings', { checks: [] }, {}],
  ["the project's", {}, { '.dsh/sisyphus/settings.yaml': 'checks: []' }],
] as const)
  test(`an empty list of checks in ${name} switches the found tests off`, async (t) => {
    const { does, commands } = await realProject(t, { ...shop(), ...files }, config);
    const { status, proof } = await does('w', BREAKS_A, {});
    assert.deepEqual([status, proof, commands], ['done', 'unverified', []]);
  });

test('the found tests are not dropped for an install of mine that never rests', async (t) => {
  const { does, repo } = await realProject(t, { ...shop(), '.gitignore': 'node_modules' });
  const installs = `echo >> ${repo.path('node_modules/p/index.js')}; false`;
  repo.write({ 'node_modules/p/index.js': '' });
  repo.commit({ 'package.json': JSON.stringify({ scripts: { test: installs } }) });
  const task = await does('w', BREAKS_A, {});
  assert.deepEqual([task.status, repo.read('a.js')], ['failed', exporting(1)]);
  assert.match(JSON.stringify(task), /kept changing/);
});

test('a new test that fails is named and lands, unless an old one went with it', async (t) => {
  const { does, parent } = await realProject(t, shop());
  const added = await does('new', { 'c.js': exporting(1), 'c.test.js': expecting('c', 2) }, {});
  assert.deepEqual([added.status, added.newFailures], ['done', ['c.test.js > c is right']]);
  assert.match(await parent.read(), /new, and failing: c.test.js/);
  const renamed = { ...BREAKS_A, 'a.test.js': null, 'z.test.js': expecting('a', 1) };
  assert.equal((await does('renamed', renamed, {})).status, 'failed');
});

test('an old test that I have just enabled is not taken for a new one that fails', async (t) => {
  const flag = join(scratch('flags'), 'on');
  const { does, repo } = await realProject(t, {
    ...shop(),
    'a.test.js': `try { require('fs').statSync(${JSON.stringify(flag)}); ${expecting('a', 1)} } catch {}`,
  });
  assert.equal((await does('adds', { 'c.js': '' }, {})).status, 'done');
  writeFileSync(flag, '');
  const { status } = await does('breaks', BREAKS_A, {});
  assert.deepEqual([status, repo.read('a.js')], ['failed', exporting(1)]);
});

test('a known failure that I have just mended with chmod excuses no break', async (t) => {
  const { does, repo } = await realProject(t, {
    ...shop(),
    id: '',
    'a.test.js': `require('node:test')('a', () => require('assert').ok((require('fs').statSync('id').mode & 0o77) === 0 && require('./a.js')() === 1));`,
  });
  chmodSync(repo.path('id'), 0o644);
  assert.equal((await does('adds', { 'c.js': '' }, {})).status, 'done');
  chmodSync(repo.path('id'), 0o600);
  const { status } = await does('breaks', BREAKS_A, {});
  assert.deepEqual([status, repo.read('a.js')], ['failed', exporting(1)]);
});

test('a test outside the narrow check that is edited to pass, or made to vanish, gets a review', async (t) => {
  const { does } = await realProject(t, {
    ...shop(),
    'on.js': 'module.exports = true;\n',
    'on.test.js': "require('node:test')('on', { skip: !require('./on.js') }, () => {});\n",
  });
  const check = 'node --test b.test.js';
  const edited = await does('edited', { ...BREAKS_A, 'a.test.js': expecting('a', 2) }, { check });
  assert.deepEqual([edited.status, edited.proof], ['reviewing', 'tests_changed']);
  const vanished = await does('vanished', { 'on.js': 'module.exports = false;\n' }, { check });
  assert.deepEqual([vanished.status, vanished.tests.gone], ['reviewing', ['on.test.js > on']]);
});

for (const [name, script, config] of [
  ['cannot run', 'no-such-runner', {}],
  ['fails before its tests', 'exit 3', {}],
  ['does not finish', 'exec sleep 20 >/dev/null 2>&1', { checkSeconds: 2 }],
] as const)
  test(`a found command that ${name} on the base is dropped once, blocks nothing and vouches for nothing`, async (t) => {
    const { does, parent, commands } = await realProject(t, shop(script), config);
    for (const id of ['one', 'two']) {
      const { status, proof, gates } = await does(id, { [id]: '' }, {});
      assert.deepEqual([status, proof, gates], ['done', 'unverified', 'unverified']);
    }
    assert.equal(countOf(await parent.read(), '<project-tests state="dropped">npm test: it '), 1);
    if (config.checkSeconds) assert.equal(commands.length, 2);
  });

test('a command that fails after its tests on the base too still catches a broken test', async (t) => {
  const { does } = await realProject(t, shop('node --test && exit 3'));
  assert.equal((await does('fine', { 'c.js': '' }, {})).status, 'done');
  assert.equal((await does('bad', BREAKS_A, {})).status, 'failed');
});

test('a change that breaks the test command itself does not get it dropped', async (t) => {
  const { does } = await realProject(t, shop());
  assert.equal((await does('w', shop('no-such-runner'), {})).status, 'failed');
});

test("one change's run is the next one's base", async (t) => {
  const { does, commands } = await realProject(t, shop());
  for (const id of ['one', 'two', 'three']) await does(id, { [id]: '' }, {});
  assert.equal(commands.length, 4);
});

/** All report at once. Returns how often the project's tests ran. */
async function together(t, changes: Record<string, string>[], more = (_: number) => ({})) {
  const project = await realProject(t, shop(), { slots: 12 });
  const { parent, commands, settled } = project;
  const ids = changes.map((_, index) => `w${index}`);
  for (const [index, id] of ids.entries())
    await parent.dispatch(id, { agent: 'hermes', ...more(index) });
  const runs = [];
  for (const [index, id] of ids.entries())
    runs.push(await (await parent.run(id)).write(changes[index]));
  for (const run of runs) await run.report();
  await settled();
  return {
    ...project,
    tasks: ids.map((id) => parent.task(id)),
    suiteRuns: commands.filter((each) => each.includes('npm test')).length,
  };
}

const TWELVE = Array.from({ length: 12 }, (_, index) => modules(`m${index}`));

test('twelve proven writers that are ready together cost two runs of the suite', async (t) => {
  const { tasks, suiteRuns } = await together(t, TWELVE, (index) => ({
    check: `node --test m${index}.test.js`,
  }));
  assert.deepEqual([[...new Set(tasks.map(({ proof }) => proof))], suiteRuns], [['proven'], 2]);
});

test('so do twelve with no check and no test', async (t) => {
  const { tasks, suiteRuns } = await together(
    t,
    TWELVE.map((_, index) => ({ [`m${index}.js`]: exporting(1) })),
  );
  assert.deepEqual(
    [[...new Set(tasks.map(({ gates }) => gates))], suiteRuns],
    [['check passed'], 2],
  );
});

test('in a shared run, a writer with no check is proven by its own test and by no other', async (t) => {
  const { tasks } = await together(t, [modules('m'), { 'n.js': exporting(1) }]);
  assert.deepEqual(
    tasks.map(({ proof, tests }) => [proof, tests.fixed]),
    [
      ['proven', ['m.test.js > m is right']],
      ['unproven', []],
    ],
  );
});

test('of those that are ready together, only the one that breaks a test stays out', async (t) => {
  const changes = Array.from({ length: 8 }, (_, index) =>
    index === 5 ? BREAKS_A : { [`m${index}`]: '' },
  );
  const { tasks, repo } = await together(t, changes);
  assert.deepEqual(
    [tasks.filter(({ status }) => status !== 'done').map(({ id }) => id), repo.read('a.js')],
    [['w5'], exporting(1)],
  );
});

test("a break is not hidden by a neighbour's edit of the test, nor excused as that neighbour's new test", async (t) => {
  const hidden = await together(t, [BREAKS_A, { 'a.test.js': expecting('a', 2) }]);
  assert.equal(hidden.repo.read('a.js'), exporting(1));
  const uses =
    "require('node:test')('c', () => require('node:assert').ok(!require('node:fs').existsSync('bad')));\n";
  const { tasks } = await together(t, [{ 'c.test.js': uses }, { bad: '' }]);
  assert.ok(tasks.some(({ status, newFailures }) => status === 'failed' || newFailures));
});

test("midway steps land, and the project's tests bind their plan at its end", async (t) => {
  const { parent, works, rig, settled } = await realProject(t, shop());
  const outcome = () => reportOn(rig.app, parent.id).outcome;
  await parent.dispatch('step', { agent: 'hermes', midway: true });
  await parent.dispatch('other', { agent: 'hermes', after: ['step'] });
  assert.equal((await works('step', BREAKS_A)).status, 'done');
  assert.equal((await works('other', { c: '' })).status, 'done');
  await settled();
  assert.deepEqual([outcome(), parent.isDue], ['failed', true]);
  assert.match(await parent.read(), /The project's tests fail: npm test\nSuspects: step, other\./);
  await parent.dispatch('mend', { agent: 'hermes' }, 'later');
  await works('mend', { 'a.js': `// Mended.\n${exporting(1)}` });
  await settled();
  assert.deepEqual([outcome(), rig.snapshot(parent.id).parents.parent.needs], ['done', []]);
});

test('a plan file with a check of its own is midway throughout', async (t) => {
  const plan =
    'check: "true"\ntasks: [{ id: x, agent: hermes, prompt: X }, { id: y, agent: hermes, prompt: Y, after: x }]';
  const { parent, works, rig, settled } = await realProject(t, {
    ...shop(),
    '.dsh/sisyphus/plans/move.yml': plan,
  });
  const call = await parent.call();
  await startPlan(call, findPlan(call, 'move'));
  await works('x', BREAKS_A);
  await works('y', { 'a.test.js': expecting('a', 2) });
  await settled();
  assert.equal(reportOn(rig.app, parent.id).outcome, 'done');
  assert.match(await parent.read(), /The final check passed\./);
});

test("a test that was known while another task's check found what it needs still catches a break", async (t) => {
  const needs = `require('assert').ok(process.env.SHOP_SECRET);${expecting('a', 1)}`;
  const { does, parent, repo, rig } = await realProject(t, { ...shop(), 'a.test.js': needs });
  const { runCommand } = parent;
  const repository = await rig.app.repositories.open(repo.root);
  // No sandbox withholds it here, so it is empty.
  process.env.SHOP_SECRET = '';
  t.after(() => delete process.env.SHOP_SECRET);
  parent.runCommand = (...args) =>
    runCommand(...args).finally(() => keepAdjustments(repository, ['SHOP_SECRET']));
  assert.deepEqual((await does('w', BREAKS_A, {})).tests.broken, ['a.test.js > a is right']);
});
