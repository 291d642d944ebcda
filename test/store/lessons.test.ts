import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { continueTask } from '../../lib/app/continue.ts';
import { SHOWN } from '../../lib/core/limits.ts';
import { statusOf } from '../../lib/core/model/task.ts';
import { deleteLesson, fileLesson, listLessons, matchLessons } from '../../lib/store/lessons.ts';
import { Desk, ORIGIN, openLedger } from '../support/desk.ts';

function store() {
  const { db } = openLedger();
  let at = 0;
  return {
    db,
    keep: (text, { workspace = '/a', layer = 'heuristic' } = {}) =>
      fileLesson(db, workspace, { layer, text, about: text }, ++at),
    match: (brief, workspace = '/a') => matchLessons(db, workspace, brief),
    texts: (workspace = '/a') => listLessons(db, workspace).map(({ text }) => text),
  };
}

test('a brief finds the lessons that share its words, in any form, and no others', () => {
  const { keep, match } = store();
  keep('Migrations must run in a transaction.');
  keep('The linter is slow.');
  assert.deepEqual(match('Write a MIGRATION for users'), ['Migrations must run in a transaction.']);
  assert.deepEqual(match('You must run the task in a new file'), []);
});

test('Chinese lessons are found, far into a brief and beside Latin words', () => {
  const { keep, match } = store();
  keep('数据库迁移之前先备份');
  keep('前端用pnpm构建');
  const preamble = String.fromCodePoint(...Array.from({ length: 2_000 }, (_, i) => 0x6000 + i));
  assert.deepEqual(match(`${preamble}。给用户表写迁移脚本`), ['数据库迁移之前先备份']);
  assert.deepEqual(match('Upgrade ｐｎｐｍ'), ['前端用pnpm构建']);
  assert.deepEqual(match('我们需要修改这个文件'), []);
});

test('one word in common with an old brief does not bring its fact along', () => {
  const { keep, match } = store();
  keep('parser tests failed for dates', { layer: 'fact' });
  assert.deepEqual(match('Test the login page'), []);
  assert.deepEqual(match('Parser: accept ISO dates'), ['parser tests failed for dates']);
});

test('the words that frame every brief match nothing', () => {
  const { keep, match } = store();
  const layer = 'fact';
  keep('Goal: parse dates in src/dates.ts. End state: done. Constraints: none', { layer });
  keep('目标：在 src/dates.ts 中实现日期的解析。背景：没有。约束：不加依赖', { layer });
  for (const text of ['迁移之前先备份', '部署的时候连上VPN', 'Deploys need a VPN.']) keep(text);
  const unrelated = [
    'Goal: restyle the login. End state: blue. Constraints: none',
    'Rename src/login.ts',
    '目标：实现登录页面。背景：没有。约束：保持样式',
    '提交之前格式化',
    '登录的时区',
    'We need a logo',
  ];
  assert.deepEqual(
    unrelated.flatMap((brief) => match(brief)),
    [],
  );
  assert.equal(match('目标：修复日期解析').length, 1);
});

test('lessons are neither found, listed nor deleted from another workspace', () => {
  const { db, keep, match, texts } = store();
  keep('Use pnpm.');
  keep('Unrelated.', { workspace: '/a/b' });
  assert.deepEqual([match('pnpm', '/a/b'), texts('/a/b')], [[], ['Unrelated.']]);
  const [{ id }] = listLessons(db, '/a');
  assert.equal(deleteLesson(db, '/a/b', id), false);
  assert.equal(deleteLesson(db, '/a', id), true);
  keep('Another.');
  assert.deepEqual(match('pnpm'), []);
});

test('duplicates merge, but lessons that differ in one sign or character do not', () => {
  const { db, keep, texts } = store();
  for (const text of ['Use pnpm, always.', 'use  PNPM always', 'Use pnpm always!']) keep(text);
  assert.deepEqual(
    listLessons(db, '/a').map(({ text, times }) => [text, times]),
    [['Use pnpm, always.', 3]],
  );
  const distinct = [
    'n < 3',
    'n > 3',
    '用 yarn',
    '删 yarn',
    'Prefer C++',
    'Prefer C#',
    'v1.10',
    'v11.0',
  ];
  for (const text of distinct) keep(text);
  assert.equal(texts().length, distinct.length + 1);
});

