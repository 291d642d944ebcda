/** Keeps several parents at work on a real host, spoils requests, kills it, and records what the model sees. */

import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startWeb, type WebHost } from '../dsh.ts';
import { scratch } from '../install.ts';
import type { Reply, Request } from '../model.ts';
import { until } from '../wait.ts';
import { AUDIT, BULK, fileOf, GO_ON, orchestrate, planFrom, review, work } from './actors.ts';
import { verdictOn } from './judge.ts';
import { filesLanded, journalsIn, leftIn } from './landings.ts';
import { mishapFrom, withoutLeaks } from './provider.ts';
import {
  type ChaosRecord,
  GIT_ACTIONS,
  hasHeardDone,
  isAccepted,
  latest,
  type ParentRecord,
  textOf,
} from './record.ts';
import { User } from './user.ts';

const PARENTS_AT_ONCE = 3;
/** The host lists every stored session at boot, so a long run takes a new home now and then. */
const KILLS_PER_HOME = 20;
const MOST_REQUESTS_PER_LIFE = 50;
const MOST_DELAY_MS = 40;
const PATIENCE_MS = 30_000;
const EDIT_EVERY_MS = 1_500;
const GIT_EVERY_MS = 1_100;
const GIT_CHANCE = 0.3;

export interface ChaosOptions {
  readonly kills: number;
  /** For a run with no kills: how many plans to run. Each parent hears from its user only once. */
  readonly plans?: number;
  /** The share of all requests that the provider spoils. */
  readonly spoilt?: number;
  readonly seed: number;
  /** How long the model may go unasked after the last kill before the work counts as stuck. */
  readonly patienceMs?: number;
  readonly afterKill?: (home: string) => void;
  readonly progress?: (line: string) => void;
}

interface Parent {
  readonly sessionId: string;
  readonly workspace: string;
  readonly record: ParentRecord;
  /** Absent outside git. */
  readonly user?: User;
}

