import assert from 'node:assert/strict';
import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { canOverlay } from '../../lib/checkout/lend/overlay.ts';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { needs, shell, unlessAll } from '../support/machine.ts';
import { does, ends, runs, writer } from '../support/real-writers.ts';

const skip =
  !(await canOverlay(scratch('lower'), scratch('work'))) && 'no overlay can be mounted here';

const stores = scratch('stores');
const env = {
  CARGO_HOME: join(stores, 'cargo'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  GOCACHE: join(stores, 'go-build'),
  GOMODCACHE: stores,
};

let host: WebHost;

const packagesIn = (folder: string) =>
  Object.fromEntries(
    Array.from({ length: 1_100 }, (_, index) => [`${folder}/p${index % 20}/${index}.js`, 'old']),
  );

async function project(files: Record<string, string> = {}, folder = 'node_modules') {
  const repo = Repository.create({ '.gitignore': 'node_modules\ndata\ntarget\n', ...files });
  if (folder) repo.write(packagesIn(folder));
  return { repo, parent: await host.open({ workspace: repo.root }) };
}

const filesNamed = (name: string): number =>
  readdirSync(join(host.home, 'dsh-sisyphus/checkouts')).filter((each) =>
    shell(
      join(host.home, 'dsh-sisyphus/checkouts'),
      `find '${each}' -name '${name}' -type f || true`,
    ),
  ).length;

const sums = (folder: string): string => shell(folder, 'find . -type f -exec cksum {} + | sort');

/** A command that waits within a check, until the user has done something. */
function pause() {
  const signals = scratch('signals');
  return {
    waits: (name = 'go') => `sh -c 'until [ -e $0 ]; do sleep 0.1; done' ${signals}/${name}`,
    async meanwhile(repo: Repository, command: string, name = 'go') {
      await until('the check', () =>
        shell('/proc', 'cat [0-9]*/cmdline || true').includes(`done\0${signals}/${name}`),
      );
      shell(repo.root, `${command}; touch ${signals}/${name}`);
    },
  };
}

describe('folders that are lent', { skip }, () => {
  before(async () => {
    host = await startWeb({ env });
  });
  afterEach(() => host.reset());
  after(() => host.close());

  test('the child and its check use my packages, and no copy of them is made', async () => {
    const { repo, parent } = await project();
    repo.write({ 'node_modules/.bin/where': `echo ${repo.root}/a`, 'node_modules/.cache/x': '' });
    const uses = 'grep -q old node_modules/p7/7.js && test ! -e node_modules/.cache/x';
    await parent.act(writer('a', { check: `${uses} && test -f a` }));
    const printed = await does(parent, 'a', `${uses} && touch "$(sh node_modules/.bin/where)"`);
    const { proof, changed, leftBehind } = await parent.reaches('a', 'done');
    assert.deepEqual([proof, changed, leftBehind], ['proven', ['a'], undefined], printed);
    assert.equal(filesNamed('7.js'), 0);
  });

  test('what a child or a check does to them reaches neither me nor any verdict', async () => {
    await host.set({ maxRework: 0 });
    const { repo, parent } = await project();
    const mine = sums(repo.path('node_modules'));
    const patch =
      'echo new > node_modules/p1/1.js && rm -r node_modules/p2 node_modules/p3 && mkdir node_modules/p3';
    const check = 'grep -q new node_modules/p1/1.js';
    await parent.act(writer('a', { check }));
    assert.match(
      await does(parent, 'a', `${patch} && touch a && cat node_modules/p1/1.js`),
      /^new/,
    );
    const { cause, leftBehind } = await parent.reaches('a', 'failed');
    assert.deepEqual([cause, leftBehind], ['check_failed', ['node_modules/p1/1.js']]);
    const isWhole =
      'grep -q old node_modules/p1/1.js && cat node_modules/p2/2.js node_modules/p3/3.js';
    for (const id of ['b', 'c', 'd'])
      await ends(parent, id, `${isWhole} && ${patch} && touch ${id}`, {
        check: `${isWhole} && ${patch} && test -f ${id}`,
      });
    assert.equal(sums(repo.path('node_modules')), mine);
  });

  test('a link in place of the folder that takes the writes does not lead them to me', async () => {
    const { repo, parent } = await project({ 'web/a': '' }, 'web/node_modules');
    const other = Repository.create({ 'node_modules/mine': 'mine' });
    await parent.act(writer('a'));
    const { next } = await runs(
      parent,
      'a',
      `mv web was && ln -s ${other.root} web && echo swapped`,
    );
    assert.match(next.results.join(''), /swapped/);
    next.reply(bash('echo x > web/node_modules/mine; rm web; mv was web'));
    await parent.child('Write a').answer('Done.');
    await parent.reaches('a', 'done');
    assert.deepEqual(
      [other.read('node_modules/mine'), repo.read('web/node_modules/mine')],
      ['mine', undefined],
    );
  });

  test('what I change in them counts for the next task', async () => {
    const { repo, parent } = await project();
    await ends(parent, 'a', 'touch a', { check: 'grep -q old node_modules/p1/1.js' });
    repo.write({ 'node_modules/p1/1.js': 'new', 'node_modules/added/index.js': 'new' });
    const check = 'grep -q new node_modules/p1/1.js && test -f node_modules/added/index.js';
    await ends(parent, 'b', 'touch b', { check });
  });

  test("the host's own tools read, search and edit them, also through a link", async () => {
    const { repo, parent } = await project();
    repo.write({ 'node_modules/.pnpm/x@1/node_modules/x/index.js': 'inside\n' });
    symlinkSync('.pnpm/x@1/node_modules/x', repo.path('node_modules/x'));
    await parent.act(writer('a'));
    const child = parent.child('Write a');
    const file_path = 'node_modules/x/index.js';
    await child.answer(call('read', { file_path }));
    const read = await child.answer(
      call('edit', { file_path, old_string: 'inside', new_string: 'edited' }),
    );
    await child.answer(call('grep', { pattern: 'old', path: 'node_modules/p4' }));
    const found = await child.answer(call('glob', { pattern: 'node_modules/p5/*.js' }));
    const listed = await child.answer(bash(`cat ${file_path}`));
    const next = await child.next();
    assert.match(read.results.join(''), /inside/);
    assert.match(found.results.join(''), /p4\/4\.js/);
    assert.match(listed.results.join(''), /p5\/5\.js/);
    assert.match(next.results.join(''), /edited/);
    next.reply('Done.');
    const { leftBehind } = await parent.reaches('a', 'done');
    assert.deepEqual(leftBehind, ['node_modules/.pnpm/x@1/node_modules/x/index.js']);
    assert.equal(repo.read(file_path), 'inside\n');
  });

  const REINSTALL = 'rm -rf node_modules && mkdir node_modules';

  test('a check that removes the whole folder passes, at no cost in rework', async () => {
    const { repo, parent } = await project();
    const { proof, rework } = await ends(parent, 'a', 'touch a', {
      check: `${REINSTALL} && test -f a`,
    });
    assert.deepEqual([proof, rework, repo.read('node_modules/p1/1.js')], ['proven', 0, 'old']);
  });

  test('so does a setup that removes it', async () => {
    const { parent } = await project({ '.dsh/sisyphus/settings.yaml': `setup: ${REINSTALL}\n` });
    await ends(parent, 'a', 'test ! -e node_modules/p1 && touch a', { check: 'test -f a' });
  });

  test('my large data is read without a copy, stays as it is, and lands under no other name', async () => {
    const { repo, parent } = await project({}, '');
    repo.write({ 'data/users.csv': 'name,mail\n'.repeat(10_000) });
    shell(repo.root, 'truncate -s 70M data/model.bin');
    const isWhole = 'test $(wc -c < data/model.bin) -gt 70000000';
    await parent.act(writer('a', { check: `${isWhole} && : > data/users.csv && test -f a` }));
    await does(parent, 'a', `${isWhole} && cp data/users.csv copy.csv && touch a`);
    const { changed, leftBehind } = await parent.reaches('a', 'done');
    assert.deepEqual([changed, leftBehind, filesNamed('model.bin')], [['a'], ['copy.csv'], 0]);
    assert.equal(statSync(repo.path('data/users.csv')).size, 100_000);
    const deletes = { writes: ['data/users.csv'], check: 'test ! -e data/users.csv' };
    assert.equal((await ends(parent, 'b', 'rm data/users.csv', deletes)).proof, 'proven');
  });

  test(
    "Rust reuses the dependencies that I have built, and never my own crate's build",
    needs('cargo', '--version'),
    async () => {
      await host.set({ maxRework: 0 });
      const manifest = (name: string) =>
        `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
      const library = Repository.create({
        'Cargo.toml': manifest('heavy'),
        'build.rs':
          'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n", "2").unwrap() }',
        'src/lib.rs': 'pub const N: u8 = include!(concat!(env!("OUT_DIR"), "/n"));',
      });
      const main = (more: number) => `fn main() { println!("is {}", heavy::N + ${more}) }`;
      const { repo, parent } = await project(
        {
          'Cargo.toml': `${manifest('app')}[dependencies]\nheavy = { git = "file://${library.root}" }\n`,
          'src/main.rs': main(0),
        },
        '',
      );
      shell(repo.root, 'cargo build -q', env);
      repo.commit();
      const mine = sums(repo.path('target')) + sums(env.CARGO_HOME);
      const gives = (value: number) =>
        `cargo run 2>&1 | tee /tmp/log | grep 'is ${value}' && ! grep 'Compiling heavy' /tmp/log`;
      await parent.act(writer('a', { check: gives(3) }));
      const printed = await does(parent, 'a', `echo '${main(1)}' > src/main.rs; cargo run 2>&1`);
      assert.match(printed, /^\s*Compiling app.*is 3/s);
      assert.deepEqual((await parent.reaches('a', 'done')).changed, ['src/main.rs']);
      assert.equal(sums(repo.path('target')) + sums(env.CARGO_HOME), mine);
      // My build is now newer than every file of the spare checkouts, and of other code.
      shell(
        repo.root,
        `cp src/main.rs kept; echo '${main(7)}' > src/main.rs; cargo build -q; mv kept src/main.rs`,
        env,
      );
      const { cause } = await ends(parent, 'b', 'touch b', { check: gives(9) }, 'failed');
      assert.equal(cause, 'check_failed');
    },
  );

  test(
    'a change to a vendored crate is compiled, whatever was built before',
    needs('cargo', '--version'),
    async () => {
      await host.set({ maxRework: 0 });
      const manifest = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\n`;
      const { repo, parent } = await project(
        {
          'Cargo.toml': `${manifest('app')}[dependencies]\nkept = "0.1"\n`,
          '.cargo/config.toml':
            '[source.crates-io]\nreplace-with = "here"\n[source.here]\ndirectory = "vendor"\n',
          'src/lib.rs': '',
          'vendor/kept/Cargo.toml': manifest('kept'),
          'vendor/kept/.cargo-checksum.json': '{"files":{}}',
          'vendor/kept/src/lib.rs': '',
        },
        '',
      );
      const check = 'cargo build --offline';
      shell(repo.root, check, env);
      repo.commit();
      await ends(parent, 'a', 'echo // >> src/lib.rs', { check });
      const { cause } = await ends(
        parent,
        'b',
        'echo broken >> vendor/kept/src/lib.rs',
        { check },
        'failed',
      );
      assert.equal(cause, 'check_failed');
    },
  );

  test("a build's folder leads to the checkout, however large it is", async () => {
    const { repo, parent } = await project({}, '');
    repo.write({ 'data/build.ninja': `${repo.root}/a\n`.repeat(5_000) });
    shell(repo.root, 'truncate -s 70M data/program');
    const { changed } = await ends(parent, 'a', 'touch "$(head -1 data/build.ninja)"', {
      check: 'test -f a',
    });
    assert.deepEqual(changed, ['a']);
  });

  test('a check that fails while I reinstall my packages blames nobody', async () => {
    await host.set({ maxRework: 0 });
    const { repo, parent } = await project();
    const { waits, meanwhile } = pause();
    repo.write({ 'node_modules/p1/half-written': '' });
    const check = `test -f a && if test -e node_modules/p1/half-written; then ${waits()}; false; fi`;
    await parent.act(writer('a', { check }));
    await does(parent, 'a', 'touch a');
    await meanwhile(repo, 'rm node_modules/p1/half-written');
    assert.equal((await parent.reaches('a', 'done')).proof, 'proven');
  });

  test('a check that my install disturbs each time has not run, and costs no rework', async () => {
    const { repo, parent } = await project();
    const { waits, meanwhile } = pause();
    repo.write({ 'node_modules/p1/try': '1' });
    const check = `test -f a && ${waits('$(cat node_modules/p1/try)')} && false`;
    await parent.act(writer('a', { check }));
    await does(parent, 'a', 'touch a');
    for (const count of [1, 2, 3])
      await meanwhile(repo, `sed -i s/${count}/${count + 1}/ node_modules/p1/try`, `${count}`);
    const task = await parent.reaches('a', 'failed');

    assert.match(JSON.stringify(task), /node_modules\/p1 kept changing/);
    assert.equal(parent.child('Write a').requests.length, 2);
  });

  test('a failure without the change proves nothing if I replace my data meanwhile', async () => {
    const { repo, parent } = await project({}, '');
    const { waits, meanwhile } = pause();
    shell(repo.root, 'mkdir data; truncate -s 70M data/half-written');
    // Like `tsc`, it is taken at its first answer.
    const check = `[ -f a ] || [ -e data/whole ] || { ${waits()} && false; }`;
    await parent.act(writer('a', { check }));
    await does(parent, 'a', 'touch a');
    await meanwhile(repo, 'mv data/half-written data/whole');
    assert.equal((await parent.reaches('a', 'done')).proof, 'unproven');
  });

  test('nor does the last repeat of that failure, during my install', {
    skip: unlessAll,
  }, async () => {
    const { repo, parent } = await project();
    const { waits, meanwhile } = pause();
    const failsThrice = `echo >> runs && test $(wc -l < runs) = 3 && ${waits()} && false`;
    const check = `test -f a || test -e node_modules/new || { ${failsThrice}; }`;
    await parent.act(writer('a', { check }));
    await does(parent, 'a', 'touch a');
    await meanwhile(repo, 'mkdir node_modules/new');
    assert.equal((await parent.reaches('a', 'done')).proof, 'unproven');
  });

  test(
    'Go compiles only the project, and leaves my cache as it was',
    needs('go', 'version'),
    async () => {
      const { repo, parent } = await project(
        {
          'go.mod': 'module app\n\ngo 1.21\n',
          'a.go': 'package app\n\nimport "unicode/utf8"\n\nvar A = utf8.RuneLen(1)\n',
        },
        '',
      );
      shell(repo.root, 'go build ./...', env);
      const mine = sums(env.GOCACHE);
      const check = 'go build -v ./... 2>&1 | tee /tmp/log && ! grep utf8 /tmp/log';
      await parent.act(writer('a', { check }));
      assert.match(await does(parent, 'a', `echo 'var B = 1' >> a.go; ${check}`), /^app\s*$/);
      await parent.reaches('a', 'done');
      assert.equal(sums(env.GOCACHE), mine);
    },
  );
});
