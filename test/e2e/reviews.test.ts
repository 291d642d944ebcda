import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const submit = (...findings) => call('submit_review', { findings });
const BLOCKER = { kind: 'blocking', location: 'a.txt:1', issue: 'Off by one.', confidence: 'high' };

async function reviewed(more = {}) {
  const parent = await host.open({ files: { 'a.txt': 'old line\n' } });
  execFileSync('git', ['init', '--quiet'], { cwd: parent.workspace });
  await parent.respond(
    goWork('hephaestus', 'Build it', { id: 'build', review: 'single', wait: true, ...more }),
  );
  return { parent, author: parent.child('Build it'), reviewer: parent.child('Review the work') };
}

test('with one slot, a fresh read-only reviewer sees the brief, result and diff, and a blocker goes back', async () => {
  await host.set({ slots: 1 });
  const { parent, author, reviewer } = await reviewed({ check: 'grep new a.txt' });
  await author.answer({
    text: 'Private musing.',
    calls: [bash('echo new line > a.txt'), call('note', { text: 'Private musing.' })],
  });
  await author.answer('Built.');

  const first = await reviewer.answer(bash('echo x > b.txt'));
  assert.match(first.told, />Build it<\/brief>.*>Built\.<.*-old line\n\+new line.*check passed/s);
  assert.doesNotMatch(first.body, /Private musing/);
  assert.deepEqual(
    first.toolNames.filter(
      (name) => /write$|^edit|need_help|note|submit/.test(name) && name !== 'todo_write',
    ),
    ['submit_review'],
  );
  await reviewer.answer(submit(BLOCKER));
  assert.equal(existsSync(join(parent.workspace, 'b.txt')), false);

  assert.match((await author.answer('It counts from 0.')).news, /a\.txt:1: Off by one\./);
  const second = await reviewer.answer(
    submit({ ...BLOCKER, kind: 'non_blocking', issue: 'Naming.' }),
  );
  assert.notEqual(second.sessionId, first.sessionId);
  assert.match(second.told, /It counts from 0\..*Off by one\./s);
  const { news } = await parent.hears('gates="check passed, single review passed"');
  assert.match(news, /Naming\./);
  assert.equal(parent.self.requests.length, 2);
});

test('after maxRework rounds the parent decides, and the next reviewer sees its ruling', async () => {
  await host.set({ maxRework: 1 });
  const { parent, author, reviewer } = await reviewed();
  author.always('Built.');
  reviewer.always(({ told }) => (told.includes('That is intended') ? submit() : submit(BLOCKER)));
  assert.match((await parent.hears('cause="review_rejected"')).news, /Off by one\..*You decide/s);
  assert.equal(reviewer.requests.length, 2);
  await parent.act(call('continue', { id: 'build', prompt: 'That is intended.' }));
  await parent.hears('gates="single review passed"');
});

test('a reviewer that fails, or submits nothing, never counts as approval', async () => {
  const { parent, author, reviewer } = await reviewed();
  await author.answer('Built.');
  await reviewer.answer({ status: 400 });
  await reviewer.answer('Looks good to me.');
  const { news } = await parent.hears('cause="review_rejected"');
  assert.match(news, /no approval.*without calling submit_review/);
});

test('findings that are handed in over several calls all count, each once', async () => {
  const { author, reviewer } = await reviewed();
  await author.answer('Built.');
  await reviewer.answer([
    submit(BLOCKER),
    submit(BLOCKER, { ...BLOCKER, issue: 'Two.' }),
    submit(),
  ]);
  assert.match((await author.next()).news, />1\. .*Off by one\.\n2\. .*Two\.<\/findings>/);
});

test('a reviewer that must wrap up is told to give what it skips as a gap', async () => {
  const { author, reviewer } = await reviewed({ budget: { tokens: 1_000 } });
  await author.answer({ text: 'Built.', usage: { input: 850, cached: 0, output: 0 } });
  assert.match((await reviewer.next()).news, /nearly spent.*submit_review.*a gap/);
});
