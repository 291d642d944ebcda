/**
 * Reads the Markdown that a deep review writes: headings, bullets and pipe tables. It knows no inline
 * markup, so nothing that a reviewer wrote can become a link, an image or an element.
 */

export type Block =
  | { readonly kind: 'heading' | 'paragraph'; readonly text: string }
  | { readonly kind: 'list'; readonly items: string[] }
  | { readonly kind: 'table'; readonly head: string[]; readonly rows: string[][] };

const unescaped = (text: string): string => text.trim().replace(/\\([!-/:-@[-`{-~])/g, '$1');

const cellsOf = (line: string): string[] =>
  [...line.slice(1).matchAll(/((?:\\.|[^\\|])*)\|/gsy)].map(([, cell = '']) => unescaped(cell));

export function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let isRuleNext = false;
  for (const line of markdown.split('\n').map((text) => text.trim())) {
    const [, marker, rest = ''] = /^(#{1,6}|[-*]) (.*)/s.exec(line) ?? [];
    const isRule = isRuleNext && /^[|:\s-]+$/.test(line);
    const previous = open;
    isRuleNext = false;
    if (isRule) continue;
    if (line === '') open = undefined;
    else if (line.startsWith('|')) {
      if (open?.kind === 'table') open.rows.push(cellsOf(line));
      else {
        open = { kind: 'table', head: cellsOf(line), rows: [] };
        isRuleNext = true;
      }
    } else if (!marker) open = { kind: 'paragraph', text: unescaped(line) };
    else if (marker.startsWith('#')) open = { kind: 'heading', text: unescaped(rest) };
    else if (open?.kind === 'list') open.items.push(unescaped(rest));
    else open = { kind: 'list', items: [unescaped(rest)] };
    if (open && open !== previous) blocks.push(open);
  }
  return blocks;
}
