/** Slips of typing that are valid YAML, and would silently mean something else. */

import type { Document, Node, Scalar, YAMLMap } from 'yaml';
import { isNode, isPair, isScalar, isSeq, visit } from 'yaml';
import { KEY_VALUE, shown } from './faults.ts';

export interface Slip {
  readonly node: Node;
  readonly text: string;
}

const PROSE_KEY = /^(prompt|description|best_for|value)$/i;
const COUNT_KEY = /(tokens|seconds|dispatches)$/i;

export const textOf = (node: unknown): string =>
  isScalar(node) ? String(node.source ?? node.value) : String(node);

const hasMeaning = (sign: string): string =>
  `YAML gives a leading ${sign} a meaning of its own. Put the value in quotes`;

/** Between braces, whatever has no ": " is a key without a value, and every comma ends a value. */
function withoutValue(key: string, before: unknown): string {
  const number = isPair(before) && `${textOf(before.value)},${key}`;
  return number && /^[\d,]+,\d[\d.]*$/.test(number)
    ? `the comma splits the number ${shown(number)}. Write numbers like 500000 or 0.2`
    : `${shown(key)} has no value. ${KEY_VALUE}, and put text that holds a comma in quotes`;
}

function* slipsOfMap({ items }: YAMLMap): Generator<Slip> {
  const seen = new Set<string>();
  for (const [index, { key, value }] of items.entries()) {
    if (!isNode(key)) continue;
    const name = textOf(key);
    // `{item}` at the start of a value is read as a map, and `{{item}}` as a map in a map.
    if (!isScalar(key)) yield { node: key, text: hasMeaning('{ or [') };
    else if (value === null) yield { node: key, text: withoutValue(name, items[index - 1]) };
    else if (seen.has(name.toLowerCase())) yield { node: key, text: `${shown(name)} is set twice` };
    seen.add(name.toLowerCase());
  }
}

function slipOfUnquoted(node: Scalar, key: string, holder: unknown): string | undefined {
  const text = textOf(node);
  // `prompt: Fix issue #12`
  if (key === 'prompt' && /^\S/.test(node.comment ?? ''))
    return `${shown(`#${node.comment}`)} would be dropped as a comment. Put the value in quotes`;
  if (PROSE_KEY.test(key)) return undefined;
  if (/^[“”„‘’]/.test(text)) return `${shown(text)} is in curly quotes. Use straight ones`;
  // A denied command that was copied from a web page would never match.
  if (/[\u00a0\u200b\u202f]/.test(text))
    return `${shown(text)} holds a no-break or invisible space. Type it again, with plain spaces`;
  if (isSeq(holder) && holder.flow && /[，、]/.test(text))
    return `${shown(text)} is one item. Part items with a plain comma, or put this one in quotes`;
  if (COUNT_KEY.test(key) && /^[1-9]\d{0,2}\.\d{3}$/.test(text))
    return `${key} is ${text}. Write ${text.replace('.', '')} or ${Number(text)}, whichever you mean`;
  return undefined;
}

export function slipsIn(root: Node, document: Document): Slip[] {
  const slips: Slip[] = [];
  visit(root, {
    Alias(_, node, above) {
      const target = node.resolve(document);
      if (!target || above.includes(target)) slips.push({ node, text: hasMeaning('*') });
    },
    Map: (_, node) => void slips.push(...slipsOfMap(node)),
    Scalar(place, node, above) {
      const key = textOf(above.findLast(isPair)?.key).toLowerCase();
      // `check: ! grep old` would lose its "!", and so mean the opposite.
      const text = node.tag?.startsWith('!')
        ? hasMeaning('!')
        : place !== 'key' && node.type === 'PLAIN' && slipOfUnquoted(node, key, above.at(-1));
      if (text) slips.push({ node, text });
    },
  });
  return slips;
}
