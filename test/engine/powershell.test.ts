import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { DEFAULTS } from '../../lib/config/layers.ts';
import { inCommand, quotingProblem } from '../../lib/core/text/item.ts';
import { deniedPattern } from '../../lib/engine/policy/denied-commands.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { script } from '../../testkit/repository.ts';
import { PWSH, QUIET, skip } from '../support/powershell.ts';

const POWERSHELL = { shell: 'powershell', areFiles: false } as const;

/** What each script prints. The only `git` and `show` that they find print their arguments. */
function printedBy(scripts: string[], preamble = ''): string[] {
  const bin = scratch('bin');
  script(bin, 'show', `printf '[%s]' "$@"`);
  script(bin, 'git', `printf 'git %s\\n' "$*" >> "${bin}/calls"`);
  writeFiles(bin, {
    'scripts.json': JSON.stringify(scripts),
    'run.ps1': `${preamble}
      $all = foreach ($each in Get-Content -Raw scripts.json | ConvertFrom-Json) {
        $text = try { (& ([scriptblock]::Create($each))) -join '' } catch { "$_" }
        if (Test-Path calls) { Get-Content -Raw calls; Remove-Item calls } else { "$text" }
      }
      ConvertTo-Json @($all | ForEach-Object { "$_" })`,
  });
  const env = { ...process.env, ...QUIET, PATH: [bin, process.env.PATH].join(delimiter) };
  const args = ['-NoProfile', '-NonInteractive', '-File', join(bin, 'run.ps1')];
  return JSON.parse(execFileSync(PWSH, args, { cwd: bin, env, encoding: 'utf8' }));
}

/** Each check, and the arguments that its program must get. */
const CHECKS = {
  'show {item}': '[{item}]',
  'show {item}.test.js src/{item} {item}/a': '[{item}.test.js][src/{item}][{item}/a]',
  'show --file={item} -x': '[--file={item}][-x]',
  'show "a {item}" \'b {item}\'': '[a {item}][b {item}]',
  "show 'it''s {item}' \"`$ {item}\"": "[it's {item}][$ {item}]",
  "# it's about {item}\nshow `\n {item} <# it's #> # {item}": '[{item}]',
  "$x = '{item}'; show $x (Write-Output -InputObject:{item})": '[{item}][{item}]',
  'if ($true) { show “{item}” ‘{item}’ }': '[{item}][{item}]',
};

const PIECES = [..." \t'\\$`;()[]{}*?!#~=,@.:é‘’“”–", '-', 'a', '$(show x)', '$HOME', '{item}'];
const ITEMS = [
  ...['a b', "it's", '-a.b', '-a:b', 'app/(admin)/[id].ts', '@a', 'a,b', '$env:HOME', '1kb'],
  ...fc
    .sample(fc.array(fc.constantFrom(...PIECES), { minLength: 2 }), { seed: 7, numRuns: 40 })
    .map((pieces) => pieces.join('')),
].filter((item) => !quotingProblem('show {item}', item, 'powershell'));

for (const passing of ['Standard', 'Legacy']) {
  test(`PowerShell passes any item on as the same text, in its ${passing} manner`, { skip }, () => {
    const cases = Object.entries(CHECKS).flatMap(([check, shown]) =>
      // Left bare, as it needs no quotes, a cmdlet would take this one for a number.
      ITEMS.filter((item) => item !== '1kb' || !check.includes('Write-')).map((item) => {
        assert.equal(quotingProblem(check, item, 'powershell'), undefined, check);
        return [inCommand(check, item, POWERSHELL), shown.replaceAll('{item}', () => item)];
      }),
    );
    const printed = printedBy(
      cases.map(([command]) => command),
      `$PSNativeCommandArgumentPassing = '${passing}'`,
    );
    const wrong = cases.flatMap((each, n) =>
      printed[n] === each[1] ? [] : [[...each, printed[n]]],
    );
    assert.deepEqual(wrong, []);
  });
}

test('for PowerShell, the whole word that holds an item is quoted', () => {
  assert.equal(
    inCommand('& ./t/{item}.ps1 -Path:{item} "{item}"', "$a b's", POWERSHELL),
    "& './t/$a b''s.ps1' -Path:'$a b''s' \"`$a b's\"",
  );
});

