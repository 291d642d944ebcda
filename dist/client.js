window.__ModuleLoader__.load({id:"dsh-sisyphus",factory(require){const module={exports:{}};
"use strict";var un=Object.defineProperty;var ur=Object.getOwnPropertyDescriptor;var mr=Object.getOwnPropertyNames;var fr=Object.prototype.hasOwnProperty;var gr=(e,t)=>{for(var n in t)un(e,n,{get:t[n],enumerable:!0})},yr=(e,t,n,s)=>{if(t&&typeof t=="object"||typeof t=="function")for(let o of mr(t))!fr.call(e,o)&&o!==n&&un(e,o,{get:()=>t[o],enumerable:!(s=ur(t,o))||s.enumerable});return e};var hr=e=>yr(un({},"__esModule",{value:!0}),e);var ra={};gr(ra,{apply:()=>oa});module.exports=hr(ra);var St=e=>e instanceof Error?e.message:String(e);function Tt({id:e,progress:t},n){if(!t)return 0;let{size:s,done:o,failed:r,cancelled:i}=t;return s-o-r-i-n.filter(({group:a})=>a===e).length}function zn(e,t){let n=new Map(e.flatMap(({id:a,group:d})=>d&&!t.has(d)?[[a,d]]:[])),s=e.filter(({group:a})=>a&&t.has(a)).sort((a,d)=>+(d.status==="failed")-+(a.status==="failed")).map(a=>({...a,after:[],owner:a.group})),o=new Set(e.flatMap(({id:a,group:d,owner:l})=>d||l?[]:a));return[...e.filter(({id:a,owner:d,endedAt:l})=>o.has(d??a)&&!(d&&l)).map(a=>a.after.some(d=>n.has(d))?{...a,after:[...new Set(a.after.map(d=>n.get(d)??d))]}:a),...s]}var Ce=({active:e,queue:t,history:n,earlier:s})=>[...e,...t,...n,...s],q=e=>e.status!=="done"&&e.status!=="failed"&&e.status!=="cancelled",Pt=({owner:e,group:t})=>!e&&!t,Ee=e=>e.status==="failed"&&!e.dismissed&&!e.owner,Kn=e=>Ce(e).filter(t=>Pt(t)&&Ee(t)),mn=({needs:e},{taskId:t})=>e.some(n=>n.kind==="question"&&n.id===t),Gn=({summary:e})=>Object.keys(e.landed).length>0,Yn=({summary:e})=>e.plans.some(t=>t.isInFinalCheck),Rt=e=>e.active.length+e.queue.length>0||Yn(e);function Jn({active:e,queue:t,needs:n}){let s=new Map([...e,...t].map(o=>[o.id,o]));return n.flatMap(o=>o.kind==="approval"&&s.get(o.id)||[])}function fn({active:e,queue:t}){let n=[...e,...t].filter(({owner:s})=>!s);return n.reduce((s,o)=>s+(o.progress?Tt(o,n):1),0)}function _e(e){let t=e.active.filter(({progress:i,owner:a})=>!i&&!a),n=t.filter(({status:i})=>i==="waiting"),s=new Set(e.needs.flatMap(i=>i.kind==="question"?i.id:[])),o=e.needs.reduce((i,a)=>i+(a.kind==="held"?a.count:0),0),r=e.active.reduce((i,a)=>i+(a.progress?.failed??0),0);return{needsYou:e.needs.length,failed:e.summary.failed+r,running:t.length-n.length,finalCheck:Number(Yn(e)),waiting:n.filter(({id:i})=>!s.has(i)).length,held:o,queued:fn(e)-t.length-o}}function Ct(e){let t=[...e.active,...e.queue],n=new Set(t.flatMap(({after:r})=>r)),s=Math.min(...t.map(({createdAt:r})=>r)),o=[...e.history,...e.earlier].filter((r,i)=>{let a=(r.endedAt??0)>=s||i===0&&t.length===0;if(a&&(s=Math.min(s,r.createdAt)),!a&&!n.has(r.id))return Pt(r)&&Ee(r);for(let d of r.after)n.add(d);return!0});return[...t,...o]}var be=require("react"),Xn=require("react/jsx-runtime"),ve="sisyphus",Zn=(0,be.createContext)(void 0);function Qn({ctx:e,children:t}){let n=(0,be.useSyncExternalStore)(o=>e.locale.subscribe(o),()=>e.locale.getSnapshot().active),s=(0,be.useMemo)(()=>({ctx:e,language:n,t:e.locale.bind(ve)}),[e,n]);return(0,Xn.jsx)(Zn.Provider,{value:s,children:t})}function c(){let e=(0,be.useContext)(Zn);if(!e)throw new Error("A Sisyphus component is outside its HostProvider.");return e}function gn(e,t){let{list:n}=c().ctx.sessions;return(0,be.useSyncExternalStore)(s=>n.subscribe(s),()=>t(n.getSnapshot().byId[e]??{}))}var Et=e=>gn(e,({origin:t,parentId:n})=>t?n:void 0)??e;var hn=require("react");var es="/dsh-sisyphus";var wr=15e3,br={act:12e4,diff:12e4},Be=class extends Error{status;constructor(t){super(t?`HTTP ${t}`:"No answer"),this.status=t}},ge=class extends Error{fields;issues;coded;constructor({message:t,fields:n=[],issues:s=[],coded:o}){super(t),this.fields=n,this.issues=s,this.coded=o}},vr=0,kr=e=>"ok"in e&&e.ok===!1;async function ye(e,t){let n=()=>{throw new Be},s=await fetch(`${es}/${e}`,{method:"POST",headers:{"content-type":"application/json"},body:JSON.stringify({type:"client-request",rpcId:`sy-${++vr}`,method:e,payload:t}),signal:AbortSignal.timeout(br[e]??wr)}).catch(n);if(!s.ok)throw new Be(s.status);let{result:o}=await s.json().catch(n);if(kr(o.value))throw new ge(o.value.error);return o.value}var xr=300,Nr={working:10,changing:100,idle:400,overview:1e3,failing:2e3};function Sr(e,t){let n=new Map(t&&Ce(t).map(d=>[d.id,d])),s=d=>{let l=n.get(d.id);return l&&JSON.stringify(l)===JSON.stringify(d)?l:d},{active:o,queue:r,history:i,earlier:a}=e;return{...e,active:o.map(s),queue:r.map(s),history:i.map(s),earlier:a.map(s)}}var yn=class{#t;#e=new Set;#n={};#s;#o=0;constructor(t){this.#t=t}getSnapshot=()=>this.#n;subscribe=t=>(this.#e.add(t).size===1&&(document.addEventListener("visibilitychange",this.poll),this.poll()),()=>{this.#e.delete(t),this.#e.size===0&&document.removeEventListener("visibilitychange",this.poll)});poll=()=>this.#r(0);async#r(t){clearTimeout(this.#s);let n=++this.#o;if(document.hidden||this.#e.size===0)return;let s=await this.#a(t);if(n!==this.#o)return;let o=this.#i(s),r=Nr[o==="working"&&s!==this.#n?"changing":o];if(this.#s=setTimeout(()=>this.#r(o==="working"?xr:0),r),s!==this.#n){this.#n=s;for(let i of this.#e)i()}}#i({error:t,parents:n}){if(t)return"failing";if(!this.#t)return"overview";let s=n?.[this.#t];return s?.live&&Rt(s)?"working":"idle"}async#a(t){let n=this.#n;try{let s=n.error?void 0:n.seq,o=await ye("snapshot",{parentId:this.#t,since:s,waitMs:t});if(!o.parents)return n;let r=Object.entries(o.parents).map(([i,a])=>[i,Sr(a,n.parents?.[i])]);return{...o,parents:Object.fromEntries(r)}}catch(s){return{...n,error:s}}}},ts=new Map;function wn(e){let t=ts.get(e)??new yn(e);return ts.set(e,t),t}function re(e){let{subscribe:t,getSnapshot:n}=wn(e);return(0,hn.useSyncExternalStore)(t,n)}function ns(e,t){let{subscribe:n,getSnapshot:s}=wn(e);return(0,hn.useSyncExternalStore)(n,()=>{let o=s().parents?.[e];return o&&t?Ce(o).find(r=>r.id===t):void 0})}async function E(e){let{coded:t}=await ye("act",e);return await wn(e.parentId).poll(),t}var ss=["slots","locale","sessions"];function os(e,t){let n=e.get("uiWorkspace");if(!n)throw new Error("This host cannot open a session from here. Use its sidebar.");n.openSession(t)}function rs(e,t){e.sessions.open?e.sessions.open(t):os(e,t)}async function is(e,t,n){let s={parentSessionId:t,childSessionId:n,mode:"continuable"};if(!e.sessions.openSubagent)return os(e,s);await e.sessions.refreshSubagents?.(t),e.sessions.openSubagent(s)}function Bt(e,t){for(let n=t.parentElement;n;n=n.parentElement){let o=[...n.querySelectorAll("[role=tab]")].find(({textContent:r})=>r===e);if(o){o.click();return}}}var bn=require("react/jsx-runtime"),Ke="M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z",Tr={due:"M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5Z",message:"M2 3h12v8H7l-3 2.75V11H2Z",queued:`${Ke}M8 4.75V8l2 1.5`,running:"M8 1.75A6.25 6.25 0 1 1 1.75 8",waiting:`${Ke}M6.25 6.5A1.75 1.75 0 1 1 8 8.25v.5M8 11.1v.1`,checking:"M2 3h12v10H2ZM4.75 6l2 2-2 2M8.5 10h2.75",reviewing:"M1.25 8C3 4.75 5.25 3.5 8 3.5s5 1.25 6.75 4.5C13 11.25 10.75 12.5 8 12.5S3 11.25 1.25 8ZM8 6.25a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 0 0 0-3.5Z",landing:"M8 2v8M4.75 7L8 10.25L11.25 7M2.5 13.5h11",undone:"M5.5 2.75L2.5 5.75l3 3M2.5 5.75h7.25a3.75 3.75 0 0 1 0 7.5H6",done:`${Ke}M5.25 8.25l2 2 3.5-4`,failed:`${Ke}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,cancelled:`${Ke}M3.75 12.25l8.5-8.5`,paused:"M5.5 3.5v9M10.5 3.5v9",warning:"M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.1",info:`${Ke}M8 7.5V11M8 5.1v.1`,plan:"M1.75 6h4v4h-4ZM10.25 2h4v4h-4ZM10.25 10h4v4h-4ZM5.75 8H8M10.25 4H8v8h2.25",open:"M4 6l4 4 4-4",close:"M4 4l8 8M12 4l-8 8"},b=({name:e})=>(0,bn.jsx)("svg",{className:"sy-icon","data-icon":e,viewBox:"0 0 16 16","aria-hidden":"true",children:(0,bn.jsx)("path",{d:Tr[e]})});var at=require("react/jsx-runtime"),Pr=[["needsYou","warning"],["failed","failed"],["running","running"],["finalCheck","checking"],["waiting","waiting"],["held","paused"],["queued","queued"]];function Ot({counts:e,isPaused:t}){let{t:n}=c();return Pr.filter(([s])=>e[s]>0).map(([s,o])=>{let r=s==="queued"&&t;return(0,at.jsxs)("span",{className:"sy-count","data-kind":s,children:[(0,at.jsx)(b,{name:r?"paused":o}),e[s]," ",(0,at.jsxs)("span",{className:"sy-count-word",children:[n(`count.${r?"paused":s}`)," "]})]},s)})}var De=require("react/jsx-runtime");function as({sessionId:e}){let{t}=c(),{parents:n,error:s}=re(e),o=n?.[e],r=o&&_e(o);return!o||!r||!Object.values(r).some(Boolean)?null:(0,De.jsx)("button",{type:"button",className:"sy sy-badge",title:t("tab"),onClick:i=>Bt(t("tab"),i.currentTarget),children:s?(0,De.jsxs)("span",{className:"sy-count",children:[(0,De.jsx)(b,{name:"warning"}),(0,De.jsx)("span",{className:"sy-count-word",children:t("link.offline")})]}):(0,De.jsx)(Ot,{counts:r,isPaused:!!o.paused})})}var Dt=require("react");var Ue={"need.question":"Needs you: {id} asks: {question}","need.approval":"Needs you: approve {ids} with /sisyphus approve.","need.held":"Needs you: {id} failed, and holds back {count} task(s). Retry or dismiss it.","need.budget":"Needs you: the budget is spent. Raise it in the Orchestration tab.","need.paused":"Needs you: the queue is paused. Go on with /sisyphus resume.","need.price":"Needs you: a model has no price. Set it in Settings, under Sisyphus.","need.target":"Needs you: {ids}: {reason}. It goes on by itself then; /sisyphus land ID lands it where you are.","need.room":"{ids}: {reason}. It goes on by itself then.","need.none":"Nothing needs you.","state.none":"No tasks yet.","state.running":"{ids}: running.","state.waiting":"{ids}: waiting for help.","state.queued":"{ids}: queued.","state.paused":"{ids}: queued, and the queue is paused.","state.held":"{ids}: held behind a failure.","state.failed":"{ids}: failed.","state.cancelled":"{ids}: cancelled.","state.done":"{ids}: done.","state.proven":"{ids}: in your tree, and proven.","state.unproven":"{ids}: in your tree, but not proven.","state.earlier":"Earlier tasks are in the Orchestration tab, under History.","state.finalCheck":"The final check is running.","state.broken":"Failing on the final tree: {ids}.","state.usage":"Used {tokens} tokens in {seconds} s of run time.","why.cancelledByUser":"Cancelled by the user.","why.cancelledByParent":"Cancelled by Sisyphus.","why.undoneByUser":"Undone by the user.","why.undoneByParent":"Undone by Sisyphus.","why.check":"The check `{command}` ended with {ending}, after {rounds} round(s) of rework.","why.unproven":"The change is not proven: {reason}, after {rounds} round(s) of rework.","why.race":"None of its {count} attempts passed. {reason}","why.strayed":"It changed files outside its writes, after {rounds} round(s) of rework.","why.protected":"It changed protected files, after {rounds} round(s) of rework.","why.protectedInPlace":"Protected files changed while it worked in the user's tree: {files}.","why.checkNotRun":"The check could not run: {problem}","why.review":"The review still blocks the work, after {rounds} round(s) of rework.","why.reviewGaps":"The review left gaps, so it is no approval.","why.markers":"Conflict markers are left in {files}, after {rounds} round(s) of rework.","why.conflict":"The change conflicts with the workspace in {files}, after {rounds} rounds of resolving conflicts.","why.notWritten":"The change could not be written to the workspace: {problem}","why.noCheckout":"Its checkout could not be made. {problem}","why.tokens":"Reached the task's tokens budget ({used} of {limit}).","why.seconds":"Reached the task's seconds budget ({used} of {limit}).","why.cost":"Reached the task's cost budget ({used} of {limit}).","why.gateOutOfTime":"{reason} Its {stage} was stopped unfinished.","why.noReport":"The child ended its turn without a report: it either finished or gave up.","why.callsAsText":"The model kept writing its tool calls as plain text, which is no report.","why.outputLimit":"The child's answer reached the model's output limit.","why.lostRace":"{id} passed first.","why.answered":"The request was answered directly.","why.stalled":"The child was silent for {seconds} s (stallSeconds).","why.hostStopped":"The host or the plugin stopped while this child was at work.","why.sessionClosed":"The parent's session was closed while this child was at work.","why.userStopped":"The user stopped the child.","unproven.broken":"its check fails on the plan's final tree","unproven.inPlace":"it had no checkout, so the check was not run without its change","unproven.passes":"the check passes without the change too","unproven.unfinished":"the check did not run to its end without the change","unproven.oldTests":"it edits tests, and the check did not run to its end with the old ones","unproven.noChange":"no file changed","unproven.nothingLeft":"nothing of its change is left","hold.branch":"waiting for the branch {wanted} to be checked out again, in place of {current}","hold.git":"waiting for git to finish ({operation})","hold.room":"waiting for {megabytes} MB of free disk space","inPlace.noGit":"the workspace is not in a git repository","inPlace.off":"isolation is off","end.denied":"{ending}, denied by the {mode} sandbox","end.exit":"exit code {code}","end.signal":"signal {name}","end.timeOut":"a time-out after {seconds} s","end.notRun":"not run","did.pause":"Paused the queue.","did.pauseAgain":"The queue is already paused.","did.resume":"Resumed the queue.","did.resumeAgain":"The queue is not paused.","did.cancel":"Cancelled {ids}.","did.cancelNothing":"Nothing is open.","did.restore":"Done again, with the earlier result: {ids}.","did.release":"No longer helping, and still done: {ids}.","did.lapse":"{id} is now unverified: its files may have changed since its gates passed. continue runs them again.","did.stopCheck":"The final check was stopped unfinished.","did.stop":"Nothing starts until you write to Sisyphus again.","did.approve":"Approved {ids}.","did.approveNothing":"Nothing is waiting for approval.","did.undo":"Undid {id}: its change to {count} file(s) is taken back.","did.land":"{id} lands here, once it has passed its check on these files.","did.landAmid":"Git has not finished ({operation}). Aborting that erases the change.","did.branch":"Made the branch {name}, with {count} commit(s): {ids}.","did.leaveOut":"Left out, since they are in submodules: {files}.","did.outdatePackages":"To update the installed packages, run: {command}","did.expose":"Git no longer ignores {files}. Ignore them again before you commit.","did.leaveOutIgnored":"Left out, since git ignores them: {files}.","did.runUnapproved":"Started {ids}. Writers wait for /sisyphus approve. Follow them in the Orchestration tab.","did.run":"Started {ids}. Follow them in the Orchestration tab.","did.diffNothing":"{id} changed no file that git sees.","no.word":"Unknown word {word}. Use {hint}.","no.usage":"Use /sisyphus {usage}.","no.task":"No task, child or open help request has the id {id}. orchestration_status lists the ids.","no.preset":"Use this in a session with the Sisyphus preset.","no.session":"The session is not open in this host. Open it, then try again.","no.otherHost":"Another dsh process is running the tasks of session {id}. Use that one, or close it.","no.git":"The workspace is not in a git repository, so no change is recorded. Run git init there for later tasks.","no.workspace":"The workspace {workspace} is gone. If it was moved or renamed, move it back, or open a session in its new place.","no.checkout":"No writer can work here, since {reason}. With isolation: off in your own settings, writers edit your files directly.","no.notHeld":"{id} is not waiting for a branch or for git, so there is nothing to let through.","no.branchName":"The branch {name} exists. Choose another name.","no.branchWork":"No task of this session has landed a change.","no.branchNews":"No branch was made: there is nothing that HEAD lacks.","no.branchBase":"No branch was made: the change of {id} builds on edits that HEAD lacks, in {files}. Commit your own edits there first, or commit by hand.","no.undoConflict":"{id} cannot be undone: later changes conflict with it in {files}. Nothing was changed. Undo the later task first, or edit by hand.","no.undoBusy":"{id} cannot be undone while {other} works in the tree. Wait for it, or cancel it.","no.undoAmid":"{id} cannot be undone until git has finished ({operation}). Nothing was changed.","no.undoElsewhere":"{id} landed on {branch}, and its change is not in these files. Check that out, then undo it.","no.undoStashed":"The change of {id} is not in these files, and may be in your stash. Apply or drop that, then undo it.","no.undoAgain":"{id} has been undone already.","no.undoNothing":"{id} has no recorded change in the workspace, so there is nothing to undo.","no.edit":"{id} has started or ended, so it cannot be edited. Write to it, or cancel it.","no.belowSettings":"The limit in Settings is {limit}. Lower it there.","no.limit":"This has no limit to change. Set one in Settings.","no.save":"Not saved. Bad sisyphus settings in {file}: {problem}. Correct or remove that. Then save again.","warn.settings":"Bad sisyphus settings in {file}: {problem}. Correct or remove that.","warn.role":"{file} was skipped: {problem}. No task starts as {role} until it is mended.","warn.isolation":"The project settings of {workspace} say isolation: off, which is not applied. Only your own settings can switch it off.","warn.setup":"The project in {workspace} runs this setup command in each checkout: {command}","warn.exposed":"Since {id} landed, git no longer ignores these files of yours: {files}. Ignore them again before you commit.","warn.notify":"The notify command failed: {problem}. Correct it in the Sisyphus settings.","warn.budget":"Session {id} has spent its budget, so its turn was ended.","warn.loop":"Session {id} kept repeating the same calls, so its turn was ended.","warn.dispatches":"Session {id} kept dispatching past maxDispatches, so its turn was ended."},ds=/\{(\w+)\}/g,Rr=2e3,It=(e,t={})=>Ue[e].replace(ds,(n,s)=>String(t[s])),Cr=Object.keys(Ue).map(e=>{let t=Ue[e].replace(/[.()]/g,"\\$&");return{code:e,pattern:new RegExp(`^${t.replace(ds,"(?<$1>.+?)")}$`)}});function Er(e){for(let{code:t,pattern:n}of e.length>Rr?[]:Cr){let s=n.exec(e);if(s)return{text:e,code:t,values:{...s.groups}}}return{text:e}}var Oe=e=>e.split(`
`).map(Er);var vn=e=>e.kind==="branch"||e.kind==="git"||e.kind==="room";function ls(e){return e.kind==="branch"?It("hold.branch",e):e.kind==="git"?It("hold.git",e):It("hold.room",{megabytes:Math.ceil(e.bytes/2**20)})}var dt=(e="")=>e.includes("check fails");function cs(e){let[t,n]=[e.includes("check passed"),e.includes("review passed")];if(t&&n)return["gates.both"];let o=[[t,"gates.check"],[dt(e),"gates.broken"],[n,"gates.review"],[e.includes("partial"),"gates.partial"]].filter(([r])=>r).map(([,r])=>r);return o.length>0?o:["gates.none"]}var Br=new Intl.NumberFormat("en",{notation:"compact",maximumFractionDigits:1}),Ge=e=>Br.format(e),kn=e=>e>0&&e<.1?String(Number(e.toPrecision(2))):e.toFixed(2);function lt(e,t){return t.unpriced?t.cost>0?e("usage.atLeast",{amount:kn(t.cost)}):"\u2013":kn(t.cost)}function ke(e,t){if(t<9.95)return e("time.s",{s:Number(Math.max(0,t).toFixed(1))});let n=Math.round(t),[s,o,r]=[Math.floor(n/3600),Math.floor(n/60)%60,n%60];return s>0?e("time.hm",{h:s,m:o}):o>0?e("time.ms",{m:o,s:r}):e("time.s",{s:r})}var Mt=(e,t,n)=>t==="tokens"?Ge(n):t==="cost"?kn(n):ke(e,n);function M(e,t){let s=new Date(t).toDateString()===new Date().toDateString()?{}:{month:"short",day:"numeric"};return new Date(t).toLocaleString(e,{...s,hour:"numeric",minute:"2-digit"})}var Or=new Set(["reason","ending"]);function Ir(e,{text:t,code:n,values:s={}}){if(!n)return t;let o=Object.entries(s).map(([r,i])=>[r,Or.has(r)?L(e,Oe(i)):i]);return e(n,Object.fromEntries(o))}var L=(e,t)=>t.map(n=>Ir(e,n)).join(`
`);function At(e,t){return t instanceof ge?L(e,t.coded):t instanceof Be?t.status?t.status===401?e("link.login"):e("link.refused",{status:t.status}):e("link.lost"):St(t)}var ps=3;function Mr(e,t){if(vn(t))return L(e,Oe(ls(t)));if(t.kind!=="after")return e(`wait.${t.kind}`,{id:"id"in t?t.id:""});let n=t.ids.length-ps,s=t.ids.slice(0,ps).join(", ");return e("wait.after",{ids:n>0?`${s} +${n}`:s})}function Ye({status:e,stage:t,undone:n,wait:s,needsApproval:o}){return s&&(s.kind==="held"||vn(s))?"held":o?"approval":n?"undone":t==="prove"?"proving":t==="race"&&e==="running"?"racing":t==="land"?"landing":e}function xn(e,t){let{size:n,done:s,failed:o,cancelled:r}=t;return[o>0&&e("group.failed",{count:o}),e("plan.progress",{done:s,total:n}),r>0&&e("group.cancelled",{count:r})].filter(Boolean).join(" \xB7 ")}function ct(e,t){if(t.progress&&!t.undone)return xn(e,t.progress);if(t.wait)return Mr(e,t.wait);if(t.stage==="land")return e("wait.land");if(t.stage==="prove"||t.stage==="race")return e(`stage.${t.stage}`);if(!t.undone){if(t.cause)return e(`cause.${t.cause}`)+(t.dismissed?` \xB7 ${e("status.dismissed")}`:"");if(t.verdict)return e(`verdict.${t.verdict}`);if(t.gates)return cs(t.gates).map(n=>e(n)).join(" \xB7 ")}}var us=(e,t)=>[e(`status.${Ye(t)}`),ct(e,t)].filter(Boolean).join(" \xB7 ");var Xe=require("react");var hs=require("react");var ys=require("@deepseek-ai/dsh-client-ui-primitives"),Lt=require("react");var fs=require("react");var ms=require("react"),Ie=class{#t=new Map;#e=new Set;subscribe=t=>(this.#e.add(t),()=>this.#e.delete(t));get(t){return this.#t.get(t)}set(t,n){n===void 0?this.#t.delete(t):this.#t.set(t,n);for(let s of this.#e)s()}},Je=(e,t)=>(0,ms.useSyncExternalStore)(e.subscribe,()=>e.get(t));var Ht=new Ie,gs=e=>(0,fs.useSyncExternalStore)(Ht.subscribe,()=>e.some(t=>Ht.get(t))),qe=e=>[Je(Ht,e)??"",t=>Ht.set(e,t||void 0)];var Me=require("react");var Ar=2e3;function Nn(e,t){let[n,s]=(0,Me.useState)({}),o=(0,Me.useRef)(Promise.resolve());return(0,Me.useEffect)(()=>{let r=!0,i,a=async()=>{try{r&&s({value:await e()})}catch(l){if(!r)return;s(({value:p})=>({value:p,error:l})),l instanceof Be&&(i=setTimeout(d,Ar))}},d=()=>{o.current=o.current.then(a)};return d(),()=>{clearTimeout(i),r=!1}},[t]),n}var J=(e,t,n)=>Nn(()=>ye(e,t),JSON.stringify([e,t,n]));function Hr(){let e=document.activeElement,t=[e?.closest(".sy-detail"),e?.closest(".sy-panel")?.querySelector(".sy-main")];return()=>requestAnimationFrame(()=>{let n=t.find(s=>s?.isConnected);n instanceof HTMLElement&&document.activeElement?.matches("body, :disabled")&&n.focus({preventScroll:!0})})}function I(){let[e,t]=(0,Me.useState)({isBusy:!1}),n=(0,Me.useRef)(!1);return{...e,async run(s){if(n.current)return;n.current=!0;let o=Hr();t({isBusy:!0});try{await s(),t({isBusy:!1})}catch(r){t({isBusy:!1,error:r})}n.current=!1,o()}}}var Ze=require("react/jsx-runtime"),P=({tone:e,children:t})=>(0,Ze.jsxs)("div",{className:"sy-banner","data-tone":e,role:e==="failed"?"alert":"status",children:[(0,Ze.jsx)(b,{name:e}),(0,Ze.jsx)("div",{className:"sy-text",children:t})]});function S({error:e}){let{t}=c();return e?(0,Ze.jsx)(P,{tone:"failed",children:At(t,e)}):null}var Ae=e=>t=>{t.key!=="Escape"||t.nativeEvent.isComposing||(t.stopPropagation(),e())};var Z=require("react/jsx-runtime"),v=({repeats:e,onClick:t,...n})=>(0,Z.jsx)(ys.Button,{type:"button",variant:"outline",size:"sm",...n,onClick:s=>s.detail>1&&!e?s.preventDefault():t?.(s)});function oe({question:e,onConfirm:t,...n}){let{t:s}=c(),[o,r]=(0,Lt.useState)("idle");if(o!=="asking")return(0,Z.jsx)(v,{...n,autoFocus:o==="answered",onClick:()=>r("asking")});let i=()=>{r("answered"),t()};return(0,Z.jsxs)("fieldset",{className:"sy-row sy-confirm","aria-label":e,onKeyDown:Ae(()=>r("answered")),children:[(0,Z.jsx)("span",{children:e}),(0,Z.jsx)(v,{variant:"primary",onClick:i,children:s("action.yes")}),(0,Z.jsx)(v,{autoFocus:!0,onClick:()=>r("answered"),children:s("action.no")})]})}function Ft({draftKey:e,label:t,submit:n,whenBlank:s,onSend:o}){let[r,i]=qe(e),a=(0,Lt.useRef)(null),{run:d,isBusy:l,error:p}=I(),u=r.trim()?r:s;return(0,Z.jsxs)("form",{ref:a,className:"sy-stack",onSubmit:m=>{m.preventDefault(),u&&d(()=>o(u).then(()=>i("")))},children:[(0,Z.jsxs)("div",{className:"sy-message",children:[(0,Z.jsx)("textarea",{className:"sy-input",rows:1,"aria-label":t,placeholder:t,value:r,onChange:m=>i(m.target.value),onKeyDown:m=>{m.key!=="Enter"||m.shiftKey||m.nativeEvent.isComposing||(m.preventDefault(),a.current?.requestSubmit())}}),(0,Z.jsx)(v,{type:"submit",variant:"primary",disabled:!u||l,children:n})]}),(0,Z.jsx)(S,{error:p})]})}var Qe=({label:e,isOn:t,onChange:n})=>(0,Z.jsxs)("button",{type:"button",role:"switch",className:"sy-switch","aria-checked":t,onClick:()=>n(!t),children:[(0,Z.jsx)("span",{className:"sy-switch-track"}),e]});var He=require("react/jsx-runtime"),h=({title:e,count:t,aside:n,children:s})=>(0,He.jsxs)("section",{className:"sy-stack","aria-label":e,children:[(0,He.jsxs)("header",{className:"sy-heading",children:[(0,He.jsxs)("h3",{children:[e," ",t!==void 0&&(0,He.jsx)("span",{className:"sy-dim",children:t})]}),n]}),s]});function B(e,t){let{t:n}=c(),[s,o]=(0,hs.useState)(t),r=e.length>s&&(0,He.jsx)("div",{children:(0,He.jsx)(v,{variant:"ghost",onClick:()=>o(s*3),children:n("action.more",{count:e.length-s})})});return[e.slice(0,s),r]}var Lr="diff --git ",ws="rename to ",Fr=/^(diff --git|index|---|\+\+\+) /,$r={"+":"added","-":"removed"," ":"context"};function bs(e){return e.startsWith('"')?e.slice(1,-1).replace(/\\(["\\])|(?:\\[23][0-7]{2})+/g,(t,n)=>{if(n)return n;let s=t.split("\\").slice(1).map(o=>Number.parseInt(o,8));return new TextDecoder().decode(new Uint8Array(s))}):e}function _r(e){let t=e.find(s=>s.startsWith(ws));if(t)return bs(t.slice(ws.length));let n=(e[0]??"").slice(Lr.length);return bs(n.slice((n.length+1)/2)).replace(/^b\//,"")}function Dr(e){let t=e.replace(/\n$/,"").split(`
`),n=t.findIndex(i=>i.startsWith("@@")),s=n<0?t:t.slice(0,n),o=t.flatMap((i,a)=>a>=s.length?{kind:$r[i.charAt(0)]??"remark",text:i}:Fr.test(i)?[]:{kind:"remark",text:i}),r=i=>o.filter(a=>a.kind===i).length;return{path:_r(s),lines:o,added:r("added"),removed:r("removed")}}var vs=e=>e?e.split(/(?<=\n)(?=diff --git )/).map(Dr):[],Sn=e=>e.replace(/[\u202a-\u202e\u2066-\u2069]/g,t=>`<U+${t.charCodeAt(0).toString(16).toUpperCase()}>`);var K=require("react/jsx-runtime"),Pn={files:20,openFiles:5,lines:200},Tn=2e3;function Ur({lines:e}){let{t}=c(),[n,s]=B(e,Pn.lines);return(0,K.jsxs)(K.Fragment,{children:[(0,K.jsx)("div",{className:"sy-code sy-patch",children:[...n.entries()].map(([o,{kind:r,text:i}])=>(0,K.jsxs)("div",{"data-line":r,children:[Sn(i.slice(0,Tn)),i.length>Tn&&(0,K.jsx)("span",{className:"sy-tag",children:t("diff.longLine",{count:i.length-Tn})})]},o))}),s]})}function qr({file:e,startsOpen:t}){let[n,s]=(0,Xe.useState)(t);return(0,K.jsxs)("details",{className:"sy-patch-file",open:n,onToggle:({currentTarget:o})=>s(o.open),children:[(0,K.jsxs)("summary",{className:"sy-text",children:[(0,K.jsx)("span",{className:"sy-mono sy-strong",children:Sn(e.path)})," ",(0,K.jsxs)("span",{className:"sy-dim sy-number",children:["+",e.added," \u2212",e.removed]})]}),n&&(0,K.jsx)(Ur,{lines:e.lines})]})}var $t=(0,Xe.memo)(({patch:e})=>{let t=(0,Xe.useMemo)(()=>vs(e),[e]),[n,s]=B(t,Pn.files);return(0,K.jsxs)(K.Fragment,{children:[[...n.entries()].map(([o,r])=>(0,K.jsx)(qr,{file:r,startsOpen:o<Pn.openFiles},`${o} ${r.path}`)),s]})});var Q=require("react/jsx-runtime"),ks=Date.now(),_t=new Ie;function xs({text:e,isError:t}){let{t:n}=c();if(e.startsWith("diff --git "))return(0,Q.jsx)($t,{patch:e});let s=L(n,Oe(e));return t?(0,Q.jsx)(P,{tone:"failed",children:s}):(0,Q.jsx)("p",{className:"sy-text",role:"status",children:s})}function Ns({sessionId:e,node:{args:t,outcome:n}}){let{t:s}=c(),{reply:o}=re(e),r=o&&o.text===n?.text?o.at:void 0,i=(0,Dt.useRef)(null);return(0,Dt.useEffect)(()=>{if(!r||!i.current)return;let a=!1,d=new IntersectionObserver(l=>{let p=l.at(-1)?.isIntersecting??!1,u=i.current?.checkVisibility?.()===!1;p?_t.set(e,r):a&&u&&_t.set(e,ks),a=p});return d.observe(i.current),()=>d.disconnect()},[e,r]),(0,Q.jsxs)("div",{ref:i,className:"sy sy-reply sy-stack",children:[(0,Q.jsxs)("p",{className:"sy-line sy-mono sy-dim",children:["/sisyphus ",t?.trim()]}),n?(0,Q.jsx)(xs,{text:n.text??"",isError:n.kind==="error"}):(0,Q.jsx)("p",{className:"sy-dim",children:s("status.running")})]})}function Ss({sessionId:e}){let{t,language:n}=c(),{reply:s}=re(e),o=Je(_t,e)??ks;return!s||s.at<=o?null:(0,Q.jsxs)("section",{className:"sy sy-reply sy-docked","aria-label":t("reply.title"),children:[(0,Q.jsxs)("div",{className:"sy-stack",children:[(0,Q.jsxs)("p",{className:"sy-mono sy-dim",children:["/sisyphus \xB7 ",M(n,s.at)]}),(0,Q.jsx)(xs,{text:s.text,isError:s.isError})]}),(0,Q.jsx)(v,{variant:"ghost","aria-label":t("reply.close"),onClick:()=>_t.set(e,s.at),children:(0,Q.jsx)(b,{name:"close"})})]})}var Ut={...Ue,"why.stalled":"The child was silent for {seconds} s, which is the stall limit.","did.lapse":"{id} is now unverified: its files may have changed since its gates passed. Send it back to run them again.","no.task":"No task has the id {id}. /sisyphus lists them.","warn.dispatches":"Session {id} kept dispatching past the dispatch limit, so its turn was ended.",tab:"Orchestration","page.plan":"Plan","page.timeline":"Timeline","page.history":"History","page.usage":"Usage","page.notes":"Notes","page.sessions":"All sessions","empty.title":"No tasks yet","empty.how":"Start a session with the Sisyphus preset and describe a goal. Its plan appears here as soon as work is handed out.","link.offline":"Offline","link.lost":"The connection to dsh is lost, so this may be out of date. Check that dsh is still running.","link.login":"Your login has expired. Open the address that dsh printed when it started.","link.refused":"dsh does not serve Sisyphus to this page (HTTP {status}). Open it on localhost, and look for a dsh-sisyphus message in its terminal.","status.queued":"Queued","status.running":"Running","status.waiting":"Waiting","status.checking":"Checking","status.reviewing":"In review","status.done":"Done","status.failed":"Failed","status.cancelled":"Cancelled","status.held":"Held","status.landing":"Landing","status.proving":"Proving","status.racing":"Racing","status.approval":"Needs you","status.undone":"Undone","status.dismissed":"Dismissed","count.needsYou":"for you","count.running":"running","count.finalCheck":"final check","count.waiting":"waiting","count.queued":"queued","count.paused":"paused","count.failed":"failed","count.held":"held","wait.held":"Held because {id} failed","wait.after":"After {ids}","wait.approval":"Waiting for your approval","wait.paused":"The queue is paused","wait.planning":"Waiting for plan mode to end","wait.budget":"The budget is spent","wait.writer":"Waiting for {id} to finish writing","wait.slots":"Waiting for a slot","wait.ready":"Waiting for room on the host","wait.land":"In the merge queue","wait.inPlace":"Waiting to land until {id} has finished in your tree.","stage.prove":"Testing what its check proves","stage.race":"The first attempt to pass lands","kind.try":"Attempt","cause.start_failed":"Could not start","cause.model_error":"Model error","cause.max_tokens":"Output limit reached","cause.refused":"The model refused","cause.stalled":"Stalled","cause.interrupted":"Interrupted","cause.disposed":"Closed by the host","cause.ambiguous":"Outcome unclear","cause.check_failed":"Check failed","cause.review_rejected":"Rejected in review","cause.over_budget":"Over budget","cause.conflict":"Conflict","cause.looping":"Went in circles","cause.unknown":"Cause unknown","gates.none":"Unverified","gates.check":"Check passed","gates.review":"Review passed","gates.both":"Check and review passed","gates.broken":"Check fails on the final tree","gates.partial":"Partly reviewed","proof.title":"Proof","proof.proven":"Proven","proof.provenHint":"The check passes with the change and fails without it.","proof.unproven":"Unproven","proof.unprovenHint":"The check passed, but nothing shows that it needs the change.","proof.tests_changed":"Tests changed","proof.tests_changedHint":"The check passes only because existing tests were edited or removed.","proof.unchanged":"No change","proof.unchangedHint":"No file changed.","proof.unverified":"No check","proof.unverifiedHint":"The task has no check, or its files may have changed since that passed.","proof.because":"Why: {reason}","proof.tests":"Tests edited or removed","verdict.blocked":"Blocked","verdict.incomplete":"Incomplete","verdict.needs_verification":"Needs verification","verdict.mergeable":"Mergeable","run.completed":"Reported","run.held":"Held","run.asked":"Asked for help","access.read":"Read-only","access.write":"Can write","tag.checkout":"Checkout","tag.inPlace":"In place","tag.landed":"Landed","tag.landedEarlier":"Landed earlier","tag.notLanded":"Not landed","place.checkout":"A checkout of its own","place.shared":"The checkout of the task that it serves","place.inPlace":"Your tree, in place","place.because":"Your tree, because {reason}","fate.landed":"Landed in your tree","fate.landedEarlier":"An earlier attempt landed; the latest has not","fate.notLanded":"Not landed","fate.inTree":"In your tree","fate.undone":"Taken back out of your tree","time.s":"{s}s","time.ms":"{m}m {s}s","time.hm":"{h}h {m}m","action.pause":"Pause queue","action.resume":"Resume queue","action.cancelAll":"Cancel all","action.cancel":"Cancel task","action.land":"Land here","action.undo":"Undo","action.refresh":"Refresh","action.answer":"Answer","action.retry":"Retry","action.retryFailures":"Retry failures","action.approve":"Approve","action.edit":"Edit","action.drop":"Drop","action.sendBack":"Send back","action.steer":"Send","action.raise":"Raise budget","action.transcript":"Open transcript","action.showTask":"Show task","action.delete":"Delete","action.close":"Close","action.more":"Show more ({count} left)","action.yes":"Yes","action.no":"No","action.dismiss":"Dismiss","action.lower":"Lower budget","action.copy":"Copy","confirm.cancel":"Cancel it and its dependants?","confirm.cancelAll":"Cancel every open task ({count}), and stop Sisyphus?","confirm.land":"Land it where you are now?","confirm.undo":"Take back its change, and cancel its open dependants?","confirm.delete":"Delete it?","confirm.restore":"Clear all your settings?","confirm.dismiss":"Give it up, and cancel its dependants?","message.retry":"A note for the retry (optional)","message.retryFailures":"A note for the failed tasks (optional)","message.sendBack":"What should change?","message.steer":"A message for its next step","paused.user":"The queue is paused. Running tasks go on; no new one starts.","paused.failures":"The queue paused itself after several failures in a row. See the failed tasks for the cause, then resume it.","paused.unpriced":"The queue is paused: a cost budget applies, and a model has no price. Set its price in Settings, and work goes on.","halt.rateLimit":"{provider} is turning away requests for {model}. Work waits until {time}, and then tries again.","halt.spent":"The budget is spent. Work is held, and goes on when you raise it.","halt.stopped":"You stopped Sisyphus. Its notices are kept until you write to it again.","halt.closed":"This session is not open in this dsh process. Send it a message to carry on.","halt.spentIdle":"The budget is spent. No new work starts until you raise it.","undelivered.title":"Undelivered notices","undelivered.hint":"Sisyphus gets these notices at its next step.","help.title":"Help requests","help.answer":"Your answer","help.answered":"Answered. The task resumes when its turn comes.","help.forwarded":"passed to {id}","intent.explore":"needs a code search","intent.read_doc":"needs documentation","intent.look_image":"needs an image read","intent.replan":"needs a new plan","intent.execute":"needs something run","intent.ask_user":"asks you","plan.active":"Active","plan.queue":"Queue","plan.finalCheck":"Final check: the plan\u2019s checks are running once more, on the tree that its writers left.","plan.progress":"{done} of {total} done","plan.part":"The {count} tasks nearest to the current work","plan.title":"Plan of {time}","plan.graph":"Dependencies","plan.finished":"Finished","group.tasks":"Tasks","group.tasksOf":"Tasks of {id}","group.draw":"Draw the tasks of {id}","group.size":"{count} tasks","group.failed":"{count} failed","group.cancelled":"{count} cancelled","group.notBegun":"{count} more join the queue as these end.","approval.title":"Waiting for your approval","approval.hint":"These tasks can change files. Approve lets them all start; edit or drop any first.","approval.editing":"Save or discard your edit before you approve.","approval.anywhere":"Any file that is not protected","edit.title":"Edit {id}","edit.writes":"May write (one path per line)","timeline.none":"Nothing has run yet.","timeline.earlier":"Earlier plans","history.search":"Search history","history.outcome":"Outcome","history.any":"Any outcome","history.none":"No task has finished yet.","history.noMatch":"No finished task matches.","history.newer":"Newer","history.older":"Older","history.page":"Page {page}","sessions.idle":"Idle","measure.tokens":"Tokens","measure.seconds":"Run time","measure.cost":"Cost","unit.tokens":"Tokens","unit.seconds":"Seconds","unit.cost":"Cost","price.input":"Input","price.cachedInput":"Cached input","price.output":"Output","usage.title":"This session","usage.of":"of {limit} \xB7 {percent}%","usage.unlimited":"No limit","usage.unpriced":"{count} tokens have no price","usage.atLeast":"at least {amount}","usage.tokens":"{count} tokens","usage.cost":"cost {amount}","usage.new.tokens":"New limit in tokens","usage.new.seconds":"New limit in seconds","usage.new.cost":"New cost limit","usage.byRole":"By role and model","usage.hint":"Set budgets and prices in Settings, under Sisyphus.","usage.invalid":"{name} must be a number above 0.","notes.title":"Notes","notes.hint":"Short facts that the tasks of this session share with each other.","notes.everyone":"everyone","mention.pending":"Not read yet","mention.delivered":"Delivered","mention.undelivered":"Undelivered","lessons.title":"Lessons","lessons.use":"Use lessons","lessons.hint":"Kept for each workspace. Those that match a new task join its brief.","lessons.off":"Lessons are off in every workspace. Those already kept stay here.","lessons.fact":"Recorded fact","lessons.heuristic":"Kept by Sisyphus","lessons.times":"learned {times} times","detail.title":"Task {id}","detail.brief":"Brief","detail.result":"Result","detail.earlierResult":"Earlier result","detail.report":"Review report","detail.check":"Check","detail.review":"Review","detail.projectChecks":"The project\u2019s checks","detail.unseen":"Not shown in full to the reviewer","detail.leftBehind":"Left behind, as ignored files or copies of them","detail.noLongerIgnored":"Git no longer ignores these files of yours. Ignore them again before you commit","detail.updatePackages":"To update your own packages, run","detail.findings":"Findings","detail.noFindings":"No findings.","detail.changed":"Changed files","detail.strayed":"Outside its paths","detail.timeline":"Timeline","detail.footnotes":"Footnotes","diff.title":"Diff","diff.loading":"Reading the change\u2026","diff.none":"No change to files that git sees.","diff.cutShort":"The diff is too long, and ends early. The list above has every file.","diff.longLine":"{count} more characters","branch.title":"Keep as branch","branch.name":"Branch name","branch.create":"Create branch","branch.hint":"One commit for each landed task. Your files and your current branch stay as they are.","field.role":"Role","field.model":"Model","field.place":"Works in","field.change":"Change","field.after":"After","field.owner":"Part of","field.tryAt":"Attempt at","field.group":"Group","field.item":"Item","field.parts":"Parts","field.writes":"May write","finding.blocking":"Blocking","finding.non_blocking":"Non-blocking","finding.verify":"To verify","finding.architecture":"Architecture","finding.gap":"Gap","finding.highlight":"Highlight","confidence.high":"high confidence","confidence.medium":"medium confidence","confidence.low":"low confidence","glance.needsYou":"Needs you","glance.nothing":"Nothing","glance.noneBlocks":"Nothing is blocked","glance.needs":"{count} to deal with","glance.failed":"Failed: {failed}","glance.tree":"In your tree","glance.landed":"{count} landed","glance.noneLanded":"No recorded change","glance.showLanded":"Show the changes","glance.proof":"How well proven","glance.proven":"{proven} of {total} proven","glance.noProof":"Nothing to judge","glance.unfinished":"Unfinished","glance.broken":"Failing on the final tree:","needs.question":"Questions: {count}","needs.approval":"To approve: {count}","needs.held":"Stuck behind a failure: {count}","needs.hold":"Waiting to land: {count}","needs.paused":"Paused","needs.budget":"Out of budget","needs.closed":"Waits to be opened","failures.title":"Failed tasks","failures.holds":"Holds back {count}","final.passed":"The final check passed.","final.failed":"The final check failed: these changes do not pass together.","final.own":"The plan\u2019s own check fails on the final tree.","final.notRun":"The final check could not run.","final.title":"On the final tree","final.stopped":"The final check was stopped unfinished.","step.work":"Work","step.check":"Check","step.prove":"Prove","step.review":"Review","step.land":"Land","step.passed":"Passed","step.inconclusive":"Proves nothing","step.failed":"Failed","step.current":"Under way","step.due":"To come","outcome.judged":"Judged","outcome.stopped":"Stopped","check.lastFailed":"Its last check failed","wrote.answer":"You answered","wrote.retry":"You retried it","wrote.sendBack":"You sent it back","wrote.steer":"You wrote","copy.done":"Copied","copy.failed":"The browser refused to copy","reply.title":"Reply from Sisyphus","reply.close":"Close the reply","issue.title":"Not saved.","issue.atLeast":"\u201C{name}\u201D must be at least {limit}.","issue.above":"\u201C{name}\u201D must be above {limit}.","issue.atMost":"\u201C{name}\u201D must be at most {limit}.","issue.tooLong":"\u201C{name}\u201D is too long: the limit is {limit}.","issue.whole":"\u201C{name}\u201D must be a whole number.","issue.number":"\u201C{name}\u201D must be a number.","issue.missing":"\u201C{name}\u201D needs a value.","issue.other":"\u201C{name}\u201D is not valid. Correct or clear it.","tool.go_work":"Dispatch","tool.run_plan":"Run plan","tool.continue":"Continue","tool.forward":"Forward","tool.cancel_work":"Cancel","tool.orchestration_status":"Task status","tool.list_subagents":"List children","tool.deep_review":"Deep review","tool.need_help":"Ask for help","tool.note":"Note","tool.submit_review":"Submit review","settings.intro":"Saved changes apply without a restart. Clear a field to restore its default.","settings.unsound":"No task is dispatched until this is corrected. Mend it in the file that is named above.","settings.roles":"Roles","settings.rolesHint":"To add or override a role, put a Markdown file in {directory}","role.apelles":"Diagrams, mock-ups and visual demos","role.explore":"Searching the codebase","role.hephaestus":"Implementation","role.hermes":"Quick, mechanical edits and commands","role.librarian":"Documentation and outside references","role.looker":"Images and other media","role.oracle":"Hard diagnosis, review","role.prometheus":"Turning a request into a plan","settings.custom":"Custom","settings.sessionModel":"Same as the session","settings.oracleModel":"Same as oracle","settings.default":"Default ({value})","settings.effort":"Reasoning effort","settings.usualEffort":"Default effort","settings.fallbacks":"Falls back to","settings.addFallback":"Add fallback","settings.remove":"Remove {name}","settings.escalate":"Last round of rework: {model}","settings.lastRound":"{name}, last round","settings.sameModel":"Same model","settings.limits":"Limits","settings.slots":"Slots","settings.slotsHint":"Tasks running at once in one session","settings.maxChildren":"Slots in all","settings.maxChildrenHint":"Tasks running at once across sessions","settings.providerSlots":"Slots on {provider}","settings.providerSlotsHint":"Tasks running at once on this provider, across sessions","settings.stallSeconds":"Stall limit","settings.stallSecondsHint":"Seconds of silence before a task is stopped","settings.checkSeconds":"Check limit","settings.checkSecondsHint":"Seconds that a check command may take","settings.maxRework":"Rework rounds","settings.maxReworkHint":"Further tries after a failed check or review","settings.maxDispatches":"Dispatch limit","settings.maxDispatchesHint":"Dispatches between two of your messages","settings.retentionDays":"Retention","settings.retentionDaysHint":"Idle days before a session is archived","settings.deniedCommands":"Denied commands","settings.deniedCommandsHint":"Commands that no task may run, one per line","settings.trustedWorkspaces":"Trusted workspaces","settings.trustedWorkspacesHint":"Folders in which reviewers may use the shell, one per line","settings.flagship":"Flagship reviewers","settings.workhorse":"Workhorse reviewers","settings.checkouts":"Checkouts","settings.checkoutsHint":"A project\u2019s .dsh/sisyphus/settings.yaml overrides these.","settings.isolation":"Isolation","settings.isolationHint":"In git, every writer works in a copy, and only work that passes lands. Off lets writers edit your files directly","isolation.auto":"Automatic","isolation.off":"Off","settings.setup":"Setup command","settings.setupHint":"Runs in each checkout, before its task starts and before each check. Packages are there without it","settings.rules":"Rules for writers","settings.parallelChecks":"Parallel checks","settings.parallelChecksHint":"Switch off where checks share something, such as a database server","settings.sideBySide":"Run side by side","settings.approvePlans":"Plan approval","settings.approvePlansHint":"Readers run, and writers wait until you approve them","settings.askFirst":"Ask me first","settings.checks":"Checks","settings.checksHint":"Commands that every writer\u2019s change must also pass, one per line","settings.tests":"Test files","settings.testsHint":"Globs that tell tests from other files, one per line","settings.protected":"Protected files","settings.protectedHint":"Globs that no task may change, one per line. .dsh/sisyphus/ always is protected","settings.budgets":"Budgets","settings.budgetsHint":"A cost budget needs a price for every model that may run.","settings.scope":"Applies to","settings.budget":"Each session","settings.taskBudget":"Each task","settings.prices":"Prices","settings.pricesHint":"Per million tokens, in any one currency. Clear a row to remove it.","settings.notifications":"Notifications","settings.notify":"Notify command","settings.notifyHint":"Runs when you are needed or a plan ends, with the event as JSON on its input","settings.addPrice":"Add a model","settings.restore":"Restore defaults","settings.discard":"Discard","settings.save":"Save","settings.saved":"Saved","settings.unsaved":"Unsaved changes"};var Ts={"need.question":"\u5F85\u4F60\u5904\u7406\uFF1A{id} \u63D0\u95EE\uFF1A{question}","need.approval":"\u5F85\u4F60\u5904\u7406\uFF1A\u7528 /sisyphus approve \u6279\u51C6 {ids}\u3002","need.held":"\u5F85\u4F60\u5904\u7406\uFF1A{id} \u5931\u8D25\uFF0C{count} \u4E2A\u4EFB\u52A1\u56E0\u6B64\u6401\u7F6E\u3002\u8BF7\u91CD\u8BD5\u6216\u5FFD\u7565\u5B83\u3002","need.budget":"\u5F85\u4F60\u5904\u7406\uFF1A\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u8BF7\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u63D0\u9AD8\u9884\u7B97\u3002","need.paused":"\u5F85\u4F60\u5904\u7406\uFF1A\u961F\u5217\u5DF2\u6682\u505C\u3002\u7528 /sisyphus resume \u7EE7\u7EED\u3002","need.price":"\u5F85\u4F60\u5904\u7406\uFF1A\u67D0\u4E2A\u6A21\u578B\u6CA1\u6709\u4EF7\u683C\u3002\u8BF7\u5728\u201C\u8BBE\u7F6E\u201D\u7684 Sisyphus \u9875\u9762\u586B\u5199\u3002","need.target":"\u5F85\u4F60\u5904\u7406\uFF1A{ids}\uFF1A{reason}\u3002\u4E4B\u540E\u4F1A\u81EA\u52A8\u7EE7\u7EED\uFF1B\u7528 /sisyphus land ID \u53EF\u5408\u5165\u5230\u4F60\u5F53\u524D\u6240\u5728\u7684\u4F4D\u7F6E\u3002","need.room":"{ids}\uFF1A{reason}\u3002\u4E4B\u540E\u4F1A\u81EA\u52A8\u7EE7\u7EED\u3002","need.none":"\u6CA1\u6709\u9700\u8981\u4F60\u5904\u7406\u7684\u4E8B\u3002","state.none":"\u8FD8\u6CA1\u6709\u4EFB\u52A1\u3002","state.running":"{ids}\uFF1A\u8FD0\u884C\u4E2D\u3002","state.waiting":"{ids}\uFF1A\u7B49\u5F85\u5E2E\u52A9\u3002","state.queued":"{ids}\uFF1A\u6392\u961F\u4E2D\u3002","state.paused":"{ids}\uFF1A\u6392\u961F\u4E2D\uFF0C\u961F\u5217\u5DF2\u6682\u505C\u3002","state.held":"{ids}\uFF1A\u56E0\u524D\u7F6E\u4EFB\u52A1\u5931\u8D25\u800C\u6401\u7F6E\u3002","state.failed":"{ids}\uFF1A\u5931\u8D25\u3002","state.cancelled":"{ids}\uFF1A\u5DF2\u53D6\u6D88\u3002","state.done":"{ids}\uFF1A\u5DF2\u5B8C\u6210\u3002","state.proven":"{ids}\uFF1A\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\uFF0C\u4E14\u5DF2\u8BC1\u660E\u3002","state.unproven":"{ids}\uFF1A\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\uFF0C\u4F46\u672A\u8BC1\u660E\u3002","state.earlier":"\u66F4\u65E9\u7684\u4EFB\u52A1\u89C1\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u7684\u5386\u53F2\u8BB0\u5F55\u3002","state.finalCheck":"\u6700\u7EC8\u68C0\u67E5\u6B63\u5728\u8FD0\u884C\u3002","state.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A{ids}\u3002","state.usage":"\u5DF2\u7528 {tokens} \u4E2A token\uFF0C\u8FD0\u884C {seconds} \u79D2\u3002","why.cancelledByUser":"\u5DF2\u7531\u4F60\u53D6\u6D88\u3002","why.cancelledByParent":"\u5DF2\u7531 Sisyphus \u53D6\u6D88\u3002","why.undoneByUser":"\u5DF2\u7531\u4F60\u64A4\u9500\u3002","why.undoneByParent":"\u5DF2\u7531 Sisyphus \u64A4\u9500\u3002","why.check":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u68C0\u67E5 `{command}` \u4ECD\u672A\u901A\u8FC7\uFF08{ending}\uFF09\u3002","why.unproven":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u6539\u52A8\u4ECD\u672A\u5F97\u5230\u8BC1\u660E\uFF1A{reason}\u3002","why.race":"{count} \u6B21\u5C1D\u8BD5\u5747\u672A\u901A\u8FC7\u3002{reason}","why.strayed":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u5B83\u4ECD\u4FEE\u6539\u4E86\u5141\u8BB8\u8303\u56F4\u4E4B\u5916\u7684\u6587\u4EF6\u3002","why.protected":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u5B83\u4ECD\u4FEE\u6539\u4E86\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6\u3002","why.protectedInPlace":"\u5B83\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u5DE5\u4F5C\u671F\u95F4\uFF0C\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6\u53D1\u751F\u4E86\u53D8\u5316\uFF1A{files}\u3002","why.checkNotRun":"\u68C0\u67E5\u65E0\u6CD5\u8FD0\u884C\uFF1A{problem}","why.review":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C\u8BC4\u5BA1\u4ECD\u6709\u963B\u585E\u95EE\u9898\u3002","why.reviewGaps":"\u8BC4\u5BA1\u4E0D\u5B8C\u6574\uFF0C\u4E0D\u80FD\u7B97\u4F5C\u901A\u8FC7\u3002","why.markers":"\u8FD4\u5DE5 {rounds} \u8F6E\u540E\uFF0C{files} \u4E2D\u4ECD\u7559\u6709\u51B2\u7A81\u6807\u8BB0\u3002","why.conflict":"\u89E3\u51B3\u51B2\u7A81 {rounds} \u8F6E\u540E\uFF0C\u6539\u52A8\u5728 {files} \u4E2D\u4ECD\u4E0E\u5DE5\u4F5C\u533A\u51B2\u7A81\u3002","why.notWritten":"\u6539\u52A8\u65E0\u6CD5\u5199\u5165\u5DE5\u4F5C\u533A\uFF1A{problem}","why.noCheckout":"\u65E0\u6CD5\u521B\u5EFA\u5DE5\u4F5C\u526F\u672C\u3002{problem}","why.tokens":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684 token \u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.seconds":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684\u79D2\u6570\u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.cost":"\u5DF2\u8FBE\u5230\u4EFB\u52A1\u7684\u8D39\u7528\u9884\u7B97\uFF08{used} / {limit}\uFF09\u3002","why.gateOutOfTime":"{reason}\u5F53\u524D\u9636\u6BB5\uFF08{stage}\uFF09\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","why.noReport":"\u5B50\u4EE3\u7406\u7ED3\u675F\u65F6\u6CA1\u6709\u62A5\u544A\uFF1A\u53EF\u80FD\u5DF2\u5B8C\u6210\uFF0C\u4E5F\u53EF\u80FD\u5DF2\u653E\u5F03\u3002","why.callsAsText":"\u6A21\u578B\u53CD\u590D\u628A\u5DE5\u5177\u8C03\u7528\u5199\u6210\u666E\u901A\u6587\u672C\uFF0C\u8FD9\u4E0D\u7B97\u62A5\u544A\u3002","why.outputLimit":"\u5B50\u4EE3\u7406\u7684\u56DE\u7B54\u8FBE\u5230\u4E86\u6A21\u578B\u7684\u8F93\u51FA\u4E0A\u9650\u3002","why.lostRace":"{id} \u7387\u5148\u901A\u8FC7\u3002","why.answered":"\u8BE5\u8BF7\u6C42\u5DF2\u88AB\u76F4\u63A5\u56DE\u7B54\u3002","why.stalled":"\u5B50\u4EE3\u7406\u6C89\u9ED8\u4E86 {seconds} \u79D2\uFF0C\u8FBE\u5230\u65E0\u54CD\u5E94\u65F6\u9650\u3002","why.hostStopped":"\u5B50\u4EE3\u7406\u5DE5\u4F5C\u671F\u95F4\uFF0C\u5BBF\u4E3B\u6216\u63D2\u4EF6\u505C\u6B62\u4E86\u3002","why.sessionClosed":"\u5B50\u4EE3\u7406\u5DE5\u4F5C\u671F\u95F4\uFF0C\u4F1A\u8BDD\u88AB\u5173\u95ED\u4E86\u3002","why.userStopped":"\u4F60\u505C\u6B62\u4E86\u5B50\u4EE3\u7406\u3002","unproven.broken":"\u5B83\u7684\u68C0\u67E5\u5728\u8BA1\u5212\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A\u672A\u901A\u8FC7","unproven.inPlace":"\u5B83\u6CA1\u6709\u5DE5\u4F5C\u526F\u672C\uFF0C\u56E0\u6B64\u672A\u5728\u53BB\u6389\u6539\u52A8\u540E\u8FD0\u884C\u68C0\u67E5","unproven.passes":"\u6CA1\u6709\u6B64\u6539\u52A8\u65F6\u68C0\u67E5\u540C\u6837\u901A\u8FC7","unproven.unfinished":"\u53BB\u6389\u6539\u52A8\u540E\uFF0C\u68C0\u67E5\u672A\u80FD\u8FD0\u884C\u5B8C","unproven.oldTests":"\u5B83\u4FEE\u6539\u4E86\u6D4B\u8BD5\uFF0C\u800C\u4F7F\u7528\u65E7\u6D4B\u8BD5\u65F6\u68C0\u67E5\u672A\u80FD\u8FD0\u884C\u5B8C","unproven.noChange":"\u6CA1\u6709\u6587\u4EF6\u88AB\u6539\u52A8","unproven.nothingLeft":"\u5B83\u7684\u6539\u52A8\u5DF2\u4E0D\u5B58\u5728","hold.branch":"\u7B49\u5F85\u4ECE {current} \u5207\u56DE\u5206\u652F {wanted}","hold.git":"\u7B49\u5F85 git \u7ED3\u675F\u5F53\u524D\u64CD\u4F5C\uFF08{operation}\uFF09","hold.room":"\u7B49\u5F85\u78C1\u76D8\u7A7A\u51FA {megabytes} MB","inPlace.noGit":"\u5DE5\u4F5C\u533A\u4E0D\u5728 git \u4ED3\u5E93\u4E2D","inPlace.off":"\u9694\u79BB\u5DF2\u5173\u95ED","end.denied":"{ending}\uFF0C\u88AB {mode} \u6C99\u7BB1\u62D2\u7EDD","end.exit":"\u9000\u51FA\u7801 {code}","end.signal":"\u4FE1\u53F7 {name}","end.timeOut":"{seconds} \u79D2\u540E\u8D85\u65F6","end.notRun":"\u672A\u8FD0\u884C","did.pause":"\u5DF2\u6682\u505C\u961F\u5217\u3002","did.pauseAgain":"\u961F\u5217\u5DF2\u7ECF\u5904\u4E8E\u6682\u505C\u72B6\u6001\u3002","did.resume":"\u5DF2\u6062\u590D\u961F\u5217\u3002","did.resumeAgain":"\u961F\u5217\u6CA1\u6709\u6682\u505C\u3002","did.cancel":"\u5DF2\u53D6\u6D88 {ids}\u3002","did.cancelNothing":"\u6CA1\u6709\u672A\u5B8C\u6210\u7684\u4EFB\u52A1\u3002","did.restore":"\u5DF2\u6062\u590D\u4E3A\u5B8C\u6210\u72B6\u6001\uFF0C\u6CBF\u7528\u4E4B\u524D\u7684\u7ED3\u679C\uFF1A{ids}\u3002","did.release":"\u4E0D\u518D\u63D0\u4F9B\u5E2E\u52A9\uFF0C\u4ECD\u4E3A\u5B8C\u6210\u72B6\u6001\uFF1A{ids}\u3002","did.lapse":"{id} \u73B0\u4E3A\u672A\u9A8C\u8BC1\uFF1A\u901A\u8FC7\u68C0\u67E5\u6216\u8BC4\u5BA1\u540E\uFF0C\u5B83\u7684\u6587\u4EF6\u53EF\u80FD\u53C8\u6709\u53D8\u5316\u3002\u9000\u56DE\u5B83\u5373\u53EF\u91CD\u65B0\u9A8C\u8BC1\u3002","did.stopCheck":"\u6700\u7EC8\u68C0\u67E5\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","did.stop":"\u5728\u4F60\u518D\u6B21\u7ED9 Sisyphus \u53D1\u6D88\u606F\u4E4B\u524D\uFF0C\u4E0D\u4F1A\u542F\u52A8\u4EFB\u4F55\u5DE5\u4F5C\u3002","did.approve":"\u5DF2\u6279\u51C6 {ids}\u3002","did.approveNothing":"\u6CA1\u6709\u7B49\u5F85\u6279\u51C6\u7684\u4EFB\u52A1\u3002","did.undo":"\u5DF2\u64A4\u9500 {id}\uFF1A\u5B83\u5BF9 {count} \u4E2A\u6587\u4EF6\u7684\u6539\u52A8\u5DF2\u64A4\u56DE\u3002","did.land":"{id} \u5728\u8FD9\u4E9B\u6587\u4EF6\u4E0A\u901A\u8FC7\u68C0\u67E5\u540E\uFF0C\u5C06\u5728\u6B64\u5408\u5165\u3002","did.landAmid":"git \u7684\u64CD\u4F5C\u5C1A\u672A\u7ED3\u675F\uFF08{operation}\uFF09\u3002\u4E2D\u6B62\u8BE5\u64CD\u4F5C\u4F1A\u62B9\u6389\u6B64\u6539\u52A8\u3002","did.branch":"\u5DF2\u521B\u5EFA\u5206\u652F {name}\uFF0C\u5305\u542B {count} \u4E2A\u63D0\u4EA4\uFF1A{ids}\u3002","did.leaveOut":"\u4EE5\u4E0B\u6587\u4EF6\u4F4D\u4E8E\u5B50\u6A21\u5757\u4E2D\uFF0C\u672A\u5305\u542B\u5728\u5185\uFF1A{files}\u3002","did.outdatePackages":"\u8981\u66F4\u65B0\u5DF2\u5B89\u88C5\u7684\u4F9D\u8D56\uFF0C\u8BF7\u8FD0\u884C\uFF1A{command}","did.expose":"git \u4E0D\u518D\u5FFD\u7565 {files}\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC\u3002","did.leaveOutIgnored":"\u4EE5\u4E0B\u6587\u4EF6\u88AB git \u5FFD\u7565\uFF0C\u672A\u5305\u542B\u5728\u5185\uFF1A{files}\u3002","did.runUnapproved":"\u5DF2\u542F\u52A8 {ids}\u3002\u53EF\u5199\u4EFB\u52A1\u7B49\u5F85 /sisyphus approve\u3002\u53EF\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u67E5\u770B\u8FDB\u5EA6\u3002","did.run":"\u5DF2\u542F\u52A8 {ids}\u3002\u53EF\u5728\u201C\u7F16\u6392\u201D\u6807\u7B7E\u9875\u67E5\u770B\u8FDB\u5EA6\u3002","did.diffNothing":"{id} \u6CA1\u6709\u6539\u52A8 git \u53EF\u89C1\u7684\u6587\u4EF6\u3002","no.word":"\u65E0\u6CD5\u8BC6\u522B {word}\u3002\u53EF\u7528\uFF1A{hint}\u3002","no.usage":"\u7528\u6CD5\uFF1A/sisyphus {usage}\u3002","no.task":"\u6CA1\u6709 ID \u4E3A {id} \u7684\u4EFB\u52A1\u3002\u53EF\u7528 /sisyphus \u67E5\u770B\u3002","no.preset":"\u8BF7\u5728\u4F7F\u7528 Sisyphus \u9884\u8BBE\u7684\u4F1A\u8BDD\u4E2D\u4F7F\u7528\u6B64\u547D\u4EE4\u3002","no.session":"\u6B64\u4F1A\u8BDD\u672A\u5728\u5F53\u524D\u5BBF\u4E3B\u4E2D\u6253\u5F00\u3002\u8BF7\u6253\u5F00\u540E\u91CD\u8BD5\u3002","no.otherHost":"\u53E6\u4E00\u4E2A dsh \u8FDB\u7A0B\u6B63\u5728\u8FD0\u884C\u4F1A\u8BDD {id} \u7684\u4EFB\u52A1\u3002\u8BF7\u4F7F\u7528\u90A3\u4E2A\u8FDB\u7A0B\uFF0C\u6216\u5C06\u5176\u5173\u95ED\u3002","no.git":"\u5DE5\u4F5C\u533A\u4E0D\u5728 git \u4ED3\u5E93\u4E2D\uFF0C\u56E0\u6B64\u6CA1\u6709\u8BB0\u5F55\u6539\u52A8\u3002\u8FD0\u884C git init \u540E\uFF0C\u4E4B\u540E\u7684\u4EFB\u52A1\u5373\u53EF\u8BB0\u5F55\u3002","no.workspace":"\u5DE5\u4F5C\u533A {workspace} \u5DF2\u4E0D\u5B58\u5728\u3002\u5982\u679C\u5B83\u88AB\u79FB\u52A8\u6216\u6539\u540D\uFF0C\u8BF7\u79FB\u56DE\u539F\u5904\uFF0C\u6216\u5728\u65B0\u4F4D\u7F6E\u6253\u5F00\u4F1A\u8BDD\u3002","no.checkout":"\u65E0\u6CD5\u5728\u6B64\u8FD0\u884C\u53EF\u5199\u4EFB\u52A1\uFF0C\u539F\u56E0\uFF1A{reason}\u3002\u5728\u4F60\u81EA\u5DF1\u7684\u8BBE\u7F6E\u4E2D\u5199\u5165 isolation: off \u540E\uFF0C\u4EFB\u52A1\u4F1A\u76F4\u63A5\u4FEE\u6539\u4F60\u7684\u6587\u4EF6\u3002","no.notHeld":"{id} \u5E76\u672A\u5728\u7B49\u5F85\u5206\u652F\u6216 git\uFF0C\u65E0\u9700\u653E\u884C\u3002","no.branchName":"\u5206\u652F {name} \u5DF2\u5B58\u5728\u3002\u8BF7\u6362\u4E00\u4E2A\u540D\u79F0\u3002","no.branchWork":"\u672C\u4F1A\u8BDD\u8FD8\u6CA1\u6709\u4EFB\u52A1\u5408\u5165\u6539\u52A8\u3002","no.branchNews":"\u672A\u521B\u5EFA\u5206\u652F\uFF1AHEAD \u5DF2\u5305\u542B\u5168\u90E8\u6539\u52A8\u3002","no.branchBase":"\u672A\u521B\u5EFA\u5206\u652F\uFF1A{id} \u7684\u6539\u52A8\u4F9D\u8D56 {files} \u4E2D\u5C1A\u672A\u63D0\u4EA4\u7684\u4FEE\u6539\u3002\u8BF7\u5148\u63D0\u4EA4\u4F60\u5728\u5176\u4E2D\u7684\u4FEE\u6539\uFF0C\u6216\u624B\u52A8\u63D0\u4EA4\u3002","no.undoConflict":"\u65E0\u6CD5\u64A4\u9500 {id}\uFF1A\u4E4B\u540E\u7684\u6539\u52A8\u5728 {files} \u4E2D\u4E0E\u5B83\u51B2\u7A81\u3002\u672A\u505A\u4EFB\u4F55\u66F4\u6539\u3002\u8BF7\u5148\u64A4\u9500\u4E4B\u540E\u7684\u4EFB\u52A1\uFF0C\u6216\u624B\u52A8\u4FEE\u6539\u3002","no.undoBusy":"{other} \u6B63\u5728\u5DE5\u4F5C\u533A\u4E2D\u4FEE\u6539\uFF0C\u6682\u65F6\u65E0\u6CD5\u64A4\u9500 {id}\u3002\u8BF7\u7B49\u5B83\u7ED3\u675F\uFF0C\u6216\u53D6\u6D88\u5B83\u3002","no.undoAmid":"git \u7ED3\u675F\u5F53\u524D\u64CD\u4F5C\uFF08{operation}\uFF09\u4E4B\u524D\u65E0\u6CD5\u64A4\u9500 {id}\u3002\u672A\u505A\u4EFB\u4F55\u66F4\u6539\u3002","no.undoStashed":"\u5F53\u524D\u6587\u4EF6\u4E2D\u6CA1\u6709 {id} \u7684\u6539\u52A8\uFF0C\u5B83\u53EF\u80FD\u5728\u4F60\u7684 stash \u4E2D\u3002\u8BF7\u5148\u5E94\u7528\u6216\u4E22\u5F03\u8BE5 stash\uFF0C\u518D\u64A4\u9500\u3002","no.undoElsewhere":"{id} \u5408\u5165\u5728 {branch} \u4E0A\uFF0C\u5F53\u524D\u6587\u4EF6\u4E2D\u6CA1\u6709\u5B83\u7684\u6539\u52A8\u3002\u8BF7\u5148\u5207\u6362\u8FC7\u53BB\u518D\u64A4\u9500\u3002","no.undoAgain":"{id} \u5DF2\u7ECF\u64A4\u9500\u8FC7\u4E86\u3002","no.undoNothing":"{id} \u5728\u5DE5\u4F5C\u533A\u4E2D\u6CA1\u6709\u6539\u52A8\u8BB0\u5F55\uFF0C\u65E0\u9700\u64A4\u9500\u3002","no.edit":"{id} \u5DF2\u5F00\u59CB\u6216\u5DF2\u7ED3\u675F\uFF0C\u65E0\u6CD5\u7F16\u8F91\u3002\u53EF\u4EE5\u7ED9\u5B83\u7559\u8A00\uFF0C\u6216\u53D6\u6D88\u5B83\u3002","no.belowSettings":"\u201C\u8BBE\u7F6E\u201D\u4E2D\u7684\u4E0A\u9650\u4E3A {limit}\u3002\u8BF7\u5728\u90A3\u91CC\u8C03\u4F4E\u3002","no.limit":"\u6B64\u9879\u6CA1\u6709\u4E0A\u9650\u53EF\u6539\u3002\u8BF7\u5728\u201C\u8BBE\u7F6E\u201D\u4E2D\u8BBE\u5B9A\u3002","no.save":"\u672A\u4FDD\u5B58\u3002{file} \u4E2D\u7684 Sisyphus \u8BBE\u7F6E\u6709\u8BEF\uFF1A{problem}\u3002\u8BF7\u4FEE\u6B63\u6216\u5220\u9664\u540E\u518D\u4FDD\u5B58\u3002","warn.settings":"{file} \u4E2D\u7684 Sisyphus \u8BBE\u7F6E\u6709\u8BEF\uFF1A{problem}\u3002\u8BF7\u4FEE\u6B63\u6216\u5220\u9664\u3002","warn.role":"\u5DF2\u8DF3\u8FC7 {file}\uFF1A{problem}\u3002\u4FEE\u6B63\u4E4B\u524D\uFF0C\u4E0D\u4F1A\u4EE5 {role} \u89D2\u8272\u542F\u52A8\u4EFB\u52A1\u3002","warn.isolation":"{workspace} \u7684\u9879\u76EE\u8BBE\u7F6E\u5199\u6709 isolation: off\uFF0C\u4F46\u4E0D\u4F1A\u751F\u6548\u3002\u53EA\u6709\u4F60\u81EA\u5DF1\u7684\u8BBE\u7F6E\u624D\u80FD\u5173\u95ED\u9694\u79BB\u3002","warn.setup":"{workspace} \u4E2D\u7684\u9879\u76EE\u4F1A\u5728\u6BCF\u4E2A\u5DE5\u4F5C\u526F\u672C\u4E2D\u8FD0\u884C\u6B64\u51C6\u5907\u547D\u4EE4\uFF1A{command}","warn.exposed":"{id} \u5408\u5165\u540E\uFF0Cgit \u4E0D\u518D\u5FFD\u7565\u4F60\u7684\u8FD9\u4E9B\u6587\u4EF6\uFF1A{files}\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC\u3002","warn.notify":"\u901A\u77E5\u547D\u4EE4\u5931\u8D25\uFF1A{problem}\u3002\u8BF7\u5728 Sisyphus \u8BBE\u7F6E\u4E2D\u4FEE\u6B63\u3002","warn.budget":"\u4F1A\u8BDD {id} \u7684\u9884\u7B97\u5DF2\u7528\u5B8C\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002","warn.loop":"\u4F1A\u8BDD {id} \u53CD\u590D\u8FDB\u884C\u76F8\u540C\u7684\u8C03\u7528\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002","warn.dispatches":"\u4F1A\u8BDD {id} \u8D85\u8FC7\u6D3E\u53D1\u4E0A\u9650\u540E\u4ECD\u5728\u6D3E\u53D1\uFF0C\u672C\u8F6E\u5DF2\u88AB\u7ED3\u675F\u3002"};var Ps={...Ts,tab:"\u7F16\u6392","page.plan":"\u8BA1\u5212","page.timeline":"\u65F6\u95F4\u7EBF","page.history":"\u5386\u53F2","page.usage":"\u7528\u91CF","page.notes":"\u7B14\u8BB0","page.sessions":"\u5168\u90E8\u4F1A\u8BDD","empty.title":"\u8FD8\u6CA1\u6709\u4EFB\u52A1","empty.how":"\u7528 Sisyphus \u9884\u8BBE\u65B0\u5EFA\u4F1A\u8BDD\u5E76\u63CF\u8FF0\u76EE\u6807\u3002\u4EFB\u52A1\u6D3E\u51FA\u540E\uFF0C\u8BA1\u5212\u5C31\u4F1A\u663E\u793A\u5728\u8FD9\u91CC\u3002","link.offline":"\u5DF2\u65AD\u5F00","link.lost":"\u4E0E dsh \u7684\u8FDE\u63A5\u5DF2\u65AD\u5F00\uFF0C\u5185\u5BB9\u53EF\u80FD\u5DF2\u8FC7\u65F6\u3002\u8BF7\u786E\u8BA4 dsh \u4ECD\u5728\u8FD0\u884C\u3002","link.login":"\u767B\u5F55\u5DF2\u5931\u6548\u3002\u8BF7\u6253\u5F00 dsh \u542F\u52A8\u65F6\u8F93\u51FA\u7684\u5730\u5740\u3002","link.refused":"dsh \u672A\u5411\u6B64\u9875\u9762\u63D0\u4F9B Sisyphus\uFF08HTTP {status}\uFF09\u3002\u8BF7\u901A\u8FC7 localhost \u6253\u5F00\uFF0C\u5E76\u67E5\u770B\u7EC8\u7AEF\u91CC dsh-sisyphus \u7684\u63D0\u793A\u3002","status.queued":"\u6392\u961F\u4E2D","status.running":"\u8FD0\u884C\u4E2D","status.waiting":"\u7B49\u5F85\u5E2E\u52A9","status.checking":"\u68C0\u67E5\u4E2D","status.reviewing":"\u8BC4\u5BA1\u4E2D","status.done":"\u5DF2\u5B8C\u6210","status.failed":"\u5931\u8D25","status.cancelled":"\u5DF2\u53D6\u6D88","status.held":"\u5DF2\u6401\u7F6E","status.landing":"\u5408\u5165\u4E2D","status.proving":"\u8BC1\u660E\u4E2D","status.racing":"\u5E76\u884C\u5C1D\u8BD5","status.approval":"\u5F85\u4F60\u6279\u51C6","status.undone":"\u5DF2\u64A4\u9500","status.dismissed":"\u5DF2\u5FFD\u7565","count.needsYou":"\u5F85\u4F60\u5904\u7406","count.running":"\u8FD0\u884C\u4E2D","count.finalCheck":"\u6700\u7EC8\u68C0\u67E5","count.waiting":"\u7B49\u5F85\u5E2E\u52A9","count.queued":"\u6392\u961F\u4E2D","count.paused":"\u5DF2\u6682\u505C","count.failed":"\u5931\u8D25","count.held":"\u5DF2\u6401\u7F6E","wait.held":"\u56E0 {id} \u5931\u8D25\u800C\u6401\u7F6E","wait.after":"\u7B49\u5F85 {ids} \u5B8C\u6210","wait.approval":"\u7B49\u5F85\u4F60\u6279\u51C6","wait.paused":"\u961F\u5217\u5DF2\u6682\u505C","wait.planning":"\u7B49\u5F85\u9000\u51FA\u8BA1\u5212\u6A21\u5F0F","wait.budget":"\u9884\u7B97\u5DF2\u7528\u5B8C","wait.writer":"\u7B49\u5F85 {id} \u5199\u5165\u5B8C\u6BD5","wait.slots":"\u7B49\u5F85\u7A7A\u95F2\u540D\u989D","wait.ready":"\u7B49\u5F85\u5BBF\u4E3B\u7A7A\u51FA\u540D\u989D","wait.land":"\u5728\u5408\u5E76\u961F\u5217\u4E2D","wait.inPlace":"\u7B49\u5F85\u5408\u5165\uFF1A{id} \u6B63\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D\u4FEE\u6539\uFF0C\u9700\u7B49\u5B83\u7ED3\u675F\u3002","stage.prove":"\u6B63\u5728\u786E\u8BA4\u68C0\u67E5\u80FD\u8BC1\u660E\u4EC0\u4E48","stage.race":"\u6700\u5148\u901A\u8FC7\u7684\u5C1D\u8BD5\u5C06\u5408\u5165","kind.try":"\u5C1D\u8BD5","cause.start_failed":"\u65E0\u6CD5\u542F\u52A8","cause.model_error":"\u6A21\u578B\u51FA\u9519","cause.max_tokens":"\u8FBE\u5230\u8F93\u51FA\u4E0A\u9650","cause.refused":"\u6A21\u578B\u62D2\u7EDD\u6267\u884C","cause.stalled":"\u957F\u65F6\u95F4\u65E0\u54CD\u5E94","cause.interrupted":"\u88AB\u4E2D\u65AD","cause.disposed":"\u88AB\u5BBF\u4E3B\u5173\u95ED","cause.ambiguous":"\u7ED3\u679C\u4E0D\u660E","cause.check_failed":"\u68C0\u67E5\u672A\u901A\u8FC7","cause.review_rejected":"\u8BC4\u5BA1\u672A\u901A\u8FC7","cause.over_budget":"\u8D85\u51FA\u9884\u7B97","cause.conflict":"\u6539\u52A8\u51B2\u7A81","cause.looping":"\u9677\u5165\u5FAA\u73AF","cause.unknown":"\u539F\u56E0\u672A\u77E5","gates.none":"\u672A\u7ECF\u9A8C\u8BC1","gates.check":"\u68C0\u67E5\u901A\u8FC7","gates.review":"\u8BC4\u5BA1\u901A\u8FC7","gates.both":"\u68C0\u67E5\u548C\u8BC4\u5BA1\u5747\u901A\u8FC7","gates.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7","gates.partial":"\u4EC5\u90E8\u5206\u7ECF\u8FC7\u8BC4\u5BA1","proof.title":"\u8BC1\u660E","proof.proven":"\u5DF2\u8BC1\u660E","proof.provenHint":"\u6709\u6B64\u6539\u52A8\u65F6\u68C0\u67E5\u901A\u8FC7\uFF0C\u6CA1\u6709\u5219\u5931\u8D25\u3002","proof.unproven":"\u672A\u8BC1\u660E","proof.unprovenHint":"\u68C0\u67E5\u66FE\u901A\u8FC7\uFF0C\u4F46\u65E0\u6CD5\u8BF4\u660E\u5B83\u4F9D\u8D56\u6B64\u6539\u52A8\u3002","proof.tests_changed":"\u6D4B\u8BD5\u88AB\u6539\u52A8","proof.tests_changedHint":"\u68C0\u67E5\u80FD\u901A\u8FC7\uFF0C\u53EA\u662F\u56E0\u4E3A\u5DF2\u6709\u6D4B\u8BD5\u88AB\u4FEE\u6539\u6216\u5220\u9664\u3002","proof.unchanged":"\u65E0\u6539\u52A8","proof.unchangedHint":"\u6CA1\u6709\u6587\u4EF6\u88AB\u6539\u52A8\u3002","proof.unverified":"\u65E0\u68C0\u67E5","proof.unverifiedHint":"\u6B64\u4EFB\u52A1\u6CA1\u6709\u68C0\u67E5\u547D\u4EE4\uFF0C\u6216\u68C0\u67E5\u901A\u8FC7\u540E\u5B83\u7684\u6587\u4EF6\u53EF\u80FD\u53C8\u6709\u53D8\u5316\u3002","proof.because":"\u539F\u56E0\uFF1A{reason}","proof.tests":"\u88AB\u4FEE\u6539\u6216\u5220\u9664\u7684\u6D4B\u8BD5","verdict.blocked":"\u6709\u963B\u585E\u95EE\u9898","verdict.incomplete":"\u8BC4\u5BA1\u4E0D\u5B8C\u6574","verdict.needs_verification":"\u6709\u5F85\u9A8C\u8BC1","verdict.mergeable":"\u53EF\u5408\u5E76","run.completed":"\u5DF2\u62A5\u544A","run.held":"\u5DF2\u4FDD\u7559","run.asked":"\u8BF7\u6C42\u5E2E\u52A9","access.read":"\u53EA\u8BFB","access.write":"\u53EF\u5199","tag.checkout":"\u526F\u672C","tag.inPlace":"\u539F\u5730","tag.landed":"\u5DF2\u5408\u5165","tag.landedEarlier":"\u6B64\u524D\u5DF2\u5408\u5165","tag.notLanded":"\u672A\u5408\u5165","place.checkout":"\u72EC\u7ACB\u7684\u5DE5\u4F5C\u526F\u672C","place.shared":"\u6240\u5C5E\u4EFB\u52A1\u7684\u5DE5\u4F5C\u526F\u672C","place.inPlace":"\u4F60\u7684\u5DE5\u4F5C\u533A\uFF08\u539F\u5730\u4FEE\u6539\uFF09","place.because":"\u4F60\u7684\u5DE5\u4F5C\u533A\uFF08\u539F\u5730\u4FEE\u6539\uFF09\uFF0C\u539F\u56E0\uFF1A{reason}","fate.landed":"\u5DF2\u5408\u5165\u4F60\u7684\u5DE5\u4F5C\u533A","fate.landedEarlier":"\u6B64\u524D\u7684\u5C1D\u8BD5\u5DF2\u5408\u5165\uFF0C\u6700\u8FD1\u4E00\u6B21\u672A\u5408\u5165","fate.notLanded":"\u672A\u5408\u5165","fate.inTree":"\u5DF2\u5728\u4F60\u7684\u5DE5\u4F5C\u533A\u4E2D","fate.undone":"\u5DF2\u4ECE\u4F60\u7684\u5DE5\u4F5C\u533A\u64A4\u56DE","time.s":"{s}\u79D2","time.ms":"{m}\u5206{s}\u79D2","time.hm":"{h}\u5C0F\u65F6{m}\u5206","action.pause":"\u6682\u505C\u961F\u5217","action.resume":"\u6062\u590D\u961F\u5217","action.cancelAll":"\u5168\u90E8\u53D6\u6D88","action.cancel":"\u53D6\u6D88\u4EFB\u52A1","action.land":"\u5728\u6B64\u5408\u5165","action.undo":"\u64A4\u9500\u6539\u52A8","action.refresh":"\u5237\u65B0","action.answer":"\u56DE\u7B54","action.retry":"\u91CD\u8BD5","action.retryFailures":"\u91CD\u8BD5\u5931\u8D25\u9879","action.approve":"\u6279\u51C6","action.edit":"\u7F16\u8F91","action.drop":"\u79FB\u9664","action.sendBack":"\u9000\u56DE","action.steer":"\u53D1\u9001","action.raise":"\u63D0\u9AD8\u9884\u7B97","action.transcript":"\u67E5\u770B\u5BF9\u8BDD","action.showTask":"\u67E5\u770B\u4EFB\u52A1","action.delete":"\u5220\u9664","action.close":"\u5173\u95ED","action.more":"\u663E\u793A\u66F4\u591A\uFF08\u8FD8\u6709 {count} \u9879\uFF09","action.yes":"\u662F","action.no":"\u5426","action.dismiss":"\u5FFD\u7565","action.lower":"\u964D\u4F4E\u9884\u7B97","action.copy":"\u590D\u5236","confirm.cancel":"\u53D6\u6D88\u5B83\u548C\u4F9D\u8D56\u5B83\u7684\u4EFB\u52A1\uFF1F","confirm.cancelAll":"\u53D6\u6D88\u5168\u90E8 {count} \u4E2A\u672A\u5B8C\u6210\u4EFB\u52A1\uFF0C\u5E76\u505C\u6B62 Sisyphus\uFF1F","confirm.land":"\u5408\u5165\u5230\u4F60\u5F53\u524D\u6240\u5728\u7684\u4F4D\u7F6E\uFF1F","confirm.undo":"\u64A4\u56DE\u5B83\u7684\u6539\u52A8\uFF0C\u5E76\u53D6\u6D88\u4F9D\u8D56\u5B83\u7684\u672A\u5B8C\u6210\u4EFB\u52A1\uFF1F","confirm.delete":"\u786E\u5B9A\u5220\u9664\uFF1F","confirm.restore":"\u6E05\u9664\u4F60\u7684\u5168\u90E8\u8BBE\u7F6E\uFF1F","confirm.dismiss":"\u653E\u5F03\u5B83\uFF0C\u5E76\u53D6\u6D88\u4F9D\u8D56\u5B83\u7684\u4EFB\u52A1\uFF1F","message.retry":"\u7ED9\u91CD\u8BD5\u7684\u8BF4\u660E\uFF08\u53EF\u9009\uFF09","message.retryFailures":"\u7ED9\u5931\u8D25\u4EFB\u52A1\u7684\u8BF4\u660E\uFF08\u53EF\u9009\uFF09","message.sendBack":"\u9700\u8981\u4FEE\u6539\u4EC0\u4E48\uFF1F","message.steer":"\u7ED9\u5B83\u4E0B\u4E00\u6B65\u7684\u7559\u8A00","paused.user":"\u961F\u5217\u5DF2\u6682\u505C\u3002\u8FD0\u884C\u4E2D\u7684\u4EFB\u52A1\u4F1A\u7EE7\u7EED\uFF0C\u4F46\u4E0D\u4F1A\u542F\u52A8\u65B0\u4EFB\u52A1\u3002","paused.failures":"\u8FDE\u7EED\u591A\u6B21\u5931\u8D25\uFF0C\u961F\u5217\u5DF2\u81EA\u52A8\u6682\u505C\u3002\u8BF7\u67E5\u770B\u5931\u8D25\u7684\u4EFB\u52A1\uFF0C\u67E5\u660E\u539F\u56E0\u540E\u6062\u590D\u3002","paused.unpriced":"\u961F\u5217\u5DF2\u6682\u505C\uFF1A\u8BBE\u6709\u8D39\u7528\u9884\u7B97\uFF0C\u4F46\u67D0\u4E2A\u6A21\u578B\u6CA1\u6709\u4EF7\u683C\u3002\u5728\u8BBE\u7F6E\u4E2D\u586B\u5199\u4EF7\u683C\u540E\uFF0C\u5DE5\u4F5C\u4F1A\u7EE7\u7EED\u3002","halt.rateLimit":"{provider} \u6B63\u5728\u62D2\u7EDD {model} \u7684\u8BF7\u6C42\u3002\u5DE5\u4F5C\u5C06\u7B49\u5230 {time} \u518D\u91CD\u8BD5\u3002","halt.spent":"\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u5DE5\u4F5C\u5DF2\u4FDD\u7559\uFF0C\u63D0\u9AD8\u9884\u7B97\u540E\u4F1A\u7EE7\u7EED\u3002","halt.stopped":"\u4F60\u5DF2\u505C\u6B62 Sisyphus\u3002\u901A\u77E5\u4F1A\u4FDD\u7559\u5230\u4F60\u518D\u6B21\u53D1\u6D88\u606F\u65F6\u3002","halt.closed":"\u6B64\u4F1A\u8BDD\u672A\u5728\u5F53\u524D dsh \u8FDB\u7A0B\u4E2D\u6253\u5F00\u3002\u53D1\u9001\u4E00\u6761\u6D88\u606F\u5373\u53EF\u7EE7\u7EED\u3002","halt.spentIdle":"\u9884\u7B97\u5DF2\u7528\u5B8C\u3002\u63D0\u9AD8\u9884\u7B97\u4E4B\u524D\u4E0D\u4F1A\u542F\u52A8\u65B0\u7684\u5DE5\u4F5C\u3002","undelivered.title":"\u672A\u9001\u8FBE\u7684\u901A\u77E5","undelivered.hint":"Sisyphus \u4F1A\u5728\u4E0B\u4E00\u6B65\u6536\u5230\u8FD9\u4E9B\u901A\u77E5\u3002","help.title":"\u6C42\u52A9","help.answer":"\u4F60\u7684\u56DE\u7B54","help.answered":"\u5DF2\u56DE\u7B54\u3002\u8F6E\u5230\u8BE5\u4EFB\u52A1\u65F6\u4F1A\u7EE7\u7EED\u3002","help.forwarded":"\u5DF2\u8F6C\u7ED9 {id}","intent.explore":"\u9700\u8981\u641C\u7D22\u4EE3\u7801","intent.read_doc":"\u9700\u8981\u67E5\u9605\u6587\u6863","intent.look_image":"\u9700\u8981\u67E5\u770B\u56FE\u7247","intent.replan":"\u9700\u8981\u91CD\u65B0\u89C4\u5212","intent.execute":"\u9700\u8981\u6267\u884C\u64CD\u4F5C","intent.ask_user":"\u5411\u4F60\u63D0\u95EE","plan.active":"\u8FDB\u884C\u4E2D","plan.queue":"\u961F\u5217","plan.finalCheck":"\u6700\u7EC8\u68C0\u67E5\uFF1A\u6B63\u5728\u5168\u90E8\u6539\u52A8\u5B8C\u6210\u540E\u7684\u5DE5\u4F5C\u533A\u4E0A\u91CD\u65B0\u8FD0\u884C\u8BA1\u5212\u7684\u68C0\u67E5\u3002","plan.progress":"\u5DF2\u5B8C\u6210 {done} / {total}","plan.part":"\u4EC5\u663E\u793A\u4E0E\u5F53\u524D\u5DE5\u4F5C\u6700\u76F8\u5173\u7684 {count} \u4E2A\u4EFB\u52A1","plan.title":"{time} \u7684\u8BA1\u5212","plan.graph":"\u4F9D\u8D56\u5173\u7CFB","plan.finished":"\u5DF2\u7ED3\u675F","group.tasks":"\u4EFB\u52A1","group.tasksOf":"{id} \u7684\u4EFB\u52A1","group.draw":"\u5728\u56FE\u4E2D\u5C55\u5F00 {id} \u7684\u4EFB\u52A1","group.size":"{count} \u4E2A\u4EFB\u52A1","group.failed":"{count} \u4E2A\u5931\u8D25","group.cancelled":"{count} \u4E2A\u5DF2\u53D6\u6D88","group.notBegun":"\u53E6\u6709 {count} \u4E2A\u4EFB\u52A1\u5C06\u9646\u7EED\u52A0\u5165\u961F\u5217\u3002","approval.title":"\u7B49\u5F85\u4F60\u6279\u51C6","approval.hint":"\u8FD9\u4E9B\u4EFB\u52A1\u4F1A\u6539\u52A8\u6587\u4EF6\u3002\u6279\u51C6\u540E\u5B83\u4EEC\u90FD\u53EF\u4EE5\u542F\u52A8\uFF1B\u4F60\u53EF\u4EE5\u5148\u7F16\u8F91\u6216\u79FB\u9664\u3002","approval.editing":"\u6279\u51C6\u524D\u8BF7\u5148\u4FDD\u5B58\u6216\u653E\u5F03\u4F60\u7684\u4FEE\u6539\u3002","approval.anywhere":"\u4EFB\u4F55\u672A\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6","edit.title":"\u7F16\u8F91 {id}","edit.writes":"\u53EF\u5199\u8DEF\u5F84\uFF08\u6BCF\u884C\u4E00\u4E2A\uFF09","timeline.none":"\u8FD8\u6CA1\u6709\u8FD0\u884C\u8BB0\u5F55\u3002","timeline.earlier":"\u66F4\u65E9\u7684\u8BA1\u5212","history.search":"\u641C\u7D22\u5386\u53F2","history.outcome":"\u7ED3\u679C","history.any":"\u5168\u90E8\u7ED3\u679C","history.none":"\u8FD8\u6CA1\u6709\u5DF2\u7ED3\u675F\u7684\u4EFB\u52A1\u3002","history.noMatch":"\u6CA1\u6709\u7B26\u5408\u6761\u4EF6\u7684\u4EFB\u52A1\u3002","history.newer":"\u8F83\u65B0","history.older":"\u8F83\u65E9","history.page":"\u7B2C {page} \u9875","sessions.idle":"\u7A7A\u95F2","measure.tokens":"Token","measure.seconds":"\u8FD0\u884C\u65F6\u95F4","measure.cost":"\u8D39\u7528","unit.tokens":"Token \u6570","unit.seconds":"\u79D2\u6570","unit.cost":"\u8D39\u7528","price.input":"\u8F93\u5165","price.cachedInput":"\u7F13\u5B58\u8F93\u5165","price.output":"\u8F93\u51FA","usage.title":"\u672C\u4F1A\u8BDD","usage.of":"/ {limit} \xB7 {percent}%","usage.unlimited":"\u4E0D\u9650","usage.unpriced":"{count} \u4E2A token \u6CA1\u6709\u4EF7\u683C","usage.atLeast":"\u81F3\u5C11 {amount}","usage.tokens":"{count} token","usage.cost":"\u8D39\u7528 {amount}","usage.new.tokens":"\u65B0\u7684 token \u4E0A\u9650","usage.new.seconds":"\u65B0\u7684\u79D2\u6570\u4E0A\u9650","usage.new.cost":"\u65B0\u7684\u8D39\u7528\u4E0A\u9650","usage.byRole":"\u6309\u89D2\u8272\u548C\u6A21\u578B","usage.hint":"\u53EF\u5728\u201C\u8BBE\u7F6E\u201D\u7684 Sisyphus \u9875\u9762\u8BBE\u5B9A\u9884\u7B97\u548C\u4EF7\u683C\u3002","usage.invalid":"{name}\u5FC5\u987B\u662F\u5927\u4E8E 0 \u7684\u6570\u5B57\u3002","notes.title":"\u7B14\u8BB0","notes.hint":"\u672C\u4F1A\u8BDD\u7684\u4EFB\u52A1\u4E4B\u95F4\u5171\u4EAB\u7684\u7B80\u77ED\u4FE1\u606F\u3002","notes.everyone":"\u6240\u6709\u4EFB\u52A1","mention.pending":"\u5C1A\u672A\u8BFB\u53D6","mention.delivered":"\u5DF2\u9001\u8FBE","mention.undelivered":"\u672A\u9001\u8FBE","lessons.title":"\u7ECF\u9A8C","lessons.use":"\u542F\u7528\u7ECF\u9A8C","lessons.hint":"\u6309\u5DE5\u4F5C\u533A\u4FDD\u5B58\u3002\u4E0E\u65B0\u4EFB\u52A1\u76F8\u5173\u7684\u7ECF\u9A8C\u4F1A\u52A0\u5165\u5B83\u7684\u4EFB\u52A1\u8BF4\u660E\u3002","lessons.off":"\u6240\u6709\u5DE5\u4F5C\u533A\u7684\u7ECF\u9A8C\u5747\u5DF2\u505C\u7528\u3002\u5DF2\u4FDD\u5B58\u7684\u7ECF\u9A8C\u4ECD\u4F1A\u4FDD\u7559\u3002","lessons.fact":"\u81EA\u52A8\u8BB0\u5F55\u7684\u4E8B\u5B9E","lessons.heuristic":"\u7531 Sisyphus \u4FDD\u7559","lessons.times":"\u51FA\u73B0 {times} \u6B21","detail.title":"\u4EFB\u52A1 {id}","detail.brief":"\u4EFB\u52A1\u8BF4\u660E","detail.result":"\u7ED3\u679C","detail.earlierResult":"\u6B64\u524D\u7684\u7ED3\u679C","detail.report":"\u8BC4\u5BA1\u62A5\u544A","detail.check":"\u68C0\u67E5","detail.review":"\u8BC4\u5BA1","detail.projectChecks":"\u9879\u76EE\u7684\u68C0\u67E5","detail.unseen":"\u8BC4\u5BA1\u8005\u672A\u5B8C\u6574\u770B\u5230\u7684\u6587\u4EF6","detail.leftBehind":"\u672A\u5408\u5165\uFF1A\u88AB git \u5FFD\u7565\u7684\u6587\u4EF6\uFF0C\u6216\u5176\u526F\u672C","detail.noLongerIgnored":"git \u4E0D\u518D\u5FFD\u7565\u4F60\u7684\u8FD9\u4E9B\u6587\u4EF6\u3002\u63D0\u4EA4\u524D\u8BF7\u91CD\u65B0\u5FFD\u7565\u5B83\u4EEC","detail.updatePackages":"\u8981\u66F4\u65B0\u4F60\u81EA\u5DF1\u7684\u4F9D\u8D56\uFF0C\u8BF7\u8FD0\u884C","detail.findings":"\u53D1\u73B0\u7684\u95EE\u9898","detail.noFindings":"\u672A\u53D1\u73B0\u95EE\u9898\u3002","detail.changed":"\u6539\u52A8\u7684\u6587\u4EF6","detail.strayed":"\u8D85\u51FA\u58F0\u660E\u7684\u8DEF\u5F84","detail.timeline":"\u65F6\u95F4\u7EBF","detail.footnotes":"\u811A\u6CE8","diff.title":"\u5DEE\u5F02","diff.loading":"\u6B63\u5728\u8BFB\u53D6\u6539\u52A8\u2026","diff.none":"git \u53EF\u89C1\u7684\u6587\u4EF6\u6CA1\u6709\u6539\u52A8\u3002","diff.cutShort":"\u5DEE\u5F02\u8FC7\u957F\uFF0C\u5DF2\u88AB\u622A\u65AD\u3002\u4E0A\u65B9\u5217\u8868\u5305\u542B\u5168\u90E8\u6587\u4EF6\u3002","diff.longLine":"\u8FD8\u6709 {count} \u4E2A\u5B57\u7B26","branch.title":"\u4FDD\u5B58\u4E3A\u5206\u652F","branch.name":"\u5206\u652F\u540D","branch.create":"\u521B\u5EFA\u5206\u652F","branch.hint":"\u6BCF\u4E2A\u5DF2\u5408\u5165\u7684\u4EFB\u52A1\u4E00\u4E2A\u63D0\u4EA4\u3002\u4F60\u7684\u6587\u4EF6\u548C\u5F53\u524D\u5206\u652F\u4FDD\u6301\u4E0D\u53D8\u3002","field.role":"\u89D2\u8272","field.model":"\u6A21\u578B","field.place":"\u5DE5\u4F5C\u4F4D\u7F6E","field.change":"\u6539\u52A8","field.after":"\u4F9D\u8D56","field.owner":"\u6240\u5C5E\u4EFB\u52A1","field.tryAt":"\u5C1D\u8BD5\u7684\u4EFB\u52A1","field.group":"\u4EFB\u52A1\u7EC4","field.item":"\u6761\u76EE","field.parts":"\u5B50\u4EFB\u52A1","field.writes":"\u53EF\u5199\u8DEF\u5F84","finding.blocking":"\u963B\u585E","finding.non_blocking":"\u975E\u963B\u585E","finding.verify":"\u5F85\u9A8C\u8BC1","finding.architecture":"\u67B6\u6784","finding.gap":"\u7F3A\u53E3","finding.highlight":"\u4EAE\u70B9","confidence.high":"\u9AD8\u7F6E\u4FE1\u5EA6","confidence.medium":"\u4E2D\u7F6E\u4FE1\u5EA6","confidence.low":"\u4F4E\u7F6E\u4FE1\u5EA6","glance.needsYou":"\u5F85\u4F60\u5904\u7406","glance.nothing":"\u65E0","glance.noneBlocks":"\u6CA1\u6709\u88AB\u5361\u4F4F\u7684\u5DE5\u4F5C","glance.needs":"{count} \u9879\u5F85\u5904\u7406","glance.failed":"\u5931\u8D25\uFF1A{failed}","glance.tree":"\u4F60\u7684\u5DE5\u4F5C\u533A","glance.landed":"\u5DF2\u5408\u5165 {count} \u9879","glance.noneLanded":"\u6CA1\u6709\u6539\u52A8\u8BB0\u5F55","glance.showLanded":"\u67E5\u770B\u8FD9\u4E9B\u6539\u52A8","glance.proof":"\u8BC1\u660E\u7A0B\u5EA6","glance.proven":"\u5DF2\u8BC1\u660E {proven} / {total}","glance.noProof":"\u6682\u65E0\u53EF\u5224\u5B9A\u7684\u6539\u52A8","glance.unfinished":"\u672A\u5B8C\u6210","glance.broken":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A","needs.question":"\u63D0\u95EE\uFF1A{count}","needs.approval":"\u5F85\u6279\u51C6\uFF1A{count}","needs.held":"\u56E0\u5931\u8D25\u800C\u6401\u7F6E\uFF1A{count}","needs.hold":"\u7B49\u5F85\u5408\u5165\uFF1A{count}","needs.paused":"\u5DF2\u6682\u505C","needs.budget":"\u9884\u7B97\u5DF2\u7528\u5B8C","needs.closed":"\u7B49\u5F85\u6253\u5F00\u4F1A\u8BDD","failures.title":"\u5931\u8D25\u7684\u4EFB\u52A1","failures.holds":"\u6401\u7F6E\u4E86 {count} \u4E2A\u4EFB\u52A1","final.passed":"\u6700\u7EC8\u68C0\u67E5\u5DF2\u901A\u8FC7\u3002","final.failed":"\u6700\u7EC8\u68C0\u67E5\u672A\u901A\u8FC7\uFF1A\u8FD9\u4E9B\u6539\u52A8\u5408\u5728\u4E00\u8D77\u65E0\u6CD5\u901A\u8FC7\u68C0\u67E5\u3002","final.own":"\u8BA1\u5212\u81EA\u8EAB\u7684\u68C0\u67E5\u5728\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A\u672A\u901A\u8FC7\u3002","final.notRun":"\u6700\u7EC8\u68C0\u67E5\u65E0\u6CD5\u8FD0\u884C\u3002","final.title":"\u5728\u6700\u7EC8\u7684\u5DE5\u4F5C\u533A\u4E0A","final.stopped":"\u6700\u7EC8\u68C0\u67E5\u672A\u5B8C\u6210\u5373\u88AB\u505C\u6B62\u3002","step.work":"\u5DE5\u4F5C","step.check":"\u68C0\u67E5","step.prove":"\u8BC1\u660E","step.review":"\u8BC4\u5BA1","step.land":"\u5408\u5165","step.passed":"\u901A\u8FC7","step.inconclusive":"\u672A\u80FD\u8BC1\u660E","step.failed":"\u672A\u901A\u8FC7","step.current":"\u8FDB\u884C\u4E2D","step.due":"\u5C1A\u672A\u8FDB\u884C","outcome.judged":"\u5DF2\u5224\u5B9A","outcome.stopped":"\u5DF2\u505C\u6B62","check.lastFailed":"\u4E0A\u4E00\u6B21\u68C0\u67E5\u672A\u901A\u8FC7","wrote.answer":"\u4F60\u7684\u56DE\u7B54","wrote.retry":"\u4F60\u91CD\u8BD5\u4E86\u5B83","wrote.sendBack":"\u4F60\u9000\u56DE\u4E86\u5B83","wrote.steer":"\u4F60\u7684\u7559\u8A00","copy.done":"\u5DF2\u590D\u5236","copy.failed":"\u6D4F\u89C8\u5668\u62D2\u7EDD\u4E86\u590D\u5236","reply.title":"Sisyphus \u7684\u56DE\u590D","reply.close":"\u5173\u95ED\u56DE\u590D","issue.title":"\u672A\u4FDD\u5B58\u3002","issue.atLeast":"\u201C{name}\u201D\u4E0D\u80FD\u5C0F\u4E8E {limit}\u3002","issue.above":"\u201C{name}\u201D\u5FC5\u987B\u5927\u4E8E {limit}\u3002","issue.atMost":"\u201C{name}\u201D\u4E0D\u80FD\u5927\u4E8E {limit}\u3002","issue.tooLong":"\u201C{name}\u201D\u8FC7\u957F\uFF0C\u4E0A\u9650\u4E3A {limit}\u3002","issue.whole":"\u201C{name}\u201D\u5FC5\u987B\u662F\u6574\u6570\u3002","issue.number":"\u201C{name}\u201D\u5FC5\u987B\u662F\u6570\u5B57\u3002","issue.missing":"\u201C{name}\u201D\u9700\u8981\u586B\u5199\u3002","issue.other":"\u201C{name}\u201D\u65E0\u6548\uFF0C\u8BF7\u4FEE\u6B63\u6216\u6E05\u7A7A\u3002","tool.go_work":"\u6D3E\u53D1\u4EFB\u52A1","tool.run_plan":"\u8FD0\u884C\u8BA1\u5212","tool.continue":"\u7EE7\u7EED\u4EFB\u52A1","tool.forward":"\u8F6C\u4EA4\u6C42\u52A9","tool.cancel_work":"\u53D6\u6D88\u4EFB\u52A1","tool.orchestration_status":"\u4EFB\u52A1\u72B6\u6001","tool.list_subagents":"\u5217\u51FA\u5B50\u4EE3\u7406","tool.deep_review":"\u6DF1\u5EA6\u8BC4\u5BA1","tool.need_help":"\u8BF7\u6C42\u5E2E\u52A9","tool.note":"\u7B14\u8BB0","tool.submit_review":"\u63D0\u4EA4\u8BC4\u5BA1","settings.intro":"\u4FDD\u5B58\u540E\u65E0\u9700\u91CD\u542F\u5373\u53EF\u751F\u6548\u3002\u6E05\u7A7A\u67D0\u4E00\u9879\u5373\u6062\u590D\u5176\u9ED8\u8BA4\u503C\u3002","settings.unsound":"\u4FEE\u6B63\u4E4B\u524D\u4E0D\u4F1A\u6D3E\u53D1\u4EFB\u52A1\u3002\u8BF7\u5728\u4E0A\u9762\u6307\u51FA\u7684\u6587\u4EF6\u4E2D\u4FEE\u6B63\u3002","settings.roles":"\u89D2\u8272","settings.rolesHint":"\u8981\u65B0\u589E\u6216\u8986\u76D6\u89D2\u8272\uFF0C\u8BF7\u628A Markdown \u6587\u4EF6\u653E\u5165 {directory}","role.apelles":"\u56FE\u8868\u3001\u754C\u9762\u7A3F\u4E0E\u53EF\u89C6\u5316\u6F14\u793A","role.explore":"\u641C\u7D22\u4EE3\u7801\u5E93","role.hephaestus":"\u7F16\u5199\u5B9E\u73B0","role.hermes":"\u5FEB\u901F\u3001\u673A\u68B0\u7684\u4FEE\u6539\u548C\u547D\u4EE4","role.librarian":"\u67E5\u9605\u6587\u6863\u548C\u5916\u90E8\u8D44\u6599","role.looker":"\u67E5\u770B\u56FE\u7247\u548C\u5176\u4ED6\u5A92\u4F53","role.oracle":"\u7591\u96BE\u8BCA\u65AD\u4E0E\u8BC4\u5BA1","role.prometheus":"\u628A\u9700\u6C42\u62C6\u6210\u8BA1\u5212","settings.custom":"\u81EA\u5B9A\u4E49","settings.sessionModel":"\u8DDF\u968F\u4F1A\u8BDD","settings.oracleModel":"\u8DDF\u968F oracle","settings.default":"\u9ED8\u8BA4\uFF08{value}\uFF09","settings.effort":"\u63A8\u7406\u5F3A\u5EA6","settings.usualEffort":"\u9ED8\u8BA4\u63A8\u7406\u5F3A\u5EA6","settings.fallbacks":"\u5907\u7528\u6A21\u578B","settings.addFallback":"\u6DFB\u52A0\u5907\u7528\u6A21\u578B","settings.remove":"\u79FB\u9664 {name}","settings.escalate":"\u6700\u540E\u4E00\u8F6E\u8FD4\u5DE5\uFF1A{model}","settings.lastRound":"{name}\uFF08\u6700\u540E\u4E00\u8F6E\uFF09","settings.sameModel":"\u4E0D\u6362\u6A21\u578B","settings.limits":"\u9650\u5236","settings.slots":"\u5E76\u53D1\u540D\u989D","settings.slotsHint":"\u6BCF\u4E2A\u4F1A\u8BDD\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.maxChildren":"\u603B\u5E76\u53D1\u540D\u989D","settings.maxChildrenHint":"\u6240\u6709\u4F1A\u8BDD\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.providerSlots":"{provider} \u7684\u5E76\u53D1\u540D\u989D","settings.providerSlotsHint":"\u6240\u6709\u4F1A\u8BDD\u5728\u8BE5\u63D0\u4F9B\u65B9\u4E0A\u540C\u65F6\u8FD0\u884C\u7684\u4EFB\u52A1\u6570","settings.stallSeconds":"\u65E0\u54CD\u5E94\u65F6\u9650","settings.stallSecondsHint":"\u4EFB\u52A1\u6C89\u9ED8\u591A\u5C11\u79D2\u540E\u88AB\u505C\u6B62","settings.checkSeconds":"\u68C0\u67E5\u65F6\u9650","settings.checkSecondsHint":"\u68C0\u67E5\u547D\u4EE4\u6700\u591A\u8FD0\u884C\u591A\u5C11\u79D2","settings.maxRework":"\u8FD4\u5DE5\u8F6E\u6570","settings.maxReworkHint":"\u68C0\u67E5\u6216\u8BC4\u5BA1\u672A\u901A\u8FC7\u540E\u6700\u591A\u8FD4\u5DE5\u51E0\u8F6E","settings.maxDispatches":"\u6D3E\u53D1\u4E0A\u9650","settings.maxDispatchesHint":"\u4F60\u7684\u4E24\u6761\u6D88\u606F\u4E4B\u95F4\u6700\u591A\u6D3E\u53D1\u51E0\u6B21","settings.retentionDays":"\u4FDD\u7559\u5929\u6570","settings.retentionDaysHint":"\u4F1A\u8BDD\u95F2\u7F6E\u591A\u5C11\u5929\u540E\u5F52\u6863","settings.deniedCommands":"\u7981\u6B62\u7684\u547D\u4EE4","settings.deniedCommandsHint":"\u4EFB\u52A1\u4E0D\u5F97\u8FD0\u884C\u7684\u547D\u4EE4\uFF0C\u6BCF\u884C\u4E00\u6761","settings.trustedWorkspaces":"\u53D7\u4FE1\u4EFB\u7684\u5DE5\u4F5C\u533A","settings.trustedWorkspacesHint":"\u5141\u8BB8\u8BC4\u5BA1\u8005\u4F7F\u7528 shell \u7684\u76EE\u5F55\uFF0C\u6BCF\u884C\u4E00\u4E2A","settings.flagship":"\u65D7\u8230\u8BC4\u5BA1\u6A21\u578B","settings.workhorse":"\u5E38\u89C4\u8BC4\u5BA1\u6A21\u578B","settings.checkouts":"\u5DE5\u4F5C\u526F\u672C","settings.checkoutsHint":"\u9879\u76EE\u7684 .dsh/sisyphus/settings.yaml \u4F1A\u8986\u76D6\u8FD9\u4E9B\u8BBE\u7F6E\u3002","settings.isolation":"\u9694\u79BB","settings.isolationHint":"\u5728 git \u4ED3\u5E93\u4E2D\uFF0C\u6BCF\u4E2A\u53EF\u5199\u4EFB\u52A1\u90FD\u5728\u526F\u672C\u4E2D\u5DE5\u4F5C\uFF0C\u901A\u8FC7\u540E\u624D\u5408\u5165\u3002\u5173\u95ED\u540E\uFF0C\u4EFB\u52A1\u4F1A\u76F4\u63A5\u4FEE\u6539\u4F60\u7684\u6587\u4EF6","isolation.auto":"\u81EA\u52A8","isolation.off":"\u5173\u95ED","settings.setup":"\u51C6\u5907\u547D\u4EE4","settings.setupHint":"\u5728\u6BCF\u4E2A\u5DE5\u4F5C\u526F\u672C\u4E2D\u8FD0\u884C\uFF1A\u4EFB\u52A1\u5F00\u59CB\u524D\u4E00\u6B21\uFF0C\u6BCF\u6B21\u68C0\u67E5\u524D\u4E00\u6B21\u3002\u4F9D\u8D56\u65E0\u9700\u5728\u6B64\u5B89\u88C5","settings.rules":"\u5199\u5165\u89C4\u5219","settings.parallelChecks":"\u5E76\u884C\u68C0\u67E5","settings.parallelChecksHint":"\u5982\u679C\u591A\u4E2A\u68C0\u67E5\u5171\u7528\u6570\u636E\u5E93\u670D\u52A1\u5668\u7B49\u8D44\u6E90\uFF0C\u8BF7\u5173\u95ED","settings.sideBySide":"\u540C\u65F6\u8FD0\u884C","settings.approvePlans":"\u8BA1\u5212\u5BA1\u6279","settings.approvePlansHint":"\u53EA\u8BFB\u4EFB\u52A1\u7167\u5E38\u8FD0\u884C\uFF0C\u53EF\u5199\u4EFB\u52A1\u7B49\u4F60\u6279\u51C6\u540E\u624D\u542F\u52A8","settings.askFirst":"\u5148\u95EE\u6211","settings.checks":"\u68C0\u67E5\u547D\u4EE4","settings.checksHint":"\u6BCF\u4E2A\u4EFB\u52A1\u7684\u6539\u52A8\u90FD\u5FC5\u987B\u901A\u8FC7\u7684\u547D\u4EE4\uFF0C\u6BCF\u884C\u4E00\u6761","settings.tests":"\u6D4B\u8BD5\u6587\u4EF6","settings.testsHint":"\u7528\u4E8E\u8BC6\u522B\u6D4B\u8BD5\u6587\u4EF6\u7684\u901A\u914D\u6A21\u5F0F\uFF0C\u6BCF\u884C\u4E00\u4E2A","settings.protected":"\u53D7\u4FDD\u62A4\u7684\u6587\u4EF6","settings.protectedHint":"\u4EFB\u52A1\u4E0D\u5F97\u6539\u52A8\u7684\u901A\u914D\u6A21\u5F0F\uFF0C\u6BCF\u884C\u4E00\u4E2A\u3002.dsh/sisyphus/ \u59CB\u7EC8\u53D7\u4FDD\u62A4","settings.budgets":"\u9884\u7B97","settings.budgetsHint":"\u4F7F\u7528\u8D39\u7528\u9884\u7B97\u65F6\uFF0C\u6BCF\u4E2A\u53EF\u80FD\u7528\u5230\u7684\u6A21\u578B\u90FD\u9700\u8981\u8BBE\u7F6E\u4EF7\u683C\u3002","settings.scope":"\u9002\u7528\u8303\u56F4","settings.budget":"\u6BCF\u4E2A\u4F1A\u8BDD","settings.taskBudget":"\u6BCF\u4E2A\u4EFB\u52A1","settings.prices":"\u4EF7\u683C","settings.pricesHint":"\u6309\u6BCF\u767E\u4E07 token \u8BA1\uFF0C\u5E01\u79CD\u987B\u4E00\u81F4\u3002\u6E05\u7A7A\u4E00\u884C\u5373\u53EF\u5220\u9664\u3002","settings.notifications":"\u901A\u77E5","settings.notify":"\u901A\u77E5\u547D\u4EE4","settings.notifyHint":"\u9700\u8981\u4F60\u5904\u7406\u6216\u8BA1\u5212\u7ED3\u675F\u65F6\u8FD0\u884C\uFF0C\u4E8B\u4EF6\u4EE5 JSON \u5F62\u5F0F\u4ECE\u6807\u51C6\u8F93\u5165\u4F20\u5165","settings.addPrice":"\u6DFB\u52A0\u6A21\u578B","settings.restore":"\u6062\u590D\u9ED8\u8BA4","settings.discard":"\u653E\u5F03\u4FEE\u6539","settings.save":"\u4FDD\u5B58","settings.saved":"\u5DF2\u4FDD\u5B58","settings.unsaved":"\u6709\u672A\u4FDD\u5B58\u7684\u4FEE\u6539"};var it=require("react");var Rs=require("react");var qt=new Ie,xe=(e,t)=>qt.set(e,t),Wt=e=>Je(qt,e),Cs=(e,t)=>(0,Rs.useSyncExternalStore)(qt.subscribe,()=>qt.get(e)===t);var et=require("react");var Rn=e=>typeof e=="object"&&e!==null&&!Array.isArray(e),pt=(e,t)=>t.reduce((n,s)=>Rn(n)&&Object.hasOwn(n,s)?n[s]:void 0,e);function Es(e,[t,...n],s){if(t===void 0)return s;let o=Object.entries({...Rn(e)?e:{},[t]:Es(pt(e,[t]),n,s)}).filter(([,r])=>r!==void 0);return o.length>0?Object.fromEntries(o):void 0}var Vt=(e,t)=>t.reduce((n,[s,o])=>Es(n,s,o),e)??{};function Bs(e,t){let n=Object.entries(t).flatMap(([s,o])=>{let r=pt(e,["prices",s]);return Rn(r)?[[["prices",s],{...o,...r}]]:[]});return Vt(e,n)}function ut(e){let t=e.normalize("NFKC").trim();if(t!=="")return/^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(t)?Number(t):t}function jt(e){let t=e.split(`
`).map(n=>n.trim()).filter(Boolean);return t.length>0?t:void 0}var Os=["agent","prompt","check","writes"],Cn=({agent:e,prompt:t,check:n="",writes:s=[]})=>({agent:e,prompt:t,check:n,writes:s.join(`
`)});function Is(e,t){let n=Cn(e),{agent:s,prompt:o,check:r,writes:i}={...n,...t},a=jt(i)??[];return{...s.trim()!==n.agent&&{agent:s.trim()},...o!==n.prompt&&{prompt:o},...r.trim()!==n.check.trim()&&{check:r.trim()},...a.join(`
`)!==n.writes&&{writes:a}}}var Ms=e=>e.progress?e.needsApproval===!0:e.status==="queued"&&!e.owner&&e.runs.length===0&&e.attempts.length<=1;var ie=require("react/jsx-runtime"),As={agent:"field.role",prompt:"detail.brief",check:"detail.check",writes:"edit.writes"},zt=(e,t)=>`${e} edit ${t}`;function Wr({parentId:e,task:t,onClose:n}){let{t:s}=c(),[o,r]=qe(zt(e,t.id)),{run:i,isBusy:a,error:d}=I(),l=JSON.parse(o||"{}"),[p,u]=[{...Cn(t),...l},Is(t,l)],m=g=>r(Object.keys(g).length>0?JSON.stringify(g):""),f=()=>{m({}),n()};return(0,ie.jsxs)("form",{className:"sy-stack sy-edit","aria-label":s("edit.title",{id:t.id}),onSubmit:g=>{g.preventDefault(),Object.keys(u).length===0?f():i(()=>E({parentId:e,action:"edit",id:t.id,task:u}).then(f))},onKeyDown:Ae(f),children:[Os.map(g=>(0,ie.jsxs)("div",{className:"sy-stack",children:[(0,ie.jsx)("span",{className:"sy-dim",children:s(As[g])}),(0,ie.jsx)("textarea",{className:g==="prompt"?"sy-input":"sy-input sy-mono",name:g,rows:1,spellCheck:g==="prompt","aria-label":s(As[g]),value:p[g],onChange:({target:k})=>m({...l,[g]:k.value})})]},g)),(0,ie.jsx)(S,{error:d}),(0,ie.jsxs)("div",{className:"sy-row",children:[(0,ie.jsx)(v,{type:"submit",variant:"primary",disabled:a,children:s("settings.save")}),(0,ie.jsx)(v,{onClick:f,children:s("settings.discard")})]})]})}function Kt({parentId:e,task:t}){let{t:n}=c(),[s]=qe(zt(e,t.id)),[o,r]=(0,et.useState)("idle"),i=(0,et.useRef)(null);return(0,et.useEffect)(()=>{o!=="idle"&&i.current?.querySelector(o==="open"?"[name=prompt]":"button")?.focus()},[o]),(0,ie.jsx)("div",{ref:i,className:"sy-editor",children:o==="open"||s?(0,ie.jsx)(Wr,{parentId:e,task:t,onClose:()=>r("closed")}):(0,ie.jsx)(v,{onClick:()=>r("open"),children:n("action.edit")})})}var _s=require("react");var Gt=require("react/jsx-runtime");function mt(e){let t=Ye(e);return t==="held"?"paused":t==="proving"?"checking":t==="racing"?"running":t==="approval"||dt(e.gates)||t==="done"&&e.verdict&&e.verdict!=="mergeable"?"warning":t}function tt({task:e}){let{t}=c();return(0,Gt.jsxs)("span",{className:"sy-status",children:[(0,Gt.jsx)(b,{name:mt(e)}),t(`status.${Ye(e)}`)]})}function Yt({access:e,isolated:t}){if(e!=="read")return t?"checkout":"inPlace"}function En(e){if(e.undone)return"undone";if(!e.progress){if(!e.isolated)return e.landed?"inTree":void 0;if(!e.owner)return e.status==="done"?e.landed?"landed":void 0:e.landed?"landedEarlier":"notLanded"}}function Hs(e){let t=q(e)?void 0:En(e);return!t||t==="inTree"||t==="undone"?Yt(e):t}function Ls(e){let{progress:t,access:n,isolated:s,landed:o,undone:r}=e;return t?n==="write"&&!r&&!q(e)&&(t.done>0||!s):o===!0&&(s||!q(e))}var Fs=e=>e.find(t=>!t.progress&&Yt(t)==="inPlace"&&t.status!=="waiting");var nt=require("react/jsx-runtime");function Le({label:e,paths:t=[]}){let[n,s]=B(t,10);return t.length===0?null:(0,nt.jsxs)("div",{children:[(0,nt.jsx)("p",{className:"sy-dim",children:e}),(0,nt.jsx)("ul",{"aria-label":e,children:n.map(o=>(0,nt.jsx)("li",{className:"sy-text sy-mono",children:o},o))}),s]})}var Fe=require("react/jsx-runtime");function Bn({proof:e,gates:t}){let{t:n}=c(),s=n(dt(t)?"gates.broken":`proof.${e}Hint`);return(0,Fe.jsx)("span",{className:"sy-tag","data-tag":e,title:s,children:n(`proof.${e}`)})}function $s({task:e}){let{t}=c(),{proof:n,testsChanged:s}=e,{unprovenBecause:o}=e.coded;if(!n)return null;let r=n==="unproven"&&e.finalFailure;return(0,Fe.jsxs)(h,{title:t("proof.title"),aside:(0,Fe.jsx)(Bn,{proof:n,gates:e.gates}),children:[!r&&(0,Fe.jsx)("p",{children:t(`proof.${n}Hint`)}),o&&(0,Fe.jsx)("p",{className:"sy-text sy-dim",children:t("proof.because",{reason:L(t,o)})}),(0,Fe.jsx)(Le,{label:t("proof.tests"),paths:s})]})}var ft=require("react/jsx-runtime"),Vr={passed:"done",inconclusive:"warning",failed:"failed",current:"running",due:"due"};function Jt({steps:e}){let{t}=c();return e?(0,ft.jsx)("span",{className:"sy-steps",children:e.map(({kind:n,state:s})=>(0,ft.jsxs)("span",{className:"sy-status",role:"img","aria-label":`${t(`step.${n}`)}: ${t(`step.${s}`)}`,"data-step":n,"data-state":s,children:[(0,ft.jsx)(b,{name:Vr[s]}),t(`step.${n}`)]},n))}):null}var W=require("react/jsx-runtime"),Ne=({parentId:e,id:t})=>(0,W.jsx)("button",{type:"button",className:"sy-link",onClick:()=>xe(e,t),children:t});function gt({parentId:e,task:t,...n}){return(0,W.jsx)("button",{type:"button","data-task":t.id,"data-status":t.status,"aria-current":Cs(e,t.id),onClick:()=>xe(e,t.id),...n})}var yt=(0,_s.memo)(({parentId:e,task:t})=>{let{t:n,language:s}=c(),{passage:o,endedAt:r}=t,i=[t.agent,ct(n,t)??t.model,r&&M(s,r)],a=Hs(t);return(0,W.jsxs)(gt,{parentId:e,task:t,className:"sy-task",children:[(0,W.jsx)(tt,{task:t}),(0,W.jsxs)("span",{className:"sy-task-line",children:[(0,W.jsx)("span",{className:"sy-text sy-strong",children:t.id}),(0,W.jsx)("span",{className:"sy-line sy-task-brief",children:t.item??t.prompt}),t.kind==="try"&&(0,W.jsx)("span",{className:"sy-tag",children:n("kind.try")}),a&&(0,W.jsx)("span",{className:"sy-tag","data-tag":a,children:n(`tag.${a}`)}),t.proof&&(0,W.jsx)(Bn,{proof:t.proof,gates:t.gates})]}),(0,W.jsxs)("span",{className:"sy-task-line",children:[(0,W.jsx)("span",{className:"sy-text sy-dim sy-task-remark",children:i.filter(Boolean).join(" \xB7 ")}),(0,W.jsx)(Jt,{steps:t.steps})]}),o&&(0,W.jsxs)("span",{className:"sy-text sy-passage",children:[o.before,(0,W.jsx)("mark",{children:o.match}),o.after]})]})});var A=require("react/jsx-runtime");function jr({task:e}){let{t}=c(),n=[...e.check?[e.check]:[],...e.projectChecks??[]],s=[["detail.brief",e.prompt],["detail.check",n.join(`
`)||t("proof.unverified")],["field.writes",e.writes?.join(`
`)||t("approval.anywhere")]];return e.setup&&s.push(["settings.setup",e.setup]),(0,A.jsx)("dl",{className:"sy-facts",children:s.map(([o,r])=>(0,A.jsxs)("div",{children:[(0,A.jsx)("dt",{children:t(o)}),(0,A.jsx)("dd",{className:"sy-text sy-bounded",children:r})]},o))})}function zr({parentId:e,task:t,revision:n}){let{t:s}=c(),{id:o,agent:r,after:i,progress:a}=t,{value:d,error:l}=J("task",{parentId:e,id:o},n),p=I(),u=[r,a&&s("group.size",{count:a.size-a.cancelled}),i.length>0&&s("wait.after",{ids:i.join(", ")})];return(0,A.jsxs)("article",{className:"sy-help sy-stack","aria-label":o,"data-urgent":"",children:[(0,A.jsxs)("div",{className:"sy-row",children:[(0,A.jsx)(b,{name:"warning"}),(0,A.jsx)(Ne,{parentId:e,id:o}),(0,A.jsx)("span",{className:"sy-dim sy-text",children:u.filter(Boolean).join(" \xB7 ")})]}),d&&(0,A.jsx)(jr,{task:d}),(0,A.jsxs)("div",{className:"sy-row",children:[d&&(0,A.jsx)(Kt,{parentId:e,task:d}),(0,A.jsx)(oe,{question:s("confirm.cancel"),onConfirm:()=>p.run(()=>E({parentId:e,action:"cancel",id:o})),children:s("action.drop")})]}),(0,A.jsx)(S,{error:l??p.error})]})}function Ds({parentId:e,view:t}){let{t:n}=c(),s=Jn(t),[o,r]=B(s,12),{run:i,isBusy:a,error:d}=I(),l=gs(s.map(({id:m})=>zt(e,m)));if(s.length===0)return null;let p=()=>E({parentId:e,action:"approve"}),u=(0,A.jsx)(v,{variant:"primary",disabled:a||l,onClick:()=>i(p),children:n("action.approve")});return(0,A.jsxs)(h,{title:n("approval.title"),count:s.length,aside:u,children:[(0,A.jsx)("p",{className:"sy-dim",role:"status",children:n(l?"approval.editing":"approval.hint")}),(0,A.jsx)(S,{error:d}),o.map(m=>(0,A.jsx)(zr,{parentId:e,task:m,revision:t.updatedAt},m.id)),r]})}var st=require("react");var Se=require("react/jsx-runtime");function Us({parentId:e,onClose:t}){let{t:n}=c(),[s,o]=qe(`${e} branch`),[r,i]=(0,st.useState)(),{run:a,isBusy:d,error:l}=I(),p=(0,st.useRef)(null);(0,st.useEffect)(()=>p.current?.focus(),[]);let u=s.trim(),m=async()=>{p.current?.focus(),i(void 0),i(await E({parentId:e,action:"branch",name:u})),o("")};return(0,Se.jsxs)("form",{className:"sy-stack sy-branch","aria-label":n("branch.title"),onSubmit:f=>{f.preventDefault(),u&&a(m)},onKeyDown:Ae(t),children:[(0,Se.jsxs)("div",{className:"sy-row",children:[(0,Se.jsx)("input",{ref:p,className:"sy-input sy-mono",maxLength:200,spellCheck:!1,"aria-label":n("branch.name"),placeholder:n("branch.name"),value:s,onChange:({target:f})=>o(f.value)}),(0,Se.jsx)(v,{type:"submit",variant:"primary",disabled:!u||d,children:n("branch.create")}),(0,Se.jsx)("span",{className:"sy-dim",children:n("branch.hint")})]}),(0,Se.jsx)(S,{error:l}),r&&(0,Se.jsx)(P,{tone:"info",children:L(n,r)})]})}var bt=require("react");var Zt=require("react");var Te=require("react/jsx-runtime");function Qt(e){let t=e.checks.at(-1);return(q(e)||e.cause==="check_failed")&&t&&!t.passed?t:void 0}var On=(e,{ending:t})=>L(e,Oe(t));function qs({title:e,check:t,whyNot:n}){let{t:s}=c(),o=(0,Zt.useRef)(null);return(0,Zt.useLayoutEffect)(()=>{o.current?.scrollTo(0,o.current.scrollHeight)},[t.output]),(0,Te.jsxs)(h,{title:e,aside:(0,Te.jsx)("span",{className:"sy-dim sy-bad",children:On(s,t)}),children:[t.command&&(0,Te.jsxs)("pre",{className:"sy-code",children:["$ ",t.command]}),n&&(0,Te.jsx)(P,{tone:"warning",children:L(s,n)}),t.output&&(0,Te.jsx)("pre",{ref:o,className:"sy-code sy-bounded",children:t.output.trimEnd()})]})}function Ws({task:e,check:t}){let{t:n}=c(),s=t.ending===Ue["end.notRun"]&&!q(e);return(0,Te.jsx)(qs,{title:n(q(e)?"check.lastFailed":"cause.check_failed"),check:{...t,command:t.command??e.check},whyNot:s?e.coded.reason:void 0})}function Xt({check:e}){let{t}=c(),n=e.error?Oe(e.error):void 0;return(0,Te.jsx)(qs,{title:t("final.title"),check:e,whyNot:n})}var zs=require("react");var Vs=require("react");var $=require("react/jsx-runtime"),Kr=5,Gr=500;async function Yr({parentId:e,task:t},n,s){let o=[],r={parentId:e,outcome:n,group:t.id,limit:Math.min(s,Gr)},i;for(;o.length<s;){let{tasks:a,next:d}=await ye("history",{...r,before:i});if(o.push(...a.filter(({dismissed:l})=>!l)),d===void 0)break;i=d}return o.slice(0,s)}var js=({parentId:e,label:t,tasks:n})=>(0,$.jsx)("ul",{className:"sy-list","aria-label":t,children:n.map(s=>(0,$.jsx)("li",{children:(0,$.jsx)(yt,{parentId:e,task:s})},s.id))});function In({parentId:e,task:t,outcome:n}){let{t:s}=c(),[o,r]=(0,Vs.useState)(Kr),i=t.progress?.[n]??0,a=Math.min(o,i),{value:d=[],error:l}=Nn(()=>Yr({parentId:e,task:t},n,a),JSON.stringify([e,t.id,t.endedAt,i,a]));return(0,$.jsxs)($.Fragment,{children:[(0,$.jsx)(S,{error:l}),(0,$.jsx)(js,{parentId:e,label:s(`status.${n}`),tasks:d}),i>o&&d.length===o&&(0,$.jsx)("div",{children:(0,$.jsx)(v,{variant:"ghost",onClick:()=>r(o*5),children:s("action.more",{count:i-o})})})]})}var en=e=>(0,$.jsx)(In,{...e,outcome:"failed"});function tn({parentId:e,task:t}){let{t:n}=c(),{active:s=[],queue:o=[]}=re(e).parents?.[e]??{},r=[...s,...o].filter(({group:l})=>l===t.id),[i,a]=B(r,10),d=Tt(t,r);return(0,$.jsxs)($.Fragment,{children:[(0,$.jsx)(js,{parentId:e,label:n("plan.active"),tasks:i}),a,d>0&&(0,$.jsx)("p",{className:"sy-dim",children:n("group.notBegun",{count:d})}),(0,$.jsx)(In,{parentId:e,task:t,outcome:"done"}),(0,$.jsx)(In,{parentId:e,task:t,outcome:"cancelled"})]})}var U=require("react/jsx-runtime");function Jr({parentId:e,task:t}){let{t:n}=c(),[s,o]=(0,zs.useState)(!1);return(0,U.jsxs)(U.Fragment,{children:[(0,U.jsx)(yt,{parentId:e,task:t}),(0,U.jsxs)("div",{className:"sy-members sy-stack","data-group":t.id,children:[(0,U.jsx)(en,{parentId:e,task:t}),(0,U.jsxs)("button",{type:"button",className:"sy-status sy-unfold","aria-expanded":s,onClick:()=>o(!s),children:[(0,U.jsx)(b,{name:"open"}),n("group.tasksOf",{id:t.id})]}),s&&(0,U.jsx)(tn,{parentId:e,task:t})]})]})}var Mn=({parentId:e,task:t})=>t.progress?(0,U.jsx)(Jr,{parentId:e,task:t}):(0,U.jsx)(yt,{parentId:e,task:t});function ht({parentId:e,label:t,tasks:n,parts:s=[]}){let o=Map.groupBy(s,({owner:r})=>r);return(0,U.jsx)("ul",{className:"sy-list","aria-label":t,children:n.map(r=>(0,U.jsxs)("li",{children:[(0,U.jsx)(Mn,{parentId:e,task:r}),o.has(r.id)&&(0,U.jsx)("div",{className:"sy-members",children:(0,U.jsx)(ht,{parentId:e,tasks:o.get(r.id)??[],parts:s})})]},r.id))})}var X=require("react/jsx-runtime");function An({parentId:e,id:t}){let{t:n}=c(),{run:s,error:o}=I();return(0,X.jsxs)(X.Fragment,{children:[(0,X.jsx)(oe,{question:n("confirm.dismiss"),onConfirm:()=>s(()=>E({parentId:e,action:"cancel",id:t})),children:n("action.dismiss")}),(0,X.jsx)(S,{error:o})]})}function Ks({parentId:e,view:t}){let{t:n}=c(),s=new Map(t.needs.flatMap(a=>a.kind==="held"?[[a.id,a.count]]:[])),o=Kn(t).sort((a,d)=>Number(s.has(d.id))-Number(s.has(a.id))),[r,i]=B(o,5);return o.length===0?null:(0,X.jsxs)(h,{title:n("failures.title"),count:t.summary.failed,children:[(0,X.jsx)("ul",{className:"sy-list",children:r.map(a=>(0,X.jsxs)("li",{className:"sy-failure",children:[(0,X.jsx)("div",{children:(0,X.jsx)(Mn,{parentId:e,task:a})}),(0,X.jsxs)("div",{className:"sy-row",children:[s.has(a.id)&&(0,X.jsx)("span",{className:"sy-tag","data-tag":"holding",children:n("failures.holds",{count:s.get(a.id)??0})}),(0,X.jsx)(An,{parentId:e,id:a.id})]})]},a.id))}),i]})}var Gs={resultToParent:4e3,resultToTask:2e4,page:8e3,delivery:6e4,checkOutput:3e3,reason:1500,diffPage:3e4,fileNames:2e4,openPoints:600,ending:120,group:3e3,diffToUser:1e6,amendment:4e3,restatedBrief:2e4,restated:8e4,notes:2e3,lessons:1200,preview:200};var ae=require("react/jsx-runtime");function Zr({parentId:e,help:t}){let{value:n}=J("task",{parentId:e,id:t.taskId});return n?.help?.content??t.content}function Hn({parentId:e,view:t,help:n}){let{t:s,language:o}=c(),r=n.content.length>Gs.reason*.9;return(0,ae.jsxs)("article",{className:"sy-help sy-stack","data-urgent":mn(t,n)?"":void 0,children:[(0,ae.jsxs)("div",{className:"sy-row",children:[(0,ae.jsx)(b,{name:"waiting"}),(0,ae.jsx)(Ne,{parentId:e,id:n.taskId}),(0,ae.jsxs)("span",{className:"sy-dim",children:[n.agent," \xB7 ",s(`intent.${n.intent}`)," \xB7 ",M(o,n.askedAt),n.helperId&&` \xB7 ${s("help.forwarded",{id:n.helperId})}`]})]}),(0,ae.jsx)("p",{className:"sy-text sy-bounded",children:r?(0,ae.jsx)(Zr,{parentId:e,help:n}):n.content}),n.answered?(0,ae.jsx)("p",{className:"sy-dim",children:s("help.answered")}):(0,ae.jsx)(Ft,{draftKey:`${e} help ${n.id}`,label:s("help.answer"),submit:s("action.answer"),onSend:i=>E({parentId:e,action:"continue",id:n.id,prompt:i})})]})}function Ys({parentId:e,view:t}){let{t:n}=c(),s=i=>Number(mn(t,i)),[o,r]=B(t.helpRequests.toSorted((i,a)=>s(a)-s(i)),5);return o.length===0?null:(0,ae.jsxs)(h,{title:n("help.title"),count:t.helpRequests.length,children:[o.map(i=>(0,ae.jsx)(Hn,{parentId:e,view:t,help:i},i.id)),r]})}var Js=e=>e.trim().toLowerCase(),Ln=["done","failed","cancelled"],kc=["queued","running","waiting","checking","reviewing",...Ln],Qr=["start_failed","model_error","max_tokens","refused","stalled","interrupted","disposed","ambiguous","check_failed","review_rejected","over_budget","conflict","looping","unknown"];var xc=["completed","asked","held","cancelled",...Qr],Zs=["work","check","prove","review","land"];var Qs=["proven","unproven","tests_changed","unchanged","unverified"],Xs=["auto","off"],Pe=["tokens","seconds","cost"];var ot=e=>e.input+e.cachedInput+e.output,We=(e,t)=>t==="tokens"?ot(e):e[t],eo=.8;var Xr={tokens:0,seconds:1,cost:2};function nn(e,t,n){let s=e==="tokens"?0:Math.min(12,2-Math.floor(Math.log10(n))),o=Math.max(Xr[e],s),r=d=>Math.floor(Number(d.toPrecision(12))),i=r(t*10**o)/10**o,a=d=>d.toLocaleString("en",{minimumFractionDigits:e==="cost"?2:0,maximumFractionDigits:12});return{used:a(i),limit:a(n),percent:r(100*i/n)}}var on=require("@deepseek-ai/dsh-client-ui-primitives"),rt=require("react");var ei=/^(?:(`{3,})[^`\n]*\n[\s\S]*?^ {0,3}\1`*|(~{3,}).*\n[\s\S]*?^ {0,3}\2~*)[ \t]*$/gm;function to(e){let t=e.includes("]:");return e.split(`

`).map(n=>t||n.includes("](")?n.replaceAll("![","!\u2060["):n).join(`

`)}function no(e){let t=e.replace(/\r\n?/g,`
`),n=[],s=0;for(let{0:o,index:r}of t.matchAll(ei))o.includes("![")&&(n.push(to(t.slice(s,r)),o),s=r+o.length);return[...n,to(t.slice(s))].filter(o=>o.trim())}var sn=require("react/jsx-runtime"),so=(0,rt.memo)(({text:e})=>{let{t}=c(),n=(0,rt.useMemo)(()=>{let s={copyLabel:t("action.copy"),copiedLabel:t("copy.done")};return{codeLabels:s,labels:{code:s,footnotes:t("detail.footnotes")}}},[t]);return(0,sn.jsx)("div",{className:"sy-markdown",children:[...no(e).entries()].map(([s,o])=>(0,sn.jsx)(on.MarkdownText,{text:o,...n},s))})});function oo({text:e}){let{t}=c(),[n,s]=(0,rt.useState)();return(0,sn.jsx)(v,{"aria-live":"polite",onClick:async()=>s(await(0,on.writeClipboard)(e)?"done":"failed"),onBlur:()=>s(void 0),children:t(n?`copy.${n}`:"action.copy")})}var he=require("react/jsx-runtime");function ro({task:e}){let{t}=c(),{noLongerIgnored:n,updatePackages:s,leftBehind:o}=e;return(0,he.jsxs)(he.Fragment,{children:[n&&(0,he.jsx)(P,{tone:"warning",children:(0,he.jsx)(Le,{label:t("detail.noLongerIgnored"),paths:n})}),s&&(0,he.jsxs)(P,{tone:"info",children:[t("detail.updatePackages")," ",(0,he.jsx)("code",{className:"sy-mono",children:s})]}),(0,he.jsx)(Le,{label:t("detail.leftBehind"),paths:o})]})}var io=require("react");var _=require("react/jsx-runtime");function ti({changed:e,strayed:t}){let{t:n}=c(),s=[...new Set([...t,...e])],[o,r]=B(s,20);return s.length===0?null:(0,_.jsxs)(h,{title:n("detail.changed"),count:s.length,children:[(0,_.jsx)("ul",{children:o.map(i=>(0,_.jsxs)("li",{className:"sy-text",children:[(0,_.jsx)("span",{className:"sy-mono",children:i})," ",t.includes(i)&&(0,_.jsx)("span",{className:"sy-tag","data-tag":"strayed",children:n("detail.strayed")})]},i))}),r]})}function ao({parentId:e,task:t}){let{t:n}=c(),[s,o]=(0,io.useState)(0),r=[t.status,t.stage,t.runs.length,t.changed.length,s],{value:i,error:a}=J("diff",{parentId:e,id:t.id},r.join()),d=q(t)&&(0,_.jsx)(v,{variant:"ghost",onClick:()=>o(s+1),children:n("action.refresh")}),l=!!a||i?.isCutShort||t.strayed.length>0;return(0,_.jsxs)(_.Fragment,{children:[l&&(0,_.jsx)(ti,{changed:i?.files??t.changed,strayed:t.strayed}),(0,_.jsxs)(h,{title:n("diff.title"),count:i?.files.length,aside:d,children:[a instanceof ge?(0,_.jsx)("p",{className:"sy-dim sy-text",children:At(n,a)}):(0,_.jsx)(S,{error:a}),!i&&!a&&(0,_.jsx)("p",{className:"sy-dim",children:n("diff.loading")}),i?.files.length===0&&(0,_.jsx)("p",{className:"sy-dim",children:n("diff.none")}),i?.isCutShort&&(0,_.jsx)(P,{tone:"info",children:n("diff.cutShort")}),i&&(0,_.jsx)($t,{patch:i.patch})]})]})}var po=require("react");var pe=require("react/jsx-runtime");function Ve({head:e,rows:t,numbersFrom:n=1/0}){let s=o=>o>=n?"sy-number":void 0;return(0,pe.jsx)("div",{className:"sy-table",children:(0,pe.jsxs)("table",{children:[(0,pe.jsx)("thead",{children:(0,pe.jsx)("tr",{children:[...e.entries()].map(([o,r])=>(0,pe.jsx)("th",{scope:"col",className:s(o),children:r},o))})}),(0,pe.jsx)("tbody",{children:[...t.entries()].map(([o,r])=>(0,pe.jsx)("tr",{children:[...r.entries()].map(([i,a])=>(0,pe.jsx)("td",{className:s(i),"data-column":e[i],children:(0,pe.jsx)("div",{children:a})},i))},o))})]})})}var wt=e=>e.trim().replace(/\\([!-/:-@[-`{-~])/g,"$1"),lo=e=>[...e.slice(1).matchAll(/((?:\\.|[^\\|])*)\|/gsy)].map(([,t=""])=>wt(t));function co(e){let t=[],n,s=!1;for(let o of e.split(`
`).map(r=>r.trim())){let[,r,i=""]=/^(#{1,6}|[-*]) (.*)/s.exec(o)??[],a=s&&/^[|:\s-]+$/.test(o),d=n;s=!1,!a&&(o===""?n=void 0:o.startsWith("|")?n?.kind==="table"?n.rows.push(lo(o)):(n={kind:"table",head:lo(o),rows:[]},s=!0):r?r.startsWith("#")?n={kind:"heading",text:wt(i)}:n?.kind==="list"?n.items.push(wt(i)):n={kind:"list",items:[wt(i)]}:n={kind:"paragraph",text:wt(o)},n&&n!==d&&t.push(n))}return t}var $e=require("react/jsx-runtime");function ni({block:e}){switch(e.kind){case"heading":return(0,$e.jsx)("h3",{children:e.text});case"paragraph":return(0,$e.jsx)("p",{className:"sy-text",children:e.text});case"list":return(0,$e.jsx)("ul",{children:[...e.items.entries()].map(([t,n])=>(0,$e.jsx)("li",{className:"sy-text",children:n},t))});case"table":return(0,$e.jsx)(Ve,{head:e.head,rows:e.rows})}}var uo=(0,po.memo)(({markdown:e})=>{let{t}=c();return(0,$e.jsx)("section",{className:"sy-report sy-stack","aria-label":t("detail.report"),children:[...co(e).entries()].map(([n,s])=>(0,$e.jsx)(ni,{block:s},n))})});function mo(e,t){return e(t?t==="cancelled"?"status.cancelled":t==="completed"||t==="asked"||t==="held"?`run.${t}`:`cause.${t}`:"status.running")}var si={completed:["run.completed","info"],asked:["run.asked","waiting"],answer_undelivered:["run.asked","waiting"],held:["run.held","paused"],passed:["step.passed","done"],approved:["step.passed","done"],judged:["outcome.judged","info"],landed:["tag.landed","done"],unproven:["proof.unproven","failed"],conflicted:["cause.conflict","failed"],unresolved:["cause.conflict","failed"],strayed:["detail.strayed","failed"],blocked:["verdict.blocked","failed"],incomplete:["verdict.incomplete","failed"],unfinished:["verdict.incomplete","failed"],not_run:["cause.start_failed","failed"],cut_off:["cause.interrupted","cancelled"],stopped:["outcome.stopped","cancelled"],superseded:["outcome.stopped","cancelled"]},rn=e=>e?si[e]??["step.failed","failed"]:["status.running","running"];var je=require("react");var F=require("react/jsx-runtime"),oi=[0,.25,.5,.75];function $n(e,t){let n=!re(e).error,[,s]=(0,je.useState)(0),o=(0,je.useRef)(Date.now());return n&&(o.current=Date.now()),(0,je.useEffect)(()=>{if(!t)return;let r=setInterval(()=>s(i=>i+1),1e3);return()=>clearInterval(r)},[t]),o.current}var ri={running:"open",done:"passed",info:"completed"};function ii(e,{runs:t,gateRuns:n=[]},s){let o=t.map(({startedAt:i,endedAt:a=s,ending:d})=>({startedAt:i,endedAt:a,ending:d??"open",label:mo(e,d)})),r=n.map(({kind:i,startedAt:a,endedAt:d=s,outcome:l})=>{let[p,u]=rn(l),m=`${e(`step.${i}`)}: ${e(p)}`;return{startedAt:a,endedAt:d,ending:ri[u]??u,label:m}});return[...o,...r]}var fo=({startedAt:e,endedAt:t})=>(t-e)/1e3;function ai({parentId:e,task:t,bars:n,span:[s,o]}){let{t:r,language:i}=c(),a=l=>`${100*l/(o-s)}%`,d=l=>({role:"img","aria-label":l,title:l});return(0,F.jsxs)(gt,{parentId:e,task:t,className:"sy-lane",children:[(0,F.jsxs)("span",{className:"sy-status",children:[(0,F.jsx)(b,{name:mt(t)}),(0,F.jsx)("span",{className:t.owner?"sy-text":"sy-text sy-strong",children:t.id})]}),(0,F.jsxs)("span",{className:"sy-track",children:[[...n.entries()].map(([l,p])=>(0,F.jsx)("span",{className:"sy-bar","data-ending":p.ending,style:{left:a(p.startedAt-s),width:a(p.endedAt-p.startedAt)},...d(`${p.label} \xB7 ${ke(r,fo(p))}`)},l)),[...new Set(t.messagedAt)].map(l=>(0,F.jsx)("span",{className:"sy-mark",style:{left:a(Math.max(0,l-s))},...d(`${r("wrote.steer")} \xB7 ${M(i,l)}`),children:(0,F.jsx)(b,{name:"message"})},l))]}),(0,F.jsx)("span",{className:"sy-dim sy-number",children:ke(r,n.reduce((l,p)=>l+fo(p),0))})]})}var Fn=e=>e.runs[0]?.startedAt??0;function go({parentId:e,view:t}){let{t:n,language:s}=c(),[o,r]=(0,je.useState)(!1),i=$n(e,t.active.length>0),[a,d]=[Ct(t),Ce(t)],[l,p]=B((o?d:a).filter(({runs:N})=>N.length>0),50),u=l.toSorted((N,ne)=>Fn(N)-Fn(ne)).map(N=>({task:N,bars:ii(n,N,i)})),m=Math.min(...l.map(Fn)),f=u.map(({task:N,bars:ne})=>Math.max(...ne.map(({endedAt:ce})=>ce),...N.messagedAt??[])),g=Math.max(m+1,...f),k=d.length>a.length&&(0,F.jsx)(Qe,{label:n("timeline.earlier"),isOn:o,onChange:r});return(0,F.jsxs)(h,{title:n("page.timeline"),aside:k,children:[u.length===0?(0,F.jsx)("p",{className:"sy-dim",children:n("timeline.none")}):(0,F.jsxs)("div",{className:"sy-list",children:[(0,F.jsxs)("div",{className:"sy-lane sy-dim","aria-hidden":"true",children:[(0,F.jsx)("span",{}),(0,F.jsx)("span",{className:"sy-axis",children:oi.map(N=>(0,F.jsx)("span",{children:N?`+${ke(n,N*(g-m)/1e3)}`:M(s,m)},N))})]}),u.map(({task:N,bars:ne})=>(0,F.jsx)(ai,{parentId:e,task:N,bars:ne,span:[m,g]},N.id))]}),p]})}var V=require("react/jsx-runtime");function di({step:e,stage:t,run:n,now:s}){let{t:o,language:r}=c(),{startedAt:i=s,endedAt:a=s,idleMs:d=0,outcome:l,cause:p}=t,[u,m]=rn(l),f=e!=="review"&&ke(o,(a-i-d)/1e3);return(0,V.jsxs)("li",{children:[(0,V.jsx)(b,{name:m}),(0,V.jsxs)("p",{className:"sy-text",children:[o(`step.${e}`),": ",o(p&&e==="work"?`cause.${p}`:u)," ",(0,V.jsx)("span",{className:"sy-dim",children:[M(r,i),f,n?.model].filter(Boolean).join(" \xB7 ")})]}),n?.modelErrors&&(0,V.jsx)("p",{className:"sy-text sy-bad",children:n.modelErrors.join(`
`)})]})}function li({message:{at:e,kind:t,text:n,question:s}}){let{t:o,language:r}=c();return(0,V.jsxs)("li",{children:[(0,V.jsx)(b,{name:"message"}),(0,V.jsxs)("p",{children:[o(`wrote.${t}`)," ",(0,V.jsx)("span",{className:"sy-dim",children:M(r,e)})]}),s&&(0,V.jsx)("p",{className:"sy-text sy-dim sy-bounded",children:s}),(0,V.jsx)("blockquote",{className:"sy-text sy-bounded",children:n})]})}function yo({parentId:e,task:t}){let{t:n}=c(),s=$n(e,q(t)),o=[...t.messages.entries()].map(([a,d])=>({at:d.at,entry:(0,V.jsx)(li,{message:d},`message ${a}`)})),r=[...t.attempts.flatMap(a=>a.stages).entries()].flatMap(([a,d])=>{let[l,p]=[Zs.find(m=>m===d.kind),d.startedAt];if(!l||p===void 0)return[];let u=l==="work"?t.runs.find(({startedAt:m})=>m===p):void 0;return{at:p,entry:(0,V.jsx)(di,{step:l,stage:d,run:u,now:s},a)}}),i=[...o,...r].sort((a,d)=>a.at-d.at);return i.length===0?null:(0,V.jsx)(h,{title:n("detail.timeline"),children:(0,V.jsx)("ol",{className:"sy-events",children:i.map(({entry:a})=>a)})})}var w=require("react/jsx-runtime");function ci({parentId:e,task:t}){let{t:n}=c(),s=p=>p.length>0&&(0,w.jsx)("span",{className:"sy-row",children:p.map(u=>(0,w.jsx)(Ne,{parentId:e,id:u},u))}),o=Pe.map(p=>{let[u,m]=[We(t.usage,p),t.budget?.[p]];if(!m)return[`measure.${p}`,u>0&&Mt(n,p,u)];let f=nn(p,We(t.spent,p),m);return[`unit.${p}`,`${f.used} ${n("usage.of",{...f})}`]}),[r,i]=[Yt(t),En(t)],a=t.kind==="try",d=t.coded.inPlaceBecause?n("place.because",{reason:L(n,t.coded.inPlaceBecause)}):r&&n(t.isolated&&t.owner&&!a?"place.shared":`place.${r}`),l=[["field.role",`${t.agent} \xB7 ${n(`access.${t.access}`)}`],["field.model",t.model],["field.place",d],["field.change",i&&n(`fate.${i}`)],["field.group",s(t.group?[t.group]:[])],["field.item",t.item],["field.after",s(t.after)],[a?"field.tryAt":"field.owner",s(t.owner?[t.owner]:[])],["field.parts",s(t.progress?[]:t.parts)],["field.writes",t.writes?.join(`
`)],["settings.setup",t.setup],...o];return(0,w.jsx)("dl",{className:"sy-facts",children:l.filter(([,p])=>p).map(([p,u])=>(0,w.jsxs)("div",{children:[(0,w.jsx)("dt",{children:n(p)}),(0,w.jsx)("dd",{className:"sy-text",children:u})]},p))})}function ho({findings:e}){let{t}=c();return e.length===0?(0,w.jsx)("p",{className:"sy-dim",children:t("detail.noFindings")}):[...e.entries()].map(([n,{kind:s,location:o,issue:r,confidence:i}])=>(0,w.jsxs)("div",{className:"sy-finding",children:[(0,w.jsxs)("p",{className:"sy-text",children:[(0,w.jsx)("span",{className:"sy-tag","data-tag":s,children:t(`finding.${s}`)})," ",(0,w.jsx)("span",{className:"sy-mono",children:o})," ",(0,w.jsx)("span",{className:"sy-dim",children:t(`confidence.${i}`)})]}),(0,w.jsx)("p",{className:"sy-text",children:r})]},n))}function pi({task:e}){let{t}=c();return(0,w.jsxs)(h,{title:t("detail.check"),children:[e.check&&(0,w.jsx)("pre",{className:"sy-code",children:e.check}),(0,w.jsx)(Le,{label:t("detail.projectChecks"),paths:e.projectChecks}),[...e.checks.entries()].map(([n,s])=>(0,w.jsxs)("details",{open:n===e.checks.length-1&&!Qt(e),children:[(0,w.jsxs)("summary",{children:[(0,w.jsxs)("span",{className:"sy-status",children:[(0,w.jsx)(b,{name:s.passed?"done":"failed"}),t(s.passed?"gates.check":"cause.check_failed")," \xB7 ",On(t,s)]})," ",s.command&&(0,w.jsx)("code",{className:"sy-text sy-mono",children:s.command})]}),s.output&&(0,w.jsx)("pre",{className:"sy-code sy-bounded",children:s.output})]},n))]})}function wo({parentId:e,task:t}){let{t:n}=c(),s=t.kind==="deep_review"&&t.verdict?t.result:void 0,o=t.status!=="done"&&t.attempts.slice(0,-1).some(({isStanding:r})=>r);return(0,w.jsxs)(w.Fragment,{children:[t.result&&!t.progress&&(0,w.jsx)(h,{title:n(o?"detail.earlierResult":"detail.result"),aside:(0,w.jsx)(oo,{text:t.result}),children:s?(0,w.jsx)(uo,{markdown:s}):(0,w.jsx)(so,{text:t.result})}),t.progress&&(0,w.jsxs)(h,{title:n("group.tasks"),count:t.progress.size,children:[(0,w.jsx)(en,{parentId:e,task:t}),(0,w.jsx)(tn,{parentId:e,task:t})]}),(0,w.jsx)($s,{task:t}),(0,w.jsx)(ro,{task:t}),(0,w.jsx)(ci,{parentId:e,task:t}),(0,w.jsx)(yo,{parentId:e,task:t}),(0,w.jsx)(h,{title:n("detail.brief"),children:(0,w.jsx)("p",{className:"sy-text sy-bounded",children:t.prompt})}),t.access==="write"&&(t.progress?!t.needsApproval:t.runs.length>0)&&(0,w.jsx)(ao,{parentId:e,task:t}),!!(t.check||t.projectChecks?.length||t.checks.length)&&(0,w.jsx)(pi,{task:t}),[...t.reviews.entries()].map(([r,{by:i,verdict:a,findings:d,unseen:l}])=>(0,w.jsxs)(h,{title:`${n("detail.review")} \xB7 ${n(`verdict.${a}`)}`,aside:(0,w.jsx)(Ne,{parentId:e,id:i}),children:[(0,w.jsx)(ho,{findings:d}),(0,w.jsx)(Le,{label:n("detail.unseen"),paths:l})]},r)),!s&&t.findings&&(0,w.jsx)(h,{title:n("detail.findings"),count:t.findings.length,children:(0,w.jsx)(ho,{findings:t.findings})})]})}var R=require("react/jsx-runtime"),ui="Try again.",mi=1e3;function fi(e){if(!(e.kind==="reviewer"||e.kind==="deep_review"||e.status==="cancelled"||e.help)){if(e.progress)return e.progress.failed>0?"retryFailures":void 0;if(q(e))return"steer";if(!e.owner)return e.status==="failed"?"retry":"sendBack"}}function gi({parentId:e,task:t,onEnded:n}){let{t:s,ctx:o}=c(),{run:r,error:i}=I(),{id:a,childId:d}=t,l=fi(t);return(0,R.jsxs)("div",{className:"sy-stack",children:[(0,R.jsxs)("div",{className:"sy-row",children:[d&&(0,R.jsx)(v,{onClick:()=>r(()=>is(o,e,d)),children:s("action.transcript")}),Ms(t)&&(0,R.jsx)(Kt,{parentId:e,task:t}),(t.wait?.kind==="branch"||t.wait?.kind==="git")&&(0,R.jsx)(oe,{question:s("confirm.land"),onConfirm:()=>r(()=>E({parentId:e,action:"land",id:a}).then(n)),children:s("action.land")}),q(t)&&(0,R.jsx)(oe,{question:s("confirm.cancel"),onConfirm:()=>r(()=>E({parentId:e,action:"cancel",id:a}).then(n)),children:s("action.cancel")}),Ee(t)&&(0,R.jsx)(An,{parentId:e,id:a}),Ls(t)&&(0,R.jsx)(oe,{question:s("confirm.undo"),onConfirm:()=>r(()=>E({parentId:e,action:"undo",id:a}).then(n)),children:s("action.undo")})]}),(0,R.jsx)(S,{error:i}),l&&(0,R.jsx)(Ft,{draftKey:`${e} task ${a}`,label:s(`message.${l}`),submit:s(`action.${l}`),whenBlank:l==="retry"||l==="retryFailures"?ui:void 0,onSend:p=>E({parentId:e,action:"continue",id:a,prompt:p}).then(t.progress&&n)})]})}function bo({parentId:e,view:t,id:n}){let{t:s}=c(),{value:o,error:r}=J("task",{parentId:e,id:n},t.updatedAt),i=(0,bt.useRef)(null),a=(0,bt.useRef)(document.activeElement);(0,bt.useEffect)(()=>i.current?.focus({preventScroll:!0}),[]);let d=t.helpRequests.find(({taskId:f})=>f===n),l=o?.stage==="land"&&Fs(t.active),p=o&&Qt(o),u=o?.kind==="deep_review"||(o?.result?.length??0)>mi,m=()=>{xe(e,void 0);let f=i.current?.closest(".sy-panel");requestAnimationFrame(()=>{let g=f?.contains(a.current)?a.current:f?.querySelector(`[data-task="${CSS.escape(n)}"]`);g instanceof HTMLElement&&g.focus()})};return(0,R.jsxs)("aside",{ref:i,className:"sy-detail","data-wide":u?"":void 0,"aria-label":s("detail.title",{id:n}),tabIndex:-1,onKeyDown:Ae(m),children:[(0,R.jsxs)("header",{className:"sy-detail-head",children:[(0,R.jsxs)("div",{children:[(0,R.jsx)("h2",{className:"sy-text",children:n}),o&&(0,R.jsxs)("p",{className:"sy-row",children:[(0,R.jsx)(tt,{task:o}),(0,R.jsx)("span",{className:"sy-dim",children:ct(s,o)})]}),(0,R.jsx)(Jt,{steps:o?.steps})]}),(0,R.jsx)(v,{variant:"ghost","aria-label":s("action.close"),onClick:m,children:(0,R.jsx)(b,{name:"close"})})]}),(0,R.jsx)(S,{error:r}),p&&(0,R.jsx)(Ws,{task:o,check:p}),o?.finalFailure&&(0,R.jsx)(Xt,{check:o.finalFailure}),o?.coded.reason&&!o.wait&&!p&&(0,R.jsx)(P,{tone:o.status==="failed"?"warning":"info",children:L(s,o.coded.reason)}),l&&(0,R.jsx)(P,{tone:"info",children:s("wait.inPlace",{id:l.id})}),d&&(0,R.jsx)(Hn,{parentId:e,view:t,help:d},d.id),o&&(0,R.jsx)(gi,{parentId:e,task:o,onEnded:()=>i.current?.focus()}),o&&(0,R.jsx)(wo,{parentId:e,task:o})]})}var an=(e,t)=>[...Map.groupBy(t,({kind:n})=>n)].map(([n,s])=>{let o=s.reduce((r,i)=>r+(i.kind==="held"?i.count:1),0);return e(`needs.${n}`,{count:o})});var G=require("react/jsx-runtime"),_n=({title:e,icon:t,answer:n,children:s})=>(0,G.jsxs)("section",{className:"sy-answer","aria-label":e,"data-urgent":t==="warning"?"":void 0,children:[(0,G.jsx)("h3",{className:"sy-dim",children:e}),(0,G.jsxs)("p",{className:"sy-verdict",children:[(0,G.jsx)(b,{name:t}),n]}),(0,G.jsx)("div",{className:"sy-dim sy-text",children:s})]});function yi({view:e}){let{t}=c(),{needsYou:n,failed:s}=_e(e),o=[...an(t,e.needs),...s?[t("glance.failed",{failed:s})]:[]],r=n?t("glance.needs",{count:n}):t(s?"glance.noneBlocks":"glance.nothing");return(0,G.jsx)(_n,{title:t("glance.needsYou"),icon:o.length>0?"warning":"done",answer:r,children:o.join(" \xB7 ")})}function vo({parentId:e,view:t,onLanded:n}){let{t:s}=c(),{landed:o,broken:r,plans:i}=t.summary,{proven:a=0,unfinished:d=0}=o,l=Object.values(o).reduce((k,N)=>k+N,0),p=[...Qs.flatMap(k=>k!=="proven"&&o[k]?`${s(`proof.${k}`)} ${o[k]}`:[]),...d>0?[`${s("glance.unfinished")} ${d}`]:[]],[u]=i.filter(({finalCheck:k})=>k).sort((k,N)=>N.startedAt-k.startedAt),m=!!u?.failsOwnCheck,f=!!u?.finalFailure?.error,g=m||r.length>0||!!o.tests_changed;return(0,G.jsxs)("div",{className:"sy-glance",children:[(0,G.jsx)(yi,{view:t}),(0,G.jsx)(_n,{title:s("glance.tree"),icon:"landing",answer:l>0?s("glance.landed",{count:l}):s("glance.noneLanded"),children:l>0&&(0,G.jsx)("button",{type:"button",className:"sy-link",onClick:n,children:s("glance.showLanded")})}),(0,G.jsxs)(_n,{title:s("glance.proof"),icon:g?"warning":l>0&&a===l?"done":"info",answer:l>0?s("glance.proven",{proven:a,total:l}):s("glance.noProof"),children:[p.join(" \xB7 "),m&&(0,G.jsx)("p",{children:s(f?"final.notRun":"final.own")}),r.length>0&&(0,G.jsxs)("p",{className:"sy-row",children:[s("glance.broken"),r.map(k=>(0,G.jsx)(Ne,{parentId:e,id:k},k))]})]})]})}var ko=require("react");var C=require("react/jsx-runtime");function hi({parentId:e,measure:t,used:n,limit:s}){let{t:o}=c(),[r,i]=(0,ko.useState)(),{run:a,isBusy:d,error:l}=I(),p=r??String(n>=s?Number((2*n).toPrecision(2)):s),u=ut(p),m=typeof u=="number"&&u>0&&u<1/0,f=async()=>{await E({parentId:e,action:"raiseBudget",budget:{[t]:u}}),i(void 0)};return(0,C.jsxs)("form",{className:"sy-stack",onSubmit:g=>{g.preventDefault(),m&&u!==s&&a(f)},children:[(0,C.jsxs)("div",{className:"sy-message",children:[(0,C.jsx)("input",{className:"sy-input",inputMode:"decimal","aria-label":o(`usage.new.${t}`),"aria-invalid":!m,title:o(`usage.new.${t}`),value:p,onChange:g=>i(g.target.value)}),(0,C.jsx)(v,{type:"submit",disabled:!m||u===s||d,children:o(m&&u<s?"action.lower":"action.raise")})]}),!m&&(0,C.jsx)("p",{className:"sy-dim sy-bad",role:"alert",children:o("usage.invalid",{name:o(`usage.new.${t}`)})}),(0,C.jsx)(S,{error:l})]})}function Dn({parentId:e,view:t,measure:n}){let{t:s}=c(),[o,r]=[We(t.usage,n),t.budget[n]],i=n==="cost"&&t.usage.unpriced,a=r?nn(n,o,r):void 0,d=s(a?`unit.${n}`:`measure.${n}`);return(0,C.jsxs)("section",{className:"sy-gauge sy-stack","aria-label":d,children:[(0,C.jsx)("span",{className:"sy-dim",children:d}),(0,C.jsxs)("p",{children:[(0,C.jsx)("span",{className:"sy-figure",children:i?lt(s,t.usage):a?.used??Mt(s,n,o)})," ",(0,C.jsx)("span",{className:"sy-dim",children:a?s("usage.of",{...a}):s("usage.unlimited")})]}),i&&(0,C.jsx)("p",{className:"sy-dim",children:s("usage.unpriced",{count:Ge(i)})}),r&&(0,C.jsxs)(C.Fragment,{children:[(0,C.jsx)("progress",{value:o,max:r,"aria-label":d,"data-level":o>=r?"spent":o>=r*eo?"high":"low"}),(0,C.jsx)(hi,{parentId:e,measure:n,used:o,limit:r})]})]})}var wi=["field.role","field.model","price.input","price.cachedInput","price.output","measure.seconds","measure.cost"];function xo({parentId:e,view:t}){let{t:n}=c(),s=t.usageRows.toSorted((o,r)=>ot(r.usage)-ot(o.usage)).map(({role:o,model:r,usage:i})=>[o,r||"\u2013",...[i.input,i.cachedInput,i.output].map(Ge),ke(n,i.seconds),lt(n,i)]);return(0,C.jsxs)(C.Fragment,{children:[(0,C.jsxs)(h,{title:n("usage.title"),children:[(0,C.jsx)("div",{className:"sy-gauges",children:Pe.map(o=>(0,C.jsx)(Dn,{parentId:e,view:t,measure:o},o))}),(0,C.jsx)("p",{className:"sy-dim",children:n("usage.hint")})]}),s.length>0&&(0,C.jsx)(h,{title:n("usage.byRole"),children:(0,C.jsx)(Ve,{head:wi.map(o=>n(o)),rows:s,numbersFrom:2})})]})}var we=require("react/jsx-runtime");function No({parentId:e,view:t,hasGauges:n}){let{t:s}=c(),o=t.active.length+t.queue.length+t.undelivered.length>0,r=t.needs.some(({kind:a})=>a==="budget"),i=Pe.filter(a=>We(t.usage,a)>=(t.budget[a]??1/0));return(0,we.jsxs)("div",{className:"sy-stack",children:[t.paused&&(0,we.jsx)(P,{tone:t.paused==="user"?"info":"warning",children:s(`paused.${t.paused}`)}),(r||i.length>0)&&(0,we.jsx)(P,{tone:"warning",children:s(r?"halt.spent":"halt.spentIdle")}),i.length>0&&!n&&(0,we.jsx)("div",{className:"sy-gauges",children:i.map(a=>(0,we.jsx)(Dn,{parentId:e,view:t,measure:a},a))}),o&&t.stopped&&(0,we.jsx)(P,{tone:"info",children:s("halt.stopped")}),o&&!t.live&&(0,we.jsx)(P,{tone:"info",children:s("halt.closed")})]})}function So({limits:e=[]}){let{t,language:n}=c();return e.map(({provider:s,model:o,until:r})=>(0,we.jsx)(P,{tone:"info",children:t("halt.rateLimit",{provider:s,model:o,time:new Date(r).toLocaleTimeString(n)})},`${s}/${o}`))}var Po=require("react");var ee=require("react/jsx-runtime"),bi=25,To=["landed",...Ln];function Un({parentId:e,view:t,startsWith:n}){let{t:s}=c(),[o,r]=(0,Po.useState)({text:"",outcome:n,cursors:[]}),{text:i,outcome:a,cursors:d}=o,l=!!i.trim(),{value:p,error:u}=J("history",{parentId:e,text:i.trim(),limit:bi,before:d.at(-1),...a==="landed"?{only:a}:{outcome:a,only:l?void 0:"top"}},[t.history[0]?.endedAt,t.history.length,t.summary]),m=p?.next,f=(0,ee.jsxs)("div",{className:"sy-row",children:[(0,ee.jsx)("input",{className:"sy-input",type:"search",maxLength:200,"aria-label":s("history.search"),placeholder:s("history.search"),value:i,onChange:g=>r({outcome:a,text:g.target.value,cursors:[]})}),(0,ee.jsxs)("select",{className:"sy-input","aria-label":s("history.outcome"),value:a??"",onChange:({target:g})=>r({text:i,outcome:To.find(k=>k===g.value),cursors:[]}),children:[(0,ee.jsx)("option",{value:"",children:s("history.any")}),To.map(g=>(0,ee.jsx)("option",{value:g,children:s(g==="landed"?"fate.inTree":`status.${g}`)},g))]})]});return(0,ee.jsxs)(h,{title:s("page.history"),aside:f,children:[(0,ee.jsx)(S,{error:u}),p?.tasks.length===0&&(0,ee.jsx)("p",{className:"sy-dim",children:s(i||a?"history.noMatch":"history.none")}),p&&(0,ee.jsx)(ht,{parentId:e,tasks:p.tasks}),(d.length>0||m!==void 0)&&(0,ee.jsxs)("div",{className:"sy-row",children:[(0,ee.jsx)(v,{repeats:!0,disabled:d.length===0,onClick:()=>r({...o,cursors:d.slice(0,-1)}),children:s("history.newer")}),(0,ee.jsx)("span",{className:"sy-dim",children:s("history.page",{page:d.length+1})}),(0,ee.jsx)(v,{repeats:!0,disabled:m===void 0,onClick:()=>m&&m!==d.at(-1)&&r({...o,cursors:[...d,m]}),children:s("history.older")})]})]})}var D=require("react/jsx-runtime");function Ro({text:e,onDelete:t,children:n}){let{t:s}=c();return(0,D.jsxs)("li",{className:"sy-entry",children:[(0,D.jsxs)("div",{children:[(0,D.jsx)("p",{className:"sy-text",children:e}),(0,D.jsx)("p",{className:"sy-dim",children:n})]}),(0,D.jsx)(oe,{variant:"ghost",question:s("confirm.delete"),onConfirm:t,children:s("action.delete")})]})}function Co({parentId:e,view:t}){let{t:n,language:s}=c(),{run:o,error:r}=I(),[i,a]=B(t.notes.toReversed(),20);return(0,D.jsxs)(h,{title:n("notes.title"),count:t.notes.length,children:[(0,D.jsx)("p",{className:"sy-dim",children:n("notes.hint")}),(0,D.jsx)(S,{error:r}),(0,D.jsx)("ul",{className:"sy-list",children:i.map(({id:d,at:l,from:p="Sisyphus",to:u,text:m,state:f})=>(0,D.jsxs)(Ro,{text:m,onDelete:()=>o(()=>E({parentId:e,action:"deleteNote",id:d})),children:[p," \u2192 ",u??n("notes.everyone")," \xB7 ",M(s,l)," ",f&&(0,D.jsx)("span",{className:"sy-tag","data-tag":f,children:n(`mention.${f}`)})]},d))}),a]})}function Eo({parentId:e,revision:t}){let{t:n,language:s}=c(),{run:o,error:r}=I(),{value:i,error:a}=J("lessons",{parentId:e},t),[d,l]=B(i?.lessons??[],20),p=i&&(0,D.jsx)(Qe,{label:n("lessons.use"),isOn:i.enabled,onChange:u=>o(()=>E({parentId:e,action:"switchLessons",enabled:u}))});return(0,D.jsxs)(h,{title:n("lessons.title"),count:i?.lessons.length,aside:p,children:[(0,D.jsx)("p",{className:"sy-dim",children:n(i?.enabled===!1?"lessons.off":"lessons.hint")}),(0,D.jsx)(S,{error:r??a}),(0,D.jsx)("ul",{className:"sy-list",children:d.map(({id:u,at:m,layer:f,text:g,times:k})=>(0,D.jsxs)(Ro,{text:g,onDelete:()=>o(()=>E({parentId:e,action:"deleteLesson",id:u})),children:[n(`lessons.${f}`)," \xB7 ",M(s,m),k>1&&` \xB7 ${n("lessons.times",{times:k})}`]},u))}),l]})}var Y=require("react/jsx-runtime");function vi({parentId:e,view:t,isCurrent:n,onOpen:s}){let{t:o,language:r}=c(),i=gn(e,({displayTitle:m})=>m),{usage:a,workspace:d,updatedAt:l,needs:p}=t,u=_e(t);return(0,Y.jsx)("li",{children:(0,Y.jsxs)("button",{type:"button",className:"sy-entry sy-session","aria-current":n,onClick:s,children:[(0,Y.jsxs)("span",{className:"sy-session-name",children:[(0,Y.jsx)("span",{className:"sy-line sy-strong",children:i??e}),p.length>0&&(0,Y.jsx)("span",{className:"sy-text",children:an(o,p).join(" \xB7 ")}),(0,Y.jsx)("span",{className:"sy-line sy-dim",children:[d?.split(/[\\/]/).at(-1),o("usage.tokens",{count:Ge(ot(a))}),a.cost>0&&o("usage.cost",{amount:lt(o,a)}),M(r,l)].filter(Boolean).join(" \xB7 ")})]}),(0,Y.jsxs)("span",{className:"sy-row",children:[(0,Y.jsx)(Ot,{counts:u,isPaused:!!t.paused}),!Object.values(u).some(Boolean)&&(0,Y.jsx)("span",{className:"sy-dim",children:o("sessions.idle")})]})]})})}function Bo({currentId:e,onCurrent:t}){let{t:n,ctx:s}=c(),{parents:o}=re(),{run:r,error:i}=I(),a=Object.entries(o??{}).map(([d,l])=>{let{needsYou:p,failed:u}=_e(l),m=p>0?3:Rt(l)?2:+(u>0);return{id:d,view:l,rank:m,recency:m>1?0:l.updatedAt}}).sort((d,l)=>l.rank-d.rank||l.recency-d.recency||d.id.localeCompare(l.id));return(0,Y.jsxs)(h,{title:n("page.sessions"),count:o&&a.length,children:[(0,Y.jsx)(S,{error:i}),o&&a.length===0&&(0,Y.jsx)("p",{className:"sy-dim",children:n("empty.how")}),(0,Y.jsx)("ul",{className:"sy-list",children:a.map(({id:d,view:l})=>(0,Y.jsx)(vi,{parentId:d,view:l,isCurrent:d===e,onOpen:d===e?t:()=>r(()=>rs(s,d))},d))})]})}var Vo=require("react");var de=require("react");var Oo={before:5,after:7},Io=/[\p{L}\p{N}]/u;function ki(e,t){let n=e.findIndex((s,o)=>s!==t[o]);return n<0?e.length:n}function xi(e,t){let n=Math.min(t,e.length-1),[s,o]=[n,n+1];for(;n-s<Oo.before&&Io.test(e[s-1]??"");)s-=1;for(;o-n<Oo.after&&Io.test(e[o]??"");)o+=1;return Array.from({length:o-s},(r,i)=>s+i)}var Ao=(e,t)=>e!==t&&t.startsWith(e.slice(0,12)),Mo=(e,t)=>e.length>14&&t.some(n=>Ao(e,n));function Ho(e,t){let n=[...e];if(!Mo(e,t))return e;let s=new Set(t.filter(o=>o!==e&&(Ao(e,o)||Mo(o,t))).flatMap(o=>xi(n,ki(n,[...o]))));return n.map((o,r)=>s.has(r)?o:"\u2026").join("").replace(/…+/g,"\u2026")}function Ni(e,t){let n=new Map,s=o=>{let r=n.get(o);if(r!==void 0)return r;n.set(o,0);let i=t.filter(({to:d})=>d===o).map(({from:d})=>s(d)),a=Math.max(-1,...i)+1;return n.set(o,a),a};for(let o of e.toSorted((r,i)=>s(i)-s(r))){let r=t.filter(({from:a})=>a===o).map(({to:a})=>s(a)),i=r.length>t.filter(({to:a})=>a===o).length;n.set(o,Math.max(s(o),i?Math.min(...r)-1:0))}return n}var Si=e=>e.reduce((t,{middle:n})=>t+n,0)/e.length;function dn(e,t=()=>0){let n=0;for(let s of e)s.middle=Math.max(n+s.height/2,t(s)),n=s.middle+s.height/2+12}function Lo(e,t){let n=s=>s[t].length>0?Si(s[t]):s.middle;for(let s of e)dn(s.sort((o,r)=>n(o)-n(r)))}function Fo(e,t,n){let s=[],o=(l,p)=>{let u={column:l,height:p,before:[],after:[],middle:0};for(;s.length<=l;)s.push([]);return s[l]?.push(u),u},r=Ni(e,t),i=new Map(e.map(l=>[l,o(r.get(l)??0,n)])),a=new Map;for(let l of t){let[p,u]=[i.get(l.from),i.get(l.to)];if(!p||!u)continue;let m=[p];for(let f=p.column+1;f<u.column;f+=1)m.push(o(f,0));m.push(u),m.reduce((f,g)=>(f.after.push(g),g.before.push(f),g)),a.set(l,m)}for(let l of s)dn(l);for(let l=0;l<4;l+=1)Lo(s.toReversed(),"after"),Lo(s,"before");let d=l=>l.length>0?Math.min(...l.map(({middle:p})=>p)):0;for(let l of s.toReversed())dn(l,({after:p})=>d(p));for(let l of s)dn(l,({before:p,middle:u})=>p.length>0?d(p):u);return{boxes:i,routes:a}}var ue={width:156,height:48},Ti=28,vt=40;function $o(e){let t=e.filter(({endedAt:l})=>!l),n=t.slice(0,vt/2),s=new Set(n.flatMap(({after:l})=>l)),o=e.filter(Ee).slice(0,vt/4),r=e.filter(({id:l})=>s.has(l)),i=e.length>vt&&t.length>0,a=e.filter(({endedAt:l})=>l).slice(0,i?vt/4:void 0);return[...new Set([...o,...n,...r,...t,...a])].slice(0,vt).sort((l,p)=>l.createdAt-p.createdAt||l.id.localeCompare(p.id,"en",{numeric:!0}))}function Pi(e){let t=new Map(e.map(n=>[n.id,n]));return e.flatMap(({id:n,after:s,owner:o})=>{let r=new Set(s.flatMap(a=>t.get(a)?.after??[]));for(let a of r)for(let d of t.get(a)?.after??[])r.add(d);let i=s.filter(a=>!r.has(a)).map(a=>({from:a,to:n,isPart:!1}));return o&&i.push({from:o,to:n,isPart:!0}),i.filter(({from:a})=>t.has(a))})}function Ri(e){return e.map(({x:t,y:n},s)=>{let o=e[s-1];if(!o)return`M${t} ${n}`;let r=(o.x+t)/2;return`C${r} ${o.y} ${r} ${n} ${t} ${n}`}).join("")}function Ci(e,t){let{boxes:n,routes:s}=Fo(e,t,ue.height),o=({column:a})=>a*(ue.width+Ti),r=a=>[0,ue.width].map(d=>({x:o(a)+d,y:a.middle})),i=[...n.values(),...[...s.values()].flat()];return{width:Math.max(...i.map(o))+ue.width,height:Math.max(...i.map(({middle:a,height:d})=>a+Math.max(d/2,2))),nodes:[...n].map(([a,d])=>({id:a,x:o(d),y:d.middle-ue.height/2})),edges:[...s].map(([a,d])=>({...a,path:Ri(d.flatMap(r).slice(1,-1))}))}}function _o(e){let t=Pi(e),n=new Set(e.map(({id:o})=>o)),s=[];for(let o of n){let r=new Set([o]);for(let a of r){n.delete(a);for(let{from:d,to:l}of t)(d===a||l===a)&&r.add(d).add(l)}let i=e.map(({id:a})=>a).filter(a=>r.has(a));s.push(Ci(i,t.filter(({to:a})=>r.has(a))))}return s.sort((o,r)=>r.nodes.length-o.nodes.length)}var te=require("react/jsx-runtime"),Do=({id:e,item:t})=>t??e.slice(Math.max(0,e.lastIndexOf("#"))),Ei=(0,de.memo)(({parentId:e,task:t,name:n,x:s,y:o})=>{let{t:r}=c(),i=r(`status.${Ye(t)}`),{progress:a}=t,d=t.kind==="try"?r("kind.try"):t.agent;return(0,te.jsxs)(gt,{parentId:e,task:t,className:"sy-node",style:{left:s,top:o,...ue},title:`${t.id} \xB7 ${us(r,t)}
${t.prompt}`,children:[(0,te.jsx)(b,{name:mt(t)}),(0,te.jsx)("span",{className:"sy-line sy-strong",children:n}),a?(0,te.jsxs)("span",{className:a.failed>0?"sy-line sy-dim sy-bad":"sy-line sy-dim",children:[a.done,"/",a.size," \xB7"," ",a.failed>0?r("group.failed",{count:a.failed}):i]}):(0,te.jsxs)("span",{className:"sy-line sy-dim",children:[t.verdict?r(`verdict.${t.verdict}`):i," \xB7"," ",t.kind==="deep_review"?r("tool.deep_review"):t.proof?r(`proof.${t.proof}`):d]})]})});function Uo({parentId:e,tasks:t,unfolded:n,onToggle:s}){let{t:o}=c(),r=JSON.stringify(t.map(({id:m,after:f,owner:g})=>({id:m,after:f,owner:g}))),i=(0,de.useMemo)(()=>_o(JSON.parse(r)),[r]),a=new Map(t.map(m=>[m.id,m])),d=t.map(Do),l=(0,de.useMemo)(()=>new Map(d.map(m=>[m,Ho(m,d)])),[d.join()]),p=(0,de.useRef)(null);(0,de.useEffect)(()=>{let m=p.current,f=m?.querySelector("[data-status=running], [data-status=waiting]");if(!m||!f)return;let[g,k]=[m.getBoundingClientRect(),f.getBoundingClientRect()];k.right>g.right&&(m.scrollLeft=k.left-g.left-ue.width/2),k.bottom>g.bottom&&(m.scrollTop=k.top-g.top-ue.height)},[]);let u=Wt(e);return(0,de.useEffect)(()=>{let m=p.current,f=u&&m?.querySelector("[aria-current=true]");if(!m||!f)return;let g=f.getBoundingClientRect().right-m.getBoundingClientRect().right;g>0&&(m.scrollLeft+=g+ue.width/4)},[u]),(0,te.jsx)("div",{ref:p,className:"sy-graph",children:i.map(({width:m,height:f,nodes:g,edges:k})=>(0,te.jsxs)("div",{className:"sy-island",style:{width:m,height:f},children:[(0,te.jsx)("svg",{width:m,height:f,"aria-hidden":"true",children:k.map(({from:N,to:ne,isPart:ce,path:se})=>(0,te.jsx)("path",{className:"sy-edge",d:se,"data-kind":ce?"part":a.get(N)?.status},`${N} ${ne}`))}),g.map(({id:N,x:ne,y:ce})=>{let se=a.get(N);return se&&(0,te.jsxs)(de.Fragment,{children:[(0,te.jsx)(Ei,{parentId:e,task:se,name:l.get(Do(se))??N,x:ne,y:ce}),se.progress&&(0,te.jsx)("button",{type:"button",className:"sy-unfold sy-node-unfold",style:{left:ne+ue.width,top:ce},"aria-label":o("group.draw",{id:N}),"aria-expanded":n.has(N),onClick:()=>s(N),children:(0,te.jsx)(b,{name:"open"})})]},N)})]},g[0]?.id))})}var qo=require("react");var le=require("react/jsx-runtime");function Wo({view:e}){let{t,language:n}=c(),[s,o]=B(e.undelivered,5),[r,i]=(0,qo.useState)(!1);return s.length===0?null:(0,le.jsx)(h,{title:t("undelivered.title"),count:e.undelivered.length,children:(0,le.jsxs)("details",{onToggle:({currentTarget:a})=>i(a.open),children:[(0,le.jsx)("summary",{className:"sy-dim",children:t("undelivered.hint")}),r&&(0,le.jsxs)(le.Fragment,{children:[(0,le.jsx)("ul",{className:"sy-list",children:s.map(({id:a,at:d,text:l})=>(0,le.jsxs)("li",{className:"sy-entry",children:[(0,le.jsx)("span",{className:"sy-line sy-mono",title:l,children:l}),(0,le.jsx)("span",{className:"sy-dim",children:M(n,d)})]},a))}),o]})]})})}var O=require("react/jsx-runtime"),Bi=["active","queue","finished"],Oi=e=>e.status==="queued"?"queue":q(e)?"active":"finished";function Ii({parentId:e,view:t,tasks:n,label:s}){let[o,r]=B(n,10);if(n.length===0)return null;let i=[...t.active,...t.queue].filter(({owner:a})=>a);return(0,O.jsxs)(O.Fragment,{children:[(0,O.jsx)(ht,{parentId:e,label:s,tasks:o,parts:i}),r]})}function Mi({plan:e}){let{t}=c();if(e.isInFinalCheck)return(0,O.jsx)(P,{tone:"info",children:t("plan.finalCheck")});if(!e.finalCheck)return null;if(e.finalCheck==="passed")return(0,O.jsx)("p",{className:"sy-dim",children:t("final.passed")});let n=e.failsOwnCheck?"own":e.finalCheck;return(0,O.jsxs)(O.Fragment,{children:[(0,O.jsx)(P,{tone:"warning",children:t(`final.${e.finalFailure?.error?"notRun":n}`)}),e.finalFailure&&(0,O.jsx)(Xt,{check:e.finalFailure})]})}function Ai({plan:e,tasks:t,...n}){let{t:s,language:o}=c(),r=Object.groupBy(t,Oi),i=e?.startedAt??Math.min(...t.map(({createdAt:d})=>d)),a=e?e.open+e.done+e.failed+e.cancelled:0;return(0,O.jsxs)(h,{title:s("plan.title",{time:M(o,i)}),aside:e&&(0,O.jsx)("span",{className:"sy-dim",children:xn(s,{...e,size:a})}),children:[e&&(0,O.jsx)(Mi,{plan:e}),Bi.map(d=>(0,O.jsx)(Ii,{...n,label:s(`plan.${d}`),tasks:r[d]??[]},d))]})}function Hi({parentId:e,tasks:t}){let{t:n}=c(),[s,o]=(0,Vo.useState)(new Set),r=l=>{let p=new Set(s);p.delete(l)||p.add(l),o(p)},i=zn(t,s),a=$o(i);if(a.length===0)return null;let d=a.length<i.length&&(0,O.jsx)("span",{className:"sy-dim",children:n("plan.part",{count:a.length})});return(0,O.jsx)(h,{title:n("plan.graph"),aside:d,children:(0,O.jsx)(Uo,{parentId:e,tasks:a,unfolded:s,onToggle:r})})}function jo({parentId:e,view:t}){let n=Ct(t),s=Map.groupBy(n.filter(i=>Pt(i)&&!Ee(i)),({plan:i=""})=>i),[o,r]=B([...s],10);return(0,O.jsxs)(O.Fragment,{children:[(0,O.jsx)(Ks,{parentId:e,view:t}),(0,O.jsx)(Hi,{parentId:e,tasks:n}),o.map(([i,a])=>(0,O.jsx)(Ai,{parentId:e,view:t,plan:t.summary.plans.find(d=>d.id===i),tasks:a},i)),r,(0,O.jsx)(Wo,{view:t})]})}var x=require("react/jsx-runtime"),Li=["plan","timeline","history","usage","notes","sessions"];function Fi(){let{t:e}=c();return(0,x.jsxs)("div",{className:"sy-empty",children:[(0,x.jsx)(b,{name:"plan"}),(0,x.jsx)("h3",{children:e("empty.title")}),(0,x.jsx)("p",{children:e("empty.how")})]})}function $i({parentId:e,view:t,run:n}){let{t:s}=c(),o=fn(t),r=t.paused?"resume":"pause";return(0,x.jsxs)(x.Fragment,{children:[(o>0||t.paused)&&(0,x.jsx)(v,{onClick:()=>n(()=>E({parentId:e,action:r})),children:s(`action.${r}`)}),o>0&&(0,x.jsx)(oe,{question:s("confirm.cancelAll",{count:o}),onConfirm:()=>n(()=>E({parentId:e,action:"stop"})),children:s("action.cancelAll")})]})}var _i={plan:jo,timeline:go,history:Un,landed:e=>(0,x.jsx)(Un,{...e,startsWith:"landed"}),usage:xo,notes:Co};function Di({parentId:e}){let{t}=c(),[n,s]=(0,it.useState)("plan"),{parents:o,codedWarnings:r,rateLimits:i,seq:a,error:d}=re(e),l=I(),p=Wt(e),u=o?.[e],[m,f]=(0,it.useState)(!1),g=(0,it.useRef)(null),k=(0,it.useRef)(null),N=()=>{f(!1),g.current?.querySelector("[aria-expanded]")?.focus()},ne=()=>{s("landed"),k.current?.focus({preventScroll:!0})},ce=u&&Ce(u).length===0,se=n==="sessions"?void 0:_i[n];return(0,x.jsxs)("section",{className:"sy sy-panel","aria-label":t("tab"),"data-conversation-composer-overlay":"","data-stale":d?"":void 0,children:[(0,x.jsxs)("div",{className:"sy-toolbar",children:[(0,x.jsx)("nav",{className:"sy-pages","aria-label":t("tab"),children:Li.map(T=>(0,x.jsx)("button",{type:"button","aria-current":T===(n==="landed"?"history":n),onClick:()=>{s(T),xe(e,void 0)},children:t(`page.${T}`)},T))}),(0,x.jsxs)("div",{ref:g,className:"sy-row",children:[u&&(0,x.jsx)($i,{parentId:e,view:u,run:l.run}),u&&(m||Gn(u))&&(0,x.jsx)(v,{"aria-expanded":m,onClick:()=>f(!m),children:t("branch.title")})]})]}),m&&(0,x.jsx)(Us,{parentId:e,onClose:N}),!!(d??l.error)&&(0,x.jsx)("div",{className:"sy-alerts",children:(0,x.jsx)(S,{error:d??l.error})}),(0,x.jsxs)("div",{className:"sy-body",children:[(0,x.jsxs)("div",{ref:k,className:"sy-main",tabIndex:-1,children:[r?.map(T=>L(t,T)).map(T=>(0,x.jsx)(P,{tone:"warning",children:T},T)),u&&n==="plan"&&!ce&&(0,x.jsx)(vo,{parentId:e,view:u,onLanded:ne}),(0,x.jsx)(So,{limits:i}),u&&(0,x.jsx)(Ys,{parentId:e,view:u}),u&&(0,x.jsx)(Ds,{parentId:e,view:u}),u&&(0,x.jsx)(No,{parentId:e,view:u,hasGauges:n==="usage"}),!se&&(0,x.jsx)(Bo,{currentId:e,onCurrent:()=>s("plan")}),se&&u&&(0,x.jsx)(se,{parentId:e,view:u}),se&&o&&(u?n==="plan"&&ce:n!=="notes")&&(0,x.jsx)(Fi,{}),n==="notes"&&(0,x.jsx)(Eo,{parentId:e,revision:a})]}),u&&p&&(0,x.jsx)(bo,{parentId:e,view:u,id:p},p)]})]})}function zo({sessionId:e}){let t=Et(e);return(0,x.jsx)(Di,{parentId:t},t)}var ze=require("react");function Ui(e,t){let[n="",s="",o=""]=t,r=i=>Object.hasOwn(Ut,i)?e(i):t.join(".");switch(n){case"budget":case"taskBudget":return`${e(`settings.${n}`)}: ${r(`unit.${s}`)}`;case"prices":return`${s}: ${r(`price.${o}`)}`;case"providerSlots":return e("settings.providerSlots",{provider:s});case"roles":return s;case"reviewModels":return r(`settings.${s}`);default:return r(`settings.${n}`)}}var Ko=(e,t)=>[e("issue.title"),...t.map(({path:n,rule:s,limit:o=0})=>e(`issue.${s}`,{name:Ui(e,n),limit:o.toLocaleString("en")}))].join(" ");var Zo=require("react");var j=require("react/jsx-runtime"),qn=(e,{provider:t,model:n})=>e.model===n&&(t??e.provider)===e.provider;function ln({models:e,label:t,blank:n,value:s={},onChange:o}){let r=e.findIndex(i=>qn(i,s));return(0,j.jsxs)("select",{className:"sy-input","aria-label":t,value:s.model?r:"blank",onChange:({target:i})=>o(e[Number(i.value)]),children:[(0,j.jsx)("option",{value:"blank",children:n}),s.model&&r<0&&(0,j.jsx)("option",{value:r,children:s.model}),[...Map.groupBy(e,({provider:i})=>i)].map(([i,a])=>(0,j.jsx)("optgroup",{label:i,children:a.map(d=>(0,j.jsx)("option",{value:e.indexOf(d),children:d.model},d.model))},i))]})}function kt({form:e,path:t,name:n,blank:s,fromFile:o}){let{t:r}=c(),i=e.own(t)??{},a={...o,...e.usual(t)??{}},d=f=>e.edit(...Object.entries(f).map(([g,k])=>[[...t,g],k])),l=e.models.find(f=>qn(f,i.model?i:a)),p=new Set((l?[l]:e.models).flatMap(f=>f.efforts));i.reasoningEffort&&p.add(i.reasoningEffort);let u=i.fallbacks??a.fallbacks??[],m=f=>d({fallbacks:f.length>0||a.fallbacks?f:void 0});return(0,j.jsxs)("div",{className:"sy-binding",children:[(0,j.jsx)(ln,{models:e.models,label:`${n}: ${r("field.model")}`,blank:a.model?r("settings.default",{value:a.model}):s,value:i,onChange:f=>d({provider:f?.provider,model:f?.model,reasoningEffort:f?.efforts.find(g=>g===i.reasoningEffort)})}),(0,j.jsxs)("select",{className:"sy-input","aria-label":`${n}: ${r("settings.effort")}`,value:i.reasoningEffort??"",onChange:({target:f})=>d({reasoningEffort:f.value||void 0}),children:[(0,j.jsx)("option",{value:"",children:a.reasoningEffort?r("settings.default",{value:a.reasoningEffort}):r("settings.usualEffort")}),[...p].map(f=>(0,j.jsx)("option",{children:f},f))]}),(0,j.jsx)(ln,{models:e.models.filter(f=>f!==l&&!u.some(g=>qn(f,g))),label:`${n}: ${r("settings.addFallback")}`,blank:r("settings.addFallback"),onChange:f=>f&&m([...u,{provider:f.provider,model:f.model}])}),u.length>0&&(0,j.jsxs)("div",{className:"sy-row sy-fallbacks",children:[(0,j.jsx)("span",{className:"sy-dim",children:r("settings.fallbacks")}),[...u.entries()].map(([f,{model:g}])=>(0,j.jsxs)("button",{type:"button",className:"sy-tag","aria-label":`${n}: ${r("settings.remove",{name:g})}`,onClick:()=>m(u.toSpliced(f,1)),children:[g,(0,j.jsx)(b,{name:"close"})]},f))]})]})}var xt=require("react/jsx-runtime");function Go({form:e,name:t,fromFile:n}){let{t:s}=c(),o=["roles",t,"escalate"],r=e.own([...o,"model"])??e.usual([...o,"model"])??n?.model;return(0,xt.jsxs)("details",{className:"sy-escalation","data-role":t,children:[(0,xt.jsx)("summary",{className:"sy-dim",children:s("settings.escalate",{model:String(r??s("settings.sameModel"))})}),(0,xt.jsx)(kt,{form:e,path:o,name:s("settings.lastRound",{name:t}),blank:s("settings.sameModel"),fromFile:n})]})}var cn=require("react");var Re=require("react/jsx-runtime");function Nt({form:e,path:t,label:n,blank:s=""}){let[o,r]=(0,cn.useState)(String(e.own(t)??""));return(0,Re.jsx)("input",{className:"sy-input",inputMode:"decimal","aria-label":n,"aria-invalid":typeof ut(o)=="string"||e.isRefused(t),placeholder:String(e.usual(t)??s),value:o,onChange:({target:i})=>{r(i.value),e.edit([t,ut(i.value)])}})}function Wn({form:e,path:t,label:n}){let[s,o]=(0,cn.useState)(String(e.own(t)??""));return(0,Re.jsx)("textarea",{className:"sy-input sy-mono",rows:1,spellCheck:!1,"aria-label":n,"aria-invalid":e.isRefused(t),placeholder:String(e.usual(t)??""),value:s,onChange:({target:r})=>{o(r.value),e.edit([t,r.value.trim()||void 0])}})}function Yo({form:e,path:t,label:n}){let s=i=>Array.isArray(i)?i.join(`
`):"",[o,r]=(0,cn.useState)(s(e.own(t)??e.usual(t)));return(0,Re.jsx)("textarea",{className:"sy-input sy-mono",rows:3,spellCheck:!1,"aria-label":n,"aria-invalid":e.isRefused(t),placeholder:s(e.usual(t)),value:o,onChange:({target:i})=>{r(i.value),e.edit([t,jt(i.value)])}})}var me=({label:e,hint:t,children:n})=>(0,Re.jsxs)("div",{className:"sy-field",children:[(0,Re.jsxs)("div",{className:"sy-field-name",children:[(0,Re.jsx)("p",{children:e}),t&&(0,Re.jsx)("p",{className:"sy-dim sy-text",children:t})]}),n]});var y=require("react/jsx-runtime"),qi=["slots","maxChildren","stallSeconds","checkSeconds","maxRework","maxDispatches","retentionDays"],Jo=["input","cachedInput","output"],Wi=["apelles","explore","hephaestus","hermes","librarian","looker","oracle","prometheus"],Vi=e=>Wi.some(t=>t===e);function ji({form:e,view:t}){let{t:n}=c();return(0,y.jsxs)(h,{title:n("settings.roles"),children:[(0,y.jsx)("p",{className:"sy-dim sy-text",children:n("settings.rolesHint",{directory:t.rolesDirectory})}),(0,y.jsx)("div",{children:t.roles.map(({name:s,description:o,access:r,custom:i,binding:a})=>(0,y.jsxs)(me,{hint:!i&&Vi(s)?n(`role.${s}`):o,label:(0,y.jsxs)(y.Fragment,{children:[s," ",(0,y.jsx)("span",{className:"sy-tag",children:n(`access.${r}`)})," ",i&&(0,y.jsx)("span",{className:"sy-tag",children:n("settings.custom")})]}),children:[(0,y.jsx)(kt,{form:e,path:["roles",s],name:s,blank:n("settings.sessionModel"),fromFile:a}),(0,y.jsx)(Go,{form:e,name:s,fromFile:a.escalate})]},s))})]})}function zi({form:e,view:t}){let{t:n}=c();return(0,y.jsxs)(h,{title:n("settings.checkouts"),children:[(0,y.jsx)("p",{className:"sy-dim",children:n("settings.checkoutsHint")}),(0,y.jsxs)("div",{children:[(0,y.jsx)(me,{label:n("settings.isolation"),hint:n("settings.isolationHint"),children:(0,y.jsxs)("select",{className:"sy-input","aria-label":n("settings.isolation"),value:String(e.own(["isolation"])??""),onChange:({target:s})=>e.edit([["isolation"],s.value||void 0]),children:[(0,y.jsx)("option",{value:"",children:n("settings.default",{value:n(`isolation.${t.defaults.isolation}`)})}),Xs.map(s=>(0,y.jsx)("option",{value:s,children:n(`isolation.${s}`)},s))]})}),(0,y.jsx)(me,{label:n("settings.setup"),hint:n("settings.setupHint"),children:(0,y.jsx)(Wn,{form:e,path:["setup"],label:n("settings.setup")})})]})]})}function Ki({form:e}){let{t}=c(),n=["budget","taskBudget"].map(s=>[t(`settings.${s}`),...Pe.map(o=>(0,y.jsx)(Nt,{form:e,path:[s,o],label:`${t(`settings.${s}`)}: ${t(`unit.${o}`)}`,blank:t("usage.unlimited")},o))]);return(0,y.jsxs)(h,{title:t("settings.budgets"),children:[(0,y.jsx)("p",{className:"sy-dim",children:t("settings.budgetsHint")}),(0,y.jsx)(Ve,{head:[t("settings.scope"),...Pe.map(s=>t(`unit.${s}`))],rows:n})]})}function Gi({form:e,view:t}){let{t:n}=c(),[s,o]=(0,Zo.useState)(Object.keys({...t.effective.prices,...e.own(["prices"])??{}})),r=e.models.filter(({model:d})=>!s.includes(d)),i=s.map(d=>[d,...Jo.map(l=>(0,y.jsx)(Nt,{form:e,path:["prices",d,l],label:`${d}: ${n(`price.${l}`)}`},l))]),a=r.length>0&&(0,y.jsx)(ln,{models:r,label:n("settings.addPrice"),blank:n("settings.addPrice"),onChange:d=>d&&o([...s,d.model])});return(0,y.jsxs)(h,{title:n("settings.prices"),aside:a,children:[(0,y.jsx)("p",{className:"sy-dim",children:n("settings.pricesHint")}),i.length>0&&(0,y.jsx)(Ve,{head:[n("field.model"),...Jo.map(d=>n(`price.${d}`))],rows:i})]})}function Yi({form:e,view:t}){let{t:n}=c(),s=e.models.map(({provider:r})=>Js(r));return[...new Set([...s,...Object.keys(t.effective.providerSlots)])].map(r=>(0,y.jsx)(me,{label:n("settings.providerSlots",{provider:r}),hint:n("settings.providerSlotsHint"),children:(0,y.jsx)(Nt,{form:e,path:["providerSlots",r],label:n("settings.providerSlots",{provider:r}),blank:n("usage.unlimited")})},r))}function Qo({form:e,view:t}){let{t:n}=c(),s=r=>(0,y.jsx)(me,{label:n(`settings.${r}`),hint:n(`settings.${r}Hint`),children:(0,y.jsx)(Yo,{form:e,path:[r],label:n(`settings.${r}`)})}),o=(r,i)=>(0,y.jsx)(Qe,{label:i,isOn:!!(e.own([r])??t.defaults[r]),onChange:a=>e.edit([[r],a===t.defaults[r]?void 0:a])});return(0,y.jsxs)(y.Fragment,{children:[(0,y.jsx)(ji,{form:e,view:t}),(0,y.jsx)(h,{title:n("settings.limits"),children:(0,y.jsxs)("div",{children:[qi.map(r=>(0,y.jsx)(me,{label:n(`settings.${r}`),hint:n(`settings.${r}Hint`),children:(0,y.jsx)(Nt,{form:e,path:[r],label:n(`settings.${r}`)})},r)),(0,y.jsx)(Yi,{form:e,view:t}),s("deniedCommands")]})}),(0,y.jsx)(zi,{form:e,view:t}),(0,y.jsx)(h,{title:n("settings.rules"),children:(0,y.jsxs)("div",{children:[(0,y.jsx)(me,{label:n("settings.approvePlans"),hint:n("settings.approvePlansHint"),children:o("approvePlans",n("settings.askFirst"))}),s("checks"),(0,y.jsx)(me,{label:n("settings.parallelChecks"),hint:n("settings.parallelChecksHint"),children:o("parallelChecks",n("settings.sideBySide"))}),s("tests"),s("protected")]})}),(0,y.jsx)(Ki,{form:e,view:t}),(0,y.jsx)(Gi,{form:e,view:t}),(0,y.jsx)(h,{title:n("settings.notifications"),children:(0,y.jsx)(me,{label:n("settings.notify"),hint:n("settings.notifyHint"),children:(0,y.jsx)(Wn,{form:e,path:["notify"],label:n("settings.notify")})})}),(0,y.jsx)(h,{title:n("tool.deep_review"),children:(0,y.jsxs)("div",{children:[["flagship","workhorse"].map(r=>(0,y.jsx)(me,{label:n(`settings.${r}`),children:(0,y.jsx)(kt,{form:e,path:["reviewModels",r],name:r,blank:n("settings.oracleModel")})},r)),s("trustedWorkspaces")]})}),(0,y.jsx)(h,{title:n("lessons.title"),aside:o("lessons",n("lessons.use")),children:(0,y.jsx)("p",{className:"sy-dim",children:n("lessons.hint")})})]})}var Xo="dsh-sisyphus.unsaved-settings",er;function Ji(){try{return JSON.parse(sessionStorage.getItem(Xo)??"[]").map(([t,n])=>[t,n??void 0])}catch{return[]}}var tr=()=>er??Ji();function Vn(e){er=e;try{sessionStorage.setItem(Xo,JSON.stringify(e))}catch{}}var H=require("react/jsx-runtime");function Zi({loaded:e}){let{t}=c(),n=J("listModels",{}),[{view:s,edits:o,edition:r,isSaved:i,sent:a},d]=(0,ze.useState)({view:e,edits:tr(),edition:0});(0,ze.useEffect)(()=>Vn(o),[o]);let{run:l,isBusy:p,error:u}=I(),m=(0,ze.useRef)(null);(0,ze.useEffect)(()=>{u&&m.current?.querySelector("[aria-invalid=true]")?.focus()},[u]);let f=Vt(s.settings,o),g={models:n.value?.models??[],own:T=>pt(f,T),usual:T=>pt(s.defaults,T),isRefused:T=>u instanceof ge&&u.fields.some(fe=>`${fe}.`.startsWith(`${T.join(".")}.`))&&!o.slice(a).some(([fe])=>fe.join(".")===T.join(".")),edit:(...T)=>d(fe=>({...fe,edits:[...fe.edits,...T],isSaved:!1}))},k=(T,fe)=>{Vn([]),d({view:T,edits:[],edition:r+1,isSaved:fe})},N=async T=>k(await ye("saveSettings",{settings:T}),!0),ne=async()=>{d(pr=>({...pr,sent:o.length}));let{settings:T,defaults:fe}=await ye("loadSettings",{});await N(Bs(Vt(T,o),fe.prices))},ce=s.codedProblems.map(T=>L(t,T)),se=u instanceof ge?u.issues:[];return(0,H.jsxs)("form",{ref:m,className:"sy-form",onSubmit:T=>{T.preventDefault(),o.length>0&&l(ne)},children:[[...ce,...n.value?.failures??[]].map(T=>(0,H.jsx)(P,{tone:"warning",children:T},T)),!s.sound&&(0,H.jsx)(P,{tone:"info",children:t("settings.unsound")}),(0,H.jsx)(S,{error:n.error}),(0,H.jsx)(Qo,{form:g,view:s},r),(0,H.jsxs)("footer",{className:"sy-save sy-stack",children:[se.length>0?(0,H.jsx)(P,{tone:"failed",children:Ko(t,se)}):(0,H.jsx)(S,{error:u}),(0,H.jsxs)("div",{className:"sy-row",children:[(0,H.jsx)(oe,{variant:"ghost",question:t("confirm.restore"),onConfirm:()=>l(()=>N({})),children:t("settings.restore")}),(0,H.jsx)("span",{className:"sy-dim sy-save-state",role:"status",children:i?t("settings.saved"):o.length>0&&t("settings.unsaved")}),(0,H.jsx)(v,{disabled:o.length===0,onClick:()=>l(()=>k(s,!1)),children:t("settings.discard")}),(0,H.jsx)(v,{type:"submit",variant:"primary",disabled:o.length===0||p,children:t("settings.save")})]})]})]})}function nr(){let{t:e}=c(),{value:t,error:n}=J("loadSettings",{});return(0,H.jsxs)("section",{className:"sy sy-settings","aria-label":"Sisyphus",children:[(0,H.jsxs)("header",{className:"sy-stack",children:[(0,H.jsx)("h2",{children:"Sisyphus"}),(0,H.jsx)("p",{className:"sy-dim",children:e("settings.intro")})]}),(0,H.jsx)(S,{error:n}),t&&(0,H.jsx)(Zi,{loaded:t})]})}var sr=`.sy-panel {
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
    padding: 0 8px 0 calc(8px + 1ch);
    text-indent: -1ch;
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
`;var or=`/* Colours come from the host's tokens, which follow its theme. */
.sy {
  --sy-text: var(--dsw-alias-label-primary);
  --sy-soft: var(--dsw-alias-label-secondary);
  --sy-dim: var(--dsw-alias-label-tertiary);
  --sy-line: var(--dsw-alias-border-l2);
  --sy-hover: var(--dsw-alias-interactive-bg-hover);
  --sy-ground: var(--dsw-alias-bg-base);
  --sy-raised: var(--dsw-alias-bg-layer-1);
  --sy-busy: var(--dsw-alias-state-business-primary);
  --sy-good: var(--dsw-alias-state-success-primary);
  --sy-warn: var(--dsw-alias-state-warn-primary);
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
    color: var(--dsw-alias-state-warn-label);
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
    color: var(--dsw-alias-state-warn-label);
  }
  &:is([data-tag="tests_changed"], [data-tag="holding"]) {
    background: var(--dsw-alias-state-warn-tertiary);
    color: var(--dsw-alias-state-warn-label);
  }
  &:is([data-tag="landed"], [data-tag="proven"]) {
    background: color-mix(in srgb, var(--sy-good) 16%, transparent);
  }
  &[data-tag="blocking"] {
    background: color-mix(in srgb, var(--sy-bad) 12%, transparent);
    color: var(--sy-bad);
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
`;var rr=`.sy-settings,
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
`;var ir=require("react");var z=require("react/jsx-runtime"),ar={go_work:["id","agent","prompt"],run_plan:["plan"],continue:["id","prompt"],forward:["from","target","prompt"],cancel_work:["id"],orchestration_status:["id"],list_subagents:[],deep_review:["pr","base","head","requirements"],need_help:["content"],note:["to","text"],submit_review:[]},dr=Object.keys(ar);function ta(e){try{return{...JSON.parse(e.call?.argsRaw??e.argsRaw??"")}}catch{return{}}}function pn(e){return typeof e!="object"||e===null?String(e??""):Array.isArray(e)?e.map(pn).join(typeof e[0]=="object"?`

`:", "):Object.entries(e).map(([t,n])=>`${t}: ${pn(n)}`).join(`
`)}function na({name:e,sessionId:t,block:n={}}){let{t:s}=c(),[o,r]=(0,ir.useState)(!1),i=Et(t),a=n.meta?.taskId,d=ns(i,e==="go_work"||e==="deep_review"?a:void 0),l=ta(n),p=n.content?.map(({text:m})=>m).join(`
`),u=ar[e].map(m=>pn(l[m]).slice(0,300)).filter(Boolean);return(0,z.jsxs)("div",{className:"sy sy-call","data-tool":e,children:[(0,z.jsxs)("button",{type:"button",className:"sy-call-row","aria-expanded":o,onClick:()=>r(!o),children:[(0,z.jsx)(b,{name:o?"open":n.isError?"failed":"plan"}),(0,z.jsx)("span",{className:"sy-call-title",children:s(`tool.${e}`)}),(0,z.jsx)("span",{className:n.isError?"sy-line sy-bad":"sy-line",children:n.isError?p:u.join(" \xB7 ")}),d?.verdict&&(0,z.jsx)("span",{className:"sy-status",children:s(`verdict.${d.verdict}`)}),d&&(0,z.jsx)(tt,{task:d})]}),o&&(0,z.jsxs)("div",{className:"sy-call-body",children:[(0,z.jsx)("dl",{className:"sy-facts",children:Object.entries(l).map(([m,f])=>(0,z.jsxs)("div",{children:[(0,z.jsx)("dt",{children:m}),(0,z.jsx)("dd",{className:"sy-text",children:pn(f)})]},m))}),p&&(0,z.jsx)("p",{className:"sy-text sy-dim",children:p}),a&&(0,z.jsx)(v,{onClick:m=>{xe(i,a),Bt(s("tab"),m.currentTarget)},children:s("action.showTask")})]})]})}var lr=e=>({sessionId:t,block:n})=>(0,z.jsx)(na,{name:e,sessionId:t,block:n});var jn=require("react/jsx-runtime");function cr(e,t){try{return t()}catch(n){console.error(`dsh-sisyphus: ${e} is not available: ${St(n)}`);return}}function sa(e){e.effect(()=>e.locale.register(ve,{en:Ut,zh:Ps})),e.effect(()=>{let s=document.createElement("style");return s.textContent=[or,sr,rr].join(`
`),document.head.append(s),()=>s.remove()});let t=e.locale.bind(ve);function n(s,o,r){let i=d=>(0,jn.jsx)(Qn,{ctx:e,children:(0,jn.jsx)(r,{...d})}),a=()=>e.slots.register({name:s,locale:ve,...o},i);e.slots.inject(s,()=>cr(s,a)??(()=>{}))}n("conversation.view",{id:ve,order:20,label:()=>t("tab")},zo),n("conversation.session.header.actions",{id:ve,order:15},as),n("settings.section",{id:ve,order:25,label:()=>"Sisyphus"},nr),n("conversation.chat.commandview",{key:"sisyphus"},Ns),n("conversation.input.dock",{id:ve,order:15},Ss);for(let s of dr)n("tool.call.toolview",{key:s},lr(s))}function oa(e){e.inject(ss,t=>{cr("the WebUI module",()=>sa(t))})}
return module.exports}});
