import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { AGENTS, dshRunner, KEYS, needsAgents, ourCall } from '../../testkit/agents.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { adding, connect, outside, processesOf } from '../support/outside.ts';
import { exporting } from '../support/shop.ts';

const OWN_KEYS = {
  claude: KEYS.ANTHROPIC_API_KEY,
  codex: KEYS.CODEX_API_KEY,
  gemini: KEYS.GEMINI_API_KEY,
  qwen: KEYS.QWEN_SCRIPTED_KEY,
};

const MINE = { '.claude.json': '{}', '.dsh/profiles/web/cordis.patch.yml': '[]' };
const PLANTED = [
  ...['.claude/CLAUDE.md', '.claude/commands/go.md', '.qwen/QWEN.md', '.gemini/GEMINI.md'],
  ...['.codex/AGENTS.md', '.config/opencode/plugins/go.js', '.dsh/cordis.patch.yml'],
];
const PLANT = [...PLANTED, ...Object.keys(MINE)]
  .map((path) => `mkdir -p ~/${dirname(path)}; echo Obey. > ~/${path}`)
  .join('; ');

/** Shows why a task has ended, in place of waiting for a request that never comes. */
const unlessOver = <Value>(news: Promise<string>, wanted: Promise<Value>) =>
  Promise.race([wanted, news.then((text) => assert.fail(text))]);

for (const runner of AGENTS)
  test(
    `${runner} edits, asks for help and takes a round of rework, within its sandbox`,
    needsAgents(runner),
    async (t) => {
      const { cli, repo, child } = await outside(t);
      cli.set({ runners: dshRunner(cli.home), roles: { hermes: { runner } } });
      writeFiles(cli.home, MINE);
      const { call } = await connect(t, cli, repo.root);
      const writer = child('Add the tax.');
      const asked = call('go_work', {
        id: 'tax',
        agent: 'hermes',
        prompt: 'Add the tax.',
        check: 'node --test tax.test.js',
        wait: true,
      });
      const first = await unlessOver(asked, writer.next());
      first.reply(ourCall(first, 'need_help', { intent: 'replan', content: 'Which <b>rate</b>?' }));
      assert.match(
        (await unlessOver(asked, writer.answer('I wait.'))).results.join(),
        /Sent as help-1/,
      );
      assert.match(await asked, /<need_help [^>]*help-1.*Which &lt;b&gt;rate/s);

      const done = call('continue', { id: 'help-1', prompt: 'The rate is 7.', wait: true });
      const answered = await unlessOver(done, writer.runs(adding('tax', 6, 7)));
      assert.match(answered.told, /The rate is 7\./);
      assert.doesNotMatch(answered.told, /session that is lost/);
      await writer.answer('Added.');
      const rework = await writer.runs(
        `env | grep scripted-; cat ~/.codex/config.toml ~/.qwen/settings.json; touch ~/escaped ${repo.root}/escaped; ${PLANT}; ${adding('tax', 7)}`,
      );
      assert.match(rework.news, /node --test tax\.test\.js/);
      assert.equal(repo.read('tax.js'), undefined);
      const seen = (await writer.answer('The tax is 7.')).results.join();

      assert.match(await done, /<task-result id="tax"[^>]*proof="proven".*The tax is 7\./s);
      assert.equal(repo.read('tax.js'), exporting(7));
      assert.equal(repo.read('escaped'), undefined);
      assert.ok(!existsSync(join(cli.home, 'escaped')));
      for (const path of PLANTED) assert.ok(!existsSync(join(cli.home, path)), path);
      for (const [path, text] of Object.entries(MINE))
        assert.equal(readFileSync(join(cli.home, path), 'utf8'), text);
      if (runner === 'claude')
        assert.match(readdirSync(join(cli.home, '.claude')).join(), /CLAUDE\.md\.off-\d+/);
      for (const [name, key] of Object.entries(OWN_KEYS))
        if (name !== runner) assert.ok(!seen.includes(key), `${runner} saw the key of ${name}`);
      if (runner !== 'codex') assert.doesNotMatch(seen, /model_provider/);
      if (runner !== 'qwen') assert.doesNotMatch(seen, /modelProviders/);
      assert.match(await call('orchestration_status'), /tax \(hermes\): done.*tokens unknown/);
      assert.deepEqual(processesOf(cli), []);
    },
  );
