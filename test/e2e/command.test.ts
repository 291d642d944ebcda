import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
after(() => host.close());

test('/sisyphus shows, pauses, resumes and stops work, and the orchestrator learns of it', async () => {
  const parent = await host.open();
  assert.equal((await parent.command('/sisyphus  PAUSE ')).kind, 'success');
  await parent.act(goWork('explore', 'Look', { id: 'look' }));
  assert.match((await parent.command('/sisyphus')).text, /look.*paused/);
  await parent.idle();
  const requests = parent.self.requests.length;
  await parent.command('/sisyphus resume');
  await parent.child('Look').next();
  await parent.command('/sisyphus stop');
  await parent.reaches('look', 'cancelled');
  assert.equal(parent.self.requests.length, requests);
  assert.match((await parent.respond('Fine.')).news, /resumed the queue.*look/s);
});

test('an unknown word is answered with the known ones', async () => {
  const { kind, text } = await (await host.open()).command('/sisyphus halt');
  assert.equal(kind, 'error');
  assert.match(text, /"halt".*status \| help \| pause \| resume \| stop/);
});
