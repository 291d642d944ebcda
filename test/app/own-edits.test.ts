import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { undo } from '../../lib/app/undo.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { reachOf } from '../../lib/engine/policy/reach.ts';
import { shell } from '../support/machine.ts';
import { realProject } from '../support/real-checks.ts';
import { exporting, shop } from '../support/shop.ts';

const BREAK = 'sed -i s/1/2/ a.js';

async function session(t: TestContext, files = {}) {
  const { repo, rig, parent, settled } = await realProject(t, { ...shop(), ...files });
  const { ownEdits, ledger, boards } = rig.app;
  /** One turn of the orchestrator. Returns how its tasks ended, and their files. */
  async function turn(...commands: string[]) {
    for (const command of commands) {
      const ended = await ownEdits.watch(await parent.call(), reachOf(command, 'posix'), 'run');
      shell(repo.root, `(${command}) 2>&1 || true`, repo.options.env);
      ended?.();
    }
    await ownEdits.endTurn(parent.id);
    await settled();
    const { tasks } = ledger.history(parent.id, { limit: 9 });
    return tasks.map(({ id, status }) => `${status} ${parent.task(id).changed}`).sort();
  }
  const branch = (name: string, change: Record<string, string>) => {
    repo.branch(name).commit(change);
    repo.git('checkout', '--quiet', 'main');
  };
  return {
    repo,
    turn,
    branch,
    undoes: () => undo(rig.app, boards.held(parent.id), 'edit-1', 'user').then(inEnglish),
  };
}

test('my ignored files are no edit when the rules that ignore them change', async (t) => {
  const { repo, turn, branch, undoes } = await session(t, { '.gitignore': '.env\n' });
  branch('old', { '.gitignore': '' });
  repo.write({ '.env': 'KEY=1\n', 'data/mine.csv': '' });
  assert.deepEqual(await turn('sleep 0.1', 'git checkout -q old', 'git checkout -q main'), []);
  assert.deepEqual(await turn(`node -e "fs.writeFileSync('.gitignore', 'data/')"`), [
    'done .gitignore',
  ]);
  assert.match(await undoes(), /changed while a script ran: \.gitignore/);
  assert.deepEqual([repo.read('.env'), repo.read('data/mine.csv')], ['KEY=1\n', '']);
});

test('my stashed work is no edit of whoever pops it', async (t) => {
  const { repo, turn } = await session(t);
  repo.write({ 'b.js': `// Mine.\n${exporting(1)}` });
  assert.deepEqual(await turn('git stash', 'git checkout -qb feat && git stash pop'), []);
});

for (const [when, commands] of [
  ['stashed for a while', [BREAK, 'git stash', 'echo x > c.txt', 'git stash pop']],
  ['committed and rebased', [`${BREAK} && git commit -qam x && git pull --rebase . up`]],
  ['made just after a pull of that file', [`git pull --ff-only . touched && ${BREAK}`]],
  ['made through a link', ['ln -s a.js link.js', 'echo broken > link.js']],
] as const)
  test(`a break is noticed when it is ${when}`, async (t) => {
    const { turn, branch } = await session(t);
    branch('up', { 'z.txt': '' });
    branch('touched', { 'a.js': `// Theirs.\n${exporting(1)}` });
    assert.match((await turn(...commands)).at(-1), /^failed a\.js(,link\.js)?$/);
  });

test('a conflict that it resolves wrongly is a break', async (t) => {
  const { repo, turn, branch } = await session(t);
  branch('up', { 'a.js': 'module.exports = () => 2 - 1;\n' });
  repo.commit({ 'a.js': 'module.exports = () => 0 + 1;\n' });
  assert.deepEqual(
    await turn('git merge up', `echo '${exporting(3)}' > a.js && git commit -qam x`),
    ['failed a.js'],
  );
});

test('my work that its reset wipes out, and an ignored file that it overwrites, come back with an undo', async (t) => {
  const { repo, turn, undoes } = await session(t, { '.gitignore': '.env\n', notes: '' });
  repo.commit({ 'z.txt': '' });
  repo.write({ notes: 'mine\n', '.env': 'KEY=1\n' });
  assert.deepEqual(await turn('git reset --hard HEAD~1', 'echo KEY=2 > .env'), ['done .env,notes']);
  await undoes();
  assert.deepEqual([repo.read('notes'), repo.read('.env')], ['mine\n', 'KEY=1\n']);
});
