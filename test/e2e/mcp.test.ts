import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { dshRunner, needsAgents } from '../../testkit/agents.ts';
import { adding, connect, outside } from '../support/outside.ts';
import { exporting } from '../support/shop.ts';

const ORDER = { agent: 'hermes', prompt: 'Add the tax.', wait: true };

async function onDsh(t: TestContext, settings = {}) {
  const all = await outside(t);
  all.cli.set({ runners: dshRunner(all.cli.home), ...settings });
  return { ...all, writer: all.child(ORDER.prompt) };
}

test(
  'a client that times out, and then reconnects, loses no result and starts nothing twice',
  needsAgents(),
  async (t) => {
    const { cli, repo, writer } = await onDsh(t);
    const first = await connect(t, cli, repo.root);
    const { tools } = await first.client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      'go_work run_plan continue forward cancel_work orchestration_status list_subagents deep_review note'.split(
        ' ',
      ),
    );
    assert.match(first.client.getInstructions() ?? '', /- hermes \(write\)/);
    assert.match(
      await first.call('go_work', { agent: 'nobody', prompt: 'Go.' }),
      /^ERROR: There is no role "nobody"/,
    );

    const timeOut = new AbortController();
    const given = assert.rejects(first.call('go_work', ORDER, { signal: timeOut.signal }));
    await writer.runs(adding('tax', 7));
    timeOut.abort();
    await given;
    assert.match(
      await first.call('go_work', { ...ORDER, wait: false }),
      /accepted before.*\nAccepted t1\./,
    );
    await writer.next();
    await first.client.close();

    writer.always('Added <all>.');
    const second = await connect(t, cli, repo.root);
    const result = /<task-result id="t1"[^>]*proof="proven".*Added &lt;all&gt;\./s;
    assert.match(await second.call('go_work', ORDER), result);
    // A client may drop an answer without a word.
    assert.match(await second.call('go_work', ORDER), result);
    assert.equal(repo.read('tax.js'), exporting(7));
    const status = await second.call('orchestration_status', { wait: true });
    assert.match(status, /t1 \(hermes\): done/);
    assert.doesNotMatch(status, /t2|<task-result/);
  },
);

test(
  "with approvePlans, the client's user is asked, and no writer starts without them",
  needsAgents(),
  async (t) => {
    const { cli, repo, writer, model } = await onDsh(t, { approvePlans: true });
    const questions: string[] = [];
    const { call } = await connect(t, cli, repo.root, {
      approves: (question) => questions.push(question) > 1,
    });
    assert.match(await call('go_work', ORDER), /approv/);
    assert.deepEqual(
      [questions, model.requests],
      [['Approve these tasks?\nt1 (hermes): "Add the tax."'], []],
    );
    writer.always('Nothing to add.');
    assert.match(
      await call('orchestration_status', { wait: true }),
      /<task-result id="t1" status="done"/,
    );
  },
);
