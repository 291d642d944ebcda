/**
 * What the server says to the user, by code, so that the WebUI can say it in the user's language.
 * The code is read from the English: the ledger stores reasons as text, and the host carries
 * nothing else in a command's reply.
 */

/** The first that fits a line gives its code. Those with an agent's words in them come first. */
export const MESSAGES = {
  'need.question': 'Needs you: {id} asks: {question}',
  'need.approval': 'Needs you: approve {ids} with /sisyphus approve.',
  'need.held': 'Needs you: {id} failed, and holds back {count} task(s). Retry or dismiss it.',
  'need.budget': 'Needs you: the budget is spent. Raise it in the Orchestration tab.',
  'need.paused': 'Needs you: the queue is paused. Go on with /sisyphus resume.',
  'need.price': 'Needs you: a model has no price. Set it in Settings, under Sisyphus.',
  'need.target':
    'Needs you: {ids}: {reason}. It goes on by itself then; /sisyphus land ID lands it where you are.',
  'need.room': '{ids}: {reason}. It goes on by itself then.',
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
  'why.checkNotRun': 'The check could not run: {problem}',
  'why.review': 'The review still blocks the work, after {rounds} round(s) of rework.',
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
  'unproven.broken': "its check fails on the plan's final tree",
  'unproven.inPlace': 'it had no checkout, so the check was not run without its change',
  'unproven.passes': 'the check passes without the change too',
  'unproven.unfinished': 'the check did not run to its end without the change',
  'unproven.oldTests': 'it edits tests, and the check did not run to its end with the old ones',
  'unproven.noChange': 'no file changed',
  'unproven.nothingLeft': 'nothing of its change is left',

  'hold.branch': 'waiting for the branch {wanted} to be checked out again, in place of {current}',
  'hold.git': 'waiting for git to finish ({operation})',
  'hold.room': 'waiting for {megabytes} MB of free disk space',
  'inPlace.noGit': 'the workspace is not in a git repository',
  'inPlace.off': 'isolation is off',

  'end.denied': '{ending}, denied by the {mode} sandbox',
  'end.exit': 'exit code {code}',
  'end.signal': 'signal {name}',
  'end.timeOut': 'a time-out after {seconds} s',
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
    '{id} is now unverified: its files may have changed since its gates passed. continue runs them again.',
  'did.stopCheck': 'The final check was stopped unfinished.',
  'did.stop': 'Nothing starts until you write to Sisyphus again.',
  'did.approve': 'Approved {ids}.',
  'did.approveNothing': 'Nothing is waiting for approval.',
  'did.undo': 'Undid {id}: its change to {count} file(s) is taken back.',
  'did.land': '{id} lands here, once it has passed its check on these files.',
  'did.landAmid': 'Git has not finished ({operation}). Aborting that erases the change.',
  'did.branch': 'Made the branch {name}, with {count} commit(s): {ids}.',
  'did.leaveOut': 'Left out, since they are in submodules: {files}.',
  'did.outdatePackages': 'To update the installed packages, run: {command}',
  'did.expose': 'Git no longer ignores {files}. Ignore them again before you commit.',
  'did.leaveOutIgnored': 'Left out, since git ignores them: {files}.',
  'did.runUnapproved':
    'Started {ids}. Writers wait for /sisyphus approve. Follow them in the Orchestration tab.',
  'did.run': 'Started {ids}. Follow them in the Orchestration tab.',
  'did.diffNothing': '{id} changed no file that git sees.',

  'no.word': 'Unknown word {word}. Use {hint}.',
  'no.usage': 'Use /sisyphus {usage}.',
  'no.task':
    'No task, child or open help request has the id {id}. orchestration_status lists the ids.',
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
  'no.branchName': 'The branch {name} exists. Choose another name.',
  'no.branchWork': 'No task of this session has landed a change.',
  'no.branchNews': 'No branch was made: there is nothing that HEAD lacks.',
  'no.branchBase':
    'No branch was made: the change of {id} builds on edits that HEAD lacks, in {files}. Commit your own edits there first, or commit by hand.',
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
  'no.save':
    'Not saved. Bad sisyphus settings in {file}: {problem}. Correct or remove that. Then save again.',

  'warn.settings': 'Bad sisyphus settings in {file}: {problem}. Correct or remove that.',
  'warn.role': '{file} was skipped: {problem}. No task starts as {role} until it is mended.',
  'warn.isolation':
    'The project settings of {workspace} say isolation: off, which is not applied. Only your own settings can switch it off.',
  'warn.setup': 'The project in {workspace} runs this setup command in each checkout: {command}',
  'warn.exposed':
    'Since {id} landed, git no longer ignores these files of yours: {files}. Ignore them again before you commit.',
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
}
export type Coded = readonly CodedLine[];

const PLACEHOLDER = /\{(\w+)\}/g;
/** Matching backtracks, so its time must not be up to whoever wrote a long line. */
const LONGEST_CODED = 2_000;

export const say = (code: MessageCode, values: Record<string, string | number> = {}): string =>
  MESSAGES[code].replace(PLACEHOLDER, (_, name: string) => String(values[name]));

const PATTERNS = (Object.keys(MESSAGES) as MessageCode[]).map((code) => {
  const literal = MESSAGES[code].replace(/[.()]/g, '\\$&');
  return { code, pattern: new RegExp(`^${literal.replace(PLACEHOLDER, '(?<$1>.+?)')}$`) };
});

function codedLine(text: string): CodedLine {
  for (const { code, pattern } of text.length > LONGEST_CODED ? [] : PATTERNS) {
    const match = pattern.exec(text);
    if (match) return { text, code, values: { ...match.groups } };
  }
  return { text };
}

export const coded = (message: string): Coded => message.split('\n').map(codedLine);
