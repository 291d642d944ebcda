#!/usr/bin/env node
/** Starts the `sisyphus` command. It is built apart, so that a Node which is too old gets as far as being told. */

import module from 'node:module';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
// The first in which `node:sqlite` needs no flag.
if (major < 22 || (major === 22 && minor < 13)) {
  console.error(`sisyphus: This is Node ${process.version}. Install 22.13 or later.`);
  process.exit(2);
}

// Some versions call `node:sqlite` experimental at every start.
const warners = process.listeners('warning');
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') for (const warn of warners) warn(warning);
});

module.enableCompileCache();
const { commandLine } = await import('./index.ts');
await commandLine(process.argv.slice(2));
