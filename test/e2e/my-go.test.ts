import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { parse, stringify } from 'yaml';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { MODELS, ROOT } from '../../testkit/hosts.ts';
import { installedHome } from '../../testkit/install.ts';
import { bash, call } from '../../testkit/model.ts';
import type { Session } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

const LEDGER = 'dsh-my-go/orchestration-ledger.json';
const OLD_SETTINGS = {
  explore: { provider: '', model: MODELS.other, reasoningEffort: '' },
  roles: { oracle: { model: MODELS.other }, scribe: { model: MODELS.other } },
};

let host: WebHost;
let parent: Session;
let stranger: Session;
let ledger: string;
let writtenAt: number;
const childIds: Record<string, string> = {};

const inHome = (path) => join(host.home, path);
const presetIsReady = () =>
  until('the preset of dsh-my-go', () => host.open({ preset: 'dsh-my-go' }).catch(() => false));

before(async () => {
  const home = writeFiles(installedHome(), {
    '.agent-presets/dsh-my-go/agent.cordis.yml': '- { id: fs, name: "@deepseek-ai/dsh-tool-fs" }\n',
    'dsh-my-go/.keep': '',
  });
  host = await startWeb({ home, plugins: [join(ROOT, 'test/support/earlier-orchestrator.mjs')] });
  parent = await presetIsReady();
  for (const brief of ['Old search', 'Old notes', 'Older search']) {
    await parent.prompt(`Start ${brief}`);
    const request = await parent.child(brief).answer(`${brief} is finished.`);
    assert.ok(!request.toolNames.includes('need_help'), 'an installed preset is left alone');
    childIds[brief] = request.sessionId;
  }
  await parent.respond('Until later.');
  await parent.idle();
  await host.kill('SIGTERM');

  const row = (brief, agentType) => ({
    ...{ childId: childIds[brief], agentType, prompt: brief, status: 'done' },
    conclusion: `${brief} is finished.`,
  });
  const parents = {
    legacy: [row('Older search', 'explore')],
    [parent.id]: [
      row('Old search', 'explore'),
      { agentType: 'hermes' },
      row('Old notes', 'Scribe'),
      { childId: 'work-7', agentType: 'hermes', status: 'failed' },
    ],
  };
  ledger = `\uFEFF${JSON.stringify({ version: 3, parents }, null, 2).slice(0, -12)}`;
  rmSync(inHome('.agent-presets'), { recursive: true });
  writeFiles(home, {
    [LEDGER]: ledger,
    'settings.yaml': stringify({
      'dsh-my-go': OLD_SETTINGS,
      sisyphus: { slots: 3, roles: { oracle: { model: MODELS.usual } } },
    }),
  });
  writtenAt = statSync(inHome(LEDGER)).mtimeMs;
  host.configure({ plugins: [] });
  await host.boot();
  await until('both imports', () => host.stderr.match(/dsh-sisyphus: Imported/g)?.length === 2);
  stranger = await presetIsReady();
});
after(() => host.close());

test('the rows of a torn ledger become history, and the unreadable ones are reported', async () => {
  const { history } = await parent.board();
  assert.deepEqual(
    history.map(({ id, agent, status, cause }) => [id, agent, status, cause]),
    [
      ['work-7', 'hermes', 'failed', 'unknown'],
      [childIds['Old notes'], 'scribe', 'done', undefined],
      [childIds['Old search'], 'explore', 'done', undefined],
      [childIds['Older search'], 'explore', 'done', undefined],
    ],
  );
  const report = readFileSync(inHome('dsh-sisyphus/imports/dsh-my-go-ledger.txt'), 'utf8');
  assert.match(report, /^Imported 4 task.*\nRow 2 of .* childId is missing.*\nIt is torn/);
  assert.match((await host.rpc('snapshot')).warnings.join(), /Imported 4 task/);
});

test('another session cannot continue an imported child, and nobody one that never ran', async () => {
  const [foreign] = await stranger.act(
    call('continue', { id: childIds['Old search'], prompt: 'x' }),
  );
  assert.match(foreign, /No task, child or open help request has the id/);
  const [neverRan] = await parent.act(call('continue', { id: 'work-7', prompt: 'x' }));
  assert.match(neverRan, /imported without a child that could be resumed/);
});

