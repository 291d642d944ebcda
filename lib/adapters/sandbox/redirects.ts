/** Only bubblewrap can show a file in the place of another. Elsewhere the file is hidden, and variables lead its tools to a copy. */

import { hash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { complaintsIn, IS_DENIED } from '../../core/model/complaints.ts';
import { posixWord } from '../../core/text/item.ts';
import { privateDirectory } from '../../store/files.ts';
import { textOfFile, toRaw } from '../../system/entries.ts';
import { withIncludes } from '../../system/git-includes.ts';
import { FORGES, loginsFor, settingsOf } from '../../system/logins.ts';
import { physical } from '../../system/paths.ts';
import { allSettingsOf, storesOfGit } from '../../system/tool-settings.ts';
import { wrapGit } from '../../system/wrappers.ts';
import { writeIfChanged } from '../../system/write-whole.ts';

/** By physical path, the text that is shown of each file. */
type Parts = ReadonlyMap<string, string>;
type Variables = Record<string, string>;

const copyIn = (folder: string, path: string): string => join(folder, hash('sha1', physical(path)));

export function writeCopy(folder: string, path: string, text: string): string {
  const file = copyIn(folder, path);
  writeIfChanged(file, toRaw(text));
  return file;
}

/** Git stops at any file of settings that it cannot read, so each includes the copies of the others. */
function settingsForGit(folder: string, parts: Parts): string | undefined {
  const files = allSettingsOf('git');
  const ofGit = storesOfGit().map(physical);
  const stores = [...parts].filter(([path, text]) => text.trim() && ofGit.includes(path));
  if (stores.length === 0 && !files.some((path) => parts.has(physical(path)))) return undefined;
  const textOf = (path: string): string =>
    withIncludes(path, parts.get(physical(path)) ?? textOfFile(path), (included) =>
      JSON.stringify(copyIn(folder, included)),
    );
  for (const path of files) writeCopy(folder, path, textOf(path));
  const helpers = stores.map(([path, text]) => {
    const helper = `store --file=${posixWord(writeCopy(folder, path, text))}`;
    return `[credential]\nhelper = ${JSON.stringify(helper)}`;
  });
  const { GIT_CONFIG_GLOBAL: named } = process.env;
  const outermost = named ? [named] : settingsOf('git');
  const texts = outermost.map((path) => textOf(path).trimStart());
  return writeCopy(folder, folder, [...texts, ...helpers].join('\n'));
}

const settingsForForges = (folder: string, parts: Parts): [string, string][] =>
  FORGES.flatMap(({ program, files, variable }) => {
    const partIn = (place: string, file: string): string | undefined =>
      parts.get(physical(join(place, file)));
    const place = loginsFor(program).findLast((each) => partIn(each, files[0]) !== undefined);
    if (!place) return [];
    const copy = privateDirectory(join(folder, program));
    for (const file of files)
      writeFileSync(join(copy, file), partIn(place, file) ?? textOfFile(join(place, file)), {
        mode: 0o600,
      });
    return [[variable, copy]];
  });

/** Writes the copies into `folder`. A tool that has no such variable is refused its file, and says so. */
export function redirects(folder: string, parts: Parts): Variables {
  const { NPM_CONFIG_USERCONFIG, npm_config_userconfig, NETRC, MAVEN_ARGS = '' } = process.env;
  const copyOf = (usual: string, named?: string): string | undefined => {
    const path = physical(named || join(homedir(), usual));
    const text = parts.get(path);
    return text === undefined ? undefined : writeCopy(folder, path, text);
  };
  const npm = copyOf('.npmrc', npm_config_userconfig || NPM_CONFIG_USERCONFIG);
  const [netrc, maven] = [copyOf('.netrc', NETRC), copyOf('.m2/settings.xml')];
  const git = settingsForGit(folder, parts);
  return {
    ...(npm && { NPM_CONFIG_USERCONFIG: npm, npm_config_userconfig: npm }),
    ...(netrc && { NETRC: netrc }),
    ...(maven && { MAVEN_ARGS: `${MAVEN_ARGS} --settings ${maven}` }),
    ...(git && { GIT_CONFIG_GLOBAL: git }),
    ...Object.fromEntries(settingsForForges(folder, parts)),
  };
}

/** A test that gives git a home of its own is to find the settings there. */
const inUsersHome = (copy: string): string => `copy=${posixWord(copy)}
if [ "$HOME" = ${posixWord(homedir())} ]; then export GIT_CONFIG_GLOBAL="\${GIT_CONFIG_GLOBAL:-$copy}"
elif [ "$GIT_CONFIG_GLOBAL" = "$copy" ]; then unset GIT_CONFIG_GLOBAL; fi`;

/** The copies may hold an install's logins, so they last only as long as `work`. */
export async function withRedirects<Result>(
  { place, searchPath }: { place: string; searchPath?: string },
  parts: Parts,
  work: (variables: Variables) => Promise<Result>,
): Promise<Result> {
  // Windows's sandbox hides nothing.
  if (parts.size === 0 || process.platform === 'win32') return work({});
  const folder = mkdtempSync(join(place, '.settings-'));
  try {
    const variables = redirects(folder, parts);
    const { GIT_CONFIG_GLOBAL: copy } = variables;
    if (copy && searchPath)
      variables.PATH = wrapGit(join(folder, 'bin'), inUsersHome(copy), searchPath);
    return await work(variables);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A tool may name the file by a link to it. The first words are those by which an unmet need is known. */
export function noteOnRefused(printed: string, parts: Parts): string {
  const refusals = complaintsIn(printed).filter((line) => IS_DENIED.test(line));
  const names = new Set(refusals.join('\n').match(/[\w.-]*\w/g));
  return [...parts.keys()]
    .filter((path) => names.has(basename(path)))
    .map(
      (path) =>
        `\nPermission denied: '${path}' holds a login that checks do not get. The user can name it in \`checkSecrets\`.\n`,
    )
    .join('');
}
