/** What the engine needs from outside. Each adapter implements these, and nothing here names one. */

import type { Words } from '../contract/messages.ts';
import type { CatalogueEntry } from '../contract/views.ts';
import type { ChildId, ParentId } from '../contract/vocabulary.ts';
import type { Image } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import type { Need } from '../core/needs.ts';
import type { Ending } from '../core/stages/work.ts';
import type { Shell } from '../core/text/item.ts';
import type { Tokens } from '../core/usage.ts';
import type { Logins } from '../system/logins.ts';
import type { ToolAction } from './policy/rules.ts';

export interface Model {
  readonly provider: string;
  readonly model: string;
  readonly reasoningEffort?: string;
  /** An outside agent, which is then the provider too. Its own default model goes by the same name. */
  readonly runner?: string;
}

export interface ModelFailure {
  readonly code: string;
  readonly message: string;
  readonly status?: number;
  readonly providerRetryAfterMs?: number;
}

export interface Catalogue {
  list(): Promise<{ models: CatalogueEntry[]; failures: string[] }>;
  /** What is wrong with this choice, as far as the host can tell. */
  problemWith(model: Model): Promise<string | undefined>;
  canSee(model: Model): Promise<boolean>;
  providers(): string[];
  /** The providers that list a model of this name. */
  providersOf(model: string): Promise<string[]>;
}

/** One reader's notices, for the code that puts them into the host's messages. */
export interface Inbox {
  /** Messages that carried notices, and that the reader's log may or may not hold. */
  unconfirmed(): string[];
  /** The text of a new message with this id, if any notice waits. */
  offer(messageId: string): string | undefined;
  confirm(messageId: string): Promise<void>;
}

/** Where a child or a command works. In a checkout, the user's paths are translated on the way. */
export interface Site {
  readonly directory: string;
  readonly isCheckout: boolean;
  /** For text that goes to the child. */
  inward(text: string): string;
  /** For text that comes from it. */
  outward(text: string): string;
}

/** Follows one agent's requests to its model. */
export interface Pacing {
  /** The provider has begun to answer. */
  answering(): void;
  /** Settles to whether the same request is to be made again. */
  failed(failure: ModelFailure, signal: AbortSignal): Promise<boolean>;
  /** An answer has arrived whole. */
  answered(): void;
}

/** How a job follows one run of a child, and steers it. */
export interface RunObserver {
  readonly site: Site;
  readonly inbox: Inbox;
  /** Why the child may not do this, in words for the child. */
  objectionTo(action: ToolAction): string | undefined;
  /** Settles once the child may make a tool call. */
  beforeTool(mayWrite: boolean): Promise<void>;
  /** The child's log now holds its brief, and `messageId` if that came with it. */
  briefed(childId: ChildId, messageId?: string): Promise<void>;
  /** Returns an ending if the next model request must not be made. */
  beforeRequest(): Ending | undefined;
  readonly pacing: Pacing;
  /** Settles once a request may go to `model()`, or with an ending if it never may. */
  beforeSend(signal: AbortSignal): Promise<Ending | undefined>;
  model(): Model;
  /** The images that go with the brief. */
  readonly images: readonly Image[];
  /** The child asks for an image. Settles to an ending if its task is pointless without sight. */
  wantsToSee(): Promise<Ending | 'switched' | undefined>;
  /** Whether another model takes over. */
  modelFailed(failure: ModelFailure): boolean;
  /** `model` is given where it is not the run's own, as for a compaction's summary. */
  used(tokens: Tokens, model?: Model): void;
  /** `calls` is the number of tool calls in progress. */
  active(calls: number): void;
}

export interface ChildRun {
  /** Settles when the child has stopped working. Never rejects. */
  readonly ended: Promise<Ending>;
  stop(ending: Ending): void;
}

