import type { App } from '../../app/app.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { isParentSpent } from '../../core/budget.ts';
import type { HeadlessRun } from '../cli/headless.ts';
import type { Sealer } from '../sandbox/sealing/sealer.ts';
import type { Strays } from '../sandbox/strays.ts';
import type { Abilities } from './abilities/detect.ts';
import type { Context } from './host-types.ts';

/** What every part of this adapter works with: dsh on one side, the plugin on the other. */
export interface Bridge {
  readonly ctx: Context;
  readonly abilities: Abilities;
  readonly app: App;
  readonly strays: Strays;
  readonly sealer: Sealer;
  readonly headless: HeadlessRun;
}

/**
 * Whether the host exits once the parent idles. After 0.2.3 the headless profile has a preset roster
 * too. Its sandbox policy waits for `headlessStartup`, so that service is there before we load.
 */
export const isOneShot = ({ ctx }: Bridge): boolean =>
  ctx.get('headlessStartup') !== undefined || !ctx.get('agentPresets');

export function isBudgetSpent({ app }: Bridge, parentId: ParentId): boolean {
  const board = app.boards.held(parentId);
  return board !== undefined && isParentSpent(board, app.settings.config, app.clock.now());
}
