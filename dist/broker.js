import {
  CONFIDENCES,
  FINDING_KINDS,
  HELPER_BRIEF,
  INTENTS,
  LIMITS,
  NO_GATES,
  PAGES_IN_PACKET,
  PLACEHOLDER,
  Refusal,
  addPart,
  addressees,
  admitCheck,
  awaitPlan,
  bindWriter,
  budgetFor,
  cancel,
  childrenOf,
  chooseModel,
  continueTaskOrGroup,
  countDispatch,
  describeWait,
  dispatch,
  findPlan,
  forwardedHelp,
  holderOf,
  id,
  input,
  isOpen,
  isStuck,
  keepLesson,
  lines,
  listOf,
  listed,
  named,
  needsApproval,
  oneOf,
  openAttempt,
  openParts,
  openTask,
  openTasks,
  optional,
  orderFrom,
  overviewOf,
  ownStage,
  placementOf,
  post,
  postNote,
  quote,
  readDiff,
  requireProvable,
  requireReachable,
  requireRoom,
  requireRunnable,
  requireText,
  reviewDeeply,
  roleSpecOf,
  rolesIn,
  runsOf,
  startPlan,
  statusOf,
  statusOfTask,
  submitFindings,
  taskRequestSchema,
  topics,
  traitsOf,
  undo,
  wantsUsersImages,
  withdraw
} from "./shared.js";

// preset/tools/dispatch.ts
import { z } from "zod";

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
  const known = typeof target === "string" ? draft.task(target) : void 0;
  const helper = known && !needsStandIn(known, asker) ? putToHelp(
    draft,
    known,
    asker,
    lines(orderFrom("parent", brief), request),
    bounds?.needsApproval
  ) : addPart(draft, asker.id, {
    name: "help",
    kind: "helper",
    access,
    prompt: brief,
    agent: typeof target === "string" ? draft.task(target).agent : target.name,
    role: known?.role,
    protected: asker.protected,
    ...bounds,
    packet: lines(known && input(known), request),
    // Without a prompt from the parent, the helper may write only where the asker may.
    writes: prompt === void 0 && access === "write" ? asker.writes : void 0
  });
  awaitPlan(draft, asker.plan);
  withdraw(draft, void 0, topics.help(help.id));
  draft.emit({ type: "help_assigned", id: asker.id, helperId: helper.id });
  return helper;
}
function putToHelp(draft, task, asker, text, waits) {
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
  for (const { id: id2 } of addressees(draft, task)) post(draft, id2, { text, wake: "now" });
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
  const terms = {};
  if (name2 !== void 0) {
    terms.model = chooseModel(call, name2);
    await requireRunnable(call, { agent: task.agent, model: terms.model }, task.budget);
  }
  if (check === void 0 && prove === void 0) return terms;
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
  return { ...terms, gates };
}

// lib/app/parent-continues.ts
async function parentContinues(call, request) {
  call.settings.requireSound();
  const { id: id2, prompt } = request;
  const known = call.execute((draft) => draft.find(id2));
  if (known) call.roles.requireSound(known.agent);
  const terms = await admitTerms(call, request);
  const waits = needsApproval(call, call.parent.workspace);
  return call.execute((draft) => {
    countDispatch(draft, call.origin);
    const { task, how } = continueTaskOrGroup(draft, {
      needsApproval: waits,
      id: id2,
      prompt,
      terms,
      from: "parent",
      plan: call.origin.plan
    });
    awaitPlan(draft, task.plan);
    return { ...placementOf(draft, task), how };
  });
}

// preset/tools/tool.ts
var tool = (definition) => definition;

