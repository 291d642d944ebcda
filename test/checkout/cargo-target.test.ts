import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { storeEnvironment } from '../../lib/checkout/packages/stores.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { shell } from '../support/machine.ts';

Object.assign(process.env, { CARGO_HOME: scratch('cargo'), CARGO_TARGET_DIR: '' });

function rootBelow(manifest: string): string {
  const root = join(writeFiles(scratch('outer'), { 'Cargo.toml': manifest }), 'app');
  mkdirSync(root);
  return root;
}

const isMoved = (root: string) => 'CARGO_TARGET_DIR' in storeEnvironment(root);

test("a workspace above moves Cargo's target, and a comment does not", () => {
  const manifests = ['\uFEFF[workspace]\r\n', '# [workspace]\n'];
  assert.deepEqual(manifests.map(rootBelow).map(isMoved), [true, false]);
});

test("a pipe or a folder in place of Cargo's files stops no command", () => {
  const root = rootBelow('[workspace]\n');
  shell(root, 'mkdir -p .cargo/config; mkfifo .cargo/config.toml Cargo.toml');
  assert.ok(isMoved(root));
});
