import assert from 'node:assert/strict';
import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { fileStore } from '../../lib/app/settings-store.ts';
import { parseLayer } from '../../lib/config/layers.ts';
import { Settings } from '../../lib/config/settings.ts';
import { readSettingsFile, writeSettingsFile } from '../../lib/config/settings-file.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

const fileOf = (content: string | Uint8Array) =>
  join(writeFiles(scratch('settings'), { 'settings.yaml': content }), 'settings.yaml');

function faultOf(content: string | Uint8Array, section?: string): string {
  const path = fileOf(content);
  try {
    return `accepted as ${JSON.stringify(readSettingsFile(path, section))}`;
  } catch (error) {
    return error.message.replace(`Bad sisyphus settings in ${path}: `, '');
  }
}

function saved(text: string, layer: object): string {
  const path = fileOf(text);
  writeSettingsFile(path, layer);
  return readFileSync(path, 'utf8');
}

test('a slip that YAML would read as something else is refused, with its line', () => {
  for (const [line, fault] of [
    ['budget: { tokens:1000 }', '"tokens:1000" has no value. Write "key: value"'],
    ['budget: { cost 5 }', '"cost 5" has no value'],
    ['budget: { cost：5 }', '"cost：5" has no value'],
    ['budget: { tokens: 500,000 }', '"000" has no value'],
    ['budget: { tokens: 500.000 }', 'tokens is 500.000. Write 500000 or 500'],
    ['prices: { m: { input: 0,2, output: 1 } }', '"2" has no value'],
    ['providerSlots: { openrouter:2 }', '"openrouter:2" has no value'],
    ['budgte:', 'unknown key "budgte". The keys here are'],
    ['budget: { token: }', 'unknown key "budget.token". The keys here are tokens, seconds, cost'],
    ['budget: tokens:1000', 'budget is "tokens:1000" (expected object). Write "key: value"'],
    ['\u00a0\u00a0lessons: true', 'unknown key "[U+00A0][U+00A0]lessons"'],
    ['deniedCommands: [“git push”]', '"“git push”" is in curly quotes'],
    ['deniedCommands: [git\u00a0push]', '"git[U+00A0]push" holds a no-break'],
    ['protected: [a，b]', '"a，b" is one item'],
    ['protected: a.txt, b.txt', '"a.txt, b.txt" is one item. Write a list as [a, b]'],
    ['setup: &./setup.ps1', 'YAML gives a leading & a meaning of its own'],
    ['setup: & ./setup.ps1', 'Anchor cannot be an empty string, in "setup: & ./setup.ps1"'],
    ['lessons：true', 'Implicit map keys need to be followed by map values, in "lessons：true"'],
    ['notify: false', 'notify is false (expected string)'],
    ['Slots: 3', 'Map keys must be unique, in "Slots: 3"'],
    ['setup: \u001b[31mmake', 'it holds the control character "\\u001b"'],
  ]) {
    const expected = `line 2: ${fault}`;
    assert.equal(faultOf(`slots: 2\n${line}\n`).slice(0, expected.length), expected);
  }
});

test('a list that YAML would join into one item is refused, and true single items are not', () => {
  assert.match(
    faultOf('deniedCommands:\n  - git push\n    - npm publish\n'),
    /^line 2: "git push - npm publish" is one item\. Indent every "- "/,
  );
  assert.match(faultOf('protected:\n  -a\n  -b\n'), /^line 2: "-a -b" is one item\. Put a space/);
  const text = 'protected: src/*.{js,ts}\ntests: "a,b"\nchecks: cut -d, a\n  --bytes 1\n';
  assert.deepEqual(readSettingsFile(fileOf(text)), {
    protected: ['src/*.{js,ts}'],
    tests: ['a,b'],
    checks: ['cut -d, a --bytes 1'],
  });
});

test('the patch row, which the host has parsed, is held to the same keys', () => {
  for (const text of [
    'budget: { tokens:1000 }',
    'budget: { tokens: 500,000 }',
    'prices: { m: { input: 0,2, output: 0,4 } }',
    'providerSlots: { openrouter:2 }',
  ])
    assert.throws(() => parseLayer(parse(text), 'the row'), /unknown key|openrouter:2 is null/);
});

