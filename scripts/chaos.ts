/**
 * Spoils a working host's requests, and kills it at random moments:
 * `npm run chaos -- --kills 200 --spoilt 0.2 --seed 1 --host npm`, or `--kills 0 --plans 30`.
 */

import { parseArgs } from 'node:util';
import { chooseHost } from '../testkit/wheels.ts';

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    plans: { type: 'string', default: '30' },
    spoilt: { type: 'string', default: '0.2' },
    seed: { type: 'string', default: '1' },
    host: { type: 'string' },
  },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];
const [plans, spoilt] = [Number(values.plans), Number(values.spoilt)];
const isShare = spoilt >= 0 && spoilt < 1;
if (![kills, plans, seed].every(Number.isInteger) || kills < 0 || plans < 1 || !isShare) {
  console.error(
    '--seed takes a whole number, --kills one from 0, --plans one from 1, and --spoilt a share below 1.',
  );
  process.exit(2);
}
// testkit reads the choice as it loads, which is why the imports below are dynamic.
chooseHost(values.host);

const { runChaos } = await import('../testkit/chaos/run.ts');
const { FAULTS, verdictOn } = await import('../testkit/chaos/judge.ts');

const startedAt = Date.now();
const record = await runChaos({
  kills,
  plans,
  spoilt,
  seed,
  progress: (line) => console.error(line),
});
const { figures, faults } = verdictOn(record);
const counts = FAULTS.map((kind) => [kind, faults.filter((fault) => fault.kind === kind).length]);

const seconds = Math.round((Date.now() - startedAt) / 1000);
console.log(`Seed ${seed}, ${seconds} s`);
for (const [name, count] of [...Object.entries(figures), ...counts])
  console.log(`${String(count).padStart(7)}  ${name}`);
for (const { kind, detail } of faults) console.log(`${kind}: ${detail}`);
if (faults.length > 0) console.log('SISYPHUS_KEEP=1 keeps the homes, with their logs and ledgers.');
process.exit(faults.length > 0 ? 1 : 0);
