/** Fixed limits. Sizes are in characters. docs/limits.md states them for users. */
export const LIMITS = {
  id: 64,
  prompt: 100_000,
  help: 20_000,
  /** Of one message of a child. Its transcript has the rest. */
  message: 300_000,
  check: 4_000,
  note: 500,
  findings: 200,
  /** A group counts once for each of its items that has not ended. */
  openTasks: 2_500,
  /** Of those, the ones that are no part of a group. */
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
  /** How often one attempt may go back to resolve a conflict. These are not rounds of rework. */
  conflicts: 5,
  /** How often a child is asked for a proper answer: with no tool call between, and in one run. */
  askedAgain: 3,
  askedAgainInAll: 30,
  /** Steps in a row that bring an agent nothing new, until it is warned and until it is stopped. */
  repeatsToWarn: 5,
  repeatsToStop: 10,
  /** This many steps that wait for something slow count as one of those. */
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
  ending: 120,
  group: 3_000,
  diffToUser: 1_000_000,
  amendment: 4_000,
  /** After a compaction, a child gets its brief again, and as much else as this allows. */
  restatedBrief: 20_000,
  restated: 80_000,
  notes: 2_000,
  lessons: 1_200,
  preview: 200,
} as const;
