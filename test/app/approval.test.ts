import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { userEdits } from '../../lib/app/edit.ts';
import { userApproves } from '../../lib/app/user.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { Rig } from '../support/rig.ts';
import type { ScriptedParent } from '../support/scripted-parent.ts';
import { project } from '../support/writers.ts';

const WRITER = { agent: 'hermes' };

const session = (t: TestContext) => new Rig(t, { approvePlans: true }).open();

async function approvedAndDone(parent: ScriptedParent) {
  await parent.dispatch('w', WRITER);
  parent.execute(userApproves);
  await (await parent.run('w')).report();
  await parent.reaches('w', 'done');
}

const waiting = (parent: ScriptedParent) =>
  parent.execute(({ board }) =>
    [...board.tasks.values()].filter((task) => task.needsApproval).map(({ id }) => id),
  );

test('readers run, and writers of every kind wait, when the project alone asks for approval', async (t) => {
  const { parent } = await project(t, {}, { '.dsh/sisyphus/settings.yaml': 'approvePlans: true' });
  await parent.dispatch('race', { ...WRITER, attempts: 2, check: 'x' });
  await parent.dispatch('g', { ...WRITER, prompt: '{item}', each: ['a'], check: 'x' });
  await parent.dispatch('reader');
  await (await parent.run('reader')).ask();
  await parent.forward('reader', 'hermes');
  assert.deepEqual(
    ['race', 'g/1', 'reader#help-1'].map((id) => parent.state(id)),
    ['queued', 'queued', 'queued'],
  );
  assert.deepEqual(parent.started, ['reader']);
  assert.equal(inEnglish(parent.execute(userApproves)), 'Approved race, g, reader#help-1.');
  await parent.run('reader#help-1');
});

test('the orchestrator cannot add orders to a brief that the user is reading', async (t) => {
  const parent = await session(t);
  await parent.dispatch('w', WRITER);
  await assert.rejects(parent.continue('w', 'And more'), /approval of its brief as it stands/);
});

test('a writer that is done needs approval again for more work', async (t) => {
  const parent = await session(t);
  await approvedAndDone(parent);
  await parent.continue('w');
  assert.deepEqual([waiting(parent), parent.started], [['w'], ['w']]);
});

test('a new check for a finished writer needs approval, since its failure would set that writer to work', async (t) => {
  const parent = await session(t);
  await approvedAndDone(parent);
  await parent.amend('w', { check: 'x' });
  assert.deepEqual([waiting(parent), parent.state('w'), parent.commands], [['w'], 'queued', []]);
});

test("edits reach all of a group's tasks, are told once, and end when it starts", async (t) => {
  const parent = await session(t);
  const each = Array.from({ length: 80 }, (_, index) => `f ${index + 1}`);
  await parent.dispatch('g', { ...WRITER, prompt: 'Do {item}', each });
  const edit = async (id: string, change: object) => userEdits(await parent.call(), id, change);
  await edit('g', { prompt: 'First {item}', check: 'test {item}' });
  await edit('g', { prompt: 'Second {item}' });
  await parent.dispatch('last', { after: ['g/80'] });
  assert.deepEqual([parent.task('g/80').prompt, parent.isDue], ['Second f 80', false]);
  assert.equal(
    await parent.read(),
    'The user edited g:\ncheck: "test {item}"\nprompt: "Second {item}"',
  );
  assert.equal(await parent.read(), '');
  parent.execute(userApproves);
  const { task } = await parent.run('g/1');
  assert.deepEqual([task.prompt, task.gates.check], ['Second f 1', "test 'f 1'"]);
  await assert.rejects(edit('g', { prompt: 'Third {item}' }), /has started or ended/);
});

test('an edit keeps the provider of a model that two providers offer', async (t) => {
  const roles = {
    explore: { provider: 'scripted', model: 'twin' },
    oracle: { provider: 'other', model: 'twin' },
  };
  const parent = await new Rig(t, { approvePlans: true, roles }).open();
  await parent.dispatch('w', { ...WRITER, model: 'other/twin' });
  await userEdits(await parent.call(), 'w', { prompt: 'Something else' });
  assert.equal(parent.execute((draft) => draft.task('w')).model?.provider, 'other');
});
