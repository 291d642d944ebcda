import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { rolesIn } from '../../lib/app/project.ts';
import { Roles } from '../../lib/config/roles.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { Rig } from '../support/rig.ts';

const SCRIBE = '---\ndescription: Writes\naccess: read\n---\nWrite well.';
const BROKEN = '\n---\ndescription: Writes\nacess: read\n---\nWrite well.';
const FINDERS = {
  '.DS_Store': Buffer.from([0, 0, 0, 1, 0xff]),
  '._scribe.md': Buffer.from([0, 5]),
};

test("the Finder's files are no roles, among ours or the user's", () => {
  const builtIn = scratch('built-in');
  cpSync(join(ROOT, 'prompts/roles'), builtIn, { recursive: true });
  const own = writeFiles(scratch('roles'), { ...FINDERS, 'scribe.md': SCRIBE });
  const roles = new Roles(writeFiles(builtIn, FINDERS), own, assert.fail);
  assert.deepEqual([roles.problems, roles.get('scribe').prompt], [[], 'Write well.']);
});

test('a broken file stops the built-in writer that it was to make read-only, until it is mended', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  writeFiles(rig.app.roles.directory, { 'hermes.md': BROKEN });
  await assert.rejects(
    parent.dispatch('a', { agent: 'hermes' }),
    /hermes\.md was skipped: line 4: unknown key "acess".*No task starts as "hermes"/,
  );
  assert.equal(rig.warnings.length, 1);
  writeFiles(rig.app.roles.directory, { 'hermes.md': SCRIBE });
  assert.deepEqual(rig.warnings, []);
  await parent.dispatch('a', { agent: 'hermes' });
  assert.equal(parent.task('a').access, 'read');
});

test('when a file breaks, a child at work keeps its prompt, and no other starts', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const parent = await rig.open();
  writeFiles(rig.app.roles.directory, { 'scribe.md': SCRIBE });
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'scribe' });
  const run = await parent.run('a');
  writeFiles(rig.app.roles.directory, { 'scribe.md': BROKEN });
  rig.app.roles.reload();
  assert.match(rig.app.prompts.forChild({ agent: 'scribe', kind: 'work' }), /^Write well\./);
  await run.report();
  await parent.reaches('b', 'failed');
  assert.deepEqual([parent.state('b'), parent.started], ['failed start_failed', ['a']]);
  assert.match(parent.task('b').reason, /scribe\.md was skipped/);
  await assert.rejects(parent.amend('a', { prompt: 'More' }), /scribe\.md was skipped/);
  writeFiles(rig.app.roles.directory, { 'scribe.md': SCRIBE });
  await parent.amend('b', { prompt: 'Again' });
  await parent.run('b');
});

test('scribe.md.txt gets a hint, unless scribe.md is there too', (t) => {
  const rig = new Rig(t);
  const workspace = writeFiles(scratch('work'), { '.dsh/sisyphus/roles/poet.md.txt': SCRIBE });
  writeFiles(rig.app.roles.directory, { 'scribe.md.txt': SCRIBE });
  for (const name of ['scribe', 'poet'])
    assert.throws(
      () => rolesIn(rig.app, workspace).get(name),
      new RegExp(`${name}\\.md\\.txt was skipped: rename it to ${name}\\.md`),
    );
  writeFiles(rig.app.roles.directory, { 'scribe.md': SCRIBE });
  assert.equal(rolesIn(rig.app, workspace).get('scribe').access, 'read');
});
