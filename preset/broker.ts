/** What the preset adds to an agent: tool definitions only. The `sisyphus` service holds all state. */

import type { Context } from '../lib/adapters/dsh/host-types.ts';
import { TOOLS } from '../lib/plans/tools.ts';

export const name = 'sisyphus-broker';
export const inject = ['sisyphus', 'tools', 'systemPrompt'];

export function apply(ctx: Context): void {
  ctx.sisyphus.mount(ctx, TOOLS);
}
