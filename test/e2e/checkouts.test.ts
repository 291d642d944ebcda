import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { does, runs, writer } from '../support/real-writers.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

test("a writer's change arrives only after its check, and its git leaves the user's alone", async () => {
  const repo = Repository.create({ 'list.txt': LIST, 'mine.txt': 'old\n', '.gitignore': '.env\n' });
  repo.write({ 'mine.txt': 'staged\n' }).git('add', 'mine.txt');
  repo.write({ 'mine.txt': 'unsaved\n', 'new.txt': 'untracked\n', '.env': 'KEY=1\n' });
  const state = repo.state;
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a', { check: `grep -q TWO ${repo.root}/list.txt` }));
  const { output, next } = await runs(
    parent,
    'a',
    'cat mine.txt new.txt .env; sed -i s/two/TWO/ list.txt; git status --short; git stash -q; cat mine.txt; ' +
      `git stash pop -q; git commit -qam Mine; git log --format=%s; echo x > ${repo.root}/escaped`,
  );
  assert.match(
    output,
    /^unsaved\nuntracked\nKEY=1\n M list.txt\nunsaved\nMine\nUncommitted changes in the workspace\nBegin\n/,
  );
  assert.deepEqual([repo.read('list.txt'), repo.read('escaped')], [LIST, undefined]);
  next.reply(bash('pwd'));
  const last = await parent.child('Write a').next();
  last.reply(`See ${last.results[0].trim()}/list.txt.`);
  await parent.hears(
    `gates="check passed" proof="proven">See ${repo.root}/list.txt.</task-result>`,
  );
  assert.equal(repo.read('list.txt'), LIST.replace('two', 'TWO'));
  assert.equal(repo.read('mine.txt'), 'unsaved\n');
  assert.deepEqual(repo.state, state);
  const { isolated, changed, checks } = await parent.task('a');
  assert.deepEqual([isolated, changed, checks.length], [true, ['list.txt'], 1]);
});

test("a file tool cannot write to the user's tree, and git works, in the temporary folder too", async () => {
  const repo = new Repository(scratch('repo', tmpdir()));
  repo.git('init', '--quiet');
  repo.commit({ a: '1\n' }, 'Begin');
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a'));
  const child = parent.child('Write a');
  await child.answer([
    write(repo.path('a'), '2\n'),
    bash('echo 3 > a; git diff -U0 | tail -n 2; git log --format=%s'),
  ]);
  const { results } = await child.next();
  assert.match(results[0], /is outside your checkout/);
  assert.equal(results[1].trim(), '-1\n+3\nBegin');
  assert.equal(repo.read('a'), '1\n');
});

test('failed and cancelled work stays out of the tree, can be seen, and a failure can go on', async () => {
  await host.set({ maxRework: 0 });
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('bad', { check: 'test -f good' }), writer('gone'));
  await does(parent, 'bad', 'echo half > half');
  await runs(parent, 'gone', 'echo dropped > dropped');
  assert.match((await parent.hears('cause="check_failed"')).news, /Its change has not landed/);
  await parent.act(call('cancel_work', { id: 'gone' }));
  assert.equal(repo.git('status', '--short'), '');
  assert.deepEqual((await host.rpc('diff', { parentId: parent.id, id: 'gone' })).files, [
    'dropped',
  ]);
  assert.match(
    (await parent.command('/sisyphus diff bad')).text,
    /^diff --git a\/half b\/half.*\n\+half$/s,
  );
  await parent.act(call('continue', { id: 'bad', prompt: 'Finish it' }));
  await does(parent, 'bad', 'cp half good');
  await parent.reaches('bad', 'done');
  assert.equal(repo.git('status', '--short'), '?? good\n?? half');
});

test("writers of one file run together and all land, with the user's edit of it", async () => {
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  const ids = ['one', 'three', 'five'];
  await parent.act(...ids.map((id) => writer(id, { writes: ['list.txt'] })));
  const waiting = await Promise.all(
    ids.map((id) => runs(parent, id, `sed -i s/${id}/${id}!/ list.txt`)),
  );
  repo.write({ 'list.txt': LIST.replace('seven', 'mine') });
  for (const { next } of waiting) next.reply('Done.');
  for (const id of ids) await parent.reaches(id, 'done');
  assert.equal(repo.read('list.txt'), 'one!\ntwo\nthree!\nfour\nfive!\nsix\nmine\n');
});

