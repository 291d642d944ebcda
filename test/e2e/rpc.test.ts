import assert from 'node:assert/strict';
import { request } from 'node:http';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { ROOT, WHEEL } from '../../testkit/hosts.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
after(() => host.close());

const statusWith = (headers) =>
  new Promise((resolve, reject) => {
    const all = { 'content-type': 'application/json', cookie: host.cookie, ...headers };
    request(`${host.url}/dsh-sisyphus/snapshot`, { method: 'POST', headers: all }, (reply) =>
      resolve(reply.resume().statusCode),
    )
      .on('error', reject)
      .end(JSON.stringify({ type: 'client-request', rpcId: '1', method: 'snapshot', payload: {} }));
  });

test('a bad payload is refused by the name of its field', async () => {
  for (const [endpoint, payload, named] of [
    ['snapshot', { since: -1 }, /since is/],
    ['snapshot', { parent: 'x' }, /unknown key "parent"/],
    ['task', { parentId: 'x' }, /id is missing/],
    ['history', { parentId: 'x', limit: 501 }, /limit is/],
    ['act', { parentId: 'x', action: 'explode' }, /action/],
    ['act', { parentId: 'x', action: 'raiseBudget', budget: { tokens: '9' } }, /budget.tokens/],
    ['saveSettings', { settings: [] }, /settings is/],
  ]) {
    const { error } = await host.rpc(endpoint, payload);
    assert.equal(error.code, 'bad_argument');
    assert.match(error.message, named);
    assert.match(error.message, /docs\/reference\/rpc\.md/);
  }
  assert.match((await host.rpc('constructor')).error.message, /There is no endpoint/);
});

test('only the host’s own page is served', async () => {
  assert.equal(await statusWith({ origin: host.url }), 200);
  for (const headers of [
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { host: 'other.invalid' },
  ])
    assert.equal(await statusWith(headers), 403, JSON.stringify(headers));
  assert.equal(await statusWith({ 'content-type': 'text/plain' }), 415);
});

test('a host with a login requires it', { skip: !WHEEL && 'this host has none' }, async () => {
  assert.equal(await statusWith({ cookie: '' }), 401);
});

test('a host that is open to the network without a login gets no channel', {
  skip: WHEEL && 'this host has a login',
}, async (t) => {
  const open = await startWeb({
    patch: [{ id: 'webserver', config: { host: '0.0.0.0', port: 0 } }],
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'testkit/bind-loopback.cjs'))}`,
    },
  });
  t.after(() => open.close());
  assert.equal((await open.post('/dsh-sisyphus', 'snapshot', {})).ok, false);
  assert.match(open.stderr, /listens on 0\.0\.0\.0 without authentication/);
});

test('an unknown session gets no state', async () => {
  const earlier = await host.rpc('snapshot');
  assert.deepEqual((await host.rpc('snapshot', { parentId: 'nobody' })).parents, {});
  assert.equal(
    (await host.rpc('act', { parentId: 'nobody', action: 'pause' })).error.code,
    'unknown_id',
  );
  assert.deepEqual(await host.rpc('snapshot'), earlier);
});

test('an unchanged snapshot is only its number, and a change moves it', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Look'));
  await parent.child('Look').next();
  const seq = await parent.until('a quiet moment', async () => {
    const { seq } = await host.rpc('snapshot');
    return Object.keys(await host.rpc('snapshot', { since: seq })).join() === 'seq' && seq;
  });
  await parent.userActs('pause');
  assert.equal((await host.rpc('snapshot', { since: seq })).parents[parent.id].paused, 'user');
});
