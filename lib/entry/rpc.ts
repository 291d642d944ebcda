import { loadSettings, saveSettings, switchLessons } from '../app/settings.ts';
import { snapshotsOf } from '../app/snapshot.ts';
import type { Runtime } from '../compose.ts';
import { Invalid, validate } from '../config/validation.ts';
import { PAYLOADS } from '../contract/payloads.ts';
import type { Action, Api, Failure } from '../contract/rpc.ts';
import { asParentId, type ParentId } from '../contract/vocabulary.ts';
import type { Board } from '../core/board.ts';
import { deleteNote } from '../core/commands/notes.ts';
import {
  userCancels,
  userContinues,
  userPauses,
  userRaisesBudget,
  userResumes,
} from '../core/commands/user.ts';
import type { Draft } from '../core/draft.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { detailOf, waitOf } from '../core/views.ts';
import { restore } from '../store/archive.ts';
import { deleteLesson, listLessons } from '../store/lessons.ts';

/** Never rejects. */
export type Endpoints = (endpoint: string, payload: unknown) => Promise<unknown>;

type Handlers = { [Name in keyof Api]: (payload: Api[Name][0]) => Promise<Api[Name][1]> };

const HISTORY_PAGE = 50;
const BAD_PAYLOAD = {
  code: 'bad_argument',
  title: 'Bad payload',
  nextStep: 'See docs/rpc.md.',
} as const;

function perform(
  draft: Draft,
  action: Exclude<Action, { action: 'deleteLesson' | 'switchLessons' }>,
): string {
  switch (action.action) {
    case 'cancel':
      return userCancels(draft, action.id);
    case 'continue':
      return userContinues(draft, action.id, action.prompt);
    case 'pause':
      return userPauses(draft);
    case 'resume':
      return userResumes(draft);
    case 'raiseBudget':
      return userRaisesBudget(draft, action.budget);
    case 'deleteNote':
      deleteNote(draft, action.id);
      return 'Deleted the note.';
  }
}

function handlersOf(runtime: Runtime): Handlers {
  const { boards, ledger, settings } = runtime;
  const snapshot = snapshotsOf(runtime);

  /** Looking at a session reopens it, so its archive comes back. */
  const reopen = async (id: string): Promise<ParentId> => {
    await restore(ledger.db, asParentId(id));
    return asParentId(id);
  };

  const boardOf = async (id: string): Promise<Board> => {
    const board = boards.peek(await reopen(id));
    if (board) return board;
    throw new Refusal(
      'unknown_id',
      `Session ${quote(id)} has no tasks. A snapshot lists those that have.`,
    );
  };

  const workspaceOf = async (id: string): Promise<string> =>
    runtime.engine.workspaceOf(await reopen(id)) ?? '';

  const forget = async (parentId: string, id: number): Promise<Api['act'][1]> => {
    if (!deleteLesson(ledger.db, await workspaceOf(parentId), id)) {
      throw new Refusal('unknown_id', `This workspace has no lesson ${id}. Reload the list.`);
    }
    ledger.touch();
    return { ok: true, message: 'Deleted the lesson.' };
  };

  return {
    snapshot: async ({ parentId, since }) =>
      snapshot(parentId === undefined ? undefined : await reopen(parentId), since),
    async task({ parentId, id }) {
      const draft = boards.draft(await boardOf(parentId));
      const task = draft.task(id);
      return detailOf(task, waitOf(draft.board, draft.rules, draft.now, task));
    },
    history: async ({ parentId, limit = HISTORY_PAGE, ...query }) =>
      ledger.history(await reopen(parentId), { limit, ...query }),
    async lessons({ parentId }) {
      return {
        lessons: listLessons(ledger.db, await workspaceOf(parentId)),
        enabled: settings.config.lessons,
      };
    },
    async act(action) {
      if (action.action === 'deleteLesson') return forget(action.parentId, action.id);
      if (action.action === 'switchLessons')
        return { ok: true, message: await switchLessons(runtime, action.enabled) };
      const { parentId } = await boardOf(action.parentId);
      return { ok: true, message: boards.execute(parentId, (draft) => perform(draft, action)) };
    },
    listModels: () => runtime.models.catalogue.list(),
    loadSettings: async () => loadSettings(runtime),
    saveSettings: async (payload) => ({
      ok: true,
      ...(await saveSettings(runtime, payload.settings)),
    }),
  };
}

export function createEndpoints(runtime: Runtime): Endpoints {
  const handlers = handlersOf(runtime);
  const isEndpoint = (name: string): name is keyof Api => Object.hasOwn(handlers, name);
  const call = <Name extends keyof Api>(name: Name, payload: unknown): Promise<Api[Name][1]> =>
    handlers[name](validate(PAYLOADS[name], payload ?? {}, BAD_PAYLOAD));
  return async (endpoint, payload) => {
    try {
      if (isEndpoint(endpoint)) return await call(endpoint, payload);
      const known = Object.keys(handlers).join(', ');
      throw new Refusal(
        'bad_argument',
        `There is no endpoint ${quote(endpoint)}. Use one of: ${known}.`,
      );
    } catch (error) {
      const code = error instanceof Refusal ? error.code : 'internal';
      const fields = error instanceof Invalid ? { fields: error.fields } : {};
      return { ok: false, error: { code, message: messageOf(error), ...fields } } satisfies Failure;
    }
  };
}
