window.__ModuleLoader__.load({id:"dsh-sisyphus",factory(require){const module={exports:{}};
"use strict";var Wn=Object.defineProperty;var si=Object.getOwnPropertyDescriptor;var oi=Object.getOwnPropertyNames;var ri=Object.prototype.hasOwnProperty;var ii=(e,t)=>{for(var n in t)Wn(e,n,{get:t[n],enumerable:!0})},ai=(e,t,n,s)=>{if(t&&typeof t=="object"||typeof t=="function")for(let o of oi(t))!ri.call(e,o)&&o!==n&&Wn(e,o,{get:()=>t[o],enumerable:!(s=si(t,o))||s.enumerable});return e};var di=e=>ai(Wn({},"__esModule",{value:!0}),e);var nd={};ii(nd,{apply:()=>td});module.exports=di(nd);var Ct={"need.question":"Needs you: {id} asks: {question}","need.approval":"Needs you: approve {ids} with /sisyphus approve.","need.held":"Needs you: {id} failed, and holds back {count} task(s). Retry or dismiss it.","need.budget":"Needs you: the budget is spent. Raise it in the Orchestration tab.","need.settings":"Needs you: your settings cannot be read. The Orchestration tab names the fault.","need.paused":"Needs you: the queue is paused. Go on with /sisyphus resume.","need.price":"Needs you: a model has no price. Set it in Settings, under Sisyphus.","need.target":"Needs you: {ids}: {reason}. It goes on by itself then. In dsh, /sisyphus land ID lands it where you are.","need.checkedOut":"Needs you: {ids}: {reason}. It goes on by itself then.","need.room":"{ids}: {reason}. It goes on by itself then.","need.broken":"Needs you: your tree fails checks that had passed. Suspects: {suspects}. Mend it, undo, or accept it in the Orchestration tab.","need.ownEdits":"edits by hand","need.none":"Nothing needs you.","state.none":"No tasks yet.","state.running":"{ids}: running.","state.waiting":"{ids}: waiting for help.","state.queued":"{ids}: queued.","state.paused":"{ids}: queued, and the queue is paused.","state.held":"{ids}: held behind a failure.","state.failed":"{ids}: failed.","state.cancelled":"{ids}: cancelled.","state.done":"{ids}: done.","state.proven":"{ids}: in your tree, and proven.","state.unproven":"{ids}: in your tree, but not proven.","state.discarded":"{ids}: done, but no longer in your tree.","state.stale":"These verdicts are older than your tree. /sisyphus check runs the checks again.","state.found":"Every change must pass the project's tests: {commands}. The checks setting replaces that.","state.dropped":"{command} judges nothing, since {reason}. Mend that, or set checks.","state.committed":"{ids}: committed to a branch.","state.earlier":"Earlier tasks are in the Orchestration tab, under History.","state.finalCheck":"The final check is running.","state.broken":"Failing on the final tree: {ids}.","state.usage":"Used {tokens} tokens in {seconds} s of run time.","why.cancelledByUser":"Cancelled by the user.","why.cancelledByParent":"Cancelled by Sisyphus.","why.undoneByUser":"Undone by the user.","why.undoneByParent":"Undone by Sisyphus.","why.check":"The check `{command}` ended with {ending}, after {rounds} round(s) of rework.","why.unproven":"The change is not proven: {reason}, after {rounds} round(s) of rework.","why.race":"None of its {count} attempts passed. {reason}","why.strayed":"It changed files outside its writes, after {rounds} round(s) of rework.","why.protected":"It changed protected files, after {rounds} round(s) of rework.","why.protectedInPlace":"Protected files changed while it worked in the user's tree: {files}.","state.unmetered":"The tokens of {count} run(s) are unknown, since their agents count none.","state.undone":"{ids}: undone.","state.byTask":"Most tokens: {tasks}.","state.cost":"Cost: {amount}.","why.givenConflict":"It conflicts with what is there already, in {files}.","why.ownCheck":"The check `{command}` ended with {ending}.","why.ownProtected":"Sisyphus changed protected files without asking: {files}.","why.hook":"The repository's {hook} hook refuses the commit, after {rounds} round(s) of rework.","why.notCommitted":"The change could not be committed to {branch}: {problem}","why.checkNotRun":"The check could not run: {problem}","why.review":"The review still blocks the work, after {rounds} round(s) of rework.","why.reviewUnseen":"The reviewer was not shown {files}, so it is no approval.","why.reviewGaps":"The review left gaps, so it is no approval.","why.markers":"Conflict markers are left in {files}, after {rounds} round(s) of rework.","why.conflict":"The change conflicts with the workspace in {files}, after {rounds} rounds of resolving conflicts.","why.notWritten":"The change could not be written to the workspace: {problem}","why.noCheckout":"Its checkout could not be made. {problem}","why.tokens":"Reached the task's tokens budget ({used} of {limit}).","why.seconds":"Reached the task's seconds budget ({used} of {limit}).","why.cost":"Reached the task's cost budget ({used} of {limit}).","why.gateOutOfTime":"{reason} Its {stage} was stopped unfinished.","why.noReport":"The child ended its turn without a report: it either finished or gave up.","why.callsAsText":"The model kept writing its tool calls as plain text, which is no report.","why.outputLimit":"The child's answer reached the model's output limit.","why.lostRace":"{id} passed first.","why.answered":"The request was answered directly.","why.stalled":"The child was silent for {seconds} s (stallSeconds).","why.hostStopped":"The host or the plugin stopped while this child was at work.","why.sessionClosed":"The parent's session was closed while this child was at work.","why.userStopped":"The user stopped the child.","why.testsStopped":"Tests no longer run, though none was edited: {tests}.","why.unsearched":"It is too large to search for weakened tests and checks: {files}. Once you have read that, land it with --reviewed.","why.unreviewed":"It removes or alters tests, singles out their inputs, or loosens a check: {files}. Once you have read that, land it with --reviewed.","unproven.broken":"its check fails on the plan's final tree","unproven.discarded":"its change is no longer in your tree","unproven.inPlace":"it had no checkout, so the check was not run without its change","unproven.passes":"the check passes without the change too","unproven.unfinished":"the check did not run to its end without the change","unproven.oldTests":"it edits tests, and the check did not run to its end with the old ones","unproven.noTest":"the check ran no test","unproven.noneFixed":"no test fails without the change and passes with it","unproven.skipped":"the check skipped {count} of its new tests, and no other is fixed","unproven.flaky":"what failed without the change is flaky","unproven.unrepeated":"the tests that it fixed did not run when they were repeated","unproven.idle":"its new tests assert nothing","unproven.comments":"it changes only comments and layout","unproven.unnoticed":"the fixed tests noticed no fault planted in {count} changed line(s)","unproven.noFault":"no fault could be planted in its lines, to show that the tests check them","unproven.unpinned":"no test noticed a fault planted in {count} changed line(s)","unproven.noChange":"no file changed","unproven.nothingLeft":"nothing of its change is left","hold.branch":"waiting for the branch {wanted} to be checked out again, in place of {current}","hold.git":"waiting for git to finish ({operation})","hold.checkedOut":"waiting for you to leave the branch {branch}, which is checked out","hold.room":"waiting for {megabytes} MB of free disk space","inPlace.noGit":"the workspace is not in a git repository","inPlace.off":"isolation is off","end.denied":"{ending}, denied by the {mode} sandbox","end.exit":"exit code {code}","end.signal":"signal {name}","end.timeOut":"a time-out after {seconds} s","end.excused":"only known or flaky tests failing","end.tests":"failed tests","end.notRun":"not run","did.pause":"Paused the queue.","did.pauseAgain":"The queue is already paused.","did.resume":"Resumed the queue.","did.resumeAgain":"The queue is not paused.","did.cancel":"Cancelled {ids}.","did.cancelNothing":"Nothing is open.","did.restore":"Done again, with the earlier result: {ids}.","did.release":"No longer helping, and still done: {ids}.","did.lapse":"{id} is now unverified: its files may have changed since its gates passed. Send it back to run them again.","did.send":"Sent to {id}.","did.budget":"The session's budget is now: {limits}.","did.stopCheck":"The final check was stopped unfinished.","did.stop":"Nothing starts until you write to Sisyphus again.","did.approve":"Approved {ids}.","did.approveNothing":"Nothing is waiting for approval.","did.undo":"Undid {id}: its change to {count} file(s) is taken back.","did.undoUnnamed":"These had changed while a script ran: {files}. If you saved one yourself then, /sisyphus diff {id} still has your edit.","did.undoBuiltOn":"These are done, and build on it: {ids}.","did.check":"The checks are running on your tree. The Orchestration tab and /sisyphus show the result.","did.accept":"Accepted. Those checks do not run again, and their tasks stay unproven.","did.undoCommit":"Undid {id}: its commit is off the branch {branch}.","did.undoRevert":"Undid {id}: a new commit on {branch} takes its change back.","did.land":"{id} lands here, once it has passed its check on these files.","did.landAmid":"Git has not finished ({operation}). Aborting that erases the change.","did.branch":"Made the branch {name}, with {count} commit(s): {ids}.","did.branchHow":"To get onto it, and keep your files and what you have staged: {command}","did.leaveOut":"Left out, since they are in submodules: {files}.","did.outdatePackages":"To update the installed packages, run: {command}","did.expose":"Git no longer ignores {files}. Ignore them again before you commit.","did.leaveOutIgnored":"Left out, since git ignores them: {files}.","did.runUnapproved":"Started {ids}. Writers wait for /sisyphus approve. Follow them in the Orchestration tab.","did.run":"Started {ids}. Follow them in the Orchestration tab.","did.diffNothing":"{id} changed no file that git sees.","did.approveChanged":"Nothing was approved: what you saw has changed since. Read it again.","did.runPaused":"Queued {ids}. The queue is paused, so nothing starts until /sisyphus resume.","did.runBranch":"When it ends, what has landed becomes the branch {branch}.","did.runReport":"When it ends, its report goes to {report}.","did.help":`/sisyphus: what needs you, and how the tasks stand
pause, resume, stop: work the queue
approve: let the waiting writers start
run PLAN [--report FILE] [--branch NAME] [--shard I/N]: run a plan file
diff ID, undo ID: show or take back a change
check: run the checks again on your tree
land ID: land a waiting change where you are
branch NAME [ID\u2026]: keep landed work as commits`,"no.word":"Unknown word {word}. Use {hint}.","no.usage":"Use /sisyphus {usage}.","no.task":"No task, child or open help request has the id {id}. /sisyphus lists the tasks.","no.tasks":"This session has no tasks yet.","no.cancelled":"{id} was cancelled, and stays so. Ask Sisyphus for a new task.","no.groupFailure":"No task of {id} has failed. Open one of its tasks to write to that.","no.cutCheck":"The check holds [secret], which stands where a secret was cut, so it would test something else. Write a check that does without that value. To match the mark itself, write \\[secret\\].","no.cutPlan":"A value that looks secret was cut from the plan of {id}, so nothing ran. Send it back for a plan that does without the value, or save the plan as a file, fill in each [secret], and run that.","no.plan":'The report of {id} holds no plan. Send it back, and ask for one as a YAML block that begins with "tasks:".',"no.preset":"Use this in a session with the Sisyphus preset.","no.session":"The session is not open in this host. Open it, then try again.","no.otherHost":"Another dsh process is running the tasks of session {id}. Use that one, or close it.","no.git":"The workspace is not in a git repository, so no change is recorded. Run git init there for later tasks.","no.workspace":"The workspace {workspace} is gone. If it was moved or renamed, move it back, or open a session in its new place.","no.checkout":"No writer can work here, since {reason}. With isolation: off in your own settings, writers edit your files directly.","no.notHeld":"{id} is not waiting for a branch or for git, so there is nothing to let through.","no.checks":"No task with a check has landed, so there is nothing to check.","no.ownEdit":"{id} is Sisyphus's own edit, and has no child. Write to Sisyphus.","no.branchName":"The branch {name} exists. Choose another name.","no.checkedOut":"The branch {branch} is checked out, and is never moved under its files. Leave it first, or name another.","no.branchTask":"{id} has no change in your tree. /sisyphus lists those that have.","no.branchHook":"No branch was made: the repository's {hook} hook refuses the commit of {id}. {output}","no.branchWork":"No task of this session has landed a change.","no.branchNews":"No branch was made: there is nothing that HEAD lacks.","no.branchBase":"No branch was made: the change of {id} builds on edits that HEAD lacks, in {files}. Name the tasks that made those too, or commit your own edits there first.","no.undoConflict":"{id} cannot be undone: later changes conflict with it in {files}. Nothing was changed. Undo the later task first, or edit by hand.","no.undoBusy":"{id} cannot be undone while {other} works in the tree. Wait for it, or cancel it.","no.undoAmid":"{id} cannot be undone until git has finished ({operation}). Nothing was changed.","no.undoElsewhere":"{id} landed on {branch}, and its change is not in these files. Check that out, then undo it.","no.undoStashed":"The change of {id} is not in these files, and may be in your stash. Apply or drop that, then undo it.","no.undoAgain":"{id} has been undone already.","no.undoNothing":"{id} has no recorded change in the workspace, so there is nothing to undo.","no.edit":"{id} has started or ended, so it cannot be edited. Write to it, or cancel it.","no.belowSettings":"The limit in Settings is {limit}. Lower it there.","no.limit":"This has no limit to change. Set one in Settings.","no.save":"Not saved. {problem} Then save again.","warn.settings":"Bad sisyphus settings in {file}: {problem}. Correct or remove that.","warn.role":"{file} was skipped: {problem}. No task starts as {role} until it is mended.","warn.isolation":"The project settings of {workspace} say isolation: off, which is not applied. Only your own settings can switch it off.","warn.setup":"The project in {workspace} runs this setup command in each checkout: {command}","warn.exposed":"Since {id} landed, git no longer ignores these files of yours: {files}. Ignore them again before you commit.","warn.planted":"While {id} ran, its agent got new settings or instructions, which would apply to you too. They were renamed: {files}. If one is yours, take off its ending.","warn.notify":"The notify command failed: {problem}. Correct it in the Sisyphus settings.","warn.budget":"Session {id} has spent its budget, so its turn was ended.","warn.loop":"Session {id} kept repeating the same calls, so its turn was ended.","warn.dispatches":"Session {id} kept dispatching past maxDispatches, so its turn was ended."},tn=e=>typeof e=="string"?e:e.map(({text:t})=>t).join(`
`),ct=(...e)=>e.flatMap(t=>t?typeof t=="string"?t.split(`
`).map(n=>({text:n})):t:[]);function _e(e,...[t]){let n=t??{},s={},o;return[{text:Ct[e].replace(/\{(\w+)\}/g,(a,i)=>{let d=n[i]??"";return typeof d=="object"&&(o={...o,[i]:d}),s[i]=typeof d=="number"?String(d):tn(d),s[i]}),code:e,values:s,...o&&{parts:o}}]}var nn=e=>e instanceof Error?e.message:String(e);function sn({id:e,progress:t},n){if(!t)return 0;let{size:s,done:o,failed:r,cancelled:a}=t;return s-o-r-a-n.filter(({group:i})=>i===e).length}function Ss(e,t){let n=new Map(e.flatMap(({id:i,group:d})=>d&&!t.has(d)?[[i,d]]:[])),s=e.filter(({group:i})=>i&&t.has(i)).sort((i,d)=>+(d.status==="failed")-+(i.status==="failed")).map(i=>({...i,after:[],owner:i.group})),o=new Set(e.flatMap(({id:i,group:d,owner:c})=>d||c?[]:i));return[...e.filter(({id:i,owner:d,endedAt:c})=>o.has(d??i)&&!(d&&c)).map(i=>i.after.some(d=>n.has(d))?{...i,after:[...new Set(i.after.map(d=>n.get(d)??d))]}:i),...s]}var Re=({active:e,queue:t,history:n,earlier:s})=>[...e,...t,...n,...s],J=e=>e.status!=="done"&&e.status!=="failed"&&e.status!=="cancelled",lt=({owner:e,group:t})=>!e&&!t,De=e=>e.status==="failed"&&!e.dismissed&&!e.owner,Ts=e=>Re(e).filter(t=>lt(t)&&De(t)),qn=({needs:e},{taskId:t})=>e.some(n=>n.kind==="question"&&n.id===t),Ps=({summary:e})=>Object.keys(e.landed).length>0,Rs=({summary:e})=>e.plans.some(t=>t.isInFinalCheck),on=e=>e.active.length+e.queue.length>0||Rs(e);function Cs({active:e,queue:t,needs:n}){let s=new Map([...e,...t].map(o=>[o.id,o]));return n.flatMap(o=>o.kind==="approval"&&s.get(o.id)||[])}function Vn({active:e,queue:t}){let n=[...e,...t].filter(({owner:s})=>!s);return n.reduce((s,o)=>s+(o.progress?sn(o,n):1),0)}function Qe(e){let t=e.active.filter(({progress:a,owner:i})=>!a&&!i),n=t.filter(({status:a})=>a==="waiting"),s=new Set(e.needs.flatMap(a=>a.kind==="question"?a.id:[])),o=e.needs.reduce((a,i)=>a+(i.kind==="held"?i.count:0),0),r=e.active.reduce((a,i)=>a+(i.progress?.failed??0),0);return{needsYou:e.needs.length,failed:e.summary.failed+r,running:t.length-n.length,finalCheck:Number(Rs(e)),waiting:n.filter(({id:a})=>!s.has(a)).length,held:o,queued:Vn(e)-t.length-o}}function rn(e){let t=[...e.active,...e.queue],n=new Set(t.flatMap(({after:r})=>r)),s=Math.min(...t.map(({createdAt:r})=>r)),o=[...e.history,...e.earlier].filter((r,a)=>{let i=(r.endedAt??0)>=s||a===0&&t.length===0;if(i&&(s=Math.min(s,r.createdAt)),!i&&!n.has(r.id))return lt(r)&&De(r);for(let d of r.after)n.add(d);return!0});return[...t,...o]}var Oe=require("react"),Os=require("react/jsx-runtime"),Ie="sisyphus",Es=(0,Oe.createContext)(void 0);function Bs({ctx:e,children:t}){let n=(0,Oe.useSyncExternalStore)(o=>e.locale.subscribe(o),()=>e.locale.getSnapshot().active),s=(0,Oe.useMemo)(()=>({ctx:e,language:n,t:e.locale.bind(Ie)}),[e,n]);return(0,Os.jsx)(Es.Provider,{value:s,children:t})}function u(){let e=(0,Oe.useContext)(Es);if(!e)throw new Error("A Sisyphus component is outside its HostProvider.");return e}function Et(e,t){let{list:n}=u().ctx.sessions;return(0,Oe.useSyncExternalStore)(s=>n.subscribe(s),()=>t(n.getSnapshot().byId[e]??{}))}var pt=e=>Et(e,({origin:t,parentId:n})=>t?n:void 0)??e;var zn=require("react");var Is="/dsh-sisyphus";var ci=15e3,li={act:12e4,diff:12e4},je=class extends Error{status;constructor(t){super(t?`HTTP ${t}`:"No answer"),this.status=t}},Ce=class extends Error{fields;issues;coded;constructor({message:t,fields:n=[],issues:s=[],coded:o}){super(t),this.fields=n,this.issues=s,this.coded=o}},pi=0,ui=e=>"ok"in e&&e.ok===!1;async function ue(e,t){let n=()=>{throw new je},s=await fetch(`${Is}/${e}`,{method:"POST",headers:{"content-type":"application/json"},body:JSON.stringify({type:"client-request",rpcId:`sy-${++pi}`,method:e,payload:t}),signal:AbortSignal.timeout(li[e]??ci)}).catch(n);if(!s.ok)throw new je(s.status);let{result:o}=await s.json().catch(n);if(ui(o.value))throw new Ce(o.value.error);return o.value}var mi=300,fi={working:10,changing:30,idle:400,overview:1e3,failing:2e3};function gi(e,t){let n=new Map(t&&Re(t).map(d=>[d.id,d])),s=d=>{let c=n.get(d.id);return c&&JSON.stringify(c)===JSON.stringify(d)?c:d},{active:o,queue:r,history:a,earlier:i}=e;return{...e,active:o.map(s),queue:r.map(s),history:a.map(s),earlier:i.map(s)}}var Kn=class{#t;#e=new Set;#n={};#s;#o=0;constructor(t){this.#t=t}getSnapshot=()=>this.#n;subscribe=t=>(this.#e.add(t).size===1&&(document.addEventListener("visibilitychange",this.poll),this.poll()),()=>{this.#e.delete(t),this.#e.size===0&&document.removeEventListener("visibilitychange",this.poll)});poll=()=>this.#r(0);async#r(t){clearTimeout(this.#s);let n=++this.#o;if(document.hidden||this.#e.size===0)return;let s=await this.#a(t);if(n!==this.#o)return;let o=this.#i(s),r=fi[o==="working"&&s!==this.#n?"changing":o];if(this.#s=setTimeout(()=>this.#r(o==="working"?mi:0),r),s!==this.#n){this.#n=s;for(let a of this.#e)a()}}#i({error:t,parents:n}){if(t)return"failing";if(!this.#t)return"overview";let s=n?.[this.#t];return s?.live&&on(s)?"working":"idle"}async#a(t){let n=this.#n;try{let s=n.error?void 0:n.seq,o=await ue("snapshot",{parentId:this.#t,since:s,waitMs:t});if(!o.parents)return n;let r=Object.entries(o.parents).map(([a,i])=>[a,gi(i,n.parents?.[a])]);return{...o,parents:Object.fromEntries(r)}}catch(s){return{...n,error:s}}}},Ms=new Map;function Gn(e){let t=Ms.get(e)??new Kn(e);return Ms.set(e,t),t}function ee(e){let{subscribe:t,getSnapshot:n}=Gn(e);return(0,zn.useSyncExternalStore)(t,n)}function As(e,t){let{subscribe:n,getSnapshot:s}=Gn(e);return(0,zn.useSyncExternalStore)(n,()=>{let o=s().parents?.[e];return o&&t?Re(o).find(r=>r.id===t):void 0})}async function R(e){let{coded:t}=await ue("act",e);return await Gn(e.parentId).poll(),t}var Hs=["slots","locale","sessions"];function Ls(e,t){let n=e.get("uiWorkspace");if(!n)throw new Error("This host cannot open a session from here. Use its sidebar.");n.openSession(t)}function Fs(e,t){e.sessions.open?e.sessions.open(t):Ls(e,t)}async function $s(e,t,n){let s={parentSessionId:t,childSessionId:n,mode:"continuable"};if(!e.sessions.openSubagent)return Ls(e,s);await e.sessions.refreshSubagents?.(t),e.sessions.openSubagent(s)}function an(e,t){for(let n=t.parentElement;n;n=n.parentElement){let o=[...n.querySelectorAll("[role=tab]")].find(({textContent:r})=>r===e);if(o){o.click();return}}}var Ds=require("react");var _s=require("react"),ge=class{#t=new Map;#e=new Set;subscribe=t=>(this.#e.add(t),()=>this.#e.delete(t));get(t){return this.#t.get(t)}set(t,n){n===void 0?this.#t.delete(t):this.#t.set(t,n);for(let s of this.#e)s()}},xe=(e,t)=>(0,_s.useSyncExternalStore)(e.subscribe,()=>e.get(t));var js=new ge;function dn(e){(0,Ds.useEffect)(()=>js.set("session",e),[e])}var Us=()=>Et(pt(xe(js,"session")??""),({cwd:e})=>e);var Yn=require("react/jsx-runtime"),ut="M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z",hi={due:"M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5Z",message:"M2 3h12v8H7l-3 2.75V11H2Z",queued:`${ut}M8 4.75V8l2 1.5`,running:"M8 1.75A6.25 6.25 0 1 1 1.75 8",waiting:`${ut}M6.25 6.5A1.75 1.75 0 1 1 8 8.25v.5M8 11.1v.1`,checking:"M2 3h12v10H2ZM4.75 6l2 2-2 2M8.5 10h2.75",reviewing:"M1.25 8C3 4.75 5.25 3.5 8 3.5s5 1.25 6.75 4.5C13 11.25 10.75 12.5 8 12.5S3 11.25 1.25 8ZM8 6.25a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 0 0 0-3.5Z",landing:"M8 2v8M4.75 7L8 10.25L11.25 7M2.5 13.5h11",undone:"M5.5 2.75L2.5 5.75l3 3M2.5 5.75h7.25a3.75 3.75 0 0 1 0 7.5H6",done:`${ut}M5.25 8.25l2 2 3.5-4`,failed:`${ut}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,cancelled:`${ut}M3.75 12.25l8.5-8.5`,paused:"M5.5 3.5v9M10.5 3.5v9",warning:"M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.1",info:`${ut}M8 7.5V11M8 5.1v.1`,plan:"M1.75 6h4v4h-4ZM10.25 2h4v4h-4ZM10.25 10h4v4h-4ZM5.75 8H8M10.25 4H8v8h2.25",open:"M4 6l4 4 4-4",close:"M4 4l8 8M12 4l-8 8"},k=({name:e})=>(0,Yn.jsx)("svg",{className:"sy-icon","data-icon":e,viewBox:"0 0 16 16","aria-hidden":"true",children:(0,Yn.jsx)("path",{d:hi[e]})});var Bt=require("react/jsx-runtime"),yi=[["needsYou","warning"],["failed","failed"],["running","running"],["finalCheck","checking"],["waiting","waiting"],["held","paused"],["queued","queued"]];function cn({counts:e,isPaused:t}){let{t:n}=u();return yi.filter(([s])=>e[s]>0).map(([s,o])=>{let r=s==="queued"&&t;return(0,Bt.jsxs)("span",{className:"sy-count","data-kind":s,children:[(0,Bt.jsx)(k,{name:r?"paused":o}),e[s]," ",(0,Bt.jsxs)("span",{className:"sy-count-word",children:[n(`count.${r?"paused":s}`)," "]})]},s)})}var Ze=require("react/jsx-runtime");function Ws({sessionId:e}){let{t}=u();dn(e);let{parents:n,error:s}=ee(e),o=n?.[e],r=o&&Qe(o);return!o||!r||!Object.values(r).some(Boolean)?null:(0,Ze.jsx)("button",{type:"button",className:"sy sy-badge",title:t("tab"),onClick:a=>an(t("tab"),a.currentTarget),children:s?(0,Ze.jsxs)("span",{className:"sy-count",children:[(0,Ze.jsx)(k,{name:"warning"}),(0,Ze.jsx)("span",{className:"sy-count-word",children:t("link.offline")})]}):(0,Ze.jsx)(cn,{counts:r,isPaused:!!o.paused})})}var gn=require("react");var Jn=e=>["branch","git","checked_out","room"].includes(e.kind);function qs(e){return e.kind==="branch"?_e("hold.branch",e):e.kind==="git"?_e("hold.git",e):e.kind==="checked_out"?_e("hold.checkedOut",e):_e("hold.room",{megabytes:Math.ceil(e.bytes/2**20)})}var Ue=e=>e.input+e.cachedInput+e.output;var Xe=(e,t)=>t==="tokens"?Ue(e):e[t],Vs=.8;var Ot=(e="")=>e.includes("check fails");function Ks(e){let[t,n]=[e.includes("check passed"),e.includes("review passed")];if(t&&n)return["gates.both"];let o=[[t,"gates.check"],[Ot(e),"gates.broken"],[n,"gates.review"],[e.includes("partial"),"gates.partial"]].filter(([r])=>r).map(([,r])=>r);return o.length>0?o:["gates.none"]}var wi=new Intl.NumberFormat("en",{notation:"compact",maximumFractionDigits:1}),It=e=>wi.format(e),Qn=e=>`$${e>0&&e<.1?Number(e.toPrecision(2)):e.toFixed(2)}`;function et(e,t){return!t.unpriced&&!t.unmetered?Qn(t.cost):t.cost>0?e("usage.atLeast",{amount:Qn(t.cost)}):t.unmetered?e("usage.unknown"):"\u2013"}function tt(e,t,n=Ue(t)){return t.unmetered?n>0?e("usage.atLeast",{amount:It(n)}):e("usage.unknown"):It(n)}function Me(e,t){if(t<9.95)return e("time.s",{s:Number(Math.max(0,t).toFixed(1))});let n=Math.round(t),[s,o,r]=[Math.floor(n/3600),Math.floor(n/60)%60,n%60];return s>0?e("time.hm",{h:s,m:o}):o>0?e("time.ms",{m:o,s:r}):e("time.s",{s:r})}var ln=(e,t,n)=>t==="tokens"?It(n):t==="cost"?Qn(n):Me(e,n);function _(e,t){let s=new Date(t).toDateString()===new Date().toDateString()?{}:{month:"short",day:"numeric"};return new Date(t).toLocaleString(e,{...s,hour:"numeric",minute:"2-digit"})}function bi(e,{text:t,code:n,values:s,parts:o={}}){if(!n||!(n in Ct))return t;let r=Object.entries(o).map(([a,i])=>[a,$(e,i)]);return e(n,{...s,...Object.fromEntries(r)})}var $=(e,t)=>t.map(n=>bi(e,n)).join(`
`);function pn(e,t){return t instanceof Ce?$(e,t.coded):t instanceof je?t.status?t.status===401?e("link.login"):e("link.refused",{status:t.status}):e("link.lost"):nn(t)}var zs=3;function vi(e,t){if(Jn(t))return $(e,qs(t));if(t.kind!=="after")return e(`wait.${t.kind}`,{id:"id"in t?t.id:""});let n=t.ids.length-zs,s=t.ids.slice(0,zs).join(", ");return e("wait.after",{ids:n>0?`${s} +${n}`:s})}function mt({status:e,stage:t,undone:n,wait:s,needsApproval:o}){return s&&(s.kind==="held"||Jn(s))?"held":o?"approval":n?"undone":t==="prove"?"proving":t==="race"&&e==="running"?"racing":t==="land"?"landing":e}function Zn(e,t){let{size:n,done:s,failed:o,cancelled:r}=t;return[o>0&&e("group.failed",{count:o}),e("plan.progress",{done:s,total:n}),r>0&&e("group.cancelled",{count:r})].filter(Boolean).join(" \xB7 ")}function Mt(e,t){if(t.progress&&!t.undone)return Zn(e,t.progress);if(t.wait)return vi(e,t.wait);if(t.stage==="land")return e("wait.land");if(t.stage==="prove"||t.stage==="race")return e(`stage.${t.stage}`);if(!t.undone){if(t.cause)return e(t.strays?"cause.strayed":`cause.${t.cause}`)+(t.dismissed?` \xB7 ${e("status.dismissed")}`:"");if(t.verdict)return e(`verdict.${t.verdict}`);if(t.gates)return Ks(t.gates).map(n=>e(n)).join(" \xB7 ")}}var Gs=(e,t)=>[e(`status.${mt(t)}`),Mt(e,t)].filter(Boolean).join(" \xB7 ");var st=require("react");var Qs=require("@deepseek-ai/dsh-client-ui-primitives"),gt=require("react");var Ys=require("react");var un=new ge,Js=e=>(0,Ys.useSyncExternalStore)(un.subscribe,()=>e.some(t=>un.get(t))),nt=e=>[xe(un,e)??"",t=>un.set(e,t||void 0)];var We=require("react");var ki=2e3;function Xn(e,t){let[n,s]=(0,We.useState)({}),o=(0,We.useRef)(Promise.resolve());return(0,We.useEffect)(()=>{let r=!0,a,i=async()=>{try{r&&s({value:await e()})}catch(c){if(!r)return;s(({value:p})=>({value:p,error:c})),c instanceof je&&(a=setTimeout(d,ki))}},d=()=>{o.current=o.current.then(i)};return d(),()=>{clearTimeout(a),r=!1}},[t]),n}var Q=(e,t,n)=>Xn(()=>ue(e,t),JSON.stringify([e,t,n]));function xi(){let e=document.activeElement,t=[e?.closest(".sy-detail"),e?.closest(".sy-panel")?.querySelector(".sy-main")];return()=>requestAnimationFrame(()=>{let n=t.find(s=>s?.isConnected);n instanceof HTMLElement&&document.activeElement?.matches("body, :disabled")&&n.focus({preventScroll:!0})})}function B(){let[e,t]=(0,We.useState)({isBusy:!1}),n=(0,We.useRef)(!1);return{...e,async run(s){if(n.current)return;n.current=!0;let o=xi();t({isBusy:!0});try{await s(),t({isBusy:!1})}catch(r){t({isBusy:!1,error:r})}n.current=!1,o()}}}var ft=require("react/jsx-runtime"),T=({tone:e,children:t})=>(0,ft.jsxs)("div",{className:"sy-banner","data-tone":e,role:e==="failed"?"alert":"status",children:[(0,ft.jsx)(k,{name:e}),(0,ft.jsx)("div",{className:"sy-text",children:t})]});function x({error:e}){let{t}=u();return e?(0,ft.jsx)(T,{tone:"failed",children:pn(t,e)}):null}var qe=e=>t=>{t.key!=="Escape"||t.nativeEvent.isComposing||(t.stopPropagation(),e())};var ie=require("react/jsx-runtime"),v=({repeats:e,onClick:t,...n})=>(0,ie.jsx)(Qs.Button,{type:"button",variant:"outline",size:"sm",...n,onClick:s=>s.detail>1&&!e?s.preventDefault():t?.(s)});function te({question:e,onConfirm:t,...n}){let{t:s}=u(),[o,r]=(0,gt.useState)("idle");if(o!=="asking")return(0,ie.jsx)(v,{...n,autoFocus:o==="answered",onClick:()=>r("asking")});let a=()=>{r("answered"),t()};return(0,ie.jsxs)("fieldset",{className:"sy-row sy-confirm","aria-label":e,onKeyDown:qe(()=>r("answered")),children:[(0,ie.jsx)("span",{children:e}),(0,ie.jsx)(v,{variant:"primary",onClick:a,children:s("action.yes")}),(0,ie.jsx)(v,{autoFocus:!0,onClick:()=>r("answered"),children:s("action.no")})]})}function ht({draftKey:e,label:t,submit:n,whenBlank:s,takesFocus:o,onSend:r}){let[a,i]=nt(e),d=(0,gt.useRef)(null),{run:c,isBusy:p,error:l}=B();(0,gt.useEffect)(()=>{o&&d.current?.querySelector("textarea")?.focus()},[o]);let m=a.trim()?a:s;return(0,ie.jsxs)("form",{ref:d,className:"sy-stack",onSubmit:g=>{g.preventDefault(),m&&c(()=>r(m).then(()=>i("")))},children:[(0,ie.jsxs)("div",{className:"sy-message",children:[(0,ie.jsx)("textarea",{className:"sy-input",rows:1,"aria-label":t,placeholder:t,value:a,onChange:g=>i(g.target.value),onKeyDown:g=>{g.key!=="Enter"||g.shiftKey||g.nativeEvent.isComposing||(g.preventDefault(),d.current?.requestSubmit())}}),(0,ie.jsx)(v,{type:"submit",variant:"primary",disabled:!m||p,children:n})]}),(0,ie.jsx)(x,{error:l})]})}var Ve=({label:e,isOn:t,onChange:n})=>(0,ie.jsxs)("button",{type:"button",role:"switch",className:"sy-switch","aria-checked":t,onClick:()=>n(!t),children:[(0,ie.jsx)("span",{className:"sy-switch-track"}),e]});var Zs=require("react");var Ke=require("react/jsx-runtime"),y=({title:e,count:t,aside:n,children:s})=>(0,Ke.jsxs)("section",{className:"sy-stack","aria-label":e,children:[(0,Ke.jsxs)("header",{className:"sy-heading",children:[(0,Ke.jsxs)("h3",{children:[e," ",t!==void 0&&(0,Ke.jsx)("span",{className:"sy-dim",children:t})]}),n]}),s]});function O(e,t){let{t:n}=u(),[s,o]=(0,Zs.useState)(t),r=e.length>s&&(0,Ke.jsx)("div",{children:(0,Ke.jsx)(v,{variant:"ghost",onClick:()=>o(s*3),children:n("action.more",{count:e.length-s})})});return[e.slice(0,s),r]}var Ni="diff --git ",Xs="rename to ",Si=/^(diff --git|index|---|\+\+\+) /,Ti={"+":"added","-":"removed"," ":"context"};function eo(e){return e.startsWith('"')?e.slice(1,-1).replace(/\\(["\\])|(?:\\[23][0-7]{2})+/g,(t,n)=>{if(n)return n;let s=t.split("\\").slice(1).map(o=>Number.parseInt(o,8));return new TextDecoder().decode(new Uint8Array(s))}):e}function Pi(e){let t=e.find(s=>s.startsWith(Xs));if(t)return eo(t.slice(Xs.length));let n=(e[0]??"").slice(Ni.length);return eo(n.slice((n.length+1)/2)).replace(/^b\//,"")}function Ri(e){let t=e.replace(/\n$/,"").split(`
`),n=t.findIndex(c=>c.startsWith("@@")),s=n<0?t:t.slice(0,n),[o,r]=[0,0],a=c=>{let p=Ti[c.charAt(0)]??"remark",l=/^@@ -(\d+)\S* \+(\d+)/.exec(c);if(l&&([o,r]=[Number(l[1]),Number(l[2])]),p==="remark")return{kind:p,text:c};let m=p==="removed"?o:r;return p!=="added"&&(o+=1),p!=="removed"&&(r+=1),{kind:p,text:c,number:m}},i=t.flatMap((c,p)=>p>=s.length?a(c):Si.test(c)?[]:{kind:"remark",text:c}),d=c=>i.filter(p=>p.kind===c).length;return{path:Pi(s),lines:i,added:d("added"),removed:d("removed")}}function Ci(e,t){let[n,s]=[e?e.split("/"):[],t.split("/")],o=n.findIndex((a,i)=>a!==s[i]),r=o<0?n.length:o;return[...n.slice(r).fill(".."),...s.slice(r)].join("/")}var to=(e,t)=>(e?e.split(/(?<=\n)(?=diff --git )/):[]).map(Ri).map(n=>({...n,path:Ci(t,n.path)})),es=e=>e.replace(/[\u202a-\u202e\u2066-\u2069]/g,t=>`<U+${t.charCodeAt(0).toString(16).toUpperCase()}>`);var L=require("react/jsx-runtime"),ns={files:20,openFiles:5,lines:200},ts=2e3;function Ei({path:e,line:{kind:t,text:n,number:s},remarks:o}){let{t:r}=u(),[a,i]=(0,st.useState)(!1),{comment:d,unpinned:c=[]}=o??{},p=t!=="removed"&&c.some(g=>g.path===e&&g.line===s),l=r(t==="removed"?"diff.commentOld":"diff.comment",{line:s??0}),m=`${JSON.stringify(e)}, ${t==="removed"?"removed line":"line"} ${s}`;return(0,L.jsxs)(L.Fragment,{children:[(0,L.jsxs)("div",{"data-line":t,"data-unpinned":p?"":void 0,children:[d&&s!==void 0?(0,L.jsx)("button",{type:"button",className:"sy-line-number","data-number":s,"aria-label":l,title:l,"aria-expanded":a,onClick:()=>i(!a)}):(0,L.jsx)("span",{className:"sy-line-number","data-number":s}),es(n.slice(0,ts)),n.length>ts&&(0,L.jsx)("span",{className:"sy-tag",children:r("diff.longLine",{count:n.length-ts})}),p&&(0,L.jsx)("span",{className:"sy-tag","data-tag":"verify",children:r("diff.unpinned")})]}),a&&d&&(0,L.jsx)(ht,{draftKey:`${d.draftKey} ${m}`,label:l,submit:d.submit,takesFocus:!0,onSend:g=>d.send(m,g).then(()=>i(!1))})]})}function Bi({file:{path:e,lines:t},remarks:n}){let[s,o]=O(t,ns.lines);return(0,L.jsxs)(L.Fragment,{children:[(0,L.jsx)("div",{className:"sy-code sy-patch",children:[...s.entries()].map(([r,a])=>(0,L.jsx)(Ei,{path:e,line:a,remarks:n},r))}),o]})}function Oi({file:e,startsOpen:t,remarks:n}){let[s,o]=(0,st.useState)(t);return(0,L.jsxs)("details",{className:"sy-patch-file",open:s,onToggle:({currentTarget:r})=>o(r.open),children:[(0,L.jsxs)("summary",{className:"sy-text",children:[(0,L.jsx)("span",{className:"sy-mono sy-strong",children:es(e.path)})," ",(0,L.jsxs)("span",{className:"sy-dim sy-number",children:["+",e.added," \u2212",e.removed]})]}),s&&(0,L.jsx)(Bi,{file:e,remarks:n})]})}var mn=(0,st.memo)(({patch:e,remarks:t})=>{let n=t?.folder,s=(0,st.useMemo)(()=>to(e,n),[e,n]),[o,r]=O(s,ns.files);return(0,L.jsxs)(L.Fragment,{children:[[...o.entries()].map(([a,i])=>(0,L.jsx)(Oi,{file:i,remarks:t,startsOpen:a<ns.openFiles||!!t?.unpinned.some(({path:d})=>d===i.path)},`${a} ${i.path}`)),r]})});var ae=require("react/jsx-runtime"),no=Date.now(),fn=new ge;function so({sessionId:e,text:t,isError:n}){let{t:s}=u(),{codedReplies:o=[]}=ee(e);if(t.startsWith("diff --git "))return(0,ae.jsx)(mn,{patch:t});let r=$(s,o.find(a=>tn(a)===t)??ct(t));return n?(0,ae.jsx)(T,{tone:"failed",children:r}):(0,ae.jsx)("p",{className:"sy-text",role:"status",children:r})}function oo({sessionId:e,node:{args:t,outcome:n}}){let{t:s}=u(),{reply:o}=ee(e),r=o&&o.text===n?.text?o.at:void 0,a=(0,gn.useRef)(null);return(0,gn.useEffect)(()=>{if(!r||!a.current)return;let i=!1,d=new IntersectionObserver(c=>{let p=c.at(-1)?.isIntersecting??!1,l=a.current?.checkVisibility?.()===!1;p?fn.set(e,r):i&&l&&fn.set(e,no),i=p});return d.observe(a.current),()=>d.disconnect()},[e,r]),(0,ae.jsxs)("div",{ref:a,className:"sy sy-reply sy-stack",children:[(0,ae.jsxs)("p",{className:"sy-line sy-mono sy-dim",children:["/sisyphus ",t?.trim()]}),n?(0,ae.jsx)(so,{sessionId:e,text:n.text??"",isError:n.kind==="error"}):(0,ae.jsx)("p",{className:"sy-dim",children:s("status.running")})]})}function ro({sessionId:e}){let{t,language:n}=u(),{reply:s}=ee(e);dn(e);let o=xe(fn,e)??no;return!s||s.at<=o?null:(0,ae.jsxs)("section",{className:"sy sy-reply sy-docked","aria-label":t("reply.title"),children:[(0,ae.jsxs)("div",{className:"sy-stack",children:[(0,ae.jsxs)("p",{className:"sy-mono sy-dim",children:["/sisyphus \xB7 ",_(n,s.at)]}),(0,ae.jsx)(so,{sessionId:e,text:s.text,isError:s.isError})]}),(0,ae.jsx)(v,{variant:"ghost","aria-label":t("reply.close"),onClick:()=>fn.set(e,s.at),children:(0,ae.jsx)(k,{name:"close"})})]})}var hn={...Ct,"why.stalled":"The child was silent for {seconds} s, which is the stall limit.","did.lapse":"{id} is now unverified: its files may have changed since its gates passed. Send it back to run them again.","no.task":"No task has the id {id}. /sisyphus lists them.","warn.dispatches":"Session {id} kept dispatching past the dispatch limit, so its turn was ended.",tab:"Orchestration","page.plan":"Plan","page.timeline":"Timeline","page.history":"History","page.usage":"Usage","page.notes":"Notes","page.sessions":"All sessions","empty.title":"No tasks yet","empty.how":"Start a session with the Sisyphus preset and describe a goal. Its plan appears here as soon as work is handed out.","link.offline":"Offline","link.lost":"The connection to dsh is lost, so this may be out of date. Check that dsh is still running.","link.login":"Your login has expired. Open the address that dsh printed when it started.","link.refused":"dsh does not serve Sisyphus to this page (HTTP {status}). Open it on localhost, and look for a dsh-sisyphus message in its terminal.","status.queued":"Queued","status.running":"Running","status.waiting":"Waiting","status.checking":"Checking","status.reviewing":"In review","status.done":"Done","status.failed":"Failed","status.cancelled":"Cancelled","status.held":"Held","status.landing":"Landing","status.proving":"Proving","status.racing":"Racing","status.approval":"Needs you","status.undone":"Undone","status.dismissed":"Dismissed","count.needsYou":"for you","count.running":"running","count.finalCheck":"final check","count.waiting":"waiting","count.queued":"queued","count.paused":"paused","count.failed":"failed","count.held":"held","wait.held":"Held because {id} failed","wait.after":"After {ids}","wait.approval":"Waiting for your approval","wait.paused":"The queue is paused","wait.planning":"Waiting for plan mode to end","wait.budget":"The budget is spent","wait.settings":"Waiting for the settings to be mended","wait.writer":"Waiting for {id} to finish writing","wait.slots":"Waiting for a slot","wait.ready":"Waiting for room on the host","wait.land":"In the merge queue","wait.inPlace":"Waiting to land until {id} has finished in your tree.","stage.prove":"Testing what its check proves","stage.race":"The first attempt to pass lands","kind.try":"Attempt","cause.start_failed":"Could not start","cause.model_error":"Model error","cause.max_tokens":"Output limit reached","cause.refused":"Refused","cause.stalled":"Stalled","cause.interrupted":"Interrupted","cause.disposed":"Closed by the host","cause.ambiguous":"Outcome unclear","cause.check_failed":"Check failed","cause.review_rejected":"Rejected in review","cause.over_budget":"Over budget","cause.conflict":"Conflict","cause.looping":"Went in circles","cause.unknown":"Cause unknown","cause.strayed":"Changed files that it may not","gates.none":"Unverified","gates.check":"Check passed","gates.review":"Review passed","gates.both":"Check and review passed","gates.broken":"Check fails on the final tree","gates.partial":"Partly reviewed","proof.title":"Proof","proof.proven":"Proven","proof.provenHint":"The check passes with the change and fails without it.","proof.unproven":"Unproven","proof.unprovenHint":"The check passed, but nothing shows that it needs the change.","proof.tests_changed":"Tests changed","proof.tests_changedHint":"The check passes only because existing tests were edited or removed.","proof.unchanged":"No change","proof.unchangedHint":"No file changed.","proof.unverified":"No check","proof.unverifiedHint":"The task has no check, or its files may have changed since that passed.","proof.because":"Why: {reason}","proof.tests":"Tests edited or removed","tests.title":"Tests","tests.ran":"Tests run: {count}","tests.exitCode":"No test could be read, so the check is judged by its exit code.","tests.fixed":"Fixed: failed on the old code","tests.unloaded":"Fixed: did not load on the old code","tests.broken":"Broken: passed on the old code","tests.gone":"Gone: ran on the old code, and missing or skipped now","tests.known":"Known: failed on the old code too","tests.added":"New, and failing","tests.flaky":"Flaky: both passed and failed on the same files","tests.faults":"Planted faults that the tests noticed: {killed} of {count}","tests.survived":"Lines that no test pins","tests.test_changed":"Reviewed, since an existing test was altered","tests.special_case":"Reviewed, since the code seems to recognise a test's input","tests.loosened":"Reviewed, since a tool's settings were loosened","tests.unread":"Reviewed, since the change is too large to search for cheats","verdict.blocked":"Blocked","verdict.incomplete":"Incomplete","verdict.needs_verification":"Needs verification","verdict.mergeable":"Mergeable","run.completed":"Reported","run.held":"Held","run.asked":"Asked for help","access.read":"Read-only","access.write":"Can write","tag.checkout":"Checkout","tag.inPlace":"In place","tag.landed":"Landed","tag.landedEarlier":"Landed earlier","tag.discarded":"Discarded","tag.committed":"On a branch","tag.notLanded":"Not landed","place.checkout":"A checkout of its own","place.shared":"The checkout of the task that it serves","place.inPlace":"Your tree, in place","place.because":"Your tree, because {reason}","fate.landed":"Landed in your tree","fate.landedEarlier":"An earlier attempt landed; the latest has not","fate.notLanded":"Not landed","fate.inTree":"In your tree","fate.discarded":"No longer in your tree","fate.committed":"Committed to its branch","fate.undone":"Taken back out of your tree","time.s":"{s}s","time.ms":"{m}m {s}s","time.hm":"{h}h {m}m","action.pause":"Pause queue","action.resume":"Resume queue","action.cancelAll":"Cancel all","action.cancel":"Cancel task","action.land":"Land here","action.check":"Check again","action.accept":"Accept","action.undo":"Undo","action.refresh":"Refresh","action.answer":"Answer","action.retry":"Retry","action.retryFailures":"Retry failures","action.approve":"Approve","action.edit":"Edit","action.drop":"Drop","action.sendBack":"Send back","action.steer":"Send","action.raise":"Raise budget","action.transcript":"Open transcript","action.showTask":"Show task","action.delete":"Delete","action.close":"Close","action.more":"Show more ({count} left)","action.yes":"Yes","action.no":"No","action.dismiss":"Dismiss","action.lower":"Lower budget","action.copy":"Copy","confirm.cancel":"Cancel it?","confirm.cancelAll":"Cancel every open task ({count}), and stop Sisyphus?","confirm.land":"Land it where you are now?","confirm.accept":"Stop running these checks? Their tasks stay unproven.","confirm.undo":"Take back its change, and cancel its open dependants?","confirm.delete":"Delete it?","confirm.restore":"Clear the settings of this form?","confirm.dismiss":"Give it up?","confirm.cancelWith":"Cancel it, and with it {ids}?","confirm.dismissWith":"Give it up, and cancel {ids}?","message.retry":"A note for the retry (optional)","message.retryFailures":"A note for the failed tasks (optional)","message.sendBack":"What should change?","message.steer":"A message for its next step","paused.user":"The queue is paused. Running tasks go on; no new one starts.","paused.failures":"The queue paused itself after several failures in a row. See the failed tasks for the cause, then resume it.","paused.unpriced":"The queue is paused: a cost budget applies, and a model has no price. Set its price in Settings, and work goes on.","halt.rateLimit":"{provider} is turning away requests for {model}. Work waits until {time}, and then tries again.","halt.spent":"The budget is spent. Work is held, and goes on when you raise it.","halt.stopped":"You stopped Sisyphus. Its notices are kept until you write to it again.","halt.closed":"This session is not open in this dsh process. Send it a message to carry on.","halt.spentIdle":"The budget is spent. No new work starts until you raise it.","undelivered.title":"Undelivered notices","undelivered.hint":"Sisyphus gets these notices at its next step.","help.title":"Help requests","help.answer":"Your answer","help.answered":"Answered. The task resumes when its turn comes.","help.forwarded":"passed to {id}","intent.explore":"needs a code search","intent.read_doc":"needs documentation","intent.look_image":"needs an image read","intent.replan":"needs a new plan","intent.execute":"needs something run","intent.ask_user":"asks you","plan.active":"Active","plan.queue":"Queue","plan.finalCheck":"Final check: the plan\u2019s checks are running once more, on the tree that its writers left.","plan.progress":"{done} of {total} done","plan.part":"The {count} tasks nearest to the current work","plan.title":"Plan of {time}","plan.graph":"Dependencies","plan.finished":"Finished","group.tasks":"Tasks","group.tasksOf":"Tasks of {id}","group.draw":"Draw the tasks of {id}","group.size":"{count} tasks","group.failed":"{count} failed","group.cancelled":"{count} cancelled","group.notBegun":"{count} more join the queue as these end.","approval.title":"Waiting for your approval","approval.hint":"These tasks can change files. Approve starts those shown here; edit or drop any first.","approval.editing":"Save or discard your edit before you approve.","approval.anywhere":"Any file that is not protected","approval.orders":"New orders","approval.items":"Items","approval.tries":"Children at once","approval.single":"One reviewer","approval.deep":"Deep review","edit.title":"Edit {id}","edit.writes":"May write (one path per line)","timeline.none":"Nothing has run yet.","timeline.earlier":"Earlier plans","history.search":"Search history","history.outcome":"Outcome","history.any":"Any outcome","history.none":"No task has finished yet.","history.noMatch":"No finished task matches.","history.newer":"Newer","history.older":"Older","history.page":"Page {page}","sessions.idle":"Idle","measure.tokens":"Tokens","measure.seconds":"Run time","measure.cost":"Cost","unit.tokens":"Tokens","unit.seconds":"Seconds","unit.cost":"Cost in US$","price.input":"Input","price.cachedInput":"Cached input","price.output":"Output","usage.title":"This session","usage.of":"of {limit} \xB7 {percent}%","usage.unlimited":"No limit","usage.unpriced":"{count} tokens have no price","usage.atLeast":"at least {amount}","usage.tokens":"{count} tokens","usage.cost":"cost {amount}","usage.new.tokens":"New limit in tokens","usage.new.seconds":"New limit in seconds","usage.new.cost":"New cost limit in US$","usage.byRole":"By role and model","usage.hint":"Set budgets and prices in Settings, under Sisyphus.","usage.invalid":"{name} must be a number above 0.","notes.title":"Notes","notes.hint":"Short facts that the tasks of this session share with each other.","notes.everyone":"everyone","mention.pending":"Not read yet","mention.delivered":"Delivered","mention.undelivered":"Undelivered","lessons.title":"Lessons","lessons.use":"Use lessons","lessons.hint":"Kept for each workspace. Those that match a new task join its brief.","lessons.off":"Lessons are off in every workspace. Those already kept stay here.","lessons.fact":"Recorded fact","lessons.heuristic":"Kept by Sisyphus","lessons.times":"learned {times} times","detail.title":"Task {id}","detail.brief":"Brief","detail.result":"Result","detail.earlierResult":"Earlier result","detail.report":"Review report","detail.check":"Check","detail.review":"Review","detail.projectChecks":"The project\u2019s checks","detail.unseen":"Not shown in full to the reviewer","detail.leftBehind":"Left behind, as ignored files or copies of them","detail.noLongerIgnored":"Git no longer ignores these files of yours. Ignore them again before you commit","detail.updatePackages":"To update your own packages, run","detail.findings":"Findings","detail.noFindings":"No findings.","detail.changed":"Changed files","detail.strayed":"Outside its paths","detail.timeline":"Timeline","detail.footnotes":"Footnotes","diff.title":"Diff","diff.loading":"Reading the change\u2026","diff.none":"No change to files that git sees.","diff.cutShort":"The diff is too long, and ends early. The list above has every file.","diff.longLine":"{count} more characters","diff.comment":"Comment on line {line}","diff.commentOld":"Comment on removed line {line}","diff.unpinned":"No test pins this line","branch.title":"Keep as branch","branch.name":"Branch name","branch.create":"Create branch","branch.hint":"One commit for each landed task. Your files and your current branch stay as they are.","field.role":"Role","caught.title":"Caught in an earlier round","caught.tag":"Sent back","detail.round":"Round {round}","caught.round":"Round {round}: {what}","caught.check":"a check failed","caught.tests_changed":"it passed only with edited tests","caught.gone":"tests went missing","caught.unproven":"no test pinned the change","caught.review":"its reviewer blocked it","caught.strayed":"it changed files that it may not","caught.test_changed":"an existing test was altered","caught.special_case":"the code seemed to recognise a test's input","caught.loosened":"a tool's settings were loosened","caught.unread":"the change was too large to search for cheats","project.title":"This project","project.choose":"Project folder","project.hint":"These bind this project alone, and are kept in {path}","project.checks":"Commands that must pass here","project.protected":"Files to leave alone here","project.setup":"Command that readies a checkout here","project.found":"Found here: {commands}. That applies unless checks are set or switched off, here or for every project.","project.noneFound":"No test command was found here.","project.off":"Switched off: this project\u2019s test command is not run. Checks for every project still are.","project.discard":"Drop these edits","project.unwritten":"Edits to {projects} are not written yet. Save leaves them out: write them under \u201CThis project\u201D.","project.save":"Write the project\u2019s file","project.saved":"Written","project.unsaved":"Not written yet","field.runner":"Runner","detail.activity":"Tool calls, the latest first","detail.earlierReports":"Reports of earlier attempts","usage.unknown":"unknown","usage.byTask":"By task","field.model":"Model","field.place":"Works in","field.change":"Change","field.after":"After","field.owner":"Part of","field.tryAt":"Attempt at","field.branch":"Branch","field.keptBoth":"Merged by code","field.group":"Group","field.item":"Item","field.parts":"Parts","field.writes":"May write","field.task":"Task","finding.blocking":"Blocking","finding.non_blocking":"Non-blocking","finding.verify":"To verify","finding.architecture":"Architecture","finding.gap":"Gap","finding.highlight":"Highlight","confidence.high":"high confidence","confidence.medium":"medium confidence","confidence.low":"low confidence","glance.needsYou":"Needs you","glance.nothing":"Nothing","glance.noneBlocks":"Nothing is blocked","glance.needs":"{count} to deal with","glance.failed":"Failed: {failed}","glance.tree":"In your tree","glance.landed":"{count} landed","glance.noneLanded":"No recorded change","glance.showLanded":"Show the changes","glance.proof":"How well proven","glance.proven":"{proven} of {total} proven","glance.noProof":"Nothing to judge","glance.unfinished":"Unfinished","glance.broken":"Failing on the final tree:","needs.question":"Questions: {count}","needs.approval":"To approve: {count}","needs.held":"Stuck behind a failure: {count}","needs.hold":"Waiting to land: {count}","needs.broken":"Your tree is broken","tree.broken":"Your tree fails checks that had passed. Suspects:","tree.brokenByHand":"Your tree fails checks that had passed, since it was edited by hand.","tree.stale":"These verdicts are older than your tree.","tree.checking":"The checks are running again on your tree.","needs.paused":"Paused","needs.settings":"Bad settings","needs.budget":"Out of budget","needs.closed":"Waits to be opened","needs.dialog":"Sisyphus has asked you","failures.title":"Failed tasks","failures.holds":"Holds back {count}","final.passed":"The final check passed.","final.failed":"The final check failed: these changes do not pass together.","final.own":"The plan\u2019s own check fails on the final tree.","final.notRun":"The final check could not run.","final.title":"On the final tree","final.stopped":"The final check was stopped unfinished.","step.work":"Work","step.check":"Check","step.prove":"Prove","step.review":"Review","step.land":"Land","step.passed":"Passed","step.inconclusive":"Proves nothing","step.failed":"Failed","step.current":"Under way","step.due":"To come","outcome.judged":"Judged","outcome.merged":"Merged by code","outcome.moved":"Files changed, so it is checked again","outcome.stopped":"Stopped","check.lastFailed":"Its last check failed","wrote.answer":"You answered","wrote.retry":"You retried it","wrote.sendBack":"You sent it back","wrote.steer":"You wrote","copy.done":"Copied","copy.failed":"The browser refused to copy","reply.title":"Reply from Sisyphus","reply.close":"Close the reply","issue.title":"Not saved.","issue.atLeast":"\u201C{name}\u201D must be at least {limit}.","issue.above":"\u201C{name}\u201D must be above {limit}.","issue.atMost":"\u201C{name}\u201D must be at most {limit}.","issue.tooLong":"\u201C{name}\u201D is too long: the limit is {limit}.","issue.whole":"\u201C{name}\u201D must be a whole number.","issue.number":"\u201C{name}\u201D must be a plain number, such as 500000 or 0.2.","issue.missing":"\u201C{name}\u201D needs a value.","issue.other":"\u201C{name}\u201D is not valid. Correct or clear it.","tool.go_work":"Dispatch","tool.run_plan":"Run plan","tool.continue":"Continue","tool.forward":"Forward","tool.cancel_work":"Cancel","tool.orchestration_status":"Task status","tool.list_subagents":"List children","tool.deep_review":"Deep review","tool.need_help":"Ask for help","tool.note":"Note","tool.submit_review":"Submit review","settings.intro":"Saved changes apply without a restart. Clear a field to restore its default.","settings.unsound":"No task is dispatched until this is corrected. Mend it in the file that is named above.","settings.roles":"Roles","settings.rolesHint":"To add or override a role, put a Markdown file in {directory}","role.apelles":"Diagrams, mock-ups and visual demos","role.explore":"Searching the codebase","role.hephaestus":"Implementation","role.hermes":"Quick, mechanical edits and commands","role.librarian":"Documentation and outside references","role.looker":"Images and other media","role.oracle":"Hard diagnosis, review","role.prometheus":"Turning a request into a plan","settings.custom":"Custom","settings.sessionModel":"Same as the session","settings.oracleModel":"Same as oracle","settings.default":"Default ({value})","settings.effort":"Reasoning effort","settings.usualEffort":"Default effort","settings.fallbacks":"Falls back to","settings.addFallback":"Add fallback","settings.remove":"Remove {name}","settings.escalate":"Last round of rework: {model}","settings.lastRound":"{name}, last round","settings.sameModel":"Same model","settings.limits":"Limits","settings.slots":"Slots","settings.slotsHint":"Tasks running at once in one session","settings.maxChildren":"Slots in all","settings.maxChildrenHint":"Tasks running at once across sessions","settings.providerSlots":"Slots on {provider}","settings.providerSlotsHint":"Tasks running at once on this provider, across sessions","settings.stallSeconds":"Stall limit","settings.stallSecondsHint":"Seconds of silence before a task is stopped","settings.checkSeconds":"Check limit","settings.checkSecondsHint":"Seconds that a check command may take","settings.maxRework":"Rework rounds","settings.maxReworkHint":"Further tries after a failed check or review","settings.maxDispatches":"Dispatch limit","settings.maxDispatchesHint":"Dispatches between two of your messages","settings.retentionDays":"Retention","settings.retentionDaysHint":"Idle days before a session is archived","settings.deniedCommands":"Denied commands","settings.deniedCommandsHint":"Commands that no task may run, one per line","settings.trustedWorkspaces":"Trusted workspaces","settings.trustedWorkspacesHint":"Folders in which reviewers may use the shell, one per line","settings.flagship":"Flagship reviewers","settings.workhorse":"Workhorse reviewers","settings.checkouts":"Checkouts","settings.checkoutsHint":"A project\u2019s .dsh/sisyphus/settings.yaml overrides these.","settings.isolation":"Isolation","settings.isolationHint":"In git, every writer works in a copy, and only work that passes lands. Off lets writers edit your files directly","isolation.auto":"Automatic","isolation.off":"Off","settings.setup":"Setup command","settings.setupHint":"Runs in each checkout, before its task starts and before each check. Packages are there without it","settings.rules":"Rules for every project","settings.parallelChecks":"Parallel checks","settings.parallelChecksHint":"Switch off where checks share something, such as a database server","settings.sideBySide":"Run side by side","settings.approvePlans":"Plan approval","settings.approvePlansHint":"Readers run, and writers wait until you approve them","settings.askFirst":"Ask me first","settings.checks":"Checks","settings.checksHint":"Commands that every change in every project must pass, one per line. Leave it empty to use each project\u2019s own test command","settings.tests":"Test files","settings.testsHint":"Globs that tell tests from other files, one per line","settings.reports":"Test reports","settings.reportsHint":"Globs of JUnit files that the checks write, one per line","settings.protected":"Protected files","settings.protectedHint":"Globs that no task may change, one per line. .dsh/sisyphus/ always is protected","settings.budgets":"Budgets","settings.budgetsHint":"A cost budget needs a price for every model that may run.","settings.scope":"Applies to","settings.budget":"Each session","settings.taskBudget":"Each task","settings.prices":"Prices","settings.pricesHint":"US dollars per million tokens. Grey figures are DeepSeek\u2019s list prices at this hour. Clear a row to remove your own.","settings.notifications":"Notifications","settings.notify":"Notify command","settings.notifyHint":"Runs when you are needed or a plan ends, with the event as JSON on its input","settings.addPrice":"Add a model","settings.restore":"Restore defaults","settings.discard":"Discard","settings.save":"Save","settings.saved":"Saved","settings.findTests":"Run the test command that is found","settings.clash":"Not saved: {name} was changed in the file meanwhile. Copy your text, then drop your edits to see the file\u2019s.","settings.unsaved":"Unsaved changes","settings.rulesHint":"These bind all your projects, whatever their language. A rule for one project belongs under \u201CThis project\u201D.","settings.checkSecrets":"Secrets for checks","settings.checkSecretsHint":"Variables such as API_KEY and logins such as ~/.aws that checks get, one per line. Checks run code that children write","settings.trustedTools":"Trusted tools","settings.trustedToolsHint":"Tools of other plugins and MCP servers that children may use, one per line. No rule can see what they do"};var io={"need.question":"\u5F85\u4F60\u5904\u7406\uFF1A{id} \u63D0\u95EE\uFF1A{question}","need.approval":"\u5F85\u4F60\u5904\u7406\uFF1A\u7528 /sisyphus approve \u6279\u51C6 {ids}\u3002","need.held":"\u5F85\u4F60\u5904\u7406\uFF1A{id} \u5931\u8D25\uFF0C{count} \u4E2A\u4EFB\u52A1\u56E0\u6B64\u6401\u7F6E\u3002\u8BF7\u91CD\u8BD5\u6216\u5FFD\u7565\u5B83\u3002","need.budget":"\u5F85\u4F60\u5904\u7406\uFF1A\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u8BF7\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u63D0\u9AD8\u9884\u7B97\u3002","need.settings":"\u5F85\u4F60\u5904\u7406\uFF1A\u65E0\u6CD5\u8BFB\u53D6\u4F60\u7684\u8BBE\u7F6E\u3002\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u7ED9\u51FA\u4E86\u539F\u56E0\u3002","need.paused":"\u5F85\u4F60\u5904\u7406\uFF1A\u961F\u5217\u5DF2\u6682\u505C\u3002\u7528 /sisyphus resume \u7EE7\u7EED\u3002","need.price":"\u5F85\u4F60\u5904\u7406\uFF1A\u67D0\u4E2A\u6A21\u578B\u6CA1\u6709\u4EF7\u683C\u3002\u8BF7\u5728\u201C\u8BBE\u7F6E\u201D\u7684 Sisyphus \u9875\u9762\u586B\u5199\u3002","need.target":"\u5F85\u4F60\u5904\u7406\uFF1A{ids}\uFF1A{reason}\u3002\u4E4B\u540E\u4F1A\u81EA\u52A8\u7EE7\u7EED\u3002\u5728 dsh \u4E2D\uFF0C\u7528 /sisyphus land ID \u53EF\u5408\u5165\u5230\u4F60\u5F53\u524D\u6240\u5728\u7684\u4F4D\u7F6E\u3002","need.checkedOut":"\u5F85\u4F60\u5904\u7406\uFF1A{ids}\uFF1A{reason}\u3002\u4E4B\u540E\u4F1A\u81EA\u52A8\u7EE7\u7EED\u3002","need.room":"{ids}\uFF1A{reason}\u3002\u4E4B\u540E\u4F1A\u81EA\u52A8\u7EE7\u7EED\u3002","need.broken":"\u5F85\u4F60\u5904\u7406\uFF1A\u4F60\u7684\u5DE5\u4F5C\u533A\u672A\u901A\u8FC7\u539F\u5148\u5DF2\u901A\u8FC7\u7684\u68C0\u67E5\u3002\u53EF\u7591\u539F\u56E0\uFF1A{suspects}\u3002\u8BF7\u4FEE\u590D\u3001\u64A4\u9500\uFF0C\u6216\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u4E2D\u63A5\u53D7\u73B0\u72B6\u3002","need.ownEdits":"\u624B\u52A8\u4FEE\u6539","need.none":"\u6CA1\u6709\u9700\u8981\u4F60\u5904\u7406\u7684\u4E8B\u3002","state.none":"\u8FD8\u6CA1\u6709\u4EFB\u52A1\u3002","state.running":"{ids}\uFF1A\u8FD0\u884C\u4E2D\u3002","state.waiting":"{ids}\uFF1A\u7B49\u5F85\u5E2E\u52A9\u3002","state.queued":"{ids}\uFF1A\u6392\u961F\u4E2D\u3002","state.paused":"{ids}\uFF1A\u6392\u961F\u4E2D\uFF0C\u961F\u5217\u5DF2\u6682\u505C\u3002","state.held":"{ids}\uFF1A\u56E0\u524D\u7F6E\u4EFB\u52A1\u5931\u8D25\u800C\u6401\u7F6E\u3002","state.failed":"{ids}\uFF1A\u5931\u8D25\u3002","state.cancelled":"{ids}\uFF1A\u5DF2\u53D6\u6D88\u3002","state.done":"{ids}\uFF1A\u5DF2\u5B8C\u6210\u3002","state.proven":"{ids}\uFF1A\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\uFF0C\u4E14\u5DF2\u8BC1\u660E\u3002","state.unproven":"{ids}\uFF1A\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\uFF0C\u4F46\u672A\u8BC1\u660E\u3002","state.discarded":"{ids}\uFF1A\u5DF2\u5B8C\u6210\uFF0C\u4F46\u5DF2\u4E0D\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u3002","state.stale":"\u8FD9\u4E9B\u7ED3\u8BBA\u65E9\u4E8E\u4F60\u5F53\u524D\u7684\u5DE5\u4F5C\u533A\u3002/sisyphus check \u4F1A\u91CD\u65B0\u8FD0\u884C\u68C0\u67E5\u3002","state.found":"\u6BCF\u4E2A\u6539\u52A8\u90FD\u5FC5\u987B\u901A\u8FC7\u9879\u76EE\u7684\u6D4B\u8BD5\uFF1A{commands}\u3002\u53EF\u7528 checks \u8BBE\u7F6E\u66FF\u6362\u3002","state.dropped":"{command} \u65E0\u6CD5\u7528\u4E8E\u5224\u65AD\uFF0C\u56E0\u4E3A {reason}\u3002\u8BF7\u4FEE\u590D\uFF0C\u6216\u8BBE\u7F6E checks\u3002","state.committed":"{ids}\uFF1A\u5DF2\u63D0\u4EA4\u5230\u5206\u652F\u3002","state.earlier":"\u66F4\u65E9\u7684\u4EFB\u52A1\u89C1\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u7684\u5386\u53F2\u8BB0\u5F55\u3002","state.finalCheck":"\u6700\u7EC8\u68C0\u67E5\u6B63\u5728\u8FD0\u884C\u3002","state.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A{ids}\u3002","state.usage":"\u5DF2\u7528 {tokens} \u4E2A token\uFF0C\u8FD0\u884C {seconds} \u79D2\u3002","why.cancelledByUser":"\u5DF2\u7531\u4F60\u53D6\u6D88\u3002","why.cancelledByParent":"\u5DF2\u7531 Sisyphus \u53D6\u6D88\u3002","why.undoneByUser":"\u5DF2\u7531\u4F60\u64A4\u9500\u3002","why.undoneByParent":"\u5DF2\u7531 Sisyphus \u64A4\u9500\u3002","why.check":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u68C0\u67E5 `{command}` \u4ECD\u672A\u901A\u8FC7\uFF08{ending}\uFF09\u3002","why.unproven":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u6539\u52A8\u4ECD\u672A\u5F97\u5230\u8BC1\u660E\uFF1A{reason}\u3002","why.race":"{count} \u6B21\u5C1D\u8BD5\u5747\u672A\u901A\u8FC7\u3002{reason}","why.strayed":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u5B83\u4ECD\u4FEE\u6539\u4E86\u5141\u8BB8\u8303\u56F4\u4E4B\u5916\u7684\u6587\u4EF6\u3002","why.protected":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u5B83\u4ECD\u4FEE\u6539\u4E86\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6\u3002","why.protectedInPlace":"\u5B83\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u5DE5\u4F5C\u671F\u95F4\uFF0C\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6\u53D1\u751F\u4E86\u53D8\u5316\uFF1A{files}\u3002","state.unmetered":"\u6709 {count} \u6B21\u8FD0\u884C\u7684 token \u6570\u672A\u77E5\uFF0C\u56E0\u4E3A\u5176\u667A\u80FD\u4F53\u4E0D\u7EDF\u8BA1 token\u3002","state.undone":"{ids}\uFF1A\u5DF2\u64A4\u9500\u3002","state.byTask":"\u7528\u91CF\u6700\u591A\u7684\u4EFB\u52A1\uFF08token\uFF09\uFF1A{tasks}\u3002","state.cost":"\u8D39\u7528\uFF1A{amount}\u3002","why.givenConflict":"\u5B83\u4E0E\u5DF2\u6709\u5185\u5BB9\u5728 {files} \u4E2D\u51B2\u7A81\u3002","why.ownCheck":"\u68C0\u67E5 `{command}` \u4EE5 {ending} \u7ED3\u675F\u3002","why.ownProtected":"Sisyphus \u672A\u7ECF\u8BE2\u95EE\u5C31\u4FEE\u6539\u4E86\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6\uFF1A{files}\u3002","why.hook":"\u7ECF\u8FC7 {rounds} \u8F6E\u8FD4\u5DE5\uFF0C\u4ED3\u5E93\u7684 {hook} \u94A9\u5B50\u4ECD\u62D2\u7EDD\u8BE5\u63D0\u4EA4\u3002","why.notCommitted":"\u6539\u52A8\u65E0\u6CD5\u63D0\u4EA4\u5230 {branch}\uFF1A{problem}","why.checkNotRun":"\u68C0\u67E5\u65E0\u6CD5\u8FD0\u884C\uFF1A{problem}","why.review":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u8BC4\u5BA1\u4ECD\u6709\u963B\u585E\u95EE\u9898\u3002","why.reviewUnseen":"\u8BC4\u5BA1\u8005\u6CA1\u6709\u770B\u5230 {files}\uFF0C\u4E0D\u80FD\u7B97\u4F5C\u901A\u8FC7\u3002","why.reviewGaps":"\u8BC4\u5BA1\u4E0D\u5B8C\u6574\uFF0C\u4E0D\u80FD\u7B97\u4F5C\u901A\u8FC7\u3002","why.markers":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C{files} \u4E2D\u4ECD\u7559\u6709\u51B2\u7A81\u6807\u8BB0\u3002","why.conflict":"\u89E3\u51B3\u51B2\u7A81 {rounds} \u8F6E\u540E\uFF0C\u6539\u52A8\u5728 {files} \u4E2D\u4ECD\u4E0E\u5DE5\u4F5C\u533A\u51B2\u7A81\u3002","why.notWritten":"\u6539\u52A8\u65E0\u6CD5\u5199\u5165\u5DE5\u4F5C\u533A\uFF1A{problem}","why.noCheckout":"\u65E0\u6CD5\u521B\u5EFA\u5DE5\u4F5C\u526F\u672C\u3002{problem}","why.tokens":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684 token \u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.seconds":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684\u79D2\u6570\u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.cost":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684\u8D39\u7528\u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.gateOutOfTime":"{reason}\u5F53\u524D\u9636\u6BB5\uFF08{stage}\uFF09\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","why.noReport":"\u5B50\u4EE3\u7406\u7ED3\u675F\u65F6\u6CA1\u6709\u62A5\u544A\uFF1A\u53EF\u80FD\u5DF2\u5B8C\u6210\uFF0C\u4E5F\u53EF\u80FD\u5DF2\u653E\u5F03\u3002","why.callsAsText":"\u6A21\u578B\u53CD\u590D\u628A\u5DE5\u5177\u8C03\u7528\u5199\u6210\u666E\u901A\u6587\u672C\uFF0C\u8FD9\u4E0D\u7B97\u62A5\u544A\u3002","why.outputLimit":"\u5B50\u4EE3\u7406\u7684\u56DE\u7B54\u8FBE\u5230\u4E86\u6A21\u578B\u7684\u8F93\u51FA\u4E0A\u9650\u3002","why.lostRace":"{id} \u7387\u5148\u901A\u8FC7\u3002","why.answered":"\u8BE5\u8BF7\u6C42\u5DF2\u88AB\u76F4\u63A5\u56DE\u7B54\u3002","why.stalled":"\u5B50\u4EE3\u7406\u6C89\u9ED8\u4E86 {seconds} \u79D2\uFF0C\u8FBE\u5230\u65E0\u54CD\u5E94\u65F6\u9650\u3002","why.hostStopped":"\u5B50\u4EE3\u7406\u5DE5\u4F5C\u671F\u95F4\uFF0C\u5BBF\u4E3B\u6216\u63D2\u4EF6\u505C\u6B62\u4E86\u3002","why.sessionClosed":"\u5B50\u4EE3\u7406\u5DE5\u4F5C\u671F\u95F4\uFF0C\u4F1A\u8BDD\u88AB\u5173\u95ED\u4E86\u3002","why.userStopped":"\u4F60\u505C\u6B62\u4E86\u5B50\u4EE3\u7406\u3002","why.testsStopped":"\u8FD9\u4E9B\u6D4B\u8BD5\u6CA1\u6709\u88AB\u4FEE\u6539\uFF0C\u5374\u4E0D\u518D\u8FD0\u884C\uFF1A{tests}\u3002","why.unsearched":"\u6539\u52A8\u8FC7\u5927\uFF0C\u65E0\u6CD5\u6392\u67E5\u88AB\u524A\u5F31\u7684\u6D4B\u8BD5\u548C\u68C0\u67E5\uFF1A{files}\u3002\u786E\u8BA4\u65E0\u8BEF\u540E\uFF0C\u7528 --reviewed \u5408\u5165\u3002","why.unreviewed":"\u5B83\u5220\u6539\u4E86\u6D4B\u8BD5\u3001\u9488\u5BF9\u6D4B\u8BD5\u7684\u8F93\u5165\u505A\u4E86\u7279\u6B8A\u5904\u7406\uFF0C\u6216\u653E\u5BBD\u4E86\u68C0\u67E5\uFF1A{files}\u3002\u786E\u8BA4\u65E0\u8BEF\u540E\uFF0C\u7528 --reviewed \u5408\u5165\u3002","unproven.broken":"\u5B83\u7684\u68C0\u67E5\u5728\u8BA1\u5212\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A\u672A\u901A\u8FC7","unproven.discarded":"\u5B83\u7684\u6539\u52A8\u5DF2\u4E0D\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D","unproven.inPlace":"\u5B83\u6CA1\u6709\u5DE5\u4F5C\u526F\u672C\uFF0C\u56E0\u6B64\u672A\u5728\u53BB\u6389\u6539\u52A8\u540E\u8FD0\u884C\u68C0\u67E5","unproven.passes":"\u6CA1\u6709\u6B64\u6539\u52A8\u65F6\u68C0\u67E5\u540C\u6837\u901A\u8FC7","unproven.unfinished":"\u53BB\u6389\u6539\u52A8\u540E\uFF0C\u68C0\u67E5\u672A\u80FD\u8FD0\u884C\u5B8C","unproven.oldTests":"\u5B83\u4FEE\u6539\u4E86\u6D4B\u8BD5\uFF0C\u800C\u4F7F\u7528\u65E7\u6D4B\u8BD5\u65F6\u68C0\u67E5\u672A\u80FD\u8FD0\u884C\u5B8C","unproven.noTest":"\u68C0\u67E5\u6CA1\u6709\u8FD0\u884C\u4EFB\u4F55\u6D4B\u8BD5","unproven.noneFixed":"\u6CA1\u6709\u4EFB\u4F55\u6D4B\u8BD5\u5728\u53BB\u6389\u6539\u52A8\u65F6\u5931\u8D25\u3001\u52A0\u4E0A\u6539\u52A8\u540E\u901A\u8FC7","unproven.skipped":"\u68C0\u67E5\u8DF3\u8FC7\u4E86\u5B83\u7684 {count} \u4E2A\u65B0\u6D4B\u8BD5\uFF0C\u800C\u5176\u4ED6\u6D4B\u8BD5\u90FD\u6CA1\u6709\u88AB\u4FEE\u597D","unproven.flaky":"\u53BB\u6389\u6539\u52A8\u540E\u5931\u8D25\u7684\u6D4B\u8BD5\u672C\u8EAB\u4E0D\u7A33\u5B9A","unproven.unrepeated":"\u5B83\u4FEE\u597D\u7684\u6D4B\u8BD5\u5728\u91CD\u590D\u8FD0\u884C\u65F6\u6CA1\u6709\u6267\u884C","unproven.idle":"\u5B83\u7684\u65B0\u6D4B\u8BD5\u6CA1\u6709\u4EFB\u4F55\u65AD\u8A00","unproven.comments":"\u5B83\u53EA\u6539\u52A8\u4E86\u6CE8\u91CA\u548C\u6392\u7248","unproven.unnoticed":"\u5728 {count} \u4E2A\u6539\u52A8\u884C\u4E2D\u690D\u5165\u7684\u6545\u969C\u90FD\u672A\u88AB\u4FEE\u597D\u7684\u6D4B\u8BD5\u53D1\u73B0","unproven.noFault":"\u65E0\u6CD5\u5728\u5B83\u7684\u6539\u52A8\u884C\u4E2D\u690D\u5165\u6545\u969C\uFF0C\u56E0\u800C\u4E0D\u80FD\u8BF4\u660E\u6D4B\u8BD5\u68C0\u67E5\u4E86\u8FD9\u4E9B\u884C","unproven.unpinned":"\u5728 {count} \u4E2A\u6539\u52A8\u884C\u4E2D\u690D\u5165\u7684\u6545\u969C\u672A\u88AB\u4EFB\u4F55\u6D4B\u8BD5\u53D1\u73B0","unproven.noChange":"\u6CA1\u6709\u6587\u4EF6\u88AB\u6539\u52A8","unproven.nothingLeft":"\u5B83\u7684\u6539\u52A8\u5DF2\u4E0D\u5B58\u5728","hold.branch":"\u7B49\u5F85\u4ECE {current} \u5207\u56DE\u5206\u652F {wanted}","hold.git":"\u7B49\u5F85 git \u7ED3\u675F\u5F53\u524D\u64CD\u4F5C\uFF08{operation}\uFF09","hold.checkedOut":"\u7B49\u5F85\u4F60\u79BB\u5F00\u5DF2\u68C0\u51FA\u7684\u5206\u652F {branch}","hold.room":"\u7B49\u5F85\u78C1\u76D8\u7A7A\u51FA {megabytes} MB","inPlace.noGit":"\u5DE5\u4F5C\u533A\u4E0D\u5728 git \u4ED3\u5E93\u4E2D","inPlace.off":"\u9694\u79BB\u5DF2\u5173\u95ED","end.denied":"{ending}\uFF0C\u88AB {mode} \u6C99\u7BB1\u62D2\u7EDD","end.exit":"\u9000\u51FA\u7801 {code}","end.signal":"\u4FE1\u53F7 {name}","end.timeOut":"{seconds} \u79D2\u540E\u8D85\u65F6","end.excused":"\u53EA\u6709\u5DF2\u77E5\u5931\u8D25\u6216\u4E0D\u7A33\u5B9A\u7684\u6D4B\u8BD5\u672A\u901A\u8FC7","end.tests":"\u6709\u6D4B\u8BD5\u5931\u8D25","end.notRun":"\u672A\u8FD0\u884C","did.pause":"\u5DF2\u6682\u505C\u961F\u5217\u3002","did.pauseAgain":"\u961F\u5217\u5DF2\u7ECF\u5904\u4E8E\u6682\u505C\u72B6\u6001\u3002","did.resume":"\u5DF2\u6062\u590D\u961F\u5217\u3002","did.resumeAgain":"\u961F\u5217\u6CA1\u6709\u6682\u505C\u3002","did.cancel":"\u5DF2\u53D6\u6D88 {ids}\u3002","did.cancelNothing":"\u6CA1\u6709\u672A\u5B8C\u6210\u7684\u4EFB\u52A1\u3002","did.restore":"\u5DF2\u6062\u590D\u4E3A\u5B8C\u6210\u72B6\u6001\uFF0C\u6CBF\u7528\u4E4B\u524D\u7684\u7ED3\u679C\uFF1A{ids}\u3002","did.release":"\u4E0D\u518D\u63D0\u4F9B\u5E2E\u52A9\uFF0C\u4ECD\u4E3A\u5B8C\u6210\u72B6\u6001\uFF1A{ids}\u3002","did.lapse":"{id} \u73B0\u4E3A\u672A\u9A8C\u8BC1\uFF1A\u901A\u8FC7\u68C0\u67E5\u6216\u8BC4\u5BA1\u540E\uFF0C\u5B83\u7684\u6587\u4EF6\u53EF\u80FD\u53C8\u6709\u53D8\u5316\u3002\u9000\u56DE\u5B83\u5373\u53EF\u91CD\u65B0\u9A8C\u8BC1\u3002","did.send":"\u5DF2\u53D1\u9001\u7ED9 {id}\u3002","did.budget":"\u4F1A\u8BDD\u9884\u7B97\u73B0\u4E3A\uFF1A{limits}\u3002","did.stopCheck":"\u6700\u7EC8\u68C0\u67E5\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","did.stop":"\u5728\u4F60\u518D\u6B21\u7ED9 Sisyphus \u53D1\u6D88\u606F\u4E4B\u524D\uFF0C\u4E0D\u4F1A\u542F\u52A8\u4EFB\u4F55\u5DE5\u4F5C\u3002","did.approve":"\u5DF2\u6279\u51C6 {ids}\u3002","did.approveNothing":"\u6CA1\u6709\u7B49\u5F85\u6279\u51C6\u7684\u4EFB\u52A1\u3002","did.undo":"\u5DF2\u64A4\u9500 {id}\uFF1A\u5B83\u5BF9 {count} \u4E2A\u6587\u4EF6\u7684\u6539\u52A8\u5DF2\u64A4\u56DE\u3002","did.undoUnnamed":"\u4EE5\u4E0B\u6587\u4EF6\u662F\u5728\u811A\u672C\u8FD0\u884C\u671F\u95F4\u6539\u53D8\u7684\uFF1A{files}\u3002\u5982\u679C\u5176\u4E2D\u6709\u4F60\u5F53\u65F6\u81EA\u5DF1\u4FDD\u5B58\u7684\u4FEE\u6539\uFF0C\u4ECD\u53EF\u5728 /sisyphus diff {id} \u4E2D\u627E\u5230\u3002","did.undoBuiltOn":"\u4EE5\u4E0B\u4EFB\u52A1\u5DF2\u5B8C\u6210\uFF0C\u4E14\u4EE5\u5B83\u4E3A\u57FA\u7840\uFF1A{ids}\u3002","did.check":"\u6B63\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E0A\u8FD0\u884C\u68C0\u67E5\u3002\u7ED3\u679C\u4F1A\u663E\u793A\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u548C /sisyphus \u4E2D\u3002","did.accept":"\u5DF2\u63A5\u53D7\u3002\u8FD9\u4E9B\u68C0\u67E5\u4E0D\u518D\u8FD0\u884C\uFF0C\u76F8\u5E94\u4EFB\u52A1\u4FDD\u6301\u672A\u8BC1\u660E\u3002","did.undoCommit":"\u5DF2\u64A4\u9500 {id}\uFF1A\u5176\u63D0\u4EA4\u5DF2\u4ECE\u5206\u652F {branch} \u79FB\u9664\u3002","did.undoRevert":"\u5DF2\u64A4\u9500 {id}\uFF1A{branch} \u4E0A\u7684\u4E00\u4E2A\u65B0\u63D0\u4EA4\u64A4\u56DE\u4E86\u5B83\u7684\u6539\u52A8\u3002","did.land":"{id} \u5728\u8FD9\u4E9B\u6587\u4EF6\u4E0A\u901A\u8FC7\u68C0\u67E5\u540E\uFF0C\u5C06\u5728\u6B64\u5408\u5165\u3002","did.landAmid":"git \u7684\u64CD\u4F5C\u5C1A\u672A\u7ED3\u675F\uFF08{operation}\uFF09\u3002\u4E2D\u6B62\u8BE5\u64CD\u4F5C\u4F1A\u62B9\u6389\u6B64\u6539\u52A8\u3002","did.branch":"\u5DF2\u521B\u5EFA\u5206\u652F {name}\uFF0C\u5305\u542B {count} \u4E2A\u63D0\u4EA4\uFF1A{ids}\u3002","did.branchHow":"\u5207\u6362\u5230\u8BE5\u5206\u652F\uFF0C\u5E76\u4FDD\u6301\u4F60\u7684\u6587\u4EF6\u548C\u5DF2\u6682\u5B58\u7684\u5185\u5BB9\u4E0D\u53D8\uFF1A{command}","did.leaveOut":"\u4EE5\u4E0B\u6587\u4EF6\u4F4D\u4E8E\u5B50\u6A21\u5757\u4E2D\uFF0C\u672A\u5305\u542B\u5728\u5185\uFF1A{files}\u3002","did.outdatePackages":"\u8981\u66F4\u65B0\u5DF2\u5B89\u88C5\u7684\u4F9D\u8D56\uFF0C\u8BF7\u8FD0\u884C\uFF1A{command}","did.expose":"git \u4E0D\u518D\u5FFD\u7565 {files}\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC\u3002","did.leaveOutIgnored":"\u4EE5\u4E0B\u6587\u4EF6\u88AB git \u5FFD\u7565\uFF0C\u672A\u5305\u542B\u5728\u5185\uFF1A{files}\u3002","did.runUnapproved":"\u5DF2\u542F\u52A8 {ids}\u3002\u53EF\u5199\u4EFB\u52A1\u7B49\u5F85 /sisyphus approve\u3002\u53EF\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u67E5\u770B\u8FDB\u5EA6\u3002","did.run":"\u5DF2\u542F\u52A8 {ids}\u3002\u53EF\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u67E5\u770B\u8FDB\u5EA6\u3002","did.diffNothing":"{id} \u6CA1\u6709\u6539\u52A8 git \u53EF\u89C1\u7684\u6587\u4EF6\u3002","did.approveChanged":"\u672A\u6279\u51C6\u4EFB\u4F55\u4EFB\u52A1\uFF1A\u4F60\u770B\u5230\u7684\u5185\u5BB9\u5DF2\u7ECF\u53D8\u5316\uFF0C\u8BF7\u91CD\u65B0\u67E5\u770B\u3002","did.runPaused":"\u5DF2\u5C06 {ids} \u52A0\u5165\u961F\u5217\u3002\u961F\u5217\u5DF2\u6682\u505C\uFF0C\u6267\u884C /sisyphus resume \u540E\u624D\u4F1A\u542F\u52A8\u3002","did.runBranch":"\u7ED3\u675F\u65F6\uFF0C\u5DF2\u5408\u5165\u7684\u6539\u52A8\u4F1A\u4FDD\u5B58\u4E3A\u5206\u652F {branch}\u3002","did.runReport":"\u7ED3\u675F\u65F6\uFF0C\u62A5\u544A\u4F1A\u5199\u5165 {report}\u3002","did.help":`/sisyphus\uFF1A\u67E5\u770B\u9700\u8981\u4F60\u5904\u7406\u7684\u4E8B\u9879\u548C\u5404\u4EFB\u52A1\u7684\u72B6\u6001
pause\u3001resume\u3001stop\uFF1A\u63A7\u5236\u961F\u5217
approve\uFF1A\u5141\u8BB8\u7B49\u5F85\u4E2D\u7684\u53EF\u5199\u4EFB\u52A1\u542F\u52A8
run PLAN [--report FILE] [--branch NAME] [--shard I/N]\uFF1A\u8FD0\u884C\u8BA1\u5212\u6587\u4EF6
diff ID\u3001undo ID\uFF1A\u67E5\u770B\u6216\u64A4\u9500\u6539\u52A8
check\uFF1A\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E0A\u91CD\u65B0\u8FD0\u884C\u68C0\u67E5
land ID\uFF1A\u628A\u7B49\u5F85\u4E2D\u7684\u6539\u52A8\u5408\u5165\u5F53\u524D\u4F4D\u7F6E
branch NAME [ID\u2026]\uFF1A\u628A\u5DF2\u5408\u5165\u7684\u6539\u52A8\u4FDD\u5B58\u4E3A\u63D0\u4EA4`,"no.word":"\u65E0\u6CD5\u8BC6\u522B {word}\u3002\u53EF\u7528\uFF1A{hint}\u3002","no.usage":"\u7528\u6CD5\uFF1A/sisyphus {usage}\u3002","no.task":"\u6CA1\u6709 ID \u4E3A {id} \u7684\u4EFB\u52A1\u3002\u53EF\u7528 /sisyphus \u67E5\u770B\u3002","no.tasks":"\u6B64\u4F1A\u8BDD\u8FD8\u6CA1\u6709\u4EFB\u52A1\u3002","no.cancelled":"{id} \u5DF2\u53D6\u6D88\uFF0C\u65E0\u6CD5\u6062\u590D\u3002\u8BF7\u8BA9 Sisyphus \u65B0\u5EFA\u4EFB\u52A1\u3002","no.groupFailure":"{id} \u4E2D\u6CA1\u6709\u5931\u8D25\u7684\u4EFB\u52A1\u3002\u8BF7\u6253\u5F00\u5176\u4E2D\u67D0\u4E2A\u4EFB\u52A1\u518D\u7ED9\u5B83\u7559\u8A00\u3002","no.cutCheck":"\u68C0\u67E5\u547D\u4EE4\u4E2D\u542B\u6709 [secret]\uFF0C\u90A3\u662F\u5BC6\u94A5\u88AB\u9690\u53BB\u540E\u7559\u4E0B\u7684\u6807\u8BB0\uFF0C\u7167\u6B64\u8FD0\u884C\u4F1A\u68C0\u67E5\u522B\u7684\u5185\u5BB9\u3002\u8BF7\u6539\u5199\u4E3A\u4E0D\u9700\u8981\u8BE5\u503C\u7684\u68C0\u67E5\u3002\u82E5\u8981\u5339\u914D\u6807\u8BB0\u672C\u8EAB\uFF0C\u8BF7\u5199 \\[secret\\]\u3002","no.cutPlan":"{id} \u7684\u8BA1\u5212\u4E2D\u6709\u7591\u4F3C\u5BC6\u94A5\u7684\u503C\u88AB\u9690\u53BB\uFF0C\u56E0\u6B64\u6CA1\u6709\u8FD0\u884C\u3002\u8BF7\u9000\u56DE\u5B83\uFF0C\u8981\u6C42\u7ED9\u51FA\u4E0D\u542B\u8BE5\u503C\u7684\u8BA1\u5212\uFF1B\u6216\u628A\u8BA1\u5212\u5B58\u4E3A\u6587\u4EF6\uFF0C\u586B\u597D\u6BCF\u5904 [secret] \u540E\u8FD0\u884C\u8BE5\u6587\u4EF6\u3002","no.plan":'{id} \u7684\u62A5\u544A\u4E2D\u6CA1\u6709\u8BA1\u5212\u3002\u8BF7\u9000\u56DE\u5B83\uFF0C\u5E76\u8981\u6C42\u7ED9\u51FA\u4EE5 "tasks:" \u5F00\u5934\u7684 YAML \u4EE3\u7801\u5757\u3002',"no.preset":"\u8BF7\u5728\u4F7F\u7528 Sisyphus \u9884\u8BBE\u7684\u4F1A\u8BDD\u4E2D\u4F7F\u7528\u6B64\u547D\u4EE4\u3002","no.session":"\u6B64\u4F1A\u8BDD\u672A\u5728\u5F53\u524D\u5BBF\u4E3B\u4E2D\u6253\u5F00\u3002\u8BF7\u6253\u5F00\u540E\u91CD\u8BD5\u3002","no.otherHost":"\u53E6\u4E00\u4E2A dsh \u8FDB\u7A0B\u6B63\u5728\u8FD0\u884C\u4F1A\u8BDD {id} \u7684\u4EFB\u52A1\u3002\u8BF7\u4F7F\u7528\u90A3\u4E2A\u8FDB\u7A0B\uFF0C\u6216\u5C06\u5176\u5173\u95ED\u3002","no.git":"\u5DE5\u4F5C\u533A\u4E0D\u5728 git \u4ED3\u5E93\u4E2D\uFF0C\u56E0\u6B64\u6CA1\u6709\u8BB0\u5F55\u6539\u52A8\u3002\u8FD0\u884C git init \u540E\uFF0C\u4E4B\u540E\u7684\u4EFB\u52A1\u5373\u53EF\u8BB0\u5F55\u3002","no.workspace":"\u5DE5\u4F5C\u533A {workspace} \u5DF2\u4E0D\u5B58\u5728\u3002\u5982\u679C\u5B83\u88AB\u79FB\u52A8\u6216\u6539\u540D\uFF0C\u8BF7\u79FB\u56DE\u539F\u5904\uFF0C\u6216\u5728\u65B0\u4F4D\u7F6E\u6253\u5F00\u4F1A\u8BDD\u3002","no.checkout":"\u65E0\u6CD5\u5728\u6B64\u8FD0\u884C\u53EF\u5199\u4EFB\u52A1\uFF0C\u539F\u56E0\uFF1A{reason}\u3002\u5728\u4F60\u81EA\u5DF1\u7684\u8BBE\u7F6E\u4E2D\u5199\u5165 isolation: off \u540E\uFF0C\u4EFB\u52A1\u4F1A\u76F4\u63A5\u4FEE\u6539\u4F60\u7684\u6587\u4EF6\u3002","no.notHeld":"{id} \u5E76\u672A\u5728\u7B49\u5F85\u5206\u652F\u6216 git\uFF0C\u65E0\u9700\u653E\u884C\u3002","no.checks":"\u8FD8\u6CA1\u6709\u5E26\u68C0\u67E5\u7684\u4EFB\u52A1\u5408\u5165\uFF0C\u56E0\u6B64\u65E0\u53EF\u68C0\u67E5\u3002","no.ownEdit":"{id} \u662F Sisyphus \u81EA\u5DF1\u7684\u4FEE\u6539\uFF0C\u6CA1\u6709\u5B50\u4EE3\u7406\u3002\u8BF7\u76F4\u63A5\u544A\u8BC9 Sisyphus\u3002","no.branchName":"\u5206\u652F {name} \u5DF2\u5B58\u5728\u3002\u8BF7\u6362\u4E00\u4E2A\u540D\u79F0\u3002","no.checkedOut":"\u5206\u652F {branch} \u5DF2\u88AB\u68C0\u51FA\uFF0C\u4E0D\u4F1A\u5728\u5176\u6587\u4EF6\u4E4B\u4E0B\u88AB\u79FB\u52A8\u3002\u8BF7\u5148\u79BB\u5F00\u8BE5\u5206\u652F\uFF0C\u6216\u6307\u5B9A\u5176\u4ED6\u5206\u652F\u3002","no.branchTask":"{id} \u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u6CA1\u6709\u6539\u52A8\u3002/sisyphus \u4F1A\u5217\u51FA\u6709\u6539\u52A8\u7684\u4EFB\u52A1\u3002","no.branchHook":"\u672A\u521B\u5EFA\u5206\u652F\uFF1A\u4ED3\u5E93\u7684 {hook} \u94A9\u5B50\u62D2\u7EDD\u4E86 {id} \u7684\u63D0\u4EA4\u3002{output}","no.branchWork":"\u672C\u4F1A\u8BDD\u8FD8\u6CA1\u6709\u4EFB\u52A1\u5408\u5165\u6539\u52A8\u3002","no.branchNews":"\u672A\u521B\u5EFA\u5206\u652F\uFF1AHEAD \u5DF2\u5305\u542B\u5168\u90E8\u6539\u52A8\u3002","no.branchBase":"\u672A\u521B\u5EFA\u5206\u652F\uFF1A{id} \u7684\u6539\u52A8\u4F9D\u8D56 {files} \u4E2D\u5C1A\u672A\u63D0\u4EA4\u7684\u4FEE\u6539\u3002\u8BF7\u5148\u63D0\u4EA4\u4F60\u5728\u5176\u4E2D\u7684\u4FEE\u6539\uFF0C\u6216\u624B\u52A8\u63D0\u4EA4\u3002","no.undoConflict":"\u65E0\u6CD5\u64A4\u9500 {id}\uFF1A\u4E4B\u540E\u7684\u6539\u52A8\u5728 {files} \u4E2D\u4E0E\u5B83\u51B2\u7A81\u3002\u672A\u505A\u4EFB\u4F55\u66F4\u6539\u3002\u8BF7\u5148\u64A4\u9500\u4E4B\u540E\u7684\u4EFB\u52A1\uFF0C\u6216\u624B\u52A8\u4FEE\u6539\u3002","no.undoBusy":"{other} \u6B63\u5728\u5DE5\u4F5C\u533A\u4E2D\u4FEE\u6539\uFF0C\u6682\u65F6\u65E0\u6CD5\u64A4\u9500 {id}\u3002\u8BF7\u7B49\u5B83\u7ED3\u675F\uFF0C\u6216\u53D6\u6D88\u5B83\u3002","no.undoAmid":"git \u7ED3\u675F\u5F53\u524D\u64CD\u4F5C\uFF08{operation}\uFF09\u4E4B\u524D\u65E0\u6CD5\u64A4\u9500 {id}\u3002\u672A\u505A\u4EFB\u4F55\u66F4\u6539\u3002","no.undoStashed":"\u5F53\u524D\u6587\u4EF6\u4E2D\u6CA1\u6709 {id} \u7684\u6539\u52A8\uFF0C\u5B83\u53EF\u80FD\u5728\u4F60\u7684 stash \u4E2D\u3002\u8BF7\u5148\u5E94\u7528\u6216\u4E22\u5F03\u8BE5 stash\uFF0C\u518D\u64A4\u9500\u3002","no.undoElsewhere":"{id} \u5408\u5165\u5728 {branch} \u4E0A\uFF0C\u5F53\u524D\u6587\u4EF6\u4E2D\u6CA1\u6709\u5B83\u7684\u6539\u52A8\u3002\u8BF7\u5148\u5207\u6362\u8FC7\u53BB\u518D\u64A4\u9500\u3002","no.undoAgain":"{id} \u5DF2\u7ECF\u64A4\u9500\u8FC7\u4E86\u3002","no.undoNothing":"{id} \u5728\u5DE5\u4F5C\u533A\u4E2D\u6CA1\u6709\u6539\u52A8\u8BB0\u5F55\uFF0C\u65E0\u9700\u64A4\u9500\u3002","no.edit":"{id} \u5DF2\u5F00\u59CB\u6216\u5DF2\u7ED3\u675F\uFF0C\u65E0\u6CD5\u7F16\u8F91\u3002\u53EF\u4EE5\u7ED9\u5B83\u7559\u8A00\uFF0C\u6216\u53D6\u6D88\u5B83\u3002","no.belowSettings":"\u201C\u8BBE\u7F6E\u201D\u4E2D\u7684\u4E0A\u9650\u4E3A {limit}\u3002\u8BF7\u5728\u90A3\u91CC\u8C03\u4F4E\u3002","no.limit":"\u6B64\u9879\u6CA1\u6709\u4E0A\u9650\u53EF\u6539\u3002\u8BF7\u5728\u201C\u8BBE\u7F6E\u201D\u4E2D\u8BBE\u5B9A\u3002","no.save":"\u672A\u4FDD\u5B58\u3002{problem}\u7136\u540E\u518D\u6B21\u4FDD\u5B58\u3002","warn.settings":"{file} \u4E2D\u7684 Sisyphus \u8BBE\u7F6E\u6709\u8BEF\uFF1A{problem}\u3002\u8BF7\u4FEE\u6B63\u6216\u5220\u9664\u3002","warn.role":"\u5DF2\u8DF3\u8FC7 {file}\uFF1A{problem}\u3002\u4FEE\u6B63\u4E4B\u524D\uFF0C\u4E0D\u4F1A\u4EE5 {role} \u89D2\u8272\u542F\u52A8\u4EFB\u52A1\u3002","warn.isolation":"{workspace} \u7684\u9879\u76EE\u8BBE\u7F6E\u5199\u6709 isolation: off\uFF0C\u4F46\u4E0D\u4F1A\u751F\u6548\u3002\u53EA\u6709\u4F60\u81EA\u5DF1\u7684\u8BBE\u7F6E\u624D\u80FD\u5173\u95ED\u9694\u79BB\u3002","warn.setup":"{workspace} \u4E2D\u7684\u9879\u76EE\u4F1A\u5728\u6BCF\u4E2A\u5DE5\u4F5C\u526F\u672C\u4E2D\u8FD0\u884C\u6B64\u51C6\u5907\u547D\u4EE4\uFF1A{command}","warn.exposed":"{id} \u5408\u5165\u540E\uFF0Cgit \u4E0D\u518D\u5FFD\u7565\u4F60\u7684\u8FD9\u4E9B\u6587\u4EF6\uFF1A{files}\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC\u3002","warn.planted":"{id} \u8FD0\u884C\u671F\u95F4\uFF0C\u5176\u4EE3\u7406\u591A\u51FA\u4E86\u65B0\u7684\u8BBE\u7F6E\u6216\u6307\u4EE4\uFF0C\u5B83\u4EEC\u4E5F\u4F1A\u5BF9\u4F60\u751F\u6548\uFF0C\u56E0\u6B64\u5DF2\u88AB\u91CD\u547D\u540D\uFF1A{files}\u3002\u5982\u679C\u662F\u4F60\u81EA\u5DF1\u7684\u6587\u4EF6\uFF0C\u8BF7\u53BB\u6389\u540E\u7F00\u3002","warn.notify":"\u901A\u77E5\u547D\u4EE4\u5931\u8D25\uFF1A{problem}\u3002\u8BF7\u5728 Sisyphus \u8BBE\u7F6E\u4E2D\u4FEE\u6B63\u3002","warn.budget":"\u4F1A\u8BDD {id} \u7684\u9884\u7B97\u5DF2\u7528\u5B8C\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002","warn.loop":"\u4F1A\u8BDD {id} \u53CD\u590D\u8FDB\u884C\u76F8\u540C\u7684\u8C03\u7528\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002","warn.dispatches":"\u4F1A\u8BDD {id} \u8D85\u8FC7\u6D3E\u53D1\u4E0A\u9650\u540E\u4ECD\u5728\u6D3E\u53D1\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002"};var ao={...io,tab:"\u7F16\u6392","page.plan":"\u8BA1\u5212","page.timeline":"\u65F6\u95F4\u7EBF","page.history":"\u5386\u53F2","page.usage":"\u7528\u91CF","page.notes":"\u7B14\u8BB0","page.sessions":"\u5168\u90E8\u4F1A\u8BDD","empty.title":"\u8FD8\u6CA1\u6709\u4EFB\u52A1","empty.how":"\u7528 Sisyphus \u9884\u8BBE\u65B0\u5EFA\u4F1A\u8BDD\u5E76\u63CF\u8FF0\u76EE\u6807\u3002\u4EFB\u52A1\u6D3E\u51FA\u540E\uFF0C\u8BA1\u5212\u5C31\u4F1A\u663E\u793A\u5728\u8FD9\u91CC\u3002","link.offline":"\u5DF2\u65AD\u5F00","link.lost":"\u4E0E dsh \u7684\u8FDE\u63A5\u5DF2\u65AD\u5F00\uFF0C\u5185\u5BB9\u53EF\u80FD\u5DF2\u8FC7\u65F6\u3002\u8BF7\u786E\u8BA4 dsh \u4ECD\u5728\u8FD0\u884C\u3002","link.login":"\u767B\u5F55\u5DF2\u5931\u6548\u3002\u8BF7\u6253\u5F00 dsh \u542F\u52A8\u65F6\u8F93\u51FA\u7684\u5730\u5740\u3002","link.refused":"dsh \u672A\u5411\u6B64\u9875\u9762\u63D0\u4F9B Sisyphus\uFF08HTTP {status}\uFF09\u3002\u8BF7\u901A\u8FC7 localhost \u6253\u5F00\uFF0C\u5E76\u67E5\u770B\u7EC8\u7AEF\u91CC dsh-sisyphus \u7684\u63D0\u793A\u3002","status.queued":"\u6392\u961F\u4E2D","status.running":"\u8FD0\u884C\u4E2D","status.waiting":"\u7B49\u5F85\u5E2E\u52A9","status.checking":"\u68C0\u67E5\u4E2D","status.reviewing":"\u8BC4\u5BA1\u4E2D","status.done":"\u5DF2\u5B8C\u6210","status.failed":"\u5931\u8D25","status.cancelled":"\u5DF2\u53D6\u6D88","status.held":"\u5DF2\u6401\u7F6E","status.landing":"\u5408\u5165\u4E2D","status.proving":"\u8BC1\u660E\u4E2D","status.racing":"\u5E76\u884C\u5C1D\u8BD5","status.approval":"\u5F85\u4F60\u6279\u51C6","status.undone":"\u5DF2\u64A4\u9500","status.dismissed":"\u5DF2\u5FFD\u7565","count.needsYou":"\u5F85\u4F60\u5904\u7406","count.running":"\u8FD0\u884C\u4E2D","count.finalCheck":"\u6700\u7EC8\u68C0\u67E5","count.waiting":"\u7B49\u5F85\u5E2E\u52A9","count.queued":"\u6392\u961F\u4E2D","count.paused":"\u5DF2\u6682\u505C","count.failed":"\u5931\u8D25","count.held":"\u5DF2\u6401\u7F6E","wait.held":"\u56E0 {id} \u5931\u8D25\u800C\u6401\u7F6E","wait.after":"\u7B49\u5F85 {ids} \u5B8C\u6210","wait.approval":"\u7B49\u5F85\u4F60\u6279\u51C6","wait.paused":"\u961F\u5217\u5DF2\u6682\u505C","wait.planning":"\u7B49\u5F85\u9000\u51FA\u8BA1\u5212\u6A21\u5F0F","wait.budget":"\u9884\u7B97\u5DF2\u7528\u5B8C","wait.settings":"\u7B49\u5F85\u8BBE\u7F6E\u88AB\u4FEE\u6B63","wait.writer":"\u7B49\u5F85 {id} \u5199\u5165\u5B8C\u6BD5","wait.slots":"\u7B49\u5F85\u7A7A\u95F2\u540D\u989D","wait.ready":"\u7B49\u5F85\u5BBF\u4E3B\u7A7A\u51FA\u540D\u989D","wait.land":"\u5728\u5408\u5E76\u961F\u5217\u4E2D","wait.inPlace":"\u7B49\u5F85\u5408\u5165\uFF1A{id} \u6B63\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u4FEE\u6539\uFF0C\u9700\u7B49\u5B83\u7ED3\u675F\u3002","stage.prove":"\u6B63\u5728\u786E\u8BA4\u68C0\u67E5\u80FD\u8BC1\u660E\u4EC0\u4E48","stage.race":"\u6700\u5148\u901A\u8FC7\u7684\u5C1D\u8BD5\u5C06\u5408\u5165","kind.try":"\u5C1D\u8BD5","cause.start_failed":"\u65E0\u6CD5\u542F\u52A8","cause.model_error":"\u6A21\u578B\u51FA\u9519","cause.max_tokens":"\u8FBE\u5230\u8F93\u51FA\u4E0A\u9650","cause.refused":"\u88AB\u62D2\u7EDD","cause.stalled":"\u957F\u65F6\u95F4\u65E0\u54CD\u5E94","cause.interrupted":"\u88AB\u4E2D\u65AD","cause.disposed":"\u88AB\u5BBF\u4E3B\u5173\u95ED","cause.ambiguous":"\u7ED3\u679C\u4E0D\u660E","cause.check_failed":"\u68C0\u67E5\u672A\u901A\u8FC7","cause.review_rejected":"\u8BC4\u5BA1\u672A\u901A\u8FC7","cause.over_budget":"\u8D85\u51FA\u9884\u7B97","cause.conflict":"\u6539\u52A8\u51B2\u7A81","cause.looping":"\u9677\u5165\u5FAA\u73AF","cause.unknown":"\u539F\u56E0\u672A\u77E5","cause.strayed":"\u6539\u52A8\u4E86\u4E0D\u5141\u8BB8\u6539\u52A8\u7684\u6587\u4EF6","gates.none":"\u672A\u7ECF\u9A8C\u8BC1","gates.check":"\u68C0\u67E5\u901A\u8FC7","gates.review":"\u8BC4\u5BA1\u901A\u8FC7","gates.both":"\u68C0\u67E5\u548C\u8BC4\u5BA1\u5747\u901A\u8FC7","gates.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7","gates.partial":"\u4EC5\u90E8\u5206\u7ECF\u8FC7\u8BC4\u5BA1","proof.title":"\u8BC1\u660E","proof.proven":"\u5DF2\u8BC1\u660E","proof.provenHint":"\u6709\u6B64\u6539\u52A8\u65F6\u68C0\u67E5\u901A\u8FC7\uFF0C\u6CA1\u6709\u5219\u5931\u8D25\u3002","proof.unproven":"\u672A\u8BC1\u660E","proof.unprovenHint":"\u68C0\u67E5\u66FE\u901A\u8FC7\uFF0C\u4F46\u65E0\u6CD5\u8BF4\u660E\u5B83\u4F9D\u8D56\u6B64\u6539\u52A8\u3002","proof.tests_changed":"\u6D4B\u8BD5\u88AB\u6539\u52A8","proof.tests_changedHint":"\u68C0\u67E5\u80FD\u901A\u8FC7\uFF0C\u53EA\u662F\u56E0\u4E3A\u5DF2\u6709\u6D4B\u8BD5\u88AB\u4FEE\u6539\u6216\u5220\u9664\u3002","proof.unchanged":"\u65E0\u6539\u52A8","proof.unchangedHint":"\u6CA1\u6709\u6587\u4EF6\u88AB\u6539\u52A8\u3002","proof.unverified":"\u65E0\u68C0\u67E5","proof.unverifiedHint":"\u6B64\u4EFB\u52A1\u6CA1\u6709\u68C0\u67E5\u547D\u4EE4\uFF0C\u6216\u68C0\u67E5\u901A\u8FC7\u540E\u5B83\u7684\u6587\u4EF6\u53EF\u80FD\u53C8\u6709\u53D8\u5316\u3002","proof.because":"\u539F\u56E0\uFF1A{reason}","proof.tests":"\u88AB\u4FEE\u6539\u6216\u5220\u9664\u7684\u6D4B\u8BD5","tests.title":"\u6D4B\u8BD5","tests.ran":"\u8FD0\u884C\u7684\u6D4B\u8BD5\uFF1A{count}","tests.exitCode":"\u8BFB\u4E0D\u5230\u4EFB\u4F55\u6D4B\u8BD5\u7ED3\u679C\uFF0C\u56E0\u6B64\u6309\u9000\u51FA\u7801\u5224\u5B9A\u3002","tests.fixed":"\u5DF2\u4FEE\u597D\uFF1A\u5728\u65E7\u4EE3\u7801\u4E0A\u5931\u8D25","tests.unloaded":"\u5DF2\u4FEE\u597D\uFF1A\u5728\u65E7\u4EE3\u7801\u4E0A\u65E0\u6CD5\u52A0\u8F7D","tests.broken":"\u88AB\u7834\u574F\uFF1A\u5728\u65E7\u4EE3\u7801\u4E0A\u901A\u8FC7","tests.gone":"\u5DF2\u6D88\u5931\uFF1A\u5728\u65E7\u4EE3\u7801\u4E0A\u8FD0\u884C\u8FC7\uFF0C\u73B0\u5728\u7F3A\u5931\u6216\u88AB\u8DF3\u8FC7","tests.known":"\u5DF2\u77E5\u5931\u8D25\uFF1A\u5728\u65E7\u4EE3\u7801\u4E0A\u540C\u6837\u5931\u8D25","tests.added":"\u65B0\u589E\u4E14\u672A\u901A\u8FC7","tests.flaky":"\u4E0D\u7A33\u5B9A\uFF1A\u5728\u76F8\u540C\u6587\u4EF6\u4E0A\u65E2\u901A\u8FC7\u4E5F\u5931\u8D25\u8FC7","tests.faults":"\u6D4B\u8BD5\u53D1\u73B0\u7684\u690D\u5165\u6545\u969C\uFF1A{killed} / {count}","tests.survived":"\u6CA1\u6709\u6D4B\u8BD5\u7EA6\u675F\u7684\u884C","tests.test_changed":"\u56E0\u5DF2\u6709\u6D4B\u8BD5\u88AB\u6539\u52A8\u800C\u8BC4\u5BA1","tests.special_case":"\u56E0\u4EE3\u7801\u7591\u4F3C\u8BC6\u522B\u6D4B\u8BD5\u8F93\u5165\u800C\u8BC4\u5BA1","tests.loosened":"\u56E0\u5DE5\u5177\u8BBE\u7F6E\u88AB\u653E\u5BBD\u800C\u8BC4\u5BA1","tests.unread":"\u56E0\u6539\u52A8\u8FC7\u5927\u3001\u65E0\u6CD5\u6392\u67E5\u4F5C\u5F0A\u800C\u8BC4\u5BA1","verdict.blocked":"\u6709\u963B\u585E\u95EE\u9898","verdict.incomplete":"\u8BC4\u5BA1\u4E0D\u5B8C\u6574","verdict.needs_verification":"\u6709\u5F85\u9A8C\u8BC1","verdict.mergeable":"\u53EF\u5408\u5E76","run.completed":"\u5DF2\u62A5\u544A","run.held":"\u5DF2\u4FDD\u7559","run.asked":"\u8BF7\u6C42\u5E2E\u52A9","access.read":"\u53EA\u8BFB","access.write":"\u53EF\u5199","tag.checkout":"\u526F\u672C","tag.inPlace":"\u539F\u5730","tag.landed":"\u5DF2\u5408\u5165","tag.landedEarlier":"\u6B64\u524D\u5DF2\u5408\u5165","tag.discarded":"\u5DF2\u4E22\u5F03","tag.committed":"\u5DF2\u63D0\u4EA4\u5230\u5206\u652F","tag.notLanded":"\u672A\u5408\u5165","place.checkout":"\u72EC\u7ACB\u7684\u5DE5\u4F5C\u526F\u672C","place.shared":"\u6240\u5C5E\u4EFB\u52A1\u7684\u5DE5\u4F5C\u526F\u672C","place.inPlace":"\u4F60\u7684\u5DE5\u4F5C\u533A\uFF08\u539F\u5730\u4FEE\u6539\uFF09","place.because":"\u4F60\u7684\u5DE5\u4F5C\u533A\uFF08\u539F\u5730\u4FEE\u6539\uFF09\uFF0C\u539F\u56E0\uFF1A{reason}","fate.landed":"\u5DF2\u5408\u5165\u4F60\u7684\u5DE5\u4F5C\u533A","fate.landedEarlier":"\u6B64\u524D\u7684\u5C1D\u8BD5\u5DF2\u5408\u5165\uFF0C\u6700\u8FD1\u4E00\u6B21\u672A\u5408\u5165","fate.notLanded":"\u672A\u5408\u5165","fate.inTree":"\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D","fate.discarded":"\u5DF2\u4E0D\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D","fate.committed":"\u5DF2\u63D0\u4EA4\u5230\u5176\u5206\u652F","fate.undone":"\u5DF2\u4ECE\u4F60\u7684\u5DE5\u4F5C\u533A\u64A4\u56DE","time.s":"{s}\u79D2","time.ms":"{m}\u5206{s}\u79D2","time.hm":"{h}\u5C0F\u65F6{m}\u5206","action.pause":"\u6682\u505C\u961F\u5217","action.resume":"\u6062\u590D\u961F\u5217","action.cancelAll":"\u5168\u90E8\u53D6\u6D88","action.cancel":"\u53D6\u6D88\u4EFB\u52A1","action.land":"\u5728\u6B64\u5408\u5165","action.check":"\u91CD\u65B0\u68C0\u67E5","action.accept":"\u63A5\u53D7\u73B0\u72B6","action.undo":"\u64A4\u9500\u6539\u52A8","action.refresh":"\u5237\u65B0","action.answer":"\u56DE\u7B54","action.retry":"\u91CD\u8BD5","action.retryFailures":"\u91CD\u8BD5\u5931\u8D25\u9879","action.approve":"\u6279\u51C6","action.edit":"\u7F16\u8F91","action.drop":"\u79FB\u9664","action.sendBack":"\u9000\u56DE","action.steer":"\u53D1\u9001","action.raise":"\u63D0\u9AD8\u9884\u7B97","action.transcript":"\u67E5\u770B\u5BF9\u8BDD","action.showTask":"\u67E5\u770B\u4EFB\u52A1","action.delete":"\u5220\u9664","action.close":"\u5173\u95ED","action.more":"\u663E\u793A\u66F4\u591A\uFF08\u8FD8\u6709 {count} \u9879\uFF09","action.yes":"\u662F","action.no":"\u5426","action.dismiss":"\u5FFD\u7565","action.lower":"\u964D\u4F4E\u9884\u7B97","action.copy":"\u590D\u5236","confirm.cancel":"\u53D6\u6D88\u5B83\uFF1F","confirm.cancelAll":"\u53D6\u6D88\u5168\u90E8 {count} \u4E2A\u672A\u5B8C\u6210\u4EFB\u52A1\uFF0C\u5E76\u505C\u6B62 Sisyphus\uFF1F","confirm.land":"\u5408\u5165\u5230\u4F60\u5F53\u524D\u6240\u5728\u7684\u4F4D\u7F6E\uFF1F","confirm.accept":"\u4E0D\u518D\u8FD0\u884C\u8FD9\u4E9B\u68C0\u67E5\uFF1F\u76F8\u5E94\u4EFB\u52A1\u5C06\u4FDD\u6301\u672A\u8BC1\u660E\u3002","confirm.undo":"\u64A4\u56DE\u5B83\u7684\u6539\u52A8\uFF0C\u5E76\u53D6\u6D88\u4F9D\u8D56\u5B83\u7684\u672A\u5B8C\u6210\u4EFB\u52A1\uFF1F","confirm.delete":"\u786E\u5B9A\u5220\u9664\uFF1F","confirm.restore":"\u6E05\u9664\u6B64\u8868\u5355\u4E2D\u7684\u8BBE\u7F6E\uFF1F","confirm.dismiss":"\u653E\u5F03\u5B83\uFF1F","confirm.cancelWith":"\u53D6\u6D88\u5B83\uFF0C\u5E76\u4E00\u540C\u53D6\u6D88 {ids}\uFF1F","confirm.dismissWith":"\u653E\u5F03\u5B83\uFF0C\u5E76\u53D6\u6D88 {ids}\uFF1F","message.retry":"\u7ED9\u91CD\u8BD5\u7684\u8BF4\u660E\uFF08\u53EF\u9009\uFF09","message.retryFailures":"\u7ED9\u5931\u8D25\u4EFB\u52A1\u7684\u8BF4\u660E\uFF08\u53EF\u9009\uFF09","message.sendBack":"\u9700\u8981\u4FEE\u6539\u4EC0\u4E48\uFF1F","message.steer":"\u7ED9\u5B83\u4E0B\u4E00\u6B65\u7684\u7559\u8A00","paused.user":"\u961F\u5217\u5DF2\u6682\u505C\u3002\u8FD0\u884C\u4E2D\u7684\u4EFB\u52A1\u4F1A\u7EE7\u7EED\uFF0C\u4F46\u4E0D\u4F1A\u542F\u52A8\u65B0\u4EFB\u52A1\u3002","paused.failures":"\u8FDE\u7EED\u591A\u6B21\u5931\u8D25\uFF0C\u961F\u5217\u5DF2\u81EA\u52A8\u6682\u505C\u3002\u8BF7\u67E5\u770B\u5931\u8D25\u7684\u4EFB\u52A1\uFF0C\u67E5\u660E\u539F\u56E0\u540E\u6062\u590D\u3002","paused.unpriced":"\u961F\u5217\u5DF2\u6682\u505C\uFF1A\u8BBE\u6709\u8D39\u7528\u9884\u7B97\uFF0C\u4F46\u67D0\u4E2A\u6A21\u578B\u6CA1\u6709\u4EF7\u683C\u3002\u5728\u8BBE\u7F6E\u4E2D\u586B\u5199\u4EF7\u683C\u540E\uFF0C\u5DE5\u4F5C\u4F1A\u7EE7\u7EED\u3002","halt.rateLimit":"{provider} \u6B63\u5728\u62D2\u7EDD {model} \u7684\u8BF7\u6C42\u3002\u5DE5\u4F5C\u5C06\u7B49\u5230 {time} \u518D\u91CD\u8BD5\u3002","halt.spent":"\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u5DE5\u4F5C\u5DF2\u4FDD\u7559\uFF0C\u63D0\u9AD8\u9884\u7B97\u540E\u4F1A\u7EE7\u7EED\u3002","halt.stopped":"\u4F60\u5DF2\u505C\u6B62 Sisyphus\u3002\u901A\u77E5\u4F1A\u4FDD\u7559\u5230\u4F60\u518D\u6B21\u53D1\u6D88\u606F\u65F6\u3002","halt.closed":"\u6B64\u4F1A\u8BDD\u672A\u5728\u5F53\u524D dsh \u8FDB\u7A0B\u4E2D\u6253\u5F00\u3002\u53D1\u9001\u4E00\u6761\u6D88\u606F\u5373\u53EF\u7EE7\u7EED\u3002","halt.spentIdle":"\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u63D0\u9AD8\u9884\u7B97\u4E4B\u524D\u4E0D\u4F1A\u542F\u52A8\u65B0\u7684\u5DE5\u4F5C\u3002","undelivered.title":"\u672A\u9001\u8FBE\u7684\u901A\u77E5","undelivered.hint":"Sisyphus \u4F1A\u5728\u4E0B\u4E00\u6B65\u6536\u5230\u8FD9\u4E9B\u901A\u77E5\u3002","help.title":"\u6C42\u52A9","help.answer":"\u4F60\u7684\u56DE\u7B54","help.answered":"\u5DF2\u56DE\u7B54\u3002\u8F6E\u5230\u8BE5\u4EFB\u52A1\u65F6\u4F1A\u7EE7\u7EED\u3002","help.forwarded":"\u5DF2\u8F6C\u7ED9 {id}","intent.explore":"\u9700\u8981\u641C\u7D22\u4EE3\u7801","intent.read_doc":"\u9700\u8981\u67E5\u9605\u6587\u6863","intent.look_image":"\u9700\u8981\u67E5\u770B\u56FE\u7247","intent.replan":"\u9700\u8981\u91CD\u65B0\u89C4\u5212","intent.execute":"\u9700\u8981\u6267\u884C\u64CD\u4F5C","intent.ask_user":"\u5411\u4F60\u63D0\u95EE","plan.active":"\u8FDB\u884C\u4E2D","plan.queue":"\u961F\u5217","plan.finalCheck":"\u6700\u7EC8\u68C0\u67E5\uFF1A\u6B63\u5728\u5168\u90E8\u6539\u52A8\u5B8C\u6210\u540E\u7684\u5DE5\u4F5C\u533A\u4E0A\u91CD\u65B0\u8FD0\u884C\u8BA1\u5212\u7684\u68C0\u67E5\u3002","plan.progress":"\u5DF2\u5B8C\u6210 {done} / {total}","plan.part":"\u4EC5\u663E\u793A\u4E0E\u5F53\u524D\u5DE5\u4F5C\u6700\u76F8\u5173\u7684 {count} \u4E2A\u4EFB\u52A1","plan.title":"{time} \u7684\u8BA1\u5212","plan.graph":"\u4F9D\u8D56\u5173\u7CFB","plan.finished":"\u5DF2\u7ED3\u675F","group.tasks":"\u4EFB\u52A1","group.tasksOf":"{id} \u7684\u4EFB\u52A1","group.draw":"\u5728\u56FE\u4E2D\u5C55\u5F00 {id} \u7684\u4EFB\u52A1","group.size":"{count} \u4E2A\u4EFB\u52A1","group.failed":"{count} \u4E2A\u5931\u8D25","group.cancelled":"{count} \u4E2A\u5DF2\u53D6\u6D88","group.notBegun":"\u53E6\u6709 {count} \u4E2A\u4EFB\u52A1\u5C06\u9646\u7EED\u52A0\u5165\u961F\u5217\u3002","approval.title":"\u7B49\u5F85\u4F60\u6279\u51C6","approval.hint":"\u8FD9\u4E9B\u4EFB\u52A1\u4F1A\u6539\u52A8\u6587\u4EF6\u3002\u6279\u51C6\u540E\uFF0C\u6B64\u5904\u663E\u793A\u7684\u4EFB\u52A1\u5373\u53EF\u542F\u52A8\uFF1B\u4F60\u53EF\u4EE5\u5148\u7F16\u8F91\u6216\u79FB\u9664\u3002","approval.editing":"\u6279\u51C6\u524D\u8BF7\u5148\u4FDD\u5B58\u6216\u653E\u5F03\u4F60\u7684\u4FEE\u6539\u3002","approval.anywhere":"\u4EFB\u4F55\u672A\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6","approval.orders":"\u65B0\u7684\u6307\u4EE4","approval.items":"\u6761\u76EE","approval.tries":"\u540C\u65F6\u5C1D\u8BD5\u7684\u5B50\u4EE3\u7406\u6570","approval.single":"\u4E00\u540D\u8BC4\u5BA1\u8005","approval.deep":"\u6DF1\u5EA6\u8BC4\u5BA1","edit.title":"\u7F16\u8F91 {id}","edit.writes":"\u53EF\u5199\u8DEF\u5F84\uFF08\u6BCF\u884C\u4E00\u4E2A\uFF09","timeline.none":"\u8FD8\u6CA1\u6709\u8FD0\u884C\u8BB0\u5F55\u3002","timeline.earlier":"\u66F4\u65E9\u7684\u8BA1\u5212","history.search":"\u641C\u7D22\u5386\u53F2","history.outcome":"\u7ED3\u679C","history.any":"\u5168\u90E8\u7ED3\u679C","history.none":"\u8FD8\u6CA1\u6709\u5DF2\u7ED3\u675F\u7684\u4EFB\u52A1\u3002","history.noMatch":"\u6CA1\u6709\u7B26\u5408\u6761\u4EF6\u7684\u4EFB\u52A1\u3002","history.newer":"\u8F83\u65B0","history.older":"\u8F83\u65E9","history.page":"\u7B2C {page} \u9875","sessions.idle":"\u7A7A\u95F2","measure.tokens":"Token","measure.seconds":"\u8FD0\u884C\u65F6\u95F4","measure.cost":"\u8D39\u7528","unit.tokens":"Token \u6570","unit.seconds":"\u79D2\u6570","unit.cost":"\u8D39\u7528\uFF08\u7F8E\u5143\uFF09","price.input":"\u8F93\u5165","price.cachedInput":"\u7F13\u5B58\u8F93\u5165","price.output":"\u8F93\u51FA","usage.title":"\u672C\u4F1A\u8BDD","usage.of":"/ {limit} \xB7 {percent}%","usage.unlimited":"\u4E0D\u9650","usage.unpriced":"{count} \u4E2A token \u6CA1\u6709\u4EF7\u683C","usage.atLeast":"\u81F3\u5C11 {amount}","usage.tokens":"{count} token","usage.cost":"\u8D39\u7528 {amount}","usage.new.tokens":"\u65B0\u7684 token \u4E0A\u9650","usage.new.seconds":"\u65B0\u7684\u79D2\u6570\u4E0A\u9650","usage.new.cost":"\u65B0\u7684\u8D39\u7528\u4E0A\u9650\uFF08\u7F8E\u5143\uFF09","usage.byRole":"\u6309\u89D2\u8272\u548C\u6A21\u578B","usage.hint":"\u53EF\u5728\u201C\u8BBE\u7F6E\u201D\u7684 Sisyphus \u9875\u9762\u8BBE\u5B9A\u9884\u7B97\u548C\u4EF7\u683C\u3002","usage.invalid":"{name}\u5FC5\u987B\u662F\u5927\u4E8E 0 \u7684\u6570\u5B57\u3002","notes.title":"\u7B14\u8BB0","notes.hint":"\u672C\u4F1A\u8BDD\u7684\u4EFB\u52A1\u4E4B\u95F4\u5171\u4EAB\u7684\u7B80\u77ED\u4FE1\u606F\u3002","notes.everyone":"\u6240\u6709\u4EFB\u52A1","mention.pending":"\u5C1A\u672A\u8BFB\u53D6","mention.delivered":"\u5DF2\u9001\u8FBE","mention.undelivered":"\u672A\u9001\u8FBE","lessons.title":"\u7ECF\u9A8C","lessons.use":"\u542F\u7528\u7ECF\u9A8C","lessons.hint":"\u6309\u5DE5\u4F5C\u533A\u4FDD\u5B58\u3002\u4E0E\u65B0\u4EFB\u52A1\u76F8\u5173\u7684\u7ECF\u9A8C\u4F1A\u52A0\u5165\u5B83\u7684\u4EFB\u52A1\u8BF4\u660E\u3002","lessons.off":"\u6240\u6709\u5DE5\u4F5C\u533A\u7684\u7ECF\u9A8C\u5747\u5DF2\u505C\u7528\u3002\u5DF2\u4FDD\u5B58\u7684\u7ECF\u9A8C\u4ECD\u4F1A\u4FDD\u7559\u3002","lessons.fact":"\u81EA\u52A8\u8BB0\u5F55\u7684\u4E8B\u5B9E","lessons.heuristic":"\u7531 Sisyphus \u4FDD\u7559","lessons.times":"\u51FA\u73B0 {times} \u6B21","detail.title":"\u4EFB\u52A1 {id}","detail.brief":"\u4EFB\u52A1\u8BF4\u660E","detail.result":"\u7ED3\u679C","detail.earlierResult":"\u6B64\u524D\u7684\u7ED3\u679C","detail.report":"\u8BC4\u5BA1\u62A5\u544A","detail.check":"\u68C0\u67E5","detail.review":"\u8BC4\u5BA1","detail.projectChecks":"\u9879\u76EE\u7684\u68C0\u67E5","detail.unseen":"\u8BC4\u5BA1\u8005\u672A\u5B8C\u6574\u770B\u5230\u7684\u6587\u4EF6","detail.leftBehind":"\u672A\u5408\u5165\uFF1A\u88AB git \u5FFD\u7565\u7684\u6587\u4EF6\uFF0C\u6216\u5176\u526F\u672C","detail.noLongerIgnored":"git \u4E0D\u518D\u5FFD\u7565\u4F60\u7684\u8FD9\u4E9B\u6587\u4EF6\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC","detail.updatePackages":"\u8981\u66F4\u65B0\u4F60\u81EA\u5DF1\u7684\u4F9D\u8D56\uFF0C\u8BF7\u8FD0\u884C","detail.findings":"\u53D1\u73B0\u7684\u95EE\u9898","detail.noFindings":"\u672A\u53D1\u73B0\u95EE\u9898\u3002","detail.changed":"\u6539\u52A8\u7684\u6587\u4EF6","detail.strayed":"\u8D85\u51FA\u58F0\u660E\u7684\u8DEF\u5F84","detail.timeline":"\u65F6\u95F4\u7EBF","detail.footnotes":"\u811A\u6CE8","diff.title":"\u5DEE\u5F02","diff.loading":"\u6B63\u5728\u8BFB\u53D6\u6539\u52A8\u2026","diff.none":"git \u53EF\u89C1\u7684\u6587\u4EF6\u6CA1\u6709\u6539\u52A8\u3002","diff.cutShort":"\u5DEE\u5F02\u8FC7\u957F\uFF0C\u5DF2\u88AB\u622A\u65AD\u3002\u4E0A\u65B9\u5217\u8868\u5305\u542B\u5168\u90E8\u6587\u4EF6\u3002","diff.longLine":"\u8FD8\u6709 {count} \u4E2A\u5B57\u7B26","diff.comment":"\u8BC4\u8BBA\u7B2C {line} \u884C","diff.commentOld":"\u8BC4\u8BBA\u88AB\u5220\u9664\u7684\u7B2C {line} \u884C","diff.unpinned":"\u6CA1\u6709\u6D4B\u8BD5\u7EA6\u675F\u8FD9\u4E00\u884C","branch.title":"\u4FDD\u5B58\u4E3A\u5206\u652F","branch.name":"\u5206\u652F\u540D","branch.create":"\u521B\u5EFA\u5206\u652F","branch.hint":"\u6BCF\u4E2A\u5DF2\u5408\u5165\u7684\u4EFB\u52A1\u4E00\u4E2A\u63D0\u4EA4\u3002\u4F60\u7684\u6587\u4EF6\u548C\u5F53\u524D\u5206\u652F\u4FDD\u6301\u4E0D\u53D8\u3002","field.role":"\u89D2\u8272","caught.title":"\u6B64\u524D\u8F6E\u6B21\u4E2D\u53D1\u73B0\u7684\u95EE\u9898","caught.tag":"\u66FE\u88AB\u6253\u56DE","detail.round":"\u7B2C {round} \u8F6E","caught.round":"\u7B2C {round} \u8F6E\uFF1A{what}","caught.check":"\u68C0\u67E5\u672A\u901A\u8FC7","caught.tests_changed":"\u53EA\u6709\u4FEE\u6539\u6D4B\u8BD5\u540E\u624D\u80FD\u901A\u8FC7","caught.gone":"\u6709\u6D4B\u8BD5\u4E0D\u89C1\u4E86","caught.unproven":"\u6CA1\u6709\u6D4B\u8BD5\u7EA6\u675F\u8FD9\u9879\u6539\u52A8","caught.review":"\u88AB\u8BC4\u5BA1\u8005\u963B\u6B62","caught.strayed":"\u6539\u52A8\u4E86\u4E0D\u5141\u8BB8\u6539\u52A8\u7684\u6587\u4EF6","caught.test_changed":"\u5DF2\u6709\u6D4B\u8BD5\u88AB\u6539\u52A8","caught.special_case":"\u4EE3\u7801\u4F3C\u4E4E\u5728\u8BC6\u522B\u6D4B\u8BD5\u7684\u8F93\u5165","caught.loosened":"\u5DE5\u5177\u7684\u8BBE\u7F6E\u88AB\u653E\u5BBD","caught.unread":"\u6539\u52A8\u8FC7\u5927\uFF0C\u65E0\u6CD5\u6392\u67E5\u4F5C\u5F0A","project.title":"\u6B64\u9879\u76EE","project.choose":"\u9879\u76EE\u76EE\u5F55","project.hint":"\u8FD9\u4E9B\u89C4\u5219\u53EA\u7EA6\u675F\u6B64\u9879\u76EE\uFF0C\u4FDD\u5B58\u5728 {path}","project.checks":"\u6B64\u9879\u76EE\u4E2D\u5FC5\u987B\u901A\u8FC7\u7684\u547D\u4EE4","project.protected":"\u6B64\u9879\u76EE\u4E2D\u4E0D\u5F97\u6539\u52A8\u7684\u6587\u4EF6","project.setup":"\u6B64\u9879\u76EE\u4E2D\u51C6\u5907\u5DE5\u4F5C\u526F\u672C\u7684\u547D\u4EE4","project.found":"\u5728\u6B64\u53D1\u73B0\uFF1A{commands}\u3002\u9664\u975E\u5728\u6B64\u5904\u6216\u4E3A\u6240\u6709\u9879\u76EE\u8BBE\u7F6E\u6216\u5173\u95ED\u4E86\u68C0\u67E5\uFF0C\u5426\u5219\u4F7F\u7528\u5B83\u3002","project.noneFound":"\u5728\u6B64\u672A\u53D1\u73B0\u6D4B\u8BD5\u547D\u4EE4\u3002","project.off":"\u5DF2\u5173\u95ED\uFF1A\u4E0D\u8FD0\u884C\u6B64\u9879\u76EE\u7684\u6D4B\u8BD5\u547D\u4EE4\u3002\u9002\u7528\u4E8E\u6240\u6709\u9879\u76EE\u7684\u68C0\u67E5\u4ECD\u4F1A\u8FD0\u884C\u3002","project.discard":"\u653E\u5F03\u8FD9\u4E9B\u4FEE\u6539","project.unwritten":"\u5BF9 {projects} \u7684\u4FEE\u6539\u5C1A\u672A\u5199\u5165\u3002\u201C\u4FDD\u5B58\u201D\u4E0D\u5305\u542B\u5B83\u4EEC\uFF0C\u8BF7\u5728\u201C\u6B64\u9879\u76EE\u201D\u4E2D\u5199\u5165\u3002","project.save":"\u5199\u5165\u9879\u76EE\u6587\u4EF6","project.saved":"\u5DF2\u5199\u5165","project.unsaved":"\u5C1A\u672A\u5199\u5165","field.runner":"\u8FD0\u884C\u5668","detail.activity":"\u5DE5\u5177\u8C03\u7528\uFF08\u6700\u65B0\u7684\u5728\u524D\uFF09","detail.earlierReports":"\u6B64\u524D\u5404\u6B21\u5C1D\u8BD5\u7684\u62A5\u544A","usage.unknown":"\u672A\u77E5","usage.byTask":"\u6309\u4EFB\u52A1","field.model":"\u6A21\u578B","field.place":"\u5DE5\u4F5C\u4F4D\u7F6E","field.change":"\u6539\u52A8","field.after":"\u4F9D\u8D56","field.owner":"\u6240\u5C5E\u4EFB\u52A1","field.tryAt":"\u5C1D\u8BD5\u7684\u4EFB\u52A1","field.branch":"\u5206\u652F","field.keptBoth":"\u7531\u4EE3\u7801\u5408\u5E76","field.group":"\u4EFB\u52A1\u7EC4","field.item":"\u6761\u76EE","field.parts":"\u5B50\u4EFB\u52A1","field.writes":"\u53EF\u5199\u8DEF\u5F84","field.task":"\u4EFB\u52A1","finding.blocking":"\u963B\u585E","finding.non_blocking":"\u975E\u963B\u585E","finding.verify":"\u5F85\u9A8C\u8BC1","finding.architecture":"\u67B6\u6784","finding.gap":"\u7F3A\u53E3","finding.highlight":"\u4EAE\u70B9","confidence.high":"\u9AD8\u7F6E\u4FE1\u5EA6","confidence.medium":"\u4E2D\u7F6E\u4FE1\u5EA6","confidence.low":"\u4F4E\u7F6E\u4FE1\u5EA6","glance.needsYou":"\u5F85\u4F60\u5904\u7406","glance.nothing":"\u65E0","glance.noneBlocks":"\u6CA1\u6709\u88AB\u5361\u4F4F\u7684\u5DE5\u4F5C","glance.needs":"{count} \u9879\u5F85\u5904\u7406","glance.failed":"\u5931\u8D25\uFF1A{failed}","glance.tree":"\u4F60\u7684\u5DE5\u4F5C\u533A","glance.landed":"\u5DF2\u5408\u5165 {count} \u9879","glance.noneLanded":"\u6CA1\u6709\u6539\u52A8\u8BB0\u5F55","glance.showLanded":"\u67E5\u770B\u8FD9\u4E9B\u6539\u52A8","glance.proof":"\u8BC1\u660E\u7A0B\u5EA6","glance.proven":"\u5DF2\u8BC1\u660E {proven} / {total}","glance.noProof":"\u6682\u65E0\u53EF\u5224\u5B9A\u7684\u6539\u52A8","glance.unfinished":"\u672A\u5B8C\u6210","glance.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A","needs.question":"\u63D0\u95EE\uFF1A{count}","needs.approval":"\u5F85\u6279\u51C6\uFF1A{count}","needs.held":"\u56E0\u5931\u8D25\u800C\u6401\u7F6E\uFF1A{count}","needs.hold":"\u7B49\u5F85\u5408\u5165\uFF1A{count}","needs.broken":"\u5DE5\u4F5C\u533A\u672A\u901A\u8FC7\u68C0\u67E5","tree.broken":"\u4F60\u7684\u5DE5\u4F5C\u533A\u672A\u901A\u8FC7\u539F\u5148\u5DF2\u901A\u8FC7\u7684\u68C0\u67E5\u3002\u53EF\u7591\u4EFB\u52A1\uFF1A","tree.brokenByHand":"\u624B\u52A8\u4FEE\u6539\u4E4B\u540E\uFF0C\u4F60\u7684\u5DE5\u4F5C\u533A\u672A\u901A\u8FC7\u539F\u5148\u5DF2\u901A\u8FC7\u7684\u68C0\u67E5\u3002","tree.stale":"\u8FD9\u4E9B\u7ED3\u8BBA\u65E9\u4E8E\u4F60\u5F53\u524D\u7684\u5DE5\u4F5C\u533A\u3002","tree.checking":"\u6B63\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E0A\u91CD\u65B0\u8FD0\u884C\u68C0\u67E5\u3002","needs.paused":"\u5DF2\u6682\u505C","needs.settings":"\u8BBE\u7F6E\u6709\u8BEF","needs.budget":"\u9884\u7B97\u5DF2\u7528\u5B8C","needs.closed":"\u7B49\u5F85\u6253\u5F00\u4F1A\u8BDD","needs.dialog":"Sisyphus \u5728\u7B49\u4F60\u56DE\u7B54","failures.title":"\u5931\u8D25\u7684\u4EFB\u52A1","failures.holds":"\u6401\u7F6E\u4E86 {count} \u4E2A\u4EFB\u52A1","final.passed":"\u6700\u7EC8\u68C0\u67E5\u5DF2\u901A\u8FC7\u3002","final.failed":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A\u8FD9\u4E9B\u6539\u52A8\u5408\u5728\u4E00\u8D77\u65E0\u6CD5\u901A\u8FC7\u68C0\u67E5\u3002","final.own":"\u8BA1\u5212\u81EA\u8EAB\u7684\u68C0\u67E5\u5728\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A\u672A\u901A\u8FC7\u3002","final.notRun":"\u6700\u7EC8\u68C0\u67E5\u65E0\u6CD5\u8FD0\u884C\u3002","final.title":"\u5728\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A","final.stopped":"\u6700\u7EC8\u68C0\u67E5\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","step.work":"\u5DE5\u4F5C","step.check":"\u68C0\u67E5","step.prove":"\u8BC1\u660E","step.review":"\u8BC4\u5BA1","step.land":"\u5408\u5165","step.passed":"\u901A\u8FC7","step.inconclusive":"\u672A\u80FD\u8BC1\u660E","step.failed":"\u672A\u901A\u8FC7","step.current":"\u8FDB\u884C\u4E2D","step.due":"\u5C1A\u672A\u8FDB\u884C","outcome.judged":"\u5DF2\u5224\u5B9A","outcome.merged":"\u7531\u4EE3\u7801\u5408\u5E76","outcome.moved":"\u6587\u4EF6\u5DF2\u53D8\u52A8\uFF0C\u9700\u91CD\u65B0\u68C0\u67E5","outcome.stopped":"\u5DF2\u505C\u6B62","check.lastFailed":"\u4E0A\u4E00\u6B21\u68C0\u67E5\u672A\u901A\u8FC7","wrote.answer":"\u4F60\u7684\u56DE\u7B54","wrote.retry":"\u4F60\u91CD\u8BD5\u4E86\u5B83","wrote.sendBack":"\u4F60\u9000\u56DE\u4E86\u5B83","wrote.steer":"\u4F60\u7684\u7559\u8A00","copy.done":"\u5DF2\u590D\u5236","copy.failed":"\u6D4F\u89C8\u5668\u62D2\u7EDD\u4E86\u590D\u5236","reply.title":"Sisyphus \u7684\u56DE\u590D","reply.close":"\u5173\u95ED\u56DE\u590D","issue.title":"\u672A\u4FDD\u5B58\u3002","issue.atLeast":"\u201C{name}\u201D\u4E0D\u80FD\u5C0F\u4E8E {limit}\u3002","issue.above":"\u201C{name}\u201D\u5FC5\u987B\u5927\u4E8E {limit}\u3002","issue.atMost":"\u201C{name}\u201D\u4E0D\u80FD\u5927\u4E8E {limit}\u3002","issue.tooLong":"\u201C{name}\u201D\u8FC7\u957F\uFF0C\u4E0A\u9650\u4E3A {limit}\u3002","issue.whole":"\u201C{name}\u201D\u5FC5\u987B\u662F\u6574\u6570\u3002","issue.number":"\u201C{name}\u201D\u5FC5\u987B\u662F\u666E\u901A\u6570\u5B57\uFF0C\u4F8B\u5982 500000 \u6216 0.2\u3002","issue.missing":"\u201C{name}\u201D\u9700\u8981\u586B\u5199\u3002","issue.other":"\u201C{name}\u201D\u65E0\u6548\uFF0C\u8BF7\u4FEE\u6B63\u6216\u6E05\u7A7A\u3002","tool.go_work":"\u6D3E\u53D1\u4EFB\u52A1","tool.run_plan":"\u8FD0\u884C\u8BA1\u5212","tool.continue":"\u7EE7\u7EED\u4EFB\u52A1","tool.forward":"\u8F6C\u4EA4\u6C42\u52A9","tool.cancel_work":"\u53D6\u6D88\u4EFB\u52A1","tool.orchestration_status":"\u4EFB\u52A1\u72B6\u6001","tool.list_subagents":"\u5217\u51FA\u5B50\u4EE3\u7406","tool.deep_review":"\u6DF1\u5EA6\u8BC4\u5BA1","tool.need_help":"\u8BF7\u6C42\u5E2E\u52A9","tool.note":"\u7B14\u8BB0","tool.submit_review":"\u63D0\u4EA4\u8BC4\u5BA1","settings.intro":"\u4FDD\u5B58\u540E\u65E0\u9700\u91CD\u542F\u5373\u53EF\u751F\u6548\u3002\u6E05\u7A7A\u67D0\u4E00\u9879\u5373\u6062\u590D\u5176\u9ED8\u8BA4\u503C\u3002","settings.unsound":"\u4FEE\u6B63\u4E4B\u524D\u4E0D\u4F1A\u6D3E\u53D1\u4EFB\u52A1\u3002\u8BF7\u5728\u4E0A\u9762\u6307\u51FA\u7684\u6587\u4EF6\u4E2D\u4FEE\u6B63\u3002","settings.roles":"\u89D2\u8272","settings.rolesHint":"\u8981\u65B0\u589E\u6216\u8986\u76D6\u89D2\u8272\uFF0C\u8BF7\u628A Markdown \u6587\u4EF6\u653E\u5165 {directory}","role.apelles":"\u56FE\u8868\u3001\u754C\u9762\u7A3F\u4E0E\u53EF\u89C6\u5316\u6F14\u793A","role.explore":"\u641C\u7D22\u4EE3\u7801\u5E93","role.hephaestus":"\u7F16\u5199\u5B9E\u73B0","role.hermes":"\u5FEB\u901F\u3001\u673A\u68B0\u7684\u4FEE\u6539\u548C\u547D\u4EE4","role.librarian":"\u67E5\u9605\u6587\u6863\u548C\u5916\u90E8\u8D44\u6599","role.looker":"\u67E5\u770B\u56FE\u7247\u548C\u5176\u4ED6\u5A92\u4F53","role.oracle":"\u7591\u96BE\u8BCA\u65AD\u4E0E\u8BC4\u5BA1","role.prometheus":"\u628A\u9700\u6C42\u62C6\u6210\u8BA1\u5212","settings.custom":"\u81EA\u5B9A\u4E49","settings.sessionModel":"\u8DDF\u968F\u4F1A\u8BDD","settings.oracleModel":"\u8DDF\u968F oracle","settings.default":"\u9ED8\u8BA4\uFF08{value}\uFF09","settings.effort":"\u63A8\u7406\u5F3A\u5EA6","settings.usualEffort":"\u9ED8\u8BA4\u63A8\u7406\u5F3A\u5EA6","settings.fallbacks":"\u5907\u7528\u6A21\u578B","settings.addFallback":"\u6DFB\u52A0\u5907\u7528\u6A21\u578B","settings.remove":"\u79FB\u9664 {name}","settings.escalate":"\u6700\u540E\u4E00\u8F6E\u8FD4\u5DE5\uFF1A{model}","settings.lastRound":"{name}\uFF08\u6700\u540E\u4E00\u8F6E\uFF09","settings.sameModel":"\u4E0D\u6362\u6A21\u578B","settings.limits":"\u9650\u5236","settings.slots":"\u5E76\u53D1\u540D\u989D","settings.slotsHint":"\u6BCF\u4E2A\u4F1A\u8BDD\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.maxChildren":"\u603B\u5E76\u53D1\u540D\u989D","settings.maxChildrenHint":"\u6240\u6709\u4F1A\u8BDD\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.providerSlots":"{provider} \u7684\u5E76\u53D1\u540D\u989D","settings.providerSlotsHint":"\u6240\u6709\u4F1A\u8BDD\u5728\u8BE5\u63D0\u4F9B\u65B9\u4E0A\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.stallSeconds":"\u65E0\u54CD\u5E94\u65F6\u9650","settings.stallSecondsHint":"\u4EFB\u52A1\u6C89\u9ED8\u591A\u5C11\u79D2\u540E\u88AB\u505C\u6B62","settings.checkSeconds":"\u68C0\u67E5\u65F6\u9650","settings.checkSecondsHint":"\u68C0\u67E5\u547D\u4EE4\u6700\u591A\u8FD0\u884C\u591A\u5C11\u79D2","settings.maxRework":"\u8FD4\u5DE5\u8F6E\u6570","settings.maxReworkHint":"\u68C0\u67E5\u6216\u8BC4\u5BA1\u672A\u901A\u8FC7\u540E\u6700\u591A\u8FD4\u5DE5\u51E0\u8F6E","settings.maxDispatches":"\u6D3E\u53D1\u4E0A\u9650","settings.maxDispatchesHint":"\u4F60\u7684\u4E24\u6761\u6D88\u606F\u4E4B\u95F4\u6700\u591A\u6D3E\u53D1\u51E0\u6B21","settings.retentionDays":"\u4FDD\u7559\u5929\u6570","settings.retentionDaysHint":"\u4F1A\u8BDD\u95F2\u7F6E\u591A\u5C11\u5929\u540E\u5F52\u6863","settings.deniedCommands":"\u7981\u6B62\u7684\u547D\u4EE4","settings.deniedCommandsHint":"\u4EFB\u52A1\u4E0D\u5F97\u8FD0\u884C\u7684\u547D\u4EE4\uFF0C\u6BCF\u884C\u4E00\u6761","settings.trustedWorkspaces":"\u53D7\u4FE1\u4EFB\u7684\u5DE5\u4F5C\u533A","settings.trustedWorkspacesHint":"\u5141\u8BB8\u8BC4\u5BA1\u8005\u4F7F\u7528 shell \u7684\u76EE\u5F55\uFF0C\u6BCF\u884C\u4E00\u4E2A","settings.flagship":"\u65D7\u8230\u8BC4\u5BA1\u6A21\u578B","settings.workhorse":"\u5E38\u89C4\u8BC4\u5BA1\u6A21\u578B","settings.checkouts":"\u5DE5\u4F5C\u526F\u672C","settings.checkoutsHint":"\u9879\u76EE\u7684 .dsh/sisyphus/settings.yaml \u4F1A\u8986\u76D6\u8FD9\u4E9B\u8BBE\u7F6E\u3002","settings.isolation":"\u9694\u79BB","settings.isolationHint":"\u5728 git \u4ED3\u5E93\u4E2D\uFF0C\u6BCF\u4E2A\u53EF\u5199\u4EFB\u52A1\u90FD\u5728\u526F\u672C\u4E2D\u5DE5\u4F5C\uFF0C\u901A\u8FC7\u540E\u624D\u5408\u5165\u3002\u5173\u95ED\u540E\uFF0C\u4EFB\u52A1\u4F1A\u76F4\u63A5\u4FEE\u6539\u4F60\u7684\u6587\u4EF6","isolation.auto":"\u81EA\u52A8","isolation.off":"\u5173\u95ED","settings.setup":"\u51C6\u5907\u547D\u4EE4","settings.setupHint":"\u5728\u6BCF\u4E2A\u5DE5\u4F5C\u526F\u672C\u4E2D\u8FD0\u884C\uFF1A\u4EFB\u52A1\u5F00\u59CB\u524D\u4E00\u6B21\uFF0C\u6BCF\u6B21\u68C0\u67E5\u524D\u4E00\u6B21\u3002\u4F9D\u8D56\u65E0\u9700\u5728\u6B64\u5B89\u88C5","settings.rules":"\u9002\u7528\u4E8E\u6240\u6709\u9879\u76EE\u7684\u89C4\u5219","settings.parallelChecks":"\u5E76\u884C\u68C0\u67E5","settings.parallelChecksHint":"\u5982\u679C\u591A\u4E2A\u68C0\u67E5\u5171\u7528\u6570\u636E\u5E93\u670D\u52A1\u5668\u7B49\u8D44\u6E90\uFF0C\u8BF7\u5173\u95ED","settings.sideBySide":"\u540C\u65F6\u8FD0\u884C","settings.approvePlans":"\u8BA1\u5212\u5BA1\u6279","settings.approvePlansHint":"\u53EA\u8BFB\u4EFB\u52A1\u7167\u5E38\u8FD0\u884C\uFF0C\u53EF\u5199\u4EFB\u52A1\u7B49\u4F60\u6279\u51C6\u540E\u624D\u542F\u52A8","settings.askFirst":"\u5148\u95EE\u6211","settings.checks":"\u68C0\u67E5\u547D\u4EE4","settings.checksHint":"\u6240\u6709\u9879\u76EE\u4E2D\u6BCF\u9879\u6539\u52A8\u90FD\u5FC5\u987B\u901A\u8FC7\u7684\u547D\u4EE4\uFF0C\u6BCF\u884C\u4E00\u6761\u3002\u7559\u7A7A\u5219\u4F7F\u7528\u5404\u9879\u76EE\u81EA\u5DF1\u7684\u6D4B\u8BD5\u547D\u4EE4","settings.tests":"\u6D4B\u8BD5\u6587\u4EF6","settings.testsHint":"\u7528\u4E8E\u8BC6\u522B\u6D4B\u8BD5\u6587\u4EF6\u7684\u901A\u914D\u6A21\u5F0F\uFF0C\u6BCF\u884C\u4E00\u4E2A","settings.reports":"\u6D4B\u8BD5\u62A5\u544A","settings.reportsHint":"\u68C0\u67E5\u5199\u51FA\u7684 JUnit \u6587\u4EF6\u7684\u901A\u914D\u6A21\u5F0F\uFF0C\u6BCF\u884C\u4E00\u4E2A","settings.protected":"\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6","settings.protectedHint":"\u4EFB\u52A1\u4E0D\u5F97\u6539\u52A8\u7684\u901A\u914D\u6A21\u5F0F\uFF0C\u6BCF\u884C\u4E00\u4E2A\u3002.dsh/sisyphus/ \u59CB\u7EC8\u53D7\u4FDD\u62A4","settings.budgets":"\u9884\u7B97","settings.budgetsHint":"\u4F7F\u7528\u8D39\u7528\u9884\u7B97\u65F6\uFF0C\u6BCF\u4E2A\u53EF\u80FD\u7528\u5230\u7684\u6A21\u578B\u90FD\u9700\u8981\u8BBE\u7F6E\u4EF7\u683C\u3002","settings.scope":"\u9002\u7528\u8303\u56F4","settings.budget":"\u6BCF\u4E2A\u4F1A\u8BDD","settings.taskBudget":"\u6BCF\u4E2A\u4EFB\u52A1","settings.prices":"\u4EF7\u683C","settings.pricesHint":"\u5355\u4F4D\u4E3A\u7F8E\u5143\uFF0F\u6BCF\u767E\u4E07 token\u3002\u7070\u8272\u6570\u5B57\u662F DeepSeek \u5F53\u524D\u65F6\u6BB5\u7684\u6807\u4EF7\u3002\u6E05\u7A7A\u4E00\u884C\u5373\u53EF\u5220\u9664\u4F60\u8BBE\u7F6E\u7684\u4EF7\u683C\u3002","settings.notifications":"\u901A\u77E5","settings.notify":"\u901A\u77E5\u547D\u4EE4","settings.notifyHint":"\u9700\u8981\u4F60\u5904\u7406\u6216\u8BA1\u5212\u7ED3\u675F\u65F6\u8FD0\u884C\uFF0C\u4E8B\u4EF6\u4EE5 JSON \u5F62\u5F0F\u4ECE\u6807\u51C6\u8F93\u5165\u4F20\u5165","settings.addPrice":"\u6DFB\u52A0\u6A21\u578B","settings.restore":"\u6062\u590D\u9ED8\u8BA4","settings.discard":"\u653E\u5F03\u4FEE\u6539","settings.save":"\u4FDD\u5B58","settings.saved":"\u5DF2\u4FDD\u5B58","settings.findTests":"\u8FD0\u884C\u53D1\u73B0\u7684\u6D4B\u8BD5\u547D\u4EE4","settings.clash":"\u672A\u4FDD\u5B58\uFF1A\u6587\u4EF6\u4E2D\u7684 {name} \u5728\u6B64\u671F\u95F4\u5DF2\u88AB\u4FEE\u6539\u3002\u8BF7\u5148\u590D\u5236\u4F60\u7684\u6587\u672C\uFF0C\u518D\u653E\u5F03\u4FEE\u6539\u4EE5\u67E5\u770B\u6587\u4EF6\u4E2D\u7684\u5185\u5BB9\u3002","settings.unsaved":"\u6709\u672A\u4FDD\u5B58\u7684\u4FEE\u6539","settings.rulesHint":"\u8FD9\u4E9B\u89C4\u5219\u7EA6\u675F\u4F60\u7684\u6240\u6709\u9879\u76EE\uFF0C\u4E0D\u8BBA\u4F7F\u7528\u4F55\u79CD\u8BED\u8A00\u3002\u53EA\u9488\u5BF9\u4E00\u4E2A\u9879\u76EE\u7684\u89C4\u5219\u8BF7\u5199\u5728\u201C\u6B64\u9879\u76EE\u201D\u4E2D\u3002","settings.checkSecrets":"\u68C0\u67E5\u53EF\u7528\u7684\u5BC6\u94A5","settings.checkSecretsHint":"\u68C0\u67E5\u53EF\u4EE5\u83B7\u5F97\u7684\u53D8\u91CF\uFF08\u5982 API_KEY\uFF09\u548C\u767B\u5F55\u51ED\u636E\uFF08\u5982 ~/.aws\uFF09\uFF0C\u6BCF\u884C\u4E00\u4E2A\u3002\u68C0\u67E5\u4F1A\u8FD0\u884C\u5B50\u4EE3\u7406\u7F16\u5199\u7684\u4EE3\u7801","settings.trustedTools":"\u53D7\u4FE1\u4EFB\u7684\u5DE5\u5177","settings.trustedToolsHint":"\u5B50\u4EE3\u7406\u53EF\u4EE5\u4F7F\u7528\u7684\u5176\u4ED6\u63D2\u4EF6\u6216 MCP \u670D\u52A1\u5668\u7684\u5DE5\u5177\uFF0C\u6BCF\u884C\u4E00\u4E2A\u3002\u4EFB\u4F55\u89C4\u5219\u90FD\u65E0\u6CD5\u68C0\u67E5\u5B83\u4EEC\u7684\u884C\u4E3A"};var St=require("react");var co=require("react");var yn=new ge,lo=new ge;function Ae(e,t,n){lo.set(e,n),yn.set(e,t)}var po=e=>xe(lo,e),wn=e=>xe(yn,e),uo=(e,t)=>(0,co.useSyncExternalStore)(yn.subscribe,()=>yn.get(e)===t);var Tn=require("react");function Ii({active:e,queue:t},n){let s=[...t,...e.filter(({progress:a})=>a)].filter(({group:a,owner:i,runs:d})=>!a&&!i&&d.length===0),o=Map.groupBy(s.flatMap(a=>a.after.map(i=>({input:i,id:a.id}))),({input:a})=>a),r=new Set([n]);for(let a of r)for(let i of o.get(a)??[])r.add(i.id);return[...r].slice(1)}function yt(e,t,n){let{t:s}=u(),o=ee(t).parents?.[t],r=o?Ii(o,n):[];return r.length>0?s(`confirm.${e}With`,{ids:r.join(", ")}):s(`confirm.${e}`)}var bt=require("react");var os=e=>typeof e=="object"&&e!==null&&!Array.isArray(e),He=(e,t)=>t.reduce((n,s)=>os(n)&&Object.hasOwn(n,s)?n[s]:void 0,e);function mo(e,[t,...n],s){if(t===void 0)return s;let o=Object.entries({...os(e)?e:{},[t]:mo(He(e,[t]),n,s)}).filter(([,r])=>r!==void 0);return o.length>0?Object.fromEntries(o):void 0}var ze=(e,t)=>t.reduce((n,[s,o])=>mo(n,s,o),e)??{},wt=(e,t)=>JSON.stringify(e)===JSON.stringify(t);function Mi(...e){let[t=[],n=[],s=[]]=e.map(r=>Array.isArray(r)?r:[]),o=[...n.filter(r=>s.includes(r)||!t.includes(r)),...s.filter(r=>!n.includes(r)&&!t.includes(r))];return o.length>0||e.slice(1).some(r=>wt(r,[]))?o:void 0}var Ge=(e,t)=>t.flatMap(n=>{let[s,o,r]=n;if(!r)return[n];let a=t.filter(([p])=>wt(p,s));if(n!==a.at(-1))return[];let[i,d]=[a[0]?.[2]?.was,He(e,s)];return wt(o,i)||wt(o,d)?[]:[!wt(i,d)&&[i,o].some(Array.isArray)?[s,Mi(i,o,d),{was:d}]:[s,o,{was:i}]]}),bn=(e,t)=>Ge(e,t).find(([n,,s])=>s&&!wt(s.was,He(e,n)))?.[0].join(".");function fo(e,t){let n=Object.entries(t).flatMap(([s,o])=>{let r=He(e,["prices",s]);return os(r)?[[["prices",s],{...o,...r}]]:[]});return ze(e,n)}function At(e,t=!1){let n=e.normalize("NFKC").trim();if(n==="")return;let s=!t&&/^[1-9]\d{0,2}\.\d{3}$/.test(n);return/^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(n)&&!s?Number(n):n}function ss(e){let t=e.split(`
`).map(n=>n.trim()).filter(Boolean);return t.length>0?t:void 0}var go=e=>e.map(t=>t.replaceAll(`
`," \u23CE ")).join(`
`),ho=e=>ss(e)?.map(t=>t.replace(/ ?⏎ ?/g,`
`));function Ht(e){let t=(ss(e)??[]).flatMap(n=>n.replace(/^- +|^\[(?=.*,.*\]$)(.*)\]$/,"$1").match(/\s*"[^"]*"|\s*'[^']*'|(?:\{[^}]*\}|[^,，、])+/g)??[]);return ss(t.map(n=>n.trim().replace(/^(["'“‘])(.*)["'”’]$/,"$2")).join(`
`))}var Lt=e=>e.map(t=>Ht(t)?.join(`
`)===t?t:`"${t}"`).join(`
`);function yo({forge:e,runners:t,sandbox:n,roles:s={},reviewModels:o={}}){let r=Object.entries({roles:s,reviewModels:o}).flatMap(([a,i])=>Object.entries(i).flatMap(([d,c])=>c?.runner?[[[a,d],c]]:[]));return ze({forge:e,runners:t,sandbox:n},r)}var wo=["agent","prompt","check","writes"],rs=({agent:e,prompt:t,check:n="",writes:s=[]})=>({agent:e,prompt:t,check:n,writes:Lt(s)});function bo(e,t){let n=rs(e),{agent:s,prompt:o,check:r,writes:a}={...n,...t},i=Ht(a)??[];return{...s.trim()!==n.agent&&{agent:s.trim()},...o!==n.prompt&&{prompt:o},...r.trim()!==n.check.trim()&&{check:r.trim()},...Lt(i)!==n.writes&&{writes:i}}}var vo=e=>e.progress?e.needsApproval===!0:e.status==="queued"&&!e.owner&&e.runs.length===0&&e.attempts.length<=1;var he=require("react/jsx-runtime"),ko={agent:"field.role",prompt:"detail.brief",check:"detail.check",writes:"edit.writes"},vn=(e,t)=>`${e} edit ${t}`;function Ai({parentId:e,task:t,onClose:n}){let{t:s}=u(),[o,r]=nt(vn(e,t.id)),{run:a,isBusy:i,error:d}=B(),c=JSON.parse(o||"{}"),[p,l]=[{...rs(t),...c},bo(t,c)],m=f=>r(Object.keys(f).length>0?JSON.stringify(f):""),g=()=>{m({}),n()};return(0,he.jsxs)("form",{className:"sy-stack sy-edit","aria-label":s("edit.title",{id:t.id}),onSubmit:f=>{f.preventDefault(),Object.keys(l).length===0?g():a(()=>R({parentId:e,action:"edit",id:t.id,task:l}).then(g))},onKeyDown:qe(g),children:[wo.map(f=>(0,he.jsxs)("div",{className:"sy-stack",children:[(0,he.jsx)("span",{className:"sy-dim",children:s(ko[f])}),(0,he.jsx)("textarea",{className:f==="prompt"?"sy-input":"sy-input sy-mono",name:f,rows:1,spellCheck:f==="prompt","aria-label":s(ko[f]),value:p[f],onChange:({target:N})=>m({...c,[f]:N.value})})]},f)),(0,he.jsx)(x,{error:d}),(0,he.jsxs)("div",{className:"sy-row",children:[(0,he.jsx)(v,{type:"submit",variant:"primary",disabled:i,children:s("settings.save")}),(0,he.jsx)(v,{onClick:g,children:s("settings.discard")})]})]})}function kn({parentId:e,task:t}){let{t:n}=u(),[s]=nt(vn(e,t.id)),[o,r]=(0,bt.useState)("idle"),a=(0,bt.useRef)(null);return(0,bt.useEffect)(()=>{o!=="idle"&&a.current?.querySelector(o==="open"?"[name=prompt]":"button")?.focus()},[o]),(0,he.jsx)("div",{ref:a,className:"sy-editor",children:o==="open"||s?(0,he.jsx)(Ai,{parentId:e,task:t,onClose:()=>r("closed")}):(0,he.jsx)(v,{onClick:()=>r("open"),children:n("action.edit")})})}var Eo=require("react");var xn=require("react/jsx-runtime");function Ft(e){let t=mt(e);return t==="held"?"paused":t==="proving"?"checking":t==="racing"?"running":t==="approval"||Ot(e.gates)||t==="done"&&e.verdict&&e.verdict!=="mergeable"?"warning":t}function vt({task:e}){let{t}=u();return(0,xn.jsxs)("span",{className:"sy-status",children:[(0,xn.jsx)(k,{name:Ft(e)}),t(`status.${mt(e)}`)]})}function Nn({access:e,isolated:t}){if(e!=="read")return t?"checkout":"inPlace"}function is(e){if(e.undone)return"undone";if(e.commit&&e.status==="done")return"committed";if(e.discarded)return"discarded";if(!(e.progress||e.access==="read")){if(!e.isolated)return e.landed?"inTree":void 0;if(!e.owner)return e.status==="done"?e.landed?"landed":void 0:e.landed?"landedEarlier":"notLanded"}}function xo(e){let t=J(e)?void 0:is(e);return!t||t==="inTree"||t==="undone"?Nn(e):t}function No(e){let{progress:t,access:n,isolated:s,landed:o,undone:r}=e;return t?n==="write"&&!r&&!J(e)&&(t.done>0||!s):(o===!0||e.commit!==void 0)&&(s||!J(e))}var So=e=>e.find(t=>!t.progress&&t.kind!=="own_edit"&&Nn(t)==="inPlace"&&t.status!=="waiting");var kt=require("react/jsx-runtime");function ye({label:e,paths:t=[]}){let[n,s]=O(t,10);return t.length===0?null:(0,kt.jsxs)("div",{children:[(0,kt.jsx)("p",{className:"sy-dim",children:e}),(0,kt.jsx)("ul",{"aria-label":e,children:n.map(o=>(0,kt.jsx)("li",{className:"sy-text sy-mono",children:o},o))}),s]})}var A=require("react/jsx-runtime");function as({proof:e,gates:t}){let{t:n}=u(),s=n(Ot(t)?"gates.broken":`proof.${e}Hint`);return(0,A.jsx)("span",{className:"sy-tag","data-tag":e,title:s,children:n(`proof.${e}`)})}var Hi=["fixed","broken","gone","known","flaky"],To=({path:e,line:t})=>t?`${e}:${t}`:e;function Po({task:{tests:e,newFailures:t,mutants:n,oldCode:s,suspicions:o=[]}}){let{t:r}=u(),a=n?n.killed+n.survived.length:0;return(0,A.jsxs)(A.Fragment,{children:[s==="exit_code"&&(0,A.jsx)("p",{className:"sy-dim",children:r("tests.exitCode")}),e&&(0,A.jsx)("p",{className:"sy-dim",children:r("tests.ran",{count:e.ran})}),Hi.map(i=>(0,A.jsx)(ye,{label:r(i==="fixed"&&s==="unloaded"?"tests.unloaded":`tests.${i}`),paths:e?.[i].filter(d=>!t?.includes(d))},i)),(0,A.jsx)(ye,{label:r("tests.added"),paths:t}),n&&a>0&&(0,A.jsx)("p",{className:"sy-dim",children:r("tests.faults",{killed:n.killed,count:a})}),(0,A.jsx)(ye,{label:r("tests.survived"),paths:n?.survived.map(To)}),[...Map.groupBy(o,({kind:i})=>i)].map(([i,d])=>(0,A.jsx)(ye,{label:r(`tests.${i}`),paths:[...new Set(d.map(To))]},i))]})}function Ro({task:e}){let{t}=u(),{proof:n,testsChanged:s}=e,{unprovenBecause:o}=e.coded;if(!n)return e.tests&&(0,A.jsx)(y,{title:t("tests.title"),children:(0,A.jsx)(Po,{task:e})});let r=n==="unproven"&&e.finalFailure;return(0,A.jsxs)(y,{title:t("proof.title"),aside:(0,A.jsx)(as,{proof:n,gates:e.gates}),children:[!r&&(0,A.jsx)("p",{children:t(`proof.${n}Hint`)}),o&&(0,A.jsx)("p",{className:"sy-text sy-dim",children:t("proof.because",{reason:$(t,o)})}),(0,A.jsx)(ye,{label:t("proof.tests"),paths:s}),(0,A.jsx)(Po,{task:e})]})}function Co({task:{catches:e}}){let{t}=u();return e.length===0?null:(0,A.jsx)(y,{title:t("caught.title"),children:[...e.entries()].map(([n,{round:s,kind:o,names:r}])=>{let a=t("caught.round",{round:s,what:t(`caught.${o}`)});return r.length>0?(0,A.jsx)(ye,{label:a,paths:[...new Set(r)]},n):(0,A.jsx)("p",{className:"sy-dim",children:a},n)})})}var $t=require("react/jsx-runtime"),Li={passed:"done",inconclusive:"warning",failed:"failed",current:"running",due:"due"};function Sn({steps:e}){let{t}=u();return e?(0,$t.jsx)("span",{className:"sy-steps",children:e.map(({kind:n,state:s})=>(0,$t.jsxs)("span",{className:"sy-status",role:"img","aria-label":`${t(`step.${n}`)}: ${t(`step.${s}`)}`,"data-step":n,"data-state":s,children:[(0,$t.jsx)(k,{name:Li[s]}),t(`step.${n}`)]},n))}):null}var K=require("react/jsx-runtime"),Ne=({parentId:e,id:t})=>(0,K.jsx)("button",{type:"button",className:"sy-link",onClick:()=>Ae(e,t),children:t});function _t({parentId:e,task:t,...n}){return(0,K.jsx)("button",{type:"button","data-task":t.id,"data-status":t.status,"aria-current":uo(e,t.id),onClick:()=>Ae(e,t.id,t.passage?.match),...n})}var Dt=(0,Eo.memo)(({parentId:e,task:t})=>{let{t:n,language:s}=u(),{passage:o,endedAt:r}=t,a=[t.agent,Mt(n,t)??t.model,r&&_(s,r)],i=xo(t);return(0,K.jsxs)(_t,{parentId:e,task:t,className:"sy-task",children:[(0,K.jsx)(vt,{task:t}),(0,K.jsxs)("span",{className:"sy-task-line",children:[(0,K.jsx)("span",{className:"sy-text sy-strong",children:t.id}),(0,K.jsx)("span",{className:"sy-line sy-task-brief",children:t.item??t.prompt}),t.kind==="try"&&(0,K.jsx)("span",{className:"sy-tag",children:n("kind.try")}),i&&(0,K.jsx)("span",{className:"sy-tag","data-tag":i,children:n(`tag.${i}`)}),t.caught&&(0,K.jsx)("span",{className:"sy-tag","data-tag":"verify",children:n("caught.tag")}),t.proof&&(0,K.jsx)(as,{proof:t.proof,gates:t.gates})]}),(0,K.jsxs)("span",{className:"sy-task-line",children:[(0,K.jsx)("span",{className:"sy-text sy-dim sy-task-remark",children:a.filter(Boolean).join(" \xB7 ")}),(0,K.jsx)(Sn,{steps:t.steps})]}),o&&(0,K.jsxs)("span",{className:"sy-text sy-passage",children:[o.before,(0,K.jsx)("mark",{children:o.match}),o.after]})]})});var D=require("react/jsx-runtime");function Fi({task:e}){let{t}=u(),n=[...e.check?[e.check]:[],...e.projectChecks??[]],s=[["detail.brief",e.prompt],["detail.check",n.join(`
`)||t("proof.unverified")],["field.writes",e.writes?.join(`
`)||t("approval.anywhere")]],o=[["approval.orders",e.orders?.join(`

`)],["approval.items",e.items?.join(`
`)],["approval.tries",e.tries?.toString()],["field.model",e.chosenModel],["detail.review",e.review!=="none"&&t(`approval.${e.review}`)],["field.branch",e.branch],["settings.setup",e.setup]];for(let[r,a]of o)a&&s.push([r,a]);return(0,D.jsx)("dl",{className:"sy-facts",children:s.map(([r,a])=>(0,D.jsxs)("div",{children:[(0,D.jsx)("dt",{children:t(r)}),(0,D.jsx)("dd",{className:"sy-text sy-bounded",children:a})]},r))})}function $i({parentId:e,task:t,revision:n,onScreen:s}){let{t:o}=u(),{id:r,agent:a,after:i,progress:d}=t,{value:c,error:p}=Q("task",{parentId:e,id:r},n),l=B(),m=yt("cancel",e,r),g=c?.terms;(0,Tn.useEffect)(()=>(g&&s.set(r,g),()=>{s.delete(r)}),[s,r,g]);let f=[a,d&&o("group.size",{count:d.size-d.cancelled}),i.length>0&&o("wait.after",{ids:i.join(", ")})];return(0,D.jsxs)("article",{className:"sy-help sy-stack","aria-label":r,"data-urgent":"",children:[(0,D.jsxs)("div",{className:"sy-row",children:[(0,D.jsx)(k,{name:"warning"}),(0,D.jsx)(Ne,{parentId:e,id:r}),(0,D.jsx)("span",{className:"sy-dim sy-text",children:f.filter(Boolean).join(" \xB7 ")})]}),c&&(0,D.jsx)(Fi,{task:c}),(0,D.jsxs)("div",{className:"sy-row",children:[c&&(0,D.jsx)(kn,{parentId:e,task:c}),(0,D.jsx)(te,{question:m,onConfirm:()=>l.run(()=>R({parentId:e,action:"cancel",id:r})),children:o("action.drop")})]}),(0,D.jsx)(x,{error:p??l.error})]})}function Bo({parentId:e,view:t}){let{t:n}=u(),s=Cs(t),[o,r]=O(s,12),{run:a,isBusy:i,error:d}=B(),c=Js(s.map(({id:g})=>vn(e,g))),[p]=(0,Tn.useState)(()=>new Map);if(s.length===0)return null;let l=()=>R({parentId:e,action:"approve",shown:[...p].map(([g,f])=>({id:g,terms:f}))}),m=(0,D.jsx)(v,{variant:"primary",disabled:i||c,onClick:()=>a(l),children:n("action.approve")});return(0,D.jsxs)(y,{title:n("approval.title"),count:s.length,aside:m,children:[(0,D.jsx)("p",{className:"sy-dim",role:"status",children:n(c?"approval.editing":"approval.hint")}),(0,D.jsx)(x,{error:d}),o.map(g=>(0,D.jsx)($i,{parentId:e,task:g,revision:t.updatedAt,onScreen:p},g.id)),r]})}var xt=require("react");var Le=require("react/jsx-runtime");function Oo({parentId:e,onClose:t}){let{t:n}=u(),[s,o]=nt(`${e} branch`),[r,a]=(0,xt.useState)(),{run:i,isBusy:d,error:c}=B(),p=(0,xt.useRef)(null);(0,xt.useEffect)(()=>p.current?.focus(),[]);let l=s.trim(),m=async()=>{p.current?.focus(),a(void 0),a(await R({parentId:e,action:"branch",name:l})),o("")};return(0,Le.jsxs)("form",{className:"sy-stack sy-branch","aria-label":n("branch.title"),onSubmit:g=>{g.preventDefault(),l&&i(m)},onKeyDown:qe(t),children:[(0,Le.jsxs)("div",{className:"sy-row",children:[(0,Le.jsx)("input",{ref:p,className:"sy-input sy-mono",maxLength:200,spellCheck:!1,"aria-label":n("branch.name"),placeholder:n("branch.name"),value:s,onChange:({target:g})=>o(g.value)}),(0,Le.jsx)(v,{type:"submit",variant:"primary",disabled:!l||d,children:n("branch.create")}),(0,Le.jsx)("span",{className:"sy-dim",children:n("branch.hint")})]}),(0,Le.jsx)(x,{error:c}),r&&(0,Le.jsx)(T,{tone:"info",children:$(n,r)})]})}var qt=require("react");var Io=e=>e.trim().toLowerCase(),ds=["done","failed","cancelled"],Ul=["queued","running","waiting","checking","reviewing",...ds],_i=["start_failed","model_error","max_tokens","refused","stalled","interrupted","disposed","ambiguous","check_failed","review_rejected","over_budget","conflict","looping","unknown"];var Wl=["completed","asked","held","cancelled",..._i],Mo=["work","check","prove","review","land"];var Ao=["proven","unproven","tests_changed","unchanged","unverified"],Ho=["auto","off"],Fe=["tokens","seconds","cost"];function Lo(e=""){let[,t,n=""]=/^acp:([^:]+):(.*)$/s.exec(e)??[];return t?{runner:t,sessionId:n}:void 0}function Pn(e){if(!(e.kind==="reviewer"||e.kind==="deep_review"||["own_edit","given","trial"].includes(e.kind)||e.status==="cancelled"||e.help)){if(e.progress)return e.progress.failed>0?"retryFailures":void 0;if(J(e))return"steer";if(!e.owner)return e.status==="failed"?"retry":"sendBack"}}var Rn=require("react");var $e=require("react/jsx-runtime");function Cn(e){let t=e.checks.at(-1);return(J(e)||e.cause==="check_failed")&&t&&!t.passed?t:void 0}var cs=(e,{ending:t,codedEnding:n})=>n?$(e,n):t;function Fo({title:e,check:t,whyNot:n}){let{t:s}=u(),o=(0,Rn.useRef)(null);return(0,Rn.useLayoutEffect)(()=>{o.current?.scrollTo(0,o.current.scrollHeight)},[t.output]),(0,$e.jsxs)(y,{title:e,aside:(0,$e.jsx)("span",{className:"sy-dim sy-bad",children:cs(s,t)}),children:[t.command&&(0,$e.jsxs)("pre",{className:"sy-code",children:["$ ",t.command]}),n&&(0,$e.jsx)(T,{tone:"warning",children:$(s,n)}),t.output&&(0,$e.jsx)("pre",{ref:o,className:"sy-code sy-bounded",children:t.output.trimEnd()})]})}function $o({task:e,check:t}){let{t:n}=u(),s=e.attempts.at(-1)?.stages.at(-1)?.outcome==="not_run";return(0,$e.jsx)(Fo,{title:n(J(e)?"check.lastFailed":"cause.check_failed"),check:{...t,command:t.command??e.check},whyNot:s?e.coded.reason:void 0})}function En({check:e}){let{t}=u(),n=e.error?ct(e.error):void 0;return(0,$e.jsx)(Fo,{title:t("final.title"),check:e,whyNot:n})}var jo=require("react");var _o=require("react");var W=require("react/jsx-runtime"),Di=5,ji=500;async function Ui({parentId:e,task:t},n,s){let o=[],r={parentId:e,outcome:n,group:t.id,limit:Math.min(s,ji)},a;for(;o.length<s;){let{tasks:i,next:d}=await ue("history",{...r,before:a});if(o.push(...i.filter(({dismissed:c})=>!c)),d===void 0)break;a=d}return o.slice(0,s)}var Do=({parentId:e,label:t,tasks:n})=>(0,W.jsx)("ul",{className:"sy-list","aria-label":t,children:n.map(s=>(0,W.jsx)("li",{children:(0,W.jsx)(Dt,{parentId:e,task:s})},s.id))});function ls({parentId:e,task:t,outcome:n}){let{t:s}=u(),[o,r]=(0,_o.useState)(Di),a=t.progress?.[n]??0,i=Math.min(o,a),{value:d=[],error:c}=Xn(()=>Ui({parentId:e,task:t},n,i),JSON.stringify([e,t.id,t.endedAt,a,i]));return(0,W.jsxs)(W.Fragment,{children:[(0,W.jsx)(x,{error:c}),(0,W.jsx)(Do,{parentId:e,label:s(`status.${n}`),tasks:d}),a>o&&d.length===o&&(0,W.jsx)("div",{children:(0,W.jsx)(v,{variant:"ghost",onClick:()=>r(o*5),children:s("action.more",{count:a-o})})})]})}var Bn=e=>(0,W.jsx)(ls,{...e,outcome:"failed"});function On({parentId:e,task:t}){let{t:n}=u(),{active:s=[],queue:o=[]}=ee(e).parents?.[e]??{},r=[...s,...o].filter(({group:c})=>c===t.id),[a,i]=O(r,10),d=sn(t,r);return(0,W.jsxs)(W.Fragment,{children:[(0,W.jsx)(Do,{parentId:e,label:n("plan.active"),tasks:a}),i,d>0&&(0,W.jsx)("p",{className:"sy-dim",children:n("group.notBegun",{count:d})}),(0,W.jsx)(ls,{parentId:e,task:t,outcome:"done"}),(0,W.jsx)(ls,{parentId:e,task:t,outcome:"cancelled"})]})}var z=require("react/jsx-runtime");function Wi({parentId:e,task:t}){let{t:n}=u(),[s,o]=(0,jo.useState)(!1);return(0,z.jsxs)(z.Fragment,{children:[(0,z.jsx)(Dt,{parentId:e,task:t}),(0,z.jsxs)("div",{className:"sy-members sy-stack","data-group":t.id,children:[(0,z.jsx)(Bn,{parentId:e,task:t}),(0,z.jsxs)("button",{type:"button",className:"sy-status sy-unfold","aria-expanded":s,onClick:()=>o(!s),children:[(0,z.jsx)(k,{name:"open"}),n("group.tasksOf",{id:t.id})]}),s&&(0,z.jsx)(On,{parentId:e,task:t})]})]})}var ps=({parentId:e,task:t})=>t.progress?(0,z.jsx)(Wi,{parentId:e,task:t}):(0,z.jsx)(Dt,{parentId:e,task:t});function jt({parentId:e,label:t,tasks:n,parts:s=[]}){let o=Map.groupBy(s,({owner:r})=>r);return(0,z.jsx)("ul",{className:"sy-list","aria-label":t,children:n.map(r=>(0,z.jsxs)("li",{children:[(0,z.jsx)(ps,{parentId:e,task:r}),o.has(r.id)&&(0,z.jsx)("div",{className:"sy-members",children:(0,z.jsx)(jt,{parentId:e,tasks:o.get(r.id)??[],parts:s})})]},r.id))})}var de=require("react/jsx-runtime");function us({parentId:e,id:t}){let{t:n}=u(),{run:s,error:o}=B(),r=yt("dismiss",e,t);return(0,de.jsxs)(de.Fragment,{children:[(0,de.jsx)(te,{question:r,onConfirm:()=>s(()=>R({parentId:e,action:"cancel",id:t})),children:n("action.dismiss")}),(0,de.jsx)(x,{error:o})]})}function Uo({parentId:e,view:t}){let{t:n}=u(),s=new Map(t.needs.flatMap(i=>i.kind==="held"?[[i.id,i.count]]:[])),o=Ts(t).sort((i,d)=>Number(s.has(d.id))-Number(s.has(i.id))),[r,a]=O(o,5);return o.length===0?null:(0,de.jsxs)(y,{title:n("failures.title"),count:t.summary.failed,children:[(0,de.jsx)("ul",{className:"sy-list",children:r.map(i=>(0,de.jsxs)("li",{className:"sy-failure",children:[(0,de.jsx)("div",{children:(0,de.jsx)(ps,{parentId:e,task:i})}),(0,de.jsxs)("div",{className:"sy-row",children:[s.has(i.id)&&(0,de.jsx)("span",{className:"sy-tag","data-tag":"holding",children:n("failures.holds",{count:s.get(i.id)??0})}),(0,de.jsx)(us,{parentId:e,id:i.id})]})]},i.id))}),a]})}var Wo={resultToParent:4e3,resultToTask:2e4,page:8e3,delivery:6e4,checkOutput:3e3,reason:1500,diffPage:3e4,fileNames:2e4,openPoints:600,hunks:8e3,ending:120,group:3e3,diffToUser:1e6,amendment:4e3,usersRequest:4e3,tests:5,restatedBrief:2e4,restated:8e4,notes:2e3,lessons:1200,preview:200,passedCheck:32};var we=require("react/jsx-runtime");function qi({parentId:e,help:t}){let{value:n}=Q("task",{parentId:e,id:t.taskId});return n?.help?.content??t.content}function ms({parentId:e,view:t,help:n}){let{t:s,language:o}=u(),r=n.content.length>Wo.reason*.9;return(0,we.jsxs)("article",{className:"sy-help sy-stack","data-urgent":qn(t,n)?"":void 0,children:[(0,we.jsxs)("div",{className:"sy-row",children:[(0,we.jsx)(k,{name:"waiting"}),(0,we.jsx)(Ne,{parentId:e,id:n.taskId}),(0,we.jsxs)("span",{className:"sy-dim",children:[n.agent," \xB7 ",s(`intent.${n.intent}`)," \xB7 ",_(o,n.askedAt),n.helperId&&` \xB7 ${s("help.forwarded",{id:n.helperId})}`]})]}),(0,we.jsx)("p",{className:"sy-text sy-bounded",children:r?(0,we.jsx)(qi,{parentId:e,help:n}):n.content}),n.answered?(0,we.jsx)("p",{className:"sy-dim",children:s("help.answered")}):(0,we.jsx)(ht,{draftKey:`${e} help ${n.id}`,label:s("help.answer"),submit:s("action.answer"),onSend:a=>R({parentId:e,action:"continue",id:n.id,prompt:a})})]})}function qo({parentId:e,view:t}){let{t:n}=u(),s=a=>Number(qn(t,a)),[o,r]=O(t.helpRequests.toSorted((a,i)=>s(i)-s(a)),5);return o.length===0?null:(0,we.jsxs)(y,{title:n("help.title"),count:t.helpRequests.length,children:[o.map(a=>(0,we.jsx)(ms,{parentId:e,view:t,help:a},a.id)),r]})}var Vi={tokens:0,seconds:1,cost:2};function In(e,t,n){let s=e==="tokens"?0:Math.min(12,2-Math.floor(Math.log10(n))),o=Math.max(Vi[e],s),r=d=>Math.floor(Number(d.toPrecision(12))),a=r(t*10**o)/10**o,i=d=>d.toLocaleString("en",{minimumFractionDigits:e==="cost"?2:0,maximumFractionDigits:12});return{used:i(a),limit:i(n),percent:r(100*a/n)}}function Vo(e,t){return e(t?t==="cancelled"?"status.cancelled":t==="completed"||t==="asked"||t==="held"?`run.${t}`:`cause.${t}`:"status.running")}var Ut=(e,{attempts:t},n)=>t.some(({stages:s})=>s.some(o=>o.round>1))?e("detail.round",{round:n}):"",Ki={completed:["run.completed","info"],asked:["run.asked","waiting"],answer_undelivered:["run.asked","waiting"],held:["run.held","paused"],passed:["step.passed","done"],approved:["step.passed","done"],judged:["outcome.judged","info"],landed:["tag.landed","done"],unproven:["proof.unproven","failed"],conflicted:["cause.conflict","failed"],unresolved:["cause.conflict","failed"],strayed:["cause.strayed","failed"],unpinned:["tests.survived","failed"],blocked:["verdict.blocked","failed"],incomplete:["verdict.incomplete","failed"],unfinished:["verdict.incomplete","failed"],not_run:["cause.start_failed","failed"],cut_off:["cause.interrupted","cancelled"],stopped:["outcome.stopped","cancelled"],moved:["outcome.moved","info"],merged:["outcome.merged","info"],superseded:["outcome.stopped","cancelled"]};function Mn({outcome:e,proof:t}){return e==="judged"&&t?[`proof.${t}`,t==="proven"?"done":"warning"]:e?Ki[e]??["step.failed","failed"]:["status.running","running"]}var Hn=require("@deepseek-ai/dsh-client-ui-primitives"),Nt=require("react");var zi=/^(?:(`{3,})[^`\n]*\n[\s\S]*?^ {0,3}\1`*|(~{3,}).*\n[\s\S]*?^ {0,3}\2~*)[ \t]*$/gm;function Ko(e){let t=e.includes("]:");return e.split(`

`).map(n=>t||n.includes("](")?n.replaceAll("![","!\u2060["):n).join(`

`)}function zo(e){let t=e.replace(/\r\n?/g,`
`),n=[],s=0;for(let{0:o,index:r}of t.matchAll(zi))o.includes("![")&&(n.push(Ko(t.slice(s,r)),o),s=r+o.length);return[...n,Ko(t.slice(s))].filter(o=>o.trim())}var An=require("react/jsx-runtime"),fs=(0,Nt.memo)(({text:e})=>{let{t}=u(),n=(0,Nt.useMemo)(()=>{let s={copyLabel:t("action.copy"),copiedLabel:t("copy.done")};return{codeLabels:s,labels:{code:s,footnotes:t("detail.footnotes")}}},[t]);return(0,An.jsx)("div",{className:"sy-markdown",children:[...zo(e).entries()].map(([s,o])=>(0,An.jsx)(Hn.MarkdownText,{text:o,...n},s))})});function Go({text:e}){let{t}=u(),[n,s]=(0,Nt.useState)();return(0,An.jsx)(v,{"aria-live":"polite",onClick:async()=>s(await(0,Hn.writeClipboard)(e)?"done":"failed"),onBlur:()=>s(void 0),children:t(n?`copy.${n}`:"action.copy")})}var Ee=require("react/jsx-runtime");function Yo({task:e}){let{t}=u(),{noLongerIgnored:n,updatePackages:s,leftBehind:o}=e;return(0,Ee.jsxs)(Ee.Fragment,{children:[n&&(0,Ee.jsx)(T,{tone:"warning",children:(0,Ee.jsx)(ye,{label:t("detail.noLongerIgnored"),paths:n})}),s&&(0,Ee.jsxs)(T,{tone:"info",children:[t("detail.updatePackages")," ",(0,Ee.jsx)("code",{className:"sy-mono",children:s})]}),(0,Ee.jsx)(ye,{label:t("detail.leftBehind"),paths:o})]})}var Ln=require("react");var q=require("react/jsx-runtime");function Gi({changed:e,strayed:t}){let{t:n}=u(),s=[...new Set([...t,...e])],[o,r]=O(s,20);return s.length===0?null:(0,q.jsxs)(y,{title:n("detail.changed"),count:s.length,children:[(0,q.jsx)("ul",{children:o.map(a=>(0,q.jsxs)("li",{className:"sy-text",children:[(0,q.jsx)("span",{className:"sy-mono",children:a})," ",t.includes(a)&&(0,q.jsx)("span",{className:"sy-tag","data-tag":"strayed",children:n("detail.strayed")})]},a))}),r]})}function Jo({parentId:e,task:t}){let{t:n}=u(),[s,o]=(0,Ln.useState)(0),r=[t.status,t.stage,t.runs.length,t.changed.length,s],{value:a,error:i}=Q("diff",{parentId:e,id:t.id},r.join()),d=J(t)&&(0,q.jsx)(v,{variant:"ghost",onClick:()=>o(s+1),children:n("action.refresh")}),[{id:c,mutants:p},l,m]=[t,Pn(t),a?.folder],g=JSON.stringify(p?.survived??[]),f=(0,Ln.useMemo)(()=>({folder:m,unpinned:p?.survived??[],comment:l&&l!=="retryFailures"?{draftKey:`${e} line ${c}`,submit:n(`action.${l}`),send:(b,H)=>R({parentId:e,action:"continue",id:c,prompt:`On ${b}: ${H}`})}:void 0}),[e,c,l,m,g,n]),N=!!i||a?.isCutShort||t.strayed.length>0;return(0,q.jsxs)(q.Fragment,{children:[N&&(0,q.jsx)(Gi,{changed:a?.files??t.changed,strayed:t.strayed}),(0,q.jsxs)(y,{title:n("diff.title"),count:a?.files.length,aside:d,children:[i instanceof Ce?(0,q.jsx)("p",{className:"sy-dim sy-text",children:pn(n,i)}):(0,q.jsx)(x,{error:i}),!a&&!i&&(0,q.jsx)("p",{className:"sy-dim",children:n("diff.loading")}),a?.files.length===0&&(0,q.jsx)("p",{className:"sy-dim",children:n("diff.none")}),a?.isCutShort&&(0,q.jsx)(T,{tone:"info",children:n("diff.cutShort")}),a&&(0,q.jsx)(mn,{patch:a.patch,remarks:f})]})]})}var Xo=require("react");var Se=require("react/jsx-runtime");function Ye({head:e,rows:t,numbersFrom:n=1/0}){let s=o=>o>=n?"sy-number":void 0;return(0,Se.jsx)("div",{className:"sy-table",children:(0,Se.jsxs)("table",{children:[(0,Se.jsx)("thead",{children:(0,Se.jsx)("tr",{children:[...e.entries()].map(([o,r])=>(0,Se.jsx)("th",{scope:"col",className:s(o),children:r},o))})}),(0,Se.jsx)("tbody",{children:[...t.entries()].map(([o,r])=>(0,Se.jsx)("tr",{children:[...r.entries()].map(([a,i])=>(0,Se.jsx)("td",{className:s(a),"data-column":e[a],children:(0,Se.jsx)("div",{children:i})},a))},o))})]})})}var Wt=e=>e.trim().replace(/\\([!-/:-@[-`{-~])/g,"$1"),Qo=e=>[...e.slice(1).matchAll(/((?:\\.|[^\\|])*)\|/gsy)].map(([,t=""])=>Wt(t));function Zo(e){let t=[],n,s=!1;for(let o of e.split(`
`).map(r=>r.trim())){let[,r,a=""]=/^(#{1,6}|[-*]) (.*)/s.exec(o)??[],i=s&&/^[|:\s-]+$/.test(o),d=n;s=!1,!i&&(o===""?n=void 0:o.startsWith("|")?n?.kind==="table"?n.rows.push(Qo(o)):(n={kind:"table",head:Qo(o),rows:[]},s=!0):r?r.startsWith("#")?n={kind:"heading",text:Wt(a)}:n?.kind==="list"?n.items.push(Wt(a)):n={kind:"list",items:[Wt(a)]}:n={kind:"paragraph",text:Wt(o)},n&&n!==d&&t.push(n))}return t}var Je=require("react/jsx-runtime");function Yi({block:e}){switch(e.kind){case"heading":return(0,Je.jsx)("h3",{children:e.text});case"paragraph":return(0,Je.jsx)("p",{className:"sy-text",children:e.text});case"list":return(0,Je.jsx)("ul",{children:[...e.items.entries()].map(([t,n])=>(0,Je.jsx)("li",{className:"sy-text",children:n},t))});case"table":return(0,Je.jsx)(Ye,{head:e.head,rows:e.rows})}}var er=(0,Xo.memo)(({markdown:e})=>{let{t}=u();return(0,Je.jsx)("section",{className:"sy-report sy-stack","aria-label":t("detail.report"),children:[...Zo(e).entries()].map(([n,s])=>(0,Je.jsx)(Yi,{block:s},n))})});var ot=require("react");var j=require("react/jsx-runtime"),Ji=[0,.25,.5,.75];function hs(e,t){let n=!ee(e).error,[,s]=(0,ot.useState)(0),o=(0,ot.useRef)(Date.now());return n&&(o.current=Date.now()),(0,ot.useEffect)(()=>{if(!t)return;let r=setInterval(()=>s(a=>a+1),1e3);return()=>clearInterval(r)},[t]),o.current}var Qi={running:"open",done:"passed",info:"completed"};function Zi(e,{runs:t,gateRuns:n=[]},s){let o=t.map(({startedAt:a,endedAt:i=s,ending:d})=>({startedAt:a,endedAt:i,ending:d??"open",label:Vo(e,d)})),r=n.map(({kind:a,startedAt:i,endedAt:d=s,outcome:c})=>{let[p,l]=Mn({outcome:c}),m=`${e(`step.${a}`)}: ${e(p)}`;return{startedAt:i,endedAt:d,ending:Qi[l]??l,label:m}});return[...o,...r]}var tr=({startedAt:e,endedAt:t})=>(t-e)/1e3;function Xi({parentId:e,task:t,bars:n,span:[s,o]}){let{t:r,language:a}=u(),i=c=>`${100*c/(o-s)}%`,d=c=>({role:"img","aria-label":c,title:c});return(0,j.jsxs)(_t,{parentId:e,task:t,className:"sy-lane",children:[(0,j.jsxs)("span",{className:"sy-status",children:[(0,j.jsx)(k,{name:Ft(t)}),(0,j.jsx)("span",{className:t.owner?"sy-text":"sy-text sy-strong",children:t.id})]}),(0,j.jsxs)("span",{className:"sy-track",children:[[...n.entries()].map(([c,p])=>(0,j.jsx)("span",{className:"sy-bar","data-ending":p.ending,style:{left:i(p.startedAt-s),width:i(p.endedAt-p.startedAt)},...d(`${p.label} \xB7 ${Me(r,tr(p))}`)},c)),[...new Set(t.messagedAt)].map(c=>(0,j.jsx)("span",{className:"sy-mark",style:{left:i(Math.max(0,c-s))},...d(`${r("wrote.steer")} \xB7 ${_(a,c)}`),children:(0,j.jsx)(k,{name:"message"})},c))]}),(0,j.jsx)("span",{className:"sy-dim sy-number",children:Me(r,n.reduce((c,p)=>c+tr(p),0))})]})}var gs=e=>e.runs[0]?.startedAt??0;function nr({parentId:e,view:t}){let{t:n,language:s}=u(),[o,r]=(0,ot.useState)(!1),a=hs(e,t.active.length>0),[i,d]=[rn(t),Re(t)],[c,p]=O((o?d:i).filter(({runs:b})=>b.length>0),50),l=c.toSorted((b,H)=>gs(b)-gs(H)).map(b=>({task:b,bars:Zi(n,b,a)})),m=Math.min(...c.map(gs)),g=l.map(({task:b,bars:H})=>Math.max(...H.map(({endedAt:Y})=>Y),...b.messagedAt??[])),f=Math.max(m+1,...g),N=d.length>i.length&&(0,j.jsx)(Ve,{label:n("timeline.earlier"),isOn:o,onChange:r});return(0,j.jsxs)(y,{title:n("page.timeline"),aside:N,children:[l.length===0?(0,j.jsx)("p",{className:"sy-dim",children:n("timeline.none")}):(0,j.jsxs)("div",{className:"sy-list",children:[(0,j.jsxs)("div",{className:"sy-lane sy-dim","aria-hidden":"true",children:[(0,j.jsx)("span",{}),(0,j.jsx)("span",{className:"sy-axis",children:Ji.map(b=>(0,j.jsx)("span",{children:b?`+${Me(n,b*(f-m)/1e3)}`:_(s,m)},b))})]}),l.map(({task:b,bars:H})=>(0,j.jsx)(Xi,{parentId:e,task:b,bars:H,span:[m,f]},b.id))]}),p]})}var Z=require("react/jsx-runtime");function ea({step:e,stage:t,run:n,round:s,now:o}){let{t:r,language:a}=u(),{startedAt:i=o,endedAt:d=o,idleMs:c=0,outcome:p,cause:l}=t,[m,g]=Mn(t),f=e!=="review"&&Me(r,(d-i-c)/1e3);return(0,Z.jsxs)("li",{children:[(0,Z.jsx)(k,{name:g}),(0,Z.jsxs)("p",{className:"sy-text",children:[r(`step.${e}`),":"," ",r(l&&e==="work"&&p!=="strayed"?`cause.${l}`:m)," ",(0,Z.jsx)("span",{className:"sy-dim",children:[s,_(a,i),f,n?.model].filter(Boolean).join(" \xB7 ")})]}),n?.modelErrors&&(0,Z.jsx)("p",{className:"sy-text sy-bad",children:n.modelErrors.join(`
`)})]})}function ta({message:{at:e,kind:t,text:n,question:s}}){let{t:o,language:r}=u();return(0,Z.jsxs)("li",{children:[(0,Z.jsx)(k,{name:"message"}),(0,Z.jsxs)("p",{children:[o(`wrote.${t}`)," ",(0,Z.jsx)("span",{className:"sy-dim",children:_(r,e)})]}),s&&(0,Z.jsx)("p",{className:"sy-text sy-dim sy-bounded",children:s}),(0,Z.jsx)("blockquote",{className:"sy-text sy-bounded",children:n})]})}function sr({parentId:e,task:t}){let{t:n}=u(),s=hs(e,J(t)),o=[...t.messages.entries()].map(([i,d])=>({at:d.at,entry:(0,Z.jsx)(ta,{message:d},`message ${i}`)})),r=[...t.attempts.flatMap(i=>i.stages).entries()].flatMap(([i,d])=>{let[c,p]=[Mo.find(m=>m===d.kind),d.startedAt];if(!c||p===void 0)return[];let l=c==="work"?t.runs.find(({startedAt:m})=>m===p):void 0;return{at:p,entry:(0,Z.jsx)(ea,{step:c,stage:d,run:l,round:Ut(n,t,d.round),now:s},i)}}),a=[...o,...r].sort((i,d)=>i.at-d.at);return a.length===0?null:(0,Z.jsx)(y,{title:n("detail.timeline"),children:(0,Z.jsx)("ol",{className:"sy-events",children:a.map(({entry:i})=>i)})})}var w=require("react/jsx-runtime"),ys=(...e)=>e.filter(Boolean).join(" \xB7 ");function na({parentId:e,task:t}){let{t:n}=u(),s=l=>l.length>0&&(0,w.jsx)("span",{className:"sy-row",children:l.map(m=>(0,w.jsx)(Ne,{parentId:e,id:m},m))}),o=Fe.map(l=>{let[m,g]=[Xe(t.usage,l),t.budget?.[l]];if(!g&&l!=="seconds"&&t.usage.unmetered)return[`measure.${l}`,l==="cost"?et(n,t.usage):tt(n,t.usage)];if(!g)return[`measure.${l}`,m>0&&ln(n,l,m)];let f=In(l,Xe(t.spent,l),g);return[`unit.${l}`,`${f.used} ${n("usage.of",{...f})}`]}),[r,a]=[Nn(t),is(t)],i=t.runs.at(-1)?.runner,d=t.kind==="try",c=t.coded.inPlaceBecause?n("place.because",{reason:$(n,t.coded.inPlaceBecause)}):r&&n(t.isolated&&t.owner&&!d?"place.shared":`place.${r}`),p=[["field.role",`${t.agent} \xB7 ${n(`access.${t.access}`)}`],["field.runner",i],["field.model",t.model!==i&&t.model],["field.place",c],["field.change",a&&n(`fate.${a}`)],["field.branch",ys(t.branch,t.commit?.slice(0,8))],["field.keptBoth",t.mergedByCode?.join(`
`)],["field.group",s(t.group?[t.group]:[])],["field.item",t.item],["field.after",s(t.after)],[d?"field.tryAt":"field.owner",s(t.owner?[t.owner]:[])],["field.parts",s(t.progress?[]:t.parts)],["field.writes",t.writes?.join(`
`)],["settings.setup",t.setup],...o];return(0,w.jsx)("dl",{className:"sy-facts",children:p.filter(([,l])=>l).map(([l,m])=>(0,w.jsxs)("div",{children:[(0,w.jsx)("dt",{children:n(l)}),(0,w.jsx)("dd",{className:"sy-text",children:m})]},l))})}function or({findings:e}){let{t}=u();return e.length===0?(0,w.jsx)("p",{className:"sy-dim",children:t("detail.noFindings")}):[...e.entries()].map(([n,{kind:s,location:o,issue:r,confidence:a}])=>(0,w.jsxs)("div",{className:"sy-finding",children:[(0,w.jsxs)("p",{className:"sy-text",children:[(0,w.jsx)("span",{className:"sy-tag","data-tag":s,children:t(`finding.${s}`)})," ",(0,w.jsx)("span",{className:"sy-mono",children:o})," ",(0,w.jsx)("span",{className:"sy-dim",children:t(`confidence.${a}`)})]}),(0,w.jsx)("p",{className:"sy-text",children:r})]},n))}function sa({task:e}){let{t}=u();return(0,w.jsxs)(y,{title:t("detail.check"),children:[e.check&&(0,w.jsx)("pre",{className:"sy-code",children:e.check}),(0,w.jsx)(ye,{label:t("detail.projectChecks"),paths:e.projectChecks}),[...e.checks.entries()].map(([n,s])=>(0,w.jsxs)("details",{open:n===e.checks.length-1&&!Cn(e),children:[(0,w.jsxs)("summary",{children:[(0,w.jsxs)("span",{className:"sy-status",children:[(0,w.jsx)(k,{name:s.passed?"done":"failed"}),ys(t(s.passed?"gates.check":"cause.check_failed"),cs(t,s),Ut(t,e,s.round))]})," ",s.command&&(0,w.jsx)("code",{className:"sy-text sy-mono",children:s.command})]}),s.output&&(0,w.jsx)("pre",{className:"sy-code sy-bounded",children:s.output})]},n))]})}function rr({parentId:e,task:t}){let{t:n}=u(),s=t.kind==="deep_review"&&t.verdict?t.result:void 0,o=t.runs.flatMap(i=>i.activity??[]),r=t.status!=="done"&&t.attempts.slice(0,-1).some(({isStanding:i})=>i),a=t.attempts.flatMap(i=>i.report??[]);return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsx)(Ro,{task:t}),(0,w.jsx)(Co,{task:t}),(0,w.jsx)(Yo,{task:t}),t.result&&!t.progress&&(0,w.jsx)(y,{title:n(r?"detail.earlierResult":"detail.result"),aside:(0,w.jsx)(Go,{text:t.result}),children:s?(0,w.jsx)(er,{markdown:s}):(0,w.jsx)(fs,{text:t.result})}),t.progress&&(0,w.jsxs)(y,{title:n("group.tasks"),count:t.progress.size,children:[(0,w.jsx)(Bn,{parentId:e,task:t}),(0,w.jsx)(On,{parentId:e,task:t})]}),o.length>0&&(0,w.jsx)(y,{title:n("detail.activity"),children:(0,w.jsx)("pre",{className:"sy-code sy-bounded",children:o.toReversed().join(`
`)})}),a.length>0&&(0,w.jsxs)("details",{children:[(0,w.jsx)("summary",{children:n("detail.earlierReports")}),(0,w.jsx)(fs,{text:a.join(`

---

`)})]}),(0,w.jsx)(na,{parentId:e,task:t}),(0,w.jsx)(sr,{parentId:e,task:t}),(0,w.jsx)(y,{title:n("detail.brief"),children:(0,w.jsx)("p",{className:"sy-text sy-bounded",children:t.prompt})}),t.access==="write"&&(t.progress?!t.needsApproval:t.runs.length+t.changed.length>0)&&(0,w.jsx)(Jo,{parentId:e,task:t}),!!(t.check||t.projectChecks?.length||t.checks.length)&&(0,w.jsx)(sa,{task:t}),[...t.reviews.entries()].map(([i,{round:d,by:c,verdict:p,findings:l,unseen:m}])=>(0,w.jsxs)(y,{title:ys(n("detail.review"),n(`verdict.${p}`),Ut(n,t,d)),aside:(0,w.jsx)(Ne,{parentId:e,id:c}),children:[(0,w.jsx)(or,{findings:l}),(0,w.jsx)(ye,{label:n("detail.unseen"),paths:m})]},i)),!s&&t.findings&&(0,w.jsx)(y,{title:n("detail.findings"),count:t.findings.length,children:(0,w.jsx)(or,{findings:t.findings})})]})}var dr=require("react");var oa=String.raw`(?:[*_~\x60[]|\]\([^)\s]{0,500}\)|\]){0,6}`,ra=String.raw`[\s>|#]{1,20}(?:[-+*] |\d{1,3}\. )?`,ia=e=>e.trim().match(/\s+|[\p{Script=Latin}\p{N}]+|./gsu)??[];function ws(e){let t=ia(e),n=t.map(o=>o.trim()?o.replace(/[$()*+.?[\\\]^{|}/]/g,"\\$&"):ra),s=o=>!/[*_~`[\]]/.test(t[o]??"");return new RegExp(n.map((o,r)=>(r>0&&s(r-1)&&s(r)?oa:"")+o).join(""),"iu")}var aa=5e3;function ir(e,t){let n=document.createTreeWalker(e,NodeFilter.SHOW_TEXT),s=[],o="";for(let l=n.nextNode();l;l=n.nextNode())s.push({node:l,from:o.length}),o+=l.textContent;let r=t.exec(o);if(!r)return;let[a,i]=[r.index,r.index+r[0].length],[d,c]=[s.findLast(({from:l})=>l<=a),s.findLast(({from:l})=>l<i)];if(!d||!c)return;let p=new Range;return p.setStart(d.node,a-d.from),p.setEnd(c.node,i-c.from),p}function ar(e,t){let n=t.replace(/\]\([^)]*\)|[*~`[\]]/g,""),s=ir(e,ws(t))??(n.trim()?ir(e,ws(n)):void 0),o=s?.startContainer.parentElement;if(!s||!o)return!1;for(let a=o.closest("details");a;a=a.parentElement?.closest("details")??null)a.open=!0;getSelection()?.removeAllRanges(),getSelection()?.addRange(s);let r=o.closest(".sy-bounded");return r&&(r.scrollTop+=s.getBoundingClientRect().top-r.getBoundingClientRect().top-r.clientHeight/2),(r??o).scrollIntoView({block:"center"}),!0}function cr(e,t){(0,dr.useEffect)(()=>{let n=e.current;if(!n||!t||ar(n,t))return;let s=new MutationObserver(()=>ar(n,t)&&s.disconnect());s.observe(n,{childList:!0,subtree:!0});let o=setTimeout(()=>s.disconnect(),aa);return()=>{clearTimeout(o),s.disconnect()}},[e,t])}var C=require("react/jsx-runtime"),da="Try again.",ca=1e3;function la({parentId:e,task:t,onEnded:n}){let{t:s,ctx:o}=u(),{run:r,error:a}=B(),{id:i,childId:d}=t,c=Pn(t),p=yt("cancel",e,i);return(0,C.jsxs)("div",{className:"sy-stack",children:[(0,C.jsxs)("div",{className:"sy-row",children:[d&&!Lo(d)&&(0,C.jsx)(v,{onClick:()=>r(()=>$s(o,e,d)),children:s("action.transcript")}),vo(t)&&(0,C.jsx)(kn,{parentId:e,task:t}),(t.wait?.kind==="branch"||t.wait?.kind==="git")&&(0,C.jsx)(te,{question:s("confirm.land"),onConfirm:()=>r(()=>R({parentId:e,action:"land",id:i}).then(n)),children:s("action.land")}),J(t)&&(0,C.jsx)(te,{question:p,onConfirm:()=>r(()=>R({parentId:e,action:"cancel",id:i}).then(n)),children:s("action.cancel")}),De(t)&&(0,C.jsx)(us,{parentId:e,id:i}),No(t)&&(0,C.jsx)(te,{question:s("confirm.undo"),onConfirm:()=>r(()=>R({parentId:e,action:"undo",id:i}).then(n)),children:s("action.undo")})]}),(0,C.jsx)(x,{error:a}),c&&(0,C.jsx)(ht,{draftKey:`${e} task ${i}`,label:s(`message.${c}`),submit:s(`action.${c}`),whenBlank:c==="retry"||c==="retryFailures"?da:void 0,onSend:l=>R({parentId:e,action:"continue",id:i,prompt:l}).then(t.progress&&n)})]})}function lr({parentId:e,view:t,id:n}){let{t:s}=u(),{value:o,error:r}=Q("task",{parentId:e,id:n},t.updatedAt),a=(0,qt.useRef)(null),i=(0,qt.useRef)(document.activeElement);(0,qt.useEffect)(()=>a.current?.focus({preventScroll:!0}),[]),cr(a,po(e));let d=t.helpRequests.find(({taskId:g})=>g===n),c=o?.stage==="land"&&So(t.active),p=o&&Cn(o),l=o?.kind==="deep_review"||(o?.result?.length??0)>ca,m=()=>{Ae(e,void 0);let g=a.current?.closest(".sy-panel");requestAnimationFrame(()=>{let f=g?.contains(i.current)?i.current:g?.querySelector(`[data-task="${CSS.escape(n)}"]`);f instanceof HTMLElement&&f.focus()})};return(0,C.jsxs)("aside",{ref:a,className:"sy-detail","data-wide":l?"":void 0,"aria-label":s("detail.title",{id:n}),tabIndex:-1,onKeyDown:qe(m),children:[(0,C.jsxs)("header",{className:"sy-detail-head",children:[(0,C.jsxs)("div",{children:[(0,C.jsx)("h2",{className:"sy-text",children:n}),o&&(0,C.jsxs)("p",{className:"sy-row",children:[(0,C.jsx)(vt,{task:o}),(0,C.jsx)("span",{className:"sy-dim",children:Mt(s,o)})]}),(0,C.jsx)(Sn,{steps:o?.steps})]}),(0,C.jsx)(v,{variant:"ghost","aria-label":s("action.close"),onClick:m,children:(0,C.jsx)(k,{name:"close"})})]}),(0,C.jsx)(x,{error:r}),p&&(0,C.jsx)($o,{task:o,check:p}),o?.finalFailure&&(0,C.jsx)(En,{check:o.finalFailure}),o?.coded.reason&&!o.wait&&!p&&(0,C.jsx)(T,{tone:o.status==="failed"?"warning":"info",children:$(s,o.coded.reason)}),c&&(0,C.jsx)(T,{tone:"info",children:s("wait.inPlace",{id:c.id})}),d&&(0,C.jsx)(ms,{parentId:e,view:t,help:d},d.id),o&&(0,C.jsx)(la,{parentId:e,task:o,onEnded:()=>a.current?.focus()}),o&&(0,C.jsx)(rr,{parentId:e,task:o})]})}var Fn=(e,t)=>[...Map.groupBy(t,({kind:n})=>n)].map(([n,s])=>{let o=s.reduce((r,a)=>r+(a.kind==="held"?a.count:1),0);return e(`needs.${n}`,{count:o})});var ne=require("react/jsx-runtime"),bs=({title:e,icon:t,answer:n,children:s})=>(0,ne.jsxs)("section",{className:"sy-answer","aria-label":e,"data-urgent":t==="warning"?"":void 0,children:[(0,ne.jsx)("h3",{className:"sy-dim",children:e}),(0,ne.jsxs)("p",{className:"sy-verdict",children:[(0,ne.jsx)(k,{name:t}),n]}),(0,ne.jsx)("div",{className:"sy-dim sy-text",children:s})]});function pa({view:e}){let{t}=u(),{needsYou:n,failed:s}=Qe(e),o=[...Fn(t,e.needs),...s?[t("glance.failed",{failed:s})]:[]],r=n?t("glance.needs",{count:n}):t(s?"glance.noneBlocks":"glance.nothing");return(0,ne.jsx)(bs,{title:t("glance.needsYou"),icon:o.length>0?"warning":"done",answer:r,children:o.join(" \xB7 ")})}function pr({parentId:e,view:t,onLanded:n}){let{t:s}=u(),{landed:o,broken:r,plans:a}=t.summary,{proven:i=0,unfinished:d=0}=o,c=Object.values(o).reduce((b,H)=>b+H,0),p=[...Ao.flatMap(b=>b!=="proven"&&o[b]?`${s(`proof.${b}`)} ${o[b]}`:[]),...d>0?[`${s("glance.unfinished")} ${d}`]:[]],[l]=a.filter(({finalCheck:b})=>b).sort((b,H)=>H.startedAt-b.startedAt),m=!!l?.finalFailure?.error,g=t.needs.some(({kind:b})=>b==="broken"),f=!!l?.failsOwnCheck&&(m||g),N=f||g||!!o.tests_changed;return(0,ne.jsxs)("div",{className:"sy-glance",children:[(0,ne.jsx)(pa,{view:t}),(0,ne.jsx)(bs,{title:s("glance.tree"),icon:"landing",answer:c>0?s("glance.landed",{count:c}):s("glance.noneLanded"),children:c>0&&(0,ne.jsx)("button",{type:"button",className:"sy-link",onClick:n,children:s("glance.showLanded")})}),(0,ne.jsxs)(bs,{title:s("glance.proof"),icon:N?"warning":c>0&&i===c&&!t.isStale?"done":"info",answer:c>0?s("glance.proven",{proven:i,total:c}):s("glance.noProof"),children:[p.join(" \xB7 "),f&&(0,ne.jsx)("p",{children:s(m?"final.notRun":"final.own")}),r.length>0&&(0,ne.jsxs)("p",{className:"sy-row",children:[s("glance.broken"),r.map(b=>(0,ne.jsx)(Ne,{parentId:e,id:b},b))]})]})]})}function ur({commands:e,dropped:t}){let n=e.filter(s=>!t.some(o=>o.command===s));return ct(n.length>0&&_e("state.found",{commands:n.join("; ")}),...t.map(({command:s,reason:o})=>_e("state.dropped",{command:s,reason:o})))}var ce=require("react/jsx-runtime");function mr({parentId:e,view:t}){let{t:n}=u(),{run:s,error:o}=B(),r=t.needs.find(d=>d.kind==="broken"),a=t.plans.some(({rechecks:d})=>d),i=!a&&(0,ce.jsx)(v,{onClick:()=>s(()=>R({parentId:e,action:"check"})),children:n("action.check")});return(0,ce.jsxs)(ce.Fragment,{children:[a&&(0,ce.jsx)(T,{tone:"info",children:n("tree.checking")}),r&&(0,ce.jsx)(T,{tone:"warning",children:(0,ce.jsxs)("span",{className:"sy-row",children:[n(r.suspects.length>0?"tree.broken":"tree.brokenByHand"),r.suspects.map(d=>(0,ce.jsx)(Ne,{parentId:e,id:d},d)),!t.isStale&&i,(0,ce.jsx)(te,{question:n("confirm.accept"),onConfirm:()=>s(()=>R({parentId:e,action:"accept"})),children:n("action.accept")})]})}),t.isStale&&i&&(0,ce.jsx)(T,{tone:"info",children:(0,ce.jsxs)("span",{className:"sy-row",children:[n("tree.stale"),i]})}),(0,ce.jsx)(x,{error:o}),t.foundTests&&(0,ce.jsx)("p",{className:"sy-dim sy-text",children:$(n,ur(t.foundTests))})]})}var gr=require("react");var E=require("react/jsx-runtime");function ua({parentId:e,measure:t,used:n,limit:s}){let{t:o}=u(),[r,a]=(0,gr.useState)(),{run:i,isBusy:d,error:c}=B(),p=r??String(n>=s?Number((2*n).toPrecision(2)):s),l=At(p),m=typeof l=="number"&&l>0&&l<1/0,g=async()=>{await R({parentId:e,action:"raiseBudget",budget:{[t]:l}}),a(void 0)};return(0,E.jsxs)("form",{className:"sy-stack",onSubmit:f=>{f.preventDefault(),m&&l!==s&&i(g)},children:[(0,E.jsxs)("div",{className:"sy-message",children:[(0,E.jsx)("input",{className:"sy-input",inputMode:"decimal","aria-label":o(`usage.new.${t}`),"aria-invalid":!m,title:o(`usage.new.${t}`),value:p,onChange:f=>a(f.target.value)}),(0,E.jsx)(v,{type:"submit",disabled:!m||l===s||d,children:o(m&&l<s?"action.lower":"action.raise")})]}),!m&&(0,E.jsx)("p",{className:"sy-dim sy-bad",role:"alert",children:o("usage.invalid",{name:o(`usage.new.${t}`)})}),(0,E.jsx)(x,{error:c})]})}function vs({parentId:e,view:t,measure:n}){let{t:s}=u(),[o,r]=[Xe(t.usage,n),t.budget[n]],a=n==="cost"&&t.usage.unpriced,i=a||n!=="seconds"&&t.usage.unmetered,d=r?In(n,o,r):void 0,c=s(d?`unit.${n}`:`measure.${n}`);return(0,E.jsxs)("section",{className:"sy-gauge sy-stack","aria-label":c,children:[(0,E.jsx)("span",{className:"sy-dim",children:c}),(0,E.jsxs)("p",{children:[(0,E.jsx)("span",{className:"sy-figure",children:i?(n==="cost"?et:tt)(s,t.usage):d?.used??ln(s,n,o)})," ",(0,E.jsx)("span",{className:"sy-dim",children:d?s("usage.of",{...d}):s("usage.unlimited")})]}),a&&(0,E.jsx)("p",{className:"sy-dim",children:s("usage.unpriced",{count:It(a)})}),r&&(0,E.jsxs)(E.Fragment,{children:[(0,E.jsx)("progress",{value:o,max:r,"aria-label":c,"data-level":o>=r?"spent":o>=r*Vs?"high":"low"}),(0,E.jsx)(ua,{parentId:e,measure:n,used:o,limit:r})]})]})}var fr=["field.role","field.model","price.input","price.cachedInput","price.output","measure.seconds","measure.cost"];function hr({parentId:e,view:t}){let{t:n}=u(),s=d=>[...[d.input,d.cachedInput,d.output].map(c=>tt(n,d,c)),Me(n,d.seconds),et(n,d)],o=Re(t).filter(d=>lt(d)&&d.usage.seconds>0),[r,a]=O(o.toSorted((d,c)=>Ue(c.usage)-Ue(d.usage)),10),i=t.usageRows.toSorted((d,c)=>Ue(c.usage)-Ue(d.usage)).map(({role:d,model:c,usage:p})=>[d,c||"\u2013",...s(p)]);return(0,E.jsxs)(E.Fragment,{children:[(0,E.jsxs)(y,{title:n("usage.title"),children:[(0,E.jsx)("div",{className:"sy-gauges",children:Fe.map(d=>(0,E.jsx)(vs,{parentId:e,view:t,measure:d},d))}),(0,E.jsx)("p",{className:"sy-dim",children:n("usage.hint")})]}),i.length>0&&(0,E.jsxs)(y,{title:n("usage.byRole"),children:[(0,E.jsx)(Ye,{head:fr.map(d=>n(d)),rows:i,numbersFrom:2})," "]}),r.length>0&&(0,E.jsxs)(y,{title:n("usage.byTask"),children:[(0,E.jsx)(Ye,{head:[n("field.task"),n("field.role"),...fr.slice(2).map(d=>n(d))],rows:r.map(({id:d,agent:c,usage:p})=>[d,c,...s(p)]),numbersFrom:2}),a]})]})}var Te=require("react/jsx-runtime");function yr({parentId:e,view:t,hasGauges:n}){let{t:s}=u(),o=t.active.length+t.queue.length+t.undelivered.length>0,r=t.needs.some(({kind:i})=>i==="budget"),a=Fe.filter(i=>Xe(t.usage,i)>=(t.budget[i]??1/0));return(0,Te.jsxs)("div",{className:"sy-stack",children:[t.paused&&(0,Te.jsx)(T,{tone:t.paused==="user"?"info":"warning",children:s(`paused.${t.paused}`)}),(r||a.length>0)&&(0,Te.jsx)(T,{tone:"warning",children:s(r?"halt.spent":"halt.spentIdle")}),a.length>0&&!n&&(0,Te.jsx)("div",{className:"sy-gauges",children:a.map(i=>(0,Te.jsx)(vs,{parentId:e,view:t,measure:i},i))}),(0,Te.jsx)(mr,{parentId:e,view:t}),o&&t.stopped&&(0,Te.jsx)(T,{tone:"info",children:s("halt.stopped")}),o&&!t.live&&(0,Te.jsx)(T,{tone:"info",children:s("halt.closed")})]})}function wr({limits:e=[]}){let{t,language:n}=u();return e.map(({provider:s,model:o,until:r})=>(0,Te.jsx)(T,{tone:"info",children:t("halt.rateLimit",{provider:s,model:o,time:new Date(r).toLocaleTimeString(n)})},`${s}/${o}`))}var vr=require("react");var le=require("react/jsx-runtime"),ma=25,br=["landed",...ds];function ks({parentId:e,view:t,startsWith:n}){let{t:s}=u(),[o,r]=(0,vr.useState)({text:"",outcome:n,cursors:[]}),{text:a,outcome:i,cursors:d}=o,c=!!a.trim(),{value:p,error:l}=Q("history",{parentId:e,text:a.trim(),limit:ma,before:d.at(-1),...i==="landed"?{only:i}:{outcome:i,only:c?void 0:"top"}},[t.history[0]?.endedAt,t.history.length,t.summary]),m=p?.next,g=(0,le.jsxs)("div",{className:"sy-row",children:[(0,le.jsx)("input",{className:"sy-input",type:"search",maxLength:200,"aria-label":s("history.search"),placeholder:s("history.search"),value:a,onChange:f=>r({outcome:i,text:f.target.value,cursors:[]})}),(0,le.jsxs)("select",{className:"sy-input","aria-label":s("history.outcome"),value:i??"",onChange:({target:f})=>r({text:a,outcome:br.find(N=>N===f.value),cursors:[]}),children:[(0,le.jsx)("option",{value:"",children:s("history.any")}),br.map(f=>(0,le.jsx)("option",{value:f,children:s(f==="landed"?"fate.inTree":`status.${f}`)},f))]})]});return(0,le.jsxs)(y,{title:s("page.history"),aside:g,children:[(0,le.jsx)(x,{error:l}),p?.tasks.length===0&&(0,le.jsx)("p",{className:"sy-dim",children:s(a||i?"history.noMatch":"history.none")}),p&&(0,le.jsx)(jt,{parentId:e,tasks:p.tasks}),(d.length>0||m!==void 0)&&(0,le.jsxs)("div",{className:"sy-row",children:[(0,le.jsx)(v,{repeats:!0,disabled:d.length===0,onClick:()=>r({...o,cursors:d.slice(0,-1)}),children:s("history.newer")}),(0,le.jsx)("span",{className:"sy-dim",children:s("history.page",{page:d.length+1})}),(0,le.jsx)(v,{repeats:!0,disabled:m===void 0,onClick:()=>m&&m!==d.at(-1)&&r({...o,cursors:[...d,m]}),children:s("history.older")})]})]})}var V=require("react/jsx-runtime");function kr({text:e,onDelete:t,children:n}){let{t:s}=u();return(0,V.jsxs)("li",{className:"sy-entry",children:[(0,V.jsxs)("div",{children:[(0,V.jsx)("p",{className:"sy-text",children:e}),(0,V.jsx)("p",{className:"sy-dim",children:n})]}),(0,V.jsx)(te,{variant:"ghost",question:s("confirm.delete"),onConfirm:t,children:s("action.delete")})]})}function xr({parentId:e,view:t}){let{t:n,language:s}=u(),{run:o,error:r}=B(),[a,i]=O(t.notes.toReversed(),20);return(0,V.jsxs)(y,{title:n("notes.title"),count:t.notes.length,children:[(0,V.jsx)("p",{className:"sy-dim",children:n("notes.hint")}),(0,V.jsx)(x,{error:r}),(0,V.jsx)("ul",{className:"sy-list",children:a.map(({id:d,at:c,from:p="Sisyphus",to:l,text:m,state:g})=>(0,V.jsxs)(kr,{text:m,onDelete:()=>o(()=>R({parentId:e,action:"deleteNote",id:d})),children:[p," \u2192 ",l??n("notes.everyone")," \xB7 ",_(s,c)," ",g&&(0,V.jsx)("span",{className:"sy-tag","data-tag":g,children:n(`mention.${g}`)})]},d))}),i]})}function Nr({parentId:e,revision:t}){let{t:n,language:s}=u(),{run:o,error:r}=B(),{value:a,error:i}=Q("lessons",{parentId:e},t),[d,c]=O(a?.lessons??[],20),p=a&&(0,V.jsx)(Ve,{label:n("lessons.use"),isOn:a.enabled,onChange:l=>o(()=>R({parentId:e,action:"switchLessons",enabled:l}))});return(0,V.jsxs)(y,{title:n("lessons.title"),count:a?.lessons.length,aside:p,children:[(0,V.jsx)("p",{className:"sy-dim",children:n(a?.enabled===!1?"lessons.off":"lessons.hint")}),(0,V.jsx)(x,{error:r??i}),(0,V.jsx)("ul",{className:"sy-list",children:d.map(({id:l,at:m,layer:g,text:f,times:N})=>(0,V.jsxs)(kr,{text:f,onDelete:()=>o(()=>R({parentId:e,action:"deleteLesson",id:l})),children:[n(`lessons.${g}`)," \xB7 ",_(s,m),N>1&&` \xB7 ${n("lessons.times",{times:N})}`]},l))}),c]})}var se=require("react/jsx-runtime");function fa({parentId:e,view:t,isCurrent:n,onOpen:s}){let{t:o,language:r}=u(),a=Et(e,({displayTitle:m})=>m),{usage:i,workspace:d,updatedAt:c,needs:p}=t,l=Qe(t);return(0,se.jsx)("li",{children:(0,se.jsxs)("button",{type:"button",className:"sy-entry sy-session","aria-current":n,onClick:s,children:[(0,se.jsxs)("span",{className:"sy-session-name",children:[(0,se.jsx)("span",{className:"sy-line sy-strong",children:a??e}),p.length>0&&(0,se.jsx)("span",{className:"sy-text",children:Fn(o,p).join(" \xB7 ")}),(0,se.jsx)("span",{className:"sy-line sy-dim",children:[d?.split(/[\\/]/).at(-1),o("usage.tokens",{count:tt(o,i)}),i.cost>0&&o("usage.cost",{amount:et(o,i)}),_(r,c)].filter(Boolean).join(" \xB7 ")})]}),(0,se.jsxs)("span",{className:"sy-row",children:[(0,se.jsx)(cn,{counts:l,isPaused:!!t.paused}),!Object.values(l).some(Boolean)&&(0,se.jsx)("span",{className:"sy-dim",children:o("sessions.idle")})]})]})})}function Sr({currentId:e,onCurrent:t}){let{t:n,ctx:s}=u(),{parents:o}=ee(),{run:r,error:a}=B(),i=Object.entries(o??{}).map(([d,c])=>{let{needsYou:p,failed:l}=Qe(c),m=p>0?3:on(c)?2:+(l>0);return{id:d,view:c,rank:m,recency:m>1?0:c.updatedAt}}).sort((d,c)=>c.rank-d.rank||c.recency-d.recency||d.id.localeCompare(c.id));return(0,se.jsxs)(y,{title:n("page.sessions"),count:o&&i.length,children:[(0,se.jsx)(x,{error:a}),o&&i.length===0&&(0,se.jsx)("p",{className:"sy-dim",children:n("empty.how")}),(0,se.jsx)("ul",{className:"sy-list",children:i.map(({id:d,view:c})=>(0,se.jsx)(fa,{parentId:d,view:c,isCurrent:d===e,onOpen:d===e?t:()=>r(()=>Fs(s,d))},d))})]})}var $r=require("react");var ve=require("react");var Tr={before:5,after:7},Pr=/[\p{L}\p{N}]/u;function ga(e,t){let n=e.findIndex((s,o)=>s!==t[o]);return n<0?e.length:n}function ha(e,t){let n=Math.min(t,e.length-1),[s,o]=[n,n+1];for(;n-s<Tr.before&&Pr.test(e[s-1]??"");)s-=1;for(;o-n<Tr.after&&Pr.test(e[o]??"");)o+=1;return Array.from({length:o-s},(r,a)=>s+a)}var Cr=(e,t)=>e!==t&&t.startsWith(e.slice(0,12)),Rr=(e,t)=>e.length>14&&t.some(n=>Cr(e,n));function Er(e,t){let n=[...e];if(!Rr(e,t))return e;let s=new Set(t.filter(o=>o!==e&&(Cr(e,o)||Rr(o,t))).flatMap(o=>ha(n,ga(n,[...o]))));return n.map((o,r)=>s.has(r)?o:"\u2026").join("").replace(/…+/g,"\u2026")}function ya(e,t){let n=new Map,s=o=>{let r=n.get(o);if(r!==void 0)return r;n.set(o,0);let a=t.filter(({to:d})=>d===o).map(({from:d})=>s(d)),i=Math.max(-1,...a)+1;return n.set(o,i),i};for(let o of e.toSorted((r,a)=>s(a)-s(r))){let r=t.filter(({from:i})=>i===o).map(({to:i})=>s(i)),a=r.length>t.filter(({to:i})=>i===o).length;n.set(o,Math.max(s(o),a?Math.min(...r)-1:0))}return n}var wa=e=>e.reduce((t,{middle:n})=>t+n,0)/e.length;function $n(e,t=()=>0){let n=0;for(let s of e)s.middle=Math.max(n+s.height/2,t(s)),n=s.middle+s.height/2+12}function Br(e,t){let n=s=>s[t].length>0?wa(s[t]):s.middle;for(let s of e)$n(s.sort((o,r)=>n(o)-n(r)))}function Or(e,t,n){let s=[],o=(c,p)=>{let l={column:c,height:p,before:[],after:[],middle:0};for(;s.length<=c;)s.push([]);return s[c]?.push(l),l},r=ya(e,t),a=new Map(e.map(c=>[c,o(r.get(c)??0,n)])),i=new Map;for(let c of t){let[p,l]=[a.get(c.from),a.get(c.to)];if(!p||!l)continue;let m=[p];for(let g=p.column+1;g<l.column;g+=1)m.push(o(g,0));m.push(l),m.reduce((g,f)=>(g.after.push(f),f.before.push(g),f)),i.set(c,m)}for(let c of s)$n(c);for(let c=0;c<4;c+=1)Br(s.toReversed(),"after"),Br(s,"before");let d=c=>c.length>0?Math.min(...c.map(({middle:p})=>p)):0;for(let c of s.toReversed())$n(c,({after:p})=>d(p));for(let c of s)$n(c,({before:p,middle:l})=>p.length>0?d(p):l);return{boxes:a,routes:i}}var Pe={width:156,height:48},ba=28,Vt=40;function Ir(e){let t=e.filter(({endedAt:c})=>!c),n=t.slice(0,Vt/2),s=new Set(n.flatMap(({after:c})=>c)),o=e.filter(De).slice(0,Vt/4),r=e.filter(({id:c})=>s.has(c)),a=e.length>Vt&&t.length>0,i=e.filter(({endedAt:c})=>c).slice(0,a?Vt/4:void 0);return[...new Set([...o,...n,...r,...t,...i])].slice(0,Vt).sort((c,p)=>c.createdAt-p.createdAt||c.id.localeCompare(p.id,"en",{numeric:!0}))}function va(e){let t=new Map(e.map(n=>[n.id,n]));return e.flatMap(({id:n,after:s,owner:o})=>{let r=new Set(s.flatMap(i=>t.get(i)?.after??[]));for(let i of r)for(let d of t.get(i)?.after??[])r.add(d);let a=s.filter(i=>!r.has(i)).map(i=>({from:i,to:n,isPart:!1}));return o&&a.push({from:o,to:n,isPart:!0}),a.filter(({from:i})=>t.has(i))})}function ka(e){return e.map(({x:t,y:n},s)=>{let o=e[s-1];if(!o)return`M${t} ${n}`;let r=(o.x+t)/2;return`C${r} ${o.y} ${r} ${n} ${t} ${n}`}).join("")}function xa(e,t){let{boxes:n,routes:s}=Or(e,t,Pe.height),o=({column:i})=>i*(Pe.width+ba),r=i=>[0,Pe.width].map(d=>({x:o(i)+d,y:i.middle})),a=[...n.values(),...[...s.values()].flat()];return{width:Math.max(...a.map(o))+Pe.width,height:Math.max(...a.map(({middle:i,height:d})=>i+Math.max(d/2,2))),nodes:[...n].map(([i,d])=>({id:i,x:o(d),y:d.middle-Pe.height/2})),edges:[...s].map(([i,d])=>({...i,path:ka(d.flatMap(r).slice(1,-1))}))}}function Mr(e){let t=va(e),n=new Set(e.map(({id:o})=>o)),s=[];for(let o of n){let r=new Set([o]);for(let i of r){n.delete(i);for(let{from:d,to:c}of t)(d===i||c===i)&&r.add(d).add(c)}let a=e.map(({id:i})=>i).filter(i=>r.has(i));s.push(xa(a,t.filter(({to:i})=>r.has(i))))}return s.sort((o,r)=>r.nodes.length-o.nodes.length)}var pe=require("react/jsx-runtime"),Ar=({id:e,item:t})=>t??e.slice(Math.max(0,e.lastIndexOf("#"))),Na=(0,ve.memo)(({parentId:e,task:t,name:n,x:s,y:o})=>{let{t:r}=u(),a=r(`status.${mt(t)}`),{progress:i}=t,d=t.kind==="try"?r("kind.try"):t.agent;return(0,pe.jsxs)(_t,{parentId:e,task:t,className:"sy-node",style:{left:s,top:o,...Pe},title:`${t.id} \xB7 ${Gs(r,t)}
${t.prompt}`,children:[(0,pe.jsx)(k,{name:Ft(t)}),(0,pe.jsx)("span",{className:"sy-line sy-strong",children:n}),i?(0,pe.jsxs)("span",{className:i.failed>0?"sy-line sy-dim sy-bad":"sy-line sy-dim",children:[i.done,"/",i.size," \xB7"," ",i.failed>0?r("group.failed",{count:i.failed}):a]}):(0,pe.jsxs)("span",{className:"sy-line sy-dim",children:[t.verdict?r(`verdict.${t.verdict}`):a," \xB7"," ",t.kind==="deep_review"?r("tool.deep_review"):t.proof?r(`proof.${t.proof}`):d]})]})});function Hr({parentId:e,tasks:t,unfolded:n,onToggle:s}){let{t:o}=u(),r=JSON.stringify(t.map(({id:m,after:g,owner:f})=>({id:m,after:g,owner:f}))),a=(0,ve.useMemo)(()=>Mr(JSON.parse(r)),[r]),i=new Map(t.map(m=>[m.id,m])),d=t.map(Ar),c=(0,ve.useMemo)(()=>new Map(d.map(m=>[m,Er(m,d)])),[d.join()]),p=(0,ve.useRef)(null);(0,ve.useEffect)(()=>{let m=p.current,g=m?.querySelector("[data-status=running], [data-status=waiting]");if(!m||!g)return;let[f,N]=[m.getBoundingClientRect(),g.getBoundingClientRect()];N.right>f.right&&(m.scrollLeft=N.left-f.left-Pe.width/2),N.bottom>f.bottom&&(m.scrollTop=N.top-f.top-Pe.height)},[]);let l=wn(e);return(0,ve.useEffect)(()=>{let m=p.current,g=l&&m?.querySelector("[aria-current=true]");if(!m||!g)return;let f=g.getBoundingClientRect().right-m.getBoundingClientRect().right;f>0&&(m.scrollLeft+=f+Pe.width/4)},[l]),(0,pe.jsx)("div",{ref:p,className:"sy-graph",children:a.map(({width:m,height:g,nodes:f,edges:N})=>(0,pe.jsxs)("div",{className:"sy-island",style:{width:m,height:g},children:[(0,pe.jsx)("svg",{width:m,height:g,"aria-hidden":"true",children:N.map(({from:b,to:H,isPart:Y,path:re})=>(0,pe.jsx)("path",{className:"sy-edge",d:re,"data-kind":Y?"part":i.get(b)?.status},`${b} ${H}`))}),f.map(({id:b,x:H,y:Y})=>{let re=i.get(b);return re&&(0,pe.jsxs)(ve.Fragment,{children:[(0,pe.jsx)(Na,{parentId:e,task:re,name:c.get(Ar(re))??b,x:H,y:Y}),re.progress&&(0,pe.jsx)("button",{type:"button",className:"sy-unfold sy-node-unfold",style:{left:H+Pe.width,top:Y},"aria-label":o("group.draw",{id:b}),"aria-expanded":n.has(b),onClick:()=>s(b),children:(0,pe.jsx)(k,{name:"open"})})]},b)})]},f[0]?.id))})}var Lr=require("react");var ke=require("react/jsx-runtime");function Fr({view:e}){let{t,language:n}=u(),[s,o]=O(e.undelivered,5),[r,a]=(0,Lr.useState)(!1);return s.length===0?null:(0,ke.jsx)(y,{title:t("undelivered.title"),count:e.undelivered.length,children:(0,ke.jsxs)("details",{onToggle:({currentTarget:i})=>a(i.open),children:[(0,ke.jsx)("summary",{className:"sy-dim",children:t("undelivered.hint")}),r&&(0,ke.jsxs)(ke.Fragment,{children:[(0,ke.jsx)("ul",{className:"sy-list",children:s.map(({id:i,at:d,text:c})=>(0,ke.jsxs)("li",{className:"sy-entry",children:[(0,ke.jsx)("span",{className:"sy-line sy-mono",title:c,children:c}),(0,ke.jsx)("span",{className:"sy-dim",children:_(n,d)})]},i))}),o]})]})})}var M=require("react/jsx-runtime"),Sa=["active","queue","finished"],Ta=e=>e.status==="queued"?"queue":J(e)?"active":"finished";function Pa({parentId:e,view:t,tasks:n,label:s}){let[o,r]=O(n,10);if(n.length===0)return null;let a=[...t.active,...t.queue].filter(({owner:i})=>i);return(0,M.jsxs)(M.Fragment,{children:[(0,M.jsx)(jt,{parentId:e,label:s,tasks:o,parts:a}),r]})}function Ra({plan:e}){let{t}=u();if(e.isInFinalCheck)return(0,M.jsx)(T,{tone:"info",children:t("plan.finalCheck")});if(!e.finalCheck)return null;if(e.finalCheck==="passed")return(0,M.jsx)("p",{className:"sy-dim",children:t("final.passed")});let n=e.failsOwnCheck?"own":e.finalCheck;return(0,M.jsxs)(M.Fragment,{children:[(0,M.jsx)(T,{tone:"warning",children:t(`final.${e.finalFailure?.error?"notRun":n}`)}),e.finalFailure&&(0,M.jsx)(En,{check:e.finalFailure})]})}function Ca({plan:e,tasks:t,...n}){let{t:s,language:o}=u(),r=Object.groupBy(t,Ta),a=e?.startedAt??Math.min(...t.map(({createdAt:d})=>d)),i=e?e.open+e.done+e.failed+e.cancelled:0;return(0,M.jsxs)(y,{title:s("plan.title",{time:_(o,a)}),aside:e&&(0,M.jsx)("span",{className:"sy-dim",children:Zn(s,{...e,size:i})}),children:[e&&(0,M.jsx)(Ra,{plan:e}),Sa.map(d=>(0,M.jsx)(Pa,{...n,label:s(`plan.${d}`),tasks:r[d]??[]},d))]})}function Ea({parentId:e,tasks:t}){let{t:n}=u(),[s,o]=(0,$r.useState)(new Set),r=c=>{let p=new Set(s);p.delete(c)||p.add(c),o(p)},a=Ss(t,s),i=Ir(a);if(i.length===0)return null;let d=i.length<a.length&&(0,M.jsx)("span",{className:"sy-dim",children:n("plan.part",{count:i.length})});return(0,M.jsx)(y,{title:n("plan.graph"),aside:d,children:(0,M.jsx)(Hr,{parentId:e,tasks:i,unfolded:s,onToggle:r})})}function _r({parentId:e,view:t}){let n=rn(t),s=Map.groupBy(n.filter(a=>lt(a)&&!De(a)),({plan:a=""})=>a),[o,r]=O([...s],10);return(0,M.jsxs)(M.Fragment,{children:[(0,M.jsx)(Uo,{parentId:e,view:t}),(0,M.jsx)(Ea,{parentId:e,tasks:n}),o.map(([a,i])=>(0,M.jsx)(Ca,{parentId:e,view:t,plan:t.summary.plans.find(d=>d.id===a),tasks:i},a)),r,(0,M.jsx)(Fr,{view:t})]})}var S=require("react/jsx-runtime"),Ba=["plan","timeline","history","usage","notes","sessions"];function Oa(){let{t:e}=u();return(0,S.jsxs)("div",{className:"sy-empty",children:[(0,S.jsx)(k,{name:"plan"}),(0,S.jsx)("h3",{children:e("empty.title")}),(0,S.jsx)("p",{children:e("empty.how")})]})}function Ia({parentId:e,view:t,run:n}){let{t:s}=u(),o=Vn(t),r=t.paused?"resume":"pause";return(0,S.jsxs)(S.Fragment,{children:[(o>0||t.paused)&&(0,S.jsx)(v,{onClick:()=>n(()=>R({parentId:e,action:r})),children:s(`action.${r}`)}),o>0&&(0,S.jsx)(te,{question:s("confirm.cancelAll",{count:o}),onConfirm:()=>n(()=>R({parentId:e,action:"stop"})),children:s("action.cancelAll")})]})}var Ma={plan:_r,timeline:nr,history:ks,landed:e=>(0,S.jsx)(ks,{...e,startsWith:"landed"}),usage:hr,notes:xr};function Aa({parentId:e}){let{t}=u(),[n,s]=(0,St.useState)("plan"),{parents:o,codedWarnings:r,rateLimits:a,seq:i,error:d}=ee(e),c=B(),p=wn(e),l=o?.[e],[m,g]=(0,St.useState)(!1),f=(0,St.useRef)(null),N=(0,St.useRef)(null),b=()=>{g(!1),f.current?.querySelector("[aria-expanded]")?.focus()},H=()=>{s("landed"),N.current?.focus({preventScroll:!0})},Y=l&&Re(l).length===0,re=n==="sessions"?void 0:Ma[n];return(0,S.jsxs)("section",{className:"sy sy-panel","aria-label":t("tab"),"data-conversation-composer-overlay":"","data-stale":d?"":void 0,children:[(0,S.jsxs)("div",{className:"sy-toolbar",children:[(0,S.jsx)("nav",{className:"sy-pages","aria-label":t("tab"),children:Ba.map(fe=>(0,S.jsx)("button",{type:"button","aria-current":fe===(n==="landed"?"history":n),onClick:()=>{s(fe),Ae(e,void 0)},children:t(`page.${fe}`)},fe))}),(0,S.jsxs)("div",{ref:f,className:"sy-row",children:[l&&(0,S.jsx)(Ia,{parentId:e,view:l,run:c.run}),l&&(m||Ps(l))&&(0,S.jsx)(v,{"aria-expanded":m,onClick:()=>g(!m),children:t("branch.title")})]})]}),m&&(0,S.jsx)(Oo,{parentId:e,onClose:b}),!!(d??c.error)&&(0,S.jsx)("div",{className:"sy-alerts",children:(0,S.jsx)(x,{error:d??c.error})}),(0,S.jsxs)("div",{className:"sy-body",children:[(0,S.jsxs)("div",{ref:N,className:"sy-main",tabIndex:-1,children:[r?.map(fe=>$(t,fe)).map(fe=>(0,S.jsx)(T,{tone:"warning",children:fe},fe)),l&&n==="plan"&&!Y&&(0,S.jsx)(pr,{parentId:e,view:l,onLanded:H}),(0,S.jsx)(wr,{limits:a}),l&&(0,S.jsx)(qo,{parentId:e,view:l}),l&&(0,S.jsx)(Bo,{parentId:e,view:l}),l&&(0,S.jsx)(yr,{parentId:e,view:l,hasGauges:n==="usage"}),!re&&(0,S.jsx)(Sr,{currentId:e,onCurrent:()=>s("plan")}),re&&l&&(0,S.jsx)(re,{parentId:e,view:l}),re&&o&&(l?n==="plan"&&Y:n!=="notes")&&(0,S.jsx)(Oa,{}),n==="notes"&&(0,S.jsx)(Nr,{parentId:e,revision:i})]}),l&&p&&(0,S.jsx)(lr,{parentId:e,view:l,id:p},p)]})]})}function Dr({sessionId:e}){let t=pt(e);return(0,S.jsx)(Aa,{parentId:t},t)}var at=require("react");function Ha(e,t){let[n="",s="",o=""]=t,r=a=>Object.hasOwn(hn,a)?e(a):t.join(".");switch(n){case"budget":case"taskBudget":return`${e(`settings.${n}`)}: ${r(`unit.${s}`)}`;case"prices":return`${s}: ${r(`price.${o}`)}`;case"providerSlots":return e("settings.providerSlots",{provider:s});case"roles":return s;case"reviewModels":return r(`settings.${s}`);default:return r(`settings.${n}`)}}var jr=(e,t)=>[e("issue.title"),...t.map(({path:n,rule:s,limit:o=0})=>e(`issue.${s}`,{name:Ha(e,n),limit:o.toLocaleString("en")}))].join(" ");var Be=require("react");var Tt=require("react");var me=require("react/jsx-runtime");function Kt({form:e,path:t,label:n,blank:s=""}){let[o,r]=(0,Tt.useState)(String(e.own(t)??"")),a=t[0]==="prices";return(0,me.jsx)("input",{className:"sy-input",inputMode:"decimal","aria-label":n,"aria-invalid":typeof At(o,a)=="string"||e.isRefused(t),placeholder:String(e.usual(t)??s),value:o,onChange:({target:i})=>{r(i.value),e.edit([t,At(i.value,a)])}})}function zt({form:e,path:t,label:n}){let[s,o]=(0,Tt.useState)(String(e.own(t)??""));return(0,me.jsx)("textarea",{className:"sy-input sy-mono",rows:1,spellCheck:!1,"aria-label":n,"aria-invalid":e.isRefused(t),placeholder:String(e.usual(t)??""),value:s,onChange:({target:r})=>{o(r.value),e.edit([t,r.value.trim()||void 0,{was:e.own(t)}])}})}var _n=e=>Array.isArray(e)&&e.length===0;function Gt({form:e,path:t,label:n}){let s=["tests","reports","protected"].includes(t.join()),o=c=>Array.isArray(c)?s?Lt(c):go(c):"",[r,a]=(0,Tt.useState)(o(e.own(t)??e.usual(t))),i=e.own(t),d=(0,Tt.useRef)(void 0);return o(i)||(d.current=i),(0,me.jsx)("textarea",{className:"sy-input sy-mono",rows:3,spellCheck:!1,"aria-label":n,"aria-invalid":e.isRefused(t),placeholder:_n(i)?"":o(e.usual(t)),value:r,onChange:({target:c})=>{a(c.value),e.edit([t,(s?Ht:ho)(c.value)??d.current,{was:i}])}})}function Dn({form:e,label:t}){let{t:n}=u(),s=["checks"],o=e.own(s),r=_n(o??e.usual(s));return(0,me.jsxs)(me.Fragment,{children:[(0,me.jsx)(Gt,{form:e,path:s,label:t}),(r||(o??e.usual(s))===void 0)&&(0,me.jsx)(Ve,{label:n("settings.findTests"),isOn:!r,onChange:a=>e.edit([s,a?void 0:[],{was:o}])})]})}var oe=({label:e,hint:t,children:n})=>(0,me.jsxs)("div",{className:"sy-field",children:[(0,me.jsxs)("div",{className:"sy-field-name",children:[(0,me.jsx)("p",{children:e}),t&&(0,me.jsx)("p",{className:"sy-dim sy-text",children:t})]}),n]});var Pt="",rt="dsh-sisyphus.unsaved-edits";function La(){try{let e=JSON.parse(sessionStorage.getItem(rt)??"{}"),t=([n,s,o])=>o?[n,s??void 0,o]:[n,s??void 0];return Object.fromEntries(Object.entries(e).map(([n,s])=>[n,s.map(t)]))}catch{return{}}}var Yt=new ge;Yt.set(rt,La());var Jt=e=>Yt.get(rt)?.[e]??[],Qt=()=>Object.keys(xe(Yt,rt)??{}).filter(e=>e!==Pt);function it(e,t){let{[e]:n,...s}=Yt.get(rt)??{},o=t.length>0?{...s,[e]:t}:s;Yt.set(rt,o);try{sessionStorage.setItem(rt,JSON.stringify(o))}catch{}}var I=require("react/jsx-runtime");function Fa(){let{list:e}=u().ctx.sessions,{byId:t}=(0,Be.useSyncExternalStore)(s=>e.subscribe(s),()=>e.getSnapshot()),n=Object.values(t).flatMap(s=>s?.cwd&&!s.origin?s:[]);return[...new Set(n.sort((s,o)=>(o.updatedAt??0)-(s.updatedAt??0)).flatMap(({cwd:s})=>s??[]))]}function $a({workspace:e,loaded:t}){let{t:n}=u(),[s,o]=(0,Be.useState)(t),[r,a]=(0,Be.useState)(()=>Ge(t.settings,Jt(e)));(0,Be.useEffect)(()=>it(e,r),[e,r]);let[i,d]=(0,Be.useState)(0),[c,p]=(0,Be.useState)(!1),{run:l,isBusy:m,error:g}=B(),f={models:[],own:be=>He(ze(s.settings,r),be),usual:()=>{},isRefused:()=>!1,edit:(...be)=>a(Ge(s.settings,[...r,...be]))},N=(be,P)=>{it(e,[]),a([]),o(be),d(i+1),p(P)},b=async()=>{let{settings:be}=await ue("loadProject",{workspace:e}),P=bn(be,r);if(P)throw new Error(n("settings.clash",{name:P}));let U=ze(be,Ge(be,r));N(await ue("saveProject",{workspace:e,settings:U}),!0)},H=async()=>N(await ue("loadProject",{workspace:e}),!1),Y=r.length>0,re=s.found.length>0?n("project.found",{commands:s.found.join("; ")}):n("project.noneFound"),fe=_n(f.own(["checks"]));return(0,I.jsxs)(I.Fragment,{children:[(0,I.jsx)("p",{className:"sy-dim sy-text",children:n("project.hint",{path:s.path})}),(0,I.jsxs)("fieldset",{disabled:m,children:[(0,I.jsx)(oe,{label:n("project.checks"),hint:fe?n("project.off"):re,children:(0,I.jsx)(Dn,{form:f,label:n("project.checks")})}),(0,I.jsx)(oe,{label:n("project.protected"),hint:n("settings.protectedHint"),children:(0,I.jsx)(Gt,{form:f,path:["protected"],label:n("project.protected")})}),(0,I.jsx)(oe,{label:n("project.setup"),hint:n("settings.setupHint"),children:(0,I.jsx)(zt,{form:f,path:["setup"],label:n("project.setup")})})]},i),(0,I.jsx)(x,{error:g}),(0,I.jsxs)("div",{className:"sy-row",children:[(0,I.jsx)(v,{disabled:!Y||m,onClick:()=>l(b),children:n("project.save")}),Y&&(0,I.jsx)(v,{onClick:()=>l(H),children:n("project.discard")}),(Y||c)&&(0,I.jsx)("span",{className:"sy-dim",role:"status",children:n(Y?"project.unsaved":"project.saved")})]})]})}function _a({workspace:e}){let{value:t,error:n}=Q("loadProject",{workspace:e}),{t:s}=u(),o=Qt().includes(e);return t?(0,I.jsx)($a,{workspace:e,loaded:t}):(0,I.jsxs)(I.Fragment,{children:[(0,I.jsx)(x,{error:n}),!!n&&o&&(0,I.jsx)(v,{onClick:()=>it(e,[]),children:s("project.discard")})]})}function Ur(){let{t:e}=u(),t=Us(),n=[...new Set([...Fa(),...Qt()])],[s,o]=(0,Be.useState)(t??n[0]),r=s??t??n[0];if(!r)return null;let a=(0,I.jsx)("select",{className:"sy-input","aria-label":e("project.choose"),value:r,onChange:({target:i})=>o(i.value),children:[...new Set([...n,r])].map(i=>(0,I.jsx)("option",{children:i},i))});return(0,I.jsx)(y,{title:e("project.title"),aside:a,children:(0,I.jsx)(_a,{workspace:r},r)})}var Vr=require("react");var G=require("react/jsx-runtime"),xs=(e,{provider:t,model:n})=>e.model===n&&(t??e.provider)===e.provider;function jn({models:e,label:t,blank:n,value:s={},onChange:o}){let r=e.findIndex(a=>xs(a,s));return(0,G.jsxs)("select",{className:"sy-input","aria-label":t,value:s.model?r:"blank",onChange:({target:a})=>o(e[Number(a.value)]),children:[(0,G.jsx)("option",{value:"blank",children:n}),s.model&&r<0&&(0,G.jsx)("option",{value:r,children:s.model}),[...Map.groupBy(e,({provider:a})=>a)].map(([a,i])=>(0,G.jsx)("optgroup",{label:a,children:i.map(d=>(0,G.jsx)("option",{value:e.indexOf(d),children:d.model},d.model))},a))]})}function Zt({form:e,path:t,name:n,blank:s,fromFile:o}){let{t:r}=u(),a=e.own(t)??{},i={...o,...e.usual(t)??{}},d=f=>e.edit(...Object.entries(f).map(([N,b])=>[[...t,N],b])),c=e.models.find(f=>xs(f,a.model?a:i)),p=new Set((c?[c]:e.models).flatMap(f=>f.efforts));a.reasoningEffort&&p.add(a.reasoningEffort);let l=a.fallbacks??i.fallbacks??[],m=f=>d({fallbacks:f.length>0||i.fallbacks?f:void 0}),g=a.runner??i.runner;return g?.some(f=>f!=="host")?(0,G.jsx)("p",{className:"sy-text",children:[`${r("field.runner")}: ${g.join(", ")}`,a.model??i.model].filter(Boolean).join(" \xB7 ")}):(0,G.jsxs)("div",{className:"sy-binding",children:[(0,G.jsx)(jn,{models:e.models,label:`${n}: ${r("field.model")}`,blank:i.model?r("settings.default",{value:i.model}):s,value:a,onChange:f=>d({provider:f?.provider,model:f?.model,reasoningEffort:f?.efforts.find(N=>N===a.reasoningEffort)})}),(0,G.jsxs)("select",{className:"sy-input","aria-label":`${n}: ${r("settings.effort")}`,value:a.reasoningEffort??"",onChange:({target:f})=>d({reasoningEffort:f.value||void 0}),children:[(0,G.jsx)("option",{value:"",children:i.reasoningEffort?r("settings.default",{value:i.reasoningEffort}):r("settings.usualEffort")}),[...p].map(f=>(0,G.jsx)("option",{children:f},f))]}),(0,G.jsx)(jn,{models:e.models.filter(f=>f!==c&&!l.some(N=>xs(f,N))),label:`${n}: ${r("settings.addFallback")}`,blank:r("settings.addFallback"),onChange:f=>f&&m([...l,{provider:f.provider,model:f.model}])}),l.length>0&&(0,G.jsxs)("div",{className:"sy-row sy-fallbacks",children:[(0,G.jsx)("span",{className:"sy-dim",children:r("settings.fallbacks")}),[...l.entries()].map(([f,{model:N}])=>(0,G.jsxs)("button",{type:"button",className:"sy-tag","aria-label":`${n}: ${r("settings.remove",{name:N})}`,onClick:()=>m(l.toSpliced(f,1)),children:[N,(0,G.jsx)(k,{name:"close"})]},f))]})]})}var Xt=require("react/jsx-runtime");function Wr({form:e,name:t,fromFile:n}){let{t:s}=u(),o=["roles",t,"escalate"],r=e.own([...o,"model"])??e.usual([...o,"model"])??n?.model;return(0,Xt.jsxs)("details",{className:"sy-escalation","data-role":t,children:[(0,Xt.jsx)("summary",{className:"sy-dim",children:s("settings.escalate",{model:String(r??s("settings.sameModel"))})}),(0,Xt.jsx)(Zt,{form:e,path:o,name:s("settings.lastRound",{name:t}),blank:s("settings.sameModel"),fromFile:n})]})}var h=require("react/jsx-runtime"),Da=["slots","maxChildren","stallSeconds","checkSeconds","maxRework","maxDispatches","retentionDays"],qr=["input","cachedInput","output"],ja=["apelles","explore","hephaestus","hermes","librarian","looker","oracle","prometheus"],Ua=e=>ja.some(t=>t===e);function Wa({form:e,view:t}){let{t:n}=u();return(0,h.jsxs)(y,{title:n("settings.roles"),children:[(0,h.jsx)("p",{className:"sy-dim sy-text",children:n("settings.rolesHint",{directory:t.rolesDirectory})}),(0,h.jsx)("div",{children:t.roles.map(({name:s,description:o,access:r,custom:a,binding:i})=>(0,h.jsxs)(oe,{hint:!a&&Ua(s)?n(`role.${s}`):o,label:(0,h.jsxs)(h.Fragment,{children:[s," ",(0,h.jsx)("span",{className:"sy-tag",children:n(`access.${r}`)})," ",a&&(0,h.jsx)("span",{className:"sy-tag",children:n("settings.custom")})]}),children:[(0,h.jsx)(Zt,{form:e,path:["roles",s],name:s,blank:n("settings.sessionModel"),fromFile:i}),(0,h.jsx)(Wr,{form:e,name:s,fromFile:i.escalate})]},s))})]})}function qa({form:e,view:t}){let{t:n}=u();return(0,h.jsxs)(y,{title:n("settings.checkouts"),children:[(0,h.jsx)("p",{className:"sy-dim",children:n("settings.checkoutsHint")}),(0,h.jsxs)("div",{children:[(0,h.jsx)(oe,{label:n("settings.isolation"),hint:n("settings.isolationHint"),children:(0,h.jsxs)("select",{className:"sy-input","aria-label":n("settings.isolation"),value:String(e.own(["isolation"])??""),onChange:({target:s})=>e.edit([["isolation"],s.value||void 0]),children:[(0,h.jsx)("option",{value:"",children:n("settings.default",{value:n(`isolation.${t.defaults.isolation}`)})}),Ho.map(s=>(0,h.jsx)("option",{value:s,children:n(`isolation.${s}`)},s))]})}),(0,h.jsx)(oe,{label:n("settings.setup"),hint:n("settings.setupHint"),children:(0,h.jsx)(zt,{form:e,path:["setup"],label:n("settings.setup")})})]})]})}function Va({form:e}){let{t}=u(),n=["budget","taskBudget"].map(s=>[t(`settings.${s}`),...Fe.map(o=>(0,h.jsx)(Kt,{form:e,path:[s,o],label:`${t(`settings.${s}`)}: ${t(`unit.${o}`)}`,blank:t("usage.unlimited")},o))]);return(0,h.jsxs)(y,{title:t("settings.budgets"),children:[(0,h.jsx)("p",{className:"sy-dim",children:t("settings.budgetsHint")}),(0,h.jsx)(Ye,{head:[t("settings.scope"),...Fe.map(s=>t(`unit.${s}`))],rows:n})]})}function Ka({form:e,view:t}){let{t:n}=u(),[s,o]=(0,Vr.useState)(Object.keys({...t.effective.prices,...e.own(["prices"])??{}})),r=[...new Set([...e.models.filter(({price:c})=>c).map(({model:c})=>c),...s])],a=e.models.filter(({model:c})=>!r.includes(c)),i=r.map(c=>[c,...qr.map(p=>(0,h.jsx)(Kt,{form:e,path:["prices",c,p],label:`${c}: ${n(`price.${p}`)}`},p))]),d=a.length>0&&(0,h.jsx)(jn,{models:a,label:n("settings.addPrice"),blank:n("settings.addPrice"),onChange:c=>c&&o([...s,c.model])});return(0,h.jsxs)(y,{title:n("settings.prices"),aside:d,children:[(0,h.jsx)("p",{className:"sy-dim",children:n("settings.pricesHint")}),i.length>0&&(0,h.jsx)(Ye,{head:[n("field.model"),...qr.map(c=>n(`price.${c}`))],rows:i})]})}function za({form:e,view:t}){let{t:n}=u(),s=e.models.map(({provider:r})=>Io(r));return[...new Set([...s,...Object.keys(t.effective.providerSlots)])].map(r=>(0,h.jsx)(oe,{label:n("settings.providerSlots",{provider:r}),hint:n("settings.providerSlotsHint"),children:(0,h.jsx)(Kt,{form:e,path:["providerSlots",r],label:n("settings.providerSlots",{provider:r}),blank:n("usage.unlimited")})},r))}function Kr({form:e,view:t}){let{t:n}=u(),s=r=>(0,h.jsx)(oe,{label:n(`settings.${r}`),hint:n(`settings.${r}Hint`),children:(0,h.jsx)(Gt,{form:e,path:[r],label:n(`settings.${r}`)})}),o=(r,a)=>(0,h.jsx)(Ve,{label:a,isOn:!!(e.own([r])??t.defaults[r]),onChange:i=>e.edit([[r],i===t.defaults[r]?void 0:i])});return(0,h.jsxs)(h.Fragment,{children:[(0,h.jsx)(Wa,{form:e,view:t}),(0,h.jsx)(y,{title:n("settings.limits"),children:(0,h.jsxs)("div",{children:[Da.map(r=>(0,h.jsx)(oe,{label:n(`settings.${r}`),hint:n(`settings.${r}Hint`),children:(0,h.jsx)(Kt,{form:e,path:[r],label:n(`settings.${r}`)})},r)),(0,h.jsx)(za,{form:e,view:t}),s("deniedCommands"),s("trustedTools"),s("checkSecrets")]})}),(0,h.jsx)(qa,{form:e,view:t}),(0,h.jsxs)(y,{title:n("settings.rules"),children:[(0,h.jsx)("p",{className:"sy-dim",children:n("settings.rulesHint")}),(0,h.jsxs)("div",{children:[(0,h.jsx)(oe,{label:n("settings.approvePlans"),hint:n("settings.approvePlansHint"),children:o("approvePlans",n("settings.askFirst"))}),(0,h.jsx)(oe,{label:n("settings.checks"),hint:n("settings.checksHint"),children:(0,h.jsx)(Dn,{form:e,label:n("settings.checks")})}),(0,h.jsx)(oe,{label:n("settings.parallelChecks"),hint:n("settings.parallelChecksHint"),children:o("parallelChecks",n("settings.sideBySide"))}),s("tests"),s("reports"),s("protected")]})]}),(0,h.jsx)(Va,{form:e,view:t}),(0,h.jsx)(Ka,{form:e,view:t}),(0,h.jsx)(y,{title:n("settings.notifications"),children:(0,h.jsx)(oe,{label:n("settings.notify"),hint:n("settings.notifyHint"),children:(0,h.jsx)(zt,{form:e,path:["notify"],label:n("settings.notify")})})}),(0,h.jsx)(y,{title:n("tool.deep_review"),children:(0,h.jsxs)("div",{children:[["flagship","workhorse"].map(r=>(0,h.jsx)(oe,{label:n(`settings.${r}`),children:(0,h.jsx)(Zt,{form:e,path:["reviewModels",r],name:r,blank:n("settings.oracleModel")})},r)),s("trustedWorkspaces")]})}),(0,h.jsx)(y,{title:n("lessons.title"),aside:o("lessons",n("lessons.use")),children:(0,h.jsx)("p",{className:"sy-dim",children:n("lessons.hint")})})]})}var F=require("react/jsx-runtime");function Ga({loaded:e}){let{t}=u(),n=Q("listModels",{}),[{view:s,edits:o,edition:r,isSaved:a,sent:i},d]=(0,at.useState)({view:e,edits:Ge(e.settings,Jt(Pt)),edition:0});(0,at.useEffect)(()=>it(Pt,o),[o]);let c=Qt(),{run:p,isBusy:l,error:m}=B(),g=(0,at.useRef)(null);(0,at.useEffect)(()=>{m&&g.current?.querySelector("[aria-invalid=true]")?.focus()},[m]);let f=ze(s.settings,o),N=Object.fromEntries((n.value?.models??[]).flatMap(({model:P,price:U})=>U?[[P,U]]:[])),b={models:n.value?.models??[],own:P=>He(f,P),usual:P=>He({...s.defaults,prices:{...N,...s.defaults.prices}},P),isRefused:P=>m instanceof Ce&&m.fields.some(U=>`${U}.`.startsWith(`${P.join(".")}.`))&&!o.slice(i).some(([U])=>U.join(".")===P.join(".")),edit:(...P)=>d(U=>({...U,edits:[...U.edits,...P],isSaved:!1}))},H=(P,U,Rt)=>{let dt=Jt(Pt).slice(U);it(Pt,dt);let en=dt.length===0;d({view:P,edits:dt,edition:r+Number(en),isSaved:Rt&&en})},Y=async P=>{d(Rt=>({...Rt,sent:o.length}));let U=P(await ue("loadSettings",{}));H(await ue("saveSettings",{settings:U}),o.length,!0)},re=()=>Y(P=>{let{settings:U,defaults:Rt}=P,dt=bn(U,o);if(dt)throw d(ni=>({...ni,view:P})),new Error(t("settings.clash",{name:dt}));let en={...N,...Rt.prices};return fo(ze(U,Ge(U,o)),en)}),fe=s.codedProblems.map(P=>$(t,P)),be=m instanceof Ce?m.issues:[];return(0,F.jsxs)("form",{ref:g,className:"sy-form",onSubmit:P=>{P.preventDefault(),o.length>0&&p(re)},children:[[...fe,...n.value?.failures??[]].map(P=>(0,F.jsx)(T,{tone:"warning",children:P},P)),!s.sound&&(0,F.jsx)(T,{tone:"info",children:t("settings.unsound")}),(0,F.jsx)(x,{error:n.error}),(0,F.jsx)(Kr,{form:b,view:s},r),(0,F.jsxs)("footer",{className:"sy-save sy-stack",children:[be.length>0?(0,F.jsx)(T,{tone:"failed",children:jr(t,be)}):(0,F.jsx)(x,{error:m}),c.length>0&&(0,F.jsx)(T,{tone:"warning",children:t("project.unwritten",{projects:c.join(", ")})}),(0,F.jsxs)("div",{className:"sy-row",children:[(0,F.jsx)(te,{variant:"ghost",question:t("confirm.restore"),onConfirm:()=>p(()=>Y(({settings:P})=>yo(P))),children:t("settings.restore")}),(0,F.jsx)("span",{className:"sy-dim sy-save-state",role:"status",children:o.length+c.length>0?t("settings.unsaved"):a&&t("settings.saved")}),(0,F.jsx)(v,{disabled:o.length===0,onClick:()=>p(()=>H(s,o.length,!1)),children:t("settings.discard")}),(0,F.jsx)(v,{type:"submit",variant:"primary",disabled:o.length===0||l,children:t("settings.save")})]})]})]})}function zr(){let{t:e}=u(),{value:t,error:n}=Q("loadSettings",{});return(0,F.jsxs)("section",{className:"sy sy-settings","aria-label":"Sisyphus",children:[(0,F.jsxs)("header",{className:"sy-stack",children:[(0,F.jsx)("h2",{children:"Sisyphus"}),(0,F.jsx)("p",{className:"sy-dim",children:e("settings.intro")})]}),(0,F.jsx)(x,{error:n}),(0,F.jsx)(Ur,{}),t&&(0,F.jsx)(Ga,{loaded:t})]})}var Gr=`.sy-panel {
  display: flex;
  flex-direction: column;
  width: 100%;
  height: 100%;
  min-height: 0;
  overflow: hidden;
  container: sy-panel / inline-size;
}
.sy-toolbar {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: space-between;
  gap: 6px 16px;
  padding: 8px 20px;
  border-bottom: 1px solid var(--sy-line);
}
.sy-pages {
  display: flex;
  flex-wrap: wrap;
  gap: 2px;
  & > button {
    height: 28px;
    padding: 0 10px;
    border-radius: 8px;
    color: var(--sy-soft);
    &:hover {
      background: var(--sy-hover);
    }
    &[aria-current="true"] {
      background: var(--sy-hover);
      color: var(--sy-text);
      font-weight: 500;
    }
  }
}
.sy-alerts {
  padding: 12px 24px 0;
}
.sy-branch {
  padding: 8px 20px;
  border-bottom: 1px solid var(--sy-line);
  & .sy-input {
    width: 240px;
  }
}
.sy-body {
  display: flex;
  flex: 1;
  min-height: 0;
  [data-stale] > & {
    opacity: 0.6;
  }
}
.sy-main,
.sy-detail {
  display: flex;
  flex-direction: column;
  gap: 20px;
  min-width: 0;
  overflow-y: auto;
  /* The host's composer floats over the bottom. */
  padding: 16px 24px calc(var(--dsh-composer-height, 152px) + 16px);
  scroll-padding-bottom: var(--dsh-composer-height, 152px);
  & > * {
    flex: none;
  }
}
.sy-main {
  flex: 1;
  outline: none;
  container: sy-main / inline-size;
}
.sy-detail {
  flex: none;
  gap: 16px;
  width: clamp(340px, 36%, 520px);
  padding-inline: 20px;
  border-left: 1px solid var(--sy-line);
  outline: none;
  &[data-wide] {
    width: 62%;
  }
}
.sy-detail-head {
  display: flex;
  align-items: flex-start;
  justify-content: space-between;
  gap: 8px;
  & > div {
    min-width: 0;
  }
}
.sy-empty {
  display: grid;
  justify-items: center;
  gap: 8px;
  max-width: 380px;
  margin: auto;
  color: var(--sy-soft);
  text-align: center;
  & > .sy-icon {
    width: 32px;
    height: 32px;
    stroke-width: 0.8;
  }
}

.sy-glance {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(168px, 1fr));
  gap: 12px;
}
.sy-verdict {
  display: flex;
  align-items: center;
  gap: 8px;
  font-size: 15px;
  font-weight: 500;
  line-height: 24px;
}
.sy-answer,
.sy-help {
  padding: 12px;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
  &[data-urgent] {
    border-color: color-mix(in srgb, var(--sy-warn) 50%, transparent);
    background: color-mix(in srgb, var(--sy-warn) 6%, transparent);
  }
}

.sy-graph {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  gap: 12px;
  max-height: 440px;
  padding: 16px;
  overflow: auto;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
}
.sy-island {
  position: relative;
  flex: none;
  & > svg {
    display: block;
    overflow: visible;
  }
}
.sy-edge {
  fill: none;
  stroke: var(--dsw-alias-label-caption);
  stroke-width: 1.25;
  &[data-kind="done"] {
    stroke: var(--sy-good);
  }
  &[data-kind="failed"] {
    stroke: var(--sy-bad);
  }
  &[data-kind="part"] {
    stroke-dasharray: 3 3;
  }
}
.sy-node {
  position: absolute;
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-content: center;
  align-items: center;
  column-gap: 8px;
  padding: 0 10px;
  border: 1px solid var(--dsw-alias-border-l3);
  border-radius: 10px;
  background: var(--sy-raised);
  line-height: 18px;
  & > .sy-dim {
    grid-column: 2;
    font-size: 11px;
  }
  &:is([data-status="running"], [data-status="checking"], [data-status="reviewing"]) {
    border-color: var(--sy-busy);
  }
  &[data-status="waiting"] {
    border-color: var(--sy-warn);
  }
  &[data-status="failed"] {
    border-color: var(--sy-bad);
  }
  &[data-status="queued"] {
    border-style: dashed;
    background: var(--sy-ground);
  }
  &[data-status="cancelled"] > .sy-strong {
    color: var(--sy-dim);
    text-decoration: line-through;
  }
  &:hover {
    background: var(--dsw-alias-interactive-bg-hover-solid);
  }
  &[aria-current="true"] {
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--sy-busy) 30%, transparent);
  }
}

.sy-list {
  overflow: hidden;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
  & > * + * {
    border-top: 1px solid var(--dsw-alias-border-l1);
  }
}
.sy-task,
.sy-lane,
.sy-entry {
  align-items: center;
  gap: 0 12px;
  width: 100%;
  padding: 8px 12px;
}
.sy-list button:is(.sy-task, .sy-lane, .sy-entry):is(:hover, [aria-current="true"]) {
  background: var(--sy-hover);
}
.sy-task {
  display: grid;
  grid-template-columns: 84px minmax(0, 1fr);
  align-items: start;
  & > .sy-status {
    line-height: 20px;
  }
  & > :not(.sy-status) {
    grid-column: 2;
  }
}
.sy-task-line {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0 8px;
}
.sy-passage {
  color: var(--sy-soft);
  & > mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--sy-warn) 30%, transparent);
    color: var(--sy-text);
  }
}
.sy-steps {
  display: flex;
  flex-wrap: wrap;
  gap: 0 10px;
  & > .sy-status {
    gap: 3px;
    font-size: 11px;
  }
  /* A child's own word that it has finished is no pass. */
  & > [data-step="work"] {
    --sy-good: var(--sy-dim);
  }
  & > [data-state="due"] {
    color: var(--sy-dim);
  }
  & > :is([data-state="current"], [data-state="failed"]) {
    color: var(--sy-text);
    font-weight: 500;
  }
  & .sy-icon {
    width: 12px;
    height: 12px;
  }
}
.sy-failure {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  justify-content: flex-end;
  & > :first-child {
    flex: 1 1 400px;
    min-width: 0;
  }
  & > .sy-row {
    padding: 8px 12px;
  }
}
.sy-events {
  display: grid;
  gap: 6px;
  & > li {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr);
    gap: 2px 8px;
    & > .sy-icon {
      margin-top: 3px;
    }
    & > :not(.sy-icon) {
      grid-column: 2;
    }
  }
  & blockquote {
    margin: 0;
    padding: 6px 10px;
    border-radius: 8px;
    background: var(--sy-hover);
  }
}
.sy-members {
  gap: 4px;
  padding: 0 12px 8px 32px;
}
.sy-unfold {
  align-self: flex-start;
  &[aria-expanded="false"] > .sy-icon {
    rotate: -90deg;
  }
}
.sy-node-unfold {
  position: absolute;
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
  border-radius: 10px;
  translate: -100%;
}
.sy-node:has(+ .sy-node-unfold) > .sy-strong {
  margin-right: 12px;
}
.sy-editor:has(form) {
  width: 100%;
}
.sy-edit > .sy-stack {
  gap: 2px;
}
.sy-task-brief {
  flex: 1 1 80px;
  color: var(--sy-soft);
}
.sy-task-remark {
  flex: 1 1 auto;
}
.sy-entry {
  display: flex;
  justify-content: space-between;
  & > :first-child {
    flex: 1;
    min-width: 0;
  }
}
.sy-session {
  flex-wrap: wrap;
  & > .sy-session-name {
    display: grid;
    flex-basis: 240px;
  }
}

