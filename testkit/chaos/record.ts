/** All that the judge may know: what the model was asked, and what the workspaces hold. */

import type { Message } from '../../lib/adapters/dsh/doctor/wire.ts';

export interface Step {
  readonly id: string;
  readonly writes: boolean;
  readonly after: readonly string[];
  readonly asks: boolean;
  /** Its first run fails the check, or is blocked by the review. */
  readonly checked: boolean;
  readonly reviewed: boolean;
}

export interface Exchange {
  /** How many kills came before it. */
  readonly life: number;
  readonly sessionId: string;
  readonly messages: readonly Message[];
}

/** What the user's tree held of one writer's change, at a time when nothing was landing. */
export interface Sighting {
  readonly id: string;
  readonly files: number;
  /** How often the shared file had the writer's mark. */
  readonly marks: number;
  /** The user had seen the whole change before, and had deleted one of its files. */
  readonly wasPruned: boolean;
}

export const GIT_ACTIONS = [
  'switches of branch',
  'rebases stopped at a conflict',
  'collections of garbage',
] as const;
export type GitAction = (typeof GIT_ACTIONS)[number];

export interface TreeRecord {
  /** The lines that the user wrote, and those that their files hold at the end. */
  readonly edits: string[];
  readonly lines: string[];
  readonly sightings: Sighting[];
  /** The index, HEAD, refs and stash, as the user left them and as they found them next. */
  readonly gitStates: [left: string, found: string][];
  readonly gitActions: GitAction[];
  /** What had changed on another branch, or within a rebase, when the user came back from it. */
  readonly strays: string[];
  /** Files that neither the user nor a writer made. */
  readonly litter: string[];
}

export interface ParentRecord {
  readonly name: string;
  readonly plan: readonly Step[];
  /** The orchestrator's requests. The last is made by a new host, from the stored session log. */
  readonly own: Exchange[];
  /** The requests of each step's children. */
  readonly children: Record<string, Exchange[]>;
  /** The lines of each writer's file at the end. */
  readonly files: Record<string, string[]>;
  /** Present if the workspace is in git, where writers have checkouts. */
  readonly tree?: TreeRecord;
}

export interface Kill {
  /** Tasks whose child had begun, and whose result the parent had not heard. */
  readonly tasksUnderWay: number;
  readonly requestsInFlight: number;
  /** A landing had begun to write, and had not closed its journal. */
  isInLanding?: boolean;
  leftHalfAChange?: boolean;
}

/** A request that the provider spoilt. */
export interface Mishap {
  readonly kind: 'rate limits' | 'cut streams' | 'leaks of markup';
  readonly isOrchestrators: boolean;
}

export interface ChaosRecord {
  requests: number;
  readonly mishaps: Mishap[];
  readonly parents: ParentRecord[];
  readonly kills: Kill[];
  /** What the plugin printed. */
  readonly warnings: string[];
  /** Journals and tasks' checkouts that outlasted the work. */
  readonly leftovers: string[];
}

export const textOf = (messages: readonly Message[], role: string): string =>
  messages.flatMap((message) => (message.role === role ? [message.text] : [])).join('\n');

export const latest = (exchanges: readonly Exchange[] = []): readonly Message[] =>
  exchanges.at(-1)?.messages ?? [];

export const outcomeTag = (id: string, status: string): string =>
  `<task-result id="${id}" status="${status}"`;

/** "The id is taken" also counts: it proves that a call whose result a kill lost was accepted. */
export const isAccepted = ({ own }: ParentRecord, id: string): boolean =>
  own.some(({ messages }) =>
    new RegExp(`Accepted ${id}\\b|The id "${id}" is taken`).test(textOf(messages, 'tool')),
  );

export const hasHeardDone = ({ own }: ParentRecord, id: string): boolean =>
  textOf(latest(own), 'user').includes(outcomeTag(id, 'done'));
