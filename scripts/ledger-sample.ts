/** Writes the sample of the current ledger format, which every later version must open whole. */

import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cancel } from '../lib/app/cancel.ts';
import { continueTask } from '../lib/app/continue.ts';
import { type Admitted, enqueue } from '../lib/app/dispatch.ts';
import { askHelp, forward } from '../lib/app/help.ts';
import { keepLesson, postNote } from '../lib/app/notes.ts';
import { userPauses, userResumes } from '../lib/app/user.ts';
import { composeApp } from '../lib/compose.ts';
import { Settings } from '../lib/config/settings.ts';
import type { Finding } from '../lib/contract/records.ts';
import { asChildId, asParentId, asTaskId, type TaskId } from '../lib/contract/vocabulary.ts';
import { fail } from '../lib/core/commands/outcome.ts';
import { charge } from '../lib/core/commands/usage.ts';
import type { Command } from '../lib/core/draft.ts';
import { confirm, offer } from '../lib/core/inbox.ts';
import { NO_GATES } from '../lib/core/model/spec.ts';
import { refOf } from '../lib/core/model/task.ts';
import { endCheck } from '../lib/core/stages/check.ts';
import { advanceReview } from '../lib/core/stages/review.ts';
import { endRun, startRun } from '../lib/core/stages/work.ts';
import { systemClock } from '../lib/engine/clock.ts';
import { importTasks } from '../lib/import/my-go/tasks.ts';
import { listChanges } from '../lib/in-place/changes.ts';
import { archiveIdle } from '../lib/store/archive.ts';
import { FORMAT } from '../lib/store/format.ts';
import { storeReport } from '../lib/store/reports.ts';
import { writeFiles } from '../testkit/dsh.ts';
import { ROOT } from '../testkit/hosts.ts';
import { scratch } from '../testkit/install.ts';

const ORIGIN = { plan: 'plan', workspace: '/project' };

const add =
  (id: string, more: Partial<Admitted> = {}): Command =>
  (draft) =>
    void enqueue(draft, ORIGIN, {
      id,
      kind: 'work',
      agent: 'hermes',
      access: 'write',
      prompt: `Do ${id}`,
      priority: 'normal',
      after: [],
      gates: NO_GATES,
      ...more,
    });

const deliver =
  (reader?: TaskId): Command =>
  (draft) => {
    const messageId = `message-${draft.board.head.revision}`;
    offer(draft, reader, messageId);
    confirm(draft, reader, messageId);
  };

const begin =
  (id: TaskId): Command =>
  (draft) => {
    startRun(draft, id);
    draft.emit({ type: 'child_bound', id, childId: asChildId(`child-of-${id}`) });
    deliver(id)(draft);
  };

const finish =
  (id: TaskId): Command =>
  (draft) =>
    endRun(draft, refOf(draft.task(id)), { kind: 'completed', text: `Did ${id}` });

const check =
  (id: TaskId, exitCode: number): Command =>
  (draft) =>
    endCheck(draft, refOf(draft.task(id)), {
      exitCode,
      ending: `exit code ${exitCode}`,
      output: '',
    });

const review =
  (id: TaskId): Command =>
  (draft) =>
    advanceReview(draft, refOf(draft.task(id)), {
      paged: { spans: [], pages: [['src/a.ts']], opaque: [] },
      files: ['src/a.ts'],
      opening: '+a',
    });

const plain = asTaskId('plain');
const gated = asTaskId('gated');
const reviewer = asTaskId('gated#review-2-1');
const broken = asTaskId('broken');
const asker = asTaskId('asker');
const writing = asTaskId('writing');
const finding: Finding = {
  kind: 'non_blocking',
  location: 'a:1',
  issue: 'Long.',
  confidence: 'low',
};

const STORY: Command<unknown>[] = [
  ...[add(plain, { prompt: 'Say "你好"\non two lines' }), begin(plain), finish(plain), deliver()],
  add(gated, { gates: { check: 'make test', review: 'single' }, writes: ['src'], after: [plain] }),
  begin(gated),
  (draft) => draft.emit({ type: 'workspace_marked', id: gated, mark: 'before' }),
  (draft) => charge(draft, gated, { input: 100, output: 10, cost: 0.5 }, 'some-model'),
  (draft) =>
    listChanges(draft, gated, { attempt: 0, files: ['src/a.ts', 'stray.txt'], tip: 'after' }),
  ...[finish(gated), check(gated, 1), begin(gated), finish(gated), check(gated, 0)],
  ...[review(gated), begin(reviewer)],
  (draft) => draft.emit({ type: 'findings_submitted', id: reviewer, findings: [finding] }),
  ...[finish(reviewer), review(gated)],
  ...[add(broken), begin(broken)],
  (draft) => fail(draft, broken, 'model_error', 'HTTP 400'),
  add('dropped'),
  (draft) => cancel(draft, 'dropped', 'parent'),
  ...[add(asker, { agent: 'explore', access: 'read' }), begin(asker)],
  (draft) => askHelp(draft, asker, 'read_doc', 'Which port?'),
  finish(asker),
  (draft) =>
    forward(draft, ORIGIN, { from: 'help-1', target: { name: 'librarian', access: 'read' } }),
  ...[add(writing), begin(writing), add('later', { after: [writing] })],
  (draft) => continueTask(draft, { id: writing, prompt: 'Hurry.', from: 'user', plan: 'b' }),
  (draft) => postNote(draft, undefined, 'Use port 8080.'),
  (draft) => keepLesson(draft, ORIGIN.workspace, 'The linter needs a warm cache.'),
  ...[userPauses, userResumes],
  (draft) => offer(draft, undefined, 'message-in-doubt'),
];

const refuse = (): never => {
  throw new Error('The sample needs no host.');
};
let time = Date.UTC(2026, 0, 1);
const app = composeApp({
  home: scratch('sample'),
  packageRoot: ROOT,
  print: console.error,
  childCap: () => 0,
  settings: new Settings({}, console.error),
  catalogue: {
    list: refuse,
    problemWith: refuse,
    providersOf: refuse,
    canSee: refuse,
    providers: refuse,
  },
  clock: { ...systemClock, now: () => (time += 1000) },
});
const { boards, dataDirectory } = app;
const { db } = app.ledger;
const ledgerPath = join(dataDirectory, 'old.json');
const predecessor = { ledgerPath, settings: refuse, parentsOfChildren: refuse };
const old = { childId: 'old-child', agentType: 'explore', status: 'done', conclusion: 'Found.' };

for (const parentId of ['archived', 'current'].map(asParentId)) {
  writeFiles(dataDirectory, { 'old.json': JSON.stringify({ parents: { [parentId]: [old] } }) });
  await importTasks({ ...app, predecessor, signal: new AbortController().signal }, ledgerPath);
  if (parentId === 'current') boards.hold(parentId);
  for (const command of STORY) boards.execute(parentId, command);
}
storeReport(db, 'a-review', { text: 'Fine.', verdict: 'mergeable', findings: [] }, time);
await archiveIdle(db, Number.MAX_SAFE_INTEGER);

const sample = join(ROOT, 'test/fixtures', `ledger-${FORMAT}`);
rmSync(sample, { recursive: true, force: true });
mkdirSync(sample, { recursive: true });
// Copied while it is open, so that it shows a host that was killed at work.
db.run('VACUUM INTO ?', join(sample, 'ledger.db'));
cpSync(join(dataDirectory, 'archive'), join(sample, 'archive'), { recursive: true });
await app.close();
console.log(`Wrote ${sample}.`);
