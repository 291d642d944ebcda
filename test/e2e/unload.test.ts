import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call } from '../../testkit/model.ts';
import { countOf, goWork, type Session } from '../../testkit/session.ts';
import { FAULTS, faults } from '../support/faults.ts';

const SECOND_ROW = { insert: [{ id: 'sisyphus-again', name: 'dsh-sisyphus' }] };
const TWICE = 'Switched off. The plugin is loaded twice, and the first goes on.';
const ALL_PATCHED = ['followup', 'steer', 'inject'];

/** A child on its first run, and one that was resumed. Hosts report their ends in different ways. */
async function busyParent(host: WebHost) {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Resumed', { id: 'resumed' }));
  await parent.child('Resumed').answer('Old result.');
  await parent.hears('Old result.');
  await parent.act(
    call('continue', { id: 'resumed', prompt: 'More' }),
    goWork('explore', 'Fresh', { id: 'fresh' }),
  );
  const requests = [await parent.child('Resumed').next(), await parent.child('Fresh').next()];
  await parent.idle();
  return { parent, requests };
}

async function untilGone(parent: Session, requests) {
  for (const { sessionId } of requests) {
    const isGone = async () => !(await faults(parent.host, 'isLive', { id: sessionId }));
    await parent.until('the child to be gone', isGone);
  }
}

const patchedOf = ({ host, id }: Session) => faults(host, 'patched', { id });
const settlementsOf = ({ host, id }: Session) => faults(host, 'settlements', { id });

async function unload(parent: Session) {
  await faults(parent.host, 'setLoaded', { isLoaded: false });
  const isRestored = async () => (await patchedOf(parent)).length === 0;
  await parent.until("the parent's methods to be the host's own", isRestored);
}

test('a profile that lists the plugin twice runs it once, and switches the other off', async (t) => {
  const host = await startWeb({ patch: [SECOND_ROW] });
  t.after(() => host.close());
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job'));
  await parent.child('Job').answer('Once only.');
  await parent.hears('Once only.');
  assert.deepEqual(
    [
      countOf(host.stderr, TWICE),
      parent.child('Job').requests.length,
      countOf(parent.told, 'Once only.'),
    ],
    [1, 1, 1],
  );
});

test('a second row that is added while children work restarts none of them', async (t) => {
  const host = await startWeb({ plugins: [FAULTS] });
  t.after(() => host.close());
  const { parent, requests } = await busyParent(host);
  await faults(host, 'addRow', SECOND_ROW.insert[0]);
  await parent.until('the second row to switch off', () => host.stderr.includes(TWICE));
  assert.deepEqual(
    requests.map(({ aborted }) => aborted),
    [false, false],
  );
  for (const request of requests) request.reply('Undisturbed.');
  await parent.hears('Undisturbed.');
  const endings = async (id) => (await parent.task(id)).runs.map(({ ending }) => ending);
  assert.deepEqual(await endings('resumed'), ['completed', 'completed']);
  assert.deepEqual(await endings('fresh'), ['completed']);
  assert.doesNotMatch(parent.told, /The host restarted/);
});

test("an unload gives the orchestrator the host's own methods back, and does not wake it", async (t) => {
  const host = await startWeb({ plugins: [FAULTS] });
  t.after(() => host.close());
  const { parent, requests } = await busyParent(host);
  assert.deepEqual(await patchedOf(parent), ALL_PATCHED);
  const asked = parent.self.requests.length;
  await unload(parent);
  await untilGone(parent, requests);
  assert.deepEqual([await settlementsOf(parent), parent.self.requests.length], [[], asked]);
});

test('reloads leave no patch behind, and the orchestrator hears only of results', async (t) => {
  const host = await startWeb({ plugins: [FAULTS] });
  t.after(() => host.close());
  const { parent } = await busyParent(host);
  const children = [parent.child('Resumed'), parent.child('Fresh')];
  let requests = [];
  for (const maxRework of [1, 3]) {
    await faults(host, 'reload', { config: { maxRework } });
    requests = await Promise.all(children.map((child) => child.next()));
  }
  assert.deepEqual(await patchedOf(parent), ALL_PATCHED);
  for (const request of requests) request.reply('New result.');
  await parent.hears('New result.');
  await parent.idle();
  await unload(parent);
  await untilGone(parent, requests);
  assert.deepEqual([await settlementsOf(parent), countOf(parent.told, 'New result.')], [[], 2]);
});
