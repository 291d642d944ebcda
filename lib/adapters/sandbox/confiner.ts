/** Starts outside agents, and commands that no host runs, in our own sandbox. */

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { environmentOf } from '../../checkout/environment.ts';
import type { RunnerDefinition } from '../../config/runners.ts';
import { allRunners, passesOn, readyRunners } from '../../config/runners.ts';
import { needsUser } from '../../core/refusal.ts';
import type { Services } from '../../engine/job.ts';
import { privateDirectory } from '../../store/files.ts';
import { hasCode } from '../../system/entries.ts';
import { loginsBut, placesOfLogin } from '../../system/logins.ts';
import { copiesIn, secretsOfOthersBut } from '../../system/other-projects.ts';
import { isWithin, physical } from '../../system/paths.ts';
import { absoluteFolders, inheritedEnvironment } from '../../system/programs.ts';
import { shownOf } from '../../system/secret-files.ts';
import { isSecretName } from '../../system/secrets.ts';
import { settingsBut } from '../../system/tool-settings.ts';
import { projectAt, registriesAt } from './check-run.ts';
import { obeyedBy } from './obeyed.ts';
import { redirects, writeCopy } from './redirects.ts';
import type { Sealer } from './sealing/sealer.ts';
import type { Walls } from './walls.ts';
import { whyNoSandbox, within } from './walls.ts';

/** They tell a program that it runs within an agent or a test runner, or lead to the user's keys or CI job. */
const OF_THE_CALLER =
  /^(IS_SANDBOX|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|NODE_TEST_CONTEXT|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY))$/;

export interface Confined {
  readonly argv: readonly string[];
  readonly directory: string;
  readonly mayWrite: boolean;
  /** Added to its environment. */
  readonly env: Readonly<Record<string, string>>;
  /** If it is an agent. It then has that agent's keys and state, and no other's. */
  readonly runner?: RunnerDefinition;
  /** Further folders that it must be able to read. */
  readonly needs?: readonly string[];
  /** Further files that it must not read. */
  readonly hidden?: readonly string[];
}

/** By path, what an agent is shown of its tools' settings. */
type Settings = ReadonlyMap<string, string>;

type Parts = Pick<Services, 'settings' | 'checkouts' | 'dataDirectory'>;

export class Confiner {
  readonly #parts: Parts;
  readonly #sealer: Sealer;
  #works = false;

  constructor(parts: Parts, sealer: Sealer) {
    this.#parts = parts;
    this.#sealer = sealer;
  }

  get isOff(): boolean {
    return this.#parts.settings.config.sandbox === 'off';
  }

  async require(): Promise<void> {
    const problem = this.isOff || this.#works ? undefined : await whyNoSandbox();
    if (problem) throw needsUser('bad_config', problem);
    this.#works ||= !this.isOff;
  }

  /** What an agent in that folder is not to read of other projects. */
  async ofOthers(runner: RunnerDefinition, directory: string): Promise<string[]> {
    const { checkouts, dataDirectory, settings } = this.#parts;
    const given = [...runner.writable, ...(runner.readOnly ?? []), ...settings.config.checkSecrets];
    const secrets = await secretsOfOthersBut(given, projectAt(checkouts, directory), dataDirectory);
    return [...secrets, ...copiesIn(dataDirectory)];
  }

