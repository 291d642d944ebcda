/** `npm run bench [-- PART…]`. Prints a table; a missed target is no error. */

import '../testkit/choose-host.ts';
import { cpus, totalmem } from 'node:os';
import { benchCheckouts } from './checkouts.ts';
import { benchDispatch } from './dispatch.ts';
import { benchFanOut } from './fan-out.ts';
import { row } from './figures.ts';
import { benchHistory } from './history.ts';
import { benchLarge } from './large.ts';
import { benchLoad } from './load.ts';
import { benchPanel } from './panel.ts';
import { benchPlan } from './plan.ts';
import { benchPrompts } from './prompts.ts';
import { benchWriters } from './writers.ts';

const PARTS = new Map(
  Object.entries({
    plan: benchPlan,
    prompts: benchPrompts,
    dispatch: benchDispatch,
    history: benchHistory,
    load: benchLoad,
    panel: benchPanel,
    'fan-out': benchFanOut,
    writers: benchWriters,
    checkouts: benchCheckouts,
    large: benchLarge,
  }),
);

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()];
const parts = wanted.map((name) => {
  const part = PARTS.get(name);
  if (part) return part;
  console.error(`There is no part "${name}". Name any of: ${[...PARTS.keys()].join(', ')}.`);
  return process.exit(2);
});

const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${memory} GB, Node ${process.version}. The model is scripted.\n`,
);
console.log('| Measure | Result | Target | |\n|---|---|---|---|');
for (const part of parts) console.log((await part()).map(row).join('\n'));
