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

const HAS_OWN_FILE = WHEEL?.startsWith('0.2');
const FILE = HAS_OWN_FILE ? 'dsh-sisyphus/settings.yaml' : 'settings.yaml';
const stored = () => readFileSync(join(host.home, FILE), 'utf8');

/** The first of `lines` is line 2 on every host. */
function store(lines: string[], encoding = 'utf8'): string {
  const text = HAS_OWN_FILE
    ? ['# Mine', ...lines].join('\n')
    : ['sisyphus:', ...lines].join('\n  ');
  writeFiles(host.home, { [FILE]: Buffer.from(`${text}\n`, encoding) });
  return `${text}\n`;
}

test('a slip in the file is named with its line and stops dispatch, from the start or later', async () => {
  await host.kill();
  store(['slots: 2', 'budget: { tokens: 500,000 }']);
  await host.boot();
  const slip = /settings\.yaml: line 3: "000" has no value.*write numbers like 500000/;
  assert.match((await host.rpc('snapshot')).warnings.join(), slip);
  const parent = await host.open();
  assert.match((await parent.act(goWork('explore', 'Look')))[0], slip);
  store(['slots: 2']);
  assert.match((await parent.act(goWork('explore', 'Look')))[0], /Accepted/);
  store(['deniedCommands: [rm café]'], 'latin1');
  const [refusal] = await parent.act(goWork('explore', 'More'));
  assert.match(refusal, /settings\.yaml: line 2: it is not UTF-8/);
});

test("a save never erases a file with a typo, and keeps a sound file's comments and keys", async () => {
  const lines = ['# The laptop', 'slots: 2 # is slow', 'notify: "true"', 'maxRework: 1'];
  const parent = await host.open();
  for (const typo of ['lesons: false', 'lessons: a: b']) {
    const text = store([...lines, typo]);
    assert.match((await save({ slots: 3 })).error.message, /^Not saved\. .*yaml: line 6: /);
    assert.equal((await parent.userActs('switchLessons', { enabled: false })).ok, false);
    assert.equal(stored(), text);
  }
  const text = store(lines);
  const { settings, problems } = await host.rpc('loadSettings');
  assert.deepEqual(problems, []);
  assert.equal((await save({ ...settings, maxRework: 4 })).effective.maxRework, 4);
  assert.equal(stored(), text.replace('maxRework: 1', 'maxRework: 4'));
});
