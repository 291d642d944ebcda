/** The `Runners` port: any agent that speaks ACP. */

import type { Prompts } from '../../config/prompts.ts';
import type { RunnerDefinition } from '../../config/runners.ts';
import { runnerNamed } from '../../config/runners.ts';
import type { Settings } from '../../config/settings.ts';
import { untilAborted } from '../../core/abort.ts';
import type { Runners } from '../../engine/job.ts';
import type { AgentMeans } from './agent.ts';
import { Agent } from './agent.ts';
import { AcpRun } from './run.ts';
import { explain, openSession } from './session.ts';

const CHECK_MS = 60_000;

export const acpRunners = (means: AgentMeans, settings: Settings, prompts: Prompts): Runners => ({
  async require(name) {
    runnerNamed(settings.config, name);
    await means.confiner.require();
  },
  start: (job, observer) => new AcpRun(means, job, observer, prompts.forChild(job.task)),
});

/** Opens a session, and asks its model nothing. Resolves to the agent's version, and rejects with what is wrong. */
export async function tryRunner(
  means: AgentMeans,
  runner: RunnerDefinition,
  directory: string,
): Promise<string | undefined> {
  const agent = await Agent.start(
    means,
    { runner, directory, mayWrite: false },
    { update: () => {}, permit: () => ({ outcome: { outcome: 'cancelled' } }) },
  );
  const late = AbortSignal.timeout(CHECK_MS);
  try {
    return (await untilAborted(openSession(agent, { cwd: directory, mcpServers: [] }), late))
      .version;
  } catch (error) {
    throw new Error(
      late.aborted
        ? agent.account(`did not open a session within ${CHECK_MS / 1000} s`)
        : explain(agent, error).reason,
    );
  } finally {
    await agent.end();
  }
}
