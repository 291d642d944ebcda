/**
 * Runs the tests: `npm test [-- files…]`. The current host gets all that needs a host, and the slow tests that need none.
 * Any other host gets the files that show how it differs. `--all` leaves nothing out.
 */

import { spawnSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { CURRENT_WHEEL } from '../testkit/wheels.ts';

const ON_A_HOST = 'test/{e2e,webui}/*.test.ts';
const SLOW = 'test/{verify/corpus,verify/project-tests,landing/landing-disks}.test.ts';
const ON_EVERY_HOST = [
  'test/e2e/{checks,command,compaction,doctor,help,main-job,new-tools,preset}.test.ts',
  'test/e2e/{queue,red-lines,topology,writers}.test.ts',
  'test/webui/questions.test.ts',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { host: { type: 'string' }, grep: { type: 'string' }, all: { type: 'boolean' } },
});
if (values.host) process.env.SISYPHUS_HOST = values.host;
if (values.all) process.env.SISYPHUS_ALL = '1';

function chosenFiles(): string[] {
  if (values.all) return globSync(values.host ? [ON_A_HOST, SLOW] : 'test/*/*.test.ts');
  if (values.host)
    return globSync(values.host === CURRENT_WHEEL ? [ON_A_HOST, SLOW] : ON_EVERY_HOST);
  return [
    ...globSync('test/*/*.test.ts', { exclude: [ON_A_HOST, SLOW] }),
    ...globSync(ON_EVERY_HOST),
  ];
}
const files = positionals.length > 0 ? positionals : chosenFiles().sort();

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
    // A forced exit would drop the results that a file has not yet sent.
    ...['--import', 'data:text/javascript,process.stdout._handle?.setBlocking(true)'],
    ...['--test-reporter=spec', '--test-force-exit'],
    ...(values.grep ? [`--test-name-pattern=${values.grep}`] : []),
    ...files,
  ],
  { stdio: 'inherit' },
);
process.exit(status ?? 1);