for (const [brief, what] of [
  ['Old search', 'an imported child'],
  ['Old notes', 'a child whose role is unknown here'],
  ['Older search', 'a child whose row names no parent'],
]) {
  test(`its own parent continues ${what}, with its memory`, async () => {
    const id = childIds[brief];
    await parent.act(call('continue', { id, prompt: 'One more thing.' }));
    const resumed = await parent.child(brief).answer(bash(`touch ${id}`));
    assert.equal(resumed.sessionId, id);
    assert.match(resumed.news, /One more thing\./);
    assert.ok(resumed.messages.some(({ text }) => text === `${brief} is finished.`));
    await parent.child(brief).answer(`More on ${brief}.`);
    const reads = brief.endsWith('search');
    const proof = reads ? '' : ' proof="unverified"';
    await parent.hears(`<task-result id="${id}" status="done" gates="unverified"${proof}>More on`);
    assert.equal(existsSync(join(parent.workspace, id)), !reads);
    assert.equal(resumed.model, reads ? MODELS.other : MODELS.usual);
  });
}

test("role settings are imported, but never over the user's own", async () => {
  const { settings } = await host.rpc('loadSettings');
  assert.deepEqual(settings, {
    slots: 3,
    roles: { explore: { model: MODELS.other }, oracle: { model: MODELS.usual } },
  });
  const report = readFileSync(inHome('dsh-sisyphus/imports/dsh-my-go-settings.txt'), 'utf8');
  assert.match(
    report,
    /"oracle" was skipped: your own.*\n.*"scribe" was skipped.*roles\/scribe\.md/,
  );
});

test("nothing is imported a second time, and dsh-my-go's data stays as it was", async () => {
  await host.rpc('saveSettings', { settings: {} });
  const { history } = await parent.board();
  await host.kill();
  host.stderr = '';
  await host.boot();
  await parent.respond('Back again.');
  assert.deepEqual((await host.rpc('loadSettings')).settings, {});
  assert.deepEqual((await parent.board()).history, history);
  assert.doesNotMatch(host.stderr, /dsh-sisyphus:/);
  assert.equal(readFileSync(inHome(LEDGER), 'utf8'), ledger);
  assert.equal(statSync(inHome(LEDGER)).mtimeMs, writtenAt);
  const yaml = ['settings.yaml', 'settings.yaml.imported'].map(inHome).find(existsSync);
  assert.deepEqual(parse(readFileSync(yaml, 'utf8'))['dsh-my-go'], OLD_SETTINGS);
});

test('a later dsh-my-go brings its patch row, apelles, its reports and the rest of a chain', async () => {
  await host.kill();
  for (const path of ['dsh-sisyphus/imports', 'settings.yaml'])
    rmSync(inHome(path), { recursive: true, force: true });
  const hops = [
    { agent: 'explore', prompt: 'Survey' },
    { agent: 'apelles', prompt: 'Draw it', gate: 'review' },
  ];
  const chain = { id: 'chain-1', hops, cursor: 1, state: 'suspended', prevHopChildId: 'first' };
  const row = { childId: 'first', agentType: 'explore', status: 'done', conclusion: 'Short.' };
  writeFiles(host.home, {
    [LEDGER]: JSON.stringify({ parents: { [parent.id]: [row] }, chains: { [parent.id]: [chain] } }),
    [`dsh-my-go/board/${parent.id}/first.md`]: 'There are three modules.',
  });
  host.stderr = '';
  // The row outlives the plugin that it configured.
  const config = { roles: { apelles: { model: MODELS.other } } };
  host.configure({ patch: [{ id: 'dsh-my-go', name: 'dsh-my-go', config }] });
  await host.boot();
  await until('both imports', () => host.stderr.match(/dsh-sisyphus: Imported/g)?.length === 2);
  await presetIsReady();
  const plan = inHome('dsh-sisyphus/imports/dsh-my-go-chain-1.yaml');
  assert.ok(host.stderr.includes(plan));
  await parent.act(call('run_plan', { plan }));
  const { model, system, messages } = await parent.child('Draw it').next();
  assert.equal(model, MODELS.other);
  assert.match(system, /You are Apelles/);
  assert.match(messages.map(({ text }) => text).join(), /Short\.\s+There are three modules\./);
});
