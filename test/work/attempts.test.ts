import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { type TestContext, test } from 'node:test';
import { Repository } from '../../testkit/repository.ts';
import { Rig } from '../support/rig.ts';

const MODEL_ERROR = { kind: 'model_error', reason: 'Down.', text: 'Half an answer' } as const;
const LAPSED =
  'a is now unverified: its files may have changed since its gates passed. continue runs them again.';

async function inRepository(t: TestContext, isolation = 'auto') {
  const repo = Repository.create({ 'a.js': 'base\n', 'b.js': 'base\n', 'c.js': 'base\n' });
  return { repo, parent: await new Rig(t, { isolation }).open('parent', repo.root) };
}

async function writes(parent, id: string, files: Record<string, string>, report = 'Done.') {
  await (await (await parent.run(id)).write(files)).report(report);
}

/** The writer `a` works in place. It is done, and its check has passed. */
async function checkedWriter(t: TestContext) {
  const { parent } = await inRepository(t, 'off');
  await parent.dispatch('a', { agent: 'hermes', check: 'test' });
  await writes(parent, 'a', { 'a.js': 'good\n' }, 'First result.');
  await (await parent.check()).exit(0);
  await parent.read();
  return parent;
}

async function askedToHelp(t: TestContext) {
  const parent = await checkedWriter(t);
  await parent.dispatch('asker');
  await (await parent.run('asker')).ask();
  await parent.forward('help-1', 'a');
  return { parent, run: await parent.run('a') };
}

const standingOf = ({ status, result, gates, attempts }) => ({
  ...{ status, result, gates },
  standing: attempts.map(({ isStanding }) => isStanding),
});
const FIRST = {
  status: 'done',
  result: 'First result.',
  gates: 'check passed',
  standing: [true, false],
};

test('a done task that is sent back and then cancelled is done again, and its dependant gets its result', async (t) => {
  const parent = await checkedWriter(t);
  await parent.continue('a');
  await parent.dispatch('next', { after: ['a'] });
  assert.equal(await parent.cancel('a'), 'Done again, with the earlier result: a.');
  assert.deepEqual(standingOf(parent.task('a')), FIRST);
  assert.equal(
    (await parent.run('next')).told,
    '<task-result id="a" status="done" gates="check passed" proof="unproven">First result.</task-result>\n' +
      '<changes task="a" check="test">a.js</changes>',
  );
});

test('a sent-back writer that edits before it is cancelled keeps its result, but not its gates', async (t) => {
  const parent = await checkedWriter(t);
  await parent.continue('a');
  await (await parent.run('a')).write({ 'a.js': 'broken\n' });
  assert.equal(await parent.cancel('a'), `Done again, with the earlier result: a.\n${LAPSED}`);
  assert.deepEqual(standingOf(parent.task('a')), { ...FIRST, gates: 'unverified' });
});

test('a later attempt replaces the result only by succeeding', async (t) => {
  const parent = await checkedWriter(t);
  await parent.continue('a');
  await (await parent.run('a')).end(MODEL_ERROR);
  const failed = await parent.reaches('a', 'failed');
  assert.deepEqual(standingOf(failed), { ...FIRST, status: 'failed', gates: undefined });
  await parent.continue('a');
  await (await parent.run('a')).report('Second result.');
  const check = await parent.check();
  assert.equal(parent.task('a').result, 'First result.');
  await check.exit(0);
  assert.deepEqual(standingOf(parent.task('a')), {
    ...FIRST,
    result: 'Second result.',
    standing: [false, false, true],
  });
});

test('a checked writer that edits for another task and then fails no longer claims its check', async (t) => {
  const { parent, run } = await askedToHelp(t);
  await (await run.write({ 'a.js': 'broken\n' })).end(MODEL_ERROR);
  assert.deepEqual(standingOf(await parent.reaches('a', 'done')), {
    ...FIRST,
    gates: 'unverified',
  });
  assert.deepEqual((await parent.read()).split('\n'), [
    'help-1 is still open: a could not answer it, though its own result stands.',
    '<error task="a">Down.</error>',
    LAPSED,
    'Forward the request again, or answer it with continue.',
  ]);
  await parent.continue('a');
  await writes(parent, 'a', { 'a.js': 'good\n' });
  await (await parent.check()).exit(0);
  assert.equal(parent.task('a').gates, 'check passed');
});

