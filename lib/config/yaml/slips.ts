/** Slips of typing that are valid YAML, and would silently mean something else. */

import type { Document, Node, Scalar, YAMLMap } from 'yaml';
import { isNode, isPair, isScalar, isSeq, visit } from 'yaml';
import { KEY_VALUE, shown } from './faults.ts';

export interface Slip {
  readonly node: Node;
  readonly text: string;
}

const PROSE_KEY = /^(prompt|description|best_for|value)$/i;
/** Lists for which a single item may stand. */
const LIST_KEY = /^(protected|tests|writes|each|checks)$/;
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

/** A list that YAML reads as one item, which would then match no file or command. */
function slipOfList(written: string, key: string, holder: unknown): string | undefined {
  const isOneItem = `${shown(written.replace(/\s+/g, ' '))} is one item`;
  if (/\n\s*- /.test(written)) return `${isOneItem}. Indent every "- " of the list alike`;
  if (!isPair(holder) || !LIST_KEY.test(key)) return undefined;
  if (written.startsWith('-')) return `${isOneItem}. Put a space after each "-" of a list`;
  // Commands hold commas, and so do the braces of a glob.
  return key !== 'checks' && /[,，、]/.test(written.replace(/\{.*?\}/g, ''))
    ? `${isOneItem}. Write a list as [a, b], or put this one in quotes`
    : undefined;
}

function slipOfUnquoted(
  node: Scalar,
  { key, holder, source }: { key: string; holder: unknown; source: string },
): string | undefined {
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
  return slipOfList(source.slice(node.range?.[0], node.range?.[1]), key, holder);
}

/** `check: ! grep old` would lose its "!", and PowerShell's `check: &./test.ps1` the whole command. */
function signOf({ tag, anchor = '' }: Scalar): string | undefined {
  if (tag?.startsWith('!')) return '!';
  return /[^\p{L}\p{N}_-]/u.test(anchor) ? '&' : undefined;
}

export function slipsIn(root: Node, document: Document, source: string): Slip[] {
  const slips: Slip[] = [];
  visit(root, {
    Alias(_, node, above) {
      const target = node.resolve(document);
      if (!target || above.includes(target)) slips.push({ node, text: hasMeaning('*') });
    },
    Map: (_, node) => void slips.push(...slipsOfMap(node)),
    Scalar(place, node, above) {
      const key = textOf(above.findLast(isPair)?.key).toLowerCase();
      const sign = signOf(node);
      const isUnquoted = place !== 'key' && node.type === 'PLAIN';
      const text = sign
        ? hasMeaning(sign)
        : isUnquoted && slipOfUnquoted(node, { key, holder: above.at(-1), source });
      if (text) slips.push({ node, text });
    },
  });
  return slips;
}
