import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { openShadow } from '../../lib/git/snapshots/shadow.ts';
import { exportTree } from '../../lib/git/trees.ts';
import { drawUpAgenda } from '../../lib/review/deep/agenda.ts';
import { loadBuiltIns } from '../../lib/review/deep/definitions.ts';
import { gather } from '../../lib/review/deep/material.ts';
import { pinRequest } from '../../lib/review/deep/pin.ts';
import { tagChanges } from '../../lib/review/deep/tags.ts';
import { allowsShell } from '../../lib/review/deep/trust.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { fakeGh, Repository, reviewerFile } from '../../testkit/repository.ts';

const builtIns = loadBuiltIns(join(ROOT, 'prompts'));
const home = scratch('snapshots');
const RULES = 'docs/rules/review';

async function convened(repo: Repository, request: object = {}) {
  const shadow = await openShadow(home, repo.root);
  const target = await pinRequest(shadow, request);
  const subject = { target, tags: [], requirements: 'Do it', ...request };
  const material = await gather(shadow, subject, builtIns);
  const { agenda, assignments } = drawUpAgenda(material, false);
  const names = assignments.map(({ name }) => name).filter((name) => name !== 'requirements');
  return { ...material, ...agenda, assignments, names, shadow };
}

test("the diff starts at the merge base, and the rules come from the base's tip", async () => {
  const repo = Repository.create({ 'a.js': '1\n' });
  repo.branch('topic').commit({ 'a.js': '2\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit({ 'later.js': '1\n', [`${RULES}/late.md`]: reviewerFile('late') });
  const { changes, names } = await convened(repo, { head: 'topic' });
  assert.deepEqual([changes.length, changes[0].path], [1, 'a.js']);
  assert.deepEqual(names, ['correctness', 'tests', 'late']);
});

test('a ref is only ever a name', async () => {
  const repo = Repository.create({ 'a.js': '1\n' }).write({ 'a.js': '2\n' });
  for (const base of ['--all', '$(echo main)', 'main..main', '^main', 'main:a.js', '@{u}', 'a\0'])
    await assert.rejects(convened(repo, { base }), /base is .*, which names no commit/);
  await assert.rejects(convened(repo, { pr: '--web' }), /number or URL/);
  await assert.rejects(convened(repo, { pr: '1', base: 'main' }), /either pr, or base/);
  await assert.rejects(convened(Repository.create()), /no commit to compare/);
  repo.git('checkout', '--quiet', '--orphan', 'other');
  repo.commit();
  await assert.rejects(convened(repo), /share no history/);
  repo.git('branch', '-m', 'main', 'unusual');
  await assert.rejects(convened(repo), /No default branch/);
});

test("a pull request is fetched without touching the user's refs, and gh's faults are named", async (t) => {
  const [bin, path] = [scratch('bin'), process.env.PATH];
  t.after(() => Object.assign(process.env, { PATH: path }));
  const upstream = Repository.create({ 'a.js': '1\n' });
  const repo = Repository.clone(upstream.root);
  const refs = repo.git('for-each-ref');
  const head = upstream.branch('topic').commit({ 'a.js': '2\n' });
  process.env.PATH = [bin, path].join(delimiter);
  fakeGh(bin, upstream.pullRequest(3));
  assert.equal((await convened(repo, { pr: '3' })).target.head, head);
  assert.equal(repo.git('for-each-ref'), refs);
  fakeGh(bin, upstream.pullRequest(3, { headRefOid: 'abc' }));
  await assert.rejects(convened(repo, { pr: '3' }), /changed while it was being fetched/);
  const shadow = await openShadow(home, repo.root);
  process.env.PATH = scratch('empty');
  await assert.rejects(pinRequest(shadow, { pr: '3' }), /gh, which is not on the PATH/);
});

test('each kind of change gets its reviewers', async () => {
  const cases = [
    [{ 'src/new.js': 'let author;\n' }, ['correctness', 'tests']],
    [{ 'api.proto': 'message A {}\n' }, ['correctness', 'tests']],
    [{ 'README.md': 'Your password\n' }, ['docs']],
    [{ 'skills/x/SKILL.md': 'x\n' }, ['agent-config']],
    [{ '.claude/hooks/stop.py': 'x\n' }, ['agent-config', 'correctness', 'tests']],
    [{ 'package.json': '{}\n' }, ['correctness', 'security']],
    [{ 'a.js': 'cacheOf(apiKey)\n' }, ['correctness', 'performance', 'security', 'tests']],
  ];
  for (const [files, names] of cases)
    assert.deepEqual((await convened(Repository.create({}).write(files))).names, names);
  const repo = Repository.create({ 'old.js': 'moves\n' }).write({ 'new/x.png': Buffer.of(0, 1) });
  repo.git('mv', 'old.js', 'new/');
  const moved = await convened(repo, { tags: ['docs', 'nobody'] });
  assert.deepEqual(moved.names, ['architecture', 'correctness', 'docs', 'tests']);
  assert.match(moved.shares[0].text, /rename from old\.js/);
  assert.match(moved.coverage.join(' '), /not read: new\/x\.png\. .*no reviewer has: nobody/);
});

test('source code that passes for binary is a gap, and an image is not', async () => {
  const repo = Repository.create({}).write({ 'a.js': 'run() // \0', 'b.png': Buffer.of(0) });
  assert.deepEqual(
    (await convened(repo)).gaps.map(({ location }) => location),
    ['a.js'],
  );
});

test('a submodule is named as not read', async () => {
  const repo = Repository.create({ 'a.js': '1\n' });
  const inner = Repository.create({ 'b.js': '1\n' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor/käse');
  repo.commit();
  repo.write({ 'vendor/käse/b.js': '2\n' });
  await assert.rejects(convened(repo), /nothing to review.*submodule's edits/);
  const { coverage } = await convened(repo.write({ 'a.js': '2\n' }));
  assert.match(coverage.join(' '), /Submodules, so not read.*: vendor\/käse\./);
});

test('an untracked repository is named as not read, in a review of the work tree', async () => {
  const repo = Repository.create({ 'a.js': '1\n' });
  repo.branch('topic').commit({ 'a.js': '2\n' });
  repo.git('init', '--quiet', 'tools/käse');
  repo.write({ 'tools/käse/b.js': '1\n' });
  const { coverage } = await convened(repo);
  assert.match(coverage.join(' '), /Untracked repositories, so not read: tools\/käse\/\./);
  assert.doesNotMatch((await convened(repo, { head: 'topic' })).coverage.join(' '), /käse/);
});

test('a long diff is shared out, and what finds no room is a gap', async () => {
  const long = (count: number) => 'a line of twenty one\n'.repeat(count);
  const repo = Repository.create({}).write({ 'a.js': long(6_000), 'yarn.lock': long(30_000) });
  const shared = await convened(repo);
  assert.deepEqual([shared.shares.length, shared.gaps], [2, []]);
  assert.ok(shared.names.includes('correctness.2'));
  assert.match(shared.coverage.join(' '), /not shown: yarn\.lock/);
  const { gaps } = await convened(repo.write({ 'a.js': long(30_000), 'z.js': 'small\n' }));
  assert.match(gaps[0].location, /^a\.js/);
  assert.doesNotMatch(gaps[0].location, /z\.js/);
});

test('the nearer reviewer wins for its own folder', async () => {
  const repo = Repository.create({
    [`${RULES}/style.md`]: reviewerFile('style', {}, 'Far.'),
    [`pay/${RULES}/style.md`]: reviewerFile('style', {}, 'Near.'),
    [`other/${RULES}/broken.md`]: 'not a reviewer',
  });
  const bodies = async () => {
    const { rules, gaps, names } = await convened(repo);
    assert.deepEqual([gaps, new Set(names).size], [[], names.length]);
    return rules.reviewers.map(({ body }) => body).sort();
  };
  repo.write({ 'pay/a.js': '1\n' });
  assert.deepEqual(await bodies(), ['Near.']);
  repo.write({ 'payroll/a.js': '1\n' });
  assert.deepEqual(await bodies(), ['Far.', 'Near.']);
});

test("an extension's trigger runs the reviewer that it extends, however its file was saved", async () => {
  const fields = {
    extends: 'Docs',
    trigger: 'tag:pay',
    tools: 'Read, Bash',
    reasoning: 'flagship',
  };
  const file = `\uFEFF${reviewerFile('pay', { ...fields, effort: 'high' }, '金额用分。')}`;
  const repo = Repository.create({ [`${RULES}/pay.md`]: file.replaceAll('\n', '\r\n') });
  repo.write({ 'a.js': '1\n' });
  assert.deepEqual((await convened(repo)).names, ['correctness', 'tests']);
  const { assignments } = await convened(repo, { tags: ['pay'] });
  const { instructions, tools, tier, effort } = assignments.find((a) => a.name === 'docs').setup;
  assert.match(instructions, /documentation.*金额用分。<\/brief>$/s);
  assert.deepEqual([tools, tier, effort], [['read', 'grep', 'glob'], 'flagship', 'high']);
});

test('an invalid reviewer is a gap that names the field', async () => {
  const faults = [
    { name: 'other' },
    { best_for: '""' },
    { value: undefined },
    { extends: 'nobody' },
    { trigger: 'sometimes' },
    { reasoning: 'deep' },
    { tools: '[Grep]' },
    { tools: '[Read, Write]' },
    { effort: 'hihg' },
    { colour: 'red' },
  ];
  const files = faults.map((fault, n) => [`${RULES}/r${n}.md`, reviewerFile(`r${n}`, fault)]);
  const repo = Repository.create(Object.fromEntries(files)).write({ 'a.js': '1\n' });
  const { gaps, names } = await convened(repo);
  assert.deepEqual(names, ['correctness', 'tests']);
  for (const [n, fault] of faults.entries())
    assert.match(gaps[n].issue, new RegExp(`line \\d+: (unknown key ")?${Object.keys(fault)}`));
});

test('a reviewer saved as .md.txt is a gap, and a hidden file is no reviewer', async () => {
  const repo = Repository.create({
    [`${RULES}/lost.md.txt`]: reviewerFile('lost'),
    [`${RULES}/kept.md`]: reviewerFile('kept'),
    [`${RULES}/kept.md.txt`]: 'An old copy',
    [`${RULES}/._kept.md`]: '\0',
  }).write({ 'a.js': '1\n' });
  const { gaps, names } = await convened(repo);
  assert.deepEqual(names, ['correctness', 'tests', 'kept']);
  const issues = gaps.map(({ issue }) => issue).filter((issue) => issue.includes('did not run'));
  assert.deepEqual(issues, [
    'This project reviewer did not run: rename it to lost.md. Correct that on the base branch.',
  ]);
});

test('the copy holds every file as committed, and no link that leads out', async () => {
  const repo = Repository.create({ 'a.js': '1\n' }).branch('topic');
  symlinkSync('../outside', repo.path('link'));
  repo.commit({ '.gitattributes': '* export-ignore filter=x\n' });
  const hasRun = repo.tripwire();
  const { shadow, target } = await convened(repo, { head: 'topic' });
  const folder = scratch('copy');
  await exportTree(shadow, target.range[1], folder);
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  assert.deepEqual([read('a.js'), read('link'), hasRun()], ['1\n', '../outside', false]);
});

test('trust covers a listed folder and what is below it, and nothing else', () => {
  const root = scratch('trust');
  assert.equal(allowsShell([`${root}/`], join(root, 'below'), {}), true);
  assert.equal(allowsShell([root, '.'], `${root}-other`, {}), false);
});

test('the default branch is found without a remote, from a detached head and in a shallow clone', async () => {
  const pathsIn = async (repo) => (await convened(repo)).changes.map(({ path }) => path);
  for (const name of ['master', 'trunk', 'develop']) {
    const upstream = Repository.create({ 'a.js': '1\n' }, `--initial-branch=${name}`);
    upstream.commit({ 'b.js': '1\n' });
    const clone = Repository.clone(`file://${upstream.root}`, '--depth=1');
    assert.deepEqual(await pathsIn(upstream.write({ 'c.js': '1\n' })), ['c.js']);
    for (const repo of [upstream, clone]) {
      repo.git('checkout', '--quiet', '--detach');
      repo.commit({ 'c.js': '1\n' });
      assert.deepEqual(await pathsIn(repo), ['c.js']);
    }
  }
});

test('a huge data file is named, and the rest is still reviewed', async () => {
  const repo = Repository.create({}).write({ 'a.js': '1\n' });
  repo.write({ 'dump.log': Buffer.alloc(65 * 1024 * 1024, `${'x'.repeat(99)}\n`) });
  const { shares, coverage } = await convened(repo);
  assert.match(shares[0].text, /b\/a\.js/);
  assert.match(coverage.join(' '), /over 16 MB, so not read: dump\.log/);
});

test('other work goes on while a diff is tagged', async () => {
  const order = [];
  setImmediate(() => order.push('other work'));
  await tagChanges([{ path: 'a.js', status: 'added', isBinary: false, patch: '+1\n' }]);
  assert.deepEqual(order, ['other work']);
});

test('instructions behind a link are given once, and a link that leads nowhere is a gap', async () => {
  const repo = Repository.create({ 'docs/conventions.md': 'Use cents.', 'pay/a.js': '1\n' });
  symlinkSync('docs/conventions.md', repo.path('AGENTS.md'));
  symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  symlinkSync('missing.md', repo.path('pay/AGENTS.md'));
  repo.commit();
  const { rules, gaps } = await convened(repo.write({ 'pay/a.js': '2\n' }));
  assert.deepEqual(rules.instructions, [{ path: 'AGENTS.md', text: 'Use cents.' }]);
  assert.deepEqual(
    gaps.map(({ location }) => location),
    ['pay/AGENTS.md'],
  );
});
