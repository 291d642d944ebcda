/** Of the user's keys, an install gets those that ssh would offer to the hosts that it fetches from. */

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { Repository } from '../../git/repository.ts';
import { gitText } from '../../git/run.ts';
import { entriesIn, textOfFile } from '../../system/entries.ts';
import { programPath } from '../../system/programs.ts';

const USUAL_KEYS = 'id_rsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk';
const IS_KEY = /PRIVATE KEY|^PuTTY-User-Key/;
const GITS_SETTINGS = '^(core[.]sshcommand|url[.].*[.]insteadof)$';
const REWRITES_TO_SSH = /^url\.(?:ssh:\/\/)?(?:\w+@)?([\w.-]+)[:/](?!\/)\S* (.*)/gm;
const ASKING_MS = 10_000;

const filesIn = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );

/** With `-G`, ssh only prints its settings for the host. */
async function keysFor(config: string, host: string): Promise<string> {
  try {
    const args = ['-G', '-F', config, '--', host];
    const { stdout } = await promisify(execFile)(programPath('ssh'), args, {
      timeout: ASKING_MS,
      windowsHide: true,
    });
    return stdout.match(/^identityfile .*/gm)?.join(' ') ?? '';
  } catch {
    // The install's own ssh fails alike, and says why.
    return '';
  }
}

export interface Hosts {
  readonly all: readonly string[];
  readonly overSsh: readonly string[];
}

/** `place` is the folder of keys, or the agent's socket. */
export async function sshFilesFor(
  { root: cwd }: Repository,
  place: string,
  { all, overSsh }: Hosts,
): Promise<string[]> {
  const ofGit = await gitText(['config', '--get-regexp', GITS_SETTINGS], { cwd, tolerate: [1] });
  const rewritten = [...ofGit.matchAll(REWRITES_TO_SSH)]
    .filter(([, , replaced = '']) => all.some((host) => replaced.includes(host)))
    .map(([, host = '']) => host);
  const hosts = [...overSsh, ...rewritten];
  if (hosts.length === 0) return [];
  if (basename(place) !== '.ssh') return [place];
  const config = join(place, 'config');
  const offered = existsSync(config)
    ? await Promise.all(hosts.map((host) => keysFor(config, host)))
    : [USUAL_KEYS];
  const words = [...offered, ofGit, process.env.GIT_SSH_COMMAND].join(' ').split(/[\s/"']+/);
  return filesIn(place).filter(
    (path) => words.includes(basename(path)) || !IS_KEY.test(textOfFile(path)),
  );
}
