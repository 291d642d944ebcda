import { z } from 'zod';
import { isRecord, validate } from './validation.ts';

/** Timers overflow at about 24 days. */
const MOST_SECONDS = 86_400 * 7;

const name = z.string().trim().min(1).max(200);
const limit = z.number().positive();
const price = z.number().nonnegative();

export const budgetSchema = z
  .strictObject({ tokens: limit, seconds: limit, cost: limit })
  .partial();

export const bindingSchema = z
  .strictObject({
    provider: name,
    model: name,
    reasoningEffort: name.toLowerCase(),
    fallbacks: z.array(z.strictObject({ provider: name.optional(), model: name })).max(10),
  })
  .partial()
  .refine(({ provider, model }) => !provider || model, 'a provider needs a model beside it');

export type Binding = z.infer<typeof bindingSchema>;

/** One layer of settings: the patch row's, or the user's. */
export const layerSchema = z
  .strictObject({
    slots: z.int().min(1).max(256),
    maxChildren: z.int().min(1).max(1024),
    stallSeconds: limit.max(MOST_SECONDS),
    checkSeconds: limit.max(MOST_SECONDS),
    maxRework: z.int().min(0).max(20),
    maxDispatches: z.int().min(1),
    retentionDays: limit,
    budget: budgetSchema,
    taskBudget: budgetSchema,
    prices: z.record(
      name,
      z.strictObject({ input: price, cachedInput: price.optional(), output: price }),
    ),
    roles: z.record(name.toLowerCase(), bindingSchema),
    deniedCommands: z.array(name).max(200),
    lessons: z.boolean(),
    reviewModels: z.strictObject({ flagship: bindingSchema, workhorse: bindingSchema }).partial(),
    trustedWorkspaces: z.array(z.string().trim().min(1)).max(200),
  })
  .partial();

export type Layer = z.infer<typeof layerSchema>;
export type Config = Required<Layer>;

export const DEFAULTS: Config = {
  slots: 4,
  maxChildren: 16,
  stallSeconds: 600,
  checkSeconds: 600,
  maxRework: 2,
  maxDispatches: 1000,
  retentionDays: 30,
  budget: {},
  taskBudget: {},
  prices: {},
  roles: {},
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
  lessons: true,
  reviewModels: {},
  trustedWorkspaces: [],
};

export const parseLayer = (input: unknown, where: string): Layer =>
  validate(layerSchema, input ?? {}, {
    code: 'bad_config',
    title: `Bad sisyphus settings in ${where}`,
    nextStep: `Correct or remove that. The keys are ${Object.keys(DEFAULTS).join(', ')}.`,
  });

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
