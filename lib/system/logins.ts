/** The files that hold the user's logins, and which of the user's secrets a check is denied. */

import { hash } from 'node:crypto';
import { type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { entriesIn, unlessUnreadable } from './entries.ts';
import { andIncluded } from './git-includes.ts';
import { learnFile } from './known-secrets.ts';
import { namedSockets } from './named-sockets.ts';
import { isWithin, physical, physicalPath, withHome } from './paths.ts';
import { withheldVariables } from './programs.ts';

/** A key lists the places to look in: paths, and variables that hold paths. */
type Places = Readonly<Record<string, readonly string[]>>;

/** Packages are fetched with these. */
const TO_FETCH = {
  ssh: { '~': ['.ssh'], SSH_AUTH_SOCK: [''] },
  netrc: { '~': ['.netrc'], NETRC: [''] },
  git: { '~': ['.git-credentials'], 'XDG_CONFIG_HOME ~/.config': ['git/credentials'] },
  gh: { 'XDG_CONFIG_HOME ~/.config': ['gh'], GH_CONFIG_DIR: [''] },
  glab: { 'XDG_CONFIG_HOME ~/.config': ['glab-cli'], GLAB_CONFIG_DIR: [''] },
  cargo: { 'CARGO_HOME ~/.cargo': ['credentials', 'credentials.toml'] },
};

/** Git may ask a forge's own program for a password, which that keeps in the first of the `files` that it needs. */
export const FORGES = [
  { program: 'gh', files: ['hosts.yml', 'config.yml'], variable: 'GH_CONFIG_DIR' },
  { program: 'glab', files: ['config.yml', 'aliases.yml'], variable: 'GLAB_CONFIG_DIR' },
] as const;

const OTHER_LOGINS = {
  '~': [
    ...['.gnupg', '.password-store', '.1password', '.vault-token'],
    ...['.pypirc', '.gem/credentials', '.terraform.d/credentials.tfrc.json', '.jreleaser'],
    ...['.sbt/gpg', '.sbt/sonatype_credentials', '.sbt/1.0/sonatype.sbt'],
    ...['.aws/credentials', '.aws/sso', '.aws/cli', '.aws/login', '.s3cfg', '.boto'],
    ...['.azure', '.kube', '.oci', '.gemini/oauth_creds.json', '.qwen/oauth_creds.json'],
  ],
  'XDG_CONFIG_HOME ~/.config': ['gcloud', 'doctl', 'rclone'],
  'XDG_DATA_HOME ~/.local/share': ['keyrings', 'opencode/auth.json', 'uv/credentials'],
  'HF_HOME ~/.cache/huggingface': ['token', 'stored_tokens'],
  'CLAUDE_CONFIG_DIR ~/.claude': ['.credentials.json'],
  'CODEX_HOME ~/.codex': ['auth.json'],
  'DSH_HOME ~/.dsh': ['.credentials.yaml', '.env'],
  'AWS_SHARED_CREDENTIALS_FILE KUBECONFIG AZURE_CONFIG_DIR CLOUDSDK_CONFIG': [''],
  'GNUPGHOME PASSWORD_STORE_DIR UV_CREDENTIALS_DIR': [''],
};

/** Whoever reaches one of these can ask it for any password, or have it start a program that reads them. */
const KEYRINGS = {
  '~': ['.git-credential-cache', 'Library/Keychains'],
  'XDG_CACHE_HOME ~/.cache': ['git/credential'],
  XDG_RUNTIME_DIR: [
    ...['bus', 'systemd/private', 'keyring', 'gcr', 'gnupg'],
    ...['ssh-agent.socket', 'openssh_agent'],
  ],
};

const LOGINS = [...Object.values(TO_FETCH), OTHER_LOGINS, KEYRINGS];

/** Tests need these for a region or a socket, so they count only if they hold a secret. */
const SETTINGS = { '~': ['.aws/config'], 'DOCKER_CONFIG ~/.docker': ['config.json'] };

/** Test commands fetch packages with these, so they are shown without the logins that publish or that the project has no use for. */
const OF_TOOLS = {
  npm: {
    '~': ['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml'],
    'XDG_CONFIG_HOME ~/.config': ['pnpm/rc', 'pnpm/auth.ini'],
    'NPM_CONFIG_USERCONFIG npm_config_userconfig': [''],
  },
  toml: {
    'XDG_CONFIG_HOME ~/.config': ['pypoetry/auth.toml', 'pdm/config.toml'],
    '~': [
      'Library/Application Support/pypoetry/auth.toml',
      'Library/Application Support/pdm/config.toml',
    ],
    'CARGO_HOME ~/.cargo': ['config.toml', 'config'],
  },
  // In the order in which git reads them.
  git: {
    'XDG_CONFIG_HOME ~/.config': ['git/config'],
    '~': ['.gitconfig'],
    GIT_CONFIG_GLOBAL: [''],
  },
  maven: { '~': ['.m2/settings.xml', '.m2/settings-security.xml'] },
  gradle: { 'GRADLE_USER_HOME ~/.gradle': ['gradle.properties'] },
};

const REGISTRIES = [
  ...Object.values(OF_TOOLS),
  { '~': ['.config/pip/pip.conf', '.config/uv/uv.toml'] },
];

/** These say where pip and uv, Cargo and Go fetch from. */
const OF_MANAGERS = {
  python: {
    '~': ['.pip/pip.conf', 'Library/Application Support/pip/pip.conf'],
    'XDG_CONFIG_HOME ~/.config /etc': ['pip/pip.conf', 'pip.conf', 'uv/uv.toml'],
    'PIP_CONFIG_FILE UV_CONFIG_FILE': [''],
  },
  cargo: { 'CARGO_HOME ~/.cargo': ['config.toml', 'config'] },
  go: {
    '~': ['Library/Application Support/go/env'],
    'XDG_CONFIG_HOME ~/.config': ['go/env'],
    GOENV: [''],
  },
};

/** The files within those folders whose values can be told from their other words. */
const WITHIN_FOLDERS = {
  '~': ['.kube/config', '.ssh/id_rsa', '.ssh/id_ecdsa', '.ssh/id_ed25519'],
  'XDG_CONFIG_HOME ~/.config': ['gh/hosts.yml', 'gcloud/application_default_credentials.json'],
};

/** A session's sockets are there even for a host that `cron` or `su` has started without the variable. */
const foldersAt = (place: string): string =>
  process.env[place] ?? (place === 'XDG_RUNTIME_DIR' ? `/run/user/${process.getuid?.()}` : place);

const pathsIn = (table: Places): string[] =>
  Object.entries(table).flatMap(([places, names]) =>
    places
      .split(' ')
      .flatMap((place) => foldersAt(place).split(delimiter).map(withHome))
      .filter(isAbsolute)
      .flatMap((folder) => names.map((name) => join(folder, name))),
  );

const entryOf = (path: string): Stats | undefined =>
  unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));

