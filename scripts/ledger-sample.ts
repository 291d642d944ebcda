/** Writes the sample of the current ledger format, which every later version must open whole. */

import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { asParentId, asTaskId } from '../lib/contract/vocabulary.ts';
import { cancel } from '../lib/core/commands/cancel.ts';
import { continueTask } from '../lib/core/commands/continue.ts';
import { advanceReview, endCheck, submitReview } from '../lib/core/commands/gates.ts';
import { askHelp, forward } from '../lib/core/commands/help.ts';
import { keepLesson, postNote } from '../lib/core/commands/notes.ts';
import { charge, fail } from '../lib/core/commands/outcome.ts';
import { recordChanges } from '../lib/core/commands/runs.ts';
import { userPauses, userResumes } from '../lib/core/commands/user.ts';
import type { Command } from '../lib/core/draft.ts';
import { confirm, offer } from '../lib/core/letters.ts';
import { importTasks } from '../lib/import/my-go/tasks.ts';
import { storeReport } from '../lib/review/report-store.ts';
import { archiveIdle } from '../lib/store/archive.ts';
import { MIGRATIONS } from '../lib/store/migrations.ts';
import { add, begin, complete, finish, ORIGIN, openBoards } from '../test/support/stored-boards.ts';
import { writeFiles } from '../testkit/dsh.ts';
import { ROOT } from '../testkit/hosts.ts';

const deliver =
  (to?: string): Command =>
  (draft) => {
    const reader = to === undefined ? undefined : asTaskId(to);
    const messageId = `message-${draft.board.head.revision}`;
    offer(draft, reader, messageId);
    confirm(draft, reader, messageId);
  };

const check =
  (id: string, run: number, exitCode: number): Command =>
  (draft) => {
    const record = {
      passed: exitCode === 0,
      exitCode,
      ending: `exit code ${exitCode}`,
      output: '',
    };
    endCheck(draft, asTaskId(id), run, { record });
  };

const [gated, asker, reviewer] = ['gated', 'asker', 'gated#review-2-1'].map(asTaskId);
const finding = {
  kind: 'non_blocking',
  location: 'a:1',
  issue: 'Long.',
  confidence: 'low',
} as const;

const STORY: Command<unknown>[] = [
  complete('plain', { prompt: 'Say "你好"\non two lines' }),
  deliver(),
  add('gated', { check: 'make test', review: 'single', writes: ['src'], after: ['plain'] }),
  ...[begin(gated), deliver(gated)],
  (draft) => charge(draft, gated, { input: 100, output: 10, cost: 0.5 }, 'some-model'),
  (draft) => recordChanges(draft, gated, ['src/a.ts', 'stray.txt']),
  ...[finish(gated), check(gated, 1, 1), begin(gated), deliver(gated), finish(gated)],
  check(gated, 2, 0),
  (draft) => advanceReview(draft, gated, 'a diff'),
  ...[begin(reviewer), deliver(reviewer)],
  (draft) => submitReview(draft, reviewer, [finding]),
  finish(reviewer),
  (draft) => advanceReview(draft, gated, undefined),
  ...[add('broken'), begin('broken')],
  (draft) => fail(draft, asTaskId('broken'), 'model_error', 'HTTP 400'),
  ...[add('dropped'), (draft) => cancel(draft, 'dropped', 'parent')],
  ...[add('asker', { agent: 'explore', access: 'read' }), begin(asker)],
  (draft) => askHelp(draft, asker, 'read_doc', 'Which port?'),
  finish(asker),
  (draft) =>
    forward(draft, ORIGIN, { from: 'help-1', target: { name: 'librarian', access: 'read' } }),
  ...[add('writing'), begin('writing'), add('later', { after: ['writing'] })],
  (draft) => continueTask(draft, { id: 'writing', prompt: 'Hurry.', from: 'user', batch: 'b' }),
  (draft) => postNote(draft, undefined, 'Use port 8080.'),
  (draft) => keepLesson(draft, ORIGIN.workspace, 'The linter needs a warm cache.'),
  ...[userPauses, userResumes],
  (draft) => offer(draft, undefined, 'message-in-doubt'),
];

let time = Date.UTC(2026, 0, 1);
const host = openBoards(undefined, () => (time += 1000));
const old = { childId: 'old-child', agentType: 'explore', status: 'done', conclusion: 'Found.' };

for (const parentId of ['archived', 'current'].map(asParentId)) {
  writeFiles(host.directory, { 'old.json': JSON.stringify({ parents: { [parentId]: [old] } }) });
  await importTasks({ ...host, roles: { find() {} } }, join(host.directory, 'old.json'));
  if (parentId === 'current') host.boards.hold(parentId);
  for (const command of STORY) host.boards.execute(parentId, command);
}
storeReport(host.db, 'a-review', { text: 'Fine.', verdict: 'mergeable', findings: [] }, time);
await archiveIdle(host.db, Number.MAX_SAFE_INTEGER);
host.db.run('VACUUM');
host.close();

const sample = join(ROOT, 'test/fixtures', `ledger-${MIGRATIONS.length}`);
rmSync(sample, { recursive: true, force: true });
mkdirSync(sample, { recursive: true });
for (const name of ['ledger.db', 'archive'])
  cpSync(join(host.directory, name), join(sample, name), { recursive: true });
console.log(`Wrote ${sample}.`);
