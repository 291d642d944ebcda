import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Answers, leakIn } from '../../lib/core/answers.ts';
import { Repeats } from '../../lib/core/repeats.ts';
import { retyped } from '../../lib/core/retype.ts';
import { isAboutImages, mustSee, wantsUsersImages } from '../../lib/core/sight.ts';
import { restatedToChild } from '../../lib/core/text/restate.ts';

const LEAKS = [
  '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="bash">\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>',
  '<｜｜DSML｜｜tool_calls> <｜｜DSML｜｜invoke name="read">',
  '<｜DSML｜tool_ca',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>bash<｜tool▁sep｜>{}',
  '<|tool_calls_section_begin|><|tool_call_begin|>functions.bash:0',
  '<|python_tag|>search.call(query="a")',
  '[TOOL_CALLS] [{"name": "bash", "arguments": {}}]',
  '<tool_call>\n{"name": "bash", "arguments": {"command": "echo `date`"}}\n</tool_call>',
  '<tool_call>bash<arg_key>command</arg_key></tool_call>',
  '<function=bash>\n<parameter=command>\nls\n</parameter>\n</function>',
  '<minimax:tool_call>\n<invoke name="bash">\n</invoke>\n</minimax:tool_call>',
];

/** All but the last message came with a tool call. */
function after(...texts: string[]): Answers {
  const answers = new Answers();
  for (const [index, text] of texts.entries())
    answers.heard(text, { hasCalls: index < texts.length - 1 });
  return answers;
}

test("each family's leaked call is found where it begins, unless it is quoted", () => {
  for (const leak of LEAKS) {
    assert.equal(leakIn(leak), 0, leak);
    assert.equal(leakIn(`See \`a\`. ${leak}`), 9, leak);
    assert.equal(leakIn(`It sent:\n\`\`\`\n${leak}\n\`\`\``), undefined, leak);
  }
  assert.equal(leakIn('{"name": "bash", "arguments": {}}'), 0);
});

test('a report that mentions markup is no leak', () => {
  for (const report of [
    '<tool_call> tags are now parsed.',
    'It strips everything up to </tool_call>',
    'The adapter drops <｜DSML｜tool_calls>, and `[TOOL_CALLS]`',
    '已修复<｜DSML｜tool_calls>泄漏的问题。',
    '{"name": "shop", "version": "1.0.0"}',
  ])
    assert.equal(leakIn(report), undefined, report);
});

test('a report is kept when the last message only points back at it', () => {
  const long = 'The limit is 42. '.repeat(20).trim();
  const headed = 'Conclusion: the limit is 42.';
  for (const [report, last] of [
    ['It is 42.', 'My report is above.'],
    ['是 42。', '报告如上。'],
    [long, 'All done.'],
    [headed, 'I have ticked off the last item of my list, and there is nothing left to do.'],
    [headed, 'Conclusion: see above.'],
  ])
    assert.equal(after(report, last).report, `${report}\n\n${last}`);
  assert.equal(after('Let me look.', long, 'Done.').report, `${long}\n\nDone.`);
});

test('a report is kept when a leaked call follows it', () => {
  const answers = after(`It is 42.\n${LEAKS[0]}`);
  assert.deepEqual([answers.flaw, answers.report], ['leaked', '']);
  answers.heard('', { hasCalls: true });
  answers.heard('See above.', { hasCalls: false });
  assert.equal(answers.report, 'It is 42.\n\nSee above.');
});

test('a real report is not mixed with what the child thought on the way', () => {
  const guess = 'Perhaps the cache is at fault. '.repeat(30);
  for (const [earlier, report] of [
    ['Let me look.', 'The flag was already set by an earlier commit, for values above 3.'],
    [guess, 'Conclusion: it is the clock.'],
    [guess, 'It is the clock. '.repeat(30)],
  ])
    assert.equal(after(earlier, report).report, report);
});

test('whatever a child says, a report ends with its last message', () => {
  const text = fc.oneof(fc.string(), fc.constantFrom(...LEAKS, 'See above.', 'x'.repeat(500)));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (texts) => {
      const { flaw, report } = after(...texts);
      assert.ok(flaw ? report === '' : report.trim() !== '' && report.endsWith(texts.at(-1)));
    }),
  );
});

test('a child is asked again three times in a row, and thirty in a run', () => {
  const asked = (hasCalls: boolean) => {
    const answers = new Answers();
    return Array.from({ length: 50 }).filter(() => {
      answers.heard('', { hasCalls });
      return answers.mayAskAgain();
    }).length;
  };
  assert.deepEqual([asked(false), asked(true)], [3, 30]);
});

