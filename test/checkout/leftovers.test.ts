import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { removeLeftovers } from '../../lib/checkout/fill/leftovers.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

test("a reused checkout keeps what compilers cache, and none of an earlier run's results", async () => {
  const hash = '0123456789abcdef';
  const cached = [
    'target/CACHEDIR.TAG',
    `target/debug/.fingerprint/my-app-${hash}/lib`,
    `target/debug/build/serde-${hash}/out/a.rs`,
    `target/debug/examples/show-${hash}`,
  ];
  const results = [
    'target/debug/my-app',
    'target/debug/examples/show',
    `target/debug/build/my-app-${hash}/out/a.rs`,
    '.pytest_cache/v/cache/lastfailed',
  ];
  const all = [...cached, ...results];
  const root = writeFiles(scratch('checkout'), {
    'Cargo.lock': '[[package]]\nname = "my-app"\n\n[[package]]\nname = "serde"\nsource = "x"\n',
    ...Object.fromEntries(all.map((path) => [path, ''])),
  });
  await removeLeftovers(root, () => false);
  assert.deepEqual(
    all.filter((path) => existsSync(join(root, path))),
    cached,
  );
});
