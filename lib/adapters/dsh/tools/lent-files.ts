/** The host's file tools work outside a checkout's overlays, so they get copies of the lent files that they name. */

import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { physicalPath, slashedPath } from '../../../system/paths.ts';
import type { Bridge } from '../bridge.ts';
import type { Agent, ToolExecution } from '../host-types.ts';
import { actionsOf, argument } from './guard.ts';
import { isKnown } from './names.ts';

/** These start programs in a way that passes the overlays by, and may read any file. So may an unknown tool. */
const READS_ANYTHING = ['lsp', 'terminal_open'];

export async function bringLentFiles(
  bridge: Bridge,
  exec: ToolExecution,
  agent: Agent,
): Promise<void> {
  const directory = physicalPath(process.cwd(), agent.session.header.cwd ?? '.');
  const checkout = bridge.app.checkouts.holding(directory);
  if (!checkout || checkout.loans.isEmpty) return;
  const below = exec.name === 'glob' ? picomatch.scan(argument(exec, 'pattern') ?? '').base : '';
  const named = actionsOf(bridge, exec, agent).flatMap((action) =>
    'path' in action ? [slashedPath(checkout.root, resolve(directory, action.path, below))] : [],
  );
  const needsAll = READS_ANYTHING.includes(exec.name) || !isKnown(exec.name);
  for (const path of needsAll ? checkout.loans.paths : named) await checkout.bring(path);
}
