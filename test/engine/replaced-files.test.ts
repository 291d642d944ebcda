import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Rig } from '../support/rig.ts';

function homeWith(files: Record<string, string>): string {
  const home = scratch('rig');
  writeFiles(join(home, 'dsh-sisyphus'), files);
  return home;
}

async function printedAtStart(t: TestContext, home: string): Promise<string[]> {
  const rig = new Rig(t, {}, { home });
  await rig.close();
  return rig.printed;
}

test('a user whose files were replaced is told which, and where the copies are, once ever', async (t) => {
  const home = homeWith({ 'replaced/one/.env': 'KEY=1', 'replaced/two/data/dev.db': 'rows' });
  const [warning] = await printedAtStart(t, home);
  assert.match(warning, /git ignores: "\.env", "data\/dev\.db"\./);
  const [, list] = warning.match(/and (\S+) lists each/);
  const rows = readFileSync(list, 'utf8').trim().split('\n');
  assert.deepEqual(rows.map((row) => readFileSync(row.split('\t')[2], 'utf8')).sort(), [
    'KEY=1',
    'rows',
  ]);
  rmSync(list);
  assert.deepEqual(await printedAtStart(t, home), []);
});

test('of many replaced files the warning names a few, and the list has all', async (t) => {
  const files = Array.from({ length: 200 }, (_, n) => [`replaced/one/dist/${n}.js`, '']);
  const home = homeWith(Object.fromEntries(files));
  const [warning] = await printedAtStart(t, home);
  assert.match(warning, /" and 190 more\./);
  const list = readFileSync(join(home, 'dsh-sisyphus/replaced.txt'), 'utf8');
  assert.equal(list.trim().split('\n').length, 200);
});

test('a user with no replaced files is told nothing', async (t) => {
  const home = homeWith({ 'replaced/restored-abc.jsonl': '[]', 'set-aside/one/a.js': '' });
  assert.deepEqual(await printedAtStart(t, home), []);
});
