/** Judges a run without asking the plugin anything. */

import { countOf } from '../session.ts';
import { BULK } from './actors.ts';
import { MISHAPS } from './provider.ts';
import {
  type ChaosRecord,
  type Exchange,
  GIT_ACTIONS,
  isAccepted,
  latest,
  outcomeTag,
  type ParentRecord,
  type Step,
  type TreeRecord,
  textOf,
} from './record.ts';

export const FAULTS = [
  'tasks lost',
  'tasks doubled',
  'notices lost',
  'notices doubled',
  'writers rerun unasked',
  'edits of the user lost',
  'changes landed twice',
  'changes landed in part',
  'changes landed off their branch',
  'git state touched',
  'things left behind',
  'other faults',
] as const;

export interface Fault {
  readonly kind: (typeof FAULTS)[number];
  readonly detail: string;
}

type Finding = [kind: Fault['kind'], detail: string];

const RESUME = /Resume s\d+\/[\w-]+/g;
/** Everything that may set a writer going again. */
const ORDERS = /Resume s\d+\/|Answer to help-|The check failed|A reviewer blocked/g;

const matchesIn = (text: string, pattern: RegExp): string[] => text.match(pattern) ?? [];
const ordersIn = ({ messages }: Exchange): number =>
  matchesIn(textOf(messages, 'user'), ORDERS).length;

function* exactly(wanted: number, found: number, what: string): Generator<Finding> {
  if (found === wanted) return;
  yield [found < wanted ? 'notices lost' : 'notices doubled', `${what}: ${found}, not ${wanted}`];
}

function* judgeNotices(parent: ParentRecord, step: Step): Generator<Finding> {
  const { id } = step;
  const told = textOf(latest(parent.own), 'user');
  const childTold = textOf(latest(parent.children[id]), 'user');
  const helpNotices = matchesIn(told, new RegExp(`<need_help [^>]* task="${id}"`, 'g'));
  yield* exactly(1, countOf(told, outcomeTag(id, 'done')), 'results in the log');
  yield* exactly(Number(step.asks), helpNotices.length, 'help requests in the log');
  yield* exactly(Number(step.asks), countOf(childTold, 'Answer to help-'), 'answers to the child');
  yield* exactly(Number(step.checked), countOf(childTold, 'The check failed'), 'failed checks');
  yield* exactly(Number(step.reviewed), countOf(childTold, 'A reviewer blocked'), 'blocks');
  for (const upstream of step.after)
    yield* exactly(1, countOf(childTold, outcomeTag(upstream, 'done')), `results of ${upstream}`);

  // The orchestrator continues a task once for each failure, so the child's log counts them too.
  const resumes = matchesIn(childTold, RESUME);
  const failures = countOf(told, outcomeTag(id, 'failed'));
  yield* exactly(new Set(resumes).size, resumes.length, 'messages to the child');
  yield* exactly(new Set(resumes).size, failures, 'failures in the log');
  const interruptions = countOf(told, `${outcomeTag(id, 'failed')} cause="interrupted"`);
  const reasons = matchesIn(told, new RegExp(`<error task="${id}">[^<]*`, 'g'));
  if (failures > (step.writes && !parent.tree ? interruptions : 0))
    yield ['other faults', `it failed, and was no writer in place that a kill cut off: ${reasons}`];
}

function* judgeWriter(parent: ParentRecord, { id }: Step): Generator<Finding> {
  // A writer in a checkout is meant to resume by itself.
  const requests = (!parent.tree && parent.children[id]) || [];
  for (const [index, request] of requests.entries()) {
    const before = requests[index - 1];
    if (before && before.life < request.life && ordersIn(request) <= ordersIn(before))
      yield ['writers rerun unasked', `it went on after kill ${request.life} with no new order`];
  }
  const authors = new Set(parent.files[id]?.map((line) => line.split(' ')[1]));
  if (authors.size > 1) yield ['writers rerun unasked', `${authors.size} children wrote its file`];
  if (authors.size === 0) yield ['tasks lost', 'its file was never written'];
}

function* judgeStep(parent: ParentRecord, step: Step): Generator<Finding> {
  const { id } = step;
  if (!isAccepted(parent, id)) return yield ['other faults', 'it was never accepted'];
  const log = latest(parent.own);
  if (countOf(textOf(log, 'tool'), `Accepted ${id}`) > 1) yield ['tasks doubled', 'accepted twice'];
  if (!textOf(log, 'user').includes(outcomeTag(id, 'done')) || !parent.children[id])
    return yield ['tasks lost', 'it was accepted, and the log holds no result of it'];
  yield* judgeNotices(parent, step);
  if (step.writes) yield* judgeWriter(parent, step);
}

