/** Kills a working host at random moments: `npm run chaos -- --kills 200 --seed 1 --host 0.2.1rc2`. */

import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    host: { type: 'string' },
  },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];
if (!Number.isInteger(kills) || kills < 1 || !Number.isInteger(seed)) {
  console.error('--kills takes a whole number above 0, and --seed a whole number.');
  process.exit(2);
}
// testkit reads this variable as it loads, which is why the imports below are dynamic.
if (values.host) process.env.SISYPHUS_HOST = values.host;

const { runChaos } = await import('../testkit/chaos/run.ts');
const { FAULTS, verdictOn } = await import('../testkit/chaos/judge.ts');

const startedAt = Date.now();
const record = await runChaos({ kills, seed, progress: (line) => console.error(line) });
const { figures, faults } = verdictOn(record);
const counts = FAULTS.map((kind) => [kind, faults.filter((fault) => fault.kind === kind).length]);

const seconds = Math.round((Date.now() - startedAt) / 1000);
console.log(`Host ${values.host ?? 'from npm'}, seed ${seed}, ${seconds} s`);
for (const [name, count] of [...Object.entries(figures), ...counts])
  console.log(`${String(count).padStart(7)}  ${name}`);
for (const { kind, detail } of faults) console.log(`${kind}: ${detail}`);
if (faults.length > 0) console.log('SISYPHUS_KEEP=1 keeps the homes, with their logs and ledgers.');
process.exit(faults.length > 0 ? 1 : 0);
