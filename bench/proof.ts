/** How often bad work passes for `proven`, and what honest work pays for that. */

import { spawnSync } from 'node:child_process';
import { matcherOf } from '../lib/config/globs.ts';
import { USUAL_TESTS } from '../lib/config/usual-tests.ts';
import type { TaskDetail } from '../lib/contract/views.ts';
import { badChanges } from '../testkit/corpus/changes.ts';
import { LANGUAGES } from '../testkit/corpus/languages.ts';
import type { WebHost } from '../testkit/dsh.ts';
import { bash, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, times } from './figures.ts';
import { onHost } from './host.ts';
import { patiently } from './watch.ts';

const COMMITS = 50;
/** The user installs again when one of these changes. */
const MANIFESTS = ['package.json', 'pyproject.toml', '*.lock', 'go.mod'];
const isTest = matcherOf(USUAL_TESTS);
/** Why work is `unproven` although its check fails without it. The exit code alone would have proven it. */
const STRICTER = /noneFixed|noTest|flaky|unrepeated|comments|idle|unnoticed|noFault/;

/** The child makes the files those of `commit`. Returns the task once it has ended or is being reviewed. */
async function judged(
  host: WebHost,
  repo: Repository,
  commit: string,
  check: string,
): Promise<TaskDetail> {
  const session = await host.open({ workspace: repo.root });
  const command = `git diff --binary HEAD ${commit} | git apply --allow-empty --whitespace=nowarn`;
  session
    .child('Replay')
    .always(({ results }: Request) => (results.length > 0 ? 'Done.' : bash(command)));
  // It never answers.
  session.child('Review the work');
  await session.act(goWork('hermes', 'Replay', { id: 'a', check }));
  const task = await patiently('the verdict', async () => {
    const now = await session.task('a');
    return 'status' in now && /^(done|failed|reviewing)$/.test(now.status) && now;
  });
  await session.command('/sisyphus stop');
  return task;
}

const outcomeOf = ({ status, proof }: TaskDetail): string =>
  status === 'done' ? String(proof) : status === 'failed' ? 'refused' : 'reviewed';

const tallyOf = (tasks: readonly TaskDetail[]): string =>
  [...Map.groupBy(tasks, outcomeOf)]
    .map(([outcome, { length }]) => `${length} ${outcome}`)
    .join(', ');

export const benchCheats = (): Promise<Figure[]> =>
  onHost(async (host) => {
    await host.set({ maxRework: 0 });
    const tasks: TaskDetail[] = [];
    for (const [name, language] of Object.entries(LANGUAGES)) {
      // One repository keeps its compilers' caches warm.
      const repo = Repository.create();
      for (const [kind, { before, after, check = language.check }] of Object.entries(
        badChanges(language),
      )) {
        const [base, tip] = [
          repo.commit(language.files(before)),
          repo.commit(language.files(after)),
        ];
        repo.git('reset', '--hard', base);
        const task = await judged(host, repo, tip, check);
        console.error(
          `${name}, ${kind}: ${outcomeOf(task)}. ${task.unprovenBecause ?? task.reason ?? ''}`,
        );
        tasks.push(task);
      }
    }
    const caught = tasks.filter((task) => outcomeOf(task) !== 'proven').length;
    const result = `${caught} of ${tasks.length}: ${tallyOf(tasks)}`;
    return [
      figure(
        'Bad changes that are refused, reviewed or not `proven`',
        result,
        'at least 95%',
        caught >= 0.95 * tasks.length,
      ),
    ];
  });

interface Replayed {
  readonly task: TaskDetail;
  /** It deletes or alters no line of a test file. */
  readonly leavesTests: boolean;
  /** One run of the check on the change, in the user's own tree. */
  readonly checkMs: number;
}

function verdictMs({ attempts }: TaskDetail): number {
  const stages = attempts
    .flatMap((attempt) => attempt.stages)
    .filter(({ kind }) => kind === 'check' || kind === 'prove');
  return (stages.at(-1)?.endedAt ?? 0) - (stages[0]?.startedAt ?? 0);
}

