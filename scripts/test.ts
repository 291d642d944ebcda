/** Runs the tests: `npm test [-- files…]`. With `--host <wheel version>`, the end-to-end ones on that host. */

import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { host: { type: 'string' }, grep: { type: 'string' } },
});
if (values.host) process.env.SISYPHUS_HOST = values.host;

const everything = values.host ? 'test/{e2e,webui}/*.test.ts' : 'test/**/*.test.ts';
const files = positionals.length > 0 ? positionals : [everything];

// Packed and installed once, for all the test processes.
if (files.some((file) => /e2e|webui|\*/.test(file)))
  (await import('../testkit/install.ts')).templateHome();

const { status } = spawnSync(
  process.execPath,
  [
    ...['--import', 'tsx', '--test', '--test-concurrency=2', '--test-timeout=900000'],
    ...['--test-reporter=spec', '--test-force-exit'],
    ...(values.grep ? [`--test-name-pattern=${values.grep}`] : []),
    ...files,
  ],
  { stdio: 'inherit' },
);
process.exit(status ?? 1);
