/** The RPC as the server and the WebUI module share it. Holds nothing that a browser cannot load. */

import type { Coded } from './messages.ts';
import type { Budget } from './records.ts';
import type { Config, Layer, ProjectSettings, RoleBinding } from './settings.ts';
import type { TaskEdit } from './task-request.ts';
import type {
  BoardView,
  CatalogueEntry,
  DiffView,
  HistoryPage,
  HistoryQuery,
  RateLimit,
  StoredLesson,
  Summary,
  TaskDetail,
  TaskPreview,
} from './views.ts';
import type { Access, RefusalCode } from './vocabulary.ts';

export const CHANNEL = '/dsh-sisyphus';

/** Why one value failed validation. */
export interface Issue {
  readonly path: readonly string[];
  readonly rule:
    | 'atLeast'
    | 'above'
    | 'atMost'
    | 'tooLong'
    | 'whole'
    | 'number'
    | 'missing'
    | 'other';
  readonly limit?: number;
}

/** The host rejects error codes that it does not know, so a refusal travels as a value. */
export interface Failure {
  readonly ok: false;
  readonly error: {
    readonly code: RefusalCode | 'internal';
    readonly message: string;
    /** The dotted paths of the values that failed validation. */
    readonly fields?: readonly string[];
    readonly issues?: readonly Issue[];
    readonly coded: Coded;
  };
}

export interface ParentView extends BoardView {
  /** The latest finished tasks, newest first. */
  readonly history: readonly TaskPreview[];
  /** Finished tasks that are too old for `history`: failures, and those that a large group crowds out. */
  readonly earlier: readonly TaskPreview[];
  readonly summary: Summary;
  /** Whether the session is open in this host. Nothing starts until it is. */
  readonly live: boolean;
}

/** The answer to a `/sisyphus` command. */
export interface CommandReply {
  readonly at: number;
  readonly text: string;
  readonly isError: boolean;
}

export interface Snapshot {
  readonly seq: number;
  /** Absent when `since` is still current. */
  readonly parents?: Readonly<Record<string, ParentView>>;
  readonly warnings?: readonly string[];
  readonly codedWarnings?: readonly Coded[];
  /** The latest reply to `/sisyphus` in the session that `parentId` names. */
  readonly reply?: CommandReply;
  /**
   * The session's latest replies with their codes. The host's chat keeps only the English, which
   * the client looks up here.
   */
  readonly codedReplies?: readonly Coded[];
  readonly rateLimits?: readonly RateLimit[];
}

/** A task as the user has seen it. `terms` is that of its `TaskDetail`. */
export interface ShownTask {
  readonly id: string;
  readonly terms: string;
}

export type Action = { readonly parentId: string } & (
  | { readonly action: 'cancel'; readonly id: string }
  | { readonly action: 'undo'; readonly id: string }
  | { readonly action: 'land'; readonly id: string }
  | { readonly action: 'branch'; readonly name: string; readonly ids?: readonly string[] }
  | { readonly action: 'continue'; readonly id: string; readonly prompt: string }
  | { readonly action: 'pause' | 'resume' | 'stop' | 'check' | 'accept' }
  | { readonly action: 'approve'; readonly shown?: readonly ShownTask[] }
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
  readonly codedProblems: readonly Coded[];
}

/** What one project sets for itself. */
export interface ProjectView {
  readonly path: string;
  readonly settings: ProjectSettings;
  /** The test commands that apply while no `checks` are set. */
  readonly found: readonly string[];
}

/** Each endpoint's payload and reply. Any of them may reply with a `Failure` instead. */
export interface Api {
  snapshot: [{ parentId?: string; since?: number; waitMs?: number }, Snapshot];
  task: [{ parentId: string; id: string }, TaskDetail];
  diff: [{ parentId: string; id: string }, DiffView];
  history: [{ parentId: string } & Partial<HistoryQuery>, HistoryPage];
  lessons: [{ parentId: string }, { lessons: readonly StoredLesson[]; enabled: boolean }];
  act: [Action, { ok: true; message: string; coded: Coded }];
  listModels: [object, { models: readonly CatalogueEntry[]; failures: readonly string[] }];
  loadSettings: [object, SettingsView];
  saveSettings: [{ settings: unknown }, { ok: true } & SettingsView];
  loadProject: [{ workspace: string }, ProjectView];
  saveProject: [{ workspace: string; settings: unknown }, { ok: true } & ProjectView];
}

/** Answers any request, with a `Failure` if need be. Never rejects. */
export type Endpoints = (endpoint: string, payload: unknown) => Promise<unknown>;
