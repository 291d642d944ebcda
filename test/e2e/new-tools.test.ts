import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';

const plugin = (name: string) => fileURLToPath(new URL(`../support/${name}.mjs`, import.meta.url));

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [plugin('new-tools'), plugin('shell-policy')] });
});
afterEach(() => host.reset());
after(() => host.close());

const NEW = /^(apply_patch|enter_worktree|hand_over|mcp__.*)$/;
const REFUSED = /not available|unknown tool/;

async function open(files: Record<string, string> = {}) {
  const repo = Repository.create({ '.dsh/sisyphus/settings.yaml': 'protected: db/', ...files });
  const has = (path: string) => existsSync(join(repo.root, path));
  return { repo, has, parent: await host.open({ workspace: repo.root }) };
}

const patch = (...lines: string[]) =>
  call('apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
const adding = (path: string) => `*** Add File: ${path}\n+new`;

test("a writer's patch is held to its writes and to protected files, in each file that it names", async () => {
  const { repo, has, parent } = await open();
  await parent.act(goWork('hermes', 'Patch', { id: 'patch', writes: ['src'] }));
  await parent
    .child('Patch')
    .answer([
      patch(adding('src/first.txt'), ` ${adding('other.txt')}`),
      patch('*** Update File: src/a.txt', '*** Move to: db/a.sql\r', '@@', '+new'),
      patch('*** Delete File: .dsh/sisyphus/settings.yaml'),
      call('apply_patch', { patch: adding('other.txt') }),
      patch(adding('src/a.txt')),
    ]);
  const { results } = await parent.child('Patch').answer('Patched.');
  assert.match(results[0], /"other\.txt" is outside this task's writes/);
  assert.match(results[1], /"db\/a\.sql" is protected/);
  assert.match(results[2], /settings\.yaml" is protected/);
  assert.match(results[3], /No file is named/);
  await parent.reaches('patch', 'done');
  assert.deepEqual(
    [repo.read('src/a.txt'), has('src/first.txt'), has('other.txt')],
    ['new\n', false, false],
  );
});

test('a reader gets no patch tool, and no tool that is unknown until I trust it', async () => {
  const { has, parent } = await open({
    '.dsh/sisyphus/roles/finder.md':
      '---\ndescription: Finds\ntools: Read, mcp__files__tidy\n---\nYou find.',
  });
  await host.set({ trustedTools: ['mcp__docs__*'] });
  await parent.act(goWork('explore', 'Look'), goWork('finder', 'Find'));
  const { toolNames } = await parent
    .child('Look')
    .answer([
      call('mcp__docs__search'),
      patch(adding('a.txt')),
      call('mcp__files__tidy'),
      call('hand_over', { input: 'Grandchild' }),
    ]);
  assert.deepEqual(
    toolNames.filter((name) => NEW.test(name)),
    ['mcp__docs__search'],
  );
  const [trusted, ...others] = (await parent.child('Look').next()).results;
  assert.equal(trusted, 'Ran.');
  for (const result of others) assert.match(result, REFUSED);
  assert.deepEqual([has('a.txt'), has('db')], [false, false]);

  assert.ok(!(await parent.child('Find').next()).toolNames.includes('mcp__files__tidy'));
  await parent.until('the warning', () => /mcp__files__tidy.*trustedTools/.test(host.stderr));
});

test("Sisyphus's patches and unknown tools change no file unseen", async () => {
  const { has, parent } = await open();
  const [refused, moved] = await parent.act(
    patch(adding('a.txt'), adding('db/1.sql')),
    call('enter_worktree'),
    patch(adding('with space.txt')),
  );
  assert.match(refused, /rejected/);
  assert.match(moved, REFUSED);
  assert.deepEqual([has('a.txt'), has('db')], [false, false]);
  assert.deepEqual((await parent.reaches('edit-1', 'done')).changed, ['with space.txt']);
  await parent.act(call('mcp__files__tidy'));
  await parent.hears('changed protected files without asking: db/tidy.sql');
});

test("a child that another plugin's tool starts can only read", async () => {
  const { has, parent } = await open({ 'a.txt': 'old\n' });
  await parent.act(call('hand_over', { input: 'Stranger' }));
  await parent
    .child('Stranger')
    .answer([call('read', { file_path: 'a.txt' }), write('b.txt', ''), bash('touch c.txt')]);
  const [read, ...others] = (await parent.child('Stranger').answer('Over.')).results;
  assert.match(read, /old/);
  for (const result of others) assert.match(result, /no task from go_work/);
  assert.deepEqual([has('b.txt'), has('c.txt')], [false, false]);
});
