/**
 * Finds the programs that run outside the sandbox. Given a bare name, Windows looks in the working
 * folder first, and every system resolves a relative entry of PATH from there. That folder is the
 * workspace or a checkout, where a clone or a task may have put a `git.exe`.
 */

import { statSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { isForgeVariable } from './forge-variables.ts';
import { isSecretName } from './secrets.ts';

export function absoluteFolders(searchPath = '', platform = process.platform): string[] {
  if (platform !== 'win32') return searchPath.split(':').filter((each) => posix.isAbsolute(each));
  // An entry may stand between quotes. `\tools` would depend on the working folder's drive.
  return (searchPath.match(/("[^"]*"|[^;])+/g) ?? [])
    .map((each) => each.replaceAll('"', ''))
    .filter((each) => /^([a-z]:[\\/]|[\\/]{2})/i.test(each));
}

/** In the order in which Node tries them. It runs no `.cmd` or `.bat` without a shell. */
export function placesOf(name: string, searchPath?: string, platform = process.platform): string[] {
  return absoluteFolders(searchPath, platform).flatMap((folder) =>
    platform === 'win32'
      ? ['.com', '.exe'].map((extension) => win32.join(folder, name + extension))
      : posix.join(folder, name),
  );
}

export function isProgram(path: string): boolean {
  try {
    const entry = statSync(path, { throwIfNoEntry: false });
    return !!entry?.isFile() && (process.platform === 'win32' || (entry.mode & 0o111) !== 0);
  } catch {
    // The system's own search also passes over a folder that it cannot read.
    return false;
  }
}

export const isOnPath = (name: string, searchPath = process.env.PATH): boolean =>
  placesOf(name, searchPath).some(isProgram);

/** Throws with the code that starting a missing program gives. */
export function programPath(name: string): string {
  const path = placesOf(name, process.env.PATH).find(isProgram);
  if (path) return path;
  throw Object.assign(new Error(`${name} is not on the PATH`), { code: 'ENOENT' });
}

/** What a program that the plugin starts may inherit. The host scrubs its own commands' environment. */
export const inheritedEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !isForgeVariable(name)));

/** The names of the user's variables that no check gets. */
export const withheldVariables = (): string[] =>
  Object.keys(inheritedEnvironment()).filter(isSecretName);
