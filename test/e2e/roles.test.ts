import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
after(() => host.close());

const addRoles = (files) => writeFiles(join(host.home, 'dsh-sisyphus/roles'), files);

test('a role saved on Windows works without a restart, and its text stays as written', async () => {
  addRoles({
    'Scribe.MD': `\uFEFF---\r\nDescription: 写文档 {{y}}\r\nACCESS: Read\r\nmodel: ${MODELS.other}\r\n---\r\n\r\nFill {{x}} in.\r\nThen stop.\r\n`,
    'oracle.md': '---\n---\nSpeak in riddles.',
  });
  const parent = await host.open();
  await parent.act(goWork('SCRIBE', 'Write'), goWork('oracle', 'Divine'));
  assert.ok(parent.self.requests[0].system.includes('- scribe (read): 写文档 {{y}}'));
  const { system, model } = await parent.child('Write').next();
  assert.ok(system.includes('Fill {{x}} in.\nThen stop.'));
  assert.equal(model, MODELS.other);
  assert.match((await parent.child('Divine').next()).system, /Speak in riddles/);
});

test('a bad file is reported by name and breaks nothing else', async () => {
  const { seq } = await host.rpc('snapshot');
  addRoles({
    'broken.md': '---\ndescription: x\naccess: root\n---\nText',
    'bare.md': 'Text',
    'colon.md': '---\ndescription: Money: cents\n---\nText',
  });
  const problems = (await host.rpc('loadSettings')).problems;
  assert.match(problems.join('\n'), /bare\.md.*frontmatter.*\n.*broken\.md.*access is "root"/);
  assert.match(problems[2], /colon\.md.*line 2: .*in "description: Money: cents"/);
  assert.deepEqual((await host.rpc('snapshot', { since: seq })).warnings, problems);
  const results = await (await host.open()).act(goWork('broken', 'A'), goWork('explore', 'B'));
  assert.match(results[0], /broken\.md/);
  assert.match(results[1], /Accepted/);
});

test('a broken file stops the built-in role of its name, until it is mended', async () => {
  const parent = await host.open();
  const isWarned = async () => (await host.rpc('snapshot')).warnings.join().includes('hermes.md');
  addRoles({ 'hermes.md': '---\naccess: raed\n---\n', '.DS_Store': '\0' });
  const [refusal] = await parent.act(goWork('hermes', 'Edit'));
  assert.match(refusal, /hermes\.md was skipped: line 2: access is "raed"/);
  assert.equal(await isWarned(), true);
  addRoles({ 'hermes.md': '---\naccess: read\n---\n' });
  assert.equal(await isWarned(), false);
  await parent.act(goWork('hermes', 'Edit', { id: 'mended' }));
  assert.equal((await parent.task('mended')).access, 'read');
});

test('the settings of a deleted role do not block later saves', async () => {
  const directory = addRoles({ 'brief.md': '---\ndescription: x\naccess: read\n---\nText' });
  const roles = { brief: { model: MODELS.other } };
  assert.equal((await host.rpc('saveSettings', { settings: { roles } })).ok, true);
  rmSync(join(directory, 'brief.md'));
  assert.equal((await host.rpc('saveSettings', { settings: { roles, slots: 2 } })).ok, true);
});
