import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt';
import { offers } from '../abilities/offers.ts';
import type { Agent, Context } from '../host-types.ts';
import { withoutTeamPrompt } from '../tools/bundles.ts';
import { patchMethod, type Undo } from './method.ts';

type Refresh = (assembly: PromptAssembly, context?: { agent?: Agent }) => PromptAssembly;

/**
 * Agent Teams tells each session that it leads a team. Host 0.2.1 puts that line back just before a
 * request, after the listeners that can take it out have run.
 */
export function keepTeamContextFrom(
  ctx: Context,
  isOurs: (agent: Agent | undefined) => boolean,
): Undo {
  const service: object = ctx.systemPrompt;
  if (!offers<{ refreshContext: Refresh }>(service, 'refreshContext')) return () => {};
  return patchMethod(service, 'refreshContext', (refresh: Refresh, ...args: Parameters<Refresh>) =>
    isOurs(args[1]?.agent) ? withoutTeamPrompt(refresh(...args)) : refresh(...args),
  );
}