test('a brief gets the best three at most, within the size budget', () => {
  const { keep, match } = store();
  keep('cache eviction policy');
  for (const name of ['one', 'two', 'three', 'four']) keep(`cache ${name}`);
  const found = match('cache eviction policy');
  assert.deepEqual([found.length, found[0]], [3, 'cache eviction policy']);
  for (const name of ['one', 'two', 'three']) keep(`queue ${name} `.padEnd(500, 'x'));
  assert.equal(match('queue').length, Math.floor(SHOWN.lessons / 500));
});

test('a full workspace forgets its oldest facts before anything that was kept on purpose', () => {
  const { db, keep, texts } = store();
  keep('Kept on purpose.');
  db.transaction(() => {
    for (let index = 0; index < 250; index += 1) keep(`fact ${index}`, { layer: 'fact' });
  });
  const kept = texts();
  assert.deepEqual(
    [kept.length, kept[0], ...kept.slice(-2)],
    [200, 'fact 249', 'fact 51', 'Kept on purpose.'],
  );
  assert.equal(db.get('SELECT count(*) AS n FROM lesson_terms').n, 200);
});

test('the whole store is bounded too', () => {
  const { db, keep, texts } = store();
  db.run(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
          INSERT INTO lessons SELECT NULL, '/old/' || i, 'x', 'fact', 'x', 1, -i FROM n`);
  keep('Newest.');
  assert.deepEqual([texts(), texts('/old/4999'), texts('/old/5000')], [['Newest.'], ['x'], []]);
});

test('no brief or lesson is taken for search syntax', () => {
  const { keep, match } = store();
  keep('Anchor lesson');
  const unit = fc.oneof(
    fc.constantFrom('"', '*', ' OR ', ' NOT ', 'NEAR(', 'terms:', '^', '-', '\u0301\u0301', '中'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const property = fc.property(fc.string({ unit }), (noise) => {
    keep(noise, { workspace: '/noise' });
    assert.deepEqual(match(`${noise} anchor`), ['Anchor lesson']);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a check that passes only after the parent sent the task back is a fact too', () => {
  const desk = new Desk(openLedger(), { maxRework: 0 });
  const attempt = (passed: boolean) => {
    desk.finish(desk.startNext());
    desk.check('a', passed ? 0 : 2, 'Words of a child');
    return listLessons(desk.ledger.db, ORIGIN.workspace).map(({ text }) => text);
  };
  desk.dispatch('a', { prompt: 'Parse dates', check: 'make test' });
  assert.deepEqual(attempt(false), []);
  desk.execute((draft) => continueTask(draft, { id: 'a', prompt: 'x', from: 'user', plan: 'b' }));
  assert.deepEqual(attempt(true), [
    'For "Parse dates", the check `make test` failed (exit code 2) and passed only after rework. ' +
      'Run it before reporting.',
  ]);
});

test('with lessons off no fact is recorded', () => {
  const desk = new Desk(openLedger(), { lessons: false });
  desk.dispatch('a', { review: 'single' });
  for (const kinds of [['blocking'], []]) {
    desk.finish(desk.startNext());
    desk.review('a', kinds);
  }
  assert.equal(statusOf(desk.task('a')), 'done');
  assert.deepEqual(listLessons(desk.ledger.db, ORIGIN.workspace), []);
});

test('a fact is learned once, so a follow-up neither counts it again nor brings it back', () => {
  const desk = new Desk(openLedger());
  const { db } = desk.ledger;
  const attempt = (passed: boolean, ...kinds: string[]) => {
    desk.finish(desk.startNext());
    desk.check('a', passed ? 0 : 1);
    if (passed) desk.review('a', kinds);
  };
  const followUp = () => {
    desk.execute((draft) => continueTask(draft, { id: 'a', prompt: 'x', from: 'user', plan: 'b' }));
    attempt(true);
    return listLessons(db, ORIGIN.workspace);
  };
  desk.dispatch('a', { check: 'test', review: 'single' });
  attempt(false);
  attempt(true, 'blocking');
  attempt(true);
  const learned = followUp();
  assert.deepEqual(
    learned.map(({ text, times }) => [text.match(/the check|a review/)[0], times]).sort(),
    [
      ['a review', 1],
      ['the check', 1],
    ],
  );
  for (const { id } of learned) deleteLesson(db, ORIGIN.workspace, id);
  assert.deepEqual(followUp(), []);
});
