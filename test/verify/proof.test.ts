import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import { finding } from '../support/scripted-parent.ts';
import { folderOf, namesInData, textsIn } from '../support/writers.ts';

/** The suite passes if `code` holds the word of each test that is there. */
const TESTS = ['test/a', 'test/b', 'test/c'];
const RED = { code: 'a', 'test/a': 'a', 'test/b': 'b', '.gitignore': '.env\ndist/\n' };
const FIX = { code: 'a b' };

function suiteIn(directory: string) {
  const [code, ...words] = textsIn(directory, 'code', ...TESTS);
  return words.every((word) => word === undefined || code.includes(word)) ? 0 : 1;
}

/** Each run of a check waits for what `answer` gives: an exit code, a result, or never anything. */
function answerChecks(parent, answer: (run) => unknown = ({ directory }) => suiteIn(directory)) {
  const runs = [];
  parent.runCommand = async (command, _seconds, signal, directory = parent.workspace) => {
    const run = { command, signal, directory, isSpare: parent.isExtraRun(directory) };
    runs.push(run);
    const stopped = new Promise((resolve) => signal.addEventListener('abort', () => resolve(null)));
    const given = await Promise.race([answer(run), stopped]);
    const { exitCode, stderr = '' } = given?.stderr ? given : { exitCode: given };
    return { exitCode, ending: `exit code ${exitCode}`, stdout: '', stderr };
  };
  return runs;
}

const never = () => new Promise(() => {});

async function project(t, files: Record<string, string>, answer?: (run) => unknown, folder = '') {
  const repo = Repository.create(files);
  const rig = new Rig(t);
  const parent = await rig.open('parent', join(repo.root, folder));
  return { repo, rig, parent, runs: answerChecks(parent, answer) };
}

/** In a change, `null` deletes a file. */
async function works(parent, id: string, change: object) {
  const run = await parent.run(id);
  for (const [file, text] of Object.entries(change)) {
    if (text === null) rmSync(join(folderOf(run), file));
    else await run.write({ [file]: text });
  }
  await run.report();
}

async function does(parent, id: string, change: object, more = {}) {
  await parent.dispatch(id, { agent: 'hermes', check: 'suite', ...more });
  await works(parent, id, change);
}

const proofOf = async (parent, id: string, status = 'done') =>
  (await parent.reaches(id, status)).proof;

test('a proof takes two more runs, beside the check, in checkouts that are given back', async (t) => {
  const { rig, parent, runs } = await project(t, RED, async ({ directory }) => {
    await until('three runs at once', () => runs.length === 3);
    return suiteIn(directory);
  });
  await does(parent, 'a', { ...FIX, 'test/a': 'a b' });
  assert.deepEqual([await proofOf(parent, 'a'), runs.length], ['proven', 3]);
  await until('the spares to be given back', () =>
    namesInData(rig, 'checkouts').every((name) => name.startsWith('spare')),
  );
});

test('a deleted test is found in a workspace that is a subfolder, and named from there', async (t) => {
  const files = Object.entries(RED).map(([file, text]) => [`tests/app/${file}`, text]);
  const { parent, repo } = await project(t, Object.fromEntries(files), undefined, 'tests/app');
  await does(parent, 'a', { 'test/b': null });
  const reviewer = await parent.run('a#review-1-1');
  assert.equal(reviewer.told.match(/<changes>test\/b<\/changes>/g).length, 2);
  await reviewer.submit(finding('blocking'));
  await works(parent, 'a', { ...FIX, 'test/b': 'b' });
  assert.deepEqual([await proofOf(parent, 'a'), repo.read('tests/app/test/b')], ['proven', 'b']);
});

test('a deleted test is reviewed if the change ahead, which would have mended it, drops out', async (t) => {
  const { parent, runs } = await project(t, RED, ({ command, directory }) =>
    command === 'slow' ? never() : suiteIn(directory),
  );
  await does(parent, 'fix', FIX, { check: 'slow' });
  await until('its check', () => runs.length > 0);
  await does(parent, 'b', { 'test/b': null });
  await until('both runs on top of the fix', () => runs.length === 4);
  await parent.cancel('fix');
  assert.equal(await proofOf(parent, 'b', 'reviewing'), 'tests_changed');
});

test('a change that passes only thanks to the one ahead is unproven, on a run that they share', async (t) => {
  const gate = Promise.withResolvers<void>();
  const { parent, runs } = await project(t, RED, ({ directory }) =>
    gate.promise.then(() => suiteIn(directory)),
  );
  await does(parent, 'fix', FIX);
  await until('its runs', () => runs.length === 2);
  await does(parent, 'b', { other: 'x' });
  await until("the second task's check", () => runs.length === 3);
  gate.resolve();
  const proofs = [await proofOf(parent, 'fix'), await proofOf(parent, 'b')];
  assert.deepEqual([...proofs, runs.length], ['proven', 'unproven', 3]);
});

