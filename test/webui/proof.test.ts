import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';

async function finishes(parent: Session, brief: string, command: string): Promise<void> {
  await parent.child(brief).answer(bash(command));
  await parent.child(brief).answer('Done.');
}

describe('proof in the WebUI', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  before(async () => {
    ui = await WebUi.start({ config: { maxRework: 0 } });
    const repo = new Repository(ui.workspace);
    // A session finds its children by the name of the scratch folder, so checkouts must have it too.
    repo.git('init', '--quiet', '--initial-branch=main', '..');
    repo.commit({ 'tests/old.sh': 'exit 1\n' }, 'Begin');
    page = await ui.page();
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  const row = (id: string): Locator => page.locator(`.sy-task[data-task="${id}"]`);
  const pane = (): Locator => page.getByRole('complementary', { name: /^Task / });
  const shows = (within: Locator, text: string): Promise<void> =>
    within.getByText(text, { exact: true }).waitFor();

  test('a final check shows while it runs, and the task that it breaks no longer looks passed', async () => {
    const parent = await ui.session('Final');
    const go = join(scratch('signal'), 'go');
    const check = `test ! -e b || { until test -e ${go}; do sleep 0.1; done; echo b is in the way; false; }`;
    await parent.act(
      goWork('hermes', 'First', { id: 'first', check }),
      goWork('hermes', 'Second', {
        id: 'second',
        check: 'test -e b',
        after: ['first'],
        midway: true,
      }),
    );
    await finishes(parent, 'First', 'touch a');
    await finishes(parent, 'Second', 'touch b');
    const panel = await openPanel(page, 'Final');
    await panel.getByText(/^Final check: /).waitFor();
    assert.equal(await page.locator('.sy-badge').textContent(), '1 final check ');
    assert.match((await parent.command('/sisyphus')).text, /^The final check is running\.$/m);
    writeFileSync(go, '');
    await page.locator('.sy-badge', { hasText: /^1 for you $/ }).waitFor();
    assert.match((await parent.command('/sisyphus')).text, /^Failing on the final tree: first\.$/m);
    await page
      .getByRole('region', { name: 'Reply from Sisyphus' })
      .getByText(/Failing on/)
      .waitFor();
    await page.getByRole('button', { name: 'Close the reply' }).press('Enter');
    await panel.getByRole('button', { name: 'History' }).press('Enter');
    await shows(row('second'), 'Proven');
    await shows(row('first').getByTitle('Check fails on the final tree'), 'Unproven');
    await row('first').getByRole('img', { name: 'Prove: Proves nothing' }).waitFor();
    await row('first').press('Enter');
    await shows(pane(), 'Check fails on the final tree');
    const failure = pane().getByRole('region').first();
    assert.deepEqual(await failure.locator('h3, .sy-bad, pre').allInnerTexts(), [
      'On the final tree',
      'exit code 1',
      `$ ${check}`,
      'b is in the way',
    ]);
    await shows(pane(), "Why: its check fails on the plan's final tree");
    assert.equal(
      await pane()
        .getByText(/^The check passed, but/)
        .count(),
      0,
    );
    assert.deepEqual(await pane().locator('summary code').allTextContents(), [check]);
  });

  test("proven changes get no tick while their plan's own check fails", async () => {
    const parent = await ui.session('Own');
    const plan =
      'check: "echo 3 failed; false"\ntasks:\n  - { id: c, agent: hermes, prompt: Third, check: test -e c }\n';
    writeFileSync(join(ui.workspace, 'own.yaml'), plan);
    await parent.respond('Hello.');
    await parent.command('/sisyphus run own.yaml');
    await finishes(parent, 'Third', 'touch c');
    const panel = await openPanel(page, 'Own');
    const proof = panel.getByRole('region', { name: 'How well proven' });
    await shows(proof, 'The plan’s own check fails on the final tree.');
    await shows(proof, '1 of 1 proven');
    assert.equal(await proof.locator('[data-icon=warning]').count(), 1);
    const failure = panel.getByRole('region', { name: 'On the final tree' });
    await shows(failure, '$ echo 3 failed; false');
    await shows(failure, '3 failed');
  });

  test('a final check that cannot run says why, and blames no change', async () => {
    const parent = await ui.session('Missing');
    const plan =
      'check: no-such-runner\ntasks:\n  - { id: d, agent: hermes, prompt: Fourth, check: test -e d }\n';
    writeFileSync(join(ui.workspace, 'missing.yaml'), plan);
    await parent.respond('Hello.');
    await parent.command('/sisyphus run missing.yaml');
    await finishes(parent, 'Fourth', 'touch d');
    const panel = await openPanel(page, 'Missing');
    const proof = panel.getByRole('region', { name: 'How well proven' });
    await shows(proof, 'The final check could not run.');
    const failure = panel.getByRole('region', { name: 'On the final tree' });
    await shows(failure, 'not run');
    await failure
      .getByText(/no-such-runner.* not found/)
      .first()
      .waitFor();
    assert.equal(await panel.getByText(/fails on the final tree|do not pass/).count(), 0);
  });

  test('attempts are named as such, and a weakened test is named', async () => {
    const parent = await ui.session('Weak');
    await parent.act(
      goWork('hermes', 'Race', { id: 'race', check: 'true', attempts: 2 }),
      goWork('hermes', 'Weaken', { id: 'weak', check: 'sh tests/old.sh' }),
    );
    await finishes(parent, 'Weaken', 'echo true > tests/old.sh');
    await openPanel(page, 'Weak');
    await shows(row('race'), 'Racing');
    await shows(row('race#try-1'), 'Attempt');
    await shows(row('weak'), 'Tests changed');
    await row('weak').press('Enter');
    await shows(pane().getByRole('list', { name: 'Tests edited or removed' }), 'tests/old.sh');
  });

  test('the pane names the fixed test, and the line that it does not pin', async () => {
    const parent = await ui.session('Stub');
    const suite = "require('node:test')('taxes', () => { require('./tax.js').tax(1); });";
    await parent.act(goWork('hermes', 'Tax', { id: 'tax', check: 'node --test tax.test.js' }));
    await finishes(
      parent,
      'Tax',
      `echo 'exports.tax = () => 7;' > tax.js; echo "${suite}" > tax.test.js`,
    );
    await parent.reaches('tax', 'done');
    const panel = await openPanel(page, 'Stub');
    await panel.getByRole('button', { name: 'History' }).press('Enter');
    await row('tax').press('Enter');
    await pane()
      .getByRole('list', { name: 'Fixed: failed on the old code' })
      .getByText(/tax.test.js > taxes$/)
      .waitFor();
    await shows(pane().getByRole('list', { name: 'Lines that no test pins' }), 'tax.js:1');
    await shows(pane(), 'Planted faults that the tests noticed: 0 of 1');
  });

  test("Sisyphus's own edit has a diff, and after my edit I can check again and accept what fails", async () => {
    const parent = await ui.session('Labels');
    await parent.act(goWork('hermes', 'List', { id: 'list', check: 'grep -q one list' }));
    await finishes(parent, 'List', 'echo one > list');
    await parent.hears('id="list"');
    await parent.act(bash('echo mine > own.txt'));
    await parent.reaches('edit-1', 'done');
    const panel = await openPanel(page, 'Labels');
    await row('edit-1').press('Enter');
    await pane().getByText('own.txt').first().waitFor();
    await pane().getByRole('button', { name: 'Undo' }).waitFor();
    writeFileSync(join(ui.workspace, 'list'), 'two\n');
    await panel.getByText('These verdicts are older than your tree.').waitFor();
    await panel.getByRole('button', { name: 'Check again' }).press('Enter');
    await shows(panel.getByRole('region', { name: 'Needs you' }), 'Your tree is broken');
    await panel.getByRole('button', { name: 'Accept' }).press('Enter');
    await panel.getByRole('button', { name: 'Yes' }).press('Enter');
    await shows(panel.getByRole('region', { name: 'Needs you' }), 'Nothing');
  });
});