/** Plans, kills, mishaps and latency each get a random stream, so that timing cannot change a seeded run. */
function randomFrom(...seed: unknown[]): () => number {
  let draws = 0;
  return () => createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

const isFinished = ({ record }: Pick<Parent, 'record'>): boolean =>
  record.plan.every(({ id }) => hasHeardDone(record, id));

const tasksUnderWay = ({ record }: Parent): number =>
  Object.keys(record.children).filter((id) => !hasHeardDone(record, id)).length;

/** One home, from its first boot until the final log of each of its parents is recorded. */
class Round {
  readonly #host: WebHost;
  readonly #options: ChaosOptions;
  readonly #record: ChaosRecord;
  readonly #latency: () => number;
  readonly #luck = new Map<string, () => number>();
  #parents: Parent[] = [];
  #life: number;
  #nextParent: number;
  #lastRequestAt = Date.now();
  #onRequest: () => void = () => {};

  constructor(host: WebHost, options: ChaosOptions, record: ChaosRecord) {
    this.#host = host;
    this.#options = options;
    this.#record = record;
    this.#life = record.kills.length;
    this.#nextParent = record.parents.length;
    this.#latency = randomFrom(options.seed, 'latency', this.#life);
    host.model.on(async (request) => {
      const reply = this.#answer(withoutLeaks(request));
      const parent = this.#parents.find(({ sessionId }) => sessionId === request.sessionId);
      const actor = parent?.record.name ?? request.opening.match(/Step \w+ of \w+/)?.[0];
      const mishap = mishapFrom(this.#luckOf(actor), options.spoilt ?? 0);
      record.requests += 1;
      if (mishap) record.mishaps.push({ kind: mishap.kind, isOrchestrators: !!parent });
      this.#lastRequestAt = Date.now();
      this.#onRequest();
      await delay(this.#latency() * MOST_DELAY_MS);
      return mishap?.reply ?? reply;
    });
  }

  /** One stream for each orchestrator and each step, or timing would decide whose requests are spoilt. */
  #luckOf(actor = ''): () => number {
    const luck = this.#luck.get(actor) ?? randomFrom(this.#options.seed, 'provider', actor);
    this.#luck.set(actor, luck);
    return luck;
  }

  #answer(request: Request): Reply {
    const { sessionId, messages, opening, toolNames } = request;
    const exchange = { life: this.#life, sessionId, messages };
    const own = this.#parents.find((parent) => parent.sessionId === sessionId)?.record;
    if (own) {
      own.own.push(exchange);
      return orchestrate(own, request);
    }
    const [, id, name] = opening.match(/^Step (\w+) of (\w+)\./) ?? [];
    const parent = this.#parents.find(({ record }) => record.name === name)?.record;
    const step = parent?.plan.find((each) => each.id === id);
    if (!parent || !step) return toolNames.includes('submit_review') ? review(request) : 'Use it.';
    parent.children[step.id] = [...(parent.children[step.id] ?? []), exchange];
    return work(parent, step, request);
  }

  #prompt({ sessionId }: Parent, text: string): Promise<unknown> {
    const content = [{ type: 'text', text }];
    return this.#host.api('session.prompt', { sessionId, mode: 'queue', content });
  }

  async #addParent(): Promise<void> {
    const number = this.#nextParent++;
    const name = `p${number}`;
    const plan = planFrom(randomFrom(this.#options.seed, 'plan', name));
    const user = number % 3 === 0 ? undefined : new User(plan);
    const workspace = user?.workspace ?? scratch('work');
    const created = await this.#host.api('session.create', {
      cwd: workspace,
      agentPreset: 'sisyphus',
    });
    const record = { name, plan, own: [], children: {}, files: {}, tree: user?.record };
    const parent = { sessionId: created.sessionId, workspace, record, user };
    this.#parents.push(parent);
    await this.#prompt(parent, GO_ON);
  }

  get #unfinished(): Parent[] {
    return this.#parents.filter((parent) => !isFinished(parent));
  }

  #isStuck(patienceMs = PATIENCE_MS): boolean {
    return Date.now() - this.#lastRequestAt > patienceMs;
  }

  async #wakeParents(): Promise<void> {
    this.#lastRequestAt = Date.now();
    await Promise.all(this.#unfinished.map((parent) => this.#prompt(parent, GO_ON)));
  }

  async #reboot(): Promise<void> {
    await this.#host.boot();
    this.#life = this.#record.kills.length;
    // A session that was killed before its first request may not have been stored.
    this.#parents = this.#parents.filter(({ record }) => record.own.length > 0);
  }

  #usersEdit(): void {
    for (const { user } of this.#unfinished) user?.edit();
  }

  /** Work that is ordered on another branch belongs there, so they wait until all of it is ordered. */
  #usersUseGit(random: () => number): void {
    for (const { user, record } of this.#parents) {
      if (!user || journalsIn(this.#host.home).length > 0) continue;
      const action = GIT_ACTIONS[Math.floor((random() / GIT_CHANCE) * GIT_ACTIONS.length)];
      const isAtWork =
        record.plan.every(({ id }) => isAccepted(record, id)) && !isFinished({ record });
      if (user.isAway) user.comeBack();
      else if (action && isAtWork) user.useGit(action);
    }
  }

  /** Whatever is still there when the patience ends is a fault, which the judge will find. */
  async #waitUntilGone(paths: (home: string) => string[]): Promise<void> {
    const deadline = Date.now() + (this.#options.patienceMs ?? PATIENCE_MS);
    while (paths(this.#host.home).length > 0 && Date.now() < deadline) await delay(20);
  }

  /** The users edit now and then, and in the middle of some landings. Returns the way to stop it. */
  #watchLandings(random: () => number, onProgress: (files: number) => void): () => void {
    let wasLanding = false;
    const timers = [
      setInterval(() => this.#usersEdit(), EDIT_EVERY_MS),
      setInterval(() => this.#usersUseGit(random), GIT_EVERY_MS),
      setInterval(() => {
        const files = filesLanded(this.#host.home);
        onProgress(files);
        if (files > 0 && !wasLanding && random() < 0.3) this.#usersEdit();
        wasLanding = files > 0;
      }, 2),
    ];
    return () => timers.forEach(clearInterval);
  }

  /**
   * The kill comes a random time after a random number of requests, once a child has begun. Every
   * second one waits instead until a landing has written a random number of its files.
   */
  async workUntilKilled(): Promise<void> {
    const { kills } = this.#record;
    const random = randomFrom(this.#options.seed, 'kill', kills.length);
    // Squared, so that many kills come early, while the host recovers from the previous kill.
    let requests = Math.ceil(random() ** 2 * MOST_REQUESTS_PER_LIFE);
    const underWay = (): number =>
      this.#parents.reduce((sum, parent) => sum + tasksUnderWay(parent), 0);
    let killed: Promise<void> | undefined;
    const kill = (): void => {
      if (killed) return;
      const inFlight = this.#host.model.requests.filter((each) => !each.answered && !each.aborted);
      kills.push({ tasksUnderWay: underWay(), requestsInFlight: inFlight.length });
      killed = this.#host.kill('SIGKILL');
    };
    const aim = kills.length % 2 === 1 ? Math.ceil(random() * (BULK + 2)) : undefined;
    const stopWatching = this.#watchLandings(
      randomFrom(this.#options.seed, 'user', kills.length),
      (files) => {
        if (aim && files >= aim) kill();
      },
    );
    this.#onRequest = () => {
      if (aim || --requests > 0 || underWay() === 0) return;
      this.#onRequest = () => {};
      setTimeout(kill, random() * 2 * MOST_DELAY_MS);
    };
    try {
      await this.#wakeParents();
      while (!killed) {
        if (this.#isStuck()) kill();
        else if (this.#unfinished.length < PARENTS_AT_ONCE) await this.#addParent();
        else await delay(20);
      }
    } catch (error) {
      // The kill cuts off calls to the host, too.
      if (!killed) throw error;
    } finally {
      stopWatching();
    }
    this.#onRequest = () => {};
    await killed;
    Object.assign(kills.at(-1) ?? {}, {
      isInLanding: filesLanded(this.#host.home) > 0,
      leftHalfAChange: this.#parents.some(({ user }) => user?.seesHalfAChange),
    });
    this.#usersEdit();
    this.#options.afterKill?.(this.#host.home);
    await this.#reboot();
    // No session is open yet, so nothing lands.
    await this.#waitUntilGone(journalsIn);
    for (const { user } of this.#parents) user?.look();
  }

  async startPlans(count: number): Promise<void> {
    while (this.#parents.length < count) {
      if (this.#unfinished.length < PARENTS_AT_ONCE || this.#isStuck(this.#options.patienceMs))
        await this.#addParent();
      else await delay(20);
    }
  }

  /** Lets the work end. Then a new host reads each parent's log from disk, for one last request. */
  async finish(): Promise<void> {
    if (this.#record.kills.length > 0) await this.#wakeParents();
    while (this.#unfinished.length > 0 && !this.#isStuck(this.#options.patienceMs)) await delay(20);
    await this.#host.kill('SIGKILL');
    await this.#reboot();
    for (const parent of this.#parents) {
      const { record, workspace } = parent;
      await this.#prompt(parent, AUDIT);
      await until(`the last request of ${record.name}`, () =>
        textOf(latest(record.own), 'user').includes(AUDIT),
      );
      for (const { id } of record.plan) {
        const path = join(workspace, fileOf(id));
        if (existsSync(path)) record.files[id] = readFileSync(path, 'utf8').trim().split('\n');
      }
      parent.user?.lookLast();
      this.#record.parents.push(record);
    }
    await this.#waitUntilGone(leftIn);
    this.#record.leftovers.push(...leftIn(this.#host.home));
    this.#record.warnings.push(...(this.#host.stderr.match(/^dsh-sisyphus: .*/gm) ?? []));
  }
}

export async function runChaos(options: ChaosOptions): Promise<ChaosRecord> {
  const record: ChaosRecord = {
    requests: 0,
    mishaps: [],
    parents: [],
    kills: [],
    warnings: [],
    leftovers: [],
  };
  do {
    const host = await startWeb();
    try {
      const round = new Round(host, options, record);
      const last = Math.min(options.kills, record.kills.length + KILLS_PER_HOME);
      while (record.kills.length < last) await round.workUntilKilled();
      if (options.kills === 0) await round.startPlans(options.plans ?? PARENTS_AT_ONCE);
      await round.finish();
    } catch (error) {
      const state = host.child?.exitCode ?? host.child?.signalCode ?? 'running';
      const after = `after ${record.kills.length} kills. The host (${state}) said:\n${host.stderr}`;
      throw new Error(`The run broke off ${after}`, { cause: error });
    } finally {
      await host.close();
    }
    const { length } = verdictOn(record).faults;
    options.progress?.(`${record.kills.length} kills, ${length} faults (${host.home})`);
  } while (record.kills.length < options.kills);
  return record;
}
