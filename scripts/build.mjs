// Builds dist/, or the folder that is named. With --check it writes nothing, and fails if that folder
// is out of date. dist/ is in git, so that installing from git needs no build.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { check: { type: 'boolean' } },
});
const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const outdir = resolve(positionals[0] ?? dist);

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Each file's content, by its path within dist/. */
const files = new Map();

async function bundle(options) {
  const common = { absWorkingDir: root, outdir: dist, bundle: true, metafile: true, write: false };
  const { metafile, outputFiles } = await build({ ...common, ...options });
  const foreign = Object.keys(metafile.inputs).filter((input) => input.includes('node_modules/'));
  if (foreign.length > 0)
    fail(`dist/ may hold only our own code, and would take in ${foreign[0]}. Drop that import.`);
  for (const { path, text } of outputFiles) files.set(relative(dist, path), text);
}

// Split, so that the plugin and the broker share one instance of every module.
await bundle({
  entryPoints: { index: 'lib/index.ts', broker: 'preset/broker.ts' },
  splitting: true,
  // With a hash in its name, git would see a new file after every change.
  chunkNames: 'shared',
  format: 'esm',
  platform: 'node',
  target: 'node22',
  packages: 'external',
});

await bundle({
  entryPoints: { bin: 'lib/bin.ts' },
  format: 'esm',
  platform: 'node',
  target: 'node18',
  plugins: [
    {
      name: 'apart',
      setup: (each) =>
        each.onResolve({ filter: /index\.ts$/ }, () => ({ path: './index.js', external: true })),
    },
  ],
});

await bundle({
  entryPoints: { 'archive-search': 'lib/checkout/packages/archive-search.ts' },
  format: 'esm',
  platform: 'node',
  target: 'node22',
  packages: 'external',
});

// It is copied into each sealed run, alone, and runs on whichever Node the user has.
await bundle({
  entryPoints: { relay: 'lib/adapters/sandbox/sealing/relay.ts' },
  format: 'esm',
  platform: 'node',
  target: 'node18',
});

// These are copied into a checkout for each check, and run on whichever Node, Python or shell it starts.
const PROBES = 'lib/verify/results/probes';
await bundle({
  entryPoints: { 'probes/node': `${PROBES}/node.ts` },
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  platform: 'node',
  target: 'node12',
});

// The WebUI loads a factory, registered under the package's name, and lends it these modules.
await bundle({
  entryPoints: { client: 'lib/client/index.tsx' },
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

const read = (...path) => readFileSync(join(...path), 'utf8');
for (const name of readdirSync(join(root, PROBES)).filter((each) => /\.(py|sh|mjs)$/.test(each)))
  files.set(join('probes', name), read(root, PROBES, name));
files.set(join('presets/sisyphus/preset.yml'), read(root, 'preset.yml'));
files.set(join('presets/sisyphus/agent.cordis.yml'), read(root, 'preset/agent.cordis.yml'));

if (values.check) {
  const present = (
    existsSync(outdir) ? readdirSync(outdir, { recursive: true, withFileTypes: true }) : []
  )
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(outdir, join(parentPath, name)));
  const stale = [...new Set([...files.keys(), ...present])].filter(
    (file) => !present.includes(file) || read(outdir, file) !== files.get(file),
  );
  if (stale.length > 0)
    fail(`dist/ is out of date: ${stale.sort().join(', ')}. Run npm run build, and commit it.`);
} else {
  rmSync(outdir, { recursive: true, force: true });
  for (const [file, text] of files) {
    mkdirSync(dirname(join(outdir, file)), { recursive: true });
    writeFileSync(join(outdir, file), text, {
      mode: text.startsWith('#!/usr/bin/env node') ? 0o755 : 0o644,
    });
  }
}
