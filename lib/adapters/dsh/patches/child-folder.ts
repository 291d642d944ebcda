import type { Context } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

type Create = Context['agents']['create'];

/**
 * A child's folder and the root of its sandbox both come from its session, which the host always gives
 * the parent's folder. `folderOf` names another for the child that holds a ticket.
 */
export function startChildrenIn(
  ctx: Context,
  folderOf: (ticket: string) => string | undefined,
): Undo {
  return patchMethod(ctx.agents, 'create', (create: Create, options: Parameters<Create>[0]) => {
    const ticket = options.agentOptions?.sisyphusTicket;
    const cwd = ticket && folderOf(ticket);
    return create(cwd ? { ...options, meta: { ...options.meta, cwd } } : options);
  });
}