function isStored(path: string): boolean {
  const entry = entryOf(path);
  return !!entry && (entry.isFile() || entry.isDirectory() || entry.isSocket());
}

/** By path, the part of each login that a command gets, or undefined for all of it. */
export type Logins = ReadonlyMap<string, string | undefined>;

export const loginsFor = (source: keyof typeof TO_FETCH): string[] => pathsIn(TO_FETCH[source]);

const movedSockets = (): string[] =>
  namedSockets(andIncluded(pathsIn(OF_TOOLS.git))).filter((path) => entryOf(path)?.isSocket());

export const keyrings = (): Set<string> => new Set([...pathsIn(KEYRINGS), ...movedSockets()]);

/** Whether the project fetches from this scope, from a registry of this name, or from below this address. With `tool`, whether its build names this login. */
export type IsUsed = (name: string, tool?: 'maven' | 'gradle') => boolean;

export type Tool = keyof typeof OF_TOOLS;

export const settingsOf = (tool: Tool): string[] => pathsIn(OF_TOOLS[tool]);

export const settingsOfManager = (name: keyof typeof OF_MANAGERS): string[] =>
  pathsIn(OF_MANAGERS[name]);

/** So that they are cut from the words of whoever can still read them. */
export function learnLogins(): void {
  for (const path of [...LOGINS, WITHIN_FOLDERS, SETTINGS, ...REGISTRIES].flatMap(pathsIn))
    learnFile(path);
}

/** `given` are names of variables, and paths that may begin with `~`. A key with a passphrase needs the agent. */
export function openedBy(given: readonly string[]): string[] {
  const paths = given.map((path) => resolve(homedir(), withHome(path)));
  const hasKeys = paths.includes(join(homedir(), '.ssh')) || given.includes('SSH_AUTH_SOCK');
  return hasKeys ? [...paths, ...pathsIn({ SSH_AUTH_SOCK: [''] })] : paths;
}

/** What is to be hidden of `path`, if the paths in `open` are not. */
export function closedIn(path: string, open: readonly string[]): string[] {
  if (open.some((each) => isWithin(each, path))) return [];
  if (!open.some((each) => isWithin(path, each))) return [path];
  return entriesIn(path)
    .map(({ name }) => join(path, name))
    .filter(isStored)
    .flatMap((entry) => closedIn(entry, open));
}

export function loginsBut(given: readonly string[]): string[] {
  const open = openedBy(given);
  const all = [
    ...LOGINS.flatMap(pathsIn).filter(isStored),
    ...movedSockets(),
    ...pathsIn(SETTINGS).filter(learnFile),
  ];
  return [...new Set(all)]
    .filter((path) => !all.some((each) => each !== path && isWithin(each, path)))
    .flatMap((path) => closedIn(path, open));
}

/** Its physical path, and those of the files that it links to, as a manager of dotfiles leaves them. */
export function placesOfLogin(login: string): string[] {
  const own = physical(login);
  const links = entriesIn(own)
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => physicalPath(own, name));
  return [own, ...links.filter((path) => !isWithin(own, path) && entryOf(path)?.isFile())];
}

/** Of those that stay readable too. */
export const placesOfAllLogins = (): string[] =>
  [...LOGINS, SETTINGS, ...REGISTRIES].flatMap(pathsIn).filter(isStored).flatMap(placesOfLogin);

/** These hold much else, so to name one is not to name a login. */
const IS_SHARED = /^\.(\.|config|local|cache|cargo|claude|codex|gemini|qwen|dsh)$/;

/** The word by which code would name it. */
export function mentionOf(secret: string): string {
  if (!isAbsolute(secret)) return secret;
  const [first = ''] = relative(homedir(), secret).split(sep);
  return first.startsWith('.') && !IS_SHARED.test(first)
    ? first
    : secret.split(sep).slice(-2).join('/');
}

/** What is left of that word where a name is put together, or a library finds the file: `OPENAI`, `netrc`. */
export const stemOf = (secret: string): string =>
  mentionOf(secret).replace(/^\.|(?<=^[^_]{3,})_.*(KEY|TOKEN|SECRET).*/, '');

/** Changes with the secret, and is too short to tell anything about it. */
export const stampOf = (secret: string): string =>
  hash('sha1', String(isAbsolute(secret) ? entryOf(secret)?.mtimeMs : process.env[secret])).slice(
    0,
    4,
  );

export const variablesBut = (given: readonly string[]): string[] =>
  withheldVariables().filter((name) => !given.includes(name));

export const secretsBut = (given: readonly string[]): string[] => [
  ...variablesBut(given).sort(),
  ...loginsBut(given),
];
