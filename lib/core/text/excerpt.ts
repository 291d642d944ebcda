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

/** The start and the end of a long text, where a report has its open points. `next` is where the gap begins. */
export function ends(text: string, size: number): Page {
  if (text.length <= size) return { text };
  const endSize = Math.floor(size / 4);
  const start = page(text, 0, size - endSize);
  const left = text.length - size;
  return {
    text: `${start.text}\n[${left} characters left out]\n${tail(text, endSize)}`,
    next: start.next,
  };
}
