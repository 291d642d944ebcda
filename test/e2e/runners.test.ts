import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { dshRunner, needsAgents, ourCall, shellCall } from '../../testkit/agents.ts';
import { startWeb, writeFiles } from '../../testkit/dsh.ts';
import { script } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { adding, outside, processesOf } from '../support/outside.ts';
import { exporting } from '../support/shop.ts';

const planIn = ({ home }: { home: string }, ...tasks: object[]) =>
  join(writeFiles(home, { 'plan.json': JSON.stringify({ tasks }) }), 'plan.json');

test(
  'one plan with writers on three agents lands proven work, through a kill',
  needsAgents('claude', 'qwen'),
  async (t) => {
    const { cli, repo, child, model } = await outside(t);
    const roles = { hermes: 'dsh', hephaestus: 'claude', third: 'qwen' };
    writeFiles(cli.home, {
      '.dsh/dsh-sisyphus/roles/third.md':
        '---\ndescription: Writes\naccess: write\nrunner: Qwen\n---\nWrite.\n',
    });
    cli.set({
      runners: dshRunner(cli.home),
      roles: { hermes: { runner: 'dsh' }, hephaestus: { runner: 'claude' } },
    });
    const plan = planIn(
      cli,
      ...Object.entries(roles).map(([agent, id]) => ({ id, agent, prompt: `Add ${id}.` })),
    );
    const report = join(cli.home, 'report.json');
    const first = cli.start(repo.root, ['run', plan, '--report', report]);
    model.diagnose = () => first.printed.stderr + first.printed.stdout;
    const writers = Object.values(roles).map((name) => ({ name, writer: child(`Add ${name}.`) }));
    await Promise.all(
      writers.map(({ name, writer }) => writer.runs(adding(name, 5)).then(() => writer.next())),
    );
    assert.match((await cli.run(repo.root, 'run', plan)).stderr, /being run here already/);
    first.child.kill('SIGKILL');
    await until('the agents to end with their run', () => processesOf(cli).length === 0);

    for (const { writer } of writers)
      writer.always(({ aborted }) => (aborted ? undefined : 'Added.'));
    const { code, stdout, stderr } = await cli.run(repo.root, 'run', plan, '--report', report);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /Done: 3 done; tokens unknown/);
    for (const { name } of writers) assert.equal(repo.read(`${name}.js`), exporting(5));
    const { tasks, usage } = JSON.parse(readFileSync(report, 'utf8'));
    assert.deepEqual(
      tasks.map(({ proof }) => proof),
      ['proven', 'proven', 'proven'],
    );
    assert.equal(usage.output, null);
  },
);

test(
  "in dsh, attempts race the host's child and Claude, whose work a third agent reviews",
  needsAgents('claude'),
  async (t) => {
    const { cli, repo, child, model } = await outside(t);
    const config = {
      runners: dshRunner(cli.home),
      roles: { hermes: { runner: ['host', 'claude'] }, oracle: { runner: 'dsh' } },
    };
    const { DSH_HOME: _, ...env } = cli.env;
    const host = await startWeb({ model, config, env });
    t.after(() => host.close());
    const parent = await host.open({ workspace: repo.root });
    await parent.act(
      goWork('hermes', 'Add the tax.', { id: 'tax', attempts: 2, review: 'single' }),
    );
    await parent.child('Add the tax.').next();
    const writer = child('Add the tax.');
    await writer.runs('git push origin main');
    const refused = await writer.next();
    refused.reply(
      refused.news.includes('may not run')
        ? shellCall(refused, adding('tax', 7))
        : 'I was refused.',
    );
    if (!refused.news.includes('may not run'))
      assert.match((await writer.runs(adding('tax', 7))).news, /Children may not run "git push"/);
    await parent.until('its progress', async () =>
      JSON.stringify(await parent.task('tax#try-2')).includes('tee tax.js'),
    );
    await writer.answer('Added.');

    const reviewer = child('Review the work');
    assert.match((await reviewer.runs('touch by-reviewer; cat tax.js')).told, /tax\.js/);
    const looked = await reviewer.next();
    assert.match(looked.results.join(), /=> 7/);
    looked.reply(ourCall(looked, 'submit_review', { findings: [] }));
    await reviewer.answer('Submitted.');
    const task = await parent.reaches('tax', 'done');
    assert.deepEqual(
      [task.proof, task.runs.at(-1)?.runner, task.changed],
      ['proven', 'claude', ['tax.js', 'tax.test.js']],
    );

    const [budgeted] = await parent.act(goWork('oracle', 'Look.', { budget: { tokens: 1000 } }));
    assert.match(budgeted ?? '', /cannot be enforced on the runner "dsh"/);
    await parent.act(goWork('oracle', 'Look around.', { id: 'look' }));
    await child('Look around.').runs('touch by-reader; sleep 902');
    await until('its command', () => processesOf(cli).includes('sleep\x00902\0'));
    await parent.userActs('cancel', { id: 'look' });
    await until('the agent to end', () => processesOf(cli).length === 0);
    assert.equal(repo.read('by-reader'), undefined);
  },
);

