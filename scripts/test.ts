/**
 * Runs the tests: `npm test [-- files…]`. With `--host <wheel version>`, the end-to-end ones on that host.
 * Older hosts are spared the slow files whose subject is the same on every host, unless `--all` is given.
 */

import { spawnSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { CURRENT_WHEEL } from '../testkit/wheels.ts';

const SAME_ON_EVERY_HOST: Record<string, string[]> = {
  e2e: [
    ...'attempts budgets chaos deep-review disk git-states ignored-files ledger notes'.split(' '),
    ...'packages plans projects proof reviews two-hosts'.split(' '),
  ],
  webui: 'landing overview plans proof'.split(' '),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { host: { type: 'string' }, grep: { type: 'string' }, all: { type: 'boolean' } },
});
if (values.host) process.env.SISYPHUS_HOST = values.host;

const everything = values.host ? 'test/{e2e,webui}/*.test.ts' : 'test/**/*.test.ts';
const isWanted = (file: string): boolean =>
  values.all ||
  values.host === CURRENT_WHEEL ||
  !SAME_ON_EVERY_HOST[basename(dirname(file))]?.includes(basename(file, '.test.ts'));
const files = positionals.length > 0 ? positionals : globSync(everything).filter(isWanted).sort();

// Packed and installed once, for all the test processes.
if (files.some((file) => /e2e|webui|\*/.test(file)))
  (await import('../testkit/install.ts')).templateHome();

// A wheel unpacks its native addons on first use, and 0.1.5 lets another host load half of one.
if (values.host?.startsWith('0.1.5')) {
  const [{ startWeb }, { bash }] = [
    await import('../testkit/dsh.ts'),
    await import('../testkit/model.ts'),
  ];
  const host = await startWeb();
  await (await host.open()).act(bash('true')).finally(() => host.close());
}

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
