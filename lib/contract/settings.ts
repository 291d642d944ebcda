/** The settings' keys and their bounds. */

import { z } from 'zod';
import { budgetSchema } from './records.ts';
import { ISOLATIONS } from './vocabulary.ts';

/** Timers overflow at about 24 days. */
const MOST_SECONDS = 86_400 * 7;

const name = z.string().trim().min(1).max(200);
const limit = z.number().positive();
const price = z.number().nonnegative();

/** Stands for the host's own children where a runner is named. */
export const HOST_RUNNER = 'host';

const runnerName = name
  .toLowerCase()
  .regex(/^[a-z][\w-]*$/, 'must be one word of letters, digits, "-" or "_"');

/** One item may stand for a list of one. */
const listOf = (item: z.ZodString, most: number): z.ZodType<string[]> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).max(most));

const isOnRunner = ({ runner = [] }: { runner?: string[] }): boolean =>
  runner.some((each) => each !== HOST_RUNNER);

export const bindingSchema = z
  .strictObject({
    provider: name,
    model: name,
    reasoningEffort: name.toLowerCase(),
    fallbacks: z.array(z.strictObject({ provider: name.optional(), model: name })).max(10),
    /** The attempts at a task take these in turn. Any other task takes the first. */
    runner: listOf(runnerName, 4),
  })
  .partial()
  .refine(({ provider, model }) => !provider || model, 'a provider needs a model beside it')
  .refine(
    (binding) => !isOnRunner(binding) || !(binding.provider ?? binding.fallbacks),
    'a runner takes no provider and no fallbacks',
  )
  .refine(
    ({ runner = [], model }) => runner.length < 2 || !model,
    'several runners cannot share a model',
  );

export type Binding = z.infer<typeof bindingSchema>;

/** A role's models. `escalate` takes over for a task's last round of rework. */
export const roleBindingSchema = bindingSchema.safeExtend({
  escalate: bindingSchema
    .refine(({ runner }) => !runner, 'a child cannot change its runner')
    .optional(),
});

export type RoleBinding = z.infer<typeof roleBindingSchema>;

const command = z.string().trim().max(4_000);
const glob = z.string().trim().min(1).max(500);

/** An agent that speaks ACP. For one that is built in, `env` and `writable` add to its own. */
const runnerSchema = z
  .strictObject({
    command: z.array(z.string().min(1)).min(1).max(100),
    /** The names of the variables to pass on, which may end in `*`. */
    env: listOf(name, 100),
    writable: listOf(glob, 100),
  })
  .partial();

/** What a project may set too, in `.dsh/sisyphus/settings.yaml`. */
export const projectSchema = z
  .strictObject({
    isolation: z.string().trim().toLowerCase().pipe(z.enum(ISOLATIONS)),
    /** Empty means none. */
    setup: command,
    /** A project can only switch it on. */
    approvePlans: z.boolean(),
    parallelChecks: z.boolean(),
    checks: listOf(command.min(1), 20),
    tests: listOf(glob, 200),
    /** JUnit files that the checks write. */
    reports: listOf(glob, 200),
    protected: listOf(glob, 200),
  })
  .partial();

export type ProjectSettings = z.infer<typeof projectSchema>;

/** One layer of settings: the patch row's, or the user's. */
export const layerSchema = z
  .strictObject({
    ...projectSchema.shape,
    slots: z.int().min(1).max(256),
    maxChildren: z.int().min(1).max(1024),
    providerSlots: z.record(name.toLowerCase(), z.int().min(1).max(1024)),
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
    roles: z.record(name.toLowerCase(), roleBindingSchema),
    runners: z.record(runnerName, runnerSchema),
    sandbox: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['auto', 'off'])),
    deniedCommands: z.array(name).max(200),
    trustedTools: z.array(name).max(200),
    /** The variables and the files of logins that checks get. */
    checkSecrets: listOf(
      glob.regex(
        /^(\w+$|~?[\\/]|[A-Za-z]:)/,
        "must be a variable's name, as API_KEY, or a path, as ~/.aws",
      ),
      200,
    ),
    lessons: z.boolean(),
    /** Empty means none. */
    notify: command,
    /** Empty means off. */
    forge: z
      .strictObject({
        api: name,
        listen: name,
        user: name,
        allow: listOf(name, 1_000),
        repositories: z.record(name, z.string().trim().min(1)),
      })
      .partial(),
    reviewModels: z.strictObject({ flagship: bindingSchema, workhorse: bindingSchema }).partial(),
    trustedWorkspaces: z.array(z.string().trim().min(1)).max(200),
  })
  .partial();

export type Layer = z.infer<typeof layerSchema>;
/** Without `checks`, the project's own test command is found. */
export type Config = Required<Omit<Layer, 'checks'>> & Pick<Layer, 'checks'>;