.sy-lane {
  display: grid;
  grid-template-columns: minmax(90px, 18%) minmax(0, 1fr) 56px;
  padding-block: 0;
  min-height: 32px;
}
.sy-axis {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  & > span {
    overflow: hidden;
    white-space: nowrap;
  }
}
.sy-track {
  position: relative;
  height: 32px;
  background: linear-gradient(to right, var(--sy-line) 1px, transparent 1px) 0 0 / 25% 100%;
}
.sy-bar {
  position: absolute;
  top: 10px;
  min-width: 4px;
  height: 12px;
  border-radius: 3px;
  /* Hatched, so that a failed run differs by more than its colour. */
  background: repeating-linear-gradient(
    135deg,
    var(--sy-bad) 0 4px,
    color-mix(in srgb, var(--sy-bad) 40%, transparent) 4px 7px
  );
  &[data-ending="open"] {
    border-radius: 3px 0 0 3px;
    background: linear-gradient(to left, transparent, var(--sy-busy) 24px);
  }
  &:is([data-ending="completed"], [data-ending="held"]) {
    background: var(--dsw-alias-label-caption);
  }
  &[data-ending="passed"] {
    background: var(--sy-good);
  }
  &[data-ending="asked"] {
    border: 2px solid var(--sy-warn);
    background: none;
  }
  &[data-ending="cancelled"] {
    border: 1px dashed var(--sy-dim);
    background: none;
  }
}

