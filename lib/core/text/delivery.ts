/** Puts the notices that wait for a reader into the text of one message. */

import { SHOWN } from '../limits.ts';
import type { Notice } from '../model/notice.ts';
import { head, listed } from './excerpt.ts';

export interface Carried {
  readonly carried: readonly Notice[];
  readonly text: string;
}

const GAP = '\n\n';
const OUTCOME = 'outcome:';
/** Kept free for the line that counts the results which found no room. */
const SUMMARY_ROOM = 2_000;

export const inFull = (notices: readonly Notice[]): Carried => ({
  carried: notices,
  text: notices.map(({ text }) => text).join(GAP),
});

/** Only the notice of a task that is done has a short form beside the topic of its outcome. */
const doneIdOf = ({ topic, line }: Notice): string | undefined =>
  line && topic?.startsWith(OUTCOME) ? topic.slice(OUTCOME.length) : undefined;

/**
 * At most `SHOWN.delivery` characters. What needs a decision has the first claim on them, and waits for
 * the next message if it does not fit. Results that do not fit are only named.
 */
export function withinBound(notices: readonly Notice[]): Carried {
  let room = SHOWN.delivery - SUMMARY_ROOM;
  const texts = new Map<Notice, string>();
  const { results = [], others = [] } = Object.groupBy(notices, (notice) =>
    doneIdOf(notice) ? 'results' : 'others',
  );
  for (const notice of [...others, ...results]) {
    const fitting = [notice.text, notice.line].find(
      (text) => text !== undefined && text.length <= room,
    );
    // One notice alone is never longer than a message may be, unless it is cut.
    const text = fitting ?? (texts.size === 0 ? head(notice.text, room - 1) : undefined);
    if (text === undefined) continue;
    texts.set(notice, text);
    room -= text.length + GAP.length;
  }
  const unshown = results
    .filter((notice) => !texts.has(notice))
    .flatMap((notice) => doneIdOf(notice) ?? []);
  const summary =
    unshown.length > 0
      ? [`Also done, with no room here: ${listed(unshown)}. orchestration_status has each.`]
      : [];
  return {
    carried: notices.filter((notice) => texts.has(notice) || doneIdOf(notice)),
    text: [...notices.flatMap((notice) => texts.get(notice) ?? []), ...summary].join(GAP),
  };
}