function* judgeTree(tree: TreeRecord): Generator<Finding> {
  for (const edit of tree.edits) {
    const count = tree.lines.filter((line) => line === edit).length;
    if (count !== 1)
      yield [
        count ? 'other faults' : 'edits of the user lost',
        `"${edit}" is there ${count} times`,
      ];
  }
  for (const sighting of tree.sightings) {
    const { id, files, marks, wasPruned } = sighting;
    const whole = wasPruned ? BULK : BULK + 1;
    const isLast = tree.sightings.findLast((each) => each.id === id) === sighting;
    const isYetToLand = files + marks === 0 && !wasPruned && !isLast;
    const detail = `${id} has ${files} of ${whole} files, and ${marks} mark(s)`;
    if (marks > 1 || (wasPruned && files > whole)) yield ['changes landed twice', detail];
    else if (!isYetToLand && (files !== whole || marks !== 1))
      yield ['changes landed in part', detail];
  }
  for (const path of tree.strays) yield ['changes landed off their branch', path];
  if (tree.gitStates.some(([left, found]) => left !== found))
    yield ['git state touched', 'the index, HEAD, a ref or the stash changed'];
  for (const name of tree.litter) yield ['things left behind', name];
}

function judgeParent(parent: ParentRecord): Fault[] {
  const ofTree = [...(parent.tree ? judgeTree(parent.tree) : [])].map(([kind, detail]) => ({
    kind,
    detail: `the tree of ${parent.name}: ${detail}`,
  }));
  const ofSteps = parent.plan.flatMap((step) =>
    [...judgeStep(parent, step)].map(([kind, detail]) => ({
      kind,
      detail: `${step.id} of ${parent.name} (${parent.own[0]?.sessionId}): ${detail}`,
    })),
  );
  return [...ofSteps, ...ofTree];
}

const isAboutHold = (warning: string): boolean => /: waiting for (the branch|git) /.test(warning);

export interface Verdict {
  readonly figures: Record<string, number>;
  readonly faults: Fault[];
}

export function verdictOn(record: ChaosRecord): Verdict {
  const { parents, kills, requests, mishaps, warnings, leftovers } = record;
  const steps = parents.flatMap((parent) => parent.plan.map((step) => ({ parent, ...step })));
  const told = parents.map(({ own }) => textOf(latest(own), 'user')).join('\n');
  const childrenTold = steps
    .map(({ parent, id }) => textOf(latest(parent.children[id]), 'user'))
    .join('\n');
  const gitActions = parents.flatMap(({ tree }) => tree?.gitActions ?? []);
  return {
    figures: {
      kills: kills.length,
      'kills with a task under way': kills.filter((kill) => kill.tasksUnderWay > 0).length,
      'kills during a model request': kills.filter((kill) => kill.requestsInFlight > 0).length,
      'kills in the middle of a landing': kills.filter((kill) => kill.isInLanding).length,
      'kills that left half a change': kills.filter((kill) => kill.leftHalfAChange).length,
      'model requests': requests,
      ...Object.fromEntries(
        MISHAPS.map((kind) => [kind, mishaps.filter((each) => each.kind === kind).length]),
      ),
      'spoilt requests of an orchestrator': mishaps.filter((each) => each.isOrchestrators).length,
      parents: parents.length,
      'tasks accepted': steps.filter(({ parent, id }) => isAccepted(parent, id)).length,
      'notices in the logs': matchesIn(told, /<task-result |<need_help /g).length,
      'writers with a checkout': steps.filter(({ parent, writes }) => writes && parent.tree).length,
      'edits by the user': parents.flatMap(({ tree }) => tree?.edits ?? []).length,
      ...Object.fromEntries(
        GIT_ACTIONS.map((kind) => [kind, gitActions.filter((each) => each === kind).length]),
      ),
      'warnings that work is held': warnings.filter(isAboutHold).length,
      'writers in place interrupted': countOf(told, 'cause="interrupted"'),
      'children resumed': countOf(childrenTold, 'cut off by a restart'),
      'help requests answered': countOf(childrenTold, 'Answer to help-'),
      'checks failed, then mended': countOf(childrenTold, 'The check failed'),
      'reviews blocked, then passed': countOf(childrenTold, 'A reviewer blocked'),
    },
    faults: [
      ...parents.flatMap(judgeParent),
      ...leftovers.map((detail): Fault => ({ kind: 'things left behind', detail })),
      ...warnings
        .filter((each) => !isAboutHold(each))
        .map((detail): Fault => ({ kind: 'other faults', detail })),
    ],
  };
}
