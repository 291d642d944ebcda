import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { reviewDeeply } from '../../lib/app/review.ts';
import { Repository } from '../../testkit/repository.ts';
import { Rig } from '../support/rig.ts';
import { finding } from '../support/scripted-parent.ts';

const SEATS = ['correctness', 'tests', 'requirements'];

/** A writer has changed a.js, and its review is next. */
async function written(rig: Rig, review: string) {
  const repo = Repository.create({ 'a.js': 'old\n' });
  const parent = await rig.open('parent', repo.root);
  await parent.dispatch('a', { agent: 'hermes', review });
  await (await (await parent.run('a')).write({ 'a.js': 'new\n' })).report('Changed it.');
  return { parent, repo };
}

async function submitAll(parent, review: string, findings = {}) {
  for (const seat of SEATS)
    await (await parent.run(`${review}#${seat}-1`)).submit(...(findings[seat] ?? []));
}

test('a single reviewer gets the brief, the report and the diff, and its approval makes the task done', async (t) => {
  const { parent } = await written(new Rig(t), 'single');
  const reviewer = await parent.run('a#review-1-1');
  assert.match(
    reviewer.told,
    /^<brief task="a">Do a<\/brief>\n.*\n<task-result [^>]+>Changed it\.</,
  );
  assert.match(reviewer.told, /<changes>a\.js<\/changes>\n<(diff-\w+)>.*\n-old\n\+new\n<\/\1>$/s);
  await reviewer.submit();
  assert.equal((await parent.reaches('a', 'done')).gates, 'single review passed');
});

test('a reviewer that fails is replaced once, and a second failure is no approval', async (t) => {
  const { parent } = await written(new Rig(t), 'single');
  await (await parent.run('a#review-1-1')).report('Looks fine.');
  await (await parent.run('a#review-1-2')).end({ kind: 'model_error', reason: 'Down.' });
  const { cause, reason } = await parent.reaches('a', 'failed');
  assert.deepEqual(
    [cause, reason],
    ['review_rejected', 'The review did not finish (model_error), so it is no approval: Down.'],
  );
});

const REVIEWS = {
  single: {
    block: async (parent) => (await parent.run('a#review-1-1')).submit(finding('blocking')),
    second: 'a#review-2-1',
    others: [],
  },
  deep: {
    async block(parent) {
      await submitAll(parent, 'a#review-1-1', { tests: [finding('blocking')] });
      const decided = finding('blocking', 'Wrong.', { merges: [1], fix: true, reason: 'It is.' });
      await (await parent.run('a#review-1-1#lead-1')).submit(decided);
    },
    second: 'a#review-2-1#correctness-1',
    others: ['a#review-2-1#tests-1', 'a#review-2-1#requirements-1'],
  },
};

for (const [mode, { block, second, others }] of Object.entries(REVIEWS)) {
  test(`a ${mode} review's blocker goes to the author, and the rebuttal to a fresh reviewer`, async (t) => {
    const { parent } = await written(new Rig(t), mode);
    await block(parent);
    const blocker =
      '<findings from="a#review-1-1">1. [blocking, high confidence] a.js:1: Wrong.</findings>';
    const author = await parent.run('a');
    assert.equal(author.told.split('\n')[1], blocker);
    await author.report('It is right as it is.');
    const reviewer = await parent.run(second);
    assert.match(reviewer.told, />It is right as it is\.<\/task-result>/);
    assert.ok(reviewer.told.includes(`The author had to fix or rebut these:\n${blocker}`));
    await reviewer.submit();
    for (const id of others) await (await parent.run(id)).submit();
    assert.equal((await parent.reaches('a', 'done')).gates, `${mode} review passed`);
    assert.deepEqual(parent.stages('a'), [
      ['work completed', 'review blocked', 'work completed', 'review approved', 'land landed'],
    ]);
  });
}

test('a deep reviewer that stalls twice is a gap, so the task is not approved', async (t) => {
  const rig = new Rig(t, { stallSeconds: 1 });
  const { parent } = await written(rig, 'deep');
  for (const seat of ['correctness', 'requirements'])
    await (await parent.run(`a#review-1-1#${seat}-1`)).submit();
  for (const number of [1, 2]) {
    await parent.run(`a#review-1-1#tests-${number}`);
    await rig.clock.advance(1_250);
  }
  const { cause, reviews } = await parent.reaches('a', 'failed');
  assert.deepEqual(
    [cause, reviews.map(({ verdict }) => verdict)],
    ['review_rejected', ['incomplete']],
  );
});

test('a deep review reads a pinned copy, survives a restart, and is not paid for twice', async (t) => {
  const first = new Rig(t);
  const repo = Repository.create({ 'a.js': 'old\n' }).write({ 'a.js': 'new\n' });
  const before = await first.open('parent', repo.root);
  const ask = async (parent) => reviewDeeply(await parent.call(), { requirements: 'Be new' });
  assert.deepEqual(await ask(before), { id: 't1', how: 'started' });
  assert.deepEqual(await ask(before), { id: 't1', how: 'underWay' });
  const reviewer = await before.run('t1#correctness-1');
  const { root } = reviewer.task.reviewer;
  repo.write({ 'a.js': 'edited meanwhile\n' });
  assert.equal(readFileSync(join(root, 'files/a.js'), 'utf8'), 'new\n');
  await reviewer.submit();
  await first.close();

  const parent = await new Rig(t, {}, { home: first.home }).open('parent', repo.root);
  for (const seat of ['tests', 'requirements']) await (await parent.run(`t1#${seat}-1`)).submit();
  assert.equal((await parent.reaches('t1', 'done')).verdict, 'mergeable');
  repo.write({ 'a.js': 'new\n' });
  assert.deepEqual(await ask(parent), { id: 't2', how: 'stored' });
  assert.deepEqual([parent.runs.length, existsSync(root)], [2, false]);
});
