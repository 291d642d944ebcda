/** Hosts that resume a child with `followup`: 0.1.0 and 0.1.1. */

import { serveOnConnection } from '../channel.ts';
import { type Generation, offers, runningIds } from '../generation.ts';
import type { Context } from '../host-types.ts';
import { addPresetRoot } from '../patches/preset-root.ts';
import { namespaceStore } from '../settings-stores.ts';

/** What this generation and the next have in common. */
export function continuableHost(ctx: Context): Omit<Generation, 'resume' | 'serve'> | undefined {
  const fits =
    offers<Context['subagents']>(ctx.subagents, 'startContinuable') &&
    offers<Context['settings']>(ctx.settings, 'register') &&
    offers<Context['shell']>(ctx.shell, 'run');
  if (!fits) return undefined;
  return {
    start: ({ label, signal, cwd: _, ...request }) =>
      ctx.subagents.startContinuable({ provider: 'spawn', label, signal, request }),
    childCap: () => Number.POSITIVE_INFINITY,
    source: (source) => source,
    runningJobs: (agent) => runningIds(ctx.get('jobs')?.list(agent)),
    runShell: (spec) => ctx.shell.run(spec),
    installPreset: addPresetRoot,
    settingsStore: (_home, onChange) => namespaceStore(ctx, onChange),
  };
}

export function followupHost(ctx: Context): Generation | undefined {
  const common = continuableHost(ctx);
  if (!common || !offers<Context['subagents']>(ctx.subagents, 'followup')) return undefined;
  return {
    ...common,
    resume: ({ parent, childId, content, source, signal }) =>
      ctx.subagents.followup(parent, childId, content, { source, signal }),
    serve: serveOnConnection,
  };
}
