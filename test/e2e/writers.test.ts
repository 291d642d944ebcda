import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const writer = (id: string, writes?: string[], more = {}) =>
  goWork('hermes', `Write ${id}`, { id, writes, ...more });

test('writers run together unless their paths overlap, and one without writes runs alone', async () => {
  const parent = await host.open();
  await parent.act(
    writer('one', ['src/a.ts']),
    writer('docs', ['docs/']),
    writer('two', ['./src/a.ts']),
    writer('whole'),
  );
  const [one, docs] = [
    await parent.child('Write one').next(),
    await parent.child('Write docs').next(),
  ];
  assert.equal((await parent.task('two')).reason, 'one writes the same paths first');
  one.reply('Done.');
  await parent.child('Write two').answer('Done.');
  await parent.reaches('two', 'done');
  assert.equal((await parent.task('whole')).reason, 'docs writes the same paths first');
  docs.reply('Done.');
  await parent.reaches('whole', 'running');
});

test('a writer keeps its claim through its gates, but not while it waits for help', async () => {
  const parent = await host.open();
  const check = 'until test -f go; do sleep 0.05; done';
  await parent.act(writer('asker', ['a']), writer('gated', ['a'], { check, review: 'single' }));
  await parent
    .child('Write asker')
    .answer(call('need_help', { intent: 'replan', content: 'How?' }));
  await parent.hears('How?');
  await parent.child('Write gated').answer('Done.');
  await parent.reaches('gated', 'checking');
  const [answered] = await parent.act(call('continue', { id: 'help-1', prompt: 'So.' }));
  assert.match(answered, /gated writes the same paths first/);
  writeFiles(parent.workspace, { go: '' });
  const review = await parent.child('Review the work').next();
  assert.equal((await parent.task('asker')).status, 'queued');
  review.reply(call('submit_review', { findings: [] }));
  await parent.reaches('asker', 'running');
});

test('file tools refuse a write outside the declared paths, by .. or a link too', async () => {
  const parent = await host.open({ files: { 'src/a': '', 'other/b': 'kept' } });
  symlinkSync('../other', join(parent.workspace, 'src/link'));
  await parent.act(writer('one', ['src']));
  const outside = ['other/c', 'src/../other/c', 'src/link/c', join(parent.workspace, 'other/c')];
  await parent
    .child('Write one')
    .answer([
      write('src/new/c', 'x'),
      ...outside.map((path) => write(path, 'x')),
      call('edit', { file_path: 'src/link/b', old_string: 'kept', new_string: 'x' }),
    ]);
  const { results } = await parent.child('Write one').next();
  assert.deepEqual(
    results.map((result) => /outside this task's writes \(src\).*need_help/.test(result)),
    [false, true, true, true, true, true],
  );
  assert.equal(readFileSync(join(parent.workspace, 'src/new/c'), 'utf8'), 'x');
  assert.equal(existsSync(join(parent.workspace, 'other/c')), false);
});

test("in place, each writer's changes are recorded, strays are flagged, and the user's index is untouched", async () => {
  await host.set({ isolation: 'off' });
  const parent = await host.open({ files: { 'a/old': '1', 'b/old': '1' } });
  for (const args of [
    ['init', '--quiet'],
    ['add', '.'],
  ])
    execFileSync('git', args, { cwd: parent.workspace });
  writeFiles(parent.workspace, { 'b/old': "the user's own edit" });
  const index = () => readFileSync(join(parent.workspace, '.git/index'));
  const staged = index();
  await parent.act(writer('a', ['a']), writer('b', ['b']));
  const [a, b] = [parent.child('Write a'), parent.child('Write b')];
  await a.answer(bash('rm a/old; echo x > a/新'));
  const pending = await a.next();
  await b.answer(write('b/new', 'x'));
  await b.answer('Done.');
  const tidy = await parent.reaches('b', 'done');
  assert.deepEqual([tidy.changed, tidy.strayed], [['b/new'], []]);
  pending.reply(bash('echo x > stray'));
  await a.answer('Done.');
  await parent.hears('<changes task="a" outside="declared writes">stray</changes>');
  assert.deepEqual((await parent.task('a')).changed, ['a/old', 'a/新', 'stray']);
  await parent.act(call('continue', { id: 'a', prompt: 'Remove the stray file' }));
  await a.answer(bash('rm stray'));
  await a.answer('Removed.');
  assert.doesNotMatch((await parent.hears('Removed.')).news, /declared writes/);
  assert.deepEqual((await parent.task('a')).changed, ['a/old', 'a/新']);
  assert.deepEqual(index(), staged);
});