test('of two changes that pass alone and fail together, one lands', async () => {
  await host.set({ maxRework: 0 });
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  const check = '! test -f a -a -f b';
  await parent.act(writer('a', { check }), writer('b', { check }));
  const both = await Promise.all(['a', 'b'].map((id) => runs(parent, id, `touch ${id}`)));
  for (const { next } of both) next.reply('Done.');
  await parent.hears('cause="check_failed"');
  const tasks = await Promise.all(['a', 'b'].map((id) => parent.task(id)));
  const [done, ...others] = tasks.filter(({ status }) => status === 'done');
  assert.deepEqual([repo.git('status', '--short'), others], [`?? ${done.id}`, []]);
});

test('a conflict goes back to its author with both sides, and no marker lands', async () => {
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a'));
  const { next } = await runs(parent, 'a', 'sed -i s/two/theirs/ list.txt');
  const edited = LIST.replace('two', 'mine');
  repo.write({ 'list.txt': edited });
  next.reply('Done.');
  const child = parent.child('Write a');
  const told = await child.answer(
    bash('sed -n 2,6p list.txt; git show ORIG_HEAD:list.txt | sed -n 2p'),
  );
  assert.match(told.news, /could not land.*<changes state="in conflict">list.txt<\/changes>/s);
  const seen = await child.answer('Nothing to do.');
  assert.match(seen.results[0], /^<{7} \w+\nmine\n={7}\ntheirs\n>{7} \w+\ntheirs/);
  const again = await child.answer(write('other.txt', ''));
  assert.match(again.news, /Conflict markers are left/);
  assert.equal(repo.read('list.txt'), edited);
  await does(parent, 'a', "sed -i -E '/^[<=>]{7}/d' list.txt");
  await parent.reaches('a', 'done');
  assert.equal(repo.read('list.txt'), LIST.replace('two', 'mine\ntheirs'));
});

test('a change outside its writes goes back, and then fails with nothing landed', async () => {
  await host.set({ maxRework: 1 });
  const repo = Repository.create({ 'src/a': '' });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a', { check: undefined, writes: ['src'] }));
  await does(parent, 'a', 'echo x | tee src/a stray');
  assert.match(
    (await parent.child('Write a').answer('It must stay.')).news,
    /outside your writes.*>stray</s,
  );
  assert.match((await parent.hears('cause="refused"')).news, /outside="declared writes">stray</);
  assert.equal(repo.git('status', '--short'), '');
});

test("a helper writes, and a reviewer reads, in the task's checkout", async () => {
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a', { check: 'test -f helped', review: 'single' }));
  const { next } = await runs(parent, 'a', 'echo own > own');
  next.reply(call('need_help', { intent: 'execute', content: 'Copy it' }));
  await parent.hears('Copy it');
  await parent.act(call('forward', { from: 'help-1', target: 'hermes', prompt: 'Write help' }));
  await does(parent, 'help', 'cp own helped');
  await parent.child('Write a').answer('Both are there.');
  const reviewer = parent.child('Review the work');
  assert.match((await reviewer.answer(bash('cat helped'))).told, /<changes>helped, own</);
  const read = await reviewer.next();
  assert.deepEqual([read.results[0].trim(), repo.read('helped')], ['own', undefined]);
  read.reply(call('submit_review', { findings: [] }));
  const { checks } = await parent.reaches('a', 'done');
  assert.deepEqual([repo.read('helped'), checks.length], ['own\n', 1]);
});

