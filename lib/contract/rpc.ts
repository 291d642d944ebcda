/** The RPC as the server and the WebUI module share it. Holds nothing that a browser cannot load. */

import type { Budget } from './records.ts';
import type { Config, Layer, RoleBinding } from './settings.ts';
import type { TaskEdit } from './task-request.ts';
import type {
  BoardView,
  CatalogueEntry,
  DiffView,
  HistoryPage,
  RateLimit,
  StoredLesson,
  TaskDetail,
  TaskPreview,
} from './views.ts';
import type { Access, Outcome, RefusalCode } from './vocabulary.ts';

export const CHANNEL = '/dsh-sisyphus';

/** The host rejects error codes that it does not know, so a refusal travels as a value. */
export interface Failure {
  readonly ok: false;
  readonly error: {
    readonly code: RefusalCode | 'internal';
    readonly message: string;
    /** The dotted paths of the values that failed validation. */
    readonly fields?: readonly string[];
  };
}

export interface ParentView extends BoardView {
  /** The latest finished tasks, newest first. */
  readonly history: readonly TaskPreview[];
  /** The `before` with which `history` goes on from there. */
  readonly historyNext?: number;
  /** Whether the session is open in this host. Nothing starts until it is. */
  readonly live: boolean;
}

export interface Snapshot {
  readonly seq: number;
  /** Absent when `since` is still current. */
  readonly parents?: Readonly<Record<string, ParentView>>;
  readonly warnings?: readonly string[];
  readonly rateLimits?: readonly RateLimit[];
}

export type Action = { readonly parentId: string } & (
  | { readonly action: 'cancel'; readonly id: string }
  | { readonly action: 'undo'; readonly id: string }
  | { readonly action: 'branch'; readonly name: string }
  | { readonly action: 'continue'; readonly id: string; readonly prompt: string }
  | { readonly action: 'pause' | 'resume' | 'approve' }
  | { readonly action: 'edit'; readonly id: string; readonly task: TaskEdit }
  | { readonly action: 'raiseBudget'; readonly budget: Budget }
  | { readonly action: 'deleteNote'; readonly id: number }
  | { readonly action: 'deleteLesson'; readonly id: number }
  | { readonly action: 'switchLessons'; readonly enabled: boolean }
);

export interface SettingsView {
  /** The user's layer, as `saveSettings` takes it. */
  readonly settings: Layer;
  /** What applies where the user has set nothing. */
  readonly defaults: Config;
  readonly effective: Config;
  readonly roles: readonly {
    readonly name: string;
    readonly description: string;
    readonly access: Access;
    readonly custom: boolean;
    /** What the role's own file names. */
    readonly binding: RoleBinding;
  }[];
  readonly rolesDirectory: string;
  /** False while a layer cannot be read. `settings` is then the last one that could. */
  readonly sound: boolean;
  /** Bad settings, and role files that could not be read. */
  readonly problems: readonly string[];
}

/** Each endpoint's payload and reply. Any of them may reply with a `Failure` instead. */
export interface Api {
  snapshot: [{ parentId?: string; since?: number }, Snapshot];
  task: [{ parentId: string; id: string }, TaskDetail];
  diff: [{ parentId: string; id: string }, DiffView];
  history: [
    { parentId: string; before?: number; limit?: number; outcome?: Outcome; text?: string },
    HistoryPage,
  ];
  lessons: [{ parentId: string }, { lessons: readonly StoredLesson[]; enabled: boolean }];
  act: [Action, { ok: true; message: string }];
  listModels: [object, { models: readonly CatalogueEntry[]; failures: readonly string[] }];
  loadSettings: [object, SettingsView];
  saveSettings: [{ settings: unknown }, { ok: true } & SettingsView];
}

/** Answers any request, with a `Failure` if need be. Never rejects. */
export type Endpoints = (endpoint: string, payload: unknown) => Promise<unknown>;