test('a failure from before the user mended an ignored file proves nothing afterwards', async (t) => {
  const { parent, repo, runs } = await project(t, RED, ({ directory, isSpare }) => {
    if (textsIn(directory, '.env')[0]) return 0;
    return isSpare ? 1 : never();
  });
  await does(parent, 'a', { other: 'x' }, { prove: true });
  await until('the failure without the change', () => runs.length === 2);
  await parent.cancel('a');
  repo.write({ '.env': 'mended' });
  await does(parent, 'b', { other: 'x' });
  assert.equal(await proofOf(parent, 'b'), 'unproven');
});

test('a later attempt cannot drop the test that an earlier one landed', async (t) => {
  const { parent } = await project(t, RED);
  await does(parent, 'a', { code: 'a b c', 'test/c': 'c' });
  assert.equal(await proofOf(parent, 'a'), 'proven');
  await parent.continue('a');
  await works(parent, 'a', { ...FIX, 'test/c': null });
  assert.equal(await proofOf(parent, 'a', 'reviewing'), 'tests_changed');
});

test('a run that times out, is killed, cannot start or finds no test proves nothing', async (t) => {
  const endings = [null, 137, 127, { exitCode: 1, stderr: 'No tests found' }];
  const { parent } = await project(t, RED, ({ command, isSpare }) =>
    isSpare ? endings[Number(command)] : 0,
  );
  for (const id of Object.keys(endings)) {
    await does(parent, `t${id}`, { code: id }, { check: id });
    assert.equal(await proofOf(parent, `t${id}`), 'unproven');
  }
});

test('neither a check nor its proof sees what the child installed or built', async (t) => {
  const seen = [];
  const { parent } = await project(t, RED, ({ directory }) => {
    seen.push(textsIn(directory, 'node_modules/x', 'dist/out'));
    return suiteIn(directory);
  });
  await does(parent, 'a', { ...FIX, 'test/a': 'b', 'node_modules/x': 'x', 'dist/out': 'built' });
  assert.deepEqual((await parent.reaches('a', 'done')).leftBehind, ['dist/out', 'node_modules/x']);
  assert.deepEqual(seen, Array(3).fill([undefined, undefined]));
});

test('the extra runs stop when the work goes back, and when the task is cancelled', async (t) => {
  const { parent, runs } = await project(t, RED, async ({ isSpare }) => {
    if (isSpare || runs.length > 2) return never();
    await until('both runs', () => runs.length === 2);
    return 1;
  });
  const spares = () => runs.filter(({ isSpare }) => isSpare).map(({ signal }) => signal.aborted);
  await does(parent, 'a', { code: 'wrong' });
  await works(parent, 'a', FIX);
  await until('a second proof', () => spares().length === 2);
  assert.deepEqual(spares(), [true, false]);
  await parent.cancel('a');
  assert.deepEqual(spares(), [true, true]);
});

for (const stage of ['check', 'prove']) {
  test(`unloading in the ${stage} stage stops the extra runs, and a restart still finds the deleted test`, async (t) => {
    const { rig, repo, parent, runs } = await project(t, RED, ({ isSpare }) =>
      isSpare || stage === 'check' ? never() : 0,
    );
    await does(parent, 'a', { 'test/b': null });
    await until('both runs', () => runs.length === 2 && parent.task('a').stage === stage);
    await rig.close();
    assert.equal(runs.find(({ isSpare }) => isSpare).signal.aborted, true);
    const again = await new Rig(t, {}, { home: rig.home }).open('parent', repo.root);
    answerChecks(again);
    assert.equal(await proofOf(again, 'a', 'reviewing'), 'tests_changed');
  });
}

test('without a checkout, a pass is unproven and the check runs once', async (t) => {
  const off = await project(t, RED);
  off.rig.set({ isolation: 'off' });
  const outsideGit = await new Rig(t).open();
  const all = [off.runs, answerChecks(outsideGit, () => 0)];
  for (const parent of [off.parent, outsideGit]) {
    await does(parent, 'a', FIX);
    assert.equal(await proofOf(parent, 'a'), 'unproven');
  }
  assert.deepEqual(all.flat().length, 2);
});

test('one glob stands for a list, and replaces the usual names of tests', async (t) => {
  const settings = { '.dsh/sisyphus/settings.yaml': 'tests: ./Code\nchecks: suite' };
  const { parent } = await project(t, { ...RED, ...settings });
  await does(parent, 'a', FIX, { check: undefined });
  assert.equal(await proofOf(parent, 'a', 'reviewing'), 'tests_changed');
});

test('an ignored file that the user replaces as a proof begins is not missing from its checkout', async (t) => {
  const seen = [];
  const { repo, rig, parent } = await project(t, RED, ({ directory, isSpare }) => {
    if (isSpare) seen.push(textsIn(directory, 'dist/old', 'dist/new'));
    return suiteIn(directory);
  });
  repo.write({ 'dist/old': 'built' });
  const { checkouts } = rig.app;
  const borrow = checkouts.borrow.bind(checkouts);
  const replaceFirst = (repository, purpose) => {
    if (purpose === 'proof') renameSync(repo.path('dist/old'), repo.path('dist/new'));
    return borrow(repository, purpose);
  };
  t.mock.method(checkouts, 'borrow', replaceFirst);
  await does(parent, 'a', FIX);
  assert.deepEqual([await proofOf(parent, 'a'), seen], ['proven', [[undefined, 'built']]]);
});
