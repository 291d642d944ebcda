/** Writers of one file: six side by side, and twelve in four chains beside the host's `workflow`. */

import { setTimeout as delay } from 'node:timers/promises';
import type { WebHost } from '../testkit/dsh.ts';
import { bash, call, type Reply, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { countOf, goWork } from '../testkit/session.ts';
import { CHAIN_MS, CHAINS, LINKS, ORCHESTRATOR_MS, workflowOf } from './chains.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';
import { onHost, STANDARD } from './host.ts';
import { rounds as inRounds } from './progress.ts';
import { allSpare, landing, patiently } from './watch.ts';

const ROUNDS = 3;
const WRITERS = 6;
const MODEL_MS = 6_000;
const CHECK_MS = 1_000;
/** A writer in a chain reads, edits and reports. */
const REQUESTS = 3;
const CRITICAL_PATH_MS =
  2 * ORCHESTRATOR_MS + LINKS.length * (REQUESTS * Math.max(...CHAIN_MS) + CHECK_MS);

const SUITE = `sleep ${CHECK_MS / 1_000}`;
/** Each link also waits for the project's suite, and the plan for its final check. */
const WITH_SUITE_MS = CRITICAL_PATH_MS + (LINKS.length + 1) * CHECK_MS;

const projectFor = (ids: readonly string[]): Repository =>
  Repository.create({ 'README.md': ids.map((id) => `todo ${id}\n-\n-\n-\n`).join('') });

/** From the tool calls to the orchestrator's request with the last result. Each checkout is cold. */
export async function sideBySide(host: WebHost, count: number): Promise<number> {
  const ids = Array.from({ length: count }, (_, index) => `w${index}`);
  const repo = projectFor(ids);
  const session = await host.open({ workspace: repo.root });
  for (const id of ids) {
    session.child(`Write ${id}`).always(async ({ results }: Request) => {
      await delay(MODEL_MS / 2);
      return results.length > 0 ? 'Written.' : bash(`perl -pi -e 's/todo ${id}/done/' README.md`);
    });
  }
  let calledAt = 0;
  await session.respond(() => {
    calledAt = performance.now();
    return ids.map((id) =>
      goWork('hermes', `Write ${id}`, { id, check: 'sleep 2', writes: ['README.md'] }),
    );
  });
  const endedAt = await landing(session, ids);
  if (countOf(repo.read('README.md') ?? '', 'done') !== count) throw new Error('An edit was lost.');
  await allSpare(host);
  return endedAt - calledAt;
}

async function compareSideBySide(host: WebHost): Promise<Figure> {
  const [one, six]: [number[], number[]] = [[], []];
  for (const _ of inRounds('side by side', ROUNDS)) {
    one.push(await sideBySide(host, 1));
    six.push(await sideBySide(host, WRITERS));
  }
  const ratio = median(six) / median(one);
  return figure(
    `${WRITERS} writers of one file`,
    `${whole(median(six))} ms; one ${whole(median(one))} ms (${times(ratio)}); worst round ${times(Math.max(...six) / median(one))}`,
    'at most 1.25×, never over 2×',
    ratio <= 1.25 && Math.max(...six) <= 2 * median(one),
  );
}

const IDS = LINKS.flatMap((link) => CHAINS.map((chain) => `${chain}.${link}`));
const checkOf = (id: string): string => `sleep ${CHECK_MS / 1_000}; grep 'done ${id}' README.md`;
/** One command for every task, as a project's test suite is. It leaves the final check nothing to run. */
const sameCheck = (): string => checkOf('');

/** Without our gates it runs its own check, in the step of its edit. A refused edit is tried again. */
async function playWriter({ opening, results, toolNames }: Request): Promise<Reply | undefined> {
  const [, id, chain] = opening.match(/^Mark ((\d)\.\d)/) ?? [];
  if (!id) return undefined;
  await delay(CHAIN_MS[Number(chain)]);
  const [file_path, result = ''] = ['README.md', results[0]];
  if (result.includes(`todo ${id}`)) {
    const edit = call('edit', { file_path, old_string: `todo ${id}`, new_string: `done ${id}` });
    return toolNames.includes('need_help') ? edit : [edit, bash(checkOf(id))];
  }
  return /updated successfully/.test(result) ? 'Marked.' : call('read', { file_path });
}

const planWith = (check: (id: string) => string): Reply =>
  IDS.map((id, index) =>
    goWork('hermes', `Mark ${id}`, {
      id,
      check: check(id),
      after: IDS.slice(0, Math.max(0, index - CHAINS.length + 1)).slice(-1),
      wait: id === IDS.at(-1) || undefined,
    }),
  );

interface Round {
  readonly requests: number;
  readonly childRequests: number;
  readonly makespanMs: number;
  readonly isRight: boolean;
}

async function inChains(host: WebHost, preset: string, plan: Reply): Promise<Round> {
  const repo = projectFor(IDS);
  const session = await host.open({ workspace: repo.root, preset });
  const before = host.model.requests.length;
  let endedAt = 0;
  session.self.always(async ({ turn }) => {
    await delay(ORCHESTRATOR_MS);
    if (turn === 0) return plan;
    endedAt = performance.now();
    return 'All are marked.';
  });
  await session.prompt('Mark them all.');
  await patiently('the answer', () => endedAt);
  const isRight = IDS.every((id) => countOf(repo.read('README.md') ?? '', `done ${id}`) === 1);
  await session.idle();
  await allSpare(host);
  const { requests } = session.self;
  return {
    requests: requests.length,
    makespanMs: endedAt - (requests[0]?.at ?? 0),
    isRight,
    childRequests: host.model.requests.length - before - requests.length,
  };
}

async function compareChains(host: WebHost): Promise<Figure[]> {
  host.model.on(playWriter);
  const withSuite: Round[] = [];
  const [ours, shared, theirs]: [Round[], Round[], Round[]] = [[], [], []];
  for (const _ of inRounds('in chains', ROUNDS)) {
    await host.set({ slots: WRITERS, checks: [SUITE] });
    withSuite.push(await inChains(host, 'sisyphus', planWith(checkOf)));
    await host.set({ slots: WRITERS });
    ours.push(await inChains(host, 'sisyphus', planWith(checkOf)));
    shared.push(await inChains(host, 'sisyphus', planWith(sameCheck)));
    theirs.push(await inChains(host, STANDARD, workflowOf(`'Mark '+c+'.'+l`)));
  }
  const of = (rounds: Round[], key: Exclude<keyof Round, 'isRight'>): number =>
    median(rounds.map((round) => round[key]));
  const both = (show: (rounds: Round[]) => string | number): string =>
    `${show(ours)}; \`workflow\` ${show(theirs)}`;
  const right = (rounds: Round[]): number => rounds.filter(({ isRight }) => isRight).length;
  const span = (rounds: Round[]): number => of(rounds, 'makespanMs') / CRITICAL_PATH_MS;
  return [
    figure(
      `Orchestrator requests, ${IDS.length} writers in chains`,
      both((rounds) => of(rounds, 'requests')),
      '2',
      of(ours, 'requests') === 2,
    ),
    figure(
      "The children's requests",
      both((rounds) => of(rounds, 'childRequests')),
    ),
    figure(
      `Makespan over the critical path (${whole(CRITICAL_PATH_MS)} ms)`,
      both((rounds) => `${whole(of(rounds, 'makespanMs'))} ms, ${times(span(rounds))}`),
      'at most 1.2×',
      span(ours) <= 1.2,
    ),
    figure(
      `The same with a project's suite, and the final check counted (${whole(WITH_SUITE_MS)} ms)`,
      `${whole(of(withSuite, 'makespanMs'))} ms, ${times(of(withSuite, 'makespanMs') / WITH_SUITE_MS)}; a right tree in ${right(withSuite)} rounds`,
      'at most 1.2×',
      of(withSuite, 'makespanMs') <= 1.2 * WITH_SUITE_MS && right(withSuite) === withSuite.length,
    ),
    figure(
      'Without that suite, where all tasks have one check',
      `${whole(of(shared, 'makespanMs'))} ms, ${times(span(shared))}; a right tree in ${right(shared)} rounds`,
      'at most 1.2×',
      span(shared) <= 1.2 && right(shared) === ROUNDS,
    ),
    figure(`Rounds of ${ROUNDS} with a right tree`, both(right), 'all', right(ours) === ROUNDS),
  ];
}

export const benchWriters = (): Promise<Figure[]> =>
  onHost(async (host) => {
    await host.set({ slots: WRITERS });
    // The host loads much of its code on first use.
    await sideBySide(host, 1);
    return [await compareSideBySide(host), ...(await compareChains(host))];
  });
