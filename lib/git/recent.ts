/** Starting git holds up the thread for some milliseconds, so several tasks share what they can. */

import { type GitOptions, git } from './run.ts';

const KEPT_MS = 10_000;
const MOST_KEPT_BYTES = 100_000;

const answers = new Map<string, Promise<Buffer>>();

/** For a command whose answer depends only on the repository and the object ids among its arguments. */
export function gitOnObjects(
  args: readonly string[],
  { signal: _, ...options }: GitOptions,
): Promise<Buffer> {
  const { GIT_INDEX_FILE: __, GIT_WORK_TREE: ___, ...env } = options.env ?? {};
  // An object that was made in one repository is missing in another.
  const key = JSON.stringify([env.GIT_DIR ?? options.cwd, env, args]);
  const known = answers.get(key);
  if (known) return known;
  const answer = git(args, options);
  const forget = (): void => void answers.delete(key);
  answers.set(key, answer);
  answer.then(
    ({ length }) => (length > MOST_KEPT_BYTES ? forget() : setTimeout(forget, KEPT_MS).unref()),
    forget,
  );
  return answer;
}
