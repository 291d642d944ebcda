/** Chooses the models that one run may use. */

import { budgetFor, parentBudget } from '../core/budget.ts';
import type { Board } from '../core/model/board.ts';
import type { Image } from '../core/model/spec.ts';
import { stageOf } from '../core/model/task.ts';
import { mustSee } from '../core/sight.ts';
import type { Job } from '../engine/job.ts';
import type { Chain } from '../engine/models/models.ts';

export interface RunModels {
  readonly chain: Chain;
  /** The images that the child is shown. Every model of the chain can see them. */
  readonly images: readonly Image[];
}

export async function modelsFor(
  { task, parent, settings, models, roles }: Job,
  board: Board,
): Promise<RunModels> {
  roles.requireSound(task.agent);
  const { config } = settings;
  const budgets = [budgetFor(board, config, task), parentBudget(board, config)];
  const { round } = stageOf(task);
  const escalates = round > 1 && round > config.maxRework;
  const chain = await models.chainFor({ ...task, escalates }, parent.model(), budgets);
  if (chain[0].runner !== undefined) {
    if (task.images && mustSee(task))
      throw new Error(
        'An outside agent cannot be shown an attached image. Save it in the project, and name its path.',
      );
    return { chain, images: [] };
  }
  if (!task.images && !mustSee(task)) return { chain, images: [] };
  const [first, ...others] = await models.thatSee(chain);
  if (first) return { chain: [first, ...others], images: task.images ?? [] };
  if (mustSee(task)) throw new Error(await models.blindness(task.agent, chain));
  return { chain, images: [] };
}
