import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { askHelp, forward } from '../../lib/app/help.ts';
import { deleteNote, postNote } from '../../lib/app/notes.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { recover } from '../../lib/core/commands/recovery.ts';
import { charge } from '../../lib/core/commands/usage.ts';
import { endLanding } from '../../lib/core/stages/land.ts';
import { endProof } from '../../lib/core/stages/prove.ts';
import { advanceRace } from '../../lib/core/stages/race.ts';
import { beforeRequest } from '../../lib/core/stages/work.ts';
import { Desk, ORIGIN, openLedger } from '../support/desk.ts';

const ledger = openLedger();
const RACER = { access: 'write', isolated: true, check: 'test', tries: 2 };
const [ONE, TWO] = ['a#try-1', 'a#try-2'];
const DOWN = { kind: 'model_error', reason: 'Down.' } as const;

function racing(rules = {}, more = {}) {
  const desk = new Desk(ledger, rules);
  desk.dispatch('a', { ...RACER, ...more });
  desk.startAll();
  return desk;
}

const send = (desk: Desk, id: string, more: object) =>
  desk.execute((draft) => continueTask(draft, { id, from: 'parent', plan: 'step-2', ...more })).how;
const settle = (desk: Desk) => desk.execute((draft) => advanceRace(draft, desk.ref('a')));
const statuses = (desk: Desk) => ['a', ONE, TWO].map((id) => desk.view(id).status);

function passes(desk: Desk, id: string) {
  desk.finish(id, { kind: 'completed', text: `By ${id}.` });
  desk.check(id, 0);
  desk.execute((draft) => endProof(draft, desk.ref(id), { proof: 'proven' }));
}

function lands(desk: Desk) {
  const landed = { receipt: 'r', base: 'base', tip: 'tip', files: ['a.js'], evidence: {} };
  desk.execute((draft) => endLanding(draft, desk.ref('a'), landed));
}

test('tries keep within the slots, and no later task takes their turn', () => {
  const desk = new Desk(ledger, { slots: 2 });
  desk.dispatch('a', { ...RACER, tries: 3 });
  desk.dispatch('later');
  assert.deepEqual(desk.startAll(), ['a', ONE, TWO]);
  assert.deepEqual(desk.waits, { 'a#try-3': 'slots', later: 'slots' });
});

test('the tries spend one budget between them', () => {
  const desk = racing({}, { budget: { tokens: 100 } });
  for (const id of [ONE, TWO]) desk.execute((draft) => charge(draft, id, { input: 50 }, 'model'));
  for (const id of [ONE, TWO])
    desk.finish(
      id,
      desk.execute((draft) => beforeRequest(draft, desk.ref(id))),
    );
  settle(desk);
  const { cause, usage } = desk.view('a');
  assert.deepEqual([cause, usage.input], ['over_budget', 100]);
});

test('each try gets the inputs once, and goes on if an input is sent back and fails', () => {
  const desk = new Desk(ledger);
  desk.dispatch('input');
  desk.dispatch('a', { ...RACER, after: ['input'] });
  desk.finish(desk.startNext());
  desk.startAll();
  const opening =
    'Your work is accepted when this passes: test\n' +
    '<task-result id="input" status="done" gates="unverified">Done.</task-result>';
  assert.deepEqual([desk.read(ONE), desk.read(TWO)], [opening, opening]);
  send(desk, 'input', { prompt: 'Again' });
  desk.finish(desk.startNext(), DOWN);
  assert.doesNotMatch(desk.read(), /Held behind/);
  assert.equal(
    inEnglish(desk.execute((draft) => cancel(draft, 'input', 'parent'))),
    'input stays failed, and counts as dealt with.',
  );
});

test('with a review, the first try that is approved wins, and the orchestrator hears once', () => {
  const desk = racing({ maxRework: 0 }, { review: 'single' });
  passes(desk, ONE);
  desk.review(ONE, ['blocking']);
  passes(desk, TWO);
  desk.review(TWO, []);
  assert.equal(desk.read(), '');
  lands(desk);
  assert.deepEqual(statuses(desk), ['done', 'failed', 'done']);
  assert.deepEqual(desk.read().split('\n'), [
    '<task-result id="a" status="done" gates="check passed, single review passed" proof="proven">By a#try-2.</task-result>',
    '<changes task="a" check="test">a.js</changes>',
  ]);
});

test('if all fail, the task goes on with the try that got furthest, which has missed no order', () => {
  const desk = racing({ maxRework: 0 });
  desk.finish(TWO);
  desk.check(TWO, 1);
  send(desk, 'a', { prompt: 'Use tabs' });
  desk.finish(ONE, DOWN);
  settle(desk);
  assert.deepEqual(desk.read().match(/<task-result .*?>|None of .*?\./g), [
    '<task-result id="a" status="failed" cause="check_failed">',
    'None of its 2 attempts passed.',
  ]);
  assert.equal(desk.board.head.failuresInARow, 1);
  send(desk, 'a', { prompt: 'Again' });
  assert.deepEqual(desk.startAll(), ['a']);
  assert.equal(desk.read('a'), 'From Sisyphus:\nUse tabs\n\nFrom Sisyphus:\nAgain');
  assert.throws(() => send(desk, ONE, { prompt: 'Go' }), /was one attempt at a and has ended/);
});

test('orders, notes and a new check reach every try, even one that has not started', () => {
  const desk = racing({ slots: 1 });
  desk.read(ONE);
  send(desk, 'a', { prompt: 'Use tabs', terms: { gates: { check: 'other', review: 'none' } } });
  desk.execute((draft) => postNote(draft, undefined, 'Kept', 'a'));
  desk.execute((draft) => deleteNote(draft, postNote(draft, undefined, 'Deleted', 'a').id));
  const news = [
    'Your terms have changed.\nYour work is accepted when this passes: other',
    'From Sisyphus:\nUse tabs',
    '<note from="Sisyphus" to="a">Kept</note>',
  ].join('\n\n');
  assert.equal(desk.read(ONE), news);
  assert.equal(desk.read(TWO), `Your work is accepted when this passes: test\n\n${news}`);
});

test("a try's request for help goes away when another wins, and no request is forwarded to a try", () => {
  const desk = racing();
  desk.execute((draft) => askHelp(draft, ONE, 'explore', 'Where?'));
  desk.finish(ONE);
  assert.throws(
    () => desk.execute((draft) => forward(draft, ORIGIN, { from: 'help-1', target: TWO })),
    /one attempt of several, and may lose\. Forward to a or to a role/,
  );
  passes(desk, TWO);
  assert.deepEqual([statuses(desk), desk.read()], [['checking', 'cancelled', 'done'], '']);
});

test('cancelling the task stops every try, and cancelling one try leaves the others', () => {
  const desk = racing();
  desk.execute((draft) => cancel(draft, ONE, 'parent'));
  assert.deepEqual(statuses(desk), ['running', 'cancelled', 'running']);
  assert.equal(inEnglish(desk.execute((draft) => cancel(draft, 'a', 'parent'))), 'Cancelled a.');
  assert.deepEqual([desk.open, desk.read()], [[], '']);
});

test('after a restart the race goes on, and the orchestrator is told so', () => {
  const desk = racing();
  desk.execute(recover);
  assert.equal(
    desk.read(),
    'The host restarted. Do not dispatch these again.\nGoing on by themselves: a.',
  );
  assert.deepEqual(desk.startAll(), [ONE, TWO]);
});
