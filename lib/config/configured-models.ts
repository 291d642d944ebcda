import type { Binding, Config, RoleBinding } from '../contract/settings.ts';
import { HOST_RUNNER } from '../contract/settings.ts';
import type { Role } from './role-file.ts';

export type ModelChoice = Pick<Binding, 'provider' | 'reasoningEffort'> & {
  readonly model: string;
  readonly runner?: string;
};

/** A runner's own default model goes by the runner's name. */
function choicesIn({
  provider,
  model,
  reasoningEffort,
  fallbacks = [],
  escalate,
  runner = [],
}: RoleBinding): ModelChoice[] {
  const others = runner.filter((name) => name !== HOST_RUNNER);
  const [own] = others;
  return [
    ...others.map((name) => ({ runner: name, model: name })),
    ...(model ? [{ provider, model, reasoningEffort, ...(own && { runner: own }) }] : []),
    ...fallbacks,
    ...(escalate ? choicesIn({ ...escalate, runner }) : []),
  ];
}

/** Every model that the user's settings or role files name. An orchestrator may choose only among these. */
export function configuredModels(
  { roles, reviewModels }: Config,
  roleFiles: readonly Role[],
): ModelChoice[] {
  const bindings = [
    ...Object.values(roles),
    ...roleFiles.map(({ binding }) => binding),
    ...Object.values(reviewModels),
  ];
  return bindings.flatMap((binding) => (binding ? choicesIn(binding) : []));
}
