import type { App } from '../../app/app.ts';
import { userBranches } from '../../app/branch.ts';
import { openUsersCall } from '../../app/call.ts';
import { userEdits } from '../../app/edit.ts';
import { landHere } from '../../app/holds.ts';
import { userAccepts, userAsksForCheck } from '../../app/labels.ts';
import { forgetLesson, lessonsOf } from '../../app/lessons.ts';
import { deleteNote } from '../../app/notes.ts';
import { loadProject, saveProject } from '../../app/project-settings.ts';
import { actOn, boardOf, historyOf, reopen, taskDetail } from '../../app/sessions.ts';
import { listModels, loadSettings, saveSettings, switchLessons } from '../../app/settings.ts';
import { undo } from '../../app/undo.ts';
import {
  userApproves,
  userCancels,
  userContinues,
  userPauses,
  userRaisesBudget,
  userResumes,
  userStops,
} from '../../app/user.ts';
import { diffOfTask } from '../../app/views/diff.ts';
import { snapshotsOf, untilChanged } from '../../app/views/snapshot.ts';
import { Invalid, validate } from '../../config/validation.ts';
import { coded, inEnglish, type Words } from '../../contract/messages.ts';
import { PAYLOADS } from '../../contract/payloads.ts';
import type { Action, Api, Endpoints, Failure } from '../../contract/rpc.ts';
import { asParentId } from '../../contract/vocabulary.ts';
import type { Draft } from '../../core/draft.ts';
import { messageOf, quote, Refusal, wordsOfError } from '../../core/refusal.ts';

type Handlers = { [Name in keyof Api]: (payload: Api[Name][0]) => Promise<Api[Name][1]> };

const HISTORY_PAGE = 50;
const BAD_PAYLOAD = {
  code: 'bad_argument',
  title: 'Bad payload',
  nextStep: 'See docs/reference/rpc.md.',
} as const;

function perform(
  draft: Draft,
  action: Exclude<
    Action,
    { action: 'deleteLesson' | 'switchLessons' | 'undo' | 'land' | 'branch' | 'edit' }
  >,
): Words {
  switch (action.action) {
    case 'cancel':
      return userCancels(draft, action.id);
    case 'continue':
      return userContinues(draft, action.id, action.prompt);
    case 'pause':
      return userPauses(draft);
    case 'resume':
      return userResumes(draft);
    case 'stop':
      return userStops(draft);
    case 'approve':
      return userApproves(draft, action.shown);
    case 'check':
      return userAsksForCheck(draft);
    case 'accept':
      return userAccepts(draft);
    case 'raiseBudget':
      return userRaisesBudget(draft, action.budget);
    case 'deleteNote':
      deleteNote(draft, action.id);
      return 'Deleted the note.';
  }
}

async function act(app: App, action: Action): Promise<Words> {
  if (action.action === 'deleteLesson') return forgetLesson(app, action.parentId, action.id);
  if (action.action === 'switchLessons') return switchLessons(app, action.enabled);
  if (action.action === 'undo')
    return undo(app, await boardOf(app, action.parentId), action.id, 'user');
  if (action.action === 'land')
    return landHere(app, await boardOf(app, action.parentId), action.id);
  if (action.action === 'branch')
    return userBranches(app, await boardOf(app, action.parentId), action.name, action.ids);
  if (action.action === 'edit')
    return userEdits(
      await openUsersCall(app, await reopen(app, action.parentId)),
      action.id,
      action.task,
    );
  return actOn(app, action.parentId, (draft) => perform(draft, action));
}

function handlersOf(app: App): Handlers {
  const snapshot = snapshotsOf(app);
  return {
    snapshot: async ({ parentId, since, waitMs = 0 }) => {
      if (parentId !== undefined) app.labels.refreshSoon(asParentId(parentId));
      await untilChanged(app, since, waitMs);
      return snapshot(parentId === undefined ? undefined : await reopen(app, parentId), since);
    },
    task: ({ parentId, id }) => taskDetail(app, parentId, id),
    diff: async ({ parentId, id }) => diffOfTask(app, await boardOf(app, parentId), id),
    history: ({ parentId, limit = HISTORY_PAGE, ...query }) =>
      historyOf(app, parentId, { limit, ...query }),
    lessons: async ({ parentId }) => ({
      lessons: await lessonsOf(app, parentId),
      enabled: app.settings.config.lessons,
    }),
    act: async (action) => {
      const words = await act(app, action);
      return { ok: true, message: inEnglish(words), coded: coded(words) };
    },
    listModels: () => listModels(app),
    loadProject: async ({ workspace }) => loadProject(workspace),
    saveProject: async ({ workspace, settings }) => ({
      ok: true,
      ...saveProject(workspace, settings),
    }),
    loadSettings: async () => loadSettings(app),
    saveSettings: async ({ settings }) => ({ ok: true, ...(await saveSettings(app, settings)) }),
  };
}

export function createEndpoints(app: App): Endpoints {
  const handlers = handlersOf(app);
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
      const message = messageOf(error);
      const faults = error instanceof Invalid ? { fields: error.fields, issues: error.issues } : {};
      return {
        ok: false,
        error: { code, message, coded: coded(wordsOfError(error)), ...faults },
      } satisfies Failure;
    }
  };
}
