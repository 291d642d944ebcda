/** What the server says to the user: a code and its values, which the WebUI words in the user's language. */

export const MESSAGES = {
  'need.question': 'Needs you: {id} asks: {question}',
  'need.approval': 'Needs you: approve {ids} with /sisyphus approve.',
  'need.held': 'Needs you: {id} failed, and holds back {count} task(s). Retry or dismiss it.',
  'need.budget': 'Needs you: the budget is spent. Raise it in the Orchestration tab.',
  'need.settings':
    'Needs you: your settings cannot be read. The Orchestration tab names the fault.',
  'need.paused': 'Needs you: the queue is paused. Go on with /sisyphus resume.',
  'need.price': 'Needs you: a model has no price. Set it in Settings, under Sisyphus.',
  'need.target':
    'Needs you: {ids}: {reason}. It goes on by itself then. In dsh, /sisyphus land ID lands it where you are.',
  'need.checkedOut': 'Needs you: {ids}: {reason}. It goes on by itself then.',
  'need.room': '{ids}: {reason}. It goes on by itself then.',
  'need.broken':
    'Needs you: your tree fails checks that had passed. Suspects: {suspects}. Mend it, undo, or accept it in the Orchestration tab.',
  'need.ownEdits': 'edits by hand',
  'need.none': 'Nothing needs you.',
  'state.none': 'No tasks yet.',
  'state.running': '{ids}: running.',
  'state.waiting': '{ids}: waiting for help.',
  'state.queued': '{ids}: queued.',
  'state.paused': '{ids}: queued, and the queue is paused.',
  'state.held': '{ids}: held behind a failure.',
  'state.failed': '{ids}: failed.',
  'state.cancelled': '{ids}: cancelled.',
  'state.done': '{ids}: done.',
  'state.proven': '{ids}: in your tree, and proven.',
  'state.unproven': '{ids}: in your tree, but not proven.',
  'state.discarded': '{ids}: done, but no longer in your tree.',
  'state.stale': 'These verdicts are older than your tree. /sisyphus check runs the checks again.',
  'state.found':
    "Every change must pass the project's tests: {commands}. The checks setting replaces that.",
  'state.dropped': '{command} judges nothing, since {reason}. Mend that, or set checks.',
  'state.committed': '{ids}: committed to a branch.',
  'state.earlier': 'Earlier tasks are in the Orchestration tab, under History.',
  'state.finalCheck': 'The final check is running.',
  'state.broken': 'Failing on the final tree: {ids}.',
  'state.usage': 'Used {tokens} tokens in {seconds} s of run time.',

  'why.cancelledByUser': 'Cancelled by the user.',
  'why.cancelledByParent': 'Cancelled by Sisyphus.',
  'why.undoneByUser': 'Undone by the user.',
  'why.undoneByParent': 'Undone by Sisyphus.',
  'why.check': 'The check `{command}` ended with {ending}, after {rounds} round(s) of rework.',
  'why.unproven': 'The change is not proven: {reason}, after {rounds} round(s) of rework.',
  'why.race': 'None of its {count} attempts passed. {reason}',
  'why.strayed': 'It changed files outside its writes, after {rounds} round(s) of rework.',
  'why.protected': 'It changed protected files, after {rounds} round(s) of rework.',
  'why.protectedInPlace': "Protected files changed while it worked in the user's tree: {files}.",
  'state.unmetered': 'The tokens of {count} run(s) are unknown, since their agents count none.',
  'state.undone': '{ids}: undone.',
  'state.byTask': 'Most tokens: {tasks}.',
  'state.cost': 'Cost: {amount}.',
  'why.givenConflict': 'It conflicts with what is there already, in {files}.',
  'why.ownCheck': 'The check `{command}` ended with {ending}.',
  'why.ownProtected': 'Sisyphus changed protected files without asking: {files}.',
  'why.hook': "The repository's {hook} hook refuses the commit, after {rounds} round(s) of rework.",
  'why.notCommitted': 'The change could not be committed to {branch}: {problem}',
  'why.checkNotRun': 'The check could not run: {problem}',
  'why.review': 'The review still blocks the work, after {rounds} round(s) of rework.',
  'why.reviewUnseen': 'The reviewer was not shown {files}, so it is no approval.',
  'why.reviewGaps': 'The review left gaps, so it is no approval.',
  'why.markers': 'Conflict markers are left in {files}, after {rounds} round(s) of rework.',
  'why.conflict':
    'The change conflicts with the workspace in {files}, after {rounds} rounds of resolving conflicts.',
  'why.notWritten': 'The change could not be written to the workspace: {problem}',
  'why.noCheckout': 'Its checkout could not be made. {problem}',
  'why.tokens': "Reached the task's tokens budget ({used} of {limit}).",
  'why.seconds': "Reached the task's seconds budget ({used} of {limit}).",
  'why.cost': "Reached the task's cost budget ({used} of {limit}).",
  'why.gateOutOfTime': '{reason} Its {stage} was stopped unfinished.',
  'why.noReport': 'The child ended its turn without a report: it either finished or gave up.',
  'why.callsAsText': 'The model kept writing its tool calls as plain text, which is no report.',
  'why.outputLimit': "The child's answer reached the model's output limit.",
  'why.lostRace': '{id} passed first.',
  'why.answered': 'The request was answered directly.',
  'why.stalled': 'The child was silent for {seconds} s (stallSeconds).',
  'why.hostStopped': 'The host or the plugin stopped while this child was at work.',
  'why.sessionClosed': "The parent's session was closed while this child was at work.",
  'why.userStopped': 'The user stopped the child.',
  'why.testsStopped': 'Tests no longer run, though none was edited: {tests}.',
  'why.unsearched':
    'It is too large to search for weakened tests and checks: {files}. Once you have read that, land it with --reviewed.',
  'why.unreviewed':
    'It removes or alters tests, singles out their inputs, or loosens a check: {files}. Once you have read that, land it with --reviewed.',
  'unproven.broken': "its check fails on the plan's final tree",
  'unproven.discarded': 'its change is no longer in your tree',
  'unproven.inPlace': 'it had no checkout, so the check was not run without its change',
  'unproven.passes': 'the check passes without the change too',
  'unproven.unfinished': 'the check did not run to its end without the change',
  'unproven.oldTests': 'it edits tests, and the check did not run to its end with the old ones',
  'unproven.noTest': 'the check ran no test',
  'unproven.noneFixed': 'no test fails without the change and passes with it',
  'unproven.skipped': 'the check skipped {count} of its new tests, and no other is fixed',
  'unproven.flaky': 'what failed without the change is flaky',
  'unproven.unrepeated': 'the tests that it fixed did not run when they were repeated',
  'unproven.idle': 'its new tests assert nothing',
  'unproven.comments': 'it changes only comments and layout',
  'unproven.unnoticed': 'the fixed tests noticed no fault planted in {count} changed line(s)',
  'unproven.noFault': 'no fault could be planted in its lines, to show that the tests check them',
  'unproven.unpinned': 'no test noticed a fault planted in {count} changed line(s)',
  'unproven.noChange': 'no file changed',
  'unproven.nothingLeft': 'nothing of its change is left',

  'hold.branch': 'waiting for the branch {wanted} to be checked out again, in place of {current}',
  'hold.git': 'waiting for git to finish ({operation})',
  'hold.checkedOut': 'waiting for you to leave the branch {branch}, which is checked out',
  'hold.room': 'waiting for {megabytes} MB of free disk space',
  'inPlace.noGit': 'the workspace is not in a git repository',
  'inPlace.off': 'isolation is off',

  'end.denied': '{ending}, denied by the {mode} sandbox',
  'end.exit': 'exit code {code}',
  'end.signal': 'signal {name}',
  'end.timeOut': 'a time-out after {seconds} s',
  'end.excused': 'only known or flaky tests failing',
  'end.tests': 'failed tests',
  'end.notRun': 'not run',

  'did.pause': 'Paused the queue.',
  'did.pauseAgain': 'The queue is already paused.',
  'did.resume': 'Resumed the queue.',
  'did.resumeAgain': 'The queue is not paused.',
  'did.cancel': 'Cancelled {ids}.',
  'did.cancelNothing': 'Nothing is open.',
  'did.restore': 'Done again, with the earlier result: {ids}.',
  'did.release': 'No longer helping, and still done: {ids}.',
  'did.lapse':
    '{id} is now unverified: its files may have changed since its gates passed. Send it back to run them again.',
  'did.send': 'Sent to {id}.',
  'did.budget': "The session's budget is now: {limits}.",
  'did.stopCheck': 'The final check was stopped unfinished.',
  'did.stop': 'Nothing starts until you write to Sisyphus again.',
  'did.approve': 'Approved {ids}.',
  'did.approveNothing': 'Nothing is waiting for approval.',
  'did.undo': 'Undid {id}: its change to {count} file(s) is taken back.',
  'did.undoUnnamed':
    'These had changed while a script ran: {files}. If you saved one yourself then, /sisyphus diff {id} still has your edit.',
  'did.undoBuiltOn': 'These are done, and build on it: {ids}.',
  'did.check':
    'The checks are running on your tree. The Orchestration tab and /sisyphus show the result.',
  'did.accept': 'Accepted. Those checks do not run again, and their tasks stay unproven.',
  'did.undoCommit': 'Undid {id}: its commit is off the branch {branch}.',
  'did.undoRevert': 'Undid {id}: a new commit on {branch} takes its change back.',
  'did.land': '{id} lands here, once it has passed its check on these files.',
  'did.landAmid': 'Git has not finished ({operation}). Aborting that erases the change.',
  'did.branch': 'Made the branch {name}, with {count} commit(s): {ids}.',
  'did.branchHow': 'To get onto it, and keep your files and what you have staged: {command}',
  'did.leaveOut': 'Left out, since they are in submodules: {files}.',
  'did.outdatePackages': 'To update the installed packages, run: {command}',
  'did.expose': 'Git no longer ignores {files}. Ignore them again before you commit.',
  'did.leaveOutIgnored': 'Left out, since git ignores them: {files}.',
  'did.runUnapproved':
    'Started {ids}. Writers wait for /sisyphus approve. Follow them in the Orchestration tab.',
  'did.run': 'Started {ids}. Follow them in the Orchestration tab.',
  'did.diffNothing': '{id} changed no file that git sees.',
  'did.approveChanged': 'Nothing was approved: what you saw has changed since. Read it again.',
  'did.runPaused': 'Queued {ids}. The queue is paused, so nothing starts until /sisyphus resume.',
  'did.runBranch': 'When it ends, what has landed becomes the branch {branch}.',
  'did.runReport': 'When it ends, its report goes to {report}.',
  'did.help':
    '/sisyphus: what needs you, and how the tasks stand\npause, resume, stop: work the queue\napprove: let the waiting writers start\nrun PLAN [--report FILE] [--branch NAME] [--shard I/N]: run a plan file\ndiff ID, undo ID: show or take back a change\ncheck: run the checks again on your tree\nland ID: land a waiting change where you are\nbranch NAME [ID…]: keep landed work as commits',

  'no.word': 'Unknown word {word}. Use {hint}.',
  'no.usage': 'Use /sisyphus {usage}.',
  'no.task': 'No task, child or open help request has the id {id}. /sisyphus lists the tasks.',
  'no.tasks': 'This session has no tasks yet.',
  'no.cancelled': '{id} was cancelled, and stays so. Ask Sisyphus for a new task.',
  'no.groupFailure': 'No task of {id} has failed. Open one of its tasks to write to that.',
  'no.cutCheck':
    'The check holds [secret], which stands where a secret was cut, so it would test something else. Write a check that does without that value. To match the mark itself, write \\[secret\\].',
  'no.cutPlan':
    'A value that looks secret was cut from the plan of {id}, so nothing ran. Send it back for a plan that does without the value, or save the plan as a file, fill in each [secret], and run that.',
  'no.plan':
    'The report of {id} holds no plan. Send it back, and ask for one as a YAML block that begins with "tasks:".',
  'no.preset': 'Use this in a session with the Sisyphus preset.',
  'no.session': 'The session is not open in this host. Open it, then try again.',
  'no.otherHost':
    'Another dsh process is running the tasks of session {id}. Use that one, or close it.',
  'no.git':
    'The workspace is not in a git repository, so no change is recorded. Run git init there for later tasks.',
  'no.workspace':
    'The workspace {workspace} is gone. If it was moved or renamed, move it back, or open a session in its new place.',
  'no.checkout':
    'No writer can work here, since {reason}. With isolation: off in your own settings, writers edit your files directly.',
  'no.notHeld': '{id} is not waiting for a branch or for git, so there is nothing to let through.',
  'no.checks': 'No task with a check has landed, so there is nothing to check.',
  'no.ownEdit': "{id} is Sisyphus's own edit, and has no child. Write to Sisyphus.",
  'no.branchName': 'The branch {name} exists. Choose another name.',
  'no.checkedOut':
    'The branch {branch} is checked out, and is never moved under its files. Leave it first, or name another.',
  'no.branchTask': '{id} has no change in your tree. /sisyphus lists those that have.',
  'no.branchHook':
    "No branch was made: the repository's {hook} hook refuses the commit of {id}. {output}",
  'no.branchWork': 'No task of this session has landed a change.',
  'no.branchNews': 'No branch was made: there is nothing that HEAD lacks.',
  'no.branchBase':
    'No branch was made: the change of {id} builds on edits that HEAD lacks, in {files}. Name the tasks that made those too, or commit your own edits there first.',
  'no.undoConflict':
    '{id} cannot be undone: later changes conflict with it in {files}. Nothing was changed. Undo the later task first, or edit by hand.',
  'no.undoBusy':
    '{id} cannot be undone while {other} works in the tree. Wait for it, or cancel it.',
  'no.undoAmid': '{id} cannot be undone until git has finished ({operation}). Nothing was changed.',
  'no.undoElsewhere':
    '{id} landed on {branch}, and its change is not in these files. Check that out, then undo it.',
  'no.undoStashed':
    'The change of {id} is not in these files, and may be in your stash. Apply or drop that, then undo it.',
  'no.undoAgain': '{id} has been undone already.',
  'no.undoNothing': '{id} has no recorded change in the workspace, so there is nothing to undo.',
  'no.edit': '{id} has started or ended, so it cannot be edited. Write to it, or cancel it.',
  'no.belowSettings': 'The limit in Settings is {limit}. Lower it there.',
  'no.limit': 'This has no limit to change. Set one in Settings.',
  'no.save': 'Not saved. {problem} Then save again.',

  'warn.settings': 'Bad sisyphus settings in {file}: {problem}. Correct or remove that.',
  'warn.role': '{file} was skipped: {problem}. No task starts as {role} until it is mended.',
  'warn.isolation':
    'The project settings of {workspace} say isolation: off, which is not applied. Only your own settings can switch it off.',
  'warn.setup': 'The project in {workspace} runs this setup command in each checkout: {command}',
  'warn.exposed':
    'Since {id} landed, git no longer ignores these files of yours: {files}. Ignore them again before you commit.',
  'warn.planted':
    'While {id} ran, its agent got new settings or instructions, which would apply to you too. They were renamed: {files}. If one is yours, take off its ending.',
  'warn.notify': 'The notify command failed: {problem}. Correct it in the Sisyphus settings.',
  'warn.budget': 'Session {id} has spent its budget, so its turn was ended.',
  'warn.loop': 'Session {id} kept repeating the same calls, so its turn was ended.',
  'warn.dispatches': 'Session {id} kept dispatching past maxDispatches, so its turn was ended.',
} as const;

