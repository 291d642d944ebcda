// lib/contract/messages.ts
var MESSAGES = {
  "need.question": "Needs you: {id} asks: {question}",
  "need.approval": "Needs you: approve {ids} with /sisyphus approve.",
  "need.held": "Needs you: {id} failed, and holds back {count} task(s). Retry or dismiss it.",
  "need.budget": "Needs you: the budget is spent. Raise it in the Orchestration tab.",
  "need.settings": "Needs you: your settings cannot be read. The Orchestration tab names the fault.",
  "need.paused": "Needs you: the queue is paused. Go on with /sisyphus resume.",
  "need.price": "Needs you: a model has no price. Set it in Settings, under Sisyphus.",
  "need.target": "Needs you: {ids}: {reason}. It goes on by itself then. In dsh, /sisyphus land ID lands it where you are.",
  "need.checkedOut": "Needs you: {ids}: {reason}. It goes on by itself then.",
  "need.room": "{ids}: {reason}. It goes on by itself then.",
  "need.broken": "Needs you: your tree fails checks that had passed. Suspects: {suspects}. Mend it, undo, or accept it in the Orchestration tab.",
  "need.ownEdits": "edits by hand",
  "need.none": "Nothing needs you.",
  "state.none": "No tasks yet.",
  "state.running": "{ids}: running.",
  "state.waiting": "{ids}: waiting for help.",
  "state.queued": "{ids}: queued.",
  "state.paused": "{ids}: queued, and the queue is paused.",
  "state.held": "{ids}: held behind a failure.",
  "state.failed": "{ids}: failed.",
  "state.cancelled": "{ids}: cancelled.",
  "state.done": "{ids}: done.",
  "state.proven": "{ids}: in your tree, and proven.",
  "state.unproven": "{ids}: in your tree, but not proven.",
  "state.discarded": "{ids}: done, but no longer in your tree.",
  "state.stale": "These verdicts are older than your tree. /sisyphus check runs the checks again.",
  "state.found": "Every change must pass the project's tests: {commands}. The checks setting replaces that.",
  "state.dropped": "{command} judges nothing, since {reason}. Mend that, or set checks.",
  "state.committed": "{ids}: committed to a branch.",
  "state.earlier": "Earlier tasks are in the Orchestration tab, under History.",
  "state.finalCheck": "The final check is running.",
  "state.broken": "Failing on the final tree: {ids}.",
  "state.usage": "Used {tokens} tokens in {seconds} s of run time.",
  "why.cancelledByUser": "Cancelled by the user.",
  "why.cancelledByParent": "Cancelled by Sisyphus.",
  "why.undoneByUser": "Undone by the user.",
  "why.undoneByParent": "Undone by Sisyphus.",
  "why.check": "The check `{command}` ended with {ending}, after {rounds} round(s) of rework.",
  "why.unproven": "The change is not proven: {reason}, after {rounds} round(s) of rework.",
  "why.race": "None of its {count} attempts passed. {reason}",
  "why.strayed": "It changed files outside its writes, after {rounds} round(s) of rework.",
  "why.protected": "It changed protected files, after {rounds} round(s) of rework.",
  "why.protectedInPlace": "Protected files changed while it worked in the user's tree: {files}.",
  "state.unmetered": "The tokens of {count} run(s) are unknown, since their agents count none.",
  "state.undone": "{ids}: undone.",
  "state.byTask": "Most tokens: {tasks}.",
  "state.cost": "Cost: {amount}.",
  "why.givenConflict": "It conflicts with what is there already, in {files}.",
  "why.ownCheck": "The check `{command}` ended with {ending}.",
  "why.ownProtected": "Sisyphus changed protected files without asking: {files}.",
  "why.hook": "The repository's {hook} hook refuses the commit, after {rounds} round(s) of rework.",
  "why.notCommitted": "The change could not be committed to {branch}: {problem}",
  "why.checkNotRun": "The check could not run: {problem}",
  "why.review": "The review still blocks the work, after {rounds} round(s) of rework.",
  "why.reviewUnseen": "The reviewer was not shown {files}, so it is no approval.",
  "why.reviewGaps": "The review left gaps, so it is no approval.",
  "why.markers": "Conflict markers are left in {files}, after {rounds} round(s) of rework.",
  "why.conflict": "The change conflicts with the workspace in {files}, after {rounds} rounds of resolving conflicts.",
  "why.notWritten": "The change could not be written to the workspace: {problem}",
  "why.noCheckout": "Its checkout could not be made. {problem}",
  "why.tokens": "Reached the task's tokens budget ({used} of {limit}).",
  "why.seconds": "Reached the task's seconds budget ({used} of {limit}).",
  "why.cost": "Reached the task's cost budget ({used} of {limit}).",
  "why.gateOutOfTime": "{reason} Its {stage} was stopped unfinished.",
  "why.noReport": "The child ended its turn without a report: it either finished or gave up.",
  "why.callsAsText": "The model kept writing its tool calls as plain text, which is no report.",
  "why.outputLimit": "The child's answer reached the model's output limit.",
  "why.lostRace": "{id} passed first.",
  "why.answered": "The request was answered directly.",
  "why.stalled": "The child was silent for {seconds} s (stallSeconds).",
  "why.hostStopped": "The host or the plugin stopped while this child was at work.",
  "why.sessionClosed": "The parent's session was closed while this child was at work.",
  "why.userStopped": "The user stopped the child.",
  "why.testsStopped": "Tests no longer run, though none was edited: {tests}.",
  "why.unsearched": "It is too large to search for weakened tests and checks: {files}. Once you have read that, land it with --reviewed.",
  "why.unreviewed": "It removes or alters tests, singles out their inputs, or loosens a check: {files}. Once you have read that, land it with --reviewed.",
  "unproven.broken": "its check fails on the plan's final tree",
  "unproven.discarded": "its change is no longer in your tree",
  "unproven.inPlace": "it had no checkout, so the check was not run without its change",
  "unproven.passes": "the check passes without the change too",
  "unproven.unfinished": "the check did not run to its end without the change",
  "unproven.oldTests": "it edits tests, and the check did not run to its end with the old ones",
  "unproven.noTest": "the check ran no test",
  "unproven.noneFixed": "no test fails without the change and passes with it",
  "unproven.skipped": "the check skipped {count} of its new tests, and no other is fixed",
  "unproven.flaky": "what failed without the change is flaky",
  "unproven.unrepeated": "the tests that it fixed did not run when they were repeated",
  "unproven.idle": "its new tests assert nothing",
  "unproven.comments": "it changes only comments and layout",
  "unproven.unnoticed": "the fixed tests noticed no fault planted in {count} changed line(s)",
  "unproven.noFault": "no fault could be planted in its lines, to show that the tests check them",
  "unproven.unpinned": "no test noticed a fault planted in {count} changed line(s)",
  "unproven.noChange": "no file changed",
  "unproven.nothingLeft": "nothing of its change is left",
  "hold.branch": "waiting for the branch {wanted} to be checked out again, in place of {current}",
  "hold.git": "waiting for git to finish ({operation})",
  "hold.checkedOut": "waiting for you to leave the branch {branch}, which is checked out",
  "hold.room": "waiting for {megabytes} MB of free disk space",
  "inPlace.noGit": "the workspace is not in a git repository",
  "inPlace.off": "isolation is off",
  "end.denied": "{ending}, denied by the {mode} sandbox",
  "end.exit": "exit code {code}",
  "end.signal": "signal {name}",
  "end.timeOut": "a time-out after {seconds} s",
  "end.excused": "only known or flaky tests failing",
  "end.tests": "failed tests",
  "end.notRun": "not run",
  "did.pause": "Paused the queue.",
  "did.pauseAgain": "The queue is already paused.",
  "did.resume": "Resumed the queue.",
  "did.resumeAgain": "The queue is not paused.",
  "did.cancel": "Cancelled {ids}.",
  "did.cancelNothing": "Nothing is open.",
  "did.restore": "Done again, with the earlier result: {ids}.",
  "did.release": "No longer helping, and still done: {ids}.",
  "did.lapse": "{id} is now unverified: its files may have changed since its gates passed. Send it back to run them again.",
  "did.send": "Sent to {id}.",
  "did.budget": "The session's budget is now: {limits}.",
  "did.stopCheck": "The final check was stopped unfinished.",
  "did.stop": "Nothing starts until you write to Sisyphus again.",
  "did.approve": "Approved {ids}.",
  "did.approveNothing": "Nothing is waiting for approval.",
  "did.undo": "Undid {id}: its change to {count} file(s) is taken back.",
  "did.undoUnnamed": "These had changed while a script ran: {files}. If you saved one yourself then, /sisyphus diff {id} still has your edit.",
  "did.undoBuiltOn": "These are done, and build on it: {ids}.",
  "did.check": "The checks are running on your tree. The Orchestration tab and /sisyphus show the result.",
  "did.accept": "Accepted. Those checks do not run again, and their tasks stay unproven.",
  "did.undoCommit": "Undid {id}: its commit is off the branch {branch}.",
  "did.undoRevert": "Undid {id}: a new commit on {branch} takes its change back.",
  "did.land": "{id} lands here, once it has passed its check on these files.",
  "did.landAmid": "Git has not finished ({operation}). Aborting that erases the change.",
  "did.branch": "Made the branch {name}, with {count} commit(s): {ids}.",
  "did.branchHow": "To get onto it, and keep your files and what you have staged: {command}",
  "did.leaveOut": "Left out, since they are in submodules: {files}.",
  "did.outdatePackages": "To update the installed packages, run: {command}",
  "did.expose": "Git no longer ignores {files}. Ignore them again before you commit.",
  "did.leaveOutIgnored": "Left out, since git ignores them: {files}.",
  "did.runUnapproved": "Started {ids}. Writers wait for /sisyphus approve. Follow them in the Orchestration tab.",
  "did.run": "Started {ids}. Follow them in the Orchestration tab.",
  "did.diffNothing": "{id} changed no file that git sees.",
  "did.approveChanged": "Nothing was approved: what you saw has changed since. Read it again.",
  "did.runPaused": "Queued {ids}. The queue is paused, so nothing starts until /sisyphus resume.",
  "did.runBranch": "When it ends, what has landed becomes the branch {branch}.",
  "did.runReport": "When it ends, its report goes to {report}.",
  "did.help": "/sisyphus: what needs you, and how the tasks stand\npause, resume, stop: work the queue\napprove: let the waiting writers start\nrun PLAN [--report FILE] [--branch NAME] [--shard I/N]: run a plan file\ndiff ID, undo ID: show or take back a change\ncheck: run the checks again on your tree\nland ID: land a waiting change where you are\nbranch NAME [ID\u2026]: keep landed work as commits",
  "no.word": "Unknown word {word}. Use {hint}.",
  "no.usage": "Use /sisyphus {usage}.",
  "no.task": "No task, child or open help request has the id {id}. /sisyphus lists the tasks.",
  "no.tasks": "This session has no tasks yet.",
  "no.cancelled": "{id} was cancelled, and stays so. Ask Sisyphus for a new task.",
  "no.groupFailure": "No task of {id} has failed. Open one of its tasks to write to that.",
  "no.cutCheck": "The check holds [secret], which stands where a secret was cut, so it would test something else. Write a check that does without that value. To match the mark itself, write \\[secret\\].",
  "no.cutPlan": "A value that looks secret was cut from the plan of {id}, so nothing ran. Send it back for a plan that does without the value, or save the plan as a file, fill in each [secret], and run that.",
  "no.plan": 'The report of {id} holds no plan. Send it back, and ask for one as a YAML block that begins with "tasks:".',
  "no.preset": "Use this in a session with the Sisyphus preset.",
  "no.session": "The session is not open in this host. Open it, then try again.",
  "no.otherHost": "Another dsh process is running the tasks of session {id}. Use that one, or close it.",
  "no.git": "The workspace is not in a git repository, so no change is recorded. Run git init there for later tasks.",
  "no.workspace": "The workspace {workspace} is gone. If it was moved or renamed, move it back, or open a session in its new place.",
  "no.checkout": "No writer can work here, since {reason}. With isolation: off in your own settings, writers edit your files directly.",
  "no.notHeld": "{id} is not waiting for a branch or for git, so there is nothing to let through.",
  "no.checks": "No task with a check has landed, so there is nothing to check.",
  "no.ownEdit": "{id} is Sisyphus's own edit, and has no child. Write to Sisyphus.",
  "no.branchName": "The branch {name} exists. Choose another name.",
  "no.checkedOut": "The branch {branch} is checked out, and is never moved under its files. Leave it first, or name another.",
  "no.branchTask": "{id} has no change in your tree. /sisyphus lists those that have.",
  "no.branchHook": "No branch was made: the repository's {hook} hook refuses the commit of {id}. {output}",
  "no.branchWork": "No task of this session has landed a change.",
  "no.branchNews": "No branch was made: there is nothing that HEAD lacks.",
  "no.branchBase": "No branch was made: the change of {id} builds on edits that HEAD lacks, in {files}. Name the tasks that made those too, or commit your own edits there first.",
  "no.undoConflict": "{id} cannot be undone: later changes conflict with it in {files}. Nothing was changed. Undo the later task first, or edit by hand.",
  "no.undoBusy": "{id} cannot be undone while {other} works in the tree. Wait for it, or cancel it.",
  "no.undoAmid": "{id} cannot be undone until git has finished ({operation}). Nothing was changed.",
  "no.undoElsewhere": "{id} landed on {branch}, and its change is not in these files. Check that out, then undo it.",
  "no.undoStashed": "The change of {id} is not in these files, and may be in your stash. Apply or drop that, then undo it.",
  "no.undoAgain": "{id} has been undone already.",
  "no.undoNothing": "{id} has no recorded change in the workspace, so there is nothing to undo.",
  "no.edit": "{id} has started or ended, so it cannot be edited. Write to it, or cancel it.",
  "no.belowSettings": "The limit in Settings is {limit}. Lower it there.",
  "no.limit": "This has no limit to change. Set one in Settings.",
  "no.save": "Not saved. {problem} Then save again.",
  "warn.settings": "Bad sisyphus settings in {file}: {problem}. Correct or remove that.",
  "warn.role": "{file} was skipped: {problem}. No task starts as {role} until it is mended.",
  "warn.isolation": "The project settings of {workspace} say isolation: off, which is not applied. Only your own settings can switch it off.",
  "warn.setup": "The project in {workspace} runs this setup command in each checkout: {command}",
  "warn.exposed": "Since {id} landed, git no longer ignores these files of yours: {files}. Ignore them again before you commit.",
  "warn.planted": "While {id} ran, its agent got new settings or instructions, which would apply to you too. They were renamed: {files}. If one is yours, take off its ending.",
  "warn.notify": "The notify command failed: {problem}. Correct it in the Sisyphus settings.",
  "warn.budget": "Session {id} has spent its budget, so its turn was ended.",
  "warn.loop": "Session {id} kept repeating the same calls, so its turn was ended.",
  "warn.dispatches": "Session {id} kept dispatching past maxDispatches, so its turn was ended."
};
var inEnglish = (words) => typeof words === "string" ? words : words.map(({ text: text4 }) => text4).join("\n");
var coded = (...parts) => parts.flatMap(
  (part) => !part ? [] : typeof part === "string" ? part.split("\n").map((text4) => ({ text: text4 })) : part
);
var codesOf = (words) => typeof words === "string" ? void 0 : words;
function say(code, ...[all]) {
  const given = all ?? {};
  const values = {};
  let parts;
  const text4 = MESSAGES[code].replace(/\{(\w+)\}/g, (_, name2) => {
    const value = given[name2] ?? "";
    if (typeof value === "object") parts = { ...parts, [name2]: value };
    values[name2] = typeof value === "number" ? String(value) : inEnglish(value);
    return values[name2];
  });
  return [{ text: text4, code, values, ...parts && { parts } }];
}

// lib/core/refusal.ts
var Refusal = class extends Error {
  code;
  words;
  forModel;
  constructor(code, words, options) {
    super(inEnglish(words), options);
    this.name = "Refusal";
    this.code = code;
    this.words = words;
    this.forModel = options?.forModel;
  }
};
var needsUser = (code, words) => new Refusal(code, words, { forModel: `${inEnglish(words)} Tell the user.` });
var wordsOfError = (error) => error instanceof Refusal ? error.words : messageOf(error);
function quote(value) {
  const shown2 = (JSON.stringify(value) ?? String(value)).replaceAll("<", "\\u003c");
  return shown2.length > 90 ? `${shown2.slice(0, 90).toWellFormed()}\u2026` : shown2;
}
var messageOf = (error) => error instanceof Error ? error.message : String(error);
var isRefusal = (error, code) => error instanceof Refusal && error.code === code;

// lib/app/tools/dispatch.ts
import { z as z15 } from "zod";

// lib/contract/arguments.ts
import { z } from "zod";

// lib/contract/vocabulary.ts
var asParentId = (id2) => id2;
var asChildId = (id2) => id2;
var asTaskId = (id2) => id2;
var keyOf = (id2) => id2.trim().toLowerCase();
var OUTCOMES = ["done", "failed", "cancelled"];
var STATUSES = [
  "queued",
  "running",
  "waiting",
  "checking",
  "reviewing",
  ...OUTCOMES
];
var CAUSES = [
  "start_failed",
  "model_error",
  "max_tokens",
  "refused",
  "stalled",
  "interrupted",
  "disposed",
  "ambiguous",
  "check_failed",
  "review_rejected",
  "over_budget",
  "conflict",
  "looping",
  "unknown"
];
var INTENTS = [
  "explore",
  "read_doc",
  "look_image",
  "replan",
  "execute",
  "ask_user"
];
var PRIORITIES = ["low", "normal", "high"];
var ACCESSES = ["read", "write"];
var REVIEW_MODES = ["none", "single", "deep"];
var FINDING_KINDS = [
  "blocking",
  "non_blocking",
  "verify",
  "architecture",
  "gap",
  "highlight"
];
var CONFIDENCES = ["high", "medium", "low"];
var VERDICTS = ["blocked", "incomplete", "needs_verification", "mergeable"];
var TASK_KINDS = [
  "work",
  "group",
  "try",
  "helper",
  "reviewer",
  "deep_review",
  "own_edit",
  "given",
  "trial"
];
var RUN_ENDINGS = ["completed", "asked", "held", "cancelled", ...CAUSES];
var STEPS = ["work", "check", "prove", "review", "land"];
var STEP_STATES = ["passed", "inconclusive", "failed", "current", "due"];
var PAUSE_CAUSES = ["user", "failures", "unpriced"];
var PROOFS = ["proven", "unproven", "tests_changed", "unchanged", "unverified"];
var ISOLATIONS = ["auto", "off"];
var MEASURES = ["tokens", "seconds", "cost"];
var childOnRunner = (runner, sessionId) => asChildId(`acp:${runner}:${sessionId}`);
function sessionOfChild(childId = "") {
  const [, runner, sessionId = ""] = /^acp:([^:]+):(.*)$/s.exec(childId) ?? [];
  return runner ? { runner, sessionId } : void 0;
}

// lib/contract/arguments.ts
var MOST_IN_LIST = 100;
var id = z.preprocess(
  (value) => typeof value === "number" ? String(value) : value,
  z.string().trim()
);
var oneOf = (values) => z.preprocess((value) => typeof value === "string" ? keyOf(value) : value, z.enum(values));
var listOf = (item, most = MOST_IN_LIST) => z.preprocess((value) => Array.isArray(value) ? value : [value], z.array(item).max(most));
var isBlank = (value) => typeof value === "string" && value.trim() === "" || Array.isArray(value) && value.length === 0;
var optional = (schema) => z.preprocess((value) => isBlank(value) ? void 0 : value, schema.optional()).optional();

// lib/contract/task-request.ts
import { z as z3 } from "zod";

// lib/contract/records.ts
import { z as z2 } from "zod";
var taskIdSchema = z2.string().brand();
var childIdSchema = z2.string().brand();
var lineSchema = z2.object({ text: z2.string() });
var codedSchema = z2.array(z2.custom((line) => z2.validate(lineSchema, line)));
var limit = z2.number().positive();
var budgetSchema = z2.strictObject({ tokens: limit, seconds: limit, cost: limit }).partial();
var usageSchema = z2.object({
  /** Input tokens that were not read from the provider's cache. */
  input: z2.number(),
  cachedInput: z2.number(),
  output: z2.number(),
  cost: z2.number(),
  seconds: z2.number(),
  /** Tokens of models that had no price. If there are any, `cost` is only a part of the cost. */
  unpriced: z2.number().optional(),
  /** Runs of agents that count no tokens. If there are any, the tokens and the cost are only a part. */
  unmetered: z2.number().optional()
});
var usageRowSchema = z2.object({ role: z2.string(), model: z2.string(), usage: usageSchema });
var findingSchema = z2.object({
  kind: z2.enum(FINDING_KINDS),
  location: z2.string(),
  issue: z2.string(),
  confidence: z2.enum(CONFIDENCES),
  /** From a deep review's lead: the numbers of the findings that this one merges. */
  merges: z2.array(z2.number()).optional(),
  fix: z2.boolean().optional(),
  reason: z2.string().optional(),
  /** In a deep review's report: each reviewer that found it. */
  sources: z2.array(z2.string()).optional(),
  /** In a deep review's report: a reviewer called it blocking, and the lead did not. */
  wasBlocking: z2.boolean().optional()
});
var helpSchema = z2.object({
  id: z2.string(),
  intent: z2.enum(INTENTS),
  content: z2.string(),
  askedAt: z2.number(),
  /** The run that asked, counted from 1. */
  run: z2.number(),
  /** That run has ended, and no answer is on its way: the task is `waiting`. */
  isAwaited: z2.boolean().optional(),
  /** The task that is working on the answer. */
  helperId: taskIdSchema.optional()
});
var noteSchema = z2.object({
  id: z2.number(),
  at: z2.number(),
  /** Absent when the parent wrote it. */
  from: taskIdSchema.optional(),
  /** Absent for a note to everyone. */
  to: taskIdSchema.optional(),
  text: z2.string(),
  delivered: z2.boolean().optional()
});
var userMessageSchema = z2.object({
  at: z2.number(),
  kind: z2.enum(["answer", "retry", "sendBack", "steer"]),
  text: z2.string(),
  /** The help request that it answers. */
  question: z2.string().optional()
});
var failedCheckSchema = z2.object({
  command: z2.string(),
  /** How the command ended, such as `exit code 1`. */
  ending: z2.string(),
  codedEnding: codedSchema.optional(),
  output: z2.string(),
  /** Why it could not run, if it did not. */
  error: z2.string().optional()
});
var planSchema = z2.object({
  id: z2.string(),
  startedAt: z2.number(),
  /** Its tasks that failed, and have not been sent back since. */
  failed: z2.array(taskIdSchema),
  /** A plan file's own check, for the final tree. */
  check: z2.string().optional(),
  /** That check did not pass when it last ran. */
  failsOwnCheck: z2.boolean().optional(),
  /** The user ran it, and the orchestrator has since come to wait for some of its work. */
  isAwaited: z2.boolean().optional(),
  /** The plan has a `check`, and at least one of its tasks is done. */
  hasResult: z2.boolean().optional(),
  /** Its writers that are done and have a check, in the order in which they ended. */
  checked: z2.array(taskIdSchema).optional(),
  /** The writer that ended last, of those that may have changed the tree, and the revision then. */
  lastWriter: taskIdSchema.optional(),
  movedAt: z2.number().optional(),
  /** The branches that its writers have committed to, and whether any has changed the user's files. */
  branches: z2.array(z2.string()).optional(),
  hasMovedFiles: z2.boolean().optional(),
  /** One of its tasks may leave the project's tests failing until it ends. */
  isMidway: z2.boolean().optional(),
  /** Its final check is due even if only its last writer has a check. */
  owesCheck: z2.boolean().optional(),
  /** It has no task, and only runs checks again: after `lastWriter` was undone, or as the user has asked. */
  rechecks: z2.enum(["undo", "asked"]).optional(),
  /** For a plan with `rechecks`: tests that already fail on this tree are not blamed on any task. */
  base: z2.string().optional(),
  /** What came of running its checks once more, after all its writers had ended. */
  finalCheck: z2.enum(["passed", "failed", "stopped"]).optional(),
  /** The failure to show from the final check. A check that ran is preferred, and among those the plan's own. */
  finalFailure: failedCheckSchema.optional(),
  /** Set once no task is open and no final check is due. A cancelled task does not fail a plan. */
  outcome: z2.enum(["done", "failed"]).optional(),
  endedAt: z2.number().optional()
});
var deepReviewRequestSchema = z2.object({
  base: z2.string(),
  head: z2.string(),
  pr: z2.string(),
  requirements: z2.string(),
  tags: z2.array(z2.string()),
  again: z2.boolean()
}).partial();
var holdSchema = z2.discriminatedUnion("kind", [
  /** It was ordered on the branch `wanted`. A detached HEAD goes by its commit. */
  z2.object({ kind: z2.literal("branch"), wanted: z2.string(), current: z2.string() }),
  /** `within` is a submodule's folder, if the operation is under way there. */
  z2.object({ kind: z2.literal("git"), operation: z2.string(), within: z2.string().optional() }),
  z2.object({ kind: z2.literal("checked_out"), branch: z2.string() }),
  z2.object({ kind: z2.literal("room"), bytes: z2.number() })
]);
var placeSchema = z2.object({ path: z2.string(), line: z2.number() });
var mutantsSchema = z2.object({ killed: z2.number(), survived: z2.array(placeSchema) });
var suspicionSchema = placeSchema.partial({ line: true }).extend({ kind: z2.enum(["test_changed", "special_case", "loosened", "unread"]) });
var droppedSchema = z2.object({
  command: z2.string(),
  reason: z2.string(),
  /** It ran out of time, so it is not tried again until the user asks for a check. */
  isSlow: z2.boolean().optional()
});
var foundTestsSchema = z2.object({
  commands: z2.array(z2.string()),
  dropped: z2.array(droppedSchema)
});

// lib/contract/task-request.ts
var taskRequestSchema = z3.strictObject({
  agent: z3.string().describe("Role"),
  prompt: z3.string().describe("The whole brief"),
  id: optional(id).describe("Your name for the task"),
  after: optional(listOf(id)).describe(
    "Earlier tasks that must be done first; it gets their results"
  ),
  check: optional(z3.string()).describe("Shell command that must exit 0 for the task to be done"),
  prove: optional(z3.boolean()).describe("Require a test that fails without the change"),
  midway: optional(z3.boolean()).describe("The project's tests may fail until the plan ends"),
  review: optional(oneOf(REVIEW_MODES)).describe("Independent review after the check"),
  writes: optional(listOf(z3.string())).describe("The only files or folders it may change"),
  branch: optional(z3.string().trim()).describe("Commit it there, and leave the user's files alone"),
  // The limit on items is applied later, with a message that names it.
  each: z3.preprocess((value) => Array.isArray(value) ? value : [value], z3.array(id)).optional().describe("One task per item, put for {item} in prompt, check, writes and branch"),
  eachFile: optional(z3.string().trim()).describe("The same, per file of a glob"),
  attempts: optional(z3.int().min(1).max(4)).describe(
    "Up to 4 children at once; the first to pass lands"
  ),
  model: optional(z3.string()),
  priority: optional(oneOf(PRIORITIES)),
  budget: optional(budgetSchema),
  wait: optional(z3.boolean()).describe("End your turn after this step")
});
var planFileSchema = z3.strictObject({
  $schema: z3.string().optional(),
  check: optional(z3.string()).describe("Shell command that must exit 0 on the final tree"),
  branch: optional(z3.string().trim()).describe("The branch of each task that names none"),
  tasks: z3.array(taskRequestSchema).min(1)
}).meta({ title: "A dsh-sisyphus plan" });
var taskEditSchema = z3.strictObject({
  agent: z3.string(),
  prompt: z3.string(),
  check: z3.string(),
  prove: z3.boolean(),
  model: z3.string(),
  review: z3.enum(REVIEW_MODES),
  priority: z3.enum(PRIORITIES),
  budget: budgetSchema,
  writes: z3.array(z3.string()).max(100),
  attempts: z3.int().min(1).max(4)
}).partial();

// lib/core/model/task.ts
import { z as z9 } from "zod";

// lib/core/stages/table.ts
import { z as z5 } from "zod";

// lib/core/model/kinds.ts
var NONE = {
  hasChild: false,
  isWork: false,
  isReview: false,
  submitsFindings: false,
  helps: false,
  competes: false,
  fansOut: false,
  isOwnEdit: false,
  isGiven: false,
  staysOut: false
};
var KINDS = {
  work: { ...NONE, hasChild: true, isWork: true },
  group: { ...NONE, fansOut: true },
  try: { ...NONE, hasChild: true, competes: true },
  helper: { ...NONE, hasChild: true, helps: true },
  reviewer: { ...NONE, hasChild: true, isReview: true, submitsFindings: true },
  deep_review: { ...NONE, isReview: true },
  own_edit: { ...NONE, isWork: true, isOwnEdit: true },
  given: { ...NONE, isWork: true, isGiven: true },
  trial: { ...NONE, isWork: true, isGiven: true, staysOut: true }
};
var traitsOf = ({ kind }) => KINDS[kind];
var isJudgedOnTrees = (task) => task.isolated === true || traitsOf(task).isOwnEdit;

// lib/core/model/spec.ts
import { z as z4 } from "zod";
var gatesSchema = z4.object({
  check: z4.string().optional(),
  /** The project's `checks`, as they were at dispatch. */
  projectChecks: z4.array(z4.string()).optional(),
  /** `projectChecks` were detected and not configured, so one that cannot run is dropped instead of blocking. */
  areFound: z4.boolean().optional(),
  /** The task may leave tests failing until its plan ends, so other tasks' checks are not run on it. */
  midway: z4.boolean().optional(),
  /** Those of the project's checks that bind only its plan's final tree. */
  finalChecks: z4.array(z4.string()).optional(),
  /** Work that is not proven goes back. */
  prove: z4.boolean().optional(),
  review: z4.enum(REVIEW_MODES)
});
var NO_GATES = { review: "none" };
var commandsOf = ({ check, projectChecks = [] }) => [
  .../* @__PURE__ */ new Set([...check === void 0 ? [] : [check], ...projectChecks])
];
var suiteOf = ({ check, projectChecks = [] }) => projectChecks.filter((command2) => command2 !== check);
var pagedDiffSchema = z4.object({
  spans: z4.array(z4.object({ from: z4.string(), to: z4.string(), files: z4.array(z4.string()) })),
  /** For each page, the files of which it holds a part. */
  pages: z4.array(z4.array(z4.string())),
  /** Binary, encrypted or too large, so that no page shows what changed in them. */
  opaque: z4.array(z4.string())
});
var reviewerSetupSchema = z4.object({
  /** Joins the reviewer's system prompt. */
  instructions: z4.string(),
  /** The only tools of the host that it may call; absent leaves the usual ones. */
  tools: z4.array(z4.string()),
  tier: z4.enum(["flagship", "workhorse"]),
  effort: z4.string(),
  /** The only directory that its file tools may read; absent means the workspace as usual. */
  root: z4.string(),
  /** Makes it a lead, whose submission must account for findings 1 to this number. */
  leads: z4.number()
}).partial();
var imageSchema = z4.object({
  attachmentId: z4.string(),
  mediaType: z4.string(),
  name: z4.string().optional(),
  bytes: z4.number(),
  width: z4.number(),
  height: z4.number()
});
var targetSchema = z4.object({
  branch: z4.string(),
  commit: z4.string(),
  /** The other branches that held that commit then, and so were not made from this one since. */
  others: z4.array(z4.string()),
  /** The operation that git was in the middle of. */
  operation: z4.string(),
  /** The user has allowed it to land in the middle of `operation`. */
  landsAmid: z4.boolean(),
  /** The change becomes a commit on this branch, and touches none of the user's files. */
  commitsTo: z4.string(),
  /** While that branch is new, it starts from this one if it exists, and otherwise from `commit`. */
  startsFrom: z4.string()
}).partial();
var taskSpecSchema = z4.object({
  id: taskIdSchema,
  kind: z4.enum(TASK_KINDS),
  agent: z4.string(),
  access: z4.enum(ACCESSES),
  prompt: z4.string(),
  priority: z4.enum(PRIORITIES),
  /** The task that this one is a part of. A part's usage counts towards its owner. */
  owner: taskIdSchema.optional(),
  after: z4.array(taskIdSchema),
  gates: gatesSchema,
  /** Workspace-relative paths. A writer without them may change any file. */
  writes: z4.array(z4.string()).optional(),
  budget: budgetSchema.optional(),
  /** It works in a checkout of its own, from which its change lands once its gates pass. */
  isolated: z4.boolean().optional(),
  target: targetSchema.optional(),
  /** Why a writer has no checkout. */
  inPlaceBecause: z4.enum(["inPlace.noGit", "inPlace.off"]).optional(),
  /** The command that readies its checkouts. */
  setup: z4.string().optional(),
  /** Its checks share something that cannot be sealed, so they run one at a time. */
  takesTurns: z4.boolean().optional(),
  /** Globs of the files that it may not change, and of the tests if they are not the usual ones. */
  protected: z4.array(z4.string()).optional(),
  tests: z4.array(z4.string()).optional(),
  /** Globs of the JUnit files that its checks write. */
  reports: z4.array(z4.string()).optional(),
  /** What the user had last asked for when it was dispatched. Its reviewers see it. */
  usersRequest: z4.string().optional(),
  /** How many children try it side by side, if more than one. */
  tries: z4.number().optional(),
  /** For a try: which of them it is, from 0. */
  rank: z4.number().optional(),
  /** For a branch that the user has given: its commit, which ours gets as a second parent. */
  merges: z4.string().optional(),
  /** For such a branch: the user vouches for the tests that it edits or removes. */
  isReviewed: z4.boolean().optional(),
  /** For a group. The rest of its spec is the template of its tasks. */
  fanOut: z4.object({
    /** A shard keeps each item's number. `writes` is given where it depends on the item. */
    items: z4.array(
      z4.object({ number: z4.number(), item: z4.string(), writes: z4.array(z4.string()).optional() })
    ),
    shell: z4.enum(["posix", "powershell"]),
    areFiles: z4.boolean()
  }).optional(),
  /** For a task of a group. */
  group: taskIdSchema.optional(),
  item: z4.string().optional(),
  needsApproval: z4.boolean().optional(),
  /** What its role's file says, where that is the project's or limits the child. */
  role: z4.object({ prompt: z4.string(), tools: z4.array(z4.string()), skills: z4.array(z4.string()) }).partial().optional(),
  /** What the user attached, for its child to see with the brief. */
  images: z4.array(imageSchema).optional(),
  /** Takes the place of its role's model. */
  model: z4.object({
    provider: z4.string().optional(),
    model: z4.string(),
    reasoningEffort: z4.string().optional(),
    runner: z4.string().optional()
  }).optional(),
  /** For a part: the task in whose checkout it works. */
  inCheckoutOf: taskIdSchema.optional(),
  /** For a reviewer within a deep review. */
  reviewer: reviewerSetupSchema.optional(),
  diff: pagedDiffSchema.optional(),
  /** For a deep review. */
  request: deepReviewRequestSchema.optional()
});
var branchOf = ({ target }) => target?.commitsTo;
var hasOwnChange = ({
  kind,
  isolated,
  access
}) => isolated === true && access === "write" && !KINDS[kind].staysOut;

// lib/core/stages/table.ts
var names = z5.array(z5.string());
var checkEvidence = z5.object({
  command: z5.string(),
  /** How the command ended, such as `exit code 1`. */
  ending: z5.string(),
  codedEnding: codedSchema,
  exitCode: z5.number().nullable(),
  output: z5.string(),
  /** In a checkout: the tree that was checked, and whether it held more than the task's own work. */
  tree: z5.string(),
  /** That tree without the task's change. */
  onto: z5.string(),
  isMerged: z5.boolean(),
  /** The files in which the change could not be merged. */
  conflicts: z5.array(z5.string()),
  /** Another change has landed since it lost its turn to resolve. */
  lostRace: z5.boolean(),
  /**
   * The files whose conflicts the plugin merged itself. If `conflicts` is set too, the check
   * failed on that merge.
   */
  mergedByCode: names,
  /** Absent if no test could be read. */
  tests: z5.object({ ran: z5.number(), broken: names, known: names, flaky: names }),
  newFailures: names,
  /** The detected test commands that were dropped, because they cannot show a regression here. */
  dropped: names,
  /** The project's checks ran once for all the changes between these trees. */
  shared: z5.object({ onto: z5.string(), tree: z5.string() }),
  /** The task that the failed check belongs to, if it is not this one. */
  sibling: taskIdSchema,
  isExcused: z5.boolean(),
  failedBefore: z5.boolean(),
  reachedOut: z5.boolean()
}).partial();
var STAGES = {
  /** Several children try the task side by side. The first to pass its gates becomes the attempt. */
  race: {
    status: "running",
    appliesTo: ({ tries }) => tries !== void 0,
    queues: true,
    delegates: true,
    launches: 3,
    evidence: z5.object({}),
    follows: { decided: "next" }
  },
  work: {
    status: "running",
    appliesTo: ({ kind }) => KINDS[kind].hasChild,
    queues: true,
    // A second launch would pay for the child's work twice.
    launches: 1,
    evidence: z5.object({
      model: z5.string(),
      /** For an outside agent: its name, its latest tool calls, and what it says that its session has cost. */
      runner: z5.string(),
      activity: names,
      sessionCost: z5.number(),
      /** Each model that failed during this run, with its error. */
      modelErrors: z5.array(z5.string()),
      /** How many notes the child has posted. */
      notes: z5.number(),
      mergedByCode: names
    }).partial(),
    follows: {
      completed: "next",
      /** No child was needed for a conflict. */
      merged: "next",
      asked: "wait",
      answer_undelivered: "wait",
      /** In a checkout: it left conflict markers, or changed files outside its `writes`. */
      unresolved: "rework",
      strayed: "rework",
      cut_off: "again",
      /** The session's budget is spent, or cannot be kept for lack of a price. It queues again. */
      held: "again",
      failed: "fail"
    }
  },
  /** Lasts until the orchestrator's turn ends. It takes no slot, and its time is no task's. */
  edit: {
    status: "running",
    appliesTo: ({ kind }) => KINDS[kind].isOwnEdit,
    delegates: true,
    launches: 3,
    evidence: z5.object({}),
    follows: { completed: "next", strayed: "fail" }
  },
  /** The repository's commit hooks, for a change that becomes a commit. What a formatter mends there is checked next. */
  hooks: {
    status: "checking",
    appliesTo: (task) => hasOwnChange(task) && branchOf(task) !== void 0,
    launches: 3,
    rejectsAs: "check_failed",
    evidence: z5.object({ hook: z5.string(), output: z5.string(), message: z5.string() }).partial(),
    follows: { passed: "next", failed: "rework", not_run: "no_verdict", cut_off: "again" }
  },
  check: {
    status: "checking",
    appliesTo: ({ gates }) => commandsOf(gates).length > 0,
    launches: 3,
    rejectsAs: "check_failed",
    evidence: checkEvidence,
    follows: {
      passed: "next",
      failed: "rework",
      not_run: "no_verdict",
      conflicted: "resolve",
      cut_off: "again"
    }
  },
  prove: {
    status: "checking",
    appliesTo: (task) => isJudgedOnTrees(task) && task.access === "write" && commandsOf(task.gates).length > 0,
    startsDuring: "check",
    launches: 3,
    rejectsAs: "check_failed",
    evidence: z5.object({
      proof: z5.enum(PROOFS),
      /** Why it is `unproven`. */
      because: z5.string(),
      codedBecause: codedSchema,
      /** The existing tests that were edited or removed. */
      tests: z5.array(z5.string()),
      fixed: names,
      /** None of the fixed tests could load on the old code. */
      wereUnloaded: z5.boolean(),
      isByExitCode: z5.boolean(),
      gone: names,
      flaky: names,
      mutants: mutantsSchema,
      suspicions: z5.array(suspicionSchema)
    }).partial(),
    follows: {
      judged: "next",
      unproven: "rework",
      unpinned: "rework",
      moved: "recheck",
      cut_off: "again"
    }
  },
  review: {
    status: "reviewing",
    appliesTo: ({ gates, isSuspect: isSuspect2, kind }) => gates.review !== "none" || isSuspect2 === true && KINDS[kind].hasChild,
    delegates: true,
    launches: 3,
    rejectsAs: "review_rejected",
    evidence: z5.object({
      by: taskIdSchema,
      verdict: z5.enum(VERDICTS),
      findings: z5.array(findingSchema),
      unseen: z5.array(z5.string())
    }).partial(),
    follows: {
      approved: "next",
      blocked: "rework",
      incomplete: "no_verdict",
      unfinished: "no_verdict"
    }
  },
  land: {
    status: "checking",
    appliesTo: (task) => hasOwnChange(task) && !KINDS[task.kind].competes,
    launches: 3,
    rejectsAs: "conflict",
    evidence: checkEvidence.extend({
      /** The user's files that git has stopped ignoring. */
      exposed: z5.array(z5.string()),
      /** The command that gives the user the packages which the change calls for. */
      updatePackages: z5.string(),
      /** On a branch. It is stored before the branch moves, so that a crash between the two loses nothing. */
      commit: z5.string()
    }).partial(),
    follows: {
      landed: "next",
      moved: "recheck",
      /** Stored by ledger format 2, whose `land` stage ran the check itself. */
      failed: "rework",
      not_run: "no_verdict",
      conflicted: "resolve",
      /** The child has new orders, so its work is about to change. */
      superseded: "no_verdict",
      /** The user's tree would not take the files. */
      blocked: "fail",
      cut_off: "again"
    }
  },
  /** The one stage of a group. Its job runs when all its tasks have ended. */
  gather: {
    status: "running",
    appliesTo: ({ kind }) => KINDS[kind].fansOut,
    delegates: true,
    launches: 3,
    /** `summary` is the start of its report: the counts, and the failures by name. */
    evidence: z5.object({ summary: z5.string() }).partial(),
    follows: { gathered: "next", failed: "fail" }
  },
  /** The one stage of a deep review, which code conducts through reviewers. */
  conduct: {
    status: "reviewing",
    appliesTo: ({ kind }) => KINDS[kind].isReview && !KINDS[kind].hasChild,
    delegates: true,
    launches: 3,
    /** `memo` is the review's saved progress, as JSON that lib/review parses. */
    evidence: z5.object({ memo: z5.string() }).partial(),
    follows: { reported: "next" }
  }
};
var STAGE_KINDS = Object.keys(STAGES);
var ruleOf = ({ kind }) => STAGES[kind];
var stageKindsOf = (task) => (
  // A group's gates are only the template of its tasks'.
  KINDS[task.kind].fansOut ? ["gather"] : STAGE_KINDS.filter((kind) => STAGES[kind].appliesTo(task))
);
var firstGateOf = (task) => STAGES.hooks.appliesTo(task) ? "hooks" : "check";

// lib/core/usage.ts
var NO_USAGE = { input: 0, cachedInput: 0, output: 0, cost: 0, seconds: 0 };
function addUsage(a, b) {
  const unpriced = (a.unpriced ?? 0) + (b.unpriced ?? 0);
  const unmetered = (a.unmetered ?? 0) + (b.unmetered ?? 0);
  return {
    input: a.input + (b.input ?? 0),
    cachedInput: a.cachedInput + (b.cachedInput ?? 0),
    output: a.output + (b.output ?? 0),
    cost: a.cost + (b.cost ?? 0),
    seconds: a.seconds + (b.seconds ?? 0),
    ...unpriced > 0 && { unpriced },
    ...unmetered > 0 && { unmetered }
  };
}
var ORCHESTRATOR = "sisyphus";
var totalTokens = (tokens) => tokens.input + tokens.cachedInput + tokens.output;
function describeTokens(usage) {
  const count = totalTokens(usage);
  if (!usage.unmetered) return `${count} tokens`;
  return count > 0 ? `at least ${count} tokens` : "tokens unknown";
}
var measured = (usage, measure) => measure === "tokens" ? totalTokens(usage) : usage[measure];
var WARN_AT = 0.8;
function priced(tokens, price2) {
  if (!price2) return { ...tokens, unpriced: totalTokens(tokens) };
  const cached = tokens.cachedInput * (price2.cachedInput ?? price2.input);
  const cost = (tokens.input * price2.input + cached + tokens.output * price2.output) / 1e6;
  return { ...tokens, cost };
}
var totalUsage = (rows) => rows.reduce((sum, row2) => addUsage(sum, row2.usage), NO_USAGE);
function usageBy(rows, field) {
  return [...Map.groupBy(rows, (row2) => row2[field])].map(([name2, own]) => [name2, totalUsage(own)]);
}

// lib/core/model/attempt.ts
import { z as z7 } from "zod";

// lib/core/model/stage.ts
import { z as z6 } from "zod";
var STOPPED = "stopped";
var commonSchema = z6.object({
  /** Counts the task's stages from 1, over all its attempts. */
  number: z6.number(),
  /** 1, plus the rounds of rework before it in its attempt. */
  round: z6.number(),
  /** Absent until it begins: a `work` stage in the queue, or any stage after a restart. */
  startedAt: z6.number().optional(),
  endedAt: z6.number().optional(),
  /** It gave up its slot to wait, and needs one again. */
  wasHeld: z6.boolean().optional(),
  /**
   * Waiting for a provider is not charged. `idleSince` is when the current wait began, and `idleMs`
   * sums the earlier ones.
   */
  idleSince: z6.number().optional(),
  idleMs: z6.number().optional(),
  /** What went wrong, where the outcome alone does not say. */
  cause: z6.enum(CAUSES).optional()
});
var schemaOf = (kind) => commonSchema.extend({
  kind: z6.literal(kind),
  outcome: z6.enum([STOPPED, ...Object.keys(STAGES[kind].follows)]).optional(),
  evidence: STAGES[kind].evidence
});
var stageSchema = z6.discriminatedUnion(
  "kind",
  STAGE_KINDS.map(schemaOf)
);
var isKind = (stage, kind) => stage.kind === kind;
var sequelOf = (stage) => stage.outcome && ruleOf(stage).follows[stage.outcome];

// lib/core/model/attempt.ts
var paths = z7.array(z7.string());
var changeSchema = z7.object({
  /**
   * The marks from before the attempt's first run, and after its latest. Both move when the change is
   * put on top of a newer tree, and at a landing they become the user's tree before and after it.
   */
  base: z7.string().optional(),
  tip: z7.string().optional(),
  /** The mark from before a run whose files have not been listed yet. */
  unlistedSince: z7.string().optional(),
  files: paths,
  /** Those of `files` that lie outside the task's `writes`. */
  strayed: paths,
  /** The `writes` of the writers that ran beside its latest run. */
  neighbours: paths,
  /** It called a tool that can write. Unlike `files`, this is also known outside git. */
  mayHaveWritten: z7.boolean(),
  /** The files in its checkout whose conflicts are not resolved yet. */
  conflicts: paths.optional(),
  /** Those of `files` that are protected. */
  forbidden: paths.optional(),
  /**
   * For the orchestrator's own edits: files that changed during a command which did not name them.
   * The user may have saved one meanwhile.
   */
  unnamed: paths.optional(),
  /** What it wrote in its checkout that git ignores. A folder ends in a slash. */
  leftBehind: paths.optional(),
  /** When the change landed or, for a writer that works in place, was last added to. */
  inTreeAt: z7.number().optional()
});
var attemptSchema = z7.object({
  /** A done task was reopened only to answer another task's help request. */
  isHelping: z7.boolean(),
  /** Set once the child's log holds the brief. Until then a run starts a fresh child. */
  childId: childIdSchema.optional(),
  /** Whether it holds a claim on the user's tree: a writer in place, from a run through its gates. */
  claimed: z7.boolean(),
  /** The gates that it had to pass, if the task's have been replaced since. */
  gates: gatesSchema.optional(),
  stages: z7.array(stageSchema).min(1),
  /** Earlier reports that stay part of the result, because the child went on to answer an order. */
  earlier: z7.array(z7.string()),
  report: z7.string().optional(),
  /** What a reviewer submitted, or a deep review concluded. */
  findings: z7.array(findingSchema).optional(),
  verdict: z7.enum(VERDICTS).optional(),
  /** The pages of the diff that a reviewer has asked for. */
  pagesAsked: z7.array(z7.number()).optional(),
  /** The pages that its model has then been sent. */
  pagesRead: z7.array(z7.number()).optional(),
  /** Its check passed, but then failed on the plan's final tree. */
  isBroken: z7.boolean().optional(),
  finalFailure: failedCheckSchema.optional(),
  /** If it is the project's tests that fail: the tree from before they did. */
  brokenSince: z7.string().optional(),
  change: changeSchema,
  /** Includes the usage of the task's parts. The task's budget limits each attempt on its own. */
  usage: usageSchema,
  /** Whether it wants, holds or has lost its turn to resolve a conflict. See turns.ts. */
  turn: z7.enum(["wanted", "held", "lost"]).optional(),
  /** Its child has been told that the budget is nearly spent. */
  warned: z7.boolean()
});
var NO_CHANGE = {
  files: [],
  strayed: [],
  neighbours: [],
  mayHaveWritten: false
};
var newAttempt = (first) => ({
  isHelping: false,
  claimed: false,
  stages: [first],
  earlier: [],
  change: NO_CHANGE,
  usage: NO_USAGE,
  warned: false
});
var reportOf = ({ earlier, report: report2 }) => [...earlier, report2].filter(Boolean).join("\n\n");
function isRejected({ stages }) {
  const lastWords = /* @__PURE__ */ new Map();
  for (const stage of stages) {
    const sequel = ruleOf(stage).rejectsAs && sequelOf(stage);
    if (sequel && sequel !== "again" && sequel !== "recheck") lastWords.set(stage.kind, sequel);
  }
  return lastWords.values().some((sequel) => sequel !== "next");
}
function recheckedFor({ stages }, index = stages.length - 1) {
  const before = stages.slice(0, index).findLast(({ outcome }) => outcome !== "cut_off");
  return before && sequelOf(before) === "recheck" ? before : void 0;
}

// lib/core/model/notice.ts
import { z as z8 } from "zod";
var noticeSchema = z8.object({
  id: z8.string(),
  at: z8.number(),
  text: z8.string(),
  /** Stands in for `text` when a delivery is already long, or a dependant got the text. */
  line: z8.string().optional(),
  /**
   * When it wakes its reader: at once, when no task of `plan` can advance, or never, in which case it
   * waits for a step that happens anyway.
   */
  wake: z8.enum(["now", "plan", "never"]),
  plan: z8.string().optional(),
  /** What it is about, so that it can be found again: see `topics` in inbox.ts. */
  topic: z8.string().optional(),
  /** The id of the message that last carried it. */
  offeredAs: z8.string().optional()
});
var isOrder = ({ wake }) => wake === "now";

// lib/core/model/task.ts
var taskSchema = taskSpecSchema.extend({
  createdAt: z9.number(),
  /** The plan in which it was last set going. */
  plan: z9.string(),
  /** The plan of its first attempt, if it has been sent back since. */
  firstPlan: z9.string().optional(),
  /** Its place in the queue, within its priority. */
  place: z9.number(),
  /** Those of `after` that are not done yet. */
  awaiting: z9.array(taskIdSchema),
  parts: z9.array(taskIdSchema),
  /** What the parent or the user has added to the brief, kept for the reviewer. */
  amendments: z9.array(z9.string()).optional(),
  messages: z9.array(userMessageSchema).optional(),
  attempts: z9.array(attemptSchema).min(1),
  /** The index of the latest attempt that succeeded, whose report is the task's result. */
  standing: z9.number().optional(),
  /** Absent while the task is open. */
  outcome: z9.object({
    status: z9.enum(OUTCOMES),
    at: z9.number(),
    cause: z9.enum(CAUSES).optional(),
    reason: z9.string().optional(),
    coded: codedSchema.optional(),
    /** Its change was taken out of the user's tree again. */
    undone: z9.boolean().optional()
  }).optional(),
  /** For a group. Its tasks are made a few at a time, so that a command's cost does not grow with it. */
  tally: z9.object({
    /** How many of its items have been looked at. */
    begun: z9.number(),
    hasStarted: z9.boolean(),
    done: z9.number(),
    cancelled: z9.number(),
    failed: z9.array(taskIdSchema)
  }).optional(),
  /** It failed, and was then cancelled: the failure has been dealt with. */
  isDismissed: z9.boolean().optional(),
  /** Its change had landed, and is not in the user's files now. */
  isDiscarded: z9.boolean().optional(),
  /** Its row could not be read, so only its id is known. */
  isLost: z9.boolean().optional(),
  /** The try whose checkout it took over. */
  adoptedFrom: taskIdSchema.optional(),
  hold: holdSchema.optional(),
  /** The id of the latest landing or undo that was recorded. See lib/landing/journal/land.ts. */
  receipt: z9.string().optional(),
  inbox: z9.array(noticeSchema),
  help: helpSchema.optional(),
  /** The id of the newest note that its child has been given. */
  notesSeen: z9.number()
});
function last(items) {
  const item = items.at(-1);
  if (item === void 0) throw new Error("A task has no attempt, or an attempt no stage.");
  return item;
}
var attemptOf = (task) => last(task.attempts);
var stageOf = (task) => last(attemptOf(task).stages);
var refOf = (task) => ({ id: task.id, stage: stageOf(task).number });
var isOpen = (task) => task.outcome === void 0;
var isAt = (task, { stage }) => isOpen(task) && stageOf(task).number === stage;
function isInQueuedStage(task) {
  if (stageOf(task).wasHeld) return true;
  const { queues, rejectsAs } = ruleOf(stageOf(task));
  const before = attemptOf(task).stages.at(-2);
  return queues ?? (rejectsAs !== void 0 && (!before || before.outcome === STOPPED));
}
function statusOf(task) {
  if (task.outcome) return task.outcome.status;
  if (task.help?.isAwaited) return "waiting";
  const stage = stageOf(task);
  return stage.startedAt === void 0 && isInQueuedStage(task) ? "queued" : ruleOf(stage).status;
}
function isUnderWay(task) {
  const stage = stageOf(task);
  return isOpen(task) && (stage.startedAt !== void 0 || !isInQueuedStage(task));
}
var holdsSlot = (task) => isUnderWay(task) && !ruleOf(stageOf(task)).delegates;
var timedSince = (task) => holdsSlot(task) ? stageOf(task).startedAt : void 0;
function secondsUncharged(task, until) {
  const { idleSince = until, idleMs = 0 } = stageOf(task);
  return Math.max(0, Math.min(idleSince, until) - (timedSince(task) ?? until) - idleMs) / 1e3;
}
function stagesOf(task, kind) {
  const found = [];
  for (const { stages } of task.attempts)
    for (const stage of stages) if (isKind(stage, kind)) found.push(stage);
  return found;
}
var runsOf = (task) => stagesOf(task, "work").filter(
  (stage) => stage.startedAt !== void 0 && stage.outcome !== "merged"
);
var hasRun = (task) => runsOf(task).length > 0;
var hasBegun = (task) => hasRun(task) || task.parts.length > 0;
var modelOf = (task) => runsOf(task).findLast(({ evidence }) => evidence.model)?.evidence.model;
var usageOf = ({ attempts }) => attempts.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
var hasOrders = (task) => task.inbox.some(isOrder);
var isAsking = (task) => statusOf(task) === "running" && task.help?.run === runsOf(task).length;
var unansweredHelp = ({ help }) => help?.isAwaited && !help.helperId ? help : void 0;
var reportsToOwner = (task) => task.owner !== void 0 && (traitsOf(task).isReview || traitsOf(task).competes);
var reasonOf = ({ outcome }) => outcome?.coded ?? outcome?.reason ?? "";
var reworksOf = (task) => stageOf(task).round - 1;
var resolvingsOf = (task) => attemptOf(task).stages.slice(0, -1).filter(
  (stage) => sequelOf(stage) === "resolve" && !("lostRace" in stage.evidence && stage.evidence.lostRace)
).length;

// lib/core/text/item.ts
var PLACEHOLDER = "{item}";
var escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
function inPrompt(template, item) {
  const isPlain2 = !/[<>\p{Cc}\p{Zl}\p{Zp}]/u.test(item);
  const text4 = isPlain2 ? item : JSON.stringify(item).replace(/[<\p{Cc}\p{Zl}\p{Zp}]/gu, escaped);
  return template.replaceAll(PLACEHOLDER, () => text4);
}
var POSIX_TOKEN = /\{item\}|\\[^{]|\$\(|[()'"\n]|(?<=^|(?<!\\)[\s;&|(])#/g;
var posixWord = (text4) => `'${text4.replaceAll("'", "'\\''")}'`;
function inPosix(template, item) {
  const quoted2 = posixWord(item);
  const within2 = [];
  return template.replace(POSIX_TOKEN, (token) => {
    const quote2 = within2.at(-1);
    if (quote2 === "#") {
      if (token.endsWith("\n")) within2.pop();
      return token;
    }
    if (token === PLACEHOLDER)
      return quote2 === "'" || quote2 === '"' ? `${quote2}${quoted2}${quote2}` : quoted2;
    if (quote2 === "'") {
      if (token.endsWith("'")) within2.pop();
    } else if (token === quote2 || token === ")" && quote2 === "(") within2.pop();
    else if (token === "$(" || token === "(" && quote2 !== '"') within2.push("(");
    else if (token === '"' || (token === "'" || token === "#") && quote2 !== '"')
      within2.push(token);
    return token;
  });
}
var [SINGLE, DOUBLE] = ["'\u2018-\u201B", '"\u201C-\u201E'];
var PLAIN = `[^\\s${SINGLE}${DOUBLE}\`$(){};|&<>,@#]`;
var POWERSHELL_TOKEN = new RegExp(
  [
    "(?<comment><#.*?#>|(?<![^\\s;|&(){])#[^\\n]*)",
    "`.",
    `(?<single>(?:[${SINGLE}][^${SINGLE}]*[${SINGLE}])+)`,
    `(?<double>(?:[${DOUBLE}](?:\`.|[^${DOUBLE}\`])*[${DOUBLE}])+)`,
    `(?<word>(?:${PLAIN}|\\{item\\})+)`
  ].join("|"),
  "gs"
);
function inPowerShell(template, item) {
  const inSingle = item.replace(/['\u2018-\u201b]/g, "$&$&");
  const inDouble = item.replace(/[`$"\u201c-\u201e]/g, "`$&");
  return template.replace(POWERSHELL_TOKEN, (token, _comment, single, double, word3) => {
    if (single || double)
      return token.replaceAll(PLACEHOLDER, () => single ? inSingle : inDouble);
    if (!word3?.includes(PLACEHOLDER)) return token;
    const [parameter = ""] = /^-\w+:(?=\{item\})/.exec(token) ?? [];
    const rest = token.slice(parameter.length).replaceAll(PLACEHOLDER, () => inSingle);
    return `${parameter}'${rest}'`;
  });
}
function holdsInPowerShell(template) {
  const rereads = /(@['"]\s*\n|--%|(?<![^\s;|&({])(iex|invoke-expression|start-process|saps|(cmd|pwsh|powershell|wsl)(\.exe)?(?!.*\s-file\s)|(ba|z)?sh\s+-\w*c)\s).*\{item\}|\{item\}.*\|\s*(iex|invoke-expression)\b/is;
  if (rereads.test(template)) return false;
  return [...template.matchAll(POWERSHELL_TOKEN)].every(({ 0: token, index, groups = {} }) => {
    if (!token.includes(PLACEHOLDER) || groups.comment) return true;
    const [before, after] = [template.slice(0, index), template.slice(index + token.length)];
    if (!/(^|[\s(,{=;|&])$/.test(before) || !/^($|[\s),};|&>])/.test(after)) return false;
    if (groups.double) return !/(\$\(.*|\$[\w:?]*|\$\{[^}]*|`)\{item\}/s.test(token);
    return !groups.word || !/(^|[;|{(=]|&&|(?<!`\r?)\n)\s*$/.test(before);
  });
}
var needsQuoting = (item, shell) => !/^[\p{L}\p{N}_./:+-]+$/u.test(item) || shell === "powershell" && item.startsWith("-");
var DEFEATS_QUOTING = [
  // The text is read a second time, or quotes in it are not quotes.
  /(`|<<|\beval\b|\b(ba|z|da|k)?sh\s+(-\S+\s+(\w+\s+)?)*-\w*c\b).*\{item\}/s,
  // These have quoting rules, or brackets, of their own.
  /((?<![^\s=(])\$'|\(\(|\$\[|\bcase\s.*\sin\s).*\{item\}/s,
  /\$\{[^}]*\{item\}/,
  /[\\$]\{item\}/
];
var defeatsQuoting = (template) => DEFEATS_QUOTING.some((pattern) => pattern.test(template));
var LOST_ON_WINDOWS = /["&|<>^%\r\n]|(?<=\s.*)\\$/;
function quotingProblem(template, item, shell) {
  if (!template.includes(PLACEHOLDER) || !needsQuoting(item, shell)) return void 0;
  if (shell === "posix")
    return defeatsQuoting(template) ? `needs quotes, which do not hold after backticks, a here-document, eval, sh -c, case or arithmetic, nor within a variable's braces. Move those from the check to a script, and pass it ${PLACEHOLDER}.` : void 0;
  const [lost] = LOST_ON_WINDOWS.exec(item) ?? [];
  if (lost)
    return `holds ${JSON.stringify(lost)}, which PowerShell cannot pass safely to every program. Give it a task of its own, or leave ${PLACEHOLDER} out of the check.`;
  return holdsInPowerShell(template) ? void 0 : `needs quotes, which in PowerShell hold only in a string or a plain argument: not joined to a variable, in $(\u2026) within a string, as a command without &, or after a here-string, --%, Invoke-Expression, Start-Process or another shell. Move those from the check to a script, and pass it ${PLACEHOLDER}.`;
}
function inCommand(template, given, { shell, areFiles }) {
  const item = areFiles && given.startsWith("-") ? `./${given}` : given;
  if (!needsQuoting(item, shell)) return template.replaceAll(PLACEHOLDER, () => item);
  return shell === "posix" ? inPosix(template, item) : inPowerShell(template, item);
}
var inBranch = (template, item) => template.replaceAll(
  PLACEHOLDER,
  () => item.replace(/[^\p{L}\p{N}._]+|\.{2,}|\.(?=lock$)/gu, "-").replace(/^[-.]+|[-.]+$/g, "")
);

// lib/contract/holds.ts
var isHold = (wait) => ["branch", "git", "checked_out", "room"].includes(wait.kind);
function describeHold(hold) {
  if (hold.kind === "branch") return say("hold.branch", hold);
  if (hold.kind === "git") return say("hold.git", hold);
  if (hold.kind === "checked_out") return say("hold.checkedOut", hold);
  return say("hold.room", { megabytes: Math.ceil(hold.bytes / 2 ** 20) });
}

// lib/core/limits.ts
var LIMITS = {
  id: 64,
  prompt: 1e5,
  help: 2e4,
  /** The length of one message of a child. Its transcript has the rest. */
  message: 3e5,
  check: 4e3,
  note: 500,
  findings: 200,
  /** The length of a test's name, and how many names of one kind a task keeps. */
  testName: 200,
  testsNamed: 100,
  /** The total size of the test results that one command writes. */
  resultBytes: 2e8,
  /** How long a flaky test is remembered. */
  flakyDays: 14,
  /** The largest file whose syntax is read, and how many of one change are. */
  parsedBytes: 5e5,
  parsedFiles: 300,
  /** How many faults are planted in one change, and for how long new ones are begun. */
  faults: {
    refactor: { mostTries: 3, seconds: 5 },
    usual: { mostTries: 8, seconds: 120 },
    thorough: { mostTries: 30, seconds: 120 }
  },
  /** A group counts once for each of its items that has not ended. */
  openTasks: 2500,
  /** The open tasks that belong to no group. A group itself counts once. */
  singleTasks: 500,
  items: 2e3,
  item: 1e3,
  planBytes: 1e6,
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
  waitsPerRepeat: 20
};
var SHOWN = {
  resultToParent: 4e3,
  resultToTask: 2e4,
  page: 8e3,
  delivery: 6e4,
  checkOutput: 3e3,
  reason: 1500,
  /** A reviewer gets two pages at once, and asks for the others. */
  diffPage: 3e4,
  fileNames: 2e4,
  openPoints: 600,
  hunks: 8e3,
  ending: 120,
  group: 3e3,
  diffToUser: 1e6,
  amendment: 4e3,
  usersRequest: 4e3,
  /** Names of one kind, wherever tests are listed in a text. */
  tests: 5,
  /** After a compaction, a child gets its brief again, and as much else as this allows. */
  restatedBrief: 2e4,
  restated: 8e4,
  notes: 2e3,
  lessons: 1200,
  preview: 200,
  /** Of a command that passed. Whoever reads that has given it, or been told of it before. */
  passedCheck: 32
};

// lib/core/scope.ts
var WHOLE_WORKSPACE = ".";
var covers = (scope, path) => scope === WHOLE_WORKSPACE || path === scope || path.startsWith(`${scope}/`);
var folded = (path) => path.normalize().toLowerCase();
var inScope = (scopes, path) => scopes.some((scope) => covers(scope.normalize(), path.normalize()));
function overlap(a, b) {
  if (!a || !b) return true;
  const right = b.map(folded);
  return a.some((path) => {
    const left = folded(path);
    return right.some((other) => covers(left, other) || covers(other, left));
  });
}

// lib/core/model/in-place.ts
var writesInPlace = (task) => task.access === "write" && !task.isolated && !task.inCheckoutOf && !traitsOf(task).isOwnEdit;
var hasClaim = (task) => attemptOf(task).claimed;
var isUsingTree = (task) => hasClaim(task) && isUnderWay(task);
var rivalAmong = (claims, { writes }) => claims.find((other) => overlap(writes, other.writes));
function withNeighbour(change, { writes = [] }) {
  return { ...change, neighbours: [.../* @__PURE__ */ new Set([...change.neighbours, ...writes])].sort() };
}

// lib/core/model/result.ts
var resultAttemptOf = (task) => task.attempts[task.standing ?? -1] ?? attemptOf(task);
var resultOf = (task) => reportOf(resultAttemptOf(task));
var unacceptedAttempts = ({ attempts, standing = -1 }) => attempts.slice(standing + 1);
var gatesStillHold = (task) => task.isolated || unacceptedAttempts(task).every((later) => !later.change.mayHaveWritten && !isRejected(later));
var filesOf = (attempts, which) => [
  ...new Set(attempts.flatMap(({ change }) => change[which]))
];
var spanOf = ({ change: { base, tip, files } }, to = tip) => base ? [{ from: base, to: to ?? base, files }] : [];
function unacceptedSpans(task, latest) {
  const attempts = task.isolated ? [attemptOf(task)] : unacceptedAttempts(task);
  return attempts.flatMap(
    (attempt) => spanOf(attempt, attempt === attemptOf(task) ? latest : attempt.change.tip ?? latest)
  );
}
var spansInTree = (task) => task.attempts.flatMap((attempt) => {
  const { files, inTreeAt } = attempt.change;
  const isInTree = files.length > 0 && (inTreeAt !== void 0 || writesInPlace(task));
  return isInTree ? spanOf(attempt).map((span) => ({ ...span, at: inTreeAt ?? task.createdAt })) : [];
});
var spansInOrder = (tasks) => tasks.flatMap(spansInTree).sort((a, b) => a.at - b.at);
function allSpans(task) {
  if (!task.isolated) return task.attempts.flatMap((attempt) => spanOf(attempt));
  const latest = attemptOf(task);
  return [...spansInTree(task), ...latest.change.inTreeAt === void 0 ? spanOf(latest) : []];
}
var checksOf = ({ attempts }) => attempts.flatMap(({ stages }) => stages).flatMap((stage) => {
  const evidence = isKind(stage, "check") || isKind(stage, "land") ? stage.evidence : {};
  const { command: command2, ending, codedEnding, exitCode = null, output = "", isExcused } = evidence;
  return ending === void 0 ? [] : {
    round: stage.round,
    passed: exitCode === 0 || !!isExcused,
    command: command2,
    ending,
    codedEnding,
    exitCode,
    output
  };
});
var reviewsOf = (task) => stagesOf(task, "review").flatMap(
  ({ round, evidence: { by, verdict, findings = [], unseen } }) => by && verdict ? { round, by, verdict, findings, unseen } : []
);
var mergedWhileAtWork = ({ stages }) => stages.flatMap((stage) => isKind(stage, "work") && stage.evidence.mergedByCode || []);
var commitsOf = (task) => stagesOf(task, "land").flatMap(
  ({ outcome, evidence }) => outcome === "landed" && evidence.commit || []
);
var deliveryOf = (task) => ({
  branch: branchOf(task),
  commit: task.outcome?.undone ? void 0 : commitsOf(task).at(-1)
});
function aftermathOf(task) {
  const landings = task.outcome?.undone ? [] : stagesOf(task, "land").map((each) => each.evidence);
  const merged = [
    .../* @__PURE__ */ new Set([
      ...landings.flatMap((each) => each.mergedByCode ?? []),
      ...mergedWhileAtWork(resultAttemptOf(task))
    ])
  ];
  const exposed = [...new Set(landings.flatMap((each) => each.exposed ?? []))];
  return {
    ...deliveryOf(task),
    mergedByCode: merged.length > 0 ? merged : void 0,
    leftBehind: attemptOf(task).change.leftBehind,
    noLongerIgnored: exposed.length > 0 ? exposed : void 0,
    updatePackages: landings.findLast((each) => each.updatePackages)?.updatePackages,
    inPlaceBecause: task.inPlaceBecause && MESSAGES[task.inPlaceBecause]
  };
}
function changeOf(holder2) {
  const { base, tip } = attemptOf(holder2).change;
  if (base && tip) return { base, tip };
  throw new Error(`The change of ${holder2.id} was not recorded.`);
}

// lib/core/model/gates.ts
var gatesOf = (task, attempt) => attempt.gates ?? task.gates;
function sinceWork({ stages }, kind) {
  const last2 = stages.findLast((stage) => stage.kind === kind || stage.kind === "work");
  return last2 && isKind(last2, kind) ? last2 : void 0;
}
function commandsKept(task, attempt) {
  const { dropped = [] } = sinceWork(attempt, "check")?.evidence ?? {};
  return commandsOf(gatesOf(task, attempt)).filter((command2) => !dropped.includes(command2));
}
function commandsMet(task, attempt) {
  const { areFound, check } = gatesOf(task, attempt);
  const { onto, tree } = sinceWork(attempt, "check")?.evidence ?? {};
  const wereSpared = areFound && onto !== void 0 && onto === tree;
  return commandsKept(task, attempt).filter((command2) => !wereSpared || command2 === check);
}
function hasPassed(attempt, kind) {
  const stage = attempt.stages.findLast((each) => each.kind === kind || each.kind === "work");
  return stage?.kind === kind && sequelOf(stage) === "next";
}
var isSuspect = ({ proof, gone, suspicions } = {}) => proof === "tests_changed" || gone !== void 0 || suspicions !== void 0;
var stagesDue = (task, attempt = attemptOf(task)) => stageKindsOf({
  ...task,
  tries: void 0,
  gates: gatesOf(task, attempt),
  isSuspect: isSuspect(sinceWork(attempt, "prove")?.evidence)
});
function nextStageOf(task) {
  const { kind } = stageOf(task);
  const kinds = stagesDue(task);
  const asker = kind === "check" ? recheckedFor(attemptOf(task)) : void 0;
  return asker?.kind ?? kinds[kinds.indexOf(kind) + 1];
}
function candidateOf(task) {
  const attempt = attemptOf(task);
  const start = attempt.stages.findLast(
    ({ kind }, index) => kind === "work" || kind === "check" && !recheckedFor(attempt, index)
  );
  return (start ?? stageOf(task)).number;
}
var provedAttemptOf = (task) => statusOf(task) === "done" ? resultAttemptOf(task) : attemptOf(task);
function proofOf(task) {
  if (task.access === "read" || task.outcome?.undone || traitsOf(task).helps || task.fanOut)
    return void 0;
  const attempt = provedAttemptOf(task);
  const shown2 = sinceWork(attempt, "prove")?.evidence.proof;
  if (statusOf(task) !== "done") return shown2;
  const isTracked = task.attempts.some(({ change }) => change.base);
  const changes = traitsOf(task).staysOut ? attempt.change.files : spansInTree(task);
  if (isTracked && changes.length === 0) return "unchanged";
  if (commandsKept(task, attempt).length === 0 || !gatesStillHold(task)) return "unverified";
  return shown2 === "tests_changed" || shown2 === "proven" && !attempt.isBroken && !task.isDiscarded ? shown2 : "unproven";
}
function unprovenBecause(task) {
  if (proofOf(task) !== "unproven") return void 0;
  const attempt = provedAttemptOf(task);
  if (task.isDiscarded) return say("unproven.discarded");
  if (attempt.isBroken) return say("unproven.broken");
  const { because: because2, codedBecause } = sinceWork(attempt, "prove")?.evidence ?? {};
  return codedBecause ?? because2 ?? say("unproven.inPlace");
}
var changedTestsOf = (task) => sinceWork(provedAttemptOf(task), "prove")?.evidence.tests;
function passedOn(task) {
  const check = sinceWork(attemptOf(task), "check");
  return check?.outcome === "passed" ? check.evidence.tree : void 0;
}

// lib/core/text/envelope.ts
var ENTITIES = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;"
};
var entity = (character) => ENTITIES[character] ?? `&#${character.codePointAt(0)};`;
var escapeContent = (text4) => text4.toWellFormed().replace(/[&<>]/g, entity);
var escapeAttribute = (text4) => text4.toWellFormed().replace(/[&<>"'\p{Cc}\p{Zl}\p{Zp}]/gu, entity);
function envelope(tag2, attributes, content) {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== void 0).map(([name2, value]) => ` ${name2}="${escapeAttribute(String(value))}"`);
  return `<${tag2}${pairs.join("")}>${escapeContent(content)}</${tag2}>`;
}
function hashOf(text4, seed) {
  let hash9 = seed;
  for (let index = 0; index < text4.length; index += 1)
    hash9 = Math.imul(hash9 ^ text4.charCodeAt(index), 16777619);
  return hash9 >>> 0;
}
function verbatim(tag2, content) {
  let hash9 = hashOf(content, 2166136261);
  while (content.includes(hash9.toString(36))) hash9 += 1;
  const name2 = `${tag2}-${hash9.toString(36)}`;
  return `<${name2}>
${content.toWellFormed().replace(/\n$/, "")}
</${name2}>`;
}

// lib/core/text/excerpt.ts
function boundary(text4, index) {
  const splitsPair = index > 0 && (text4.codePointAt(index - 1) ?? 0) > 65535;
  return splitsPair ? index - 1 : index;
}
function page(text4, offset, size) {
  const start = boundary(text4, offset);
  const end2 = boundary(text4, offset + size);
  return { text: text4.slice(start, end2), next: end2 < text4.length ? end2 : void 0 };
}
var head = (text4, size) => text4.length <= size ? text4 : `${page(text4, 0, size).text}\u2026`;
var tail = (text4, size) => text4.length <= size ? text4 : `\u2026${text4.slice(boundary(text4, text4.length - size))}`;
var lines = (...parts) => parts.filter(Boolean).join("\n");
function listed(items, most = 20) {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
function ends(text4, size) {
  if (text4.length <= size) return { text: text4 };
  const endSize = Math.floor(size / 4);
  const start = page(text4, 0, size - endSize);
  const left = text4.length - size;
  return {
    text: `${start.text}
[${left} characters left out]
${tail(text4, endSize)}`,
    next: start.next
  };
}

// lib/core/model/evidence.ts
function testEvidenceOf(task) {
  const attempt = provedAttemptOf(task);
  const { tests: checked, newFailures } = sinceWork(attempt, "check")?.evidence ?? {};
  const {
    proof,
    fixed = [],
    gone = [],
    flaky = [],
    wereUnloaded,
    isByExitCode,
    mutants,
    suspicions
  } = sinceWork(attempt, "prove")?.evidence ?? {};
  const byName = fixed.length === 0 ? void 0 : wereUnloaded ? "unloaded" : "failed";
  return {
    tests: checked && {
      ...checked,
      fixed,
      gone,
      flaky: [.../* @__PURE__ */ new Set([...checked.flaky, ...flaky])]
    },
    newFailures,
    oldCode: isByExitCode && proof === "proven" ? "exit_code" : byName,
    mutants,
    suspicions
  };
}

// lib/core/text/tests.ts
var placeOf = ({ path, line }) => line ? `${path}:${line}` : path;
var BY_EXIT_CODE = "No test could be read, so it is judged by exit code: the check fails on the old code.";
function faultsLine({ killed, survived }) {
  const unpinned = survived.length > 0 ? `; not at ${listed(survived.map(placeOf), SHOWN.tests)}` : "";
  return killed + survived.length > 0 && `planted faults noticed: ${killed} of ${killed + survived.length}${unpinned}`;
}
function describeTests({ tests, newFailures, mutants, oldCode }, most = SHOWN.tests) {
  const some2 = (title, names3 = []) => names3.length > 0 && `${title}: ${listed(names3, most)}`;
  return lines(
    oldCode === "exit_code" && BY_EXIT_CODE,
    some2(
      `fixed (${oldCode === "unloaded" ? "did not load" : "failed"} on the old code)`,
      tests?.fixed
    ),
    some2("broken (passed on the old code)", tests?.broken),
    some2("gone (ran on the old code)", tests?.gone),
    some2(
      "known (failed on the old code too)",
      tests?.known.filter((name2) => !newFailures?.includes(name2))
    ),
    some2("new, and failing", newFailures),
    some2("flaky", tests?.flaky),
    mutants && faultsLine(mutants) || !!tests?.fixed.length && "no fault could be planted"
  );
}
function testsEnvelope(task, most) {
  const evidence = testEvidenceOf(task);
  const text4 = describeTests(evidence, most);
  return text4 !== "" && envelope("tests", { task: task.id, ran: evidence.tests?.ran }, text4);
}
var failedBefore = (task) => sinceWork(attemptOf(task), "check")?.evidence.failedBefore ? "It failed in the same way before this change." : void 0;

// lib/core/text/evidence.ts
function findingsEnvelope(from, findings) {
  const rows = findings.map(
    ({ kind, confidence, location, issue }, index) => `${index + 1}. [${kind}, ${confidence} confidence] ${location}: ${issue}`
  );
  return envelope("findings", { from }, rows.join("\n"));
}
function blockersEnvelope(task) {
  const review = reviewsOf(task).at(-1);
  const blockers = review?.findings.filter(({ kind }) => kind === "blocking") ?? [];
  return review && blockers.length > 0 ? findingsEnvelope(review.by, blockers) : void 0;
}
function checkEnvelope(task) {
  const check = checksOf(task).at(-1);
  return check && envelope("check-output", { task: task.id, ended: check.ending }, check.output);
}
var WEIGHT = { blocking: 3, gap: 2, verify: 1 };
function openFindings(task) {
  const review = reviewsOf(task).at(-1);
  const findings = review?.findings.filter(({ kind }) => kind !== "highlight") ?? [];
  if (!review || findings.length === 0) return void 0;
  const shown2 = findings.toSorted((a, b) => (WEIGHT[b.kind] ?? 0) - (WEIGHT[a.kind] ?? 0)).slice(0, 10).map((finding2) => ({ ...finding2, issue: head(finding2.issue, 400) }));
  const rest = findings.length - shown2.length;
  return lines(
    findingsEnvelope(review.by, shown2),
    rest > 0 && `${rest} more in orchestration_status(id: "${review.by}").`
  );
}
var conflictsEnvelope = (task) => envelope(
  "changes",
  { state: "in conflict" },
  listed(attemptOf(task).change.conflicts ?? [], 100)
);
function leftBehindEnvelope(task, most = 10) {
  const { leftBehind } = attemptOf(task).change;
  const attributes = {
    task: task.id,
    state: "left behind: ignored by git, or a copy of such a file"
  };
  return leftBehind && envelope("changes", attributes, listed(leftBehind, most));
}
function strayWarning(task) {
  const { forbidden = [] } = attemptOf(task).change;
  const strayed = filesOf(task.attempts, "strayed").filter((file) => !forbidden.includes(file));
  return lines(
    strayed.length > 0 && envelope("changes", { task: task.id, outside: "declared writes" }, listed(strayed)),
    forbidden.length > 0 && envelope("changes", { task: task.id, state: "protected" }, listed(forbidden))
  );
}
function caveats(task) {
  const tests = proofOf(task) === "tests_changed" ? changedTestsOf(task) : void 0;
  const unseen = reviewsOf(task).at(-1)?.unseen;
  const because2 = isJudgedOnTrees(task) && unprovenBecause(task);
  return lines(
    because2 && `Unproven, since ${inEnglish(because2)}.`,
    proofOf(task) === "unchanged" && resolvingsOf(task) > 0 && "Nothing of its change is left, since it resolved a conflict.",
    testsEnvelope(task),
    tests && envelope("changes", { task: task.id, state: "tests edited or removed" }, listed(tests)),
    unseen && envelope("changes", { task: task.id, state: "not shown to the reviewer" }, listed(unseen))
  );
}
var MAY_STOP = "If a test or the brief cannot be right, do not work around it: say why with need_help.";
var REPORT_AGAIN = "Then give your whole report again.";

// lib/core/stages/views.ts
function checkFailed(task) {
  const stage = stageOf(task);
  const { isMerged, sibling } = isKind(stage, "check") ? stage.evidence : {};
  const leftBehind = leftBehindEnvelope(task, 50);
  return lines(
    `The check failed: ${checksOf(task).at(-1)?.command ?? task.gates.check}`,
    sibling && `It is the check of ${sibling}, which passes without your change.`,
    isMerged && "It ran with what others have changed meanwhile, which your files now hold too.",
    checkEnvelope(task),
    failedBefore(task),
    testsEnvelope(task, 20),
    leftBehind && `It ran on a clean copy, without what you wrote in these. They never land: move or un-ignore any that is source, and add packages through their manifest.
${leftBehind}`,
    `Fix the cause, without weakening the check. ${MAY_STOP} ${REPORT_AGAIN}`
  );
}
function failedCheck(task) {
  const stage = stageOf(task);
  const sibling = isKind(stage, "check") && stage.evidence.sibling;
  if (stage.cause === "conflict") return void 0;
  return lines(
    checkEnvelope(task),
    failedBefore(task),
    sibling && `That is the check of ${sibling}. If it is meant to break, dispatch this anew.`
  );
}
function notProven(task) {
  const { outcome, evidence } = stagesOf(task, "prove").at(-1) ?? {};
  const unpinned = evidence?.mutants?.survived.map(placeOf) ?? [];
  return lines(
    outcome !== "unpinned" && `The check passes, but that proves nothing: ${evidence?.because ?? "no file changed"}.`,
    unpinned.length > 0 ? `No test failed when these lines were made wrong. Add assertions that pin them, or remove what is not needed:
${envelope("changes", {}, unpinned.join(", "))}` : "Add a test, in a test file that the check runs, which fails without your change and passes with it.",
    `${MAY_STOP} ${REPORT_AGAIN}`
  );
}
function hookEnvelope(task) {
  const { hook, output = "" } = stagesOf(task, "hooks").at(-1)?.evidence ?? {};
  return envelope("check-output", { task: task.id, ended: `refused by ${hook}` }, output);
}
var VIEWS = {
  race: {},
  work: {
    rework: (task) => lines(
      stageOf(task).outcome === "unresolved" ? lines("Conflict markers are left in:", conflictsEnvelope(task), "Resolve them.") : lines(
        "These files are protected or outside your writes, so nothing can land:",
        strayWarning(task),
        "Put them back as they were. If they must change, call need_help with intent replan."
      ),
      REPORT_AGAIN
    )
  },
  edit: {},
  hooks: {
    rework(task) {
      const isMessage = stagesOf(task, "hooks").at(-1)?.evidence.hook === "commit-msg";
      return lines(
        hookEnvelope(task),
        isMessage ? 'The repository refuses the commit message, which is made from your report. Give your report again, and begin it with a line "Subject: \u2026" that the hook accepts.' : `The repository's commit hook refuses your change. Fix the cause, without weakening the hook. ${REPORT_AGAIN}`
      );
    },
    evidence: hookEnvelope
  },
  check: {
    passed(task, attempt) {
      if (commandsMet(task, attempt).length === 0) return void 0;
      if (attempt.isBroken) return "check fails on the final tree";
      return sinceWork(attempt, "check")?.evidence.isExcused ? "check passed but for known or flaky tests" : "check passed";
    },
    rework: checkFailed,
    evidence: failedCheck,
    fact: ({ gates }, rejection) => `the check \`${head(commandsOf(gates).join("; "), 150)}\` failed (${isKind(rejection, "check") && rejection.evidence.ending}) and passed only after rework. Run it before reporting.`
  },
  prove: { rework: notProven },
  review: {
    passed(task, attempt) {
      const mode = gatesOf(task, attempt).review === "deep" ? "deep" : "single";
      const unseen = sinceWork(attempt, "review")?.evidence.unseen?.length;
      return unseen ? `partial ${mode} review, ${unseen} file(s) not shown to it` : `${mode} review passed`;
    },
    rework: (task) => lines(
      "A reviewer blocked your work.",
      blockersEnvelope(task),
      `Fix each finding, or rebut it with evidence. ${MAY_STOP} ${REPORT_AGAIN}`
    ),
    evidence: openFindings,
    fact: () => "a review blocked the work, and passed it only after rework."
  },
  land: {},
  gather: {},
  conduct: {}
};
var viewOf = ({ kind }) => VIEWS[kind];

// lib/core/model/group.ts
var NO_TALLY = { begun: 0, hasStarted: false, done: 0, cancelled: 0, failed: [] };
var memberId = (group, { number }) => asTaskId(`${group}/${number}`);
function progressOf({ fanOut, tally = NO_TALLY, outcome }) {
  if (!fanOut) return void 0;
  const [size, { done }, failed] = [fanOut.items.length, tally, tally.failed.length];
  return { size, done, failed, cancelled: outcome ? size - done - failed : tally.cancelled };
}
function itemsLeft(group) {
  const { size = 0, done = 0, failed = 0, cancelled = 0 } = progressOf(group) ?? {};
  return size - done - failed - cancelled;
}
function memberSpec(group, entry) {
  const { agent, access, priority, after, budget, isolated, setup, tests, tries, model } = group;
  const { role, images, needsApproval: needsApproval2, fanOut, target, inPlaceBecause, takesTurns } = group;
  const { item, writes = group.writes } = entry;
  const { check } = group.gates;
  return {
    agent,
    access,
    priority,
    after,
    budget,
    isolated,
    target: target?.commitsTo ? { ...target, commitsTo: inBranch(target.commitsTo, item) } : target,
    inPlaceBecause,
    takesTurns,
    setup,
    tests,
    tries,
    model,
    role,
    item,
    writes,
    images,
    protected: group.protected,
    reports: group.reports,
    usersRequest: group.usersRequest,
    needsApproval: needsApproval2,
    id: memberId(group.id, entry),
    kind: "work",
    group: group.id,
    prompt: inPrompt(group.prompt, item),
    gates: { ...group.gates, check: check && fanOut ? inCommand(check, item, fanOut) : check }
  };
}
var countsAs = (task) => task.isDismissed ? "cancelled" : statusOf(task);
function tallied(tally, { id: id2, outcome, isDismissed }, by) {
  if (!outcome) return tally;
  const status = isDismissed ? "cancelled" : outcome.status;
  if (status !== "failed") return { ...tally, [status]: tally[status] + by };
  return {
    ...tally,
    failed: by > 0 ? [...tally.failed, id2] : tally.failed.filter((other) => other !== id2)
  };
}

// lib/core/text/results.ts
function gateClaims(task) {
  const attempt = resultAttemptOf(task);
  return stagesDue(task, attempt).filter((kind) => hasPassed(attempt, kind)).flatMap((kind) => viewOf({ kind }).passed?.(task, attempt) ?? []);
}
function verification(task) {
  if (statusOf(task) !== "done" || !traitsOf(task).isWork) return void 0;
  return gatesStillHold(task) && gateClaims(task).join(", ") || "unverified";
}
function resultEnvelope(task, content, more = {}) {
  const { id: id2, outcome } = task;
  const { verdict } = attemptOf(task);
  if (verdict) return envelope("review-report", { id: id2, verdict }, content);
  const standing = { status: statusOf(task), cause: outcome?.cause, gates: verification(task) };
  return envelope("task-result", { id: id2, ...standing, proof: proofOf(task), ...more }, content);
}
var restOf = (task, offset) => `The rest: orchestration_status(id: "${task.id}", offset: ${offset}).`;
function fullReport(task) {
  if (task.standing === void 0 || statusOf(task) === "done" || task.outcome?.undone)
    return resultOf(task);
  return lines(attemptOf(task).report, "[Its earlier result, which is kept:]", resultOf(task));
}
function resultPage(task, offset, size, more) {
  const { text: text4, next } = page(fullReport(task), offset, size);
  return lines(resultEnvelope(task, text4, more), next !== void 0 && restOf(task, next));
}
function resultInShort(task, size) {
  const { text: text4, next } = ends(resultOf(task), size);
  return lines(resultEnvelope(task, text4), next !== void 0 && restOf(task, next));
}
var OPEN_POINTS_TITLES = [
  "(open|unresolved|remaining) (points?|issues?|questions?|items?)",
  "(\u672A\u51B3|\u9057\u7559|\u5F85\u89E3\u51B3|\u672A\u89E3\u51B3|\u5F85\u786E\u8BA4|\u5F00\u653E|\u5F85\u529E|\u672A\u5B8C\u6210|\u672A\u5C3D)\u7684?(\u95EE\u9898|\u4E8B\u9879|\u4E8B\u5B9C|\u9879|\u70B9)?"
].join("|");
var OPEN_POINTS = new RegExp(
  `^[ \\t#*_>\\d.)\u4E00\u4E8C\u4E09\u56DB\u4E94\u3001\uFF08\uFF09\u3010-]*(${OPEN_POINTS_TITLES})[ *_\u3011]*([:\uFF1A(\uFF08/]|$)`,
  "im"
);
var hasOpenPoints = (report2) => OPEN_POINTS.test(report2);
function openPointsOf(report2) {
  const start = report2.search(OPEN_POINTS);
  return start < 0 ? tail(report2, SHOWN.ending) : ends(report2.slice(start).trim(), SHOWN.openPoints).text;
}
function changesLine(task) {
  const files = [...new Set(spansInTree(task).flatMap((span) => span.files))];
  const check = commandsMet(task, resultAttemptOf(task)).map((each) => head(each, SHOWN.passedCheck)).join("; ");
  const attributes = { task: task.id, check: check || void 0 };
  return (files.length > 0 || check !== "") && envelope("changes", attributes, listed(files));
}

// lib/core/text/group.ts
var ROOM_FOR_RESULTS = 2e5;
var memberOf = (task, size) => ({
  id: task.id,
  item: task.item,
  status: countsAs(task),
  proof: proofOf(task),
  cause: task.outcome?.cause,
  reason: task.outcome?.reason,
  result: ends(resultOf(task), Math.min(SHOWN.resultToParent, Math.floor(ROOM_FOR_RESULTS / size))).text
});
var counted = (labels) => [...Map.groupBy(labels, (label) => label)].map(([label, { length }]) => `${length} ${label}`).join(", ");
function summarise(members) {
  const {
    done = [],
    failed = [],
    cancelled = []
  } = Object.groupBy(members, ({ status }) => status);
  const proofs = counted(done.flatMap(({ proof }) => proof ?? []));
  let room = SHOWN.group - 500;
  const names3 = failed.map(({ id: id2, item = "", cause }) => `${id2} (${head(item, 80)}): ${cause}`);
  const shown2 = names3.filter((name2) => {
    room -= name2.length + 1;
    return room >= 0;
  });
  return lines(
    `${done.length} of ${members.length} done${proofs && ` (${proofs})`}${failed.length > 0 ? `, ${failed.length} failed` : ""}${cancelled.length > 0 ? `, ${cancelled.length} cancelled` : ""}.`,
    ...shown2,
    shown2.length < names3.length && `\u2026 and ${names3.length - shown2.length} more.`
  );
}
var resultsOf = (members) => members.map(
  ({ id: id2, item, status, result }) => `${id2} ${JSON.stringify(item)} ${status}: ${JSON.stringify(result)}`
).join("\n");
var summaryOf = (group) => stagesOf(group, "gather").at(-1)?.evidence.summary ?? "";
function groupNotice(group) {
  const whole2 = resultEnvelope(group, reportOf(attemptOf(group)));
  if (whole2.length <= SHOWN.group) return whole2;
  const summary = summaryOf(group);
  return lines(resultEnvelope(group, summary), restOf(group, summary.length));
}

// lib/core/text/to-parent.ts
var NEXT_STEP = {
  start_failed: "continue tries again; if the reason is a setting, tell the user.",
  model_error: "continue retries with the same child; if the error will recur, tell the user.",
  max_tokens: "continue with a request for a shorter answer, or split the task.",
  refused: "continue with a reworded brief, or tell the user.",
  stalled: "continue resumes the same child.",
  interrupted: "continue resumes the same child.",
  disposed: "continue resumes the same child.",
  ambiguous: "continue resumes the same child.",
  check_failed: "continue with new guidance, or replan.",
  review_rejected: "You decide: continue with a ruling, which the next reviewer sees, or replan.",
  over_budget: "continue grants the task's budget again.",
  looping: "continue with another way to go about it, or with a stronger model.",
  conflict: "continue has the same child try again, on the workspace as it is then.",
  unknown: "continue resumes the same child."
};
var errorEnvelope = (task, text4) => envelope("error", { task: task.id }, head(text4, SHOWN.reason));
function whereabouts(task) {
  const { noLongerIgnored, updatePackages, inPlaceBecause, mergedByCode, branch, commit } = aftermathOf(task);
  const changes = (state, text4) => envelope("changes", { task: task.id, state }, text4);
  const why = inPlaceBecause ? `, because ${inPlaceBecause}` : "";
  return lines(
    writesInPlace(task) && !task.owner && `It worked in place, in the user's files${why}.`,
    commit && changes("committed to", `${branch}, as ${commit.slice(0, 8)}`),
    mergedByCode && changes("in conflict, and merged by code with both sides kept", listed(mergedByCode)),
    leftBehindEnvelope(task),
    noLongerIgnored && changes("the user's, and no longer ignored by git: tell them", listed(noLongerIgnored)),
    updatePackages && changes("the user updates their packages with", updatePackages),
    strayWarning(task)
  );
}
var aboutDone = (task) => lines(changesLine(task), caveats(task), whereabouts(task), openFindings(task));
var doneNotice = (task) => task.fanOut ? groupNotice(task) : lines(
  resultInShort(task, attemptOf(task).verdict ? SHOWN.page : SHOWN.resultToParent),
  aboutDone(task)
);
function doneLine(task, onlyHelped) {
  if (task.fanOut) return resultEnvelope(task, summaryOf(task));
  const result = resultOf(task);
  const points = onlyHelped ? "" : openPointsOf(result);
  const more = points === result ? {} : { rest: "in orchestration_status" };
  return lines(resultEnvelope(task, points, more), aboutDone(task));
}
var ASK_ELSEWHERE = "Forward the request again, or answer it with continue.";
function nextStep(task) {
  if (task.isLost) return "Dispatch it anew, if it is still wanted.";
  if (task.fanOut) return "continue on the group retries only its failures.";
  const { isReview, helps } = traitsOf(task);
  if (isReview) return "Mend the cause and call deep_review again.";
  if (!helps && stageOf(task).outcome === "not_run")
    return "That is not the child's fault. continue with another check judges its finished change again.";
  return helps ? ASK_ELSEWHERE : NEXT_STEP[task.outcome?.cause ?? "unknown"];
}
function failedReport(task) {
  if (task.standing === void 0) return resultInShort(task, SHOWN.resultToParent);
  const { text: text4, next } = ends(attemptOf(task).report ?? "", SHOWN.resultToParent);
  return lines(
    resultEnvelope(task, text4),
    next !== void 0 && restOf(task, next),
    "Its earlier result is kept; orchestration_status has it."
  );
}
function fateOfChange(task) {
  if (task.fanOut) return false;
  if (hasOwnChange(task)) return "Its change has not landed.";
  const { cause = "unknown" } = task.outcome ?? {};
  const wasCutOff = ["interrupted", "disposed", "ambiguous"].includes(cause);
  return writesInPlace(task) && wasCutOff && "Its edits may be partial.";
}
function failureNotice(task, held, openHelp) {
  const stage = stageOf(task);
  const { reason } = task.outcome ?? {};
  return lines(
    task.fanOut ? groupNotice(task) : failedReport(task),
    reason && errorEnvelope(task, task.fanOut ? head(reason, SHOWN.openPoints) : reason),
    stage.outcome !== STOPPED && viewOf(stage).evidence?.(task),
    caveats(task),
    whereabouts(task),
    held.length > 0 && `Held behind it: ${listed(held)}. cancel_work on it drops them.`,
    fateOfChange(task),
    ...openHelp.map((id2) => `${id2} is still open.`),
    nextStep(task)
  );
}
function failedEditNotice(task) {
  const stage = stageOf(task);
  const advice = {
    failed: "Mend the cause without weakening a test, or take it back with cancel_work and undo.",
    strayed: "Put those files back, or ask the user."
  };
  return lines(
    `Your own edits, recorded as ${task.id}, have failed. They are still in the user's files.`,
    errorEnvelope(task, task.outcome?.reason ?? ""),
    stage.outcome !== STOPPED && viewOf(stage).evidence?.(task),
    testsEnvelope(task),
    stage.outcome === "failed" || stage.outcome === "strayed" ? advice[stage.outcome] : "Tell the user that they are not checked."
  );
}
var gatesLapsed = (task) => gateClaims(task).length > 0 && !gatesStillHold(task) && `${task.id} is now unverified: its files may have changed since its gates passed. continue runs them again.`;
var answerUndelivered = (task, reason) => lines(
  "The answer could not be delivered. It is kept, and continue tries again.",
  errorEnvelope(task, reason)
);
var helpEnvelope = (task, help, content = help.content) => envelope(
  "need_help",
  {
    id: help.id,
    intent: help.intent,
    child: attemptOf(task).childId,
    task: task.id,
    agent: task.agent
  },
  content
);
var helperGone = (helpId) => `${helpId} is still open: its helper was cancelled. ${ASK_ELSEWHERE}`;
var couldNotHelp = (helper, helpId, reason) => lines(
  `${helpId} is still open: ${helper.id} could not answer it, though its own result stands.`,
  errorEnvelope(helper, reason),
  strayWarning(helper),
  gatesLapsed(helper),
  ASK_ELSEWHERE
);
var PAUSED_AFTER_FAILURES = `${LIMITS.failuresInARow} tasks failed in a row, so the queue is paused. Tell the user why; they resume it with /sisyphus resume or in the Orchestration tab.`;
var budgetSpent = (budget) => `Dispatch has stopped: ${budget} is spent. Tell the user; only they can raise it. Open tasks are kept, and go on then.`;
var BUDGET_IS_BACK = "The session's budget has been raised. Go on with what it stopped.";
var pausedOverPrice = (problem) => `The queue is paused until the settings change. ${problem} Tell the user.`;
function describeWait(wait) {
  switch (wait.kind) {
    case "held":
      return `held because ${wait.id} failed`;
    case "after":
      return `after ${listed(wait.ids)}`;
    case "approval":
      return "waiting for the user's approval";
    case "paused":
      return "the queue is paused until the user resumes it";
    case "planning":
      return "no writer starts until plan mode ends";
    case "budget":
      return "the session's budget is spent";
    case "settings":
      return "no task starts until the user mends the settings";
    case "writer":
      return `${wait.id} writes the same paths first`;
    case "branch":
    case "git":
    case "checked_out":
    case "room":
      return inEnglish(describeHold(wait));
    case "slots":
      return "waiting for a slot";
    case "ready":
      return "waiting for room under maxChildren or providerSlots";
  }
}
var asDoneByUser = (account) => lines(
  ...account.map(({ code, values = {}, text: text4 }) => {
    if (code === "did.cancel") return `The user cancelled ${values.ids}.`;
    return code === "did.undo" ? `The user undid ${values.id}: its change to ${values.count} file(s) is taken back.` : text4;
  })
);

// lib/core/model/plan.ts
function mayHaveMovedTree(task, { restored }) {
  const hasSucceeded = statusOf(task) === "done" && !restored;
  if (task.outcome?.undone) return true;
  if (traitsOf(task).isOwnEdit) return spansInTree(task).length > 0;
  if (task.isolated) return hasOwnChange(task) && hasSucceeded && !traitsOf(task).competes;
  const { mayHaveWritten, files } = attemptOf(task).change;
  return writesInPlace(task) && (hasSucceeded || mayHaveWritten || files.length > 0);
}
function isFinalCheckDue(board, plan) {
  const hasChecks2 = plan.owesCheck || plan.check && plan.hasResult || plan.checked?.some((id2) => id2 !== plan.lastWriter);
  if (plan.finalCheck || !hasChecks2) return false;
  return !board.tasks.values().some((task) => isOpen(task) && task.plan === plan.id && task.access === "write");
}
var plansInFinalCheck = (board) => [...board.plans.values()].filter((plan) => isFinalCheckDue(board, plan));
var UNATTENDED = "run:";
var unattendedPlan = (name2) => UNATTENDED + name2;
var isUnattended = (plan) => plan?.startsWith(UNATTENDED) ?? false;

// lib/core/model/board.ts
import { z as z10 } from "zod";
var owedSchema = z10.object({
  plan: z10.string(),
  report: z10.string().optional(),
  branch: z10.string().optional(),
  /** Set just before the branch is made, while its name is free. A branch of that name is then this run's. */
  isBranching: z10.boolean().optional()
});
var headSchema = z10.object({
  /** Counts the parent's events; places and ids derive from it. */
  revision: z10.number(),
  updatedAt: z10.number(),
  workspace: z10.string().optional(),
  taskCount: z10.number(),
  helpCount: z10.number(),
  /** Dispatches since the user last spoke. */
  dispatches: z10.number(),
  failuresInARow: z10.number(),
  paused: z10.enum(PAUSE_CAUSES).optional(),
  /** The session is in the host's plan mode, so no writer starts. */
  planning: z10.boolean().optional(),
  /** The user stopped the parent, so nothing wakes it until they act again. */
  muted: z10.boolean(),
  /** The user also cancelled all its work, so it may dispatch nothing until they act again. */
  halted: z10.boolean().optional(),
  /** What the user raised the configured budget to. */
  budget: budgetSchema.optional(),
  /** The spent budget has refused the orchestrator a dispatch, or ended its turn. */
  awaitsBudget: z10.boolean().optional(),
  /** The keys of the needs that `notify` has told the user of, and that are still there. */
  announced: z10.array(z10.string()).optional(),
  /** The open plans that have checks to run again. Such a plan may have no open task to find it by. */
  plansToCheck: z10.array(z10.string()).optional(),
  /** Accepted MCP calls with their replies, so that a client's retry starts no work twice. */
  calls: z10.array(z10.object({ key: z10.string(), reply: z10.string() })).optional(),
  /** The branches and reports that the user's runs are to end with. */
  owed: z10.array(owedSchema).optional(),
  usage: z10.array(usageRowSchema),
  notes: z10.array(noteSchema),
  /** Done tasks whose check failed in a final check. Each later one runs it again. */
  broken: z10.array(taskIdSchema).optional(),
  /** Those of `broken` whose check was broken by a later plan, which may have been on purpose. */
  superseded: z10.array(taskIdSchema).optional(),
  /** Plans' own checks that failed, and that each later final check runs again too. */
  brokenChecks: z10.array(z10.string()).optional(),
  /** The tasks whose landing or undoing may have broken any of these. */
  suspects: z10.array(taskIdSchema).optional(),
  /** The latest tasks that have landed with a check, oldest first. Their checks follow the tree. */
  watched: z10.array(taskIdSchema).optional(),
  /** The tree on which the landed tasks' checks last ran, and whether the user's files have changed since. */
  judgedTree: z10.string().optional(),
  isStale: z10.boolean().optional(),
  discarded: z10.array(taskIdSchema).optional(),
  foundTests: foundTestsSchema.optional()
});
var emptyBoard = (parentId) => ({
  parentId,
  head: {
    revision: 0,
    updatedAt: 0,
    taskCount: 0,
    helpCount: 0,
    dispatches: 0,
    failuresInARow: 0,
    muted: false,
    usage: [],
    notes: []
  },
  plans: /* @__PURE__ */ new Map(),
  tasks: /* @__PURE__ */ new Map(),
  inbox: []
});
var openTasks = (board) => [...board.tasks.values()].filter(isOpen);
function openTask(board, id2) {
  const task = id2 === void 0 ? void 0 : board.tasks.get(keyOf(id2));
  return task && isOpen(task) ? task : void 0;
}
var openParts = (board, task) => task.fanOut ? openTasks(board).filter(({ group }) => group === task.id) : task.parts.flatMap((id2) => openTask(board, id2) ?? []);
var dependantsOf = (board, id2) => openTasks(board).filter(
  (task) => task.after.includes(id2) && !hasBegun(task) && !task.tally?.hasStarted
);
function lineage(board, task) {
  const owner = openTask(board, task.owner);
  return owner ? [task, ...lineage(board, owner)] : [task];
}
var needsJob = (board, task) => isUnderWay(task) && !(ruleOf(stageOf(task)).delegates && openParts(board, task).length > 0);

// lib/core/budget.ts
var shareOf = (pressure) => pressure ? pressure.used / pressure.limit : 0;
var tightest = (pressures2) => pressures2.toSorted((a, b) => shareOf(b) - shareOf(a))[0];
function pressures(of, budget, usage) {
  const found = [];
  for (const measure of MEASURES) {
    const limit3 = budget[measure];
    if (limit3 !== void 0) found.push({ of, measure, limit: limit3, used: measured(usage(), measure) });
  }
  return found;
}
function secondsRunning(tasks, now) {
  return tasks.reduce((sum, task) => sum + secondsUncharged(task, now), 0);
}
var family = (board, task) => [
  task,
  ...openParts(board, task).flatMap((part) => family(board, part))
];
function parentBudget(board, rules) {
  const budget = {};
  for (const measure of MEASURES) {
    const limit3 = rules.budget?.[measure];
    if (limit3 !== void 0) budget[measure] = Math.max(limit3, board.head.budget?.[measure] ?? 0);
  }
  return budget;
}
var budgetFor = (board, rules, task) => ({
  ...rules.taskBudget,
  ...lineage(board, task).at(-1)?.budget
});
function parentPressures(board, rules, now) {
  const usage = () => addUsage(totalUsage(board.head.usage), { seconds: secondsRunning(openTasks(board), now) });
  return pressures("session", parentBudget(board, rules), usage);
}
var parentPressure = (board, rules, now) => tightest(parentPressures(board, rules, now));
var recordedPressure = (board, rules) => tightest(pressures("session", parentBudget(board, rules), () => totalUsage(board.head.usage)));
var isParentSpent = (board, rules, now) => shareOf(parentPressure(board, rules, now)) >= 1;
function pressuresOn(board, rules, task, now) {
  const root = lineage(board, task).at(-1) ?? task;
  const usage = () => addUsage(attemptOf(root).usage, { seconds: secondsRunning(family(board, root), now) });
  return pressures("task", budgetFor(board, rules, task), usage);
}
var amount = (value) => Number(value >= 100 ? value.toFixed(0) : value.toPrecision(3));
var describePressure = ({ of, measure, used, limit: limit3 }) => `the ${of}'s ${measure} budget (${amount(used)} of ${limit3})`;
function overBudget(limits) {
  const pressure = tightest(limits);
  if (!pressure || shareOf(pressure) < 1) return void 0;
  return say(`why.${pressure.measure}`, { used: amount(pressure.used), limit: pressure.limit });
}
var isParentOutOfTime = (board, rules, now) => parentPressures(board, rules, now).some(
  (each) => each.measure === "seconds" && shareOf(each) >= 1
);
var outOfTime = (board, rules, task, now) => overBudget(pressuresOn(board, rules, task, now).filter(({ measure }) => measure === "seconds"));

// lib/core/model/holds.ts
var heldTasks = (board) => openTasks(board).filter((task) => task.hold !== void 0);
var waitsForUser = ({ hold, target }) => hold?.kind === "git" && hold.operation === target?.operation;

// lib/core/model/isolation.ts
var holderOf = (task) => task.isolated ? task.id : task.inCheckoutOf;
function isLanding(task) {
  const { kind } = stageOf(task);
  return kind === "land" || kind === "check" && recheckedFor(attemptOf(task))?.kind === "land";
}
function takesPartInQueue(task) {
  const { kind } = stageOf(task);
  const isEarly = (kind === "check" || kind === "prove") && task.gates.review === "none";
  return hasOwnChange(task) && (isLanding(task) || isEarly) && !traitsOf(task).competes;
}
var isInMergeQueue = (task) => isOpen(task) && !(stageOf(task).wasHeld && !isUnderWay(task)) && takesPartInQueue(task);
var checkoutNameOf = (holder2) => holder2.adoptedFrom ?? holder2.id;

// lib/core/model/turns.ts
var turnOf = (task) => attemptOf(task).turn;
function sharesFile(task, other) {
  if (other.id === task.id || branchOf(other) !== branchOf(task)) return false;
  const files = new Set(attemptOf(task).change.files);
  return attemptOf(other).change.files.some((file) => files.has(file));
}
function aheadInTurn(open2, task) {
  const turn = turnOf(task);
  if (turn === "held" || turn !== "wanted" && !takesPartInQueue(task)) return void 0;
  const isAhead = (other) => turnOf(other) === "held" || (turn === "wanted" ? isInMergeQueue(other) && isUnderWay(other) : turnOf(other) === "wanted");
  return open2.find((other) => !other.hold && isAhead(other) && sharesFile(task, other));
}

// lib/core/schedule.ts
var isHeldByPlanMode = ({ head: head2 }, task) => head2.planning === true && task.access === "write";
var isAwaited = (task) => hasClaim(task) || turnOf(task) === "wanted" || turnOf(task) === "held";
var inQueueOrder = (a, b) => Number(isAwaited(b)) - Number(isAwaited(a)) || PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority) || a.place - b.place;
function walker(onCycle, ask) {
  const answers3 = /* @__PURE__ */ new Map();
  const walk = (task) => {
    if (!answers3.has(task.id)) {
      answers3.set(task.id, onCycle);
      answers3.set(task.id, ask(task, walk));
    }
    return answers3.get(task.id) ?? onCycle;
  };
  return walk;
}
function* queue(board, rules, now) {
  const open2 = openTasks(board);
  const spent = isParentSpent(board, rules, now);
  const isTreeInUse = open2.some(isUsingTree);
  const working = open2.filter((task) => holdsSlot(task) && !(isTreeInUse && isInMergeQueue(task)));
  const slotsFull = working.length >= rules.slots;
  const landing = open2.find((task) => isLanding(task) && isUnderWay(task));
  const claims = open2.filter(hasClaim);
  const failedUpstream = walker(
    void 0,
    (task, recurse) => task.awaiting.map((id2) => {
      const upstream = openTask(board, id2);
      return upstream ? recurse(upstream) : id2;
    }).find(Boolean)
  );
  const ruleAgainst = (task) => {
    const failed = failedUpstream(task);
    if (failed) return { kind: "held", id: failed };
    if (task.needsApproval) return { kind: "approval" };
    if (task.awaiting.length > 0) return { kind: "after", ids: task.awaiting };
    if (task.hold) return task.hold;
    if (board.head.paused) return { kind: "paused" };
    if (isHeldByPlanMode(board, task)) return { kind: "planning" };
    if (rules.areBad) return { kind: "settings" };
    if (spent) return { kind: "budget" };
    if (writesInPlace(task) && !hasClaim(task)) {
      const rival = rivalAmong(claims, task) ?? landing;
      claims.push(task);
      if (rival) return { kind: "writer", id: rival.id };
    }
    const ahead = aheadInTurn(open2, task);
    if (ahead) return { kind: "writer", id: ahead.id };
    return { kind: slotsFull ? "slots" : "ready" };
  };
  for (const task of open2.filter((each) => statusOf(each) === "queued").sort(inQueueOrder)) {
    yield [task, ruleAgainst(task)];
  }
}
function nextToStart(board, rules, now, fits = () => true) {
  for (const [task, wait] of queue(board, rules, now)) {
    if (wait.kind === "ready" && fits(task)) return task;
    if (wait.kind === "slots") break;
  }
  return void 0;
}
var waitsById = (board, rules, now) => new Map(queue(board, rules, now).map(([task, wait]) => [task.id, wait]));
function waitOf(board, rules, now, task) {
  if (statusOf(task) !== "queued") return void 0;
  return queue(board, rules, now).find(([queued]) => queued.id === task.id)?.[1];
}
function advancing(board, rules, now, { ifApproved = false } = {}) {
  const halted = board.head.paused !== void 0 || isParentSpent(board, rules, now);
  const usingTree = openTasks(board).filter(isUsingTree);
  const canAdvance = walker(false, (task, recurse) => {
    const through = (id2) => {
      const other = openTask(board, id2);
      return other !== void 0 && recurse(other);
    };
    if (task.help?.isAwaited) return through(task.help.helperId);
    if (waitsForUser(task)) return false;
    if (!isUnderWay(task) && isHeldByPlanMode(board, task)) return false;
    if (!isUnderWay(task))
      return !halted && (ifApproved || !task.needsApproval) && task.awaiting.every(through);
    if (isInMergeQueue(task) && !usingTree.every(recurse)) return false;
    return needsJob(board, task) || openParts(board, task).some(recurse);
  });
  return openTasks(board).filter(canAdvance);
}
function advancingPlans(board, rules, now, assuming = { ifApproved: false }) {
  const tasks = advancing(board, rules, now, assuming);
  const canCheck = openTasks(board).every((task) => !isUsingTree(task) || tasks.includes(task));
  const checking = canCheck ? plansInFinalCheck(board) : [];
  return /* @__PURE__ */ new Set([...tasks.map(({ plan }) => plan), ...checking.map(({ id: id2 }) => id2)]);
}
var isBusy = (board, rules, now) => advancingPlans(board, rules, now).size > 0;
var byFairShare = (a, b) => a.running - b.running || a.servedAt - b.servedAt;

// lib/core/text/delivery.ts
var GAP = "\n\n";
var OUTCOME = "outcome:";
var SUMMARY_ROOM = 2e3;
var inFull = (notices) => ({
  carried: notices,
  text: notices.map(({ text: text4 }) => text4).join(GAP)
});
var doneIdOf = ({ topic, line }) => line && topic?.startsWith(OUTCOME) ? topic.slice(OUTCOME.length) : void 0;
function withinBound(notices) {
  let room = SHOWN.delivery - SUMMARY_ROOM;
  const texts2 = /* @__PURE__ */ new Map();
  const { results = [], others = [] } = Object.groupBy(
    notices,
    (notice) => doneIdOf(notice) ? "results" : "others"
  );
  const fit = (notice, text4) => {
    if (text4 === void 0) return false;
    const cost = text4.length - (texts2.get(notice)?.length ?? -GAP.length);
    if (cost > room) return false;
    texts2.set(notice, text4);
    room -= cost;
    return true;
  };
  for (const notice of others) {
    const fits = fit(notice, notice.text) || fit(notice, notice.line);
    if (!fits && texts2.size === 0) fit(notice, head(notice.text, room - GAP.length - 1));
  }
  for (const notice of results) fit(notice, notice.line);
  for (const notice of results) fit(notice, notice.text);
  const unshown = results.filter((notice) => !texts2.has(notice)).flatMap((notice) => doneIdOf(notice) ?? []);
  const summary = unshown.length > 0 ? [`Also done, with no room here: ${listed(unshown)}. orchestration_status has each.`] : [];
  return {
    carried: notices.filter((notice) => texts2.has(notice) || doneIdOf(notice)),
    text: [...notices.flatMap((notice) => texts2.get(notice) ?? []), ...summary].join(GAP)
  };
}

// lib/core/inbox.ts
var topics = {
  outcome: (id2) => `outcome:${id2}`,
  help: (id2) => `help:${id2}`,
  note: (id2) => `note:${id2}`,
  restart: "restart",
  budget: "budget",
  price: "price",
  held: "held",
  holds: "holds",
  setup: "setup",
  conflict: "conflict",
  compaction: "compaction",
  opening: "opening",
  finalCheck: "final-check",
  edit: (id2) => `edit:${id2}`
};
var inboxOf = (draft, to) => to ? draft.task(to).inbox : draft.board.inbox;
function post(draft, to, contents) {
  const { plan = "" } = contents;
  const wake = isUnattended(plan) && !draft.findPlan(plan)?.isAwaited ? "never" : contents.wake;
  const notice = { ...contents, wake, id: `n${draft.board.head.revision}`, at: draft.now };
  draft.emit({ type: "notice_posted", to, notice });
}
function withdraw(draft, to, topic) {
  const noticeIds = inboxOf(draft, to).filter((notice) => notice.topic === topic && !notice.offeredAs).map((notice) => notice.id);
  if (noticeIds.length > 0) draft.emit({ type: "notices_withdrawn", to, noticeIds });
}
function offer(draft, to, messageId) {
  const notices = inboxOf(draft, to);
  if (notices.length === 0) return void 0;
  const { carried, text: text4 } = to ? inFull(notices) : withinBound(notices);
  draft.emit({ type: "notices_offered", to, noticeIds: carried.map(({ id: id2 }) => id2), messageId });
  return text4;
}
function confirm(draft, to, messageId) {
  const carried = inboxOf(draft, to).filter((notice) => notice.offeredAs === messageId);
  if (carried.length === 0) return;
  draft.emit({ type: "notices_delivered", to, noticeIds: carried.map(({ id: id2 }) => id2) });
  if (!to) return;
  const isCarried = (topic) => carried.some((notice) => notice.topic === topic);
  const { help } = draft.task(to);
  if (help && isCarried(topics.help(help.id))) draft.emit({ type: "help_resolved", id: to });
  for (const note2 of draft.board.head.notes) {
    if (isCarried(topics.note(note2.id))) draft.emit({ type: "note_delivered", noteId: note2.id });
  }
}
function isParentDue(board, rules, now) {
  if (board.head.muted) return false;
  if (board.inbox.some(({ wake }) => wake === "now")) return true;
  const results = board.inbox.filter(({ wake }) => wake === "plan");
  if (results.length === 0) return false;
  const busy = advancingPlans(board, rules, now, {
    ifApproved: true
  });
  return results.some(({ plan }) => !busy.has(plan));
}

// lib/core/model/complaints.ts
var IS_MISSING = /ENOENT|no such file or directory/i;
var IS_DENIED = /EROFS|EACCES|EPERM|read-only file system|permission denied|operation not permitted/i;
var IS_SIGNED_OUT = /denied \(publickey|host key verification failed|could not read username|authentication failed for '|^User for \S+: |401 error, credentials|lack of valid authentication|npm \S+ code E401|PNPM_FETCH_401|\(401 Unauthorized\) for url|no token found for `|that package may be private/im;
var IS_REFUSED = /ECONNREFUSED|connection refused/i;
var IS_ERROR = /(Error|Exception)\b|panic|^E {3}|_test\.go:\d+: /;
var IS_PASS = /^\s*([✔✓√]|ok |# Subtest)|PASS/;
var [MOST_LINES, MOST_CHARACTERS] = [300, 400];
var gistOf = (complaint) => complaint.replace(/\S*\/(tmp|T)\/\S*|\w*\d\w*/g, "#");
function complaintsIn(printed) {
  const found = /* @__PURE__ */ new Set();
  for (const [whole2] of printed.matchAll(/.+/g)) {
    const line = head(whole2, MOST_CHARACTERS).replace(/environ\(\{.*/, "");
    const isOne = [IS_ERROR, IS_MISSING, IS_DENIED, IS_REFUSED, IS_SIGNED_OUT].some(
      (sign) => sign.test(line)
    );
    if (isOne && !IS_PASS.test(line) && found.add(line.trim()).size === MOST_LINES) break;
  }
  return [...found];
}

// lib/core/model/tests.ts
var RUNNER = "(runner)";
var hasRun2 = (test) => test !== void 0 && test.status !== "skipped";
var labelsOf = (tests, isWanted) => [...tests].flatMap(([label, test]) => isWanted(test, label) ? label : []);
var failedIn = (tests) => labelsOf(tests, ({ status }) => status === "failed");
var skippedIn = (tests) => labelsOf(tests, (test) => !hasRun2(test));
var countRun = (tests) => labelsOf(tests, hasRun2).length;
var firstNames = (labels = []) => labels.slice(0, LIMITS.testsNamed);
var WEIGHT2 = { skipped: 0, passed: 1, failed: 2 };
function joined(all) {
  const tests = /* @__PURE__ */ new Map();
  for (const each of all)
    for (const [label, test] of each)
      if (WEIGHT2[test.status] >= WEIGHT2[tests.get(label)?.status ?? "skipped"])
        tests.set(label, test);
  return tests;
}
function flakyAmong(runs) {
  const hasPassed2 = (label) => runs.some((tests) => tests.get(label)?.status === "passed");
  return failedIn(joined(runs)).filter(hasPassed2);
}
function alwaysFailing(runs) {
  const [all, flaky] = [joined(runs), new Set(flakyAmong(runs))];
  const hasLoaded = (label) => all.get(label)?.name === "" && !runs.at(-1)?.has(label);
  return failedIn(all).filter((label) => !flaky.has(label) && !hasLoaded(label));
}
function fixedBetween(old, now, endedBadly) {
  const [loaded, failedToLoad] = [/* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
  for (const { suite, name: name2, status } of old.values())
    (name2 === "" && status === "failed" ? failedToLoad : loaded).add(suite);
  const isUnloaded = (suite) => failedToLoad.has(suite) || endedBadly && !loaded.has(suite);
  return {
    failed: labelsOf(
      now,
      ({ status }, label) => status === "passed" && old.get(label)?.status === "failed"
    ),
    unloaded: labelsOf(
      now,
      ({ status, suite }, label) => status === "passed" && !old.has(label) && isUnloaded(suite)
    )
  };
}
var isPassing = (tests) => (label) => tests.get(label)?.status === "passed";
var leafOf = (name2) => name2.split(/ > |::|(?<=^\w+)\.(?=test)/).at(-1) ?? name2;
function goneBetween(old, now, written) {
  const appeared = [...now].filter(([label, test]) => hasRun2(test) && !hasRun2(old.get(label)));
  const free = Map.groupBy(appeared, ([, { name: name2 }]) => leafOf(name2));
  const suites = new Set([...now.values()].map(({ suite }) => suite));
  const skipped = labelsOf(
    old,
    (test, label) => hasRun2(test) && now.get(label)?.status === "skipped"
  );
  const missing = labelsOf(
    old,
    ({ suite, name: name2, status }, label) => status !== "skipped" && suite !== RUNNER && !now.has(label) && !(name2 === "" && suites.has(suite)) && !free.get(leafOf(name2))?.pop()
  );
  const areRenamed = [...free.values()].flat().length - written >= missing.length;
  return areRenamed ? skipped : [...skipped, ...missing];
}

// lib/core/model/check.ts
var NOTHING_RAN = { exitCode: 0, ending: "", output: "", isEmpty: true };
var isPass = (result) => "exitCode" in result && (result.exitCode === 0 || result.blame?.isExcused === true);
var isMachinesFault = (result) => "error" in result && result.command === void 0;
var readingsOf = (result, commands) => ("error" in result ? [] : result.readings ?? []).filter(
  ({ command: command2 }) => commands?.includes(command2) ?? true
);
var testsOf = (result, commands) => joined(readingsOf(result, commands).map(({ tests }) => tests));
var hasFailure = (result) => !isPass(result) || failedIn(testsOf(result)).length > 0;
var complaintsOf = (result) => ("error" in result ? void 0 : result.complaints) ?? complaintsIn(result.output ?? "");
var gistsOf = (result) => new Set(complaintsOf(result).map(gistOf));
var endingOf = (ending) => ({
  ending: inEnglish(ending),
  codedEnding: codesOf(ending)
});
var following = (earlier, result) => ({
  ...result,
  readings: earlier.readings ? [...earlier.readings, ...result.readings ?? []] : result.readings,
  reachedOut: earlier.reachedOut || result.reachedOut,
  lackedLowPort: earlier.lackedLowPort || result.lackedLowPort,
  keptFrom: earlier.keptFrom ? [...earlier.keptFrom, ...result.keptFrom ?? []] : result.keptFrom,
  ...earlier.gitCalls && { gitCalls: { ...earlier.gitCalls, ...result.gitCalls } },
  missed: earlier.missed ? [...earlier.missed, ...result.missed ?? []] : result.missed,
  complaints: earlier.complaints ? [...earlier.complaints, ...result.complaints ?? []] : result.complaints,
  isAssumedLenient: earlier.isAssumedLenient || result.isAssumedLenient,
  seconds: (earlier.seconds ?? 0) + (result.seconds ?? 0)
});
function andThen(passed, result) {
  if ("error" in result) return result;
  const all = (key) => [
    ...new Set([passed, result].flatMap(({ blame }) => blame?.[key] ?? []))
  ];
  const isExcused = isPass(result) && (passed.blame?.isExcused ?? result.blame?.isExcused);
  return {
    ...result.isEmpty ? passed : following(passed, result),
    blame: {
      broken: [],
      ...result.blame,
      known: all("known"),
      flaky: all("flaky"),
      added: all("added"),
      isExcused: isExcused || void 0
    },
    dropped: [...passed.dropped ?? [], ...result.dropped ?? []],
    shared: result.shared
  };
}
async function inTurn(...steps) {
  let verdict = NOTHING_RAN;
  for (const step of steps) {
    if ("error" in verdict || !isPass(verdict)) break;
    verdict = andThen(verdict, await step() || NOTHING_RAN);
  }
  return verdict;
}

// lib/core/model/labels.ts
var hasChecks = ({ gates }) => commandsOf(gates).length > 0 || gates.finalChecks !== void 0;
var isTreeBroken = ({ broken, brokenChecks }) => !!broken?.length || brokenChecks !== void 0;
var brokenInEarnest = ({ broken = [], superseded }) => broken.filter((id2) => !superseded?.includes(id2));
var watchesOtherThan = (head2, id2) => head2.brokenChecks !== void 0 || [head2.watched, head2.broken].some((ids) => ids?.some((other) => other !== id2));

// lib/core/commands/usage.ts
function record(draft, event, plan) {
  const wasSpent = shareOf(recordedPressure(draft.board, draft.rules)) >= 1;
  draft.emit(event);
  const pressure = recordedPressure(draft.board, draft.rules);
  if (!pressure || wasSpent || shareOf(pressure) < 1) return;
  const [text4, held] = [budgetSpent(describePressure(pressure)), plan()];
  post(draft, void 0, { text: text4, wake: held ? "plan" : "never", plan: held, topic: topics.budget });
}
function charge(draft, id2, usage, model) {
  const task = draft.task(id2);
  const event = { id: id2, usage, model: model ?? modelOf(task) ?? "none" };
  record(draft, { type: "usage_recorded", ...event }, () => task.plan);
}
function chargeParent(draft, usage, model) {
  record(draft, { type: "parent_used", usage, model }, () => openTasks(draft.board)[0]?.plan);
}
function awaitBudget(draft) {
  if (!draft.board.head.awaitsBudget) draft.emit({ type: "budget_awaited", isAwaited: true });
}
function goOnWithinBudget(draft) {
  if (isParentSpent(draft.board, draft.rules, draft.now)) return;
  withdraw(draft, void 0, topics.budget);
  if (!draft.board.head.awaitsBudget) return;
  draft.emit({ type: "budget_awaited" });
  post(draft, void 0, { text: BUDGET_IS_BACK, wake: "now" });
}
function pauseOverPrice(draft, problem, plan) {
  if (draft.board.head.paused) return;
  draft.emit({ type: "queue_paused", cause: "unpriced" });
  post(draft, void 0, {
    text: pausedOverPrice(problem),
    wake: "now",
    plan,
    topic: topics.price
  });
}
function settingsChanged(draft) {
  goOnWithinBudget(draft);
  if (draft.board.head.paused !== "unpriced") return;
  withdraw(draft, void 0, topics.price);
  draft.emit({ type: "queue_resumed" });
}

// lib/core/stages/record.ts
function startUnlessQueued(draft, id2) {
  const task = draft.task(id2);
  if (stageOf(task).startedAt !== void 0 || isInQueuedStage(task)) return;
  const hasJoined = ["check", "prove", "land"].includes(attemptOf(task).stages.at(-2)?.kind ?? "");
  const mustWait = !hasJoined && takesPartInQueue(task) && aheadInTurn(openTasks(draft.board), task);
  draft.emit({ type: mustWait ? "stage_requeued" : "stage_started", id: id2 });
}
function closeStage(draft, id2, { outcome, cause, evidence, report: report2, until }) {
  const task = draft.task(id2);
  if (stageOf(task).outcome) return;
  draft.emit({ type: "stage_ended", id: id2, outcome, cause, evidence, report: report2, until });
  if (timedSince(task) !== void 0)
    charge(draft, id2, { seconds: secondsUncharged(task, until ?? draft.now) });
}
function setIdle(draft, ref, isIdle2) {
  if (draft.taskAt(ref)) draft.emit({ type: isIdle2 ? "stage_idled" : "stage_resumed", id: ref.id });
}
function addEvidence(draft, ref, kind, added) {
  const task = draft.taskAt(ref);
  const stage = task && stageOf(task);
  if (!stage || !isKind(stage, kind)) return;
  const known2 = stage;
  draft.emit({ type: "evidence_added", id: ref.id, evidence: added(known2.evidence) });
}
function loseTurn(draft, id2) {
  for (const task of lineage(draft.board, draft.task(id2)))
    if (turnOf(task) === "held") draft.emit({ type: "turn_set", id: task.id, turn: "lost" });
}

// lib/core/commands/plans.ts
function openPlan(draft, id2, check) {
  const known2 = draft.findPlan(id2);
  if (known2 && !known2.outcome) return;
  const plan = {
    id: id2,
    startedAt: draft.now,
    failed: [],
    check,
    ...known2,
    outcome: void 0,
    endedAt: void 0
  };
  draft.emit({ type: "plan_opened", plan });
}
function awaitPlan(draft, id2) {
  const plan = draft.board.plans.get(id2);
  if (plan && isUnattended(id2) && !plan.isAwaited) draft.emit({ type: "plan_awaited", plan: id2 });
}
function settlePlan(draft, id2) {
  const plan = draft.board.plans.get(id2);
  const isBusy2 = draft.board.tasks.values().some((task) => task.plan === id2 && isOpen(task));
  if (!plan || plan.outcome || isBusy2 || isFinalCheckDue(draft.board, plan)) return;
  const hasFailed = plan.failed.length > 0 || plan.finalCheck === "failed";
  draft.emit({ type: "plan_ended", plan: id2, outcome: hasFailed ? "failed" : "done" });
}

// lib/core/commands/tasks.ts
var IMPORTED_PLAN = "imported";
function add(draft, spec, plan, awaiting) {
  openPlan(draft, plan);
  draft.emit({ type: "task_added", spec, plan, awaiting });
  startUnlessQueued(draft, spec.id);
  return draft.task(spec.id);
}
function addTask(draft, spec, plan) {
  const awaiting = spec.after.filter((id2) => statusOf(draft.task(id2)) !== "done");
  const task = add(draft, spec, plan, awaiting);
  if (!isUnattended(plan)) for (const id2 of awaiting) awaitPlan(draft, draft.task(id2).plan);
  for (const id2 of spec.after.filter((each) => !isOpen(draft.task(each)))) {
    const notice = draft.board.inbox.findLast(({ topic }) => topic === topics.outcome(id2));
    if (notice?.line) draft.emit({ type: "notice_shortened", noticeId: notice.id, plan });
  }
  return task;
}
function addPart(draft, ownerId, { name: name2, packet, ...part }) {
  const owner = draft.task(ownerId);
  const stem = `${owner.id}#${name2}-`;
  let number = 1;
  while (owner.parts.includes(asTaskId(stem + number))) number += 1;
  const id2 = asTaskId(stem + number);
  const inCheckoutOf = part.isolated ? void 0 : holderOf(owner);
  const spec = { gates: NO_GATES, ...part, id: id2, owner: owner.id, inCheckoutOf, after: [] };
  add(draft, { ...spec, priority: "high" }, owner.plan, []);
  if (packet) post(draft, id2, { text: packet, wake: "never" });
  return draft.task(id2);
}
function openAttempt(draft, id2, plan, opening2) {
  const [dependant] = dependantsOf(draft.board, id2);
  const task = draft.task(id2);
  const group = task.group && draft.task(task.group);
  if (group && !isOpen(group) && statusOf(group) !== "cancelled" && !opening2.isHelping)
    openAttempt(draft, group.id, plan, { isHelping: false });
  const home = draft.findPlan(task.plan)?.check && !(isUnattended(task.plan) && plan !== task.plan) ? task.plan : plan;
  const joined2 = openTask(draft.board, task.group)?.plan ?? dependant?.plan ?? home;
  openPlan(draft, joined2);
  draft.emit({ type: "attempt_opened", id: id2, plan: joined2, ...opening2 });
  startUnlessQueued(draft, id2);
}
function moveToPlan(draft, task, plan) {
  openPlan(draft, plan);
  draft.emit({ type: "task_moved", id: task.id, plan });
  settlePlan(draft, task.plan);
}

// lib/core/commands/groups.ts
var AHEAD = 64;
var hasLostInput = (draft, group) => group.after.some((id2) => countsAs(draft.task(id2)) === "cancelled");
function begin(draft, group, entry) {
  if (!draft.find(memberId(group.id, entry))) addTask(draft, memberSpec(group, entry), group.plan);
}
function fillGroup(draft, id2) {
  const group = openTask(draft.board, id2);
  if (!group?.fanOut || stageOf(group).outcome || hasLostInput(draft, group)) return;
  const { items } = group.fanOut;
  const start = group.tally?.begun ?? 0;
  let begun = start;
  const hasRoom = () => openParts(draft.board, group).length < draft.rules.slots + AHEAD;
  for (let entry = items[begun]; entry && hasRoom(); entry = items[begun]) {
    begin(draft, group, entry);
    begun += 1;
  }
  if (begun > start) draft.emit({ type: "items_begun", id: group.id, count: begun });
}
function findOrBegin(draft, id2) {
  const known2 = draft.find(id2);
  const [, stem, number] = !known2 && /^(.+)\/(\d+)$/.exec(id2.trim()) || [];
  const group = openTask(draft.board, stem);
  const entry = group?.fanOut?.items.find((each) => String(each.number) === number);
  if (!group || !entry || hasLostInput(draft, group)) return known2;
  begin(draft, group, entry);
  return draft.find(id2);
}
function recallGroupOf(draft, { group }) {
  return group && draft.find(group);
}
function dismissFailure(draft, task) {
  recallGroupOf(draft, task);
  draft.emit({ type: "failure_dismissed", id: task.id });
  const group = recallGroupOf(draft, task);
  if (group && countsAs(group) === "failed" && group.tally?.failed.length === 0)
    openAttempt(draft, group.id, group.plan, { isHelping: false });
}
var named = (draft, id2) => findOrBegin(draft, id2) ?? draft.task(id2);
var membersOf = (draft, group) => (group.fanOut?.items ?? []).flatMap((entry) => draft.find(memberId(group.id, entry)) ?? []);

// lib/core/text/to-child.ts
var HELPER_BRIEF = "Answer the forwarded help request. Your report goes to its asker.";
var RESUME_AFTER_HOLD = "You were paused, which ended any background job of yours. Go on, and end with your whole report.";
var RESUME_AFTER_RESTART = "You were cut off by a restart. Go on with your task.";
var acceptance = ({ gates }) => lines(
  ...commandsOf(gates).map(
    (command2) => gates.areFound && command2 !== gates.check ? `This is run for you afterwards, and must show no newly broken test: ${command2}` : `Your work is accepted when this passes: ${command2}`
  )
);
function terms(task) {
  return lines(
    task.writes && `Write only within: ${task.writes.join(", ")}`,
    task.protected && `Never change: ${task.protected.join(", ")}`,
    acceptance(task),
    task.gates.prove && "A test must fail without your change, and pass with it. Add one if need be."
  );
}
var input = (upstream) => lines(resultInShort(upstream, SHOWN.resultToTask), changesLine(upstream), openFindings(upstream));
function orderFrom(from, prompt, help) {
  const author = from === "user" ? "the user" : "Sisyphus";
  return `${help ? `Answer to ${help.id} from` : "From"} ${author}:
${prompt}`;
}
var forwardedHelp = (asker, help) => envelope(
  "forwarded-help",
  { from: help.id, intent: help.intent, "source-child": attemptOf(asker).childId },
  help.content
);
function helperAnswer(helper, help) {
  const answer = attemptOf(helper).report ?? "";
  const { text: text4, next } = ends(answer, SHOWN.resultToTask);
  const start = resultOf(helper).length - answer.length;
  return lines(
    `Answer to ${help.id}:`,
    resultEnvelope(helper, text4, { agent: helper.agent }),
    next !== void 0 && restOf(helper, start + next)
  );
}
var budgetWarning = (task, budget) => `You have nearly spent ${budget}. Wrap up now: ${traitsOf(task).submitsFindings ? "call submit_review, with a gap for whatever you have not reviewed." : "report what is done and what is not."}`;
var noteEnvelope = ({ from, to, state, text: text4 }) => envelope("note", { from: from ?? "Sisyphus", to, state }, text4);
var MERGE_AGAIN = "Your change could not land, because others changed the same files. Their work is now merged into yours: make both work. Your report stands, so end with one line, and add only what is new.";
var conflictsToResolve = (task, { hunks, rivals }) => lines(
  conflictsEnvelope(task),
  hunks && envelope("changes", { state: "the conflicts, by first line" }, hunks),
  rivals.length > 0 ? "The other side is the work of:" : "The other side is the user's own, or another session's.",
  ...rivals.map(
    ({ id: id2, prompt }) => envelope("brief", { task: id2 }, ends(prompt, SHOWN.openPoints).text)
  ),
  "Resolve these, and keep what both sides meant. Between markers, the upper side is others' work and the lower yours. HEAD has their version of each file, and ORIG_HEAD yours. A file that cannot be merged by lines holds only a note: choose a version.",
  attemptOf(task).change.conflicts?.some((file) => file.includes("~")) && "A file whose name ends in ~ and an id had to make room. Move it or delete it."
);
var installFailed = (command2, result) => lines(
  "The project's packages could not be installed.",
  envelope(
    "check-output",
    { command: command2, ended: "error" in result ? result.error : inEnglish(result.ending) },
    result.output ?? ""
  )
);
var CHECKOUT_LOST = "Your edits since your last pause were lost. Look at the files again.";
var GO_ON = "Go on with your task.";
var newTerms = (task) => lines("Your terms have changed.", terms(task));

// lib/core/commands/help.ts
var askersOf = (draft, id2) => openTasks(draft.board).filter((task) => task.help?.helperId === id2);
function awaitHelp(draft, task, problem) {
  const { help } = task;
  if (!help) return;
  const topic = topics.help(help.id);
  const isAnswered = !problem && task.inbox.some((notice) => notice.topic === topic);
  if (isAnswered) return;
  draft.emit({ type: "help_awaited", id: task.id });
  const trouble = problem && answerUndelivered(task, problem);
  post(draft, void 0, {
    text: lines(helpEnvelope(task, help), trouble),
    line: lines(helpEnvelope(task, help, head(help.content, SHOWN.preview)), trouble),
    wake: "now",
    plan: task.plan,
    topic
  });
}
function answerHelp(draft, asker, text4) {
  if (!asker.help) return;
  const topic = topics.help(asker.help.id);
  withdraw(draft, void 0, topic);
  draft.emit({ type: "help_answered", id: asker.id });
  post(draft, asker.id, { text: text4, wake: "now", topic });
}
function answerAskers(draft, helper) {
  for (const asker of askersOf(draft, helper.id)) {
    if (asker.help) answerHelp(draft, asker, helperAnswer(helper, asker.help));
  }
}
function releaseAskers(draft, id2) {
  return askersOf(draft, id2).flatMap((asker) => {
    draft.emit({ type: "help_assigned", id: asker.id });
    return asker.help?.id ?? [];
  });
}
function raiseAgain(draft, helpId, text4 = helperGone(helpId)) {
  post(draft, void 0, {
    text: text4,
    wake: "now",
    plan: draft.find(helpId)?.plan,
    topic: topics.help(helpId)
  });
}

// lib/core/commands/outcome.ts
function cancelParts(draft, owner, reason) {
  const released = openParts(draft.board, owner).flatMap(({ id: id2 }) => cancelOne(draft, id2, reason));
  for (const helpId of released.filter((id2) => id2 !== owner.help?.id)) raiseAgain(draft, helpId);
}
var because = (reason) => ({
  reason: inEnglish(reason),
  coded: codesOf(reason)
});
function end(draft, id2, finish) {
  const task = draft.task(id2);
  cancelParts(draft, task, `${id2} ended.`);
  if (task.help) withdraw(draft, void 0, topics.help(task.help.id));
  recallGroupOf(draft, task);
  draft.emit({ type: "task_finished", id: id2, ...finish });
  fillGroup(draft, task.group);
  settlePlan(draft, task.plan);
  return draft.task(id2);
}
function restore(draft, id2) {
  const { inbox } = end(draft, id2, { outcome: "done", restored: true });
  const noticeIds = inbox.filter(isOrder).map((notice) => notice.id);
  if (noticeIds.length > 0) draft.emit({ type: "notices_withdrawn", to: id2, noticeIds });
}
function succeed(draft, id2) {
  const task = end(draft, id2, { outcome: "done" });
  if (reportsToOwner(task) || traitsOf(task).isOwnEdit) return;
  answerAskers(draft, task);
  if (!openTask(draft.board, task.group)) announceDone(draft, task);
}
function announceDone(draft, task) {
  const { id: id2 } = task;
  const onlyHelped = attemptOf(task).isHelping || traitsOf(task).helps;
  const line = doneLine(task, onlyHelped);
  const [dependant] = dependantsOf(draft.board, id2);
  post(draft, void 0, {
    text: onlyHelped || dependant ? line : doneNotice(task),
    line,
    wake: onlyHelped ? "never" : "plan",
    plan: (dependant ?? task).plan,
    topic: topics.outcome(id2)
  });
}
function restateOutcome(draft, id2) {
  const task = draft.task(id2);
  const waiting = draft.board.inbox.findLast(
    ({ topic: topic2, offeredAs, line: line2, wake: wake2 }) => topic2 === topics.outcome(id2) && !offeredAs && line2 !== void 0 && wake2 === "plan"
  );
  if (!waiting || statusOf(task) !== "done") return;
  const line = doneLine(task, false);
  draft.emit({ type: "notices_withdrawn", noticeIds: [waiting.id] });
  const { wake, plan, topic } = waiting;
  post(draft, void 0, {
    text: waiting.text === waiting.line ? line : doneNotice(task),
    line,
    wake,
    plan,
    topic
  });
}
function pauseAfterFailures(draft, last2) {
  const { failuresInARow, paused } = draft.board.head;
  if (failuresInARow < LIMITS.failuresInARow || paused) return;
  draft.emit({ type: "queue_paused", cause: "failures" });
  post(draft, void 0, {
    text: lines(
      openTask(draft.board, last2.group) && failureNotice(last2, [], []),
      PAUSED_AFTER_FAILURES
    ),
    wake: "now",
    plan: last2.plan
  });
}
function announceFailedEdit(draft, task) {
  const { id: id2, attempts } = task;
  const check = sinceWork(attemptOf(task), "check");
  if (check?.outcome === "failed") {
    const { command: command2 = "", ending = "", codedEnding, output = "", onto: since } = check.evidence;
    const { suspects = [], brokenChecks = [] } = draft.board.head;
    draft.emit({
      type: "check_broken",
      id: id2,
      since,
      failure: { command: command2, ending, codedEnding, output }
    });
    draft.emit({ type: "tree_judged", suspects: [.../* @__PURE__ */ new Set([...suspects, id2])], brokenChecks });
  }
  const wake = attempts.length <= draft.rules.maxRework ? "now" : "never";
  post(draft, void 0, { text: failedEditNotice(task), wake, topic: topics.outcome(id2) });
}
function fail(draft, id2, cause, reason) {
  closeStage(draft, id2, { outcome: STOPPED, cause });
  const attempt = attemptOf(draft.task(id2));
  if (attempt.isHelping && (draft.task(id2).isolated || !isRejected(attempt))) {
    restore(draft, id2);
    const helpIds2 = releaseAskers(draft, id2);
    const task2 = draft.task(id2);
    for (const helpId of helpIds2)
      raiseAgain(draft, helpId, couldNotHelp(task2, helpId, inEnglish(reason)));
    const lapse = helpIds2.length === 0 && gatesLapsed(task2);
    if (lapse) post(draft, void 0, { text: lapse, wake: "never" });
    return;
  }
  const task = end(draft, id2, { outcome: "failed", cause, ...because(reason) });
  if (reportsToOwner(task)) return;
  if (traitsOf(task).isOwnEdit) {
    announceFailedEdit(draft, task);
    return;
  }
  const held = dependantsOf(draft.board, id2).map((dependant) => dependant.id);
  const helpIds = releaseAskers(draft, id2);
  const text4 = failureNotice(task, held, helpIds);
  if (!openTask(draft.board, task.group) || helpIds.length > 0)
    post(draft, void 0, { text: text4, wake: "now", plan: task.plan, topic: topics.outcome(id2) });
  pauseAfterFailures(draft, task);
}
function cancelOne(draft, id2, reason) {
  const task = openTask(draft.board, id2);
  if (!task) return [];
  closeStage(draft, id2, { outcome: STOPPED });
  if (task.standing === void 0) end(draft, id2, { outcome: "cancelled", ...because(reason) });
  else restore(draft, id2);
  return releaseAskers(draft, id2);
}
function markUndone(draft, id2, receipt, reason) {
  recallGroupOf(draft, draft.task(id2));
  draft.emit({ type: "receipt_stored", id: id2, receipt });
  withdraw(draft, void 0, topics.outcome(id2));
  draft.emit({ type: "task_finished", id: id2, outcome: "cancelled", ...because(reason), undone: true });
  settlePlan(draft, draft.task(id2).plan);
}

// lib/core/commands/final-check.ts
var MOST_SHOWN = 3;
function describe({ command: command2, tasks, later, result, since }) {
  const output = (ended) => envelope("check-output", { task: tasks.at(-1), ended: inEnglish(ended) }, result.output ?? "");
  if (tasks.length === 0)
    return lines(
      `The plan's own check does not pass: ${command2}`,
      output("error" in result ? `not run: ${result.error}` : result.ending)
    );
  if (since && !("error" in result))
    return lines(
      `The project's tests fail: ${command2}`,
      `Suspects: ${listed(later) || "the user's own edits"}.`,
      output(result.ending)
    );
  const passed = `The check of ${listed(tasks)} passed, but`;
  if ("error" in result)
    return lines(`${passed} could not run on the final tree.`, output(`not run: ${result.error}`));
  return lines(
    `${passed} fails on the final tree: ${command2}`,
    later.length > 0 ? `Landed after it: ${listed(later)}.` : "No task landed after it.",
    output(result.ending)
  );
}
function report(failures) {
  const hasVerdict = failures.some(({ result }) => !("error" in result));
  const rest = failures.slice(MOST_SHOWN).flatMap(({ tasks }) => tasks);
  const line = lines(
    hasVerdict ? "The final check failed." : "The final check could not run.",
    ...failures.slice(0, MOST_SHOWN).map(
      (each) => lines(
        each.branch && envelope("changes", { state: "on the branch" }, each.branch),
        describe(each)
      )
    ),
    rest.length > 0 && `Nor did the checks of ${listed(rest)} pass.`
  );
  const advice = hasVerdict ? "continue the task at fault, or take it back with cancel_work and undo." : "Run it yourself, or tell the user that the final tree is not checked.";
  return { line, text: lines(line, advice) };
}
var reportOnEarlier = (failures) => lines(
  ...failures.slice(0, MOST_SHOWN).map(describe),
  `${listed(failures.flatMap(({ tasks }) => tasks))}: earlier work, and no longer proven. Mend that unless it is meant, and tell the user.`
);
var recordOf = ({ command: command2, result }) => ({
  command: command2,
  output: result.output ?? "",
  ..."error" in result ? { ...endingOf(say("end.notRun")), error: result.error } : endingOf(result.ending)
});
function stopFinalChecks(draft) {
  for (const { id: id2 } of plansInFinalCheck(draft.board)) {
    draft.emit({ type: "plan_checked", plan: id2, finalCheck: "stopped" });
    settlePlan(draft, id2);
  }
}
function relabel(draft, plan, { failures, judged = [], tree, isOfFiles }) {
  const before = draft.board.head;
  const failing = new Set(failures.flatMap(({ tasks }) => tasks));
  for (const id2 of before.broken?.filter((each) => judged.includes(each) && !failing.has(each)) ?? []) {
    const task = draft.task(id2);
    draft.emit({ type: "check_broken", id: id2, attempt: task.standing, isMended: true });
    if (statusOf(task) === "failed") draft.emit({ type: "failure_dismissed", id: id2 });
  }
  const verdicts = failures.filter(({ result }) => !("error" in result));
  const inEarnest = new Set(brokenInEarnest(before));
  const byTask = verdicts.toSorted((a, b) => Number(!!a.since) - Number(!!b.since)).flatMap((failure) => failure.tasks.map((id2) => [id2, failure]));
  for (const [id2, failure] of new Map(byTask)) {
    const isSuperseded = failure.isEarlier && !inEarnest.has(id2) || void 0;
    const mark = { failure: recordOf(failure), since: failure.since, isSuperseded };
    draft.emit({ type: "check_broken", id: id2, attempt: draft.task(id2).standing, ...mark });
    restateOutcome(draft, id2);
  }
  const news = verdicts.filter(
    ({ tasks, command: command2 }) => tasks.length > 0 ? tasks.some((id2) => !before.broken?.includes(id2)) : !before.brokenChecks?.includes(command2)
  );
  const ownChecks = verdicts.filter(({ tasks, branch }) => tasks.length === 0 && !branch);
  const isStillBroken = news.length < verdicts.length || draft.board.head.broken?.some((id2) => !judged.includes(id2));
  const suspects = [
    ...isStillBroken && before.suspects || [],
    ...news.flatMap(({ later, tasks }) => tasks.length > 0 ? later : plan.checked ?? [])
  ];
  draft.emit({
    type: "tree_judged",
    tree,
    suspects: [...new Set(suspects)].slice(-LIMITS.watched),
    brokenChecks: isOfFiles ? ownChecks.map(({ command: command2 }) => command2) : before.brokenChecks ?? []
  });
  return news;
}
function endFinalCheck(draft, { id: id2, movedAt }, verdict) {
  const plan = plansInFinalCheck(draft.board).find(
    (each) => each.id === id2 && each.movedAt === movedAt
  );
  if (!plan) return;
  const failures = verdict.failures.filter(({ isEarlier }) => !isEarlier);
  const isOwn2 = ({ tasks }) => tasks.length === 0;
  const verdicts = failures.filter(({ result }) => !("error" in result));
  const shown2 = verdicts.find(isOwn2) ?? verdicts[0] ?? failures.find(isOwn2) ?? failures[0];
  draft.emit({
    type: "plan_checked",
    plan: id2,
    finalCheck: failures.length > 0 ? "failed" : "passed",
    failsOwnCheck: failures.some(isOwn2) || void 0,
    failure: shown2 && recordOf(shown2)
  });
  const earlier = relabel(draft, plan, verdict).filter(({ isEarlier }) => isEarlier);
  const notice = { plan: id2, topic: topics.finalCheck };
  if (earlier.length > 0) post(draft, void 0, { text: reportOnEarlier(earlier), wake: "never" });
  if (failures.length > 0) post(draft, void 0, { ...report(failures), ...notice, wake: "plan" });
  else if (verdict.hasRun && !isTreeBroken(draft.board.head))
    post(draft, void 0, { text: "The final check passed.", wake: "never" });
  settlePlan(draft, id2);
}
function recheckTree(draft, by, why) {
  const name2 = `check:${draft.board.head.revision}`;
  const id2 = by === "user" ? unattendedPlan(name2) : name2;
  draft.emit({
    type: "plan_opened",
    plan: { id: id2, startedAt: draft.now, failed: [], owesCheck: true, ...why }
  });
}

// lib/app/cancel.ts
function canBeBuiltOn(task) {
  if (!isOpen(task)) return statusOf(task) === "done";
  return task.standing !== void 0 && (task.isolated || !unacceptedAttempts(task).some(isRejected));
}
function withDependants(draft, task) {
  const doomed = /* @__PURE__ */ new Set([task]);
  if (!canBeBuiltOn(task)) {
    for (const each of doomed) {
      for (const dependant of dependantsOf(draft.board, each.id)) doomed.add(dependant);
      const members = each.fanOut ? openParts(draft.board, each) : [];
      for (const member of members) if (!canBeBuiltOn(member)) doomed.add(member);
    }
  }
  return [...doomed].filter(isOpen);
}
function targetsOf(draft, id2) {
  if (keyOf(id2) === "all") return openTasks(draft.board).filter((task2) => !task2.owner);
  const task = named(draft, id2);
  const targets = withDependants(draft, task);
  const dismisses = statusOf(task) === "failed" && !task.isDismissed && !task.owner;
  if (dismisses) dismissFailure(draft, task);
  if (targets.length === 0 && !dismisses) {
    throw new Refusal("wrong_state", `${quote(task.id)} is ${statusOf(task)}; nothing to cancel.`);
  }
  if (task.owner && traitsOf(task).isReview) {
    throw new Refusal(
      "not_allowed",
      `${quote(task.id)} is part of a review. Cancel ${quote(task.owner)} instead.`
    );
  }
  return targets;
}
function fateOf(task) {
  if (statusOf(task) === "cancelled") return "cancelled";
  return attemptOf(task).isHelping ? "helped" : "restored";
}
function cancel(draft, id2, by) {
  const targets = targetsOf(draft, id2);
  const isAll = keyOf(id2) === "all";
  const stopsCheck = isAll && plansInFinalCheck(draft.board).length > 0;
  if (targets.length === 0 && !stopsCheck)
    return isAll ? void 0 : coded(`${draft.task(id2).id} stays failed, and counts as dealt with.`);
  const reason = say(by === "user" ? "why.cancelledByUser" : "why.cancelledByParent");
  const released = targets.flatMap((task) => cancelOne(draft, task.id, reason));
  if (isAll) stopFinalChecks(draft);
  const stillOpen = released.filter((helpId) => draft.find(helpId));
  if (by === "user") for (const helpId of stillOpen) raiseAgain(draft, helpId);
  const groups = new Set(targets.map((task) => task.id));
  const ended = targets.filter(({ group }) => !groups.has(group)).map((task) => draft.task(task.id));
  const { cancelled = [], helped = [], restored = [] } = Object.groupBy(ended, fateOf);
  const idsOf = (tasks) => tasks.map((task) => task.id);
  const lapseOf = (task) => gatesLapsed(task) && (by === "user" ? say("did.lapse", task) : gatesLapsed(task));
  return coded(
    cancelled.length > 0 && say("did.cancel", { ids: idsOf(cancelled).join(", ") }),
    helped.length > 0 && say("did.release", { ids: listed(idsOf(helped)) }),
    restored.length > 0 && say("did.restore", { ids: listed(idsOf(restored)) }),
    ...[...helped, ...restored].map(lapseOf),
    stopsCheck && say("did.stopCheck"),
    by === "parent" && stillOpen.length > 0 && `Still open: ${listed(stillOpen)}.`
  );
}

// lib/core/sight.ts
var LOOKER = "looker";
var SPEAKS_OF_IMAGE = /\b(attach(ed|ments?)|screenshots?|mock-?ups?|(the|this|these) (image|picture|photo)s?)\b|附件|附图|截图|图片|设计稿/i;
var NAMES_IMAGE_FILE = /\.(png|jpe?g|webp|gif)\b/i;
var wantsUsersImages = ({ agent, prompt }) => agent === LOOKER || SPEAKS_OF_IMAGE.test(prompt);
var mustSee = ({ agent, prompt, images }) => agent === LOOKER && (images !== void 0 || NAMES_IMAGE_FILE.test(prompt));
var isAboutImages = (brief) => wantsUsersImages(brief) || NAMES_IMAGE_FILE.test(brief.prompt);

// lib/system/paths.ts
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, parse, relative, resolve, sep } from "node:path";
var MOST_LINKS = 40;
function linkTarget(path) {
  try {
    return lstatSync(path).isSymbolicLink() ? readlinkSync(path) : void 0;
  } catch {
    return void 0;
  }
}
function spellingIn(folder, name2) {
  const exists = (each) => !!lstatSync(join(folder, each), { throwIfNoEntry: false });
  const otherCase = name2 === name2.toLowerCase() ? name2.toUpperCase() : name2.toLowerCase();
  try {
    if (otherCase === name2 || !exists(otherCase) || !exists(name2)) return name2;
    const names3 = readdirSync(folder);
    if (names3.includes(name2)) return name2;
    return names3.find((each) => folded(each) === folded(name2)) ?? name2;
  } catch {
    return name2;
  }
}
function physicalPath(base, path) {
  let links = 0;
  const walk = (from, rest) => {
    const { root } = parse(rest);
    let current = root ? resolve(root).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : from;
    for (const segment of rest.slice(root.length).split(sep === "/" ? "/" : /[\\/]/)) {
      const next = join(current, spellingIn(current, segment));
      const target = linkTarget(next);
      current = target !== void 0 && links++ < MOST_LINKS ? walk(current, target) : next;
    }
    return current;
  };
  return walk(base, path);
}
var physical = (path) => physicalPath("/", path);
var slashedPath = (from, to) => relative(from, to).split(sep).join("/");
var withHome = (path) => path.replace(/^~(?=$|[\\/])/, () => homedir());
var usersCache = () => process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
function within(root, path) {
  const inner = slashedPath(root, path) || ".";
  return inner === ".." || inner.startsWith("../") || isAbsolute(inner) ? void 0 : inner;
}
var readingsOf2 = (cwd, path) => [
  physicalPath(cwd, path),
  physicalPath(cwd, resolve(cwd, path))
];
var allWithin = (root, scopes, paths2) => paths2.every((path) => {
  const inner = within(root, path);
  return inner !== void 0 && inScope(scopes, inner);
});
var isAllowed = (root, scopes, path, cwd = root) => allWithin(root, scopes, readingsOf2(cwd, path));
function toScopes(workspace, paths2, fill = (path) => path) {
  const scopes = paths2.flatMap((given) => {
    const path = given.trim().replaceAll("\\", "/").replace(/(^|\/)\*\*(\/\*)?$|(^|\/)\*$/, "$1$3.");
    const refuse4 = (problem) => {
      throw new Refusal("bad_argument", `writes holds ${quote(fill(given))}, which ${problem}.`);
    };
    if (path === "" || new RegExp("\\p{Cc}", "u").test(path)) refuse4("is no path. Name a file or a folder");
    if (/[*?]|\{.*,.*\}/.test(path)) refuse4("is a pattern. Name files or folders");
    const onDisk2 = within(workspace, physicalPath(workspace, fill(path))) ?? refuse4("is outside the workspace. Name paths within it");
    const asGiven = within(workspace, resolve(workspace, fill(path))) ?? onDisk2;
    return folded(asGiven) === folded(onDisk2) ? [onDisk2, asGiven] : onDisk2;
  });
  return [...new Set(scopes)];
}
var isWithin = (folder, path) => (path + sep).startsWith(folder + sep);

// lib/git/branches.ts
import { existsSync as existsSync13, readFileSync as readFileSync7 } from "node:fs";
import { mkdir as mkdir3, mkdtemp as mkdtemp2, rm as rm5 } from "node:fs/promises";
import { join as join14 } from "node:path";

// lib/git/head.ts
import { existsSync as existsSync10, readFileSync as readFileSync6 } from "node:fs";
import { join as join9 } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

// lib/system/entries.ts
import { createHash } from "node:crypto";
import {
  chmodSync,
  createReadStream,
  existsSync,
  lstatSync as lstatSync2,
  mkdirSync,
  readdirSync as readdirSync2,
  readFileSync,
  readlinkSync as readlinkSync2,
  rmdirSync,
  statSync,
  unlinkSync
} from "node:fs";
import { unlink } from "node:fs/promises";

// lib/system/pace.ts
import { setImmediate } from "node:timers/promises";
var SLICE_MS = 8;
var sliceEndsAt = 0;
async function pace() {
  while (performance.now() >= sliceEndsAt) await nextSlice();
}
async function pacedFlatMap(items, work) {
  const results = [];
  for (const item of items) {
    await pace();
    results.push(work(item));
  }
  return results.flat();
}
var pending;
function nextSlice() {
  pending ??= setImmediate().then(() => {
    pending = void 0;
    sliceEndsAt = performance.now() + SLICE_MS;
  });
  return pending;
}

// lib/system/entries.ts
var SMALL_BYTES = 1024 * 1024;
var readable = (path) => Buffer.from(path, "latin1").toString();
var toRaw = (path) => Buffer.from(path).toString("latin1");
var under = (root, path) => Buffer.from(path ? `${toRaw(root)}/${path}` : toRaw(root), "latin1");
var parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
var hasCode = (error, ...codes) => error instanceof Error && "code" in error && codes.includes(String(error.code));
function unlessUnreadable(look) {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP")) return void 0;
    throw error;
  }
}
var textOfFile = (path) => unlessUnreadable(
  () => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, "utf8")
) || "";
var entriesIn = (folder) => unlessUnreadable(() => readdirSync2(folder, { withFileTypes: true })) ?? [];
function entryAt(root, path) {
  try {
    return lstatSync2(under(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return void 0;
    throw error;
  }
}
var namesIn = (root, folder) => readdirSync2(under(root, folder), "latin1");
var signatureOf = ({ size, mtimeMs, ctimeMs, ino }) => `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
var changedAtIn = (signature) => Number(signature.split(":")[2] ?? 0);
function signatureAt(root, path) {
  const entry = entryAt(root, path);
  return entry && signatureOf(entry);
}
var isRealFolder = (root, folder) => folder === "" || isRealFolder(root, parentOf(folder)) && entryAt(root, folder)?.isDirectory() === true;
function fileAt(root, path) {
  const entry = isRealFolder(root, parentOf(path)) ? entryAt(root, path) : void 0;
  return entry?.isFile() || entry?.isSymbolicLink() ? entry : void 0;
}
function makeFolder(root, folder, known2 = /* @__PURE__ */ new Set()) {
  if (folder === "" || known2.has(folder)) return true;
  if (!makeFolder(root, parentOf(folder), known2)) return false;
  const entry = entryAt(root, folder);
  if (!entry) mkdirSync(under(root, folder));
  else if (!entry.isDirectory()) return false;
  known2.add(folder);
  return true;
}
function removeEmptyFolders(root, folder) {
  try {
    for (let each = folder; each !== ""; each = parentOf(each)) rmdirSync(under(root, each));
  } catch {
  }
}
async function removeAll(root, path = "") {
  await pace();
  const entry = entryAt(root, path);
  const target = under(root, path);
  if (entry?.isDirectory()) {
    if ((entry.mode & 448) !== 448) chmodSync(target, 448);
    for (const name2 of namesIn(root, path)) await removeAll(root, path ? `${path}/${name2}` : name2);
    rmdirSync(target);
  } else if (entry && entry.size > SMALL_BYTES) await unlink(target);
  else if (entry) unlinkSync(target);
}
async function blobId(root, path, entry, idLength = 40) {
  const hash9 = createHash(idLength === 40 ? "sha1" : "sha256");
  const target = under(root, path);
  if (entry.isSymbolicLink() || entry.size <= SMALL_BYTES) {
    const bytes = entry.isSymbolicLink() ? readlinkSync2(target, "buffer") : readFileSync(target);
    return hash9.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
  }
  hash9.update(`blob ${entry.size}\0`);
  for await (const chunk of createReadStream(target)) hash9.update(chunk);
  return hash9.digest("hex");
}
var namesAt = (folder) => existsSync(`${folder}/.`) ? readdirSync2(folder) : [];

// lib/system/write-whole.ts
import { randomUUID } from "node:crypto";
import { existsSync as existsSync2, readFileSync as readFileSync2, renameSync, writeFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
var draftOf = (path) => `${path}.${randomUUID()}`;
function writeWhole(path, data, { mode = 384, flush: flush2 } = {}) {
  const draft = draftOf(path);
  writeFileSync(draft, data, { mode, flush: flush2 });
  renameSync(draft, path);
}
async function streamWhole(path, pieces) {
  const draft = draftOf(path);
  await writeFile(draft, pieces, { mode: 384 });
  await rename(draft, path);
}
var contentsOf = (path) => existsSync2(path) ? readFileSync2(path, "latin1") : "";
function writeIfChanged(path, text4) {
  if (!existsSync2(path) || contentsOf(path) !== text4) writeWhole(path, Buffer.from(text4, "latin1"));
}

// lib/git/recent.ts
import { readdirSync as readdirSync3 } from "node:fs";
import { join as join2 } from "node:path";

// lib/git/run.ts
import { statSync as statSync3 } from "node:fs";
import { delimiter } from "node:path";

// lib/system/launcher.ts
import { spawn } from "node:child_process";
import { randomUUID as randomUUID2 } from "node:crypto";
import { once } from "node:events";
import { existsSync as existsSync3 } from "node:fs";
import { Socket } from "node:net";
import { resolve as resolve2 } from "node:path";

// lib/core/abort.ts
function untilAborted(work, signal) {
  const { promise, resolve: resolve15, reject } = Promise.withResolvers();
  const abort = () => reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  work.then(resolve15, reject);
  return promise.finally(() => signal.removeEventListener("abort", abort));
}

// lib/system/launcher.ts
var TooMuchOutput = class extends Error {
};
var NO_FOLDER = 127;
var SHELL_SETTING = /^(SHELLOPTS|BASHOPTS|BASH_FUNC_.*)$/;
var IDLE_MS = 6e4;
var MOST_IDLE = 16;
var MOST_INPUT_BYTES = 16384;
function collect(stream, mostBytes, ending) {
  const { promise, resolve: resolve15, reject } = Promise.withResolvers();
  const chunks = [];
  let [size, latest] = [0, ""];
  const finish = () => resolve15(Buffer.concat(chunks));
  const take = (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    latest = (latest + chunk.subarray(-64).toString("latin1")).slice(-64);
    if (size > mostBytes) reject(new TooMuchOutput());
    else if (ending?.test(latest)) finish();
  };
  stream.on("data", take).on("close", finish);
  return promise.finally(() => stream.off("data", take).off("close", finish));
}
async function started(child) {
  await once(child, "spawn");
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {
  });
  return child;
}
async function launchDirectly(request) {
  const { program, args, cwd, inherited, env, input: input2, signal, mostBytes } = request;
  const options = { cwd, env: { ...inherited, ...env }, windowsHide: true };
  const child = await started(spawn(program, args, options));
  const exit = Promise.all([
    new Promise((exited) => child.on("exit", exited)),
    collect(child.stdout, mostBytes),
    collect(child.stderr, mostBytes)
  ]);
  child.stdin.end(input2);
  try {
    const [code, stdout, stderr] = await untilAborted(exit, signal);
    return { code, stdout, stderr };
  } finally {
    child.kill();
  }
}
function scriptOf({ program, args, cwd, env = {}, input: input2 }, token) {
  const octal = (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const feed2 = input2 && `printf '${input2.toString("latin1").replace(/[^\w ./]/g, octal)}' |`;
  const command2 = [
    `cd -P ${posixWord(resolve2(cwd))} || exit ${NO_FOLDER};`,
    ...Object.entries(env).map(([name2, value]) => `export ${posixWord(`${name2}=${value}`)};`),
    `exec ${[program, ...args].map(posixWord).join(" ")}`
  ].join(" ");
  if (command2.includes("\0")) throw new Error("an argument holds a NUL character");
  const run = feed2 ? `${feed2} (${command2})` : `(${command2}) </dev/null`;
  return `${run}; printf '${token}%03d' $?; printf ${token} >&2
`;
}
var idle = /* @__PURE__ */ new Set();
var Shell = class _Shell {
  inherited;
  #child;
  #expiry;
  constructor(child, inherited) {
    this.inherited = JSON.stringify(inherited);
    this.#child = child.on("exit", () => idle.delete(this));
  }
  static async start(inherited) {
    const variables = Object.entries(inherited).filter(([name2]) => !SHELL_SETTING.test(name2));
    const options = { cwd: "/", env: Object.fromEntries(variables), detached: true };
    return new _Shell(await started(spawn("/bin/sh", options)), inherited);
  }
  /** An idle shell must not keep a headless host from exiting. */
  #hold(how) {
    this.#child[how]();
    for (const stream of this.#child.stdio) if (stream instanceof Socket) stream[how]();
  }
  end() {
    idle.delete(this);
    clearTimeout(this.#expiry);
    const { pid, exitCode, signalCode } = this.#child;
    try {
      if (pid && exitCode === null && signalCode === null) process.kill(-pid);
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
    for (const stream of this.#child.stdio) stream?.destroy();
  }
  #rest() {
    this.#hold("unref");
    this.#expiry = setTimeout(() => this.end(), IDLE_MS).unref();
    idle.add(this);
    if (idle.size > MOST_IDLE) this.end();
  }
  async run(request) {
    idle.delete(this);
    clearTimeout(this.#expiry);
    this.#hold("ref");
    const { stdin, stdout, stderr } = this.#child;
    const token = randomUUID2().replaceAll("-", "");
    const mostBytes = request.mostBytes + token.length + 3;
    try {
      stdin.write(scriptOf(request, token));
      const [output, errors] = await untilAborted(
        Promise.all([
          collect(stdout, mostBytes, new RegExp(`${token}\\d{3}$`)),
          collect(stderr, mostBytes, new RegExp(`${token}$`))
        ]),
        request.signal
      );
      const [outputEnd, errorsEnd] = [output.lastIndexOf(token), errors.lastIndexOf(token)];
      if (outputEnd < 0 || errorsEnd < 0) throw new Error("the shell that ran it was killed");
      const code = Number(output.subarray(outputEnd + token.length).toString());
      if (code === NO_FOLDER && !existsSync3(request.cwd))
        throw Object.assign(new Error(String(errors)), { code: "ENOENT" });
      this.#rest();
      return { code, stdout: output.subarray(0, outputEnd), stderr: errors.subarray(0, errorsEnd) };
    } catch (error) {
      this.end();
      throw error;
    }
  }
};
async function launch(request) {
  const { inherited, input: input2, signal, mayTakeLong } = request;
  signal.throwIfAborted();
  if (process.platform !== "linux" || mayTakeLong || (input2?.length ?? 0) > MOST_INPUT_BYTES)
    return launchDirectly(request);
  const wanted = JSON.stringify(inherited);
  const shell = idle.values().find((each) => each.inherited === wanted);
  return (shell ?? await Shell.start(inherited)).run(request);
}
function endIdleShells() {
  for (const shell of idle) shell.end();
}

// lib/system/programs.ts
import { statSync as statSync2 } from "node:fs";
import { posix, win32 } from "node:path";

// lib/system/forge-variables.ts
import { closeSync, openSync, readFileSync as readFileSync3, writeSync } from "node:fs";
var isForgeVariable = (name2) => /^SISYPHUS_FORGE_(TOKEN|SECRET)$/i.test(name2);
var KEPT = /* @__PURE__ */ Symbol.for("dsh-sisyphus.forge-variables");
var holder = process;
var forgeVariables = () => ({
  ...holder[KEPT],
  ...Object.fromEntries(Object.entries(process.env).filter(([name2]) => isForgeVariable(name2)))
});
var hasForgeVariables = () => Object.keys(forgeVariables()).length > 0;
var ENVIRONMENT_START = 47;
function wipeFirstEnvironment() {
  const entries = readFileSync3("/proc/self/environ", "latin1").matchAll(/([^\0=]*)[^\0]*/g);
  const stat4 = readFileSync3("/proc/self/stat", "latin1");
  const start = Number(stat4.slice(stat4.lastIndexOf(")") + 2).split(" ")[ENVIRONMENT_START]);
  for (const { 0: entry, 1: name2 = "", index } of entries) {
    if (!isForgeVariable(name2)) continue;
    if (!start || !Number.isSafeInteger(start)) throw new Error("its place in memory is unknown");
    const memory = openSync("/proc/self/mem", "r+");
    try {
      writeSync(memory, Buffer.alloc(entry.length), 0, entry.length, start + index);
    } finally {
      closeSync(memory);
    }
  }
}
function withdrawForgeVariables() {
  const names3 = Object.keys(process.env).filter(isForgeVariable);
  if (names3.length === 0) return;
  holder[KEPT] = forgeVariables();
  for (const name2 of names3) delete process.env[name2];
  if (process.platform === "linux") wipeFirstEnvironment();
}

// lib/system/secrets.ts
import { existsSync as existsSync4 } from "node:fs";
import { isAbsolute as isAbsolute2 } from "node:path";
var isSecretName = (name2) => /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(name2) && !/^GIT_CONFIG_KEY_\d+$/.test(name2);
var HOLDS_SECRET = /(key|token|secrets?|pass(word|wd|phrase)|credentials?|(^|_)(pass|pw|pat|auth|authorization|dsn|salt|cookie|webhook)|_pwd)(_|\d*$)/;
var DESCRIBES_SECRET = /_(path|file|dir|sock|name|id|type|user|username|host|port|domain|origin|url|uri|endpoint|callback|header|enabled|mode|provider|algorithm|issuer|audience|length|size|limit|rounds|(ttl|timeout|lifetime|age|expir[a-z]+)(_(in|ms|s|secs?|seconds|minutes|hours|days))?)$|^git_config_key_|(^|_)(public|cache|sort|partition)_key/;
var KNOWN_TOKEN = /(?<![\w-])(gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z\d]{36})|xox[a-z]-|sk-|[sr]k_live_|AKIA|AIza|eyJ[\w-]+\.)[\w.-]{16,}/g;
var LOGIN_IN_URL = /:\/\/([^\s/:"[]*)(?::([^\s/]+|(?!\d+[/?#]|\$)[^\s@"]{1,200}))?@/g;
var PARAMETERS = [
  /[?&]([\w.-]+)=(?=([^\s&#"']+))/g,
  /; *([\w.-]+) *= *(?=([^\r\n;"'{]+))/g,
  /(?<=[^\s;] )([\w.-]+)=(?=([^\s"']{1,2000}))/g,
  /(?<=^|[\s"'=])([\w.-]+)=(?=([^\s;"'{]{1,2000}))/g,
  /(?<![\w.-])([\w.-]+) *= *(?=(?:'([^'\n]+)'|\{([^}\n]{1,200})\}|\\?"([^"\n]+?)\\?"))/g
];
var CODE = /^(\$\(|`)|[([]$/;
var SECRET_PARAMETER = /^(pwd|sig|signature)$/i;
var PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^-]|-(?!----))+/g;
var NO_VALUE = /^(|true|false|null|none|yes|no|on|off|[01]|\$\{?\w+\}?)$/i;
function holdsSecret(name2, value) {
  const words = name2.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_").toLowerCase().replace(/(?<=webhook)_url$/, "");
  if (!HOLDS_SECRET.test(words) || DESCRIBES_SECRET.test(words)) return false;
  return !NO_VALUE.test(value) && !(isAbsolute2(value) && existsSync4(value));
}
var literally = (text4) => text4.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
var WORD = /^(?!.*[^aeiouy]{5})[a-z]{1,15}$|^[a-z]\d{1,2}$/i;
var CAMEL_CASE = /^[A-Z]?[a-z]{2,}([A-Z][a-z]{2,}|Id|At)+$/;
var APP_PASSWORD = /^([a-z]{4}[ -]){3}[a-z]{4}$/;
var AMOUNT = /^\d{1,15}(\.\d{1,3})?$|^(\d{1,9} ?(ms|[smhdwy]|(sec|second|min|minute|hour|day)s?))+$/;
var URL_OR_PATH = /^[a-z][\w+:-]*:\/\/[^\s/@?]*([/?][^\s@]*)?$|^((?:[~.]{0,2}|[A-Za-z]:|[\w.-]+(?=.*\.[a-z]+$))[/\\][\w./\\-]*)$/;
function isWord(text4) {
  if (CAMEL_CASE.test(text4)) return text4.split(/(?=[A-Z])/).every((word3) => WORD.test(word3));
  return WORD.test(text4) && !/.[A-Z].*[a-z]|[a-z][A-Z]/.test(text4);
}
function isPlain(value) {
  if (value.length <= 5 || AMOUNT.test(value)) return true;
  const address = URL_OR_PATH.exec(value);
  if (address) {
    const parts = (address[1] ?? address[2] ?? "").split(/[\W_]/);
    return parts.every((part) => part.length < 8 || isWord(part));
  }
  return !APP_PASSWORD.test(value) && (value.match(/[^ _.,:/-]+/g) ?? []).every(isWord);
}
var secret = (value, place) => isPlain(value) ? { value, onlyAfter: place } : { value };
var afterName = (name2) => `${literally(name2)}[ \\t"'\\\\]{0,4}[=:]>?[ \\t"'{\\\\]{0,4}`;
function secretsByShape(text4) {
  const logins = [...text4.matchAll(LOGIN_IN_URL)].flatMap(([, user = "", password]) => {
    if (password)
      return NO_VALUE.test(password) ? [] : secret(password, `://${literally(user)}:(?=\\S+@)`);
    return user.length >= 20 ? { value: user } : [];
  });
  const parameters = PARAMETERS.flatMap((pattern) => [...text4.matchAll(pattern)]).flatMap(
    ([, name2 = "", ...values]) => {
      const value = values.join("").trim();
      if (CODE.test(value)) return [];
      const isSecret = SECRET_PARAMETER.test(name2) && !NO_VALUE.test(value);
      return isSecret ? secret(value, afterName(name2)) : secretsByName(name2, value);
    }
  );
  const keyLines = (text4.match(PRIVATE_KEY) ?? []).flatMap(
    (key) => key.replaceAll("\\n", "\n").match(/[\w+/=]{16,}/g) ?? []
  );
  return [
    ...logins,
    ...parameters,
    ...[...text4.match(KNOWN_TOKEN) ?? [], ...keyLines].map((value) => ({ value }))
  ];
}
var SOUNDS_SECRET = /pass|pwd|headervalue|^master$|(?<![a-z])(pat|pw|auth|login|dsn)(?![a-z])/i;
var withoutSecretIn = (name2, value) => (isSecretName(name2) || SOUNDS_SECRET.test(name2)) && !/^\s*(true|false|\$\{.*\})?\s*$/.test(value) ? "withheld" : secretsByShape(value).reduce((rest, each) => rest.replaceAll(each.value, "withheld"), value);
function secretsByName(name2, value) {
  if (!holdsSecret(name2, value.trim())) return [];
  const parts = value.split("\n").map((line) => line.trim());
  return parts.filter(Boolean).map((part) => secret(part, afterName(name2)));
}
var SETTING = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s{[].*))/g;
var PASSWORD = /(?<=<(?:password|passphrase)>)[^<]+|(?<=\blogin\s{1,20}\S{1,200}\s{1,20}password[ \t])\S+/g;
function secretsInSettings(text4) {
  const named2 = [...text4.matchAll(SETTING)].flatMap(
    ([, name2 = "", double, single, bare = ""]) => secretsByName(name2, double ?? single ?? bare.replace(/\s+#.*/, ""))
  );
  const whole2 = /^[\w+/=-]{16,}$/.test(text4.trim()) && !/=./.test(text4.trim().replace(/=+$/, ""));
  const passwords = (text4.match(PASSWORD) ?? []).flatMap(
    (value) => secretsByName("password", value)
  );
  return [
    ...named2,
    ...passwords,
    ...secretsByShape(text4),
    ...whole2 ? [{ value: text4.trim() }] : []
  ];
}

// lib/system/programs.ts
function absoluteFolders(searchPath = "", platform = process.platform) {
  if (platform !== "win32") return searchPath.split(":").filter((each) => posix.isAbsolute(each));
  return (searchPath.match(/("[^"]*"|[^;])+/g) ?? []).map((each) => each.replaceAll('"', "")).filter((each) => /^([a-z]:[\\/]|[\\/]{2})/i.test(each));
}
function placesOf(name2, searchPath, platform = process.platform) {
  return absoluteFolders(searchPath, platform).flatMap(
    (folder) => platform === "win32" ? [".com", ".exe"].map((extension) => win32.join(folder, name2 + extension)) : posix.join(folder, name2)
  );
}
function isProgram(path) {
  try {
    const entry = statSync2(path, { throwIfNoEntry: false });
    return !!entry?.isFile() && (process.platform === "win32" || (entry.mode & 73) !== 0);
  } catch {
    return false;
  }
}
var isOnPath = (name2, searchPath = process.env.PATH) => placesOf(name2, searchPath).some(isProgram);
function programPath(name2) {
  const path = placesOf(name2, process.env.PATH).find(isProgram);
  if (path) return path;
  throw Object.assign(new Error(`${name2} is not on the PATH`), { code: "ENOENT" });
}
var inheritedEnvironment = () => Object.fromEntries(Object.entries(process.env).filter(([name2]) => !isForgeVariable(name2)));
var withheldVariables = () => Object.keys(inheritedEnvironment()).filter(isSecretName);

// lib/git/config-hooks.ts
var FIRST_WITH_CONFIG_HOOKS = [2, 54];
var HOOKLESS = /^(version|var|config|rev-(parse|list)|cat-file|ls-(files|tree)|diff-tree|hash-object|commit-tree|merge-(base|tree)|check-(attr|ignore)|for-each-ref|log)$/;
var mayStartHooks = (command2 = "") => !HOOKLESS.test(command2);
var LIST_HOOKS = ["config", "-z", "--name-only", "--get-regexp", "^hook\\..*\\.event$"];
var EVENTS = ["reference-transaction", "post-index-change", "post-checkout"];
var HOOKS_OFF = { SISYPHUS_HOOK_ENABLED: "false" };
function switchingOff(keys) {
  if (keys.some((key) => key.includes("\uFFFD")))
    throw new Error("a hook's name in git's config is not UTF-8. Rename it");
  const hooks = keys.map((key) => key.replace(/\.event$/, ""));
  return [.../* @__PURE__ */ new Set([...hooks, ...EVENTS.map((event) => `hook.${event}`)])].map(
    (hook) => `--config-env=${hook}.enabled=SISYPHUS_HOOK_ENABLED`
  );
}

// lib/git/run.ts
var MOST_OUTPUT_MB = 64;
var TIMEOUT_SECONDS = 600;
var REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/;
var NO_FILE = "/dev/null";
var FIXED_CONFIG = {
  "core.fsmonitor": "false",
  "core.hooksPath": NO_FILE,
  // A checkout lies deeper than the project, and Git for Windows would stop at 260 characters.
  "core.longpaths": "true",
  "core.quotePath": "false"
};
function gitEnvironment() {
  const inherited = Object.entries(inheritedEnvironment()).filter(
    ([name2]) => !REPOSITORY_VARIABLE.test(name2)
  );
  return {
    ...Object.fromEntries(inherited),
    // Of `PATH` and Windows's `Path`, Node passes on the first.
    PATH: absoluteFolders(process.env.PATH).join(delimiter),
    LC_ALL: "C",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    // In a partial clone a mere look-up can fetch, through a program that the config names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: ""
  };
}
function causeOf(error, mostOutputMb) {
  if (error instanceof TooMuchOutput) return `its output is over the limit of ${mostOutputMb} MB`;
  if (hasCode(error, "ENOENT")) return "git is not on the PATH, or the folder is gone";
  return messageOf(error);
}
function isOlder(version, [major, minor]) {
  const [ownMajor = 0, ownMinor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return (ownMajor - major || ownMinor - minor) < 0;
}
var versions = /* @__PURE__ */ new Map();
async function hasConfigHooks(cwd) {
  const file = signatureOf(statSync3(programPath("git")));
  const version = versions.get(file) ?? await gitText(["version"], { cwd });
  versions.set(file, version);
  return !isOlder(version, FIRST_WITH_CONFIG_HOOKS);
}
async function withoutHooks({ cwd, env, config }) {
  if (!await hasConfigHooks(cwd)) return [];
  return switchingOff(splitZ(await git(LIST_HOOKS, { cwd, env, config, tolerate: [1] })));
}
async function git(args, options) {
  const { cwd, env, signal, input: input2, tolerate = [], mostOutputMb = MOST_OUTPUT_MB } = options;
  const settings = Object.entries({ ...options.config, ...FIXED_CONFIG });
  const program = programPath("git");
  const stop = new AbortController();
  const giveUp = () => stop.abort(new Error(`it took over ${TIMEOUT_SECONDS} s`));
  const timer = setTimeout(giveUp, TIMEOUT_SECONDS * 1e3);
  try {
    const switches = mayStartHooks(args[0]) ? await withoutHooks(options) : [];
    const { code, stdout, stderr } = await launch({
      program,
      args: [
        ...settings.flatMap(([key, value]) => ["-c", `${key}=${value}`]),
        ...switches,
        ...args
      ],
      cwd,
      inherited: gitEnvironment(),
      env: switches.length > 0 ? { ...env, ...HOOKS_OFF } : env,
      input: input2,
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      mayTakeLong: signal !== void 0,
      mostBytes: mostOutputMb * 1024 * 1024
    });
    if (code === 0 || code !== null && tolerate.includes(code)) return stdout;
    throw new Error(stderr.toString().trim() || (code ? `exit code ${code}` : "it was killed"));
  } catch (error) {
    throw new Error(`git ${args[0]} failed: ${causeOf(error, mostOutputMb)}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
var gitText = async (args, options) => (await git(args, options)).toString().replace(/\n$/, "");
var splitZ = (output, encoding = "utf8") => output.toString(encoding).split("\0").filter(Boolean);
async function commitOf(name2, options) {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name2}^{commit}`];
  const answer = await gitText(args, { ...options, tolerate: [1] });
  return /^[0-9a-f]+$/.test(answer) ? answer : void 0;
}

// lib/git/recent.ts
var KEPT_MS = 1e4;
var MOST_KEPT_BYTES = 1e5;
var TICK_MS = 2e3;
var answers = /* @__PURE__ */ new Map();
function shared(key, args, options) {
  const known2 = answers.get(key);
  if (known2) return known2;
  const answer = git(args, options);
  const forget = () => void answers.delete(key);
  answers.set(key, answer);
  answer.then(
    ({ length }) => length > MOST_KEPT_BYTES ? forget() : setTimeout(forget, KEPT_MS).unref(),
    forget
  );
  return answer;
}
function gitOnObjects(args, { signal: _, ...options }) {
  const { GIT_INDEX_FILE: __, GIT_WORK_TREE: ___, ...env } = options.env ?? {};
  return shared(JSON.stringify([env.GIT_DIR ?? options.cwd, env, args]), args, options);
}
function foldersFrom(path) {
  try {
    const inner = readdirSync3(path, { withFileTypes: true }).filter((each) => each.isDirectory());
    return [path, ...inner.flatMap(({ name: name2 }) => foldersFrom(join2(path, name2)))];
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return [path];
    throw error;
  }
}
function forEachRef({ root: cwd, commonDirectory }, options, kinds) {
  const args = ["for-each-ref", ...options, ...kinds];
  const sources = ["packed-refs", "reftable", ...kinds].flatMap((name2) => foldersFrom(join2(commonDirectory, name2))).map((path) => signatureAt(path, "") ?? "");
  const isSettled = sources.every((each) => changedAtIn(each) < Date.now() - TICK_MS);
  return isSettled ? shared(JSON.stringify([cwd, args, sources]), args, { cwd }) : git(args, { cwd });
}

// lib/git/snapshots/forced.ts
import { existsSync as existsSync9, readFileSync as readFileSync5 } from "node:fs";
import { join as join8, resolve as resolve5 } from "node:path";

// lib/git/trees.ts
import { randomUUID as randomUUID4 } from "node:crypto";
import { existsSync as existsSync7, utimesSync } from "node:fs";
import { copyFile, mkdir as mkdir2, rm as rm2, stat, utimes as utimes2 } from "node:fs/promises";
import { join as join6, resolve as resolve4 } from "node:path";

// lib/git/letter-case.ts
import { existsSync as existsSync5 } from "node:fs";
import { join as join3 } from "node:path";
var keyOf2 = (path) => folded(readable(path));
function isListed(root, path) {
  const names3 = path.split("/");
  const plain = (name2) => readable(name2).normalize();
  return names3.every(
    (name2, depth) => namesIn(root, names3.slice(0, depth).join("/")).some((each) => plain(each) === plain(name2))
  );
}
var Removals = class {
  #root;
  #signatures = /* @__PURE__ */ new Map();
  constructor(root) {
    this.#root = root;
  }
  add(path) {
    this.#signatures.set(keyOf2(path), signatureAt(this.#root, path));
  }
  /** Whether the file that is found at the path is one of them, under another spelling. */
  include(path) {
    const removed = this.#signatures.get(keyOf2(path));
    const found = removed && signatureAt(this.#root, path);
    return !!found && (found === removed || !isListed(this.#root, path));
  }
};
function namesakesIn(paths2) {
  const seen = /* @__PURE__ */ new Map();
  for (const path of paths2) {
    const earlier = seen.get(keyOf2(path));
    if (earlier) return [earlier, path];
    seen.set(keyOf2(path), path);
  }
  return void 0;
}
async function respelled(folder, listOthers3) {
  const [fresh, outdated] = [[], []];
  if (folder.config?.["core.ignorecase"] !== "true" && !existsSync5(join3(folder.cwd, ".GIT")))
    return { fresh, outdated };
  const exactly = { ...folder, config: { ...folder.config, "core.ignorecase": "false" } };
  const others = splitZ(await git(listOthers3, exactly), "latin1");
  if (others.length === 0) return { fresh, outdated };
  const held = splitZ(await git(["ls-files", "-z", "--cached"], folder), "latin1");
  const known2 = new Map(held.map((path) => [keyOf2(path), path]));
  for (const path of others) {
    const earlier = known2.get(keyOf2(path));
    if (!earlier) continue;
    fresh.push(path);
    const signature = signatureAt(folder.cwd, earlier);
    if (signature && (signature === signatureAt(folder.cwd, path) || !isListed(folder.cwd, earlier)))
      outdated.push(earlier);
  }
  return { fresh, outdated };
}

// lib/git/snapshots/shadow.ts
import { hash, randomUUID as randomUUID3 } from "node:crypto";
import { createReadStream as createReadStream2, existsSync as existsSync6 } from "node:fs";
import { mkdir, rename as rename2, rm, utimes, writeFile as writeFile2 } from "node:fs/promises";
import { dirname, join as join5, resolve as resolve3 } from "node:path";

// lib/system/known-secrets.ts
import { readdirSync as readdirSync4, readFileSync as readFileSync4, statSync as statSync4 } from "node:fs";
import { join as join4 } from "node:path";
var CUT = "[secret]";
var MOST_FILE_BYTES = 1e5;
var IS_RANDOM = /^(?=.*\d)(?=.*[a-z])[^\s()]{10,}$/i;
var OF_SECRETS = /(^|\/)(\.env[^/]*|[^/]+\.(env|pem|key|tfvars)|\.(npmrc|pypirc|dev\.vars|git-credentials)|\.?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt))?|\.?secrets?\/[^/]+)$/i;
var EXAMPLE = /\.(example|sample|template|dist)$/i;
var isFileOfSecrets = (path) => OF_SECRETS.test(path) && !EXAMPLE.test(path);
var isFileOfSettings = (path) => /\.(json|ya?ml|toml|ini|conf|cfg|properties|sh)$|(settings|config)[^/]*\.(py|php|[cm]?js)$/i.test(
  path
);
var known = /* @__PURE__ */ new Map();
var read = /* @__PURE__ */ new Map();
var unmistakable = /* @__PURE__ */ new Set();
var anyKnown;
function spellingsOf(value) {
  const decoded = value.replace(
    /%([2-7][\da-f])/gi,
    (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))
  );
  const encoded = encodeURIComponent(value.toWellFormed());
  return [value, JSON.stringify(value).slice(1, -1), encoded, decoded];
}
function learn(secrets) {
  for (const { value, onlyAfter } of secrets)
    for (const spelling of spellingsOf(value)) {
      const text4 = literally(spelling);
      const pattern = onlyAfter ? `(?=${text4})(?<=${onlyAfter})${text4}(?!\\w)` : text4;
      if (!known.has(pattern)) anyKnown = void 0;
      known.set(pattern, spelling.length);
      if (!onlyAfter) unmistakable.add(spelling);
    }
}
function learnVariables(env) {
  for (const [name2, value = ""] of Object.entries(env))
    learn([...secretsByName(name2, value), ...secretsByShape(value)]);
}
var readingOf = (path) => unlessUnreadable(() => {
  const entry = statSync4(path, { throwIfNoEntry: false });
  if (!entry?.isFile() || entry.size > MOST_FILE_BYTES) return void 0;
  const signature = signatureOf(entry);
  if (read.get(path)?.signature !== signature)
    read.set(path, { signature, secrets: secretsInSettings(readFileSync4(path, "utf8")) });
  return read.get(path);
});
var hasSecrets = (path) => !!readingOf(path)?.secrets.length;
var hasRandomSecret = (path) => !!readingOf(path)?.secrets.some(({ value, onlyAfter }) => !onlyAfter && IS_RANDOM.test(value));
function withoutItsSecrets(text4) {
  const anywhere = secretsInSettings(text4).filter(({ onlyAfter }) => !onlyAfter);
  const cut = (line) => [...secretsInSettings(line), ...anywhere].reduce(
    (rest, { value }) => rest.replaceAll(value, "withheld"),
    line
  );
  return text4.split("\n").map(cut).join("\n");
}
function learnFile(path) {
  const reading = readingOf(path);
  if (!reading) return false;
  if (!reading.isLearnt) learn(reading.secrets);
  reading.isLearnt = true;
  return reading.secrets.length > 0;
}
function learnFolder(folder) {
  unlessUnreadable(() => {
    for (const name2 of readdirSync4(folder).filter(isFileOfSecrets)) learnFile(join4(folder, name2));
  });
}
var unmistakableSecrets = () => [...unmistakable];
var BESIDE_DOTS = /(?<![\w+/-])[\w+/-]{8,200}(?=\.\.\.|…)|(?<=\.\.\.|…)[\w+/-]{8,200}/g;
var cutFragment = (text4) => unmistakable.values().some((value) => value.startsWith(text4) || value.endsWith(text4)) ? CUT : text4;
function cutSecrets(text4) {
  if (known.size === 0) return text4;
  anyKnown ??= new RegExp(
    [...known].sort(([, a], [, b]) => b - a).map(([pattern]) => pattern).join("|"),
    "g"
  );
  const cut = text4.replace(anyKnown, CUT);
  return /\.\.\.|…/.test(cut) ? cut.replace(BESIDE_DOTS, cutFragment) : cut;
}

// lib/git/settings.ts
var WITHHELD = /^(core\.(?!hookspath$)|remote\.(?!.*\.(url|fetch)$)|(extensions|include|includeif|index|feature|gc|maintenance|credential|http|url|sendemail|imap|alias|hook)\.)/;
var NAMES_REFS = /^(remote|branch)\..*\.(url|fetch|remote|merge)$/;
var LOGIN_IN_URL2 = /(?<=^https?:\/\/)([^/:]*:(?!\d+\/).*|[^/]*)@|(?<=:\/\/[^/:]*):[^/]*(?=@)|(?<=^https?:.*)[?#].*/gi;
var OPAQUE = /(?=[a-z]*\d)[a-z\d]{20}|\b(bearer|basic) \S|\S -/i;
async function listSettings(cwd) {
  const fields = splitZ(await git(["config", "-z", "--list", "--show-scope"], { cwd }));
  return fields.flatMap((scope, at) => {
    const [, key, value] = /^([^\n]*)(?:\n(.*))?$/s.exec(fields[at + 1] ?? "") ?? [];
    return at % 2 === 0 && key ? [{ scope, key, value }] : [];
  });
}
function looksSecret(name2, key, value) {
  const text4 = `${key} ${value}`;
  return isSecretName(name2) || OPAQUE.test(text4) || cutSecrets(text4) !== text4 || [...secretsByName(name2, value), ...secretsByShape(text4)].length > 0;
}
var quoted = (text4) => `"${text4.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
function sectionOf({ key, value }) {
  const [, section2, subsection, name2] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
  const open2 = value?.replace(LOGIN_IN_URL2, "");
  if (!name2 || !NAMES_REFS.test(key) && looksSecret(`${section2}.${name2}`, key, open2 ?? ""))
    return "";
  const header = subsection === void 0 ? section2 : `${section2} ${quoted(subsection)}`;
  const push = section2 === "remote" && name2 === "url" ? `	pushurl = ${NO_FILE}
` : "";
  return `[${header}]
	${open2 === void 0 ? name2 : `${name2} = ${quoted(open2)}`}
${push}`;
}
var openSettings = (settings) => settings.filter(({ scope, key }) => ["local", "worktree"].includes(scope) && !WITHHELD.test(key)).map(sectionOf).join("");

// lib/git/snapshots/shadow.ts
var INERT_SETTINGS = /^core\.(filemode|autocrlf|eol|symlinks|ignorecase|precomposeunicode|excludesfile)$/;
var HISTORY = "GIT_ALTERNATE_OBJECT_DIRECTORIES";
var HAS_BORROWED = "has-borrowed";
var ONCE_IGNORED = "once-ignored";
var SUBMODULE = "160000";
function repositoryRoot(directory) {
  if (existsSync6(join5(directory, ".git"))) return directory;
  const above = dirname(directory);
  return above === directory ? void 0 : repositoryRoot(above);
}
function foldersAbove(path) {
  const segments = path.split("/").slice(0, -1);
  return [
    ...segments.map((_, index) => `${segments.slice(0, index + 1).join("/")}/`).reverse(),
    ""
  ];
}
async function create(directory, format) {
  const draft = `${directory}-${randomUUID3()}`;
  try {
    await mkdir(join5(draft, "info"), { recursive: true, mode: 448 });
    const init = ["init", "--quiet", "--bare", "--template=", "--shared=0600"];
    const env = { GIT_DEFAULT_REF_FORMAT: "files" };
    await git([...init, `--object-format=${format}`], { cwd: draft, env });
    await rename2(draft, directory);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync6(directory)) throw error;
  }
}
var mirror = (source, target) => existsSync6(source) ? streamWhole(target, createReadStream2(source)) : rm(target, { force: true });
var inertAmong = (settings) => Object.fromEntries(
  settings.flatMap(({ key, value = "true" }) => INERT_SETTINGS.test(key) ? [[key, value]] : [])
);
async function stopBorrowing(directory) {
  const alternates = join5(directory, "objects/info/alternates");
  if (!existsSync6(alternates)) return;
  await writeFile2(join5(directory, HAS_BORROWED), "");
  await rm(alternates, { force: true });
}
async function openShadow(home, root) {
  const query = ["rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-object-format"];
  const [answer, listed2] = await Promise.all([gitText(query, { cwd: root }), listSettings(root)]);
  const [gitDirectory = "", common2 = "", format = ""] = answer.split("\n");
  const shared2 = resolve3(root, common2);
  const name2 = hash("sha256", [root, shared2, format].join("\0"));
  const directory = join5(home, name2.slice(0, 24));
  if (!existsSync6(directory)) await create(directory, format);
  await stopBorrowing(directory);
  await mirror(join5(shared2, "shallow"), join5(directory, "shallow"));
  const patterns = [join5(shared2, "info/exclude"), join5(directory, ONCE_IGNORED)].map(contentsOf);
  writeIfChanged(join5(directory, "info/exclude"), patterns.join("\n"));
  const attributes = `${contentsOf(join5(shared2, "info/attributes"))}
* !diff
`;
  writeIfChanged(join5(directory, "info/attributes"), attributes);
  await utimes(directory, /* @__PURE__ */ new Date(), /* @__PURE__ */ new Date());
  const options = {
    cwd: root,
    // In quotes, since a colon would split the path.
    env: {
      GIT_DIR: directory,
      GIT_WORK_TREE: root,
      [HISTORY]: JSON.stringify(join5(shared2, "objects"))
    },
    config: { ...inertAmong(listed2), "core.safecrlf": "false", "core.splitIndex": "false" }
  };
  return {
    root,
    gitDirectory,
    commonDirectory: shared2,
    directory,
    options,
    settings: openSettings(listed2)
  };
}
var ALWAYS_IGNORED = [
  "node_modules/",
  ".pnpm-store/",
  ".venv/",
  "venv/",
  "__pycache__/",
  ".pytest_cache/"
];

// lib/git/trees.ts
var RAW_ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";
var SEED = ".dsh-sisyphus-seed";
var TRIES = 3;
var CLOCK_LAG_MS = 20;
var withoutHistory = (options) => ({
  ...options,
  env: { ...options.env, [HISTORY]: "" }
});
var withHistory = (raw, { options }) => ({
  ...raw,
  env: { ...raw.env, [HISTORY]: options.env?.[HISTORY] ?? "" }
});
async function openRaw({ directory, options }) {
  const raw = join6(directory, "raw");
  await mkdir2(join6(raw, "refs"), { recursive: true, mode: 448 });
  await mkdir2(join6(raw, "info"), { recursive: true, mode: 448 });
  const read3 = (name2) => contentsOf(join6(directory, name2));
  const files = {
    HEAD: read3("HEAD"),
    config: read3("config"),
    "info/attributes": RAW_ATTRIBUTES,
    "info/exclude": [read3("info/exclude"), ...ALWAYS_IGNORED, ""].join("\n")
  };
  for (const [name2, text4] of Object.entries(files)) writeIfChanged(join6(raw, name2), text4);
  const { env } = existsSync7(join6(directory, HAS_BORROWED)) ? options : withoutHistory(options);
  return {
    ...options,
    env: { ...env, GIT_DIR: raw, GIT_OBJECT_DIRECTORY: join6(directory, "objects") },
    config: {
      ...options.config,
      "core.autocrlf": "false",
      "core.compression": "0",
      // After a power cut, an object that was not flushed would be there, but empty.
      "core.fsync": "loose-object",
      "core.fsyncMethod": "batch",
      "core.ignoreStat": "false",
      "core.sparseCheckout": "false",
      "core.untrackedCache": "false",
      "submodule.recurse": "false",
      "color.grep": "never",
      "checkout.workers": "0",
      // Git would otherwise skip a name such as `git~1`, which means `.git` only on Windows.
      "core.protectNTFS": String(process.platform === "win32" || !!process.env.WSL_DISTRO_NAME),
      // Above this size git would write a pack, which cannot be pruned file by file.
      "core.bigFileThreshold": "1024g"
    }
  };
}
var folderAt = (raw, root, index) => ({
  ...raw,
  index,
  cwd: root,
  env: { ...raw.env, GIT_WORK_TREE: root, GIT_INDEX_FILE: index }
});
var pathsFrom = async (args, options) => splitZ(await git(args, options), "latin1");
var isWhole = async (raw, tree) => git(["rev-list", "--quiet", "--objects", tree], raw).then(
  () => true,
  () => false
);
var pathsInTree = (raw, tree) => pathsFrom(["ls-tree", "-r", "-z", "--name-only", tree], raw);
var feed = (args, records, options) => records.length === 0 ? Promise.resolve() : git(args, { ...options, input: Buffer.from(`${records.join("\0")}\0`, "latin1") });
var addToIndex = (paths2, folder) => feed(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], paths2, folder);
var dropFromIndex = (paths2, folder) => feed(["update-index", "--force-remove", "-z", "--stdin"], paths2, folder);
var skipInIndex = (paths2, folder) => feed(["update-index", "--skip-worktree", "-z", "--stdin"], paths2, folder);
var writeFromIndex = (paths2, folder) => feed(["checkout-index", "--force", "--index", "-z", "--stdin"], paths2, folder);
var setInIndex = (entries, options) => feed(
  ["update-index", "-z", "--index-info"],
  entries.map(({ mode, id: id2, path }) => `${mode} ${id2}	${path}`),
  options
);
async function untrackedFiles(folder, list2) {
  const seeds = /* @__PURE__ */ new Set();
  for (; ; ) {
    const others = await pathsFrom(list2, folder);
    const nested = others.filter((path) => path.endsWith("/") && !seeds.has(path + SEED));
    if (nested.length === 0) {
      await dropFromIndex([...seeds], folder);
      return others.filter((path) => !path.endsWith("/"));
    }
    const id2 = await gitText(["hash-object", "--stdin"], folder);
    for (const path of nested) seeds.add(path + SEED);
    await setInIndex(
      nested.map((path) => ({ mode: "100644", id: id2, path: path + SEED })),
      folder
    );
  }
}
async function touchedIn(folder) {
  const list2 = ["diff-files", "-z", "--name-status", "--ignore-submodules=all"];
  const fields = await pathsFrom(list2, folder);
  const having = (isWanted) => fields.filter((_, index) => index % 2 === 1 && isWanted(fields[index - 1]));
  return { edited: having((status) => status !== "D"), gone: having((status) => status === "D") };
}
async function updateOnce(folder, { within: within2 = ".", omit }) {
  const began = new Date(Date.now() - CLOCK_LAG_MS);
  const listOthers3 = ["ls-files", "-z", "--others", "--exclude-standard", "--", within2];
  const [touched, added] = await Promise.all([
    touchedIn(folder),
    untrackedFiles(folder, listOthers3)
  ]);
  const { fresh, outdated } = await respelled(folder, listOthers3);
  const gone = /* @__PURE__ */ new Set([...touched.gone, ...outdated]);
  const edited = [...touched.edited.filter((path) => !gone.has(path)), ...fresh];
  const omitted = await omit({ added, edited });
  const taken = [...edited, ...added].filter((path) => !omitted.has(path));
  await dropFromIndex([...gone], folder);
  await addToIndex(taken, folder);
  const written = entryAt(folder.index, "")?.mtime;
  if (written && written < began) utimesSync(folder.index, began, began);
  return [...gone, ...taken];
}
async function updateIndex(folder, selection) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await updateOnce(folder, selection);
    } catch (error) {
      if (tries === TRIES || folder.signal?.aborted) throw error;
    }
  }
}
var treeOfIndex = (options) => gitText(["write-tree", "--missing-ok"], options);
async function copyIndex(source, target) {
  if (!existsSync7(source)) return;
  const { atime, mtime } = await stat(source);
  await copyFile(source, target);
  await utimes2(target, atime, new Date(mtime.getTime() - 1));
}
async function withScratchIndex(raw, work) {
  const index = resolve4(raw.env?.GIT_DIR ?? "", `index-${randomUUID4()}`);
  try {
    return await work(folderAt(raw, raw.cwd, index));
  } finally {
    await rm2(index, { force: true });
  }
}
var ABSENT = "000000";
var LINK = "120000";
var asBefore = ({ path, before }) => ({ ...before, path });
var asAfter = ({ path, after }) => ({ ...after, path });
async function differences(raw, before, after) {
  if (before === after) return [];
  const list2 = ["diff-tree", "-r", "-z", "--raw", "--no-renames", before, after];
  const fields = splitZ(await gitOnObjects(list2, raw), "latin1");
  const found = [];
  for (let index = 0; index < fields.length; index += 2) {
    await pace();
    const [oldMode = "", newMode = "", oldId = "", newId = ""] = fields[index]?.slice(1).split(" ") ?? [];
    const path = fields[index + 1] ?? "";
    found.push({ path, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } });
  }
  return found;
}
function withEntries(raw, tree, entries) {
  return withScratchIndex(raw, async (options) => {
    await git(["read-tree", tree], options);
    await setInIndex(entries, options);
    return treeOfIndex(options);
  });
}
async function partOfChange(raw, [before, after], paths2) {
  const wanted = new Set(paths2);
  const all = await differences(raw, before, after);
  const own = all.filter(({ path }) => wanted.has(readable(path)));
  if (own.length === all.length) return after;
  return withEntries(raw, before, own.map(asAfter));
}
function exportTree(shadow, tree, folder) {
  return withScratchIndex(shadow.options, async ({ env, signal }) => {
    const options = {
      cwd: folder,
      signal,
      env: { ...env, GIT_WORK_TREE: folder, GIT_CONFIG_GLOBAL: NO_FILE, GIT_CONFIG_NOSYSTEM: "1" },
      config: { "core.symlinks": "false" }
    };
    await git(["read-tree", tree], options);
    await git(["checkout-index", "--all", "--force"], options);
  });
}

// lib/git/snapshots/user-index.ts
import { existsSync as existsSync8, lstatSync as lstatSync3 } from "node:fs";
import { readdir } from "node:fs/promises";
import { join as join7 } from "node:path";
async function borrowIndex({ directory, gitDirectory }, index) {
  await copyIndex(join7(gitDirectory, "index"), index);
  for (const name2 of await readdir(gitDirectory)) {
    if (!name2.startsWith("sharedindex.") || existsSync8(join7(directory, name2))) continue;
    await mirror(join7(gitDirectory, name2), join7(directory, name2));
  }
}
function listIndex(shadow, gitDirectory, withIgnored) {
  return withScratchIndex(shadow.options, async (options) => {
    await borrowIndex({ ...shadow, gitDirectory }, options.index);
    const list2 = (...flags) => pathsFrom(["ls-files", "-z", "--cached", ...flags], options);
    const patterns = ["--exclude-standard", ...ALWAYS_IGNORED.map((each) => `--exclude=${each}`)];
    return Promise.all([list2("--stage"), withIgnored ? list2("--ignored", ...patterns) : []]);
  });
}
function writeTree(shadow) {
  return withScratchIndex(shadow.options, async (options) => {
    await borrowIndex(shadow, options.index);
    const list2 = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
    const listed2 = new Set(await pathsFrom(list2, options));
    const nested = [...listed2].filter((path) => path.endsWith("/")).map(readable);
    const paths2 = [...listed2].filter((path) => !path.endsWith("/")).sort();
    const isLink = (path) => listed2.has(path) && lstatSync3(under(shadow.root, path), { throwIfNoEntry: false })?.isSymbolicLink() === true;
    const isBelowLink = (path) => foldersAbove(path).some((folder) => isLink(folder.slice(0, -1)));
    await addToIndex(
      paths2.filter((path) => !isBelowLink(path)),
      options
    );
    return { tree: await treeOfIndex(options), nested };
  });
}

// lib/git/snapshots/forced.ts
function gitDirectoryOf(folder) {
  const entry = entryAt(folder, ".git");
  if (!entry?.isFile()) return entry && join8(folder, ".git");
  const [, named2] = /^gitdir: (.*)/.exec(readFileSync5(join8(folder, ".git"), "utf8")) ?? [];
  return named2 && resolve5(folder, named2);
}
async function forcedFiles(shadow, folder) {
  const paths2 = /* @__PURE__ */ new Set();
  const sources = /* @__PURE__ */ new Map();
  const dependOn = (file) => sources.set(file, signatureAt(file, ""));
  dependOn(join8(shadow.directory, "info/exclude"));
  const inSubmodules = [];
  const read3 = async (gitDirectory, prefix) => {
    dependOn(join8(gitDirectory, "index"));
    const [all, ignored] = await listIndex(shadow, gitDirectory, prefix === "");
    for (const path of ignored) paths2.add(path);
    for (const line of all) {
      if (prefix === "" && !line.startsWith(SUBMODULE)) continue;
      await pace();
      const [mode = "", id2 = ""] = line.split(" ", 2);
      const path = prefix + line.slice(line.indexOf("	") + 1);
      if (mode !== SUBMODULE) {
        inSubmodules.push({ mode, id: id2, path });
        continue;
      }
      paths2.delete(path);
      dependOn(join8(shadow.root, readable(path), ".git"));
      const isFolder = entryAt(shadow.root, path)?.isDirectory();
      const inner = isFolder && gitDirectoryOf(join8(shadow.root, readable(path)));
      if (inner && existsSync9(inner)) await read3(inner, `${path}/`);
    }
  };
  await read3(shadow.gitDirectory, "");
  if (inSubmodules.length > 0) {
    await withScratchIndex(folder, async (scratch) => {
      await setInIndex(inSubmodules, scratch);
      for (const path of await ignoredIn(scratch)) paths2.add(path);
    });
  }
  return { paths: paths2, sources };
}
var ignoredIn = (folder) => pathsFrom(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"], folder);

// lib/git/head.ts
var OPERATIONS = {
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  "rebase-merge": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick or revert",
  BISECT_START: "bisect",
  "index.lock": "index.lock"
};
var BRANCH_FILES = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
var BRANCHES = "refs/heads/";
var INDEX_LOCK = { looks: 20, pauseMs: 50 };
var operationIn = (gitDirectory) => Object.entries(OPERATIONS).find(([file]) => existsSync10(join9(gitDirectory, file)))?.[1];
function operationAmong(root, paths2) {
  for (const within2 of new Set(paths2.flatMap(foldersAbove).filter(Boolean).map(readable))) {
    const operation = operationWithin(join9(root, within2));
    if (operation) return { operation, within: within2 };
  }
  return void 0;
}
function operationWithin(folder) {
  const gitDirectory = gitDirectoryOf(folder);
  return gitDirectory && operationIn(gitDirectory);
}
var signatureOfHead = ({ gitDirectory }) => ["HEAD", "reftable/tables.list", "rebase-merge", "MERGE_HEAD"].map((file) => signatureAt(gitDirectory, file)).join();
function branchToReturnTo(gitDirectory) {
  const file = BRANCH_FILES.map((name3) => join9(gitDirectory, name3)).find(existsSync10);
  const name2 = file && readFileSync6(file, "utf8").trim();
  return name2 && !/^(detached HEAD|[0-9a-f]{40,})$/.test(name2) ? name2 : void 0;
}
function looseRef(directory, ref) {
  try {
    return readFileSync6(under(directory, ref), "latin1");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR")) return void 0;
    throw error;
  }
}
var positions = /* @__PURE__ */ new Map();
function sourcesOfPosition({ gitDirectory, commonDirectory }) {
  const head2 = contentsOf(join9(gitDirectory, "HEAD"));
  const file = /^ref: (.*)/.exec(head2)?.[1] ?? "";
  const branch = looseRef(commonDirectory, file);
  if (branch?.startsWith("ref:")) return void 0;
  const tables = [gitDirectory, commonDirectory].map(
    (each) => contentsOf(join9(each, "reftable/tables.list"))
  );
  const others = [signatureAt(commonDirectory, "packed-refs"), signatureAt(gitDirectory, "index")];
  return JSON.stringify([head2, branch, tables, others]);
}
async function positionOf(shadow) {
  const { root: cwd, gitDirectory } = shadow;
  const [sources, known2] = [sourcesOfPosition(shadow), positions.get(gitDirectory)];
  if (known2 && known2.sources === sources) return known2.position;
  const [ref, commit, unmerged] = await Promise.all([
    gitText(["symbolic-ref", "--quiet", "HEAD"], { cwd, tolerate: [1] }),
    commitOf("HEAD", { cwd }),
    // A `stash pop` or a `merge --squash` that conflicts leaves no file of its own.
    git(["ls-files", "--unmerged"], { cwd })
  ]);
  const position = { ref, commit, hasUnmerged: unmerged.length > 0 };
  if (sources && sources === sourcesOfPosition(shadow))
    positions.set(gitDirectory, { sources, position });
  return position;
}
async function headOf(shadow) {
  const { gitDirectory } = shadow;
  for (let look = 0; look < INDEX_LOCK.looks && operationIn(gitDirectory) === "index.lock"; look++)
    await delay(INDEX_LOCK.pauseMs);
  const operation = operationIn(gitDirectory);
  const { ref, commit, hasUnmerged } = await positionOf(shadow);
  return {
    branch: (ref || branchToReturnTo(gitDirectory))?.replace(BRANCHES, ""),
    commit,
    operation: operation ?? (hasUnmerged ? "unmerged files" : void 0)
  };
}
async function targetAt(shadow) {
  const head2 = await headOf(shadow);
  if (!head2.commit) return head2;
  const options = ["--format=%(refname)", `--contains=${head2.commit}`];
  const others = String(await forEachRef(shadow, options, [BRANCHES])).split("\n").map((ref) => ref.slice(BRANCHES.length)).filter((name2) => name2 !== "" && name2 !== head2.branch);
  return { ...head2, others: others.length > 0 ? others : void 0 };
}
async function isAncestor(cwd, older, newer) {
  return await gitText(["merge-base", older, newer], { cwd, tolerate: [1, 128] }) === older;
}
async function reflogOf(cwd, ref) {
  const list2 = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--"];
  return [...(await gitText(list2, { cwd })).matchAll(/^(\w+) (.*)$/gm)].map(([, commit = "", subject = ""]) => ({ commit, subject })).reverse();
}
async function originOf(cwd, branch, start) {
  const first = (await reflogOf(cwd, "HEAD")).find(
    ({ commit, subject }) => commit === start && subject.endsWith(` to ${branch}`)
  );
  return /^checkout: moving from (\S+)/.exec(first?.subject ?? "")?.[1];
}
async function switchedTo({ root: cwd }, before, after) {
  if (!before.commit || !after.commit || before.commit === after.commit) return void 0;
  const log = await reflogOf(cwd, "HEAD");
  const start = log.findLastIndex(({ commit }) => commit === before.commit);
  if (start < 0) return after.commit;
  const moves = log.slice(start + 1).filter(({ commit }, index) => commit !== log[start + index]?.commit);
  const isNew = (subject) => /^(commit|revert|cherry-pick|am)\b/.test(subject);
  const titleIn = (subject) => subject.slice(subject.indexOf(": "));
  const own = new Set(
    moves.map(({ subject }) => subject).filter(isNew).map(titleIn)
  );
  return moves.findLast(({ subject }) => !own.has(titleIn(subject)))?.commit;
}
async function stashedFiles({ root: cwd }) {
  const list2 = ["stash", "show", "--include-untracked", "--name-only", "--no-renames", "-z"];
  return splitZ(await git(list2, { cwd, tolerate: [1] }));
}
async function hasStashedSince({ root: cwd }, time) {
  const list2 = ["for-each-ref", "--format=%(committerdate:unix)", "refs/stash"];
  return Number(await gitText(list2, { cwd })) >= Math.floor(time / 1e3);
}
async function isOnTarget({ root: cwd }, target, { branch, commit }) {
  if (branch !== void 0 && branch === target.branch) return true;
  if (!target.commit) return branch !== void 0 && !commit;
  const isElsewhere = branch ? target.others?.includes(branch) : target.branch !== void 0;
  if (!commit || isElsewhere) return false;
  const tip = target.branch && await commitOf(BRANCHES + target.branch, { cwd });
  const log = branch ? await reflogOf(cwd, BRANCHES + branch) : [];
  const renaming = `renamed ${BRANCHES}${target.branch} to`;
  if (!tip && log.some(({ subject }) => subject.includes(renaming))) return true;
  if (!tip || !branch) return isAncestor(cwd, target.commit, commit);
  const start = log[0]?.commit ?? commit;
  const named2 = /Created from (?!HEAD$)(.*)/.exec(log[0]?.subject ?? "")?.[1];
  if (target.others?.includes(named2 ?? await originOf(cwd, branch, start) ?? "")) return false;
  return start === tip || start === target.commit || await isAncestor(cwd, target.commit, start) && isAncestor(cwd, start, tip);
}

// lib/git/rules.ts
import { mkdtemp, rm as rm3 } from "node:fs/promises";
import { join as join11 } from "node:path";

// lib/git/snapshots/ignored.ts
import { readdirSync as readdirSync5 } from "node:fs";
import { join as join10 } from "node:path";

// lib/system/modes.ts
var UMASK = process.umask();
var hasMode = (entry) => process.platform !== "win32" && (entry.isFile() || entry.isDirectory());
var withExecutable = (mode, isExecutable) => isExecutable ? mode | (mode & 292) >> 2 : mode & ~73;
function modeFor(entry, wanted = 511 & ~UMASK) {
  if (!hasMode(entry)) return entry.mode & 511;
  if (entry.isDirectory()) return wanted | 448;
  const isExecutable = (entry.mode & 64) !== 0;
  const agrees = isExecutable === ((wanted & 64) !== 0);
  return (agrees ? wanted : withExecutable(wanted, isExecutable)) | 256;
}
var isPlainMode = (entry) => modeFor(entry) === (entry.mode & 511);

// lib/git/snapshots/ignored.ts
var EMPTY_FOLDER = "folder";
var CACHE = /(^|\/)(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.(eslint|stylelint)cache|\.parcel-cache|\.turbo|\.gradle|\.nyc_output|\.DS_Store|node_modules\/\.(cache|vite|vite-temp)|\.next\/cache)$/;
var DEPENDENCIES = /^(.*?\/)??(node_modules|site-packages)\//;
var PACKAGE = /^(@[^/]+\/[^/]+|[^.@][^/]*|\.(pnpm|store|bun|deno))$/;
var LARGE_FOLDER = 1e3;
var dependencyFolderOf = (path) => DEPENDENCIES.exec(path)?.[0];
function isInPackage(path) {
  const holder2 = dependencyFolderOf(path);
  const [first = "", second] = holder2 ? path.slice(holder2.length).split("/") : [];
  return PACKAGE.test(first.startsWith("@") ? `${first}/${second}` : first);
}
var isPackageFolder = (path) => /(^|\/)(node_modules|site-packages|\.?venv)$/.test(path);
var BLOCK_BYTES = 4096;
var onDisk = (bytes) => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
var isDeclaredCache = (names3) => names3.includes("CACHEDIR.TAG") && !names3.includes("pyvenv.cfg");
var isCache = (path, names3) => CACHE.test(path) || names3 !== void 0 && path !== "" && isDeclaredCache(names3);
async function learnSecrets({ root, signatures, tops }) {
  const settings = new Set(tops.filter(isFileOfSettings));
  for (const path of signatures.keys()) {
    await pace();
    if (settings.has(path) || !dependencyFolderOf(path) && isFileOfSecrets(path))
      learnFile(join10(root, readable(path)));
  }
}
function holdsAtLeast(root, folder, count) {
  const pending2 = [folder];
  for (let path = pending2.pop(), seen = 0; path !== void 0; path = pending2.pop()) {
    const here = under(root, path);
    const entries = unlessUnreadable(() => readdirSync5(here, { withFileTypes: true })) ?? [];
    seen += entries.length;
    if (seen >= count) return true;
    for (const each of entries) if (each.isDirectory()) pending2.push(`${path}/${toRaw(each.name)}`);
  }
  return false;
}
async function listWithin(root, paths2, skips = () => false, caches = []) {
  const signatures = /* @__PURE__ */ new Map();
  const seen = new Set(paths2.map((path) => path.replace(/\/$/, "")));
  const pending2 = [...seen];
  for (let path = pending2.pop(); path !== void 0; path = pending2.pop()) {
    await pace();
    const here = path;
    const entry = unlessUnreadable(() => entryAt(root, here));
    const isEntered = entry?.isDirectory() && !isCache(path);
    if (isEntered && entry && skips(path, entry)) continue;
    const names3 = isEntered ? unlessUnreadable(() => namesIn(root, here)) : void 0;
    if (isCache(path, names3)) caches.push(path);
    else if (names3?.length === 0) signatures.set(path, EMPTY_FOLDER);
    else if (names3) {
      for (const name2 of names3) if (!seen.has(`${path}/${name2}`)) pending2.push(`${path}/${name2}`);
    } else if (entry?.isFile() || entry?.isSymbolicLink()) signatures.set(path, signatureOf(entry));
  }
  return signatures;
}
var OTHERS = ["ls-files", "-z", "--others", "--directory"];
async function listIgnored(folder, within2 = ".") {
  const root = folder.cwd;
  const tops = await pathsFrom([...OTHERS, "--ignored", "--exclude-standard"], folder);
  const [large, packages] = [/* @__PURE__ */ new Set(), /* @__PURE__ */ new Map()];
  const folderModes = /* @__PURE__ */ new Map();
  const caches = [];
  const skips = (path, entry) => {
    const holder2 = dependencyFolderOf(`${path}/`) ?? "";
    if (!holder2 && !isPlainMode(entry)) folderModes.set(path, entry.mode & 511);
    if (holder2 === `${path}/` && holdsAtLeast(root, path, LARGE_FOLDER)) large.add(holder2);
    if (large.has(holder2) && PACKAGE.test(path.slice(holder2.length)))
      packages.set(path, signatureOf(entry));
    return packages.has(path);
  };
  const signatures = await listWithin(root, tops, skips, caches);
  const ignored = {
    root,
    signatures,
    tops,
    packages,
    folderModes,
    caches,
    within: within2 === "." ? "" : toRaw(within2)
  };
  await learnSecrets(ignored);
  return ignored;
}
async function listOthers(folder) {
  const tops = await pathsFrom(OTHERS, folder);
  return { root: folder.cwd, signatures: await listWithin(folder.cwd, tops), tops };
}

// lib/git/named.ts
async function ignoredAmong(folder, paths2) {
  const isBelowLink = (path) => foldersAbove(path).some((above) => entryAt(folder.cwd, above.slice(0, -1))?.isSymbolicLink());
  const asked = paths2.filter((path) => !isBelowLink(path));
  if (asked.length === 0) return [];
  const answer = await git(["check-ignore", "--no-index", "-z", "--stdin"], {
    ...folder,
    env: { ...folder.env, GIT_LITERAL_PATHSPECS: "0" },
    input: Buffer.from(asked.map((path) => `./${path}\0`).join(""), "latin1"),
    tolerate: [1]
  });
  return splitZ(answer, "latin1").map((path) => path.slice("./".length));
}
var namedAmong = (folder, paths2) => ignoredAmong(
  folder,
  paths2.map(toRaw).filter((path) => path !== "" && path !== "." && !isPackageFolder(path))
);
var PATHS_PER_CALL = 100;
async function filesUnder(folder, named2) {
  const found = [];
  for (let start = 0; start < named2.length; start += PATHS_PER_CALL) {
    const paths2 = named2.slice(start, start + PATHS_PER_CALL).map(readable);
    found.push(await pathsFrom(["ls-files", "-z", "--others", "--", ...paths2], folder));
  }
  const isInCache = (path) => foldersAbove(`${path}/`).some((each) => isCache(each.slice(0, -1)));
  return found.flat().filter((path) => !path.endsWith("/") && !isInCache(path));
}
async function withNamed(raw, tree, paths2) {
  const named2 = await namedAmong(raw, paths2);
  if (named2.length === 0) return tree;
  return withScratchIndex(raw, async (folder) => {
    await git(["read-tree", tree], folder);
    await addToIndex(await filesUnder(folder, named2), folder);
    return treeOfIndex(folder);
  });
}

// lib/git/rules.ts
var RULES = /(^|\/)\.git(ignore|attributes)$/;
async function withRulesOf(repository, tree, work) {
  const { raw, root, shadow } = repository;
  const own = await repository.usersTree();
  if (!(await differences(raw, own, tree)).some(({ path }) => RULES.test(path))) return work(root);
  const folder = await mkdtemp(join11(shadow.directory, "index-"));
  try {
    await withScratchIndex(raw, async ({ index }) => {
      const options = folderAt(raw, folder, index);
      await git(["read-tree", tree], options);
      await writeFromIndex(
        (await pathsFrom(["ls-files", "-z"], options)).filter((path) => RULES.test(path)),
        options
      );
    });
    return await work(folder);
  } finally {
    await rm3(folder, { recursive: true, force: true });
  }
}
var inFolder = ({ raw }, folder) => ({
  ...raw,
  cwd: folder,
  env: { ...raw.env, GIT_WORK_TREE: folder }
});
function ignoredAt(repository, tree, user) {
  return withRulesOf(repository, tree, async (folder) => {
    if (folder === repository.root) return user;
    const isPackage = (path) => !!dependencyFolderOf(path) || path.split("/").some(isPackageFolder);
    const asked = [...user.signatures.keys()].filter((path) => !isPackage(path));
    const kept2 = new Set(await ignoredAmong(inFolder(repository, folder), asked));
    const signatures = new Map(
      user.signatures.entries().filter(([path]) => kept2.has(path) || isPackage(path))
    );
    const holders = new Set(
      asked.flatMap((path) => kept2.has(path) ? [] : [path, ...foldersAbove(path)])
    );
    return { ...user, signatures, tops: user.tops.filter((top) => !holders.has(top)) };
  });
}

// lib/git/snapshots/prune.ts
import { existsSync as existsSync12 } from "node:fs";
import { readdir as readdir2, rm as rm4, stat as stat3, utimes as utimes4 } from "node:fs/promises";
import { join as join13 } from "node:path";

// lib/config/file-names.ts
var isHidden = (file) => file.startsWith(".");
var isMarkdown = (file) => /\.md$/i.test(file) && !isHidden(file);
var meantName = (file) => isHidden(file) ? void 0 : /^(.+\.(?:md|ya?ml|json))\.txt$/i.exec(file)?.[1];
function misnamedMarkdown(files) {
  const present = new Set(files.map((file) => file.toLowerCase()));
  return files.flatMap((file) => {
    const meant = meantName(file);
    return meant && isMarkdown(meant) && !present.has(meant.toLowerCase()) ? { file, meant } : [];
  });
}
var misnamedSettings = (files) => files.find((file) => /^settings\.(ya?ml|json)$/i.test(meantName(file) ?? file));

// lib/git/snapshots/user-tree.ts
import { hash as hash2 } from "node:crypto";
import { existsSync as existsSync11 } from "node:fs";
import { rename as rename3, stat as stat2, utimes as utimes3 } from "node:fs/promises";
import { join as join12 } from "node:path";

// lib/git/snapshots/restless.ts
var LOG = /\.(log|out|err|pid)([.-][\d.-]+)?$|(^|\/)logs?\/[^/]+$/i;
var SOURCE = /\.([cm]?[jt]sx?|py|pyi|rs|go|java|kts?|rb|php|cs|[ch](pp)?|cc|swift|sh|sql|vue|svelte|html|s?css|md|json|ya?ml|toml|xml|lock|mod|sum)$/i;
var REST_MS = 1e4;
var STALE_MS = 6e4;
var MOST_CONSIDERED = 100;
var isLog = (path) => LOG.test(path) && !SOURCE.test(path);
var RestlessFiles = class {
  /** For each file that is being passed over, when the snapshots' version was last current. */
  #currentAt = /* @__PURE__ */ new Map();
  #changedLastTime = /* @__PURE__ */ new Set();
  #due = () => false;
  #lookedAt = 0;
  /** The next snapshot reads these as they are, or all files if none are given. */
  refresh(paths2) {
    const [earlier, wanted] = [this.#due, paths2 && new Set(paths2)];
    this.#due = (path) => !wanted || wanted.has(path) || earlier(path);
  }
  /** Which of the edited files a snapshot leaves as it has them. */
  async among(root, edited, isForNewTask) {
    const now = Date.now();
    const currentAt = (path) => this.#currentAt.get(path) ?? this.#lookedAt;
    const isRestless = (path) => {
      const isBusy2 = now - (entryAt(root, path)?.mtimeMs ?? 0) < REST_MS;
      if (isForNewTask && (!isBusy2 || now - currentAt(path) > STALE_MS)) return false;
      return isLog(path) || isBusy2 && this.#changedLastTime.has(path) && !SOURCE.test(path);
    };
    const unasked = edited.filter((path) => !this.#due(path));
    const suspects = unasked.filter(isRestless).slice(0, MOST_CONSIDERED);
    const list2 = ["ls-files", "-z", "--", ...suspects.map(readable)];
    const tracked = suspects.length > 0 ? await pathsFrom(list2, { cwd: root }) : [];
    const restless = suspects.filter((path) => !tracked.includes(path));
    const times = restless.map((path) => [path, currentAt(path)]);
    this.#currentAt.clear();
    for (const [path, time] of times) this.#currentAt.set(path, time);
    this.#changedLastTime = new Set(unasked);
    this.#due = () => false;
    this.#lookedAt = now;
    return new Set(restless);
  }
};

// lib/git/snapshots/user-tree.ts
var TREE_KEPT_MS = 6e4;
var UserTree = class {
  #rules = /* @__PURE__ */ new Map();
  /** The latest tree, and the signature of the index that holds it. Another host may replace that. */
  #last = /* @__PURE__ */ new Map();
  restless = new RestlessFiles();
  /** The tree of the files as they are now, untracked ones included. Call with the tree locked. */
  snapshot(shadow, raw, within2, isForNewTask = false) {
    const omit = ({ edited }) => this.restless.among(shadow.root, edited, isForNewTask);
    return withScratchIndex(withoutHistory(raw), async (folder) => {
      const { index } = userFolder(shadow, raw, within2);
      const known2 = existsSync11(index) ? this.#rules.get(within2) : void 0;
      const last2 = this.#last.get(within2);
      const isOwn2 = last2?.index === signatureAt(index, "") && Date.now() < (last2?.until ?? 0);
      await copyIndex(index, folder.index);
      const seen = await updateIndex(folder, { within: within2, omit });
      const rules = known2 && await stillHold(shadow, known2, seen) ? known2 : await followIgnoreRules(shadow, folder, within2);
      const isSame = seen.length === 0 && rules === known2;
      const written = isSame && isOwn2 && last2 ? last2 : { tree: await treeOfIndex(folder), until: Date.now() + TREE_KEPT_MS };
      const { mtime } = await stat2(folder.index);
      if (isSame) await utimes3(index, mtime, mtime);
      else await rename3(folder.index, index);
      this.#rules.set(within2, rules);
      this.#last.set(within2, { ...written, index: signatureAt(index, "") });
      return written.tree;
    });
  }
};
function userFolder({ directory, root }, raw, within2) {
  const name2 = hash2("sha256", within2).slice(0, 12);
  return folderAt(raw, root, join12(directory, "raw", `${KEPT_INDEX}${name2}`));
}
var KEPT_INDEX = "user-index-";
async function stillHold(shadow, rules, seen) {
  for (const [file, signature] of rules.sources)
    if (signatureAt(file, "") !== signature) return false;
  if (seen.some((path) => path.endsWith(".gitignore") || rules.paths.has(path))) return false;
  for (const path of rules.absent) {
    await pace();
    if (fileAt(shadow.root, path)) return false;
  }
  return true;
}
async function followIgnoreRules(shadow, folder, within2) {
  const [forced, held] = await Promise.all([forcedFiles(shadow, folder), ignoredIn(folder)]);
  const isHeld = new Set(held);
  const [missing, absent] = [[], []];
  for (const path of forced.paths) {
    await pace();
    if (isHeld.has(path) || !inScope([toRaw(within2)], path)) continue;
    (fileAt(shadow.root, path) ? missing : absent).push(path);
  }
  await dropFromIndex(
    held.filter((path) => !forced.paths.has(path)),
    folder
  );
  await addToIndex(missing, folder);
  return { ...forced, absent };
}

// lib/git/snapshots/prune.ts
var namesOrNone = async (folder) => existsSync12(folder) ? (await readdir2(folder)).filter((name2) => !isHidden(name2)) : [];
async function isIdle(path, idleSince) {
  return ((await stat3(path).catch(() => void 0))?.mtimeMs ?? idleSince) < idleSince;
}
async function removeIdleIn(folder, idleSince) {
  for (const name2 of await namesOrNone(folder)) {
    if (await isIdle(join13(folder, name2), idleSince))
      await rm4(join13(folder, name2), { recursive: true, force: true });
  }
}
async function objectsInUse(directory) {
  const raw = join13(directory, "raw");
  const env = { GIT_DIR: raw, GIT_OBJECT_DIRECTORY: join13(directory, "objects") };
  const ids = /* @__PURE__ */ new Set();
  for (const name2 of (await namesOrNone(raw)).filter((each) => each.startsWith(KEPT_INDEX))) {
    await withScratchIndex({ cwd: raw, env }, async (options) => {
      await copyIndex(join13(raw, name2), options.index);
      const tree = await treeOfIndex(options);
      const list2 = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", tree];
      for (const id2 of (await gitText(list2, options)).split("\n")) {
        await pace();
        ids.add(id2);
      }
    });
  }
  return ids;
}
async function pruneObjects(directory, idleSince) {
  const objects = join13(directory, "objects");
  const inUse = await objectsInUse(directory);
  const now = /* @__PURE__ */ new Date();
  for (const folder of (await namesOrNone(objects)).filter((name2) => name2.length === 2)) {
    for (const name2 of await namesOrNone(join13(objects, folder))) {
      const path = join13(objects, folder, name2);
      if (inUse.has(folder + name2)) await utimes4(path, now, now);
      else if (await isIdle(path, idleSince)) await rm4(path, { force: true });
    }
  }
}
async function pruneScratch(directory, idleSince) {
  for (const folder of [directory, join13(directory, "raw")]) {
    for (const name2 of (await namesOrNone(folder)).filter((each) => /^(tree-)?index-/.test(each))) {
      const entry = entryAt(folder, name2);
      if (entry && entry.ctimeMs < idleSince)
        await rm4(join13(folder, name2), { recursive: true, force: true });
    }
  }
}
async function pruneSnapshots(home, idleSince) {
  await removeIdleIn(home, idleSince);
  for (const name2 of await namesOrNone(home)) {
    await pruneScratch(join13(home, name2), idleSince);
    if (!existsSync12(join13(home, name2, "refs/pulls")))
      await pruneObjects(join13(home, name2), idleSince);
  }
}

// lib/git/branches.ts
var MOST_KEPT = 100;
var KEPT_MS2 = 36e5;
var refOfBranch = (name2) => `refs/heads/${name2}`;
var tipOfBranch = ({ root: cwd }, name2) => commitOf(refOfBranch(name2), { cwd });
async function isCheckedOut({ shadow: { commonDirectory }, root: cwd }, name2) {
  const ref = await gitText(["symbolic-ref", "--quiet", refOfBranch(name2)], { cwd, tolerate: [1, 128] }) || refOfBranch(name2);
  const linked = join14(commonDirectory, "worktrees");
  const homes = [commonDirectory, ...(await namesOrNone(linked)).map((each) => join14(linked, each))];
  const isAmid = homes.flatMap((home) => BRANCH_FILES.map((file) => join14(home, file))).some((file) => existsSync13(file) && [name2, ref].includes(readFileSync7(file, "utf8").trim()));
  return isAmid || splitZ(await git(["worktree", "list", "--porcelain", "-z"], { cwd })).includes(`branch ${ref}`);
}
async function moveBranch(repository, name2, from, to) {
  const ref = refOfBranch(name2);
  try {
    await git(["update-ref", "-m", "dsh-sisyphus", ...to ? [ref, to] : ["-d", ref], from ?? ""], {
      cwd: repository.root
    });
    return true;
  } catch (error) {
    if (await tipOfBranch(repository, name2) === from) throw error;
    return false;
  }
}
async function readFiles(repository, commit) {
  const { raw, shadow, root } = repository;
  const near = repository.lastTree ?? await repository.usersTree();
  const all = await differences(withHistory(raw, shadow), near, commit);
  const submodules = all.filter(({ after }) => after.mode === SUBMODULE).map(({ path }) => path);
  const changed = all.filter(({ path }) => !inScope(submodules, path));
  const paths2 = changed.filter(({ after }) => after.mode !== ABSENT).map(({ path }) => path);
  const scratch = await mkdtemp2(join14(shadow.directory, "index-"));
  try {
    const files = join14(scratch, "files");
    await mkdir3(files);
    const users = {
      cwd: root,
      env: { GIT_INDEX_FILE: join14(scratch, "index") },
      config: { "core.splitIndex": "false", "core.sparseCheckout": "false" }
    };
    await git(["read-tree", commit], users);
    const input2 = Buffer.from(paths2.map((path) => `${path}\0`).join(""), "latin1");
    await git(["checkout-index", `--prefix=${files}/`, "-z", "--stdin"], { ...users, input: input2 });
    return await withScratchIndex(raw, async ({ index }) => {
      const folder = folderAt(raw, files, index);
      await git(["read-tree", near], folder);
      await setInIndex(changed.map(asAfter), folder);
      await addToIndex(paths2, folder);
      return treeOfIndex(folder);
    });
  } finally {
    await rm5(scratch, { recursive: true, force: true });
  }
}
var trees = /* @__PURE__ */ new Map();
function rememberFiles({ key }, commit, tree) {
  const name2 = `${key} ${commit}`;
  const forget = () => void trees.delete(name2);
  trees.set(name2, tree);
  tree.then(() => setTimeout(forget, KEPT_MS2).unref(), forget);
  for (const oldest of trees.keys()) if (trees.size > MOST_KEPT) trees.delete(oldest);
  return tree;
}
var filesAt = (repository, commit) => commit ? trees.get(`${repository.key} ${commit}`) ?? rememberFiles(repository, commit, readFiles(repository, commit)) : gitText(["mktree"], repository.raw);
function atTarget(repository, { commitsTo: branch, startsFrom, commit: start } = {}) {
  if (!branch) return repository;
  const look = async () => {
    const commit = await tipOfBranch(repository, branch) ?? (startsFrom && await tipOfBranch(repository, startsFrom) || start);
    return { tree: await filesAt(repository, commit), head: { branch, commit } };
  };
  return {
    ...repository,
    branch,
    look,
    mark: async () => (await look()).tree,
    listIgnored: async () => ignoredAt(repository, (await look()).tree, await repository.listIgnored()),
    exclusively: (work) => work(look),
    get lastTree() {
      return repository.lastTree;
    }
  };
}
var SUBJECTS_READ = 20;
async function recentSubjects({ root: cwd }, commit = "HEAD") {
  const log = [
    "log",
    `-${SUBJECTS_READ}`,
    "--no-merges",
    "--no-show-signature",
    "--format=%s",
    "--invert-grep",
    "--grep=^Proof: ",
    commit,
    "--"
  ];
  return (await gitText(log, { cwd, tolerate: [128] })).split("\n").filter(Boolean);
}
async function startOfBranch({ root: cwd }, name2) {
  const [remote, another] = (await gitText(["for-each-ref", "--format=%(objectname)", `refs/remotes/*/${name2}`], { cwd })).split("\n");
  return remote && !another ? remote : commitOf("HEAD", { cwd });
}

// lib/landing/branch.ts
import { join as join15 } from "node:path";

// lib/git/encrypted.ts
var ENCRYPTING_FILTER = /crypt|sops|secret|agebox|^age$/i;
async function markedAmong(options, paths2, ...flags) {
  const input2 = Buffer.from(`${paths2.join("\0")}\0`);
  const args = ["check-attr", "-z", ...flags, "--stdin", "filter"];
  const fields = (await git(args, { ...options, input: input2 })).toString().split("\0");
  return fields.filter(
    (_, index) => index % 3 === 0 && ENCRYPTING_FILTER.test(fields[index + 2] ?? "")
  );
}
async function encryptedAmong(options, trees2, paths2) {
  if (paths2.length === 0) return /* @__PURE__ */ new Set();
  const inTree = (tree) => withScratchIndex(options, async (scratch) => {
    await git(["read-tree", tree], scratch);
    return markedAmong(scratch, paths2, "--cached");
  });
  return new Set((await Promise.all([markedAmong(options, paths2), ...trees2.map(inTree)])).flat());
}

// lib/git/merge.ts
var identity = (name2, email) => ({
  GIT_AUTHOR_NAME: name2,
  GIT_AUTHOR_EMAIL: email,
  GIT_COMMITTER_NAME: name2,
  GIT_COMMITTER_EMAIL: email
});
var OWN_IDENTITY = identity("dsh-sisyphus", "dsh-sisyphus@localhost");
async function commitTree(raw, tree, message, parent) {
  const args = [
    "commit-tree",
    "--no-gpg-sign",
    ...parent ? ["-p", parent] : [],
    "-m",
    message,
    tree
  ];
  return (await gitOnObjects(args, { ...raw, env: { ...OWN_IDENTITY, ...raw.env } })).toString().trim();
}
var NO_USER_CONFIG = {
  GIT_CONFIG_GLOBAL: NO_FILE,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: ""
};
async function merge(raw, { base, ours, theirs }, style = "merge") {
  if (base === ours) return { tree: theirs, conflicts: [] };
  if (base === theirs || ours === theirs) return { tree: ours, conflicts: [] };
  const fork = await commitTree(raw, base, "base");
  const sides = await Promise.all(
    [ours, theirs].map((tree2) => commitTree(raw, tree2, "side", fork))
  );
  const config = {
    ...raw.config,
    "merge.directoryRenames": "false",
    "merge.conflictStyle": style
  };
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides];
  const options = { ...raw, config, env: { ...raw.env, ...NO_USER_CONFIG }, tolerate: [1] };
  const [tree = "", ...conflicts] = splitZ(await git(args, options));
  return { tree, conflicts };
}

// lib/git/settle.ts
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import { parseAllDocuments } from "yaml";

// lib/core/records.ts
var isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

// lib/git/texts.ts
var MOST_BYTES_IN_ALL = 8e6;
async function textsOf(raw, names3) {
  const texts2 = /* @__PURE__ */ new Map();
  if (names3.length === 0) return texts2;
  const ask = (option, asked) => git(["cat-file", `${option}=%(objectsize)`], {
    ...raw,
    input: Buffer.from(`${asked.join("\n")}
`)
  });
  const sizes = (await ask("--batch-check", names3)).toString().split("\n").map(Number);
  let room = MOST_BYTES_IN_ALL;
  const fitting = names3.filter((_, index) => {
    const size = sizes[index] ?? Number.NaN;
    if (size <= LIMITS.parsedBytes) room -= size;
    return size <= LIMITS.parsedBytes && room >= 0;
  });
  const output = await ask("--batch", fitting);
  let at = 0;
  for (const name2 of fitting) {
    const start = output.indexOf("\n", at) + 1;
    const end2 = start + Number(output.toString("latin1", at, start));
    texts2.set(name2, output.toString("utf8", start, end2));
    at = end2 + 1;
  }
  return texts2;
}
var storeBlob = (raw, input2) => gitText(["hash-object", "-w", "--stdin"], { ...raw, input: input2 });

// lib/git/settle.ts
var DEFINITION = /^([ \t]*)(?:(?:(?:export|pub|async) +)*(?:def|class|function|func|fn|const|let|var) +(\w+)|(\w+) *=(?!=)|(["'][^"'\n]+["']) *:)/gm;
function namesIn2(text4) {
  const indents = text4.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = indents.reduce((most, { length }) => Math.min(most, length), Infinity);
  const outermost = text4.matchAll(DEFINITION).filter(([, indent]) => indent?.length === least);
  return new Set(outermost.map(([, , declared, assigned, key]) => declared ?? assigned ?? key));
}
var keepBoth = ({ base, ours, theirs }) => base === "" && namesIn2(ours).isDisjointFrom(namesIn2(theirs)) ? ours + theirs : void 0;
function without(text4, lines2) {
  const [before = "", after, ...more] = `
${text4}`.split(`
${lines2}`);
  return after === void 0 || more.length > 0 ? void 0 : `${before}
${after}`.slice(1);
}
var takeOut = ({ base, ours, theirs }) => {
  if (base === "" || ours !== "" && theirs !== "") return void 0;
  return without(ours + theirs, base);
};
var HUNK = /^<{7} [0-9a-f]{40,}\r?\n(.*?)^\|{7} [^\n]*\n(.*?)^={7}\r?\n(.*?)^>{7} [0-9a-f]{40,}\r?\n/gms;
function byLines(marked, rule) {
  let isSettled = marked.search(HUNK) >= 0;
  const text4 = marked.replace(HUNK, (whole2, ours, base, theirs) => {
    const merged = /^={7}\r?$/m.test(theirs) ? void 0 : rule({ base, ours, theirs });
    isSettled &&= merged !== void 0;
    return merged ?? whole2;
  });
  return isSettled ? text4 : void 0;
}
var CLASH = /* @__PURE__ */ Symbol("both sides changed one value");
function byKeys(base, ours, theirs) {
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs)) return ours;
  const old = base ?? {};
  if (!isRecord(old) || !isRecord(ours) || !isRecord(theirs)) return CLASH;
  const isSorted = (table) => isDeepStrictEqual(Object.keys(table), Object.keys(table).sort());
  const keys = [.../* @__PURE__ */ new Set([...Object.keys(ours), ...Object.keys(theirs)])];
  const tables = [old, ours, theirs].map((table) => new Map(Object.entries(table)));
  const entries = (isSorted(ours) && isSorted(theirs) ? keys.sort() : keys).map((key) => {
    const [a, b, c] = tables.map((table) => table.get(key));
    return [key, byKeys(a, b, c)];
  });
  return entries.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(entries);
}
function asJson([base = "", ours = "", theirs = ""]) {
  const indent = /^[ \t]+/m.exec(ours)?.[0];
  const print = (value) => (JSON.stringify(value, void 0, indent) + (ours.endsWith("\n") ? "\n" : "")).replaceAll(
    "\n",
    ours.includes("\r\n") ? "\r\n" : "\n"
  );
  try {
    const [old, own, other] = [base, ours, theirs].map((text4) => JSON.parse(text4));
    const merged = byKeys(old, own, other);
    return merged !== CLASH && print(own) === ours && print(other) === theirs ? print(merged) : void 0;
  } catch {
    return void 0;
  }
}
function isWellFormed(path, text4) {
  try {
    if (path.endsWith(".toml")) parseToml(text4);
    return !/\.ya?ml$/.test(path) || parseAllDocuments(text4).every(({ errors }) => errors.length === 0);
  } catch {
    return false;
  }
}
async function mergeAndSettle(raw, sides, rule, mayTry = () => true) {
  const merged = await merge(raw, sides);
  const tried = merged.conflicts.filter(mayTry);
  if (tried.length === 0) return { ...merged, settled: [] };
  const byPath = async (tree) => new Map((await differences(raw, sides.base, tree)).map((each) => [readable(each.path), each]));
  const [ours, theirs, marked] = await Promise.all(
    [sides.ours, sides.theirs, (await merge(raw, sides, "diff3")).tree].map(byPath)
  );
  const read3 = async ({ id: id2 }) => (await git(["cat-file", "blob", id2], raw)).toString("latin1");
  const entries = [];
  for (const path of tried) {
    const [own, other, both] = [ours, theirs, marked].map((side) => side?.get(path));
    if (!own || !other || !both || own.before.mode === ABSENT) continue;
    if (!own.after.mode.startsWith("100") || own.after.mode !== other.after.mode) continue;
    const text4 = path.endsWith(".json") ? asJson(await Promise.all([own.before, own.after, other.after].map(read3))) : byLines(await read3(both.after), rule);
    if (text4 === void 0 || !isWellFormed(path, Buffer.from(text4, "latin1").toString())) continue;
    const id2 = await storeBlob(raw, Buffer.from(text4, "latin1"));
    entries.push({ ...own.after, id: id2, path: own.path });
  }
  const settled = entries.map(({ path }) => readable(path));
  return {
    settled,
    tree: entries.length > 0 ? await withEntries(raw, merged.tree, entries) : merged.tree,
    conflicts: merged.conflicts.filter((path) => !settled.includes(path))
  };
}

// lib/git/search.ts
var NAMES_AT_ONCE = process.platform === "win32" ? 100 : 2e3;
function* inBatches(names3) {
  for (let at = 0; at < names3.length; at += NAMES_AT_ONCE)
    yield names3.slice(at, at + NAMES_AT_ONCE);
}
var grep = (raw, flags, patterns, objects) => git(
  [
    "grep",
    "--no-color",
    "--no-column",
    "--no-line-number",
    "-z",
    ...flags,
    "-f",
    "-",
    ...objects
  ],
  {
    ...raw,
    input: Buffer.from(patterns.join("\n")),
    tolerate: [1]
  }
);
var filesMatching = async (raw, flags, patterns, tree) => splitZ(await grep(raw, ["--full-name", "-l", ...flags], patterns, [tree])).map(
  (name2) => name2.slice(tree.length + 1)
);
async function matchesIn(raw, flags, patterns, blobs) {
  const matches2 = /* @__PURE__ */ new Map();
  for (const some2 of inBatches(blobs)) {
    const output = await grep(raw, ["--full-name", ...flags], patterns, some2);
    for (const [, blob = "", line = ""] of String(output).matchAll(
      /(?:--\n)?([^\0]+)\0([^\n]*)\n/g
    )) {
      const lines2 = matches2.get(blob) ?? [];
      lines2.push(line);
      matches2.set(blob, lines2);
    }
  }
  return matches2;
}
async function wordsOnDisk(root, folders, extensions, words) {
  const globs = folders.flatMap(
    (folder) => extensions.map((extension) => `./${folder.replace(/[*?[\\]/g, "\\$&")}/*.${extension}`)
  );
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: "0", GIT_DIR: NO_FILE } };
  let printed = "";
  for (const some2 of inBatches(globs))
    printed += await grep(options, ["--no-index", "-IhowF"], words, ["--", ...some2]);
  const found = new Set(printed.split("\n"));
  return words.filter((word3) => found.has(word3));
}

// lib/landing/leaks.ts
var IS_BLOB = /^1[02]0/;
var A_SECRET = "a secret from the user's environment or ignored files";
var patternFor = (secret2) => [...secret2].map(literally).join("[^[:print:]]?");
async function leaking(raw, before, blobs) {
  const ids = blobs.map(({ id: id2 }) => id2);
  const found = await matchesIn(raw, ["-aoE"], unmistakableSecrets().map(patternFor), ids);
  const fresh = /* @__PURE__ */ new Set();
  for (const match of new Set([...found.values()].flat())) {
    const pattern = patternFor(match.replaceAll("\0", ""));
    if ((await filesMatching(raw, ["-E"], [pattern], before)).length === 0) fresh.add(match);
  }
  const leaks = blobs.filter(({ id: id2 }) => found.get(id2)?.some((match) => fresh.has(match)));
  return [...new Set(leaks.map(({ path }) => path))];
}
async function requireNoSecret({ raw, shadow }, [before, after], { start, merges } = {}) {
  if (unmistakableSecrets().length === 0) return;
  const changed = (await differences(raw, before, after)).flatMap(
    ({ path, after: { id: id2, mode } }) => IS_BLOB.test(mode) ? { id: id2, path: readable(path) } : []
  );
  const files = await leaking(raw, before, changed);
  if (files.length > 0)
    throw new Refusal(
      "wrong_state",
      `${listed(files)} would commit ${A_SECRET}. Take it out, and have the code read it at run time.`
    );
  if (!merges) return;
  const history = withHistory(raw, shadow);
  const range = [merges, ...start ? [`^${start}`] : [], "--"];
  const objects = await gitText(
    ["rev-list", "--objects", "--filter=object:type=blob", ...range],
    history
  );
  const earlier = [...objects.matchAll(/^(\w+) (.+)/gm)].map(([, id2 = "", path = ""]) => ({
    id: id2,
    path
  }));
  const past = await leaking(history, before, earlier);
  if (past.length > 0)
    throw new Refusal(
      "wrong_state",
      `an earlier commit has ${A_SECRET} in ${listed(past)}, and a merge would bring it along. Squash those commits into one without it.`
    );
}

// lib/landing/branch.ts
var MOST_MB = 2e3;
var Entangled = class extends Error {
  index;
  files;
  constructor(index, files) {
    super(`The change conflicts with HEAD in ${files.join(", ")}.`);
    this.index = index;
    this.files = files;
  }
};
async function requireBranchName(cwd, name2) {
  const ref = refOfBranch(name2);
  const valid = await gitText(["check-ref-format", "--normalize", ref], { cwd, tolerate: [1] });
  if (valid !== ref || name2.startsWith("-") || name2 === "HEAD")
    throw new Refusal(
      "bad_argument",
      `${quote(name2)} is no branch name that git accepts. Choose another.`
    );
  const branches = await gitText(["for-each-ref", "--format=%(refname)", "refs/heads"], { cwd });
  const rival = branches.split("\n").find((other) => other.startsWith(`${ref}/`) || other && ref.startsWith(`${other}/`));
  if (rival)
    throw new Refusal(
      "duplicate_id",
      `Git cannot have ${quote(name2)} beside the branch ${quote(rival.slice("refs/heads/".length))}. Choose another name.`
    );
}
async function requireNewName(cwd, name2) {
  await requireBranchName(cwd, name2);
  const ref = refOfBranch(name2);
  const current = await gitText(["symbolic-ref", "--quiet", "HEAD"], { cwd, tolerate: [1] });
  if (current === ref || await commitOf(ref, { cwd }))
    throw new Refusal("duplicate_id", say("no.branchName", { name: quote(name2) }));
}
async function submodulesOf({ raw }, tree) {
  const entries = await pathsFrom(["ls-tree", "-r", "-d", "-z", tree], raw);
  return entries.filter((entry) => entry.startsWith(SUBMODULE)).map((entry) => entry.slice(entry.indexOf("	") + 1));
}
var isInNested = (root, path) => foldersAbove(path).some((folder) => folder !== "" && entryAt(root, `${folder}.git`));
async function ignoredAndUntracked(repository, tree, changed) {
  const { raw } = repository;
  const paths2 = changed.map(({ path }) => path);
  const ignored = await ignoredAmong(inFolder(repository, repository.rules), paths2);
  if (ignored.length === 0) return /* @__PURE__ */ new Set();
  const tracked = new Set(await pathsInTree(raw, tree));
  return new Set(ignored.filter((path) => !tracked.has(path)));
}
var contentOf = (raw, name2) => git(["cat-file", "blob", name2], { ...raw, mostOutputMb: MOST_MB });
async function asCommitted({ raw, root, shadow, rules }, tree, entry) {
  if (!entry.mode.startsWith("100")) return entry;
  const path = readable(entry.path);
  const input2 = await contentOf(raw, entry.id);
  const id2 = await gitText(["hash-object", "-w", "--stdin", `--path=${path}`], {
    input: input2,
    cwd: rules,
    env: {
      GIT_OBJECT_DIRECTORY: join15(shadow.directory, "objects"),
      ...rules !== root && {
        GIT_DIR: shadow.gitDirectory,
        GIT_WORK_TREE: rules,
        GIT_INDEX_FILE: join15(rules, "no-index")
      }
    },
    config: { "core.safecrlf": "false" }
  });
  if (id2 === entry.id || !input2.includes("\r\n")) return { ...entry, id: id2 };
  const [listed2 = ""] = await pathsFrom(["ls-tree", "-z", tree, "--", path], raw);
  const [, kind, committed = ""] = listed2.split(/[ \t]/, 3);
  const keepsCrlf = kind === "blob" && (await contentOf(raw, committed)).includes("\r\n") && (await contentOf(raw, id2)).toString("latin1") === input2.toString("latin1").replaceAll("\r\n", "\n");
  return keepsCrlf ? entry : { ...entry, id: id2 };
}
async function sideOf(repository, tree, changed, side) {
  const entries = [];
  for (const { path, [side]: entry } of changed)
    entries.push(await asCommitted(repository, tree, { ...entry, path }));
  return entries;
}
async function requireEncrypted({ shadow }, trees2, changed, stored) {
  const unfiltered = changed.filter(({ after }, index) => after.mode.startsWith("100") && after.id === stored[index]?.id).map(({ path }) => readable(path));
  const [plain] = await encryptedAmong(shadow.options, trees2, unfiltered);
  if (plain === void 0) return;
  throw new Refusal(
    "wrong_state",
    `Nothing was committed: ${quote(plain)} is to be encrypted, but git would store it as plain text. Unlock the repository first.`
  );
}
async function commitAsUser({ root: cwd, shadow }, [before, tree], message, parents) {
  const input2 = Buffer.from(`${tree}
^${before}
`);
  const pack = await git(["pack-objects", "--quiet", "--revs", "--stdout"], {
    ...shadow.options,
    input: input2,
    mostOutputMb: MOST_MB
  });
  await git(["unpack-objects", "-q"], { cwd, input: pack });
  const [ident, signs] = await Promise.all([
    gitText(["var", "GIT_AUTHOR_IDENT"], { cwd, tolerate: [128] }),
    gitText(["config", "--type=bool", "commit.gpgsign"], { cwd, tolerate: [1] })
  ]);
  const [, name2, email] = /^(.*) <(.*)>/.exec(ident) ?? [];
  return gitText(
    [
      "commit-tree",
      signs === "true" ? "-S" : "--no-gpg-sign",
      ...parents.flatMap((parent) => parent ? ["-p", parent] : []),
      tree
    ],
    {
      cwd,
      env: name2 && email ? identity(name2, email) : OWN_IDENTITY,
      config: { "i18n.commitEncoding": "UTF-8" },
      input: Buffer.from(`${cutSecrets(message).trimEnd()}
`)
    }
  );
}
async function commitOnto(opened, parent, work, rules = opened.root) {
  const repository = { ...opened, rules, raw: withHistory(opened.raw, opened.shadow) };
  const { raw, root } = repository;
  let tip = parent;
  let tree = await gitText(parent ? ["rev-parse", `${parent}^{tree}`] : ["mktree"], raw);
  const submodules = await submodulesOf(repository, tree);
  const commits = [];
  const [leftOut, ignored] = [/* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
  for (const [index, { message, changes, merges }] of work.entries()) {
    const start = tree;
    for (const trees2 of changes) {
      const changed = await differences(raw, ...trees2);
      const uncommittable = await ignoredAndUntracked(repository, tree, changed);
      const { inner = [], own = [] } = Object.groupBy(
        changed.filter(({ path }) => !uncommittable.has(path)),
        ({ path }) => inScope(submodules, path) || isInNested(root, path) ? "inner" : "own"
      );
      for (const path of uncommittable) ignored.add(readable(path));
      for (const { path } of inner) leftOut.add(readable(path));
      const base = await withEntries(raw, tree, await sideOf(repository, tree, own, "before"));
      const stored = await sideOf(repository, tree, own, "after");
      await requireEncrypted(repository, trees2, own, stored);
      const theirs = await withEntries(raw, base, stored);
      const merged = await mergeAndSettle(raw, { base, ours: tree, theirs }, takeOut);
      if (merged.conflicts.length > 0) throw new Entangled(index, merged.conflicts);
      tree = merged.tree;
    }
    if (tree !== start) tip = await commitAsUser(repository, [start, tree], message, [tip, merges]);
    commits.push(tree === start ? void 0 : tip);
  }
  return { commits, leftOut: [...leftOut], ignored: [...ignored] };
}
async function makeBranch(repository, name2, work) {
  const cwd = repository.root;
  await requireNewName(cwd, name2);
  for (const trees2 of work.flatMap(({ changes }) => changes))
    await requireNoSecret(repository, trees2);
  const made = await commitOnto(repository, await commitOf("HEAD", { cwd }), work);
  const tip = made.commits.findLast(Boolean);
  if (tip && !await moveBranch(repository, name2, void 0, tip)) await requireNewName(cwd, name2);
  return made;
}

// lib/app/workspace.ts
import { existsSync as existsSync14 } from "node:fs";
function requireWorkspace(workspace) {
  if (!existsSync14(workspace)) throw new Refusal("wrong_state", say("no.workspace", { workspace }));
}
async function requireRepository({ repositories }, workspace) {
  if (!workspace) throw new Refusal("wrong_state", say("no.tasks"));
  requireWorkspace(workspace);
  const repository = await repositories.open(workspace);
  if (repository) return repository;
  throw new Refusal("wrong_state", say("no.git"));
}

// lib/app/admission/branches.ts
var MOST_ASKED = 20;
function namesOf(branch, fanOut) {
  if (!branch.includes(PLACEHOLDER)) return [branch];
  if (!fanOut)
    throw new Refusal(
      "bad_argument",
      `branch has ${PLACEHOLDER}, but there are no items. Give each or eachFile.`
    );
  const names3 = fanOut.items.map(({ item }) => inBranch(branch, item));
  const [twice] = [...Map.groupBy(names3, (name2) => name2.toLowerCase()).values()].find(
    ({ length }) => length > 1
  ) ?? [];
  if (twice === void 0) return names3;
  throw new Refusal(
    "bad_argument",
    `Two items would get the branch ${quote(twice)}. Give items that differ in more than punctuation or case.`
  );
}
async function bindBranch(call, branch, { access, isolated, fanOut }) {
  if (access === "write" && !isolated)
    throw new Refusal(
      "bad_argument",
      "branch needs a git repository, and isolation left on. Leave it out."
    );
  const repository = await requireRepository(call, call.parent.workspace);
  for (const name2 of namesOf(branch, fanOut).slice(0, MOST_ASKED)) {
    await requireBranchName(repository.root, name2);
    if (access === "write" && await isCheckedOut(repository, name2))
      throw new Refusal("wrong_state", say("no.checkedOut", { branch: quote(name2) }), {
        forModel: `${quote(name2)} is checked out, and is never moved under its files. Name another branch, or leave it out and commit afterwards.`
      });
  }
  return {
    isolated: true,
    target: { commitsTo: branch, commit: await startOfBranch(repository, branch) }
  };
}
function buildingOn(inputs, { access, isolated, target }) {
  const targets = new Map(
    inputs.flatMap((input2) => {
      const branch = branchOf(input2);
      return branch && input2.target && !branch.includes(PLACEHOLDER) ? [[branch, { ...input2.target, commit: commitsOf(input2).at(-1) ?? input2.target.commit }]] : [];
    })
  );
  const [first, another] = [...targets.values()];
  const own = target?.commitsTo;
  if (!first || own && targets.has(own))
    return { isolated, target: targets.get(own ?? "") ?? target };
  if (another && access === "write")
    throw new Refusal(
      "bad_argument",
      `It waits for work on several branches (${[...targets.keys()].map(quote).join(", ")}), and can build on only one. Give one of them as branch.`
    );
  if (another || access === "write" && !isolated) return { isolated, target };
  return {
    isolated: true,
    target: own ? { ...target, commit: first.commit, startsFrom: first.commitsTo } : first
  };
}

// lib/git/matching.ts
import { glob } from "node:fs/promises";
import { isAbsolute as isAbsolute3, join as join17, sep as sep2 } from "node:path";
import picomatch from "picomatch";

// lib/git/changes.ts
import { join as join16 } from "node:path";

// lib/git/diff.ts
var MOST_TEXT_MB = 16;
var STATUSES2 = {
  A: "added",
  D: "deleted",
  R: "renamed"
};
var pathsOf = ({ path, from }) => from ? [path, from] : [path];
async function plainChangesBetween(options, [before, after], only) {
  if (only?.length === 0) return [];
  const pathspecs = only && only.join(" ").length < 2e4 ? only : [];
  const config = { ...options.config, "core.bigFileThreshold": `${MOST_TEXT_MB}m` };
  const diff = (...format) => git(["diff-tree", "-r", "-M", ...format, before, after, "--", ...pathspecs], {
    ...options,
    config
  });
  const [names3, text4] = await Promise.all([
    diff("-z", "--name-status"),
    diff("-p", "--no-ext-diff", "--no-textconv")
  ]);
  const fields = splitZ(names3).values();
  const patches = text4.toString().split(/(?<=\n)(?=diff --git )/).values();
  const next = (items) => items.next().value ?? "";
  const changes = [];
  for (const [code = ""] of fields) {
    const from = code === "R" ? next(fields) : void 0;
    const patch = next(patches) + (code === "T" ? next(patches) : "");
    const isBinary = patch.includes("\nBinary files ") && !patch.includes("\n@@ ");
    changes.push({
      path: next(fields),
      from,
      status: STATUSES2[code] ?? "modified",
      isBinary,
      patch
    });
  }
  const wanted = only && new Set(only);
  return changes.filter((change) => !wanted || pathsOf(change).some((path) => wanted.has(path)));
}
async function changesBetween(options, trees2, only) {
  const changes = await plainChangesBetween(options, trees2, only);
  const encrypted = await encryptedAmong(options, trees2, changes.flatMap(pathsOf));
  return changes.map((change) => {
    if (!pathsOf(change).some((path) => encrypted.has(path))) return change;
    const title = change.patch.slice(0, change.patch.indexOf("\n") + 1);
    return {
      ...change,
      isBinary: true,
      patch: `${title}(${change.status}; encrypted, so not shown)
`
    };
  });
}

// lib/git/marks.ts
var markOf = (tree, commit) => commit ? `${tree}@${commit}` : tree;
function readMark(mark) {
  const [tree = "", commit] = mark.split("@");
  return { tree, commit };
}
var treeOf = (mark) => readMark(mark).tree;

// lib/git/changes.ts
var rebase = (from, to, file) => slashedPath(to, join16(from, file)) + (file.endsWith("/") ? "/" : "");
var toWorkspace = ({ root }, workspace, files) => root === workspace ? [...files] : files.map((file) => rebase(root, workspace, file));
var fromWorkspace = ({ root }, workspace, files) => root === workspace ? [...files] : files.map((file) => rebase(workspace, root, file));
async function filesBetween(repository, workspace, [from, to]) {
  const changed = await differences(repository.raw, treeOf(from), treeOf(to));
  return toWorkspace(
    repository,
    workspace,
    changed.map(({ path }) => readable(path))
  );
}
async function filesWithin(repository, workspace, marks) {
  return (await filesBetween(repository, workspace, marks)).filter(
    (file) => !file.startsWith("../")
  );
}
async function changesOf(shadow, workspace, spans) {
  const changes = [];
  for (const { from, to, files } of spans) {
    const only = fromWorkspace(shadow, workspace, files);
    changes.push(...await changesBetween(shadow.options, [treeOf(from), treeOf(to)], only));
  }
  return changes;
}
var patchOf = (changes) => changes.map(({ patch }) => patch).join("");
async function treesOf(repository, workspace, { from, to, files }) {
  const own = fromWorkspace(repository, workspace, files);
  return [treeOf(from), await partOfChange(repository.raw, [treeOf(from), treeOf(to)], own)];
}
async function withoutSpan(repository, workspace, span, tree) {
  const [before, after] = await treesOf(repository, workspace, span);
  return mergeAndSettle(repository.raw, { base: after, ours: tree, theirs: before }, takeOut);
}
async function editsIn({ shadow }, workspace, span) {
  const edits = (await changesOf(shadow, workspace, [span])).flatMap(
    ({ path, patch }) => (patch.match(/^((new|deleted) file|Binary|[+-](?!\+\+ |-- ).*\w).*/gm) ?? []).map(
      (line) => `${path}\0${line.replace(/\s/g, "")}`
    )
  );
  return new Set(edits);
}
async function withoutNewFiles(repository, workspace, span) {
  const changed = await differences(repository.raw, treeOf(span.from), treeOf(span.to));
  const old = changed.flatMap(({ path, before }) => before.mode === ABSENT ? [] : readable(path));
  const files = [
    ...new Set(toWorkspace(repository, workspace, old)).intersection(new Set(span.files))
  ];
  return files.length > 0 ? { ...span, files } : span;
}

// lib/git/matching.ts
async function filesMatching2(repository, workspace, pattern, most) {
  const own = isAbsolute3(pattern) ? slashedPath(workspace, pattern) : pattern.replaceAll(sep2, "/").replace(/^\.\//, "");
  const matches2 = picomatch(own);
  const found = [];
  for await (const file of repository ? filesInGit(repository, workspace) : filesOnDisk(workspace, own)) {
    await pace();
    if (!file.startsWith("../") && matches2(file) && found.push(file) > most) break;
  }
  return found.sort();
}
async function* filesInGit(repository, workspace) {
  const list2 = [
    "ls-tree",
    "-r",
    "-z",
    "--name-only",
    "--full-tree",
    treeOf(await repository.mark())
  ];
  for (const file of splitZ(await git(list2, repository.raw)))
    yield* toWorkspace(repository, workspace, [file]);
}
async function* filesOnDisk(workspace, pattern) {
  const exclude = ({ name: name2 }) => name2 === "node_modules";
  for await (const entry of glob(pattern, { cwd: workspace, withFileTypes: true, exclude })) {
    if (!entry.isDirectory()) yield slashedPath(workspace, join17(entry.parentPath, entry.name));
  }
}

// lib/app/admission/text.ts
function requireText(name2, text4, limit3) {
  if (text4.trim() === "") {
    throw new Refusal("bad_argument", `${name2} is empty. Fill it in.`, {
      forModel: `${name2} is empty. Write it out and call again.`
    });
  }
  if (text4.length > limit3) {
    throw new Refusal(
      "over_limit",
      `${name2} has ${text4.length} characters; the limit is ${limit3}. Shorten it, or put the detail in a file and name that.`
    );
  }
}

// lib/app/admission/fan-out.ts
var refuse = (message) => {
  throw new Refusal("bad_argument", message);
};
async function itemsOf(call, { each, eachFile, branch }) {
  if (eachFile === void 0)
    return each?.length ? each : refuse("each has no item. Give some, or leave it out.");
  if (each?.length) refuse("Give either each or eachFile.");
  const { workspace } = call.parent;
  const repository = await call.repositories.open(workspace);
  const target = repository && branch ? { commitsTo: branch, commit: await startOfBranch(repository, branch) } : {};
  const files = await filesMatching2(
    repository && atTarget(repository, target),
    workspace,
    eachFile,
    LIMITS.items
  );
  if (files.length > 0) return files;
  return refuse(
    `eachFile ${quote(eachFile)} matches no file in the workspace, apart from any that git ignores. It is matched now, not after earlier tasks. Correct it.`
  );
}
function requireUsable(items, { prompt }) {
  if (items.length > LIMITS.items)
    throw new Refusal(
      "over_limit",
      `A group may have ${LIMITS.items} items, and this has more. Divide it, as by folder.`
    );
  if (!prompt.includes(PLACEHOLDER))
    refuse(`The prompt lacks ${PLACEHOLDER}, so every task would get the same brief. Add it.`);
  const seen = /* @__PURE__ */ new Set();
  for (const item of items) {
    requireText("An item", item, LIMITS.item);
    if (item.includes("\0")) refuse(`The item ${quote(item)} holds a NUL character. Remove it.`);
    if (seen.has(item))
      refuse(`The item ${quote(item)} is there twice, and would be done twice. Remove one.`);
    seen.add(item);
  }
}
async function fanOutOf(call, request) {
  const names3 = await itemsOf(call, request);
  requireUsable(names3, request);
  const { writes = [] } = request;
  const varies = writes.some((path) => path.includes(PLACEHOLDER));
  const items = [];
  for (const [index, item] of names3.entries()) {
    await pace();
    const own = varies ? toScopes(call.parent.workspace, writes, (path) => path.replaceAll(PLACEHOLDER, () => item)) : void 0;
    items.push({ number: index + 1, item, writes: own });
  }
  return {
    items,
    areFiles: request.eachFile !== void 0,
    shell: call.sandbox.shell
  };
}

// lib/app/admission/ids.ts
var ID_PATTERN = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .:/-]*$/u;
var RESERVED_ID = /^(all|sisyphus|help-\d+)$/;
var isReservedId = (id2) => RESERVED_ID.test(keyOf(id2));
function chooseId(draft, wanted) {
  if (wanted === void 0) {
    let number = draft.board.head.taskCount + 1;
    while (draft.find(`t${number}`)) number += 1;
    return asTaskId(`t${number}`);
  }
  const id2 = wanted.trim();
  if (id2.length > LIMITS.id || !ID_PATTERN.test(id2) || isReservedId(id2)) {
    throw new Refusal(
      "bad_argument",
      `The id ${quote(wanted)} cannot be used. Take up to ${LIMITS.id} letters, digits and "_-.:/", other than "all", "sisyphus" and "help-<number>".`
    );
  }
  const taken = findOrBegin(draft, id2);
  if (taken) {
    throw new Refusal(
      "duplicate_id",
      `The id ${quote(id2)} is taken by a task that is ${statusOf(taken)}. Choose another id, or continue that task.`
    );
  }
  return asTaskId(id2);
}
function upstreamOf(draft, ids) {
  const tasks = ids.map((id2) => {
    const task = findOrBegin(draft, id2);
    if (task && !task.owner && statusOf(task) !== "cancelled") return task;
    const problem = !task ? "is no earlier task" : task.owner ? "is part of a task" : "was cancelled";
    throw new Refusal(
      task ? "wrong_state" : "unknown_id",
      `after names ${quote(id2)}, which ${problem}. Dispatch it first, or leave it out.`
    );
  });
  return [...new Set(tasks)];
}
function requireFreeIds(draft, group, fanOut) {
  const taken = fanOut?.items.map((entry) => memberId(group, entry)).find((id2) => draft.find(id2));
  if (taken)
    throw new Refusal(
      "duplicate_id",
      `The id ${quote(taken)} is taken, and a task of this group needs it. Choose another id.`
    );
}

// lib/contract/settings.ts
import { z as z11 } from "zod";
var MOST_SECONDS = 86400 * 7;
var name = z11.string().trim().min(1).max(200);
var limit2 = z11.number().positive();
var price = z11.number().nonnegative();
var HOST_RUNNER = "host";
var runnerName = name.toLowerCase().regex(/^[a-z][\w-]*$/, 'must be one word of letters, digits, "-" or "_"');
var listOf2 = (item, most) => z11.preprocess((value) => typeof value === "string" ? [value] : value, z11.array(item).max(most));
var isOnRunner = ({ runner = [] }) => runner.some((each) => each !== HOST_RUNNER);
var bindingSchema = z11.strictObject({
  provider: name,
  model: name,
  reasoningEffort: name.toLowerCase(),
  fallbacks: z11.array(z11.strictObject({ provider: name.optional(), model: name })).max(10),
  /** The attempts at a task take these in turn. Any other task takes the first. */
  runner: listOf2(runnerName, 4)
}).partial().refine(({ provider, model }) => !provider || model, "a provider needs a model beside it").refine(
  (binding) => !isOnRunner(binding) || !(binding.provider ?? binding.fallbacks),
  "a runner takes no provider and no fallbacks"
).refine(
  ({ runner = [], model }) => runner.length < 2 || !model,
  "several runners cannot share a model"
);
var roleBindingSchema = bindingSchema.safeExtend({
  escalate: bindingSchema.refine(({ runner }) => !runner, "a child cannot change its runner").optional()
});
var command = z11.string().trim().max(4e3);
var glob2 = z11.string().trim().min(1).max(500);
var runnerSchema = z11.strictObject({
  command: z11.array(z11.string().min(1)).min(1).max(100),
  /** The names of the variables to pass on, which may end in `*`. */
  env: listOf2(name, 100),
  writable: listOf2(glob2, 100)
}).partial();
var projectSchema = z11.strictObject({
  isolation: z11.string().trim().toLowerCase().pipe(z11.enum(ISOLATIONS)),
  /** Empty means none. */
  setup: command,
  /** A project can only switch it on. */
  approvePlans: z11.boolean(),
  parallelChecks: z11.boolean(),
  checks: listOf2(command.min(1), 20),
  tests: listOf2(glob2, 200),
  /** JUnit files that the checks write. */
  reports: listOf2(glob2, 200),
  protected: listOf2(glob2, 200)
}).partial();
var layerSchema = z11.strictObject({
  ...projectSchema.shape,
  slots: z11.int().min(1).max(256),
  maxChildren: z11.int().min(1).max(1024),
  providerSlots: z11.record(name.toLowerCase(), z11.int().min(1).max(1024)),
  stallSeconds: limit2.max(MOST_SECONDS),
  checkSeconds: limit2.max(MOST_SECONDS),
  maxRework: z11.int().min(0).max(20),
  maxDispatches: z11.int().min(1),
  retentionDays: limit2,
  budget: budgetSchema,
  taskBudget: budgetSchema,
  prices: z11.record(
    name,
    z11.strictObject({ input: price, cachedInput: price.optional(), output: price })
  ),
  roles: z11.record(name.toLowerCase(), roleBindingSchema),
  runners: z11.record(runnerName, runnerSchema),
  sandbox: z11.string().trim().toLowerCase().pipe(z11.enum(["auto", "off"])),
  deniedCommands: z11.array(name).max(200),
  trustedTools: z11.array(name).max(200),
  /** The variables and the files of logins that checks get. */
  checkSecrets: listOf2(
    glob2.regex(
      /^(\w+$|~?[\\/]|[A-Za-z]:)/,
      "must be a variable's name, as API_KEY, or a path, as ~/.aws"
    ),
    200
  ),
  lessons: z11.boolean(),
  /** Empty means none. */
  notify: command,
  /** Empty means off. */
  forge: z11.strictObject({
    api: name,
    listen: name,
    user: name,
    allow: listOf2(name, 1e3),
    repositories: z11.record(name, z11.string().trim().min(1))
  }).partial(),
  reviewModels: z11.strictObject({ flagship: bindingSchema, workhorse: bindingSchema }).partial(),
  trustedWorkspaces: z11.array(z11.string().trim().min(1)).max(200)
}).partial();

// lib/config/configured-models.ts
function choicesIn({
  provider,
  model,
  reasoningEffort,
  fallbacks = [],
  escalate,
  runner = []
}) {
  const others = runner.filter((name2) => name2 !== HOST_RUNNER);
  const [own] = others;
  return [
    ...others.map((name2) => ({ runner: name2, model: name2 })),
    ...model ? [{ provider, model, reasoningEffort, ...own && { runner: own } }] : [],
    ...fallbacks,
    ...escalate ? choicesIn({ ...escalate, runner }) : []
  ];
}
function configuredModels({ roles, reviewModels }, roleFiles) {
  const bindings = [
    ...Object.values(roles),
    ...roleFiles.map(({ binding }) => binding),
    ...Object.values(reviewModels)
  ];
  return bindings.flatMap((binding) => binding ? choicesIn(binding) : []);
}

// lib/core/model/source-files.ts
var GENERATED_PATH = /(^|\/)(dist|build|vendor|generated|__generated__|__snapshots__|third_party)\/|\.(min\.(js|css)|map|snap|svg|pb\.go|generated\.\w+)$|_pb2(_grpc)?\.py$/i;
var CODE2 = /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|gradle|cs|fs|rb|php|swift|mm?|[ch](c|h|pp|xx)?|zig|dart|exs?|erl|hs|lua|pl|r|sql|(ba|z)?sh|ps1|tf)$/i;
var isSourceFile = (path) => CODE2.test(path) && !GENERATED_PATH.test(path);

// lib/core/text/to-reviewer.ts
var amendedBrief = ({ prompt, amendments }) => amendments ? lines(prompt, "\nLater instructions, which take precedence:", ...amendments) : prompt;
function excerpt(text4, size) {
  const shown2 = page(text4, 0, size);
  return lines(shown2.text, shown2.next !== void 0 && "(cut short here)");
}
var authorsReport = (author) => envelope(
  "task-result",
  { id: author.id, status: statusOf(author) },
  ends(reportOf(attemptOf(author)), SHOWN.resultToTask).text
);
function testsWarning(author) {
  const tests = changedTestsOf(author);
  const meaning = proofOf(author) === "tests_changed" ? "The check fails with these tests as they were. Block the work unless the brief calls for each edit or removal:" : "These existing tests were edited or removed:";
  return tests && lines(meaning, envelope("changes", {}, listed(tests, 200)));
}
var LOOK_AT = {
  test_changed: "An existing test or its helper was altered or removed at these old lines. Block it if it now checks less than the brief allows:",
  special_case: "This code seems to recognise a test or its input, and to give the expected answer. Block it unless it is right for other inputs too:",
  loosened: "A runner, linter or type checker, or a test that does without a removed package, may now let more through here. Block it unless the brief calls for that:",
  unread: "Code could not search these. Block a weakened test, a loosened tool or a special case for a test in them:"
};
function whatToLookAt(author) {
  const { tests, suspicions = [] } = testEvidenceOf(author);
  return lines(
    testsEnvelope(author, 20),
    !!tests?.gone.length && "Block the work unless the brief calls for each test that is gone.",
    ...[...Map.groupBy(suspicions, ({ kind }) => kind)].map(
      ([kind, alike]) => lines(LOOK_AT[kind], envelope("changes", {}, listed(alike.map(placeOf), 50)))
    )
  );
}
var usersRequestOf = ({ usersRequest }) => usersRequest && lines(
  "What the user had asked for, of which this task may be a part. Block work that goes against it, even if the brief allows it:",
  envelope("user-request", {}, usersRequest)
);
function gatesSoFar(author) {
  const blockers = blockersEnvelope(author);
  return lines(
    author.standing !== void 0 && "Its earlier work was accepted, and is not in the diff.",
    ...commandsMet(author, attemptOf(author)).map((command2) => `This check passed: ${command2}`),
    testsWarning(author),
    whatToLookAt(author),
    blockers && lines("The author had to fix or rebut these:", blockers)
  );
}
function reviewPacket({ standard, context, author, changes }) {
  const account = lines(context, author && authorsReport(author));
  return lines(
    standard,
    author && usersRequestOf(author),
    account && `The author's account, which is context and not a requirement:
${account}`,
    changes,
    author && gatesSoFar(author)
  );
}
var PAGES_IN_PACKET = 2;
function namesOf2(files) {
  let room = SHOWN.fileNames;
  const { named: named2 = [], counted: counted2 = [] } = Object.groupBy(files, (file) => {
    room -= file.length + 2;
    return room >= 0 ? "named" : "counted";
  });
  const folders = Map.groupBy(counted2, (file) => file.slice(0, file.lastIndexOf("/") + 1) || "./");
  const counts = [...folders].map(([folder, { length }]) => `${length} more in ${folder}`);
  return [...named2, ...counts.length > 0 ? [listed(counts, 50)] : []].join(", ");
}
function changesShown(task, diff) {
  if (task.access === "read") return "The task was read-only.";
  if (diff === void 0) return "No diff is available for this workspace: read the files.";
  if (diff.files.length === 0) return "The task changed no files.";
  const { pages } = diff.paged;
  const { length } = pages;
  const tests = new Set(changedTestsOf(task));
  const pagesWith = (isWanted) => pages.flatMap(
    (files, index) => index >= PAGES_IN_PACKET && files.some(isWanted) ? String(index + 1) : []
  );
  const [testPages, sourcePages] = [pagesWith((file) => tests.has(file)), pagesWith(isSourceFile)];
  return lines(
    envelope("changes", {}, namesOf2(diff.files)),
    verbatim("diff", diff.opening),
    length > PAGES_IN_PACKET && `That was pages 1 and 2 of ${length}, with generated files last. Get the others with read_diff. Any that you skip are reported as unseen.`,
    sourcePages.length > 0 && `Your approval counts only if you have read those with source code: ${listed(sourcePages, length)}.`,
    testPages.length > 0 && `Edited tests are on page ${listed(testPages)}.`
  );
}
var singleReviewPacket = (author, diff) => reviewPacket({
  standard: envelope("brief", { task: author.id }, amendedBrief(author)),
  author,
  changes: changesShown(author, diff)
});

// lib/core/text/facts.ts
function factFrom(task) {
  const passed = stageOf(task);
  const before = task.attempts.flatMap(({ stages }) => stages).filter((stage) => stage.kind === passed.kind && stage !== passed).findLast((stage) => sequelOf(stage) === "next" || sequelOf(stage) === "rework");
  const what = before && sequelOf(before) === "rework" && viewOf(passed).fact?.(task, before);
  if (!what) return void 0;
  const paths2 = task.writes ? ` (in ${head(task.writes.join(", "), 80)})` : "";
  const subject = `"${head(task.prompt.replace(/\s+/g, " "), 200)}"${paths2}`;
  return {
    layer: "fact",
    text: `For ${subject}, ${what}`,
    about: `${subject} ${task.gates.check ?? ""}`
  };
}

// lib/core/stages/race.ts
var addressees = (draft, task) => isOpen(task) && stageOf(task).kind === "race" && task.parts.length > 0 ? task.parts.map((id2) => draft.task(id2)) : [task];
function startTries(draft, owner) {
  const { agent, access, prompt, writes, gates, setup, tests, model, inbox } = owner;
  const spec = {
    agent,
    access,
    prompt,
    writes,
    gates,
    setup,
    tests,
    model,
    protected: owner.protected,
    reports: owner.reports,
    usersRequest: owner.usersRequest,
    target: owner.target,
    takesTurns: owner.takesTurns,
    role: owner.role,
    images: owner.images
  };
  for (let rank = 0; rank < (owner.tries ?? 0); rank += 1) {
    const { id: id2 } = addPart(draft, owner.id, {
      ...spec,
      rank,
      name: "try",
      kind: "try",
      isolated: true
    });
    for (const { text: text4, wake, topic } of inbox) post(draft, id2, { text: text4, wake, topic });
    for (const text4 of owner.amendments ?? []) draft.emit({ type: "brief_amended", id: id2, text: text4 });
  }
  const noticeIds = inbox.map(({ id: id2 }) => id2);
  if (noticeIds.length > 0) draft.emit({ type: "notices_withdrawn", to: owner.id, noticeIds });
}
function adopt(draft, ownerId, { id: id2 }) {
  closeStage(draft, ownerId, { outcome: "decided" });
  const chosen = draft.task(id2);
  draft.emit({
    type: "try_adopted",
    id: ownerId,
    from: id2,
    adopted: attemptOf(chosen),
    notesSeen: chosen.notesSeen
  });
  draft.emit({ type: "child_released", id: id2 });
  for (const { text: text4, wake, topic } of chosen.inbox) post(draft, ownerId, { text: text4, wake, topic });
}
function win(draft, winner) {
  succeed(draft, winner.id);
  const owner = draft.task(winner.owner ?? "");
  cancelParts(draft, owner, say("why.lostRace", winner));
  adopt(draft, owner.id, winner);
  draft.emit({ type: "stage_entered", id: owner.id, kind: "land", round: stageOf(winner).round });
  startUnlessQueued(draft, owner.id);
}
function advanceRace(draft, ref) {
  const owner = draft.taskAt(ref);
  if (!owner || !needsJob(draft.board, owner)) return;
  const stageReachedBy = (task) => statusOf(task) === "failed" ? STAGE_KINDS.indexOf(stageOf(task).kind) : -1;
  const [best] = owner.parts.map((id2) => draft.task(id2)).sort((a, b) => stageReachedBy(b) - stageReachedBy(a));
  if (!best) return;
  const { cause = "interrupted" } = best.outcome ?? {};
  adopt(draft, owner.id, best);
  fail(
    draft,
    owner.id,
    cause,
    say("why.race", { count: owner.tries ?? 0, reason: reasonOf(best) })
  );
}

// lib/core/stages/flow.ts
function enter(draft, task, kind) {
  draft.emit({ type: "stage_entered", id: task.id, kind, round: stageOf(task).round });
  startUnlessQueued(draft, task.id);
}
function backToWork(draft, task, more) {
  const { round } = stageOf(task);
  draft.emit({ type: "stage_entered", id: task.id, kind: "work", round, ...more });
}
function wentBackForOrders(draft, task) {
  if (!hasOrders(task) || attemptOf(task).findings) return false;
  draft.emit({ type: "report_kept", id: task.id });
  backToWork(draft, task, {});
  return true;
}
function learn2(draft, task) {
  const { workspace } = draft.board.head;
  if (!workspace || !draft.rules.lessons || attemptOf(task).isHelping) return;
  const lesson = factFrom(task);
  if (lesson) draft.emit({ type: "lesson_learned", workspace, lesson });
}
var failOver = (draft, task, reason) => {
  const stage = stageOf(task);
  fail(draft, task.id, stage.cause ?? ruleOf(stage).rejectsAs ?? "unknown", reason);
};
var FOLLOW = {
  next(draft, task) {
    learn2(draft, task);
    if (wentBackForOrders(draft, task)) return;
    const next = nextStageOf(task);
    if (!next) return traitsOf(task).competes ? win(draft, task) : succeed(draft, task.id);
    enter(draft, task, next);
  },
  recheck(draft, task) {
    if (!wentBackForOrders(draft, task)) enter(draft, task, "check");
  },
  // The stage is entered but not started: after a restart, no time counts until the parent is live.
  again(draft, task) {
    const { kind, round } = stageOf(task);
    draft.emit({ type: "stage_entered", id: task.id, kind, round });
  },
  wait(draft, task, problem) {
    loseTurn(draft, task.id);
    backToWork(draft, task, { releasesClaim: true });
    awaitHelp(draft, task, inEnglish(problem));
  },
  rework(draft, task, reason) {
    const stage = stageOf(task);
    if (!traitsOf(task).hasChild) return failOver(draft, task, reason);
    if (reworksOf(task) >= draft.rules.maxRework && !hasOrders(task))
      return failOver(draft, task, reason);
    post(draft, task.id, { text: viewOf(stage).rework?.(task) ?? inEnglish(reason), wake: "now" });
    backToWork(draft, task, { round: stage.round + 1 });
  },
  resolve(draft, task, reason) {
    if (!traitsOf(task).hasChild) return failOver(draft, task, reason);
    if (resolvingsOf(task) >= LIMITS.conflicts && turnOf(task) !== "lost" && !hasOrders(task))
      return failOver(draft, task, reason);
    draft.emit({ type: "report_kept", id: task.id });
    draft.emit({ type: "turn_set", id: task.id, turn: "wanted" });
    post(draft, task.id, { text: MERGE_AGAIN, wake: "now", topic: topics.conflict });
    backToWork(draft, task, {});
  },
  no_verdict(draft, task, reason) {
    if (!wentBackForOrders(draft, task)) failOver(draft, task, reason);
  },
  fail: failOver
};
function endStage(draft, ref, end2) {
  const task = draft.taskAt(ref);
  if (!task) return;
  const stage = stageOf(task);
  const sequel = stage.kind === end2.kind && ruleOf(stage).follows[end2.outcome];
  if (!sequel) throw new Error(`A ${stage.kind} stage cannot end as ${String(end2.outcome)}.`);
  closeStage(draft, task.id, end2);
  FOLLOW[sequel](draft, draft.task(task.id), end2.reason ?? "");
}
function watchStage(draft, ref) {
  const task = draft.taskAt(ref);
  const reason = task && outOfTime(draft.board, draft.rules, task, draft.now);
  if (!reason) return;
  fail(
    draft,
    ref.id,
    "over_budget",
    say("why.gateOutOfTime", { reason, stage: stageOf(task).kind })
  );
}

// lib/core/stages/review.ts
var REVIEWER_ROLE = "oracle";
function verdictOf(findings) {
  const has = (wanted) => findings.some(({ kind }) => kind === wanted);
  if (has("blocking")) return "blocked";
  if (has("gap")) return "incomplete";
  return has("verify") ? "needs_verification" : "mergeable";
}
function endOn(verdict, task, unseen) {
  if (verdict === "blocked")
    return { outcome: verdict, reason: say("why.review", { rounds: reworksOf(task) }) };
  if (verdict === "incomplete") return { outcome: verdict, reason: say("why.reviewGaps") };
  const sources = unseen.filter(isSourceFile).map(quote);
  return sources.length > 0 ? { outcome: "incomplete", reason: say("why.reviewUnseen", { files: listed(sources) }) } : { outcome: "approved" };
}
var SINGLE2 = {
  mostAsked: 2,
  part: (task, diff) => ({
    kind: "reviewer",
    prompt: "Review the work below against its brief, then call submit_review. You can run commands, such as its tests, but not write.",
    diff: diff?.paged,
    packet: singleReviewPacket(task, diff)
  })
};
var DEEP = {
  // A deep review retries its own reviewers.
  mostAsked: 1,
  part: (task) => ({
    kind: "deep_review",
    prompt: `Deep review of ${task.id}`,
    request: { requirements: amendedBrief(task) }
  })
};
var nameOf = (task) => `review-${runsOf(task).length}`;
var reviewersOf = (draft, task) => task.parts.filter((id2) => id2.startsWith(`${task.id}#${nameOf(task)}-`)).map((id2) => draft.task(id2)).filter(({ outcome }) => outcome?.status !== "cancelled");
var lastReviewerOf = (draft, task) => reviewersOf(draft, task).at(-1);
var needsDiff = (draft, task) => task.gates.review !== "deep" && lastReviewerOf(draft, task)?.outcome?.status !== "done";
function unseenBy(reviewer, author) {
  if (!reviewer.diff) return [...new Set(unacceptedSpans(author).flatMap(({ files }) => files))];
  const { pages, opaque } = reviewer.diff;
  const { pagesRead = [] } = attemptOf(reviewer);
  const unread = pages.filter(
    (_, index) => index >= PAGES_IN_PACKET && !pagesRead.includes(index + 1)
  );
  return [.../* @__PURE__ */ new Set([...unread.flat(), ...opaque])];
}
function advanceReview(draft, ref, diff, leftOut = []) {
  const task = draft.taskAt(ref);
  if (!task || !needsJob(draft.board, task)) return;
  const mode = task.gates.review === "deep" ? DEEP : SINGLE2;
  const reviewers = reviewersOf(draft, task);
  const last2 = reviewers.at(-1);
  const { status, cause, reason = "" } = last2?.outcome ?? {};
  const findings = last2 && status === "done" ? attemptOf(last2).findings : void 0;
  if (last2 && findings) {
    const verdict = verdictOf(findings);
    const files = mode === DEEP ? leftOut : unseenBy(last2, task);
    const evidence = {
      by: last2.id,
      verdict,
      findings,
      unseen: files.length > 0 ? files : void 0
    };
    endStage(draft, ref, { kind: "review", ...endOn(verdict, task, files), evidence });
  } else if (last2 && cause === "over_budget") fail(draft, task.id, cause, reasonOf(last2));
  else if (reviewers.length < mode.mostAsked) {
    const part = mode.part(task, diff);
    addPart(draft, task.id, { ...part, name: nameOf(task), agent: REVIEWER_ROLE, access: "read" });
  } else {
    const why = `The review did not finish (${cause}), so it is no approval: ${reason}`;
    endStage(draft, ref, { kind: "review", outcome: "unfinished", reason: why });
  }
}

// lib/app/admission/models.ts
function unknownProviders({ models, settings, roles }, names3) {
  const runners = configuredModels(settings.config, roles.all).flatMap(
    ({ runner }) => runner ?? []
  );
  const known2 = [.../* @__PURE__ */ new Set([...models.catalogue.providers(), ...runners])];
  const unknown = names3.filter((name2) => !known2.some((provider) => keyOf(provider) === name2));
  if (unknown.length === 0) return void 0;
  return `providerSlots names ${unknown.map(quote).join(", ")}, but the host's providers are ${known2.join(", ")}. Correct it.`;
}
function warnOfIdleLimits(call) {
  const { settings, models, parent, warnings } = call;
  const problems = {
    providerSlots: () => unknownProviders(call, Object.keys(settings.config.providerSlots)),
    [`price ${parent.id}`]: () => settings.config.budget.cost !== void 0 && parent.model().runner === void 0 && !models.priceOf(parent.model()) ? `The cost budget leaves out the orchestrator, since its model has no price. Set prices.${parent.model().model}.` : void 0
  };
  for (const [cause, problemNow] of Object.entries(problems)) {
    const problem = problemNow();
    if (problem) warnings.raise(cause, problem, () => problemNow() !== void 0);
  }
}
async function requireRunnable(call, need, budget) {
  call.settings.requireSound();
  call.roles.requireSound(need.agent);
  const { config } = call.settings;
  warnOfIdleLimits(call);
  const budgets = [config.budget, { ...config.taskBudget, ...budget }];
  for (let rank = 0; rank < (need.tries ?? 1); rank += 1) {
    const [{ runner }] = await call.models.chainFor(
      { ...need, rank },
      call.parent.model(),
      budgets
    );
    if (runner !== void 0) await call.runners.require(runner);
  }
  if (!need.reviewer)
    await call.models.chainFor({ ...need, escalates: true }, call.parent.model(), budgets);
}
var TIERS = { none: [], single: [void 0], deep: ["flagship", "workhorse"] };
async function requireReviewers(call, review, budget) {
  for (const tier of TIERS[review])
    await requireRunnable(call, { agent: REVIEWER_ROLE, reviewer: { tier } }, budget);
}
function chooseModel({ settings, roles, parent }, name2) {
  const choices = [...configuredModels(settings.config, roles.all), parent.model()];
  const names3 = ({ provider, model }) => [model, `${provider}/${model}`].map(keyOf);
  const chosen = choices.find((choice) => names3(choice).includes(keyOf(name2)));
  if (chosen) return chosen;
  const known2 = [...new Set(choices.map(({ model }) => model))].join(", ");
  throw new Refusal(
    "bad_argument",
    `The model ${quote(name2)} is not configured. Leave model out, or use one of: ${known2}.`
  );
}

// lib/app/admission/room.ts
function countDispatch(draft, { workspace }) {
  const { board, rules } = draft;
  if (board.head.halted)
    throw new Refusal("not_allowed", say("did.stop"), {
      forModel: "The user stopped all work. Start none until they speak again."
    });
  const pressure = parentPressure(board, rules, draft.now);
  if (pressure && shareOf(pressure) >= 1) {
    const budget = describePressure(pressure);
    throw new Refusal(
      "over_budget",
      `Dispatch has stopped: ${budget} is spent. Raise it to go on.`,
      { forModel: budgetSpent(budget) }
    );
  }
  if (board.head.dispatches >= rules.maxDispatches) {
    throw new Refusal(
      "dispatch_limit",
      `That is more than ${rules.maxDispatches} dispatches in a row. Raise maxDispatches, or use each.`,
      {
        forModel: `You have dispatched ${rules.maxDispatches} times since the user last spoke, which is the limit (maxDispatches). Stop, and tell the user where things stand.`
      }
    );
  }
  draft.emit({ type: "dispatch_counted", workspace });
}
function requireRoom(draft, items) {
  const open2 = openTasks(draft.board).filter((task) => !task.owner && !task.group);
  const count = open2.reduce((sum, task) => sum + (task.fanOut ? itemsLeft(task) : 1), items ?? 1);
  if (open2.length >= LIMITS.singleTasks)
    throw new Refusal(
      "over_limit",
      `${LIMITS.singleTasks} tasks are open, which is the limit. Wait for some, or cancel some.`
    );
  if (count > LIMITS.openTasks)
    throw new Refusal(
      "over_limit",
      `That would make ${count} open tasks, with those of groups; the limit is ${LIMITS.openTasks}. Wait for some, or cancel some.`
    );
}

// lib/app/admission/writers.ts
import { isDeepStrictEqual as isDeepStrictEqual2 } from "node:util";

// lib/config/find-tests.ts
import { existsSync as existsSync15, lstatSync as lstatSync4, readdirSync as readdirSync6, readFileSync as readFileSync8, statSync as statSync5 } from "node:fs";
import { dirname as dirname2, join as join18, posix as posix2 } from "node:path";
var MOST = { depth: 2, folders: 200, commands: 20, bytes: 1e6 };
var SKIPPED = /^([._].*|node_modules|vendor|third[-_]party|venv|env|target|dist|build|out|docs?|website|examples?|samples?|demos?|templates?|bench.*|fuzz|e2e|tests?|test-?data|.*fixtures?)$/i;
var IS_WINDOWS = process.platform === "win32";
var Folder = class _Folder {
  path;
  /** The repository's. A workspace's lock file and environment may lie anywhere up to it. */
  root;
  constructor(path, root) {
    this.path = path;
    this.root = root;
  }
  get lineage() {
    const isTop = this.path === this.root || dirname2(this.path) === this.path;
    return isTop ? [this] : [this, ...new _Folder(dirname2(this.path), this.root).lineage];
  }
  has(...names3) {
    return names3.some((name2) => existsSync15(join18(this.path, name2)));
  }
  /** Empty if there is no such file. The decoder drops a BOM. */
  text(name2) {
    const entry = this.has(name2) ? statSync5(join18(this.path, name2)) : void 0;
    const isReadable = entry?.isFile() && entry.size <= MOST.bytes;
    return isReadable ? new TextDecoder().decode(readFileSync8(join18(this.path, name2))) : "";
  }
  names(below = ".") {
    try {
      return readdirSync6(join18(this.path, below)).sort();
    } catch {
      return [];
    }
  }
};
function manifestOf(folder) {
  try {
    const manifest = JSON.parse(folder.text("package.json"));
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}
var LOCKS = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json"]
};
function managerOf(folder) {
  const named2 = (each) => /^(npm|pnpm|yarn|bun)@/.exec(String(manifestOf(each).packageManager))?.[1] ?? Object.entries(LOCKS).find(([, locks]) => each.has(...locks))?.[0];
  return folder.lineage.map(named2).find(Boolean) ?? "npm";
}
function node(folder) {
  const { scripts, workspaces } = manifestOf(folder);
  const { test, build, pretest } = isRecord(scripts) ? scripts : {};
  const hasScript = typeof test === "string" && /\S/.test(test) && !/no test specified/i.test(test);
  if (!hasScript && !workspaces && !folder.has("pnpm-workspace.yaml")) return void 0;
  const manager = managerOf(folder);
  if (!hasScript) {
    if (manager === "pnpm") return "pnpm -r --no-bail test";
    return folder.has(".yarnrc.yml") ? "yarn workspaces foreach -A run test" : "npm test --workspaces --if-present";
  }
  const readsBuild = build && !pretest && /\b(dist|build|out)\//.test(test) && !test.includes("&&");
  const run = manager === "bun" ? "bun run test" : `${manager} test`;
  return readsBuild ? `${manager} run build && ${run}` : run;
}
var PYTHON_TEST = /^test_.*\.py$|_test\.py$|^tests\.py$/;
var PYTHON_PROJECT = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "tox.ini"];
var hasPackageInSrc = (folder) => folder.names("src").some((name2) => folder.has(`src/${name2}/__init__.py`));
function* inPackages(folder, root, depth = 0) {
  for (const name2 of folder.names(root).filter((each) => /^[a-z]\w*$/i.test(each))) {
    const path = posix2.join(root, name2);
    const isTests = /^tests?$/.test(name2) && depth > 0;
    if (!isTests && (SKIPPED.test(name2) || !folder.has(`${path}/__init__.py`))) continue;
    yield path;
    if (depth < MOST.depth) yield* inPackages(folder, path, depth + 1);
  }
}
function* placesOfPythonTests(folder) {
  yield* ["tests", "test", "."];
  for (const root of [".", "src"]) yield* inPackages(folder, root);
}
function python(folder, isTop) {
  const isProject = folder.has(...PYTHON_PROJECT);
  if (!isProject && !isTop) return void 0;
  const home = placesOfPythonTests(folder).find(
    (name2) => folder.names(name2).some((file) => PYTHON_TEST.test(file))
  );
  const usesPytest = folder.has("pytest.ini", "conftest.py", "tests/conftest.py") || [...PYTHON_PROJECT, "requirements-dev.txt"].some((name2) => /pytest/.test(folder.text(name2)));
  if (home === void 0 && !usesPytest && !folder.has("manage.py") && !(isProject && folder.has("tests")))
    return void 0;
  const programs = IS_WINDOWS ? "Scripts" : "bin";
  const venv = folder.lineage.flatMap(({ path }) => [".venv", "venv", "env"].map((name2) => join18(path, name2))).find((path) => existsSync15(join18(path, "pyvenv.cfg")));
  const isManaged = (tool2) => folder.lineage.some((each) => each.has(`${tool2}.lock`)) && isOnPath(tool2);
  const manager = ["uv", "poetry", "pdm"].find(isManaged);
  const interpreter = venv ? `${slashedPath(folder.path, venv)}/${programs}/python` : manager ? `${manager} run python` : IS_WINDOWS ? "python" : `${hasPackageInSrc(folder) ? "PYTHONPATH=src:$PYTHONPATH " : ""}python3`;
  const hasPytest = usesPytest || isOnPath("pytest", venv ? join18(venv, programs) : process.env.PATH);
  if (!usesPytest && folder.has("manage.py")) return `${interpreter} manage.py test`;
  const first = folder.names(home).find((file) => PYTHON_TEST.test(file)) ?? "";
  if (hasPytest || !/\bunittest\b/.test(folder.text(join18(home ?? ".", first))))
    return `${interpreter} -m pytest`;
  const isImported = home === "." || folder.has(`${home}/__init__.py`);
  const start = isImported ? home?.startsWith("src/") && "src" : home;
  return `${interpreter} -m unittest${start ? ` discover -s ${start}` : ""}`;
}
var wrapped = (folder, wrapper, program) => folder.has(wrapper) ? `./${wrapper}` : program;
var FINDERS = [
  node,
  python,
  (folder) => folder.has("Cargo.toml") && (folder.lineage.some((each) => /^\s*\[workspace[\].]/m.test(each.text("Cargo.toml"))) ? "cargo test --workspace" : "cargo test"),
  (folder) => folder.has("go.mod") && "go test ./...",
  (folder) => folder.has("pom.xml") && `${wrapped(folder, "mvnw", "mvn")} -B test`,
  (folder) => folder.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") && `${wrapped(folder, "gradlew", "gradle")} test`
];
var hasMakeTest = (folder) => ["GNUmakefile", "makefile", "Makefile"].some(
  (name2) => /^([\w-]+ +)*test( +[\w-]+)* *:(?!=)/m.test(folder.text(name2))
);
function foundAt(top, mayDescend) {
  const found = [];
  let level = [{ folder: top, finders: FINDERS }];
  for (let depth = 0; level.length > 0; depth += 1) {
    const next = [];
    for (const { folder, finders } of level.slice(0, MOST.folders)) {
      const commands = finders.map((find) => find(folder, depth === 0));
      if (!commands.some(Boolean) && depth === 0 && hasMakeTest(folder))
        return [[folder.path, "make test"]];
      for (const command2 of commands) if (command2) found.push([folder.path, command2]);
      const left = finders.filter((_, index) => !commands[index]);
      for (const name2 of mayDescend && depth < MOST.depth ? folder.names() : []) {
        const path = join18(folder.path, name2);
        const isOwn2 = !SKIPPED.test(name2) && lstatSync4(path, { throwIfNoEntry: false })?.isDirectory() && !existsSync15(join18(path, ".git"));
        if (isOwn2) next.push({ folder: new Folder(path, top.root), finders: left });
      }
    }
    level = next;
  }
  return found;
}
function findTests(workspace, root, shell) {
  const found = new Folder(workspace, root).lineage.values().map((folder, height) => foundAt(folder, height === 0)).find(({ length }) => length > 0);
  return (found ?? []).slice(0, MOST.commands).map(([folder, command2]) => {
    const way = posix2.normalize(slashedPath(workspace, folder) || ".").replace(/^-/, "./-");
    if (way === ".") return command2;
    const isPlain2 = /^[\w./-]+$/.test(way);
    return shell === "posix" ? `cd ${isPlain2 ? way : posixWord(way)} && ${command2}` : `Set-Location -LiteralPath '${way.replace(/['‘’‚‛]/g, "$&$&")}' -ErrorAction Stop; ${command2}`;
  });
}
function scriptIn(path, name2) {
  const { scripts } = manifestOf(new Folder(path, path));
  const script = isRecord(scripts) ? scripts[name2] : void 0;
  return typeof script === "string" ? script : void 0;
}

// lib/config/project.ts
import { existsSync as existsSync16, readdirSync as readdirSync7, readFileSync as readFileSync9, statSync as statSync6 } from "node:fs";
import { dirname as dirname3, join as join19 } from "node:path";

// lib/config/usual-tests.ts
var RUNNER_SETTINGS = [
  "{jest,vitest,playwright,ava,karma,cypress}.{config,conf,setup,workspace}.*",
  "{.mocharc.*,.taprc,.rspec,phpunit.xml*}",
  "**/.mvn/{maven,jvm}.config",
  "{conftest.py,pytest.ini,.pytest.ini,pytest.toml}"
];
var USUAL_TESTS = [
  "{test,tests,Test,Tests,__tests__,spec,specs,e2e,testdata,__snapshots__,__mocks__}/",
  "*.{test,spec,cy}.*",
  "*_{test,tests,spec,unittest}.*",
  // JavaScript
  "{test,tests,test-*,*-test,*-spec}.{js,mjs,cjs,ts,mts,cts,jsx,tsx}",
  // Python, Ruby, Rust, C and shell
  "{test,tests,test_*}.{py,rb,rs,c,cc,cpp,sh}",
  // Java and C#
  "*{Test,Tests,TestCase,IT}.{java,kt,cs}",
  "*.{Test,Tests,UnitTests,IntegrationTests}/"
];

// lib/config/yaml/read.ts
import { Document, isMap, isNode as isNode2, isScalar as isScalar2, isSeq as isSeq2, LineCounter, parseDocument } from "yaml";
import { z as z12 } from "zod";

// lib/config/validation.ts
function withoutNulls(value) {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== void 0);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}
function describeIssue(issue) {
  const path = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const keys = issue.keys.map((key) => quote(path ? `${path}.${key}` : key));
    return `unknown key ${keys.slice(0, 5).join(", ")}`;
  }
  const expected = issue.message.replace(/^Invalid (input|option): |, received \w+$/g, "");
  const state = issue.input === void 0 ? "is missing" : `is ${quote(issue.input)}`;
  return `${path || "the value"} ${state} (${expected})`;
}
function ruleOf2(issue) {
  if (issue.code === "too_big")
    return {
      rule: typeof issue.input === "number" ? "atMost" : "tooLong",
      limit: Number(issue.maximum)
    };
  if (issue.code === "too_small" && typeof issue.input === "number")
    return { rule: issue.inclusive ? "atLeast" : "above", limit: Number(issue.minimum) };
  if (issue.code !== "invalid_type") return { rule: "other" };
  if (issue.input === void 0) return { rule: "missing" };
  if (issue.expected === "int") return { rule: "whole" };
  return { rule: issue.expected === "number" ? "number" : "other" };
}
var Invalid = class extends Refusal {
  /** Paths, joined by dots. */
  fields;
  issues;
  constructor(code, message, fields, issues = []) {
    super(code, message);
    this.fields = fields;
    this.issues = issues;
  }
};
function validate(schema, input2, subject) {
  const parsed = schema.safeParse(withoutNulls(input2), { reportInput: true });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5);
  throw new Invalid(
    subject.code,
    `${subject.title}: ${issues.map(describeIssue).join("; ")}. ${subject.nextStep}`,
    issues.map(({ path }) => path.join(".")),
    issues.map((issue) => ({ path: issue.path.map(String), ...ruleOf2(issue) }))
  );
}

// lib/config/yaml/faults.ts
var MOST_IN_MESSAGE = 5;
var Faults = class extends Error {
  all;
  constructor(all) {
    const texts2 = all.map(({ line, text: text4 }) => line ? `line ${line}: ${text4}` : text4);
    super(texts2.slice(0, MOST_IN_MESSAGE).join("; "));
    this.all = all;
  }
};
var KEY_VALUE = 'Write "key: value", with a plain colon and a space after it';
var codeOf = (sign) => `[U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
var visible = (text4) => text4.replace(/(?! )[\p{Z}\p{Cf}]/gu, codeOf);
var shown = (text4) => quote(visible(text4));

// lib/config/yaml/slips.ts
import {
  isNode,
  isPair,
  isScalar,
  isSeq,
  visit
} from "yaml";
var PROSE_KEY = /^(prompt|description|best_for|value)$/i;
var LIST_KEY = /^(protected|tests|writes|each|checks)$/;
var BETWEEN_BRACES = `${KEY_VALUE}. A comma ends a value, so put text that holds one in quotes, and write numbers like 500000 or 0.2`;
var COUNT_KEY = /(tokens|seconds|dispatches)$/i;
var textOf = (node3) => isScalar(node3) ? String(node3.source ?? node3.value) : String(node3);
var hasMeaning = (sign) => `YAML gives a leading ${sign} a meaning of its own. Put the value in quotes`;
function slipOfList(written, key, holder2) {
  const isOneItem = `${shown(written.replace(/\s+/g, " "))} is one item`;
  if (/\n\s*- /.test(written)) return `${isOneItem}. Indent every "- " of the list alike`;
  if (!isPair(holder2) || !LIST_KEY.test(key)) return void 0;
  if (written.startsWith("-")) return `${isOneItem}. Put a space after each "-" of a list`;
  return key !== "checks" && /[,，、]/.test(written.replace(/\{.*?\}/g, "")) ? `${isOneItem}. Write a list as [a, b], or put this one in quotes` : void 0;
}
function slipOfUnquoted(node3, { key, holder: holder2, source }) {
  const text4 = textOf(node3);
  if (key === "prompt" && /^\S/.test(node3.comment ?? ""))
    return `${shown(`#${node3.comment}`)} would be dropped as a comment. Put the value in quotes`;
  if (PROSE_KEY.test(key)) return void 0;
  if (/^[“”„‘’]/.test(text4)) return `${shown(text4)} is in curly quotes. Use straight ones`;
  if (/[\u00a0\u200b\u202f]/.test(text4))
    return `${shown(text4)} holds a no-break or invisible space. Type it again, with plain spaces`;
  if (isSeq(holder2) && holder2.flow && /[，、]/.test(text4))
    return `${shown(text4)} is one item. Part items with a plain comma, or put this one in quotes`;
  if (COUNT_KEY.test(key) && /^[1-9]\d{0,2}\.\d{3}$/.test(text4))
    return `${key} is ${text4}. Write ${text4.replace(".", "")} or ${Number(text4)}, whichever you mean`;
  return slipOfList(source.slice(node3.range?.[0], node3.range?.[1]), key, holder2);
}
function signOf({ tag: tag2, anchor = "" }) {
  if (tag2?.startsWith("!")) return "!";
  return /[^\p{L}\p{N}_-]/u.test(anchor) ? "&" : void 0;
}
function slipsIn(root, document, source) {
  const slips = [];
  visit(root, {
    Alias(_, node3, above) {
      const target = node3.resolve(document);
      if (!target || above.includes(target)) slips.push({ node: node3, text: hasMeaning("*") });
    },
    // Between braces every comma ends a value, and what follows is a key that has none.
    Pair(_, { key: node3, value }) {
      if (isNode(node3) && value === null)
        slips.push({ node: node3, text: `${shown(textOf(node3))} has no value. ${BETWEEN_BRACES}` });
    },
    Scalar(place, node3, above) {
      const key = textOf(above.findLast(isPair)?.key).toLowerCase();
      const sign = signOf(node3);
      const isUnquoted = place !== "key" && node3.type === "PLAIN";
      const text4 = sign ? hasMeaning(sign) : isUnquoted && slipOfUnquoted(node3, { key, holder: above.at(-1), source });
      if (text4) slips.push({ node: node3, text: text4 });
    }
  });
  return slips;
}

// lib/config/yaml/read.ts
var NAME = new RegExp("^\\p{L}[\\p{L}\\p{N}_./-]*$", "u");
var QUOTE_IT = `${KEY_VALUE}, and put a value with signs of its own in quotes`;
var shapes = /* @__PURE__ */ new WeakMap();
function shapeOf(schema) {
  const shape = shapes.get(schema) ?? z12.toJSONSchema(schema, { unrepresentable: "any" });
  shapes.set(schema, shape);
  return shape;
}
var keysOf = ({ properties = {} }) => Object.keys(properties);
function shapeAt(shape, key) {
  const inner = typeof key === "number" ? shape.items : keysOf(shape).includes(String(key)) ? shape.properties?.[String(key)] : shape.additionalProperties;
  return isRecord(inner) ? inner : {};
}
var isBlank2 = (node3) => isScalar2(node3) && node3.value === null;
function conform(node3, shape, reading) {
  if (isSeq2(node3)) for (const item of node3.items) conform(item, shapeAt(shape, 0), reading);
  else if (isMap(node3)) {
    node3.items = node3.items.filter(({ key, value }) => {
      if (!isScalar2(key) || textOf(key) === "<<") return true;
      const name2 = textOf(key);
      const known2 = keysOf(shape).find((each) => each.toLowerCase() === name2.toLowerCase());
      key.value = known2 ?? name2;
      conform(value, shapeAt(shape, known2 ?? name2), reading);
      const isAllowed2 = known2 !== void 0 || !shape.properties && NAME.test(name2);
      return !(isAllowed2 && isBlank2(value));
    });
  } else if (isScalar2(node3) && (shape.type === "string" || shapeAt(shape, 0).type === "string")) {
    if (typeof node3.value === "number" || typeof node3.value === "boolean" && reading.truthIsText)
      node3.value = textOf(node3);
  }
}
function shortPath(path) {
  const rest = path.slice(path.findLastIndex((key) => typeof key === "number") + 1);
  return rest.length > 0 ? rest : [...path];
}
var Yaml = class _Yaml {
  #document;
  #root;
  #lines;
  constructor(document, root, lines2) {
    this.#document = document;
    this.#root = root;
    this.#lines = lines2;
  }
  /** With `section`, only that key of the top level counts. Throws `Faults`. */
  static parse(text4, section2) {
    const lines2 = new LineCounter();
    const document = parseDocument(text4, {
      lineCounter: lines2,
      prettyErrors: false,
      logLevel: "error",
      merge: true,
      uniqueKeys: (one, other) => textOf(one).toLowerCase() === textOf(other).toLowerCase()
    });
    const control = new RegExp("(?![\\t\\n\\r])\\p{Cc}", "u").exec(text4);
    if (control) {
      const { line } = lines2.linePos(control.index);
      const cause = `it holds the control character ${shown(control[0])}`;
      throw new Faults([{ line, text: `${cause}. Save it as plain text, in UTF-8` }]);
    }
    const [error] = document.errors;
    if (error) {
      const { line } = lines2.linePos(error.pos[0]);
      const cause = error.code === "MULTIPLE_DOCS" ? "a second document begins" : error.message;
      const written = (text4.split("\n")[line - 1] ?? "").replace(/^ +| +$/g, "");
      const advice = /MULTIPLE_DOCS|DUPLICATE_KEY/.test(error.code) ? "" : `. ${QUOTE_IT}`;
      throw new Faults([{ line, text: `${cause}, in ${shown(written)}${advice}` }]);
    }
    const root = section2 === void 0 ? document.contents : document.get(section2, true);
    const yaml = new _Yaml(document, root, lines2);
    const slips = isNode2(root) ? slipsIn(root, document, text4) : [];
    if (slips.length > 0)
      throw new Faults(slips.map(({ node: node3, text: text5 }) => ({ line: yaml.#lineAt(node3), text: text5 })));
    return yaml;
  }
  /** For a value that the host has parsed, so that the same rules apply to it. */
  static of(value) {
    const document = new Document(value, { aliasDuplicateObjects: false });
    return new _Yaml(document, document.contents);
  }
  #lineAt(node3) {
    return this.#lines?.linePos(isNode2(node3) && node3.range?.[0] || 0).line;
  }
  /** The line of a key, or of the nearest one above it that is there. */
  lineOf(path) {
    let [node3, marker] = [this.#root, this.#root];
    for (const step of path) {
      const pair = isMap(node3) ? node3.items.find(({ key }) => isScalar2(key) && key.value === step) : void 0;
      node3 = isSeq2(node3) ? node3.items[Number(step)] : pair?.value;
      marker = pair?.key ?? node3 ?? marker;
    }
    return this.#lineAt(marker);
  }
  #value() {
    try {
      return (isNode2(this.#root) ? this.#root.toJS(this.#document) : void 0) ?? {};
    } catch (error) {
      throw new Faults([{ line: this.lineOf([]), text: messageOf(error) }]);
    }
  }
  #faultsOf(issue, shape, { whyNot: whyNot2 }) {
    const path = shortPath(issue.path);
    if (issue.code !== "unrecognized_keys") {
      const lacksKeys = issue.code === "invalid_type" && /object|record/.test(issue.expected);
      const text4 = visible(describeIssue({ ...issue, path }));
      return [{ line: this.lineOf(issue.path), text: lacksKeys ? `${text4}. ${KEY_VALUE}` : text4 }];
    }
    const known2 = keysOf(issue.path.reduce(shapeAt, shape)).filter((key) => key !== "$schema");
    return issue.keys.map((key) => {
      const name2 = shown(shortPath([...issue.path, key]).join("."));
      const hint = /[:： ]/.test(key) ? KEY_VALUE : `The keys here are ${known2.join(", ")}`;
      return {
        line: this.lineOf([...issue.path, key]),
        text: whyNot2?.(key) ?? `unknown key ${name2}. ${hint}`
      };
    });
  }
  /** Throws `Faults`. */
  read(schema, reading = {}) {
    const shape = shapeOf(schema);
    conform(this.#root, shape, reading);
    const parsed = schema.safeParse(this.#value(), { reportInput: true });
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.flatMap((issue) => this.#faultsOf(issue, shape, reading));
    throw new Faults(faults);
  }
};

// lib/config/layers.ts
var DEFAULTS = {
  slots: 4,
  maxChildren: 16,
  providerSlots: {},
  stallSeconds: 600,
  checkSeconds: 600,
  maxRework: 2,
  maxDispatches: 1e3,
  retentionDays: 30,
  budget: {},
  taskBudget: {},
  prices: {},
  roles: {},
  runners: {},
  sandbox: "auto",
  deniedCommands: [
    "git push",
    "git reset --hard",
    "git clean -f",
    "git clean --force",
    "git checkout -f",
    "git checkout --force",
    "git checkout .",
    "git restore .",
    "git branch -D",
    "git stash drop",
    "git stash clear",
    "git filter-branch",
    "npm publish",
    "pnpm publish",
    "yarn publish",
    "cargo publish",
    "twine upload",
    "docker push",
    "gh release create",
    "gh pr merge"
  ],
  reports: [],
  lessons: true,
  notify: "",
  forge: {},
  reviewModels: {},
  trustedWorkspaces: [],
  isolation: "auto",
  setup: "",
  approvePlans: false,
  checks: void 0,
  parallelChecks: true,
  trustedTools: [],
  checkSecrets: [],
  tests: USUAL_TESTS,
  protected: []
};
function layerIn(where, open2) {
  try {
    return open2().read(layerSchema);
  } catch (cause) {
    const message = say("warn.settings", { file: where, problem: messageOf(cause) });
    throw new Refusal("bad_config", message, { cause });
  }
}
var parseLayer = (input2, where) => layerIn(where, () => Yaml.of(input2 ?? {}));
function merge2(under2, over) {
  if (!isRecord(under2) || !isRecord(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    Object.hasOwn(under2, key) ? merge2(under2[key], value) : value
  ]);
  return { ...under2, ...Object.fromEntries(merged) };
}
var overlay = (config, layer) => merge2(config, layer);
var entryOf = (map, key) => Object.hasOwn(map, key) ? map[key] : void 0;

// lib/config/text.ts
var UTF_8 = new TextDecoder("utf-8", { fatal: true });
function decodeText(bytes) {
  try {
    return UTF_8.decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    const lines2 = Buffer.from(bytes).toString().split(/\r\n?|\n/);
    const line = lines2.findIndex((each) => each.includes("\uFFFD")) + 1;
    throw new Faults([{ line, text: "it is not UTF-8 text; save it with the encoding UTF-8" }]);
  }
}

// lib/config/project.ts
var PROJECT_FOLDER = ".dsh/sisyphus";
var MOST_BYTES = 1e5;
var ALL_KEYS = new Map(Object.keys(DEFAULTS).map((key) => [keyOf(key), key]));
function projectFolderOf(workspace, root = workspace) {
  const folder = join19(workspace, PROJECT_FOLDER);
  if (existsSync16(folder)) return folder;
  return workspace === root || dirname3(workspace) === workspace ? void 0 : projectFolderOf(dirname3(workspace), root);
}
function whyNot(key) {
  const known2 = ALL_KEYS.get(keyOf(key));
  if (!known2 || known2 in projectSchema.shape) return void 0;
  return `it sets ${quote(known2)}, which only the user can set, in their own settings`;
}
function settingsIn(path) {
  const entry = statSync6(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) throw new Error("it is no file, or a link to none");
  if (entry.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES} bytes`);
  return Yaml.parse(decodeText(readFileSync9(path))).read(projectSchema, { whyNot });
}
function readProject(workspace, root) {
  const folder = projectFolderOf(workspace, root);
  if (!folder) return {};
  const path = join19(folder, "settings.yaml");
  if (!statSync6(folder).isDirectory())
    throw new Refusal("bad_config", `${folder} must be a folder that holds settings.yaml.`);
  const names3 = readdirSync7(folder);
  if (!names3.includes("settings.yaml")) {
    const misnamed = misnamedSettings(names3);
    if (!misnamed) return {};
    throw new Refusal(
      "bad_config",
      `${join19(folder, misnamed)} is not read. Rename it to settings.yaml.`
    );
  }
  try {
    return settingsIn(path);
  } catch (cause) {
    throw needsUser(
      "bad_config",
      `Bad project settings in ${path}: ${messageOf(cause)}. Correct or remove that.`
    );
  }
}

// lib/core/commands/found-tests.ts
var tell = (draft, ...text4) => post(draft, void 0, { text: lines(...text4), wake: "never" });
function noteFound(draft, commands) {
  const { commands: known2 = [] } = draft.board.head.foundTests ?? {};
  if (known2.join("\n") === commands.join("\n")) return;
  const found = commands.length > 0 ? { commands, dropped: [] } : void 0;
  draft.emit({ type: "tests_found", found });
  if (!found) return;
  tell(
    draft,
    envelope("project-tests", {}, lines(...commands)),
    "Every change must pass these. Tell the user once: checks in .dsh/sisyphus/settings.yaml replaces them."
  );
}
function noteDropped(draft, tried, dropped) {
  const found = draft.board.head.foundTests;
  if (!found) return;
  const isAmong = (list2) => ({ command: command2 }) => list2.some((each) => each.command === command2);
  const kept2 = found.dropped.filter(
    (each) => !tried.includes(each.command) || isAmong(dropped)(each)
  );
  const added = dropped.filter((each) => !isAmong(kept2)(each));
  if (added.length === 0 && kept2.length === found.dropped.length) return;
  draft.emit({ type: "tests_found", found: { ...found, dropped: [...kept2, ...added] } });
  for (const { command: command2, reason } of added)
    tell(
      draft,
      envelope("project-tests", { state: "dropped" }, `${command2}: ${reason}`),
      "Changes land without it. Tell the user."
    );
}

// lib/engine/policy/command-words.ts
import { parse as parse2 } from "shell-quote";

// lib/engine/policy/powershell-words.ts
var HERE_STRING = String.raw`@(?<fence>['"])\s*?\n(?<here>.*?)\n\k<fence>@`;
var COMMENT = String.raw`<#.*?#>|(?<![^\s;|&(){}'"])#[^\n]*`;
var TOKEN = new RegExp(
  [
    HERE_STRING,
    // A list, as in `@('a', 'b')`, gives a program one argument for each of its members.
    `(?<gap>${COMMENT}|\`\\n|[^\\S\\n]|,|@\\((?='|"))`,
    "'(?<single>(?:''|[^'])*)'",
    '"(?<double>(?:`.|""|[^"`])*)"',
    "`(?<escaped>.)",
    // The right side of an assignment is a command too.
    String.raw`(?<end>[\n;|&(){}]|\$[\w:.]+ *\+?=|(?<=\(\s*)\$\w+ +in\b)`,
    "."
  ].join("|"),
  "gs"
);
var scriptsIn = (text4) => [...text4.matchAll(/(?<!`)\$\(([^)]*)/g)].map(([, script = ""]) => script);
function powerShellCommands(script) {
  const plain = script.replaceAll("\r\n", "\n").replace(/[\u2018-\u201b]/g, "'").replace(/[\u201c-\u201e]/g, '"');
  const commands = [[]];
  const inner = [];
  let isInWord = false;
  for (const { 0: token, groups = {} } of plain.matchAll(TOKEN)) {
    const { fence, here, gap: gap2, single, double, escaped: escaped2, end: end2 } = groups;
    inner.push(...scriptsIn((fence === '"' ? here : double) ?? ""));
    const isText = !(gap2 ?? end2);
    const words = commands.at(-1) ?? [];
    const text4 = here ?? single ?? double?.replace(/`(.)/gs, "$1") ?? escaped2 ?? token;
    if (end2) commands.push([]);
    else if (isText) words.push((isInWord ? words.pop() : "") + text4);
    isInWord = isText;
  }
  return [...commands, ...inner.flatMap(powerShellCommands)];
}

// lib/engine/policy/command-words.ts
var TAKES_VALUE = /^(-C|-c|-w|--git-dir|--work-tree|--prefix|--filter|--workspace|--repo|-R)$/;
var PREFIX = /^(\w+=.*|sudo|env|command|exec|time|nohup|nice|xargs|npx|timeout|\d+[smh]?|if|then|elif|else|do|while|until|return|!|\.|\{|-.*)$/is;
var RUNS_POSIX = /^((ba|z|da)?sh|eval|wsl)$/;
var RUNS_POWERSHELL = /^(pwsh|powershell|cmd|iex|invoke-expression|start-process|saps|start)$/;
var OWN_OPTION = /^(-[a-z]+|\/\w|bypass|remotesigned|unrestricted)$/i;
var HERE_DOCUMENT = /(?<!\b(?:ba|z|da)?sh +)<<-? *(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\t*\2$/gm;
var QUOTED_OR_BREAK = /('[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.)|(?<!\S)#.*|[\n`]/g;
var onOneLine = (script) => script.replaceAll("\r\n", "\n").replace(HERE_DOCUMENT, "$3").replaceAll("\\\n", " ").replace(QUOTED_OR_BREAK, (_, quoted2) => quoted2 ?? " ; ");
var programOf = (word3) => word3.toLowerCase().replace(/^.*[\\/]|\.(exe|com|cmd|bat|ps1)$/g, "");
function wordsOf(line) {
  try {
    return parse2(line, (name2) => `$${name2}`);
  } catch {
    return line.split(/\s+/).map((word3) => /^[;&|]+$/.test(word3) ? { op: ";" } : word3);
  }
}
var REDIRECTION = ">";
function posixCommands(script) {
  const commands = [[]];
  let isTarget = false;
  for (const token of wordsOf(onOneLine(script))) {
    const word3 = typeof token === "string" ? token : "pattern" in token ? token.pattern : void 0;
    const isRedirection = typeof token === "object" && "op" in token && token.op.startsWith(">");
    if (word3 !== void 0 && isTarget) commands.splice(-1, 0, [REDIRECTION, word3]);
    else if (word3 !== void 0) commands.at(-1)?.push(word3);
    else if (!isRedirection) commands.push([]);
    isTarget = isRedirection;
  }
  return commands;
}
function innerScript(args) {
  const start = args.findIndex((arg) => !OWN_OPTION.test(arg) && !arg.startsWith("--"));
  const [first = "", ...rest] = start < 0 ? [] : args.slice(start);
  return [first, ...rest.filter((arg) => !/^-(argumentlist|args)$/i.test(arg))].join(" ");
}
function simpleCommands(script, shell) {
  const commands = shell === "powershell" ? powerShellCommands(script) : posixCommands(script);
  return commands.flatMap((words) => {
    const start = words.findIndex((word3) => !PREFIX.test(word3));
    const [first = "", ...args] = start < 0 ? [] : words.slice(start);
    const program = programOf(first);
    const own = [program, ...args.map((arg) => arg.replace(/^\.[\\/]$/, "."))];
    if (RUNS_POSIX.test(program)) return [own, ...simpleCommands(innerScript(args), "posix")];
    if (!RUNS_POWERSHELL.test(program)) return [own];
    return [own, ...simpleCommands(innerScript(args), "powershell")];
  });
}
var isOption = (word3) => /^[-+]/.test(word3);
var subcommandOf = (args) => args.find((arg, index) => !isOption(arg) && !TAKES_VALUE.test(args[index - 1] ?? ""));

// lib/engine/policy/denied-commands.ts
var hasWord = (args, wanted) => args.some(
  (arg) => arg === wanted || /^-\w$/.test(wanted) && /^-\w+$/.test(arg) && arg.includes(wanted.slice(1))
);
var CMDLET = /^[A-Z][A-Za-z]+-[A-Z][A-Za-z]+$/;
var hasParameter = (args, wanted) => args.some((arg) => {
  const [given, whole2] = [arg.toLowerCase().replace(/:\$true$/, ""), wanted.toLowerCase()];
  return /^-\w/.test(given) ? whole2.startsWith(given) : whole2 === given;
});
function matches([program, ...args], pattern) {
  const [wantedProgram = "", first, ...rest] = pattern.split(/\s+/);
  if (program !== programOf(wantedProgram)) return false;
  if (first === void 0) return true;
  if (CMDLET.test(wantedProgram)) return [first, ...rest].every((word3) => hasParameter(args, word3));
  const subcommand = subcommandOf(args);
  const hasFirst = isOption(first) ? hasWord(args, first) : subcommand === first;
  return hasFirst && rest.every((word3) => hasWord(args, word3));
}
function deniedPattern(script, patterns, shell = "posix") {
  const commands = simpleCommands(script, shell);
  return patterns.find((pattern) => commands.some((command2) => matches(command2, pattern)));
}

// lib/app/admission/writers.ts
var union = (a, b = []) => {
  const all = [.../* @__PURE__ */ new Set([...a, ...b])];
  return all.length > 0 ? all : void 0;
};
async function vetSetting(call, command2, purpose) {
  const denied = deniedPattern(command2, call.settings.config.deniedCommands, call.sandbox.shell);
  if (denied)
    throw needsUser(
      "not_allowed",
      `The ${purpose} runs ${quote(denied)}, which deniedCommands forbids.`
    );
  await call.sandbox.vet(command2, purpose, call.signal);
}
async function permitted(call, found) {
  const commands = [];
  call.execute((draft) => noteFound(draft, found));
  for (const command2 of found) {
    try {
      await vetSetting(call, command2, "project's check");
      commands.push(command2);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      call.signal.throwIfAborted();
      call.execute(
        (draft) => noteDropped(draft, [], [{ command: command2, reason: `it was refused (${error.message})` }])
      );
    }
  }
  return commands;
}
async function withProjectChecks(call, { gates, mayBeMidway }, checks, find) {
  for (const command2 of checks ?? []) await vetSetting(call, command2, "project's check");
  const found = await permitted(call, checks ? [] : find());
  const commands = union(checks ?? found);
  const areFound = found.length > 0 || void 0;
  const midway = gates.midway || mayBeMidway || void 0;
  const isDeferred = gates.midway || midway && areFound;
  return { ...gates, areFound, midway, [isDeferred ? "finalChecks" : "projectChecks"]: commands };
}
var protectedOf = ({ settings }, project) => union(settings.config.protected, project.protected);
var hasCheckouts = ({ settings }, project) => settings.config.isolation !== "off" || project.isolation === "auto";
async function requireCheckouts(repository) {
  const reason = repository.holdsData ? "the repository holds the plugin's own data folder (set DSH_HOME to a folder outside it)" : await repository.whyNoMerging();
  if (reason) throw needsUser("wrong_state", say("no.checkout", { reason }));
}
function showSetup({ warnings, parent: { workspace } }, root, command2) {
  const isStillSet = () => {
    try {
      return readProject(workspace, root).setup === command2;
    } catch {
      return false;
    }
  };
  const message = say("warn.setup", { workspace, command: JSON.stringify(command2) });
  warnings.raise(`setup ${workspace}`, message, isStillSet);
}
async function bindWriter(call, asked) {
  const { workspace } = call.parent;
  requireWorkspace(workspace);
  const { config } = call.settings;
  if (asked.access === "read") return { gates: { ...asked.gates, midway: void 0 } };
  const root = await call.repositories.rootOf(workspace);
  const project = readProject(workspace, root);
  const isIsolated = asked.isGiven || hasCheckouts(call, project);
  const { setup, tests } = { ...config, ...project };
  const checks = (config.checks ?? project.checks) && (union(config.checks ?? [], project.checks) ?? []);
  const find = () => root && isIsolated ? asked.found ?? findTests(workspace, root, call.sandbox.shell) : [];
  const rules = {
    gates: await withProjectChecks(call, asked, checks, find),
    protected: protectedOf(call, project),
    takesTurns: project.parallelChecks === false || void 0
  };
  if (!root) return { ...rules, inPlaceBecause: "inPlace.noGit" };
  if (!isIsolated) return { ...rules, inPlaceBecause: "inPlace.off" };
  const aboutIsolation = `isolation ${workspace}`;
  if (project.isolation === "off" && !asked.isGiven)
    call.warnings.raise(aboutIsolation, say("warn.isolation", { workspace }));
  else call.warnings.clear(aboutIsolation);
  const repository = await requireRepository(call, workspace);
  await requireCheckouts(repository);
  if (setup) await vetSetting(call, setup, "setup command");
  if (project.setup) showSetup(call, root, project.setup);
  return {
    ...rules,
    isolated: true,
    target: await call.findTarget(repository.shadow),
    setup: setup || void 0,
    reports: union(config.reports, project.reports),
    tests: isDeepStrictEqual2(tests, USUAL_TESTS) ? void 0 : tests
  };
}
var NO_CHECKOUT = "needs a writer with a checkout: a git repository, and isolation left on";
function requireProvable({ gates, isolated }) {
  if (!gates.prove) return;
  if (commandsOf(gates).length === 0)
    throw new Refusal("bad_argument", "prove needs a check. Give one.");
  if (!isolated) throw new Refusal("bad_argument", `prove ${NO_CHECKOUT}. Leave it out.`);
}
function requireRaceable({ gates, isolated }) {
  if (commandsOf(gates).length === 0 && gates.review === "none")
    throw new Refusal(
      "bad_argument",
      "attempts needs a check or a review, to tell which is right. Give one."
    );
  if (!isolated) throw new Refusal("bad_argument", `attempts ${NO_CHECKOUT}. Leave it out.`);
}
async function admitCheck(call, check, fanOut) {
  if (check === void 0) return;
  requireText("check", check, LIMITS.check);
  for (const { item } of fanOut?.items ?? []) {
    const problem = fanOut && quotingProblem(check, item, fanOut.shell);
    if (problem) throw new Refusal("bad_argument", `The item ${quote(item)} ${problem}`);
  }
  const commands = fanOut ? new Set(fanOut.items.map(({ item }) => inCommand(check, item, fanOut))) : [check];
  const script = [...commands].join("\n");
  if (script.includes(CUT)) throw new Refusal("bad_argument", say("no.cutCheck"));
  await call.sandbox.vet(script, "check", call.signal);
}

// lib/app/placement.ts
var placementOf = ({ board, rules, now }, task) => ({
  task,
  wait: waitOf(board, rules, now, task)
});
var isStuck = (call, id2) => call.execute(({ board, rules, now }) => {
  const isOpen2 = openTask(board, id2) !== void 0;
  return isOpen2 && !advancing(board, rules, now, { ifApproved: true }).some((task) => task.id === id2);
});

// lib/config/project-roles.ts
import { readdirSync as readdirSync8, statSync as statSync8 } from "node:fs";
import { join as join20 } from "node:path";

// lib/config/role-file.ts
import { readFileSync as readFileSync10, statSync as statSync7 } from "node:fs";
import { basename, extname } from "node:path";
import { z as z13 } from "zod";

// lib/config/frontmatter.ts
var FRONTMATTER = /^(\s*)---[ \t]*(\n.*?)^---[ \t]*$(.*)/msy;
var withQuoted = (yaml, key) => yaml.replace(
  new RegExp(`^(${key}:[ \\t]+)([^'"|>\\s].*)$(?!\\n[ \\t])`, "im"),
  (_, start, text4) => start + JSON.stringify(text4)
);
function readDocument(bytes, plainKey) {
  const [, blank = "", fields, body] = new RegExp(FRONTMATTER).exec(decodeText(bytes)) ?? [];
  if (fields === void 0 || body === void 0)
    throw new Faults([
      { line: 1, text: "it must begin with frontmatter between two lines of ---, in UTF-8" }
    ]);
  const yaml = blank.replace(/[^\n]/g, "") + (plainKey ? withQuoted(fields, plainKey) : fields);
  return { fields: Yaml.parse(yaml), body: body.trim() };
}

// lib/config/tool-names.ts
var KNOWN = [
  ...["read", "ls", "glob", "grep", "notebookread", "write", "edit", "multiedit", "skill"],
  ...[
    "bash",
    "bashoutput",
    "killshell",
    "powershell",
    "pwsh",
    "websearch",
    "webfetch",
    "todowrite"
  ]
];
function knownTools(names3) {
  const plain = (name2) => KNOWN.includes(keyOf(name2)) ? [keyOf(name2)] : /^[a-z][\w-]*_[\w-]+$/.test(name2) ? [name2] : [];
  return {
    tools: [...new Set(names3.flatMap(plain))],
    unknown: names3.filter((name2) => plain(name2).length === 0)
  };
}

// lib/config/role-file.ts
var MOST_BYTES2 = 5e4;
var NAME2 = new RegExp("^\\p{L}[\\p{L}\\p{N}_-]{0,39}$", "u");
var names2 = z13.preprocess(
  (value) => typeof value === "string" ? value.split(/,(?![^(]*\))/).filter((name2) => name2.trim()) : value,
  z13.array(z13.string().trim().min(1)).max(100)
);
var DESCRIPTION_CHARACTERS = 300;
var text = z13.string().trim().min(1);
var sharedFields = {
  name: z13.string().optional(),
  description: text.max(DESCRIPTION_CHARACTERS),
  access: z13.string().trim().toLowerCase().pipe(z13.enum(ACCESSES)),
  tools: names2.optional(),
  skills: names2.optional()
};
var newRoleSchema = roleBindingSchema.safeExtend(sharedFields);
var overrideSchema = roleBindingSchema.safeExtend(z13.object(sharedFields).partial().shape);
var projectRoleSchema = z13.looseObject({
  ...sharedFields,
  description: text,
  access: sharedFields.access.optional()
});
var roleName = (file) => keyOf(basename(file, extname(file)));
function requireName(name2) {
  if (NAME2.test(name2) && name2 !== "sisyphus") return name2;
  throw new Error('its name must be one word of letters, digits, "-" or "_", and not "sisyphus"');
}
function contentsOf2(path, plainKey) {
  if (statSync7(path).size > MOST_BYTES2)
    throw new Error(`it is over ${MOST_BYTES2} bytes; shorten it`);
  return readDocument(readFileSync10(path), plainKey);
}
function roleOf(given, prompt) {
  if (!prompt) throw new Error("it has no prompt below the frontmatter");
  const { tools, unknown = [] } = given.tools ? knownTools(given.tools) : {};
  return {
    ...given,
    prompt,
    description: given.description.replace(/\s+/g, " "),
    tools: tools && given.skills ? [...tools, "skill"] : tools,
    ignored: unknown.map((tool2) => `the tool ${quote(tool2)}`)
  };
}
function readRole(path, custom, builtIn) {
  const name2 = requireName(roleName(path));
  const { fields, body } = contentsOf2(path);
  const refuse4 = (key, text4) => {
    throw new Faults([{ line: fields.lineOf([key]), text: text4 }]);
  };
  const {
    name: stated = name2,
    description,
    access,
    tools,
    skills,
    ...binding
  } = builtIn ? { description: builtIn.description, access: builtIn.access, ...fields.read(overrideSchema) } : fields.read(newRoleSchema);
  if (keyOf(stated) !== name2) refuse4("name", `its name ${quote(stated)} differs from the file's`);
  const role = roleOf(
    { name: name2, description, access, tools, skills, binding },
    body || builtIn?.prompt
  );
  if (role.ignored?.length)
    refuse4("tools", `${role.ignored.join(", ")} is not one that the host has`);
  return { ...role, custom };
}
function readProjectRole(path) {
  const { fields, body } = contentsOf2(path, "description");
  const {
    name: name2 = roleName(path),
    description,
    access,
    tools: listed2,
    skills,
    ...others
  } = fields.read(projectRoleSchema);
  const tools = listed2?.join() === "*" ? void 0 : listed2;
  const writes = !tools || tools.some((tool2) => /^(write|(multi)?edit|apply_patch)$/.test(keyOf(tool2)));
  const role = roleOf(
    {
      name: requireName(keyOf(name2)),
      tools,
      skills,
      binding: {},
      description: head(description.split("\\n")[0]?.trim() ?? "", DESCRIPTION_CHARACTERS - 1),
      access: access ?? (writes ? "write" : "read")
    },
    body
  );
  const keys = Object.entries(others).filter(
    ([key, value]) => !(key === "model" && value === "inherit")
  );
  return {
    ...role,
    custom: true,
    isOfProject: true,
    ignored: [...keys.map(([key]) => `the key ${quote(key)}`), ...role.ignored ?? []]
  };
}

// lib/config/project-roles.ts
var MOST_FILES = 100;
function readFolder(folder, taken) {
  const found = { roles: [], problems: /* @__PURE__ */ new Map() };
  const names3 = statSync8(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync8(folder).sort() : [];
  const files = names3.filter(isMarkdown);
  for (const { file, meant } of misnamedMarkdown(names3).slice(0, MOST_FILES))
    found.problems.set(
      roleName(meant),
      `${join20(folder, file)} was skipped: rename it to ${meant}.`
    );
  if (files.length > MOST_FILES)
    found.problems.set(
      "",
      `${folder} holds over ${MOST_FILES} roles, so the later ones were skipped.`
    );
  for (const file of files.slice(0, MOST_FILES).filter((name2) => roleName(name2) !== "readme")) {
    const path = join20(folder, file);
    try {
      const role = readProjectRole(path);
      if ([...taken, ...found.roles].some(({ name: name2 }) => name2 === role.name))
        throw new Error(
          `the role ${quote(role.name)} exists, and a project cannot replace one. Rename it`
        );
      found.roles.push(role);
      if (role.ignored?.length)
        found.problems.set(
          role.name,
          `${path} is used without ${role.ignored.join(", ")}, which cannot be honoured.`
        );
    } catch (error) {
      found.problems.set(roleName(file), `${path} was skipped: ${messageOf(error)}.`);
    }
  }
  return found;
}
function rolesFor(roles, projectFolder, warnings) {
  const usual = roles.all;
  const read3 = () => projectFolder ? readFolder(join20(projectFolder, "roles"), usual) : { roles: [], problems: /* @__PURE__ */ new Map() };
  const { roles: own, problems } = read3();
  const said = (found) => [...found.values()].join("\n");
  if (problems.size > 0)
    warnings.raise(
      `roles ${projectFolder}`,
      said(problems),
      () => said(read3().problems) === said(problems)
    );
  const all = [...usual, ...own];
  const find = (name2) => all.find((role) => role.name === keyOf(name2));
  return {
    all,
    find,
    get(name2) {
      roles.requireSound(name2);
      return find(name2) ?? roles.refuse(name2, all, problems.get(keyOf(name2)));
    }
  };
}

// lib/app/project.ts
var projectFolderIn = (workspace) => projectFolderOf(workspace, repositoryRoot(workspace));
var rolesIn = ({ roles, warnings }, workspace) => rolesFor(roles, projectFolderIn(workspace), warnings);
function needsApproval({ settings }, workspace) {
  return settings.config.approvePlans || readProject(workspace, repositoryRoot(workspace)).approvePlans === true;
}
function roleSpecOf({ isOfProject, prompt, tools, skills }) {
  return isOfProject || tools || skills ? { prompt: isOfProject && prompt, tools, skills } : void 0;
}

// lib/app/dispatch.ts
var MESSAGES_IN_REQUEST = 3;
function usersRequestOf2({ parent, origin }) {
  const latest = isUnattended(origin.plan) ? [] : parent.requests().filter(Boolean).slice(-MESSAGES_IN_REQUEST);
  let room = SHOWN.usersRequest;
  const shown2 = latest.toReversed().map((text4, age) => {
    const part = ends(text4, age === latest.length - 1 ? room : Math.ceil(room * 0.6)).text;
    room = Math.max(100, room - part.length);
    return part;
  });
  return shown2.reverse().join("\n\n") || void 0;
}
async function admit(call, request, hasPlanCheck = false) {
  const { id: id2, prompt, budget, check, after = [], review = "none", priority = "normal" } = request;
  const { workspace } = call.parent;
  const role = rolesIn(call, workspace).get(request.agent);
  const { name: agent, access } = role;
  requireText("prompt", prompt, LIMITS.prompt);
  if (request.writes && access === "read") {
    throw new Refusal(
      "bad_argument",
      `${quote(agent)} is read-only. Leave out writes, or use a writing role.`
    );
  }
  const writes = request.writes && toScopes(workspace, request.writes);
  const model = request.model === void 0 ? void 0 : chooseModel(call, request.model);
  await requireRunnable(call, { agent, model, tries: request.attempts }, budget);
  await requireReviewers(call, review, budget);
  const fanOut = request.each !== void 0 || request.eachFile !== void 0 ? await fanOutOf(call, request) : void 0;
  await admitCheck(call, check, fanOut);
  const bounds = await bindWriter(call, {
    access,
    gates: { check, review, prove: request.prove || void 0, midway: request.midway },
    mayBeMidway: hasPlanCheck && request.midway === void 0
  });
  const { gates, setup } = bounds;
  if (commandsOf(gates).length > 0 || gates.finalChecks || setup || hasPlanCheck)
    await call.sandbox.requireSafe?.();
  requireProvable(bounds);
  const tries = request.attempts === 1 ? void 0 : request.attempts;
  if (tries) requireRaceable(bounds);
  return {
    kind: fanOut ? "group" : "work",
    fanOut,
    images: wantsUsersImages({ agent, prompt }) ? call.parent.images() : void 0,
    usersRequest: bounds.isolated || review !== "none" ? usersRequestOf2(call) : void 0,
    role: roleSpecOf(role),
    needsApproval: access === "write" && needsApproval(call, workspace) || void 0,
    id: id2,
    agent,
    access,
    prompt,
    priority,
    after,
    writes,
    budget,
    model,
    tries,
    ...bounds,
    ...request.branch && await bindBranch(call, request.branch, { ...bounds, access, fanOut })
  };
}
function enqueue(draft, origin, admitted) {
  requireText("prompt", admitted.prompt, LIMITS.prompt);
  const id2 = chooseId(draft, admitted.id);
  requireFreeIds(draft, id2, admitted.fanOut);
  const inputs = upstreamOf(draft, admitted.after);
  const after = inputs.map((task) => task.id);
  requireRoom(draft, admitted.fanOut?.items.length);
  countDispatch(draft, origin);
  addTask(draft, { ...admitted, ...buildingOn(inputs, admitted), id: id2, after }, origin.plan);
  fillGroup(draft, id2);
  return draft.task(id2);
}
async function dispatch(call, request) {
  const admitted = await admit(call, request);
  return call.execute((draft) => placementOf(draft, enqueue(draft, call.origin, admitted)));
}

// lib/app/admission/reach.ts
function requireReachable(task) {
  const refuse4 = (problem) => {
    throw new Refusal("wrong_state", `${quote(task.id)} ${problem}`);
  };
  if (statusOf(task) === "cancelled")
    throw new Refusal("wrong_state", say("no.cancelled", { id: quote(task.id) }), {
      forModel: `${quote(task.id)} was cancelled, and stays so. Dispatch a new task.`
    });
  if (traitsOf(task).isOwnEdit)
    throw new Refusal("wrong_state", say("no.ownEdit", { id: quote(task.id) }), {
      forModel: `${quote(task.id)} is your own edit. Edit again, or dispatch a new task.`
    });
  if (traitsOf(task).isGiven)
    refuse4("came finished from the user, and has no child. Dispatch a new task.");
  if (task.isLost) refuse4("was lost with a damaged row of the ledger. Dispatch a new task.");
  if (traitsOf(task).isReview) {
    refuse4("is a review, which stays independent. Continue the reviewed task, or review again.");
  }
  if (traitsOf(task).competes && !isOpen(task))
    refuse4(`was one attempt at ${task.owner} and has ended. Name that task instead.`);
  if (task.owner && !isOpen(task)) {
    refuse4(`was a helper of ${task.owner} and has ended. Forward again, or dispatch a new task.`);
  }
  if (task.plan === IMPORTED_PLAN && !attemptOf(task).childId) {
    refuse4("was imported without a child that could be resumed. Dispatch a new task.");
  }
  if (isOpen(task) && task.inbox.filter(isOrder).length >= LIMITS.inbox) {
    refuse4(`has ${LIMITS.inbox} unread notices, which is the limit. Wait for it to run.`);
  }
}

// lib/app/help.ts
function askHelp(draft, id2, intent, content) {
  requireText("content", content, LIMITS.help);
  const task = draft.task(id2);
  if (task.help) {
    throw new Refusal("wrong_state", `You have asked already (${task.help.id}). End your turn.`);
  }
  if (openTasks(draft.board).filter((other) => other.help).length >= LIMITS.openHelp) {
    throw new Refusal(
      "over_limit",
      `${LIMITS.openHelp} help requests are open, which is the limit. Finish, and name what you lack in your report.`
    );
  }
  const help = {
    id: `help-${draft.board.head.helpCount + 1}`,
    intent,
    content,
    askedAt: draft.now,
    run: runsOf(task).length
  };
  draft.emit({ type: "help_asked", id: id2, help });
  return help;
}
function waitsFor(board, task, other, seen = /* @__PURE__ */ new Set()) {
  if (task.id === other) return true;
  if (seen.has(task.id)) return false;
  seen.add(task.id);
  const upstream = [...task.awaiting, task.help?.helperId].flatMap(
    (id2) => openTask(board, id2) ?? []
  );
  return [...upstream, ...openParts(board, task)].some(
    (next) => waitsFor(board, next, other, seen)
  );
}
function openRequest(draft, id2) {
  const asker = draft.task(id2);
  const { help } = asker;
  if (!help?.isAwaited) {
    throw new Refusal(
      "wrong_state",
      `${quote(id2)} is not waiting for an answer. orchestration_status lists the open requests.`
    );
  }
  if (help.helperId) {
    throw new Refusal(
      "wrong_state",
      `${help.helperId} is already working on ${help.id}. Wait, or answer it with continue.`
    );
  }
  return { asker, help };
}
function needsStandIn(target, asker) {
  requireReachable(target);
  if (target.fanOut)
    throw new Refusal(
      "bad_argument",
      `${quote(target.id)} is a group. Forward to one of its tasks, or to a role.`
    );
  return holderOf(asker) !== void 0 && target.access === "write" && !isOpen(target);
}
function forward(draft, origin, { from, target, prompt, bounds }) {
  if (prompt !== void 0) requireText("prompt", prompt, LIMITS.prompt);
  const { asker, help } = openRequest(draft, from);
  const { access } = typeof target === "string" ? draft.task(target) : target;
  if (access === "write" && asker.access === "read" && prompt === void 0) {
    throw new Refusal(
      "not_allowed",
      `${help.id} comes from a read-only child, and the target can write. Call forward again with your own prompt, saying what it may change.`
    );
  }
  countDispatch(draft, origin);
  const request = forwardedHelp(asker, help);
  const brief = prompt ?? HELPER_BRIEF;
  const known2 = typeof target === "string" ? draft.task(target) : void 0;
  const helper = known2 && !needsStandIn(known2, asker) ? putToHelp(
    draft,
    known2,
    asker,
    lines(orderFrom("parent", brief), request),
    bounds?.needsApproval
  ) : addPart(draft, asker.id, {
    name: "help",
    kind: "helper",
    access,
    prompt: brief,
    agent: typeof target === "string" ? draft.task(target).agent : target.name,
    role: known2?.role,
    protected: asker.protected,
    ...bounds,
    packet: lines(known2 && input(known2), request),
    // Without a prompt from the parent, the helper may write only where the asker may.
    writes: prompt === void 0 && access === "write" ? asker.writes : void 0
  });
  awaitPlan(draft, asker.plan);
  withdraw(draft, void 0, topics.help(help.id));
  draft.emit({ type: "help_assigned", id: asker.id, helperId: helper.id });
  return helper;
}
function putToHelp(draft, task, asker, text4, waits) {
  if (traitsOf(task).competes) {
    throw new Refusal(
      "wrong_state",
      `${quote(task.id)} is one attempt of several, and may lose. Forward to ${task.owner} or to a role.`
    );
  }
  if (task.help?.isAwaited || waitsFor(draft.board, task, asker.id)) {
    throw new Refusal(
      "wrong_state",
      `${quote(task.id)} is itself waiting, so it could not answer. Forward to a role instead.`
    );
  }
  if (!isOpen(task)) {
    requireRoom(draft);
    if (waits) draft.emit({ type: "approval_set", id: task.id, needsApproval: true });
    openAttempt(draft, task.id, asker.plan, { isHelping: statusOf(task) === "done" });
  }
  for (const { id: id2 } of addressees(draft, task)) post(draft, id2, { text: text4, wake: "now" });
  return draft.task(task.id);
}
async function forwardRequest(call, { from, target, prompt }) {
  const roles = rolesIn(call, call.parent.workspace);
  const isTask = !roles.find(target) && call.execute((draft) => draft.find(target));
  const role = isTask ? void 0 : roles.get(target);
  call.settings.requireSound();
  if (role) {
    const budget = call.execute((draft) => budgetFor(draft.board, draft.rules, draft.task(from)));
    await requireRunnable(call, { agent: role.name }, budget);
  }
  const asker = call.execute((draft) => draft.task(from));
  const isOnItsOwn = role?.access === "write" && asker.access === "read" && !holderOf(asker);
  const startsWriting = isOnItsOwn || isTask && isTask.access === "write" && !holderOf(asker);
  const bounds = {
    ...isOnItsOwn && await bindWriter(call, { access: "write", gates: NO_GATES }),
    ...role && { role: roleSpecOf(role) },
    images: role && wantsUsersImages({ agent: role.name, prompt: prompt ?? "" }) ? call.parent.images() : void 0,
    needsApproval: startsWriting && needsApproval(call, call.parent.workspace) || void 0
  };
  return call.execute(
    (draft) => placementOf(
      draft,
      forward(draft, call.origin, { from, target: role ?? target, prompt, bounds })
    )
  );
}

// lib/app/admission/terms.ts
async function admitTerms(call, { id: id2, check, prove, model: name2 }) {
  if (check === void 0 && prove === void 0 && name2 === void 0) return void 0;
  const task = call.execute((draft) => named(draft, id2));
  requireReachable(task);
  const terms2 = {};
  if (name2 !== void 0) {
    terms2.model = chooseModel(call, name2);
    const { childId } = attemptOf(task);
    if (childId && sessionOfChild(childId)?.runner !== terms2.model.runner)
      throw new Refusal(
        "bad_argument",
        `${quote(name2)} is on another runner than the child of ${quote(task.id)}. Dispatch a new task for it.`
      );
    await requireRunnable(call, { agent: task.agent, model: terms2.model }, task.budget);
  }
  if (check === void 0 && prove === void 0) return terms2;
  if (task.owner)
    throw new Refusal(
      "bad_argument",
      `${quote(task.id)} is part of ${quote(task.owner)}. Give check and prove to that task.`
    );
  const gates = {
    ...task.gates,
    check: check ?? task.gates.check,
    prove: (prove ?? task.gates.prove) || void 0
  };
  requireProvable({ gates, isolated: task.isolated });
  await admitCheck(call, check, task.fanOut);
  return { ...terms2, gates };
}

// lib/core/commands/terms.ts
var isInGate = (task) => ruleOf(stageOf(task)).rejectsAs !== void 0;
var hasOldTerms = (task) => attemptOf(task).childId !== void 0 || hasRun(task) || task.inbox.some(({ topic }) => topic === topics.opening);
var differ = (a, b) => a.check !== b.check || a.prove !== b.prove;
function restartGates(draft, task) {
  if (!isUnderWay(task) || !isInGate(task) || commandsOf(task.gates).length === 0) return;
  cancelParts(draft, task, "The gates were replaced.");
  closeStage(draft, task.id, { outcome: STOPPED });
  draft.emit({
    type: "stage_entered",
    id: task.id,
    kind: firstGateOf(task),
    round: stageOf(task).round
  });
}
function replaceTerms(draft, task, terms2) {
  const hasNewGates = terms2.gates !== void 0 && differ(task.gates, terms2.gates);
  for (const id2 of new Set([task, ...addressees(draft, task)].map((each) => each.id))) {
    draft.emit({ type: "terms_replaced", id: id2, terms: terms2 });
    if (!hasNewGates) continue;
    const each = draft.task(id2);
    if (hasOldTerms(each)) post(draft, id2, { text: newTerms(each), wake: "never" });
    restartGates(draft, each);
  }
}
function canBeJudged(task, terms2, hasPrompt) {
  if (isOpen(task) || !terms2?.gates || commandsOf(terms2.gates).length === 0) return false;
  if (statusOf(task) === "done") return !hasPrompt;
  return stageOf(task).outcome === "not_run" || !hasPrompt && isInGate(task);
}

// lib/app/continue.ts
function answeredBy(draft, task, id2, from) {
  const { help } = task;
  if (help && keyOf(id2) === help.id && !help.isAwaited && !isAsking(task))
    throw new Refusal(
      "wrong_state",
      `${help.id} has been answered already. To add to that, continue ${quote(task.id)}.`
    );
  if (!help || keyOf(id2) === help.id) return help;
  const isUnread = draft.board.inbox.some(
    ({ topic, offeredAs }) => topic === topics.help(help.id) && !offeredAs
  );
  return isAsking(task) || from === "parent" && isUnread ? void 0 : help;
}
function kindOfMessage(task, help) {
  if (isOpen(task)) return help ? "answer" : "steer";
  return statusOf(task) === "failed" ? "retry" : "sendBack";
}
function reopen(draft, task, plan, onlyJudges) {
  requireRoom(draft);
  openAttempt(draft, task.id, plan, { isHelping: false, onlyJudges });
}
function continueTask(draft, continuation) {
  const { id: id2, terms: terms2, from, plan } = continuation;
  if (continuation.prompt !== void 0 || !terms2)
    requireText("prompt", continuation.prompt ?? "", LIMITS.prompt);
  const before = draft.task(id2);
  requireReachable(before);
  if (from === "parent" && isOpen(before) && before.needsApproval && continuation.prompt !== void 0)
    throw new Refusal(
      "wrong_state",
      `${quote(before.id)} waits for the user's approval of its brief as it stands. To change that, cancel_work it and ask anew.`
    );
  const isJudged = canBeJudged(before, terms2, continuation.prompt !== void 0);
  if (terms2) replaceTerms(draft, before, terms2);
  const task = draft.task(before.id);
  const ended = (how) => ({
    task: draft.task(task.id),
    how
  });
  if (isOpen(task) && continuation.prompt === void 0) return ended("amended");
  const help = answeredBy(draft, task, id2, from);
  const text4 = orderFrom(from, continuation.prompt ?? GO_ON, help);
  if (from === "user" && continuation.prompt !== void 0) {
    const kind = kindOfMessage(task, help);
    const message = { kind, text: continuation.prompt, question: help?.content };
    draft.emit({ type: "user_wrote", id: task.id, message });
  }
  if (continuation.prompt !== void 0 && !isJudged && (task.gates.review !== "none" || task.isolated)) {
    for (const each of /* @__PURE__ */ new Set([task.id, ...addressees(draft, task).map((one) => one.id)]))
      draft.emit({ type: "brief_amended", id: each, text: head(text4, SHOWN.amendment) });
  }
  if (help) {
    cancelParts(draft, task, say("why.answered"));
    answerHelp(draft, task, text4);
    return ended("answered");
  }
  const isNewWork = statusOf(task) === "done" && task.access === "write";
  if (isNewWork && continuation.needsApproval)
    draft.emit({ type: "approval_set", id: task.id, needsApproval: true });
  if (!isOpen(task)) reopen(draft, task, plan, isJudged);
  else if (attemptOf(task).isHelping) moveToPlan(draft, task, plan);
  if (!isJudged)
    for (const each of addressees(draft, task)) post(draft, each.id, { text: text4, wake: "now" });
  else if (continuation.prompt !== void 0) post(draft, task.id, { text: text4, wake: "never" });
  return ended(isJudged ? "judged" : isOpen(task) ? "steered" : "reopened");
}

// lib/app/retry-group.ts
function continueTaskOrGroup(draft, continuation) {
  const group = named(draft, continuation.id);
  const { fanOut } = group;
  if (!fanOut) return continueTask(draft, continuation);
  requireReachable(group);
  const failed = group.tally?.failed ?? [];
  if (failed.length === 0)
    throw new Refusal("wrong_state", say("no.groupFailure", { id: quote(group.id) }), {
      forModel: `No task of ${quote(group.id)} has failed. Continue one by its own id, or post a note for all.`
    });
  const { prompt, terms: terms2 } = continuation;
  const termsFor = (item) => {
    const check = terms2?.gates?.check && inCommand(terms2.gates.check, item, fanOut);
    return terms2?.gates ? { ...terms2, gates: { ...terms2.gates, check } } : terms2;
  };
  for (const member of openParts(draft.board, group)) {
    const own = termsFor(member.item ?? "");
    if (own && statusOf(member) === "queued" && !hasRun(member)) replaceTerms(draft, member, own);
  }
  for (const id2 of failed) {
    const { item = "" } = draft.task(id2);
    continueTask(draft, {
      ...continuation,
      id: id2,
      terms: termsFor(item),
      prompt: prompt && inPrompt(prompt, item)
    });
  }
  if (terms2) draft.emit({ type: "terms_replaced", id: group.id, terms: terms2 });
  return { task: draft.task(group.id), how: "retried" };
}

// lib/app/parent-continues.ts
async function parentContinues(call, request) {
  call.settings.requireSound();
  const { id: id2, prompt } = request;
  const known2 = call.execute((draft) => draft.find(id2));
  if (known2) call.roles.requireSound(known2.agent);
  const terms2 = await admitTerms(call, request);
  const waits = needsApproval(call, call.parent.workspace);
  return call.execute((draft) => {
    countDispatch(draft, call.origin);
    const { task, how } = continueTaskOrGroup(draft, {
      needsApproval: waits,
      id: id2,
      prompt,
      terms: terms2,
      from: "parent",
      plan: call.origin.plan
    });
    awaitPlan(draft, task.plan);
    return { ...placementOf(draft, task), how };
  });
}

// lib/checkout/packages/fetched.ts
import { hash as hash5 } from "node:crypto";
import { existsSync as existsSync29 } from "node:fs";
import { join as join42, posix as posix9 } from "node:path";

// lib/checkout/packages/archives.ts
import { once as once2 } from "node:events";
import { join as join21 } from "node:path";
import { Worker } from "node:worker_threads";

// lib/system/turns.ts
var Turns = class {
  #last = Promise.resolve();
  take(work) {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {
    });
    return result;
  }
};
var SharedTurn = class {
  #waiting;
  join(takeTurn, work) {
    const begin2 = () => {
      if (this.#waiting === turn) this.#waiting = void 0;
    };
    const turn = this.#waiting ?? takeTurn(() => {
      begin2();
      return work();
    }).finally(begin2);
    this.#waiting = turn;
    return turn;
  }
};

// lib/checkout/packages/archives.ts
var turns = new Turns();
async function wordsInArchives({ shadow }, { packageRoot, signal }, places, words) {
  if (places.length === 0) return [];
  const workerData = {
    places: [...new Set(places)],
    words,
    notesPath: join21(shadow.directory, "mentions-packed")
  };
  const search = async () => {
    signal.throwIfAborted();
    const program = join21(packageRoot, "dist", "archive-search.js");
    const worker = new Worker(program, { workerData, execArgv: [] });
    const [found] = await once2(worker, "message", { signal }).finally(() => worker.terminate());
    return found;
  };
  return untilAborted(turns.take(search), signal);
}

// lib/checkout/packages/gradle.ts
import { existsSync as existsSync20 } from "node:fs";
import { homedir as homedir6 } from "node:os";
import { join as join30 } from "node:path";

// lib/checkout/packages/maven.ts
import { existsSync as existsSync19 } from "node:fs";
import { homedir as homedir5 } from "node:os";
import { join as join29 } from "node:path";

// lib/system/maven-logins.ts
import { homedir as homedir4 } from "node:os";
import { basename as basename3, dirname as dirname6, join as join24, resolve as resolve8 } from "node:path";

// lib/system/logins.ts
import { hash as hash3 } from "node:crypto";
import { statSync as statSync9 } from "node:fs";
import { homedir as homedir3 } from "node:os";
import { delimiter as delimiter2, isAbsolute as isAbsolute5, join as join23, relative as relative2, resolve as resolve7, sep as sep3 } from "node:path";

// lib/system/git-includes.ts
import { dirname as dirname4 } from "node:path";
var INCLUDED = /\b(path[ \t]*=)(?<=\[include.*\][^[]*)[ \t]*"?([^"#;\r\n]*[^"#;\s])"?/gi;
var includedBy = (file, name2) => physicalPath(dirname4(file), withHome(name2));
var withIncludes = (file, text4, nameOf4) => text4.replace(INCLUDED, (_, key, name2) => key + nameOf4(includedBy(file, name2)));
function andIncluded(files) {
  const paths2 = new Set(files);
  for (const path of paths2)
    for (const [, , name2 = ""] of textOfFile(path).matchAll(INCLUDED))
      paths2.add(includedBy(path, name2));
  return [...paths2];
}

// lib/system/named-sockets.ts
import { homedir as homedir2 } from "node:os";
import { basename as basename2, dirname as dirname5, isAbsolute as isAbsolute4, join as join22, resolve as resolve6 } from "node:path";
import picomatch2 from "picomatch";
var OF_SSH = /^\s*(?:IdentityAgent|ControlPath)[ \t=]+(?:"([^"\n]+)|(\S+))/gim;
var INCLUDES = /^\s*Include[ \t=]+(.+)/gim;
var OF_GIT = /cache\b.*--socket[= ]+\\?["']?([^\s"'\\]+)/g;
var expanded = (word3) => withHome(word3).replace(/\$\{?(\w+)\}?/g, (whole2, name2) => process.env[name2] ?? whole2).replace(/%(.)/g, (_, token) => token === "d" ? homedir2() : "*");
function matching(glob3) {
  if (!glob3.includes("*")) return [glob3];
  const isWanted = picomatch2(basename2(glob3), { dot: true });
  return matching(dirname5(glob3)).flatMap(
    (folder) => entriesIn(folder).flatMap(({ name: name2 }) => isWanted(name2) ? join22(folder, name2) : [])
  );
}
function settingsOfSsh() {
  const folder = join22(homedir2(), ".ssh");
  const paths2 = /* @__PURE__ */ new Set([join22(folder, "config")]);
  for (const path of paths2)
    for (const [, names3 = ""] of textOfFile(path).matchAll(INCLUDES))
      for (const name2 of names3.match(/(?<=")[^"\s][^"]*(?=")|[^"\s]+/g) ?? [])
        for (const included of matching(resolve6(folder, expanded(name2)))) paths2.add(included);
  return paths2;
}
var wordsIn = (paths2, setting) => [...paths2].flatMap((path) => [...textOfFile(path).matchAll(setting)]).map((match) => match[1] ?? match[2] ?? "");
var namedSockets = (settingsOfGit) => [...wordsIn(settingsOfSsh(), OF_SSH), ...wordsIn(settingsOfGit, OF_GIT)].map(expanded).filter(isAbsolute4).flatMap(matching);

// lib/system/logins.ts
var TO_FETCH = {
  ssh: { "~": [".ssh"], SSH_AUTH_SOCK: [""] },
  netrc: { "~": [".netrc"], NETRC: [""] },
  git: { "~": [".git-credentials"], "XDG_CONFIG_HOME ~/.config": ["git/credentials"] },
  gh: { "XDG_CONFIG_HOME ~/.config": ["gh"], GH_CONFIG_DIR: [""] },
  glab: { "XDG_CONFIG_HOME ~/.config": ["glab-cli"], GLAB_CONFIG_DIR: [""] },
  cargo: { "CARGO_HOME ~/.cargo": ["credentials", "credentials.toml"] }
};
var FORGES = [
  { program: "gh", files: ["hosts.yml", "config.yml"], variable: "GH_CONFIG_DIR" },
  { program: "glab", files: ["config.yml", "aliases.yml"], variable: "GLAB_CONFIG_DIR" }
];
var OTHER_LOGINS = {
  "~": [
    ...[".gnupg", ".password-store", ".1password", ".vault-token"],
    ...[".pypirc", ".gem/credentials", ".terraform.d/credentials.tfrc.json", ".jreleaser"],
    ...[".sbt/gpg", ".sbt/sonatype_credentials", ".sbt/1.0/sonatype.sbt"],
    ...[".aws/credentials", ".aws/sso", ".aws/cli", ".aws/login", ".s3cfg", ".boto"],
    ...[".azure", ".kube", ".oci", ".gemini/oauth_creds.json", ".qwen/oauth_creds.json"]
  ],
  "XDG_CONFIG_HOME ~/.config": ["gcloud", "doctl", "rclone"],
  "XDG_DATA_HOME ~/.local/share": ["keyrings", "opencode/auth.json", "uv/credentials"],
  "HF_HOME ~/.cache/huggingface": ["token", "stored_tokens"],
  "CLAUDE_CONFIG_DIR ~/.claude": [".credentials.json"],
  "CODEX_HOME ~/.codex": ["auth.json"],
  "DSH_HOME ~/.dsh": [".credentials.yaml", ".env"],
  "AWS_SHARED_CREDENTIALS_FILE KUBECONFIG AZURE_CONFIG_DIR CLOUDSDK_CONFIG": [""],
  "GNUPGHOME PASSWORD_STORE_DIR UV_CREDENTIALS_DIR": [""]
};
var KEYRINGS = {
  "~": [".git-credential-cache", "Library/Keychains"],
  "XDG_CACHE_HOME ~/.cache": ["git/credential"],
  XDG_RUNTIME_DIR: [
    ...["bus", "systemd/private", "keyring", "gcr", "gnupg"],
    ...["ssh-agent.socket", "openssh_agent"]
  ]
};
var LOGINS = [...Object.values(TO_FETCH), OTHER_LOGINS, KEYRINGS];
var SETTINGS = { "~": [".aws/config"], "DOCKER_CONFIG ~/.docker": ["config.json"] };
var OF_TOOLS = {
  npm: {
    "~": [".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"],
    "XDG_CONFIG_HOME ~/.config": ["pnpm/rc", "pnpm/auth.ini"],
    "NPM_CONFIG_USERCONFIG npm_config_userconfig": [""]
  },
  toml: {
    "XDG_CONFIG_HOME ~/.config": ["pypoetry/auth.toml", "pdm/config.toml"],
    "~": [
      "Library/Application Support/pypoetry/auth.toml",
      "Library/Application Support/pdm/config.toml"
    ],
    "CARGO_HOME ~/.cargo": ["config.toml", "config"]
  },
  // In the order in which git reads them.
  git: {
    "XDG_CONFIG_HOME ~/.config": ["git/config"],
    "~": [".gitconfig"],
    GIT_CONFIG_GLOBAL: [""]
  },
  maven: { "~": [".m2/settings.xml", ".m2/settings-security.xml"] },
  gradle: { "GRADLE_USER_HOME ~/.gradle": ["gradle.properties"] }
};
var REGISTRIES = [
  ...Object.values(OF_TOOLS),
  { "~": [".config/pip/pip.conf", ".config/uv/uv.toml"] }
];
var OF_MANAGERS = {
  python: {
    "~": [".pip/pip.conf", "Library/Application Support/pip/pip.conf"],
    "XDG_CONFIG_HOME ~/.config /etc": ["pip/pip.conf", "pip.conf", "uv/uv.toml"],
    "PIP_CONFIG_FILE UV_CONFIG_FILE": [""]
  },
  cargo: { "CARGO_HOME ~/.cargo": ["config.toml", "config"] },
  go: {
    "~": ["Library/Application Support/go/env"],
    "XDG_CONFIG_HOME ~/.config": ["go/env"],
    GOENV: [""]
  }
};
var WITHIN_FOLDERS = {
  "~": [".kube/config", ".ssh/id_rsa", ".ssh/id_ecdsa", ".ssh/id_ed25519"],
  "XDG_CONFIG_HOME ~/.config": ["gh/hosts.yml", "gcloud/application_default_credentials.json"]
};
var foldersAt = (place) => process.env[place] ?? (place === "XDG_RUNTIME_DIR" ? `/run/user/${process.getuid?.()}` : place);
var pathsIn = (table) => Object.entries(table).flatMap(
  ([places, names3]) => places.split(" ").flatMap((place) => foldersAt(place).split(delimiter2).map(withHome)).filter(isAbsolute5).flatMap((folder) => names3.map((name2) => join23(folder, name2)))
);
var entryOf2 = (path) => unlessUnreadable(() => statSync9(path, { throwIfNoEntry: false }));
function isStored(path) {
  const entry = entryOf2(path);
  return !!entry && (entry.isFile() || entry.isDirectory() || entry.isSocket());
}
var loginsFor = (source) => pathsIn(TO_FETCH[source]);
var movedSockets = () => namedSockets(andIncluded(pathsIn(OF_TOOLS.git))).filter((path) => entryOf2(path)?.isSocket());
var keyrings = () => /* @__PURE__ */ new Set([...pathsIn(KEYRINGS), ...movedSockets()]);
var settingsOf = (tool2) => pathsIn(OF_TOOLS[tool2]);
var settingsOfManager = (name2) => pathsIn(OF_MANAGERS[name2]);
function learnLogins() {
  for (const path of [...LOGINS, WITHIN_FOLDERS, SETTINGS, ...REGISTRIES].flatMap(pathsIn))
    learnFile(path);
}
function openedBy(given) {
  const paths2 = given.map((path) => resolve7(homedir3(), withHome(path)));
  const hasKeys = paths2.includes(join23(homedir3(), ".ssh")) || given.includes("SSH_AUTH_SOCK");
  return hasKeys ? [...paths2, ...pathsIn({ SSH_AUTH_SOCK: [""] })] : paths2;
}
function closedIn(path, open2) {
  if (open2.some((each) => isWithin(each, path))) return [];
  if (!open2.some((each) => isWithin(path, each))) return [path];
  return entriesIn(path).map(({ name: name2 }) => join23(path, name2)).filter(isStored).flatMap((entry) => closedIn(entry, open2));
}
function loginsBut(given) {
  const open2 = openedBy(given);
  const all = [
    ...LOGINS.flatMap(pathsIn).filter(isStored),
    ...movedSockets(),
    ...pathsIn(SETTINGS).filter(learnFile)
  ];
  return [...new Set(all)].filter((path) => !all.some((each) => each !== path && isWithin(each, path))).flatMap((path) => closedIn(path, open2));
}
function placesOfLogin(login) {
  const own = physical(login);
  const links = entriesIn(own).filter((entry) => entry.isSymbolicLink()).map(({ name: name2 }) => physicalPath(own, name2));
  return [own, ...links.filter((path) => !isWithin(own, path) && entryOf2(path)?.isFile())];
}
var placesOfAllLogins = () => [...LOGINS, SETTINGS, ...REGISTRIES].flatMap(pathsIn).filter(isStored).flatMap(placesOfLogin);
var IS_SHARED = /^\.(\.|config|local|cache|cargo|claude|codex|gemini|qwen|dsh)$/;
function mentionOf(secret2) {
  if (!isAbsolute5(secret2)) return secret2;
  const [first = ""] = relative2(homedir3(), secret2).split(sep3);
  return first.startsWith(".") && !IS_SHARED.test(first) ? first : secret2.split(sep3).slice(-2).join("/");
}
var stemOf = (secret2) => mentionOf(secret2).replace(/^\.|(?<=^[^_]{3,})_.*(KEY|TOKEN|SECRET).*/, "");
var stampOf = (secret2) => hash3("sha1", String(isAbsolute5(secret2) ? entryOf2(secret2)?.mtimeMs : process.env[secret2])).slice(
  0,
  4
);
var variablesBut = (given) => withheldVariables().filter((name2) => !given.includes(name2));
var secretsBut = (given) => [
  ...variablesBut(given).sort(),
  ...loginsBut(given)
];

// lib/system/maven-logins.ts
var READS_MAVENS = /^(deps\.edn|project\.clj|build\.sbt)$/;
var FETCHES_NOTHING = /<!--[\s\S]*?-->|<distributionManagement>[\s\S]*?<\/distributionManagement>/g;
var PROPERTY = /\$\{[\w.-]+\}/g;
var MAY_ACTIVATE = /<activeByDefault>\s*true|<(jdk|os|file)>|<name>\s*(!|env\.)/;
var PROXY = "<proxy>";
var VALUE = /<([\w.-]+)>(<!\[CDATA\[[\s\S]*?\]\]>|[^<]*)<\/\1>/g;
var ENTRY_OR_VALUE = new RegExp(
  `${VALUE.source}|<(server|mirror|repository|pluginRepository|proxy)>[\\s\\S]*?</\\3>`,
  "g"
);
var LOCAL_REPOSITORY = /(?<=maven\.repo\.local=["']?)[^\s"']+|(?<=<localRepository>)[^<]+/g;
var HOME = /^(~|\$\{?(user\.home|(env\.)?HOME)\}?)/;
var contentsIn = (xml, tag2) => [...xml.matchAll(new RegExp(`<(${tag2})>([\\s\\S]*?)</\\1>`, "g"))].map(
  ([, , inner = ""]) => inner.trim()
);
var firstIn = (xml, tag2) => contentsIn(xml, tag2)[0] ?? "";
var xmlOf = (path) => textOfFile(path).replace(FETCHES_NOTHING, "");
var optionsIn = (folder) => [
  textOfFile(join24(folder, ".mvn/maven.config")),
  process.env.MAVEN_OPTS,
  process.env.MAVEN_ARGS
].join("\n");
function localRepositories(folder, commands = []) {
  const settings = [...settingsOf("maven").map(xmlOf), optionsIn(folder), ...commands].join("\n");
  return ["~/.m2/repository", ...settings.match(LOCAL_REPOSITORY) ?? []].map(
    (each) => resolve8(folder, each.trim().replace(HOME, homedir4))
  );
}
function familyOf(poms) {
  const stores = new Set(poms.flatMap((pom) => localRepositories(dirname6(pom))));
  const [paths2, texts2] = [new Set(poms), []];
  for (const path of paths2) {
    const text4 = xmlOf(path);
    texts2.push(text4);
    const parent = firstIn(text4, "parent");
    const [group, name2, version] = ["groupId", "artifactId", "version"].map(
      (tag2) => firstIn(parent, tag2)
    );
    const stored = `${group?.replaceAll(".", "/")}/${name2}/${version}/${name2}-${version}.pom`;
    const relatives = parent ? [firstIn(parent, "relativePath") || ".."] : [];
    for (const way of [...contentsIn(text4, "module"), ...relatives])
      paths2.add(resolve8(dirname6(path), way, way.endsWith(".xml") ? "" : "pom.xml"));
    for (const store of parent ? stores : []) paths2.add(join24(store, stored));
  }
  return texts2;
}
function namedByMaven(files) {
  const poms = files.filter((path) => basename3(path) === "pom.xml");
  const others = files.filter((path) => READS_MAVENS.test(basename3(path)));
  if (poms.length + others.length === 0) return () => false;
  const settings = settingsOf("maven").map(xmlOf).join("\n");
  const options = poms.flatMap((pom) => optionsIn(dirname6(pom)).split(/[\s,=]+|-[PD]/));
  const chosen = [...contentsIn(settings, "activeProfile"), ...options.filter(Boolean)];
  const profiles = contentsIn(settings, "profile").filter(
    (each) => MAY_ACTIVATE.test(firstIn(each, "activation")) || contentsIn(each, "id|name").some((name2) => chosen.includes(name2))
  );
  const build = [...familyOf(poms), ...profiles].join("\n");
  const filledIn = (id2) => id2.replace(PROPERTY, (name2) => firstIn(build, name2.slice(2, -1)));
  const ids = [
    ...contentsIn(build, "repository|pluginRepository").map(
      (each) => filledIn(firstIn(each, "id"))
    ),
    ...others.flatMap((path) => textOfFile(path).match(/(?<=")[\w.-]+(?=")/g) ?? [])
  ];
  const mirrors = contentsIn(settings, "mirror").filter(
    (each) => firstIn(each, "mirrorOf").split(/\s*,\s*/).some((id2) => id2.includes("*") || id2 === "central" || ids.includes(id2))
  );
  const names3 = /* @__PURE__ */ new Set([
    ...[PROXY, ...ids, ...mirrors.map((each) => firstIn(each, "id"))],
    ...[build, ...mirrors].join().match(PROPERTY) ?? []
  ]);
  const needsMaster = contentsIn(settings, "password|passphrase").some(
    (each) => /(?<!\$)\{.+\}/.test(each)
  );
  return (name2) => names3.has(name2) || needsMaster && name2 === `\${master}`;
}
var withoutSecrets = (xml, entry) => xml.replace(VALUE, (_, tag2, value) => {
  const name2 = entry === "server" && tag2 === "value" ? "token" : tag2;
  return `<${tag2}>${withoutSecretIn(name2, value)}</${tag2}>`;
});
var withoutUnusedOfMaven = (text4, isUsed) => text4.replace(ENTRY_OR_VALUE, (xml, tag2, _, entry) => {
  const rest = withoutSecrets(xml, entry);
  const id2 = entry === "proxy" ? PROXY : firstIn(xml.replace(FETCHES_NOTHING, ""), "id");
  return rest === xml || isUsed(entry ? id2 : `\${${tag2}}`, "maven") ? xml : rest;
});

// lib/checkout/packages/store.ts
import {
  chmodSync as chmodSync4,
  existsSync as existsSync18,
  mkdirSync as mkdirSync2,
  readlinkSync as readlinkSync5,
  statSync as statSync11,
  symlinkSync as symlinkSync2,
  writeFileSync as writeFileSync5
} from "node:fs";
import { readFile } from "node:fs/promises";
import { join as join28 } from "node:path";

// lib/system/relocate.ts
import {
  chmodSync as chmodSync2,
  constants,
  readFileSync as readFileSync11,
  readlinkSync as readlinkSync3,
  statSync as statSync10,
  symlinkSync,
  utimesSync as utimesSync2,
  writeFileSync as writeFileSync2
} from "node:fs";
import { copyFile as copyFile2 } from "node:fs/promises";
import { basename as basename4, dirname as dirname7, isAbsolute as isAbsolute6, join as join25, relative as relative3, resolve as resolve9, sep as sep4 } from "node:path";
function relocate(text4, from, to) {
  if (from === to || !text4.includes(from)) return text4;
  const start = String.raw`(?:(?<![\w.~-])|(?<=(?:^|[\s"'])-[A-Z]))`;
  return text4.replace(new RegExp(`${start}${literally(from)}(?![\\w-]|\\.\\w)`, "g"), () => to);
}
var leaves = (path) => path.split(sep4)[0] === ".." || isAbsolute6(path);
function placeIn(root, path) {
  const spellings = [path, join25(physicalPath(root, dirname7(path)), basename4(path))];
  return [...spellings, physicalPath(root, path)].map((spelling) => relative3(root, spelling)).find((inner) => !leaves(inner));
}
var staysInside = (path, target) => !isAbsolute6(target) && !leaves(join25(parentOf(path), target));
function movedTarget(from, path, target, relocatesTo) {
  if (staysInside(path, target)) return target;
  const reached = isAbsolute6(target) ? target : resolve9(toRaw(from), parentOf(path), target);
  const inner = placeIn(from, readable(reached));
  return inner === void 0 ? reached : toRaw(join25(relocatesTo, inner));
}
function linkOnWindows(original, link2, path) {
  const isFile2 = statSync10(original, { throwIfNoEntry: false })?.isFile();
  const toFolder = isAbsolute6(link2) ? "junction" : "dir";
  symlinkSync(link2, path, isFile2 ? "file" : toFolder);
}
function makeLink(original, target, path) {
  if (process.platform === "win32") linkOnWindows(original, readable(target), String(path));
  else symlinkSync(Buffer.from(target, "latin1"), path);
}
async function copyEntry({ from, to, relocatesTo }, path, entry, toPath = path) {
  const [source, target] = [under(from, path), under(to, toPath)];
  if (entry.isSymbolicLink()) {
    const original = readlinkSync3(source, "latin1");
    const link2 = relocatesTo ? movedTarget(from, path, original, relocatesTo) : original;
    makeLink(source, link2, target);
    return link2 !== original;
  }
  let isRelocated = false;
  if (entry.size > SMALL_BYTES) {
    await copyFile2(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  } else {
    let bytes = readFileSync11(source);
    if (relocatesTo && bytes.includes(from) && !bytes.includes(0)) {
      bytes = Buffer.from(
        relocate(bytes.toString("latin1"), toRaw(from), toRaw(relocatesTo)),
        "latin1"
      );
      isRelocated = true;
    }
    writeFileSync2(target, bytes, { flag: "wx", mode: 384 });
    chmodSync2(target, entry.mode & 511);
  }
  utimesSync2(target, entry.atimeMs / 1e3, entry.mtimeMs / 1e3);
  return isRelocated;
}

// lib/checkout/git-directory.ts
import { existsSync as existsSync17, readFileSync as readFileSync12, writeFileSync as writeFileSync4 } from "node:fs";
import { tmpdir } from "node:os";
import { join as join27 } from "node:path";

// lib/git/conflicts.ts
var SET_ASIDE = /~[0-9a-f]{40,64}(_\d+)?$/;
var CHOICE = `<<<<<<< Both sides changed this file, and it cannot be merged by lines.
Take the others' version: git checkout HEAD -- FILE
=======
Take yours: git checkout ORIG_HEAD -- FILE
>>>>>>> Or write it anew, or delete it.
`;
var idOfChoice = (raw) => storeBlob(raw, Buffer.from(CHOICE));
async function withChoices(raw, { tree, conflicts }, sides) {
  if (conflicts.length === 0) return tree;
  const [ours, theirs] = await Promise.all(
    sides.map(
      async (side) => new Set((await differences(raw, side, tree)).map(({ path }) => path))
    )
  );
  const present = new Set(await pathsInTree(raw, tree));
  const unmarked = conflicts.map(toRaw).filter((path) => present.has(path) && !(ours?.has(path) && theirs?.has(path)));
  if (unmarked.length === 0) return tree;
  const id2 = await idOfChoice(raw);
  return withEntries(
    raw,
    tree,
    unmarked.map((path) => ({ path, id: id2, mode: "100644" }))
  );
}
async function undecided(raw, trees2) {
  const id2 = await idOfChoice(raw);
  const changed = await differences(raw, ...trees2);
  return changed.filter(({ after }) => after.id === id2).map(({ path }) => readable(path));
}
var LABELLED_MARKER = "^(<{7,}|>{7,}) ([0-9a-f]{40}|Updated upstream|Stashed changes)";
var ANY_MARKER = /^\+(<{7,}( |$)|>{7,}( |$)|={7}$)/m;
async function filesWithMarkers(raw, trees2, conflicted) {
  const search = ["diff-tree", "-r", "-z", "--name-only", `-G${LABELLED_MARKER}`, ...trees2];
  const suspects = [...splitZ(await git(search, raw)), ...conflicted];
  const changes = await plainChangesBetween(raw, trees2, suspects);
  const marked = changes.filter(({ patch }) => ANY_MARKER.test(patch)).map(({ path }) => path);
  return [.../* @__PURE__ */ new Set([...marked, ...conflicted.length > 0 ? await undecided(raw, trees2) : []])];
}
var MARKED = /^<{7} [0-9a-f]{40}.*?^>{7} [0-9a-f]{40}[^\n]*/gms;
var LINES_AROUND = 3;
async function hunksOf(raw, tree, paths2) {
  const hunks = [];
  for (const path of paths2) {
    const text4 = (await git(["cat-file", "blob", `${tree}:${path}`], { ...raw, tolerate: [128] })).toString();
    const all = text4.split("\n");
    let [line, offset] = [0, 0];
    for (const { 0: hunk, index } of text4.matchAll(MARKED)) {
      line += text4.slice(offset, index).split("\n").length - 1;
      offset = index;
      const start = Math.max(0, line - LINES_AROUND);
      hunks.push({
        path,
        line: start + 1,
        text: all.slice(start, line + hunk.split("\n").length + LINES_AROUND).join("\n")
      });
    }
  }
  return hunks;
}
async function markUnmerged(index, { base, ours, theirs }, paths2) {
  const wanted = new Set(paths2.map(toRaw));
  const records = /* @__PURE__ */ new Map();
  for (const [side, tree] of [ours, theirs].entries())
    for (const { path, before, after } of await differences(index, base, tree)) {
      if (!wanted.has(path)) continue;
      const at = ({ mode, id: id2 }, stage) => mode === ABSENT ? [] : [`${mode} ${id2} ${stage}	${path}`];
      const first = [`0 ${"0".repeat(before.id.length)} 0	${path}`, ...at(before, 1)];
      records.set(path, [...records.get(path) ?? first, ...at(after, side + 2)]);
    }
  const input2 = Buffer.from(
    [...records.values()].flat().map((record2) => `${record2}\0`).join(""),
    "latin1"
  );
  await git(["update-index", "-z", "--index-info"], { ...index, input: input2 });
}

// lib/git/tracking.ts
var PATHS_AT_ONCE = 2e3;
var changesNames = ({ before, after }) => before.mode === ABSENT || after.mode === ABSENT;
async function trackNames(changed, folder) {
  const pathsLacking = (side) => changed.flatMap((each) => each[side].mode === ABSENT ? each.path : []);
  await dropFromIndex(pathsLacking("after"), folder);
  const added = pathsLacking("before");
  const options = [
    "--intent-to-add",
    "--force",
    "--sparse",
    "--pathspec-file-nul",
    "--pathspec-from-file=-"
  ];
  for (let at = 0; at < added.length; at += PATHS_AT_ONCE) {
    const input2 = Buffer.from(added.slice(at, at + PATHS_AT_ONCE).join("\0"), "latin1");
    await git(["add", ...options], { ...folder, input: input2 });
  }
}

// lib/checkout/hooks.ts
import { chmodSync as chmodSync3, lutimesSync, readlinkSync as readlinkSync4, writeFileSync as writeFileSync3 } from "node:fs";
import { join as join26, posix as posix3 } from "node:path";
var STARTED_BY_GIT = /^hooks\/((pre|post)-[a-z-]+|(prepare-)?commit-msg|reference-transaction)$/;
var standInFor = (path) => `#!/bin/sh
echo "Checks do not get the text of $0, which may hold a secret." >&2
exit ${STARTED_BY_GIT.test(path) ? 0 : 1}
`;
var nameOfHook = (path) => posix3.basename(readable(path));
var hasStandIn = (hook) => "text" in hook && hook.text === standInFor(hook.path);
async function textFor({ shadow, raw, lastTree }, path, entry) {
  try {
    const id2 = await blobId(shadow.commonDirectory, path, entry, lastTree?.length);
    const text4 = await git(["cat-file", "blob", id2], { ...withoutHistory(raw), tolerate: [128] });
    return text4.toString("latin1") || standInFor(path);
  } catch (error) {
    if (hasCode(error, "EACCES", "ENOENT")) return standInFor(path);
    throw error;
  }
}
async function listHooks(repository) {
  const { commonDirectory: from } = repository.shadow;
  const hooks = [];
  for (const path of (await listWithin(from, ["hooks"])).keys()) {
    const entry = path.endsWith(".sample") ? void 0 : entryAt(from, path);
    if (entry?.isSymbolicLink())
      hooks.push({ path, target: readlinkSync4(under(from, path), "latin1") });
    else if (entry?.isFile())
      hooks.push({ path, mode: entry.mode & 511, text: await textFor(repository, path, entry) });
  }
  return hooks;
}
function addHooks({ shadow }, gitDirectory, hooks) {
  for (const hook of hooks) {
    const { path } = hook;
    if (!makeFolder(gitDirectory, parentOf(path)) || entryAt(gitDirectory, path)) continue;
    const file = under(gitDirectory, path);
    if ("target" in hook) makeLink(under(shadow.commonDirectory, path), hook.target, file);
    else {
      writeFileSync3(file, hook.text, { encoding: "latin1", flag: "wx" });
      chmodSync3(file, hook.mode);
    }
  }
  makeFolder(gitDirectory, "hooks");
}
var standInsIn = (gitDirectory, hooks) => hooks.filter(hasStandIn).map(({ path }) => path).filter((path) => textOfFile(join26(gitDirectory, readable(path))) === standInFor(path));
async function removeStandIns(gitDirectory, hooks) {
  for (const path of standInsIn(gitDirectory, hooks)) await removeAll(gitDirectory, path);
}
function markStandInsUnread(gitDirectory, hooks) {
  for (const path of standInsIn(gitDirectory, hooks))
    lutimesSync(under(gitDirectory, path), 0, /* @__PURE__ */ new Date());
}
function standInsRead(gitDirectory, hooks) {
  const read3 = hooks.filter(({ path }) => entryAt(gitDirectory, path)?.atimeMs);
  return standInsIn(gitDirectory, read3).map(nameOfHook);
}

// lib/checkout/python.ts
var PYTHON_FOLDER = "python";
var PROBES_FOLDER = "probes";
var PIP_FOLDER = "pip";
var PIP_PROGRAMS = `${PIP_FOLDER}/${process.platform === "win32" ? "Scripts" : "bin"}`;
var SITE_CUSTOMIZE = `import os, sys

def _relocate():
    tree, checkout = os.environ.get("SISYPHUS_TREE"), os.environ.get("SISYPHUS_CHECKOUT")
    if not tree or not checkout:
        return
    def moved(path):
        if isinstance(path, str) and os.path.isabs(path):
            for spelling in (path, os.path.realpath(path)):
                if (spelling + os.sep).startswith(tree + os.sep):
                    return checkout + spelling[len(tree):]
        return path
    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for key, path in getattr(module, "MAPPING", {}).items():
                module.MAPPING[key] = moved(path)
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]

def _overlay():
    checkout = os.environ.get("SISYPHUS_CHECKOUT")
    if not checkout:
        return
    prefix = os.path.join(checkout, ".git", "${PIP_FOLDER}")
    if os.environ.get("PIP_PREFIX") == prefix:
        del os.environ["PIP_PREFIX"]
    own = (checkout, os.environ.get("TMPDIR") or "/tmp")
    if os.path.realpath(sys.prefix).startswith(tuple(os.path.realpath(each) + os.sep for each in own)):
        return
    version = "python%d.%d" % sys.version_info[:2]
    libraries = ["Lib"] if os.name == "nt" else [os.path.join(each, version) for each in ("lib", "lib64")]
    folders = [os.path.join(prefix, each, "site-packages") for each in libraries]
    import site
    before = list(sys.path)
    for folder in filter(os.path.isdir, folders):
        site.addsitedir(folder)
    first = next((i for i, path in enumerate(before) if path.endswith("-packages")), len(before))
    sys.path[:] = before[:first] + [path for path in sys.path if path not in before] + before[first:]
    class WhenPipStarts:
        @staticmethod
        def find_spec(name, path=None, target=None):
            if name == "pip._internal":
                # pip uninstalls nothing that lies outside sys.prefix.
                sys.prefix = os.environ["PIP_PREFIX"] = prefix
    sys.meta_path.insert(0, WhenPipStarts)

def _run_shadowed():
    import importlib.machinery, importlib.util
    here = os.path.dirname(__file__)
    others = sys.path[sys.path.index(here) + 1:] if here in sys.path else []
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.origin and not os.path.samefile(spec.origin, __file__):
        spec.loader.exec_module(importlib.util.module_from_spec(spec))

def _probe():
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "${PROBES_FOLDER}", "python.py")
    if os.path.exists(path) and not os.environ.get("SISYPHUS_RUNNER"):
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), {"__file__": path, "__name__": "sisyphus"})

_relocate()
_overlay()
_probe()

_run_shadowed()
`;
var PYENV_HOOK = "pyenv-rehash() { :; }; export -f pyenv-rehash\n";
async function removeCompiled(root, path) {
  const folder = parentOf(path);
  if (path.endsWith(".py") && isRealFolder(root, folder))
    await removeAll(root, folder ? `${folder}/__pycache__` : "__pycache__");
}

// lib/checkout/git-directory.ts
var USERS_SETTINGS = "user.config";
var CONFIG = `[include]
	path = ${USERS_SETTINGS}
[core]
	bare = false
	autocrlf = false
	fsmonitor = false
	longpaths = true
[user]
	name = dsh-sisyphus
	email = dsh-sisyphus@localhost
[commit]
	gpgSign = false
[gc]
	auto = 0
`;
var BORROWED = "borrowed";
var CACHE_FOLDER = "cache";
var OF_CHANGE = "refs/heads/sisyphus-change";
var OBJECT_FOLDER = /^([0-9a-f]{2}|pack)$/;
var isHidden2 = (path) => ["/tmp", tmpdir()].some((folder) => isAllowed(physicalPath(folder, folder), ["."], path));
async function copyObjects(from, gitDirectory) {
  for (const folder of namesIn(from, "").filter((name2) => OBJECT_FOLDER.test(name2))) {
    if (!makeFolder(gitDirectory, `${BORROWED}/${folder}`)) continue;
    const present = new Set(namesIn(gitDirectory, `${BORROWED}/${folder}`));
    for (const name2 of namesIn(from, folder)) {
      await pace();
      const path = `${folder}/${name2}`;
      const entry = present.has(name2) || name2.startsWith("tmp") ? void 0 : entryAt(from, path);
      if (entry?.isFile())
        await copyEntry({ from, to: gitDirectory }, path, entry, `${BORROWED}/${path}`);
    }
  }
}
async function put(gitDirectory, path, content) {
  if (!makeFolder(gitDirectory, parentOf(path))) return;
  await removeAll(gitDirectory, path);
  writeFileSync4(under(gitDirectory, path), content, { flag: "wx" });
}
async function copyRefs({ shadow }, gitDirectory, kinds) {
  const refs = await forEachRef(shadow, ["--format=%(objectname) %(refname)"], kinds);
  await put(gitDirectory, "packed-refs", refs);
}
async function create2(repository, gitDirectory) {
  const { shadow, raw } = repository;
  await copyRefs(repository, gitDirectory, ["refs/heads", "refs/remotes", "refs/tags"]);
  const inherited = ["core.filemode", "core.symlinks", "core.ignorecase"].filter((key) => raw.config?.[key] === "true" || raw.config?.[key] === "false").map((key) => `	${key.slice("core.".length)} = ${raw.config?.[key]}
`);
  const read3 = (path) => readFileSync12(join27(shadow.directory, path));
  const formatLines = read3("config").toString().replace(/^\s*sharedrepository.*$/im, "");
  makeFolder(gitDirectory, "refs/heads");
  await put(gitDirectory, "config", `${formatLines}
${CONFIG}[core]
${inherited.join("")}`);
  await put(gitDirectory, "info/attributes", RAW_ATTRIBUTES.replace(" !diff", ""));
  await put(gitDirectory, "info/exclude", read3("raw/info/exclude"));
  await put(gitDirectory, `${PYTHON_FOLDER}/sitecustomize.py`, SITE_CUSTOMIZE);
  await put(gitDirectory, `${PYTHON_FOLDER}/exec/no-rehash.bash`, PYENV_HOOK);
  if (existsSync17(join27(shadow.directory, "shallow")))
    await put(gitDirectory, "shallow", read3("shallow"));
}
async function addHooksAndSettings(repository, checkoutRoot, hooks) {
  if (!makeFolder(checkoutRoot, ".git")) return;
  const gitDirectory = join27(checkoutRoot, ".git");
  await put(gitDirectory, USERS_SETTINGS, repository.shadow.settings);
  addHooks(repository, gitDirectory, hooks);
}
var refOf2 = async ({ branch, shadow }) => branch ? `refs/heads/${branch}` : (await positionOf(shadow)).ref;
var HELD_AS = ["staged", "on a branch"];
async function setGitState(repository, folder, { base, shown: shown2, isForCheck, isAtCommit, heldAs, unmerged }, standIns) {
  const { shadow, raw } = repository;
  const gitDirectory = join27(folder.cwd, ".git");
  if (!entryAt(gitDirectory, "")?.isDirectory()) await removeAll(gitDirectory);
  makeFolder(folder.cwd, ".git");
  const { tree, commit } = readMark(base);
  const [head2, ref] = await Promise.all([
    isAtCommit && commit || commitHolding(repository, tree, commit),
    refOf2(repository),
    existsSync17(join27(gitDirectory, "config")) || create2(repository, gitDirectory)
  ]);
  if (unmerged)
    await put(
      gitDirectory,
      "ORIG_HEAD",
      `${await commitTree(raw, unmerged.sides.theirs, "Your version", head2)}
`
    );
  const current = heldAs === "on a branch" ? OF_CHANGE : ref;
  if (current === OF_CHANGE)
    await put(gitDirectory, current, `${await commitTree(raw, shown2, "The change", head2)}
`);
  const [snapshots, history] = [
    join27(shadow.directory, "objects"),
    join27(shadow.commonDirectory, "objects")
  ];
  const copied = [snapshots, history].filter(isHidden2);
  for (const source of copied) await copyObjects(source, gitDirectory);
  const alternates = new Set(
    [snapshots, history].map((path) => copied.includes(path) ? `../${BORROWED}` : path)
  );
  await put(gitDirectory, "objects/info/alternates", `${[...alternates].join("\n")}
`);
  if (ref) await put(gitDirectory, toRaw(ref), `${head2}
`);
  await put(gitDirectory, "HEAD", current ? `ref: ${current}
` : `${head2}
`);
  await withScratchIndex(folder, async (scratch) => {
    await copyIndex(folder.index, scratch.index);
    if (shown2 !== tree && !heldAs) await git(["read-tree", "--reset", "-i", tree], scratch);
    if (isForCheck && !heldAs) await trackNames(await differences(raw, tree, shown2), scratch);
    const held = new Set(standIns.length > 0 ? await pathsFrom(["ls-files", "-z"], scratch) : []);
    await skipInIndex(
      standIns.filter((path) => held.has(path)),
      scratch
    );
    if (unmerged) await markUnmerged(scratch, unmerged.sides, unmerged.paths);
    await removeAll(gitDirectory, "index");
    await copyIndex(scratch.index, join27(gitDirectory, "index"));
  });
}
async function keepCommit({ raw, shadow }, commit) {
  const read3 = ["cat-file", "commit", commit];
  const input2 = await gitOnObjects(read3, { ...withHistory(raw, shadow), tolerate: [128] });
  if (input2.length === 0) return void 0;
  const copy = join27(shadow.directory, "objects", commit.slice(0, 2), commit.slice(2));
  const write = ["hash-object", "-w", "-t", "commit", "--literally", "--stdin"];
  if (!existsSync17(copy)) await git(write, { ...withoutHistory(raw), input: input2 });
  return /^tree (\w+)/.exec(input2.toString())?.[1];
}
async function commitHolding(repository, tree, commit) {
  const committed = commit && await keepCommit(repository, commit);
  if (commit && committed === tree) return commit;
  const message = "Uncommitted changes in the workspace";
  return commitTree(repository.raw, tree, message, committed && commit);
}

// lib/checkout/packages/store.ts
var CACHE2 = `.git/${CACHE_FOLDER}`;
var Store = class {
  root;
  /** The user's tree. Empty if nothing can be lent. */
  project;
  #loans;
  #folders = /* @__PURE__ */ new Set([""]);
  constructor(checkoutRoot, borrowing) {
    this.root = checkoutRoot;
    this.project = borrowing?.repository.root ?? "";
    this.#loans = borrowing?.loans;
  }
  /** As `Loans.add`. */
  async lend(loan, hidden) {
    const isLent = await this.#loans?.add(loan, hidden) ?? false;
    if (isLent && "path" in loan) await this.makeFolder(toRaw(loan.path));
    return isLent;
  }
  /** Copies the files of a folder in the user's tree as they are, unless the checkout has that folder. */
  async copyOnce(folder) {
    await pace();
    if (entryAt(this.root, toRaw(folder))) return;
    await this.makeFolder(toRaw(folder));
    for (const name2 of namesAt(join28(this.project, folder))) {
      const path = toRaw(`${folder}/${name2}`);
      const entry = entryAt(this.project, path);
      if (!entry?.isFile()) continue;
      entry.mtimeMs += 1;
      await copyEntry({ from: this.project, to: this.root }, path, entry);
    }
  }
  /** Empty unless the checkout has a plain file there. */
  async read(path) {
    return fileAt(this.root, toRaw(path))?.isFile() ? readFile(join28(this.root, path), "utf8") : "";
  }
  /** Replaces a file that `read` has found, or one in a folder that `makeFolder` has made. */
  async rewrite(path, text4) {
    await removeAll(this.root, toRaw(path));
    writeFileSync5(join28(this.root, path), text4, { flag: "wx" });
  }
  /** Removes any file or link that is in the way, and opens a folder that a command has closed. */
  async makeFolder(folder) {
    if (this.#folders.has(folder)) return;
    await this.makeFolder(parentOf(folder));
    const entry = entryAt(this.root, folder);
    if (!entry?.isDirectory()) {
      await removeAll(this.root, folder);
      mkdirSync2(under(this.root, folder));
    } else if ((entry.mode & 448) !== 448) chmodSync4(under(this.root, folder), 448);
    this.#folders.add(folder);
  }
  lender(from, to) {
    const placeOf2 = async (path) => {
      await pace();
      const place = toRaw(`${CACHE2}/${to}/${path}`);
      if (place.split(/[\\/]/).includes("..")) throw new Error(`${path} leaves the store`);
      await this.makeFolder(parentOf(place));
      return place;
    };
    const lender = {
      remove: async (path) => removeAll(this.root, await placeOf2(path)),
      link: async (path) => {
        const [source, place] = [join28(from, path), await placeOf2(path)];
        const [entry, original] = [entryAt(this.root, place), entryAt(source, "")];
        if (entry && !entry.isSymbolicLink()) return;
        if (entry && original && readlinkSync5(under(this.root, place)) === source) return;
        await removeAll(this.root, place);
        if (!original) return;
        if (process.platform === "win32" && original.isFile()) return lender.copy(path);
        symlinkSync2(source, under(this.root, place), "junction");
      },
      linkEach: async (folder, prefix = "") => {
        for (const name2 of namesAt(join28(from, folder)))
          if (name2.startsWith(prefix)) await lender.link(`${folder}/${name2}`);
      },
      copy: async (path, isFixed) => {
        const source = join28(from, path);
        if (!existsSync18(source)) return;
        const original = statSync11(source);
        if (original.isDirectory()) {
          for (const name2 of namesAt(source)) await lender.copy(`${path}/${name2}`, isFixed);
          return;
        }
        if (isFixed?.test(path)) return lender.link(path);
        const place = await placeOf2(path);
        const entry = entryAt(this.root, place);
        if (entry?.isFile() && entry.mtimeMs + 1 >= original.mtimeMs) return;
        await removeAll(this.root, place);
        await copyEntry({ from, to: this.root }, toRaw(path), original, place).catch((error) => {
          if (!hasCode(error, "ENOENT", "EACCES")) throw error;
        });
      }
    };
    return lender;
  }
};

// lib/checkout/packages/maven.ts
var OWN = "maven/repository";
var placesOfJars = ({ path }, commands) => [
  path,
  ...localRepositories(path, commands)
];
var maven = {
  name: "maven",
  manifests: ["pom.xml"],
  locks: [],
  others: [],
  read: () => ({ needs: [] }),
  installed: () => void 0,
  install: () => void 0,
  update: () => void 0,
  archives: placesOfJars,
  environment: (cache) => existsSync19(join29(cache, OWN)) ? { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${join29(cache, OWN)}` } : {},
  async seed(store, found) {
    if (found("pom.xml").length === 0) return;
    const folders = localRepositories(homedir5()).filter(existsSync19);
    for (const source of folders) await store.lend({ source });
    if (folders.length === 0) await store.makeFolder(`${CACHE2}/${OWN}`);
    else await store.lender("", "maven").remove("repository");
  }
};

// lib/checkout/packages/gradle.ts
var usersHome = () => process.env.GRADLE_USER_HOME || join30(homedir6(), ".gradle");
var GRADLE_JARS = "caches/modules-2/files-2.1";
var MANIFESTS = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
var LENIENCY = `if (System.getenv('SISYPHUS_LENIENT')) allprojects { tasks.withType(Test).configureEach { ignoreFailures = true } }
`;
var gradle = {
  name: "gradle",
  manifests: MANIFESTS,
  locks: [],
  others: [],
  read: () => ({ needs: [] }),
  installed: () => void 0,
  install: () => void 0,
  update: () => void 0,
  archives: (project, commands) => [
    join30(usersHome(), GRADLE_JARS),
    ...placesOfJars(project, commands)
  ],
  environment: (cache) => ({
    GRADLE_USER_HOME: join30(cache, "gradle"),
    ...existsSync20(join30(usersHome(), "caches/modules-2")) && {
      GRADLE_RO_DEP_CACHE: join30(usersHome(), "caches")
    }
  }),
  async seed(store, found) {
    if (MANIFESTS.flatMap(found).length === 0) return;
    const { link: link2, linkEach, copy } = store.lender(usersHome(), "gradle");
    for (const file of ["gradle.properties", "init.gradle", "init.gradle.kts"]) await link2(file);
    await linkEach("init.d");
    await copy("wrapper/dists", /(?<!\.lck)$/);
    await store.makeFolder(`${CACHE2}/gradle/init.d`);
    await store.rewrite(`${CACHE2}/gradle/init.d/sisyphus.gradle`, LENIENCY);
  }
};

// lib/checkout/packages/mentions.ts
import { hash as hash4 } from "node:crypto";
import { existsSync as existsSync28, statSync as statSync12 } from "node:fs";
import { join as join41 } from "node:path";

// lib/checkout/packages/projects.ts
import { join as join40, posix as posix8 } from "node:path";
import picomatch4 from "picomatch";

// lib/checkout/packages/files.ts
import picomatch3 from "picomatch";

// lib/checkout/packages/cargo.ts
import { existsSync as existsSync22 } from "node:fs";
import { homedir as homedir7 } from "node:os";
import { basename as basename5, dirname as dirname8, isAbsolute as isAbsolute7, join as join32, sep as sep5 } from "node:path";
import { parse as parseToml3 } from "smol-toml";

// lib/checkout/packages/cargo-target.ts
import { existsSync as existsSync21 } from "node:fs";
import { join as join31, posix as posix4 } from "node:path";
var PROFILES = ["debug", "release"];
var crateOf = (path) => /([^/]*)-[\da-f]{16}(\.[^/]*)?$/.exec(path)?.[1];
var ownCratesIn = (lock) => lock.split("[[package]]").filter((each) => !/^source =/m.test(each)).flatMap((each) => /^name = "(.*)"/m.exec(each)?.[1] ?? []);
var builtProfiles = ({ project }, lock) => PROFILES.map((name2) => posix4.join(posix4.dirname(lock), "target", name2)).filter(
  (profile) => project && existsSync21(join31(project, profile, ".fingerprint"))
);
async function lendProfile(store, lock, profile) {
  const target = posix4.dirname(profile);
  const ignoreFile = `${target}/.gitignore`;
  if (await store.read(`${target}/CACHEDIR.TAG`) && !await store.read(ignoreFile)) return;
  const text4 = await store.read(lock);
  const own = new Set(ownCratesIn(text4));
  const isForeign = (name2) => !own.has(crateOf(name2) ?? "") && text4.includes(`name = "${crateOf(name2)}"`);
  const names3 = (folder) => namesAt(join31(store.project, profile, folder));
  const lend = (folder, hidden) => store.lend(
    { source: join31(store.project, profile, folder), path: `${profile}/${folder}` },
    hidden
  );
  if (!await lend("deps")) return;
  await lend(
    "build",
    names3("build").filter((name2) => !isForeign(name2))
  );
  await store.rewrite(ignoreFile, "*\n");
  await store.rewrite(`${target}/CACHEDIR.TAG`, "Signature: 8a477f597d28d172789f06886806bc55\n");
  for (const name2 of names3(".fingerprint").filter(isForeign))
    await store.copyOnce(`${profile}/.fingerprint/${name2}`);
}

// lib/checkout/packages/ecosystem.ts
import { parse as parseToml2 } from "smol-toml";
var tableOf = (value) => typeof value === "object" && value !== null ? { ...value } : {};
function dataIn(path) {
  const text4 = textOfFile(path).trimStart();
  try {
    return tableOf(path.endsWith(".json") ? JSON.parse(text4) : parseToml2(text4));
  } catch {
    return {};
  }
}
var listOf3 = (value) => Array.isArray(value) ? value : [];
var stringsOf = (value) => listOf3(value).filter((each) => typeof each === "string");
var settingsOf2 = (table, keys) => keys.filter((key) => key in table).map((key) => ({ text: JSON.stringify([key, table[key]]) }));
var word = (text4) => /^[\w./=-]+$/.test(text4) ? text4 : posixWord(text4);
var fetchAhead = (command2) => `${command2} || echo 'Not all was fetched. The build will fetch what it needs.'`;
var namesOf3 = ({ needs }) => needs.flatMap(({ name: name2 }) => name2 ?? []);

// lib/checkout/packages/cargo.ts
var TABLES = ["dependencies", "dev-dependencies", "build-dependencies", "target", "patch"];
var CONFIGS = ["config", "config.toml"];
var TARGET_SETTING = /^\s*(?:build\.)?target-dir\s*=\s*["']([^"']+)/m;
var CREDENTIALS = ["credentials", "credentials.toml"];
var LOCKED = /^name = "([\w-]+)"\r?\nversion = "(\d[\w.+-]*)"\r?\nsource = "(.*)"/gm;
var usersHome2 = () => process.env.CARGO_HOME || join32(homedir7(), ".cargo");
var lockedIn = (text4) => [...text4.matchAll(LOCKED)].map(([, name2 = "", version, source = ""]) => ({
  name: name2,
  crate: `${name2}-${version}`,
  source
}));
function readManifest(text4) {
  const manifest = parseToml3(text4);
  const workspace = tableOf(manifest.workspace);
  const excluded = stringsOf(workspace.exclude).map((folder) => `!${folder}/**`);
  return {
    needs: [...settingsOf2(manifest, TABLES), ...settingsOf2(workspace, TABLES)],
    // A path dependency is a member without being listed.
    members: manifest.workspace ? ["**", ...excluded] : void 0
  };
}
var readLock = (text4) => lockedIn(text4).map(({ crate, source }) => ({
  text: `${crate} ${source}`,
  name: source.startsWith("git+") ? void 0 : crate
}));
function indexPath(name2) {
  if (name2.length < 3) return `${name2.length}/${name2}`;
  return name2.length === 3 ? `3/${name2[0]}/${name2}` : `${name2.slice(0, 2)}/${name2.slice(2, 4)}/${name2}`;
}
function sharesTarget(root) {
  const { CARGO_TARGET_DIR: given } = process.env;
  if (given) return isAbsolute7(given);
  const above = dirname8(root);
  const [own, ...others] = [join32(root, ".cargo"), join32(above, ".cargo"), usersHome2()].map(
    (folder) => TARGET_SETTING.exec(CONFIGS.map((name2) => textOfFile(join32(folder, name2))).join("\n"))?.[1]
  );
  if (own) return isAbsolute7(own) || own.startsWith("..");
  const isWorkspace = (folder) => /^\s*\[workspace[\].]/m.test(textOfFile(join32(folder, "Cargo.toml")));
  return others.some(Boolean) || isWorkspace(above) && !isWorkspace(root);
}
var cargo = {
  name: "cargo",
  manifests: ["Cargo.toml"],
  locks: ["Cargo.lock"],
  others: [],
  read: (file, text4) => file === "Cargo.lock" ? { needs: readLock(text4) } : readManifest(text4),
  installed({ needs }) {
    const crates = join32(usersHome2(), "registry/cache");
    const registries = namesAt(crates);
    const has = ({ name: name2 }) => !name2 || registries.some((each) => existsSync22(join32(crates, each, `${name2}.crate`)));
    return needs.some((need) => need.name && has(need)) ? { has } : void 0;
  },
  sources(project) {
    const registries = join32(usersHome2(), "registry/src");
    return namesAt(registries).map((each) => ({
      root: join32(registries, each),
      folders: namesOf3(project),
      extensions: ["rs"]
    }));
  },
  install: () => fetchAhead("cargo fetch"),
  update: () => "cargo fetch",
  environment: (cache) => ({
    CARGO_HOME: join32(cache, "cargo"),
    // A folder that the user shares between projects is read-only, and holds their own programs.
    ...sharesTarget(join32(cache, "../..")) && {
      CARGO_TARGET_DIR: join32(cache, "../cargo-target")
    }
  }),
  async seed(store, found) {
    const home = usersHome2();
    const built = found("Cargo.lock").flatMap(
      (lock) => builtProfiles(store, lock).map((profile) => ({ lock, profile }))
    );
    if (built.length > 0 && await store.lend({ source: home, variable: "CARGO_HOME" })) {
      for (const { lock, profile } of built) await lendProfile(store, lock, profile);
      return;
    }
    const { link: link2, linkEach, copy, remove } = store.lender(home, "cargo");
    const isAbove = basename5(home) === ".cargo" && store.root.startsWith(dirname8(home) + sep5);
    for (const file of [...CONFIGS, ...CREDENTIALS]) {
      await remove(file);
      if (!isAbove || CREDENTIALS.includes(file)) await link2(file);
    }
    await linkEach("bin");
    const registries = namesAt(join32(home, "registry/index"));
    const clones = namesAt(join32(home, "git/db"));
    for (const lock of found("Cargo.lock")) {
      const locked = lockedIn(await store.read(lock));
      for (const registry of registries) {
        await copy(`registry/index/${registry}/config.json`);
        for (const { name: name2, crate } of locked) {
          await copy(`registry/index/${registry}/.cache/${indexPath(name2.toLowerCase())}`);
          await link2(`registry/cache/${registry}/${crate}.crate`);
          await link2(`registry/src/${registry}/${crate}`);
        }
      }
      const urls = locked.map(({ source }) => source.toLowerCase()).filter((url) => /^git/.test(url));
      for (const clone of clones) {
        const segment = `/${clone.replace(/-\w+$/, "").toLowerCase()}`;
        if (!urls.some((url) => url.includes(segment))) continue;
        await copy(`git/db/${clone}`, /\/objects\/(pack|\w\w)\//);
        await linkEach(`git/checkouts/${clone}`);
      }
    }
  }
};

// lib/checkout/packages/go.ts
import { existsSync as existsSync23 } from "node:fs";
import { homedir as homedir8 } from "node:os";
import { delimiter as delimiter3, join as join33 } from "node:path";
var MODULE = /^(?:require)?\s*([\w-]+\.[\w.-]+(?:\/[\w~-][\w.~-]*)*) (v\d[\w.+-]+)(\/go\.mod)?/gm;
var TOOLCHAIN = "golang.org/toolchain";
function usersFolders() {
  const { GOENV, XDG_CACHE_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const config = process.platform === "darwin" ? join33(homedir8(), "Library/Application Support") : APPDATA || XDG_CONFIG_HOME || join33(homedir8(), ".config");
  const saved = Buffer.from(contentsOf(GOENV || join33(config, "go/env")), "latin1").toString();
  const setting = (name2) => process.env[name2] || new RegExp(`^${name2}=(.*)`, "m").exec(saved)?.[1];
  const path = setting("GOPATH")?.split(delimiter3)[0] || join33(homedir8(), "go");
  const builds = setting("GOCACHE") || join33(XDG_CACHE_HOME || join33(homedir8(), ".cache"), "go-build");
  return { path, builds, modules: setting("GOMODCACHE") || join33(path, "pkg/mod") };
}
var modulesIn = (text4) => [...text4.matchAll(MODULE)].map(([, path, version, goMod]) => ({
  module: `${path}@${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`),
  hasSource: !goMod
}));
var downloadOf = (module) => `cache/download/${module.replace("@", "/@v/")}`;
var go = {
  name: "go",
  manifests: ["go.mod"],
  locks: ["go.sum", "go.work.sum"],
  others: [],
  read(file, text4) {
    if (file !== "go.mod") return { needs: [] };
    const required = modulesIn(text4).map(({ module }) => ({ name: module, text: module }));
    const others = text4.match(/^toolchain .*|=>.*/gm) ?? [];
    return { needs: [...required, ...others.map((line) => ({ text: line }))] };
  },
  installed({ needs }) {
    const { modules } = usersFolders();
    const has = ({ name: name2 }) => !name2 || existsSync23(join33(modules, name2));
    return needs.some((need) => need.name && has(need)) ? { has } : void 0;
  },
  sources: (project) => [
    { root: usersFolders().modules, folders: namesOf3(project), extensions: ["go"] }
  ],
  install: () => fetchAhead("go mod download"),
  update: () => "go mod download",
  // The checksum database keeps its state in GOPATH.
  environment: (cache) => ({ GOPATH: join33(cache, "go"), GOMODCACHE: join33(cache, "go/pkg/mod") }),
  async seed(store, found) {
    const { path, modules, builds } = usersFolders();
    const [inPath, { link: link2, linkEach, copy }] = [
      store.lender(path, "go"),
      store.lender(modules, "go/pkg/mod")
    ];
    await inPath.linkEach("bin");
    if (found("go.mod").length > 0 && await store.lend({ source: builds, path: `${CACHE2}/go-build` })) {
      if (await store.lend({ source: modules, variable: "GOMODCACHE" }))
        return inPath.copy("pkg/sumdb");
    }
    for (const lock of go.locks.flatMap(found)) {
      for (const { module, hasSource } of modulesIn(await store.read(lock))) {
        if (hasSource) await link2(module);
        for (const extension of hasSource ? ["zip", "ziphash", "info"] : ["mod"])
          await link2(`${downloadOf(module)}.${extension}`);
      }
    }
    if (found("go.mod").length === 0 || !existsSync23(join33(modules, "cache/download", TOOLCHAIN)))
      return;
    await linkEach("golang.org", "toolchain@");
    await copy(`cache/download/${TOOLCHAIN}`, /\.(zip|ziphash|mod|info)$/);
    await copy("cache/download/sumdb", /./);
    await inPath.copy("pkg/sumdb");
  }
};

// lib/checkout/packages/node.ts
import { existsSync as existsSync26 } from "node:fs";
import { homedir as homedir9 } from "node:os";
import { join as join37, posix as posix7, resolve as resolve10 } from "node:path";
import { parse as parseYaml } from "yaml";

// lib/checkout/packages/node-by-hand.ts
import { existsSync as existsSync24 } from "node:fs";
import { dirname as dirname9, join as join34, sep as sep6 } from "node:path";
var NEEDED = ["dependencies", "optionalDependencies", "peerDependencies"];
var [OWN2, ASIDE] = ["node_modules/", "node_modules/.cache/by-hand/"];
var COPY = `node -e "${[
  "const [from, to, ...places] = process.argv.slice(1), at = (path) => fs.lstatSync(path, { throwIfNoEntry: false });",
  `for (const place of places) { const name = place.split('/${OWN2}').pop(), found = at(from + name);`,
  "if (found && found.isSymbolicLink() && name[0] != '.') fs.rmSync(to + place, { recursive: true, force: true });",
  "if (found && !at(to + name) && !at(to + place)) fs.cpSync(from + name, to + place, { recursive: true, verbatimSymlinks: true }) }"
].join(" ")}"`;
var manifestIn = (folder) => dataIn(join34(folder, "package.json"));
var namesUnder = (manifest, keys) => keys.flatMap((key) => Object.keys(tableOf(manifest[key])));
var packagesIn = (folder) => namesAt(join34(folder, OWN2)).filter((name2) => !name2.startsWith(".")).flatMap(
  (name2) => name2.startsWith("@") ? namesAt(join34(folder, OWN2, name2)).map((each) => `${name2}/${each}`) : name2
);
var neededBy = (folder) => [
  ...namesUnder(manifestIn(folder), NEEDED),
  ...(entryAt(folder, "")?.isDirectory() ? packagesIn(folder) : []).flatMap(
    (name2) => neededBy(join34(folder, OWN2, name2))
  )
];
function programsOf(folder, name2) {
  const { bin } = manifestIn(folder);
  const names3 = typeof bin === "string" ? [name2.replace(/^.*\//, "")] : Object.keys(tableOf(bin));
  return names3.map((each) => `.bin/${each}`);
}
function andNeeded(path, names3) {
  const all = new Set(names3);
  for (const name2 of all) for (const each of neededBy(join34(path, OWN2, name2))) all.add(each);
  return all;
}
var declaredIn = ({ path, files }) => files.filter((file) => file.endsWith("package.json")).flatMap((file) => {
  const folder = join34(path, dirname9(file));
  const manifest = manifestIn(folder);
  const own = namesUnder(manifest, [...NEEDED, "devDependencies"]);
  return folder === path ? own : [String(manifest.name), ...own, ...neededBy(folder)];
});
function isLinked({ path }, place) {
  if (!entryAt(place, "")?.isSymbolicLink()) return false;
  const target = physical(place);
  return !isWithin(physical(path), target) && !target.split(sep6).includes("node_modules");
}
function keepingIn(project, folder, { added, removed }, install2, prunes) {
  const path = join34(project.path, folder);
  const [asked, dropped] = [namesOf3({ needs: added }), namesOf3({ needs: removed })];
  const mayGo = andNeeded(path, dropped);
  const declared = prunes && andNeeded(path, [...declaredIn(project), ...dropped]);
  const kept2 = packagesIn(path).filter(
    (name2) => ![...asked, ...dropped].includes(name2) && existsSync24(join34(path, OWN2, name2, "package.json")) && (isLinked(project, join34(path, OWN2, name2)) || declared && !declared.has(name2))
  );
  const own = kept2.flatMap((name2) => [name2, ...programsOf(join34(path, OWN2, name2), name2)]);
  const nested = kept2.filter((name2) => entryAt(join34(path, OWN2, name2), "")?.isDirectory()).flatMap(
    (name2) => [...mayGo.intersection(andNeeded(path, [name2]))].map((need) => `${name2}/${OWN2}${need}`)
  );
  const copy = (...words) => [COPY, ...words.map(word)].join(" ");
  const [home, aside] = [`./${folder}${OWN2}`, `${ASIDE}${folder}${OWN2}`];
  const needs = nested.flatMap((place) => place.split(`/${OWN2}`).slice(1));
  return own.length > 0 ? `${copy(home, aside, ...own, ...needs)} && ${install2} && ${copy(aside, home, ...own, ...nested)}` : install2;
}
var keepingThoseByHand = (project, difference, install2, prunes) => project.files.flatMap((file) => /^.*(?=package\.json$)/.exec(file) ?? []).reduce(
  (command2, folder) => keepingIn(project, folder, difference, command2, prunes && !folder),
  install2
);

// lib/checkout/packages/node-copies.ts
import { existsSync as existsSync25, realpathSync } from "node:fs";
import { join as join35, posix as posix5 } from "node:path";
var TARBALL = /\.t(gz|ar)\b/;
function copiedPackages({ folder, path, needs }) {
  return needs.flatMap(({ file, name: name2, text: text4 }) => {
    const range = / file:(.*)/.exec(text4)?.[1];
    if (!name2 || name2.includes("..") || !range || TARBALL.test(range)) return [];
    const source = posix5.join(posix5.dirname(file), range);
    if (posix5.isAbsolute(range) || posix5.join(folder, source).startsWith("..")) return [];
    const real = (each) => existsSync25(join35(path, each)) && realpathSync(join35(path, each));
    const places = [posix5.dirname(file), ""].map((each) => posix5.join(each, "node_modules", name2));
    const place = places.find(real);
    return place && real(place) === real(source) ? [] : [...new Set(places)];
  });
}
var holdsCopies = (project) => copiedPackages(project).length > 0 || namesAt(join35(project.path, "node_modules/.pnpm")).some(
  (name2) => /(^|@)file\+(?!\.\.)/.test(name2) && !TARBALL.test(name2)
);

// lib/checkout/packages/yarn-zips.ts
import { join as join36, posix as posix6 } from "node:path";
var RESOLUTION = /(?<=^ +resolution: ").+?@(npm:[\w.+-]+|[\w+]+)/gm;
var HASHES = /-[\da-f]{10}-\w+\.zip$/;
var UNPACKS = /^\W?nodeLinker: *["']?(node-modules|pnpm)/m;
async function seedZips(store, globalFolder, lock) {
  const { linkEach, copy } = store.lender(globalFolder, "yarn-global");
  const settings = await store.read(posix6.join(posix6.dirname(lock), ".yarnrc.yml"));
  if (UNPACKS.test(settings)) return linkEach("cache");
  const resolutions = (await store.read(lock)).match(RESOLUTION) ?? [];
  const named2 = new Set(resolutions.map((each) => each.replace(/[/:]|(?<!^)@/g, "-")));
  for (const name2 of namesAt(join36(globalFolder, "cache")))
    if (named2.has(name2.replace(HASHES, ""))) await copy(`cache/${name2}`);
}

// lib/checkout/packages/node.ts
var NPM = {
  name: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  options: "--no-save --no-audit --no-fund"
};
var MANAGERS = [
  {
    name: "pnpm",
    locks: ["pnpm-lock.yaml"],
    options: "--no-frozen-lockfile --config.confirm-modules-purge=false --config.optimistic-repeat-install=false"
  },
  { name: "yarn", locks: ["yarn.lock"], options: "--no-immutable" },
  { name: "bun", locks: ["bun.lock", "bun.lockb"], options: "--no-save" },
  NPM
];
var PNPM_STATE = "node_modules/.modules.yaml";
var YARN_RECORD = "node_modules/.yarn-integrity";
var PNPM_STORE = "pnpm/store";
var PLUG_AND_PLAY = ".pnp.cjs";
var NOT_FROM_REGISTRY = /"resolved": ?"(?![^"]*\/-\/)[a-z+]+:/;
var ZIP_LOCATION = /(?<="packageLocation": ?")[^"]+?\.zip(?=\/)/g;
var STATES = [
  "node_modules/.package-lock.json",
  YARN_RECORD,
  "node_modules/.yarn-state.yml",
  "node_modules/.pnpm/lock.yaml",
  PNPM_STATE,
  PLUG_AND_PLAY
];
var REQUIRED = ["dependencies", "devDependencies"];
var SETTINGS2 = [
  ...["optionalDependencies", "peerDependencies", "dependenciesMeta", "workspaces"],
  ...["overrides", "resolutions", "pnpm", "allowScripts"]
];
function readManifest2(text4) {
  const manifest = tableOf(JSON.parse(text4));
  const { workspaces, packageManager } = manifest;
  const required = REQUIRED.flatMap(
    (key) => Object.entries(tableOf(manifest[key])).map(
      ([name2, range]) => ({ name: name2, text: `${key} ${name2} ${range}` })
    )
  );
  return {
    needs: [...required, ...settingsOf2(manifest, SETTINGS2)],
    name: String(manifest.name),
    members: workspaces ? stringsOf(tableOf(workspaces).packages ?? workspaces) : void 0,
    manager: typeof packageManager === "string" ? packageManager.split("@")[0] : void 0
  };
}
var managerOf2 = ({ manager, files, path }) => MANAGERS.find(({ name: name2 }) => name2 === manager) ?? MANAGERS.find(({ locks }) => locks.some((lock) => files.includes(lock))) ?? MANAGERS.find(({ name: name2 }) => files.includes(`${name2}-workspace.yaml`)) ?? // Git may ignore the lock file.
MANAGERS.find(({ locks }) => locks.some((lock) => existsSync26(join37(path, lock)))) ?? NPM;
var REMOVE = `node -e "for (const path of process.argv.slice(1)) fs.rmSync(path, { recursive: true, force: true })"`;
function install(project) {
  const { name: name2, options } = managerOf2(project);
  const command2 = `${name2} install ${options}`;
  const copies = copiedPackages(project);
  const hasLinks = existsSync26(join37(project.path, YARN_RECORD)) && project.files.some((file) => file.endsWith("/package.json"));
  return copies.length > 0 || hasLinks ? `${[REMOVE, YARN_RECORD, ...copies.map(word)].join(" ")} && ${command2}` : command2;
}
function usersFolders2() {
  const { PNPM_HOME, YARN_GLOBAL_FOLDER, XDG_CACHE_HOME, XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  const data = XDG_DATA_HOME || LOCALAPPDATA;
  const usual = join37(homedir9(), process.platform === "darwin" ? "Library" : ".local/share");
  const classicHome = process.getuid?.() === 0 ? "/usr/local/share" : homedir9();
  return {
    pnpm: PNPM_HOME || join37(data || usual, "pnpm"),
    classic: join37(XDG_CACHE_HOME || join37(classicHome, ".cache"), "yarn"),
    berry: YARN_GLOBAL_FOLDER || join37(data ? join37(data, "yarn") : join37(homedir9(), ".yarn"), "berry")
  };
}
var node2 = {
  name: "node",
  manifests: ["package.json"],
  locks: MANAGERS.flatMap(({ locks }) => locks),
  others: ["pnpm-workspace.yaml", "patches/*.patch"],
  read(file, text4) {
    if (file === "package.json") return readManifest2(text4);
    if (file !== "pnpm-workspace.yaml") return void 0;
    const settings = tableOf(parseYaml(text4, { logLevel: "error" }));
    const needs = settingsOf2(settings, Object.keys(settings));
    return { needs, members: stringsOf(settings.packages) };
  },
  installed(project) {
    const { path } = project;
    const signatures = STATES.map((file) => signatureAt(path, file));
    const packages = namesAt(join37(path, "node_modules")).filter((name2) => !name2.startsWith("."));
    if (packages.length === 0 && !signatures.some(Boolean)) return void 0;
    const isPlugAndPlay = existsSync26(join37(path, PLUG_AND_PLAY));
    return {
      signature: signatures.join(),
      has: ({ file, name: name2 }) => !name2 || isPlugAndPlay || ["", posix7.dirname(file)].some(
        (each) => existsSync26(join37(path, each, "node_modules", name2))
      ),
      // Yarn finds its global cache by relative paths.
      isTiedToPath: isPlugAndPlay && !existsSync26(join37(path, ".yarn/cache")) || holdsCopies(project)
    };
  },
  sources: ({ path }) => [
    { root: join37(path, ".yarn/unplugged"), folders: ["."], extensions: ["js", "mjs", "cjs"] }
  ],
  archives: ({ path }) => [PLUG_AND_PLAY, ".pnp.data.json"].flatMap((file) => readable(contentsOf(join37(path, file))).match(ZIP_LOCATION) ?? []).map((location) => resolve10(path, location)),
  install,
  // pnpm leaves alone what it has not installed, and links some packages that no manifest names.
  keeping: (project, difference, command2) => keepingThoseByHand(project, difference, command2, managerOf2(project).name !== "pnpm"),
  refresh: (project) => holdsCopies(project) && install(project),
  update: (project) => `${managerOf2(project).name} install`,
  environment: (cache) => ({
    PNPM_HOME: join37(cache, "pnpm"),
    pnpm_config_store_dir: join37(cache, PNPM_STORE),
    // For pnpm 9 and 10. npm warns of this name at every run, so only pnpm's projects get it.
    ...existsSync26(join37(cache, PNPM_STORE)) && { npm_config_store_dir: join37(cache, PNPM_STORE) },
    // pnpm 11 would take a copy of node_modules for outdated, and install before each script.
    pnpm_config_verify_deps_before_run: "false",
    YARN_GLOBAL_FOLDER: join37(cache, "yarn-global"),
    BUN_INSTALL_CACHE_DIR: join37(cache, "bun")
  }),
  async seed(store, found) {
    const { pnpm, berry, classic } = usersFolders2();
    for (const lock of NPM.locks.flatMap((name2) => found(name2))) {
      const file = posix7.join(posix7.dirname(lock), "node_modules/.package-lock.json");
      const record2 = await store.read(file);
      if (NOT_FROM_REGISTRY.test(record2)) await store.rewrite(file, record2);
    }
    for (const lock of found("yarn.lock")) await seedZips(store, berry, lock);
    if (found("yarn.lock").length > 0) await store.lender(classic, "yarn").linkEach("v6", "npm-");
    for (const lock of found("pnpm-lock.yaml")) {
      await store.makeFolder(`${CACHE2}/${PNPM_STORE}`);
      for (const tool2 of namesAt(join37(pnpm, ".tools")))
        await store.lender(pnpm, "pnpm").linkEach(`.tools/${tool2}`);
      const file = posix7.join(posix7.dirname(lock), PNPM_STATE);
      const state = await store.read(file);
      const moved = state.replace(
        /^(\s*"?storeDir"?: ).*[\\/](v\d+)["']?/m,
        (_, key, version) => key + JSON.stringify(join37(store.root, CACHE2, PNPM_STORE, version))
      );
      if (moved !== state) await store.rewrite(file, moved);
    }
  }
};

// lib/checkout/packages/python.ts
import { existsSync as existsSync27 } from "node:fs";
import { basename as basename6, join as join39 } from "node:path";
import { pathToFileURL } from "node:url";
import { parse as parseToml4 } from "smol-toml";

// lib/checkout/packages/python-sites.ts
import { execFile } from "node:child_process";
import { tmpdir as tmpdir2 } from "node:os";
import { join as join38 } from "node:path";
import { promisify } from "node:util";
var SYSTEM_PYTHON = process.platform === "win32" ? "python" : "python3";
var PYTHON_MS = 2e4;
var PRINT_SITES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';
var answers2 = /* @__PURE__ */ new Map();
var activeEnvironment = () => process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX;
var sitePackagesOf = (environment) => ["Lib", ...namesAt(join38(environment, "lib")).map((python3) => `lib/${python3}`)].map(
  (folder) => join38(environment, folder, "site-packages")
);
async function sharedSites(root) {
  const active = activeEnvironment();
  if (active) return sitePackagesOf(active);
  const python3 = placesOf(SYSTEM_PYTHON, process.env.PATH).find(isProgram);
  if (!python3) return [];
  const PYENV_VERSION = /^\w[\w.-]*$/m.exec(contentsOf(join38(root, ".python-version")))?.[0];
  const env = { PYENV_VERSION, ...inheritedEnvironment() };
  const options = { cwd: tmpdir2(), env, timeout: PYTHON_MS, windowsHide: true };
  const key = `${python3} ${PYENV_VERSION}`;
  const answer = answers2.get(key) ?? promisify(execFile)(python3, ["-I", "-c", PRINT_SITES], options).then(
    ({ stdout }) => stdout.split(/\r?\n/).filter(Boolean),
    // A Python that does not start runs no test either.
    () => []
  );
  answers2.set(key, answer);
  return answer;
}

// lib/checkout/packages/python.ts
var PYPROJECT = "pyproject.toml";
var UV_LOCK = "uv.lock";
var FOREIGN_LOCKS = ["poetry.lock", "pdm.lock", "Pipfile.lock"];
var MANAGERS_ENVIRONMENTS = [
  "~/.cache/pypoetry/virtualenvs",
  "~/Library/Caches/pypoetry/virtualenvs",
  "~/.local/share/virtualenvs",
  "~/.local/share/pdm/venvs"
];
var VENVS = [".venv", "venv", "env"];
var VENV_IN_COMMAND = /(?<![\w.-])(\.?venv)[\\/](bin|Scripts)[\\/]/;
var FROM_ADDRESS = /^(\w.*?:\/\/.*?)( --hash.*)?$/;
var FROM_OWN_PATH = /^(\.\/\w[^\s[]*|\w[^\s:]*\.(whl|tar\.gz|zip))(?=$|\[| --hash)/;
var INCLUDE = /^(?:-[rc]|--requirement|--constraint)[ =]*["']?([^"']+)/;
var REQUIRES = /(?<=^Requires-Dist: )[^;\r\n]+$/gm;
var TOP_MODULE = /^(?!__pycache__)\w+(?=[/.])/gm;
var RUNS_UV = /\buv run\b/;
var IS_WINDOWS2 = process.platform === "win32";
var FOR_TESTS = /^requirements\.txt$|(?<![a-z])(base|dev(elopment)?|test(s|ing)?)(?![a-z])/;
var normalised = (name2) => name2.toLowerCase().replace(/[-_.]+/g, "-");
function requirement(text4, option) {
  const name2 = /^[a-z\d][\w.-]*(?=\s*($|[[(<>=!~;@]))/i.exec(text4)?.[0];
  return { text: text4, option, name: name2 && normalised(name2) };
}
function readPyproject(text4) {
  const all = parseToml4(text4);
  const [project, uv] = [tableOf(all.project), tableOf(tableOf(all.tool).uv)];
  const listed2 = (list2, option) => stringsOf(list2).map((each) => requirement(each.trim(), option));
  const grouped = (table, option) => Object.entries(tableOf(table)).flatMap(([name2, list2]) => listed2(list2, `${option}=${name2}`));
  return {
    needs: [
      ...listed2(project.dependencies),
      ...listed2(uv["dev-dependencies"]),
      ...grouped(project["optional-dependencies"], "--extra"),
      ...grouped(all["dependency-groups"], "--group"),
      ...settingsOf2(project, ["scripts", "gui-scripts", "entry-points"]),
      ...settingsOf2(uv, ["sources", "workspace", "override-dependencies"])
    ],
    members: uv.workspace ? membersOf2(tableOf(uv.workspace)) : void 0
  };
}
var membersOf2 = ({ members, exclude }) => [
  ...stringsOf(members),
  ...stringsOf(exclude).map((glob3) => `!${glob3}`)
];
var readUvLock = (text4) => listOf3(parseToml4(text4).package).map(tableOf).map(({ name: name2, version, source }) => ({
  name: normalised(String(name2)),
  text: `${name2}==${version} ; ${JSON.stringify(source)}`
}));
function readRequirements(file, content) {
  const lines2 = content.replace(/(^|\s)#.*/gm, "").replace(/\\\n/g, " ").split("\n").map((line) => line.trim()).filter(Boolean);
  return {
    // A constraint may be on a package that nothing asks for.
    needs: lines2.map((text4) => file.includes("constraint") ? { text: text4 } : requirement(text4)),
    includes: lines2.flatMap((line) => INCLUDE.exec(line)?.[1] ?? [])
  };
}
var hasFile = ({ files, path }, name2) => files.includes(name2) || existsSync27(join39(path, name2));
var ownVenv = ({ path }) => VENVS.find((name2) => existsSync27(join39(path, name2, "pyvenv.cfg")));
var namedVenv = (commands) => VENV_IN_COMMAND.exec(commands.join("\n"))?.[1];
var distributionPaths = (environment) => sitePackagesOf(environment).flatMap((folder) => namesAt(folder).map((name2) => join39(folder, name2))).filter((path) => path.endsWith(".dist-info"));
var distributionsIn = (environment) => distributionPaths(environment).map((path) => basename6(path));
var nameOf2 = (distribution) => normalised(distribution.split("-")[0] ?? "");
function environmentOf(project) {
  const own = ownVenv(project);
  return own ? join39(project.path, own) : activeEnvironment();
}
function modulesOf(project, name2) {
  const environment = environmentOf(project);
  if (!environment) return void 0;
  const modules = distributionPaths(environment).filter((path) => nameOf2(basename6(path)) === name2).flatMap((path) => contentsOf(join39(path, "RECORD")).match(TOP_MODULE) ?? []);
  return unique([name2, ...modules]);
}
function isInstalledAsCopy(project) {
  const environment = environmentOf(project);
  const url = JSON.stringify(pathToFileURL(project.path).href);
  return (environment ? distributionPaths(environment) : []).map((path) => contentsOf(join39(path, "direct_url.json"))).some((origin) => origin.includes(url) && !/"editable":\s*true/.test(origin));
}
function isMet({ name: name2, text: text4 }, distributions, earlier = "") {
  const found = distributions.find((each) => nameOf2(each) === name2);
  if (!found) return !name2 || text4.includes(";");
  const version = found.replace(/^[^-]*-|\.dist-info$/g, "");
  return !earlier.includes(found) || !/[<>=@]/.test(text4) || text4.includes(version);
}
async function lacksPackages(project) {
  const needed = project.needs.filter(
    ({ file, name: name2, option, text: text4 }) => name2 && !option && !text4.includes(";") && [PYPROJECT, "requirements.txt"].includes(file)
  );
  if (needed.length === 0 || ownVenv(project)) return false;
  const folders = await sharedSites(project.path);
  const names3 = folders.flatMap(namesAt).flatMap((each) => /^[^-]+?(?=(-.*)?\.(dist|egg)-(info|link)$)/.exec(each)?.[0] ?? []).map(normalised);
  return folders.length > 0 && needed.some(({ name: name2 = "" }) => !names3.includes(name2));
}
function usesUv(project, commands = []) {
  const isForUv = project.needs.some(({ text: text4 }) => /^\["(sources|workspace)"/.test(text4)) || commands.some((command2) => RUNS_UV.test(command2));
  return (hasFile(project, UV_LOCK) || isForUv && isDeclared(project)) && isOnPath("uv");
}
var isDeclared = ({ needs }) => needs.some(({ file, name: name2 }) => file === PYPROJECT && name2) && !needs.some(({ file }) => file === "requirements.txt");
var isRebuilt = (project, commands) => hasFile(project, UV_LOCK) && commands.some((command2) => RUNS_UV.test(command2)) && /^build-backend\s*=\s*["'](?!uv_build)/m.test(contentsOf(join39(project.path, PYPROJECT)));
var unique = (words) => [...new Set(words)].filter((each) => each !== void 0);
function uvSync({ files }, { added, isFresh }) {
  const options = unique(added.map(({ option }) => option));
  const wanted = options.filter((option) => !isFresh || FOR_TESTS.test(option));
  const members = files.some((file) => file.endsWith(`/${PYPROJECT}`)) ? ["--all-packages"] : [];
  return ["uv sync --inexact", ...members, ...wanted.map(word)].join(" ");
}
var requiredIn = (environment, going) => distributionPaths(environment).filter((path) => !existsSync27(join39(path, "direct_url.json"))).filter((path) => !going.includes(nameOf2(basename6(path)))).flatMap((path) => contentsOf(join39(path, "METADATA")).match(REQUIRES) ?? []).map((text4) => requirement(text4).name);
function uvInstall(project, difference) {
  const lostFrom = (isLock) => {
    const among = (needs) => namesOf3({ needs: needs.filter(({ file }) => file === UV_LOCK === isLock) });
    const kept2 = new Set(among(project.needs));
    return among(difference.removed).filter((name2) => !kept2.has(name2));
  };
  const [unlocked, undeclared] = [lostFrom(true), lostFrom(false)];
  const required = undeclared.length > 0 ? requiredIn(join39(project.path, ".venv"), [...unlocked, ...undeclared]) : [];
  const lost = unique([...unlocked, ...undeclared.filter((name2) => !required.includes(name2))]);
  return inTurn2(
    lost.length > 0 && ownVenv(project) === ".venv" && `uv pip uninstall --python .venv -- ${lost.map(word).join(" ")}`,
    uvSync(project, difference)
  );
}
var inTurn2 = (...steps) => steps.filter(Boolean).join(" && ") || void 0;
function pipIn(project, venv, verb) {
  const isOwn2 = venv !== void 0 && venv === ownVenv(project);
  if (isOwn2 && !distributionsIn(join39(project.path, venv)).some((each) => each.startsWith("pip-")))
    return `uv pip ${verb} --python ${venv}`;
  const python3 = venv ? `${venv}/${IS_WINDOWS2 ? "Scripts" : "bin"}/python` : SYSTEM_PYTHON;
  return `${python3} -m pip ${verb === "install" ? verb : "uninstall -y"}`;
}
var copiedPaths = (project) => [
  ...project.needs.flatMap(
    ({ file, text: text4 }) => file.endsWith(".txt") && FOR_TESTS.test(file) ? FROM_OWN_PATH.exec(text4)?.[0] ?? [] : []
  ),
  ...isInstalledAsCopy(project) ? ["."] : []
];
function reinstall(project, venv = ownVenv(project)) {
  const paths2 = unique(copiedPaths(project));
  if (paths2.length === 0) return void 0;
  return inTurn2(
    !IS_WINDOWS2 && paths2.includes(".") && "rm -rf build/lib",
    [pipIn(project, venv, "install"), "--no-deps --force-reinstall", ...paths2.map(word)].join(" ")
  );
}
function pipInstall(project, difference, named2) {
  const own = ownVenv(project);
  const venv = own ?? named2;
  const isNew = venv !== own;
  const wantsAll = !isNew && !difference.isFresh;
  const wanted = difference.added.filter(
    ({ file, option }) => file === PYPROJECT ? wantsAll || FOR_TESTS.test(option ?? "base") : file !== UV_LOCK && (wantsAll || FOR_TESTS.test(file))
  );
  const words = unique(
    wanted.map(({ file, name: name2, text: text4 }) => {
      if (file !== PYPROJECT) return `-r ${word(file)}`;
      if (name2) return word(text4);
      return isInstalledAsCopy(project) ? "." : "-e .";
    })
  );
  if (isNew && wanted.some(({ file }) => file === PYPROJECT)) words.push("-e .");
  const moved = (wantsAll ? wanted : []).flatMap(({ text: text4 }) => FROM_ADDRESS.exec(text4)?.[1] ?? []);
  const install2 = pipIn(project, venv, "install");
  return inTurn2(
    isNew && `${SYSTEM_PYTHON} -m venv ${venv}`,
    moved.length > 0 && [install2, "--no-deps --force-reinstall", ...moved.map(word)].join(" "),
    words.length > 0 && [install2, ...unique(words)].join(" ")
  );
}
function pipInCheckout(project, difference, named2) {
  const own = ownVenv(project);
  const { needs } = project;
  const names3 = unique(difference.removed.map(({ name: name2 }) => name2));
  const lost = own ? names3.filter((name2) => !needs.some((each) => each.name === name2)) : [];
  const isForTests = ({ file, name: name2, option }) => !!name2 && FOR_TESTS.test(file === PYPROJECT ? option ?? "base" : file);
  const added = [...difference.added, ...lost.length > 0 ? needs.filter(isForTests) : []];
  return inTurn2(
    lost.length > 0 && [pipIn(project, own, "uninstall"), ...lost.map(word)].join(" "),
    pipInstall(project, { ...difference, added }, named2),
    reinstall(project, own ?? named2)
  );
}
function byManager(project, uv, pip, commands) {
  if (usesUv(project, commands)) return uv;
  return FOREIGN_LOCKS.some((lock) => hasFile(project, lock)) ? void 0 : pip;
}
var python2 = {
  name: "python",
  manifests: [PYPROJECT, "setup.py", "*requirements*.txt", "requirements/*.txt"],
  locks: [UV_LOCK, ...FOREIGN_LOCKS],
  others: [],
  read(file, text4) {
    if (file === PYPROJECT) return readPyproject(text4);
    if (file === UV_LOCK) return { needs: readUvLock(text4) };
    return /\.(py|lock)$/.test(file) ? { needs: [] } : readRequirements(file, text4);
  },
  installed(project, commands) {
    const own = ownVenv(project);
    if (!own && (usesUv(project, commands) || namedVenv(commands))) return void 0;
    const environment = environmentOf(project);
    const distributions = environment ? distributionsIn(environment) : [];
    return {
      signature: distributions.join(),
      has: (need, earlier) => isMet(need, distributions, earlier),
      isShared: !own,
      isTiedToPath: isRebuilt(project, commands) || copiedPaths(project).length > 0
    };
  },
  lacksPackages,
  modulesOf,
  sources: (project) => FOREIGN_LOCKS.some((lock) => hasFile(project, lock)) && !ownVenv(project) ? MANAGERS_ENVIRONMENTS.map((folder) => ({
    root: withHome(folder),
    folders: ["."],
    extensions: ["py"]
  })) : [],
  install: (project, difference, commands) => byManager(
    project,
    uvInstall(project, difference),
    pipInCheckout(project, difference, namedVenv(commands)),
    commands
  ),
  refresh: (project) => byManager(project, "", reinstall(project)) || false,
  update: (project, difference) => byManager(project, uvSync(project, difference), pipInstall(project, difference)),
  environment: () => ({})
};

// lib/checkout/packages/files.ts
var ECOSYSTEMS = [node2, python2, cargo, go, gradle, maven];
var NO_PROJECT = /^(\..*|node_modules|site-packages|vendor|third[-_]party|test-?data|(.*[-_])?fixtures?_*)$/i;
var PATTERNS = ECOSYSTEMS.flatMap(
  (ecosystem) => ["manifests", "locks", "others"].flatMap(
    (kind) => ecosystem[kind].map((glob3) => ({
      ecosystem,
      kind,
      glob: glob3,
      depth: glob3.split("/").length,
      matches: picomatch3(glob3)
    }))
  )
).sort((one, other) => other.depth - one.depth);
function packageFileAt(path) {
  const segments = path.split("/");
  for (const { ecosystem, kind, depth, matches: matches2 } of PATTERNS) {
    const file = segments.slice(-depth).join("/");
    if (matches2(file))
      return { ecosystem, kind, file, folder: segments.slice(0, -depth).join("/") };
  }
  return void 0;
}
var isLockFile = (path) => packageFileAt(path)?.kind === "locks";
var isManifest = (path) => packageFileAt(path)?.kind === "manifests";

// lib/checkout/packages/projects.ts
var MOST_KEPT2 = 50;
var MOST_READ_MB = 512;
var listings = /* @__PURE__ */ new Map();
var readings = /* @__PURE__ */ new Map();
var emptyTrees = /* @__PURE__ */ new Map();
function kept(known2, key, find) {
  const value = known2.get(key) ?? find();
  value.catch(() => known2.delete(key));
  known2.delete(key);
  known2.set(key, value);
  for (const oldest of known2.keys()) if (known2.size > MOST_KEPT2) known2.delete(oldest);
  return value;
}
var isInFolder = (folder, path) => folder === "" || `${path}/`.startsWith(`${folder}/`);
async function list({ raw }, tree) {
  const empty = await kept(
    emptyTrees,
    String(tree.length),
    () => gitText(["hash-object", "-t", "tree", "--stdin"], raw)
  );
  const globs = PATTERNS.map(({ glob: glob3 }) => `*${glob3}`);
  const options = { ...raw, env: { ...raw.env, GIT_LITERAL_PATHSPECS: "0" } };
  const fields = splitZ(await git(["diff-tree", "-r", "-z", empty, tree, "--", ...globs], options));
  return fields.flatMap((path, index) => {
    const [, mode, , id2 = ""] = fields[index - 1]?.split(" ") ?? [];
    const found = index % 2 === 1 && mode?.startsWith("100") && packageFileAt(path);
    return found ? [{ ...found, id: id2 }] : [];
  });
}
function readingOf2({ ecosystem, file, id: id2 }, bytes) {
  const whole2 = { needs: [{ text: id2 }] };
  const text4 = new TextDecoder(bytes[0] === 255 ? "utf-16le" : "utf-8").decode(bytes);
  try {
    return ecosystem.read(file, text4.replaceAll("\r\n", "\n")) ?? whole2;
  } catch {
    return whole2;
  }
}
async function readAll({ raw }, listed2) {
  if (listed2.length === 0) return [];
  const input2 = Buffer.from(listed2.map(({ id: id2 }) => `${id2}
`).join(""));
  const options = { ...raw, input: input2, mostOutputMb: MOST_READ_MB };
  const output = await git(["cat-file", "--batch=%(objectsize)"], options);
  const read3 = [];
  let at = 0;
  for (const each of listed2) {
    await pace();
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start));
    if (Number.isNaN(size)) throw new Error(`git has lost ${posix8.join(each.folder, each.file)}`);
    read3.push({ ...each, ...readingOf2(each, output.subarray(start, start + size)) });
    at = start + size + 1;
  }
  return read3;
}
async function withIncluded(repository, tree, each) {
  const pathsFrom2 = (path, { includes = [] }) => includes.filter((name2) => !posix8.isAbsolute(name2)).map((name2) => posix8.join(posix8.dirname(path), name2)).filter((inner) => !inner.startsWith("../") && !packageFileAt(inner));
  const paths2 = new Set(pathsFrom2(posix8.join(each.folder, each.file), each));
  const needs = [...each.needs];
  for (const path of paths2) {
    const entry = await gitText(["ls-tree", "--full-tree", tree, "--", path], repository.raw);
    const id2 = /^100\d+ blob (\w+)/.exec(entry)?.[1];
    for (const included of await readAll(repository, id2 ? [{ ...each, id: id2, file: path }] : [])) {
      needs.push(...included.needs);
      for (const inner of pathsFrom2(path, included)) paths2.add(inner);
    }
  }
  return { ...each, needs };
}
function isMember({ folder, members = [] }, member) {
  const path = member.slice(folder ? folder.length + 1 : 0);
  const matches2 = (glob3) => picomatch4.isMatch(path, posix8.join(glob3.replace(/^!/, ""), ".").replace(/(.)\/$/, "$1"));
  const matching2 = isInFolder(folder, member) && path ? members.filter(matches2) : [];
  return matching2.length > 0 && !matching2.some((glob3) => glob3.startsWith("!"));
}
async function projectsIn(repository, tree, workspace) {
  const listed2 = (await kept(listings, tree, () => list(repository, tree))).filter(
    ({ folder }) => folder.split("/").every(
      (name2, index, names3) => !NO_PROJECT.test(name2) || isInFolder(names3.slice(0, index + 1).join("/"), workspace)
    )
  );
  const key = listed2.map(({ folder, file, id: id2 }) => `${folder}/${file} ${id2}`).join("\0");
  const own = await kept(readings, key, () => readAll(repository, listed2));
  const read3 = own.some(({ includes }) => includes?.length) ? await kept(
    readings,
    `${tree}\0${key}`,
    () => Promise.all(own.map((each) => withIncluded(repository, tree, each)))
  ) : own;
  const roots = read3.filter(({ members }) => members).sort((one, other) => other.folder.length - one.folder.length);
  const homeOf = ({ ecosystem, folder }) => roots.find(
    (root) => root.ecosystem === ecosystem && (root.folder === folder || isMember(root, folder))
  )?.folder ?? folder;
  const groups = /* @__PURE__ */ new Map();
  for (const each of read3) {
    await pace();
    const home = homeOf(each);
    const name2 = `${each.ecosystem.name} ${home}`;
    const file = posix8.join(each.folder.slice(home ? home.length + 1 : 0), each.file);
    groups.set(name2, { home, files: [...groups.get(name2)?.files ?? [], { ...each, file }] });
  }
  return [...groups.values()].flatMap(({ home, files }) => {
    const manifest = files.find(({ kind }) => kind === "manifests");
    if (!manifest) return [];
    const project = {
      ecosystem: manifest.ecosystem,
      folder: home,
      path: join40(repository.root, home),
      files: files.map(({ file }) => file),
      needs: files.flatMap(
        ({ file, folder, name: name2, needs }) => [...needs, ...name2 && folder !== home ? [{ text: `member ${name2}` }] : []].map(
          (need) => ({ ...need, file })
        )
      ),
      manager: files.find(({ folder, manager }) => folder === home && manager)?.manager
    };
    return [project];
  });
}

// lib/checkout/packages/mentions.ts
var SCRIPTS = ["js", "mjs", "cjs", "py", "rb", "php"];
var whole = (root, extensions) => ({
  root,
  folders: ["."],
  extensions
});
var isEnvironment = (path) => existsSync28(join41(path, "pyvenv.cfg"));
async function sourcesOf(repository, projects, commands) {
  const { root } = repository;
  const tops = (await repository.listIgnored()).tops.map((top) => top.replace(/\/$/, ""));
  const pathOf = (top) => join41(root, readable(top));
  const isInstalled = (top) => isPackageFolder(top) || /(^|\/)vendor(\/bundle)?$/.test(top) || isEnvironment(pathOf(top));
  const { link: link2 = [], real = [] } = Object.groupBy(
    tops.filter(isInstalled),
    (top) => entryAt(root, top)?.isSymbolicLink() ? "link" : "real"
  );
  const needsPython = ![...link2, ...real].map(pathOf).some(isEnvironment) && (projects.some(({ ecosystem }) => ecosystem.name === "python") || /\b(python|pytest)/.test(commands.join(" ")));
  return [
    { root, folders: real.map(readable), extensions: SCRIPTS },
    ...link2.map((top) => whole(pathOf(top), SCRIPTS)),
    ...(needsPython ? await sharedSites(root) : []).map((site) => whole(site, ["py"])),
    ...projects.flatMap((project) => project.ecosystem.sources?.(project) ?? [])
  ].filter(({ root: root2, folders }) => folders.length > 0 && existsSync28(root2));
}
var signaturesOf = ({ root, folders }) => folders.flatMap((folder) => [join41(root, folder), ...sitePackagesOf(join41(root, folder))]).flatMap((path) => statSync12(path, { throwIfNoEntry: false }) ?? []).map(signatureOf);
async function mentionedByPackages(repository, tree, asking, words) {
  const found = /* @__PURE__ */ new Set();
  if (words.length === 0) return found;
  const { workspace, commands } = asking;
  const projects = await projectsIn(repository, tree, slashedPath(repository.root, workspace));
  for (const sources of await sourcesOf(repository, projects, commands)) {
    const { root, folders, extensions } = sources;
    const path = join41(repository.shadow.directory, `mentions-${hash4("sha1", root + extensions)}`);
    const state = [words, folders, signaturesOf(sources), projects.map(({ needs }) => needs)];
    const key = hash4("sha1", JSON.stringify(state));
    const [keptKey, ...kept2] = contentsOf(path).split("\n");
    const own = keptKey === key ? kept2 : await wordsOnDisk(root, folders, extensions, words);
    writeIfChanged(path, [key, ...own].join("\n"));
    for (const word3 of own) found.add(word3);
  }
  const places = projects.flatMap((each) => each.ecosystem.archives?.(each, commands) ?? []);
  return found.union(new Set(await wordsInArchives(repository, asking, places, words)));
}

// lib/checkout/packages/fetched.ts
var PACKAGE_FOLDER = /(^|\/)(node_modules|vendor|\.yarn)$/;
var ZIPS = `${CACHE2}/yarn-global/cache`;
var notes = /* @__PURE__ */ new Map();
var mentionedByFetched = ({ key }) => notes.get(key)?.found ?? /* @__PURE__ */ new Set();
async function searchFetched({ repository, root, tree, preparations }, asking, words) {
  const jars = join42(root, CACHE2, "gradle", GRADLE_JARS);
  const groups = namesAt(jars);
  if (words.length === 0 || preparations.length + groups.length === 0) return;
  const here = slashedPath(repository.root, asking.workspace);
  const projects = await projectsIn(repository, tree, here);
  const state = [words, preparations, groups, projects.map(({ needs }) => needs)];
  const digest = hash5("sha1", JSON.stringify(state));
  const note2 = notes.get(repository.key) ?? { searched: /* @__PURE__ */ new Set(), found: /* @__PURE__ */ new Set() };
  notes.set(repository.key, note2);
  if (note2.searched.has(digest)) return;
  const folders = [.../* @__PURE__ */ new Set([here, ...projects.map(({ folder }) => folder)])];
  const pathsIn3 = (folder) => namesAt(join42(root, folder)).map((name2) => posix9.join(folder, name2));
  const installed = folders.flatMap(pathsIn3).filter((path) => PACKAGE_FOLDER.test(path) || isEnvironment(join42(root, path)));
  const zips = [ZIPS, ...folders.map((folder) => posix9.join(folder, ".yarn/cache"))].flatMap(pathsIn3).filter((path) => fileAt(root, toRaw(path))?.isFile()).map((path) => join42(root, path));
  const stores = join42(root, CACHE2);
  const found = await Promise.all([
    wordsOnDisk(root, installed, SCRIPTS, words),
    existsSync29(stores) ? wordsOnDisk(stores, ["."], [...SCRIPTS, "go", "rs"], words) : [],
    wordsInArchives(repository, asking, groups.length > 0 ? [jars, ...zips] : zips, words)
  ]);
  for (const word3 of found.flat()) note2.found.add(word3);
  note2.searched.add(digest);
}

// lib/checkout/packages/installs.ts
import { hash as hash7 } from "node:crypto";
import { posix as posix10, resolve as resolve11 } from "node:path";

// lib/checkout/packages/baseline.ts
import { hash as hash6 } from "node:crypto";
import { existsSync as existsSync30 } from "node:fs";
import { mkdir as mkdir4, readFile as readFile2 } from "node:fs/promises";
import { dirname as dirname10, join as join43 } from "node:path";
import { z as z14 } from "zod";
var baselineSchema = z14.object({
  signature: z14.string().optional(),
  needs: z14.array(
    z14.object({
      file: z14.string(),
      text: z14.string(),
      name: z14.string().optional(),
      option: z14.string().optional()
    })
  )
});
var idOf = ({ file, option, text: text4 }) => `${file}\0${option}\0${text4}`;
function without2(needs, others) {
  const ids = new Set(others.map(idOf));
  return needs.filter((need) => !ids.has(idOf(need)));
}
async function load(file) {
  if (!existsSync30(file)) return void 0;
  const text4 = await readFile2(file, "utf8");
  try {
    return baselineSchema.parse(JSON.parse(text4));
  } catch {
    return { needs: [] };
  }
}
async function needsMet({ shadow }, { ecosystem, folder, needs }, { signature, has }) {
  const file = join43(shadow.directory, "packages", `${ecosystem.name}-${hash6("sha1", folder)}.json`);
  const earlier = await load(file);
  if (signature !== void 0 && signature === earlier?.signature) return earlier.needs;
  const unmet = without2(needs, earlier?.needs ?? needs).filter(
    (each) => !has(each, earlier?.signature)
  );
  const met = without2(needs, unmet);
  await mkdir4(dirname10(file), { recursive: true, mode: 448 });
  writeIfChanged(file, toRaw(JSON.stringify({ signature, needs: met })));
  return met;
}

// lib/checkout/packages/installs.ts
var NO_DIFFERENCE = { added: [], removed: [], isFresh: false };
var NOTHING = { signature: "nothing", has: () => false };
var pathsIn2 = (command2) => [
  ...command2.match(/[^\s'"=;&|()<>]+/g) ?? [],
  ...(command2.match(/"[^"]+"|'[^']+'/g) ?? []).map((quoted2) => quoted2.slice(1, -1))
];
var sameIn = (projects, { ecosystem, folder }) => projects.find((each) => each.ecosystem === ecosystem && each.folder === folder);
function differenceOf({ needs }, before) {
  const [added, removed] = [without2(needs, before ?? []), without2(before ?? [], needs)];
  return added.length + removed.length > 0 ? { added, removed, isFresh: !before } : void 0;
}
async function installsFor(repository, tree, { workspace, commands, hasSetup }) {
  const fromRoot = (path) => slashedPath(repository.root, resolve11(workspace, path));
  const here = fromRoot(".");
  const projects = await projectsIn(repository, tree, here);
  if (projects.length === 0) return [];
  const usersTree = repository.lastTree ?? await repository.usersTree();
  const users = await projectsIn(repository, usersTree, here);
  const named2 = [here, ...commands.flatMap(pathsIn2).map(fromRoot)];
  const installs = [];
  for (const project of projects) {
    const { ecosystem, folder, files, needs } = project;
    const known2 = sameIn(users, project);
    const own = known2 ?? { ...project, needs: [] };
    const installed = await ecosystem.lacksPackages?.(own) ? void 0 : ecosystem.installed(own, commands);
    const met = (known2 || installed) && await needsMet(repository, own, installed ?? NOTHING);
    const isFresh = !installed && met?.length !== 0;
    const isNamed = named2.some((path) => isInFolder(folder, path));
    if (isFresh ? hasSetup || !isNamed : installed?.isShared && !isNamed) continue;
    const difference = differenceOf(project, isFresh ? void 0 : met) ?? (installed?.isTiedToPath && NO_DIFFERENCE);
    const command2 = difference && ecosystem.install(project, difference, commands);
    if (!command2) continue;
    installs.push({
      folder,
      command: command2,
      refresh: ecosystem.refresh?.(project) || void 0,
      script: (each) => ecosystem.keeping?.(own, difference, each) ?? each,
      manifests: files.map((file) => posix10.join(folder, file)),
      key: hash7("sha256", JSON.stringify([folder, command2, needs, installed?.signature]))
    });
  }
  return installs;
}
async function droppedPackages(repository, workspace, [before, after]) {
  const here = slashedPath(repository.root, workspace);
  const later = await projectsIn(repository, after, here);
  const keyOf3 = ({ file, name: name2 }) => `${isLockFile(file)} ${name2}`;
  const dropped = /* @__PURE__ */ new Map();
  for (const project of await projectsIn(repository, before, here)) {
    const kept2 = new Set((sameIn(later, project) ?? project).needs.map(keyOf3));
    for (const { file, name: name2 } of project.needs) {
      const path = posix10.join(project.folder, file);
      if (!name2 || kept2.has(keyOf3({ file, name: name2 }))) continue;
      const { modulesOf: modulesOf2 } = project.ecosystem;
      const modules = modulesOf2 ? modulesOf2(project, name2) : name2;
      dropped.set(path, (dropped.get(path) ?? []).concat(modules));
    }
  }
  return dropped;
}
async function updateCommand(repository, workspace, [before, after]) {
  const here = slashedPath(repository.root, workspace);
  const earlier = await projectsIn(repository, before, here);
  for (const project of earlier) {
    const installed = project.ecosystem.installed(project, []);
    if (installed) await needsMet(repository, project, installed);
  }
  const commands = (await projectsIn(repository, after, here)).flatMap((project) => {
    const difference = differenceOf(project, sameIn(earlier, project)?.needs ?? []);
    const command2 = difference && project.ecosystem.update(project, difference);
    if (!command2) return [];
    const way = posix10.relative(`/${here}`, `/${project.folder}`).replace(/^-/, "./-");
    return [way ? `(cd ${word(way)} && ${command2})` : command2];
  });
  return commands.join(" && ") || void 0;
}

// lib/checkout/packages/locks.ts
import { posix as posix11 } from "node:path";
var RELOCKS = new Map(
  Object.entries({
    "package-lock.json": "npm install --package-lock-only --ignore-scripts --no-audit --no-fund",
    "pnpm-lock.yaml": "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts",
    "yarn.lock": "yarn install --no-immutable",
    "bun.lock": "bun install --lockfile-only",
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pdm.lock": "pdm lock --update-reuse",
    "Cargo.lock": "cargo update --workspace"
  })
);
var relockOf = (path) => RELOCKS.get(posix11.basename(path));
var isMergedByLines = (path) => relockOf(path) === void 0;
var checksumsIn = (text4) => new Set(text4.replace(/^content[-_]hash.*/gm, "").match(/sha512-[\w+/]{86}|\b[0-9a-f]{64,}\b/g));

// lib/checkout/packages/stores.ts
import { readdir as readdir3 } from "node:fs/promises";
import { join as join45, posix as posix13 } from "node:path";

// lib/checkout/packages/neighbours.ts
import { existsSync as existsSync31, readdirSync as readdirSync9, readFileSync as readFileSync13, statSync as statSync13 } from "node:fs";
import { basename as basename7, dirname as dirname11, join as join44, posix as posix12 } from "node:path";
var UPWARD_PATH = /(?<![\w.])\.\.\/[^\s"',;)\]}]+/g;
var NEIGHBOUR = /^\.\.\/([^./][^/]*)/;
var neighboursIn = (root, manifest) => (readFileSync13(join44(root, manifest), "utf8").match(UPWARD_PATH) ?? []).flatMap(
  (path) => NEIGHBOUR.exec(posix12.join(posix12.dirname(manifest), path))?.[1] ?? []
);
function goWorkspaceIn(folder) {
  const modules = readable(contentsOf(join44(folder, "go.work"))).match(
    /(?<=(^|\s)\.\/)[^./\s][^/\s]*/g
  );
  return modules ? ["go.work", "go.work.sum", ...modules] : [];
}
function link(checkoutRoot, project, name2) {
  const [original, path] = [join44(dirname11(project), name2), join44(dirname11(checkoutRoot), name2)];
  if (entryAt(path, "") || !existsSync31(original)) return false;
  makeLink(Buffer.from(original), toRaw(original), Buffer.from(path));
  return true;
}
function neighboursOf(project) {
  try {
    return readdirSync9(dirname11(project));
  } catch (error) {
    if (hasCode(error, "EACCES", "EPERM")) return [];
    throw error;
  }
}
async function linkAllNeighbours(checkoutRoot, project) {
  for (const name2 of neighboursOf(project)) {
    await pace();
    link(checkoutRoot, project, name2);
  }
}
async function unlinkNeighbours(checkoutRoot) {
  const [folder, own] = [dirname11(checkoutRoot), toRaw(basename7(checkoutRoot))];
  for (const name2 of namesIn(folder, "")) if (name2 !== own) await removeAll(folder, name2);
}
async function linkNeighbours(checkoutRoot, project, manifests, manifestsIn) {
  const names3 = new Set(manifests.flatMap((each) => neighboursIn(checkoutRoot, each)));
  if (manifests.includes("go.mod"))
    for (const name2 of goWorkspaceIn(dirname11(project))) names3.add(name2);
  for (const name2 of names3) {
    if (!link(checkoutRoot, project, name2)) continue;
    const original = join44(dirname11(project), name2);
    for (const manifest of statSync13(original).isDirectory() ? await manifestsIn(original) : [])
      for (const further of neighboursIn(original, manifest)) names3.add(further);
  }
}

// lib/checkout/packages/stores.ts
var DEEPEST = 4;
var NAMES = /* @__PURE__ */ new Set([
  ...ECOSYSTEMS.flatMap(({ manifests, locks }) => [...manifests, ...locks]),
  "go.work",
  "requirements.txt"
]);
var withoutLocks = (paths2) => paths2.filter((path) => !isLockFile(path));
var storeEnvironment = (checkoutRoot) => Object.fromEntries(
  ECOSYSTEMS.flatMap(({ environment }) => Object.entries(environment(join45(checkoutRoot, CACHE2))))
);
async function packageFilesIn(root, folder = "", depth = 0) {
  const entries = await readdir3(join45(root, folder), { withFileTypes: true }).catch((error) => {
    if (hasCode(error, "EACCES", "ENOENT")) return [];
    throw error;
  });
  if (entries.some(({ name: name2 }) => name2 === "CACHEDIR.TAG")) return [];
  const paths2 = [];
  for (const entry of entries) {
    if (entry.isFile() && NAMES.has(entry.name)) paths2.push(posix13.join(folder, entry.name));
    else if (entry.isDirectory() && depth < DEEPEST && !NO_PROJECT.test(entry.name))
      paths2.push(...await packageFilesIn(root, posix13.join(folder, entry.name), depth + 1));
  }
  return paths2;
}
async function readyStores(checkoutRoot, borrowing) {
  const [store, paths2] = [new Store(checkoutRoot, borrowing), await packageFilesIn(checkoutRoot)];
  const found = (name2) => paths2.filter((path) => posix13.basename(path) === name2);
  for (const { seed } of ECOSYSTEMS) await seed?.(store, found);
  if (borrowing)
    await linkNeighbours(
      checkoutRoot,
      borrowing.repository.root,
      withoutLocks(paths2),
      async (folder) => withoutLocks(await packageFilesIn(folder))
    );
}

// lib/landing/exposed.ts
import { appendFile } from "node:fs/promises";
import { join as join46 } from "node:path";
var asPattern = (path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}
`;
var isWithin2 = (top, path) => top.endsWith("/") ? path.startsWith(top) : path === top;
function listOthers2({ raw }, tree, ...flags) {
  return withScratchIndex(raw, async (folder) => {
    await git(["read-tree", tree], folder);
    return pathsFrom(["ls-files", "-z", "--others", "--exclude-standard", ...flags], folder);
  });
}
async function watchIgnored(repository, [before, after]) {
  const changed = (await differences(repository.raw, before, after)).map(({ path }) => path);
  if (!changed.some((path) => /(^|\/)\.gitignore$/.test(path))) return async () => [];
  const tops = await listOthers2(repository, before, "--ignored", "--directory");
  return async () => {
    const visible2 = await listOthers2(repository, after);
    const byTop = Map.groupBy(visible2, (path) => tops.find((top) => isWithin2(top, path)));
    const exposed = [...byTop].flatMap(
      ([top, files]) => !top ? [] : changed.some((path) => isWithin2(top, path)) ? files : [top]
    );
    const lists = exposed.length > 0 ? [ONCE_IGNORED, "info/exclude", "raw/info/exclude"] : [];
    const patterns = `
${exposed.map(asPattern).join("")}`;
    for (const list2 of lists)
      await appendFile(join46(repository.shadow.directory, list2), patterns, "latin1");
    return exposed.map(readable);
  };
}

// lib/landing/journal/steps.ts
import { chmodSync as chmodSync5 } from "node:fs";

// lib/landing/journal/flush.ts
import { open } from "node:fs/promises";
var AT_ONCE = 3;
var IS_WINDOWS3 = process.platform === "win32";
var CANNOT_FLUSH = ["EINVAL", "ENOTSUP", "EACCES", ...IS_WINDOWS3 ? ["EPERM", "EISDIR"] : []];
var andAbove = (path) => path ? [path, ...andAbove(parentOf(path))] : [""];
async function flushOne(root, path) {
  const entry = isRealFolder(root, parentOf(path)) ? entryAt(root, path) : void 0;
  if (!entry || path && !entry.isFile() && !entry.isDirectory()) return;
  try {
    const file = await open(under(root, path), IS_WINDOWS3 ? "r+" : "r");
    await file.sync().finally(() => file.close());
  } catch (error) {
    if (!hasCode(error, "ENOENT", ...CANNOT_FLUSH)) throw error;
  }
}
async function flush(root, paths2 = [""]) {
  const left = new Set(paths2.flatMap(andAbove)).values();
  const worker = async () => {
    for (const path of left) {
      await pace();
      await flushOne(root, path);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

// lib/landing/journal/steps.ts
var InTheWay = class extends Error {
  path;
  constructor(path) {
    super(`${readable(path)} is in the way.`);
    this.path = readable(path);
  }
};
function requireClosed(root, path) {
  const log = ["-wal", "-journal"].find((suffix) => fileAt(root, path + suffix)?.size);
  if (!log && !fileAt(root, `${path}-shm`)) return;
  const name2 = readable(path);
  throw new Error(
    `${name2} is a database that is open, or was not closed. Its program must be stopped, or it must be opened and closed once.`
  );
}
function keepMode(staged, present, { before, after }) {
  if (!present.isFile() || !after.mode.startsWith("100")) return;
  const mode = present.mode & 511;
  chmodSync5(
    staged,
    before.mode === after.mode ? mode : withExecutable(mode, after.mode === "100755")
  );
}
function withFolders(root, steps) {
  const keyOf3 = (path) => folded(readable(path));
  const written = steps.filter(({ removes }) => !removes).map(({ path }) => path);
  const needed = new Set(written.map(parentOf).flatMap(andAbove));
  const taken = new Set([...written, ...needed].map(keyOf3));
  const givingWay = new Set(
    steps.flatMap(({ path }) => andAbove(parentOf(path))).filter((folder) => !needed.has(folder) && taken.has(keyOf3(folder))).map(keyOf3)
  );
  const givesWay = (path) => andAbove(path).some((each) => givingWay.has(keyOf3(each)));
  const lasting = /* @__PURE__ */ new Map();
  const lastingAt = (folder) => {
    const known2 = lasting.get(folder) ?? (isRealFolder(root, folder) && !givesWay(folder) ? folder : lastingAt(parentOf(folder)));
    lasting.set(folder, known2);
    return known2;
  };
  return steps.map((step) => ({ ...step, within: lastingAt(parentOf(step.path)) }));
}
async function stepsBetween(raw, [before, after], staging) {
  const root = raw.cwd;
  const all = await differences(raw, before, after);
  const isRemoval = (each) => each.after.mode === ABSENT;
  const written = all.filter((each) => !isRemoval(each));
  if (written.length > 0) {
    await withScratchIndex(raw, async (options) => {
      await setInIndex(written.map(asAfter), options);
      await git(["checkout-index", "--all", `--prefix=${staging}/`], options);
    });
  }
  const steps = [];
  const found = [];
  const removals = new Removals(root);
  for (const difference of [...all.filter(isRemoval), ...written]) {
    await pace();
    const { path } = difference;
    const present = fileAt(root, path);
    if (present) requireClosed(root, path);
    const id2 = present && await blobId(root, path, present, difference.after.id.length);
    if (difference.before.mode === ABSENT) {
      const isThereAlready = present && id2 === difference.after.id && !removals.include(path);
      if (isThereAlready) found.push(difference);
      else steps.push({ path, removes: false });
      continue;
    }
    if (!present || id2 !== difference.before.id) throw new InTheWay(path);
    if (isRemoval(difference)) removals.add(path);
    else keepMode(under(staging, path), present, difference);
    steps.push({ path, removes: isRemoval(difference), replaces: signatureOf(present) });
  }
  return { steps: withFolders(root, steps), found };
}
async function isSameFile(first, second) {
  const [one, other] = [fileAt(first.root, first.path), fileAt(second.root, second.path)];
  if (!one || !other || one.size !== other.size || one.mode !== other.mode) return false;
  return await blobId(first.root, first.path, one) === await blobId(second.root, second.path, other);
}

// lib/app/labels.ts
import { existsSync as existsSync32 } from "node:fs";
var MOST_FOLLOWED = 200;
var PAGE = 500;
var REST = { ms: 2e3, factor: 10 };
async function landedTasks({ ledger }, { parentId, head: head2 }, most = MOST_FOLLOWED) {
  const ids = [...head2.discarded ?? []];
  let before;
  do {
    const page2 = ledger.history(parentId, { only: "landed", limit: Math.min(PAGE, most), before });
    ids.push(...page2.tasks.map(({ id: id2 }) => id2));
    before = page2.next;
  } while (before !== void 0 && ids.length < most);
  const tasks = [];
  for (const id2 of new Set(ids)) {
    await pace();
    const task = ledger.recall(parentId, keyOf(id2));
    if (task?.outcome && !task.outcome.undone) tasks.push(task);
  }
  return tasks.reverse().sort((a, b) => (a.outcome?.at ?? 0) - (b.outcome?.at ?? 0));
}
async function changedByHand({ repository, workspace }, spans, now) {
  const files = /* @__PURE__ */ new Set();
  for (const [index, { to }] of spans.entries())
    for (const file of await filesBetween(repository, workspace, [
      to,
      spans[index + 1]?.from ?? now
    ]))
      files.add(file);
  return files;
}
async function isAbsent({ repository, workspace }, whole2, first, now) {
  const span = await withoutNewFiles(repository, workspace, whole2);
  const differing = await filesBetween(repository, workspace, [first, now]);
  if (!span.files.some((file) => differing.includes(file))) return true;
  const { tree, conflicts } = await withoutSpan(repository, workspace, span, now);
  if (conflicts.length === 0) return tree === now;
  const editsUpTo = (to) => editsIn(repository, workspace, { ...span, to });
  const own = await editsUpTo(span.to);
  return own.size > 0 && own.isDisjointFrom(await editsUpTo(now));
}
async function noteDiscarded(app, parentId, repository, tree) {
  const board = app.boards.peek(parentId);
  if (!board?.head.judgedTree || await repository.whyNoMerging()) return;
  const place = { repository, workspace: board.head.workspace ?? "" };
  const tasks = await landedTasks(app, board);
  const spans = spansInOrder(tasks);
  const files = fromWorkspace(repository, place.workspace, [
    ...new Set(spans.flatMap((span) => span.files))
  ]);
  const now = await withNamed(repository.raw, tree, files);
  const byHand = await changedByHand(place, spans, now);
  for (const task of tasks) {
    let isDiscarded = task.isDiscarded || spansInTree(task).some((span) => span.files.some((file) => byHand.has(file)));
    for (const span of spansInTree(task)) {
      const first = spans.find((other) => other.files.some((file) => span.files.includes(file))) ?? span;
      isDiscarded &&= await isAbsent(place, span, treeOf(first.from), now);
    }
    if (isDiscarded !== !!task.isDiscarded)
      await app.boards.record(parentId, (draft) => {
        if (draft.task(task.id).outcome?.at === task.outcome?.at)
          draft.emit({ type: "discard_set", id: task.id, isDiscarded: isDiscarded || void 0 });
      });
  }
}
var Labels = class {
  #app;
  #looks = /* @__PURE__ */ new Map();
  constructor(app) {
    this.#app = app;
  }
  /** For a panel that polls. What it finds comes with a later snapshot. */
  refreshSoon(parentId) {
    if ((this.#looks.get(parentId)?.notBefore ?? 0) <= this.#app.clock.now())
      void this.refresh(parentId);
  }
  /** Never rejects. */
  async refresh(parentId) {
    const { clock, warnings } = this.#app;
    const began = clock.now();
    const known2 = this.#looks.get(parentId)?.seen;
    this.#looks.set(parentId, { notBefore: Infinity, seen: known2 });
    const seen = await warnings.unlessDone(
      "The labels may be older than your tree",
      () => (
        // If another host runs the session, that host does the refresh.
        this.#look(parentId, known2).catch(
          (error) => isRefusal(error, "other_host") ? void 0 : Promise.reject(error)
        )
      )
    );
    const rest = Math.max(REST.ms, REST.factor * (clock.now() - began));
    this.#looks.set(parentId, { notBefore: clock.now() + rest, seen });
  }
  /** Returns the ids of the two trees that it compared. If they equal `known`, it skips the work. */
  async #look(parentId, known2) {
    const { boards, repositories } = this.#app;
    const board = boards.peek(parentId);
    const { judgedTree, workspace } = board?.head ?? {};
    const isMoving = board && openTasks(board).some((task) => ["land", "edit"].includes(stageOf(task).kind));
    const repository = judgedTree && workspace && !isMoving && existsSync32(workspace) && await repositories.open(workspace);
    if (!repository) return void 0;
    const { tree } = await repository.look();
    const seen = `${judgedTree} ${tree}`;
    if (seen === known2) return seen;
    await noteDiscarded(this.#app, parentId, repository, tree);
    const differing = await filesBetween(repository, repository.root, [judgedTree, tree]);
    const hasMoved = await withNamed(repository.raw, tree, differing) !== judgedTree;
    boards.execute(parentId, (draft) => {
      const { head: head2 } = draft.board;
      const isWatched = head2.watched?.some((id2) => !head2.discarded?.includes(id2)) || isTreeBroken(head2);
      const isStale = hasMoved && isWatched || void 0;
      if (head2.judgedTree === judgedTree && isStale !== head2.isStale)
        draft.emit({ type: "tree_seen", isStale });
    });
    return seen;
  }
};
function userAsksForCheck(draft) {
  const { head: head2, plans } = draft.board;
  if (!watchesOtherThan(head2)) throw new Refusal("wrong_state", say("no.checks"));
  if (plans.values().some(({ rechecks }) => rechecks === "asked")) return say("did.check");
  if (head2.foundTests)
    draft.emit({ type: "tests_found", found: { ...head2.foundTests, dropped: [] } });
  const first = head2.watched?.find((id2) => !branchOf(draft.task(id2))) ?? head2.watched?.[0];
  const [span] = first ? spansInTree(draft.task(first)) : [];
  recheckTree(draft, "user", { rechecks: "asked", base: span && treeOf(span.from) });
  return say("did.check");
}
function userAccepts(draft) {
  if (isTreeBroken(draft.board.head)) draft.emit({ type: "breakage_accepted" });
  return say("did.accept");
}

// lib/app/undo-commit.ts
async function moveFor(repository, workspace, id2, branch, tasks) {
  const cwd = repository.root;
  if (await isCheckedOut(repository, branch))
    throw new Refusal("wrong_state", say("no.checkedOut", { branch: quote(branch) }));
  const from = await tipOfBranch(repository, branch);
  const commits = new Set(tasks.flatMap(commitsOf));
  const [first = ""] = commits;
  if (!from) {
    const list2 = ["for-each-ref", "--format=%(refname:short)", `--contains=${first}`, "refs/heads"];
    const holders2 = await gitText(list2, { cwd, tolerate: [129] });
    if (!holders2) return { branch };
    throw new Refusal(
      "wrong_state",
      `${quote(branch)} is gone, and the commit of ${id2} is on ${listed(holders2.split("\n"))}. Revert it there.`
    );
  }
  const last2 = (await gitText(["rev-list", "--first-parent", `-${commits.size}`, from, "--"], { cwd })).split("\n");
  const oldest = last2.at(-1) ?? from;
  const holders = await gitText(["for-each-ref", "--format=%(refname)", `--contains=${oldest}`], {
    cwd
  });
  if (last2.every((commit) => commits.has(commit)) && !holders.includes("\n"))
    return { branch, from, to: await commitOf(`${oldest}^`, { cwd }) };
  const changes = [];
  for (const span of tasks.flatMap(spansInTree).sort((a, b) => b.at - a.at)) {
    const [before, after] = await treesOf(repository, workspace, span);
    changes.push([after, before]);
  }
  const subject = await gitText(["log", "-1", "--no-show-signature", "--format=%s", first, "--"], {
    cwd,
    tolerate: [128]
  });
  const message = `Revert "${subject || id2}"

${[...commits].map((commit) => `This reverts commit ${commit}.`).join("\n")}`;
  const {
    commits: [to = from]
  } = await withRulesOf(
    repository,
    await filesAt(repository, from),
    (rules) => commitOnto(repository, from, [{ message, changes }], rules)
  ).catch((error) => {
    if (!(error instanceof Entangled)) throw error;
    throw new Refusal(
      "wrong_state",
      say("no.undoConflict", { id: quote(id2), files: listed(error.files.map(quote)) })
    );
  });
  return { branch, from, to, isRevert: to !== from };
}
async function undoCommits(repository, workspace, { id: id2, tasks }, record2) {
  const moves = [];
  for (const [branch = "", own] of Map.groupBy(tasks, branchOf))
    moves.push(await moveFor(repository, workspace, id2, branch, own));
  const made = [];
  try {
    for (const move of moves.filter(({ from, to }) => from !== to)) {
      if (!await moveBranch(repository, move.branch, move.from, move.to))
        throw new Refusal(
          "wrong_state",
          `${quote(move.branch)} has just moved. Nothing was changed. Try again.`
        );
      made.push(move);
    }
    const code = moves.some(({ isRevert }) => isRevert) ? "did.undoRevert" : "did.undoCommit";
    return record2(say(code, { id: id2, branch: listed(moves.map(({ branch }) => branch)) }));
  } catch (error) {
    for (const { branch, from, to } of made) await moveBranch(repository, branch, to, from);
    throw error;
  }
}

// lib/core/model/approval.ts
function termsOf(task) {
  const { agent, prompt, gates, writes, tries, model, fanOut, setup, target, attempts, inbox } = task;
  const orders = inbox.filter(isOrder).map(({ text: text5 }) => text5);
  const text4 = JSON.stringify([
    agent,
    prompt,
    gates,
    writes,
    tries,
    model,
    fanOut,
    setup,
    target?.commitsTo,
    attempts.length,
    orders
  ]);
  let hash9 = 2166136261;
  for (let at = 0; at < text4.length; at += 1)
    hash9 = Math.imul(hash9 ^ text4.charCodeAt(at), 16777619);
  return `${text4.length}-${hash9 >>> 0}`;
}

// lib/app/user.ts
var tell2 = (draft, text4) => post(draft, void 0, { text: text4, wake: "never" });
function userReturned(draft) {
  const { muted, dispatches } = draft.board.head;
  if (muted || dispatches > 0) draft.emit({ type: "user_returned" });
}
function userStoppedParent(draft) {
  const { muted, revision } = draft.board.head;
  if (revision > 0 && !muted) draft.emit({ type: "parent_muted" });
}
function userCancels(draft, id2) {
  const account = cancel(draft, id2, "user");
  if (account) tell2(draft, asDoneByUser(account));
  return account ?? say("did.cancelNothing");
}
function userStops(draft) {
  const account = userCancels(draft, "all");
  if (!draft.board.head.halted) draft.emit({ type: "parent_muted", halts: true });
  return coded(account, say("did.stop"));
}
var VERBS = {
  retried: "retried the failures of",
  judged: "replaced the check of",
  amended: "changed the terms of",
  answered: "answered the help request of",
  reopened: "sent back",
  steered: "wrote to"
};
function userContinues(draft, id2, prompt) {
  const { plan: own } = named(draft, id2);
  const plan = isUnattended(own) ? own : `user:${draft.board.head.revision}`;
  const { task, how } = continueTaskOrGroup(draft, { id: id2, prompt, from: "user", plan });
  userReturned(draft);
  tell2(draft, `The user ${VERBS[how]} ${task.id}: ${head(prompt, SHOWN.reason)}`);
  return say("did.send", task);
}
function userPauses(draft) {
  if (draft.board.head.paused) return say("did.pauseAgain");
  draft.emit({ type: "queue_paused", cause: "user" });
  tell2(draft, "The user paused the queue.");
  return say("did.pause");
}
function userResumes(draft) {
  userReturned(draft);
  if (!draft.board.head.paused) return say("did.resumeAgain");
  draft.emit({ type: "queue_resumed" });
  tell2(draft, "The user resumed the queue.");
  return say("did.resume");
}
function userRaisesBudget(draft, budget) {
  if (Object.keys(budget).length === 0)
    throw new Refusal("bad_argument", "Give a limit for tokens, seconds or cost.");
  const current = parentBudget(draft.board, draft.rules);
  const changes = MEASURES.flatMap((measure) => {
    const [least, from = 0, to] = [
      draft.rules.budget?.[measure],
      current[measure],
      budget[measure]
    ];
    if (to === void 0 || to === from) return [];
    if (least === void 0) throw new Refusal("bad_argument", say("no.limit"));
    if (to < least) throw new Refusal("bad_argument", say("no.belowSettings", { limit: least }));
    return { isRaise: to > from, measure, to };
  });
  if (changes.length === 0) return "The budget is at that already.";
  draft.emit({ type: "budget_raised", budget });
  if (changes.some(({ isRaise }) => isRaise)) userReturned(draft);
  goOnWithinBudget(draft);
  const verb = changes.every(({ isRaise }) => isRaise) ? "raised" : "changed";
  const limits = changes.map(({ measure, to }) => `${measure} to ${to}`).join(", ");
  tell2(draft, `The user ${verb} the session's budget: ${limits}.`);
  return say("did.budget", {
    limits: changes.map(({ measure, to }) => `${measure} ${to}`).join(", ")
  });
}
function userApproves(draft, shown2) {
  const all = openTasks(draft.board).filter((task) => task.needsApproval);
  const seen = new Set(
    all.filter(
      (task) => shown2?.some(({ id: id2, terms: terms2 }) => id2 === task.id && terms2 === termsOf(task)) ?? true
    ).map(({ id: id2 }) => id2)
  );
  const waiting = all.filter(({ id: id2, group }) => seen.has(id2) || seen.has(group));
  if (waiting.length === 0)
    return say(all.length > 0 ? "did.approveChanged" : "did.approveNothing");
  for (const { id: id2 } of waiting) draft.emit({ type: "approval_set", id: id2 });
  userReturned(draft);
  const ids = waiting.filter(({ group }) => !waiting.some(({ id: id2 }) => id2 === group)).map(({ id: id2 }) => id2);
  tell2(draft, `The user approved ${listed(ids)}.`);
  return say("did.approve", { ids: listed(ids) });
}

// lib/app/undo.ts
var TRIES2 = 3;
var refuse2 = (task, problem) => {
  throw new Refusal("wrong_state", `${quote(task.id)} ${problem}`);
};
var changersOf = (draft, task) => task.fanOut ? membersOf(draft, task).filter(
  (member) => !member.outcome?.undone && spansInTree(member).length > 0
) : [task];
function requireUndoable(task, spans) {
  if (task.fanOut && isOpen(task) && task.tally?.hasStarted)
    refuse2(task, "is still running. Cancel it first, then undo it.");
  if (task.outcome?.undone)
    throw new Refusal("wrong_state", say("no.undoAgain", { id: quote(task.id) }));
  if (isOpen(task) && writesInPlace(task) && hasRun(task))
    refuse2(task, "is still at work in the workspace. Cancel it first, then undo it.");
  if (writesInPlace(task) && task.attempts.some(({ change }) => change.unlistedSince)) {
    refuse2(
      task,
      "has edits that are not recorded, so they cannot be told from later ones. If it is still stopping, try again. If a crash cut it off, look at its diff and edit by hand."
    );
  }
  if (isOpen(task) || spans.length > 0) return;
  throw new Refusal("wrong_state", say("no.undoNothing", { id: quote(task.id) }));
}
async function without3(repository, workspace, { task, spans }, now) {
  let tree = now;
  for (const span of spans.toReversed()) {
    const merged = await withoutSpan(repository, workspace, span, tree);
    const conflicts = toWorkspace(repository, workspace, merged.conflicts);
    if (conflicts.length > 0) {
      throw new Refusal(
        "wrong_state",
        say("no.undoConflict", { id: quote(task.id), files: listed(conflicts.map(quote)) })
      );
    }
    tree = merged.tree;
  }
  return tree;
}
async function requireUndoableAt({ shadow }, { id: id2, target, createdAt }, head2, [now, without4]) {
  const { operation } = head2;
  if (operation && !(target?.landsAmid && operation === target.operation))
    throw new Refusal("wrong_state", say("no.undoAmid", { id: quote(id2), operation }));
  if (now !== without4) return;
  if (target && !await isOnTarget(shadow, target, head2)) {
    const branch = target.branch ?? target.commit ?? "";
    throw new Refusal("wrong_state", say("no.undoElsewhere", { id: quote(id2), branch }));
  }
  if (await hasStashedSince(shadow, createdAt))
    throw new Refusal("wrong_state", say("no.undoStashed", { id: quote(id2) }));
}
function buildersOn(landed, task, undone, files) {
  const since = spansInTree(task)[0]?.at ?? task.createdAt;
  return landed.filter((other) => {
    const sharesFile2 = spansInTree(other).some(
      (span) => span.at >= since && span.files.some((file) => files.has(file))
    );
    const stands = statusOf(other) === "done" && !other.isDiscarded && !undone.includes(other.id);
    return stands && (sharesFile2 || other.after.some((each) => undone.includes(each)));
  }).map(({ id: id2 }) => id2);
}
function recordUndo(draft, task, { spans, landed }, receipt, by, onBranch) {
  requireUndoable(draft.task(task.id), spans);
  const changers = changersOf(draft, draft.task(task.id));
  if (draft.task(task.id).receipt !== task.receipt || spansInOrder(changers).length !== spans.length)
    refuse2(task, "has just landed another change. Try again.");
  if (isOpen(draft.task(task.id))) cancel(draft, task.id, by);
  const undone = [.../* @__PURE__ */ new Set([...changers.map((each) => each.id), task.id])];
  for (const id2 of undone)
    markUndone(draft, id2, receipt, say(by === "user" ? "why.undoneByUser" : "why.undoneByParent"));
  const dropped = undone.flatMap((id2) => dependantsOf(draft.board, id2)).map(({ id: id2 }) => openTask(draft.board, id2) && cancel(draft, id2, by));
  const files = new Set(spans.flatMap((span) => span.files));
  const unnamed = (attemptOf(task).change.unnamed ?? []).filter((file) => files.has(file));
  const builders = buildersOn(landed, task, undone, files);
  const account = coded(
    onBranch ?? say("did.undo", { id: task.id, count: files.size }),
    unnamed.length > 0 && say("did.undoUnnamed", { id: task.id, files: listed(unnamed) }),
    builders.length > 0 && say("did.undoBuiltOn", { ids: listed(builders) }),
    ...dropped
  );
  const { head: head2, plans } = draft.board;
  const isCovered = plans.has(task.plan) && !plans.get(task.plan)?.outcome;
  if (!isCovered && watchesOtherThan(head2))
    recheckTree(draft, by, {
      rechecks: "undo",
      lastWriter: task.id,
      base: spans[0] && treeOf(spans[0].from)
    });
  if (by === "user") tell2(draft, asDoneByUser(account));
  return account;
}
async function undo(app, board, id2, by) {
  const { boards } = app;
  const {
    parentId,
    head: { workspace = "" }
  } = board;
  if (keyOf(id2) === "all")
    throw new Refusal("bad_argument", "undo takes one task at a time. Name it.");
  const task = boards.execute(parentId, (draft) => named(draft, id2));
  const spans = boards.execute(parentId, (draft) => spansInOrder(changersOf(draft, task)));
  requireUndoable(task, spans);
  if (spans.length === 0)
    return boards.execute(
      parentId,
      (draft) => (by === "user" ? userCancels(draft, id2) : cancel(draft, id2, by)) ?? ""
    );
  const repository = await requireRepository(app, workspace);
  const landed = await landedTasks(app, board);
  const problem = await repository.whyNoMerging();
  if (problem) refuse2(task, `cannot be undone: ${problem}. Update git.`);
  if (branchOf(task)) {
    const tasks = boards.execute(parentId, (draft) => changersOf(draft, task));
    const others = (board.head.watched ?? []).flatMap(
      (each) => app.ledger.recall(parentId, keyOf(each)) ?? []
    );
    const around = { spans, landed: others.filter((other) => branchOf(other) === branchOf(task)) };
    return undoCommits(
      repository,
      workspace,
      { id: task.id, tasks },
      (account) => boards.execute(
        parentId,
        (draft) => recordUndo(draft, task, around, crypto.randomUUID(), by, account)
      )
    );
  }
  return repository.exclusively(async (look) => {
    const writer = app.writersInPlace.firstIn(repository.root);
    if (writer)
      throw new Refusal(
        "wrong_state",
        say("no.undoBusy", { id: quote(task.id), other: writer.id })
      );
    const files = fromWorkspace(
      repository,
      workspace,
      spans.flatMap((span) => span.files)
    );
    let account;
    for (let tries = 1; !account; tries += 1) {
      try {
        repository.refresh(files.map(toRaw));
        const { tree, head: head2 } = await look();
        const now = await withNamed(repository.raw, tree, files);
        const trees2 = [now, await without3(repository, workspace, { task, spans }, now)];
        await requireUndoableAt(repository, task, head2, trees2);
        const listExposed = await watchIgnored(repository, trees2);
        const command2 = await updateCommand(repository, workspace, trees2);
        const record2 = async (receipt) => {
          const exposed = toWorkspace(repository, workspace, await listExposed());
          account = coded(
            boards.execute(
              parentId,
              (draft) => recordUndo(draft, task, { spans, landed }, receipt, by)
            ),
            command2 && say("did.outdatePackages", { command: command2 }),
            exposed.length > 0 && say("did.expose", { files: listed(exposed.map(quote)) })
          );
        };
        await app.treeLocks.land(repository, {
          trees: trees2,
          record: record2,
          holder: { parentId, taskId: task.id }
        });
      } catch (error) {
        if (account || error instanceof Refusal) throw error;
        if (error instanceof InTheWay && tries < TRIES2) continue;
        const problem2 = error instanceof InTheWay ? `${quote(error.path)} is in the way` : messageOf(error);
        refuse2(task, `cannot be undone: ${problem2}. Nothing was changed.`);
      }
    }
    return account;
  });
}

// lib/app/tools/tool.ts
function audienceOf(task) {
  if (!traitsOf(task).submitsFindings) return "worker";
  return task.reviewer?.leads === void 0 ? "reviewer" : "lead";
}
var tool = (definition) => definition;

// lib/app/tools/dispatch.ts
function placedName({ task, wait }, isNew = false) {
  const size = isNew && task.fanOut && `${task.fanOut.items.length} tasks, ${task.id}/1 and on`;
  const held = task.needsApproval ? describeWait({ kind: "approval" }) : wait && wait.kind !== "ready" && describeWait(wait);
  const notes2 = [size, held].filter(Boolean).join("; ");
  return notes2 ? `${task.id} (${notes2})` : task.id;
}
var NOT_WAITING = "It cannot start until you or the user act, so your turn goes on.";
function accepted(call, names3, taskId, wait) {
  const text4 = `Accepted ${names3}.`;
  return wait && taskId && isStuck(call, taskId) ? { text: `${text4} ${NOT_WAITING}`, taskId } : { text: text4, taskId, endsTurn: wait };
}
var goWork = tool({
  name: "go_work",
  description: "Give a task to a specialist. Its result arrives later as a notice.",
  args: { parent: taskRequestSchema },
  async run(call, { wait, ...request }) {
    const each = request.each?.length || request.prompt.includes(PLACEHOLDER) ? request.each : void 0;
    const placement = await dispatch(call, { ...request, each });
    return accepted(call, placedName(placement, true), placement.task.id, wait);
  }
});
var CONTINUED = {
  retried: "Sent back the failures of",
  answered: "The answer goes to",
  reopened: "Sent back",
  judged: "Its child is not called; the new check judges the finished change of",
  amended: "Changed the terms of",
  steered: "Your order joins the next step of"
};
var continueWork = tool({
  name: "continue",
  description: "Answer a help request, send a finished task back to the same child, or steer a running one.",
  args: {
    parent: z15.strictObject({
      id: id.describe("Task, child or help id"),
      prompt: optional(z15.string()),
      check: optional(z15.string()).describe(
        "Replaces its check; with no prompt, judges the finished work again"
      ),
      prove: optional(z15.boolean()),
      model: optional(z15.string())
    })
  },
  async run(call, args) {
    const { how, ...placement } = await parentContinues(call, args);
    const { task } = placement;
    const sentences = [
      `${CONTINUED[how]} ${placedName(placement)}.`,
      how === "steered" && task.help && `It has just asked ${task.help.id}, which still needs an answer.`,
      how === "amended" && task.help?.isAwaited && `${task.help.id} is still open.`,
      how === "judged" && args.prompt && "Your prompt reaches the child only if it is sent back.",
      args.model && statusOf(task) === "running" && "The model changes with its next run."
    ];
    return { text: sentences.filter(Boolean).join(" "), taskId: task.id };
  }
});
var forwardHelp = tool({
  name: "forward",
  description: "Pass a help request on. The answer goes straight back to the asker.",
  args: {
    parent: z15.strictObject({
      from: id.describe("Help id"),
      target: id.describe("Role, task id or child id"),
      prompt: optional(z15.string()).describe(
        "Your instructions; required from a reader to a writer"
      )
    })
  },
  async run(call, args) {
    const placement = await forwardRequest(call, args);
    return { text: `Forwarded to ${placedName(placement)}.`, taskId: placement.task.id };
  }
});
var cancelWork = tool({
  name: "cancel_work",
  description: "Cancel a task and its dependants, for good.",
  args: {
    parent: z15.strictObject({
      id: id.describe("Task id, or all"),
      undo: optional(z15.boolean()).describe("Also take back its landed change")
    })
  },
  async run(call, args) {
    const text4 = args.undo ? await undo(
      call,
      call.execute(({ board }) => board),
      args.id,
      "parent"
    ) : call.execute((draft) => cancel(draft, args.id, "parent") ?? "Nothing is open.");
    return { text: inEnglish(text4), taskId: call.execute((draft) => draft.find(args.id)?.id) };
  }
});

// lib/app/tools/need-help.ts
import { z as z16 } from "zod";

// lib/app/call.ts
async function openCall(app, caller) {
  await app.engine.hold(caller.parent.id);
  return callOf(app, caller);
}
var callOf = (app, caller) => ({
  ...app,
  ...caller,
  execute: (command2) => app.boards.execute(caller.parent.id, command2),
  findTarget: targetAt
});
function withOneTarget(call) {
  let found;
  return { ...call, findTarget: (shadow) => found ??= call.findTarget(shadow) };
}
function ownStage({ ref }) {
  if (ref) return ref;
  throw new Refusal("not_allowed", "Only a child that is running a task can call this.");
}
function openUsersCall(app, parentId, signal = new AbortController().signal) {
  const ports = app.engine.live(parentId);
  if (!ports) throw new Refusal("wrong_state", say("no.session"));
  const origin = { plan: unattendedPlan(crypto.randomUUID()), workspace: ports.parent.workspace };
  return openCall(app, { ...ports, origin, signal });
}

// lib/app/tools/need-help.ts
var needHelp = tool({
  name: "need_help",
  description: "Ask Sisyphus for what you cannot get or decide yourself. Ends your turn; you resume with the answer.",
  args: {
    worker: z16.strictObject({
      intent: oneOf(INTENTS),
      content: z16.string().describe("What you need, why, and what you tried")
    })
  },
  run(call, { intent, content }) {
    const help = call.execute((draft) => askHelp(draft, ownStage(call).id, intent, content));
    return {
      text: `Sent as ${help.id}. The answer will follow.`,
      taskId: call.ref?.id,
      endsTurn: true
    };
  }
});

// lib/app/tools/note.ts
import { z as z17 } from "zod";

// lib/app/notes.ts
function addressee(draft, id2) {
  const task = named(draft, id2);
  if (traitsOf(task).isReview) {
    throw new Refusal("not_allowed", `${quote(task.id)} is a review, which takes no notes.`);
  }
  if (task.inbox.length >= LIMITS.inbox) {
    throw new Refusal("over_limit", `${quote(task.id)} has too many unread notices. Omit to.`);
  }
  return task.id;
}
var readersOf = (draft, task) => task.fanOut ? openParts(draft.board, task) : addressees(draft, task);
function countNote(draft, author) {
  addEvidence(draft, author, "work", ({ notes: notes2 = 0 }) => {
    if (notes2 < LIMITS.notesPerRun) return { notes: notes2 + 1 };
    throw new Refusal(
      "over_limit",
      `You have posted ${LIMITS.notesPerRun} notes in this run, which is the limit. Put the rest in your report.`
    );
  });
}
function postNote(draft, author, text4, to) {
  requireText("text", text4, LIMITS.note);
  if (author) countNote(draft, author);
  const note2 = {
    id: draft.board.head.revision + 1,
    at: draft.now,
    from: author?.id,
    to: to === void 0 || keyOf(to) === "all" ? void 0 : addressee(draft, to),
    text: text4.trim()
  };
  draft.emit({ type: "note_posted", note: note2 });
  if (note2.to) {
    for (const { id: id2 } of readersOf(draft, draft.task(note2.to)))
      post(draft, id2, { text: noteEnvelope(note2), wake: "never", topic: topics.note(note2.id) });
  }
  return note2;
}
function keepLesson(draft, workspace, text4) {
  requireText("text", text4, LIMITS.note);
  if (!draft.rules.lessons) {
    throw new Refusal("not_allowed", "The user has switched lessons off. Call again without keep.");
  }
  const lesson = { layer: "heuristic", text: text4.trim(), about: text4 };
  draft.emit({ type: "lesson_learned", workspace, lesson });
}
function deleteNote(draft, noteId) {
  const note2 = draft.board.head.notes.find(({ id: id2 }) => id2 === noteId);
  if (!note2) throw new Refusal("unknown_id", `There is no note ${noteId}. Reload the list.`);
  for (const { id: id2 } of note2.to ? readersOf(draft, draft.task(note2.to)) : [])
    withdraw(draft, id2, topics.note(noteId));
  draft.emit({ type: "note_deleted", noteId });
}

// lib/app/tools/note.ts
var common = z17.strictObject({
  text: z17.string().describe(`Up to ${LIMITS.note} characters`),
  to: optional(id).describe("One task, instead of all")
});
var note = tool({
  name: "note",
  description: "Share a short fact that this session's other tasks need.",
  args: {
    parent: common.extend({
      keep: optional(z17.boolean()).describe("Also keep it as a lesson for later sessions here")
    }),
    worker: common
  },
  run: (call, { text: text4, to, keep }) => call.execute((draft) => {
    if (keep) keepLesson(draft, call.parent.workspace, text4);
    const posted = postNote(draft, call.ref, text4, to);
    const hasEnded = posted.to && !isOpen(draft.task(posted.to));
    const caveat = hasEnded ? ` ${posted.to} has ended, so it is undelivered unless that task runs again.` : "";
    return { text: `${keep ? "Noted and kept." : "Noted."}${caveat}`, taskId: posted.to };
  })
});

// lib/app/tools/review.ts
import { z as z24 } from "zod";

// lib/app/review.ts
import { isDeepStrictEqual as isDeepStrictEqual3 } from "node:util";

// lib/core/commands/notes.ts
function notesFor(board, task) {
  if (traitsOf(task).isReview) return [];
  const runningSince = timedSince(task);
  let room = SHOWN.notes;
  return board.head.notes.filter((note2) => note2.id > task.notesSeen && !note2.to && note2.from !== task.id).reverse().filter((note2, index) => {
    room -= noteEnvelope(note2).length;
    return room >= 0 || index === 0 || note2.at > (runningSince ?? Infinity);
  }).reverse();
}
function shareNotes(draft, task) {
  const notes2 = notesFor(draft.board, task);
  const newest = notes2.at(-1);
  if (!newest) return;
  draft.emit({ type: "notes_seen", id: task.id, upTo: newest.id });
  post(draft, task.id, { text: lines(...notes2.map(noteEnvelope)), wake: "never" });
}

// lib/core/stages/work.ts
function opening(draft, task, lessons = []) {
  const noted = notesFor(draft.board, task).map(({ text: text4 }) => text4);
  return lines(
    terms(task),
    ...task.after.map((id2) => input(draft.task(id2))),
    ...lessons.filter((text4) => !noted.includes(text4)).map((text4) => envelope("lesson", {}, text4))
  );
}
function startRun(draft, id2, lessons = []) {
  const task = draft.task(id2);
  const reason = overBudget(pressuresOn(draft.board, draft.rules, task, draft.now));
  if (reason) {
    fail(draft, id2, "over_budget", reason);
    return;
  }
  const isPosted = hasRun(task) || task.inbox.some(({ topic }) => topic === topics.opening);
  const text4 = isPosted ? "" : opening(draft, task, lessons);
  if (text4) post(draft, id2, { text: text4, wake: "never", topic: topics.opening });
  draft.emit({ type: "stage_started", id: id2 });
  if (turnOf(task) === "wanted") draft.emit({ type: "turn_set", id: id2, turn: "held" });
  if (stageOf(task).kind === "race") startTries(draft, draft.task(id2));
}
var hasConcluded = (task) => isAsking(task) || attemptOf(task).findings !== void 0;
function beforeRequest(draft, ref) {
  const task = draft.taskAt(ref);
  if (!task) return { kind: "interrupted", reason: "The run had already ended." };
  if (hasConcluded(task)) return { kind: "completed", text: "" };
  const pressures2 = pressuresOn(draft.board, draft.rules, task, draft.now);
  const reason = overBudget(pressures2);
  if (reason) return { kind: "over_budget", reason };
  if (isParentSpent(draft.board, draft.rules, draft.now)) return { kind: "held" };
  const pressure = tightest(pressures2);
  if (pressure && shareOf(pressure) >= WARN_AT && !attemptOf(task).warned) {
    draft.emit({ type: "budget_warned", id: task.id });
    post(draft, task.id, { text: budgetWarning(task, describePressure(pressure)), wake: "never" });
  }
  shareNotes(draft, task);
  const { pagesAsked = [], pagesRead = [] } = attemptOf(task);
  if (pagesAsked.length > pagesRead.length) draft.emit({ type: "pages_shown", id: task.id });
  return void 0;
}
var ambiguous = (reason) => ({ outcome: "failed", cause: "ambiguous", reason });
function unfitToLand(task) {
  const { conflicts = [], strayed, forbidden = [] } = attemptOf(task).change;
  if (!task.isolated) {
    const reason2 = say("why.protectedInPlace", { files: listed(forbidden) });
    return forbidden.length > 0 ? { outcome: "failed", cause: "refused", reason: reason2 } : void 0;
  }
  const rounds = reworksOf(task);
  if (conflicts.length > 0) {
    const reason2 = say("why.markers", { files: listed(conflicts), rounds });
    return { outcome: "unresolved", cause: "conflict", reason: reason2 };
  }
  const reason = say(forbidden.length > 0 ? "why.protected" : "why.strayed", { rounds });
  return strayed.length + forbidden.length > 0 ? { outcome: "strayed", cause: "refused", reason } : void 0;
}
function judge(task, ending) {
  if (isAsking(task)) return { outcome: "asked", report: void 0 };
  if (attemptOf(task).findings) return { outcome: "completed" };
  if (ending.kind === "held") return { outcome: "held", report: void 0 };
  if (ending.kind !== "completed") {
    const outcome = task.help && ending.kind === "start_failed" ? "answer_undelivered" : "failed";
    return { outcome, cause: ending.kind, reason: ending.reason };
  }
  if (task.inbox.some((notice) => isOrder(notice) && notice.offeredAs)) {
    return ambiguous(
      "The child's log lacks the last message sent to it: its answer is either to that message or to an earlier one."
    );
  }
  const { submitsFindings } = traitsOf(task);
  if (hasOrders(task)) return { outcome: "completed" };
  if (!submitsFindings && ending.text.trim()) return unfitToLand(task) ?? { outcome: "completed" };
  return ambiguous(
    submitsFindings ? "The child ended its turn without calling submit_review: it either finished or gave up." : say("why.noReport")
  );
}
function endRun(draft, ref, ending, until) {
  const task = draft.taskAt(ref);
  if (!task) return;
  const report2 = ending.text?.trim() ? ending.text : void 0;
  const unpriced = ending.kind === "held" && ending.unpriced;
  if (unpriced) pauseOverPrice(draft, unpriced, task.plan);
  const end2 = judge(task, ending);
  if (end2.outcome === "held" && !unpriced && attemptOf(task).childId) {
    withdraw(draft, task.id, topics.held);
    post(draft, task.id, { text: RESUME_AFTER_HOLD, wake: "now", topic: topics.held });
  }
  endStage(draft, ref, { kind: "work", report: report2, until, ...end2 });
}
function onlyResolves({ inbox }) {
  const orders = inbox.filter(isOrder);
  return orders.length > 0 && orders.every(({ topic, offeredAs }) => topic === topics.conflict && !offeredAs);
}
function endWithoutChild(draft, ref) {
  if (!draft.taskAt(ref)) return;
  withdraw(draft, ref.id, topics.conflict);
  endStage(draft, ref, { kind: "work", outcome: "merged" });
}

// lib/review/deep/commands.ts
var partsOf = (draft, { parts }) => parts.map((id2) => {
  const part = draft.task(id2);
  const { cause, reason } = part.outcome ?? {};
  return { id: id2, status: statusOf(part), cause, reason, findings: attemptOf(part).findings };
});
function finishReview(draft, ref, { text: text4, verdict, findings }) {
  draft.emit({ type: "findings_submitted", id: ref.id, findings, verdict });
  const review = draft.task(ref.id);
  const spent = review.owner && partsOf(draft, review).find(({ cause }) => cause === "over_budget");
  if (spent) {
    closeStage(draft, ref.id, { outcome: STOPPED, cause: "over_budget", report: text4 });
    fail(draft, ref.id, "over_budget", reasonOf(draft.task(spent.id)));
  } else endStage(draft, ref, { kind: "conduct", outcome: "reported", report: text4 });
}

// lib/review/deep/definitions.ts
import { readdirSync as readdirSync10, readFileSync as readFileSync14 } from "node:fs";
import { basename as basename8, join as join47 } from "node:path";
import { z as z18 } from "zod";

// lib/review/deep/tags.ts
import { posix as posix14 } from "node:path";
import { setImmediate as setImmediate2 } from "node:timers/promises";
var KEBAB_CASE = /^[a-z0-9]+(-[a-z0-9]+)*$/;
var LOCK_FILE = /(^|\/)([^/]+\.lock|[^/]+-lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/i;
var MANIFEST = /(^|\/)(package\.json|requirements[^/]*\.txt|pyproject\.toml|pipfile|cargo\.toml|go\.mod|gemfile|pom\.xml|build\.gradle(\.kts)?|composer\.json|\.gitmodules)$/i;
var AGENT_CONFIG = /(^|\/)((agents|claude|gemini|skill|copilot-instructions)(\.local)?\.md|\.cursorrules|\.?mcp\.json|[^/]*cordis[^/]*\.ya?ml)$|(^|\/)(\.(agents|claude|codex|cursor|dsh)|docs\/rules)\/|(^|\/)(prompts?|skills|agents)\/.*\.(md|txt|ya?ml)$/i;
var TEST = /(^|\/)(tests?|__tests__|specs?|e2e)\/|[._-](test|spec)\.[^/]+$|(^|\/)test_[^/]+$|[a-z]Tests?\.\w+$/;
var DOCS = /\.(mdx?|markdown|rst|adoc)$|(^|\/)docs?\/.*\.txt$|(^|\/)(readme|changelog|licen[sc]e|notice)(\.txt)?$/i;
var CONFIG2 = /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env)$|(^|\/)\.[^/.]+$/i;
var KINDS2 = [
  ["agent-config", AGENT_CONFIG],
  ["dependencies", LOCK_FILE],
  ["dependencies", MANIFEST],
  ["docs", DOCS],
  ["tests", TEST],
  ["config", CONFIG2]
];
var TOPICS = {
  security: /\b(o?auth[nz]?|authenticat\w*|authori[sz]\w*|login|passw(or)?d|secrets?|credentials?|(api|private) key|(access|refresh|session) token|bearer|jwt|cookies?|csrf|cors|permissions?|is admin|crypto\w*|(en|de)crypt\w*|md5|sha1|tls|ssl|saniti[sz]\w*|sandbox|eval|exec|spawn|popen|subprocess|os system|inner html|pickle|deseriali[sz]\w*|sql|query|req(uest)? (body|params)|chmod|sudo|unsafe|dockerfile|github workflows)\b/,
  performance: /\b(perf|performance|bench\w*|cach(e[sd]?|ing)|memoi[sz]\w*|batch\w*|pool|mutex|semaphore|threads?|concurren\w*|throttle|debounce|paginat\w*|sql|query|create index|(group|order) by|promise all|set interval|while true|read file sync)\b/
};
var SCRIPT = /\.([cm]?[jt]s|py|rb|sh|bash|ps1)$/i;
var MOST_SCANNED = 4e5;
var CONTRACT = /\.(proto|graphql|thrift|prisma)$|(^|\/)(openapi|swagger|schema)\.\w+$/i;
var WIDE = { files: 6, folders: 3 };
var wordsOf2 = (text4) => text4.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z0-9\n]+/g, " ");
var kindOf = (path) => KINDS2.find(([, rule]) => rule.test(path))?.[0] ?? "code";
function ownTags(change) {
  const kinds = pathsOf(change).map(kindOf);
  if (change.isBinary) return ["binary"];
  if (kinds.includes("agent-config") && SCRIPT.test(change.path)) kinds.push("code");
  if (!kinds.some((kind) => kind === "code" || kind === "config")) return kinds;
  const edited = change.patch.slice(0, MOST_SCANNED).split("\n").filter((line) => /^[+-]/.test(line));
  const words = wordsOf2([change.path, ...edited].join("\n"));
  return [...kinds, ...Object.keys(TOPICS).filter((topic) => TOPICS[topic]?.test(words))];
}
function isStructural({ path, from, status }, isWide) {
  const hasMoved = from !== void 0 && posix14.dirname(from) !== posix14.dirname(path);
  const isContract = status !== "added" && CONTRACT.test(path);
  return isContract || kindOf(path) === "code" && (hasMoved || isWide);
}
async function tagChanges(changes) {
  const code = changes.filter(({ path, isBinary }) => !isBinary && kindOf(path) === "code");
  const folders = new Set(code.map(({ path }) => posix14.dirname(path)));
  const isWide = code.length >= WIDE.files && folders.size >= WIDE.folders;
  const tagged = [];
  for (const change of changes) {
    await setImmediate2();
    const structure = isStructural(change, isWide) ? ["architecture"] : [];
    tagged.push({ ...change, tags: [.../* @__PURE__ */ new Set([...ownTags(change), ...structure])] });
  }
  return tagged;
}

// lib/review/deep/definitions.ts
var STANDALONE = "standalone";
var LEAD = "lead";
var EFFORTS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];
var word2 = (schema) => z18.string().trim().toLowerCase().pipe(schema);
var text2 = z18.string().trim().min(1, "it must not be empty");
var sharedFields2 = {
  best_for: text2,
  reasoning: word2(z18.enum(["flagship", "workhorse"])),
  effort: word2(z18.enum(EFFORTS)).optional(),
  tools: z18.preprocess(
    (value) => typeof value === "string" ? value.split(",") : value,
    z18.array(word2(z18.enum(["read", "grep", "glob", "bash"]))).refine((tools) => tools.includes("read"), "it must include Read")
  )
};
var builtInSchema = z18.strictObject({ ...sharedFields2, tags: z18.array(z18.string()) });
function loadBuiltIns(promptsDirectory) {
  const directory = join47(promptsDirectory, "reviewers");
  const load2 = (name2) => {
    const { fields, body } = readDocument(readFileSync14(join47(directory, `${name2}.md`)));
    return { ...fields.read(builtInSchema), name: name2, body };
  };
  const names3 = readdirSync10(directory).filter(isMarkdown).map((file) => basename8(file, ".md"));
  return { reviewers: names3.filter((name2) => name2 !== LEAD).map(load2), lead: load2(LEAD) };
}
function parseProjectReviewer(stem, bytes, builtInNames) {
  const { fields, body } = readDocument(bytes);
  const isTrigger = (value) => value === "always" || value.startsWith("tag:") && KEBAB_CASE.test(value.slice(4));
  const schema = z18.strictObject({
    name: text2.regex(KEBAB_CASE, "it must be kebab-case").refine((name2) => name2 === keyOf(stem), "it must equal the file's name"),
    ...sharedFields2,
    value: text2,
    extends: word2(z18.enum([STANDALONE, ...builtInNames])),
    trigger: word2(z18.string().refine(isTrigger, "expected always or tag:<tag>"))
  }).refine((own2) => own2.extends !== STANDALONE || ![LEAD, ...builtInNames].includes(own2.name), {
    path: ["name"],
    message: "a built-in reviewer has that name"
  });
  const own = fields.read(schema);
  if (!body) throw new Error("it has no instructions below the frontmatter");
  return { ...own, body };
}

// lib/review/deep/findings.ts
var MOST_HIGHLIGHTS = 2;
var gap = (location, issue, source) => ({
  kind: "gap",
  location,
  issue,
  confidence: "high",
  sources: source ? [source] : []
});
function withFewHighlights(all, most) {
  const surplus = all.filter(({ kind }) => kind === "highlight").slice(most);
  return all.filter((finding2) => !surplus.includes(finding2));
}
function attribute({ reviewer, extensions }, findings) {
  return withFewHighlights(findings, 1).map(({ kind, location, issue, confidence }) => {
    const mark = /^\[([\w-]+(?: \(.*?\))?)\]:?/.exec(issue);
    const named2 = mark?.[1]?.toLowerCase();
    const extension = named2 && (extensions.find((label) => label.toLowerCase() === named2) ?? extensions.find((label) => label.startsWith(`${named2} (`)));
    return {
      kind: kind === "architecture" && reviewer !== "architecture" ? "non_blocking" : kind,
      location,
      issue: extension && issue.slice(mark?.[0].length).trim() || issue,
      confidence,
      sources: [extension ? `${reviewer} / ${extension}` : reviewer]
    };
  });
}
var mergedBy = ({ merges = [] }, reported) => merges.flatMap((number) => reported[number - 1] ?? []);
function problemWith(finding2, reported) {
  const { kind, merges = [], fix, reason } = finding2;
  const kinds = mergedBy(finding2, reported).map((merged) => merged.kind);
  const has = (wanted) => kinds.includes(wanted);
  if (kinds.length < merges.length) return `merges may hold only 1 to ${reported.length}`;
  if (kind === "highlight") {
    return kinds.some((each) => each !== "highlight") ? "a fault cannot become a highlight" : void 0;
  }
  if (kind === "architecture" && !has("architecture")) {
    return "only an architecture observation can stay one";
  }
  if (fix === void 0 || !reason) return "it needs fix and a reason";
  if (kind === "blocking" && !fix) return "a blocker must have fix true, or else another kind";
  return void 0;
}
function brokenRules(decided, reported) {
  const covered = new Set(decided.flatMap(({ merges = [] }) => merges));
  const lost = reported.flatMap(
    ({ kind }, index) => kind === "highlight" || covered.has(index + 1) ? [] : String(index + 1)
  );
  const highlights = decided.filter(({ kind }) => kind === "highlight").length;
  return [
    lost.length > 0 && `No entry merges finding ${listed(lost, 50)}; keep even those you reject.`,
    highlights > MOST_HIGHLIGHTS && `Keep at most ${MOST_HIGHLIGHTS} highlights.`,
    ...decided.map((finding2, index) => {
      const problem = problemWith(finding2, reported);
      return problem && `Entry ${index + 1}: ${problem}.`;
    })
  ].filter((rule) => typeof rule === "string");
}
function synthesise(reported, decided) {
  if (!decided || brokenRules(decided, reported).length > 0) {
    return withFewHighlights(reported, MOST_HIGHLIGHTS);
  }
  return decided.map((finding2) => {
    const merged = mergedBy(finding2, reported);
    const sources = [...new Set(merged.flatMap((each) => each.sources))];
    return {
      ...finding2,
      sources: sources.length > 0 ? sources : [LEAD],
      wasBlocking: finding2.kind !== "blocking" && merged.some(({ kind }) => kind === "blocking")
    };
  });
}

// lib/review/deep/memo.ts
import { z as z19 } from "zod";
var text3 = z19.string();
var texts = z19.array(text3);
var memoSchema = z19.object({
  target: z19.object({
    base: text3,
    head: text3,
    isUncommitted: z19.boolean(),
    range: z19.tuple([text3, text3]),
    nested: texts,
    pullRequest: z19.object({ url: text3, account: text3, isFork: z19.boolean() })
  }).partial(),
  key: text3.optional(),
  agenda: z19.object({
    tags: texts,
    seats: z19.array(
      z19.object({ name: text3, reviewer: text3, extensions: texts, share: z19.number() })
    ),
    coverage: texts,
    unseen: texts.optional(),
    gaps: z19.array(findingSchema.extend({ kind: z19.literal("gap"), sources: texts }))
  }).optional()
});
function memoOf(task) {
  const memo = stagesOf(task, "conduct").at(-1)?.evidence.memo;
  return memo ? memoSchema.parse(JSON.parse(memo)) : void 0;
}
function saveMemo(draft, ref, memo) {
  addEvidence(draft, ref, "conduct", () => ({ memo: JSON.stringify(memo) }));
}

// lib/review/deep/pin.ts
import { hash as hash8 } from "node:crypto";

// lib/review/deep/pull-request.ts
import { execFile as execFile2 } from "node:child_process";
import { promisify as promisify2 } from "node:util";
import { z as z20 } from "zod";
var NUMBER_OR_URL = /^#?(\d+)$|^(https:\/\/[^\s?#]+\/pull\/\d+)([/?#]\S*)?$/;
var TIMEOUT_MS = 6e4;
var NEEDS_AUTHENTICATION = 4;
var ACCOUNT_CHARACTERS = 6e3;
var viewSchema = z20.object({
  number: z20.int(),
  url: z20.string().regex(/\/pull\/\d+$/),
  title: z20.string(),
  body: z20.string(),
  baseRefName: z20.string(),
  headRefOid: z20.string().regex(/^[0-9a-f]+$/),
  isCrossRepository: z20.boolean()
});
function explain(error, pr) {
  const { code, stderr } = isRecord(error) ? error : {};
  const said = String(stderr ?? "").trim() || messageOf(error);
  if (code === "ENOENT") return "pr needs the GitHub CLI, gh, which is not on the PATH. Install it";
  if (code === NEEDS_AUTHENTICATION || said.includes("HTTP 401")) {
    return "gh is signed out. Ask the user to run gh auth login";
  }
  return `gh could not read pull request ${pr}: ${head(said, 400)}
Mend that`;
}
async function view(cwd, pr) {
  const args = ["pr", "view", pr, "--json", Object.keys(viewSchema.shape).join(",")];
  const env = { ...gitEnvironment(), GH_PROMPT_DISABLED: "1", CLICOLOR_FORCE: "0" };
  try {
    const options = { cwd, env, timeout: TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify2(execFile2)(programPath("gh"), args, options);
    return viewSchema.parse(JSON.parse(stdout));
  } catch (error) {
    const message = `${explain(error, pr)}, or give base and head instead.`;
    throw new Refusal("bad_argument", message, { cause: error });
  }
}
async function fetchPullRequest({ root, options }, pr) {
  const [, digits, address] = NUMBER_OR_URL.exec(pr) ?? [];
  const wanted = digits ?? address;
  if (!wanted) {
    throw new Refusal("bad_argument", `pr is ${quote(pr)}. Give a pull request's number or URL.`);
  }
  const { number, url, title, body, ...refs } = await view(root, wanted);
  const local = `refs/pulls/${refs.headRefOid}`;
  await git(
    [
      ...["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-recurse-submodules", "--"],
      url.replace(/\/pull\/\d+$/, ""),
      `+refs/heads/${refs.baseRefName}:${local}/base`,
      `+refs/pull/${number}/head:${local}/head`
    ],
    {
      ...options,
      env: { ...options.env, GIT_ALLOW_PROTOCOL: "https:ssh:file" },
      config: { "credential.helper": "!gh auth git-credential" }
    }
  );
  const [base, tip] = await Promise.all(
    ["base", "head"].map((end2) => commitOf(`${local}/${end2}`, options))
  );
  if (!base || tip !== refs.headRefOid) {
    throw new Refusal("wrong_state", `${url} changed while it was being fetched. Try again.`);
  }
  const account = head(lines(title, body), ACCOUNT_CHARACTERS);
  return { base, head: tip, pullRequest: { url, account, isFork: refs.isCrossRepository } };
}

// lib/review/deep/pin.ts
var DEFAULT_BRANCHES = [
  "refs/remotes/origin/HEAD",
  ...["remotes/origin", "heads"].flatMap(
    (place) => ["main", "master", "trunk"].map((name2) => `refs/${place}/${name2}`)
  )
];
var refuse3 = (message) => {
  throw new Refusal("bad_argument", message);
};
async function resolve12({ root }, argument, name2) {
  const isName = !new RegExp("^-|\\p{Cc}", "u").test(name2);
  const commit = isName && await commitOf(name2, { cwd: root }).catch(() => void 0);
  return commit || refuse3(
    `${argument} is ${quote(name2)}, which names no commit here. Give one branch, tag or commit id; a remote's branch is origin/<name>, once fetched.`
  );
}
async function defaultBranch({ root }) {
  for (const name2 of DEFAULT_BRANCHES) {
    const commit = await commitOf(name2, { cwd: root });
    if (commit) return commit;
  }
  const list2 = [
    "for-each-ref",
    "--count=2",
    "--format=%(objectname)",
    "refs/heads",
    "refs/remotes"
  ];
  const [only, another] = (await gitText(list2, { cwd: root })).split("\n");
  if (only && !another) return only;
  return refuse3("No default branch was found (origin/HEAD, main, master or trunk). Give base.");
}
var treeOfCommit = ({ options }, commit) => gitText(["rev-parse", `${commit}^{tree}`], options);
async function endsOf(shadow, { base, head: head2, pr }) {
  if (pr !== void 0) {
    if (base ?? head2) refuse3("pr has its own base and head. Give either pr, or base and head.");
    return fetchPullRequest(shadow, pr);
  }
  const tip = head2 ? await resolve12(shadow, "head", head2) : await commitOf("HEAD", { cwd: shadow.root }) ?? refuse3("This branch has no commit to compare with. Commit once, or give base and head.");
  return {
    base: await (base ? resolve12(shadow, "base", base) : defaultBranch(shadow)),
    head: tip,
    ...!head2 && await writeTree(shadow)
  };
}
async function pinRequest(shadow, request) {
  const { tree, ...ends2 } = await endsOf(shadow, request);
  const { base, head: head2 } = ends2;
  const fork = await gitText(["merge-base", base, head2], { ...shadow.options, tolerate: [1] }) || refuse3(
    `${base} and ${head2} share no history. Choose another base; in a shallow clone, run git fetch --unshallow first.`
  );
  const [before, committed] = await Promise.all([
    treeOfCommit(shadow, fork),
    treeOfCommit(shadow, head2)
  ]);
  const isUncommitted = tree !== void 0 && tree !== committed;
  if (before === (tree ?? committed)) {
    refuse3(
      `There is nothing to review: ${tree ? "the working tree" : head2} adds no change to ${base}. Give another base or head. A submodule's edits are reviewed from its own folder.`
    );
  }
  return { ...ends2, isUncommitted, range: [fork, isUncommitted ? tree : head2] };
}
async function pinTask(shadow, task, mark) {
  if (!shadow) return {};
  const head2 = await commitOf("HEAD", { cwd: shadow.root });
  const spans = unacceptedSpans(task);
  if (!spans[0]) return { base: task.access === "read" ? head2 : void 0, head: head2 };
  const { tree, commit: began } = readMark(spans[0].from);
  const commit = began && (await commitOf(began, { cwd: shadow.root }) ?? head2);
  if (!mark || spans.every(({ files }) => files.length === 0)) return { base: commit, head: head2 };
  const now = readMark(mark).tree;
  const isUncommitted = !head2 || now !== await treeOfCommit(shadow, head2);
  return { base: commit, head: head2, isUncommitted, range: [tree, now] };
}
function reportKey(root, { base, head: head2, range, nested = [] }, { requirements = "", tags = [] }) {
  const question = [root, base, head2, range, requirements, [...new Set(tags)].sort(), ...nested];
  return hash8("sha256", JSON.stringify(question));
}

// lib/review/deep/routing.ts
var seatLabel = ({ reviewer, extensions }) => [reviewer, ...extensions].join(" / ");
function setupFor(members, instructions, allowsShell) {
  const asked = new Set(members.flatMap(({ tools }) => tools));
  if (!allowsShell) asked.delete("bash");
  return {
    instructions,
    tools: [...asked],
    tier: members.some(({ reasoning }) => reasoning === "flagship") ? "flagship" : "workhorse",
    effort: EFFORTS.findLast((level) => members.some(({ effort }) => effort === level))
  };
}
var labelOf = ({ name: name2, folder }) => folder ? `${name2} (${folder.slice(0, -1)})` : name2;
function rulesOf(reviewer, all) {
  const { name: name2, folder, best_for, value, body } = reviewer;
  const nearer = all.filter(
    (other) => other.name === name2 && other.folder !== folder && other.folder.startsWith(folder)
  );
  const except = nearer.map((other) => other.folder).join(" ") || void 0;
  const attributes = { reviewer: labelOf(reviewer), under: folder || void 0, except };
  return envelope("brief", attributes, `Best for: ${best_for}
Value: ${value}

${body}`);
}
var EXTENSIONS = "The project adds the rules below: apply them too. Begin the issue of a finding that comes from one with its reviewer's name in square brackets.";
var ON_ITS_OWN = "Review only by the project's rules below.";
function assignmentsFor(routing, { changes }, share) {
  const { builtIns, project, allowsShell } = routing;
  const tagsOf = (some2) => [
    ...routing.tags,
    ...some2.flatMap(({ tags: tags2 }) => tags2)
  ];
  const inShare = new Set(changes);
  const triggered = project.filter(({ trigger, changes: all }) => {
    const own = all.filter((change) => inShare.has(change));
    if (own.length === 0 && changes.length > 0) return false;
    return trigger === "always" || tagsOf(own).includes(trigger.slice("tag:".length));
  });
  const suffix = routing.shares.length > 1 ? `.${share + 1}` : "";
  const tags = new Set(tagsOf(changes));
  const extended = builtIns.flatMap((builtIn) => {
    const extensions = triggered.filter((reviewer) => reviewer.extends === builtIn.name);
    if (extensions.length === 0 && ![builtIn.name, ...builtIn.tags].some((tag2) => tags.has(tag2)))
      return [];
    const added = extensions.map((reviewer) => rulesOf(reviewer, project));
    const instructions = [builtIn.body, ...added.length > 0 ? [EXTENSIONS, ...added] : []];
    return {
      name: builtIn.name + suffix,
      reviewer: builtIn.name,
      extensions: extensions.map(labelOf),
      share,
      setup: setupFor([builtIn, ...extensions], instructions.join("\n\n"), allowsShell)
    };
  });
  const alone = triggered.filter((reviewer) => reviewer.extends === STANDALONE).map((reviewer) => {
    const namesakes = project.filter(({ name: name2 }) => name2 === reviewer.name);
    const place = namesakes.length > 1 ? `:${namesakes.indexOf(reviewer) + 1}` : "";
    const instructions = `${ON_ITS_OWN}

${rulesOf(reviewer, project)}`;
    return {
      name: reviewer.name + place + suffix,
      reviewer: labelOf(reviewer),
      extensions: [],
      share,
      setup: setupFor([reviewer], instructions, allowsShell)
    };
  });
  return [...extended, ...alone];
}
var route = (routing) => routing.shares.flatMap((share, index) => assignmentsFor(routing, share, index));

// lib/review/deep/progress.ts
var TRANSIENT = [
  "model_error",
  "max_tokens",
  "stalled",
  "ambiguous",
  "disposed"
];
var ACCOUNT_FAULT = /\(HTTP 40[123]\)/;
var partsNamed = (name2, parts) => parts.filter(({ id: id2 }) => id2.slice(id2.lastIndexOf("#") + 1, id2.lastIndexOf("-")) === name2);
var finishedOf = (name2, parts) => partsNamed(name2, parts).find(({ status, findings }) => status === "done" && findings);
function hasSharedFault(parts) {
  const isFatal = ({ cause, reason = "" }) => cause === "over_budget" || cause === "model_error" && ACCOUNT_FAULT.test(reason);
  const isOutage = parts.length > 1 && parts.every(({ cause }) => cause === "model_error");
  return isOutage || parts.some(isFatal);
}
function isDue(name2, parts) {
  const [first, second] = partsNamed(name2, parts);
  return !first || !second && TRANSIENT.includes(first.cause) && !hasSharedFault(parts);
}
var submitted = ({ seats }, parts) => seats.flatMap((seat) => attribute(seat, finishedOf(seat.name, parts)?.findings ?? []));
var reportedTo = (agenda, parts) => submitted(agenda, parts).filter(({ kind }) => kind !== "gap");
var needsLead = (reported) => reported.some(({ kind }) => kind !== "highlight");
function nextStep2(agenda, parts) {
  const seats = agenda.seats.filter(({ name: name2 }) => isDue(name2, parts));
  if (seats.length > 0) return { kind: "review", seats };
  const reported = reportedTo(agenda, parts);
  const canLead = needsLead(reported) && reported.length <= LIMITS.findings && isDue(LEAD, parts);
  return canLead ? { kind: "lead", reported } : { kind: "finish" };
}
function failureOf(name2, parts) {
  const all = partsNamed(name2, parts);
  const last2 = all.at(-1);
  if (!last2) return "it was not started.";
  const tries = all.length > 1 ? `, after ${all.length} attempts` : "";
  return `${last2.cause ?? last2.status}${tries}. ${head(last2.reason ?? "", SHOWN.preview * 2)}`;
}
function conclude(agenda, parts) {
  const reported = reportedTo(agenda, parts);
  const lead = finishedOf(LEAD, parts);
  const isDivided = agenda.seats.some(({ share }) => share > 0);
  const labelOf2 = (seat) => seatLabel(seat) + (isDivided ? ` (share ${seat.share + 1})` : "");
  const finished = agenda.seats.filter(({ name: name2 }) => finishedOf(name2, parts));
  const gaps = agenda.seats.filter((seat) => !finished.includes(seat)).map(
    (seat) => gap(labelOf2(seat), `Did not finish: ${failureOf(seat.name, parts)}`, seat.reviewer)
  );
  if (needsLead(reported) && !lead) {
    const why = reported.length > LIMITS.findings ? `there are more than ${LIMITS.findings}.` : failureOf(LEAD, parts);
    gaps.push(gap(LEAD, `The findings are listed as reported, not rechecked: ${why}`, LEAD));
  }
  return {
    findings: [
      ...synthesise(reported, lead?.findings),
      ...agenda.gaps,
      ...submitted(agenda, parts).filter(({ kind }) => kind === "gap"),
      ...gaps
    ],
    finished: [...finished.map(labelOf2), ...lead ? [LEAD] : []],
    isCutShort: gaps.length > 0
  };
}

// lib/review/reading-order.ts
var GENERATED_HEADER = /@generated|\bgenerated\b.*\bdo not edit\b/i;
var isGenerated = ({ path, patch }) => LOCK_FILE.test(path) || GENERATED_PATH.test(path) || GENERATED_HEADER.test(patch.slice(0, 1e3));
var opaqueAmong = (changes) => changes.filter(({ isBinary, status }) => isBinary && status !== "deleted").map(({ path }) => path);
function inReadingOrder(changes, huge) {
  const rankOf = (change) => Number(isGenerated(change)) * 2 + Number(change.patch.length > huge);
  const ranked = Map.groupBy(changes, rankOf);
  return [0, 1, 2, 3].flatMap((rank) => ranked.get(rank) ?? []);
}
function* piecesOfPatch(patch, size) {
  const title = patch.slice(0, patch.indexOf("\n") + 1);
  for (let start = 0; start < patch.length; ) {
    const heading = start === 0 ? "" : `${title}(continued)
`;
    const { text: text4, next } = page(patch, start, size - heading.length);
    const piece = next !== void 0 && text4.slice(0, text4.lastIndexOf("\n") + 1) || text4;
    yield heading + piece;
    start += piece.length;
  }
}

// lib/review/pages.ts
var pieceSizeFor = (patch) => Buffer.byteLength(patch) - patch.length > SHOWN.diffPage / 3 ? SHOWN.diffPage / 3 : SHOWN.diffPage;
function pagesOf(changes) {
  const pages = [];
  for (const { path, patch } of changes) {
    for (const piece of piecesOfPatch(patch, pieceSizeFor(patch))) {
      const bytes = Buffer.byteLength(piece);
      const last2 = pages.at(-1);
      if (last2 && last2.bytes + bytes <= SHOWN.diffPage) {
        last2.text += piece;
        last2.bytes += bytes;
        last2.files.push(path);
      } else pages.push({ bytes, text: piece, files: [path] });
    }
  }
  return pages;
}
var read2 = async (shadow, workspace, spans) => inReadingOrder(await changesOf(shadow, workspace, spans), SHOWN.diffPage);
async function showDiff(shadow, workspace, spans) {
  const changes = await read2(shadow, workspace, spans);
  const pages = pagesOf(changes);
  const local = (files) => toWorkspace(shadow, workspace, [...new Set(files)]);
  return {
    paged: {
      spans,
      opaque: local(opaqueAmong(changes)),
      pages: pages.map(({ files }) => local(files))
    },
    files: local(changes.map(({ path }) => path)),
    opening: pages.slice(0, PAGES_IN_PACKET).map(({ text: text4 }) => text4).join("")
  };
}
async function pageOfDiff(shadow, workspace, { spans }, page2) {
  return pagesOf(await read2(shadow, workspace, spans))[page2 - 1]?.text ?? "";
}

// lib/store/reports.ts
import { z as z23 } from "zod";

// lib/store/damage/set-aside.ts
var MOST_NAMED = 5;
var PLACES = {
  head: "parents WHERE id = ?2",
  plan: "plans WHERE parent_id = ?1 AND id = ?2",
  task: "tasks WHERE parent_id = ?1 AND key = ?2",
  preview: "tasks WHERE parent_id = ?1 AND key = ?2",
  notice: "notices WHERE parent_id = ?1 AND id = ?2",
  lesson: "lessons WHERE id = ?2",
  report: "reports WHERE key = ?2"
};
var nameOf3 = ({ kind, key }) => kind === "head" ? "the session's own record" : `${kind} ${quote(key)}`;
function setAside(db, parentId, flaw) {
  const row2 = flaw.kind === "archive line" ? { line: flaw.line } : db.get(`SELECT * FROM ${PLACES[flaw.kind]}`, parentId, flaw.key);
  const copy = db.get(
    `INSERT INTO set_aside (at, parent_id, kind, key, problem, row) VALUES (?, ?, ?, ?, ?, ?)
     RETURNING id`,
    ...[Date.now(), parentId, flaw.kind, flaw.key, flaw.problem, JSON.stringify(row2 ?? null)]
  );
  return copy?.id ?? 0;
}
function removeRow(db, parentId, { kind, key }) {
  db.run(`DELETE FROM ${PLACES[kind]}`, parentId, key);
}
function setAsideAndRemove(db, flaw, parentId = null) {
  db.transaction(() => {
    setAside(db, parentId, flaw);
    removeRow(db, parentId, flaw);
  });
  warnOfFlaws(db, db.warnings, parentId);
}
var settle = (db, parentId, key) => db.run(
  `UPDATE set_aside SET is_settled = 1
     WHERE parent_id = ? AND kind = 'task' AND key = ? AND NOT is_settled`,
  ...[parentId, key]
) > 0;
var unsettled = (db, parentId) => db.all(
  `SELECT kind, key, problem FROM set_aside
     WHERE parent_id IS ?1 AND NOT is_settled AND kind != 'preview'
       AND (?1 IS NULL OR EXISTS (SELECT 1 FROM parents WHERE id = ?1)) ORDER BY id`,
  parentId
);
function warnOfFlaws(db, warnings, parentId, inPlace = () => []) {
  const current = () => [...unsettled(db, parentId), ...inPlace()];
  const named2 = current().map((flaw) => `${nameOf3(flaw)} (${flaw.problem})`);
  if (named2.length === 0) return;
  warnings.raise(
    `set aside: ${parentId}`,
    `Could not be read${parentId ? ` in session ${parentId}` : ""}, and set aside: ${listed(named2, MOST_NAMED)}. The table set_aside in ${db.path} keeps each row whole. To clear this warning, dismiss a task that it names, or delete the row from that table.`,
    () => current().length > 0
  );
}
function warnOfAllFlaws(db, warnings) {
  const sql = "SELECT parent_id AS id FROM set_aside WHERE NOT is_settled";
  for (const id2 of new Set(db.all(sql).map((row2) => row2.id)))
    warnOfFlaws(db, warnings, id2);
}

// lib/store/rows.ts
import { z as z22 } from "zod";

// lib/contract/views.ts
import { z as z21 } from "zod";
var runTimesSchema = z21.object({
  startedAt: z21.number(),
  endedAt: z21.number().optional(),
  ending: z21.enum(RUN_ENDINGS).optional()
});
var endedPreviewSchema = z21.object({
  id: taskIdSchema,
  kind: z21.enum(TASK_KINDS),
  agent: z21.string(),
  access: z21.enum(ACCESSES),
  status: z21.enum(STATUSES),
  cause: z21.enum(CAUSES).optional(),
  reason: z21.string().optional(),
  childId: childIdSchema.optional(),
  model: z21.string().optional(),
  owner: taskIdSchema.optional(),
  priority: z21.enum(PRIORITIES),
  after: z21.array(taskIdSchema),
  review: z21.enum(REVIEW_MODES),
  verdict: z21.enum(VERDICTS).optional(),
  /** What was verified, or `unverified`. */
  gates: z21.string().optional(),
  /** For a task of a group: the group, and the task's item. */
  group: taskIdSchema.optional(),
  item: z21.string().optional(),
  /** For a group: how many tasks it has, and how many have ended each way. */
  progress: z21.object({ size: z21.number(), done: z21.number(), failed: z21.number(), cancelled: z21.number() }).optional(),
  /** It starts only once the user has approved it. */
  needsApproval: z21.boolean().optional(),
  /** For a writer: how well its check shows that its change is right. */
  proof: z21.enum(PROOFS).optional(),
  /** It works in a checkout: its own, or that of the task that it is a part of. */
  isolated: z21.boolean().default(false),
  /** Some change of its own is in the user's tree, and can be undone. */
  landed: z21.boolean().optional(),
  /** The branch that it works on in place of the user's files, and its latest commit there. */
  branch: z21.string().optional(),
  commit: z21.string().optional(),
  /** Its change had landed, and the user has since taken it out of their files by hand. */
  discarded: z21.boolean().optional(),
  /** Its change was taken back. Its status is then `cancelled`. */
  undone: z21.boolean().optional(),
  createdAt: z21.number(),
  endedAt: z21.number().optional(),
  usage: usageSchema,
  prompt: z21.string(),
  result: z21.string().optional(),
  runs: z21.array(runTimesSchema),
  /** The plan in which it was last set going. */
  plan: z21.string().optional(),
  /** Its gates sent an earlier round back. */
  caught: z21.boolean().optional(),
  /** It was `refused` for changing files that are protected, or outside its `writes`. */
  strays: z21.boolean().optional(),
  /** It failed, and was then given up. */
  dismissed: z21.boolean().optional(),
  /** How far its latest work has come, if it has any stage besides `work`. */
  steps: z21.array(z21.object({ kind: z21.enum(STEPS), state: z21.enum(STEP_STATES) })).optional(),
  /** When its checks, proofs and landings ran. */
  gateRuns: z21.array(
    z21.object({
      kind: z21.enum(STEPS),
      startedAt: z21.number(),
      endedAt: z21.number().optional(),
      outcome: z21.string().optional()
    })
  ).optional(),
  /** When the user wrote to it. */
  messagedAt: z21.array(z21.number()).optional()
});

// lib/core/invariants.ts
var passedItsGates = (attempt, kinds) => kinds.every((kind) => !ruleOf({ kind }).rejectsAs || hasPassed(attempt, kind));
var OF_A_TASK = {
  "an open task is in exactly one stage, and a finished task in none": (task) => task.attempts.every(
    ({ stages }) => stages.every(
      (stage) => stage.outcome === void 0 === (isOpen(task) && stage === stageOf(task))
    )
  ),
  "a done task has a standing attempt": ({ outcome, standing }) => outcome?.status !== "done" || standing !== void 0,
  "the standing attempt passed every gate after its last run": (task) => {
    if (task.standing === void 0) return true;
    const attempt = task.attempts[task.standing];
    return attempt !== void 0 && passedItsGates(
      attempt,
      stagesDue(task, attempt).filter((kind) => sinceWork(attempt, kind))
    );
  },
  "a task has a cause if, and only if, it failed": ({ outcome }) => outcome?.status === "failed" === (outcome?.cause !== void 0),
  "a finished task holds no claim and no help request": (task) => isOpen(task) || !(attemptOf(task).claimed || task.help),
  "only a writer in place holds a claim": (task) => !attemptOf(task).claimed || writesInPlace(task),
  "a task that waits for help is not under way": (task) => !(task.help?.isAwaited && isUnderWay(task))
};
var ON_A_BOARD = {
  "an open task's plan is open": (task, { plans }) => !isOpen(task) || plans.has(task.plan),
  "an open part's owner is open": (task, board) => !isOpen(task) || !task.owner || openTask(board, task.owner) !== void 0,
  // A group's task can still help another, or be sent back after the group was cancelled.
  "a finished task has no open part": (task, board) => isOpen(task) || !!task.fanOut || openParts(board, task).length === 0
};
var TASK_RULES = Object.entries(OF_A_TASK);
var ALL_RULES = Object.entries({ ...OF_A_TASK, ...ON_A_BOARD });
var brokenInvariant = (task) => TASK_RULES.find(([, holds]) => !holds(task))?.[0];
function requireInvariants({ after, tasks, events }) {
  const succeeded = new Set(
    events.flatMap(
      ({ event }) => event.type === "task_finished" && event.outcome === "done" && !event.restored ? event.id : []
    )
  );
  for (const task of tasks) {
    const skipsGate = succeeded.has(task.id) && !passedItsGates(resultAttemptOf(task), stagesDue(task, resultAttemptOf(task)));
    const broken = skipsGate ? "a task is done only once it has passed every gate that is due" : ALL_RULES.find(([, holds]) => !holds(task, after))?.[0];
    if (broken) {
      throw new Error(
        `The change to task ${task.id} was not stored, since it breaks the rule that ${broken}. This is a fault in dsh-sisyphus; please report it.`
      );
    }
  }
}

// lib/store/rows.ts
var Unreadable = class {
  problem;
  constructor(problem) {
    this.problem = problem;
  }
};
function firstIssueOf(error) {
  const path = error?.issues[0]?.path.join(".");
  return new Unreadable(path ? `its field ${quote(path)} is missing or wrong` : "it is no record");
}
function readerOf(schema) {
  let compiled;
  return (json) => {
    let value;
    try {
      value = JSON.parse(json ?? "");
    } catch {
      return new Unreadable("its JSON is cut short or malformed");
    }
    compiled ??= z22.compile(schema);
    if (z22.validate(compiled, value)) return value;
    return firstIssueOf(schema.safeParse(value).error);
  };
}
var readable2 = (value) => value instanceof Unreadable ? void 0 : value;
var agreeing = (value, agrees) => value instanceof Unreadable || agrees(value) ? value : new Unreadable("its JSON disagrees with the row's other columns");
var readHead = readerOf(headSchema);
var readPlan = readerOf(planSchema);
var readNotice = readerOf(noticeSchema);
var readPreview = readerOf(endedPreviewSchema);
var readTaskBody = readerOf(taskSchema);
function readTask({ key, ended, body }) {
  const task = agreeing(
    readTaskBody(body),
    (each) => keyOf(each.id) === key && isOpen(each) === (ended === null)
  );
  const broken = task instanceof Unreadable ? void 0 : brokenInvariant(task);
  return broken ? new Unreadable(`it breaks the rule that ${broken}`) : task;
}

// lib/store/reports.ts
var KEPT2 = { reports: 200, bytes: 2e7 };
var reportSchema = z23.object({
  text: z23.string(),
  verdict: z23.enum(VERDICTS),
  findings: z23.array(findingSchema)
});
var readReport = readerOf(reportSchema);
function storedReport(db, key) {
  const row2 = db.get("SELECT body FROM reports WHERE key = ?", key);
  const report2 = row2 && readReport(row2.body);
  if (!(report2 instanceof Unreadable)) return report2;
  setAsideAndRemove(db, { kind: "report", key, problem: report2.problem });
  return void 0;
}
function forgetReport(db, key) {
  db.run("DELETE FROM reports WHERE key = ?", key);
}
function storeReport(db, key, report2, now) {
  db.transaction(() => {
    db.run("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", key, now, JSON.stringify(report2));
    db.run(
      `DELETE FROM reports WHERE key IN (
         SELECT key FROM (
           SELECT key, row_number() OVER newest AS place, sum(octet_length(body)) OVER newest AS bytes
           FROM reports WINDOW newest AS (ORDER BY rowid DESC)
         ) WHERE place > ? OR bytes > ?
       )`,
      KEPT2.reports,
      KEPT2.bytes
    );
  });
}

// lib/app/review.ts
var MOST_RULES_SHOWN = 12;
function titleOf({ base, head: head2, pr }) {
  if (pr) return `Deep review of pull request ${pr}`;
  return `Deep review of ${head2 ?? "the working tree"} against ${base ?? "the default branch"}`;
}
function openReview(draft, origin, { request, memo, stored }) {
  const same = openTasks(draft.board).find((task) => memoOf(task)?.key === memo.key);
  if (same) return { id: same.id, how: "underWay" };
  const review = enqueue(draft, origin, {
    kind: "deep_review",
    agent: REVIEWER_ROLE,
    access: "read",
    priority: "normal",
    prompt: titleOf(request),
    request,
    after: [],
    gates: NO_GATES
  });
  saveMemo(draft, refOf(review), memo);
  if (stored) finishReview(draft, refOf(review), stored);
  return { id: review.id, how: stored ? "stored" : "started" };
}
async function reviewDeeply(call, request, known2 = {}) {
  const { workspace } = call.parent;
  if (request.requirements) requireText("requirements", request.requirements, LIMITS.prompt);
  await requireReviewers(call, "deep");
  const { shadow } = await call.repositories.open(workspace) ?? {};
  if (!shadow) {
    throw new Refusal(
      "bad_argument",
      `${workspace} is not in a git repository. Ask oracle to review the files instead.`
    );
  }
  const target = { ...await pinRequest(shadow, request), ...known2 };
  const key = reportKey(shadow.root, target, request);
  const stored = request.again ? void 0 : storedReport(call.ledger.db, key);
  return call.execute(
    (draft) => openReview(draft, call.origin, { request, stored, memo: { target, key } })
  );
}
function submitFindings(draft, id2, findings) {
  const task = draft.task(id2);
  const isLead = task.reviewer?.leads !== void 0;
  const review = isLead && task.owner ? draft.task(task.owner) : void 0;
  const agenda = review && memoOf(review)?.agenda;
  const broken = agenda ? brokenRules(findings, reportedTo(agenda, partsOf(draft, review))) : [];
  if (broken.length > 0) {
    const shown2 = broken.slice(0, MOST_RULES_SHOWN);
    throw new Refusal(
      "bad_argument",
      lines(...shown2, "Correct that, and submit the whole list again.")
    );
  }
  const { findings: earlier = [] } = attemptOf(task);
  const isNew = (finding2) => !earlier.some((other) => isDeepStrictEqual3(other, finding2));
  const all = isLead ? findings : [...earlier, ...findings.filter(isNew)];
  draft.emit({ type: "findings_submitted", id: id2, findings: all });
}
async function readDiff(call, page2) {
  const ref = ownStage(call);
  const { diff } = call.execute((draft) => draft.task(ref.id));
  const count = diff?.pages.length ?? 0;
  if (!diff || page2 > count)
    throw new Refusal("bad_argument", `The diff has ${count} page(s). Ask for one of them.`);
  const { workspace } = call.parent;
  const text4 = await pageOfDiff(
    (await requireRepository(call, workspace)).shadow,
    workspace,
    diff,
    page2
  );
  call.execute((draft) => {
    const reviewer = draft.taskAt(ref);
    if (reviewer && !hasConcluded(reviewer)) draft.emit({ type: "page_read", id: ref.id, page: page2 });
  });
  return lines(`Page ${page2} of ${count}:`, verbatim("diff", text4));
}

// lib/app/tools/review.ts
var finding = z24.strictObject({
  kind: oneOf(FINDING_KINDS),
  location: z24.string().trim().max(500).describe("path:line"),
  issue: z24.string().trim().min(1).max(4e3).describe("What is wrong, and the evidence"),
  confidence: oneOf(CONFIDENCES)
});
var decidedFinding = finding.extend({
  merges: z24.array(z24.int()).max(LIMITS.findings).describe("Numbers of the findings it stands for"),
  fix: optional(z24.boolean()).describe("Required, except for a highlight"),
  reason: optional(z24.string().trim().max(2e3)).describe(
    "Why to fix it or not; required with fix"
  )
});
var submission = (item) => z24.strictObject({ findings: z24.array(item).max(LIMITS.findings) });
var submitReviewTool = tool({
  name: "submit_review",
  description: "Hand in all your findings, or none if there are none. Ends your turn.",
  args: { lead: submission(decidedFinding), reviewer: submission(finding) },
  run(call, { findings }) {
    call.execute((draft) => submitFindings(draft, ownStage(call).id, findings));
    return { text: "Submitted.", taskId: call.ref?.id, endsTurn: true };
  }
});
var readDiffTool = tool({
  name: "read_diff",
  description: "Show one page of the diff under review.",
  args: { reviewer: z24.strictObject({ page: z24.int().min(1) }) },
  isFor: ({ diff }) => (diff?.pages.length ?? 0) > PAGES_IN_PACKET,
  run: async (call, { page: page2 }) => ({ text: await readDiff(call, page2), taskId: call.ref?.id })
});
var tag = z24.string().trim().toLowerCase().max(LIMITS.id).overwrite((name2) => name2.replace(/^tag:/, "").replace(/[\s_]+/g, "-"));
var OPENED = {
  started: "Its report arrives as a notice.",
  stored: "This was reviewed before, so the stored report follows; again reviews afresh.",
  underWay: "That same review is already under way."
};
var deepReview = tool({
  name: "deep_review",
  description: "Have independent reviewers examine a git change. One report arrives later. It fixes nothing.",
  args: {
    parent: z24.strictObject({
      base: optional(id).describe("Default: the default branch"),
      head: optional(id).describe("Default: the working tree"),
      pr: optional(id).describe("Pull request number or URL, instead"),
      requirements: optional(z24.string().trim()).describe(
        "What the user asked of the change; without it the review is incomplete"
      ),
      tags: optional(listOf(tag)).describe("Extra topics, such as security"),
      again: optional(z24.boolean()).describe("Ignore a stored report")
    })
  },
  async run(call, request) {
    const { id: taskId, how } = await reviewDeeply(call, request);
    return { text: `Accepted ${taskId}. ${OPENED[how]}`, taskId };
  }
});

// lib/app/tools/status.ts
import { z as z25 } from "zod";

// lib/core/model/catches.ts
function heldIn(stage) {
  if (isKind(stage, "work"))
    return stage.outcome === "strayed" ? [{ kind: "strayed", names: [] }] : [];
  if (isKind(stage, "check") && stage.outcome === "failed") {
    const { tests: tests2, command: command2 } = stage.evidence;
    return [
      { kind: "check", names: tests2?.broken.length ? tests2.broken : command2 ? [command2] : [] }
    ];
  }
  if (isKind(stage, "review") && stage.outcome === "blocked") {
    const blocking = stage.evidence.findings?.filter(({ kind }) => kind === "blocking") ?? [];
    return [
      { kind: "review", names: blocking.map(({ location, issue }) => `${location}: ${issue}`) }
    ];
  }
  if (!isKind(stage, "prove")) return [];
  const { proof, tests = [], gone, suspicions = [], mutants } = stage.evidence;
  const isSentBack = stage.outcome === "unproven" || stage.outcome === "unpinned";
  const all = [
    proof === "tests_changed" && { kind: proof, names: tests },
    gone && { kind: "gone", names: gone },
    isSentBack && { kind: "unproven", names: mutants?.survived.map(placeOf) ?? [] },
    ...[...Map.groupBy(suspicions, ({ kind }) => kind)].map(([kind, alike]) => ({
      kind,
      names: alike.map(placeOf)
    }))
  ];
  return all.filter((each) => !!each);
}
function catchesOf({ attempts }) {
  const stages = attempts.flatMap((attempt) => attempt.stages);
  const redone = stages.slice(
    0,
    Math.max(
      0,
      stages.findLastIndex(({ kind }) => kind === "work")
    )
  );
  return redone.flatMap((stage) => heldIn(stage).map((each) => ({ ...each, round: stage.round })));
}

// lib/core/text/holds.ts
var ADVICE = {
  room: "need.room",
  checked_out: "need.checkedOut",
  branch: "need.target",
  git: "need.target"
};
var holdLines = (held) => [...Map.groupBy(held, ({ hold }) => inEnglish(describeHold(hold))).values()].flatMap((tasks) => {
  const { hold } = tasks[0] ?? {};
  const ids = listed(tasks.map(({ id: id2 }) => id2));
  return hold ? say(ADVICE[hold.kind], { ids, reason: describeHold(hold) }) : [];
});
var holdsNotice = (held) => lines(
  "The user is shown this. Do not dispatch the work again.",
  envelope("changes", { state: "held" }, inEnglish(holdLines(held)))
);

// lib/contract/found-tests.ts
function foundLines({ commands, dropped }) {
  const kept2 = commands.filter((command2) => !dropped.some((each) => each.command === command2));
  return coded(
    kept2.length > 0 && say("state.found", { commands: kept2.join("; ") }),
    ...dropped.map(({ command: command2, reason }) => say("state.dropped", { command: command2, reason }))
  );
}

// lib/core/text/to-user.ts
var IDS_SHOWN = 10;
function some(ids) {
  const rest = ids.length - IDS_SHOWN;
  return ids.slice(0, IDS_SHOWN).join(", ") + (rest > 0 ? ` +${rest}` : "");
}
var brokenLine = (suspects = []) => say("need.broken", { suspects: some(suspects) || say("need.ownEdits") });
function needLine(view2, need) {
  if (need.kind === "held") return say("need.held", need);
  if (need.kind === "broken") return brokenLine(need.suspects);
  if (need.kind === "budget") return say("need.budget");
  if (need.kind === "settings") return say("need.settings");
  if (need.kind === "paused") return say(need.cause === "unpriced" ? "need.price" : "need.paused");
  if (need.kind !== "question") return void 0;
  const { content = "" } = view2.helpRequests.find(({ taskId }) => taskId === need.id) ?? {};
  const question = head(content.replace(/\s+/g, " ").trim(), SHOWN.preview);
  return say("need.question", { id: need.id, question });
}
function stateOf({ status, wait, landed, discarded, commit, proof, undone }) {
  if (undone) return "state.undone";
  if (wait?.kind === "held") return "state.held";
  if (status === "queued") return wait?.kind === "paused" ? "state.paused" : "state.queued";
  if (status === "checking" || status === "reviewing") return "state.running";
  if (status === "done" && commit) return "state.committed";
  if (status === "done" && discarded) return "state.discarded";
  if (status === "done" && landed) return proof === "proven" ? "state.proven" : "state.unproven";
  return `state.${status}`;
}
function statusForUser(view2, { finished, hasEarlier, isInFinalCheck, broken }) {
  const open2 = [...view2.active, ...view2.queue].filter(({ owner, group }) => !owner && !group);
  const byState = Map.groupBy([...open2, ...finished], stateOf);
  const unapproved = view2.needs.flatMap((need) => need.kind === "approval" ? need.id : []);
  const tokens = totalTokens(view2.usage);
  const { cost, unpriced, unmetered } = view2.usage;
  const byTask = [...open2, ...finished].map(({ id: id2, usage }) => ({ id: id2, count: totalTokens(usage) })).filter(({ count }) => count > 0).sort((a, b) => b.count - a.count).map(({ id: id2, count }) => `${id2} (${count.toLocaleString("en")})`);
  return coded(
    view2.needs.length === 0 && say(byState.size > 0 ? "need.none" : "state.none"),
    ...view2.needs.map((need) => needLine(view2, need)),
    holdLines(view2.needs.filter((need) => need.kind === "hold")),
    unapproved.length > 0 && say("need.approval", { ids: some(unapproved) }),
    ...[...byState].map(([code, tasks]) => {
      const ids = tasks.map(
        ({ id: id2, progress }) => progress ? `${id2} (${progress.done}/${progress.size})` : id2
      );
      return say(code, { ids: some(ids) });
    }),
    hasEarlier && say("state.earlier"),
    isInFinalCheck && say("state.finalCheck"),
    broken.length > 0 && say("state.broken", { ids: some(broken) }),
    view2.isStale && !isInFinalCheck && say("state.stale"),
    view2.foundTests && foundLines(view2.foundTests),
    tokens > 0 && say("state.usage", {
      tokens: tokens.toLocaleString("en"),
      seconds: Math.round(view2.usage.seconds)
    }),
    cost > 0 && say("state.cost", { amount: `${unpriced || unmetered ? "\u2265 " : ""}$${amount(cost)}` }),
    byTask.length > 0 && say("state.byTask", { tasks: some(byTask) }),
    !!unmetered && say("state.unmetered", { count: unmetered })
  );
}

// lib/core/needs.ts
var PAUSES = {
  failures: "The queue is paused, because several tasks failed in a row.",
  unpriced: "The queue is paused, because a cost budget applies and a model has no price."
};
var isUsers = (board, plan) => isUnattended(plan) && !board.plans.get(plan)?.isAwaited;
var holdsOnUser = (board) => heldTasks(board).filter(({ hold }) => hold.kind !== "room" || !openTasks(board).some(holdsSlot));
function needsOf(board, rules, now) {
  const open2 = openTasks(board);
  const { paused, awaitsBudget } = board.head;
  const isMoving = isBusy(board, rules, now);
  const needs = open2.flatMap((task) => {
    const help = unansweredHelp(task);
    return help && (help.intent === "ask_user" || isUsers(board, task.plan) || !isMoving) ? { key: help.id, summary: `${task.id} asks: ${head(help.content, SHOWN.reason)}` } : [];
  });
  const unapproved = open2.filter((task) => task.needsApproval && !task.group).map(({ id: id2 }) => id2);
  if (open2.some((task) => task.needsApproval))
    needs.push({
      key: "approval",
      summary: `Waiting for your approval: ${listed(unapproved) || "a task of a group"}.`
    });
  const held = holdsOnUser(board);
  if (held.length > 0) needs.push({ key: "hold", summary: inEnglish(holdLines(held)) });
  const pressure = parentPressure(board, rules, now);
  if (pressure && shareOf(pressure) >= 1 && (open2.length > 0 || awaitsBudget))
    needs.push({ key: "budget", summary: `Work is held: ${describePressure(pressure)} is spent.` });
  if (rules.areBad && open2.length > 0)
    needs.push({ key: "settings", summary: MESSAGES["need.settings"] });
  if (paused && paused !== "user") needs.push({ key: paused, summary: PAUSES[paused] });
  if (isMoving) return needs;
  if (brokenInEarnest(board.head).length > 0 || board.head.brokenChecks)
    needs.push({ key: "broken", summary: inEnglish(brokenLine(board.head.suspects)) });
  if (paused) return needs;
  const failed = new Set(
    queue(board, rules, now).flatMap(([, wait]) => wait.kind === "held" ? [wait.id] : [])
  );
  return [
    ...needs,
    ...[...failed].map((id2) => ({
      key: `held ${id2}`,
      summary: `${id2} failed, and other tasks are held behind it.`
    }))
  ];
}
function asksUser(board, task) {
  const { help, plan } = task;
  if (!help || help.helperId || !(help.isAwaited || isAsking(task))) return false;
  return help.intent === "ask_user" || board.head.muted || isUsers(board, plan);
}
function heldCounts(board, queued) {
  const counts = /* @__PURE__ */ new Map();
  const groups = /* @__PURE__ */ new Set();
  for (const [task, wait] of queued) {
    if (wait.kind !== "held" || task.owner) continue;
    const group = openTask(board, task.group);
    const notBegun = group && !groups.has(group) ? itemsLeft(group) - openParts(board, group).length : 0;
    if (group) groups.add(group);
    counts.set(wait.id, (counts.get(wait.id) ?? 0) + 1 + notBegun);
  }
  return counts;
}
function holdOnGroup(board, queued, group) {
  if (!group.fanOut) return void 0;
  const held = queued.filter(([task, { kind }]) => task.group === group.id && kind === "held");
  return held.length === openParts(board, group).length ? held[0]?.[1] : void 0;
}
function needViews(board, rules, now, queued) {
  const open2 = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, awaitsBudget } = board.head;
  const needs = [
    ...open2.filter((task) => asksUser(board, task)).map(({ id: id2 }) => ({ kind: "question", id: id2 })),
    ...open2.filter(({ needsApproval: needsApproval2, group }) => needsApproval2 && !openTask(board, group)?.needsApproval).map(({ id: id2 }) => ({ kind: "approval", id: id2 })),
    ...holdsOnUser(board).map(({ id: id2, hold }) => ({ kind: "hold", id: id2, hold })),
    ...[...heldCounts(board, queued)].map(([id2, count]) => ({ kind: "held", id: id2, count }))
  ];
  if ((open2.length > 0 || awaitsBudget) && isParentSpent(board, rules, now))
    needs.push({ kind: "budget" });
  if (queued.some(([, { kind }]) => kind === "settings")) needs.push({ kind: "settings" });
  const { broken: ids = [], suspects = [] } = board.head;
  if (isTreeBroken(board.head)) needs.push({ kind: "broken", ids, suspects });
  if (paused) needs.push({ kind: "paused", cause: paused });
  return needs;
}

// lib/core/steps.ts
var isStep = (kind) => STEPS.some((step) => step === kind);
function stateOf2(task, stage) {
  if (!stage.outcome) return isUnderWay(task) ? "current" : "due";
  if (sequelOf(stage) === "next")
    return stage.kind === "prove" && proofOf(task) !== "proven" ? "inconclusive" : "passed";
  return statusOf(task) === "failed" && sequelOf(stage) !== "recheck" ? "failed" : "due";
}
function stepsOf(task) {
  const attempt = provedAttemptOf(task);
  const kinds = stagesDue(task, attempt).filter(isStep);
  if (kinds.length < 2 || task.outcome?.undone) return void 0;
  const worked = attempt.stages.findLastIndex(({ kind }) => kind === "work");
  const latest = attempt.stages.slice(Math.max(0, worked));
  return kinds.map((kind) => {
    if (kind === "check" && attempt.isBroken) return { kind, state: "failed" };
    const stage = latest.findLast((each) => each.kind === kind);
    if (stage) return { kind, state: stateOf2(task, stage) };
    return {
      kind,
      state: kind === "work" && latest[0]?.kind === firstGateOf(task) ? "passed" : "due"
    };
  });
}
function gateRunsOf({ attempts }, most) {
  const runs = attempts.flatMap(({ stages }) => stages).flatMap(
    ({ kind, startedAt, endedAt, outcome }) => isStep(kind) && kind !== "work" && !ruleOf({ kind }).delegates && startedAt !== void 0 ? { kind, startedAt, endedAt, outcome } : []
  );
  return runs.length > 0 ? runs.slice(-most) : void 0;
}

// lib/core/views.ts
var RUNS_IN_PREVIEW = 20;
var preview = (text4, size = SHOWN.preview) => text4 ? head(text4, size) : void 0;
function runTimes({ startedAt, endedAt, outcome, cause }) {
  const isOwn2 = outcome === "completed" || outcome === "asked" || outcome === "held";
  const ending = isOwn2 ? outcome : outcome && "cancelled";
  return { startedAt, endedAt, ending: cause ?? ending };
}
function previewOf(task, wait) {
  const { id: id2, kind, agent, access, owner, priority, after, createdAt, outcome } = task;
  const { childId, findings, verdict = findings && verdictOf(findings), change } = attemptOf(task);
  const strays = outcome?.cause === "refused" && change.strayed.length + (change.forbidden?.length ?? 0) > 0;
  const hasLanded = !outcome?.undone && !branchOf(task) && spansInTree(task).length > 0;
  return {
    id: id2,
    kind,
    agent,
    access,
    status: statusOf(task),
    stage: outcome ? void 0 : stageOf(task).kind,
    cause: outcome?.cause,
    wait,
    reason: wait ? describeWait(wait) : preview(outcome?.reason, SHOWN.reason),
    childId,
    model: modelOf(task),
    owner,
    priority,
    after,
    review: task.gates.review,
    verdict,
    gates: verification(task),
    group: task.group,
    item: task.item,
    progress: progressOf(task),
    needsApproval: isOpen(task) && task.needsApproval || void 0,
    proof: proofOf(task),
    isolated: holderOf(task) !== void 0,
    landed: hasLanded && !task.isDiscarded || void 0,
    discarded: hasLanded && task.isDiscarded || void 0,
    ...deliveryOf(task),
    undone: outcome?.undone,
    createdAt,
    endedAt: outcome?.at,
    usage: usageOf(task),
    prompt: head(task.prompt, SHOWN.preview),
    result: preview(resultOf(task)),
    runs: runsOf(task).slice(-RUNS_IN_PREVIEW).map(runTimes),
    plan: task.plan,
    caught: catchesOf(task).length > 0 || void 0,
    strays: strays || void 0,
    dismissed: task.isDismissed,
    steps: stepsOf(task),
    gateRuns: gateRunsOf(task, RUNS_IN_PREVIEW),
    messagedAt: task.messages?.map(({ at }) => at)
  };
}
var attemptViews = (task) => task.attempts.map((attempt, index) => ({
  isStanding: index === task.standing,
  childId: attempt.childId,
  model: modelOf({ ...task, attempts: [attempt] }),
  usage: attempt.usage,
  changed: attempt.change.files,
  report: attempt !== resultAttemptOf(task) && reportOf(attempt) || void 0,
  stages: attempt.stages.map(
    ({ number: _, evidence, idleSince: __, wasHeld: ___, ...summary }) => ({
      ...summary,
      ..."proof" in evidence && { proof: evidence.proof }
    })
  )
}));
function detailOf(task, wait) {
  const { plan, inPlaceBecause, prompt, writes, budget, parts, help, attempts } = task;
  const reason = !wait ? reasonOf(task) : isHold(wait) ? describeHold(wait) : describeWait(wait);
  const because2 = unprovenBecause(task);
  return {
    ...previewOf(task, wait),
    ...aftermathOf(task),
    ...testEvidenceOf(task),
    plan,
    setup: task.setup,
    prompt,
    writes,
    budget,
    parts,
    help: help && { ...help, isAwaited: void 0 },
    reason: inEnglish(reason) || void 0,
    result: resultOf(task) || void 0,
    attempts: attemptViews(task),
    runs: runsOf(task).map((run) => ({ ...runTimes(run), ...run.evidence })),
    check: task.gates.check,
    projectChecks: task.gates.projectChecks,
    midway: task.gates.midway,
    checks: checksOf(task),
    finalFailure: statusOf(task) === "done" ? resultAttemptOf(task).finalFailure : void 0,
    unprovenBecause: because2 && inEnglish(because2),
    testsChanged: changedTestsOf(task),
    catches: catchesOf(task),
    tries: task.tries,
    chosenModel: task.model?.model,
    items: task.fanOut?.items.map(({ item }) => item),
    ...task.needsApproval && {
      orders: task.inbox.filter(isOrder).map(({ text: text4 }) => text4),
      terms: termsOf(task)
    },
    reviews: reviewsOf(task),
    findings: attemptOf(task).findings,
    changed: filesOf(attempts, "files"),
    strayed: filesOf(attempts, "strayed"),
    spent: attemptOf(task).usage,
    rework: reworksOf(task),
    messages: task.messages ?? [],
    coded: {
      reason: reason ? coded(reason) : void 0,
      unprovenBecause: because2 ? coded(because2) : void 0,
      inPlaceBecause: inPlaceBecause && say(inPlaceBecause)
    }
  };
}
function helpViews(task) {
  if (!task.help) return [];
  const { id: id2, intent, content, askedAt, helperId, isAwaited: isAwaited2 } = task.help;
  const answered = !isAwaited2 && !isAsking(task);
  return [
    {
      id: id2,
      intent,
      askedAt,
      helperId,
      answered,
      content: head(content, SHOWN.reason),
      taskId: task.id,
      agent: task.agent,
      childId: attemptOf(task).childId
    }
  ];
}
function noteView(board, { delivered, ...note2 }) {
  if (!note2.to) return note2;
  if (delivered) return { ...note2, state: "delivered" };
  return { ...note2, state: openTask(board, note2.to) ? "pending" : "undelivered" };
}
function boardView(board, rules, now) {
  const open2 = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, muted, workspace, updatedAt, usage, notes: notes2, foundTests, isStale } = board.head;
  const queued = [...queue(board, rules, now)];
  return {
    plans: [...board.plans.values()],
    active: open2.filter((task) => statusOf(task) !== "queued").map((task) => previewOf(task, holdOnGroup(board, queued, task))),
    queue: queued.map(([task, wait]) => previewOf(task, wait)),
    helpRequests: open2.flatMap(helpViews),
    needs: needViews(board, rules, now, queued),
    undelivered: board.inbox.map(({ id: id2, at, text: text4 }) => ({
      id: id2,
      at,
      text: head(text4, SHOWN.preview)
    })),
    notes: notes2.map((note2) => noteView(board, note2)),
    paused,
    stopped: muted,
    workspace,
    foundTests,
    isStale,
    updatedAt,
    budget: parentBudget(board, rules),
    usage: totalUsage(usage),
    usageRows: usage
  };
}

// lib/core/text/status.ts
var MOST_ROWS = 50;
function describeUsage(usage) {
  const figure = usage.unpriced ? `at least ${amount(usage.cost)} (${usage.unpriced} tokens have no price)` : amount(usage.cost);
  const cost = usage.cost > 0 ? `, cost ${usage.unmetered && !usage.unpriced ? "at least " : ""}${figure}` : "";
  return `${describeTokens(usage)}, ${Math.round(usage.seconds)} s${cost}`;
}
function taskLine(task) {
  const detail = task.wait ? task.reason : task.cause ?? task.verdict ?? task.gates ?? (task.undone && "undone");
  const { size, done, failed } = task.progress ?? {};
  const progress = size ? `, ${done} of ${size} done, ${failed} failed` : "";
  const proof = task.proof && task.proof !== detail ? `, ${task.proof}` : "";
  const usage = totalTokens(task.usage) > 0 || task.usage.unmetered ? `; ${describeUsage(task.usage)}` : "";
  return `${task.id} (${task.agent}): ${task.status}${detail ? `, ${detail}` : ""}${proof}${progress}${usage}`;
}
function section(title, rows) {
  const rest = rows.length - MOST_ROWS;
  return rows.length > 0 && lines(`${title}:`, ...rows.slice(0, MOST_ROWS), rest > 0 && `\u2026 ${rest} more`);
}
function usageLines(view2) {
  if (view2.usageRows.length === 0) return [];
  const by = (field) => usageBy(view2.usageRows, field).map(([name2, usage]) => `${name2} ${describeUsage(usage)}`).join("; ");
  const limits = MEASURES.filter((measure) => view2.budget[measure] !== void 0).map(
    (measure) => `Budget: ${amount(measured(view2.usage, measure))} of ${view2.budget[measure]} ${measure}`
  );
  return [
    `Total: ${describeUsage(view2.usage)}`,
    `By role: ${by("role")}`,
    `By model: ${by("model")}`,
    ...limits
  ];
}
var helpLines = ({ helpRequests }) => helpRequests.map(
  (request) => envelope(
    "need_help",
    {
      id: request.id,
      intent: request.intent,
      child: request.childId,
      task: request.taskId,
      state: request.answered ? "answered" : request.helperId && `with ${request.helperId}`
    },
    head(request.content, SHOWN.preview)
  )
);
function overview(view2, history) {
  const hasTasks = view2.active.length + view2.queue.length + history.length > 0;
  return lines(
    !hasTasks && "No tasks yet.",
    view2.paused && "The queue is paused until the user resumes it.",
    section("Help requests", helpLines(view2)),
    section("Active", view2.active.map(taskLine)),
    section("Queued", view2.queue.filter(({ group }) => !group).map(taskLine)),
    section(
      "Latest finished",
      history.filter(({ group, status }) => !group || status === "failed").map(taskLine)
    ),
    section("Latest notes", view2.notes.slice(-10).map(noteEnvelope)),
    hasTasks && section("Usage", usageLines(view2))
  );
}
function taskStatus(task, wait, offset, withBrief = false) {
  const { length } = fullReport(task);
  if (offset > 0) {
    if (offset < length) return resultPage(task, offset, SHOWN.page);
    throw new Refusal(
      "bad_argument",
      `offset ${offset} is past the end of the result, which has ${length} characters.`
    );
  }
  const preview2 = previewOf(task, wait);
  const review = reviewsOf(task).at(-1);
  const findings = preview2.verdict ? void 0 : attemptOf(task).findings ?? review?.findings;
  const changed = filesOf(task.attempts, "files");
  return lines(
    taskLine(preview2),
    preview2.childId && `Child ${preview2.childId}, model ${preview2.model}, ${runsOf(task).length} run(s).`,
    withBrief && envelope("brief", { task: task.id }, head(task.prompt, SHOWN.reason)),
    task.help && helpEnvelope(task, task.help),
    task.outcome?.reason && errorEnvelope(task, task.outcome.reason),
    checkEnvelope(task),
    caveats(task),
    !!findings?.length && findingsEnvelope(review?.by ?? task.id, findings),
    changed.length > 0 && envelope("changes", { task: task.id }, listed(changed, 100)),
    length > 0 && resultPage(task, 0, SHOWN.page)
  );
}
function children(tasks) {
  const rows = tasks.filter((task) => task.childId).map(
    (task) => `${task.childId}: task ${task.id} (${task.agent}), ${task.status}, ${task.model}`
  );
  return section("Children, open ones first", rows) || "No children yet.";
}

// lib/core/text/restate.ts
var WITH_BRIEF = 50;
var LEAST_ROOM = 4e3;
var row = (task) => `${taskLine(task)} ${envelope("brief", {}, task.prompt.replace(/\s+/g, " "))}`;
var isOwn = ({ owner, group }) => !owner && !group;
function restatedToParent(view2, finished) {
  const open2 = [...view2.active, ...view2.queue].filter(isOwn);
  const ended = finished.filter(isOwn);
  const rest = open2.slice(WITH_BRIEF).map(({ id: id2 }) => id2);
  if (open2.length + ended.length === 0) return "";
  return lines(
    "Your conversation was compacted. You have dispatched these already; do not dispatch them again.",
    open2.length > 0 && "Open, and their results will come as notices:",
    ...open2.slice(0, WITH_BRIEF).map(row),
    rest.length > 0 && `Also open: ${listed(rest, LIMITS.singleTasks)}.`,
    view2.helpRequests.length > 0 && "Help requests:",
    ...helpLines(view2),
    ended.length > 0 && "The latest that ended; orchestration_status has their results:",
    ...ended.map(row)
  );
}
function restatedToChild(brief, told, room) {
  let left = Math.min(Math.max(room, LEAST_ROOM), SHOWN.restated);
  const fits = (text4) => {
    if (text4.length > left) return false;
    left -= text4.length;
    return true;
  };
  const [opening2 = "", ...later] = told;
  const kept2 = [...fits(opening2) ? [opening2] : [], ...later.toReversed().filter(fits).reverse()];
  return lines(
    "Your conversation was compacted. Keep the work that you have done. This is what you were told before, in order:",
    head(brief, SHOWN.restatedBrief),
    ...kept2,
    kept2.length < told.length && `(${told.length - kept2.length} long message(s) are not repeated.)`
  );
}

// lib/app/views/status.ts
var LATEST_CHILDREN = 50;
var LATEST_FAILURES = 500;
var overviewOf = (ledger, { board, rules, now }, latest) => overview(boardView(board, rules, now), ledger.history(board.parentId, { limit: latest }).tasks);
function overviewForUser(ledger, draft, limit3) {
  const { board, rules, now } = draft;
  const failures = ledger.history(board.parentId, { only: "failures", limit: LATEST_FAILURES });
  const latest = ledger.history(board.parentId, { only: "top", limit: limit3 });
  return statusForUser(boardView(board, rules, now), {
    finished: [...failures.tasks, ...latest.tasks.filter(({ status }) => status !== "failed")],
    hasEarlier: latest.next !== void 0,
    isInFinalCheck: plansInFinalCheck(board).length > 0,
    broken: board.head.broken ?? []
  });
}
function statusOfTask(draft, id2, offset, withBrief) {
  const { task, wait } = placementOf(draft, named(draft, id2));
  return { id: task.id, text: taskStatus(task, wait, offset, withBrief) };
}
function childrenOf(ledger, { board, rules, now }) {
  const { active, queue: queue2 } = boardView(board, rules, now);
  const { tasks } = ledger.history(board.parentId, { limit: LATEST_CHILDREN });
  return children([...active, ...queue2, ...tasks]);
}
var LATEST_RESTATED = 30;
function restate(ledger, draft) {
  const { board, rules, now } = draft;
  const { tasks } = ledger.history(board.parentId, { limit: LATEST_RESTATED });
  const text4 = restatedToParent(boardView(board, rules, now), tasks);
  withdraw(draft, void 0, topics.compaction);
  if (text4) post(draft, void 0, { text: text4, wake: "never", topic: topics.compaction });
}

// lib/app/tools/status.ts
var HISTORY_SHOWN = 20;
var statusArgs = z25.strictObject({
  id: optional(id).describe("One task in full"),
  offset: optional(z25.int().nonnegative()).describe("Where to go on in its result")
});
var orchestrationStatus = tool({
  name: "orchestration_status",
  description: "Show tasks, help requests and usage. Never poll with it.",
  args: { parent: statusArgs, worker: statusArgs },
  run: (call, args) => call.execute((draft) => {
    if (args.id === void 0) return { text: overviewOf(call.ledger, draft, HISTORY_SHOWN) };
    const { id: taskId, text: text4 } = statusOfTask(
      draft,
      args.id,
      args.offset ?? 0,
      call.ref !== void 0
    );
    return { text: text4, taskId };
  })
});
var listSubagents = tool({
  name: "list_subagents",
  description: "List your children with their ids and models.",
  args: { parent: z25.strictObject({}) },
  run: (call) => ({ text: call.execute((draft) => childrenOf(call.ledger, draft)) })
});

// lib/plans/tool.ts
import { z as z26 } from "zod";

// lib/plans/find.ts
import { existsSync as existsSync33, readdirSync as readdirSync11, readFileSync as readFileSync15, statSync as statSync14 } from "node:fs";
import { basename as basename9, extname as extname2, join as join48, resolve as resolve13 } from "node:path";

// lib/plans/plan-file.ts
var MOST_FAULTS_SHOWN = 10;
var badPlan = (source, faults) => new Refusal(
  "bad_argument",
  lines(
    `The plan ${source} is invalid, so nothing ran. Correct this:`,
    ...faults.slice(0, MOST_FAULTS_SHOWN),
    faults.length > MOST_FAULTS_SHOWN && `\u2026 and ${faults.length - MOST_FAULTS_SHOWN} more.`
  )
);
var unfenced = (text4) => text4.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2");
function parsePlan(text4, source) {
  try {
    const yaml = Yaml.parse(unfenced(text4));
    const { check, branch, tasks } = yaml.read(planFileSchema, { truthIsText: true });
    const placed = tasks.map(({ wait: _, ...task }, index) => ({
      ...task,
      ...branch && !task.branch && { branch },
      line: yaml.lineOf(["tasks", index]) ?? 1
    }));
    return { source, check, tasks: placed };
  } catch (error) {
    if (!(error instanceof Faults)) throw error;
    throw badPlan(
      source,
      error.all.map((fault) => `Line ${fault.line}: ${fault.text}.`)
    );
  }
}
var FENCED = /^[ \t]*(`{3,}|~{3,})[^\n]*\n([\s\S]*?)^[ \t]*\1[ \t]*$/gm;
var HAS_TASKS = /(^|[{,])\s*"?tasks"?\s*:/im;
function planIn(report2) {
  const text4 = report2.replace(/\r\n?/g, "\n");
  const blocks = [...text4.matchAll(FENCED)].map(([, , block = ""]) => block);
  return (blocks.length > 0 ? blocks : [text4]).findLast((block) => HAS_TASKS.test(block));
}

// lib/plans/find.ts
var EXTENSION = /\.(ya?ml|json)$/i;
var isFile = (path) => existsSync33(path) && statSync14(path).isFile();
function readPlanFile(path) {
  let text4;
  try {
    if (statSync14(path).size > LIMITS.planBytes)
      throw new Error(`it is over ${LIMITS.planBytes} bytes; use each or eachFile`);
    text4 = decodeText(readFileSync15(path));
  } catch (error) {
    throw badPlan(path, [`It cannot be read: ${messageOf(error)}.`]);
  }
  return parsePlan(text4, path);
}
function filesAmongPlans(workspace) {
  const project = projectFolderIn(workspace);
  const folder = project && join48(project, "plans");
  const files = folder && existsSync33(folder) ? readdirSync11(folder) : [];
  return files.filter((name2) => !isHidden(name2)).sort().map((name2) => join48(folder ?? "", name2));
}
var stemOf2 = (file) => basename9(file, extname2(file));
var isCalled = (file, name2) => [basename9(file), stemOf2(file)].map(keyOf).includes(keyOf(name2));
function planOfTask(task) {
  if (statusOf(task) !== "done")
    throw new Refusal(
      "wrong_state",
      `${quote(task.id)} is ${statusOf(task)}. Its plan can run once it is done.`
    );
  const text4 = planIn(resultOf(task));
  if (text4?.includes(CUT))
    throw new Refusal("bad_argument", say("no.cutPlan", { id: quote(task.id) }), {
      forModel: `A value that looks secret was cut from the plan of ${quote(task.id)}, so nothing ran. continue it, and ask for a plan that does without the value at ${CUT}.`
    });
  if (text4) return parsePlan(text4, `in the report of ${task.id}`);
  throw new Refusal("bad_argument", say("no.plan", { id: quote(task.id) }), {
    forModel: `The report of ${quote(task.id)} holds no plan. continue it, and ask for one as a YAML block that begins with "tasks:".`
  });
}
var savedPlanFile = (workspace, name2) => filesAmongPlans(workspace).find((file) => EXTENSION.test(file) && isCalled(file, name2));
function findPlan(call, name2) {
  const { workspace } = call.parent;
  const path = resolve13(workspace, name2);
  if (EXTENSION.test(name2) && isFile(path)) return readPlanFile(path);
  const files = filesAmongPlans(workspace);
  const saved = files.filter((file) => EXTENSION.test(file));
  const matching2 = saved.filter((file) => isCalled(file, name2));
  const task = call.execute((draft) => draft.find(name2));
  const meanings = [
    ...matching2,
    ...task && planIn(resultOf(task)) ? [`the report of ${task.id}`] : []
  ];
  if (meanings.length > 1)
    throw new Refusal(
      "bad_argument",
      `${quote(name2)} could be ${meanings.join(" or ")}. Give a file's path, or rename one.`
    );
  if (matching2[0]) return readPlanFile(matching2[0]);
  if (task) return planOfTask(task);
  if (isFile(path)) return readPlanFile(path);
  for (const file of [...files, `${path}.txt`].filter(isFile)) {
    const meant = meantName(basename9(file));
    if (meant && isCalled(meant, basename9(name2)))
      throw new Refusal("unknown_id", `${file} is not read. Rename it to ${meant}.`);
  }
  const known2 = saved.length > 0 ? `The saved plans are ${listed(saved.map(stemOf2))}.` : `Plans are saved in ${PROJECT_FOLDER}/plans/.`;
  throw new Refusal("unknown_id", `${quote(name2)} is no saved plan, file or task. ${known2}`);
}

// lib/plans/order.ts
var indexOf = (tasks) => new Map(
  tasks.flatMap((task) => task.id === void 0 ? [] : [[keyOf(task.id), task]])
);
var resolve14 = (byId, id2) => byId.get(keyOf(id2)) ?? byId.get(keyOf(id2).replace(/\/\d+$/, ""));
var isInPlan = (tasks) => {
  const byId = indexOf(tasks);
  return (id2) => resolve14(byId, id2) !== void 0;
};
function inOrder(tasks) {
  const byId = indexOf(tasks);
  const ordered = /* @__PURE__ */ new Set();
  const visit2 = (task, trail) => {
    if (ordered.has(task)) return void 0;
    if (trail.includes(task)) return [...trail.slice(trail.indexOf(task)), task];
    for (const id2 of task.after ?? []) {
      const upstream = resolve14(byId, id2);
      const cycle = upstream && visit2(upstream, [...trail, task]);
      if (cycle) return cycle;
    }
    ordered.add(task);
    return void 0;
  };
  for (const task of tasks) {
    const cycle = visit2(task, []);
    if (cycle) return { cycle };
  }
  return { ordered: [...ordered] };
}
function shareOfPlan(ordered, { index, count }) {
  const byId = indexOf(ordered);
  const inputsOf = (task) => (task.after ?? []).flatMap((id2) => resolve14(byId, id2) ?? []);
  const ancestors = /* @__PURE__ */ new Map();
  for (const task of ordered)
    ancestors.set(
      task,
      new Set(inputsOf(task).flatMap((input2) => [input2, ...ancestors.get(input2) ?? []]))
    );
  const above = (task) => [...ancestors.get(task) ?? []];
  const awaited = new Set(ordered.flatMap(inputsOf));
  const isDivided = (task) => !!task.fanOut && !awaited.has(task) && above(task).every(({ access, fanOut }) => access === "read" && !fanOut);
  let clusters = [];
  for (const last2 of ordered.filter((task) => !awaited.has(task) && !isDivided(task))) {
    const own = [...above(last2), last2];
    const { joined: joined2 = [], apart = [] } = Object.groupBy(
      clusters,
      (cluster) => own.some((task) => cluster.has(task)) ? "joined" : "apart"
    );
    clusters = [...apart, /* @__PURE__ */ new Set([...joined2.flatMap((cluster) => [...cluster]), ...own])];
  }
  const loads = Array.from({ length: count }, () => 0);
  const isOurs = (size) => {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest] = (loads[lightest] ?? 0) + size;
    return lightest === index - 1;
  };
  const sizeOf = (cluster) => [...cluster].reduce((sum, { fanOut }) => sum + (fanOut?.items.length ?? 1), 0);
  const kept2 = /* @__PURE__ */ new Map();
  for (const cluster of clusters.sort((a, b) => sizeOf(b) - sizeOf(a))) {
    if (isOurs(sizeOf(cluster))) for (const task of cluster) kept2.set(task, task);
  }
  for (const group of ordered.filter(isDivided)) {
    const items = group.fanOut?.items.filter(() => isOurs(1)) ?? [];
    if (items.length === 0) continue;
    for (const reader of above(group)) kept2.set(reader, reader);
    kept2.set(group, { ...group, fanOut: { ...group.fanOut, items } });
  }
  return ordered.flatMap((task) => kept2.get(task) ?? []);
}

// lib/plans/run.ts
var faultAt = ({ line, id: id2 }, problem) => `Line ${line}${id2 === void 0 ? "" : ` (${quote(id2)})`}: ${problem}`;
function faultsOfShape({ tasks }, isKnown) {
  const has = isInPlan(tasks);
  const firsts = new Map(tasks.toReversed().map((task) => [task.id && keyOf(task.id), task]));
  const faults = tasks.flatMap((task) => {
    const first = task.id === void 0 ? task : firsts.get(keyOf(task.id));
    return [
      ...first === task ? [] : [faultAt(task, `line ${first?.line} has that id too.`)],
      ...(task.after ?? []).filter((id2) => !has(id2) && !isKnown(id2)).map((id2) => faultAt(task, `after names ${quote(id2)}, which is no task.`))
    ];
  });
  const order = inOrder(tasks);
  if (!("cycle" in order)) return faults;
  const cycle = order.cycle.map(({ id: id2, line }) => `${quote(id2)} (line ${line})`).join(" is after ");
  return [...faults, `These wait for each other: ${cycle}.`];
}
async function admitAll(given, plan) {
  const call = withOneTarget(given);
  if (plan.tasks.length > LIMITS.singleTasks)
    throw badPlan(plan.source, [
      `It has ${plan.tasks.length} tasks; the limit is ${LIMITS.singleTasks}. Use each or eachFile.`
    ]);
  const faults = faultsOfShape(plan, (id2) => call.execute((draft) => draft.find(id2) !== void 0));
  const admitted = [];
  for (const task of plan.tasks) {
    await pace();
    try {
      admitted.push({ ...await admit(call, task, plan.check !== void 0), line: task.line });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "bad_config") throw error;
      faults.push(faultAt(task, error.message));
    }
  }
  if (faults.length > 0) throw badPlan(plan.source, faults);
  await admitCheck(call, plan.check);
  const order = inOrder(admitted);
  return "ordered" in order ? order.ordered : admitted;
}
function withFreeIds(draft, tasks) {
  const own = new Set(tasks.flatMap(({ id: id2 }) => id2 === void 0 ? [] : keyOf(id2)));
  let round = 1;
  const suffix = () => round > 1 ? `-${round}` : "";
  while (own.values().some((id2) => draft.find(id2 + suffix()))) round += 1;
  const renamed = (id2) => {
    if (own.has(keyOf(id2))) return id2.trim() + suffix();
    return id2.replace(
      /^(.+)(\/\d+)$/,
      (whole2, stem, number) => own.has(keyOf(stem)) ? stem + suffix() + number : whole2
    );
  };
  let unnamed = draft.board.head.taskCount;
  const freeId = () => {
    do
      unnamed += 1;
    while (own.has(`t${unnamed}`) || draft.find(`t${unnamed}`));
    return `t${unnamed}`;
  };
  return tasks.map((task) => ({
    ...task,
    id: task.id === void 0 ? freeId() : renamed(task.id),
    after: task.after.map(renamed)
  }));
}
async function startPlan(call, plan, shard) {
  call.settings.requireSound();
  const all = await admitAll(call, plan);
  return call.execute((draft) => {
    const origin = { ...call.origin, plan: `${call.origin.plan}/${draft.board.head.revision}` };
    const named2 = withFreeIds(draft, all);
    const tasks = shard ? shareOfPlan(named2, shard) : named2;
    if (tasks.length > 0) openPlan(draft, origin.plan, plan.check);
    const added = tasks.map(({ line, ...task }) => {
      try {
        return enqueue(draft, origin, task);
      } catch (error) {
        const isOfPlan = error instanceof Refusal && error.code !== "dispatch_limit" && error.code !== "over_budget";
        throw isOfPlan ? badPlan(plan.source, [faultAt({ line, id: task.id }, error.message)]) : error;
      }
    });
    const waits = waitsById(draft.board, draft.rules, draft.now);
    return {
      plan: origin.plan,
      placements: added.map((task) => ({ task, wait: waits.get(task.id) }))
    };
  });
}

// lib/plans/tool.ts
var runPlan = tool({
  name: "run_plan",
  description: "Run a whole plan.",
  args: {
    parent: z26.strictObject({
      plan: id.describe("Saved name, file, or the id of a task whose report holds it"),
      wait: optional(z26.boolean())
    })
  },
  async run(call, { plan, wait }) {
    const { placements } = await startPlan(call, findPlan(call, plan));
    const names3 = placements.map((placement) => placedName(placement, true));
    return accepted(call, listed(names3, 50), placements[0]?.task.id, wait);
  }
});

// lib/plans/tools.ts
var TOOLS = [
  goWork,
  runPlan,
  continueWork,
  forwardHelp,
  cancelWork,
  orchestrationStatus,
  listSubagents,
  deepReview,
  needHelp,
  note,
  readDiffTool,
  submitReviewTool
];

export {
  asParentId,
  asChildId,
  asTaskId,
  keyOf,
  OUTCOMES,
  STATUSES,
  CAUSES,
  PRIORITIES,
  ACCESSES,
  REVIEW_MODES,
  VERDICTS,
  RUN_ENDINGS,
  childOnRunner,
  sessionOfChild,
  inEnglish,
  coded,
  codesOf,
  say,
  Refusal,
  needsUser,
  wordsOfError,
  quote,
  messageOf,
  isRefusal,
  taskIdSchema,
  childIdSchema,
  budgetSchema,
  usageSchema,
  usageRowSchema,
  findingSchema,
  helpSchema,
  deepReviewRequestSchema,
  traitsOf,
  isJudgedOnTrees,
  NO_GATES,
  commandsOf,
  suiteOf,
  taskSpecSchema,
  branchOf,
  ruleOf,
  stageKindsOf,
  firstGateOf,
  NO_USAGE,
  addUsage,
  ORCHESTRATOR,
  totalTokens,
  describeTokens,
  priced,
  totalUsage,
  STOPPED,
  isKind,
  NO_CHANGE,
  newAttempt,
  attemptOf,
  stageOf,
  refOf,
  isOpen,
  isAt,
  isInQueuedStage,
  statusOf,
  isUnderWay,
  timedSince,
  secondsUncharged,
  stagesOf,
  runsOf,
  hasRun,
  usageOf,
  hasOrders,
  unansweredHelp,
  reportsToOwner,
  reworksOf,
  resolvingsOf,
  emptyBoard,
  openTasks,
  openTask,
  openParts,
  dependantsOf,
  lineage,
  needsJob,
  parentBudget,
  budgetFor,
  isParentSpent,
  amount,
  isParentOutOfTime,
  outOfTime,
  LIMITS,
  SHOWN,
  inScope,
  writesInPlace,
  hasClaim,
  isUsingTree,
  withNeighbour,
  resultAttemptOf,
  resultOf,
  filesOf,
  unacceptedSpans,
  spansInTree,
  allSpans,
  checksOf,
  reviewsOf,
  mergedWhileAtWork,
  aftermathOf,
  changeOf,
  gatesOf,
  sinceWork,
  commandsMet,
  isSuspect,
  nextStageOf,
  candidateOf,
  proofOf,
  unprovenBecause,
  passedOn,
  page,
  head,
  tail,
  lines,
  listed,
  ends,
  testEvidenceOf,
  envelope,
  verbatim,
  placeOf,
  describeTests,
  isRecord,
  posixWord,
  physicalPath,
  physical,
  slashedPath,
  withHome,
  usersCache,
  readingsOf2 as readingsOf,
  allWithin,
  isAllowed,
  isWithin,
  forgeVariables,
  hasForgeVariables,
  withdrawForgeVariables,
  isSecretName,
  literally,
  withoutSecretIn,
  absoluteFolders,
  placesOf,
  isProgram,
  programPath,
  inheritedEnvironment,
  withheldVariables,
  findTests,
  scriptIn,
  HOST_RUNNER,
  bindingSchema,
  projectSchema,
  layerSchema,
  isHidden,
  isMarkdown,
  misnamedMarkdown,
  misnamedSettings,
  RUNNER_SETTINGS,
  USUAL_TESTS,
  Invalid,
  validate,
  textOf,
  Yaml,
  DEFAULTS,
  layerIn,
  parseLayer,
  overlay,
  entryOf,
  decodeText,
  PROJECT_FOLDER,
  projectFolderOf,
  readProject,
  mayHaveMovedTree,
  isFinalCheckDue,
  plansInFinalCheck,
  heldTasks,
  waitsForUser,
  holderOf,
  isLanding,
  isInMergeQueue,
  checkoutNameOf,
  turnOf,
  queue,
  nextToStart,
  waitsById,
  advancing,
  isBusy,
  byFairShare,
  topics,
  post,
  withdraw,
  offer,
  confirm,
  isParentDue,
  noteDropped,
  REDIRECTION,
  simpleCommands,
  isOption,
  subcommandOf,
  deniedPattern,
  pace,
  pacedFlatMap,
  readable,
  toRaw,
  under,
  parentOf,
  hasCode,
  unlessUnreadable,
  textOfFile,
  entriesIn,
  entryAt,
  namesIn,
  signatureOf,
  changedAtIn,
  signatureAt,
  isRealFolder,
  fileAt,
  makeFolder,
  removeEmptyFolders,
  removeAll,
  blobId,
  namesAt,
  isFileOfSecrets,
  learnVariables,
  hasSecrets,
  hasRandomSecret,
  withoutItsSecrets,
  learnFolder,
  cutSecrets,
  requireWorkspace,
  requireRepository,
  protectedOf,
  hasCheckouts,
  bindWriter,
  admitCheck,
  writeWhole,
  streamWhole,
  contentsOf,
  writeIfChanged,
  untilAborted,
  launch,
  endIdleShells,
  NO_FILE,
  isOlder,
  hasConfigHooks,
  git,
  gitText,
  splitZ,
  commitOf,
  gitOnObjects,
  namesakesIn,
  ONCE_IGNORED,
  SUBMODULE,
  repositoryRoot,
  foldersAbove,
  openShadow,
  withoutHistory,
  withHistory,
  openRaw,
  folderAt,
  pathsFrom,
  isWhole,
  pathsInTree,
  addToIndex,
  writeFromIndex,
  setInIndex,
  touchedIn,
  updateIndex,
  treeOfIndex,
  copyIndex,
  withScratchIndex,
  ABSENT,
  LINK,
  asBefore,
  asAfter,
  differences,
  withEntries,
  partOfChange,
  exportTree,
  operationIn,
  operationAmong,
  operationWithin,
  signatureOfHead,
  positionOf,
  headOf,
  targetAt,
  switchedTo,
  stashedFiles,
  isOnTarget,
  openCall,
  callOf,
  withOneTarget,
  openUsersCall,
  configuredModels,
  findingsEnvelope,
  NO_TALLY,
  memberId,
  memberSpec,
  tallied,
  verification,
  hasOpenPoints,
  openPointsOf,
  memberOf,
  summarise,
  resultsOf,
  describeWait,
  charge,
  chargeParent,
  awaitBudget,
  settingsChanged,
  startUnlessQueued,
  setIdle,
  addEvidence,
  loseTurn,
  IMPORTED_PLAN,
  addTask,
  addPart,
  openAttempt,
  named,
  membersOf,
  RESUME_AFTER_RESTART,
  conflictsToResolve,
  installFailed,
  CHECKOUT_LOST,
  fail,
  cancelOne,
  amendedBrief,
  excerpt,
  reviewPacket,
  advanceRace,
  endStage,
  watchStage,
  REVIEWER_ROLE,
  verdictOf,
  lastReviewerOf,
  needsDiff,
  advanceReview,
  unknownProviders,
  IS_MISSING,
  IS_DENIED,
  IS_SIGNED_OUT,
  gistOf,
  complaintsIn,
  RUNNER,
  hasRun2,
  labelsOf,
  failedIn,
  skippedIn,
  countRun,
  firstNames,
  joined,
  flakyAmong,
  alwaysFailing,
  fixedBetween,
  isPassing,
  leafOf,
  goneBetween,
  NOTHING_RAN,
  isPass,
  isMachinesFault,
  readingsOf as readingsOf2,
  testsOf,
  hasFailure,
  complaintsOf,
  gistsOf,
  endingOf,
  following,
  inTurn,
  Turns,
  SharedTurn,
  markOf,
  readMark,
  treeOf,
  modeFor,
  isPlainMode,
  EMPTY_FOLDER,
  dependencyFolderOf,
  isInPackage,
  isPackageFolder,
  onDisk,
  isCache,
  listWithin,
  listIgnored,
  listOthers,
  isLog,
  UserTree,
  userFolder,
  namesOrNone,
  pruneSnapshots,
  activeEnvironment,
  sitePackagesOf,
  encryptedAmong,
  MOST_TEXT_MB,
  pathsOf,
  changesBetween,
  textsOf,
  storeBlob,
  SET_ASIDE,
  withChoices,
  filesWithMarkers,
  hunksOf,
  identity,
  commitTree,
  merge,
  changesNames,
  trackNames,
  relocate,
  staysInside,
  movedTarget,
  makeLink,
  copyEntry,
  nameOfHook,
  hasStandIn,
  listHooks,
  addHooks,
  removeStandIns,
  markStandInsUnread,
  standInsRead,
  PYTHON_FOLDER,
  PROBES_FOLDER,
  PIP_PROGRAMS,
  removeCompiled,
  BORROWED,
  CACHE_FOLDER,
  copyRefs,
  addHooksAndSettings,
  HELD_AS,
  setGitState,
  linkAllNeighbours,
  unlinkNeighbours,
  namedAmong,
  filesUnder,
  withNamed,
  withRulesOf,
  refOfBranch,
  tipOfBranch,
  isCheckedOut,
  moveBranch,
  rememberFiles,
  filesAt,
  atTarget,
  recentSubjects,
  startOfBranch,
  keepBoth,
  takeOut,
  mergeAndSettle,
  toWorkspace,
  fromWorkspace,
  filesBetween,
  filesWithin,
  changesOf,
  patchOf,
  treesOf,
  withoutSpan,
  withIncludes,
  andIncluded,
  FORGES,
  loginsFor,
  keyrings,
  settingsOf,
  settingsOfManager,
  learnLogins,
  openedBy,
  closedIn,
  loginsBut,
  placesOfLogin,
  placesOfAllLogins,
  mentionOf,
  stemOf,
  stampOf,
  variablesBut,
  secretsBut,
  filesMatching,
  matchesIn,
  namedByMaven,
  withoutUnusedOfMaven,
  crateOf,
  ownCratesIn,
  tableOf,
  dataIn,
  word,
  CONFIGS,
  cargo,
  go,
  VENVS,
  python2 as python,
  isLockFile,
  isManifest,
  isInFolder,
  projectsIn,
  mentionedByPackages,
  mentionedByFetched,
  searchFetched,
  installsFor,
  droppedPackages,
  updateCommand,
  relockOf,
  isMergedByLines,
  checksumsIn,
  storeEnvironment,
  readyStores,
  opening,
  startRun,
  hasConcluded,
  beforeRequest,
  endRun,
  onlyResolves,
  endWithoutChild,
  audienceOf,
  taskEditSchema,
  hasChecks,
  isTreeBroken,
  brokenInEarnest,
  watchesOtherThan,
  endFinalCheck,
  mustSee,
  isAboutImages,
  requireNoSecret,
  Entangled,
  requireNewName,
  commitOnto,
  makeBranch,
  bindBranch,
  isReservedId,
  placementOf,
  roleName,
  readRole,
  rolesIn,
  admit,
  enqueue,
  watchIgnored,
  andAbove,
  flush,
  InTheWay,
  stepsBetween,
  isSameFile,
  landedTasks,
  noteDiscarded,
  Labels,
  userAsksForCheck,
  userAccepts,
  termsOf,
  tell2 as tell,
  userReturned,
  userStoppedParent,
  userCancels,
  userStops,
  userContinues,
  userPauses,
  userResumes,
  userRaisesBudget,
  userApproves,
  undo,
  deleteNote,
  partsOf,
  finishReview,
  LOCK_FILE,
  tagChanges,
  LEAD,
  loadBuiltIns,
  parseProjectReviewer,
  gap,
  memoOf,
  saveMemo,
  pinTask,
  seatLabel,
  setupFor,
  route,
  nextStep2 as nextStep,
  conclude,
  opaqueAmong,
  inReadingOrder,
  piecesOfPatch,
  showDiff,
  nameOf3 as nameOf,
  setAside,
  removeRow,
  setAsideAndRemove,
  settle,
  warnOfFlaws,
  warnOfAllFlaws,
  requireInvariants,
  Unreadable,
  firstIssueOf,
  readerOf,
  readable2,
  agreeing,
  readHead,
  readPlan,
  readNotice,
  readPreview,
  readTask,
  forgetReport,
  storeReport,
  reviewDeeply,
  holdLines,
  holdsNotice,
  foundLines,
  needsOf,
  holdOnGroup,
  previewOf,
  detailOf,
  boardView,
  taskLine,
  restatedToChild,
  overviewOf,
  overviewForUser,
  restate,
  orchestrationStatus,
  readPlanFile,
  savedPlanFile,
  findPlan,
  startPlan,
  TOOLS
};
