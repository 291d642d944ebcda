/** Landlock hides no socket. So on Linux without bubblewrap, no command runs while a login of the user's answers on one. */

import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { needsUser } from '../../core/refusal.ts';
import { entriesIn, hasCode, unlessUnreadable } from '../../system/entries.ts';
import { keyrings, loginsBut } from '../../system/logins.ts';
import type { Sealer } from './sealing/sealer.ts';
import { TO_GET_BUBBLEWRAP } from './walls.ts';

/** As deep as `~/.ssh/agent/NAME`. A cloud's folder may hold a large cache below that. */
const DEPTH = 2;

function socketsAt(path: string, depth = DEPTH): string[] {
  if (unlessUnreadable(() => statSync(path))?.isSocket()) return [path];
  return (depth > 0 ? entriesIn(path) : [])
    .filter((entry) => !entry.isFile())
    .flatMap(({ name }) => socketsAt(join(path, name), depth - 1));
}

/** A socket's file outlasts a program that was killed. */
async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return !hasCode(error, 'ECONNREFUSED', 'ENOENT', 'EACCES');
  } finally {
    socket.destroy();
  }
}

/** A name for `checkSecrets` that lasts, and that opens no file of keys. */
function nameOf(socket: string, login: string): string {
  if (keyrings().has(login)) return login;
  return socket === process.env.SSH_AUTH_SOCK ? 'SSH_AUTH_SOCK' : socket;
}

export async function requireHiddenSockets(
  sealer: Sealer,
  checkSecrets: readonly string[],
): Promise<void> {
  if (process.platform !== 'linux' || (await sealer.prepare()).bubblewrap) return;
  const open = new Set<string>();
  for (const login of loginsBut(checkSecrets))
    for (const socket of socketsAt(login)) {
      const name = nameOf(socket, login);
      if (!open.has(name) && (await answers(socket))) open.add(name);
    }
  if (open.size > 0)
    throw needsUser(
      'bad_config',
      'No check can run, since it could use your logins through sockets that only bubblewrap can hide. ' +
        `${TO_GET_BUBBLEWRAP} Then restart the host. Or allow those with \`checkSecrets: ${JSON.stringify([...checkSecrets, ...open])}\` in your settings.`,
    );
}
