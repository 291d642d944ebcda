import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';
import { withSubmodule } from '../support/machine.ts';
import { editableVenv, PYTHON, workspaceOf } from '../support/projects.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

/** Dispatches the writer `a`, which runs the command and reports. Returns what the command printed. */
async function writes(parent: Session, gates: object, command: string): Promise<string> {
  await parent.act(goWork('hermes', 'Write a', { id: 'a', ...gates }));
  const child = parent.child('Write a');
  await child.answer(bash(command));
  return (await child.answer('Done.')).results.join('').trim();
}

test("in an npm workspace, the check runs the checkout's package", async () => {
  const repo = workspaceOf('npm');
  const parent = await host.open({ workspace: repo.root });
  const check = `test "$(${repo.root}/node_modules/.bin/say)" = own`;
  await writes(parent, { check }, `echo "module.exports = 'own';" > packages/lib/index.js`);
  const { isolated, changed } = await parent.reaches('a', 'done');
  assert.deepEqual([isolated, changed], [true, ['packages/lib/index.js']]);
});

for (const place of ['in', 'outside']) {
  test(
    `with a venv ${place} the project active in the host, Python imports the checkout's code`,
    PYTHON,
    async (t) => {
      const repo = Repository.create({ 'src/plain.py': 'WHO = "user"\n' });
      const venv = place === 'in' ? repo.path('.venv') : scratch('venv');
      editableVenv(venv, repo.root);
      const PATH = [join(venv, 'bin'), process.env.PATH].join(delimiter);
      const own = await startWeb({ env: { PATH, VIRTUAL_ENV: venv } });
      t.after(() => own.close());
      const parent = await own.open({ workspace: repo.root });
      const command = `echo 'WHO = "own"' > src/plain.py; who; python -c 'import sys; print(sys.prefix)'; pwd`;
      const output = await writes(parent, { check: 'test "$(who)" = own' }, command);
      const [who, prefix, checkout] = output.split('\n');
      assert.deepEqual([who, prefix], ['own', place === 'in' ? join(checkout, '.venv') : venv]);
      assert.deepEqual((await parent.reaches('a', 'done')).changed, ['src/plain.py']);
    },
  );
}

test('a workspace that is a subfolder, opened through a link, is that folder of the checkout', async () => {
  const repo = Repository.create({ 'pkg/a': '1\n', shared: 'above\n' });
  const link = join(scratch('links'), 'project');
  symlinkSync(repo.root, link);
  const parent = await host.open({ workspace: join(link, 'pkg') });
  const child = host.model.conversation('the writer', ({ opening }) =>
    opening.startsWith('Write below'),
  );
  const check = `grep -q 2 ${link}/pkg/a && grep -q 2 ${repo.root}/pkg/a`;
  await parent.act(goWork('hermes', 'Write below', { id: 'a', check }));
  await child.answer(bash('echo 2 > a; cat ../shared; git status -s; git diff -U0 | tail -n 1'));
  assert.equal((await child.answer('Done.')).results[0].trim(), 'above\n M a\n+2');
  assert.deepEqual(
    [(await parent.reaches('a', 'done')).changed, repo.read('pkg/a')],
    [['a'], '2\n'],
  );
});

test('a reviewer is shown an edit in a submodule, and nothing of an encrypted file', async () => {
  const outer = { '.gitattributes': '*.key filter=git-crypt\n', 'a.key': 'hunter1\n' };
  const { repo } = withSubmodule(outer, { inner: 'old\n' });
  const parent = await host.open({ workspace: repo.root });
  await writes(parent, { review: 'single' }, 'echo new > sub/inner; echo hunter2 > a.key');
  const request = await parent
    .child('Review the work')
    .answer(call('submit_review', { findings: [] }));
  assert.match(request.told, /encrypted, so not shown.*b\/sub\/inner.*-old\n\+new/s);
  assert.doesNotMatch(request.body, /hunter/);
  assert.deepEqual((await parent.reaches('a', 'done')).changed, ['a.key', 'sub/inner']);
  assert.equal(repo.read('sub/inner'), 'new\n');
});

test('a link that leads back into my tree leads into the checkout', async () => {
  const repo = Repository.create({ 'lib/a': '1\n' });
  symlinkSync(repo.path('lib'), repo.path('back'));
  const parent = await host.open({ workspace: repo.root });
  await writes(parent, { check: 'grep -q 2 back/a' }, 'echo 2 > back/a');
  const { isolated, changed, proof } = await parent.reaches('a', 'done');
  assert.deepEqual([isolated, changed, proof], [true, ['lib/a'], 'proven']);
});
