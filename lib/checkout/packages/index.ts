/** A project's packages: where commands in a checkout store them, and what installs them. */

export { isLockFile, isManifest } from './files.ts';
export { type Install, installsFor, updateCommand } from './installs.ts';
export { checksumsIn, isMergedByLines, relockOf } from './locks.ts';
export { mentionedByPackages } from './mentions.ts';
export { readyStores, storeEnvironment } from './stores.ts';
