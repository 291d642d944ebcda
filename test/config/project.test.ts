import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readProject } from '../../lib/config/project.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

const FILE = '.dsh/sisyphus/settings.yaml';
const readFrom = (files: Record<string, string | Uint8Array>) =>
  readProject(writeFiles(scratch('project'), files));

test('a BOM, line endings, letter case and blank lines make no difference', () => {
  const text = 'isolation: off\nsetup: |\n  npm ci\n  make Gen\n';
  const variants = [
    text,
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    text.replace('isolation: off', 'ISOLATION: Off').replace('setup', 'Setup'),
    `\n \n${text.replace('off\n', 'off  \n\n')}\n\n`,
    text.trimEnd(),
  ];
  for (const variant of variants)
    assert.deepEqual(readFrom({ [FILE]: variant }), {
      isolation: 'off',
      setup: 'npm ci\nmake Gen',
    });
});

test('no file, an empty one and one of comments set nothing', () => {
  for (const files of [
    {},
    { '.dsh/sisyphus/plans/a.yaml': '' },
    { [FILE]: '' },
    { [FILE]: '# Later.\n' },
  ])
    assert.deepEqual(readFrom(files), {});
});

test('anything else is refused, naming the file and the cause', () => {
  const cases: [string | Uint8Array, RegExp][] = [
    [Buffer.from('\uFEFFsetup: make\n', 'utf16le'), /not UTF-8 text/],
    [Buffer.from('setup: echo é\n', 'latin1'), /not UTF-8 text/],
    ['setup: a\nSetup: b\n', /line 2: Map keys must be unique, in "Setup: b"/],
    ['setup: a\nsetup: b\n', /line 2: Map keys must be unique, in "setup: b"/],
    ['setup: a\n---\nsetup: b\n', /line 2: a second document/],
    ['setup = make\n', /line 1: .*Write "key: value"/],
    ['setup: echo a: b\n', /line 1: .*in quotes/],
    ['setup: ! grep -q x file\n', /line 1: YAML gives a leading ! .*in quotes/],
    ['setup: [a, b]\n', /setup.*string/s],
    ['isolation: false\n', /isolation/],
    ['isolation: of\n', /isolation.*auto.*off/s],
    ['setpu: make\n', /line 1: unknown key "setpu"/],
    ['protectd:\n', /line 1: unknown key "protectd"/],
    ['SLOTS: 99\n', /"slots", which only the user can set/],
    [`setup: ${'x'.repeat(100_000)}`, /over 100000 bytes/],
  ];
  for (const [content, cause] of cases) {
    assert.throws(() => readFrom({ [FILE]: content }), { code: 'bad_config', message: cause });
    assert.throws(() => readFrom({ [FILE]: content }), { message: /settings\.yaml/ });
  }
});

test('settings under a wrong name, or that are no file, are refused and not skipped', () => {
  for (const name of ['settings.yml', 'Settings.yaml', 'settings.yaml.txt'])
    assert.throws(() => readFrom({ [`.dsh/sisyphus/${name}`]: '' }), /Rename it to settings.yaml/);
  assert.throws(() => readFrom({ '.dsh/sisyphus': 'setup: make' }), /must be a folder/);
  assert.throws(() => readFrom({ [`${FILE}/x`]: '' }), /it is no file/);
  const root = writeFiles(scratch('project'), { '.dsh/sisyphus/other': '' });
  symlinkSync('missing', join(root, FILE));
  assert.throws(() => readProject(root), /a link to none/);
});

test('the nearest settings within the repository count, and none above it', () => {
  const top = writeFiles(scratch('project'), {
    [FILE]: 'setup: above',
    [`repo/${FILE}`]: 'setup: root',
    [`repo/near/${FILE}`]: 'setup: near',
  });
  const setupOf = (workspace: string, root: string) =>
    readProject(join(top, workspace), join(top, root)).setup;
  assert.deepEqual(
    [setupOf('repo/far/a', 'repo'), setupOf('repo/near/a', 'repo'), setupOf('other/a', 'other')],
    ['root', 'near', undefined],
  );
});
