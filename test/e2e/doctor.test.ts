import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { dshCommand } from '../../testkit/hosts.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { shop } from '../support/shop.ts';

test('doctor runs a scripted job through the installed host, and names what to mend', async () => {
  const cli = new CommandLine().set({ roles: { hermes: { runner: 'claude' } } });
  script(cli.bin, 'dsh', `exec ${dshCommand().join(' ')} "$@"`);
  const { code, stdout } = await cli.run(Repository.create(shop()).root, 'doctor');
  assert.match(stdout, /^ok +sandbox: bubblewrap/m);
  assert.match(stdout, /^ok +tests: `npm test` passes; 2 test\(s\) read by name/m);
  assert.match(
    stdout,
    /^FAIL +runner claude: .*npm install -g @agentclientprotocol\/claude-agent-acp/m,
  );
  assert.match(stdout, /^ok +dsh plugin: a scripted job was checked, proven and landed/m);
  assert.equal(code, 3);
  assert.deepEqual(
    readdirSync(cli.home).filter((name) => name.includes('doctor')),
    [],
  );
});

test('doctor names a host on which the job does not land, and bad settings', async () => {
  const cli = new CommandLine().set({ slots: 'many' });
  script(cli.bin, 'dsh', '[ "$1" = --version ] && echo 9.9.9 || echo "plugin skipped" >&2');
  const { stdout } = await cli.run(Repository.create({ README: '' }).root, 'doctor');
  assert.match(stdout, /^FAIL +settings: .*slots/m);
  assert.match(stdout, /^FAIL +tests: No test command was found/m);
  assert.match(
    stdout,
    /^FAIL +dsh plugin: A scripted job did not land on dsh 9\.9\.9.*\n +plugin skipped/m,
  );
});