.sy-mark {
  position: absolute;
  top: -2px;
  display: flex;
  translate: -50%;
}

.sy-gauges {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 12px;
}
.sy-gauge {
  padding: 12px 14px;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
  & progress {
    width: 100%;
    height: 6px;
    margin-bottom: 4px;
    overflow: hidden;
    border: 0;
    border-radius: 3px;
    appearance: none;
    background: var(--sy-line);
    color: var(--sy-busy);
    &[data-level="high"] {
      color: var(--sy-warn);
    }
    &[data-level="spent"] {
      color: var(--sy-bad);
    }
    &::-webkit-progress-bar {
      background: none;
    }
    &::-webkit-progress-value {
      background: currentcolor;
    }
    &::-moz-progress-bar {
      background: currentcolor;
    }
  }
}
.sy-figure {
  font-size: 22px;
  font-weight: 500;
  line-height: 28px;
}

.sy-patch-file > :not(summary) {
  margin-top: 4px;
}
.sy-code.sy-patch {
  padding: 6px 0;
  tab-size: 4;
  & > [data-line] {
    /* A wrapped line hangs, so that the first column holds only signs. */
    position: relative;
    padding: 0 8px 0 calc(8px + 6ch);
    text-indent: -1ch;
  }
  & > [data-unpinned] {
    box-shadow: inset 3px 0 var(--dsw-alias-state-warn-label);
  }
  & > form {
    padding: 6px 8px;
    font-family: var(--dsw-font-family);
    white-space: normal;
  }
  & .sy-line-number {
    position: absolute;
    left: 4px;
    width: 4.5ch;
    color: var(--sy-dim);
    font: inherit;
    text-align: right;
    text-indent: 0;
    &::before {
      content: attr(data-number);
    }
  }
  & button.sy-line-number:is(:hover, :focus-visible) {
    color: var(--sy-busy);
    text-decoration: underline;
  }
  & .sy-tag {
    text-indent: 0;
  }
  & > [data-line="added"] {
    background: color-mix(in srgb, var(--sy-good) 16%, transparent);
  }
  & > [data-line="removed"] {
    background: color-mix(in srgb, var(--sy-bad) 14%, transparent);
  }
  & > [data-line="remark"] {
    color: var(--sy-dim);
  }
}

