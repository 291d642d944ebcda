/** Opens a task's pane at the phrase that a search has found. */

import { type RefObject, useEffect } from 'react';
import { phrasePattern } from '../../contract/phrase.ts';

/** A diff comes late. After this long the user has begun to read, and must not be moved. */
const PATIENCE_MS = 5_000;

function rangeOf(pane: HTMLElement, pattern: RegExp): Range | undefined {
  const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; from: number }[] = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, from: text.length });
    text += node.textContent;
  }
  const found = pattern.exec(text);
  if (!found) return undefined;
  const [start, end] = [found.index, found.index + found[0].length];
  const [first, last] = [
    nodes.findLast(({ from }) => from <= start),
    nodes.findLast(({ from }) => from < end),
  ];
  if (!first || !last) return undefined;
  const range = new Range();
  range.setStart(first.node, start - first.from);
  range.setEnd(last.node, end - last.from);
  return range;
}

function reveal(pane: HTMLElement, phrase: string): boolean {
  const plain = phrase.replace(/\]\([^)]*\)|[*~`[\]]/g, '');
  const range =
    rangeOf(pane, phrasePattern(phrase)) ??
    (plain.trim() ? rangeOf(pane, phrasePattern(plain)) : undefined);
  const holder = range?.startContainer.parentElement;
  if (!range || !holder) return false;
  for (
    let fold = holder.closest('details');
    fold;
    fold = fold.parentElement?.closest('details') ?? null
  )
    fold.open = true;
  getSelection()?.removeAllRanges();
  getSelection()?.addRange(range);
  // A long output scrolls within a box of its own, and is one element.
  const box = holder.closest('.sy-bounded');
  if (box)
    box.scrollTop +=
      range.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  (box ?? holder).scrollIntoView({ block: 'center' });
  return true;
}

export function useReveal(pane: RefObject<HTMLElement | null>, phrase: string | undefined): void {
  useEffect(() => {
    const element = pane.current;
    if (!element || !phrase || reveal(element, phrase)) return undefined;
    const observer = new MutationObserver(() => reveal(element, phrase) && observer.disconnect());
    observer.observe(element, { childList: true, subtree: true });
    const timer = setTimeout(() => observer.disconnect(), PATIENCE_MS);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [pane, phrase]);
}
