/** The counts behind the panel's overview. They cover all of a session, where its lists are cut short. */

import type { BoardView, PlanTally, Summary, TaskPreview } from '../contract/views.ts';
import type { Board } from '../core/model/board.ts';
import { isFinalCheckDue } from '../core/model/plan.ts';
import { countFailures, countLanded, countOutcomes } from '../store/history.ts';
import type { Ledger } from '../store/ledger.ts';

const ENDED_PLANS = 20;

function tallyOf(
  ledger: Ledger,
  board: Board,
  id: string,
  open: readonly TaskPreview[],
): PlanTally | [] {
  const plan = board.plans.get(id) ?? ledger.recallPlan(board.parentId, id);
  if (!plan) return [];
  const { startedAt, finalCheck, failsOwnCheck, finalFailure } = plan;
  const ended = countOutcomes(ledger.db, board.parentId, id);
  return {
    id,
    startedAt,
    finalCheck,
    failsOwnCheck,
    finalFailure,
    isInFinalCheck: board.plans.has(id) && isFinalCheckDue(board, plan),
    open: open.filter((task) => task.plan === id && !task.group).length,
    done: ended.get('done') ?? 0,
    failed: ended.get('failed') ?? 0,
    cancelled: ended.get('cancelled') ?? 0,
  };
}

/** The plans of the `finished` tasks are tallied too. */
export function summaryOf(
  ledger: Ledger,
  board: Board,
  { active, queue }: BoardView,
  finished: readonly TaskPreview[],
): Summary {
  const open = [...active, ...queue].filter(({ owner }) => !owner);
  const landed = countLanded(ledger.db, board.parentId);
  const unfinished = (landed.get('unfinished') ?? 0) + open.filter((task) => task.landed).length;
  if (unfinished > 0) landed.set('unfinished', unfinished);
  const latest = [...new Set(finished.flatMap(({ plan }) => plan ?? []))].slice(0, ENDED_PLANS);
  const plans = new Set([...board.plans.keys(), ...latest]);
  return {
    plans: [...plans].flatMap((id) => tallyOf(ledger, board, id, open)),
    landed: Object.fromEntries(landed),
    failed: countFailures(ledger.db, board.parentId),
    broken: board.head.broken ?? [],
  };
}
