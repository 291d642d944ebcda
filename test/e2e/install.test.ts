import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startHeadless, startWeb, writeFiles } from '../../testkit/dsh.ts';
import { ROOT, scratchEnv, WHEEL } from '../../testkit/hosts.ts';
import { buildInto, dsh, scratch, templateHome } from '../../testkit/install.ts';
import { goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

async function runsHeadless(t, options, script, exitCode = 0) {
  const run = await startHeadless('The goal', options);
  t.after(() => run.close());
  run.model.on(script);
  assert.equal(await run.exited, exitCode, run.stderr);
  return run;
}

const mainJob = ({ opening, turn, news }) => {
  if (opening.startsWith('Child')) return 'Found it.';
  return turn === 0
    ? goWork('explore', 'Child', { wait: true })
    : `Heard ${news.match(/>(.*)</)?.[1]}`;
};

const plainAnswer = ({ toolNames }) =>
  toolNames.includes('go_work') ? 'With the plugin.' : 'Without the plugin.';

/** The working tree as a repository of its own, so that uncommitted changes are tested too. */
function repositoryCopy() {
  const copy = scratch('repository');
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  for (const file of git(
    ROOT,
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  }
  buildInto(copy);
  git(copy, 'init', '--quiet');
  git(copy, 'add', '--all', '--force');
  git(
    copy,
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '--message=Copy',
  );
  return copy;
}

const commandIn = (readme) =>
  readFileSync(join(ROOT, readme), 'utf8').match(/^dsh plugin .*? git\+file:\S+/m)[0];

test("the README's command installs from git the first time, and the plugin runs the main job", {
  skip: !existsSync(join(ROOT, '.git')) && 'this is no git checkout',
}, async (t) => {
  const home = scratch('home');
  const command = commandIn('README.md');
  assert.equal(commandIn('README.zh.md'), command);
  const url = pathToFileURL(repositoryCopy()).href;
  const [, ...args] = command.replace('file:///path/to/dsh-sisyphus', url).split(' ');
  dsh(scratchEnv(home), ...args);
  const web = await startWeb({ home });
  t.after(() => web.close());
  const parent = await web.open();
  await parent.act(goWork('explore', 'Find it'));
  await parent.child('Find it').answer('Found.');
  await parent.hears('Found.');

  await t.test(
    "the host's plugin list shows its icon, and its name in both languages",
    {
      skip: !WHEEL?.startsWith('0.2') && 'this host shows neither',
    },
    async () => {
      const bundles = await web.call('/api', 'pluginManager/listBundles', { args: {} });
      assert.deepEqual(bundles.find(({ name }) => name === 'dsh-sisyphus').meta, {
        title: { en: 'Sisyphus', zh: 'Sisyphus 编排' },
        description: {
          en: 'Plans the work, hands it to specialists and checks what they bring back.',
          zh: '规划任务、分派给专家并核验结果。',
        },
        icon: `data:image/svg+xml;base64,${readFileSync(join(ROOT, 'icon.svg'), 'base64')}`,
      });
    },
  );
});

test('removing the plugin leaves hosts that boot', async (t) => {
  const home = scratch('home');
  const tarball = join(
    templateHome(),
    readdirSync(templateHome()).find((file) => file.endsWith('.tgz')),
  );
  for (const profile of ['web', 'headless'])
    dsh(scratchEnv(home), 'plugin', '--profile', profile, 'add', tarball);
  assert.equal((await runsHeadless(t, { home }, mainJob)).stdout.trim(), 'Heard Found it.');
  for (const profile of ['web', 'headless'])
    dsh(scratchEnv(home), 'plugin', '--profile', profile, 'remove', 'dsh-sisyphus');
  assert.equal((await runsHeadless(t, { home }, plainAnswer)).stdout.trim(), 'Without the plugin.');
  const web = await startWeb({ home });
  t.after(() => web.close());
  await assert.rejects(web.rpc('snapshot'), /HTTP 40[45]/);
});

test('a bad config value is named with the next step, and nothing is dispatched', async (t) => {
  const script = ({ turn, results }) => (turn === 0 ? goWork('explore', 'Child') : results[0]);
  const run = await runsHeadless(t, { config: { slots: 0, slotz: 2 } }, script, 2);
  for (const output of [run.stdout, run.stderr]) {
    assert.match(
      output,
      /patch row: slots is 0 \(.*>=1\); unknown key "slotz"\. The keys here are .*\. Correct or remove that/,
    );
  }
  assert.equal(run.model.requests.length, 2);
});

const OFF =
  /dsh-sisyphus: Switched off\. This host \(dsh \d+\.\d+\.\d+\S*\) lacks (.*)\. The supported hosts are 0\.1\.0-rc\.8/g;

test('on a host without a service that it needs, the plugin switches off with one message', async (t) => {
  const rows = [
    'subagent',
    'subagent-spawn-in-process',
    'subagent-fork-in-process',
    'tool-subagent',
    'tool-subagent-fork',
    'tool-subagent-control',
    'tool-subagent-list-agents',
    'tool-subagent-report',
    'workflow-worker-thread',
    'workflow-ptc',
    'tool-workflow',
    'tool-ralph',
  ];
  const run = await runsHeadless(
    t,
    { patch: rows.map((id) => ({ id, disabled: true })) },
    plainAnswer,
  );
  assert.equal(run.stdout.trim(), 'Without the plugin.');
  assert.deepEqual(
    [...run.stderr.matchAll(OFF)].map(([, lacking]) => lacking),
    ['the subagents service'],
  );
});

test('on a host whose calls it does not know, the plugin switches off and the WebUI still starts', async (t) => {
  const renames = `export const inject = ['subagents'];
    export function apply(ctx) {
      for (let owner = ctx.subagents; owner; owner = Object.getPrototypeOf(owner)) {
        delete owner.startContinuable;
        delete owner.startActivation;
      }
      ctx.provide('renamed', {});
    }`;
  const plugin = join(writeFiles(scratch('plugin'), { 'renames.mjs': renames }), 'renames.mjs');
  const web = await startWeb({
    plugins: [plugin],
    patch: [{ id: 'sisyphus', inject: ['renamed'] }],
  });
  t.after(() => web.close());
  await until('the message', () => web.stderr.includes('Switched off'));
  assert.deepEqual(
    [...web.stderr.matchAll(OFF)].map(([, lacking]) => lacking),
    ['a way to start a child (subagents.startActivation or startContinuable)'],
  );
  assert.equal((await fetch(web.url, { headers: { cookie: web.cookie } })).status, 200);
});
