import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { z } from 'zod';
import { decodeText } from '../../lib/config/text.ts';
import { planFileSchema } from '../../lib/contract/task-request.ts';
import { parsePlan, planIn } from '../../lib/plans/plan-file.ts';
import { ROOT } from '../../testkit/hosts.ts';

const EXAMPLE = `check: npm test   # optional, on the final tree
tasks:
  - { id: survey, agent: explore, prompt: Survey }
  - { id: port, agent: hermes, after: [survey], eachFile: "src/**/*.js", prompt: "Port {item}", check: "node --check {item}" }
`;

function read(text: string) {
  const { check, tasks } = parsePlan(decodeText(Buffer.from(text)), 'p');
  return JSON.parse(JSON.stringify({ check, tasks: tasks.map(({ line: _, ...task }) => task) }));
}

function faultsOf(text: string): string[] {
  try {
    read(text);
    return [];
  } catch (error) {
    return error.message.split('\n').slice(1);
  }
}

const withLine = (line: string) => `tasks:\n  - agent: explore\n    prompt: Look\n    ${line}\n`;

test('a BOM, CRLF, blank lines, the case of keys, a Markdown fence and JSON make no difference', () => {
  for (const text of [
    EXAMPLE,
    `\`\`\`yaml\n${EXAMPLE}\`\`\`\n`,
    `\ufeff${EXAMPLE.replaceAll('\n', '\r\n\r\n')}`,
    EXAMPLE.replace(/\w+:/g, (key) => key.toUpperCase()),
    JSON.stringify(parse(EXAMPLE), undefined, '\t'),
  ])
    assert.deepEqual(read(text), parse(EXAMPLE));
});

test('text that looks like a number or a truth value stays as it was written', () => {
  const text =
    'tasks:\n- { id: 1.10, agent: a, prompt: 404, check: true, each: [007], after: 2.0 }';
  assert.deepEqual(read(text).tasks, [
    { id: '1.10', agent: 'a', prompt: '404', check: 'true', each: ['007'], after: ['2.0'] },
  ]);
});

test('a misspelt key is named with its line, even when it has no value', () => {
  for (const line of ['chek: x', 'chek:'])
    assert.match(
      faultsOf(withLine(line)).join(),
      /^Line 4: unknown key "chek"\. The keys here are agent,/,
    );
  assert.deepEqual(faultsOf(withLine('Prompt: Again')), [
    'Line 4: Map keys must be unique, in "Prompt: Again".',
  ]);
});

test('a negated check or a glob without quotes is refused, and never read as something else', () => {
  assert.deepEqual(
    ['check: ! grep -r old src', 'eachFile: *.js'].flatMap((line) => faultsOf(withLine(line))),
    [...'!*'].map(
      (sign) =>
        `Line 4: YAML gives a leading ${sign} a meaning of its own. Put the value in quotes.`,
    ),
  );
});

test('text that YAML would cut short is refused', () => {
  assert.match(
    faultsOf(withLine('budget: { tokens: 500,000 }')).join(),
    /^Line 4: "000" has no value.*like 500000/,
  );
  assert.deepEqual(faultsOf('tasks:\n- agent: a\n  prompt: Fix issue #12\n'), [
    'Line 3: "#12" would be dropped as a comment. Put the value in quotes.',
  ]);
  assert.match(
    faultsOf('tasks:\n- { agent: a, prompt: Look, then fix }').join(),
    /^Line 2: "then fix" has no value/,
  );
});

test("a report's plan is its last block that has tasks", () => {
  const fenced = (text: string) => `\`\`\`yaml\n${text}\`\`\`\n`;
  const report = `First:\n${fenced('tasks: []\n')}Better:\n${fenced(EXAMPLE)}${fenced('a: 1\n')}`;
  assert.deepEqual([planIn(report), planIn('No plan.')], [EXAMPLE, undefined]);
});

test('plan.schema.json is current, and accepts a plan but no misspelt key', () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'plan.schema.json'), 'utf8'));
  const current = JSON.stringify(z.toJSONSchema(planFileSchema, { target: 'draft-7' }));
  assert.deepEqual(schema, JSON.parse(current), 'Run tsx scripts/plan-schema.ts.');
  const accepts = (text: string) => z.fromJSONSchema(schema).safeParse(parse(text)).success;
  assert.deepEqual([EXAMPLE, withLine('chek: x')].map(accepts), [true, false]);
});
