import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const standingOf = ({ status, result, gates, attempts }) => [
  ...[status, result, gates],
  attempts.map(({ isStanding }) => isStanding),
];

async function checkedWriter(proof = 'proven') {
  const repo = Repository.create({ 'a.txt': 'base\n' });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(goWork('hermes', 'Write a', { id: 'a', check: 'grep -q good a.txt' }));
  const writer = parent.child('Write a');
  await writer.answer(bash('echo good > a.txt'));
  await writer.answer('First result.');
  await parent.hears(`gates="check passed" proof="${proof}">First result.`);
  return { parent, writer };
}

test('a done task that is sent back and then cancelled is done again, with its result', async () => {
  const { parent, writer } = await checkedWriter();
  await parent.act(call('continue', { id: 'a', prompt: 'Polish it' }));
  const request = await writer.next();
  assert.deepEqual(await parent.act(call('cancel_work', { id: 'a' })), [
    'Done again, with the earlier result: a.',
  ]);
  await parent.until('the child to be stopped', () => request.aborted);
  assert.deepEqual(standingOf(await parent.task('a')), [
    'done',
    'First result.',
    'check passed',
    [true, false],
  ]);

  await parent.act(call('continue', { id: 'a', prompt: 'Polish it after all' }));
  assert.equal((await writer.answer('Second result.')).sessionId, request.sessionId);
  await parent.hears('gates="check passed" proof="proven">Second result.');
});

test('a checked writer that edits in place for another task and then fails no longer claims its check', async () => {
  await host.set({ isolation: 'off' });
  const { parent, writer } = await checkedWriter('unproven');
  await parent.act(goWork('explore', 'Ask', { id: 'asker' }));
  await parent.child('Ask').answer(call('need_help', { intent: 'execute', content: 'Change a?' }));
  await parent.hears('Change a?');
  await parent.act(call('forward', { from: 'help-1', target: 'a', prompt: 'Change it' }));
  await writer.answer(bash('echo broken > a.txt'));
  writer.always({ status: 400 });
  const { news } = await parent.hears('help-1 is still open');
  assert.match(news, /^a is now unverified: its files may have changed since its gates passed\./m);
  assert.deepEqual(standingOf(await parent.task('a')), [
    'done',
    'First result.',
    'unverified',
    [true, false],
  ]);
});

test("a continued task's files, and its reviewer's diff, leave out what others changed meanwhile", async () => {
  const repo = Repository.create({ 'a.txt': 'base\n', 'b.txt': 'base\n', 'c.txt': 'base\n' });
  const parent = await host.open({ workspace: repo.root });
  const [writer, reviewer] = [parent.child('Write a'), parent.child('Review the work')];
  const attempt = async (command: string, report: string) => {
    await writer.answer(bash(command));
    await writer.answer(report);
    const { told } = await reviewer.answer(call('submit_review', { findings: [] }));
    await parent.hears(report);
    return told.match(/^[-+]\w+$/gm);
  };
  await parent.act(goWork('hermes', 'Write a', { id: 'a', review: 'single' }));
  await attempt('echo first | tee a.txt b.txt', 'First result.');
  repo.write({ 'a.txt': 'others\n', 'b.txt': 'others\n', 'c.txt': 'others\n' });
  await parent.act(call('continue', { id: 'a', prompt: 'Once more' }));
  assert.deepEqual(await attempt('echo second > a.txt', 'Second result.'), ['-others', '+second']);
  const { attempts, changed } = await parent.task('a');
  assert.deepEqual(
    attempts.map((each) => each.changed),
    [['a.txt', 'b.txt'], ['a.txt']],
  );
  assert.deepEqual(changed, ['a.txt', 'b.txt']);
});
