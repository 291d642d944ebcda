/** Adds what one tool call of the orchestrator has changed to the task of its turn. */

import { asTaskId, type TaskId } from '../../contract/vocabulary.ts';
import { addTask, openAttempt } from '../../core/commands/tasks.ts';
import type { Draft } from '../../core/draft.ts';
import { SHOWN } from '../../core/limits.ts';
import { NO_GATES } from '../../core/model/spec.ts';
import { attemptOf, isOpen, stageOf, statusOf, type Task } from '../../core/model/task.ts';
import { head } from '../../core/text/excerpt.ts';
import { filesBetween, toWorkspace, withoutSpan } from '../../git/changes.ts';
import type { Repository } from '../../git/repository.ts';
import { type Bounds, bindWriter } from '../admission/writers.ts';
import type { Call } from '../call.ts';
import type { Edit } from './watch.ts';

const isEditing = (task: Task): boolean => isOpen(task) && stageOf(task).kind === 'edit';

interface Recording {
  /** The tasks of its edits since the user last spoke, oldest first. */
  readonly tasks: readonly TaskId[];
  /** The project's test commands from before the turn's first edit, which may have removed them. */
  readonly found: readonly string[];
  /** The protected files that it has changed without asking, in the workspace's paths. */
  readonly forbidden: (file: string) => boolean;
}

/** An edit is recorded even if it cannot be checked, so that it has a diff and can be undone. */
async function boundsOf(call: Call, found: readonly string[]): Promise<Bounds> {
  const bounds = await call.warnings.unlessDone("Sisyphus's own edits are not checked", () =>
    bindWriter(call, { access: 'write', gates: NO_GATES, found }),
  );
  return { gates: NO_GATES, ...bounds, isolated: undefined };
}

function begin(draft: Draft, call: Call, bounds: Bounds): TaskId {
  let number = 1;
  while (draft.find(`edit-${number}`)) number += 1;
  const id = asTaskId(`edit-${number}`);
  const prompt = head(
    call.parent.requests().findLast(Boolean) ?? 'Edits by Sisyphus',
    SHOWN.usersRequest,
  );
  const spec = {
    id,
    kind: 'own_edit',
    agent: 'sisyphus',
    access: 'write',
    priority: 'normal',
  } as const;
  addTask(draft, { ...spec, ...bounds, prompt, after: [] }, `own:${draft.board.head.revision}`);
  return id;
}

/**
 * The tree `undone` without the turn's earlier edits. Undefined if those were stashed, left on
 * another branch or overwritten.
 */
async function withoutTurn(
  { parent }: Call,
  repository: Repository,
  task: Task,
  undone: string,
): Promise<string | undefined> {
  const { base: from = '', tip: to = '', files } = attemptOf(task).change;
  const { tree, conflicts } = await withoutSpan(
    repository,
    parent.workspace,
    { from, to, files },
    undone,
  );
  const present = await filesBetween(repository, parent.workspace, [tree, undone]);
  return conflicts.length === 0 && files.every((file) => present.includes(file)) ? tree : undefined;
}

/**
 * Returns the id of the task that holds the edit. If an earlier edit failed its check, this becomes
 * that task's next attempt.
 */
export async function recordEdit(
  call: Call,
  repository: Repository,
  edit: Edit,
  { tasks, found, forbidden }: Recording,
): Promise<TaskId> {
  const { workspace } = call.parent;
  const { tip, undone } = edit;
  const earlier = call.execute((draft) => tasks.map((id) => draft.task(id)));
  const editing = earlier.findLast(isEditing);
  const joined = editing && (await withoutTurn(call, repository, editing, undone));
  const failed = earlier.findLast((task) => statusOf(task) === 'failed' && !task.isDismissed);
  const known = joined ? editing : failed;
  const bounds = known ? undefined : await boundsOf(call, found);
  const base = joined ?? undone;
  const files = await filesBetween(repository, workspace, [base, tip]);
  const unasked = toWorkspace(repository, workspace, edit.files).filter(forbidden);
  return call.execute((draft) => {
    const now = known && draft.task(known.id);
    // The user may have undone or cancelled it meanwhile.
    const stands = now && statusOf(now) === statusOf(known);
    const id = stands ? now.id : begin(draft, call, bounds ?? { gates: known?.gates ?? NO_GATES });
    const { forbidden: before = [], unnamed = [] } = attemptOf(draft.task(id)).change;
    if (!isOpen(draft.task(id)))
      openAttempt(draft, id, `own:${draft.board.head.revision}`, { isHelping: false });
    draft.emit({
      type: 'edit_recorded',
      id,
      base,
      tip,
      files,
      workspace,
      forbidden: [...new Set([...before, ...unasked])],
      unnamed: [...new Set([...unnamed, ...toWorkspace(repository, workspace, edit.unnamed)])],
    });
    return id;
  });
}
