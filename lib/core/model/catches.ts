/** Why the gates sent a task's earlier rounds back. */

import type { Catch } from '../../contract/views.ts';
import { placeOf } from '../text/tests.ts';
import { isKind, type Stage } from './stage.ts';
import type { Task } from './task.ts';

function heldIn(stage: Stage): Omit<Catch, 'round'>[] {
  if (isKind(stage, 'work'))
    return stage.outcome === 'strayed' ? [{ kind: 'strayed', names: [] }] : [];
  if (isKind(stage, 'check') && stage.outcome === 'failed') {
    const { tests, command } = stage.evidence;
    return [
      { kind: 'check', names: tests?.broken.length ? tests.broken : command ? [command] : [] },
    ];
  }
  if (isKind(stage, 'review') && stage.outcome === 'blocked') {
    const blocking = stage.evidence.findings?.filter(({ kind }) => kind === 'blocking') ?? [];
    return [
      { kind: 'review', names: blocking.map(({ location, issue }) => `${location}: ${issue}`) },
    ];
  }
  if (!isKind(stage, 'prove')) return [];
  const { proof, tests = [], gone, suspicions = [], mutants } = stage.evidence;
  const isSentBack = stage.outcome === 'unproven' || stage.outcome === 'unpinned';
  const all: (Omit<Catch, 'round'> | false | undefined)[] = [
    proof === 'tests_changed' && { kind: proof, names: tests },
    gone && { kind: 'gone', names: gone },
    isSentBack && { kind: 'unproven', names: mutants?.survived.map(placeOf) ?? [] },
    ...[...Map.groupBy(suspicions, ({ kind }) => kind)].map(([kind, alike]) => ({
      kind,
      names: alike.map(placeOf),
    })),
  ];
  return all.filter((each) => !!each);
}

export function catchesOf({ attempts }: Task): Catch[] {
  const stages = attempts.flatMap((attempt) => attempt.stages);
  const redone = stages.slice(
    0,
    Math.max(
      0,
      stages.findLastIndex(({ kind }) => kind === 'work'),
    ),
  );
  return redone.flatMap((stage) => heldIn(stage).map((each) => ({ ...each, round: stage.round })));
}
