import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { MODELS, WHEEL } from '../../testkit/hosts.ts';
import { call, type Request } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const { usual: SEEING, other: BLIND } = MODELS;
const look = call('read_image', { file_path: 'shot.png' });
const hasImage = ({ body }: Request) => /"type":"image(_url)?"/.test(body);

let host: WebHost;
before(async () => {
  // The wheels' cheap model can see already.
  const models = [{ id: SEEING, inputModalities: ['text', 'image'] }, { id: BLIND }];
  host = await startWeb({ patch: WHEEL ? [] : [{ id: 'llm-deepseek', config: { models } }] });
});
afterEach(() => host.reset());
after(() => host.close());

async function dispatch(role: string, prompt: string, binding: object) {
  await host.set({ roles: { [role]: binding } });
  const parent = await host.open({ files: { 'shot.png': PNG } });
  await parent.act(goWork(role, prompt, { id: 'job' }));
  return { parent, child: parent.child(prompt) };
}

const withFallback = { model: BLIND, fallbacks: [{ model: SEEING }] };

test('an image task on a blind model fails before any request, naming a model that can see', async () => {
  const { parent, child } = await dispatch('looker', 'Describe shot.png', { model: BLIND });
  const { news } = await parent.hears('status="failed"');
  assert.match(news, new RegExp(`${BLIND} cannot see.*roles\\.looker.*such as ${SEEING}`));
  assert.equal(child.requests.length, 0);
});

test('an image task starts on the fallback that can see', async () => {
  const { child } = await dispatch('looker', 'Describe shot.png', withFallback);
  assert.equal((await child.answer(look)).model, SEEING);
  assert.ok(hasImage(await child.next()));
});

test('a child that finds an image moves to the fallback that can see, also when it is continued', async () => {
  const { parent, child } = await dispatch('explore', 'Find the logo', withFallback);
  assert.equal((await child.answer(look)).model, BLIND);
  assert.equal((await child.answer(look)).model, SEEING);
  assert.ok(hasImage(await child.answer('A dot.')));
  await parent.reaches('job', 'done');
  await parent.act(call('continue', { id: 'job', prompt: 'Which colour?' }));
  const again = await child.next();
  assert.deepEqual([again.model, hasImage(again)], [SEEING, true]);
});

test('a reader that is asked about an image and cannot open it is never done', async () => {
  const { parent, child } = await dispatch('explore', 'Read the screenshot', { model: BLIND });
  child.always(({ turn }) => (turn ? 'It looks fine.' : look));
  assert.match((await parent.hears('status="failed"')).news, new RegExp(`${BLIND} cannot see`));
});

test('a reader that tries an image in passing goes on without it', async () => {
  const { parent, child } = await dispatch('explore', 'Survey the folder', { model: BLIND });
  child.always(({ turn }) => (turn ? 'One file.' : look));
  assert.equal((await parent.reaches('job', 'done')).result, 'One file.');
});

test("the user's attachment reaches the children that it concerns, and a blind one is told of it", async () => {
  await host.set({ roles: { oracle: { model: BLIND } } });
  const parent = await host.open();
  const plan = [
    goWork('looker', 'Describe it'),
    goWork('explore', 'Find the page in the screenshot'),
    goWork('explore', 'Count the files'),
    goWork('oracle', 'Explain the screenshot'),
  ];
  parent.self.always(({ turn }) => (turn ? undefined : plan));
  await parent.prompt('What is wrong here?', PNG);
  const requests = [];
  for (const brief of ['Describe', 'Find', 'Count', 'Explain'])
    requests.push(await parent.child(brief).answer('Done.'));
  assert.deepEqual(requests.map(hasImage), [true, true, false, false]);
  assert.match(requests[3].told, /your model cannot see.*look_image/);
});
