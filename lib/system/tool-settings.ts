/** Tools cannot work without their settings, which may also hold a login that publishes or pushes. Commands find them without that. */

import { textOfFile } from './entries.ts';
import { closedIn, openedBy, settingsOf, type Tool } from './logins.ts';
import { physicalPath } from './paths.ts';

const OF_NPMJS = /^[ \t]*\/\/registry\.(npmjs\.org|yarnpkg\.com)\/?:_.*|\bnpm_[A-Za-z\d]{36}/gm;
/** As `npm login --scope` leaves it, for private packages. */
const FETCHES_FROM_NPMJS = /^\s*@\S+:registry\s*=.*registry\.npmjs\.org/m;
const OF_GIT =
  /(?<=https?:\/\/)([^\s/@:]*:[^\s/@]+|[^\s/@:]{20,})@|^[ \t]*([\w-]*token|\w*pass(word)?|extraheader|helper(?=.*password=))[ \t]*=.*/gim;
const OF_GRADLE =
  /(?<=^[ \t]*(signing|sonatype|ossrh|mavenCentral|gradle\.publish)[\w.]{0,40}(password|passphrase|key|secret|token)[ \t]*[=:]).*(\\\r?\n.*)*/gim;
const SERVER = /<server>[\s\S]*?<\/server>/g;
const PASSPHRASE = /(?<=<gpg\.passphrase>)[^<]+/g;

/** A server whose id a mirror or a repository has too is one to fetch from. */
function withoutPublishingServers(text: string): string {
  const publishes = (server: string): boolean => {
    const id = /<id>(ossrh|central|sonatype|gpg)[^<]*<\/id>/i.exec(server)?.[0];
    return !!id && text.indexOf(id) === text.lastIndexOf(id);
  };
  return text.replace(SERVER, (server) => (publishes(server) ? '' : server));
}

const CUTS: readonly (readonly [Tool, (text: string) => string])[] = [
  ['npm', (text) => (FETCHES_FROM_NPMJS.test(text) ? text : text.replace(OF_NPMJS, ''))],
  ['git', (text) => text.replace(OF_GIT, '')],
  ['gradle', (text) => text.replace(OF_GRADLE, 'withheld')],
  ['maven', (text) => withoutPublishingServers(text).replace(PASSPHRASE, 'withheld')],
];

/** By physical path, what is shown of each that holds such a login. `given` is as for logins. */
export function settingsBut(given: readonly string[]): Map<string, string> {
  const shown = new Map<string, string>();
  for (const [tool, cut] of CUTS)
    for (const path of settingsOf(tool).flatMap((each) => closedIn(each, openedBy(given)))) {
      const text = textOfFile(path);
      if (cut(text) !== text) shown.set(physicalPath('/', path), cut(text));
    }
  return shown;
}

/** The registry answers for a private package as for one that does not exist. */
const LACKS_SCOPED =
  /^(?=.{0,200}(npm|yarn|YN0035))(?=.{0,400}(404|not found)).{0,400}@[\w.-]+(\/|%2f)/im;

export function noteOnPrivatePackage(printed: string, shown: ReadonlyMap<string, string>): string {
  const lacked = settingsOf('npm').filter((path) => shown.has(physicalPath('/', path)));
  return lacked.length > 0 && LACKS_SCOPED.test(printed)
    ? `\nThat package may be private. Checks lack the login in ${lacked.join(', ')}, which can also publish. The user can name that file in \`checkSecrets\`.\n`
    : '';
}
