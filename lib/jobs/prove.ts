import type { Command } from '../core/draft.ts';
import { sinceWork } from '../core/model/gates.ts';
import { attemptOf } from '../core/model/task.ts';
import { endProof } from '../core/stages/prove.ts';
import type { Work } from '../engine/job.ts';
import { treeOf } from '../workspace/marks.ts';
import { changeOf, openRepository } from './checkout.ts';
import { withinBudget } from './command.ts';
import { proofFor } from './proof.ts';

/** Waits for the runs that began with the check. After a restart it begins them again. */
export const proveChange: Work = (job) =>
  withinBudget(job, async (): Promise<Command | undefined> => {
    const { base, tip } = changeOf(job.task);
    const { onto = treeOf(base), tree = tip } =
      sinceWork(attemptOf(job.task), 'check')?.evidence ?? {};
    const proven = await proofFor(job, await openRepository(job), { onto, tree });
    return proven && ((draft) => endProof(draft, job.ref, proven));
  });
