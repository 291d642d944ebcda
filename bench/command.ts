/** How soon `sisyphus prove` gets to its first check. */

import { CommandLine } from '../testkit/command-line.ts';
import { Repository } from '../testkit/repository.ts';
import { type Figure, figure, median, whole } from './figures.ts';

const RUNS = 5;

/** The check prints the time and fails, so that its output is shown. */
async function untilFirstCheck(cli: CommandLine, { root }: Repository): Promise<number> {
  const began = Date.now();
  const { stdout } = await cli.run(root, 'prove', '--check', 'date +at=%s%3N; exit 1');
  return Number(/at=(\d+)/.exec(stdout)?.[1]) - began;
}

export async function benchCommand(): Promise<Figure[]> {
  const [cold, warm]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run += 1) {
    const [cli, repo] = [
      new CommandLine(),
      Repository.create({ file: 'old\n' }).write({ file: 'new\n' }),
    ];
    cold.push(await untilFirstCheck(cli, repo));
    warm.push(await untilFirstCheck(cli, repo));
  }
  return Object.entries({ 'in a new home': cold, again: warm }).map(([when, all]) =>
    figure(
      `From \`sisyphus prove\` to its first check, ${when}`,
      `${whole(median(all))} ms`,
      'within 1 s',
      median(all) <= 1_000,
    ),
  );
}