// preset/tools/dispatch.ts
function nameOf({ task, wait }, isNew = false) {
  const size = isNew && task.fanOut && `${task.fanOut.items.length} tasks, ${task.id}/1 and on`;
  const held = task.needsApproval ? describeWait({ kind: "approval" }) : wait && wait.kind !== "ready" && describeWait(wait);
  const notes = [size, held].filter(Boolean).join("; ");
  return notes ? `${task.id} (${notes})` : task.id;
}
var NOT_WAITING = "It cannot start until you or the user act, so your turn goes on.";
function accepted(call, names, taskId, wait) {
  const text = `Accepted ${names}.`;
  return wait && taskId && isStuck(call, taskId) ? { text: `${text} ${NOT_WAITING}`, taskId } : { text, taskId, endsTurn: wait };
}
var goWork = tool({
  name: "go_work",
  description: "Give a task to a specialist. Its result arrives later as a notice.",
  args: { parent: taskRequestSchema },
  async run(call, { wait, ...request }) {
    const each = request.each?.length || request.prompt.includes(PLACEHOLDER) ? request.each : void 0;
    const placement = await dispatch(call, { ...request, each });
    return accepted(call, nameOf(placement, true), placement.task.id, wait);
  }
});
var runPlan = tool({
  name: "run_plan",
  description: "Run a whole plan.",
  args: {
    parent: z.strictObject({
      plan: id.describe("Saved name, file, or the id of a task whose report holds it"),
      wait: optional(z.boolean())
    })
  },
  async run(call, { plan, wait }) {
    const { placements } = await startPlan(call, findPlan(call, plan));
    const names = placements.map((placement) => nameOf(placement, true));
    return accepted(call, listed(names, 50), placements[0]?.task.id, wait);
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
    parent: z.strictObject({
      id: id.describe("Task, child or help id"),
      prompt: optional(z.string()),
      check: optional(z.string()).describe(
        "Replaces its check; with no prompt, judges the finished work again"
      ),
      prove: optional(z.boolean()),
      model: optional(z.string())
    })
  },
  async run(call, args) {
    const { how, ...placement } = await parentContinues(call, args);
    const { task } = placement;
    const sentences = [
      `${CONTINUED[how]} ${nameOf(placement)}.`,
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
    parent: z.strictObject({
      from: id.describe("Help id"),
      target: id.describe("Role, task id or child id"),
      prompt: optional(z.string()).describe(
        "Your instructions; required from a reader to a writer"
      )
    })
  },
  async run(call, args) {
    const placement = await forwardRequest(call, args);
    return { text: `Forwarded to ${nameOf(placement)}.`, taskId: placement.task.id };
  }
});
var cancelWork = tool({
  name: "cancel_work",
  description: "Cancel a task and its dependants, for good.",
  args: {
    parent: z.strictObject({
      id: id.describe("Task id, or all"),
      undo: optional(z.boolean()).describe("Also take back its landed change")
    })
  },
  async run(call, args) {
    const text = args.undo ? await undo(
      call,
      call.execute(({ board }) => board),
      args.id,
      "parent"
    ) : call.execute((draft) => cancel(draft, args.id, "parent") ?? "Nothing is open.");
    return { text, taskId: call.execute((draft) => draft.find(args.id)?.id) };
  }
});

// preset/tools/need-help.ts
import { z as z2 } from "zod";
var needHelp = tool({
  name: "need_help",
  description: "Ask Sisyphus for what you cannot get or decide yourself. Ends your turn; you resume with the answer.",
  args: {
    worker: z2.strictObject({
      intent: oneOf(INTENTS),
      content: z2.string().describe("What you need, why, and what you tried")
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

// preset/tools/note.ts
import { z as z3 } from "zod";
var common = z3.strictObject({
  text: z3.string().describe(`Up to ${LIMITS.note} characters`),
  to: optional(id).describe("One task, instead of all")
});
var note = tool({
  name: "note",
  description: "Share a short fact that this session's other tasks need.",
  args: {
    parent: common.extend({
      keep: optional(z3.boolean()).describe("Also keep it as a lesson for later sessions here")
    }),
    worker: common
  },
  run: (call, { text, to, keep }) => call.execute((draft) => {
    if (keep) keepLesson(draft, call.parent.workspace, text);
    const posted = postNote(draft, call.ref, text, to);
    const hasEnded = posted.to && !isOpen(draft.task(posted.to));
    const caveat = hasEnded ? ` ${posted.to} has ended, so it is undelivered unless that task runs again.` : "";
    return { text: `${keep ? "Noted and kept." : "Noted."}${caveat}`, taskId: posted.to };
  })
});

// preset/tools/review.ts
import { z as z4 } from "zod";
var finding = z4.strictObject({
  kind: oneOf(FINDING_KINDS),
  location: z4.string().trim().max(500).describe("path:line"),
  issue: z4.string().trim().min(1).max(4e3).describe("What is wrong, and the evidence"),
  confidence: oneOf(CONFIDENCES)
});
var decidedFinding = finding.extend({
  merges: z4.array(z4.int()).max(LIMITS.findings).describe("Numbers of the findings it stands for"),
  fix: optional(z4.boolean()).describe("Required, except for a highlight"),
  reason: optional(z4.string().trim().max(2e3)).describe(
    "Why to fix it or not; required with fix"
  )
});
var submission = (item) => z4.strictObject({ findings: z4.array(item).max(LIMITS.findings) });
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
  args: { reviewer: z4.strictObject({ page: z4.int().min(1) }) },
  isFor: ({ diff }) => (diff?.pages.length ?? 0) > PAGES_IN_PACKET,
  run: async (call, { page }) => ({ text: await readDiff(call, page), taskId: call.ref?.id })
});
var tag = z4.string().trim().toLowerCase().max(LIMITS.id).overwrite((name2) => name2.replace(/^tag:/, "").replace(/[\s_]+/g, "-"));
var OPENED = {
  started: "Its report arrives as a notice.",
  stored: "This was reviewed before, so the stored report follows; again reviews afresh.",
  underWay: "That same review is already under way."
};
var deepReview = tool({
  name: "deep_review",
  description: "Have independent reviewers examine a git change. One report arrives later. It fixes nothing.",
  args: {
    parent: z4.strictObject({
      base: optional(id).describe("Default: the default branch"),
      head: optional(id).describe("Default: the working tree"),
      pr: optional(id).describe("Pull request number or URL, instead"),
      requirements: optional(z4.string().trim()).describe(
        "What the user asked of the change; without it the review is incomplete"
      ),
      tags: optional(listOf(tag)).describe("Extra topics, such as security"),
      again: optional(z4.boolean()).describe("Ignore a stored report")
    })
  },
  async run(call, request) {
    const { id: taskId, how } = await reviewDeeply(call, request);
    return { text: `Accepted ${taskId}. ${OPENED[how]}`, taskId };
  }
});

// preset/tools/status.ts
import { z as z5 } from "zod";
var HISTORY_SHOWN = 20;
var statusArgs = z5.strictObject({
  id: optional(id).describe("One task in full"),
  offset: optional(z5.int().nonnegative()).describe("Where to go on in its result")
});
var orchestrationStatus = tool({
  name: "orchestration_status",
  description: "Show tasks, help requests and usage. Never poll with it.",
  args: { parent: statusArgs, worker: statusArgs },
  run: (call, args) => call.execute((draft) => {
    if (args.id === void 0) return { text: overviewOf(call.ledger, draft, HISTORY_SHOWN) };
    const { id: taskId, text } = statusOfTask(
      draft,
      args.id,
      args.offset ?? 0,
      call.ref !== void 0
    );
    return { text, taskId };
  })
});
var listSubagents = tool({
  name: "list_subagents",
  description: "List your children with their ids and models.",
  args: { parent: z5.strictObject({}) },
  run: (call) => ({ text: call.execute((draft) => childrenOf(call.ledger, draft)) })
});

// preset/broker.ts
var name = "sisyphus-broker";
var inject = ["sisyphus", "tools", "systemPrompt"];
function apply(ctx) {
  ctx.sisyphus.mount(ctx, [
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
  ]);
}
export {
  apply,
  inject,
  name
};
