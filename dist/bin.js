#!/usr/bin/env node

// lib/bin.ts
import module from "node:module";
var [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 22 || major === 22 && minor < 13) {
  console.error(`sisyphus: This is Node ${process.version}. Install 22.13 or later.`);
  process.exit(2);
}
var warners = process.listeners("warning");
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name !== "ExperimentalWarning") for (const warn of warners) warn(warning);
});
module.enableCompileCache();
var { commandLine } = await import("./index.js");
await commandLine(process.argv.slice(2));
