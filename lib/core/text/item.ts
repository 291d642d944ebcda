/** Puts an item in the place of `{item}`, so that it stays text. */

export const PLACEHOLDER = '{item}';

export type Shell = 'posix' | 'powershell';

interface Quoting {
  readonly shell: Shell;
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

export const posixWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function inPosix(template: string, item: string): string {
  const quoted = posixWord(item);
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

/** PowerShell takes typographic quotes for plain ones. */
const [SINGLE, DOUBLE] = ["'\u2018-\u201b", '"\u201c-\u201e'];
/** A character that means nothing to PowerShell within a word. */
const PLAIN = `[^\\s${SINGLE}${DOUBLE}\`$(){};|&<>,@#]`;
const POWERSHELL_TOKEN = new RegExp(
  [
    '(?<comment><#.*?#>|(?<![^\\s;|&(){])#[^\\n]*)',
    '`.',
    `(?<single>(?:[${SINGLE}][^${SINGLE}]*[${SINGLE}])+)`,
    `(?<double>(?:[${DOUBLE}](?:\`.|[^${DOUBLE}\`])*[${DOUBLE}])+)`,
    `(?<word>(?:${PLAIN}|\\{item\\})+)`,
  ].join('|'),
  'gs',
);

function inPowerShell(template: string, item: string): string {
  const inSingle = item.replace(/['\u2018-\u201b]/g, '$&$&');
  const inDouble = item.replace(/[`$"\u201c-\u201e]/g, '`$&');
  return template.replace(POWERSHELL_TOKEN, (token, _comment, single, double, word) => {
    if (single || double)
      return token.replaceAll(PLACEHOLDER, () => (single ? inSingle : inDouble));
    if (!word?.includes(PLACEHOLDER)) return token;
    // The whole word is quoted, since `'a b'.js` would ask the text for its property `js`.
    const [parameter = ''] = /^-\w+:(?=\{item\})/.exec(token) ?? [];
    const rest = token.slice(parameter.length).replaceAll(PLACEHOLDER, () => inSingle);
    return `${parameter}'${rest}'`;
  });
}

/** Whether every `{item}` stands in a string or an argument that `inPowerShell` can quote. */
function holdsInPowerShell(template: string): boolean {
  // The text is read a second time, or quotes in it are not quotes.
  const rereads =
    /(@['"]\s*\n|--%|(?<![^\s;|&({])(iex|invoke-expression|start-process|saps|(cmd|pwsh|powershell|wsl)(\.exe)?(?!.*\s-file\s)|(ba|z)?sh\s+-\w*c)\s).*\{item\}|\{item\}.*\|\s*(iex|invoke-expression)\b/is;
  if (rereads.test(template)) return false;
  return [...template.matchAll(POWERSHELL_TOKEN)].every(({ 0: token, index, groups = {} }) => {
    if (!token.includes(PLACEHOLDER) || groups.comment) return true;
    const [before, after] = [template.slice(0, index), template.slice(index + token.length)];
    if (!/(^|[\s(,{=;|&])$/.test(before) || !/^($|[\s),};|&>])/.test(after)) return false;
    // Within `$(…)` quoting starts afresh, and after `$name` the item would go on with the name.
    if (groups.double) return !/(\$\(.*|\$[\w:?]*|\$\{[^}]*|`)\{item\}/s.test(token);
    // A quoted word at the start of a command is only printed, so the check would pass unrun.
    return !groups.word || !/(^|[;|{(=]|&&|(?<!`\r?)\n)\s*$/.test(before);
  });
}

/** PowerShell would split `-a.b` in two, and takes `--` for its own. */
const needsQuoting = (item: string, shell: Shell): boolean =>
  !/^[\p{L}\p{N}_./:+-]+$/u.test(item) || (shell === 'powershell' && item.startsWith('-'));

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

/**
 * On Windows, `npx` and its like are batch files, whose arguments cmd.exe reads once more. Windows
 * PowerShell 5.1 also drops double quotes, and lets a final backslash escape the closing one.
 */
const LOST_ON_WINDOWS = /["&|<>^%\r\n]|(?<=\s.*)\\$/;

/** Why the item would not reach the check's programs as it is. It follows the item's name in a refusal. */
export function quotingProblem(template: string, item: string, shell: Shell): string | undefined {
  if (!template.includes(PLACEHOLDER) || !needsQuoting(item, shell)) return undefined;
  if (shell === 'posix')
    return defeatsQuoting(template)
      ? `needs quotes, which do not hold after backticks, a here-document, eval, sh -c, case or arithmetic, nor within a variable's braces. Move those from the check to a script, and pass it ${PLACEHOLDER}.`
      : undefined;
  const [lost] = LOST_ON_WINDOWS.exec(item) ?? [];
  if (lost)
    return `holds ${JSON.stringify(lost)}, which PowerShell cannot pass safely to every program. Give it a task of its own, or leave ${PLACEHOLDER} out of the check.`;
  return holdsInPowerShell(template)
    ? undefined
    : `needs quotes, which in PowerShell hold only in a string or a plain argument: not joined to a variable, in $(…) within a string, as a command without &, or after a here-string, --%, Invoke-Expression, Start-Process or another shell. Move those from the check to a script, and pass it ${PLACEHOLDER}.`;
}

export function inCommand(template: string, given: string, { shell, areFiles }: Quoting): string {
  // A program would take such a file for an option.
  const item = areFiles && given.startsWith('-') ? `./${given}` : given;
  if (!needsQuoting(item, shell)) return template.replaceAll(PLACEHOLDER, () => item);
  return shell === 'posix' ? inPosix(template, item) : inPowerShell(template, item);
}

/** What git does not allow in a branch's name becomes a dash. */
export const inBranch = (template: string, item: string): string =>
  template.replaceAll(PLACEHOLDER, () =>
    item.replace(/[^\p{L}\p{N}._]+|\.{2,}|\.(?=lock$)/gu, '-').replace(/^[-.]+|[-.]+$/g, ''),
  );
