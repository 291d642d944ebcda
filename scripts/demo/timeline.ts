import type { Event, TimedEvent } from '../../lib/core/events.ts';
import { type StageKind, stageKindsOf } from '../../lib/core/stages/table.ts';

type StageEnded = Extract<Event, { type: 'stage_ended' }>;

/** The kind of stage that each task is in, which `stage_started` does not repeat. */
type Stages = Map<string, StageKind | undefined>;

function trackStage(stages: Stages, event: Event): void {
  if (event.type === 'task_added') stages.set(event.spec.id, stageKindsOf(event.spec)[0]);
  if (event.type === 'attempt_opened') stages.set(event.id, 'work');
  if (event.type === 'stage_entered') stages.set(event.id, event.kind);
}

const firstLine = (text: string): string => text.trim().split('\n')[0] ?? '';

function describeEnd({ outcome, evidence = {}, report }: StageEnded): string | undefined {
  if (report) return `reports: ${firstLine(report)}`;
  if ('verdict' in evidence)
    return `review: ${evidence.verdict}${outcome === 'blocked' ? '; back to the child' : ''}`;
  if ('proof' in evidence)
    return evidence.proof === 'tests_changed'
      ? `CAUGHT: the check passes only because ${evidence.tests?.join(', ')} was changed`
      : `proof: ${evidence.proof}`;
  if (outcome === 'conflicted') return 'conflicts with the project; back to the child';
  if (!('ending' in evidence)) return undefined;
  if (outcome === 'landed') return 'check passed again, on the merged result';
  return outcome === 'passed'
    ? 'check passed'
    : `check FAILED (${evidence.ending}); back to the child`;
}

function describe(
  event: Event,
  stages: Stages,
): [who: string, what: string | undefined] | undefined {
  switch (event.type) {
    case 'task_added': {
      const { id, agent, after } = event.spec;
      return [id, `queued for ${agent}${after.length > 0 ? `, after ${after.join(', ')}` : ''}`];
    }
    case 'stage_started':
      return stages.get(event.id) === 'work' ? [event.id, 'running'] : undefined;
    case 'help_asked':
      return [event.id, `asks for help: ${event.help.content}`];
    case 'help_resolved':
      return [event.id, 'has its answer'];
    case 'stage_ended':
      return [event.id, describeEnd(event)];
    case 'files_listed':
      return event.files.length > 0 ? [event.id, `changed ${event.files.join(', ')}`] : undefined;
    case 'checkout_listed':
      return event.files.length > 0
        ? [event.id, `changed ${event.files.join(', ')} in its checkout`]
        : undefined;
    case 'change_landed':
      return [event.id, `landed ${event.files.join(', ') || 'no change'} in the project`];
    case 'task_finished':
      return [event.id, event.undone ? 'UNDONE' : event.outcome.toUpperCase()];
    case 'notices_delivered':
      return event.to
        ? undefined
        : ['Sisyphus', `is woken with ${event.noticeIds.length} notice(s)`];
    default:
      return undefined;
  }
}

export function timeline(journal: readonly TimedEvent[]): string[] {
  const start = journal[0]?.at ?? 0;
  const stages: Stages = new Map();
  return journal.flatMap(({ at, event }) => {
    trackStage(stages, event);
    const [who, what] = describe(event, stages) ?? [];
    return who && what
      ? `${((at - start) / 1000).toFixed(1).padStart(5)} s  ${who.padEnd(20)} ${what}`
      : [];
  });
}
