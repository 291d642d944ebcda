/** A phrase as a reader sees it. The server finds it in Markdown, and the panel in what it has drawn. */

/** Emphasis, code, a link's brackets and address, and a table's bars. Bounded, so that no report makes a search slow. */
const MARKUP = String.raw`(?:[*_~\x60[]|\]\([^)\s]{0,500}\)|\]){0,6}`;
const GAP = String.raw`[\s>|#]{1,20}(?:[-+*] |\d{1,3}\. )?`;

/** Markup may stand between any two. Chinese has no spaces, so each of its characters is one. */
export const piecesOf = (phrase: string): string[] =>
  phrase.trim().match(/\s+|[\p{Script=Latin}\p{N}]+|./gsu) ?? [];

export function phrasePattern(phrase: string): RegExp {
  const pieces = piecesOf(phrase);
  const escaped = pieces.map((piece) =>
    piece.trim() ? piece.replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&') : GAP,
  );
  // Markup stands between words. Beside a sign that may be markup itself, it would be ambiguous, and slow.
  const isPlain = (index: number): boolean => !/[*_~`[\]]/.test(pieces[index] ?? '');
  return new RegExp(
    escaped
      .map(
        (piece, index) => (index > 0 && isPlain(index - 1) && isPlain(index) ? MARKUP : '') + piece,
      )
      .join(''),
    'iu',
  );
}
