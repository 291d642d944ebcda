/** Turns dsh-my-go's rows into finished tasks, in steps short enough not to hold up the host. */

import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import {
  asChildId,
  asParentId,
  asTaskId,
  keyOf,
  type ParentId,
} from '../../contract/vocabulary.ts';
import { IMPORTED_PLAN } from '../../core/commands/tasks.ts';
import { newTask } from '../../core/evolve-task.ts';
import type { Attempt } from '../../core/model/attempt.ts';
import { NO_GATES } from '../../core/model/spec.ts';
import { attemptOf, type Task } from '../../core/model/task.ts';
import { isRefusal } from '../../core/refusal.ts';
import { sleep } from '../../engine/clock.ts';
import { restore } from '../../store/archive.ts';
import { importChain } from './chains.ts';
import type { Importer, Report } from './context.ts';
import { readReport, reportsIn } from './reports.ts';
import { type Chain, NO_PARENT, type Row, rowsIn } from './rows.ts';

const MOST_MEGABYTES = 256;
const ROWS_PER_STEP = 100;
const RETRY_MS = 1_000;

const NO_CAUSE = { cause: 'unknown', reason: 'dsh-my-go recorded no cause.' } as const;

/** A child that was continued has a row for each time that it ended. */
type Rows = [Row, ...Row[]];

interface Chunk {
  readonly parentId: ParentId;
  readonly children: readonly Rows[];
}

interface Contents {
  /** By parent, and then by the key of the child's id. */
  readonly parents: Map<string, Map<string, Rows>>;
  readonly chains: { readonly parent: string; readonly chain: Chain }[];
}

function taskOf({ roles }: Importer, parentId: ParentId, rows: Rows, report?: string): Task {
  const [first] = rows;
  const last = rows.at(-1) ?? first;
  const agent = keyOf(first.agentType);
  const createdAt = first.createdAt ?? first.updatedAt ?? 0;
  const canResume = parentId !== NO_PARENT && !first.childId.startsWith('work-');
  const summaries = rows.flatMap(({ conclusion }) => conclusion || []);
  const conclusions = report
    ? [...new Set(summaries.filter((summary) => !report.includes(summary))), report]
    : [...new Set(summaries)];
  const task = newTask(
    {
      // The parent's own log knows the child by this id.
      id: asTaskId(first.childId),
      agent,
      // A role that is unknown here may have written, so it is scheduled as a writer.
      access: roles.find(agent)?.access ?? 'write',
      prompt: first.prompt ?? '',
      priority: 'normal',
      kind: 'work',
      after: [],
      gates: NO_GATES,
    },
    { createdAt, plan: IMPORTED_PLAN, place: 0, awaiting: [] },
  );
  const at = last.updatedAt ?? createdAt;
  const isDone = last.status === 'done';
  const attempt: Attempt = {
    ...attemptOf(task),
    childId: canResume ? asChildId(first.childId) : undefined,
    earlier: conclusions.slice(0, -1),
    report: conclusions.at(-1),
    // dsh-my-go did not record when a child was at work, so the stage has no start.
    stages: [
      {
        kind: 'work',
        number: 1,
        round: 1,
        evidence: {},
        endedAt: at,
        outcome: isDone ? 'completed' : 'failed',
      },
    ],
  };
  return isDone
    ? { ...task, attempts: [attempt], standing: 0, outcome: { status: 'done', at } }
    : { ...task, attempts: [attempt], outcome: { status: 'failed', at, ...NO_CAUSE } };
}

async function readLedger(
  { predecessor, signal }: Importer,
  text: string,
  problems: Set<string>,
): Promise<Contents> {
  const { parents, chains }: Contents = { parents: new Map(), chains: [] };
  let stored: ReadonlyMap<string, string> | undefined;
  let count = 0;
  for (const found of rowsIn(text)) {
    if (++count % ROWS_PER_STEP === 0) await breathe(undefined, { signal });
    if ('problem' in found) {
      problems.add(found.problem);
      continue;
    }
    if ('chain' in found) {
      chains.push(found);
      continue;
    }
    const { row } = found;
    if (found.parent === NO_PARENT) stored ??= await predecessor.parentsOfChildren();
    const parent = (found.parent === NO_PARENT && stored?.get(row.childId)) || found.parent;
    const children = parents.get(parent) ?? new Map<string, Rows>();
    parents.set(parent, children);
    const rows = children.get(keyOf(row.childId));
    if (rows) rows.push(row);
    else children.set(keyOf(row.childId), [row]);
  }
  return { parents, chains };
}

