import { say } from '../contract/messages.ts';
import { type Config, type Layer, layerSchema } from '../contract/settings.ts';
import { isRecord } from '../core/records.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { USUAL_TESTS } from './usual-tests.ts';
import { Yaml } from './yaml/read.ts';

export const DEFAULTS: Config = {
  slots: 4,
  maxChildren: 16,
  providerSlots: {},
  stallSeconds: 600,
  checkSeconds: 600,
  maxRework: 2,
  maxDispatches: 1000,
  retentionDays: 30,
  budget: {},
  taskBudget: {},
  prices: {},
  roles: {},
  runners: {},
  sandbox: 'auto',
  deniedCommands: [
    'git push',
    'git reset --hard',
    'git clean -f',
    'git clean --force',
    'git checkout -f',
    'git checkout --force',
    'git checkout .',
    'git restore .',
    'git branch -D',
    'git stash drop',
    'git stash clear',
    'git filter-branch',
    'npm publish',
    'pnpm publish',
    'yarn publish',
    'cargo publish',
    'twine upload',
    'docker push',
    'gh release create',
    'gh pr merge',
  ],
  reports: [],
  lessons: true,
  notify: '',
  forge: {},
  reviewModels: {},
  trustedWorkspaces: [],
  isolation: 'auto',
  setup: '',
  approvePlans: false,
  checks: undefined,
  parallelChecks: true,
  trustedTools: [],
  checkSecrets: [],
  tests: USUAL_TESTS,
  protected: [],
};

export function layerIn(where: string, open: () => Yaml): Layer {
  try {
    return open().read(layerSchema);
  } catch (cause) {
    const message = say('warn.settings', { file: where, problem: messageOf(cause) });
    throw new Refusal('bad_config', message, { cause });
  }
}

export const parseLayer = (input: unknown, where: string): Layer =>
  layerIn(where, () => Yaml.of(input ?? {}));

function merge(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    Object.hasOwn(under, key) ? merge(under[key], value) : value,
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}

/** Maps merge key by key; lists and single values replace. */
export const overlay = (config: Config, layer: Layer): Config => merge(config, layer) as Config;

/** Reads a map whose keys users choose, where `constructor` must not find anything. */
export const entryOf = <Value>(map: Record<string, Value>, key: string): Value | undefined =>
  Object.hasOwn(map, key) ? map[key] : undefined;