export interface CommandResult {
  readonly exitCode: number | null;
  readonly ending: Words;
  /** The sandbox refused something that the command tried. */
  readonly wasDenied?: boolean;
  /** A sealed command tried to reach beyond the machine, so how it ended says nothing. */
  readonly needsNetwork?: boolean;
  /** A sealed command was answered by a server of the machine. A `trusted` one has only tried, there or beyond. */
  readonly calledService?: boolean;
  /** A sealed command called a port on which nothing listened. */
  readonly wasRefused?: boolean;
  /** If so, the ports of the project's servers that were kept from it, and on which it had none of its own. */
  readonly keptFrom?: readonly number[];
  /** If so, whether the machine has a service on a port that only root could have passed on. */
  readonly lackedLowPort?: boolean;
  /** The hidden files of other projects that it has tried to read. */
  readonly missed?: readonly string[];
  /** It was stopped at its first call to this one of `decoys`. */
  readonly calledDecoy?: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** This machine cannot give a command a network of its own. The command did not run. */
export class CannotSeal extends Error {}

/** The host has no room for another live child just now. */
export class HostBusy extends Error {}

/** What the orchestrator is doing. `need` is its own question to the user, or why it has stopped. */
export interface Attention {
  readonly isWorking: boolean;
  readonly need?: Need;
}

/** Whoever gives the orders of one session, and hears their results. */
export interface Orchestrator {
  readonly id: ParentId;
  readonly workspace: string;
  /** The workspace as the session names it, which may lead through a link. */
  readonly givenWorkspace: string;
  /** The model of its latest request. */
  model(): Model;
  /** The images of the user's latest message that had any. */
  images(): readonly Image[] | undefined;
  /** The texts of the user's messages, oldest first. */
  requests(): readonly string[];
  attention(): Attention;
  /** Its board has changed, so notices may be due. */
  changed(): void;
}

/** Runs an agent's turns. Before each tool call of the agent it must ask `observer.objectionTo`. */
export interface Runner {
  /** Starts the task's child, or resumes it if the task has one. */
  start(task: Task, observer: RunObserver, signal: AbortSignal): Promise<ChildRun>;
}

export interface CommandRequest {
  readonly command: string;
  readonly directory: string;
  readonly seconds: number;
  /** It gets a loopback of its own, on which it finds only the machine's services. */
  readonly isSealed: boolean;
  /** Sealed, it does not find those either. */
  readonly isCutOff?: boolean;
  /** The secrets that it gets while it is cut off. It then goes on after a call, and services seem open to it. */
  readonly trusted?: readonly string[];
  /** Ports from `keptFrom` that seem open to it. The kernel does not tell which closed port was called. */
  readonly decoys?: readonly number[];
  /** In a checkout that the sandbox also shows at the path of the user's tree, it runs there, unless it could start a container. */
  readonly isAtUsersPath?: boolean;
  /** It runs at that path, and finds the overlay of the user's tree if the checkout has been lent one. */
  readonly isOnUsersFiles?: boolean;
  /** There, it has the checkout's package stores, and not the user's. */
  readonly keepsStores?: boolean;
  /** Git gets no wrapper, so that a test that fails with one shows. */
  readonly keepsGit?: boolean;
  /** Those of the user's that it needs to fetch packages. */
  readonly logins?: Logins;
  /** Added to its environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
}

/** Runs commands with no more rights than the orchestrator has. */
export interface Sandbox {
  readonly shell: Shell;
  /** The orchestrator may not write, so no child may. */
  readonly isReadOnly?: boolean;
  /** Commands in a checkout, its child's too, see the folders that it has been lent. */
  readonly showsLoans?: boolean;
  /** It can run a command that has `trusted` secrets. */
  readonly canCutOff?: boolean;
  /** Refuses if `run` would run no command on this machine, so that no child is paid for first. */
  requireSafe?(): Promise<void>;
  /** Rejects if the command never ran. */
  run(request: CommandRequest): Promise<CommandResult>;
  /** Refuses a command that the orchestrator would not be allowed to run itself. */
  vet(command: string, purpose: string, signal: AbortSignal): Promise<void>;
}

/** What one open session works through. */
export interface Ports {
  readonly parent: Orchestrator;
  readonly runner: Runner;
  readonly sandbox: Sandbox;
}
