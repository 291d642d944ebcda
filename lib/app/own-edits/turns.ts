/** The orchestrator's own edits stay in place. Those of each turn become a task, which is judged once the turn ends. */

import { findTests } from '../../config/find-tests.ts';
import { matcherOf } from '../../config/globs.ts';
import { PROJECT_FOLDER, readProject } from '../../config/project.ts';
import { say } from '../../contract/messages.ts';
import type { ProjectSettings } from '../../contract/settings.ts';
import type { ParentId, TaskId } from '../../contract/vocabulary.ts';
import { untilAborted } from '../../core/abort.ts';
import { attemptOf } from '../../core/model/task.ts';
import { Refusal } from '../../core/refusal.ts';
import { inScope } from '../../core/scope.ts';
import { endStage } from '../../core/stages/flow.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { Work } from '../../engine/job.ts';
import { protectedIn } from '../../engine/policy/path-rules.ts';
import type { Reach } from '../../engine/policy/reach.ts';
import { openRepository } from '../../engine/site.ts';
import { filesBetween } from '../../git/changes.ts';
import type { Repository } from '../../git/repository.ts';
import { isLog } from '../../git/snapshots/restless.ts';
import { fileAt, toRaw } from '../../system/entries.ts';
import { isWithin, readingsOf, slashedPath } from '../../system/paths.ts';
import { withoutEarlierWork } from '../../verify/proof/subject.ts';
import { hasCheckouts, protectedOf } from '../admission/writers.ts';
import type { Call } from '../call.ts';
import { recordEdit } from './record.ts';
import { watchCall } from './watch.ts';

declare module '../../engine/job.ts' {
  interface Services {
    readonly ownEdits: OwnEdits;
  }
}

const NOT_RECORDED = "Sisyphus's own edits are not recorded";
const SAVED_PLAN = new RegExp(`(^|/)${PROJECT_FOLDER}/plans/[^/]+$`, 'i');

/** A `background` command goes on after its call. The user is asked nothing about an `unknown` tool. */
export type ToolKind = 'write' | 'run' | 'background' | 'unknown';

interface Turn {
  readonly ended: PromiseWithResolvers<void>;
  readonly found: readonly string[];
  /** The files that count even if git ignores them, from the repository's root. */
  readonly named: Set<string>;
  /** Called when the turn ends, to record what its background commands changed. */
  readonly atEnd: (() => void)[];
}

interface Session {
  turn?: Turn;
  /** Since the user last spoke. */
  tasks: TaskId[];
  /** Settles once every call that has ended is recorded. */
  recorded: Promise<unknown>;
}

/** Settings that cannot be read must still be mendable, and the project's folder is protected without them. */
function projectOf(workspace: string, root?: string): ProjectSettings {
  try {
    return readProject(workspace, root);
  } catch (error) {
    if (error instanceof Refusal) return {};
    throw error;
  }
}

/** Whether a workspace-relative path is protected. Saved plans are not, since saving one starts nothing. */
function protectionOf(call: Call, root: string | undefined): (file: string) => boolean {
  const { workspace } = call.parent;
  const isProtected = protectedIn(
    { protected: protectedOf(call, projectOf(workspace, root)) },
    workspace,
    root,
  );
  return (file) => isProtected(file) && !SAVED_PLAN.test(file);
}

/** The protected files that a call names, for which the user must be asked first. */
export async function protectedAmong(call: Call, { paths }: Reach): Promise<string[]> {
  const { workspace } = call.parent;
  if (paths.length === 0) return [];
  const root = await call.repositories.rootOf(workspace);
  const places = paths
    .flatMap((path) => readingsOf(workspace, path))
    .filter((path) => isWithin(root ?? workspace, path));
  return [...new Set(places.map((path) => slashedPath(workspace, path)))].filter(
    protectionOf(call, root),
  );
}

/** Undefined where an edit could not be checked in a checkout. */
async function watchedRepository(call: Call): Promise<Repository | undefined> {
  const { workspace } = call.parent;
  const repository = await call.repositories.open(workspace);
  const isFit = repository && !repository.holdsData && !(await repository.whyNoMerging());
  return isFit && hasCheckouts(call, projectOf(workspace, repository.root))
    ? repository
    : undefined;
}

export class OwnEdits {
  readonly #sessions = new Map<ParentId, Session>();

