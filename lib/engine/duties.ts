/** The jobs that a board's state calls for. */

import type { Plan } from '../contract/records.ts';
import { endFinalCheck } from '../core/commands/final-check.ts';
import { fail } from '../core/commands/outcome.ts';
import type { Command } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import { needsJob, openTasks } from '../core/model/board.ts';
import { isUsingTree } from '../core/model/isolation.ts';
import { plansInFinalCheck } from '../core/model/plan.ts';
import type { Task } from '../core/model/task.ts';
import { refOf, stageOf } from '../core/model/task.ts';
import { startUnlessQueued } from '../core/stages/record.ts';
import { ruleOf, STAGES } from '../core/stages/table.ts';
import type { Errand, Works } from './job.ts';

export interface Duty {
  /** The same for as long as the same job is called for. */
  readonly key: string;
  /** What it is for, such as `Task fix`. */
  readonly subject: string;
  /** What the plugin is doing meanwhile, such as `checking`. */
  readonly activity: string;
  readonly isChild: boolean;
  /** How often it may end without moving its task or plan on. */
  readonly launches: number;
  run(works: Works, errand: Errand): Promise<Command | undefined>;
  /** Ends the stage or the final check, once the launches are used up. */
  giveUp(trouble: string): Command;
}

function stageDuty(task: Task): Duty {
  const [stage, ref] = [stageOf(task), refOf(task)];
  const { launches, status } = ruleOf(stage);
  return {
    // A stage that delegates needs its job once more each time that its latest parts have ended.
    key: [task.id, stage.number, task.parts.length].join('\n'),
    subject: `Task ${task.id}`,
    activity: status,
    isChild: stage.kind === 'work',
    launches,
    async run(works, errand) {
      const record = (command: Command): Promise<void> =>
        errand.boards.record(errand.parent.id, command);
      if (stage.startedAt === undefined)
        await record((draft) => draft.taskAt(ref) && startUnlessQueued(draft, ref.id));
      return works[STAGES[stage.kind].job]({ ...errand, task, ref, record });
    },
    giveUp: (trouble) => (draft) =>
      draft.taskAt(ref) &&
      fail(draft, ref.id, 'ambiguous', `The plugin failed while ${status}: ${trouble}`),
  };
}

const finalCheckDuty = (plan: Plan): Duty => ({
  key: ['', plan.id, plan.movedAt].join('\n'),
  subject: 'The final check',
  activity: 'checking',
  isChild: false,
  launches: 3,
  run: (works, errand) => works.runFinalCheck(errand, plan),
  giveUp: (error) => (draft) =>
    endFinalCheck(draft, plan, [
      { command: '', tasks: plan.checked ?? [], later: [], result: { error } },
    ]),
});

export function dutiesOf(board: Board): Duty[] {
  const open = openTasks(board);
  // A writer in place, be it of another plan, may have left the tree half edited.
  const plans = open.some(isUsingTree) ? [] : plansInFinalCheck(board);
  return [
    ...open.filter((task) => needsJob(board, task)).map(stageDuty),
    ...plans.map(finalCheckDuty),
  ];
}
