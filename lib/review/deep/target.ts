/** What a deep review looks at. */
export interface Target {
  /** The commit that project reviewers and repository instructions are read from. */
  readonly base?: string;
  /** The commit at the head. With `isUncommitted`, the one that the work tree stands on. */
  readonly head?: string;
  readonly isUncommitted?: boolean;
  /** The two sides of the diff. Absent for a task with no recorded change. */
  readonly range?: readonly [string, string];
  /** The untracked repositories in the work tree, which `range` does not hold. */
  readonly nested?: readonly string[];
  readonly pullRequest?: {
    readonly url: string;
    readonly account: string;
    readonly isFork: boolean;
  };
}
