import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startHeadless } from '../../testkit/dsh.ts';
import { call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { QUIET, skip } from '../support/powershell.ts';

/** The rows that the host switches by itself on Windows. */
const AS_ON_WINDOWS = [
  ...['bash-sandbox', 'tool-bash'].map((id) => ({ id, disabled: true })),
  ...['pwsh-sandbox', 'tool-pwsh'].map((id) => ({ id, disabled: false })),
];

test("with the host's PowerShell, a push is denied, and a check gets its item as text", {
  skip,
}, async (t) => {
  const file = "it's $a.txt";
  const repo = Repository.create({ [file]: 'old' });
  const options = { patch: AS_ON_WINDOWS, env: QUIET, workspace: repo.root };
  const run = await startHeadless('The goal', options);
  t.after(() => run.close());
  const check = "if ((Get-Content -LiteralPath {item}) -ne 'new') { exit 1 }";
  const told: string[] = [];
  run.model.on(({ opening, turn, news, results }) => {
    if (!opening.startsWith('Edit'))
      return turn === 0
        ? goWork('hermes', 'Edit {item}', { eachFile: '*.txt', check, wait: true })
        : news;
    told.push(...results);
    const push = call('pwsh', { command: '$out = git push', description: 'Push' });
    return [[push, call('read', { file_path: file })], write(file, 'new')][turn] ?? 'Edited.';
  });
  assert.equal(await run.exited, 0, run.stderr);
  assert.match(told[0], /Children may not run "git push"/);
  assert.match(run.stdout, /proven/);
  assert.doesNotMatch(run.stdout, /unproven/);
  assert.equal(repo.read(file), 'new');
});
