import { spawnSync } from 'node:child_process';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { PROJECT } from './scenario.ts';

/** A scratch copy of the sample. With git at hand it is a repository, so that writers get checkouts. */
export function sampleProject(): string {
  const directory = writeFiles(scratch('sample'), PROJECT);
  spawnSync('git', ['init', '--quiet'], { cwd: directory });
  return directory;
}
