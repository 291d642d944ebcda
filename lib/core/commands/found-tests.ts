/** Tells the orchestrator, once each, which test commands were found and which had to be dropped. */

import type { Dropped } from '../../contract/records.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { envelope } from '../text/envelope.ts';
import { lines } from '../text/excerpt.ts';

const tell = (draft: Draft, ...text: string[]): void =>
  post(draft, undefined, { text: lines(...text), wake: 'never' });

/** `commands` is empty if a setting names the checks, or none was found. */
export function noteFound(draft: Draft, commands: readonly string[]): void {
  const { commands: known = [] } = draft.board.head.foundTests ?? {};
  if (known.join('\n') === commands.join('\n')) return;
  const found = commands.length > 0 ? { commands, dropped: [] } : undefined;
  draft.emit({ type: 'tests_found', found });
  if (!found) return;
  tell(
    draft,
    envelope('project-tests', {}, lines(...commands)),
    'Every change must pass these. Tell the user once: checks in .dsh/sisyphus/settings.yaml replaces them.',
  );
}

/** Records `dropped`. A command that was `tried` and is not among them is no longer dropped. */
export function noteDropped(
  draft: Draft,
  tried: readonly string[],
  dropped: readonly Dropped[],
): void {
  const found = draft.board.head.foundTests;
  if (!found) return;
  const isAmong =
    (list: readonly Dropped[]) =>
    ({ command }: Dropped): boolean =>
      list.some((each) => each.command === command);
  const kept = found.dropped.filter(
    (each) => !tried.includes(each.command) || isAmong(dropped)(each),
  );
  const added = dropped.filter((each) => !isAmong(kept)(each));
  if (added.length === 0 && kept.length === found.dropped.length) return;
  draft.emit({ type: 'tests_found', found: { ...found, dropped: [...kept, ...added] } });
  for (const { command, reason } of added)
    tell(
      draft,
      envelope('project-tests', { state: 'dropped' }, `${command}: ${reason}`),
      'Changes land without it. Tell the user.',
    );
}
