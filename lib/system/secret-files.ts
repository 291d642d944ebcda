/** Tells which files outside a project hold secrets, and what may be shown of them. */

import { type Dirent, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesIn, textOfFile } from './entries.ts';
import {
  hasRandomSecret,
  hasSecrets,
  isFileOfSecrets,
  withoutItsSecrets,
} from './known-secrets.ts';
import { physicalPath } from './paths.ts';

/** Besides those that any project may have. */
const MAY_HOLD_SECRETS =
  /\/(id_(rsa|dsa|ecdsa|ed25519)[\w-]*|[\w-]+[_-]key|[^/]*(service.?account|adminsdk|client_secret)[^/]*\.json|database\.ya?ml|wp-config\.php|local_settings\.py|\.(netrc|my\.cnf))$/i;
const STARTS_SHELL =
  /\/(\.?(z?profile|(ba|z)sh(rc|env|_(?!history)\w+))([._-]\w+)?|\.(exports|extra|aliases|localrc)|\.(\w+rc|profile)\.d\/[^/]+|fish\/(conf\.d\/)?[^/]+\.fish|[^/]+\.zsh)$/;
/** As in `mysql -pWORD` or `sshpass -p WORD`. No script needs an alias. */
const ALIAS =
  /^[ \t]*alias \S+=(['"]).*(sql|mariadb|pass|mongo|redis|curl).* -(p|a|u|-pass).*\1[ \t]*$/gm;
/** No name or shape marks the secrets in these. */
const IS_SECRET = /\/\.(pgpass|(ba|z)sh_history)$/;
const IS_FIXTURE = /\/(tests?|testdata|fixtures?|examples?)\/.*(\.pem|key|id_\w+)$/;

/** A linked package is built into such files. */
const IS_BUILT = /\.([cm]?[jt]s|map|css|html|lock|log)$|-lock\./;
const SOUNDS_PRIVATE = /priv|key|secret|cred|cert|auth|token|conf|settings|local\b/i;
/** From the home. */
const IS_OF_TOOL =
  /\.(json|ya?ml|toml|ini|conf|cfg|properties)$|(rc|config|auth|token|credentials)$|^\/\.(config\/)?[^/]+$/i;
/** Packages are fetched with what these hold, and commands get them without the logins of other projects. */
const IS_OF_FETCHING =
  /^\/\.(config\/|local\/share\/)?(git|p?npm|yarn|bun|pip|uv|pypoetry|pdm|cargo|go|m2|gradle)(rc|config)?\b/i;

/** A hook that deploys may hold a password in any form. */
function privateIn(git: string): string[] {
  const [config, hooks] = [join(git, 'config'), join(git, 'hooks')];
  const hasHook = entriesIn(hooks).some((each) => each.isFile() && !each.name.endsWith('.sample'));
  const isOwnFolder = hasHook && physicalPath(git, 'hooks') === hooks;
  return [
    ...(hasSecrets(config) ? [config] : []),
    ...(isOwnFolder ? [hooks] : []),
    ...ofSubmodules(join(git, 'modules')),
  ];
}

/** A submodule's name may have slashes. */
const ofSubmodules = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [];
    return existsSync(join(path, 'config')) ? privateIn(path) : ofSubmodules(path);
  });

const hasLoginInAlias = (path: string): boolean =>
  STARTS_SHELL.test(path) && textOfFile(path).search(ALIAS) >= 0;

/** The paths that a `.gitignore` in `folder` names outright, and as bare names those that count at any depth. */
export const namedAsIgnored = (folder: string): string[] =>
  (
    textOfFile(join(folder, '.gitignore')).match(/(?<=^\uFEFF?(\*\*\/)?)[\w./-]*\w(?=\/?\s*$)/gm) ??
    []
  ).map((line) => (line.includes('/') ? join(folder, line) : line));

export const isOfTool = (path: string, home: string): boolean => path.startsWith(`${home}/.`);

export interface Surroundings {
  readonly home: string;
  /** See `namedAsIgnored`. */
  readonly ignored: ReadonlySet<string>;
  isCopyOfSettings(path: string): boolean;
}

/** Under any name, users keep secrets in what they have git ignore, and tools in their settings. */
function isPrivate(path: string, { home, ignored }: Surroundings): boolean {
  const isIgnored = (each: string): boolean => ignored.has(each) || ignored.has(basename(each));
  const isTelling = (each: string): boolean => SOUNDS_PRIVATE.test(basename(each));
  if (isIgnored(dirname(path)) && isTelling(dirname(path))) return true;
  if (isIgnored(path)) return isTelling(path) || !IS_BUILT.test(path);
  const inHome = isOfTool(path, home) ? path.slice(home.length) : '';
  const isSetting = IS_OF_TOOL.test(inHome);
  return isSetting && !IS_OF_FETCHING.test(inHome) && basename(path) !== 'package.json';
}

export function secretsAt(path: string, entry: Dirent, surroundings: Surroundings): string[] {
  if (entry.isDirectory()) return entry.name.endsWith('.git') ? privateIn(path) : [];
  const isNamedSo =
    isFileOfSecrets(path) ||
    MAY_HOLD_SECRETS.test(path) ||
    STARTS_SHELL.test(path) ||
    surroundings.isCopyOfSettings(path);
  const holdsOne = isNamedSo
    ? !IS_FIXTURE.test(path) && (hasSecrets(path) || hasLoginInAlias(path))
    : isPrivate(path, surroundings) && hasRandomSecret(path);
  return holdsOne || IS_SECRET.test(path) ? [path] : [];
}

/** A shell's start-up file also sets the PATH, so it is shown without its secrets. Undefined for any other. */
export const shownOf = (path: string): string | undefined =>
  STARTS_SHELL.test(path) ? withoutItsSecrets(textOfFile(path)).replace(ALIAS, ':') : undefined;
