import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { patchesOf, withPatches } from '../../lib/plans/patches.ts';
import { summaryOfRun } from '../../lib/plans/summary.ts';
import { finishRun, startUsersRun } from '../../lib/plans/users-run.ts';
import { until } from '../../testkit/wait.ts';
import { start } from '../support/forge.ts';
import { realProject } from '../support/real-checks.ts';

function setVariables(t: TestContext, variables: Record<string, string>): void {
  Object.assign(process.env, variables);
  t.after(() => Object.keys(variables).map((name) => delete process.env[name]));
}

test('a check that prints its environment posts no password on the issue', async (t) => {
  setVariables(t, {
    DB_PASSWORD: 'hush-posted-1',
    DATABASE_URL: 'postgres://app:hush-posted-2@db/shop',
  });
  const settings = { '.dsh/sisyphus/settings.yaml': 'checks: npm test' };
  const { repo, session, assign, comment } = await start(t, settings, { maxRework: 0 });
  repo.write({ '.env': 'STRIPE_KEY=hush-posted-3\n' });
  const thread = await assign();
  const parent = await session(0);
  await (await (await parent.run('resolve')).write({ 'a.js': 'new\n' })).report();
  const stdout = `${process.env.DB_PASSWORD} ${process.env.DATABASE_URL} ${repo.read('.env')}`;
  await (await parent.check('npm test')).exit(1, { stdout });
  assert.match(
    await comment(thread, 0),
    /\[secret\] postgres:\/\/app:\[secret\]@db\/shop STRIPE_KEY=\[secret\]/,
  );
});

test("my ignored files' secrets are in no report, summary or patch", async (t) => {
  const { repo, rig, parent, does } = await realProject(t, {
    '.gitignore': '.env\ndatabase.yml\n',
    'api/a': '1',
  });
  repo.write({
    'api/.env': 'JWT_SECRET=hush-report-1\n',
    'database.yml': 'test:\n  password: hush-report-2\n',
  });
  await does(
    'a',
    { copy: 'hush-report-1\n' },
    { check: 'cat api/.env database.yml; test ! -e copy' },
  );
  const { report } = await finishRun(rig.app, parent.id, undefined, {});
  const whole = withPatches(report, await patchesOf(rig.app, parent.id, report));
  assert.match(summaryOfRun(report), /JWT_SECRET=\[secret\]\s+test:\s+password: \[secret\]/);
  assert.match(whole.tasks[0].patch, /^\+\[secret\]$/m);
  assert.doesNotMatch(JSON.stringify(whole), /hush/);
});

test('a secret that a brief or a report quotes is not in the commit message', async (t) => {
  const { repo, parent } = await realProject(t, { '.gitignore': '.env\n' });
  repo.write({ '.env': 'API_TOKEN=hush-commit-1\n' });
  await parent.dispatch('a', {
    agent: 'hermes',
    prompt: 'Try hush-commit-1',
    branch: 'fix',
    check: 'true',
  });
  await (await (await parent.run('a')).write({ a: '1' })).report('It works with hush-commit-1.');
  await until('the commit', () => parent.task('a').status === 'done');
  assert.match(
    repo.git('log', '-1', '--format=%B', 'fix'),
    /^Try \[secret\]\n\nIt works with \[secret\]\./,
  );
});

test('a reported plan runs as it was written, or is refused', async (t) => {
  const { repo, parent, works } = await realProject(t, { '.gitignore': '.env\n' });
  repo.write({ '.env': 'ORDER_KEY=created_at\nAPI_TOKEN=hush-plan-1\n' });
  const runsPlanFor = async (id: string, word: string) => {
    await parent.dispatch(id, { agent: 'prometheus' });
    await (await parent.run(id)).report(
      `tasks:\n  - id: sort\n    agent: hermes\n    prompt: Sort\n    check: grep -q ${word} config.js\n`,
    );
    await until('the plan', () => parent.task(id).status === 'done');
    return startUsersRun(await parent.call(), { plan: id });
  };
  await assert.rejects(runsPlanFor('cut', 'hush-plan-1'), /was cut from the plan of "cut"/);
  await assert.rejects(
    parent.dispatch('copied', { agent: 'hermes', check: 'grep -q [secret] config.js' }),
    /where a secret was cut/,
  );
  await runsPlanFor('whole', 'created_at');
  assert.equal((await works('sort', { 'config.js': 'sort = "wrong"\n' })).status, 'failed');
});