test('a landing waits for a writer in place, whose change can be undone too', async () => {
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await host.open({ workspace: repo.root });
  await host.set({ isolation: 'off' });
  await parent.act(writer('here', { check: undefined }));
  await host.set({});
  await parent.act(writer('apart'));
  const { next } = await runs(parent, 'here', 'sed -i s/one/ONE/ list.txt');
  await does(parent, 'apart', 'sed -i s/six/SIX/ list.txt');
  await parent.until(
    'the landing to wait',
    async () => (await parent.task('apart')).stage === 'land',
  );
  assert.equal(repo.read('list.txt'), LIST.replace('one', 'ONE'));
  next.reply('Done.');
  await parent.reaches('apart', 'done');
  assert.equal((await parent.task('here')).isolated, false);
  const [account] = await parent.act(call('cancel_work', { id: 'here', undo: true }));
  assert.equal(
    account,
    'Undid here: its change to 1 file(s) is taken back.\nThese are done, and build on it: apart.',
  );
  assert.equal(repo.read('list.txt'), LIST.replace('six', 'SIX'));
});

test("undo keeps the other tasks or names the conflict, and a branch holds none of the user's edits", async () => {
  const repo = Repository.create({ 'list.txt': LIST });
  repo.write({ 'list.txt': LIST.replace('seven', 'mine') });
  const parent = await host.open({ workspace: repo.root });
  for (const [id, command] of Object.entries({
    a: 's/one/ONE/',
    b: 's/three/THREE/',
    c: 's/ONE/1/',
  })) {
    await parent.act(writer(id));
    await does(parent, id, `sed -i ${command} list.txt`);
    await parent.reaches(id, 'done');
  }
  const refused = await parent.userActs('undo', { id: 'a' });
  assert.match(
    refused.error.message,
    /later changes conflict with it in "list.txt". Nothing was changed/,
  );
  assert.equal((await parent.command('/sisyphus undo b')).kind, 'success');
  const { status, undone } = await parent.task('b');
  assert.deepEqual([status, undone], ['cancelled', true]);
  const files = '1\ntwo\nthree\nfour\nfive\nsix\nmine\n';
  const [index] = repo.state;
  assert.equal(
    (await parent.command('/sisyphus branch kept')).text.split('\n')[0],
    'Made the branch kept, with 2 commit(s): a, c.',
  );
  assert.equal(repo.git('log', '--format=%s', 'kept'), 'Write c\nWrite a\nBegin');
  assert.equal(repo.git('show', 'kept:list.txt'), LIST.replace('one', '1').trim());
  assert.deepEqual(
    [repo.read('list.txt'), repo.state[0], repo.git('branch', '--show-current')],
    [files, index, 'main'],
  );
  repo.git('fsck', '--strict');
});

test("the check has what the project's setup writes, and none of that lands", async () => {
  const repo = Repository.create({ '.dsh/sisyphus/settings.yaml': 'setup: echo 4001 > port\n' });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(writer('a', { check: 'test -f port' }));
  await does(parent, 'a', 'cp port seen');
  const { changed } = await parent.reaches('a', 'done');
  assert.deepEqual([changed, repo.read('port')], [['seen'], undefined]);
  writeFiles(repo.root, { '.dsh/sisyphus/settings.yaml': 'deniedCommands: []\n' });
  assert.match((await parent.act(writer('c')))[0], /"deniedCommands", which only the user can set/);
});

test('a writer that a kill cut off resumes in its checkout, and lands once', async (t) => {
  const own = await startWeb();
  t.after(() => own.close());
  const repo = Repository.create({ 'list.txt': LIST });
  const parent = await own.open({ workspace: repo.root });
  await parent.act(writer('a'), writer('b'));
  await runs(parent, 'a', 'echo before >> list.txt');
  await runs(parent, 'b', 'echo unfinished > b');
  await own.restart();
  await parent.userActs('cancel', { id: 'b' });
  await parent.prompt('Go on');
  await does(parent, 'a', 'echo after >> list.txt');
  await parent.reaches('a', 'done');
  assert.equal(repo.read('list.txt'), `${LIST}before\nafter\n`);
  const folder = join(own.home, 'dsh-sisyphus/checkouts');
  await parent.until('only spares to be left', () =>
    readdirSync(folder).every((name) => name.startsWith('spare')),
  );
  assert.deepEqual((await own.rpc('diff', { parentId: parent.id, id: 'b' })).files, ['b']);
  assert.equal(existsSync(repo.path('b')), false);
});
