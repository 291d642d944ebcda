/** Slips of typing that are valid YAML, and would silently mean something else. */

import {
  type Document,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Scalar,
  visit,
} from 'yaml';
import { KEY_VALUE, shown } from './faults.ts';

interface Slip {
  readonly node: Node;
  readonly text: string;
}

const PROSE_KEY = /^(prompt|description|best_for|value)$/i;
/** Lists for which a single item may stand. */
const LIST_KEY = /^(protected|tests|writes|each|checks)$/;
const BETWEEN_BRACES = `${KEY_VALUE}. A comma ends a value, so put text that holds one in quotes, and write numbers like 500000 or 0.2`;
const COUNT_KEY = /(tokens|seconds|dispatches)$/i;

export const textOf = (node: unknown): string =>
  isScalar(node) ? String(node.source ?? node.value) : String(node);

const hasMeaning = (sign: string): string =>
  `YAML gives a leading ${sign} a meaning of its own. Put the value in quotes`;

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
    // Between braces every comma ends a value, and what follows is a key that has none.
    Pair(_, { key: node, value }) {
      if (isNode(node) && value === null)
        slips.push({ node, text: `${shown(textOf(node))} has no value. ${BETWEEN_BRACES}` });
    },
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
