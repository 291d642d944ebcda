/** The user goes on using git while a task is at work. */

import assert from 'node:assert/strict';
import { renameSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import type { Session } from '../../testkit/session.ts';
import { does, ends, runs, writer } from '../support/real-writers.ts';

let host: WebHost;
before(async () => {
  const config = writeFiles(scratch('config'), { git: '[merge "ours"]\n\tdriver = true\n' });
  host = await startWeb({ env: { GIT_CONFIG_GLOBAL: join(config, 'git') } });
});
afterEach(() => host.reset());
after(() => host.close());

const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const EDITED = LIST.replace('one', 'ONE');
const EDIT = 'sed -i s/one/ONE/ list.txt';

/** `main` and `other` both change the file `clash`. */
async function project(files = {}) {
  const repo = Repository.create({ 'list.txt': LIST, clash: 'base\n', ...files });
  repo.branch('other').commit({ clash: 'other\n' });
  repo.git('switch', '--quiet', 'main');
  repo.commit({ clash: 'main\n' });
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

/** The task has made its edit, and the user acts before it reports. */
async function meanwhile(parent: Session, act: () => unknown, more = {}) {
  await parent.act(writer('a', more));
  const { next } = await runs(parent, 'a', EDIT);
  await act();
  next.reply('Done.');
}

const isHeld = (parent: Session, id: string, kind: string) =>
  parent.until(`${id} to wait for ${kind}`, async () => {
    const task = await parent.task(id);
    return task.wait?.kind === kind && task;
  });

for (const [what, more] of Object.entries({ check: {}, landing: { check: undefined } }))
  test(`on another branch a ${what} waits and says why, and goes on when I return`, async () => {
    const { repo, parent } = await project();
    await meanwhile(parent, () => repo.git('switch', '--quiet', 'other'), more);
    assert.match((await isHeld(parent, 'a', 'branch')).reason, /branch main .* in place of other/);
    assert.match((await parent.command('/sisyphus')).text, /Needs you: a: .*\/sisyphus land ID/);
    assert.equal(repo.git('status', '--short'), '');
    const requests = parent.self.requests.length;
    repo.git('switch', '--quiet', 'main');
    await parent.hears('<task-result id="a" status="done"');
    assert.deepEqual([repo.read('list.txt'), parent.self.requests.length], [EDITED, requests + 1]);
  });

test('/sisyphus land brings a held change, and what builds on it, to the branch that I am on', async () => {
  const { repo, parent } = await project();
  await parent.act(writer('a'), writer('b', { after: ['a'] }));
  assert.match((await parent.command('/sisyphus land a')).text, /is not waiting for a branch/);
  const { next } = await runs(parent, 'a', EDIT);
  repo.git('switch', '--quiet', 'other');
  next.reply('Done.');
  await isHeld(parent, 'a', 'branch');
  assert.equal((await parent.command('/sisyphus land a')).kind, 'success');
  assert.equal((await does(parent, 'b', 'cat clash | tee seen')).trim(), 'other');
  await parent.reaches('b', 'done');
  assert.equal(repo.git('status', '--short', '--branch'), '## other\n M list.txt\n?? seen');
});

test('a task that has not begun does not start from the files of another branch', async () => {
  const { repo, parent } = await project();
  await parent.command('/sisyphus pause');
  await parent.act(writer('a'));
  repo.git('switch', '--quiet', 'other');
  await parent.command('/sisyphus resume');
  assert.deepEqual((await isHeld(parent, 'a', 'branch')).runs, []);
  repo.git('switch', '--quiet', 'main');
  assert.equal((await does(parent, 'a', 'cat clash')).trim(), 'main');
});

test('a branch that I have just made counts as the same, and an older one at that commit does not', async () => {
  const { repo, parent } = await project();
  repo.git('branch', 'older');
  await meanwhile(parent, () => repo.git('switch', '--quiet', 'older'));
  await isHeld(parent, 'a', 'branch');
  repo.git('switch', '--quiet', '--create', 'fresh', 'main');
  repo.commit({ more: '' });
  await parent.reaches('a', 'done');
  assert.equal(repo.read('list.txt'), EDITED);
});

const OPERATIONS = {
  rebase: [
    ['rebase', 'other'],
    ['rebase', '--abort'],
  ],
  merge: [
    ['merge', 'other'],
    ['merge', '--abort'],
  ],
  'cherry-pick': [
    ['cherry-pick', 'other'],
    ['cherry-pick', '--abort'],
  ],
  'unmerged files': [
    ['merge', '--squash', 'other'],
    ['reset', '--hard'],
  ],
};

for (const [operation, [begin, abort]] of Object.entries(OPERATIONS))
  test(`a change waits until git has finished (${operation}), so aborting erases nothing`, async () => {
    const { repo, parent } = await project();
    await meanwhile(parent, () => assert.throws(() => repo.git(...begin)));
    assert.equal((await isHeld(parent, 'a', 'git')).wait.operation, operation);
    repo.git(...abort);
    await parent.reaches('a', 'done');
    assert.deepEqual([repo.read('list.txt'), repo.read('clash')], [EDITED, 'main\n']);
  });

test('work that I order in the middle of a merge is done, and lands there only on my word', async () => {
  const { repo, parent } = await project();
  assert.throws(() => repo.git('merge', 'other'));
  await parent.act(writer('a', { check: 'grep -qx both clash' }));
  await does(parent, 'a', 'echo both > clash');
  await parent.hears('waiting for git to finish (merge)');
  assert.match(repo.read('clash'), /^<{7}/);
  assert.match((await parent.command('/sisyphus land a')).text, /Aborting that erases/);
  await parent.reaches('a', 'done');
  assert.equal(repo.read('clash'), 'both\n');
});

test('a branch that I make from another at the same commit is not the same branch', async () => {
  const { repo, parent } = await project();
  repo.branch('feature');
  await meanwhile(parent, () => {
    repo.git('switch', '--quiet', 'main');
    repo.branch('hotfix');
  });
  await isHeld(parent, 'a', 'branch');
  assert.equal(repo.read('list.txt'), LIST);
});

test('a branch that I rename and amend is still the same', async () => {
  const { repo, parent } = await project();
  await meanwhile(parent, () => {
    repo.git('branch', '--move', 'trunk');
    repo.git('commit', '--quiet', '--amend', '--message', 'Better words');
  });
  await parent.reaches('a', 'done');
  assert.equal(repo.read('list.txt'), EDITED);
});

test('a task does not count as undone while its change is in my stash', async () => {
  const { repo, parent } = await project();
  await ends(parent, 'a', EDIT);
  repo.git('stash');
  assert.match((await parent.command('/sisyphus undo a')).text, /may be in your stash/);
  repo.git('stash', 'pop');
  await parent.command('/sisyphus undo a');
  assert.equal(repo.read('list.txt'), LIST);
});

test('a task does not count as undone on a branch that lacks its change, or within a rebase', async () => {
  const { repo, parent } = await project();
  await ends(parent, 'a', EDIT);
  repo.commit();
  const undo = async () => (await parent.command('/sisyphus undo a')).text;
  repo.git('switch', '--quiet', 'other');
  assert.match(await undo(), /landed on main, and its change is not in these files/);
  repo.git('switch', '--quiet', 'main');
  assert.throws(() => repo.git('rebase', 'other'));
  assert.match(await undo(), /until git has finished \(rebase\)/);
  repo.git('rebase', '--abort');
  await undo();
  assert.equal(repo.read('list.txt'), LIST);
});

test('a merge driver of mine drops neither edit', async () => {
  const { repo, parent } = await project({ '.gitattributes': 'list.txt merge=ours\n' });
  await meanwhile(parent, () => repo.write({ 'list.txt': LIST.replace('seven', 'mine') }));
  await parent.reaches('a', 'done');
  assert.equal(repo.read('list.txt'), EDITED.replace('seven', 'mine'));
});

for (const attribute of ['binary', '-merge'])
  test(`where both edit a file marked ${attribute}, its author must choose`, async () => {
    const { repo, parent } = await project({ '.gitattributes': `list.txt ${attribute}\n` });
    const mine = LIST.replace('seven', 'mine');
    await meanwhile(parent, () => repo.write({ 'list.txt': mine }));
    assert.match((await parent.child('Write a').answer('Fine.')).news, /in conflict">list.txt</);
    const { news, next } = await runs(parent, 'a', `git checkout HEAD -- list.txt; ${EDIT}`);
    assert.match(news, /Conflict markers are left/);
    assert.equal(repo.read('list.txt'), mine);
    next.reply('Done.');
    await parent.reaches('a', 'done');
    assert.equal(repo.read('list.txt'), EDITED.replace('seven', 'mine'));
  });

test('amending and collecting garbage strands neither a task at work nor an undo', async () => {
  const { repo, parent } = await project();
  const rewrite = (text: string) => {
    repo.write({ 'list.txt': repo.read('list.txt').replace(/\w+\n$/, `${text}\n`) });
    repo.git('commit', '--quiet', '--all', '--amend', '--message', text);
    repo.git('reflog', 'expire', '--expire=now', '--all');
    repo.git('gc', '--quiet', '--prune=now');
  };
  rewrite('first');
  await parent.act(writer('a', { check: 'git log -1 && grep -q ONE list.txt' }));
  const child = parent.child('Write a');
  await parent.until('the child to start', () => child.requests.length > 0);
  rewrite('second');
  assert.equal((await does(parent, 'a', `${EDIT}; git status --short`)).trim(), 'M list.txt');
  assert.equal((await parent.reaches('a', 'done')).proof, 'proven');
  rewrite('third');
  assert.match((await parent.command('/sisyphus diff a')).text, /-one\n\+ONE/);
  await parent.command('/sisyphus undo a');
  assert.equal(repo.read('list.txt'), LIST.replace('seven', 'third'));
});

test('a writer with no check leaves nothing when cancelled, and its undo keeps what I typed meanwhile', async () => {
  const { repo, parent } = await project({ '.dsh/sisyphus/settings.yaml': 'isolation: off\n' });
  await parent.act(writer('half', { check: undefined }));
  await runs(parent, 'half', 'echo half > list.txt');
  await parent.act(call('cancel_work', { id: 'half' }));
  assert.equal(repo.git('status', '--short'), '');
  assert.match(
    (await host.rpc('snapshot')).warnings.join(),
    /isolation: off, which is not applied/,
  );
  const mine = LIST.replace('seven', 'mine');
  await meanwhile(parent, () => repo.write({ 'list.txt': mine }), { check: undefined });
  await parent.reaches('a', 'done');
  await parent.command('/sisyphus undo a');
  assert.equal(repo.read('list.txt'), mine);
});

test('a project with a link to ../shared works in a checkout, where protected files are safe', async () => {
  await host.set({ maxRework: 0, protected: ['clash'] });
  const shared = writeFiles(scratch('shared'), { word: 'ONE\n' });
  const { repo, parent } = await project();
  symlinkSync(relative(repo.root, shared), repo.path('shared'));
  repo.commit();
  assert.equal((await ends(parent, 'b', 'echo x > clash', {}, 'failed')).cause, 'refused');
  await parent.act(writer('a', { check: 'grep -f shared/word list.txt' }));
  await parent.child('Write a').answer(write('shared/new', ''));
  await does(parent, 'a', EDIT);
  assert.match(parent.child('Write a').requests[1].results[0], /outside your checkout/);
  const { proof, changed } = await parent.reaches('a', 'done');
  assert.deepEqual([proof, changed], ['proven', ['list.txt']]);
  assert.equal(repo.git('status', '--short'), 'M list.txt');
});

test('work in place says so, and why', async () => {
  const outside = await host.open();
  await ends(outside, 'a', 'touch a');
  await outside.hears(
    "It worked in place, in the user's files, because the workspace is not in a git",
  );
  await host.set({ isolation: 'off' });
  const { parent } = await project();
  assert.equal((await ends(parent, 'a', EDIT)).inPlaceBecause, 'isolation is off');
});

test('a workspace that was renamed is reported as gone', async () => {
  const { repo, parent } = await project();
  await ends(parent, 'a', EDIT);
  await parent.hears('status="done"');
  renameSync(repo.root, join(scratch('moved'), 'repo'));
  const { error } = await host.rpc('diff', { parentId: parent.id, id: 'a' });
  assert.match(error.message, /is gone\. If it was moved or renamed/);
});
