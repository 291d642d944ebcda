/** Gradle finds a login in a property. A build gets those that it names. */

import { dirname, join } from 'node:path';
import { textOfFile } from './entries.ts';
import { type IsUsed, settingsOf } from './logins.ts';
import { filesIn } from './nearby-files.ts';
import { withoutSecretIn } from './secrets.ts';

const SCRIPT = /\.gradle(\.kts)?$/;
/** Plugins of the project's own. */
const HOLDS_LOGIC = /(^|[\\/])(buildSrc|build-?logic|gradle[\\/]plugins|conventions?)$/i;
const DEPTH_OF_LOGIC = 10;
/** Gradle puts these behind a repository's name. */
const KIND_OF_LOGIN = /(Password|(Access|Secret)Key|SessionToken|AuthHeaderValue)$/;
const FOR_GRADLE_ITSELF =
  /^(org\.gradle\.jvmargs|systemProp\.(https?\.|socks|javax?\.net\.|gradle\.wrapper))/;
const PROPERTY = /^(\uFEFF?[ \t#]{0,9}([^\s=:]{1,200})[ \t]{0,9}[=:])((?:.*\\\r?\n)*.*)/gm;

/** Without comments, and without each `publishing { … }`. */
function whatFetches(script: string): string {
  let depth = 0;
  return script
    .replace(/^[ \t]*\/\/.*/gm, '')
    .split(/(\bpublishing\s*\{|[{}])/)
    .filter((part) => {
      if (depth > 0 ? part.endsWith('{') : /^publishing\s*\{$/.test(part)) depth += 1;
      else if (depth > 0 && part === '}') depth -= 1;
      return depth === 0;
    })
    .join('');
}

/** The properties that the build's scripts read, or the user's own for every build. */
export function namedByGradle(files: readonly string[]): IsUsed {
  const own = files.filter((path) => SCRIPT.test(path));
  if (own.length === 0) return () => false;
  const logic = [...new Set(own.map(dirname))]
    .filter((folder) => HOLDS_LOGIC.test(folder))
    .flatMap((folder) => filesIn(folder, DEPTH_OF_LOGIC))
    .filter((path) => /[\\/]src[\\/]main[\\/]/.test(path));
  const users = settingsOf('gradle')
    .map(dirname)
    .flatMap((home) => [...filesIn(home, 0), ...filesIn(join(home, 'init.d'), 0)])
    .filter((path) => SCRIPT.test(path));
  const text = [...own, ...logic, ...users].map(textOfFile).map(whatFetches).join('\n');
  const words = new Set([/[\w.-]+/g, /\w+/g].flatMap((word) => text.match(word) ?? []));
  // A repository with no name of its own is called `maven`.
  const repositories = new Set([
    ...(text.match(/(?<=["'])\w+(?=["'])/g) ?? []),
    ...(/\wCredentials\b/.test(text) ? ['maven', 'maven2', 'maven3', 'ivy'] : []),
  ]);
  return (name) =>
    FOR_GRADLE_ITSELF.test(name) ||
    words.has(name.replace(/^systemProp\./, '')) ||
    repositories.has(name.replace(KIND_OF_LOGIN, ''));
}

export const withoutUnusedOfGradle = (text: string, isUsed: IsUsed): string =>
  text.replace(PROPERTY, (line, start: string, name: string, value: string) => {
    const rest = withoutSecretIn(name, value);
    return rest === value || isUsed(name, 'gradle') ? line : start + rest;
  });
