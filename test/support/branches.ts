import type { CommandLine } from '../../testkit/command-line.ts';
import type { Repository } from '../../testkit/repository.ts';
import { expecting, exporting } from './shop.ts';

export const BREAKS_A = { 'a.js': exporting(2) };
export const KNOWN_FAILURE = { 'b.test.js': expecting('b', 7) };
export const [LANDED, LEFT_OUT] = [
  [0, true],
  [3, false],
];

/** Commits the files on a new branch, and runs `sisyphus land` on that. */
export const landingWith =
  (cli: CommandLine) =>
  async (repo: Repository, name: string, files: Record<string, string>, env = {}) => {
    repo.branch(name).commit(files);
    repo.git('switch', '--quiet', 'main');
    const { code, stdout } = await cli.start(repo.root, ['land', name], env).ended;
    const isIn = repo.git('status', '--porcelain', '--', ...Object.keys(files)) !== '';
    return { outcome: [code, isIn], stdout };
  };
