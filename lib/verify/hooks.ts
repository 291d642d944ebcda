/** Runs the repository's own commit hooks on a change, in a checkout and inside the sandbox. */

import { accessSync, constants, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../checkout/checkout.ts';
import { addCommitHook } from '../checkout/commit-hooks.ts';
import { say } from '../contract/messages.ts';
import { type CheckResult, isPass, NOTHING_RAN } from '../core/model/check.ts';
import { changeOf } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf, reworksOf } from '../core/model/task.ts';
import { inScope } from '../core/scope.ts';
import { endStage } from '../core/stages/flow.ts';
import { describeCommit } from '../core/text/commit.ts';
import { posixWord } from '../core/text/item.ts';
import type { Job, JobContext, Work } from '../engine/job.ts';
import { protectedIn } from '../engine/policy/path-rules.ts';
import { openRepository } from '../engine/site.ts';
import { recentSubjects, refOfBranch } from '../git/branches.ts';
import { filesBetween, toWorkspace } from '../git/changes.ts';
import { treeOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import { git, hasConfigHooks, NO_FILE, splitZ } from '../git/run.ts';
import { ABSENT, differences, partOfChange } from '../git/trees.ts';
import { fileAt, makeFolder, readable } from '../system/entries.ts';
import { isWithin, physical, physicalPath, slashedPath } from '../system/paths.ts';
import { evaluate } from './evaluate.ts';
import type { Terms } from './request.ts';

const HOOKS = ['pre-commit', 'commit-msg'] as const;
type Hook = (typeof HOOKS)[number];

const MESSAGE = '.git/COMMIT_EDITMSG';
const MOST_MESSAGE_BYTES = 100_000;

export interface Hooks {
  readonly folder: string;
  /** They are part of the project, and so in each checkout already. */
  readonly isOwn: boolean;
  readonly names: readonly Hook[];
  /** The `hook.*` settings, each as `key=value`. A checkout's own config lacks them. */
  readonly settings: readonly string[];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    // Git passes over such a hook too.
    return false;
  }
}

async function hookSettings(cwd: string): Promise<string[]> {
  if (!(await hasConfigHooks(cwd))) return [];
  const found = await git(['config', '-z', '--get-regexp', '^hook\\.'], { cwd, tolerate: [1] });
  return splitZ(found).map((entry) => entry.replace('\n', '='));
}

