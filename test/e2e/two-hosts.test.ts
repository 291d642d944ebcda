import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

let web: WebHost;
before(async () => {
  web = await startWeb();
});
after(() => web.close());

/** A headless run in the web host's home, with a writer whose request is still unanswered. */
async function headlessAtWork(t) {
  const run = await startHeadless('The goal', { home: web.home });
  t.after(() => run.close());
  const talk = (opening) =>
    run.model.conversation(opening, (request) => request.opening === opening);
  const [parent, child] = [talk('The goal'), talk('Headless job')];
  const { sessionId } = await parent.answer(goWork('hermes', 'Headless job', { id: 'job' }));
  await parent.answer('Waiting.');
  await child.answer(bash('true'));
  const working = await child.next();
  const seenFromWeb = () => web.rpc('task', { parentId: sessionId, id: 'job' });
  return { run, parent, working, sessionId, seenFromWeb };
}

async function webAtWork() {
  const session = await web.open();
  await session.act(goWork('hermes', 'Web job', { id: 'job' }));
  await session.child('Web job').answer(bash('true'));
  return { session, working: await session.child('Web job').next() };
}

test("a host that starts or ends leaves the other's tasks running", async (t) => {
  const { session, working } = await webAtWork();
  const headless = await headlessAtWork(t);
  assert.equal((await headless.seenFromWeb()).status, 'running');
  const cancel = { parentId: headless.sessionId, action: 'cancel', id: 'job' };
  assert.equal((await web.rpc('act', cancel)).error.code, 'other_host');

  headless.working.reply('Headless result.');
  assert.match((await headless.parent.answer('All done.')).news, /status="done".*Headless result/);
  assert.equal(await headless.run.exited, 0);
  assert.equal((await headless.seenFromWeb()).status, 'done');

  assert.equal((await session.task('job')).status, 'running');
  working.reply('Web result.');
  assert.doesNotMatch((await session.hears('Web result.')).told, /restarted|interrupted/);
  assert.doesNotMatch(web.stderr + headless.run.stderr, /dsh-sisyphus:/);
});

test("a killed host's tasks are recovered by the one that lives, whose own go on", async (t) => {
  const { session, working } = await webAtWork();
  const headless = await headlessAtWork(t);
  await headless.run.kill('SIGKILL');
  await until('the recovery', async () => (await headless.seenFromWeb()).cause === 'interrupted');
  working.reply('Web result.');
  assert.doesNotMatch((await session.hears('Web result.')).told, /restarted|interrupted/);
});

test('a restarted host recovers its own tasks once, and not those of a host that is only frozen', async (t) => {
  const { session } = await webAtWork();
  const headless = await headlessAtWork(t);
  // Until its last report is stored it may hold the ledger's write lock.
  await until('its usage', async () => (await headless.seenFromWeb()).usage.output > 0);
  headless.run.child.kill('SIGSTOP');
  await web.restart('SIGKILL');
  const { told } = await session.respond('Noted.');
  assert.equal(countOf(told, 'id="job" status="failed" cause="interrupted"'), 1);
  assert.equal((await headless.seenFromWeb()).status, 'running');

  headless.run.child.kill('SIGCONT');
  headless.working.reply('Headless result.');
  const { news } = await headless.parent.answer('All done.');
  assert.match(news, /status="done".*Headless result/);
  assert.equal(await headless.run.exited, 0);
});

test('hosts of two homes land in one repository at once, and each file has its own contents', async (t) => {
  const other = await startWeb();
  t.after(() => other.close());
  const repo = Repository.create({ 'README.md': 'Hello\n' });
  const state = repo.state;
  const FILES = 300;
  const writers = await Promise.all(
    Object.entries({ a: web, b: other }).map(async ([id, host]) => {
      const session = await host.open({ workspace: repo.root });
      await session.act(goWork('hermes', `Write ${id}`, { id, writes: ['.'] }));
      const child = session.child(`Write ${id}`);
      await child.answer(bash(`for n in $(seq ${FILES}); do printf ${id}$n > ${id}$n; done`));
      return { id, session, last: await child.next() };
    }),
  );
  for (const { last } of writers) last.reply('Written.');
  for (const { id, session } of writers)
    assert.match((await session.hears(`id="${id}"`)).told, /status="done"/);
  const written = repo.git('ls-files', '--others').split('\n');
  assert.equal(written.length, 2 * FILES);
  assert.deepEqual(
    written.map((name) => repo.read(name)),
    written,
  );
  assert.deepEqual(repo.state, state);
});