.sy-finding {
  display: grid;
  gap: 2px;
  padding-left: 10px;
  border-left: 2px solid var(--sy-line);
}
.sy-report {
  container: sy-report / inline-size;
  padding-bottom: 16px;
  border-bottom: 1px solid var(--sy-line);
  & > h3:not(:first-child) {
    margin-top: 8px;
  }
  & > p {
    color: var(--sy-soft);
  }
  & > ul {
    padding-left: 18px;
    list-style: disc;
  }
  & td {
    vertical-align: top;
    & > div {
      overflow-wrap: anywhere;
      unicode-bidi: isolate;
    }
    &[data-column="#"] > div {
      white-space: nowrap;
    }
    &:is([data-column="Location"], [data-column="Decision"]) {
      width: 20%;
    }
    &[data-column="Sources"] {
      width: 14%;
    }
    &[data-column="Finding"] {
      width: 40%;
    }
  }
}
/* In a narrow report six columns are too cramped to read, so each row becomes a block. */
@container sy-report (width < 800px) {
  .sy-report .sy-table {
    & thead {
      display: none;
    }
    & tr {
      display: grid;
      grid-template-columns: 24px minmax(0, 1fr);
      gap: 2px 0;
      padding: 8px 0;
      border-top: 1px solid var(--sy-line);
    }
    & td[data-column] {
      width: auto;
      padding: 0;
      border: 0;
    }
    & td:not(:first-child) {
      grid-column: 2;
    }
    & td[data-column="Location"] {
      font-family: var(--ds-font-family-code);
      font-size: 12px;
    }
    & td:nth-child(n + 4) {
      display: grid;
      grid-template-columns: 80px minmax(0, 1fr);
      color: var(--sy-soft);
      font-size: 12px;
      &::before {
        color: var(--sy-dim);
        content: attr(data-column);
      }
    }
  }
}

