/** Which writers get a checkout of their own. */

import { readProject } from '../../config/project.ts';
import type { TaskSpec } from '../../core/model/spec.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { deniedPattern } from '../../workspace/denied-commands.ts';
import type { Call } from '../call.ts';

/** A writer with no check, review or `writes` gives nothing to hold its change to, so it works in place. */
export async function isolationFor(
  call: Call,
  { access, gates, writes }: Pick<TaskSpec, 'access' | 'gates' | 'writes'>,
): Promise<Pick<TaskSpec, 'isolated' | 'setup'>> {
  if (access === 'read') return {};
  const { workspace } = call.parent;
  const root = await call.repositories.rootOf(workspace);
  const { isolation, setup, deniedCommands } = {
    ...call.settings.config,
    ...readProject(workspace, root),
  };
  const isGated = gates.check !== undefined || gates.review !== 'none' || writes !== undefined;
  if (!root || !isGated || isolation === 'off') return {};
  if (!setup) return { isolated: true };
  const denied = deniedPattern(setup, deniedCommands);
  if (denied) {
    throw new Refusal(
      'not_allowed',
      `The setup command runs ${quote(denied)}, which deniedCommands forbids. Tell the user.`,
    );
  }
  await call.parent.vetCommand(setup, call.signal, 'setup command');
  return { isolated: true, setup };
}
