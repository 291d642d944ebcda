/** Splits a PowerShell script into its commands' words, as far as a guard against accidents needs. */

const HERE_STRING = String.raw`@(?<fence>['"])\s*?\n(?<here>.*?)\n\k<fence>@`;
const COMMENT = String.raw`<#.*?#>|(?<![^\s;|&(){}'"])#[^\n]*`;
const TOKEN = new RegExp(
  [
    HERE_STRING,
    // A list, as in `@('a', 'b')`, gives a program one argument for each of its members.
    `(?<gap>${COMMENT}|\`\\n|[^\\S\\n]|,|@\\((?='|"))`,
    "'(?<single>(?:''|[^'])*)'",
    '"(?<double>(?:`.|""|[^"`])*)"',
    '`(?<escaped>.)',
    // The right side of an assignment is a command too.
    String.raw`(?<end>[\n;|&(){}]|\$[\w:.]+ *\+?=|(?<=\(\s*)\$\w+ +in\b)`,
    '.',
  ].join('|'),
  'gs',
);

/** The scripts that run within a string between double quotes. */
const scriptsIn = (text: string): string[] =>
  [...text.matchAll(/(?<!`)\$\(([^)]*)/g)].map(([, script = '']) => script);

export function powerShellCommands(script: string): string[][] {
  const plain = script
    .replaceAll('\r\n', '\n')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"');
  const commands: string[][] = [[]];
  const inner: string[] = [];
  let isInWord = false;
  for (const { 0: token, groups = {} } of plain.matchAll(TOKEN)) {
    const { fence, here, gap, single, double, escaped, end } = groups;
    inner.push(...scriptsIn((fence === '"' ? here : double) ?? ''));
    const isText = !(gap ?? end);
    const words = commands.at(-1) ?? [];
    const text = here ?? single ?? double?.replace(/`(.)/gs, '$1') ?? escaped ?? token;
    if (end) commands.push([]);
    else if (isText) words.push((isInWord ? words.pop() : '') + text);
    isInWord = isText;
  }
  return [...commands, ...inner.flatMap(powerShellCommands)];
}
