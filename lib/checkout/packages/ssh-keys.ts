/** Of the user's keys, an install gets those that ssh would offer to the hosts that it fetches from. */

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { Repository } from '../../git/repository.ts';
import { gitText } from '../../git/run.ts';
import { entriesIn, textOfFile } from '../../system/entries.ts';
import { programPath } from '../../system/programs.ts';

const USUAL_KEYS = 'id_rsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk';
const IS_KEY = /PRIVATE KEY|^PuTTY-User-Key/;
const ASKING_MS = 10_000;

const filesIn = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );

async function ask(program: string, args: readonly string[], wanted: RegExp): Promise<string[]> {
  try {
    const options = { timeout: ASKING_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)(programPath(program), args, options);
    return stdout.match(wanted) ?? [];
  } catch {
    // The install's own ssh fails alike, and says why.
    return [];
  }
}

/** An agent signs with any key that it holds, so it goes along only if it holds no other. */
async function agentFor(keys: readonly string[]): Promise<string[]> {
  const { SSH_AUTH_SOCK: socket } = process.env;
  if (!socket) return [];
  const own = keys.map((path) => textOfFile(`${path.replace(/\.pub$/, '')}.pub`)).join();
  const held = await ask('ssh-add', ['-L'], /^(?!\S*-cert-)\S+ \S+/gm);
  return held.length > 0 && held.every((key) => own.includes(key)) ? [socket] : [];
}

export async function sshFilesFor(
  { root: cwd }: Repository,
  hosts: readonly string[],
): Promise<string[]> {
  if (hosts.length === 0) return [];
  const ofGit = await gitText(['config', 'core.sshcommand'], { cwd, tolerate: [1] });
  const folder = join(homedir(), '.ssh');
  const config = join(folder, 'config');
  // With `-G`, ssh only prints its settings for the host.
  const keysFor = (host: string): Promise<string[]> =>
    ask('ssh', ['-G', '-F', config, '--', host], /^identityfile .*/gm);
  const offered = existsSync(config) ? await Promise.all(hosts.map(keysFor)) : [USUAL_KEYS];
  const words = [...offered.flat(), ofGit, process.env.GIT_SSH_COMMAND].join(' ').split(/[\s/"']+/);
  const files = filesIn(folder);
  const keys = files.filter((path) => words.includes(basename(path)));
  const plain = files.filter((path) => !IS_KEY.test(textOfFile(path)));
  return [...keys, ...plain, ...(await agentFor(keys))];
}
