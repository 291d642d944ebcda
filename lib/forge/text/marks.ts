/** What the bot posts begins with a mark, so the forge itself records what was done. */

import { hash } from 'node:crypto';
import { type ForgeEvent, WORK_KINDS, type WorkKind } from '../records.ts';

const START = '<!-- dsh-sisyphus ';

export interface Mark {
  readonly kind: WorkKind;
  readonly event: string;
  /** `end`, `limit`, `held`, or `ask` with the ids of the requests. */
  readonly what: string;
}

export const digestOf = ({ repository, key }: ForgeEvent): string =>
  hash('sha256', `${repository} ${key}`).slice(0, 20);

export const writeMark = ({ kind, event, what }: Mark): string =>
  `${START}${kind} ${event} ${what} -->`;

export const isMarked = (body: string): boolean => body.startsWith(START);

/** Anyone can write a mark, so only the bot's own count. */
export function marksBy(user: string, posts: readonly { user: string; body: string }[]): Mark[] {
  return posts.flatMap((post) => {
    if (post.user !== user || !isMarked(post.body)) return [];
    const [name, event = '', what = ''] = post.body.slice(START.length).split(' ', 3);
    const kind = WORK_KINDS.find((each) => each === name);
    return kind ? { kind, event, what } : [];
  });
}
