/** A container's daemon is outside the sandbox. It mounts the folder that a path really names, whatever a command finds there. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { namesAt } from '../../system/entries.ts';
import { physical } from '../../system/paths.ts';

const CONTAINER_FILE = /^((docker-)?compose(\..+)?\.ya?ml|(Docker|Container)file(\..+)?)$/;

/** Their physical paths. */
export function daemonSockets(): string[] {
  const { DOCKER_HOST, CONTAINER_HOST, XDG_RUNTIME_DIR = '/run' } = process.env;
  return [
    ...[DOCKER_HOST, CONTAINER_HOST].flatMap((host) => host?.match(/(?<=^unix:\/\/).+/) ?? []),
    ...['/var/run', XDG_RUNTIME_DIR].flatMap((folder) =>
      ['docker.sock', 'podman/podman.sock'].map((name) => join(folder, name)),
    ),
    join(homedir(), '.docker/desktop/docker.sock'),
  ]
    .filter((socket) => existsSync(socket))
    .map(physical);
}

export const hasDaemon = (): boolean => !!process.env.DOCKER_HOST || daemonSockets().length > 0;

/** If so, a container would get the checkout without what is lent. */
export function mayUseContainers(project: string, commands: readonly string[]): boolean {
  if (commands.some((command) => /\b(docker|podman)\b/.test(command))) return true;
  return hasDaemon() && namesAt(project).some((name) => CONTAINER_FILE.test(name));
}
