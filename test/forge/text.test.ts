import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventOf } from '../../lib/forge/intake/payloads.ts';
import { fenced, inert } from '../../lib/forge/text/posts.ts';
import { visibleText } from '../../lib/forge/text/visible.ts';

test('what a reader of the page cannot see is left out', () => {
  for (const [markdown, seen] of [
    ['a<!-- x -->b', 'ab'],
    ['a\r\n\r\n<!--\r\nx\r\n\r\nx\r\n-->\r\nb', 'a\n\n\nb'],
    ['a\n\n<!-- never closed\n\nx', 'a'],
    ['a\n\n[//]: # (x)', 'a'],
    ['a\n[^1]: x x\nx\n\n    x x\n\nb', 'a\nb'],
    ['> a\n>\n> [^n]: x x', '> a'],
    ['- a <!-- x -->\n- b', '- a \n- b'],
    ['> a <!-- x -->', '> a'],
    ['![x](a.png "x")', '[image]'],
    ['[a](b "x") [](x)', 'a (b)'],
    ['<img alt="x > x" src=x>a <b title=\'x\'>b</b>', 'a b'],
    ['a <script>x</script><?x ?>', 'a'],
    ['```js x\na\n```', '```\na\n```'],
    ['a | b\n-|-\nc | d | x', 'a | b\nc | d'],
    ['a\u200b\u202e\u{e0078}\ufe0fb', 'ab'],
  ])
    assert.equal(visibleText(markdown).replace(/\n+/g, '\n'), seen.replace(/\n+/g, '\n'), markdown);
});

test('code that shows on the page stays as it is', () => {
  for (const markdown of [
    'Use `<!-- a -->` if a < b',
    '```\n<div><!-- a --></div>\n[^a]: b c\n```',
  ])
    assert.equal(visibleText(markdown), markdown);
});

test("an agent's words ping nobody, close nothing and load nothing, and its code is unchanged", () => {
  assert.equal(
    inert('Fixes #7, @all ![a](b) <!-- c --> `@d <e>`'),
    'Fixes (see) #7, @\u2060all !\\[a](b) &lt;!-- c --> `@d <e>`',
  );
  assert.equal(fenced('```\na'), '````\n```\na\n````');
});

const kindOf = (name: string, payload: object) => {
  const common = {
    sender: { login: 'alice' },
    repository: { full_name: 'a/b' },
    issue: { number: 1 },
  };
  return eventOf(name, `\ufeff${JSON.stringify({ ...common, ...payload })}`, {
    user: 'bot',
    allow: ['alice'],
  })?.kind;
};

test("only a mention that shows, in the writer's own words, addresses the bot", () => {
  const said = (body: string) =>
    kindOf('issue_comment', { action: 'created', comment: { id: 1, body } });
  for (const body of ['@bot', 'Hi @BOT.', '(@bot)', '**@bot**, why?'])
    assert.equal(said(body), 'mentioned', body);
  for (const body of [
    '@bots',
    '@bot-2',
    'me@bot',
    '@bot/team',
    '`@bot`',
    '> @bot',
    '<!-- @bot -->',
  ])
    assert.equal(said(body), undefined, body);
  assert.equal(said('[CI] failed'), 'ci');
});

test('events that ask nothing of the bot are passed over', () => {
  const withBot = { number: 1, assignees: [{ login: 'bot' }] };
  for (const [name, payload] of [
    ['issues', { action: 'assigned', issue: withBot, assignee: { login: 'carol' } }],
    ['issues', { action: 'unassigned', issue: withBot }],
    ['issue_comment', { action: 'edited', comment: { id: 1, body: '@bot' } }],
    ['pull_request', { action: 'review_requested', requested_team: { name: 'bot' } }],
    [
      'pull_request_review',
      { action: 'submitted', review: { id: 1, state: 'approved', body: null } },
    ],
    ['status', { sha: 'abc', state: 'pending' }],
    [
      'workflow_run',
      { action: 'completed', workflow_run: { id: 1, head_sha: 'abc', conclusion: 'cancelled' } },
    ],
    ['push', {}],
  ])
    assert.equal(kindOf(name, payload), undefined, JSON.stringify(payload));
});