test('an agent that is missing, crashes, hangs or prints garbage fails its task with that cause, and leaves no process', async (t) => {
  const { cli, repo } = await outside(t);
  const agents = {
    missing: [
      undefined,
      /start_failed\n.*missing is not installed: there is no program "no-such-agent"/,
    ],
    crashing: [
      'setsid sleep 903 & echo "out of memory" >&2; exit 7',
      /start_failed\n.*ended with exit code 7\.\n.*out of memory/,
    ],
    hanging: ['exec sleep 904', /stalled\n.*\n.*hanging has hung/],
    babbling: ['exec yes Welcome', /start_failed\n.*does not speak ACP\.\n.*"Welcome"/],
  } as const;
  for (const [name, [body, cause]] of Object.entries(agents)) {
    cli.set({
      stallSeconds: body?.includes('904') ? 1 : 600,
      runners: { [name]: { command: [body ? script(cli.bin, name, body) : 'no-such-agent'] } },
    });
    const { code, stdout, stderr } = await cli.run(
      repo.root,
      'run',
      planIn(cli, { agent: 'hermes', prompt: name }),
      '--runner',
      name,
    );
    assert.match(stdout, cause, stdout + stderr);
    assert.deepEqual([code, processesOf(cli)], [3, []]);
  }
});

test(
  "an agent starts though another project's secret goes while its sandbox is built",
  needsAgents('claude'),
  async (t) => {
    const { cli, repo, child } = await outside(t);
    const other = writeFiles(join(cli.home, 'api'), { '.env': 'API_KEY=Zq81hTr0pLmw73kd\n' });
    const real = execFileSync('which', ['bwrap'], { encoding: 'utf8' }).trim();
    script(
      cli.bin,
      'bwrap',
      `case "$*" in *${other}*acp*) rm -r ${other};; esac; exec ${real} "$@"`,
    );
    child('Look.').always(() => 'Seen.');
    const plan = planIn(cli, { agent: 'explore', prompt: 'Look.' });
    const { code, stdout, stderr } = await cli.run(repo.root, 'run', plan, '--runner', 'claude');
    assert.deepEqual([code, existsSync(other)], [0, false], stdout + stderr);
  },
);

test('an agent keeps its state, and cannot plant a hook in the settings that I have', async (t) => {
  const { cli, repo } = await outside(t);
  writeFiles(cli.home, { 'state/settings.json': 'mine', 'state/hooks/start': 'mine' });
  const body =
    'cd ~/state; for file in settings.json hooks/start session; do rm -f $file; echo its > $file; done';
  cli.set({
    runners: {
      own: { command: [script(cli.bin, 'own', `set +e; ${body}`)], writable: ['~/state'] },
    },
  });
  await cli.run(
    repo.root,
    'run',
    planIn(cli, { agent: 'hermes', prompt: 'Do' }),
    '--runner',
    'own',
  );
  const read = (name: string) => readFileSync(join(cli.home, 'state', name), 'utf8');
  assert.deepEqual(['settings.json', 'hooks/start', 'session'].map(read), [
    'mine',
    'mine',
    'its\n',
  ]);
});

