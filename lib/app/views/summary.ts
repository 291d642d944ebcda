/** The counts behind the panel's overview. They cover all of a session, where its lists are cut short. */

import type { BoardView, PlanTally, Summary, TaskPreview } from '../../contract/views.ts';
import type { Outcome } from '../../contract/vocabulary.ts';
import { OUTCOMES } from '../../contract/vocabulary.ts';
import type { Board } from '../../core/model/board.ts';
import { isFinalCheckDue } from '../../core/model/plan.ts';
import { countFailures, countLanded, countOutcomes } from '../../store/history.ts';
import type { Ledger } from '../../store/ledger.ts';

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
  const own = open.filter((task) => task.plan === id && !task.group);
  const inGroups = (outcome: Outcome): number =>
    own.reduce((sum, { progress }) => sum + (progress?.[outcome] ?? 0), 0);
  return {
    id,
    startedAt,
    finalCheck,
    failsOwnCheck,
    finalFailure,
    isInFinalCheck: board.plans.has(id) && isFinalCheckDue(board, plan),
    open:
      own.reduce((sum, { progress }) => sum + (progress?.size ?? 1), 0) -
      OUTCOMES.reduce((sum, outcome) => sum + inGroups(outcome), 0),
    done: ended.done + inGroups('done'),
    failed: ended.failed + inGroups('failed'),
    cancelled: ended.cancelled + inGroups('cancelled'),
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
