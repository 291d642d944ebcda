/** Puts an item in the place of `{item}`, so that it stays text. */

export const PLACEHOLDER = '{item}';

interface Quoting {
  readonly shell: 'posix' | 'powershell';
  readonly areFiles: boolean;
}

const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A file's name may have been chosen by a stranger, to pass for a tag or a line of the brief. */
export function inPrompt(template: string, item: string): string {
  const isPlain = !/[<>\p{Cc}\p{Zl}\p{Zp}]/u.test(item);
  const text = isPlain ? item : JSON.stringify(item).replace(/[<\p{Cc}\p{Zl}\p{Zp}]/gu, escaped);
  return template.replaceAll(PLACEHOLDER, () => text);
}

/** Quotes, escapes, comments, and the places where the shell starts afresh. */
const POSIX_TOKEN = /\{item\}|\\[^{]|\$\(|[()'"\n]|(?<=^|(?<!\\)[\s;&|(])#/g;

function inPosix(template: string, item: string): string {
  const quoted = `'${item.replaceAll("'", "'\\''")}'`;
  const within: string[] = [];
  return template.replace(POSIX_TOKEN, (token) => {
    const quote = within.at(-1);
    // Quotes mean nothing in a comment, and a line break in the item would end it.
    if (quote === '#') {
      if (token.endsWith('\n')) within.pop();
      return token;
    }
    if (token === PLACEHOLDER)
      return quote === "'" || quote === '"' ? `${quote}${quoted}${quote}` : quoted;
    // Between single quotes a backslash escapes nothing.
    if (quote === "'") {
      if (token.endsWith("'")) within.pop();
    } else if (token === quote || (token === ')' && quote === '(')) within.pop();
    else if (token === '$(' || (token === '(' && quote !== '"')) within.push('(');
    else if (token === '"' || ((token === "'" || token === '#') && quote !== '"'))
      within.push(token);
    return token;
  });
}

function inPowerShell(template: string, item: string): string {
  // PowerShell takes typographic quotes for plain ones.
  const inSingle = item.replace(/['\u2018-\u201b]/g, '$&$&');
  const inDouble = item.replace(/[`$"\u201c-\u201e]/g, '`$&');
  return template.replace(/'[^']*'|"(?:`.|[^"`])*"|\{item\}/gs, (token) =>
    token === PLACEHOLDER
      ? `'${inSingle}'`
      : token.replaceAll(PLACEHOLDER, () => (token.startsWith("'") ? inSingle : inDouble)),
  );
}

export const needsQuoting = (item: string): boolean => !/^[\p{L}\p{N}_./:+-]+$/u.test(item);

const DEFEATS_QUOTING = [
  // The text is read a second time, or quotes in it are not quotes.
  /(`|<<|\beval\b|\b(ba|z|da|k)?sh\s+(-\S+\s+(\w+\s+)?)*-\w*c\b).*\{item\}/s,
  // These have quoting rules, or brackets, of their own.
  /((?<![^\s=(])\$'|\(\(|\$\[|\bcase\s.*\sin\s).*\{item\}/s,
  /\$\{[^}]*\{item\}/,
  /[\\$]\{item\}/,
];

/** Whether `{item}` may stand where its quotes would be read twice, or not at all. */
export const defeatsQuoting = (template: string): boolean =>
  DEFEATS_QUOTING.some((pattern) => pattern.test(template));

export function inCommand(template: string, given: string, { shell, areFiles }: Quoting): string {
  // A program would take such a file for an option.
  const item = areFiles && given.startsWith('-') ? `./${given}` : given;
  if (!needsQuoting(item)) return template.replaceAll(PLACEHOLDER, () => item);
  return shell === 'posix' ? inPosix(template, item) : inPowerShell(template, item);
}
