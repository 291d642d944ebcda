/** A project's packages: where commands in a checkout store them, and what installs them. */

export { mentionedByFetched, searchFetched } from './fetched.ts';
export { isLockFile, isManifest } from './files.ts';
export { droppedPackages, type Install, installsFor, updateCommand } from './installs.ts';
export { checksumsIn, isMergedByLines, relockOf } from './locks.ts';
export { type Asking, mentionedByPackages } from './mentions.ts';
export { readyStores, storeEnvironment } from './stores.ts';
