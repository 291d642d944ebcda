import type { App } from '../app/app.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { isParentSpent } from '../core/budget.ts';
import type { HeadlessRun } from '../entry/headless.ts';
import type { Abilities } from './abilities.ts';
import type { Context } from './host-types.ts';
import type { Sealer } from './sealing/sealer.ts';
import type { Strays } from './strays.ts';

/** What every piece of lib/host works with: dsh on one side, the plugin on the other. */
export interface Bridge {
  readonly ctx: Context;
  readonly abilities: Abilities;
  readonly app: App;
  readonly strays: Strays;
  readonly sealer: Sealer;
  readonly headless: HeadlessRun;
}

/** A profile without a preset roster exits once the parent idles. */
export const isOneShot = ({ ctx }: Bridge): boolean => !ctx.get('agentPresets');

export function isBudgetSpent({ app }: Bridge, parentId: ParentId): boolean {
  const board = app.boards.held(parentId);
  return board !== undefined && isParentSpent(board, app.settings.config, app.clock.now());
}
