import assert from 'node:assert/strict';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';

const cli = new CommandLine();

describe('my commit hook runs as it does for me', () => {
  const script = (text: string) => `#!/bin/sh\n${text}\n`;
  const GUARD = script('if test -e forbidden; then echo That is forbidden; exit 1; fi');
  const EACH = script(
    'for c in "$(dirname "$(readlink -f "$0")")"/check-*; do test ! -x "$c" || "$c" || exit 1; done',
  );
  const install = (folder: string, files: Record<string, string>): string => {
    writeFiles(folder, files);
    for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o755);
    return folder;
  };
  const WITH_HELPER = { 'pre-commit': EACH, 'check-names': GUARD };
  const layouts: Record<string, (repo: Repository, hooks: string) => void> = {
    'with helpers that a pattern finds, beside a link to nothing'(_, hooks) {
      install(hooks, WITH_HELPER);
      symlinkSync('gone', join(hooks, 'check-old'));
    },
    'as a link into the project'(_, hooks) {
      symlinkSync('../../scripts/pre-commit', join(hooks, 'pre-commit'));
    },
    'as a link to another folder'(_, hooks) {
      const folder = install(scratch('dotfiles'), WITH_HELPER);
      symlinkSync(join(folder, 'pre-commit'), join(hooks, 'pre-commit'));
    },
    "from a shared folder, handing on to the repository's own"(repo, hooks) {
      const own = 'own="$(git rev-parse --git-common-dir)/hooks/pre-commit"';
      const shared = { 'pre-commit': script(`${own}; test "$own" -ef "$0" || "$own"`) };
      repo.git('config', 'core.hooksPath', install(scratch('hooks'), shared));
      install(hooks, { 'pre-commit': GUARD });
    },
  };
  for (const [how, arrange] of Object.entries(layouts))
    test(how, async () => {
      const repo = Repository.create();
      install(repo.path('scripts'), WITH_HELPER);
      repo.commit();
      for (const name of ['allowed', 'forbidden']) {
        repo.branch(name).commit({ [name]: '' });
        repo.git('switch', '--quiet', 'main');
      }
      arrange(repo, repo.path('.git/hooks'));
      const commit = (name: string) =>
        cli.start(repo.root, ['land', name, '--branch', `to-${name}`]).ended;
      const [allowed, forbidden] = [await commit('allowed'), await commit('forbidden')];
      assert.deepEqual([allowed.code, forbidden.code], [0, 3], allowed.stdout + forbidden.stdout);
      assert.match(forbidden.stdout, /That is forbidden/);
    });
});