test('another encoding is named as the cause', () => {
  const gbk = Buffer.from([...Buffer.from('deniedCommands: [rm '), 0xca, 0xfd, 0xbe, 0xdd, 0x5d]);
  for (const bytes of [
    gbk,
    Buffer.from('deniedCommands: [rm café]', 'latin1'),
    Buffer.from('\uFEFFslots: 2', 'utf16le'),
    Buffer.from('slots: 2', 'utf16le'),
  ])
    assert.match(faultOf(bytes), /^line 1: .*UTF-8/);
  const latin = Buffer.from('slots: 2\r\n\r\nsetup: make café\r\n', 'latin1');
  assert.match(faultOf(latin), /^line 3: it is not UTF-8/);
});

test('the case of keys, blank values, a BOM and CRLF make no difference', () => {
  const text =
    '\uFEFFBudget: { TOKENS: 1000, cost: }\r\nnotify:\r\nroles:\r\n  hermes:\r\n  Oracle: { Model: 4.10 }\r\n';
  assert.deepEqual(readSettingsFile(fileOf(text)), {
    budget: { tokens: 1000 },
    roles: { oracle: { model: '4.10' } },
  });
});

test("in the host's file only our section is judged, by the file's own lines", () => {
  const others = 'other: { a, b: !js x }\n';
  assert.equal(faultOf(others, 'sisyphus'), 'accepted as {}');
  assert.equal(faultOf('', 'sisyphus'), 'accepted as {}');
  assert.match(faultOf(`${others}sisyphus:\n  slots: many\n`, 'sisyphus'), /^line 3: slots is/);
});

test('a save changes only what differs, and keeps every comment', () => {
  const text = `# My settings

# Keep it low.
Slots: 2 # the laptop
maxRework: 1 # was 3
budget: { cost: 5 } # a day
checks:
  - make lint # quick
  - make docs # slow
roles:
  # The dear one
  oracle: { model: big }
`;
  const layer = {
    ...{ slots: 3, budget: { cost: 5, tokens: 9 }, checks: ['make lint', 'make test'] },
    ...{ roles: { oracle: { model: 'big' } }, lessons: false },
  };
  assert.equal(
    saved(text, layer),
    `# My settings

# Keep it low.
Slots: 3 # the laptop
# was 3
budget: { cost: 5, tokens: 9 } # a day
checks:
  # slow
  - make lint # quick
  - make test
roles:
  # The dear one
  oracle: { model: big }
lessons: false
`,
  );
  const restored = saved(saved(text, {}), { slots: 1 });
  assert.deepEqual(restored.match(/#.*/g).sort(), text.match(/#.*/g).sort());
  assert.match(restored, /^slots: 1$/m);
  assert.match(saved('# Later\n', { slots: 1 }), /^# Later\n+slots: 1\n$/);
});

test('a save that would change another value through an anchor is refused', () => {
  const text = 'roles:\n  oracle: &big { model: big }\n  hermes: *big\n';
  const big = { model: 'big' };
  assert.match(saved(text, { roles: { oracle: big, hermes: big }, slots: 1 }), /\*big\nslots: 1/);
  for (const roles of [{ oracle: { model: 'new' }, hermes: big }, { hermes: big }])
    assert.throws(() => saved(text, { roles }), /YAML anchor/);
});

test('a linked file stays a link', { skip: process.platform === 'win32' }, () => {
  const [target, link] = [fileOf('slots: 1\n'), join(scratch('home'), 'settings.yaml')];
  symlinkSync(target, link);
  writeSettingsFile(link, { slots: 2 });
  assert.ok(lstatSync(link).isSymbolicLink());
  assert.equal(readFileSync(target, 'utf8'), 'slots: 2\n');
});

test('a file that was broken since it was last read is not saved over', async () => {
  const [home, file] = [scratch('home'), 'dsh-sisyphus/settings.yaml'];
  const settings = new Settings({}, () => {});
  settings.use(await fileStore(home));
  const text = 'slots: 2\nbudget: { cost: 5\n';
  writeFiles(home, { [file]: text });
  await assert.rejects(settings.save({ maxRework: 1 }), /Not saved\. .*settings\.yaml: line \d/);
  assert.equal(readFileSync(join(home, file), 'utf8'), text);
});

test('settings under a wrong name are refused, and not passed over', async () => {
  const home = writeFiles(scratch('home'), { 'dsh-sisyphus/settings.yaml.txt': 'slots: 1' });
  assert.throws((await fileStore(home)).read, /settings\.yaml\.txt is not read\. Rename it/);
});

test('a save keeps my line endings, my BOM and a check of several lines', () => {
  const text = '\uFEFF# Mine\r\nchecks:\r\n  - |\r\n    cd web\r\n    npm test\r\n';
  assert.equal(saved(text, { checks: ['cd web\nnpm test', 'make'] }), `${text}  - make\r\n`);
});