  /** They outlast the agent, which may run for hours, and whose reads nobody asks about. */
  get #copies(): string {
    return privateDirectory(join(this.#parts.dataDirectory, 'stand-ins'));
  }

  #standInsFor(hidden: readonly string[], settings: Settings): Map<string, string> {
    const standIns = new Map<string, string>();
    for (const path of [...hidden, ...settings.keys()]) {
      const text = settings.get(path) ?? shownOf(path);
      if (text !== undefined) standIns.set(path, writeCopy(this.#copies, path, text));
    }
    return standIns;
  }

  #wallsOf(confined: Confined, settings: Settings): Walls {
    const {
      argv: [program = ''],
      directory,
      mayWrite,
      runner,
      needs = [],
      hidden = [],
    } = confined;
    const { checkouts, dataDirectory } = this.#parts;
    const checkout = checkouts.holding(directory);
    const own = checkout?.root ?? directory;
    const root = projectAt(checkouts, directory);
    const others = readyRunners().flatMap(({ writable, readOnly = [] }) => [
      ...writable,
      ...readOnly,
    ]);
    const obeyed = runner ? [...obeyedBy(runner), ...(runner.readOnly ?? [])] : [];
    // An agent need not ask, so `deniedCommands` alone would not stop it from pushing or publishing.
    const logins = runner ? loginsBut(runner.writable).flatMap(placesOfLogin) : [];
    // These may lie in a hidden folder, or in /tmp. A package keeps its programs beside its `bin`.
    const programs = [...absoluteFolders(process.env.PATH), dirname(physical(program))]
      .filter(
        (folder) => isWithin('/tmp', folder) || others.some((other) => isWithin(other, folder)),
      )
      .map((folder) => (isWithin('/tmp', folder) ? dirname(folder) : folder));
    const objects = checkout?.repository.shadow.commonDirectory ?? join(root, '.git');
    const ours = checkout
      ? [dirname(own), join(checkout.repository.shadow.directory, 'objects')]
      : [];
    return {
      hidden: [...others, ...logins, ...hidden, ...settings.keys()],
      standIns: runner && this.#standInsFor(hidden, settings),
      readOnly: [dataDirectory, root, objects, ...ours, own, ...programs, ...needs, ...obeyed],
      writable: [...(mayWrite ? [own] : []), ...(runner?.writable ?? [])],
    };
  }

  #environmentOf({ directory, env, runner }: Confined): NodeJS.ProcessEnv {
    const { checkouts, settings } = this.#parts;
    const runners = allRunners(settings.config);
    const isKept = (name: string): boolean =>
      runner && passesOn(runner, name)
        ? true
        : !isSecretName(name) &&
          !runners.some((other) => passesOn(other, name) && (runner || other.env.includes(name))) &&
          !(runner && name === 'SSH_AUTH_SOCK');
    const inherited = Object.entries(inheritedEnvironment()).filter(
      ([name]) => isKept(name) && !OF_THE_CALLER.test(name),
    );
    const kept = Object.fromEntries(inherited);
    const checkout = checkouts.holding(directory);
    const moved =
      checkout &&
      environmentOf(checkout.repository.root, checkout.root, kept, checkout.loans.variables);
    return { ...runner?.defaults, ...kept, ...moved, PWD: directory, ...env };
  }

  /** Call `require` first. The process leads a group of its own. */
  start(confined: Confined): ChildProcessWithoutNullStreams {
    for (const path of confined.runner?.writable ?? [])
      if (!existsSync(path) && !path.endsWith('.json'))
        mkdirSync(path, { recursive: true, mode: 0o700 });
    const { checkSecrets } = this.#parts.settings.config;
    const settings: Settings =
      confined.runner && !this.isOff
        ? settingsBut(checkSecrets, registriesAt(this.#parts.checkouts, confined.directory))
        : new Map();
    const env = {
      ...this.#environmentOf(confined),
      ...(process.platform === 'darwin' && redirects(this.#copies, settings)),
    };
    const walled = this.isOff
      ? confined.argv
      : within(this.#wallsOf(confined, settings), confined.argv);
    const [program = '', ...args] = this.#sealer.argvFor(walled, env);
    return spawn(program, args, {
      cwd: confined.directory,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
  }
}

/** Ends the process with all that it has started. */
export function endGroup(child: ChildProcessWithoutNullStreams): void {
  try {
    if (process.platform === 'win32' || !child.pid) child.kill('SIGKILL');
    else process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}
