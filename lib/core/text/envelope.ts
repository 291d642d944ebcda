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
  | 'note'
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