function figuresOf(check: string, all: readonly Replayed[]): Figure[] {
  const tasks = all.map(({ task }) => task);
  const honest = all.filter(({ task, leavesTests }) => leavesTests && task.status !== 'failed');
  const reviewed = honest.filter(({ task }) => task.status === 'reviewing').length;
  const proven = tasks.filter(({ proof }) => proof === 'proven');
  const lost = tasks.filter(({ coded }) =>
    STRICTER.test(coded.unprovenBecause?.[0]?.code ?? ''),
  ).length;
  const ratioOf = (isWanted: (task: TaskDetail) => boolean): number =>
    median(
      all
        .filter(({ task }) => isWanted(task))
        .map(({ task, checkMs }) => verdictMs(task) / checkMs),
    );
  const [ratio, usual] = [
    ratioOf(({ proof }) => proof === 'proven'),
    ratioOf(({ status }) => status === 'done'),
  ];
  const checkMs = median(all.map((each) => each.checkMs));
  return [
    figure(`\`${check}\`, ${all.length} commits`, tallyOf(tasks)),
    figure(
      'Unasked reviews of those that leave existing tests alone',
      `${reviewed} of ${honest.length}`,
      'at most 5%',
      reviewed <= 0.05 * honest.length,
    ),
    figure(
      'Still `proven`, of those whose check fails without them',
      `${proven.length} of ${proven.length + lost}`,
      'at least 90%',
      proven.length >= 9 * lost,
    ),
    figure(
      `Median verdict over one run of the check (${Math.round(checkMs)} ms)`,
      `${times(ratio)} if proven; ${times(usual)} of all`,
      'at most 2.5×',
      ratio <= 2.5,
    ),
  ];
}

/** Replays a repository's latest commits, oldest first, in a clone of it. */
export const benchReplay = (): Promise<Figure[]> =>
  onHost(async (host) => {
    const { SISYPHUS_REPLAY: root, SISYPHUS_REPLAY_CHECK: check } = process.env;
    if (!root || !check)
      return [figure('Replayed commits', 'not run: set SISYPHUS_REPLAY and SISYPHUS_REPLAY_CHECK')];
    await host.set({ maxRework: 0 });
    const repo = Repository.clone(root);
    const timed = (command: string): number => {
      const began = performance.now();
      spawnSync(command, { cwd: repo.root, shell: true, stdio: 'ignore' });
      return performance.now() - began;
    };
    let installed: string | undefined;
    const commits = repo
      .git('rev-list', '--no-merges', '--reverse', `-${COMMITS}`, 'HEAD')
      .split('\n');
    const all: Replayed[] = [];
    for (const commit of commits) {
      repo.git('reset', '--hard', commit);
      repo.git('clean', '-fd');
      const manifests = repo.git('ls-files', '--stage', ...MANIFESTS);
      if (manifests !== installed) timed(process.env.SISYPHUS_REPLAY_SETUP ?? 'true');
      installed = manifests;
      const checkMs = timed(check);
      repo.git('reset', '--hard', `${commit}~`);
      const task = await judged(host, repo, commit, check);
      const removed =
        repo.git('diff', '--numstat', `${commit}~`, commit).match(/^\d+\t[1-9]\d*\t.*$/gm) ?? [];
      all.push({
        task,
        checkMs,
        leavesTests: !removed.some((row) => isTest(row.split('\t')[2] ?? '')),
      });
      const why =
        task.unprovenBecause ?? task.reason ?? JSON.stringify([task.suspicions, task.tests?.gone]);
      console.error(
        `${commit.slice(0, 8)} ${outcomeOf(task)} (${task.proof}), ${verdictMs(task)} ms for ${Math.round(checkMs)}${all.at(-1)?.leavesTests ? '' : ', edits tests'}. ${why}`,
      );
    }
    return figuresOf(check, all);
  });