  /**
   * Call before a tool runs, and call the returned function after it. That one records the edits in
   * the background. Never rejects.
   */
  async watch(call: Call, reach: Reach, kind: ToolKind): Promise<(() => void) | undefined> {
    const { parent, warnings, sandbox } = call;
    const { workspace } = parent;
    const session = this.#sessions.get(parent.id) ?? { tasks: [], recorded: Promise.resolve() };
    this.#sessions.set(parent.id, session);
    await session.recorded;
    return warnings.unlessDone(NOT_RECORDED, async () => {
      const repository = await watchedRepository(call);
      if (!repository) return undefined;
      const { root } = repository;
      const places = reach.paths.flatMap((path) => readingsOf(workspace, path));
      const paths = [
        ...new Set(
          places
            .filter((path) => path !== root && isWithin(root, path))
            .map((path) => slashedPath(root, path)),
        ),
      ];
      // A server in the background would be blamed for all that the user types.
      const isUnbounded = reach.isUnbounded && kind !== 'background';
      if (paths.length === 0 && !isUnbounded) return undefined;
      session.turn ??= {
        ended: Promise.withResolvers(),
        found: findTests(workspace, root, sandbox.shell),
        named: new Set(),
        atEnd: [],
      };
      const { found, named, atEnd } = session.turn;
      const isWorthKeeping = (path: string): boolean =>
        kind === 'write' || (!!fileAt(root, toRaw(path)) && !isLog(path));
      for (const path of paths.filter(isWorthKeeping)) named.add(path);
      const isProtected = protectionOf(call, root);
      const asked = kind === 'unknown' ? [] : await protectedAmong(call, reach);
      const forbidden = (file: string): boolean =>
        isProtected(file) && !(asked.length > 0 && matcherOf(asked)(file)) && !inScope(asked, file);
      const finish = await watchCall(call, repository, {
        ...reach,
        paths,
        isUnbounded,
        named: [...named],
      });
      const ended = (): void => {
        const seen = finish();
        const record = async (earlier: Promise<unknown>): Promise<void> => {
          const [edit] = await Promise.all([seen, earlier]);
          if (edit.files.length === 0) return;
          const id = await recordEdit(call, repository, edit, {
            tasks: session.tasks,
            found,
            forbidden,
          });
          if (!session.tasks.includes(id)) session.tasks.push(id);
        };
        const { recorded } = session;
        session.recorded = warnings.unlessDone(NOT_RECORDED, () => record(recorded));
      };
      if (kind !== 'background') return ended;
      atEnd.push(ended);
      return undefined;
    });
  }

  /** The first snapshot of a large project takes long, so it begins while the orchestrator is still reading. */
  prepare(call: Call): void {
    const { parent, warnings } = call;
    if (this.#sessions.has(parent.id)) return;
    this.#sessions.set(parent.id, { tasks: [], recorded: Promise.resolve() });
    void warnings.unlessDone(NOT_RECORDED, async () => {
      const repository = await watchedRepository(call);
      if (!repository?.lastTree) await repository?.look();
    });
  }

  /** Settles once the turn's edits are on the board. */
  async endTurn(parentId: ParentId): Promise<void> {
    const session = this.#sessions.get(parentId);
    const turn = session?.turn;
    if (!session || !turn) return;
    await session.recorded;
    for (const ended of turn.atEnd.splice(0)) ended();
    await session.recorded;
    if (session.turn === turn) session.turn = undefined;
    turn.ended.resolve();
  }

  /** After this, the orchestrator's edits form a new task instead of another attempt at one that failed. */
  userSpoke(parentId: ParentId): void {
    const session = this.#sessions.get(parentId);
    if (session) session.tasks = session.turn ? session.tasks.slice(-1) : [];
  }

  /** After a restart there is no turn to wait for. */
  async turnEnded(parentId: ParentId): Promise<void> {
    await this.#sessions.get(parentId)?.turn?.ended.promise;
  }
}

/** The `edit` stage. */
export const untilTurnEnds: Work = async (job) => {
  const { ownEdits, boards, parent, ref, signal } = job;
  await untilAborted(ownEdits.turnEnded(parent.id), signal);
  const task = boards.heldTask(parent.id, ref.id) ?? job.task;
  const { tip = '', forbidden = [] } = attemptOf(task).change;
  let files: string[] = [];
  if (forbidden.length > 0) {
    const repository = await openRepository(job);
    const base = await withoutEarlierWork({ ...job, task }, repository, tip);
    files = (await filesBetween(repository, parent.workspace, [base, tip])).filter((file) =>
      forbidden.includes(file),
    );
  }
  const reason = say('why.ownProtected', { files: listed(files) });
  return (draft) =>
    endStage(
      draft,
      ref,
      files.length > 0
        ? { kind: 'edit', outcome: 'strayed', cause: 'refused', reason }
        : { kind: 'edit', outcome: 'completed' },
    );
};