/** Each verdict, with the number of the step after which it came. */
function verdicts(steps: number, fingerprint: (step: number) => number, hasWaited = false) {
  const repeats = new Repeats();
  const found = [];
  for (let step = 1; step <= steps; step += 1) {
    repeats.called('bash', String(fingerprint(step)), { hasWaited });
    const verdict = repeats.judge();
    if (verdict) found.push(`${verdict} ${step}`);
    if (verdict === 'stop') break;
  }
  return found.join(', ');
}

test('a cycle of any length up to 200 calls is warned of once, and then stopped', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), (length) => {
      assert.equal(
        verdicts(500, (step) => step % length),
        `warn ${2 * length + 5}, stop ${2 * length + 10}`,
      );
    }),
  );
});

test('a second reading of many files is no loop, nor is a result that changes now and then', () => {
  assert.equal(
    verdicts(60, (step) => step % 30),
    '',
  );
  assert.equal(
    verdicts(500, (step) => Math.floor(step / 6)),
    '',
  );
});

test('an agent that waits between its looks gets twenty times as long, but not for ever', () => {
  assert.equal(
    verdicts(500, () => 0, true),
    'warn 102, stop 202',
  );
});

const SCHEMA = {
  type: 'object',
  properties: {
    text: { type: 'string' },
    mode: { type: 'string', enum: ['low'] },
    wait: { type: 'boolean' },
    count: { type: 'integer' },
    after: { type: 'array', items: { type: 'string' } },
    budget: { type: 'object', properties: { cost: { type: 'number' } } },
  },
};

test('right arguments are left alone, and are recovered if a server sends each as a string', () => {
  const args = fc.record(
    {
      text: fc.oneof(fc.string(), fc.constantFrom('null', 'true', '["a"]', '1')),
      wait: fc.boolean(),
      count: fc.integer(),
      after: fc.array(fc.string()),
      budget: fc.record({ cost: fc.nat().map((cents) => cents / 100) }, { noNullPrototype: true }),
    },
    { requiredKeys: [], noNullPrototype: true },
  );
  fc.assert(
    fc.property(args, (right) => {
      const strings = Object.entries(right).map(([key, value]) => [
        key,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
      for (const sent of [right, JSON.stringify(right), Object.fromEntries(strings)])
        assert.deepEqual(retyped(sent, SCHEMA), right);
    }),
  );
});

test('a value with one meaning gets it, and one with several is left as it is', () => {
  assert.deepEqual(
    retyped(
      { text: 7, mode: ['low'], wait: 'True', count: 'None', after: 'a', budget: null },
      SCHEMA,
    ),
    { text: '7', mode: 'low', wait: true, after: ['a'] },
  );
  for (const unclear of [
    { wait: 'yes please' },
    { count: '3 or 4' },
    { after: 'a, b' },
    { after: "['a']" },
    { text: ['a'] },
    { unknown: 'true' },
  ])
    assert.deepEqual(retyped(unclear, SCHEMA), unclear);
});

test('only a task that concerns an image is given one, or fails for want of sight', () => {
  const judged = (agent: string, prompt: string) =>
    [wantsUsersImages, mustSee, isAboutImages].map((judge) => judge({ agent, prompt }));
  assert.deepEqual(judged('looker', 'Describe a.PNG'), [true, true, true]);
  assert.deepEqual(judged('looker', 'Summarize a.pdf'), [true, false, true]);
  assert.deepEqual(judged('hermes', '按截图修改'), [true, false, true]);
  assert.deepEqual(judged('explore', 'Who uses logo.png?'), [false, false, true]);
  assert.deepEqual(judged('hermes', 'Build a Docker image'), [false, false, false]);
});

test('a compacted child gets its brief, its first message and its latest, each whole or not at all', () => {
  const [opening, old, latest] = ['a', 'b', 'c'].map((letter) => letter.repeat(1_500));
  assert.deepEqual(restatedToChild('Brief', [opening, old, latest], 0).split('\n').slice(1), [
    'Brief',
    opening,
    latest,
    '(1 long message(s) are not repeated.)',
  ]);
});

test('a report past the limit keeps its start and its end, and says how much is left out', () => {
  const { report } = after(`Conclusion${'.'.repeat(10_000_000)}Open points`);
  assert.match(report, /^Conclusion\.+\n\[9700021 characters left out\]\n…\.+Open points$/);
});
