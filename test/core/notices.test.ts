import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { openPointsOf } from '../../lib/core/text/results.ts';
import { taskStatus } from '../../lib/core/text/status.ts';
import { Desk, openLedger } from '../support/desk.ts';

const ledger = openLedger();
const report = (text: string) => ({ kind: 'completed', text }) as const;

function sendBack(desk: Desk, id: string) {
  desk.execute((draft) => continueTask(draft, { id, prompt: 'More', from: 'parent', plan: 'p' }));
  desk.startAll();
}

test('the open points of a report are found under their usual headings, in English and Chinese', () => {
  for (const points of [
    '- Open points: no test for Windows.',
    '## Open Points\n- one\n\n## Open questions\n- two',
    '**Open points:** none',
    '3) Remaining issues\none',
    '三、遗留问题\n- 没有测试\n- 未完成：文档',
    '- **未决事项**：没有测试',
    '【待确认】\n没有测试',
    '### 开放问题\n没有测试',
  ])
    assert.equal(
      openPointsOf(`Open issues are listed by triage.\n待办列表已修复。\n${points}`),
      points,
    );
});

test('a report with no such heading shows its end, and long open points keep theirs', () => {
  assert.match(openPointsOf(`${'\n'.repeat(200_000)}Mind the cache.`), /^…\n+Mind the cache\.$/);
  assert.match(
    openPointsOf(`Open points: ${'x'.repeat(5_000)} The last.`),
    /left out\]\n…x+ The last\.$/,
  );
});

test('a consumed result shows its open points, files, check and findings, and the dependant gets them too', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a', { access: 'write', check: 'test', review: 'single' });
  desk.dispatch('next', { after: ['a'] });
  desk.changes(desk.startNext(), ['a.js']);
  desk.finish('a', report('It works.\nOpen points: no docs.'));
  desk.check('a', 0);
  desk.review('a', ['verify']);
  const start =
    '<task-result id="a" status="done" gates="check passed, single review passed" proof="unproven"';
  const changes = '<changes task="a" check="test">a.js</changes>';
  const place = "It worked in place, in the user's files.";
  const findings =
    '<findings from="a#review-1-1">1. [verify, high confidence] a: verify</findings>';
  assert.equal(
    desk.read(),
    `${start} rest="in orchestration_status">Open points: no docs.</task-result>\n${changes}\n${place}\n${findings}`,
  );
  assert.equal(
    desk.read(desk.startNext()),
    `${start}>It works.\nOpen points: no docs.</task-result>\n${changes}\n${findings}`,
  );
});

test('the status repeats a brief only to a reader that did not write it', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a');
  const briefs = [false, true].map((withBrief) =>
    taskStatus(desk.task('a'), undefined, 0, withBrief).includes('<brief task="a">Do it</brief>'),
  );
  assert.deepEqual(briefs, [false, true]);
});

test('the status of a failed later attempt pages its own report, and labels the earlier result', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a');
  desk.finish(desk.startNext(), report('First.'));
  desk.read();
  sendBack(desk, 'a');
  const text = `${'a'.repeat(3_000)}${'b'.repeat(3_000)}`;
  desk.finish('a', { kind: 'model_error', reason: 'Down.', text });
  assert.match(desk.read(), /The rest: orchestration_status\(id: "a", offset: 3000\)/);
  assert.equal(
    taskStatus(desk.task('a'), undefined, 3_000),
    `<task-result id="a" status="failed" cause="model_error">${'b'.repeat(3_000)}\n` +
      '[Its earlier result, which is kept:]\nFirst.</task-result>',
  );
});

test('cancelling a sent-back writer in place whose check rejected its edits drops its dependants', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a', { access: 'write', check: 'test' });
  desk.finish(desk.startNext());
  desk.check('a', 0);
  sendBack(desk, 'a');
  desk.dispatch('next', { after: ['a'] });
  desk.finish('a');
  desk.check('a', 1);
  assert.deepEqual(inEnglish(desk.execute((draft) => cancel(draft, 'a', 'parent'))).split('\n'), [
    'Cancelled next.',
    'Done again, with the earlier result: a.',
    'a is now unverified: its files may have changed since its gates passed. continue runs them again.',
  ]);
});
