/** docs/reference/limits.md states these for users. Sizes are in characters, unless they say bytes. */
export const FORGE_LIMITS = {
  bodyBytes: 2_000_000,
  threadsAtOnce: 4,
  ciRounds: 3,
  restarts: 2,
  /** How often a step is tried, not counting outages. */
  tries: 3,
  /** How often a step is tried in a headless run, outages included. */
  headlessTries: 6,
  requestSeconds: 60,
  mostWaitSeconds: 300,
  text: 20_000,
  comment: 4_000,
  comments: 20_000,
  log: 20_000,
  failedJobs: 3,
  lineComments: 50,
  posted: 60_000,
  cloneHours: 24,
} as const;
