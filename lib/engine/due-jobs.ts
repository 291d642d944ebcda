/** The jobs that a board's state calls for. */

import type { Plan } from '../contract/records.ts';
import { endFinalCheck } from '../core/commands/final-check.ts';
import { holdStage } from '../core/commands/holds.ts';
import { fail } from '../core/commands/outcome.ts';
import type { Command } from '../core/draft.ts';
import { type Board, needsJob, openTasks } from '../core/model/board.ts';
import { nextStageOf } from '../core/model/gates.ts';
import { isUsingTree } from '../core/model/in-place.ts';
import { plansInFinalCheck } from '../core/model/plan.ts';
import type { Stage } from '../core/model/stage.ts';
import { isAt, stageOf, type Task } from '../core/model/task.ts';
import { watchStage } from '../core/stages/flow.ts';
import { startUnlessQueued } from '../core/stages/record.ts';
import { ruleOf } from '../core/stages/table.ts';
import { every } from './clock.ts';
import { holdIn } from './holds.ts';
import type { Job, JobContext, Work, Works } from './job.ts';
import { untilTask } from './watch.ts';

export interface DueJob {
  /** The same for as long as the same job is called for. */
  readonly key: string;
  /** What it is for, such as `Task fix`. */
  readonly subject: string;
  /** What the plugin is doing meanwhile, such as `checking`. */
  readonly activity: string;
  readonly isChild: boolean;
  /** How often it may end without moving its task or plan on. */
  readonly launches: number;
  run(works: Works, context: JobContext): Promise<Command | undefined>;
  /** Ends the stage or the final check, once the launches are used up. */
  giveUp(trouble: string): Command;
}

const WATCH_MS = 250;

/** A gate that runs out of time fails its task, which stops its job. One that is held goes back to the queue. */
async function asGate(work: Work, job: Job): Promise<Command | undefined> {
  const { boards, parent, ref, clock } = job;
  const watch = (): void => void boards.report(parent.id, (draft) => watchStage(draft, ref));
  const stopWatching = every(clock, WATCH_MS, watch, { inBackground: true });
  try {
    return await work(job);
  } catch (error) {
    const hold = holdIn(error);
    if (!hold) throw error;
    return (draft) => holdStage(draft, ref, hold);
  } finally {
    stopWatching();
  }
}

/** `kind` and `number` name the task's stage, or the next if that one's job starts early. */
function stageJob(task: Task, { kind, number }: Pick<Stage, 'kind' | 'number'>): DueJob {
  const ref = { id: task.id, stage: number };
  const { launches, status, rejectsAs, delegates } = ruleOf({ kind });
  const isEarly = !isAt(task, ref);
  return {
    // A stage that delegates needs its job once more each time that its latest parts have ended.
    key: [task.id, kind, number, task.parts.length].join('\n'),
    subject: `Task ${task.id}`,
    activity: status,
    isChild: kind === 'work',
    launches,
    async run(works, context) {
      const record = (command: Command): Promise<void> =>
        context.boards.record(context.parent.id, command);
      if (stageOf(task).startedAt === undefined)
        await record((draft) => draft.taskAt(ref) && startUnlessQueued(draft, ref.id));
      const job = { ...context, task, ref, record };
      const outcome = rejectsAs && !delegates ? asGate(works[kind], job) : works[kind](job);
      if (isEarly) {
        await Promise.allSettled([outcome]);
        await untilTask(job, (now) => isAt(now, ref) && stageOf(now).kind === kind);
      }
      return outcome;
    },
    giveUp: (trouble) => (draft) =>
      draft.taskAt(ref) &&
      fail(draft, ref.id, 'ambiguous', `The plugin failed while ${status}: ${trouble}`),
  };
}

function jobsOfTask(task: Task): DueJob[] {
  const stage = stageOf(task);
  const kind = nextStageOf(task);
  const isEarly = kind && ruleOf({ kind }).startsDuring === stage.kind;
  return [
    stageJob(task, stage),
    ...(isEarly ? [stageJob(task, { kind, number: stage.number + 1 })] : []),
  ];
}

const finalCheckJob = (plan: Plan): DueJob => ({
  key: ['', plan.id, plan.movedAt].join('\n'),
  subject: 'The final check',
  activity: 'checking',
  isChild: false,
  launches: 3,
  run: (works, context) => works.finalCheck(context, plan),
  giveUp: (error) => (draft) =>
    endFinalCheck(draft, plan, {
      failures: [{ command: '', tasks: plan.checked ?? [], later: [], result: { error } }],
    }),
});

export function dueJobsOf(board: Board): DueJob[] {
  const open = openTasks(board);
  // A writer in place, be it of another plan, may have left the tree half edited.
  const plans = open.some(isUsingTree) ? [] : plansInFinalCheck(board);
  return [
    ...open.filter((task) => needsJob(board, task)).flatMap(jobsOfTask),
    ...plans.map(finalCheckJob),
  ];
}
