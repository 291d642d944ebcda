/** What is reviewed, pinned to object ids so that later edits and pushes cannot change it. */

import { hash } from 'node:crypto';
import type { DeepReviewRequest } from '../../contract/records.ts';
import { unacceptedSpans } from '../../core/model/result.ts';
import type { Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { readMark } from '../../git/marks.ts';
import { commitOf, gitText } from '../../git/run.ts';
import type { Shadow } from '../../git/snapshots/shadow.ts';
import { writeTree } from '../../git/snapshots/user-index.ts';
import { fetchPullRequest } from './pull-request.ts';
import type { Target } from './target.ts';

const DEFAULT_BRANCHES = [
  'refs/remotes/origin/HEAD',
  ...['remotes/origin', 'heads'].flatMap((place) =>
    ['main', 'master', 'trunk'].map((name) => `refs/${place}/${name}`),
  ),
];

const refuse = (message: string): never => {
  throw new Refusal('bad_argument', message);
};

async function resolve({ root }: Shadow, argument: string, name: string): Promise<string> {
  const isName = !/^-|\p{Cc}/u.test(name);
  // Git dies, instead of answering no, for a name such as `@{upstream}` that it cannot follow.
  const commit = isName && (await commitOf(name, { cwd: root }).catch(() => undefined));
  return (
    commit ||
    refuse(
      `${argument} is ${quote(name)}, which names no commit here. ` +
        "Give one branch, tag or commit id; a remote's branch is origin/<name>, once fetched.",
    )
  );
}

async function defaultBranch({ root }: Shadow): Promise<string> {
  for (const name of DEFAULT_BRANCHES) {
    const commit = await commitOf(name, { cwd: root });
    if (commit) return commit;
  }
  // A new repository's only branch is its default, whatever its name.
  const list = [
    'for-each-ref',
    '--count=2',
    '--format=%(objectname)',
    'refs/heads',
    'refs/remotes',
  ];
  const [only, another] = (await gitText(list, { cwd: root })).split('\n');
  if (only && !another) return only;
  return refuse('No default branch was found (origin/HEAD, main, master or trunk). Give base.');
}

const treeOfCommit = ({ options }: Shadow, commit: string): Promise<string> =>
  gitText(['rev-parse', `${commit}^{tree}`], options);

type Ends = Pick<Target, 'pullRequest' | 'nested'> & { base: string; head: string; tree?: string };

async function endsOf(shadow: Shadow, { base, head, pr }: DeepReviewRequest): Promise<Ends> {
  if (pr !== undefined) {
    if (base ?? head) refuse('pr has its own base and head. Give either pr, or base and head.');
    return fetchPullRequest(shadow, pr);
  }
  const tip = head
    ? await resolve(shadow, 'head', head)
    : ((await commitOf('HEAD', { cwd: shadow.root })) ??
      refuse('This branch has no commit to compare with. Commit once, or give base and head.'));
  return {
    base: await (base ? resolve(shadow, 'base', base) : defaultBranch(shadow)),
    head: tip,
    ...(!head && (await writeTree(shadow))),
  };
}

export async function pinRequest(shadow: Shadow, request: DeepReviewRequest): Promise<Target> {
  const { tree, ...ends } = await endsOf(shadow, request);
  const { base, head } = ends;
  const fork =
    (await gitText(['merge-base', base, head], { ...shadow.options, tolerate: [1] })) ||
    refuse(
      `${base} and ${head} share no history. ` +
        'Choose another base; in a shallow clone, run git fetch --unshallow first.',
    );
  const [before, committed] = await Promise.all([
    treeOfCommit(shadow, fork),
    treeOfCommit(shadow, head),
  ]);
  const isUncommitted = tree !== undefined && tree !== committed;
  if (before === (tree ?? committed)) {
    refuse(
      `There is nothing to review: ${tree ? 'the working tree' : head} adds no change to ${base}. ` +
        "Give another base or head. A submodule's edits are reviewed from its own folder.",
    );
  }
  return { ...ends, isUncommitted, range: [fork, isUncommitted ? tree : head] };
}

/** The base is what was checked out before the task began, since its author may have committed. */
export async function pinTask(
  shadow: Shadow | undefined,
  task: Task,
  mark: string | undefined,
): Promise<Target> {
  if (!shadow) return {};
  const head = await commitOf('HEAD', { cwd: shadow.root });
  const spans = unacceptedSpans(task);
  if (!spans[0]) return { base: task.access === 'read' ? head : undefined, head };
  const { tree, commit: began } = readMark(spans[0].from);
  // The user may have amended that commit since, and their git dropped it.
  const commit = began && ((await commitOf(began, { cwd: shadow.root })) ?? head);
  // In place, a task that changed nothing in git may have changed ignored files. A copy would lack those, so
  // the reviewers get the folder that it worked in.
  if (!mark || spans.every(({ files }) => files.length === 0)) return { base: commit, head };
  const now = readMark(mark).tree;
  const isUncommitted = !head || now !== (await treeOfCommit(shadow, head));
  return { base: commit, head, isUncommitted, range: [tree, now] };
}

/** The key of a stored report. The same request about the same change has the same key. */
export function reportKey(
  root: string,
  { base, head, range, nested = [] }: Target,
  { requirements = '', tags = [] }: DeepReviewRequest,
): string {
  const question = [root, base, head, range, requirements, [...new Set(tags)].sort(), ...nested];
  return hash('sha256', JSON.stringify(question));
}
