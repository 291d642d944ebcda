import assert from 'node:assert/strict';
import { test } from 'node:test';
import { worded } from '../../lib/client/format.ts';
import { en } from '../../lib/client/locales/en.ts';
import { zh } from '../../lib/client/locales/zh.ts';
import { coded, inEnglish, say } from '../../lib/contract/messages.ts';

const namesIn = (template: string) => [...template.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);

const inChinese = (message) =>
  worded(
    (key, values) => zh[key].replace(/\{(\w+)\}/g, (_, name) => values[name]),
    JSON.parse(JSON.stringify(message)),
  );

test('Chinese has the same placeholders as English', () => {
  for (const [key, text] of Object.entries(en))
    assert.deepEqual(namesIn(zh[key]).sort(), namesIn(text).sort(), key);
});

test('a message within a message is Chinese too', () => {
  const ending = say('end.timeOut', { seconds: 5 });
  const race = say('why.race', {
    count: 3,
    reason: say('why.check', { command: 'not run', ending, rounds: 2 }),
  });
  assert.equal(
    inEnglish(race),
    'None of its 3 attempts passed. The check `not run` ended with a time-out after 5 s, after 2 round(s) of rework.',
  );
  assert.equal(
    inChinese(race),
    '3 次尝试均未通过。返工 2 轮后，检查 `not run` 仍未通过（5 秒后超时）。',
  );
});

test("an agent's words stay as they are, even if they read like a message of ours", () => {
  assert.equal(
    inChinese(say('need.question', { id: 'a', question: 'exit code {id}' })),
    '待你处理：a 提问：exit code {id}',
  );
  assert.equal(inChinese(coded('Nothing needs you.')), 'Nothing needs you.');
});

test('a stored message whose code this version lacks is shown in English', () => {
  assert.equal(inChinese([{ text: 'Old news.', code: 'gone.away' }]), 'Old news.');
});
