import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutImages } from '../../lib/client/parts/without-images.ts';

test('every form of image becomes a link, and fenced code stays as it is', () => {
  const code = '```rust\nvec![1]\n```';
  assert.deepEqual(withoutImages(`![a](u) ![b][r]\r\n${code}\n!![c]\n\n[c]: u`), [
    '!\u2060[a](u) !\u2060[b][r]\n',
    code,
    '\n!!\u2060[c]\n\n[c]: u',
  ]);
});

test('an image after the end of a fence, or in one that never ends, is not taken for code', () => {
  for (const text of ['```\na\n   ````  \n![a](u)\n```', '~~~\n![a](u)', '``` `\n![a](u)\n```'])
    assert.doesNotMatch(withoutImages(text).join(), /!\[/);
});

test('code in a line or in a list stays as it is, where it cannot be an image', () => {
  const text = 'Use `vec![1]`:\n\n1. So:\n   ```rust\n   #![no_std]\n   ```\n\nSee [this](u).';
  assert.deepEqual(withoutImages(text), [text]);
});
