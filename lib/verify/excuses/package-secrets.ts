/** Which of the secrets that checks lack are named by the project's packages, be they the user's or a checkout's. */

import type { Checkout } from '../../checkout/checkout.ts';
import {
  type Asking,
  type Install,
  mentionedByFetched,
  mentionedByPackages,
  searchFetched,
} from '../../checkout/packages/index.ts';
import { commandsOf } from '../../core/model/spec.ts';
import type { JobContext } from '../../engine/job.ts';
import type { Repository } from '../../git/repository.ts';
import { mentionOf, secretsBut } from '../../system/logins.ts';
import type { Terms, TreeRequest } from '../request.ts';

export const lackedIn = ({ settings }: JobContext): string[] =>
  secretsBut(settings.config.checkSecrets);

const askingFor = ({ parent, packageRoot, signal }: JobContext, { gates }: Terms): Asking => ({
  workspace: parent.workspace,
  commands: commandsOf(gates),
  packageRoot,
  signal,
});

export async function namedByUsersPackages(
  context: JobContext,
  { repository, terms }: Pick<TreeRequest, 'repository' | 'terms'>,
  tree: string,
): Promise<string[]> {
  const [lacked, asking] = [lackedIn(context), askingFor(context, terms)];
  const words = await mentionedByPackages(repository, tree, asking, lacked.map(mentionOf));
  return lacked.filter((secret) => words.has(mentionOf(secret)));
}

/** Call once the commands have run, since a build may fetch. */
export function learnFromPackages(
  context: JobContext,
  { root }: Checkout,
  { repository, terms, tree, packagesOf = tree }: TreeRequest,
  installs: readonly Install[],
): Promise<void> {
  const preparations = [...installs.map(({ key }) => key), ...(terms.setup ? [terms.setup] : [])];
  return searchFetched(
    { repository, root, tree: packagesOf, preparations },
    askingFor(context, terms),
    lackedIn(context).map(mentionOf),
  );
}

/** Adds those that the runs so far have shown. */
export function withThoseOfFetched(
  context: JobContext,
  repository: Repository,
  secrets: readonly string[],
): string[] {
  const words = mentionedByFetched(repository);
  return lackedIn(context).filter((each) => secrets.includes(each) || words.has(mentionOf(each)));
}
