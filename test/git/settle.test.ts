import assert from 'node:assert/strict';
import { test } from 'node:test';
import { git } from '../../lib/git/run.ts';
import { keepBoth, mergeAndSettle, takeOut } from '../../lib/git/settle.ts';
import { Repository } from '../../testkit/repository.ts';

/** The merged file, or undefined if it stays a conflict. */
async function merged(file: string, texts: (string | Buffer | undefined)[], rule = keepBoth) {
  const repo = Repository.create({ other: '' });
  const [base, ours, theirs] = texts.map((text) => {
    repo.commit(text === undefined ? {} : { [file]: text });
    return repo.git('rev-parse', 'HEAD^{tree}');
  });
  const raw = { cwd: repo.root };
  const { tree, conflicts } = await mergeAndSettle(raw, { base, ours, theirs }, rule);
  return conflicts.length > 0
    ? undefined
    : (await git(['cat-file', 'blob', `${tree}:${file}`], raw)).toString('latin1');
}

const json = (value: object) => `${JSON.stringify(value, undefined, 2)}\n`;
const fn = (name: string) => `\nfunction ${name}() {\n  return 1;\n}\n`;

for (const [name, file, texts, expected] of [
  ['two entries', 'log', ['a\n', 'a\nb\n', 'a\nc\n'], 'a\nb\nc\n'],
  [
    'two functions that end alike',
    'a.js',
    [fn('a'), fn('a') + fn('b'), fn('a') + fn('c')],
    fn('a') + fn('b') + fn('c'),
  ],
  ['lines that end in CRLF', 'log', ['a\r\n', 'a\r\nb\r\n', 'a\r\nc\r\n'], 'a\r\nb\r\nc\r\n'],
  [
    'bytes that are no UTF-8',
    'log',
    ['a\n', Buffer.from('a\n\xe9\n', 'latin1'), 'a\nc\n'],
    'a\n\xe9\nc\n',
  ],
  [
    'two new keys',
    'p.json',
    [json({ d: { a: 1 } }), json({ d: { a: 1, c: 1 } }), json({ d: { a: 1, b: 1 } })],
    json({ d: { a: 1, b: 1, c: 1 } }),
  ],
  [
    'one key with two values',
    'p.json',
    [json({ z: 1 }), json({ a: 1, z: 1 }), json({ a: 2, z: 1 })],
    undefined,
  ],
  [
    'two functions of one name',
    'a.py',
    ['a = 1\n', 'a = 1\ndef f():\n    return 1\n', 'a = 1\ndef f():\n    return 2\n'],
    undefined,
  ],
  [
    'one table twice',
    'a.toml',
    ['a = 1\n', 'a = 1\n[t]\nb = 1\n', 'a = 1\n[t]\nc = 1\n'],
    undefined,
  ],
  ['one YAML key twice', 'a.yml', ['a: 1\n', 'a: 1\nb: 1\n', 'a: 1\nb: 2\n'], undefined],
  ['an edit beside an addition', 'log', ['a\n', 'a\nb\n', 'A\n'], undefined],
  [
    'one addition and one real conflict',
    'log',
    ['x\n-\n-\n-\n-\n', 'y\n-\n-\n-\n-\nb\n', 'z\n-\n-\n-\n-\nc\n'],
    undefined,
  ],
  ['two new files of one name', 'log', [undefined, 'b\n', 'c\n'], undefined],
  [
    'a line that looks like a marker',
    'a.rst',
    ['Heading\n=======\n', 'Heading\n-------\n', 'Heading\n~~~~~~~\n'],
    undefined,
  ],
] as const)
  test(`code ${expected ? 'merges' : 'leaves to the author'} ${name}`, async () =>
    assert.equal(await merged(file, [...texts]), expected));

test('lines that were kept side by side can be parted again', async () => {
  assert.equal(await merged('log', ['a\nb\n', 'a\nb\nc\n', 'a\n'], takeOut), 'a\nc\n');
  assert.equal(await merged('log', ['a\nb\n', 'a\nb!\n', 'a\n'], takeOut), undefined);
});