/** Adds what is missing, so any host may do it, any number of times. False if it must wait. */
async function store(
  importer: Importer,
  { parentId, children }: Chunk,
  reportOf: (childId: string) => Promise<string | undefined>,
): Promise<boolean> {
  const { boards, ledger } = importer;
  await restore(ledger.db, parentId);
  const missing = children.filter(([{ childId }]) => !ledger.recall(parentId, keyOf(childId)));
  if (missing.length === 0) return true;
  const tasks: Task[] = [];
  for (const rows of missing)
    tasks.push(taskOf(importer, parentId, rows, await reportOf(rows[0].childId)));
  importer.signal.throwIfAborted();
  try {
    boards.execute(parentId, (draft) => {
      for (const task of tasks)
        if (!draft.find(task.id)) draft.emit({ type: 'task_imported', task });
    });
    return true;
  } catch (error) {
    if (isRefusal(error, 'other_host')) return false;
    throw error;
  }
}

export async function importTasks(importer: Importer, path: string): Promise<Report> {
  const { signal } = importer;
  if ((await stat(path)).size > MOST_MEGABYTES * 2 ** 20) {
    const problem = `It is over ${MOST_MEGABYTES} MB. Take out the sessions that you do not need.`;
    return { summary: `Imported nothing from ${path}.`, problems: [problem] };
  }
  const problems = new Set<string>();
  const text = new TextDecoder().decode(await readFile(path, { signal }));
  const { parents, chains } = await readLedger(importer, text, problems);
  const board = join(dirname(path), 'board');
  const reports = await reportsIn(board);
  const reportOf = async (childId: string): Promise<string | undefined> => {
    const file = reports.get(keyOf(childId));
    return file && readReport(file, problems);
  };
  let chunks = [...parents].flatMap(([parent, byId]) => {
    const all = [...byId.values()];
    return Array.from({ length: Math.ceil(all.length / ROWS_PER_STEP) }, (_, index) => ({
      parentId: asParentId(parent),
      children: all.slice(index * ROWS_PER_STEP, (index + 1) * ROWS_PER_STEP),
    }));
  });
  while (chunks.length > 0) {
    const waiting: typeof chunks = [];
    for (const chunk of chunks) {
      await breathe(undefined, { signal });
      if (!(await store(importer, chunk, reportOf))) waiting.push(chunk);
    }
    chunks = waiting;
    // The host that runs those parents imports their rows itself, or lets go of them in the end.
    if (waiting.length > 0) await sleep(importer.clock, RETRY_MS, { signal, inBackground: true });
  }
  for (const { parent, chain } of chains) {
    const isDone = (childId: string): boolean =>
      parents.get(parent)?.get(keyOf(childId))?.at(-1)?.status === 'done';
    const remark = importChain(join(importer.dataDirectory, 'imports'), parent, chain, isDone);
    if (remark) problems.add(remark);
  }
  for (const children of parents.values()) for (const key of children.keys()) reports.delete(key);
  if (reports.size > 0)
    problems.add(`${reports.size} report(s) in ${board} belong to no row, and stay only there.`);
  const count = parents.values().reduce((sum, { size }) => sum + size, 0);
  const orphans = parents.get(NO_PARENT)?.size;
  if (orphans) {
    problems.add(
      `${orphans} task(s) name no parent and have no stored session. They are kept under ` +
        `"${NO_PARENT}", and cannot be continued.`,
    );
  }
  return { summary: `Imported ${count} task(s) from ${path}.`, problems: [...problems] };
}
