import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { environmentOf } from '../../lib/checkout/environment.ts';
import { storeEnvironment } from '../../lib/checkout/packages/index.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { Machine, shell } from '../support/machine.ts';
import { editableVenv, PYTHON, workspaceOf } from '../support/projects.ts';

for (const manager of ['npm', 'pnpm'] as const) {
  test(`the links and commands of a workspace under ${manager} run the checkout's code, in a reused one too`, async () => {
    const [repo, machine] = [workspaceOf(manager), new Machine()];
    const ask = 'node -p "require(\'lib\')"; node_modules/.bin/say';
    for (const word of ['first', 'again']) {
      const copy = await machine.checkOut(repo.root);
      copy.write({ 'packages/lib/index.js': `module.exports = '${word}';\n` });
      assert.equal(copy.run(ask), `${word}\n${word}`);
      assert.equal(copy.run(`grep -rlF '${repo.root}' node_modules || true`), '');
      await machine.giveBack(copy);
    }
    assert.equal(shell(repo.root, ask), 'user\nuser');
  });
}

const ASK = '-c "import plain, mapped; print(plain.WHO, mapped.WHO)"';
const SOURCES = { 'src/plain.py': 'WHO = "user"\n', 'lib/mapped.py': 'WHO = "user"\n' };
const sourcesOf = (who: string) =>
  Object.fromEntries(Object.keys(SOURCES).map((path) => [path, `WHO = "${who}"\n`]));

test(
  "an editable install in .venv imports the checkout's code, in a reused one too",
  PYTHON,
  async () => {
    const [repo, machine] = [Repository.create(SOURCES), new Machine()];
    editableVenv(repo.path('.venv'), repo.root);
    for (const who of ['1st!', '2nd!']) {
      const copy = (await machine.checkOut(repo.root)).write(sourcesOf(who));
      // Without the checkout's environment, as under a check that sets PYTHONPATH itself.
      const commands = `.venv/bin/python ${ASK}; .venv/bin/who; . .venv/bin/activate; python ${ASK}`;
      assert.equal(
        shell(copy.root, commands, { PYTHONDONTWRITEBYTECODE: '' }),
        `${who} ${who}\n${who}\n${who} ${who}`,
      );
      await machine.giveBack(copy);
    }
    assert.equal(shell(repo.root, `.venv/bin/python ${ASK}`), 'user user');
  },
);

test(
  "an editable install outside the project imports the checkout's code, also if made through a link",
  PYTHON,
  async () => {
    const [repo, outside] = [Repository.create(SOURCES), scratch('outside')];
    shell(outside, `ln -s '${repo.root}' alias`);
    const copy = (await new Machine().checkOut(repo.root)).write(sourcesOf('own'));
    for (const [name, project] of Object.entries({
      direct: repo.root,
      linked: join(outside, 'alias'),
    })) {
      editableVenv(join(outside, name), project);
      assert.equal(copy.run(`'${outside}/${name}/bin/python' ${ASK}`), 'own own');
    }
  },
);

test("the user's own sitecustomize still runs, once", PYTHON, async () => {
  const repo = Repository.create({ 'tools/sitecustomize.py': 'print("theirs")\n' });
  const copy = await new Machine().checkOut(repo.root);
  const env = environmentOf(repo.root, copy.root, { PYTHONPATH: repo.path('tools') });
  assert.equal(shell(copy.root, 'python3 -c pass', env), 'theirs');
});

test("each variable that names the user's tree names the checkout, and no secret is passed on", () => {
  const inherited = {
    PATH: '/srv/app/.venv/bin:/srv/app2/bin',
    DATABASE_URL: 'sqlite:////srv/app/dev.db',
    SECRET_KEY_PATH: '/srv/app/key',
    HOME: '/srv',
  };
  assert.deepEqual(environmentOf('/srv/app', '/c/app', inherited), {
    ...storeEnvironment('/c/app'),
    PATH: '/c/app/.git/pip/bin:/c/app/.venv/bin:/srv/app2/bin',
    DATABASE_URL: 'sqlite:////c/app/dev.db',
    SISYPHUS_TREE: '/srv/app',
    SISYPHUS_CHECKOUT: '/c/app',
    PYTHONPATH: '/c/app/.git/python',
    PYENV_HOOK_PATH: '/c/app/.git/python',
  });
});
