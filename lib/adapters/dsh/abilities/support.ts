/** Whether this host can run the plugin, judged by what it offers and never by its version. */

import type { Context } from '../host-types.ts';
import { type Abilities, detectAbilities } from './detect.ts';
import { offers } from './offers.ts';

const TESTED_HOSTS = '0.1.0-rc.8, 0.1.5-rc.1 and 0.2.1-rc.2';

/** Each service that the plugin needs, with the methods that every host must have. */
const NEEDS = {
  agents: ['get', 'list', 'create'],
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

export async function requireAbilities(ctx: Context): Promise<Abilities> {
  const missing = Object.entries(NEEDS).flatMap(([name, methods]) =>
    methods
      .filter((method) => !offers<Record<string, unknown>>(ctx.get(name), method))
      .map((method) => `${name}.${method}`),
  );
  const abilities = detectAbilities(ctx);
  if ('lacks' in abilities) throw new Error(await unsupported([...missing, ...abilities.lacks]));
  if (missing.length > 0) throw new Error(await unsupported(missing));
  return abilities;
}
