/** A project's packages: where commands in a checkout store them, and what installs them. */

import { posix } from 'node:path';
import type { Repository } from '../repository.ts';

export interface Install {
  /** From the repository's root, which is ''. */
  readonly folder: string;
  readonly command: string;
  /** The files that it reads, from the repository's root. */
  readonly manifests: readonly string[];
  /** Changes when its inputs do. */
  readonly key: string;
}

export interface About {
  /** An absolute path. */
  readonly workspace: string;
  readonly commands: readonly string[];
  readonly hasSetup: boolean;
}

const LOCK_FILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(yarn|uv|Cargo)\.lock|go\.sum)$/;
const MANIFEST = /^(package\.json|pyproject\.toml|requirements\.txt|Cargo\.toml|go\.mod)$/;

export const isLockFile = (path: string): boolean => LOCK_FILE.test(posix.basename(path));

export const isManifest = (path: string): boolean => MANIFEST.test(posix.basename(path));

export const readyStores = async (_checkoutRoot: string): Promise<void> => {};

export const installsFor = async (
  _repository: Repository,
  _tree: string,
  _about: About,
): Promise<Install[]> => [];

export const updateCommand = async (
  _repository: Repository,
  _workspace: string,
  _trees: readonly [string, string],
): Promise<string | undefined> => undefined;