test('a check in which PowerShell would not keep the quotes is refused', () => {
  const unsafe = [
    ...['{item}', 'cd a; ./{item}.ps1', 'a && {item}', 'show $dir/{item}', 'show "$dir{item}"'],
    ...['show "$(cat {item})"', 'show @"\n{item}\n"@', 'show --% {item}', 'cmd /c type {item}'],
    ...['iex "show {item}"', '"show {item}" | iex', 'pwsh -c show {item}', 'bash -c "cat {item}"'],
    ...['Start-Process show {item}', "show 'a'{item}", 'show {item}"a"', 'show @{item}'],
  ];
  const safe = ['& {item}', 'show "$dir/{item}"', 'pwsh -File a.ps1 {item}', 'go vet ./cmd {item}'];
  const refused = (item: string) =>
    [...unsafe, ...safe].filter((check) => quotingProblem(check, item, 'powershell'));
  assert.deepEqual(refused('a b'), unsafe);
  assert.deepEqual(refused('src/a.js'), []);
});

test('an item that cmd.exe would read as a command is refused, if the check holds it', () => {
  for (const item of ['a&b', 'a|b', '%PATH%', 'a"b', 'a^b', 'a>b', 'a\nb', 'a b\\']) {
    assert.match(quotingProblem('npx eslint {item}', item, 'powershell'), /^holds ".+", which/);
    assert.equal(quotingProblem('npm test', item, 'powershell'), undefined);
  }
});

const denied = (text: string) => deniedPattern(text, DEFAULTS.deniedCommands, 'powershell');

const PUSHES = [
  ...['git push', "& 'git' push", '. git push', 'git `\n  push', 'git `\r\n  push', 'g`it push'],
  ...['$out = git push', '$out=git push 2>&1', '$null = (git push)', 'return git push'],
  ...['if ($true) {git push}', '1 | ForEach-Object { git push }', 'try { git push } catch {}'],
  ...['foreach ($line in git push) {}', 'echo "a\\"; git push', 'git -C C:\\repo\\ push'],
  ...['echo "now $(git push)"', "iex 'git push'", 'Invoke-Expression -Command "git push"'],
  ...["<# it's\ntime #> git push", "echo @'\nit's\n'@\ngit push", "git @('push', '-f')"],
  ...['git “push”', 'echo a && git push', "Start-Process git -ArgumentList 'push','-f' -Wait"],
  "pwsh -NoProfile -Command 'git push'",
];
const MENTIONS = [
  ...['echo git push', 'echo a # git push', '<#\ngit push\n#>', "echo @'\ngit push\n'@"],
  ...['echo "a `"; git push"', 'echo "`$(git push)"', "echo '$(git push)'", 'echo a`; git push'],
  ...['git stash push', '$text = "git push"', "echo 'it''s; git push'"],
];

test('a denied command is found in PowerShell, and a mention of one is not', () => {
  const onWindows = [
    ...['Git.EXE push', '& "C:\\Program Files\\Git\\cmd\\git.exe" push', 'C:\\Git\\git.exe push'],
    ...['cmd /c "cd a && git push"', 'powershell -ExecutionPolicy Bypass -c git push'],
  ];
  assert.deepEqual([...PUSHES, ...onWindows, ...MENTIONS].filter(denied), [
    ...PUSHES,
    ...onWindows,
  ]);
  assert.equal(denied('npm.ps1 publish'), 'npm publish');
  assert.equal(denied('git restore .\\'), 'git restore .');
  assert.equal(denied('git branch -d merged'), undefined);
  assert.equal(deniedPattern("Git status; pwsh -c 'GIT push'", ['git push']), 'git push');
});

test('PowerShell itself pushes for just those scripts', { skip }, () => {
  const scripts = [...PUSHES, ...MENTIONS];
  const printed = printedBy(scripts);
  const pushes = (_, n: number) => /^git (-C \S+ )?push.*\n$/.test(printed[n]);
  assert.deepEqual(scripts.filter(pushes), PUSHES);
});

test("a cmdlet's parameters match in any case, and cut short", () => {
  const scripts = ['remove-item a -recurse', 'Remove-Item -Rec a', 'Remove-Item -Force a'];
  const isDenied = (text: string) => deniedPattern(text, ['Remove-Item -Recurse'], 'powershell');
  assert.deepEqual(scripts.filter(isDenied), scripts.slice(0, 2));
});

test('broken PowerShell is neither an error nor a false alarm', () => {
  const unit = fc.constantFrom(...'\'"`\\$(){}<>|&;#@=,\n ', 'iex ', 'cmd /c ', '$(', '@"\n');
  const property = fc.property(fc.string({ unit, size: 'medium' }), (text) => !denied(text));
  fc.assert(property, { seed: 1, numRuns: 500 });
});
