/** Tools cannot work without their settings, which may also hold a login that publishes, pushes or is for other projects. Commands find them without that. */

import { dirname, isAbsolute, join, parse } from 'node:path';
import { textOfFile } from './entries.ts';
import { andIncluded } from './git-includes.ts';
import { withoutUnusedOfGradle } from './gradle-logins.ts';
import { type IsUsed, loginsFor, openedBy, settingsOf, type Tool } from './logins.ts';
import { withoutUnusedOfMaven } from './maven-logins.ts';
import { isWithin, physical, withHome } from './paths.ts';
import { literally } from './secrets.ts';
import { withoutUnusedLogins } from './unused-registries.ts';

const OF_NPMJS =
  /"?\/\/registry\.(npmjs\.org|yarnpkg\.com)\/?:_(?!.*\$\{).*|\bnpm_[A-Za-z\d]{36}|^(?<!npmRegistryServer[\s\S]*)npmAuthToken:(?!.*\$\{|[\s\S]*npmRegistryServer).*/gm;
/** Yarn's entry for that registry. */
const UNDER_NPMJS = /^( +)\S*registry\.(npmjs\.org|yarnpkg\.com)\S*:[ \r]*(\n\1 .*\r?)+/gm;
/** It goes to the default registry. */
const UNSCOPED = /^\s*_(authToken|auth|password) *=(?!.*\$\{).*/gm;
const HAS_OWN_REGISTRY = /^\s*registry *=(?!.*registry\.(npmjs\.org|yarnpkg\.com))/m;
/** A login in an address, or a header. A wrong one would fail even a public fetch, so these go whole. */
const SENT_BY_GIT =
  /(?<=https?:\/\/)([^\s/@:]*:[^\s/@]+|[^\s/@:]{20,})@|^[ \t]*extraheader[ \t]*=(.*\\\r?\n)*.*/gim;
/** A helper may also name a command or a variable that has the password. */
const OF_GIT = /(?<=(token|pass(word)?|secret|api-?key) {0,9}= {0,9}\\?["']?)[^\s"'\\;$`]+/gi;
const OF_GRADLE =
  /^([\uFEFF \t]*[^\s=:]*(sign|sonatype|ossrh|central|publish|gpg|(store|key)_?pass)[^\s=:]*(?<=(password|passphrase|key|secret|token))[ \t]*[=:])(.*\\\r?\n)*.*/gim;
/** Poetry's and PDM's for uploads, and Cargo's for crates.io. */
const OF_TOML =
  /(?<=\[(pypi-token\][^[]{0,2000}|(http-basic\.(test-?)?pypi|registry|repository\.[^\]]+)\][^[]{0,2000}(token|password) *)= *["'])[^"'\n]+/g;
const NAMED_STORE = /\bstore +--file[= ]+\\?["']?([^\s"'\\]+)/g;
const SERVER = /<server>[\s\S]*?<\/server>/g;
const PASSPHRASE = /(?<=<gpg\.passphrase>)[^<]+/g;
const SOURCE = /<(mirror|repository|pluginRepository)>[\s\S]*?<\/\1>/g;

/** A server whose id a mirror or a repository of the user's own has too is one to fetch from. */
function withoutPublishingServers(text: string): string {
  const own = (text.match(SOURCE) ?? []).filter((each) => !/maven\.(apache\.)?org/.test(each));
  const publishes = (server: string): boolean => {
    const id = /<id>(maven-?)?(ossrh|central|sonatype|gpg|apache\.)[^<]*<\/id>/i.exec(server)?.[0];
    return !!id && !own.some((source) => source.includes(id));
  };
  return text.replace(SERVER, (server) => (publishes(server) ? '' : server));
}

export const withoutGitsLogins = (text: string): string =>
  text.replace(SENT_BY_GIT, '').replace(OF_GIT, 'withheld');

function withoutNpmjs(text: string): string {
  const rest = text
    .replace(OF_NPMJS, '')
    .replace(UNDER_NPMJS, (entry) =>
      entry.replace(/(?<=npmAuth(Token|Ident):)(?!.*\$\{).*/g, ' ""'),
    );
  return HAS_OWN_REGISTRY.test(text) ? rest : rest.replace(UNSCOPED, '');
}

type Cut = (text: string, isUsed: IsUsed, path: string) => string;

const CUTS: readonly (readonly [Tool, ...Cut[]])[] = [
  ['npm', withoutNpmjs, withoutUnusedLogins],
  ['git', withoutGitsLogins],
  ['gradle', (text) => text.replace(OF_GRADLE, '$1withheld'), withoutUnusedOfGradle],
  ['toml', (text) => text.replace(OF_TOML, 'withheld'), withoutUnusedLogins],
  [
    'maven',
    (text) => withoutPublishingServers(text).replace(PASSPHRASE, 'withheld'),
    withoutUnusedOfMaven,
  ],
];

/** With the files that git's include. */
export const allSettingsOf = (tool: Tool): string[] =>
  tool === 'git' ? andIncluded(settingsOf(tool)) : settingsOf(tool);

const namedStores = (): string[] =>
  allSettingsOf('git')
    .flatMap((path) => [...textOfFile(path).matchAll(NAMED_STORE)])
    .map(([, name = '']) => withHome(name.replace(/^\$\{?HOME\}?/, '~')))
    .filter(isAbsolute);

/** The files in which git keeps passwords. */
export const storesOfGit = (): string[] => [...loginsFor('git'), ...namedStores()];

/** Tells a file such as `.npmrc-work` or `settings.xml.bak`, which no tool reads unless it is asked to. */
export function copiesOfSettings(): (path: string) => boolean {
  const usual = [
    ...CUTS.flatMap(([tool]) => allSettingsOf(tool)),
    ...storesOfGit(),
    ...loginsFor('cargo'),
  ];
  const inUse = new Set(usual.map(physical));
  const stems = usual.map((path) => join(physical(dirname(path)), parse(path).name));
  // The `npmrc` program keeps its profiles in `.npmrcs`.
  const isCopy = new RegExp(`^(${stems.map(literally).join('|')})((?<=npmrc)s/)?[^/]*$`);
  return (path) => isCopy.test(path) && !inUse.has(physical(path));
}

/** By physical path, what is shown of each that holds such a login. `given` is as for logins. */
export function settingsBut(given: readonly string[], isUsed: IsUsed): Map<string, string> {
  const [open, shown] = [openedBy(given).map(physical), new Map<string, string>()];
  const show = (paths: readonly string[], cuts: readonly Cut[]): void => {
    for (const path of paths) {
      const real = physical(path);
      const text = open.some((each) => isWithin(each, real)) ? '' : textOfFile(real);
      const rest = cuts.reduce((left, cut) => cut(left, isUsed, path), text);
      if (rest !== text) shown.set(real, rest);
    }
  };
  for (const [tool, ...cuts] of CUTS) show(allSettingsOf(tool), cuts);
  show(namedStores(), [() => '']);
  return shown;
}

/** The registry answers for a private package as for one that does not exist. */
const LACKS_SCOPED =
  /^(?=.{0,200}(npm|yarn|YN0035))(?=.{0,400}(404|not found)).{0,400}@[\w.-]+(\/|%2f)/im;

const SIGNS_OF_PRIVATE: readonly (readonly [Tool, RegExp])[] = [
  ['npm', LACKS_SCOPED],
  ['maven', /\bstatus( code)?: 40[13]\b/],
  ['gradle', /received status code 40[13] from server/i],
];

export function noteOnPrivatePackage(printed: string, shown: ReadonlyMap<string, string>): string {
  const lacked = SIGNS_OF_PRIVATE.flatMap(([tool, sign]) =>
    settingsOf(tool).filter((path) => shown.has(physical(path)) && sign.test(printed)),
  );
  return lacked.length > 0
    ? `\nThat package may be private. Checks lack a login in ${lacked.join(', ')}, which can also publish or which this project has not used so far. The user can name that file in \`checkSecrets\`.\n`
    : '';
}
