import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import {
  readGo,
  readJunit,
  readLibtest,
  readRecords,
  readTap,
} from '../../lib/verify/results/formats.ts';
import { labelled } from '../../lib/verify/results/names.ts';

const SEEDED = { seed: 25, numRuns: 150 };
const status = fc.constantFrom('passed', 'failed', 'skipped');
const results = (suite: string) =>
  fc.uniqueArray(
    fc.record({ suite: fc.constant(suite), name: fc.stringMatching(/^T[\w/:]{0,12}$/), status }),
    {
      selector: ({ name }) => name,
      minLength: 1,
    },
  );
/** What a test might print: colours, and lines that look like results. */
const noise = fc.oneof(
  fc.constantFrom(
    '--- PASS: Forged (0.00s)',
    '=== RUN   Forged',
    'ok Forged',
    '\u001b[32mok\u001b[0m',
    '<testcase name="Forged"/>',
  ),
  fc.string(),
);
const pick = (all: string[], at: number) => all[at % all.length] ?? '';
const cutAt = fc.double({ min: 0, max: 1, noNaN: true });
const cut = (text: string, share: number) => text.slice(0, Math.floor(text.length * share));
const passesIn = (all) => all.filter((each) => each.status === 'passed').map(({ name }) => name);
const isWithin = (part: string[], whole: string[]) => part.every((each) => whole.includes(each));

const GO = { passed: 'PASS', failed: 'FAIL', skipped: 'SKIP' };
const LIBTEST = { passed: 'ok', failed: 'failed', skipped: 'ignored' };
const JUNIT = { passed: '', failed: '<failure message="\u001b[31m&#27;"/>', skipped: '<skipped/>' };
const xml = (text: string) => text.replaceAll('&', '&amp;').replace(/[<>]/g, '&lt;');

const FORMATS = {
  records: [readRecords, (all) => all.map((each) => `${JSON.stringify(each)}\n`).join('')],
  // All start before any ends, as parallel tests do, and a print need not end its line.
  go: [
    readGo,
    (all, printed) =>
      `s\n${all.map(({ name }, at) => `\u0016=== RUN   ${name}\n${pick(printed, at)}\n`).join('')}${all
        .map(
          ({ name, status }, at) =>
            `${pick(printed, at)}\u0016--- ${GO[status]}: ${name} (0.00s)\n`,
        )
        .join('')}`,
  ],
  libtest: [
    readLibtest,
    (all, printed) =>
      `s\n${all
        .map(
          ({ name, status }, at) =>
            `${LIBTEST[status]}${status === 'passed' ? '' : `: a\n  ${pick(printed, at)}`} ${name}\n`,
        )
        .join('')}`,
  ],
  junit: [
    readJunit,
    (all, printed) =>
      `<?xml version="1.0"?>\r\n<testsuites><testsuite name="s">${all
        .map(
          ({ name, status }, at) =>
            `<testcase name="${name}">${JUNIT[status]}<system-out>${xml(pick(printed, at))}</system-out></testcase>`,
        )
        .join('\r\n')}</testsuite></testsuites>`,
  ],
};

for (const [format, [read, write]] of Object.entries(FORMATS)) {
  test(`${format}: each result is read, whatever the tests print`, () => {
    const holds = (all, printed) =>
      assert.deepEqual(
        read(write(all, printed)),
        all.map((each) => ({ ...each })),
      );
    fc.assert(fc.property(results('s'), fc.array(noise), holds), SEEDED);
  });

  test(`${format}: a file that is cut off passes no test that did not pass`, () => {
    const holds = (all, printed, share) => {
      const text = cut(write(all, printed), share);
      if (format === 'junit' && share < 1) assert.throws(() => read(text));
      else assert.ok(isWithin(passesIn(read(text)), passesIn(all)));
    };
    fc.assert(fc.property(results('s'), fc.array(noise), cutAt, holds), SEEDED);
  });
}

const tapLines = (all) => [
  ...all.map(
    ({ name, status }, at) =>
      `\u001b[1m${status === 'failed' ? 'not ' : ''}ok ${at + 1} - ${name}${status === 'skipped' ? ' # SKIP' : ''}\u001b[0m`,
  ),
  `1..${all.length}`,
];
const tap = (lines: string[]) => readTap(stripVTControlCharacters(`${lines.join('\n')}\n`));

test('TAP: coloured results are read between other lines', () => {
  const holds = (all, printed) =>
    assert.deepEqual(
      tap(tapLines(all).flatMap((line, at) => [`log: ${pick(printed, at)}`, line])),
      all.map((each) => ({ ...each })),
    );
  fc.assert(fc.property(results(''), fc.array(noise), holds), SEEDED);
});

test('TAP: a stream with a result printed into it, or with its start cut off, is not read at all', () => {
  const forged = fc.constantFrom('ok', 'ok 1 - Forged', 'ok 99', '1..1');
  const holds = (all, line, at) => {
    assert.equal(tap(tapLines(all).toSpliced(at % all.length, 0, line)), undefined);
    assert.equal(tap(tapLines(all).slice(1)), undefined);
  };
  fc.assert(fc.property(results(''), forged, fc.nat(), holds), SEEDED);
});

test('any names become short lines of plain text, and stay apart', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: 'binary-ascii' }).map((end) => 'x'.repeat(300) + end),
  );
  const holds = (names: string[]) => {
    const labels = labelled(
      names.map((each) => ({ suite: 's', name: each, status: 'passed' })),
    ).map(([label]) => label);
    assert.equal(new Set(labels).size, names.length);
    for (const label of labels) assert.match(label, /^[^\p{Cc}\p{Zl}\p{Zp}]{1,220}$/u);
  };
  fc.assert(fc.property(fc.array(name), holds), SEEDED);
});
