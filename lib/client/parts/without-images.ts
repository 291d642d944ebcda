/** The host's Markdown loads remote images, by which an agent's text could send data out. */

const FENCE = /^(?:(`{3,})[^`\n]*\n[\s\S]*?^ {0,3}\1`*|(~{3,}).*\n[\s\S]*?^ {0,3}\2~*)[ \t]*$/gm;

/**
 * A word joiner is not drawn, and turns an image into a link. It would be copied with code, though, so
 * it is left out where no image can be: that takes a `](` in its paragraph, or a `]:` in its document.
 */
function disarmed(prose: string): string {
  const mayDefine = prose.includes(']:');
  return prose
    .split('\n\n')
    .map((part) => (mayDefine || part.includes('](') ? part.replaceAll('![', '!\u2060[') : part))
    .join('\n\n');
}

/**
 * Documents that hold no image, to be drawn one after the other. Code such as `vec![1]` must stay as
 * it is, so its fence becomes a document of its own, which can be read as nothing but code.
 */
export function withoutImages(markdown: string): string[] {
  const text = markdown.replace(/\r\n?/g, '\n');
  const documents: string[] = [];
  let from = 0;
  for (const { 0: fence, index } of text.matchAll(FENCE)) {
    if (!fence.includes('![')) continue;
    documents.push(disarmed(text.slice(from, index)), fence);
    from = index + fence.length;
  }
  return [...documents, disarmed(text.slice(from))].filter((each) => each.trim());
}
