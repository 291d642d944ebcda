import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subjectFor } from '../../lib/core/text/commit.ts';

const PLAIN = ['Add x', 'Mend y'];
const CONVENTIONAL = ['fix(a): mend y', 'feat: add x', 'Release'];

for (const [brief, files, recent, subject] of [
  ['fix the crash in parse(). It is in a.js.\nMore.', ['a.js'], PLAIN, 'Fix the crash in parse()'],
  ['## Goal\n\nAdd a flag, e.g. --dry.', ['a.js'], CONVENTIONAL, 'feat: add a flag, e.g. --dry'],
  ['**Goal:** Fix the crash.', ['a.js'], CONVENTIONAL, 'fix: fix the crash'],
  ['Explain flags', ['README.md'], CONVENTIONAL, 'docs: explain flags'],
  ['chore: bump it', ['a.js'], PLAIN, 'chore: bump it'],
  [
    'Close idle connections',
    ['http/a.go'],
    ['net: add x', 'os: mend y'],
    'http: close idle connections',
  ],
  ['parseUrl must keep the port', ['a.js'], PLAIN, 'parseUrl must keep the port'],
  [
    `Make the ${'very '.repeat(11)}long and winding road`,
    ['a.js'],
    [],
    `Make the ${'very '.repeat(11)}long`,
  ],
  ['修复崩溃。细节如下', ['a.js'], CONVENTIONAL, 'fix: 修复崩溃'],
] as const)
  test(`a commit is titled "${subject}"`, () =>
    assert.equal(subjectFor(brief, files, recent), subject));
