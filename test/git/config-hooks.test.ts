import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkOutWithTrustedRules, cloneInto, fetchRef, push } from '../../lib/forge/clone.ts';
import { git } from '../../lib/git/run.ts';
import { GitHub, TOKEN } from '../../testkit/forge/github.ts';
import { scratch } from '../../testkit/install.ts';
import { NEEDS_CONFIG_HOOKS, Repository } from '../../testkit/repository.ts';
import { Machine } from '../support/machine.ts';

const EVENTS = ['post-index-change', 'post-checkout', 'reference-transaction', 'pre-push'];

/** Defines a hook for each event. The result lists those that have run. */
function hooksIn(repo: Repository, name: string, ...file: string[]): () => string[] {
  const folder = scratch('ran');
  for (const event of EVENTS) {
    repo.git('config', ...file, `hook.${name} ${event}.event`, event);
    repo.git('config', ...file, `hook.${name} ${event}.command`, `touch ${folder}/${event}; true`);
  }
  return () => readdirSync(folder);
}

test(
  "no hook of a repository's config runs, whatever it is called",
  NEEDS_CONFIG_HOOKS,
  async () => {
    const repo = Repository.create({ a: '1' });
    const ran = hooksIn(repo, 'a=b.C');
    repo.git('config', 'hook.reference-transaction.command', 'true');
    await git(['update-ref', 'refs/heads/ours', 'HEAD'], { cwd: repo.root });
    assert.deepEqual(ran(), []);
    repo.git('update-ref', 'refs/heads/theirs', 'HEAD');
    assert.deepEqual(ran(), ['reference-transaction'], "the user's own git still runs them");
  },
);

test(
  "no hook of my global config runs for a task, or gets the forge's token",
  NEEDS_CONFIG_HOOKS,
  async (t) => {
    const repo = Repository.create({ a: '1' });
    const github = await GitHub.start(repo);
    const global = join(scratch('home'), 'config');
    const ran = hooksIn(repo, 'mine', '--file', global);
    const { env } = process;
    process.env = { ...env, GIT_CONFIG_GLOBAL: global };
    t.after(() => {
      process.env = env;
      github.close();
    });
    const copy = await new Machine().checkOut(repo.root);
    copy.run('echo 2 > a');
    await copy.land();

    const remote = {
      ...{ url: `${github.url}/shop.git`, defaultBranch: 'main', signal: t.signal },
      authorization: `Basic ${btoa(`x-access-token:${TOKEN}`)}`,
    };
    const clone = join(scratch('forge'), 'shop');
    await cloneInto(clone, remote, repo.root);
    const commit = await fetchRef(clone, remote, 'main');
    await checkOutWithTrustedRules(clone, commit, commit);
    assert.equal(await push(clone, remote, { commit, branch: 'topic' }), true);
    assert.deepEqual([repo.read('a'), ran()], ['2\n', []]);
  },
);
