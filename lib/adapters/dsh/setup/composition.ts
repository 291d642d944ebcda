/** Edits a preset's list of plugins, and leaves the loader's `!!js` expressions as they are. */

import { isMap, isSeq, parseDocument, type YAMLSeq } from 'yaml';
import { JS_TAG } from '../abilities/roster.ts';

const BROKER = { id: 'sisyphus-broker', name: 'dsh-sisyphus/broker' };
/** The host's ways to delegate, and its persona, which can be set to replace the whole prompt. */
const REPLACED =
  /^@deepseek-ai\/dsh-(persona$|tool-(subagent|workflow|ralph)\b|workflow\b|.*agent-team\b)/;

function prune(rows: YAMLSeq, isUnwanted: (name: string) => boolean): void {
  rows.items = rows.items.filter((row) => {
    if (!isMap(row)) return true;
    const members = row.get('group') === true && row.get('config');
    if (!isSeq(members)) return !isUnwanted(String(row.get('name')));
    prune(members, isUnwanted);
    return members.items.length > 0;
  });
}

/** A group that is left empty goes too. `added` rows go last. */
export function withoutRows(
  composition: string,
  isUnwanted: (name: string) => boolean,
  added: readonly object[] = [],
): string {
  const document = parseDocument(composition, { customTags: [{ tag: JS_TAG, resolve: String }] });
  const [error] = document.errors;
  if (error) throw error;
  if (!isSeq(document.contents)) throw new Error('its composition is not a list of plugins');
  prune(document.contents, isUnwanted);
  for (const row of added) document.add(row);
  return document.toString({ lineWidth: 0 });
}

export const derivedFrom = (standard: string): string =>
  withoutRows(standard, (name) => REPLACED.test(name) || name === BROKER.name, [BROKER]);
