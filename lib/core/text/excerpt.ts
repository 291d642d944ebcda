/** Moves a cut back by one where it would split a surrogate pair. */
function boundary(text: string, index: number): number {
  const splitsPair = index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
  return splitsPair ? index - 1 : index;
}

export interface Page {
  readonly text: string;
  /** Where the next page starts, when there is one. */
  readonly next?: number;
}

export function page(text: string, offset: number, size: number): Page {
  const start = boundary(text, offset);
  const end = boundary(text, offset + size);
  return { text: text.slice(start, end), next: end < text.length ? end : undefined };
}

export const head = (text: string, size: number): string =>
  text.length <= size ? text : `${page(text, 0, size).text}…`;

export const tail = (text: string, size: number): string =>
  text.length <= size ? text : `…${text.slice(boundary(text, text.length - size))}`;

export const lines = (...parts: readonly (string | false | undefined)[]): string =>
  parts.filter(Boolean).join('\n');

export function listed(items: readonly string[], most = 20): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
