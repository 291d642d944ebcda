/** The rules that every runner gets through its observer, with no host. */

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../testkit/install.ts';
import { folderOf, project, working } from '../support/writers.ts';

test("a writer may change only its own paths, and neither the user's tree nor what is protected", async (t) => {
  const { repo, parent } = await project(t, { protected: ['src/keep.js'] });
  const run = await working(parent, 'a', { 'src/own.js': '' }, { writes: ['src'] });
  symlinkSync(scratch('elsewhere'), join(folderOf(run), 'src/link'));
  const writing = (path: string) => run.observer.objectionTo({ kind: 'write', path });
  assert.equal(writing('src/new.js'), undefined);
  assert.match(writing('src/../a.js'), /outside this task's writes/);
  assert.match(writing('src/keep.js'), /is protected/);
  assert.match(writing('src/link/x'), /outside your checkout/);
  assert.match(writing(repo.path('src/own.js')), /outside your checkout/);
});

test('a reader may read and run, but not write, and no child may run a denied command', async (t) => {
  const { parent } = await project(t);
  await parent.dispatch('a');
  const { observer } = await parent.run('a');
  const running = (command: string) =>
    observer.objectionTo({ kind: 'run', command, shell: 'posix' });
  assert.deepEqual(
    [observer.objectionTo({ kind: 'read', path: 'a.js' }), running('git status')],
    [undefined, undefined],
  );
  assert.match(observer.objectionTo({ kind: 'write', path: 'a.js' }), /read-only/);
  assert.match(running('true && git push'), /may not run "git push"/);
});
