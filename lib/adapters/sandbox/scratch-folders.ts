import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { CACHE_FOLDER } from '../../checkout/git-directory.ts';
import { makeFolder } from '../../system/entries.ts';
import { usersCache } from '../../system/paths.ts';

/** Tools that do not follow XDG_CACHE_HOME, or not on every system, with their folders within it. */
const CACHES = {
  npm_config_cache: 'npm',
  GOCACHE: 'go-build',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
};

/** Programs that the user has installed into their own cache, where commands must still find them. */
const INSTALLED = {
  PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright',
  CYPRESS_CACHE_FOLDER: 'Cypress',
  COREPACK_HOME: 'node/corepack',
};

function installedPrograms(): string[][] {
  const cache = usersCache();
  return Object.entries(INSTALLED)
    .filter(([name, folder]) => !process.env[name] && existsSync(join(cache, folder)))
    .map(([name, folder]) => [name, join(cache, folder)]);
}

/**
 * The sandbox makes the home folder read-only, and many test runners fail without a cache there. A
 * checkout keeps one from run to run. Anywhere else it is in the temporary folder.
 */
export function scratchFolders(
  { mode }: { mode: string },
  checkoutRoot?: string,
): Record<string, string> {
  if (mode !== 'workspace-write') return {};
  // On Linux the sandbox allows only /tmp, whatever TMPDIR says.
  const temporary = process.platform === 'linux' ? '/tmp' : tmpdir();
  const cache =
    // A child may have put a file or a link in the place of `.git`.
    checkoutRoot && makeFolder(checkoutRoot, `.git/${CACHE_FOLDER}`)
      ? join(checkoutRoot, '.git', CACHE_FOLDER)
      : join(temporary, `dsh-sisyphus-cache-${userInfo().uid}`);
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  const own = Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)]);
  return {
    TMPDIR: temporary,
    XDG_CACHE_HOME: cache,
    ...Object.fromEntries([...own, ...installedPrograms()]),
  };
}
