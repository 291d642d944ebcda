/** Finds text anywhere in what a finished task was asked, and what it reported. */

import type { TaskPreview } from '../contract/views.ts';
import { head, tail } from '../core/text/excerpt.ts';

const AROUND = { before: 40, after: 160 };

/** SQL for a row of `tasks`. The reports come first, so that a passage is taken from them if it can be. */
export const SEARCHED = `concat_ws(char(10),
  iif(json_valid(body), concat_ws(char(10),
    (SELECT group_concat(atom, char(10)) FROM json_tree(body, '$.attempts')
     WHERE type = 'text' AND (key = 'report' OR path LIKE '%.earlier')),
    body ->> 'prompt', body ->> '$.outcome.reason'), NULL),
  preview ->> 'id', preview ->> 'agent', preview ->> 'cause')`;

const casesOf = (character: string): string[] =>
  [...new Set([character, character.toLowerCase(), character.toUpperCase()])].filter(
    (each) => [...each].length === 1,
  );

/** A GLOB pattern, because SQLite's `lower` and LIKE know the cases of ASCII letters only. */
export function patternFor(text: string): string {
  const classes = [...text].map((character) => {
    const cases = casesOf(character);
    return cases.length > 1 || '*?['.includes(character) ? `[${cases.join('')}]` : character;
  });
  return `*${classes.join('')}*`;
}

export function passageIn(searched: string, text: string): TaskPreview['passage'] {
  const found = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'iu').exec(searched);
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
