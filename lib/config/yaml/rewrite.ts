/** Changes the values in a YAML text, and keeps its comments, its order and what did not change. */

import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isRecord } from '../../core/records.ts';
import { textOf } from './slips.ts';

type Fields = Record<string, unknown>;

const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

function commentsIn(...nodes: unknown[]): string | undefined {
  const comments: (string | null | undefined)[] = [];
  for (const root of nodes.filter(isNode))
    visit(root, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
  return joined(...comments);
}

/** A comment outlives the entry that it stood by: it may be the heading of those that follow. */
function removePair(map: YAMLMap, pair: Pair): void {
  const index = map.items.indexOf(pair);
  map.items.splice(index, 1);
  const [comments, next] = [commentsIn(pair.key, pair.value), map.items[index]?.key];
  if (isNode(next)) next.commentBefore = joined(comments, next.commentBefore);
  else map.comment = joined(comments, map.comment);
}

function updateMap(document: Document, map: YAMLMap, before: Fields, after: Fields): void {
  if (map.items.length === 0) map.flow = false;
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (isDeepStrictEqual(before[name], after[name])) continue;
    const pair = map.items.find(({ key }) => textOf(key).toLowerCase() === name.toLowerCase());
    if (after[name] === undefined) {
      if (pair) removePair(map, pair);
    } else if (pair) pair.value = updated(document, pair.value, before[name], after[name]);
    else map.items.push(document.createPair(name, after[name]));
  }
}

function updateList(document: Document, list: YAMLSeq, before: unknown[], after: unknown[]): void {
  const left = list.items.map((node, index) => ({ node, value: before[index] }));
  list.items = after.map((item) => {
    const index = left.findIndex(({ value }) => isDeepStrictEqual(value, item));
    return index < 0 ? document.createNode(item) : left.splice(index, 1)[0]?.node;
  });
  list.commentBefore = joined(list.commentBefore, commentsIn(...left.map(({ node }) => node)));
}

function updated(document: Document, node: unknown, before: unknown, after: unknown): Node {
  if (isMap(node) && isRecord(before) && isRecord(after)) {
    updateMap(document, node, before, after);
    return node;
  }
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
    updateList(document, node, before, after);
    return node;
  }
  const fresh: Node = document.createNode(after);
  if (isScalar(node) && isScalar(fresh))
    return Object.assign(fresh, { comment: node.comment, commentBefore: node.commentBefore });
  return Object.assign(fresh, { commentBefore: commentsIn(node) });
}

/** `before` is what the text means now. */
export function rewritten(text: string, before: Fields, after: Fields): string {
  const document: Document = parseDocument(text, { merge: true });
  document.contents = updated(document, document.contents, before, after);
  return document.toString({ lineWidth: 0 });
}
