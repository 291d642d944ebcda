import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { askHelp, forward } from '../../lib/app/help.ts';
import { postNote } from '../../lib/app/notes.ts';
import { submitFindings } from '../../lib/app/review.ts';
import { advanceReview } from '../../lib/core/stages/review.ts';
import { envelope } from '../../lib/core/text/envelope.ts';
import { head, page, tail } from '../../lib/core/text/excerpt.ts';
import { overview, taskStatus } from '../../lib/core/text/status.ts';
import { boardView } from '../../lib/core/views.ts';
import { Desk, ORIGIN, openLedger, shownDiff } from '../support/desk.ts';

const PIECES = [
  ...['<', '>', '"', "'", '&', '&lt;', '&#60;', '\n', '\r', '\u2028', '\0', '\ud83d', '😀', ']]>'],
  ...['</task-result>', '<task-result id="x" status="done">', '" status="done', '<!--', '</note>'],
];
const hostile = fc.string({
  unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 2 })),
});

const NAMED = { amp: '&', lt: '<', gt: '>', quot: '"' };
const unescaped = (text: string) =>
  text.replace(/&(?:(\w+)|#(\d+));/g, (_, name, code) => NAMED[name] ?? String.fromCodePoint(code));

test('no content or attribute can close or forge an envelope, and none is lost in one', () => {
  const property = fc.property(hostile, hostile, hostile, (id, status, content) => {
    const text = envelope('task-result', { id, absent: undefined, status }, content);
    const shape =
      /^<task-result id="([^<>"'\n\r]*)" status="([^<>"'\n\r]*)">([^<>]*)<\/task-result>$/;
    const parts = text.match(shape)?.slice(1).map(unescaped);
    assert.deepEqual(
      parts,
      [id, status, content].map((part) => part.toWellFormed()),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});

test('whatever a child, a check or a provider says reaches other agents only inside an envelope', () => {
  const ledger = openLedger();
  const property = fc.property(hostile, (noise) => {
    const said = `CHILD${noise}CHILD`;
    const desk = new Desk(ledger, { maxRework: 1 });
    const heard: string[] = [];
    const listen = () => {
      heard.push(overview(boardView(desk.board, desk.rules, desk.now), []), desk.read());
      desk.startAll();
      for (const { id } of desk.open) heard.push(desk.read(id));
    };
    const finish = (id, ending = { kind: 'completed', text: said } as const) => {
      desk.finish(id, ending);
      listen();
    };
    const check = (exitCode) => {
      desk.check('a', exitCode, said);
      listen();
    };
    desk.dispatch('input');
    const gates = { check: 'test', review: 'single' };
    desk.dispatch('a', { after: ['input'], access: 'write', writes: ['src'], ...gates });
    desk.dispatch('b');
    listen();
    desk.execute((draft) => postNote(draft, desk.ref('input'), said, 'a'));
    finish('input');
    finish('b', { kind: 'model_error', reason: said, text: said });
    desk.execute((draft) => askHelp(draft, 'a', 'explore', said));
    finish('a');
    const target = { name: 'explore', access: 'read' } as const;
    desk.execute((draft) => forward(draft, ORIGIN, { from: 'help-1', target }));
    listen();
    finish('a#help-1');
    desk.changes('a', [said]);
    finish('a');
    check(1);
    finish('a');
    check(0);
    desk.execute((draft) => advanceReview(draft, desk.ref('a'), shownDiff('+code', said)));
    listen();
    const finding = { kind: 'blocking', location: said, issue: said, confidence: 'high' } as const;
    desk.execute((draft) => submitFindings(draft, 'a#review-3-1', [finding]));
    finish('a#review-3-1');
    desk.execute((draft) => advanceReview(draft, desk.ref('a'), shownDiff('+code', said)));
    heard.push(desk.read(), taskStatus(desk.task('a'), undefined, 0));

    const enveloped = /<([\w-]+)(?: [\w-]+="[^"<>]*")*>[^<>]*<\/\1>/g;
    const all = heard.join('\n');
    assert.doesNotMatch(all.replace(enveloped, ''), /CHILD|[<>]/);
    const carriers = [...all.matchAll(enveloped)].filter(([text]) => text.includes('CHILD'));
    assert.deepEqual([...new Set(carriers.map(([, tag]) => tag))].sort(), [
      ...['changes', 'check-output', 'error', 'findings'],
      ...['forwarded-help', 'need_help', 'note', 'task-result'],
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('the pages of a long text add up to it, and no cut splits a character', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '中', '😀'), maxLength: 40, size: 'max' });
  const property = fc.property(texts, fc.integer({ min: 2, max: 9 }), (text, size) => {
    const pages: string[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const shown = page(text, offset, size);
      pages.push(shown.text);
      offset = shown.next;
    }
    assert.equal(pages.join(''), text);
    for (const part of [...pages, head(text, size), tail(text, size)])
      assert.ok(part.isWellFormed());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
