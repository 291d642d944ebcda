import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { protectedIn } from '../../lib/engine/policy/path-rules.ts';
import { gitEnvironment, gitText } from '../../lib/git/run.ts';
import { placesOf } from '../../lib/system/programs.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { Repository, script } from '../../testkit/repository.ts';

test('a git in the workspace is never run, whatever the PATH says', async (t) => {
  const { root } = Repository.create();
  for (const folder of [root, join(root, 'bin')]) script(folder, 'git', 'echo from the workspace');
  const { PATH } = process.env;
  t.after(() => Object.assign(process.env, { PATH }));
  process.env.PATH = ['.', '', 'bin', PATH].join(delimiter);
  assert.match(await gitText(['--version'], { cwd: root }), /^git version/);
  assert.ok(!gitEnvironment().PATH.split(delimiter).includes('bin'));
  process.env.PATH = '.';
  await assert.rejects(gitText(['--version'], { cwd: root }), /git is not on the PATH/);
});

test("on Windows a program is looked for only in the PATH's absolute folders", () => {
  const path = '.;;bin;\\tools;C:bin;"C:\\a;b";d:/Git/cmd/;\\\\server\\share\\bin';
  assert.deepEqual(placesOf('git', path, 'win32'), [
    ...['C:\\a;b\\git.com', 'C:\\a;b\\git.exe', 'd:\\Git\\cmd\\git.com', 'd:\\Git\\cmd\\git.exe'],
    ...['\\\\server\\share\\bin\\git.com', '\\\\server\\share\\bin\\git.exe'],
  ]);
});

test('no process opens a window, and git is never given a device that only Node can open', () => {
  const sources = readdirSync(join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file, readFileSync(join(ROOT, 'lib', file), 'utf8')]);
  const isAtFault = ([, text]) =>
    /import .*\bdevNull\b/.test(text) ||
    (text.includes("'node:child_process'") && !text.includes('windowsHide: true'));
  assert.deepEqual(
    sources.filter(isAtFault).map(([file]) => file),
    [],
  );
});

test('a protected path may be absolute in any case, and with either slash', () => {
  for (const glob of ['c:/work/APP/keys', 'C:\\Work\\app\\keys'])
    assert.equal(protectedIn({ protected: [glob] }, 'C:\\Work\\app')('Keys/a'), true, glob);
});
