import { existsSync } from 'node:fs';
import type { Agent, Context } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

type Ensure = (agent: Agent, signal?: AbortSignal) => Promise<string>;

/**
 * Host 0.2.1 fails the turn of an agent whose folder is gone, before any listener sees its message, and
 * a finished task has given its checkout back. `standInFor` names a folder for such an agent.
 */
export function allowMissingFolder(
  ctx: Context,
  standInFor: (agent: Agent) => string | undefined,
): Undo {
  const directories: { ensure: Ensure } = ctx.get('workingDirectory');
  return patchMethod(directories, 'ensure', (ensure: Ensure, agent: Agent, signal?: AbortSignal) =>
    ensure(agent, signal).catch((error: unknown) => {
      const isGone = !signal?.aborted && !existsSync(agent.session.header.cwd ?? '.');
      const standIn = isGone && standInFor(agent);
      if (standIn) return standIn;
      throw error;
    }),
  );
}