@container sy-main (width < 560px) {
  .sy-axis > :nth-child(even) {
    visibility: hidden;
  }
  .sy-axis > :nth-child(odd) {
    overflow: visible;
  }
}
/* At this width the pane sits beside the page, which already shows the help request. */
@container sy-panel (width >= 760px) {
  .sy-detail > .sy-help {
    display: none;
  }
}
@container sy-panel (width < 420px) {
  .sy-pages {
    gap: 0;
    & > button {
      padding: 0 6px;
      font-size: 12px;
    }
  }
}
@container sy-panel (width < 760px) {
  .sy-toolbar,
  .sy-branch {
    padding-inline: 8px;
  }
  .sy-main,
  .sy-alerts {
    padding-inline: 12px;
  }
  .sy-main:has(+ .sy-detail) {
    display: none;
  }
  .sy-body > .sy-detail {
    flex: 1;
    padding-inline: 12px;
    border: 0;
  }
}
`;var Yr=`/* Colours come from the host's tokens, which follow its theme. */
.sy {
  --sy-text: var(--dsw-alias-label-primary);
  --sy-soft: var(--dsw-alias-label-secondary);
  /* The host's tertiary label is too faint for small text. */
  --sy-dim: color-mix(
    in srgb,
    var(--dsw-alias-label-tertiary) 45%,
    var(--dsw-alias-label-secondary)
  );
  --sy-line: var(--dsw-alias-border-l2);
  --sy-hover: var(--dsw-alias-interactive-bg-hover);
  --sy-ground: var(--dsw-alias-bg-base);
  --sy-raised: var(--dsw-alias-bg-layer-1);
  --sy-busy: var(--dsw-alias-state-business-primary);
  --sy-good: var(--dsw-alias-state-success-primary);
  --sy-warn: var(--dsw-alias-state-warn-primary);
  /* The host's warning label is too faint for small text on a light ground. */
  --sy-warn-text: color-mix(in srgb, var(--dsw-alias-state-warn-label) 55%, var(--sy-text));
  --sy-bad: var(--dsw-alias-state-error-primary);
  box-sizing: border-box;
  color: var(--sy-text);
  font-size: 13px;
  line-height: 20px;
}
:where(.sy) * {
  box-sizing: border-box;
}
:where(.sy) :where(h2, h3, p, ul, ol, dl, dd, pre, fieldset):where(:not(.sy-markdown *)) {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
  list-style: none;
}
/* No specificity, so that the host's own buttons keep their look. */
:where(.sy button, button.sy) {
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
  white-space: nowrap;
  cursor: pointer;
}
:where(.sy) h2 {
  font-size: 16px;
  font-weight: 500;
  line-height: 24px;
}
:where(.sy) h3 {
  font-size: 14px;
  font-weight: 500;
  line-height: 22px;
}
:where(.sy) summary {
  color: var(--sy-dim);
  cursor: pointer;
}
.sy :is(button, summary):focus-visible,
button.sy:focus-visible {
  outline: 2px solid var(--sy-busy);
  outline-offset: -1px;
}

