import type { Event, Stamped } from '../../lib/core/events.ts';

const firstLine = (text: string): string => text.trim().split('\n')[0] ?? '';

function describe(event: Event): [who: string, what: string] | undefined {
  switch (event.type) {
    case 'task_added': {
      const { id, agent, after } = event.spec;
      return [id, `queued for ${agent}${after.length > 0 ? `, after ${after.join(', ')}` : ''}`];
    }
    case 'run_started':
      return [event.id, 'running'];
    case 'help_asked':
      return [event.id, `asks for help: ${event.help.content}`];
    case 'help_resolved':
      return [event.id, 'has its answer'];
    case 'run_ended':
      return event.text ? [event.id, `reports: ${firstLine(event.text)}`] : undefined;
    case 'files_changed':
      return event.changed.length > 0
        ? [event.id, `changed ${event.changed.join(', ')}`]
        : undefined;
    case 'check_ended':
      return [
        event.id,
        event.record.passed
          ? 'check passed'
          : `check FAILED (${event.record.ending}); back to the child`,
      ];
    case 'review_ended':
      return [event.id, `review: ${event.record.verdict}`];
    case 'task_finished':
      return [event.id, event.outcome.toUpperCase()];
    case 'letters_delivered':
      return event.to
        ? undefined
        : ['Sisyphus', `is woken with ${event.letterIds.length} notice(s)`];
    default:
      return undefined;
  }
}

export function timeline(journal: readonly Stamped[]): string[] {
  const start = journal[0]?.at ?? 0;
  return journal.flatMap(({ at, event }) => {
    const [who, what] = describe(event) ?? [];
    return who
      ? `${((at - start) / 1000).toFixed(1).padStart(5)} s  ${who.padEnd(20)} ${what}`
      : [];
  });
}
