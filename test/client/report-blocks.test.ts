import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { blocksOf } from '../../lib/client/panel/report-blocks.ts';

test('whatever an escaped cell holds comes back as its text', () => {
  const escaped = (text) => text.replace(/[\\|`*_~[\]<>&$]/g, '\\$&');
  const cell = fc.string({ unit: fc.constantFrom(...'\\|-*<a 文') }).map((text) => text.trim());
  const holds = (row) => {
    const markdown = `## Gaps\n\n| A | B |\n| --- | --- |\n| ${row.map(escaped).join(' | ')} |`;
    assert.deepEqual(blocksOf(markdown), [
      { kind: 'heading', text: 'Gaps' },
      { kind: 'table', head: ['A', 'B'], rows: [row] },
    ]);
  };
  fc.assert(fc.property(fc.tuple(cell, cell), holds), { seed: 1 });
});
