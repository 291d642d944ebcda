import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { namesAt } from '../../system/entries.ts';

const CONTAINER_FILE = /^((docker-)?compose(\..+)?\.ya?ml|(Docker|Container)file(\..+)?)$/;
const SOCKETS = ['/var/run/docker.sock', join(homedir(), '.docker/desktop/docker.sock')];

/** A container's daemon is outside the overlays, and would mount the checkout without what is lent. */
export function mayUseContainers(project: string, commands: readonly string[]): boolean {
  if (commands.some((command) => /\b(docker|podman)\b/.test(command))) return true;
  const hasDaemon = !!process.env.DOCKER_HOST || SOCKETS.some((socket) => existsSync(socket));
  return hasDaemon && namesAt(project).some((name) => CONTAINER_FILE.test(name));
}
