/**
 * An install runs a change's scripts, on the network. So it gets only the logins with which the user fetches
 * this project's packages, as their own files show. Nothing that a change adds can open another.
 */

import { join } from 'node:path';
import picomatch from 'picomatch';
import { stringify as toToml } from 'smol-toml';
import { parseDocument, stringify as toYaml } from 'yaml';
import { oncePerJob, type Repository } from '../../git/repository.ts';
import { textOfFile } from '../../system/entries.ts';
import { FORGES, type Logins, loginsFor } from '../../system/logins.ts';
import { allSettingsOf, storesOfGit, withoutGitsLogins } from '../../system/tool-settings.ts';
import { dataIn, tableOf } from './ecosystem.ts';
import { originsIn } from './origins.ts';
import { sshFilesFor } from './ssh-keys.ts';

/** A forge serves its files from hosts below its own. */
const isAmong = (hosts: readonly string[], host: string): boolean =>
  hosts.some((each) => picomatch.isMatch(host.toLowerCase(), [each, `*.${each}`]));

type Cut = (text: string, hosts: readonly string[]) => string;

/** For a file with one entry for each host. */
const keeping =
  (start: RegExp, host: RegExp): Cut =>
  (text, hosts) =>
    text
      .split(start)
      .filter((entry) => !entry.trim() || isAmong(hosts, host.exec(entry)?.[1] ?? ''))
      .join('');

const SECTION = /^(?=[ \t]*\[)/m;
const NAMING_HOSTS = /^\s*\[(url|credential|http) .*|^\s*insteadof.*/gim;

/** A keyword, unless it is the value of another. */
const inNetrc = (word: string): string =>
  `(?<!\\S)(?=${word})(?<!\\b(?:login|password|account)\\s+)`;
const COMMENT = new RegExp(`${inNetrc('#')}.*`, 'g');
const entriesOfNetrc = keeping(new RegExp(inNetrc('(?:machine|default)\\s')), /^machine\s+(\S+)/);
const ofNetrc: Cut = (text, hosts) => entriesOfNetrc(text.replace(COMMENT, ''), hosts);
const ofStore = keeping(/(?<=\n)/, /^\s*\w+:\/\/.*@([^\s/:%]+)/);

const ofSettings: Cut = (text, hosts) =>
  text
    .split(SECTION)
    .map((section) => {
      const words = section
        .match(NAMING_HOSTS)
        ?.join()
        .match(/[\w.-]+/g);
      return words?.some((word) => isAmong(hosts, word)) ? section : withoutGitsLogins(section);
    })
    .join('');

/** Glab keeps its entries under `hosts`, beside a token for any host. */
const ofForge: Cut = (text, hosts) => {
  const document = parseDocument(text);
  if (document.errors.length > 0) return '';
  const all = tableOf(document.toJS());
  const entries = Object.entries(tableOf(all.hosts ?? all));
  const kept = entries.filter(([host]) => isAmong(hosts, host.replace(/:\d+$/, '')));
  if (kept.length === entries.length && !all.token) return text;
  return toYaml(all.hosts ? { hosts: Object.fromEntries(kept) } : Object.fromEntries(kept));
};

/** The token for crates.io only publishes, and so may that of a registry which the project does not use. */
function ofCargo(path: string, used: readonly string[]): string | undefined {
  const { registry, registries } = dataIn(path);
  const all = Object.entries(tableOf(registries));
  const kept = all.filter(([name]) => used.includes(name));
  const isWhole = all.length > 0 && kept.length === all.length && !registry;
  return isWhole ? undefined : toToml({ registries: Object.fromEntries(kept) });
}

async function read(repository: Repository, workspace: string): Promise<Logins> {
  const { hosts, hasGit, hasIndex, registries } = await originsIn(repository, workspace);
  const logins = new Map<string, string | undefined>();
  const give = (paths: readonly string[], cut: Cut): void => {
    for (const path of paths) {
      const text = textOfFile(path);
      const part = cut(text, hosts.all);
      logins.set(path, part === text ? undefined : part);
    }
  };
  if (hasGit || hasIndex) give(loginsFor('netrc'), ofNetrc);
  for (const path of registries.length > 0 ? loginsFor('cargo') : [])
    logins.set(path, ofCargo(path, registries));
  if (!hasGit) return logins;
  const settings = allSettingsOf('git');
  give(settings, ofSettings);
  give(storesOfGit(), ofStore);
  for (const path of await sshFilesFor(repository, hosts.overSsh)) logins.set(path, undefined);
  for (const { program, files } of FORGES) {
    const isAsked = settings.some((path) =>
      textOfFile(path).includes(`${program} auth git-credential`),
    );
    for (const folder of isAsked ? loginsFor(program) : []) {
      give([join(folder, files[0])], ofForge);
      logins.set(join(folder, files[1]), undefined);
    }
  }
  return logins;
}

export const loginsToFetch = oncePerJob(read);
