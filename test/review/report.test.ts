import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { FINDING_KINDS } from '../../lib/contract/vocabulary.ts';
import { Warnings } from '../../lib/core/warnings.ts';
import { attribute, brokenRules, synthesise } from '../../lib/review/deep/findings.ts';
import { reportKey } from '../../lib/review/deep/pin.ts';
import { writeReport } from '../../lib/review/deep/report.ts';
import { openDatabase } from '../../lib/store/open.ts';
import { KEPT, storedReport, storeReport } from '../../lib/store/reports.ts';
import { scratch } from '../../testkit/install.ts';

const agenda = { tags: [], seats: [], coverage: [], gaps: [] };
const finding = (kind: string, more: object = {}) => ({
  ...{ kind, location: 'a:1', issue: 'x', confidence: 'low', sources: ['tests'] },
  ...more,
});
const reportOf = (...findings) => writeReport({}, agenda, { findings, finished: [] });

test('the worst finding sets the verdict', () => {
  const kinds = ['blocking', 'gap', 'verify', 'non_blocking', 'architecture', 'highlight'];
  assert.deepEqual(
    [0, 1, 2, 3].map((from) => reportOf(...kinds.slice(from).map((k) => finding(k))).verdict),
    ['blocked', 'incomplete', 'needs_verification', 'mergeable'],
  );
});

test('no text in a finding can add a row, a cell or markup', () => {
  const unit = fc.constantFrom('|', '\\', '\n', '\r', '\u2028', '`', '<b>', '# ', '[', 'a');
  const shapeOf = (issue: string) =>
    reportOf(finding('blocking', { issue, location: issue, fix: true, reason: issue }))
      .text.replace(/\\./g, '')
      .replace(/[^|\n\r\u2028`<[]/g, '');
  fc.assert(
    fc.property(fc.string({ unit }), (issue) => shapeOf(issue) === shapeOf('plain')),
    { seed: 1 },
  );
});

test('whatever the lead submits, each fault is accounted for and each blocker is to be fixed', () => {
  const reported = ['blocking', 'verify', 'highlight', 'highlight', 'highlight'].map((kind, n) =>
    finding(kind, { sources: [`source ${n}`] }),
  );
  const entry = fc.record({
    kind: fc.constantFrom(...FINDING_KINDS),
    merges: fc.subarray([1, 2, 3]),
    fix: fc.boolean(),
    reason: fc.constant('why'),
  });
  const keepsRules = (decided) => {
    const final = synthesise(reported, decided);
    const [highlights, faults] = [true, false].map((wanted) =>
      final.filter(({ kind }) => (kind === 'highlight') === wanted),
    );
    assert.ok(highlights.length <= 2);
    assert.ok(faults.some(({ sources }) => sources.includes('source 1')));
    const blocker = faults.find(({ sources }) => sources.includes('source 0'));
    assert.ok(blocker.kind === 'blocking' ? blocker.fix !== false : blocker.wasBlocking);
  };
  fc.assert(fc.property(fc.array(entry, { maxLength: 4 }), keepsRules), { seed: 1, numRuns: 500 });
  assert.match(brokenRules([finding('verify', { merges: [1, 2, 9] })], reported)[0], /only 1 to 5/);
});

test('a reviewer keeps one highlight, and only architecture observes architecture', () => {
  const found = ['highlight', 'architecture', 'highlight'].map((kind) => finding(kind));
  const kindsAs = (reviewer: string) =>
    attribute({ reviewer, extensions: [] }, found).map((f) => f.kind);
  assert.deepEqual(kindsAs('architecture'), ['highlight', 'architecture']);
  assert.deepEqual(kindsAs('tests'), ['highlight', 'non_blocking']);
});

test('reports are stored by their question, and the oldest make room', () => {
  const keyOf = (head: string, request: object) => reportKey('/r', { base: 'b', head }, request);
  assert.equal(keyOf('h', { tags: ['a', 'b'] }), keyOf('h', { tags: ['b', 'a'], again: true }));
  const others = [{}, { tags: ['a'] }, { requirements: 'r' }].map((each) => keyOf('h', each));
  assert.equal(new Set([keyOf('new', {}), ...others]).size, 4);
  const db = openDatabase(join(scratch('reports'), 'ledger.db'), new Warnings(assert.fail));
  for (let n = 0; n <= KEPT.reports; n += 1) storeReport(db, `k${n}`, reportOf(), n);
  assert.deepEqual([storedReport(db, 'k0'), storedReport(db, 'k1')], [undefined, reportOf()]);
  db.close();
});

test("a nearer extension's finding keeps its source, with or without the folder", () => {
  const found = ['[money (pay)] Rounds', '[Money] Rounds'].map((issue) =>
    finding('verify', { issue }),
  );
  for (const { issue, sources } of attribute(
    { reviewer: 'tests', extensions: ['money (pay)'] },
    found,
  ))
    assert.deepEqual([issue, sources], ['Rounds', ['tests / money (pay)']]);
});
