/** Whether this host can run the plugin, judged by what it offers and never by its version. */

import { type Generation, offers } from './generation.ts';
import { activationHost } from './generations/activation.ts';
import { followupHost } from './generations/followup.ts';
import { messagingHost } from './generations/messaging.ts';
import type { Context } from './host-types.ts';

const TESTED_HOSTS = '0.1.0-rc.8, 0.1.5-rc.1 and 0.2.1-rc.2';

/** Each service that the plugin needs, with the methods that every generation must have. */
const NEEDS = {
  agents: ['get', 'list'],
  llm: ['listProviders', 'listModels', 'resolveModelInfo'],
  sandboxPolicy: ['resolve'],
  sessionQuery: ['readSession'],
  sessions: ['flush'],
  settings: [],
  shell: ['resolve'],
  subagents: [],
  systemPrompt: ['section', 'variable'],
  tools: ['register', 'restrict', 'guard', 'get', 'execute'],
} as const;

export const SERVICES = Object.keys(NEEDS);

export const missingServices = (ctx: Context): string[] =>
  SERVICES.filter((name) => !ctx.get(name)).map((name) => `the ${name} service`);

/** The version only adorns a message that must get out regardless. */
const hostVersion = (): Promise<string> =>
  import('@deepseek-ai/dsh-llm')
    .then(({ APP_IDENTITY }) => APP_IDENTITY.version)
    .catch(() => 'of unknown version');

export const unsupported = async (missing: readonly string[]): Promise<string> =>
  `This host (dsh ${await hostVersion()}) lacks ${missing.join(', ')}. ` +
  `The supported hosts are ${TESTED_HOSTS}; use one of them, or update dsh-sisyphus.`;

export async function chooseGeneration(ctx: Context): Promise<Generation> {
  const missing = Object.entries(NEEDS).flatMap(([name, methods]) =>
    methods
      .filter((method) => !offers<Record<string, unknown>>(ctx.get(name), method))
      .map((method) => `${name}.${method}`),
  );
  const generation = activationHost(ctx) ?? messagingHost(ctx) ?? followupHost(ctx);
  if (!generation) missing.push('a known set of subagent, shell and settings calls');
  if (!generation || missing.length > 0) throw new Error(await unsupported(missing));
  return generation;
}
