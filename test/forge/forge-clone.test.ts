import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  checkOutWithTrustedRules,
  isInDiff,
  LANDED_BRANCH,
  squash,
} from '../../lib/forge/clone.ts';
import { Repository } from '../../testkit/repository.ts';

const RULES = '.dsh/sisyphus/settings.yaml';

const twoClonesOf = ({ root }: Repository) => [Repository.clone(root), Repository.clone(root)];

test("two events on one pull request each get the default branch's rules in their own clone", async () => {
  const origin = Repository.create({ [RULES]: 'old\n' });
  origin.commit({ [RULES]: 'new\n' }, 'Change the rules');
  const [start, trusted] = origin.git('rev-parse', 'HEAD^', 'HEAD').split('\n');
  for (const clone of twoClonesOf(origin)) {
    await checkOutWithTrustedRules(clone.root, start, trusted);
    assert.equal(clone.git('show', `HEAD:${RULES}`), 'new');
  }
});

test('the same change, made in two clones, leaves a commit to push in each', async () => {
  const origin = Repository.create({ 'a.js': 'old\n' });
  origin.commit({ 'a.js': 'new\n' }, 'Change');
  const author = { message: 'Title', name: 'bot', email: 'bot@example.invalid' };
  for (const clone of twoClonesOf(origin)) {
    clone.git('branch', LANDED_BRANCH);
    clone.git('checkout', '--quiet', '--detach', 'HEAD^');
    const commit = await squash(clone.root, clone.git('rev-parse', 'HEAD'), author);
    assert.equal(clone.git('show', `${commit}:a.js`), 'new');
  }
});

test('of a renamed file, only the lines around its edit can take a comment', async () => {
  const text = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`).join('');
  const repo = Repository.create({ old: text, same: `${text}more\n`.toUpperCase() });
  repo.git('mv', 'old', 'new');
  repo.git('mv', 'same', 'moved');
  const ends = {
    base: 'HEAD^',
    head: repo.commit({ new: text.replace('line 30', 'edit'), added: 'a\n' }),
  };
  const placed = [];
  for (const place of ['new:2', 'new:30', 'moved:1', 'old:30', 'added:1', '../out:1']) {
    const [path, line] = place.split(':');
    if (await isInDiff(repo.root, ends, { path, line: Number(line) })) placed.push(place);
  }
  assert.deepEqual(placed, ['new:30', 'added:1']);
});
