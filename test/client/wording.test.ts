import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { worded } from '../../lib/client/format.ts';
import { en } from '../../lib/client/locales/en.ts';
import { zh } from '../../lib/client/locales/zh.ts';
import { coded, MESSAGES, say } from '../../lib/contract/messages.ts';
import { toUser } from '../../lib/core/text/to-user.ts';
import { ROOT } from '../../testkit/hosts.ts';

const namesIn = (template: string) => [...template.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);

test('every message is read back as its code and values', () => {
  for (const [code, template] of Object.entries(MESSAGES)) {
    const values = Object.fromEntries(namesIn(template).map((name) => [name, `a.${name} (b)`]));
    const text = say(code, values);
    assert.deepEqual(coded(text), [{ text, code, values }]);
  }
  assert.deepEqual(coded('Something else.'), [{ text: 'Something else.' }]);
});

test('the server still says what each code stands for', () => {
  const lib = join(ROOT, 'lib');
  const source = readdirSync(lib, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/^(client|contract.messages)/.test(file))
    .map((file) => readFileSync(join(lib, file), 'utf8'))
    .join('\n');
  // These are put together from pieces that are too short to look for.
  const assembled =
    /^(state\.|did\.(pause|resume|approve)$|warn\.role|why\.(strayed|protected$|undone|tokens|seconds|cost))/;
  const lost = Object.entries(MESSAGES)
    .filter(([code]) => !assembled.test(code) && !source.includes(`'${code}'`))
    .flatMap(([, template]) => template.split(/\{\w+\}|[.,:`] ?/))
    .filter((piece) => piece.length > 15 && !source.includes(piece.trim()));
  assert.deepEqual(lost, []);
});

test('Chinese has the same placeholders as English', () => {
  for (const [key, text] of Object.entries(en))
    assert.deepEqual(namesIn(zh[key]).sort(), namesIn(text).sort(), key);
});

test("an account for the orchestrator is put to the user without 'The user'", () => {
  const account = 'The user undid a: its change to 2 file(s) is taken back.\nThe user cancelled b.';
  assert.deepEqual(
    coded(toUser(account)).map(({ code }) => code),
    ['did.undo', 'did.cancel'],
  );
});

const inChinese = (message: string) =>
  worded((key, values) => zh[key].replace(/\{(\w+)\}/g, (_, name) => values[name]), coded(message));

test("a message within a message is Chinese too, and an agent's words stay as they are", () => {
  const check = 'The check `not run` ended with a time-out after 5 s, after 2 round(s) of rework.';
  assert.equal(
    inChinese(`None of its 3 attempts passed. ${check}`),
    '3 次尝试均未通过。返工 2 轮后，检查 `not run` 仍未通过（5 秒后超时）。',
  );
  assert.equal(inChinese('Needs you: a asks: exit code 1'), '待你处理：a 提问：exit code 1');
});
