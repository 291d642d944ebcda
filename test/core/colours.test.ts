import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutColours } from '../../lib/core/text/colours.ts';

test("a terminal's codes go, and the words stay", () => {
  const printed =
    '\x1b[1;38:5:9mred\x1b(B\x1b[m \x1b[?25l\x1b[2K\x1b]8;;file:///a b\x1b\\[link]\x1b]8;;\x07 \x1b7é';
  assert.equal(withoutColours(printed), 'red [link] é');
});
