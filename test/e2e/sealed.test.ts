import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, describe, type TestContext, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { skipUnsealed } from '../support/sealing.ts';
import { expecting, shop } from '../support/shop.ts';

const sealed = { skip: skipUnsealed };

const serverOn = (port: number): string =>
  `import { createServer } from 'node:http';
createServer((_, response) => response.end('old')).listen(${port}, '127.0.0.1');\n`;

/** Waits for an answer for as long as the server with the given id lives, and tries once more. */
const CALL = `const [url, wanted, pid] = process.argv.slice(2);
const ask = () => fetch(url).then((response) => response.text(), () => undefined);
const isAlive = () => { try { return process.kill(Number(pid), 0); } catch { return false; } };
let answer;
while (!answer && isAlive()) answer = await ask();
answer ??= await ask();
process.exit(answer && new RegExp(wanted).test(answer) ? 0 : 1);\n`;

const BREAK = 'sed -i \'1i throw new Error("broken");\' server.mjs';
const MEND = 'sed -i s/old/new/ server.mjs';
const checkOn = (port: number, wanted: string): string =>
  `node server.mjs & node call.mjs http://127.0.0.1:${port} ${wanted} $!`;

const answers = (port: number): Promise<boolean> =>
  fetch(`http://127.0.0.1:${port}`).then(Boolean, () => false);

