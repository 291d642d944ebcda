import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { Gitea, whyNoGitea } from '../../testkit/forge/gitea.ts';
import { deliver, freePort, SECRET } from '../../testkit/forge/hooks.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';

const skip =
  whyNoGitea() ||
  (!WHEEL?.startsWith('0.2') && 'to save time, Gitea is tested with the current host only');

/** `SISYPHUS_FORGE_KILLS=20` makes it 200 deliveries. */
const KILLS = Number(process.env.SISYPHUS_FORGE_KILLS ?? 2);
const SHOP = '/repos/alice/shop';

describe('with a real Gitea', { skip }, () => {
  let [gitea, host, port, repo]: [Gitea?, WebHost?, number?, Repository?] = [];
  const alice = (route: string, body?: object) =>
    gitea.as('alice', route.replace(' ', ` ${SHOP}`), body);
  const eventually = (what: string, probe, patience?: number) =>
    until(
      () => `${what}\n${host.stderr}`,
      async () => (await probe()) || delay(100),
      patience,
    );
  const child = (start: string) =>
    host.model.conversation(start, ({ opening }) => opening.startsWith(start));
  const byBot = async (number: number) =>
    (await alice(`GET /issues/${number}/comments`)).filter(({ user }) => user.login === 'bot');
  const reply = (number: number, index: number) =>
    eventually(`comment ${index} on #${number}`, async () => (await byBot(number))[index]?.body);
  const push = (...refs: string[]) =>
    repo.git(
      '-c',
      `http.extraHeader=Authorization: token ${gitea.tokens.alice}`,
      'push',
      `${gitea.url}/alice/shop.git`,
      ...refs,
    );
  async function all(route: string) {
    const found = [];
    for (let page = 1; ; page += 1) {
      const items = await alice(`GET ${route}page=${page}`);
      if (items.length === 0) return found;
      found.push(...items);
    }
  }

  before(async () => {
    [gitea, port] = await Promise.all([Gitea.start('alice', 'bot', 'mallory'), freePort()]);
    repo = Repository.create({
      'price.txt': '5\n',
      'check.sh': 'test "$(head -1 price.txt)" = 0\n',
      '.dsh/sisyphus/settings.yaml': 'checks: sh check.sh\n',
    });
    await gitea.as('alice', 'POST /user/repos', {
      name: 'shop',
      default_branch: 'main',
      private: true,
    });
    push('main');
    for (const name of ['bot', 'mallory'])
      await alice(`PUT /collaborators/${name}`, { permission: 'write' });
    repo.write({ 'price.txt': 'my own edit\n' });
    const forge = { api: `${gitea.url}/api/v1`, listen: port, user: 'Bot', allow: ['Alice'] };
    host = await startWeb({
      config: { forge: { ...forge, repositories: { 'alice/shop': repo.root } } },
      env: { SISYPHUS_FORGE_SECRET: SECRET, SISYPHUS_FORGE_TOKEN: gitea.tokens.bot },
    });
    await eventually('the listener', () => deliver(port, 'ping', {}).catch(() => false));
    await alice('POST /hooks', {
      ...{ type: 'gitea', active: true },
      events: ['issues', 'pull_request', 'status'],
      config: { url: `http://127.0.0.1:${port}/webhook`, content_type: 'json', secret: SECRET },
    });
  });
  after(() => Promise.all([host?.close(), gitea?.close()]));

  test('an assigned issue becomes a proven pull request, which is followed through a question, a review and CI', async () => {
    const untouched = repo.state;
    await alice('POST /issues', { title: 'Free shipping', body: 'Make it free.<!-- unseen -->' });
    await gitea.as('mallory', `POST ${SHOP}/issues/1/comments`, { body: '@bot a stranger speaks' });
    await alice('PATCH /issues/1', { assignees: ['bot'] });
    const writer = child('Resolve this issue');
    const { opening } = await writer.answer(
      call('need_help', { intent: 'ask_user', content: 'How free?' }),
    );
    assert.match(
      opening,
      /<forge kind="issue" number="1" from="alice">Free shipping\nMake it free\.<\/forge>/,
    );
    assert.doesNotMatch(opening, /unseen|stranger/);
    assert.match(await reply(1, 0), /How free\?/);

    await host.restart();
    await eventually('the listener', () => deliver(port, 'ping', {}).catch(() => false));
    await alice('POST /issues/1/comments', { body: '@bot Wholly.' });
    const { news } = await writer.answer(bash('echo 0 > price.txt; env; git config --list'));
    assert.match(news, /<forge kind="answer" from="alice">@bot Wholly\.<\/forge>/);
    const { results } = await writer.answer('It is free.\n\nOpen points: taxes.');
    assert.match(results[0], /PATH=/);
    const pull = await eventually('the pull request', async () => (await alice('GET /pulls'))[0]);
    assert.deepEqual(
      [pull.number, pull.title, pull.head.ref],
      [2, 'Free shipping', 'sisyphus/issue-1'],
    );
    assert.match(
      pull.body,
      /Closes #1[\s\S]*sh check\.sh[\s\S]*\*\*proven\*\*[\s\S]*Open points: taxes\./,
    );
    const priced = () => alice('GET /raw/price.txt?ref=sisyphus/issue-1');
    assert.equal(await priced(), '0\n');

    await alice('POST /pulls/2/reviews', {
      ...{ event: 'REQUEST_CHANGES', body: 'Nearly.' },
      comments: [{ path: 'price.txt', new_position: 1, body: 'Name the currency.' }],
    });
    const reviser = child('Make the changes');
    assert.match(
      (await reviser.answer(bash('echo EUR >> price.txt'))).opening,
      /Nearly\.[\s\S]*path="price.txt" line="1">[\s\S]*Name the currency\./,
    );
    await reviser.answer('Named.');
    const [, pushed] = /I pushed (\w+)/.exec(await reply(2, 0));
    assert.equal(await priced(), '0\nEUR\n');

    await alice(`POST /statuses/${pushed}`, {
      state: 'failure',
      context: 'lint',
      description: 'No end mark',
    });
    const fixer = child('Fix the cause');
    assert.match(
      (await fixer.answer(bash('echo END >> price.txt'))).opening,
      /lint: failure\nNo end mark/,
    );
    await fixer.answer('Ended.');
    assert.match(await reply(2, 1), /I pushed/);
    assert.equal(await priced(), '0\nEUR\nEND\n');

    child('Answer the request').always(({ opening }) =>
      opening.includes('+EUR') ? 'In euros.' : 'Here.',
    );
    await alice('POST /issues/2/comments', { body: 'Which currency, @bot?' });
    assert.match(await reply(2, 2), /\n\nIn euros\.$/);

    await alice('POST /issues/2/comments', { body: '[CI] No date' });
    assert.match((await fixer.answer(bash('echo TODAY >> price.txt'))).opening, /\[CI\] No date/);
    await fixer.answer('Dated.');
    assert.match(await reply(2, 3), /I pushed/);
    assert.equal(await priced(), '0\nEUR\nEND\nTODAY\n');

    assert.deepEqual([repo.state, repo.read('price.txt')], [untouched, 'my own edit\n']);
    assert.equal((await alice('GET /branches/main')).commit.id, repo.git('rev-parse', 'HEAD'));
    assert.equal(Object.keys(await host.boards()).length, 5);
    const { items } = await host.api('session.list', {});
    assert.equal(items.filter(({ blank, origin }) => !blank && origin !== 'subagent').length, 5);
  });

  test('a requested review is posted with comments on the lines', async () => {
    repo.git('checkout', '--quiet', '-f', '-b', 'dearer');
    repo.commit({ 'price.txt': '9\n' }, 'Raise it');
    push('dearer');
    const { number } = await alice('POST /pulls', {
      title: 'Dearer',
      head: 'dearer',
      base: 'main',
    });
    const finding = {
      kind: 'blocking',
      location: 'price.txt:1',
      issue: 'Too dear.',
      confidence: 'high',
    };
    child('List what').always('The price is 6.');
    child('Review as').always(call('submit_review', { findings: [] }));
    child('Review as requirements').always(call('submit_review', { findings: [finding] }));
    child('Review as lead').always(
      call('submit_review', {
        findings: [{ ...finding, merges: [1], fix: true, reason: 'Wrong.' }],
      }),
    );
    await alice(`POST /pulls/${number}/requested_reviewers`, { reviewers: ['bot'] });
    const review = await eventually('the review', async () =>
      (await all(`/pulls/${number}/reviews?`)).find(({ state }) => state === 'COMMENT'),
    );
    assert.match(review.body, /# Deep review: blocked/);
    const comments = await alice(`GET /pulls/${number}/reviews/${review.id}/comments`);
    assert.deepEqual(
      comments.map(({ path, position, body }) => [path, position, body]),
      [['price.txt', 1, '**Blocker:** Too dear.']],
    );
  });

  test('unassigning or closing stops the child, and assigning again starts anew', async () => {
    const { number } = await alice('POST /issues', { title: 'Never mind', assignees: ['bot'] });
    const writer = host.model.conversation('the writer', ({ opening }) =>
      opening.includes('Never mind'),
    );
    const first = await writer.next();
    await alice(`PATCH /issues/${number}`, { assignees: [] });
    await eventually('the first child to stop', () => first.aborted);
    await alice(`PATCH /issues/${number}`, { assignees: ['bot'] });
    const second = await writer.next();
    await alice(`PATCH /issues/${number}`, { state: 'closed' });
    await eventually('the second child to stop', () => second.aborted);
    assert.deepEqual(await byBot(number), []);
  });

  test(`${KILLS * 10} deliveries, with repeats and ${KILLS} kills, give exactly one outcome each`, async () => {
    // Gitea does not send a delivery again, so from here on the test is the sender.
    await alice('PATCH /hooks/1', { active: false });
    child('Answer the request').always('Here.');
    child('Resolve this issue').always(({ results }) =>
      results.some((text) => text.includes('written'))
        ? 'Done.'
        : bash('echo 0 > price.txt; echo written'),
    );
    const sender = { login: 'alice' };
    const repository = { full_name: 'alice/shop' };
    const sent = [];
    const issues = [];
    const outcomes = async () => {
      const pulls = await all('/pulls?state=all&');
      const each = issues.map(async (number) => [
        pulls.filter(({ body }) => body.includes(`Closes #${number}\n`)).length,
        (await byBot(number)).map(({ body }) => body.split('\n\n')[1]),
      ]);
      return Promise.all(each);
    };
    const send = ([name, payload, id]) =>
      eventually('the listener', () => deliver(port, name, payload, { id }).catch(() => false));
    for (let round = 0; round < KILLS; round += 1) {
      const issue = await alice('POST /issues', { title: `Round ${round}`, assignees: ['bot'] });
      issues.push(issue.number);
      const fresh = [
        ['issues', { action: 'assigned', issue, sender, repository }, crypto.randomUUID()],
      ];
      for (const body of ['@bot Where?', '@bot And where else?']) {
        const comment = await alice(`POST /issues/${issue.number}/comments`, { body });
        fresh.push([
          'issue_comment',
          { action: 'created', issue, comment, sender, repository },
          crypto.randomUUID(),
        ]);
      }
      for (const delivery of fresh) assert.equal(await send(delivery), '202 Accepted.');
      sent.push(...fresh);
      for (let repeat = 0; repeat < 7; repeat += 1) {
        const [name, payload, id] = sent[Math.floor(Math.random() * sent.length)];
        const again = [name, payload, repeat % 2 ? id : crypto.randomUUID()];
        assert.equal(await send(again), '202 Ignored: it is a repeat.');
      }
      await delay(Math.random() * 4_000);
      await host.restart();
    }
    await eventually(
      'every outcome',
      async () =>
        (await delay(1_000)) ?? (await outcomes()).every(([, comments]) => comments.length >= 2),
      180_000,
    );
    assert.deepEqual(
      await outcomes(),
      issues.map(() => [1, ['Here.', 'Here.']]),
    );
    const branches = await all('/branches?');
    assert.deepEqual(
      branches.filter(({ name }) => /issue-\d+-/.test(name)),
      [],
    );
  });

  test('the orchestrator was never called, and no model and no log saw a secret', () => {
    assert.deepEqual(
      host.model.requests.filter(({ toolNames }) => toolNames.includes('go_work')),
      [],
    );
    const seen = [host.stdout, host.stderr, ...host.model.requests.map(({ body }) => body)];
    assert.ok(!seen.some((text) => text.includes(gitea.tokens.bot) || text.includes(SECRET)));
  });
});
