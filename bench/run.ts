/** `npm run bench [-- quick | PART…]`. Prints a table; a missed target is no error. */

import '../testkit/choose-host.ts';
import { cpus, totalmem } from 'node:os';
import { benchCheckouts } from './checkouts.ts';
import { benchCommand } from './command.ts';
import { benchCompilers } from './compilers.ts';
import { benchConflicts } from './conflicts.ts';
import { benchDisk, benchGit, benchPackages, benchScale } from './costs.ts';
import { benchDispatch } from './dispatch.ts';
import { benchFanOut } from './fan-out.ts';
import { row } from './figures.ts';
import { benchHistory } from './history.ts';
import { benchLarge } from './large.ts';
import { benchLoad } from './load.ts';
import { benchPanel } from './panel.ts';
import { benchPlan } from './plan.ts';
import { isQuick, progress } from './progress.ts';
import { benchPrompts } from './prompts.ts';
import { benchCheats, benchReplay } from './proof.ts';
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
    conflicts: benchConflicts,
    packages: benchPackages,
    disk: benchDisk,
    compilers: benchCompilers,
    git: benchGit,
    scale: benchScale,
    checkouts: benchCheckouts,
    large: benchLarge,
    command: benchCommand,
    cheats: benchCheats,
    replay: benchReplay,
  }),
);

const HEADLINES = ['prompts', 'plan', 'packages', 'disk'];

const named = process.argv.slice(2).filter((name) => name !== 'quick');
const wanted = named.length > 0 ? named : isQuick ? HEADLINES : [...PARTS.keys()];
const parts = wanted.map((name) => {
  const part = PARTS.get(name);
  if (part) return part;
  console.error(
    `There is no part "${name}". Name \`quick\`, or any of: ${[...PARTS.keys()].join(', ')}.`,
  );
  return process.exit(2);
});

const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${memory} GB, Node ${process.version}. The model is scripted.\n`,
);
console.log('| Measure | Result | Target | |\n|---|---|---|---|');
for (const [index, part] of parts.entries()) {
  const name = `${wanted[index]}, part ${index + 1} of ${parts.length}`;
  progress(name);
  const ticking = setInterval(() => progress(`still in ${name}`), 30_000);
  console.log((await part().finally(() => clearInterval(ticking))).map(row).join('\n'));
}
