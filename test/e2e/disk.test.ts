/** Where checkouts lie, and how much of the disk they and the snapshots take. */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { startWeb, writeFiles } from '../../testkit/dsh.ts';
import { installedHome, scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import type { Session } from '../../testkit/session.ts';
import { disk, mountInMemory, needsMount } from '../support/disks.ts';
import { does, writer } from '../support/real-writers.ts';

const MB = 2 ** 20;
const IDS = [...'abcdef'];

/** Six writers, whose children each add a file. */
async function sixWriters(parent: Session, before = 'true') {
  for (const id of IDS)
    parent
      .child(`Write ${id}`)
      .always(({ results }) => (results.length ? 'Done.' : bash(`touch ${id}`)));
  await parent.act(...IDS.map((id) => writer(id, { check: `${before} && test -f ${id}` })));
  for (const id of IDS) assert.equal((await parent.reaches(id, 'done')).proof, 'proven');
}

test('a project that refuses hidden folders passes with a home in one, and only I can enter its checkouts', async (t) => {
  const home = join(scratch('user'), '.dsh');
  renameSync(installedHome(), home);
  const host = await startWeb({ home });
  t.after(() => host.close());
  const parent = await host.open({ workspace: Repository.create({ a: '' }).root });
  await parent.act(writer('a', { check: `case "$(pwd -P)" in */.*) exit 1;; esac; test -f b` }));
  const folder = (await does(parent, 'a', 'touch b; pwd -P')).trim();
  assert.equal((await parent.reaches('a', 'done')).proof, 'proven');
  assert.ok(folder.startsWith(`${dirname(home)}/dsh-sisyphus-checkouts/`), folder);
  assert.equal(statSync(join(dirname(home), 'dsh-sisyphus-checkouts')).mode & 0o777, 0o700);
});

test('a log that grows all the time costs neither checks nor snapshots', async (t) => {
  const host = await startWeb();
  t.after(() => host.close());
  const repo = Repository.create({ readme: '' }).write({ 'server.log': 'x'.repeat(MB) });
  const timer = setInterval(() => appendFileSync(repo.path('server.log'), 'GET /\n'), 10);
  t.after(() => clearInterval(timer));
  const parent = await host.open({ workspace: repo.root });
  let runs = 0;
  const counter = createServer((_, response) => response.end(String(++runs))).listen(
    0,
    '127.0.0.1',
  );
  t.after(() => counter.close());
  await once(counter, 'listening');
  await sixWriters(parent, `node -e "fetch('http://127.0.0.1:${counter.address().port}')"`);
  t.diagnostic(`${runs} runs`);
  // Twice what six writers take in a quiet tree: a run with the change, one without, and a final one.
  assert.ok(runs >= 12 && runs <= 34, `${runs} runs`);
  const snapshots = readdirSync(join(host.home, 'dsh-sisyphus/snapshots'), {
    recursive: true,
    withFileTypes: true,
  });
  // The host is still running, and its scratch indexes come and go.
  const sizes = snapshots.map(
    (each) => statSync(join(each.parentPath, each.name), { throwIfNoEntry: false })?.size ?? 0,
  );
  const copies = sizes.filter((size) => size >= MB);
  assert.ok(copies.length <= 2, `${copies.length} copies`);
});

const mountSmall = mountInMemory('500m');

test('six writers wait for room, and all land', needsMount(mountSmall), async (t) => {
  const home = installedHome();
  disk(t, mountSmall, join(home, 'dsh-sisyphus'));
  const host = await startWeb({ home });
  t.after(() => host.close());
  const repo = Repository.create({ '.gitignore': 'data\n' }).write({
    data: Buffer.alloc(120 * MB, 1),
  });
  await sixWriters(await host.open({ workspace: repo.root }));
});

test(
  'a proof of several runs ends where there is room for one',
  needsMount(mountSmall),
  async (t) => {
    const home = installedHome();
    disk(t, mountInMemory('400m'), join(home, 'dsh-sisyphus'));
    const host = await startWeb({ home });
    t.after(() => host.close());
    const repo = Repository.create({ '.gitignore': 'data\n', 'tests/a.sh': 'true\n' }).write({
      data: Buffer.alloc(120 * MB, 1),
    });
    const parent = await host.open({ workspace: repo.root });
    await parent.act(writer('a', { check: 'sh tests/a.sh' }));
    await does(parent, 'a', 'touch a; echo "test -f a" > tests/a.sh');
    assert.equal((await parent.reaches('a', 'done')).proof, 'proven');
  },
);

test(
  'a change for which my disk has no room waits, whole, until I make some',
  needsMount(mountSmall),
  async (t) => {
    const host = await startWeb();
    t.after(() => host.close());
    const small = disk(t, mountInMemory('8m'));
    const repo = new Repository(join(small, scratch('repo').split('/').at(-1)));
    mkdirSync(repo.root);
    repo.git('init', '--quiet');
    repo.commit({ a: 'old' });
    writeFiles(small, { filler: Buffer.alloc(6 * MB) });
    const parent = await host.open({ workspace: repo.root });
    await parent.act(writer('a'));
    await does(parent, 'a', 'printf new > a; head -c 3000000 /dev/zero > b');
    await parent.until('the wait', async () => (await parent.task('a')).wait?.kind === 'room');
    assert.equal(repo.git('status', '--short'), '');
    rmSync(join(small, 'filler'));
    await parent.reaches('a', 'done');
    assert.equal(repo.git('status', '--short'), 'M a\n?? b');
  },
);
