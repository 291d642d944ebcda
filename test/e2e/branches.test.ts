import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { does, ends, runs, writer } from '../support/real-writers.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

async function open() {
  const repo = Repository.create({ list: 'base\n' });
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

test('one commit for each fix, formatted by a hook that cannot write to my files, and read by a reader', async () => {
  const { repo, parent } = await open();
  script(
    repo.path('.git/hooks'),
    'pre-commit',
    `(echo x > '${repo.root}/../escaped-${parent.id}') 2>/dev/null; sed -i 's/ *$//' list; git add list`,
  );
  repo.write({ list: 'mine\n' });
  await parent.act(
    writer('a', { branch: 'fixes' }),
    writer('b', { branch: 'fixes' }),
    goWork('explore', 'Write about it', { id: 'about', after: ['a', 'b'] }),
  );
  for (const id of ['a', 'b']) {
    await does(parent, id, `echo '${id}  ' >> list`);
    await parent.reaches(id, 'done');
  }
  const { output, next } = await runs(parent, 'about', 'cat list');
  next.reply('Read.');
  assert.match(output, /^base\na\nb$/m);
  await parent.hears(/state="committed to">fixes, as \w{8}</);
  assert.deepEqual(
    [
      repo.git('log', '--format=%s', 'fixes'),
      repo.read('list'),
      repo.read(`../escaped-${parent.id}`),
    ],
    ['Write b\nWrite a\nBegin', 'mine\n', undefined],
  );
  assert.match(
    (await parent.command('/sisyphus undo b')).text,
    /its commit is off the branch fixes/,
  );
});

test('/sisyphus branch takes the tasks that I name, and says how to get onto it', async () => {
  const { repo, parent } = await open();
  for (const id of ['a', 'b']) await ends(parent, id, `touch ${id}`);
  assert.match(
    (await parent.command('/sisyphus branch only b')).text,
    /1 commit\(s\): b\.\n.*git symbolic-ref HEAD refs\/heads\/only/,
  );
  assert.equal(repo.git('ls-tree', '--name-only', 'only'), 'b\nlist');
});
