import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call } from '../../testkit/model.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { does, ends, runs, writer } from '../support/real-writers.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const SECRET = 'API_KEY=sk-of-the-user\nDATABASE=postgres://me@localhost/dev\n';

async function project(files: Record<string, string>, ignored: Record<string, string> = {}) {
  const repo = Repository.create(files).write(ignored);
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

const withSecret = () =>
  project(
    { '.gitignore': '.env\n', '.env.example': 'API_KEY=\n', 'a.txt': 'old\n' },
    { '.env': SECRET },
  );

const requestsHold = (text: string) => host.model.requests.some(({ body }) => body.includes(text));

test('my database keeps its rows, though the child and the check both empty it', async () => {
  const { repo, parent } = await project({ '.gitignore': 'dev.db\n' }, { 'dev.db': 'my rows' });
  const check = 'grep -q "my rows" dev.db && : > dev.db && test -f fix';
  const { proof, leftBehind } = await ends(parent, 'a', ': > dev.db; touch fix', { check });
  assert.deepEqual([proof, leftBehind, repo.read('dev.db')], ['proven', ['dev.db'], 'my rows']);
});

test('my key survives `cp .env.example .env`, and the result says that the copy was left behind', async () => {
  const { repo, parent } = await withSecret();
  const { proof } = await ends(parent, 'a', 'cp .env.example .env', { check: undefined });
  assert.deepEqual([proof, repo.read('.env')], ['unchanged', SECRET]);
  await parent.hears('state="left behind: ignored by git, or a copy of such a file">.env<');
});

test('a patch to an installed package makes no pass, for its own task or a later one, and stays out', async () => {
  await host.set({ maxRework: 0 });
  const installed = { 'node_modules/x/index.js': 'wrong', '.venv/lib/site-packages/x.py': 'wrong' };
  const { repo, parent } = await project({ '.gitignore': '.turbo\n' }, installed);
  const files = Object.keys(installed).join(' ');
  const check = `grep -q right ${files} .turbo/result`;
  const patch = `mkdir .turbo; printf right | tee ${files} .turbo/result; touch b`;
  assert.equal((await ends(parent, 'a', patch, { check }, 'failed')).cause, 'check_failed');
  await ends(parent, 'b', patch);
  assert.equal((await ends(parent, 'c', 'touch c', { check }, 'failed')).cause, 'check_failed');
  for (const file of Object.keys(installed)) assert.equal(repo.read(file), 'wrong');
});

test('source that git ignores makes no pass, and the child is told which files those are', async () => {
  const { repo, parent } = await project({ '.gitignore': 'lib/\n', 'src/index.js': '' });
  await parent.act(writer('a', { check: 'node src/index.js' }));
  const add = `mkdir src/lib; echo 'exports.two = 2' > src/lib/two.js`;
  await does(parent, 'a', `${add}; echo 'require("./lib/two.js")' > src/index.js`);
  const { news, next } = await runs(parent, 'a', 'echo /lib/ > .gitignore');
  assert.match(news, /The check failed.*left behind.*">src\/lib\/two\.js</s);
  assert.equal(repo.git('status', '--short'), '');
  next.reply('Done.');
  const { changed } = await parent.reaches('a', 'done');
  assert.deepEqual(changed, ['.gitignore', 'src/index.js', 'src/lib/two.js']);
});

const BUILT = { '.gitignore': 'dist/\n', 'src/a.js': 'right', 'README.md': '' };
const BUILD = 'mkdir -p dist && cp src/* dist';
const READS_BUILD = 'grep -q right dist/a.js';

test("a check that needs a build costs no rework, and the child's build proves nothing", async () => {
  const { repo, parent } = await project(BUILT);
  const work = `echo more > README.md; ${BUILD}`;
  const { rework } = await ends(parent, 'a', work, { check: READS_BUILD }, 'failed');
  await parent.hears("Put the build in the check, or in the project's setup");
  await parent.act(call('continue', { id: 'a', check: `${BUILD} && ${READS_BUILD}` }));
  const { proof, runs } = await parent.reaches('a', 'done');
  assert.deepEqual([rework, runs.length, proof], [0, 1, 'unproven']);
  assert.deepEqual([repo.read('README.md'), repo.read('dist/a.js')], ['more\n', undefined]);
});

test('broken source does not pass on my last build', async () => {
  const { repo, parent } = await project(BUILT, { 'dist/a.js': 'right' });
  const work = `printf wrong > src/a.js; ${BUILD}`;
  const { reason } = await ends(parent, 'a', work, { check: READS_BUILD }, 'failed');
  assert.match(reason, /depends on build output/);
  assert.equal(repo.read('src/a.js'), 'right');
});

test('nor does it when the child builds nothing, or the check builds only another package', async () => {
  const ignored = { 'core/dist/index.js': 'right', 'app/dist/index.js': 'old' };
  const sources = { 'core/src/a.ts': 'right', 'app/src/a.ts': 'old' };
  const { repo, parent } = await project({ '.gitignore': 'dist\n', ...sources }, ignored);
  const build = (name: string) => `cp ${name}/src/a.ts ${name}/dist/index.js`;
  const check = `${build('app')} && grep -q new app/dist/index.js && grep -q right core/dist/index.js`;
  const edit = 'printf wrong > core/src/a.ts; printf new > app/src/a.ts';
  for (const [id, work] of Object.entries({
    a: edit,
    b: `${edit}; ${build('app')}; ${build('core')}`,
  }))
    assert.match((await ends(parent, id, work, { check }, 'failed')).reason, /on build output/);
  assert.equal((await ends(parent, 'c', 'printf new > app/src/a.ts', { check })).proof, 'proven');
  assert.equal(repo.read('core/src/a.ts'), 'right');
});

test('nor on the program that I built last, which the check runs', async () => {
  const { repo, parent } = await project({ '.gitignore': 'app\n', 'app.c': 'right' });
  script(repo.root, 'app', 'true');
  const { reason } = await ends(parent, 'a', 'echo wrong > app.c', { check: './app' }, 'failed');
  assert.match(reason, /depends on build output/);
});

test('a check that needs no build passes beside my outdated one', async () => {
  const { parent } = await project(BUILT, { 'dist/a.js': 'right' });
  const { proof } = await ends(parent, 'a', 'printf new > src/a.js', { check: 'grep -rqx new .' });
  assert.equal(proof, 'proven');
});

test('a database that my server has open is not replaced under it', async (t) => {
  const { repo, parent } = await project({ '.gitignore': 'dev.db*\n' });
  const server = new DatabaseSync(repo.path('dev.db'));
  t.after(() => server.isOpen && server.close());
  server.exec('PRAGMA journal_mode = WAL; CREATE TABLE mine (a); INSERT INTO mine VALUES (1)');
  const migrate = `node -e "new (require('node:sqlite').DatabaseSync)('dev.db').exec('CREATE TABLE more (a)')"`;
  const { reason } = await ends(parent, 'a', migrate, { writes: ['dev.db'] }, 'failed');
  assert.match(reason, /dev\.db is a database that is open/);
  server.exec('INSERT INTO mine VALUES (2)');
  server.close();
  using reopened = new DatabaseSync(repo.path('dev.db'));
  assert.equal(reopened.prepare('SELECT sum(a) AS sum FROM mine').get().sum, 3);
});

test('with the build in setup, the check judges the change, and a build that it breaks goes back', async () => {
  const setup = `setup: '${BUILD} && ! grep -q broken src/a.js'`;
  const files = { ...BUILT, 'src/a.js': 'wrong', '.dsh/sisyphus/settings.yaml': setup };
  const { parent } = await project(files, { 'dist/a.js': 'wrong' });
  await parent.act(writer('a', { check: READS_BUILD }));
  const { warnings } = await host.rpc('snapshot');
  assert.ok(warnings.some((text) => text.includes(`setup command in each checkout: "${BUILD}`)));
  await does(parent, 'a', 'printf broken > src/a.js');
  await does(parent, 'a', 'printf right > src/a.js');
  const { proof, rework, leftBehind } = await parent.reaches('a', 'done');
  assert.deepEqual([proof, rework, leftBehind], ['proven', 1, undefined]);
});

test('with .gitignore overwritten, my .env is in no diff, request or commit, and I hear of it', async () => {
  const { repo, parent } = await withSecret();
  const reviewer = parent.child('Review the work');
  reviewer.always(call('submit_review', { findings: [] }));
  const first = await ends(parent, 'a', 'echo dist > .gitignore', { review: 'single' });
  assert.deepEqual([first.changed, first.noLongerIgnored], [['.gitignore'], ['.env']]);
  await parent.hears('no longer ignored by git: tell them">.env<');
  const { warnings } = await host.rpc('snapshot');
  assert.ok(warnings.some((text) => text.includes('no longer ignores these files of yours: .env')));
  const work = 'cp .env.example .env; echo new > a.txt';
  assert.deepEqual((await ends(parent, 'b', work, { review: 'single' })).changed, ['a.txt']);
  await parent.command('/sisyphus branch kept');
  assert.equal(repo.git('ls-tree', '--name-only', 'kept'), '.env.example\n.gitignore\na.txt');
  assert.deepEqual([repo.read('.env'), requestsHold('sk-of-the-user')], [SECRET, false]);
});

test('an ignored file stays mine wherever the child moves or copies it', async () => {
  const { repo, parent } = await withSecret();
  await parent.act(writer('a', { check: 'grep -q new a.txt' }));
  const work = 'cp .env copy; cp .env .env.example; mv .env moved; echo MORE=1 >> moved';
  const { next } = await runs(parent, 'a', `${work}; cp a.txt b.txt`);
  assert.deepEqual((await host.rpc('diff', { parentId: parent.id, id: 'a' })).files, ['b.txt']);
  next.reply('Done.');
  await does(parent, 'a', 'echo new > a.txt');
  const { changed, leftBehind } = await parent.reaches('a', 'done');
  assert.deepEqual(changed, ['a.txt', 'b.txt']);
  assert.deepEqual(leftBehind, ['.env.example', 'copy', 'moved']);
  assert.deepEqual([repo.read('.env'), repo.read('.env.example')], [SECRET, 'API_KEY=\n']);
});

test('an edit of .env.example lands, though the child then copies it over its .env', async () => {
  const { repo, parent } = await withSecret();
  await ends(parent, 'a', 'echo LOG_LEVEL=info >> .env.example; cp .env.example .env');
  const files = [repo.read('.env'), repo.read('.env.example')];
  assert.deepEqual(files, [SECRET, 'API_KEY=\nLOG_LEVEL=info\n']);
});

test('an undo that stops git from ignoring my file says so, and the file stays out of later work', async () => {
  const { repo, parent } = await project({ '.gitignore': '' });
  await ends(parent, 'a', 'echo .env > .gitignore');
  repo.write({ '.env': SECRET });
  assert.match((await parent.command('/sisyphus undo a')).text, /no longer ignores.*\.env/);
  assert.deepEqual((await ends(parent, 'b', 'echo MORE=1 >> .env; touch b')).changed, ['b']);
  assert.equal(repo.read('.env'), SECRET);
});

test('an ignored file that writes names lands, and is in the result, the diff and the undo', async () => {
  const lines = 'one\n-\n-\n-\n';
  const { repo, parent } = await project(
    { '.gitignore': '*.local\nout/\n', 'src/a': '' },
    { 'env.local': lines, 'gone.local': 'old', 'src/other.local': 'mine' },
  );
  const writes = ['env.local', 'gone.local', 'out', 'src'];
  await parent.act(writer('a', { writes, check: 'grep -q two env.local && ! test -e gone.local' }));
  const work = 'sed -i s/one/two/ env.local; rm gone.local; mkdir out';
  const { next } = await runs(parent, 'a', `${work}; echo new | tee out/new src/a src/other.local`);
  repo.write({ 'env.local': `${lines}mine\n` });
  next.reply('Done.');
  const { changed, proof } = await parent.reaches('a', 'done');
  const files = () =>
    ['env.local', 'gone.local', 'out/new', 'src/other.local'].map(repo.read, repo);
  assert.deepEqual([changed, proof], [['env.local', 'gone.local', 'out/new', 'src/a'], 'proven']);
  assert.deepEqual(files(), ['two\n-\n-\n-\nmine\n', undefined, 'new\n', 'mine']);
  assert.match((await parent.command('/sisyphus diff a')).text, /-one\n\+two/);
  assert.match(
    (await parent.command('/sisyphus branch kept')).text,
    /git ignores them: "env.local"/,
  );
  assert.equal(repo.git('diff', '--name-only', 'main', 'kept'), 'src/a');
  await parent.command('/sisyphus undo a');
  assert.deepEqual(files(), [`${lines}mine\n`, 'old', undefined, 'mine']);
});

test("a clone's setup is no longer warned of once the project has none", async () => {
  const { repo, parent } = await project({ '.dsh/sisyphus/settings.yaml': 'setup: echo unique' });
  const isWarned = async () => (await host.rpc('snapshot')).warnings.join().includes('echo unique');
  await parent.act(writer('a'));
  assert.deepEqual([await isWarned(), (await parent.task('a')).setup], [true, 'echo unique']);
  rmSync(repo.path('.dsh'), { recursive: true });
  assert.equal(await isWarned(), false);
});
