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

/** The task that a notice reports as done. A failure's notice has the same topic, but no `line`. */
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
  const fit = (notice: Notice, text: string | undefined): boolean => {
    if (text === undefined) return false;
    const cost = text.length - (texts.get(notice)?.length ?? -GAP.length);
    if (cost > room) return false;
    texts.set(notice, text);
    room -= cost;
    return true;
  };
  for (const notice of others) {
    const fits = fit(notice, notice.text) || fit(notice, notice.line);
    // Cut, since it would never fit and so would wait for ever.
    if (!fits && texts.size === 0) fit(notice, head(notice.text, room - GAP.length - 1));
  }
  // Every result gets its short form before any gets its long one.
  for (const notice of results) fit(notice, notice.line);
  for (const notice of results) fit(notice, notice.text);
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
