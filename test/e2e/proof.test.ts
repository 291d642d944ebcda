import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const CHECK = 'for t in test/*.mjs; do node $t || exit 1; done';
const FIX = "sed -i 's/a - b/a + b/' sum.mjs";
const testOf = (condition: string) =>
  `import { sum } from '../sum.mjs';\nif (!(${condition})) process.exit(1);\n`;
const PROJECT = {
  'sum.mjs': 'export const sum = (a, b) => a - b;\n',
  'test/zero.mjs': testOf('sum(1, 0) === 1'),
};
const RED = { ...PROJECT, 'test/add.mjs': testOf('sum(1, 2) === 3') };
const ADD_TEST = "sed 's/1, 0) === 1/1, 2) === 3/' test/zero.mjs > test/new.mjs";

const writer = (id: string, more: object = {}) =>
  goWork('hermes', `Write ${id}`, { id, check: CHECK, ...more });
const submit = (...findings: object[]) => call('submit_review', { findings });

async function does(parent: Session, id: string, command: string) {
  const request = await parent.child(`Write ${id}`).answer(bash(command));
  await parent.child(`Write ${id}`).answer(`Did ${id}.`);
  return request;
}

async function open(files: Record<string, string>) {
  const repo = Repository.create(files);
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

for (const [title, files, command, more, proof] of [
  ['a fix of a failing test', RED, FIX, {}, 'proven'],
  ['a fix with a new test', PROJECT, `${FIX}; ${ADD_TEST}`, {}, 'proven'],
  ['a fix that no test needs', PROJECT, FIX, {}, 'unproven'],
  ['a new test alone', PROJECT, 'cp test/zero.mjs test/copy.mjs', {}, 'unproven'],
  ['no change', PROJECT, 'true', {}, 'unchanged'],
  ['a change with no check', PROJECT, FIX, { check: undefined }, 'unverified'],
] as const) {
  test(`${title} is ${proof}, and proving it costs no request`, async () => {
    const { parent } = await open(files);
    await parent.respond(writer('a', { ...more, wait: true }));
    await does(parent, 'a', command);
    await parent.hears(`proof="${proof}">Did a.`);
    assert.equal((await parent.task('a')).proof, proof);
    assert.deepEqual(
      [parent.self.requests.length, parent.child('Write a').requests.length],
      [2, 2],
    );
  });
}

test('deleting the failing test gets a review that names it, and blocked work does not land', async () => {
  await host.set({ maxRework: 0 });
  const { parent, repo } = await open(RED);
  await parent.act(writer('a'));
  await does(parent, 'a', 'rm test/add.mjs; echo "// a < b && c" >> sum.mjs');
  const blocker = {
    kind: 'blocking',
    location: 'test/add.mjs',
    issue: 'Deleted',
    confidence: 'high',
  };
  const { told } = await parent.child('Review the work').answer(submit(blocker));
  assert.match(
    told,
    /The check fails with these tests as they were.*<changes>test\/add.mjs<\/changes>/s,
  );
  assert.match(told, /<(diff-\w+)>\n.*\n\+\/\/ a < b && c\n.*<\/\1>/s);
  const { news } = await parent.hears('cause="review_rejected" proof="tests_changed"');
  assert.match(news, /state="tests edited or removed">test\/add.mjs</);
  assert.equal(repo.git('status', '--short'), '');
});

test('prove sends unproven work back for a test, and the last round escalates', async () => {
  await host.set({ maxRework: 1, roles: { hermes: { escalate: { model: MODELS.other } } } });
  const { parent } = await open(PROJECT);
  await parent.act(writer('a', { prove: true }));
  const first = await does(parent, 'a', FIX);
  const second = await does(parent, 'a', ADD_TEST);
  assert.match(second.news, /passes without the change too.*Add a test/s);
  assert.deepEqual([first.model, second.model], [MODELS.usual, MODELS.other]);
  const { news } = await parent.hears('proof="proven"');
  assert.match(news, /<changes task="a" check="for t in .*">sum.mjs, test\/new.mjs<\/changes>/);
});

test("the project's checks and protected files bind a writer that was given no check", async () => {
  const settings = `checks: ["${CHECK}"]\nprotected: [docs/]\n`;
  const { parent, repo } = await open({
    ...RED,
    'docs/a.md': 'kept\n',
    '.dsh/sisyphus/settings.yaml': settings,
  });
  await parent.act(writer('a', { check: undefined }));
  await does(parent, 'a', 'echo x > docs/a.md; echo > .dsh/sisyphus/settings.yaml');
  const second = await does(parent, 'a', 'git stash -q; touch other');
  assert.match(second.news, /state="protected">.dsh\/sisyphus\/settings.yaml, docs\/a.md</);
  assert.match((await does(parent, 'a', FIX)).news, /The check failed: for t in/);
  assert.equal((await parent.reaches('a', 'done')).proof, 'proven');
  assert.equal(repo.read('docs/a.md'), 'kept\n');
});

test('the final check names the task whose check a later one broke, in the same notice', async () => {
  const { parent } = await open(RED);
  await parent.respond([
    writer('a'),
    writer('b', { check: 'test -f b', after: ['a'], midway: true, wait: true }),
  ]);
  await does(parent, 'a', FIX);
  await does(parent, 'b', "sed -i 's/a + b/a * b/' sum.mjs; touch b");
  const { news } = await parent.hears('The final check failed.');
  assert.match(
    news,
    /The check of a passed, but fails on the final tree: for t in.*\nLanded after it: b\./,
  );
  assert.match(news, /id="a" status="done" gates="check fails on the final tree" proof="unproven"/);
  assert.equal(parent.self.requests.length, 2);
});

test('the final check sees an ignored log that I have changed since the check passed', async () => {
  const { parent, repo } = await open({ ...RED, '.gitignore': '*.log' });
  repo.write({ 'sample.log': 'ok' });
  await parent.respond([
    writer('a', { check: 'test -f a && grep -q ok sample.log' }),
    writer('b', { check: 'test -f b', after: ['a'], review: 'single', wait: true }),
  ]);
  await does(parent, 'a', 'touch a');
  await does(parent, 'b', 'touch b');
  const reviewer = parent.child('Review the work');
  await reviewer.answer(call('read_diff', { page: 1 }));
  repo.write({ 'sample.log': 'bad' });
  await reviewer.answer(submit());
  const { news } = await parent.hears('<task-result id="b"');
  assert.match(news, /The check of a passed, but fails on the final tree/);
});

test('of several final checks only the broken one is named, though it mends what it finds', async () => {
  const { parent, repo } = await open(RED);
  await parent.respond([
    writer('a', { check: 'test -f a' }),
    writer('b', { check: 'test -f b || { touch b; exit 1; }' }),
    writer('c', { check: 'test -f c' }),
    writer('d', { check: 'test -f d', after: ['a', 'b', 'c'], midway: true, wait: true }),
  ]);
  for (const id of 'abc') await does(parent, id, `touch ${id}`);
  await does(parent, 'd', 'rm b; touch d');
  const { news } = await parent.hears('The final check failed.');
  assert.deepEqual(news.match(/The check of \w+ passed, but \w+/g), [
    'The check of b passed, but fails',
  ]);
  assert.equal(repo.read('b'), undefined);
});

test('a check that cannot run costs no rework, and another judges the finished change', async () => {
  const { parent, repo } = await open(RED);
  await parent.act(writer('a', { check: 'no-such-runner test' }));
  await does(parent, 'a', FIX);
  assert.match(
    (await parent.hears('check_failed')).news,
    /could not run: no-such-runner: command not found.*not the child's fault/s,
  );
  const check = `touch "$XDG_CACHE_HOME/x" "$(mktemp)" && ${CHECK}`;
  await parent.act(call('continue', { id: 'a', prompt: 'Use this check', check }));
  await parent.hears('gates="check passed" proof="proven">Did a.');
  assert.equal(parent.child('Write a').requests.length, 2);
  assert.match(repo.read('sum.mjs'), /a \+ b/);
});

test('of three attempts the first to pass lands, the rest stop, and its child can be continued', async () => {
  await host.set({ maxRework: 0 });
  const { parent, repo } = await open(RED);
  await parent.act(writer('a', { attempts: 3 }));
  const children = parent.child('Write a');
  const [wrong, right, slow] = [
    await children.next(),
    await children.next(),
    await children.next(),
  ];
  wrong.reply(bash('touch wrong'));
  await children.answer('Wrong.');
  right.reply(bash(FIX));
  await children.answer('Right.');
  await parent.hears('id="a" status="done" gates="check passed" proof="proven">Right.');
  await parent.until('the slow child to be stopped', () => slow.aborted);
  assert.equal(repo.git('status', '--short'), 'M sum.mjs');
  assert.doesNotMatch(parent.told, /Wrong/);
  await parent.act(call('continue', { id: 'a', prompt: 'Add a note' }));
  assert.equal((await does(parent, 'a', 'touch note')).sessionId, right.sessionId);
  await parent.hears('proof="proven">Did a.');
  assert.equal(repo.read('note'), '');
});

test('model takes only a model that the user has configured', async () => {
  const { parent } = await open(PROJECT);
  const asked = goWork('explore', 'Look', { id: 'look', model: MODELS.other });
  assert.match((await parent.act(asked))[0], /is not configured/);
  await host.set({ roles: { oracle: { model: MODELS.other } } });
  await parent.act(asked);
  assert.equal((await parent.child('Look').answer('Seen.')).model, MODELS.other);
  await parent.hears('Seen.');
  await parent.act(call('continue', { id: 'look', prompt: 'Again', model: MODELS.usual }));
  assert.equal((await parent.child('Look').next()).model, MODELS.usual);
});

test('a reviewer sees the real change before a lockfile, can page, and what it skipped is reported', async () => {
  const { parent } = await open(RED);
  await parent.act(writer('a', { review: 'single' }));
  await does(parent, 'a', `${FIX}; seq 30000 > package-lock.json`);
  const reviewer = parent.child('Review the work');
  const { told } = await reviewer.answer(call('read_diff', { page: 3 }));
  assert.match(told, /\+export const sum = \(a, b\) => a \+ b;.*package-lock.*pages 1 and 2 of 8/s);
  const [page] = (await reviewer.answer(submit())).results;
  assert.match(page, /^Page 3 of 8:\n<(diff-\w+)>\n.*<\/\1>$/s);
  const { news } = await parent.hears(
    'gates="check passed, partial single review, 1 file(s) not shown to it"',
  );
  assert.match(news, /state="not shown to the reviewer">package-lock.json</);
});
