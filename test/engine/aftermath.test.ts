/** What an unload, a kill or damage leaves behind. */

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../testkit/install.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import { tamper } from '../support/stored-boards.ts';
import { project, working } from '../support/writers.ts';

for (const how of ['an unload', 'a kill']) {
  test(`a writer in place that ${how} cut off is not charged with what others change later`, async (t) => {
    const { repo, rig, parent } = await project(t, { isolation: 'off' });
    await working(parent, 'a', { 'a.js': 'a\n' }, { check: undefined });
    // A killed host records nothing more.
    if (how === 'a kill') rig.refuseWrites();
    await rig.close();
    const reopened = await new Rig(t, {}, { home: rig.home }).open('parent', repo.root);
    await until('its files to be listed', () => reopened.task('a').changed.length > 0);
    assert.equal(reopened.state('a'), 'failed interrupted');
    repo.write({ 'b.js': 'user\n' });
    await reopened.continue('a');
    await (await (await reopened.run('a')).write({ 'c.js': 'c\n' })).report();
    assert.deepEqual((await reopened.reaches('a', 'done')).changed, ['a.js', 'c.js']);
  });
}

test("the orchestrator is told once of a finished task's damaged row, in a session that is live", async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  await parent.dispatch('a');
  await (await parent.run('a')).report();
  await parent.read();
  tamper(rig.app.ledger.db.path, "UPDATE tasks SET body = substr(body, 1, 60) WHERE key = 'a'");
  await parent.dispatch('b', { after: ['a'] });
  const told = [await parent.read(), await parent.read()];
  assert.deepEqual(
    told.map((text) => text.split('row for task "a"').length - 1),
    [1, 0],
  );
});

test('a damaged ledger is still warned of at the next start', async (t) => {
  const home = scratch('rig');
  mkdirSync(join(home, 'dsh-sisyphus'));
  writeFileSync(join(home, 'dsh-sisyphus', 'ledger.db'), 'Not a ledger.\n'.repeat(400));
  const warnings = [];
  for (let start = 0; start < 2; start += 1) {
    const rig = new Rig(t, {}, { home });
    warnings.push(rig.warnings.map((warning) => warning.match(/^.*? damaged/)?.[0]));
    await rig.close();
  }
  assert.deepEqual(warnings, [['The ledger was damaged'], ['An earlier ledger was damaged']]);
});