.sy-stack {
  display: flex;
  flex-direction: column;
  gap: 8px;
  min-width: 0;
}
.sy-row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px 8px;
  min-width: 0;
}
.sy-heading {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: space-between;
  gap: 4px 12px;
}
.sy-stack:empty,
.sy-row:empty,
.sy-list:empty {
  display: none;
}
.sy-strong {
  color: var(--sy-text);
  font-weight: 500;
}
.sy-dim {
  color: var(--sy-dim);
  font-size: 12px;
  font-weight: 400;
}
.sy-bad {
  color: var(--sy-bad);
}
.sy-mono,
.sy-code {
  font-family: var(--ds-font-family-code);
  font-size: 12px;
}
.sy-number {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

/* Agents' text: it can neither widen its box nor reorder the words around it. */
.sy-text,
.sy-code {
  min-width: 0;
  overflow-wrap: anywhere;
  unicode-bidi: isolate;
  white-space: pre-wrap;
}
.sy-line {
  min-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
  unicode-bidi: isolate;
  white-space: nowrap;
}
.sy-bounded {
  max-height: 280px;
  overflow-y: auto;
}
.sy-code {
  padding: 8px 10px;
  border-radius: 8px;
  background: var(--dsw-alias-markdown-code-block);
  line-height: 18px;
}

.sy-icon {
  flex: none;
  width: 14px;
  height: 14px;
  color: var(--sy-dim);
  fill: none;
  stroke: currentcolor;
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 1.4;
  &:is(
    [data-icon="running"],
    [data-icon="checking"],
    [data-icon="reviewing"],
    [data-icon="landing"]
  ) {
    color: var(--sy-busy);
  }
  &:is([data-icon="waiting"], [data-icon="warning"]) {
    color: var(--sy-warn);
  }
  &[data-icon="done"] {
    color: var(--sy-good);
  }
  &[data-icon="failed"] {
    color: var(--sy-bad);
  }
}
@media (prefers-reduced-motion: no-preference) {
  .sy:not([data-stale]) .sy-icon[data-icon="running"] {
    animation: sy-turn 1.2s linear infinite;
  }
}
@keyframes sy-turn {
  to {
    rotate: 1turn;
  }
}
.sy-status,
.sy-count {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  min-width: 0;
  color: var(--sy-soft);
  font-size: 12px;
  vertical-align: top;
  white-space: nowrap;
}
.sy-count {
  flex: none;
  gap: 4px;
  &[data-kind="needsYou"] {
    color: var(--sy-warn-text);
    font-weight: 500;
  }
}
.sy-tag {
  display: inline-flex;
  align-items: center;
  gap: 2px;
  padding: 0 7px;
  border-radius: 10px;
  background: var(--sy-hover);
  color: var(--sy-soft);
  font-size: 11px;
  white-space: nowrap;
  &:is([data-tag="undelivered"], [data-tag="strayed"], [data-tag="verify"], [data-tag="gap"]) {
    background: var(--dsw-alias-state-warn-tertiary);
    color: var(--sy-warn-text);
  }
  &:is([data-tag="tests_changed"], [data-tag="holding"]) {
    background: var(--dsw-alias-state-warn-tertiary);
    color: var(--sy-warn-text);
  }
  &:is([data-tag="landed"], [data-tag="proven"]) {
    background: color-mix(in srgb, var(--sy-good) 16%, transparent);
  }
  &[data-tag="blocking"] {
    background: color-mix(in srgb, var(--sy-bad) 12%, transparent);
    color: color-mix(in srgb, var(--sy-bad) 70%, var(--sy-text));
  }
}
.sy-link {
  max-width: 100%;
  overflow-wrap: anywhere;
  color: var(--sy-busy);
  font-weight: 500;
  white-space: normal;
  &:hover {
    text-decoration: underline;
  }
}

.sy-banner {
  display: flex;
  align-items: flex-start;
  gap: 8px;
  padding: 8px 12px;
  border-radius: 10px;
  background: var(--sy-hover);
  & > .sy-icon {
    margin-top: 3px;
  }
  & > .sy-text {
    flex: 1;
    max-height: 160px;
    overflow-y: auto;
  }
  & > button {
    margin: -4px;
  }
  &[data-tone="warning"] {
    background: color-mix(in srgb, var(--sy-warn) 12%, transparent);
  }
  &[data-tone="failed"] {
    background: color-mix(in srgb, var(--sy-bad) 10%, transparent);
  }
}

.sy-input {
  min-width: 0;
  max-width: 100%;
  min-height: 32px;
  padding: 5px 10px;
  border: 1px solid var(--sy-line);
  border-radius: 8px;
  outline: none;
  background: var(--sy-raised);
  color: var(--sy-text);
  font-family: inherit;
  font-size: 13px;
  line-height: 20px;
  &.sy-mono {
    font-family: var(--ds-font-family-code);
    font-size: 12px;
  }
  &::placeholder {
    color: var(--dsw-alias-label-caption);
  }
  &:focus {
    border-color: var(--sy-busy);
  }
  &[aria-invalid="true"] {
    border-color: var(--sy-bad);
  }
}
textarea.sy-input {
  max-height: 160px;
  resize: none;
  field-sizing: content;
}
select.sy-input {
  padding-right: 26px;
  appearance: none;
  text-overflow: ellipsis;
  cursor: pointer;
  background:
    var(--sy-raised)
    url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='none' stroke='%2381858c' stroke-width='1.4'%3E%3Cpath d='M4 6l4 4 4-4'/%3E%3C/svg%3E")
    right 8px center / 14px no-repeat;
}
.sy-message {
  display: flex;
  align-items: flex-end;
  gap: 8px;
  & > .sy-input {
    flex: 1;
  }
  & > button {
    flex: none;
    margin-bottom: 2px;
  }
}
.sy-confirm {
  font-size: 12px;
}
.sy-switch {
  display: inline-flex;
  align-items: center;
  gap: 8px;
  border-radius: 10px;
}
.sy-switch-track {
  width: 32px;
  height: 18px;
  padding: 2px;
  border-radius: 9px;
  background: var(--dsw-alias-border-l4);
  &::after {
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: #fff;
    content: "";
    transition: translate 120ms;
  }
  [aria-checked="true"] > & {
    background: var(--sy-busy);
    &::after {
      translate: 14px;
    }
  }
}

.sy-facts {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 4px 16px;
  & > div {
    display: contents;
  }
  & dt {
    max-width: 140px;
    overflow: hidden;
    color: var(--sy-dim);
    font-size: 12px;
  }
}
.sy-table {
  overflow-x: auto;
  & table {
    width: 100%;
    border-collapse: collapse;
  }
  & :is(th, td) {
    padding: 6px 16px 6px 0;
    border-bottom: 1px solid var(--sy-line);
    &:last-child {
      padding-right: 0;
    }
  }
  & th {
    color: var(--sy-dim);
    font-size: 12px;
    font-weight: 400;
    white-space: nowrap;
    &:not(.sy-number) {
      text-align: start;
    }
  }
}

.sy-badge {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 10px;
  height: 28px;
  padding: 0 8px;
  border-radius: 8px;
  &:hover {
    background: var(--sy-hover);
  }
}
@media (max-width: 900px) {
  .sy-badge .sy-count:not([data-kind="needsYou"]) > .sy-count-word {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
}

@media (max-width: 600px) {
  .sy-badge > :not(:first-child) {
    display: none;
  }
}

/* The host's header neither wraps nor clips, so here the badge would cover its buttons. */
@media (max-width: 500px) {
  .sy-badge {
    display: none;
  }
}

.sy-markdown {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  overflow-wrap: anywhere;
  unicode-bidi: isolate;
  & > div {
    font-size: 14px;
    line-height: 22px;
  }
}

.sy-reply {
  padding: 10px 12px;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
}
.sy-docked {
  display: flex;
  align-items: flex-start;
  gap: 8px;
  width: calc(100% - 32px);
  max-width: 748px;
  margin: 0 auto 8px;
  background: var(--sy-raised);
  & > .sy-stack {
    flex: 1;
    align-self: center;
    max-height: 30vh;
    overflow-y: auto;
  }
}

.sy-call-row {
  display: flex;
  align-items: center;
  gap: 8px;
  width: 100%;
  color: var(--sy-dim);
  font-size: var(--dsh-content-font-size-secondary, 14px);
  line-height: 24px;
  & > .sy-line {
    flex: 1;
  }
  & > .sy-status {
    flex: none;
  }
}
.sy-call-title {
  color: var(--sy-soft);
}
.sy-call-body {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  justify-items: start;
  gap: 8px;
  max-height: 360px;
  margin: 4px 0 4px 22px;
  padding: 10px 12px;
  overflow-y: auto;
  border: 1px solid var(--sy-line);
  border-radius: 12px;
}
`;var Jr=`.sy-settings,
.sy-form {
  display: flex;
  flex-direction: column;
  gap: 24px;
  min-width: 0;
}
.sy-settings {
  container: sy-settings / inline-size;
  & td .sy-input {
    width: 100%;
    min-width: 72px;
  }
  & td:first-child {
    white-space: nowrap;
  }
}
/* Scrolls a focused field clear of the sticky save bar, even when the bar shows an error. */
.sy-form > section :is(.sy-input, button, summary) {
  scroll-margin-bottom: 160px;
}
.sy-field {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 16px;
  padding: 12px 0;
  border-bottom: 1px solid var(--sy-line);
  & > input {
    width: 96px;
  }
  & > textarea {
    width: 100%;
  }
}
.sy-field-name {
  flex: 1;
  min-width: 140px;
  font-size: 14px;
}
.sy-binding {
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) minmax(0, 2fr);
  gap: 8px;
  width: 100%;
}
.sy-escalation {
  width: 100%;
  & > .sy-binding {
    margin-top: 8px;
  }
}
.sy-fallbacks {
  grid-column: 1 / -1;
}
.sy-save {
  position: sticky;
  bottom: 0;
  padding-top: 12px;
  border-top: 1px solid var(--sy-line);
  background: var(--dsw-alias-bg-layer-2);
  /* Covers the padding of the host's scroller, through which the form would show. */
  box-shadow:
    0 24px 0 var(--dsw-alias-bg-layer-2),
    0 12px 0 var(--dsw-alias-bg-layer-2);
}
.sy-save-state {
  flex: 1;
  text-align: end;
}
@container sy-settings (width < 420px) {
  .sy-binding {
    grid-template-columns: minmax(0, 1fr);
  }
}
`;var Qr=require("react");var X=require("react/jsx-runtime"),Zr={go_work:["id","agent","prompt"],run_plan:["plan"],continue:["id","prompt"],forward:["from","target","prompt"],cancel_work:["id"],orchestration_status:["id"],list_subagents:[],deep_review:["pr","base","head","requirements"],need_help:["content"],note:["to","text"],submit_review:[]},Xr=Object.keys(Zr);function Za(e){try{return{...JSON.parse(e.call?.argsRaw??e.argsRaw??"")}}catch{return{}}}function Un(e){return typeof e!="object"||e===null?String(e??""):Array.isArray(e)?e.map(Un).join(typeof e[0]=="object"?`

`:", "):Object.entries(e).map(([t,n])=>`${t}: ${Un(n)}`).join(`
`)}function Xa({name:e,sessionId:t,block:n={}}){let{t:s}=u(),[o,r]=(0,Qr.useState)(!1),a=pt(t),i=n.meta?.taskId,d=As(a,e==="go_work"||e==="deep_review"?i:void 0),c=Za(n),p=n.content?.map(({text:m})=>m).join(`
`),l=Zr[e].map(m=>Un(c[m]).slice(0,300)).filter(Boolean);return(0,X.jsxs)("div",{className:"sy sy-call","data-tool":e,children:[(0,X.jsxs)("button",{type:"button",className:"sy-call-row","aria-expanded":o,onClick:()=>r(!o),children:[(0,X.jsx)(k,{name:o?"open":n.isError?"failed":"plan"}),(0,X.jsx)("span",{className:"sy-call-title",children:s(`tool.${e}`)}),(0,X.jsx)("span",{className:n.isError?"sy-line sy-bad":"sy-line",children:n.isError?p:l.join(" \xB7 ")}),d?.verdict&&(0,X.jsx)("span",{className:"sy-status",children:s(`verdict.${d.verdict}`)}),d&&(0,X.jsx)(vt,{task:d})]}),o&&(0,X.jsxs)("div",{className:"sy-call-body",children:[(0,X.jsx)("dl",{className:"sy-facts",children:Object.entries(c).map(([m,g])=>(0,X.jsxs)("div",{children:[(0,X.jsx)("dt",{children:m}),(0,X.jsx)("dd",{className:"sy-text",children:Un(g)})]},m))}),p&&(0,X.jsx)("p",{className:"sy-text sy-dim",children:p}),i&&(0,X.jsx)(v,{onClick:m=>{Ae(a,i),an(s("tab"),m.currentTarget)},children:s("action.showTask")})]})]})}var ei=e=>({sessionId:t,block:n})=>(0,X.jsx)(Xa,{name:e,sessionId:t,block:n});var Ns=require("react/jsx-runtime");function ti(e,t){try{return t()}catch(n){console.error(`dsh-sisyphus: ${e} is not available: ${nn(n)}`);return}}function ed(e){e.effect(()=>e.locale.register(Ie,{en:hn,zh:ao})),e.effect(()=>{let s=document.createElement("style");return s.textContent=[Yr,Gr,Jr].join(`
`),document.head.append(s),()=>s.remove()});let t=e.locale.bind(Ie);function n(s,o,r){let a=d=>(0,Ns.jsx)(Bs,{ctx:e,children:(0,Ns.jsx)(r,{...d})}),i=()=>e.slots.register({name:s,locale:Ie,...o},a);e.slots.inject(s,()=>ti(s,i)??(()=>{}))}n("conversation.view",{id:Ie,order:20,label:()=>t("tab")},Dr),n("conversation.session.header.actions",{id:Ie,order:15},Ws),n("settings.section",{id:Ie,order:25,label:()=>"Sisyphus"},zr),n("conversation.chat.commandview",{key:"sisyphus"},oo),n("conversation.input.dock",{id:Ie,order:15},ro);for(let s of Xr)n("tool.call.toolview",{key:s},ei(s))}function td(e){e.inject(Hs,t=>{ti("the WebUI module",()=>ed(t))})}
return module.exports}});
