/** What makes a lock file again from its manifests. */

import { posix } from 'node:path';

const RELOCKS = new Map(
  Object.entries({
    'package-lock.json': 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund',
    'pnpm-lock.yaml': 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts',
    'yarn.lock': 'yarn install --no-immutable',
    'bun.lock': 'bun install --lockfile-only',
    'uv.lock': 'uv lock',
    'poetry.lock': 'poetry lock',
    'pdm.lock': 'pdm lock --update-reuse',
    'Cargo.lock': 'cargo update --workspace',
  }),
);

export const relockOf = (path: string): string | undefined => RELOCKS.get(posix.basename(path));

/** `go.sum` is only a list of hashes, so it is merged as any other file. */
export const isMergedByLines = (path: string): boolean => relockOf(path) === undefined;

/** The checksums of a lock file's packages. A manifest's own hash changes with every merge. */
export const checksumsIn = (text: string): Set<string> =>
  new Set(text.replace(/^content[-_]hash.*/gm, '').match(/sha512-[\w+/]{86}|\b[0-9a-f]{64,}\b/g));