export type MessageCode = keyof typeof MESSAGES;

/** One line of a message. Without a code, it is known in English only. */
export interface CodedLine {
  readonly text: string;
  readonly code?: MessageCode;
  readonly values?: Readonly<Record<string, string>>;
  /** Those of `values` that are messages themselves. */
  readonly parts?: Readonly<Record<string, Coded>>;
}

export type Coded = readonly CodedLine[];

/** A message, which has a code only where the WebUI has words for it. */
export type Words = string | Coded;

type NamesIn<Template> = Template extends `${string}{${infer Name}}${infer Rest}`
  ? Name | NamesIn<Rest>
  : never;
type Names<Code extends MessageCode> = NamesIn<(typeof MESSAGES)[Code]>;
type Values<Code extends MessageCode> = [Names<Code>] extends [never]
  ? []
  : [Readonly<Record<Names<Code>, Words | number>>];

export const inEnglish = (words: Words): string =>
  typeof words === 'string' ? words : words.map(({ text }) => text).join('\n');

/** The parts, one below the other. */
export const coded = (...parts: readonly (Words | false | undefined)[]): Coded =>
  parts.flatMap((part) =>
    !part ? [] : typeof part === 'string' ? part.split('\n').map((text) => ({ text })) : part,
  );

/** For storing beside the English. */
export const codesOf = (words: Words | undefined): Coded | undefined =>
  typeof words === 'string' ? undefined : words;

export function say<Code extends MessageCode>(code: Code, ...[all]: Values<Code>): Coded {
  const given: Readonly<Record<string, Words | number>> = all ?? {};
  const values: Record<string, string> = {};
  let parts: Record<string, Coded> | undefined;
  const text = MESSAGES[code].replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = given[name] ?? '';
    if (typeof value === 'object') parts = { ...parts, [name]: value };
    values[name] = typeof value === 'number' ? String(value) : inEnglish(value);
    return values[name];
  });
  return [{ text, code, values, ...(parts && { parts }) }];
}
