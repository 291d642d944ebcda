import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, afterEach, before, describe, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

/** Whether a process has this name. A sandbox may number its processes apart, so an id would not do. */
const isRunning = (name: string): boolean =>
  readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(`${name}\0`);
    } catch {
      return false;
    }
  });

const GATE = 'until [ -e go ]; do sleep 0.05; done';

describe('what a check starts', { skip: process.platform !== 'linux' }, () => {
  let host: WebHost;
  before(async () => {
    host = await startWeb();
  });
  afterEach(() => host.reset());
  after(() => host.close());

  async function checking(checkWith: (server: string) => string) {
    const name = `server-${crypto.randomUUID()}`;
    const parent = await host.open();
    parent.child('Make').always('Made.');
    const check = checkWith(`bash -c 'exec -a ${name} sleep 120'`);
    await parent.act(goWork('hermes', 'Make it', { id: 'make', check }));
    await parent.until('the server to start', () => isRunning(name));
    return { parent, hasEnded: () => until('the server to end', () => !isRunning(name)) };
  }

  for (const [what, checkWith] of Object.entries({
    'a server in the background': (server) => `${server} & ${GATE}`,
    'a server with an empty environment': (server) => `env -i ${server} >/dev/null 2>&1 & ${GATE}`,
    'a daemon in a session of its own': (server) => `setsid ${server} >/dev/null 2>&1 & ${GATE}`,
  })) {
    test(`${what} ends with the check`, async () => {
      const { parent, hasEnded } = await checking(checkWith);
      writeFiles(parent.workspace, { go: '' });
      await parent.reaches('make', 'done');
      await hasEnded();
    });
  }

  test('a watcher ends when its check times out, and so does its daemon', async () => {
    await host.set({ checkSeconds: 2, maxRework: 0 });
    const { parent, hasEnded } = await checking((server) => `setsid ${server} & ${server}`);
    assert.match((await parent.hears('cause="check_failed"')).news, /time-out after 2 s/);
    await hasEnded();
  });

  test('a daemon ends when its task is cancelled', async () => {
    const { parent, hasEnded } = await checking((server) => `setsid ${server} & ${GATE}`);
    await parent.userActs('cancel', { id: 'make' });
    await hasEnded();
  });

  test('what a killed host left running has ended once the next one starts', async () => {
    const { parent, hasEnded } = await checking((server) => `setsid ${server} & ${server}`);
    await host.restart();
    await hasEnded();
    await parent.userActs('cancel', { id: 'make' });
  });
});
