// Builds dist/, or the folder given as the first argument.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';
rmSync(outdir, { recursive: true, force: true });

// Split, so that the plugin and the broker share one instance of every module.
await build({
  entryPoints: { index: 'lib/index.ts', broker: 'preset/broker.ts' },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node22',
  packages: 'external',
});

// The WebUI loads a factory, registered under the package's name, and lends it these modules.
await build({
  entryPoints: { client: 'lib/client/index.tsx' },
  outdir,
  bundle: true,
  minify: true,
  format: 'cjs',
  platform: 'browser',
  target: 'es2023',
  external: ['react', 'react/jsx-runtime', '@deepseek-ai/dsh-client-ui-primitives'],
  loader: { '.css': 'text' },
  banner: {
    js: 'window.__ModuleLoader__.load({id:"dsh-sisyphus",factory(require){const module={exports:{}};',
  },
  footer: { js: 'return module.exports}});' },
});

cpSync('preset.yml', join(outdir, 'presets/sisyphus/preset.yml'));
cpSync('preset/agent.cordis.yml', join(outdir, 'presets/sisyphus/agent.cordis.yml'));
