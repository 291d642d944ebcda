/** Since git 2.54 a config file can define hooks, and `core.hooksPath` does not stop those. */

export const FIRST_WITH_CONFIG_HOOKS = [2, 54] as const;

/** Commands that change no index and no ref, and so start no hook. */
const HOOKLESS =
  /^(version|var|config|rev-(parse|list)|cat-file|ls-(files|tree)|diff-tree|hash-object|commit-tree|merge-(base|tree)|check-(attr|ignore)|for-each-ref|log)$/;

export const mayStartHooks = (command = ''): boolean => !HOOKLESS.test(command);

/** Prints the keys that `switchingOff` takes. */
export const LIST_HOOKS = ['config', '-z', '--name-only', '--get-regexp', '^hook\\..*\\.event$'];

/** What a clone starts. Its own config, with any that this includes, cannot be listed before it exists. */
const EVENTS = ['reference-transaction', 'post-index-change', 'post-checkout'];

export const HOOKS_OFF = { SISYPHUS_HOOK_ENABLED: 'false' };

/**
 * Git's options for it, which need `HOOKS_OFF` in the environment: `-c` would split a name at its `=`.
 * An event's switch is not enough. Git 2.54 lacks it, and a hook that is named after the event undoes it.
 */
export function switchingOff(keys: readonly string[]): string[] {
  if (keys.some((key) => key.includes('\ufffd')))
    throw new Error("a hook's name in git's config is not UTF-8. Rename it");
  const hooks = keys.map((key) => key.replace(/\.event$/, ''));
  return [...new Set([...hooks, ...EVENTS.map((event) => `hook.${event}`)])].map(
    (hook) => `--config-env=${hook}.enabled=SISYPHUS_HOOK_ENABLED`,
  );
}
