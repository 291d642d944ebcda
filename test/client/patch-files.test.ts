import assert from 'node:assert/strict';
import { test } from 'node:test';
import { filesIn, withVisibleControls } from '../../lib/client/panel/patch-files.ts';
import { Repository } from '../../testkit/repository.ts';

function patchOf(before: Record<string, string>, change: (repo: Repository) => unknown): string {
  const repo = Repository.create(before);
  change(repo);
  repo.commit();
  return `${repo.git('diff', '-M', 'HEAD~', 'HEAD')}\n`;
}

test('every file has its own name, however git writes it', () => {
  const patch = patchOf({ old: 'moved\n', gone: 'gone\n' }, (repo) => {
    repo.git('mv', 'old', '新 name');
    repo.git('rm', 'gone');
    repo.write({ 'a b/c d': '1\n2\n', 'say "é"': '\0', '说明.md': '' });
  });
  assert.deepEqual(
    filesIn(patch).map(({ path, added, removed }) => [path, added, removed]),
    [
      ['a b/c d', 2, 0],
      ['gone', 0, 1],
      ['say "é"', 0, 0],
      ['新 name', 0, 0],
      ['说明.md', 0, 0],
    ],
  );
});

test('a line of a file that looks like a header of the patch is shown as that line', () => {
  const patch = patchOf({ a: 'same\n-- a/x\n' }, (repo) =>
    repo.write({ a: 'same\n++ b/x\n\rdiff --git a/y b/y' }),
  );
  assert.deepEqual(
    filesIn(patch).map(({ lines }) => lines.map(({ kind, text }) => `${kind} ${text}`)),
    [
      [
        'remark @@ -1,2 +1,3 @@',
        'context  same',
        'removed --- a/x',
        'added +++ b/x',
        'added +\rdiff --git a/y b/y',
        'remark \\ No newline at end of file',
      ],
    ],
  );
});

test('an empty patch has no file', () => assert.deepEqual(filesIn(''), []));

test('a character that would reorder a line is spelled out', () =>
  assert.equal(withVisibleControls('a\u202eb\u2066'), 'a<U+202E>b<U+2066>'));

test('files are named from the workspace, as everywhere else in the pane', () => {
  const patch = ['shop/tax.js', 'shopping/list', 'top']
    .map((path) => `diff --git a/${path} b/${path}\nnew file mode 100644\n`)
    .join('');
  assert.deepEqual(
    filesIn(patch, 'shop').map(({ path }) => path),
    ['tax.js', '../shopping/list', '../top'],
  );
});