/** Hooks that are part of the project come with `tree`, which may have others than the user's files. */
export async function hooksOf({ root, raw, shadow }: Repository, tree: string): Promise<Hooks> {
  // The last value is the one with which every git of ours switches hooks off.
  const values = splitZ(
    await git(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'], { cwd: root }),
  );
  const folder = physicalPath(root, values.at(-2) ?? join(shadow.commonDirectory, 'hooks'));
  const isOwn = isWithin(root, folder) && !isWithin(join(root, '.git'), folder);
  const inTree = isOwn
    ? splitZ(
        await git(['ls-tree', '-z', '--name-only', `${tree}:${slashedPath(root, folder)}`], {
          ...raw,
          tolerate: [128],
        }),
      )
    : [];
  const settings = await hookSettings(root);
  const has = (name: Hook): boolean =>
    inTree.includes(name) ||
    isExecutable(join(folder, name)) ||
    settings.some((setting) => setting.endsWith(`.event=${name}`));
  return {
    folder,
    isOwn,
    settings,
    names: HOOKS.filter(has),
  };
}

export interface Commit {
  readonly repository: Repository;
  readonly terms: Terms & Pick<Task, 'protected'>;
  readonly branch: string;
  readonly onto: string;
  readonly tree: string;
  readonly message: string;
}

export interface Hooked {
  /** With what a formatter has mended. */
  readonly tree: string;
  /** Given if a hook has seen the message. */
  readonly message?: string;
  readonly refusal?: { readonly hook: Hook; readonly result: CheckResult };
}

/** A hook may also make another file again, such as an index. What it only leaves lying about is not taken. */
async function mended(
  { parent: { workspace } }: JobContext,
  { repository, terms, onto, tree }: Commit,
  left: string,
): Promise<string> {
  const { raw, root } = repository;
  const isProtected = protectedIn(terms, workspace, root);
  const mayChange = (file: string): boolean =>
    !isProtected(file) && (!terms.writes || inScope(terms.writes, file));
  const others = (await differences(raw, tree, left))
    .filter(({ before }) => before.mode !== ABSENT)
    .map(({ path }) => readable(path))
    .filter((path) => toWorkspace(repository, workspace, [path]).every(mayChange));
  return partOfChange(
    raw,
    [tree, left],
    [...(await filesBetween(repository, root, [onto, tree])), ...others],
  );
}

/** Where the checkout's git finds the hooks. Only those in the user's `.git` are hidden from it, and so need a copy. */
function placesOf(
  { root, shadow }: Repository,
  { folder, isOwn }: Hooks,
): { path: string; copied: string } {
  const common = physical(shadow.commonDirectory);
  if (isWithin(common, folder)) return { path: '.git/hooks', copied: folder };
  // A global hook may hand on to the repository's own.
  const copied = physicalPath(common, 'hooks');
  return { path: isOwn ? slashedPath(root, folder) : folder, copied };
}

async function runHook(
  context: JobContext,
  hooks: Hooks,
  hook: Hook,
  commit: Commit,
): Promise<Hooked> {
  const { repository, terms, branch, onto, tree, message } = commit;
  const { folder, isOwn, settings } = hooks;
  const [{ path, copied }, program] = [placesOf(repository, hooks), join(folder, hook)];
  // One that the user's git would run must not be passed over because the sandbox hides it.
  const mayLack = isOwn || !isExecutable(program) ? ' --ignore-missing' : '';
  const word =
    context.sandbox.shell === 'posix'
      ? posixWord
      : (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  const ref = word(refOfBranch(branch));
  const configured = settings.map((setting) => ` -c ${word(setting)}`).join('');
  const commands = [
    [`update-ref ${ref} HEAD`, `symbolic-ref HEAD ${ref}`, `read-tree --reset ${tree}`]
      .map((each) => `git -c core.hooksPath=${NO_FILE} ${each}`)
      .join('; '),
    `git -c core.hooksPath=${word(path)}${configured} hook run${mayLack} ${hook}${hook === 'commit-msg' ? ` -- ${MESSAGE}` : ''}`,
  ];
  const before = async (checkout: Checkout): Promise<void> => {
    makeFolder(checkout.root, '.git');
    writeFileSync(join(checkout.root, MESSAGE), `${message}\n`, { flag: 'wx' });
    await addCommitHook(checkout, copied, hook, program);
  };
  let left: Hooked = { tree };
  const after = async (checkout: Checkout): Promise<void> => {
    const isReadable =
      (fileAt(checkout.root, MESSAGE)?.size ?? Infinity) <= MOST_MESSAGE_BYTES &&
      fileAt(checkout.root, MESSAGE)?.isFile();
    left =
      hook === 'pre-commit'
        ? { tree: await mended(context, commit, await checkout.snapshot()) }
        : {
            tree,
            message: isReadable ? readFileSync(join(checkout.root, MESSAGE), 'utf8') : message,
          };
  };
  const result = await evaluate(context, {
    purpose: 'hooks',
    variation: {},
    repository,
    terms,
    onto,
    tree,
    commands,
    before,
    after,
  });
  return isPass(result) ? left : { ...left, refusal: { hook, result } };
}

export async function runHooks(context: JobContext, hooks: Hooks, commit: Commit): Promise<Hooked> {
  let hooked: Hooked = { tree: commit.tree };
  for (const hook of hooks.names) {
    const { tree } = hooked;
    hooked = await runHook(context, hooks, hook, { ...commit, tree });
    // Some formatters mend the files and then fail, for the user to commit again.
    if (hooked.refusal && hooked.tree !== tree)
      hooked = await runHook(context, hooks, hook, { ...commit, tree: hooked.tree });
    if (hooked.refusal) break;
  }
  return hooked;
}

/** Lines that code has put side by side are new to the hook. One that would mend them leaves that to the author. */
export async function hookMerge(
  job: Job,
  repository: Repository,
  trees: Pick<Commit, 'onto' | 'tree'>,
): Promise<CheckResult> {
  const hooks = await hooksOf(repository, trees.tree);
  if (!repository.branch || !hooks.names.includes('pre-commit')) return NOTHING_RAN;
  const { tree, refusal } = await runHook(job, hooks, 'pre-commit', {
    ...trees,
    repository,
    branch: repository.branch,
    terms: job.task,
    message: '',
  });
  return (
    refusal?.result ??
    (tree === trees.tree ? NOTHING_RAN : { exitCode: null, ending: say('end.notRun'), output: '' })
  );
}

/** The `hooks` stage. */
export const passHooks: Work = async (job) => {
  const { task, ref, parent, signal } = job;
  const repository = await openRepository(job);
  const { base, tip } = changeOf(task);
  const onto = treeOf(base);
  const hooks = await hooksOf(repository, tip);
  if (hooks.names.length === 0 || onto === tip)
    return (draft) => endStage(draft, ref, { kind: 'hooks', outcome: 'passed' });
  const recent = await recentSubjects(repository, (await repository.look()).head.commit);
  const { branch = '' } = repository;
  const commit = {
    repository,
    branch,
    onto,
    terms: task,
    tree: tip,
    message: describeCommit({ ...task, standing: undefined }, recent),
  };
  const { tree, message, refusal } = await runHooks(job, hooks, commit);
  const files = await filesBetween(repository, parent.workspace, [onto, tree]);
  if (signal.aborted) return undefined;
  return (draft) => {
    if (!draft.taskAt(ref)) return;
    if (tree !== tip)
      draft.emit({
        type: 'checkout_listed',
        id: ref.id,
        tip: tree,
        files,
        strayed: [],
        conflicts: [],
        leftBehind: attemptOf(task).change.leftBehind,
      });
    if (!refusal)
      return endStage(draft, ref, { kind: 'hooks', outcome: 'passed', evidence: { message } });
    const { hook, result } = refusal;
    const reason =
      'error' in result
        ? say('why.checkNotRun', { problem: `the ${hook} hook: ${result.error}` })
        : say('why.hook', { hook, rounds: reworksOf(task) });
    endStage(draft, ref, {
      kind: 'hooks',
      outcome: 'error' in result ? 'not_run' : 'failed',
      reason,
      evidence: { hook, output: result.output },
    });
  };
};