test('a checked writer that fails to help without writing keeps its check', async (t) => {
  const { parent, run } = await askedToHelp(t);
  await run.observer.beforeTool(false);
  await run.end(MODEL_ERROR);
  assert.deepEqual(standingOf(await parent.reaches('a', 'done')), FIRST);
});

test('a checked writer that helps is checked again before the asker gets its answer', async (t) => {
  const { parent, run } = await askedToHelp(t);
  await (await run.write({ 'a.js': 'better\n' })).report('The answer.');
  const check = await parent.check();
  assert.equal(parent.state('asker'), 'waiting');
  await check.exit(0);
  assert.match(
    (await parent.run('asker')).told,
    /gates="check passed" proof="unproven" agent="hermes">The answer\.</,
  );
  assert.equal(parent.task('a').result, 'First result.\n\nThe answer.');
});

const changedLines = (text: string) => text.match(/^[-+]\w+$/gm);

for (const [review, reviewers] of Object.entries({
  single: [''],
  deep: ['#correctness-1', '#tests-1', '#requirements-1'],
})) {
  test(`a continued task's files and its ${review} review's diff start at this attempt`, async (t) => {
    const { parent, repo } = await inRepository(t);
    const approve = async (round: number) => {
      const runs = [];
      for (const seat of reviewers) runs.push(await parent.run(`a#review-${round}-1${seat}`));
      for (const run of runs) await run.submit();
      await parent.reaches('a', 'done');
      return runs[0].told;
    };
    await parent.dispatch('a', { agent: 'hermes', review });
    await writes(parent, 'a', { 'a.js': 'first\n', 'b.js': 'first\n' });
    await approve(1);
    repo.write({ 'a.js': 'others\n', 'b.js': 'others\n', 'c.js': 'others\n' });
    await parent.continue('a');
    await writes(parent, 'a', { 'a.js': 'second\n' });
    assert.deepEqual(changedLines(await approve(2)), ['-others', '+second']);
    assert.deepEqual(
      parent.task('a').attempts.map(({ changed }) => changed),
      [['a.js', 'b.js'], ['a.js']],
    );
  });

  test(`a ${review} review sees what a failed attempt left, and not what others did since`, async (t) => {
    const { parent, repo } = await inRepository(t);
    await parent.dispatch('a', { agent: 'hermes', review });
    await (await (await parent.run('a')).write({ 'a.js': 'first\n' })).end(MODEL_ERROR);
    await parent.reaches('a', 'failed');
    repo.write({ 'b.js': 'others\n', 'c.js': 'others\n' });
    await parent.continue('a');
    await writes(parent, 'a', { 'b.js': 'second\n' });
    const { told } = await parent.run(`a#review-2-1${reviewers[0]}`);
    assert.deepEqual(changedLines(told), ['-base', '+first', '-others', '+second']);
  });
}

test('a stray file of a writer in place is flagged until it is as the task found it', async (t) => {
  const { parent, repo } = await inRepository(t, 'off');
  await parent.dispatch('a', { agent: 'hermes', writes: ['src'] });
  await writes(parent, 'a', { 'src/a': '1', undone: '1', kept: '1' });
  assert.deepEqual((await parent.reaches('a', 'done')).strayed, ['kept', 'undone']);
  await parent.continue('a');
  const run = await (await parent.run('a')).write({ kept: '2' });
  rmSync(repo.path('undone'));
  await run.report();
  const { changed, strayed } = await parent.reaches('a', 'done');
  assert.deepEqual([changed, strayed], [['kept', 'src/a'], ['kept']]);
});
