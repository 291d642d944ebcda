/** What an unload, a kill or damage leaves behind. */

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../testkit/install.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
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
