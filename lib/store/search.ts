/** Finds text anywhere in what a finished task was asked, reported, changed and was told by its gates. */

import { phrasePattern, piecesOf } from '../contract/phrase.ts';
import type { TaskPreview } from '../contract/views.ts';
import { head, tail } from '../core/text/excerpt.ts';

const AROUND = { before: 40, after: 160 };

/** SQL for a row of `tasks`. The reports come first, so that a passage is taken from them if it can be. */
export const SEARCHED = `concat_ws(char(10),
  iif(json_valid(body), concat_ws(char(10),
    (SELECT group_concat(atom, char(10)) FROM json_tree(body, '$.attempts')
     WHERE type = 'text' AND (key = 'report' OR path LIKE '%.earlier')),
    body ->> 'prompt', body ->> '$.outcome.reason',
    (SELECT group_concat(atom, char(10)) FROM json_tree(body, '$.attempts')
     WHERE type = 'text' AND (key IN ('issue', 'location', 'output') OR path LIKE '%.change.files'))), NULL),
  preview ->> 'id', preview ->> 'agent', preview ->> 'cause')`;

const casesOf = (character: string): string[] =>
  [...new Set([character, character.toLowerCase(), character.toUpperCase()])].filter(
    (each) => [...each].length === 1,
  );

/**
 * A GLOB pattern that finds the words in their order, for `passageIn` to decide. SQLite's `lower` and LIKE
 * know the cases of ASCII letters only.
 */
export function patternFor(text: string): string {
  const classOf = (character: string): string =>
    /[\p{L}\p{N}]/u.test(character) ? `[${casesOf(character).join('')}]` : '*';
  const pieces = piecesOf(text).map((piece) => [...piece].map(classOf).join(''));
  return `*${pieces.join('*')}*`.replace(/\*+/g, '*');
}

export function passageIn(searched: string, text: string): TaskPreview['passage'] {
  const found = phrasePattern(text).exec(searched);
  if (!found) return undefined;
  const [match] = found;
  const before = searched.slice(0, found.index);
  const [after = ''] = searched.slice(found.index + match.length).split('\n', 1);
  return {
    before: tail(before.slice(before.lastIndexOf('\n') + 1), AROUND.before),
    match,
    after: head(after, AROUND.after),
  };
}
