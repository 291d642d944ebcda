/** Checks a plan as a whole, and then puts all of its tasks on the board, or none. */

import { admitCheck } from '../app/admission/writers.ts';
import { type Call, withOneTarget } from '../app/call.ts';
import { type Admitted, admit, enqueue } from '../app/dispatch.ts';
import type { Placement } from '../app/placement.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { openPlan } from '../core/commands/plans.ts';
import type { Draft } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { waitsById } from '../core/schedule.ts';
import { pace } from '../system/pace.ts';
import { inOrder, isInPlan, type Shard, shareOfPlan } from './order.ts';
import { badPlan, type ReadPlan } from './plan-file.ts';

type Line = Admitted & { readonly line: number };

export interface Started {
  readonly plan: string;
  readonly placements: readonly Placement[];
}

const faultAt = ({ line, id }: { line: number; id?: string }, problem: string): string =>
  `Line ${line}${id === undefined ? '' : ` (${quote(id)})`}: ${problem}`;

function faultsOfShape({ tasks }: ReadPlan, isKnown: (id: string) => boolean): string[] {
  const has = isInPlan(tasks);
  const firsts = new Map(tasks.toReversed().map((task) => [task.id && keyOf(task.id), task]));
  const faults = tasks.flatMap((task) => {
    const first = task.id === undefined ? task : firsts.get(keyOf(task.id));
    return [
      ...(first === task ? [] : [faultAt(task, `line ${first?.line} has that id too.`)]),
      ...(task.after ?? [])
        .filter((id) => !has(id) && !isKnown(id))
        .map((id) => faultAt(task, `after names ${quote(id)}, which is no task.`)),
    ];
  });
  const order = inOrder(tasks);
  if (!('cycle' in order)) return faults;
  const cycle = order.cycle.map(({ id, line }) => `${quote(id)} (line ${line})`).join(' is after ');
  return [...faults, `These wait for each other: ${cycle}.`];
}

async function admitAll(given: Call, plan: ReadPlan): Promise<Line[]> {
  const call = withOneTarget(given);
  if (plan.tasks.length > LIMITS.singleTasks)
    throw badPlan(plan.source, [
      `It has ${plan.tasks.length} tasks; the limit is ${LIMITS.singleTasks}. Use each or eachFile.`,
    ]);
  const faults = faultsOfShape(plan, (id) => call.execute((draft) => draft.find(id) !== undefined));
  const admitted: Line[] = [];
  for (const task of plan.tasks) {
    await pace();
    try {
      admitted.push({ ...(await admit(call, task, plan.check !== undefined)), line: task.line });
    } catch (error) {
      // A fault in the settings is the same for every task.
      if (!(error instanceof Refusal) || error.code === 'bad_config') throw error;
      faults.push(faultAt(task, error.message));
    }
  }
  if (faults.length > 0) throw badPlan(plan.source, faults);
  await admitCheck(call, plan.check);
  const order = inOrder(admitted);
  return 'ordered' in order ? order.ordered : admitted;
}

/** A plan that runs again in one session gets `-2` after each of its ids, and so on. */
function withFreeIds(draft: Draft, tasks: readonly Line[]): Line[] {
  const own = new Set(tasks.flatMap(({ id }) => (id === undefined ? [] : keyOf(id))));
  let round = 1;
  const suffix = (): string => (round > 1 ? `-${round}` : '');
  while (own.values().some((id) => draft.find(id + suffix()))) round += 1;
  const renamed = (id: string): string => {
    if (own.has(keyOf(id))) return id.trim() + suffix();
    return id.replace(/^(.+)(\/\d+)$/, (whole, stem: string, number: string) =>
      own.has(keyOf(stem)) ? stem + suffix() + number : whole,
    );
  };
  let unnamed = draft.board.head.taskCount;
  const freeId = (): string => {
    do unnamed += 1;
    while (own.has(`t${unnamed}`) || draft.find(`t${unnamed}`));
    return `t${unnamed}`;
  };
  return tasks.map((task) => ({
    ...task,
    id: task.id === undefined ? freeId() : renamed(task.id),
    after: task.after.map(renamed),
  }));
}

export async function startPlan(call: Call, plan: ReadPlan, shard?: Shard): Promise<Started> {
  call.settings.requireSound();
  const all = await admitAll(call, plan);
  return call.execute((draft) => {
    // A plan of its own, so that its check follows its own tasks and no others of the same step.
    const origin = { ...call.origin, plan: `${call.origin.plan}/${draft.board.head.revision}` };
    const named = withFreeIds(draft, all);
    const tasks = shard ? shareOfPlan(named, shard) : named;
    if (tasks.length > 0) openPlan(draft, origin.plan, plan.check);
    const added = tasks.map(({ line, ...task }) => {
      try {
        return enqueue(draft, origin, task);
      } catch (error) {
        const isOfPlan =
          error instanceof Refusal &&
          error.code !== 'dispatch_limit' &&
          error.code !== 'over_budget';
        throw isOfPlan
          ? badPlan(plan.source, [faultAt({ line, id: task.id }, error.message)])
          : error;
      }
    });
    const waits = waitsById(draft.board, draft.rules, draft.now);
    return {
      plan: origin.plan,
      placements: added.map((task) => ({ task, wait: waits.get(task.id) })),
    };
  });
}
