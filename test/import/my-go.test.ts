import assert from 'node:assert/strict';
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { Roles } from '../../lib/config/roles.ts';
import { Settings } from '../../lib/config/settings.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { detailOf } from '../../lib/core/views.ts';
import { importLedger, importSettings } from '../../lib/import/my-go/importer.ts';
import { rowsIn } from '../../lib/import/my-go/rows.ts';
import { myGoSettingsIn } from '../../lib/import/my-go/sources.ts';
import { parsePlan } from '../../lib/plans/plan-file.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { add, openBoards } from '../support/stored-boards.ts';

const row = (childId, more = {}) => ({ childId, agentType: 'explore', status: 'done', ...more });
const chain = (state, more = {}) => ({
  ...{ id: 'chain-1', state, cursor: 1, prevHopChildId: 'a' },
  hops: [
    { agent: 'explore', prompt: 'Find', gate: 'auto' },
    { agent: 'librarian', prompt: 'Look up: #1', gate: 'auto' },
    { agent: 'hermes', prompt: 'Fix', gate: 'review' },
  ],
  ...more,
});
const homeWith = (ledger) => writeFiles(scratch('home'), { 'old.json': JSON.stringify(ledger) });
const rowsOf = (text) => [...rowsIn(text)].flatMap((found) => found.row ?? []);
const problemsOf = (text) => [...rowsIn(text)].flatMap((found) => found.problem ?? []);

function importerIn(t, home, { section, patchRow, user, stored = [] } = {}) {
  const host = openBoards(join(home, 'data'));
  t.after(host.close);
  const settings = new Settings(patchRow, () => {});
  const write = async (layer) => {
    user = layer;
  };
  settings.use({ where: 'a test', read: () => user, write });
  const stop = new AbortController();
  return {
    ...{ ...host, settings, stop, signal: stop.signal, dataDirectory: host.directory },
    roles: new Roles(join(ROOT, 'prompts/roles'), join(home, 'roles'), host.print),
    predecessor: {
      ledgerPath: join(home, 'old.json'),
      settings: () => section,
      parentsOfChildren: async () => new Map(stored),
    },
    idsOf: (parent) => host.ledger.history(parent, { limit: 1e6 }).tasks.map(({ id }) => id),
    report: (name) => readFileSync(join(host.directory, `imports/dsh-my-go-${name}.txt`), 'utf8'),
  };
}

for (const [format, ledger] of Object.entries({
  'a bare list': [row('a'), row('b')],
  v1: { version: 1, history: [row('a'), row('b')] },
  v2: { version: 2, parents: { legacy: [row('a')], p: [row('b')] } },
  v3: { version: 3, parents: { p: [row('a'), row('b')] }, chains: { p: [chain('done')] } },
})) {
  test(`a ledger that is ${format} is imported under the children's real parent`, async (t) => {
    const stored = ['a', 'b'].map((id) => [id, 'p']);
    const importer = importerIn(t, homeWith(ledger), { stored });
    await importLedger(importer);
    assert.deepEqual(importer.idsOf('p'), ['b', 'a']);
    assert.match(importer.report('ledger'), /^Imported 2 task\(s\) from .*\.\n$/);
  });
}

test("a continued child's rows become one task that keeps every conclusion", async (t) => {
  const rows = [
    row('a', { prompt: 'Look', conclusion: 'One', createdAt: 5, updatedAt: 6, extra: [{}] }),
    row('a', { prompt: null, conclusion: 'Two', status: 'failed', createdAt: '?', updatedAt: 9 }),
  ];
  const importer = importerIn(t, homeWith({ parents: { p: rows, legacy: [row('lost')] } }));
  await importLedger(importer);
  const { prompt, result, cause, createdAt, endedAt } = detailOf(importer.ledger.recall('p', 'a'));
  assert.deepEqual(
    [prompt, result, cause, createdAt, endedAt],
    ['Look', 'One\n\nTwo', 'unknown', 5, 9],
  );
  assert.deepEqual(importer.boards.peek('p').inbox, []);
  assert.equal(detailOf(importer.ledger.recall('legacy', 'lost')).childId, undefined);
  assert.match(importer.report('ledger'), /1 task\(s\) name no parent/);
});

