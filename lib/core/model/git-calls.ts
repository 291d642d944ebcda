/** What a command has asked git about changes, as git's own trace tells. Each call is its words from the subcommand on. */

const READS_CHANGES =
  /^\S*git\S*(?: -[cC] (?:'[^']*'|\S+)| --\S+)* ((?:diff|status(?=.* (-[a-z]*[sz]|--porcelain|--short))|ls-files(?=.* (-[a-z]*m|--modified)\b)).*)/;
const MOST_CALLS = 50;

/** `trace` is in the brief form of `GIT_TRACE2`. A test may work in repositories of its own. */
export function gitCallsIn(trace: string, roots: readonly string[]): string[] {
  const calls = trace.split(/^start /m).flatMap((lines) => {
    const worktrees = lines.match(/(?<=^worktree ).*/gm);
    const isOwn = worktrees?.some((each) => roots.some((root) => each.includes(root))) ?? true;
    return (isOwn && READS_CHANGES.exec(lines)?.[1]) || [];
  });
  return [...new Set(calls)].slice(0, MOST_CALLS);
}

const isAssertion = (call: string): boolean => / --(exit-code|quiet)\b/.test(call);

export const readsCommits = (call: string): boolean =>
  /^diff-tree|^diff.*(\.\.(HEAD|@| |$)|HEAD[~^]| [^- ]\S* HEAD\b)/.test(call);

export const readsStaged = (call: string): boolean =>
  / --(cached|staged)\b/.test(call) && call.startsWith('diff') && !isAssertion(call);

/** Whether any could hand the names of uncommitted files to another program. */
export const mayListFiles = (calls: readonly string[]): boolean =>
  calls.some(
    (call) =>
      !isAssertion(call) &&
      !readsCommits(call) &&
      /^(status|ls-files)|--name-(only|status)/.test(call),
  );

/** For a command that fails on any edit: whether another of its calls may feed a linter. After the assertion, a list is one more. */
export function alsoPicksChanges(calls: readonly string[]): boolean {
  const own = calls.filter((call) => !readsCommits(call) && !readsStaged(call));
  const isDiff = (call: string): boolean => call.startsWith('diff');
  return (
    own.length > 1 &&
    own.some((call, at) => !isAssertion(call) && (isDiff(call) || own.slice(at).some(isDiff)))
  );
}
