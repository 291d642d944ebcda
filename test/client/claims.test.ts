import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claimsOf } from '../../lib/client/claims.ts';

const CASES = {
  unverified: ['gates.none'],
  'check passed': ['gates.check'],
  'deep review passed': ['gates.review'],
  'check passed, single review passed': ['gates.both'],
  'check fails on the final tree': ['gates.broken'],
  'check fails on the final tree, single review passed': ['gates.broken', 'gates.review'],
  'check passed, partial single review, 3 file(s) not shown to it': [
    'gates.check',
    'gates.partial',
  ],
};

for (const [gates, expected] of Object.entries(CASES))
  test(`the panel claims no more than "${gates}"`, () =>
    assert.deepEqual(claimsOf(gates), expected));
