/** The `forge` settings, with the secrets from the environment. */

import { isAbsolute } from 'node:path';
import type { Config } from '../contract/settings.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { withHome } from '../system/paths.ts';

export interface ForgeSettings {
  readonly api: string;
  readonly isGitea: boolean;
  readonly listen?: { readonly host: string; readonly port: number };
  /** Logins and repositories are in lower case, since forges ignore theirs. */
  readonly user: string;
  readonly allow: readonly string[];
  readonly repositories: ReadonlyMap<string, string>;
  readonly token: string;
  readonly secret: string;
}

const refuse = (problem: string): never => {
  throw new Refusal('bad_config', `${problem}. See docs/reference/forge.md.`);
};

function addressOf(listen: string): ForgeSettings['listen'] {
  const [, host, port] = /^(?:\[?(.*?)\]?:)?(\d+)$/.exec(listen) ?? [];
  if (!(Number(port) >= 1 && Number(port) <= 65_535))
    refuse(`forge.listen is ${quote(listen)}. Give a port, or host:port`);
  return { host: host || '127.0.0.1', port: Number(port) };
}

function repositoryOf([name, given]: [string, string]): [string, string] {
  const workspace = withHome(given);
  if (!/^[\w.-]+\/(?!\.+$)[\w.-]+$/.test(name))
    refuse(`forge.repositories holds ${quote(name)}. Write owner/name`);
  if (!isAbsolute(workspace)) refuse(`forge.repositories.${name} must be an absolute path`);
  return [name.toLowerCase(), workspace];
}

const loginOf = (name: string): string => name.replace(/^@/, '').toLowerCase();

export function forgeSettingsOf({ forge }: Config, env: NodeJS.ProcessEnv): ForgeSettings {
  const need = (key: string): never => refuse(`forge.${key} is not set`);
  const { api = need('api'), user = need('user'), allow = need('allow'), listen } = forge;
  const { repositories = need('repositories') } = forge;
  const url = URL.parse(api);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    refuse('forge.api must be an http or https address, with no login in it');
  const secretIn = (name: string): string =>
    env[name]?.trim() || refuse(`${name} is not set. Start the host with it`);
  return {
    api: api.replace(/\/+$/, ''),
    isGitea: /\/api\/v1\/*$/.test(api),
    listen: listen ? addressOf(listen) : undefined,
    user: loginOf(user),
    allow: allow.map(loginOf),
    repositories: new Map(Object.entries(repositories).map(repositoryOf)),
    token: secretIn('SISYPHUS_FORGE_TOKEN'),
    secret: listen ? secretIn('SISYPHUS_FORGE_SECRET') : (env.SISYPHUS_FORGE_SECRET ?? ''),
  };
}
