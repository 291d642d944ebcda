/** The engine with no host: its sessions, each with the user or an MCP client as its orchestrator. */

import type { App } from '../../app/app.ts';
import { allRunners, programOfRunner } from '../../config/runners.ts';
import type { Config } from '../../contract/settings.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { asParentId } from '../../contract/vocabulary.ts';
import { openTasks } from '../../core/model/board.ts';
import { plansInFinalCheck } from '../../core/model/plan.ts';
import { statusOf } from '../../core/model/task.ts';
import type { Catalogue, Orchestrator, Ports, Runner, Sandbox } from '../../engine/ports.ts';
import { repositoryRoot } from '../../git/snapshots/shadow.ts';
import type { AgentMeans } from '../acp/agent.ts';

export interface Standalone extends AgentMeans {
  readonly app: App;
  readonly sandbox: Sandbox;
  readonly workspace: string;
  /** The runner for roles that name none. Empty if no default could be chosen. */
  readonly runner: string;
}

/** A session's id begins with its kind. */
type SessionKind = 'run' | 'land' | 'prove' | 'mcp';

export const newSessionId = (kind: SessionKind, key = ''): ParentId =>
  asParentId(`${kind}-${key}${crypto.randomUUID()}`);

/** The default runner: dsh, or the only one installed. The user pays for it, so none is guessed among several. */
export function usualRunner(config: Config): string {
  const installed = allRunners(config)
    .filter((runner) => programOfRunner(runner))
    .map(({ name }) => name);
  return installed.includes('dsh') ? 'dsh' : installed.length === 1 ? installed.join() : '';
}

const NO_HOST: Runner = {
  start: () => Promise.reject(new Error('Its child belongs to dsh. Go on with it there.')),
};

export const NO_CATALOGUE: Catalogue = {
  list: async () => ({ models: [], failures: [] }),
  problemWith: async () => undefined,
  canSee: async () => false,
  providers: () => [],
  providersOf: async () => [],
};

/** Refuses if another process runs the session. */
export async function attach(
  { app, sandbox, workspace: here, runner }: Standalone,
  id: ParentId,
): Promise<Ports> {
  const workspace = app.boards.peek(id)?.head.workspace ?? here;
  const parent: Orchestrator = {
    id,
    workspace,
    givenWorkspace: workspace,
    model: () => ({ runner, provider: runner, model: runner }),
    images: () => undefined,
    requests: () => [],
    attention: () => ({ isWorking: false }),
    changed: () => {},
  };
  const ports = { parent, sandbox, runner: NO_HOST };
  app.engine.attach(ports);
  try {
    await app.engine.hold(id);
  } catch (error) {
    app.engine.detach(id);
    throw error;
  }
  return ports;
}

export interface StoredSession {
  readonly id: ParentId;
  /** A living process runs it. */
  readonly isTaken: boolean;
}

/** Those of this repository whose id begins so, the latest first. */
export function sessionsOf({ app, workspace }: Standalone, prefix = ''): StoredSession[] {
  return app.ledger
    .parentsWithin(repositoryRoot(workspace) ?? workspace)
    .filter(({ id }) => id.startsWith(prefix))
    .map(({ id, owner }) => ({ id, isTaken: owner !== null && app.presence.isAlive(owner) }));
}

export const latestSession = (standalone: Standalone): StoredSession | undefined =>
  sessionsOf(standalone).find(({ id }) => !id.startsWith('prove-'));

/** For the line of progress. */
export function progressOfAll({ boards }: App): string {
  const open = boards
    .allHeld()
    .flatMap(openTasks)
    .filter(({ owner, fanOut }) => !owner && !fanOut);
  const counts = [...Map.groupBy(open, statusOf)].map(
    ([status, { length }]) => `${length} ${status}`,
  );
  return (
    counts.join(', ') ||
    (boards.allHeld().flatMap(plansInFinalCheck).length > 0 ? 'final check' : '')
  );
}
