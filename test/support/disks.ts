/** Real disks of a test's own. Mounting one needs root on Linux. */

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { TestContext } from 'node:test';
import { scratch } from '../../testkit/install.ts';

type Mount = (folder: string) => void;

export const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { stdio: 'pipe' });

export const mountInMemory = (size: string) => (folder: string) =>
  run('mount', '-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder);

/** The options of a test that mounts such a disk. */
export function needsMount(mount: Mount): { skip: string | false } {
  const folder = scratch('disk');
  try {
    mount(folder);
    run('umount', folder);
    return { skip: false };
  } catch (error) {
    return { skip: `the disk cannot be mounted here: ${error.message.split('\n')[0]}` };
  }
}

export function disk(t: TestContext, mount: Mount, folder = scratch('disk')): string {
  mkdirSync(folder, { recursive: true });
  mount(folder);
  t.after(() => spawnSync('umount', ['--lazy', folder]));
  return folder;
}
