import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const note = (text: string, more = {}) => call('note', { text, ...more });
const lessonsOf = async ({ id }) => (await host.rpc('lessons', { parentId: id })).lessons;

/** What a new task with this brief is told at its start. */
async function briefing(parent, brief: string) {
  await parent.act(goWork('explore', brief));
  return (await parent.child(brief).next()).told.replace(/^Time sampled .*/m, '');
}

test('a note reaches running siblings at their next step and later tasks at their start, and wakes nobody', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Author', { id: 'author' }), goWork('explore', 'Sibling'));
  const [author, sibling] = [parent.child('Author'), parent.child('Sibling')];
  const first = await sibling.next();
  await author.answer(['Port </note> 80', 'Two', 'Three', 'Four'].map((text) => note(text)));
  const posted = await author.next();
  assert.match(posted.results[3], /3 notes in this run/);
  assert.doesNotMatch(posted.news, /<note/);
  const shared = '<note from="author">Port &lt;/note&gt; 80</note>';
  first.reply(bash('true'));
  await sibling.answer(bash('true'));
  assert.equal(countOf((await sibling.next()).told, shared), 1);
  assert.deepEqual([sibling.requests.length, parent.self.requests.length], [3, 2]);
  assert.ok((await briefing(parent, 'Later')).includes(shared));
  assert.ok((await parent.act(call('orchestration_status')))[0].includes(shared));
  assert.doesNotMatch(await briefing(await host.open(), 'Stranger'), /<note/);
});

test('with nothing to share, a brief grows by nothing', async () => {
  const parent = await host.open();
  const bare = await briefing(parent, 'Brief one');
  assert.doesNotMatch(bare, /<note|<lesson|Sisyphus/);
  await parent.act(note('Deploys need a VPN.', { keep: true }));
  const later = await host.open({ workspace: parent.workspace });
  assert.equal(await briefing(later, 'Brief two'), bare.replace('one', 'two'));
});

test('a mention waits across a restart for its task, arrives once, and starts no work', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Ended', { id: 'ended' }));
  await parent.child('Ended').answer('Over.');
  await parent.hears('Over.');
  await parent.userActs('pause');
  const results = await parent.act(
    goWork('explore', 'Target', { id: 'target' }),
    goWork('explore', 'Bystander'),
    note('For you.', { to: ' TARGET ' }),
    note('Too late.', { to: 'ended' }),
    note('Lost.', { to: 'nobody' }),
  );
  assert.match(results[3], /ended has ended/);
  assert.match(results[4], /No task.*"nobody"/);
  await parent.idle();
  await host.restart('SIGTERM');
  const states = async () => (await parent.board()).notes.map(({ state }) => state);
  assert.deepEqual(await states(), ['pending', 'undelivered']);
  await parent.userActs('resume');
  await parent.respond('Back.');
  await parent.child('Target').answer(bash('true'));
  const { told } = await parent.child('Target').next();
  assert.equal(countOf(told, '<note from="Sisyphus" to="target">For you.</note>'), 1);
  assert.doesNotMatch((await parent.child('Bystander').next()).told, /<note/);
  assert.deepEqual(await states(), ['delivered', 'undelivered']);
  assert.equal(parent.child('Ended').requests.length, 1);
});

test('after a crash a task has each note once, and later tasks still start with them', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Reader'));
  const reader = parent.child('Reader');
  const first = await reader.next();
  await parent.act(note('端口是 80\r\n\r\n不是 8080'));
  first.reply(bash('true'));
  await reader.next();
  await parent.act(note('Unread at the crash.'));
  await parent.idle();
  await host.restart();
  await parent.respond('Back.');
  for (const told of [(await reader.next()).told, await briefing(parent, 'Later')])
    assert.deepEqual([countOf(told, '不是 8080'), countOf(told, 'Unread at the crash.')], [1, 1]);
});

test('a note to all is a note to the board', async () => {
  const parent = await host.open();
  assert.deepEqual(await parent.act(note('Port 80.', { to: 'All' })), ['Noted.']);
  assert.match(await briefing(parent, 'Later'), /<note from="Sisyphus">Port 80/);
});

test("facts and kept lessons outlast a restart within their workspace, and a child's words do not", async () => {
  const earlier = await host.open();
  await earlier.act(
    note('数据库迁移之前先备份', { keep: true }),
    goWork('hermes', 'Parse ISO dates', { id: 'parse', check: 'test -f parser' }),
  );
  const child = earlier.child('Parse ISO dates');
  await child.answer([note('CHILD on ISO dates'), note('CHILD on ISO dates', { keep: true })]);
  assert.match((await child.answer('CHILD parsed ISO dates.')).results[1], /keep/);
  await child.answer(write('parser', ''));
  await child.answer('CHILD parsed ISO dates.');
  await earlier.reaches('parse', 'done');
  assert.equal(countOf(await briefing(earlier, '检查迁移'), '先备份'), 1);
  const idle = await host.open();
  await idle.act(note('Kept without a dispatch.', { keep: true }));
  await host.restart();
  assert.equal((await lessonsOf(idle)).length, 1);

  const later = await host.open({ workspace: earlier.workspace });
  const dates = await briefing(later, 'Format ISO dates');
  assert.match(dates, /<lesson>For "Parse ISO dates", the check `test -f parser` failed/);
  assert.doesNotMatch(dates, /CHILD|备份/);
  assert.match(
    await briefing(later, '给用户表写迁移脚本'),
    /<lesson>数据库迁移之前先备份<\/lesson>/,
  );
  assert.doesNotMatch(await briefing(await host.open(), 'Format ISO dates 迁移'), /<lesson/);
});

test('the user can switch lessons off, and delete notes and lessons', async () => {
  const parent = await host.open();
  await parent.act(note('Builds need pnpm.', { keep: true }));
  await parent.userActs('deleteNote', { id: (await parent.board()).notes[0].id });
  await host.set({ lessons: false });
  assert.doesNotMatch(await briefing(parent, 'Build one'), /pnpm/);
  assert.match((await parent.act(note('More.', { keep: true })))[0], /switched lessons off/);
  await host.set({});
  assert.match(await briefing(parent, 'Build two'), /<lesson>Builds need pnpm/);
  await parent.userActs('deleteLesson', { id: (await lessonsOf(parent))[0].id });
  assert.doesNotMatch(await briefing(parent, 'Build three'), /pnpm/);
});
