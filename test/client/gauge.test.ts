import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readingOf } from '../../lib/client/gauge.ts';

for (const [measure, used, limit, expected] of [
  ['tokens', 1_140, 1_000, '1,140 1,000 114'],
  ['tokens', 99_999, 100_000, '99,999 100,000 99'],
  ['cost', 0.0114, 0.01, '0.0114 0.01 114'],
  ['cost', 4.999, 5, '4.99 5.00 99'],
  ['cost', 0.29, 1, '0.29 1.00 29'],
  ['seconds', 1.149, 1, '1.14 1 114'],
])
  test(`${used} of ${limit} ${measure} reads as figures that agree`, () =>
    assert.equal(Object.values(readingOf(measure, used, limit)).join(' '), expected));
