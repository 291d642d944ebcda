/** Which files are about packages, and which project's folder each belongs to. */

import picomatch from 'picomatch';
import { cargo } from './cargo.ts';
import type { Ecosystem } from './ecosystem.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { maven } from './maven.ts';
import { node } from './node.ts';
import { python } from './python.ts';

export const ECOSYSTEMS: readonly Ecosystem[] = [node, python, cargo, go, gradle, maven];

/** What lies in a folder with such a name is data, or somebody else's project. */
export const NO_PROJECT =
  /^(\..*|node_modules|site-packages|vendor|third[-_]party|test-?data|(.*[-_])?fixtures?_*)$/i;

export interface PackageFile {
  readonly ecosystem: Ecosystem;
  readonly kind: 'manifests' | 'locks' | 'others';
  /** From the repository's root, which is ''. */
  readonly folder: string;
  /** From `folder`. */
  readonly file: string;
}

/** Patterns with a folder come first: `requirements/requirements.txt` belongs to the folder above. */
export const PATTERNS = ECOSYSTEMS.flatMap((ecosystem) =>
  (['manifests', 'locks', 'others'] as const).flatMap((kind) =>
    ecosystem[kind].map((glob) => ({
      ecosystem,
      kind,
      glob,
      depth: glob.split('/').length,
      matches: picomatch(glob),
    })),
  ),
).sort((one, other) => other.depth - one.depth);

export function packageFileAt(path: string): PackageFile | undefined {
  const segments = path.split('/');
  for (const { ecosystem, kind, depth, matches } of PATTERNS) {
    const file = segments.slice(-depth).join('/');
    if (matches(file))
      return { ecosystem, kind, file, folder: segments.slice(0, -depth).join('/') };
  }
  return undefined;
}

export const isLockFile = (path: string): boolean => packageFileAt(path)?.kind === 'locks';

export const isManifest = (path: string): boolean => packageFileAt(path)?.kind === 'manifests';
