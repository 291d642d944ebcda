import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeFiles } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { buildInto, scratch } from '../../testkit/install.ts';

const copy = scratch('source');
for (const path of ['lib', 'preset', 'preset.yml', 'scripts', 'package.json', 'tsconfig.json'])
  cpSync(join(ROOT, path), join(copy, path), { recursive: true });
symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');

function build(...args: string[]) {
  const script = join(copy, 'scripts/build.mjs');
  const { status, stderr } = spawnSync(process.execPath, [script, ...args], { encoding: 'utf8' });
  return [status, stderr.trim()];
}

test('the build is the same in any folder, and the check names each file that is out of date', () => {
  buildInto(copy);
  const names =
    'archive-search.js bin.js broker.js client.js index.js presets probes relay.js shared.js'.split(
      ' ',
    );
  assert.deepEqual(readdirSync(join(copy, 'dist')).sort(), names);
  assert.deepEqual(build('--check'), [0, '']);
  writeFiles(copy, { 'dist/old.js': '' });
  rmSync(join(copy, 'dist/client.js'));
  appendFileSync(join(copy, 'lib/index.ts'), 'export const added = 1;\n');
  assert.deepEqual(build('--check'), [
    1,
    'dist/ is out of date: client.js, index.js, old.js. Run npm run build, and commit it.',
  ]);
});

test("a build that would put another package's code into git is refused", () => {
  appendFileSync(join(copy, 'lib/client/index.tsx'), "export { default as bus } from 'mitt';\n");
  const [status, message] = build();
  assert.equal(status, 1);
  assert.match(message, /only our own code, and would take in .*node_modules\/mitt\//);
});
