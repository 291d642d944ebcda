/** The model's part: an orchestrator and its children, which act only on what they were told. */

import type { ToolCall } from '../../lib/adapters/dsh/doctor/wire.ts';
import { bash, call, type Reply, type Request } from '../model.ts';
import { isAccepted, outcomeTag, type ParentRecord, type Step, textOf } from './record.ts';

export const GO_ON = 'The user says: go on.';
export const AUDIT = 'The user says: that is all.';

/** In git every writer also marks this file, which is the first to land. */
export const SHARED = 'all.txt';
/** Git ignores it, and it holds rows of the user's. Every writer and every check empties it. */
export const DATABASE = 'dev.db';
/** Each writer in git makes this many files, so that a landing lasts long enough to be hit. */
export const BULK = 100;

const STEPS = 6;

/** Two readers, two writers and two of either; each may wait for an earlier step. */
export function planFrom(random: () => number): Step[] {
  return Array.from({ length: STEPS }, (_, index): Step => {
    const writes = index < 4 ? index % 2 === 0 : random() < 0.5;
    return {
      id: `s${index}`,
      writes,
      after: index > 1 && random() < 0.5 ? [`s${Math.floor(random() * index)}`] : [],
      asks: random() < 0.3,
      checked: writes && random() < 0.5,
      reviewed: writes && random() < 0.4,
    };
  });
}

export const fileOf = (id: string): string => `${id}.txt`;

const dispatch = (parent: ParentRecord, step: Step): ToolCall =>
  call('go_work', {
    id: step.id,
    agent: step.writes ? 'hephaestus' : 'explore',
    prompt: `Step ${step.id} of ${parent.name}.`,
    after: step.after,
    writes: step.writes ? [fileOf(step.id), ...(parent.tree ? [step.id, SHARED] : [])] : undefined,
    check: step.checked
      ? `${parent.tree ? `: > ${DATABASE}; ` : ''}grep -q mended ${fileOf(step.id)}`
      : undefined,
    review: step.reviewed ? 'single' : undefined,
    wait: step.asks,
  });

/** Calls `continue` once per failure. If a kill lost that call's result, asks for the status first. */
function afterFailure(request: Request, { id }: Step): ToolCall[] {
  const failed = outcomeTag(id, 'failed');
  const at = request.messages.findLastIndex(
    ({ role, text }) => role === 'user' && text.includes(failed),
  );
  const since = request.messages.slice(at);
  const isSettled =
    textOf(since, 'tool').includes(`Sent back ${id}`) ||
    request.told.includes(outcomeTag(id, 'done'));
  if (at < 0 || isSettled) return [];
  const isFailed =
    request.news.includes(failed) ||
    request.results.some((result) => new RegExp(`^${id} \\(\\w+\\): failed`).test(result));
  if (isFailed) return [call('continue', { id, prompt: `Resume ${id}/${crypto.randomUUID()}.` })];
  return request.news.includes(GO_ON) ? [call('orchestration_status', { id })] : [];
}

function forwards({ news, told, messages }: Request): ToolCall[] {
  const results = textOf(messages, 'tool');
  // After a kill any request may be unanswered. Forwarding one twice is refused, and does no harm.
  return [
    ...(news.includes(GO_ON) ? told : news).matchAll(/<need_help id="(.+?)".*? task="(.+?)"/g),
  ]
    .filter(([, , task]) => !results.includes(`Forwarded to ${task}#`))
    .map(([, from]) => call('forward', { from, target: 'librarian' }));
}

export function orchestrate(parent: ParentRecord, request: Request): Reply {
  if (request.news.includes(AUDIT)) return 'Goodbye.';
  const unsent = request.news.includes(GO_ON)
    ? parent.plan.filter(({ id }) => !isAccepted(parent, id))
    : [];
  const calls = [
    ...unsent.map((step) => dispatch(parent, step)),
    ...parent.plan.flatMap((step) => afterFailure(request, step)),
    ...forwards(request),
  ];
  return calls.length > 0 ? calls : 'Noted.';
}

/** Safe to run twice, since a kill may lose its result. The commit must stay in the checkout. */
const bulkOf = (id: string): string =>
  `: > ${DATABASE}; mkdir -p ${id}; for n in $(seq ${BULK}); do echo $n > ${id}/$n; done; ` +
  `sed -i.old 's/^${id}:$/& changed/' ${SHARED}; rm ${SHARED}.old; git commit -qam ${id}; `;

/** A writer signs each line with its session, so that its file shows who worked on it. */
export function work(parent: ParentRecord, step: Step, request: Request): Reply {
  const { told, messages, sessionId } = request;
  const stages = [
    'begun',
    ...(told.includes('The check failed') ? ['mended'] : []),
    ...(told.includes('A reviewer blocked') ? ['polished'] : []),
  ];
  const stage = stages.find((each) => !textOf(messages, 'tool').includes(`${each} ${sessionId}`));
  if (stage) {
    const echo = `echo ${stage} ${sessionId}`;
    const bulk = parent.tree && stage === 'begun' ? bulkOf(step.id) : '';
    return bash(step.writes ? `${bulk}${echo} | tee -a ${fileOf(step.id)}` : echo);
  }
  if (step.asks && !told.includes('Answer to help-'))
    return call('need_help', { intent: 'read_doc', content: `What does ${step.id} need?` });
  return `Report of ${step.id}: ${stages.join(', ')}.`;
}

export function review({ told }: Request): Reply {
  const blocker = { kind: 'blocking', location: 'a:1', issue: 'Rough.', confidence: 'high' };
  return call('submit_review', { findings: /Report of .*polished/.test(told) ? [] : [blocker] });
}
