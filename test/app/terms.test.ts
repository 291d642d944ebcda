/** What `continue` can replace, and which model a run gets. */

import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { loadSettings, saveSettings } from '../../lib/app/settings.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { Rig } from '../support/rig.ts';
import type { ScriptedRun } from '../support/scripted-parent.ts';

const WRITER = { agent: 'hermes', check: 'old' };
const ROLES = { hermes: { model: 'cheap' }, oracle: { model: 'dear' } };
const modelOf = (run: ScriptedRun) => run.observer.model().model;

async function atWork(t: TestContext, config: object = {}, more: object = {}) {
  const parent = await new Rig(t, config).open();
  await parent.dispatch('a', { ...WRITER, ...more });
  return { parent, run: await parent.run('a') };
}

test('a new check reaches a child that is at work or waiting, and is the one that runs', async (t) => {
  const { parent, run } = await atWork(t);
  await run.ask();
  assert.equal(await parent.amend('a', { check: 'new' }), 'amended');
  assert.equal(parent.state('a'), 'waiting');
  await parent.continue('help-1');
  const again = await parent.run('a');
  assert.match(
    again.told,
    /^Your terms have changed\.\nYour work is accepted when this passes: new/,
  );
  await again.report();
  assert.equal((await parent.check()).command, 'new');
});

test('a new check replaces one that is running, and the same check restarts nothing', async (t) => {
  const { parent, run } = await atWork(t);
  await run.report();
  const old = await parent.check('old');
  await parent.amend('a', { check: 'old' });
  assert.equal(old.signal.aborted, false);
  await parent.amend('a', { check: 'new' });
  await (await parent.check('new')).exit(0);
  assert.deepEqual(parent.stages('a'), [['work completed', 'check stopped', 'check passed']]);
});

test('a review that new checks have stopped is begun again, however often', async (t) => {
  const { parent, run } = await atWork(t, {}, { review: 'single' });
  await run.report();
  for (const number of [1, 2]) {
    await (await parent.check()).exit(0);
    await parent.run(`a#review-1-${number}`);
    await parent.amend('a', { check: `new ${number}` });
  }
  await (await parent.check()).exit(0);
  await (await parent.run('a#review-1-3')).submit();
  assert.equal((await parent.reaches('a', 'done')).gates, 'check passed, single review passed');
});

test('finished work is judged again without its child, once it has a slot and the tree to itself', async (t) => {
  const { parent, run } = await atWork(t, { maxRework: 0 });
  await run.report('Mended.');
  await (await parent.check()).exit(1);
  await parent.dispatch('b', { agent: 'hermes' });
  const other = await parent.run('b');
  assert.equal(await parent.amend('a', { check: 'new' }), 'judged');
  assert.deepEqual([parent.state('a'), parent.commands.length], ['queued', 1]);
  await other.report();
  await (await parent.check('new')).exit(0);
  assert.equal(await parent.amend('a', { check: 'newer' }), 'judged');
  await (await parent.check('newer')).exit(0);
  const { status, result } = parent.task('a');
  assert.deepEqual([status, result, parent.started], ['done', 'Mended.', ['a', 'b']]);
});

test('unfinished work is not judged: its child goes on, with the new check and model', async (t) => {
  const { parent, run } = await atWork(t, { roles: ROLES });
  await run.end({ kind: 'model_error', reason: 'Down.' });
  await assert.rejects(parent.amend('a', { model: 'other' }), /one of: cheap, dear, usual\./);
  await assert.rejects(parent.amend('a', { prove: true }), /prove needs a writer with a checkout/);
  await assert.rejects(parent.amend('a', {}), { code: 'bad_argument' });
  assert.equal(await parent.amend('a', { check: 'new', model: 'Dear' }), 'reopened');
  const again = await parent.run('a');
  assert.deepEqual([modelOf(run), modelOf(again)], ['cheap', 'dear']);
  assert.match(again.told, /passes: new\n\nFrom Sisyphus:\nGo on with your task\.$/);
  await parent.cancel('a');
  await assert.rejects(parent.amend('a', { check: 'x' }), /was cancelled, and stays so/);
});

for (const source of ['the settings', "a role's file"]) {
  test(`escalate in ${source} takes over for the last round only, with its own fallbacks`, async (t) => {
    const hermes = { model: 'cheap', escalate: { model: 'dear', fallbacks: [{ model: 'spare' }] } };
    const rig = new Rig(t, source === 'the settings' ? { roles: { hermes } } : {});
    if (source !== 'the settings')
      writeFiles(rig.app.roles.directory, { 'hermes.md': `---\n${JSON.stringify(hermes)}\n---\n` });
    rig.app.roles.reload();
    const parent = await rig.open();
    const rounds = async (id: string) => {
      const models = [];
      await parent.dispatch(id, WRITER);
      for (let round = 1; round <= 3; round += 1) {
        const run = await parent.run(id);
        models.push(modelOf(run));
        await run.report();
        await (await parent.check()).exit(1);
      }
      return models;
    };
    assert.deepEqual(await rounds('a'), ['cheap', 'cheap', 'dear']);
    rig.app.models.failed({ provider: 'scripted', model: 'dear' }, { code: 'SERVER', message: '' });
    assert.deepEqual(await rounds('b'), ['cheap', 'cheap', 'spare']);
  });
}

test('saving other settings keeps escalate', async (t) => {
  const { app } = new Rig(t);
  const roles = { hermes: { escalate: { model: 'dear' } } };
  let stored: object = { roles };
  const write = async (layer: object) => {
    stored = layer;
  };
  app.settings.use({ where: 'memory', read: () => stored, write });
  await saveSettings(app, { ...loadSettings(app).settings, slots: 2 });
  assert.deepEqual(stored, { roles, slots: 2 });
});