/** A server outside the project. */
async function service(t: TestContext, handle, address = '127.0.0.1', port = 0): Promise<number> {
  const server = createServer(handle).listen(port, address);
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return server.address().port;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function userStarts(t: TestContext, cwd: string, port: number, program = process.execPath) {
  const server = spawn(program, ['server.mjs'], { cwd, stdio: 'ignore' });
  t.after(() => server.kill());
  await until("the user's server", () => answers(port));
}

const outside = Object.values(networkInterfaces())
  .flat()
  .filter(({ internal, scopeid }) => !internal && !scopeid);

describe('a check', { skip: process.platform !== 'linux' }, () => {
  let host: WebHost;
  before(async () => {
    host = await startWeb({
      config: { maxRework: 0 },
      env: { CI: '', NO_COLOR: '', SHOP_SECRET: 'mine' },
    });
  });
  afterEach(() => host.reset());
  after(() => host.close());

  async function project(files: Record<string, string> = {}, folder = '', on = host) {
    const port = await freePort();
    const repo = Repository.create({ 'server.mjs': serverOn(port), 'call.mjs': CALL, ...files });
    return { port, repo, parent: await on.open({ workspace: join(repo.root, folder) }) };
  }

  /** Returns the orchestrator's notice of the outcome. */
  async function outcome(parent: Session, work: string, check: string, id = 'a'): Promise<string> {
    await parent.act(goWork('hermes', `Write ${id}`, { id, check }));
    await parent.child(`Write ${id}`).answer(bash(work));
    await parent.child(`Write ${id}`).answer('Did it.');
    return (await parent.hears(`<task-result id="${id}"`)).news;
  }

  test('fails when the change breaks its server on a fixed port', async () => {
    const { parent, port, repo } = await project();
    // The pauses give the run without the change every chance to answer.
    const check = `node server.mjs & sleep 2; node call.mjs http://127.0.0.1:${port} old $! && sleep 2`;
    assert.match(await outcome(parent, BREAK, check), /cause="check_failed"/);
    assert.equal(repo.git('status', '--short'), '');
  });

  test('proves honest work on a fixed port', async () => {
    const { parent, port } = await project();
    assert.match(await outcome(parent, MEND, checkOn(port, 'new')), /proof="proven"/);
  });

  test("is not answered by the user's dev server, and says so", sealed, async (t) => {
    const { parent, port, repo } = await project();
    await userStarts(t, repo.root, port);
    const news = await outcome(parent, BREAK, checkOn(port, 'old'));
    assert.match(news, new RegExp(`check_failed.*port ${port}.*parallelChecks: false`, 's'));
  });

  test("proves honest work on the port of the user's dev server", sealed, async (t) => {
    const { parent, port, repo } = await project();
    await userStarts(t, repo.root, port);
    assert.match(await outcome(parent, MEND, checkOn(port, 'new')), /proof="proven"/);
  });

  test("is not answered by another child's server", sealed, async () => {
    const { parent, port } = await project();
    await parent.act(goWork('hermes', 'Serve', { id: 'serve', check: 'true' }));
    await parent.child('Serve').answer(bash('node server.mjs'));
    await until("the child's server", () => answers(port));
    assert.match(await outcome(parent, BREAK, checkOn(port, 'old')), /cause="check_failed"/);
  });

  test("does not pass on another project's server that has its port", async (t) => {
    const { parent, port } = await project();
    await service(t, (_, response) => response.end('old'), '127.0.0.1', port);
    const check = `node server.mjs || true; node call.mjs http://127.0.0.1:${port} old`;
    assert.match(await outcome(parent, MEND, check), /could not run: its port was taken/);
  });

  test('has the port of a server in a container to itself', sealed, async (t) => {
    const { parent, port } = await project();
    await service(t, (_, response) => response.end('old'), '127.0.0.1', port);
    assert.match(await outcome(parent, BREAK, checkOn(port, 'old')), /cause="check_failed"/);
    assert.match(await outcome(parent, MEND, checkOn(port, 'new'), 'b'), /proof="proven"/);
  });

  test("is not answered by the user's dev server in another worktree", sealed, async (t) => {
    const { parent, port, repo } = await project();
    repo.commit({ 'e2e.sh': checkOn(port, 'old') });
    const worktree = join(scratch('worktree'), 'other');
    repo.git('worktree', 'add', '--quiet', worktree);
    await userStarts(t, worktree, port);
    assert.match(await outcome(parent, BREAK, 'sh e2e.sh'), /cause="check_failed"/);
  });

  test('passes where the server heeds PORT and the tests do not', sealed, async () => {
    const { parent, port, repo } = await project();
    const listen = `listen(process.env.PORT ?? ${port}, () => console.log('up'));`;
    repo.commit({
      'server.mjs': serverOn(port).replace(/listen.*/, listen),
      'e2e.sh': `node server.mjs > up & until test -s up; do sleep 0.1; done; node call.mjs http://127.0.0.1:${port} new`,
    });
    assert.match(await outcome(parent, MEND, 'sh e2e.sh'), /proof="proven"/);
  });

  test("reaches the user's database server, though it was started from the project", async (t) => {
    const { parent, port, repo } = await project();
    const program = join(scratch('bin'), 'redis-server');
    copyFileSync(process.execPath, program);
    await userStarts(t, repo.root, port, program);
    const check = `node call.mjs http://127.0.0.1:${port} old && test -f a`;
    assert.match(await outcome(parent, 'touch a', check), /proof="proven"/);
  });

  test('reaches a server that appears while it runs', async (t) => {
    const { parent, port } = await project();
    const start = (_, response) =>
      service(t, (_, late) => late.end('late'), '127.0.0.1', port)
        .catch(() => {})
        .then(() => response.end('started'));
    const engine = await service(t, start);
    const check = `test -f a && node call.mjs http://127.0.0.1:${engine} started && node call.mjs http://127.0.0.1:${port} late $$`;
    assert.match(await outcome(parent, 'touch a', check), /proof="proven"/);
  });

  for (const family of ['IPv4', 'IPv6']) {
    const { address } = outside.find((each) => each.family === family) ?? {};
    const skip = !address && `this machine has no ${family} address but loopback`;
    test(`reaches an ${family} address beyond loopback`, { skip }, async (t) => {
      const { parent } = await project();
      const port = await service(t, (_, response) => response.end('far'), address);
      const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
      // It would wait for ever where there is no network.
      const check = `node call.mjs '${url}' far $$ && test -f a`;
      assert.match(await outcome(parent, 'touch a', check), /proof="proven"/);
    });
  }

  const [{ address: far } = {}] = outside.filter(({ family }) => family === 'IPv4');
  const withNetwork = { skip: !far && 'this machine has no address but loopback' };

  test('does not pass by skipping the tests that need the network', withNetwork, async (t) => {
    const { parent } = await project();
    const port = await service(t, (_, response) => response.end('far'), far);
    const check = `if node call.mjs http://${far}:${port} far; then false; fi`;
    assert.match(await outcome(parent, 'touch a', check), /cause="check_failed"/);
  });

  test("that needs the network does not pass on the user's dev server", withNetwork, async (t) => {
    const { parent, port, repo } = await project();
    await userStarts(t, repo.root, port);
    const remote = await service(t, (_, response) => response.end('far'), far);
    const check = `node call.mjs http://${far}:${remote} far && { node server.mjs || true; node call.mjs http://127.0.0.1:${port} old; }`;
    assert.match(await outcome(parent, MEND, check), /could not run: its port was taken/);
  });

  test('runs side by side with the run without the change', sealed, async (t) => {
    const { parent } = await project();
    const waiting = [];
    const meeting = await service(t, (_, response) => {
      if (waiting.push(response) > 1) for (const each of waiting) each.end('met');
    });
    const check = `node call.mjs http://127.0.0.1:${meeting} met && test -f a`;
    assert.match(await outcome(parent, 'touch a', check), /proof="proven"/);
  });

  test('is given CI, and a PORT to listen on', async () => {
    const { parent } = await project({ 'server.mjs': serverOn('process.env.PORT') });
    const check = `test "$CI" = true || exit 1; ${checkOn('$PORT', 'new')}`;
    assert.match(await outcome(parent, MEND, check), /proof="proven"/);
  });

  test('that calls the default port of its server finds it there', async () => {
    const port = await freePort();
    const { parent } = await project({ 'server.mjs': serverOn(`process.env.PORT || ${port}`) });
    assert.match(await outcome(parent, MEND, checkOn(port, 'new')), /proof="proven"/);
  });

  test("of the project's that needs my secret gets a stand-in, and catches a break", async () => {
    const needs = "require('node:assert').notEqual(process.env.SHOP_SECRET ?? 'mine', 'mine');";
    const { parent } = await project({ ...shop(), 'a.test.js': needs + expecting('a', 1) });
    const news = await outcome(parent, 'sed -i s/1/2/ a.js', 'true');
    assert.match(news, /cause="check_failed".*a is right/s);
  });

  test(
    "of the project's that needs colours and the project's path catches a break",
    sealed,
    async () => {
      const { parent, repo } = await project(shop());
      const needs = `require('node:assert').deepEqual([process.env.NO_COLOR, __dirname], [undefined, ${JSON.stringify(repo.root)}]);`;
      repo.commit({ 'a.test.js': needs + expecting('a', 1) });
      assert.match(
        await outcome(parent, 'sed -i s/1/2/ a.js', 'true'),
        /cause="check_failed".*a is right.*second run/s,
      );
      assert.doesNotMatch(await outcome(parent, 'touch c.js', 'true', 'b'), /check_failed|known/i);
      assert.equal(repo.git('status', '--short'), '?? c.js');
    },
  );

  test("of the project's that calls the user's dev server excuses no break", sealed, async (t) => {
    const { parent, port, repo } = await project(shop());
    repo.commit({
      'get.test.js': `require('node:test')('get', () => fetch('http://127.0.0.1:${port}'));`,
    });
    await userStarts(t, repo.root, port);
    assert.match(
      await outcome(parent, BREAK, 'true'),
      /check_failed.*could not run: some of its tests call/s,
    );
    assert.equal(repo.git('status', '--short'), '');
  });

  const SUM = {
    'sum.cjs': 'module.exports = (a, b) => a - b;\n',
    'sum.test.cjs': "require('node:assert').equal(require('./sum.cjs')(1, 2), 3);\n",
  };

  test('fails when the tests before its pipe fail', async () => {
    const { parent } = await project(SUM);
    const news = await outcome(parent, 'touch a', 'node sum.test.cjs 2>&1 | tail -20');
    assert.match(news, /cause="check_failed".*AssertionError/s);
  });

  test('proves a fix through its pipe', async () => {
    const { parent } = await project(SUM);
    const check = 'yes | head -1 && node sum.test.cjs 2>&1 | head -1';
    assert.match(await outcome(parent, 'sed -i s/-/+/ sum.cjs', check), /proof="proven"/);
  });

  /** As an editable install does, from an environment outside the project. */
  async function withEditableInstall() {
    const opened = await project({ 'calc.py': 'value = 1\n', '.gitignore': '__pycache__\n' });
    const venv = scratch('venv');
    execFileSync('python3', ['-m', 'venv', '--without-pip', venv]);
    const [version] = readdirSync(join(venv, 'lib'));
    writeFiles(venv, { [`lib/${version}/site-packages/calc.pth`]: `${opened.repo.root}\n` });
    const expecting = (value: number): string =>
      `${venv}/bin/python -I -c 'import calc; assert calc.value == ${value}'`;
    return { ...opened, expecting };
  }
  const noPython = !existsSync('/usr/bin/python3') && 'there is no Python';

  test("with python -I does not pass on the user's code", { skip: noPython }, async () => {
    const { parent, expecting } = await withEditableInstall();
    const news = await outcome(parent, 'echo "value = 22" > calc.py', expecting(1));
    assert.match(news, /cause="check_failed"/);
  });

  test('with python -I proves honest work', { skip: noPython || skipUnsealed }, async () => {
    const { parent, expecting } = await withEditableInstall();
    const news = await outcome(parent, 'echo "value = 22" > calc.py', expecting(22));
    assert.match(news, /proof="proven"/);
  });

  test(
    "finds what the child found under the user's path, which stays untouched",
    sealed,
    async () => {
      const { parent, repo } = await project();
      writeFiles(host.home, { 'built-in-path': repo.root });
      const theirs = `"$(cat ${host.home}/built-in-path)"`;
      const work = `touch a; test -f ${theirs}/a && ! touch ${theirs}/b && touch seen`;
      const check = `test -f ${theirs}/seen && touch ${theirs}/c && test -f c`;
      assert.match(await outcome(parent, work, check), /proof="proven"/);
      assert.deepEqual([repo.read('b'), repo.read('c')], [undefined, undefined]);
    },
  );

  test("judges the work of a child that has moved its checkout's .git", async () => {
    const { parent } = await project();
    await parent.act(goWork('hermes', 'Write a', { id: 'a', check: 'test -f a' }));
    for (const reply of [bash('mv .git old'), bash('rm -rf old; touch a'), 'Did it.'])
      await parent.child('Write a').answer(reply);
    assert.match((await parent.hears('<task-result id="a"')).news, /proof="proven"/);
  });

  test("in a subfolder reads the project's history, and writes above itself", async () => {
    const { parent } = await project({ 'sub/keep': '' }, 'sub');
    const check = 'git log --format=%s | grep -q Begin && touch ../built && test -f a';
    assert.match(await outcome(parent, 'touch a', check), /proof="proven"/);
  });

  test("under full access meets neither the user's server nor their code", sealed, async (t) => {
    const free = await startWeb({
      config: { maxRework: 0 },
      env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    });
    t.after(() => free.close());
    const { parent, port, repo } = await project({}, '', free);
    await userStarts(t, repo.root, port);
    const elsewhere = writeFiles(scratch('elsewhere'), { path: repo.root });
    const check = `touch ${elsewhere}/x && cd "$(cat ${elsewhere}/path)" || exit 1; ${checkOn(port, 'new')}`;
    assert.match(await outcome(parent, MEND, check), /proof="proven"/);
  });
});
