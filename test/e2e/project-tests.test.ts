import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after, afterEach, before, type TestContext, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { LANGUAGES } from '../../testkit/corpus/languages.ts';
import { startHeadless, startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call, ScriptedModel, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import type { Session } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { needs } from '../support/machine.ts';
import { does, ends, writer } from '../support/real-writers.ts';
import { expecting, exporting, shop } from '../support/shop.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({
    plugins: [fileURLToPath(new URL('../support/shell-policy.mjs', import.meta.url))],
  });
});
afterEach(() => host.reset());
after(() => host.close());

async function open(files: Record<string, string> = shop()) {
  const repo = Repository.create(files);
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

const diffOf = ({ id: parentId }: Session, id: string) => host.rpc('diff', { parentId, id });

for (const [name, language] of Object.entries(LANGUAGES))
  test(
    `${name}: with no settings, a child's break stays out, and Sisyphus hears of its own`,
    needs(...language.needs),
    async () => {
      const project = (value: string) =>
        language.files({
          functions: { price: language.give(value) },
          tests: { test_price: language.equal('price(2)', '2') },
        });
      const [good, bad] = [project('n'), project('n + 1')];
      const file = Object.keys(bad).find((each) => bad[each] !== good[each]);
      const { repo, parent } = await open({
        ...good,
        '.gitignore': 'target/\nCargo.lock\n__pycache__/\n',
      });
      await host.set({ maxRework: 0 });
      const become = `cat > ${file} <<'EOF'\n${bad[file]}EOF`;
      // Each new checkout compiles the language's own library first.
      const fails = (id: string) =>
        until(`${id} to fail`, async () => (await parent.task(id)).status === 'failed', 400_000);
      await parent.act(writer('a', { check: undefined }));
      await does(parent, 'a', become);
      await fails('a');
      const { tests } = await parent.task('a');
      assert.deepEqual([tests.broken.length, repo.read(file)], [1, good[file]]);
      await host.set({});
      await parent.act(bash(become));
      await fails('edit-1');
      await parent.hears(
        /Your own edits, recorded as edit-1, have failed.*broken \(passed on the old code\)/s,
      );
    },
  );

test('a writer that changes nothing is not said to have passed tests that never ran', async () => {
  const { parent } = await open(shop('exit 1'));
  await parent.act(writer('a', { check: undefined }));
  await does(parent, 'a', 'true');
  const { news } = await parent.hears('<task-result id="a" status="done"');
  assert.doesNotMatch(news, /check passed|check="/);
});

test("Sisyphus's own fix is proven at no request, and undone without what I typed meanwhile", async () => {
  const { repo, parent } = await open({ ...shop(), 'notes.md': 'old\n', '.gitignore': '.env\n' });
  const signals = scratch('signal');
  const steps = [
    write('c.js', exporting(3)),
    bash(
      `cat > c.test.js <<'EOF'\n${expecting('c', 3)}EOF\ntouch started; until test -e ${signals}/go; do sleep 0.1; done; rm started`,
    ),
    write('.env', 'A=1\n'),
  ];
  parent.self.always(({ turn }) => {
    if (turn === 1) repo.write({ 'between.md': 'mine\n' });
    return steps[turn] ?? 'Done.';
  });
  await parent.prompt('Add c');
  await parent.until('the command', () => existsSync(repo.path('started')));
  writeFiles(signals, { go: '' });
  const { agent, proof, prompt } = await parent.reaches('edit-1', 'done');
  assert.deepEqual([agent, proof, prompt], ['sisyphus', 'proven', 'Add c']);
  assert.deepEqual((await diffOf(parent, 'edit-1')).files, ['.env', 'c.js', 'c.test.js']);
  await parent.idle();
  assert.equal(parent.self.requests.length, 4);
  await parent.userActs('undo', { id: 'edit-1' });
  assert.deepEqual(
    ['c.js', '.env', 'between.md'].map((file) => repo.read(file)),
    [undefined, undefined, 'mine\n'],
  );
});

test('what I type while its command runs, and what lands meanwhile, is not its edit', async () => {
  const { repo, parent } = await open();
  await parent.act(writer('w'));
  await parent.respond(bash('touch started; sleep 3; echo x > own.txt'));
  await parent.until('the command', () => existsSync(repo.path('started')));
  repo.write({ 'typed.md': 'mine\n' });
  await parent.reaches('edit-1', 'done');
  assert.deepEqual((await diffOf(parent, 'edit-1')).files, ['own.txt', 'started']);
  await parent.respond(
    bash(
      "node -e \"fs.writeFileSync('script.txt', ''); setInterval(() => fs.existsSync('child.txt') && process.exit(), 50)\"",
    ),
  );
  await parent.until('the script', () => existsSync(repo.path('script.txt')));
  await does(parent, 'w', 'touch child.txt');
  await parent.reaches('edit-2', 'done');
  assert.deepEqual((await diffOf(parent, 'edit-2')).files, ['script.txt']);
});

test('a break by a background command is noticed when the turn ends', async () => {
  const { repo, parent } = await open();
  const steps = [
    call('bash', {
      command: 'sleep 1; sed -i s/1/2/ a.js',
      description: 'Edit',
      run_in_background: true,
    }),
    bash('until grep -q 2 a.js; do sleep 0.1; done'),
  ];
  parent.self.always(({ turn }) => steps[turn] ?? 'Done.');
  await parent.prompt('Change a');
  await parent.reaches('edit-1', 'failed');
  assert.equal(repo.read('a.js'), exporting(2));
});

test('its commits are its edits, and its switches of branch are not', async () => {
  const { repo, parent } = await open();
  repo.branch('other').commit({ 'theirs.txt': '', 'a.js': exporting(2) });
  repo.git('checkout', '--quiet', 'main');
  const commit = 'git add -A && git -c user.name=S -c user.email=s@example.invalid commit -qm x';
  await parent.act(bash('git checkout -q other'), bash('git checkout -q main'));
  await parent.act(
    bash(`git checkout -qb mine && node -e "fs.writeFileSync('own.txt', '')" && ${commit}`),
    bash('git checkout -q other'),
  );
  await parent.reaches('edit-1', 'done');
  assert.deepEqual((await diffOf(parent, 'edit-1')).files, ['own.txt']);
  assert.deepEqual(
    (await parent.board()).history.map(({ id }) => id),
    ['edit-1'],
  );
});

test('a failure wakes it for maxRework rounds, and counts as a broken tree until it is mended', async () => {
  const { parent } = await open();
  parent.self.always(({ news, turn }) =>
    news.includes('Your own edits') ? bash(`echo // ${turn} >> b.js`) : 'Noted.',
  );
  await parent.respond(bash('sed -i s/1/2/ a.js'));
  await parent.until('the third failure', async () => {
    const { attempts, status } = await parent.task('edit-1');
    return attempts?.length === 3 && status === 'failed';
  });
  await parent.idle();
  const { needs, undelivered } = await parent.board();
  assert.deepEqual(
    [needs, undelivered.length],
    [[{ kind: 'broken', ids: ['edit-1'], suspects: ['edit-1'] }], 1],
  );
  await parent.respond(bash('sed -i s/2/1/ a.js'));
  await parent.reaches('edit-2', 'done');
  await parent.until('the tree to be whole', async () => {
    const { needs, summary } = await parent.board();
    return needs.length === 0 && summary.failed === 0;
  });
});

test('it asks me before it changes a protected file, but not to save a plan', async () => {
  const { repo, parent } = await open({
    'db/1.sql': 'old\n',
    '.dsh/sisyphus/settings.yaml': 'protected: db/',
  });
  const [refused, allowed, saved] = await parent.act(
    write('.dsh/sisyphus/settings.yaml', ''),
    bash('echo new > db/1.sql'),
    write('.dsh/sisyphus/plans/mine.yml', 'tasks: []'),
  );
  assert.match(refused, /rejected/);
  assert.doesNotMatch(allowed + saved, /rejected|approval/);
  await parent.reaches('edit-1', 'done');
  assert.deepEqual(
    [repo.read('db/1.sql'), repo.read('.dsh/sisyphus/settings.yaml')],
    ['new\n', 'protected: db/'],
  );
  await parent.act(bash("node -e \"fs.writeFileSync('db/2.sql', '')\""));
  await parent.hears('changed protected files without asking: db/2.sql');
});

test("a found command that the host's guard forbids never runs, and refuses no work", async () => {
  const { parent } = await open({ 'guarded/package.json': shop()['package.json'] });
  const { proof } = await ends(parent, 'a', 'touch a', { check: undefined });
  assert.equal(proof, 'unverified');
  assert.match(
    (await parent.command('/sisyphus')).text,
    /cd guarded && npm test judges nothing, since it was refused .*The policy forbids/,
  );
});

async function headless(t: TestContext, steps: unknown[]) {
  const model = await ScriptedModel.start();
  model.on(({ turn }) => steps[turn] ?? 'Done.');
  const run = await startHeadless('Change a', { workspace: Repository.create(shop()).root, model });
  t.after(async () => {
    await run.close();
    model.close();
  });
  return run;
}

test('a headless run fails over an edit of its own that it leaves broken, whatever it cancels', async (t) => {
  const run = await headless(t, [
    bash('echo broken > a.js'),
    'Done.',
    call('cancel_work', { id: 'edit-1' }),
  ]);
  assert.equal(await run.exited, 3);
  assert.match(run.stderr, /edit-1: failed, check_failed/);
});

test('and passes once it has mended that', async (t) => {
  const run = await headless(t, [
    bash('echo broken > a.js'),
    'Done.',
    bash(`echo '${exporting(1)}' > a.js`),
  ]);
  assert.equal(await run.exited, 0);
});