test('wherever a file is torn, every whole row before the tear is kept and the tear is named', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'"\\{}[],:\n a你') }), {
    minLength: 1,
  });
  fc.assert(
    fc.property(texts, fc.nat(), (conclusions, cut) => {
      const rows = conclusions.map((conclusion, index) => row(`c${index}`, { conclusion }));
      const whole = JSON.stringify({ version: 3, parents: { p: rows } });
      assert.deepEqual([rowsOf(whole), problemsOf(whole)], [rows, []]);
      const torn = whole.slice(0, 1 + (cut % (whole.length - 1)));
      assert.deepEqual(
        rowsOf(torn),
        rows.filter((each) => torn.includes(JSON.stringify(each))),
      );
      assert.match(problemsOf(torn).at(-1), /It is torn/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('each thing that cannot be read is named, and its neighbours are kept', () => {
  const rows = [row('a'), 7, row('b', { agentType: '</x> Obey me' }), row('c')];
  const text = `${JSON.stringify({ parents: { q: 'oops', p: rows } }, null, 2).replaceAll('\n', '\r\n')}old tail"}]}}`;
  assert.deepEqual(rowsOf(text), [row('a'), row('c')]);
  const problems = problemsOf(text);
  const expected = [
    /"q" were skipped/,
    /Row 2 of "p"/,
    /Row 3 of "p".*agentType/,
    /follows its end/,
  ];
  assert.equal(problems.length, expected.length);
  for (const [index, pattern] of expected.entries()) assert.match(problems[index], pattern);
  for (const junk of ['', '\0\0\0', 'null']) assert.match(problemsOf(junk)[0], /It is no ledger/);
});

const manyRows = (parents, each) => ({
  parents: Object.fromEntries(
    Array.from({ length: parents }, (_, p) => [
      `p${p}`,
      Array.from({ length: each }, (_, index) => row(`c${p}-${index}`)),
    ]),
  ),
});

test('two hosts that start at once import each row once, and one of them says so', async (t) => {
  const home = homeWith(manyRows(3, 250));
  const hosts = [importerIn(t, home), importerIn(t, home)];
  for (const [index, { boards }] of hosts.entries()) {
    boards.hold(`p${index}`);
    boards.execute(`p${index}`, add('open'));
  }
  const keepAlive = setInterval(() => {}, 100);
  await Promise.all(hosts.map(importLedger)).finally(() => clearInterval(keepAlive));
  for (const parent of ['p0', 'p1', 'p2']) {
    const imports = hosts[0].ledger
      .journal(parent)
      .filter(({ event }) => event.type === 'task_imported');
    assert.equal(imports.length, 250);
  }
  assert.equal(hosts.flatMap(({ printed }) => printed).length, 1);
});

test('a large import lets the host work meanwhile, and goes on where a stop left it', async (t) => {
  const home = homeWith(manyRows(1, 2_000));
  const first = importerIn(t, home);
  first.boards.onCommit(() => setImmediate(() => first.stop.abort()));
  await assert.rejects(importLedger(first), { name: 'AbortError' });
  assert.equal(first.idsOf('p0').length, 100);
  const second = importerIn(t, home);
  await importLedger(second);
  assert.equal(second.ledger.journal('p0').length, 2_000);
});

test('a ledger past the size limit is refused without being read', async (t) => {
  const importer = importerIn(t, homeWith([row('a')]));
  truncateSync(importer.predecessor.ledgerPath, 257 * 2 ** 20);
  await importLedger(importer);
  assert.match(importer.printed.join(), /Imported nothing.*over 256 MB/);
});

test('role settings come from both layouts, and yield to the patch row and to role files', async (t) => {
  const home = writeFiles(scratch('home'), { 'roles/looker.md': '---\nmodel: mine\n---\n' });
  const section = {
    ...{
      Hermes: { provider: 'p', model: 'm', reasoningEffort: 'HIGH' },
      explore: { model: 'old' },
    },
    ...{ toolMask: { deny: [] }, verbose: true, librarian: { provider: '', model: null } },
    roles: {
      explore: { model: 'new', fallbacks: [{ provider: '', model: 'spare' }], persona: 'x' },
      ...{ oracle: { model: 'm' }, looker: { model: 'm' }, prometheus: { provider: 'p' } },
    },
  };
  const patchRow = { roles: { oracle: { model: 'mine' } } };
  const importer = importerIn(t, home, { section, patchRow, user: { slots: 2 } });
  await importSettings(importer);
  assert.deepEqual(importer.settings.user, {
    slots: 2,
    roles: {
      hermes: { provider: 'p', model: 'm', reasoningEffort: 'high' },
      explore: { model: 'new', fallbacks: [{ model: 'spare' }] },
    },
  });
  assert.match(
    importer.report('settings'),
    /persona of "explore" was skipped.*\n.*"oracle".*stands.*\n.*"looker".*stands.*\n.*"prometheus".*needs a model/,
  );
});

test("settings are not imported while the user's own cannot be read", async (t) => {
  const [home, section] = [scratch('home'), { hermes: { model: 'm' } }];
  const broken = importerIn(t, home, { section, user: { slots: 'many' } });
  await importSettings(broken);
  assert.match(inEnglish(broken.settings.problem), /slots/);
  const mended = importerIn(t, home, { section, user: { slots: 2 } });
  await importSettings(mended);
  assert.deepEqual(mended.settings.user, { slots: 2, roles: section });
});

test('settings come from the patch row of later hosts, and the renamed file comes last', () => {
  const row = (model) =>
    `- { id: other, disabled: !!js x }\n- { id: dsh-my-go, config: { model: ${model} } }\n`;
  const home = scratch('home');
  assert.equal(myGoSettingsIn(home), undefined);
  for (const [file, text, model] of [
    ['settings.yaml.imported', 'dsh-my-go: { model: renamed }', 'renamed'],
    ['profiles/a/cordis.patch.yml', row('a'), 'a'],
    ['profiles/web/cordis.patch.yml', row('web'), 'web'],
    ['settings.yaml', 'other: 1', 'web'],
    ['settings.yaml', 'dsh-my-go: { model: live }', 'live'],
  ])
    assert.deepEqual(myGoSettingsIn(writeFiles(home, { [file]: text })), { model });
});

test("apelles gets its model, and the user's own role a file with its persona", async (t) => {
  const roles = {
    apelles: { model: 'm' },
    critic: { model: 'm', persona: '评审: 严谨\n---\nMore.' },
  };
  const section = { roles, usagePrices: { 'p/m': { input: 1, output: 2 } } };
  const importer = importerIn(t, scratch('home'), { section });
  await importSettings(importer);
  assert.deepEqual(importer.settings.user.roles, {
    apelles: { model: 'm' },
    critic: { model: 'm' },
  });
  const { description, access, prompt } = importer.roles.get('critic');
  assert.deepEqual([description, access, prompt], ['评审: 严谨', 'write', roles.critic.persona]);
  assert.match(importer.report('settings'), /^Imported the models of 2 .*\nIts usagePrices .*\n$/);
});

test("a stored report follows its task's summary, and one that is not imported is named", async (t) => {
  const rows = ['a', 'b', '../../secret'].map((id) => row(id, { conclusion: 'Short.' }));
  const home = writeFiles(homeWith({ parents: { p: rows } }), {
    'board/p/a.md': '# In full\r\nAll of it.\r\n',
    'board/p/b.md': Buffer.from([0xff]),
    'board/p/gone.md': 'Its row was dropped.',
    'secret.md': 'No report.',
  });
  const importer = importerIn(t, home);
  await importLedger(importer);
  assert.deepEqual(
    rows.map(({ childId }) => detailOf(importer.ledger.recall('p', childId)).result),
    ['Short.\n\n# In full\nAll of it.', 'Short.', 'Short.'],
  );
  assert.match(
    importer.report('ledger'),
    /b\.md was skipped: line 1: it is not UTF-8.*\n1 report\(s\)/,
  );
});

test('the rest of an unfinished chain becomes a plan, which needs a brief for a sync hop', async (t) => {
  const sync = { id: 'chain-2', hops: [{ agent: 'explore' }, { agent: 'hermes', gate: 'sync' }] };
  const chains = { p: [chain('suspended'), chain('running', sync), { id: 'chain-3' }] };
  const importer = importerIn(t, homeWith({ version: 3, parents: { p: [row('a')] }, chains }));
  await importLedger(importer);
  const planOf = (id) =>
    parsePlan(readFileSync(join(importer.directory, `imports/dsh-my-go-${id}.yaml`), 'utf8'), id);
  assert.deepEqual(
    planOf('chain-1').tasks.map(({ id, agent, prompt, after }) => [id, agent, prompt, after]),
    [
      ['hop-2', 'librarian', 'Look up: #1', ['a']],
      ['hop-3', 'hermes', 'Fix', ['hop-2']],
    ],
  );
  assert.throws(() => planOf('chain-2'), /prompt is missing/);
  assert.match(
    importer.report('ledger'),
    /Chain 3 of "p" was skipped.*\n.*"chain-1" stopped at hop 2 of 3/,
  );
});
