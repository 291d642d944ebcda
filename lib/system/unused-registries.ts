/** A user's settings hold the logins of all their registries, perhaps of several employers. A project gets those that it names. */

import { basename } from 'node:path';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { parse as parseYaml, stringify as toYaml } from 'yaml';
import { isRecord } from '../core/records.ts';
import { textOfFile } from './entries.ts';
import { namedByGradle } from './gradle-logins.ts';
import { type IsUsed, settingsOf } from './logins.ts';
import { namedByMaven } from './maven-logins.ts';
import { filesNear } from './nearby-files.ts';
import { literally } from './secrets.ts';

const NAMES_REGISTRIES =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-.*\.yaml|\.(npm|yarn)rc(\.yml)?|.*\.(toml|lock))$/;
/** As Yarn reads its settings. */
const AS_TEXT = { schema: 'failsafe' } as const;
const DEFAULT_REGISTRY = /^\uFEFF?(registry[ =]|npmRegistryServer|replace-with).*/gm;
const SCOPE_IN_RC = /@([\w.-]+):registry\W+(\S+)/g;
const LOGIN_IN_RC = /"?\/\/\S+:_(authToken|auth|password)\b(?!.*\$\{).*/g;
const IS_OF_SCOPES = /^(npmScopes|scopes)$/;
const IS_OF_REGISTRIES = /^(npmRegistries|registries|http-basic)$/;
const IS_SECRET = /(token|password|ident)$/i;
/** With its port and path, since one host may serve many registries, each with a token of its own. */
const ADDRESS = /(?<=\/\/(?:[^\s/]*@)?)[\w.-]+(?![^\s/]*@)(:\d+)?(\/[^\s/:"]+)*/g;
const USUAL_PORT = /:(443|80)\b/g;

/** A file that its tool cannot read gives that tool no login, and the tool says what is wrong with it. */
function dataOf(path: string, text: string): unknown {
  try {
    return path.endsWith('.yml')
      ? parseYaml(text, { ...AS_TEXT, logLevel: 'error' })
      : parseToml(text.trimStart());
  } catch {
    return undefined;
  }
}

/** Each scope that the user's settings lead to a registry, with its address. */
function routesIn(path: string): string[][] {
  const text = textOfFile(path);
  const data = path.endsWith('.yml') && dataOf(path, text);
  const scopes = isRecord(data) && isRecord(data.npmScopes) ? Object.entries(data.npmScopes) : [];
  return [
    ...[...text.matchAll(SCOPE_IN_RC)].map((match) => match.slice(1)),
    ...scopes.map(([scope, entry]) => [scope, isRecord(entry) ? `${entry.npmRegistryServer}` : '']),
  ];
}

const hasWord = (text: string, word: string): boolean =>
  new RegExp(`(?<![\\w.-])${literally(word)}(?![\\w.-]|:\\d)`, 'i').test(text);

function wordsOf(files: readonly string[]): string {
  const own = files
    .filter((path) => NAMES_REGISTRIES.test(basename(path)))
    .map(textOfFile)
    .join('\n');
  return [
    own,
    ...settingsOf('npm')
      .flatMap(routesIn)
      .flatMap(([scope = '', address = '']) => (own.includes(`@${scope}/`) ? address : [])),
    ...[...settingsOf('npm'), ...settingsOf('toml')].flatMap(
      (path) => textOfFile(path).match(DEFAULT_REGISTRY) ?? [],
    ),
    ...Object.entries(process.env).flatMap(([name, value = '']) =>
      /registry(_server)?$/i.test(name) ? value : [],
    ),
  ].join('\n');
}

function namedByManifests(files: readonly string[]): IsUsed {
  const words = wordsOf(files).replace(USUAL_PORT, '');
  return (name) => hasWord(words, name.replace(USUAL_PORT, ''));
}

/** By the user's own files in `root`, for a command in its `directory`. They are read only if there is a login to ask about. */
export function registriesOf(root: string, directory = root): IsUsed {
  const readers = { any: namedByManifests, maven: namedByMaven, gradle: namedByGradle };
  const known: Partial<Record<keyof typeof readers, IsUsed>> = {};
  return (name, tool) => {
    const kind = tool ?? 'any';
    known[kind] ??= readers[kind](filesNear(root, directory));
    return known[kind](name);
  };
}

/** The address stays, or the manager would ask the public registry for a private name. */
function signedOut(entry: unknown): unknown {
  if (typeof entry === 'string') return entry.replace(/(?<=\/\/)[^\s/]*@/, '');
  if (!isRecord(entry)) return entry;
  const kept = Object.entries(entry).filter(
    ([key, value]) => !IS_SECRET.test(key) || /^$|\$\{/.test(String(value)),
  );
  return Object.fromEntries(kept);
}

function withoutUnused(value: unknown, isUsed: IsUsed, table = ''): unknown {
  if (!isRecord(value)) return value;
  const cut = (key: string, entry: unknown): unknown => {
    const isScope = IS_OF_SCOPES.test(table);
    if (!isScope && !IS_OF_REGISTRIES.test(table)) return withoutUnused(entry, isUsed, key);
    const name = key.match(ADDRESS)?.[0] ?? key;
    const names = isScope
      ? [name.replace(/^@?/, '@')]
      : [name, ...(JSON.stringify(entry).match(ADDRESS) ?? [])];
    return names.some((each) => isUsed(each)) ? entry : signedOut(entry);
  };
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, cut(key, entry)]));
}

/** For the settings of Node's managers, Poetry and Cargo. */
export function withoutUnusedLogins(text: string, isUsed: IsUsed, path: string): string {
  if (!/\.(yml|toml)$|[\\/]config$/.test(path))
    return text.replace(LOGIN_IN_RC, (line) =>
      isUsed(line.match(ADDRESS)?.[0] ?? line) ? line : '',
    );
  const data = dataOf(path, text);
  const rest = withoutUnused(data, isUsed);
  if (JSON.stringify(rest) === JSON.stringify(data)) return text;
  return path.endsWith('.yml') ? toYaml(rest, AS_TEXT) : toToml(rest);
}
