/** Hosts that start a child as an activation: 0.2.1. */

import { serveBehindLogin } from '../channel.ts';
import { type ChildStart, type Generation, offers, runningIds } from '../generation.ts';
import type { Context, MessageSource, ShellExecSpec, ShellRunResult } from '../host-types.ts';
import { registerPreset } from '../presets.ts';
import { fileStore } from '../settings-stores.ts';
import { type Messaging, resumeBy } from './messaging.ts';

interface Activations extends Messaging {
  readonly config?: { readonly maxActiveSubagents?: { get(): number } };
  startActivation(spec: {
    provider: string;
    label: string;
    delivery: 'caller';
    signal: AbortSignal;
    request: Omit<ChildStart, 'label' | 'signal'>;
  }): Promise<unknown>;
}

interface Jobs {
  list(sessionId: string): { id: string; status: string }[];
}

interface ExecutingShell {
  execute(spec: ShellExecSpec): Promise<{ result(): Promise<ShellRunResult> }>;
}

export function activationHost(ctx: Context): Generation | undefined {
  const subagents: object = ctx.subagents;
  const shell: object = ctx.shell;
  const fits =
    offers<Activations>(subagents, 'startActivation', 'sendMessage') &&
    offers<ExecutingShell>(shell, 'execute');
  if (!fits) return undefined;
  return {
    // `caller` stops the host from sending the parent a settlement notice of its own.
    start: ({ label, signal, ...request }) =>
      subagents.startActivation({
        ...{ provider: 'spawn', label, delivery: 'caller', signal },
        request,
      }),
    resume: resumeBy(subagents),
    childCap: () => subagents.config?.maxActiveSubagents?.get() ?? Number.POSITIVE_INFINITY,
    // This session format names a plugin in the kind, which the older typings cannot express.
    source: ({ plugin, ...rest }) =>
      ({ ...rest, kind: `plugin:${plugin}` }) as unknown as MessageSource,
    runningJobs({ id }) {
      const jobs: object | undefined = ctx.get('jobs');
      return offers<Jobs>(jobs, 'list') ? runningIds(jobs.list(id)) : [];
    },
    runShell: async (spec) => (await shell.execute(spec)).result(),
    installPreset: registerPreset,
    serve: serveBehindLogin,
    settingsStore: fileStore,
  };
}
