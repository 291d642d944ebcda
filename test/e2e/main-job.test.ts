import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
after(() => host.close());

test('a goal is dispatched, help is forwarded and answered, and each result arrives once', async () => {
  const parent = await host.open();
  await parent.respond([
    goWork('hephaestus', 'Build it', { id: 'build' }),
    goWork('explore', 'Look around', { id: 'look', wait: true }),
  ]);
  const looking = await parent.child('Look around').next();
  await parent
    .child('Build it')
    .answer(call('need_help', { intent: 'explore', content: 'Which port?' }));

  const asked = await parent.hears('<need_help id="help-1" intent="explore"');
  assert.match(asked.news, /Which port\?<\/need_help>/);
  const waiting = await parent.board();
  assert.deepEqual(
    waiting.active.map(({ id, status }) => [id, status]),
    [
      ['build', 'waiting'],
      ['look', 'running'],
    ],
  );
  assert.deepEqual(
    waiting.helpRequests.map(({ id, taskId }) => [id, taskId]),
    [['help-1', 'build']],
  );

  await parent.act(call('forward', { from: 'help-1', target: 'librarian' }));
  const helping = await parent.child('Answer the forwarded').answer('Port 8080.');
  assert.match(
    helping.news,
    /<forwarded-help from="help-1" intent="explore" source-child="[^"]+">Which port\?/,
  );
  const resumed = await parent.child('Build it').answer(write('port.txt', '8080'));
  assert.match(resumed.news, /Answer to help-1:\n<task-result [^>]+>Port 8080\./);
  assert.equal(resumed.sessionId, waiting.active[0].childId);
  await parent.child('Build it').answer('Built.');
  await parent.reaches('build', 'done');
  looking.reply('Nothing odd.');

  const { news, told } = await parent.hears('Nothing odd.');
  assert.match(
    news,
    /<task-result id="build" status="done" gates="unverified" proof="unverified">Built\./,
  );
  assert.equal(countOf(told, '<task-result id="build"'), 1);
  assert.doesNotMatch(told, /Background subagent|Port 8080|Go on\./);
  assert.equal(readFileSync(join(parent.workspace, 'port.txt'), 'utf8'), '8080');
  const { history, active, helpRequests } = await parent.board();
  assert.deepEqual(
    history.map(({ id }) => id),
    ['look', 'build', 'build#help-1'],
  );
  assert.deepEqual([active, helpRequests], [[], []]);
  assert.doesNotMatch(host.stderr, /dsh-sisyphus:/);
});

test('a failed check goes back to the child, and a reader cannot write through the shell', async () => {
  const parent = await host.open();
  await parent.respond([
    goWork('hermes', 'Make it', { id: 'make', check: 'cat made.txt' }),
    goWork('explore', 'Read it', { after: ['make'], wait: true }),
  ]);
  await parent.child('Make it').answer('Made it, honestly.');
  const rework = await parent.child('Make it').answer(write('made.txt', 'x'));
  assert.match(rework.news, /ended="exit code 1">cat: made.txt: No such file/);
  await parent.child('Make it').answer('Made it now.');
  const reading = await parent.child('Read it').answer(bash('echo x > stray.txt'));
  assert.match(reading.news, /gates="check passed" proof="unproven">Made it now\./);
  const refused = await parent.child('Read it').answer('Read.');
  assert.match(refused.results[0], /denied|read-only/i);
  assert.equal(existsSync(join(parent.workspace, 'stray.txt')), false);
  await parent.hears('>Read.<');
  assert.equal(parent.self.requests.length, 2);
});

test('a headless run waits for its child, and exits after the final answer', async (t) => {
  const run = await startHeadless('The goal');
  t.after(() => run.close());
  const talk = (opening) =>
    run.model.conversation(opening, (request) => request.opening === opening);
  const [parent, child] = [talk('The goal'), talk('Slow job')];
  await parent.answer(goWork('explore', 'Slow job'));
  await parent.answer('Waiting.');
  await child.answer('Found it.');
  assert.match((await parent.answer('The final answer.')).news, /Found it\./);
  assert.equal(await run.exited, 0);
  assert.equal(run.stdout.trim(), 'The final answer.');
});
