export type Tag =
  | 'need_help'
  | 'forwarded-help'
  | 'task-result'
  | 'review-report'
  | 'error'
  | 'check-output'
  | 'findings'
  | 'brief'
  | 'changes'
  | 'tests'
  | 'project-tests'
  | 'user-request'
  | 'note'
  | 'forge'
  | 'lesson';

export type Attributes = Readonly<Record<string, string | number | undefined>>;

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
};

const entity = (character: string): string =>
  ENTITIES[character] ?? `&#${character.codePointAt(0)};`;

// A lone surrogate makes some providers reject every later request of the conversation.
const escapeContent = (text: string): string => text.toWellFormed().replace(/[&<>]/g, entity);

const escapeAttribute = (text: string): string =>
  text.toWellFormed().replace(/[&<>"'\p{Cc}\p{Zl}\p{Zp}]/gu, entity);

/** The one way that text passes from one agent to another: escaped, and attributed. */
export function envelope(tag: Tag, attributes: Attributes, content: string): string {
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeAttribute(String(value))}"`);
  return `<${tag}${pairs.join('')}>${escapeContent(content)}</${tag}>`;
}

/** FNV-1a. It only has to differ from text to text. */
function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index += 1)
    hash = Math.imul(hash ^ text.charCodeAt(index), 16_777_619);
  return hash >>> 0;
}

/**
 * For code, which models misread when it is escaped. The tag's name ends in a number that the content
 * does not hold, so nothing in the content can close it.
 */
export function verbatim(tag: 'diff', content: string): string {
  let hash = hashOf(content, 2_166_136_261);
  while (content.includes(hash.toString(36))) hash += 1;
  const name = `${tag}-${hash.toString(36)}`;
  return `<${name}>\n${content.toWellFormed().replace(/\n$/, '')}\n</${name}>`;
}
