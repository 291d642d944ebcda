import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isAllowed, toScopes } from '../../lib/system/paths.ts';
import { scratch } from '../../testkit/install.ts';

const [root, outside] = [scratch('paths'), scratch('outside')];
for (const folder of ['src/deep/er', 'other/inner'])
  mkdirSync(join(root, folder), { recursive: true });
const LINKS = {
  'src/to-other': '../other',
  'src/to-inner': '../other/inner',
  'src/to-outside': outside,
  'src/to-new-file': '../other/new.txt',
  'src/to-deep': 'deep/er',
  'src/loop': 'loop/loop',
  'to-src': 'src',
};
for (const [path, target] of Object.entries(LINKS)) symlinkSync(target, join(root, path));

const allowed = (paths: string[], scopes = ['src']) =>
  paths.filter((path) => isAllowed(root, scopes, path));

test('a path in the scope is allowed however it is spelled, even if it does not exist yet', () => {
  const paths = [
    'src/a',
    './src//new/a',
    'other/../src/a',
    join(root, 'src/a'),
    'to-src/a',
    'src/..a',
  ];
  assert.deepEqual(allowed(paths), paths);
});

test('neither .. nor a namesake leads out of the scope', () => {
  assert.deepEqual(allowed(['src/../a', 'src/new/../../a', '../src/a', 'src2/a', outside, '']), []);
  assert.deepEqual(allowed(['a.ts', 'a.tsx'], ['a.ts']), ['a.ts']);
  assert.deepEqual(allowed(['a', '../a'], ['.']), ['a']);
});

test('no link leads out of the scope, whether .. is applied before or after it', () => {
  const links = ['src/to-other/a', 'src/to-outside/a', 'src/to-new-file'];
  assert.deepEqual(allowed([...links, 'src/to-inner/../a', 'src/to-deep/../../a']), []);
});

test('a loop of links gets an answer', () => {
  assert.deepEqual(allowed(['src/loop/a'], ['other']), []);
});

test('writes are taken as models spell them', () => {
  const spellings = ['src', './src/', ' src ', 'src/*', 'src/**', 'src/**/*', 'src\\', 'to-src'];
  assert.deepEqual(toScopes(root, [...spellings, join(root, 'src')]), ['src']);
  assert.deepEqual(toScopes(root, ['.', '**', 'app/[id].ts']), ['.', 'app/[id].ts']);
});

test('writes that are patterns, blank or outside the workspace are refused by name', () => {
  const refusals = {
    'src/*.ts': /"src\/\*\.ts", which is a pattern/,
    'src/{a,b}.ts': /is a pattern/,
    ' ': /is no path/,
    'a\nb': /is no path/,
    '../x': /outside the workspace/,
    'src/to-outside': /outside the workspace/,
  };
  for (const [path, message] of Object.entries(refusals))
    assert.throws(() => toScopes(root, [path]), { code: 'bad_argument', message });
});
