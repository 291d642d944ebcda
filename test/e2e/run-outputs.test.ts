import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWeb } from '../../testkit/dsh.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';

test('a restart in the middle of `run --branch --report` loses neither, and the report is true', async (t) => {
  const host = await startWeb();
  t.after(() => host.close());
  const repo = Repository.create({
    '.gitignore': 'out.json\n',
    'plan.yml': 'tasks: [{ id: add, agent: hermes, prompt: Add it, check: test -e it }]\n',
  });
  const parent = await host.open({ workspace: repo.root });
  await parent.command('/sisyphus run plan.yml --branch kept --report out.json');
  await parent.child('Add it').answer(bash('touch it'));
  await parent.child('Add it').next();
  await host.restart('SIGTERM');
  assert.equal(repo.read('out.json'), undefined);

  parent.child('Add it').always('Added.');
  await parent.prompt('Go on.');
  const report = JSON.parse(await parent.until('the report', () => repo.read('out.json')));
  assert.deepEqual([report.outcome, report.problems], ['done', []]);
  assert.equal(repo.git('log', '--format=%s', 'kept'), 'Add it\nBegin');
  await parent.command('/sisyphus undo add');
  assert.match(
    (await parent.command('/sisyphus')).text ?? '',
    /^add: undone\.$.*^Most tokens: add \(\d+\)\.$/ms,
  );
});
