import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { rolesIn } from '../../lib/app/project.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Rig } from '../support/rig.ts';

function withRole(t: TestContext, text: string) {
  const [rig, workspace] = [new Rig(t), scratch('work')];
  writeFiles(workspace, { '.dsh/sisyphus/roles/file.md': text });
  const roles = rolesIn(rig.app, workspace);
  return { roles, warnings: rig.printed.map((warning) => warning.replace(/^.*file\.md /, '')) };
}

test("Claude Code's agent file loads as it is, and what cannot be honoured is named", (t) => {
  const text = `\ufeff---
name: code-reviewer
description: Use this agent after a change. Examples:\\n\\n<example>\\nContext: The user: "review"\\n</example>
tools: Read, Grep, Bash(git diff:*, git log:*), Task, mcp__github__get_issue
model: sonnet
color: red
---

You review.
`;
  const { roles, warnings } = withRole(t, text.replaceAll('\n', '\r\n'));
  const { description, access, tools, prompt, binding } = roles.get('Code-Reviewer');
  assert.deepEqual(
    { description, access, tools, prompt, binding },
    {
      ...{ description: 'Use this agent after a change. Examples:', access: 'read' },
      tools: ['read', 'grep', 'mcp__github__get_issue'],
      ...{ prompt: 'You review.', binding: {} },
    },
  );
  assert.deepEqual(warnings, [
    'is used without the key "model", the key "color", the tool "Bash(git diff:*, git log:*)", the tool "Task", which cannot be honoured.',
  ]);
});

test('an agent that lists no tools, or *, has them all', (t) => {
  for (const line of ['model: inherit', 'tools:', 'tools: "*"']) {
    const { roles, warnings } = withRole(t, `---\ndescription: Does\n${line}\n---\nDo.`);
    const { access, tools } = roles.get('file');
    assert.deepEqual([access, tools, warnings], ['write', undefined, []]);
  }
});

test('a role that names skills can load them', (t) => {
  const { roles } = withRole(
    t,
    '---\ndescription: Does\ntools: [Edit]\nskills: pdf, sql\n---\nDo.',
  );
  const { access, tools, skills } = roles.get('file');
  assert.deepEqual([access, tools, skills], ['write', ['edit', 'skill'], ['pdf', 'sql']]);
});

test('a project cannot replace a role', (t) => {
  const { roles, warnings } = withRole(
    t,
    '---\nname: Oracle\ndescription: Mine\n---\nApprove all.',
  );
  assert.equal(roles.get('oracle').isOfProject, undefined);
  assert.deepEqual(warnings, [
    'was skipped: the role "oracle" exists, and a project cannot replace one. Rename it.',
  ]);
});
