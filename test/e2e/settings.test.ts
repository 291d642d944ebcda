import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { MODELS, WHEEL } from '../../testkit/hosts.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ config: { slots: 1 } });
});
after(() => host.close());

const save = (settings) => host.rpc('saveSettings', { settings });

test('a save applies at once and survives a restart, and clearing restores the default', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'One'), goWork('oracle', 'Two', { id: 'two' }));
  assert.equal((await parent.task('two')).status, 'queued');
  const settings = { slots: 2, roles: { oracle: { model: MODELS.other } } };
  await save(settings);
  assert.equal((await parent.child('Two').next()).model, MODELS.other);
  await host.restart();
  assert.deepEqual((await host.rpc('loadSettings')).settings, settings);
  const { effective } = await save({});
  assert.deepEqual([effective.slots, effective.roles], [1, {}]);
});

test('a refused save says why and changes nothing', async () => {
  await save({ slots: 3 });
  for (const [settings, why] of [
    [{ slots: 0 }, /slots is/],
    [{ slot: 2 }, /unknown key "slot"/],
    [{ roles: { zeus: { model: 'm' } } }, /no role "zeus"/],
    [{ roles: { oracle: { provider: 'none', model: 'm' } } }, /no provider "none"/],
    [{ roles: { oracle: { reasoningEffort: 'heroic' } } }, /no reasoning effort "heroic"/],
  ])
    assert.match((await save(settings)).error.message, why);
  assert.deepEqual((await host.rpc('loadSettings')).settings, { slots: 3 });
});

test('bad stored settings are reported, kept, and stop dispatch until a save mends them', async () => {
  const [file, text] = WHEEL?.startsWith('0.2')
    ? ['dsh-sisyphus/settings.yaml', 'slots: many\n']
    : ['settings.yaml', 'sisyphus:\n  slots: many\n'];
  await host.kill();
  writeFiles(host.home, { [file]: text });
  await host.boot();
  assert.match((await host.rpc('snapshot')).warnings.join(), /slots is "many"/);
  const parent = await host.open();
  assert.match((await parent.act(goWork('explore', 'Look')))[0], /slots is "many"/);
  assert.equal((await parent.userActs('switchLessons', { enabled: false })).ok, false);
  assert.match(readFileSync(join(host.home, file), 'utf8'), /slots: many/);
  assert.deepEqual((await save({ slots: 2 })).problems, []);
  assert.match((await parent.act(goWork('explore', 'Look')))[0], /Accepted/);
});
