import { sep } from 'node:path';
import { openTasks } from '../core/model/board.ts';
import { isUsingTree } from '../core/model/isolation.ts';
import type { Services } from './job.ts';

/** A writer that is at work in this repository itself, in any session of any host, or still stopping. */
export function writerInPlace(
  { boards, ledger, mergeQueues }: Services,
  root: string,
): { readonly id: string } | undefined {
  const isWithin = (workspace = ''): boolean => `${workspace}${sep}`.startsWith(`${root}${sep}`);
  const ofOtherHosts = ledger
    .owned()
    .flatMap(({ id }) => (!boards.held(id) && boards.peek(id)) || []);
  return (
    [...boards.allHeld(), ...ofOtherHosts]
      .filter(({ head }) => isWithin(head.workspace))
      .flatMap(openTasks)
      .find(isUsingTree) ??
    mergeQueues.runsInPlace.values().find(({ workspace }) => isWithin(workspace))
  );
}
