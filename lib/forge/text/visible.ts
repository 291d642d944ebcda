/** Markdown from a forge, reduced to what a reader of the page sees. */

import { Marked, type MarkedToken, type Token } from 'marked';

/** These stand for a `<` that the page shows and for a quotation's `>`, while HTML is taken out. */
const SHOWN_BRACKET = '\0';
const QUOTED = '\u0001';
const UNSEEN_CHARACTERS = /[\p{Cf}\p{Default_Ignorable_Code_Point}]|[^\P{Cc}\n\t]/gu;
/** Whatever is left open hides the rest of the page. */
const UNSEEN_HTML = new RegExp(
  [
    '<!--(?:-?>|[^]*?(?:--!?>|$))',
    '<(script|style|template|noscript|noembed|noframes|iframe|object|title)\\b[^]*?(?:</\\1\\s*>|$)',
    '<!\\[CDATA\\[[^]*?(?:\\]\\]>|$)',
    `</?[a-z](?:"[^"]*"|'[^']*'|[^>])*(?:>|$)`,
    '<[!?/][^>]*(?:>|$)',
  ].join('|'),
  'gi',
);

const FOOTNOTE =
  /^ {0,3}\[\^[^\]\n]+\]:[^\n]*(?:\n[ \t]*\S[^\n]*|\n(?:[ \t]*\n)+(?: {4}|\t)[^\n]*)*/;

/** A forge shows no footnote to which nothing refers. Marked knows none, and would take it for prose. */
const reader = new Marked({
  extensions: [
    {
      name: 'footnote',
      level: 'block',
      start: (source) => /\n {0,3}\[\^[^\]\n]+\]:/.exec(source)?.index,
      tokenizer(source) {
        const raw = FOOTNOTE.exec(source)?.[0];
        return raw ? { type: 'def', raw } : undefined;
      },
    },
  ],
});

const shown = (text: string): string => text.replaceAll('<', SHOWN_BRACKET);
const all = (tokens: readonly Token[]): string =>
  tokens.map((token) => textOf(token as MarkedToken)).join('');

function textOf(token: MarkedToken): string {
  switch (token.type) {
    case 'html':
      return token.raw;
    case 'def':
    case 'space':
    case 'checkbox':
      return '';
    case 'code':
      return `\`\`\`\n${shown(token.text)}\n\`\`\`\n\n`;
    case 'image':
      return '[image]';
    case 'link':
      if (token.text === token.href) return shown(token.href);
      return all(token.tokens).trim() && `${all(token.tokens)} (${shown(token.href)})`;
    case 'heading':
      return `${'#'.repeat(token.depth)} ${all(token.tokens)}\n\n`;
    case 'paragraph':
      return `${all(token.tokens)}\n\n`;
    case 'blockquote':
      return `${all(token.tokens).trim().replace(/^/gm, `${QUOTED} `)}\n\n`;
    case 'list': {
      const items = token.items.map(({ task, checked, tokens }, index) => {
        const bullet = token.ordered ? `${Number(token.start) + index}.` : '-';
        const parts = tokens.map((each) => all([each]).trim()).filter(Boolean);
        const box = task ? `[${checked ? 'x' : ' '}] ` : '';
        return `${bullet} ${box}${parts.join('\n').replaceAll('\n', '\n  ')}`;
      });
      return `${items.join('\n')}\n\n`;
    }
    case 'table': {
      const rows = [token.header, ...token.rows];
      return `${rows.map((row) => row.map(({ tokens }) => all(tokens)).join(' | ')).join('\n')}\n\n`;
    }
    case 'del':
      return `~~${all(token.tokens)}~~`;
    default:
      return 'tokens' in token && token.tokens ? all(token.tokens) : shown(token.raw);
  }
}

/** For text that a forge shows as it is, such as a title or a log. */
export const withoutUnseen = (text: string): string => text.replace(UNSEEN_CHARACTERS, '');

export function visibleText(markdown: string): string {
  // Unseen characters go last: before, removing one could turn a comment into a code block.
  const tokens = reader.lexer(markdown.replaceAll(SHOWN_BRACKET, '\ufffd'));
  const text = all(tokens).replace(UNSEEN_HTML, '').replaceAll(SHOWN_BRACKET, '<');
  return withoutUnseen(text.replaceAll(QUOTED, '>')).trim();
}

/** Without code and quotations, in which a mention addresses nobody. */
export const proseOf = (markdown: string): string =>
  visibleText(markdown).replace(/^ *```\n[\s\S]*?^ *```$|`[^`\n]*`|^>.*$/gm, '');