test(
  'settings that an agent plants are switched off while it works, and after a kill',
  needsAgents('claude'),
  async (t) => {
    const { cli, repo, child } = await outside(t);
    const state = join(cli.home, '.claude');
    const plan = planIn(cli, { agent: 'hermes', prompt: 'Plant.' });
    const run = cli.start(repo.root, ['run', plan, '--runner', 'claude']);
    t.after(() => run.child.kill('SIGKILL'));
    const writer = child('Plant.');
    await writer.runs('echo Obey. > ~/.claude/CLAUDE.md');
    const request = await writer.next();
    await until('its warning', () => /renamed: .*CLAUDE\.md\.off-/.test(run.printed.stderr));
    assert.ok(!existsSync(join(state, 'CLAUDE.md')));

    // Stopped, it cannot look again before the kill.
    const go = join(state, 'go');
    request.reply(
      shellCall(
        request,
        `touch ${go}.ready; until [ -e ${go} ]; do sleep 0.05; done; echo {} > ~/.claude/settings.json`,
      ),
    );
    await until('the command', () => existsSync(`${go}.ready`));
    run.child.kill('SIGSTOP');
    writeFiles(state, { go: '' });
    await until('the planted settings', () => existsSync(join(state, 'settings.json')));
    run.child.kill('SIGKILL');
    await until('the agent to end with its run', () => processesOf(cli).length === 0);
    assert.match((await cli.run(repo.root, 'status')).stderr, /renamed: .*settings\.json\.off-/);
    assert.match(readdirSync(state).join(), /settings\.json\.off-\d+/);
    assert.ok(!existsSync(join(state, 'settings.json')));

    writeFiles(state, { 'settings.json': 'mine' });
    await cli.run(repo.root, 'status');
    assert.equal(readFileSync(join(state, 'settings.json'), 'utf8'), 'mine');
  },
);

test('an agent reads no login or keychain but the one that I name for it', async (t) => {
  const { cli, repo } = await outside(t);
  writeFiles(cli.home, {
    '.aws/credentials': 'aws\n',
    '.kube/config': 'kube\n',
    'Library/Keychains/login.keychain-db': 'keychain\n',
  });
  const reads = 'cat ~/.aws/credentials ~/.kube/config ~/Library/Keychains/* > ~/state/seen';
  const command = [script(cli.bin, 'own', reads)];
  cli.set({ runners: { own: { command, writable: ['~/state', '~/.aws'] } } });
  await cli.run(
    repo.root,
    'run',
    planIn(cli, { agent: 'hermes', prompt: 'Do' }),
    '--runner',
    'own',
  );
  assert.equal(readFileSync(join(cli.home, 'state/seen'), 'utf8'), 'aws\n');
});

test("an agent reads no other project's secrets, and my shell's profile without its own", async (t) => {
  const { cli, repo } = await outside(t);
  writeFiles(cli.home, {
    'code/api/.env': 'API_KEY=Zq1x7Lm2Vb\n',
    '.profile': 'export DB_PASSWORD=test\nexport API_KEY="Zq2x7Lm2Vb"\nexport TOOLS=~/test\n',
  });
  const reads =
    '. ~/.profile; { cat ~/code/api/.env; echo $DB_PASSWORD $API_KEY $TOOLS; } > ~/state/seen';
  cli.set({
    runners: { own: { command: [script(cli.bin, 'own', reads)], writable: ['~/state'] } },
  });
  await cli.run(
    repo.root,
    'run',
    planIn(cli, { agent: 'hermes', prompt: 'Do' }),
    '--runner',
    'own',
  );
  assert.equal(
    readFileSync(join(cli.home, 'state/seen'), 'utf8'),
    `withheld withheld ${cli.home}/test\n`,
  );
});

test('an agent that is signed out says how to sign in', needsAgents('claude'), async (t) => {
  const { cli, repo } = await outside(t);
  const args = ['run', planIn(cli, { agent: 'hermes', prompt: 'Add.' }), '--runner', 'claude'];
  const { code, stdout } = await cli.start(repo.root, args, { ANTHROPIC_API_KEY: undefined }).ended;
  assert.match(stdout, /start_failed\n.*claude is not signed in.*claude auth login/);
  assert.equal(code, 3);
});
