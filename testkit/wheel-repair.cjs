// Preloaded into the wheels for browser tests and `npm start`. Each has a packaging fault that stops its WebUI.
const { readFileSync } = require('node:fs');
const { registerHooks } = require('node:module');
const { pathToFileURL } = require('node:url');

// The commands that agents run must not inherit this.
process.env.NODE_OPTIONS &&= process.env.NODE_OPTIONS.replace(
  /--require "[^"]*wheel-repair\.cjs"/,
  '',
);

/**
 * 0.2.1rc2: the workspace controller cannot find a package that was packed elsewhere in the
 * executable. It takes one error class from it, so the build from npm serves.
 */
const isMisplaced = (specifier, { parentURL }) =>
  specifier === '@deepseek-ai/dsh-host-directory-picker' &&
  parentURL?.includes('/dsh-api-workspace-controller/');

/**
 * 0.1.5rc1: a profile reaches the host's packages through stubs whose manifests lack `dsh.client`, so
 * no client module is found. This leads to the real files instead.
 */
function pastStub(resolved) {
  if (!/\/profiles\/node_modules\/.*\/entry-\d+\.js$/.test(resolved.url)) return resolved;
  return { ...resolved, url: readFileSync(new URL(resolved.url), 'utf8').match(/"(file:.*)"/)[1] };
}

registerHooks({
  resolve: (specifier, context, next) =>
    isMisplaced(specifier, context)
      ? next(specifier, { ...context, parentURL: pathToFileURL(__filename).href })
      : pastStub(next(specifier, context)),
});
