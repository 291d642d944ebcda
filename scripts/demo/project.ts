import { spawnSync } from 'node:child_process';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { PROJECT } from './scenario.ts';

/** A scratch copy of the sample. With git at hand it is a repository, so that writers get checkouts. */
export function sampleProject(): string {
  const directory = writeFiles(scratch('sample'), PROJECT);
  const identity = ['-c', 'user.name=Sample', '-c', 'user.email=sample@example.invalid'];
  const commit = [...identity, 'commit', '--no-verify', '--no-gpg-sign', '--message=Begin'];
  for (const args of [['init'], ['add', '--all'], commit])
    spawnSync('git', args, { cwd: directory });
  return directory;
}
