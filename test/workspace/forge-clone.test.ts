import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkOut, LANDED_BRANCH, squash } from '../../lib/workspace/forge-clone.ts';
import { Repository } from '../../testkit/repository.ts';

const RULES = '.dsh/sisyphus/settings.yaml';

const twoClonesOf = ({ root }: Repository) => [Repository.clone(root), Repository.clone(root)];

test("two events on one pull request each get the default branch's rules in their own clone", async () => {
  const origin = Repository.create({ [RULES]: 'old\n' });
  origin.commit({ [RULES]: 'new\n' }, 'Change the rules');
  const [start, trusted] = origin.git('rev-parse', 'HEAD^', 'HEAD').split('\n');
  for (const clone of twoClonesOf(origin)) {
    await checkOut(clone.root, start, trusted);
    assert.equal(clone.git('show', `HEAD:${RULES}`), 'new');
  }
});

test('the same change, made in two clones, leaves a commit to push in each', async () => {
  const origin = Repository.create({ 'a.js': 'old\n' });
  origin.commit({ 'a.js': 'new\n' }, 'Change');
  const author = { message: 'Title', name: 'bot', email: 'bot@example.invalid' };
  for (const clone of twoClonesOf(origin)) {
    clone.git('branch', LANDED_BRANCH);
    const commit = await squash(clone.root, clone.git('rev-parse', 'HEAD^'), author);
    assert.equal(clone.git('show', `${commit}:a.js`), 'new');
  }
});
