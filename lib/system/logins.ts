/** The files that hold the user's logins, and which of the user's secrets a check is denied. */

import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { learnFile, unlessUnreadable } from './known-secrets.ts';
import { isWithin, withHome } from './paths.ts';
import { withheldVariables } from './programs.ts';

/** Each is from the home folder, or from the folder that a variable names. */
const LOGINS: Readonly<Record<string, readonly string[]>> = {
  '~': [
    ...['.ssh', '.gnupg', '.password-store', '.netrc', '.git-credentials', '.vault-token'],
    ...['.pypirc', '.gem/credentials', '.terraform.d/credentials.tfrc.json'],
    ...['.aws/credentials', '.aws/sso', '.aws/cli', '.aws/login', '.s3cfg', '.boto'],
    ...['.azure', '.kube', '.oci', '.gemini/oauth_creds.json', '.qwen/oauth_creds.json'],
  ],
  'XDG_CONFIG_HOME ~/.config': ['git/credentials', 'gh', 'glab-cli', 'gcloud', 'doctl', 'rclone'],
  'XDG_DATA_HOME ~/.local/share': ['keyrings', 'opencode/auth.json'],
  'HF_HOME ~/.cache/huggingface': ['token', 'stored_tokens'],
  'CARGO_HOME ~/.cargo': ['credentials', 'credentials.toml'],
  'CLAUDE_CONFIG_DIR ~/.claude': ['.credentials.json'],
  'CODEX_HOME ~/.codex': ['auth.json'],
  'DSH_HOME ~/.dsh': ['.credentials.yaml', '.env'],
  'AWS_SHARED_CREDENTIALS_FILE KUBECONFIG NETRC': [''],
  'AZURE_CONFIG_DIR CLOUDSDK_CONFIG GH_CONFIG_DIR': [''],
};

/** Tests need these for a region or a socket, so they count only if they hold a secret. */
const SETTINGS = { '~': ['.aws/config'], 'DOCKER_CONFIG ~/.docker': ['config.json'] };

/** Test commands fetch packages with these, so they stay readable. */
const REGISTRIES = {
  '~': ['.npmrc', '.yarnrc.yml', '.m2/settings.xml', '.config/pip/pip.conf', '.config/uv/uv.toml'],
  'GRADLE_USER_HOME ~/.gradle': ['gradle.properties'],
};

const pathsIn = (table: typeof LOGINS): string[] =>
  Object.entries(table).flatMap(([places, names]) =>
    places
      .split(' ')
      .flatMap((place) => (process.env[place] ?? place).split(delimiter).map(withHome))
      .filter(isAbsolute)
      .flatMap((folder) => names.map((name) => join(folder, name))),
  );

function isStored(path: string): boolean {
  const entry = unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));
  return !!entry && (entry.isFile() || entry.isDirectory());
}

/** So that they are cut from the words of whoever can still read them. */
export function learnLogins(): void {
  for (const path of [LOGINS, SETTINGS, REGISTRIES].flatMap(pathsIn)) learnFile(path);
}

/** `given` are names of variables, and paths that may begin with `~`. */
export function loginsBut(given: readonly string[]): string[] {
  const open = given.map((path) => resolve(homedir(), withHome(path)));
  const all = [...pathsIn(LOGINS).filter(isStored), ...pathsIn(SETTINGS).filter(learnFile)];

  return [...new Set(all)].filter(
    (path) =>
      !all.some((each) => each !== path && isWithin(each, path)) &&
      !open.some((each) => isWithin(each, path)),
  );
}

export const variablesBut = (given: readonly string[]): string[] =>
  withheldVariables().filter((name) => !given.includes(name));

export const secretsBut = (given: readonly string[]): string[] => [
  ...variablesBut(given).sort(),
  ...loginsBut(given),
];
