import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readyStores } from '../../lib/checkout/packages/index.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { shell } from '../support/machine.ts';

const CRATE = 'registry/cache/main/itoa-1.0.0.crate';
const LOCK = '[[package]]\nname = "itoa"\nversion = "1.0.0"\nsource = "registry+main"\n';

/** A user's Cargo home with one crate, and a checkout whose lock file names it. */
function prepare(): { home: string; root: string; cargo: string } {
  const files = { 'config.toml': 'theirs', 'registry/index/main/config.json': '', [CRATE]: 'x' };
  const home = writeFiles(scratch('cargo'), files);
  process.env.CARGO_HOME = home;
  const root = writeFiles(scratch('checkout'), { 'crates/app/Cargo.lock': LOCK });
  return { home, root, cargo: join(root, '.git/cache/cargo') };
}

for (const folder of ['.git', '.git/cache', '.git/cache/cargo/registry']) {
  test(`nothing is written through a link in the place of ${folder}`, async () => {
    const [{ root, cargo }, elsewhere] = [prepare(), scratch('elsewhere')];
    shell(root, `mkdir -p $(dirname ${folder}) && ln -s '${elsewhere}' ${folder}`);
    await readyStores(root);
    assert.deepEqual([readdirSync(elsewhere), readFileSync(join(cargo, CRATE), 'utf8')], [[], 'x']);
  });
}

test("a node_modules that is a link to the user's is not rewritten", async () => {
  const state = 'storeDir: /store/v10\n';
  const theirs = writeFiles(scratch('theirs'), { '.modules.yaml': state });
  const root = writeFiles(scratch('checkout'), { 'pnpm-lock.yaml': '' });
  shell(root, `ln -s '${theirs}' node_modules`);
  await readyStores(root);
  assert.equal(readFileSync(join(theirs, '.modules.yaml'), 'utf8'), state);
});

test("settings that one run left for Cargo give way to the user's", async () => {
  const { root, cargo } = prepare();
  writeFiles(cargo, { config: 'left', 'config.toml': 'left' });
  await readyStores(root);
  assert.equal(existsSync(join(cargo, 'config')), false);
  assert.equal(readFileSync(join(cargo, 'config.toml'), 'utf8'), 'theirs');
});

test('a crate that the user has cleaned away can be downloaded again', async () => {
  const { home, root, cargo } = prepare();
  await readyStores(root);
  rmSync(join(home, CRATE));
  await readyStores(root);
  writeFiles(cargo, { [CRATE]: 'again' });
  assert.equal(existsSync(join(home, CRATE)), false);
});
