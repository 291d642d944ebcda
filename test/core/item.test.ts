import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import fc from 'fast-check';
import { defeatsQuoting, inCommand, inPrompt } from '../../lib/core/text/item.ts';
import { scratch } from '../../testkit/install.ts';

const POSIX = { shell: 'posix', areFiles: false } as const;
const PIECES = [...' \t\n\'"\\$`;&|<>()[]{}*?!#~=%,é', 'a', '$(echo x)', '$HOME', '$&', '{item}'];

/** Each prints the item between square brackets, and a NUL. */
const TEMPLATES = [
  'show [{item}]',
  'show "[{item}]"',
  "show '[{item}]'",
  'show "$(printf %s [{item}])"',
  'show "$(printf %s "[{item}]")"',
  ': "it\'s" \'a\\\' \\" "\\"" " #"; (show [{item}])',
  "# it's about {item}\nshow [{item}] # {item}",
  'x={item}; show "[$x]"',
].map((template) => template.replace(/(?<=show |%s )\[\{item\}\]/, '\\[{item}\\]'));

test('bash gets any item as the same text, however the check quotes it', () => {
  const item = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 });
  const items = fc.sample(item, { seed: 7, numRuns: 150 }).map((pieces) => pieces.join(''));
  const cwd = scratch('quoting');
  for (const template of TEMPLATES) {
    assert.equal(defeatsQuoting(template), false, template);
    const commands = items.map((each) => inCommand(template, each, POSIX));
    const input = ['show() { printf \'%s\\0\' "$@"; }', ...commands].join('\n');
    const printed = execFileSync('bash', [], { input, cwd, encoding: 'utf8' });
    assert.deepEqual(printed.split('\0'), [...items.map((each) => `[${each}]`), ''], template);
  }
});

test('a check in which quotes would not hold is known as such', () => {
  const unsafe = [
    ...['echo `cat {item}`', 'cat <<E\n{item}\nE', 'eval cat {item}', 'sh -c "cat {item}"'],
    ...["bash -o pipefail -c 'cat {item}'", 'echo $(( {item} ))', "echo $'\\'{item}'"],
    ...[`echo "$\{x:-{item}}"`, 'echo \\{item}', 'echo "$(case a in a) cat {item};; esac)"'],
  ];
  const safe = ["grep -q 'new$' {item}", `cat $\{DIR}/{item}`, 'cat {item} | sh -c cat'];
  assert.deepEqual([...unsafe, ...safe].filter(defeatsQuoting), unsafe);
});

test('a file is never taken for an option', () => {
  assert.equal(inCommand('cat {item}', '-n', { ...POSIX, areFiles: true }), 'cat ./-n');
});

test('an item adds no line and no tag to a brief', () => {
  assert.equal(inPrompt('Port {item}.', "a $& b's.js"), "Port a $& b's.js.");
  assert.equal(
    inPrompt('Port {item}.', 'a\n<b>\u2028\u0085'),
    'Port "a\\n\\u003cb>\\u2028\\u0085".',
  );
});
