import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutImages } from '../../lib/client/parts/without-images.ts';

test('every form of image becomes a link, and fenced code stays as it is', () => {
  const code = '```rust\nvec![1]\n```';
  assert.deepEqual(withoutImages(`![a](u) ![b][r]\r\n${code}\n!![c]`), [
    '!\u2060[a](u) !\u2060[b][r]\n',
    code,
    '\n!!\u2060[c]',
  ]);
});

test('an image after the end of a fence, or in one that never ends, is not taken for code', () => {
  for (const text of ['```\na\n   ````  \n![a](u)\n```', '~~~\n![a](u)', '``` `\n![a](u)\n```'])
    assert.doesNotMatch(withoutImages(text).join(), /!\[/);
});
