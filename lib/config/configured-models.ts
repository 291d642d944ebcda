import type { Binding, Config, RoleBinding } from '../contract/settings.ts';
import type { Role } from './role-file.ts';

export type ModelChoice = Pick<Binding, 'provider' | 'reasoningEffort'> & {
  readonly model: string;
};

function choicesIn({
  provider,
  model,
  reasoningEffort,
  fallbacks = [],
  escalate,
}: RoleBinding): ModelChoice[] {
  return [
    ...(model ? [{ provider, model, reasoningEffort }] : []),
    ...fallbacks,
    ...(escalate ? choicesIn(escalate) : []),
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
