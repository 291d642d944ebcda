import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

test('five failures in a row pause the queue, with one notice, until the user resumes it', async () => {
  await host.set({ slots: 1 });
  const parent = await host.open();
  parent.child('Fail').always({ status: 400 });
  parent.child('Pass').always('Passed.');
  const briefs = ['Fail', 'Pass', 'Fail', 'Fail', 'Fail', 'Fail', 'Fail', 'Pass'];
  await parent.respond(briefs.map((brief) => goWork('explore', brief)));
  await parent.hears('5 tasks failed in a row');
  const { paused, queue } = await parent.board();
  assert.deepEqual([paused, queue.map(({ id }) => id)], ['failures', ['t8']]);
  await parent.userActs('resume');
  const { told } = await parent.hears('id="t8" status="done"');
  assert.equal(countOf(told, 'failed in a row'), 1);
});

test('a child may not run a denied command, the parent may, and the list is a setting', async () => {
  const parent = await host.open();
  const child = parent.child('Tidy');
  const command = bash('touch ran; git reset --hard');
  execFileSync('git', ['init', '--quiet'], { cwd: parent.workspace });
  await parent.act(goWork('hermes', 'Tidy'));
  await child.answer(command);
  const refused = await child.next();
  assert.match(refused.results[0], /may not run "git reset --hard".*need_help/);
  await host.set({ deniedCommands: ['make deploy'] });
  refused.reply([bash('make deploy'), bash('echo "[$(ls)]"'), command, bash('ls')]);
  const [deploy, before, , after] = (await child.next()).results;
  assert.match(deploy, /may not run "make deploy"/);
  assert.deepEqual([before.trim(), after.trim()], ['[]', 'ran']);
  assert.match((await parent.act(bash('echo $((6 * 7)) || make deploy')))[0], /^42/);
});

test('a parent that dispatches in a loop is told the limit, then stopped until the user speaks', async () => {
  await host.set({ maxDispatches: 3 });
  const parent = await host.open();
  let isLooping = true;
  parent.self.always(() => (isLooping ? goWork('explore', 'Again') : undefined));
  await parent.prompt('Loop');
  await parent.until('the loop to be ended', () => host.stderr.includes('past maxDispatches'));
  await parent.idle();
  assert.match(parent.self.requests.at(-1).results[0], /dispatched 3 times.*maxDispatches/);
  assert.equal(parent.self.requests.length, 5);
  isLooping = false;
  assert.deepEqual(await parent.act(goWork('explore', 'Anew')), ['Accepted t4.']);
});
