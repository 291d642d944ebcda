/** Fixed limits. Sizes are in characters. docs/reference/limits.md states them for users. */
export const LIMITS = {
  id: 64,
  prompt: 100_000,
  help: 20_000,
  /** The length of one message of a child. Its transcript has the rest. */
  message: 300_000,
  check: 4_000,
  note: 500,
  findings: 200,
  /** The length of a test's name, and how many names of one kind a task keeps. */
  testName: 200,
  testsNamed: 100,
  /** The total size of the test results that one command writes. */
  resultBytes: 200_000_000,
  /** How long a flaky test is remembered. */
  flakyDays: 14,
  /** The largest file whose syntax is read, and how many of one change are. */
  parsedBytes: 500_000,
  parsedFiles: 300,
  /** How many faults are planted in one change, and for how long new ones are begun. */
  faults: {
    refactor: { mostTries: 3, seconds: 5 },
    usual: { mostTries: 8, seconds: 120 },
    thorough: { mostTries: 30, seconds: 120 },
  },
  /** A group counts once for each of its items that has not ended. */
  openTasks: 2_500,
  /** The open tasks that belong to no group. A group itself counts once. */
  singleTasks: 500,
  items: 2_000,
  item: 1_000,
  planBytes: 1_000_000,
  openHelp: 100,
  inbox: 100,
  notesPerRun: 3,
  notesKept: 200,
  amendmentsKept: 10,
  messagesKept: 50,
  failuresInARow: 5,
  /** The latest landed tasks, whose checks run again when a later plan or an undo moves the tree. */
  watched: 50,
  /** Besides the tasks that it waits for, a change meets the checks of this many related tasks of each kind. */
  siblings: 3,
  /** How often one attempt may go back to resolve a conflict. These are not rounds of rework. */
  conflicts: 5,
  /** A resolver loses its turn after this much silence, or this long a run. */
  turn: { silentSeconds: 30, seconds: 300 },
  /** How often a child is asked for a proper answer: with no tool call between, and in one run. */
  askedAgain: 3,
  askedAgainInAll: 30,
  /** Steps in a row that bring an agent nothing new, until it is warned and until it is stopped. */
  repeatsToWarn: 5,
  repeatsToStop: 10,
  /** This many repeated steps that wait for something slow count as one repeat. */
  waitsPerRepeat: 20,
} as const;

/** How much of a long text is shown where; the rest stays in the ledger. */
export const SHOWN = {
  resultToParent: 4_000,
  resultToTask: 20_000,
  page: 8_000,
  delivery: 60_000,
  checkOutput: 3_000,
  reason: 1_500,
  /** A reviewer gets two pages at once, and asks for the others. */
  diffPage: 30_000,
  fileNames: 20_000,
  openPoints: 600,
  hunks: 8_000,
  ending: 120,
  group: 3_000,
  diffToUser: 1_000_000,
  amendment: 4_000,
  usersRequest: 4_000,
  /** Names of one kind, wherever tests are listed in a text. */
  tests: 5,
  /** After a compaction, a child gets its brief again, and as much else as this allows. */
  restatedBrief: 20_000,
  restated: 80_000,
  notes: 2_000,
  lessons: 1_200,
  preview: 200,
  /** Of a command that passed. Whoever reads that has given it, or been told of it before. */
  passedCheck: 32,
} as const;
