import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';

const PLAN = `tasks:
  - { id: port, agent: hermes, each: [a, b], prompt: "Port {item}", check: "test -e {item}", writes: ["{item}"] }
  - { id: docs, agent: hermes, prompt: "<b>Document</b>", check: "true" }
`;

describe('groups and approval in the WebUI', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  let repo: Repository;
  before(async () => {
    ui = await WebUi.start({ config: { maxRework: 0, approvePlans: true } });
    repo = new Repository(ui.workspace);
    // A session finds its children by the name of the scratch folder, so checkouts must have it too.
    repo.git('init', '--quiet', '--initial-branch=main', '..');
    repo.commit({ 'plan.yml': PLAN }, 'Begin');
    page = await ui.page();
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  const press = (name: string, within: Page | Locator = page): Promise<void> =>
    within.getByRole('button', { name, exact: true }).press('Enter');
  const confirm = async (name: string, within: Locator): Promise<void> => {
    await press(name, within);
    await press('Yes', within);
  };
  const shows = (within: Locator, text: string): Promise<void> =>
    within.getByText(text, { exact: true }).waitFor();
  const card = (id: string): Locator => page.getByRole('article', { name: id });
  const pane = (): Locator => page.getByRole('complementary', { name: /^Task / });
  const rows = (): Promise<(string | undefined)[]> =>
    page.locator('.sy-main .sy-task').evaluateAll((all) => all.map(({ dataset }) => dataset.task));

  test('a plan is edited and approved; its group is retried, read and undone as one', async () => {
    const parent = await ui.session('Approval');
    await parent.act(call('run_plan', { plan: 'plan.yml' }));
    const panel = await openPanel(page, 'Approval');
    await shows(card('docs'), '<b>Document</b>');
    await shows(card('port'), 'Port {item}');
    assert.deepEqual(await card('port').locator('dd').allTextContents(), [
      'Port {item}',
      'test -e {item}',
      '{item}',
      'a\nb',
    ]);
    assert.equal(await page.locator('.sy-badge').textContent(), '2 for you 3 queued ');
    const actions = [];
    page.on('request', (request) => {
      if (request.url().endsWith('/act')) actions.push(request.postDataJSON().payload);
    });
    await confirm('Drop', card('docs'));
    await card('docs').waitFor({ state: 'detached' });
    await press('Edit', card('port'));
    await card('port').locator('[name=prompt]:focus').fill('Move {item}');
    await panel.getByRole('button', { name: 'Approve', disabled: true }).waitFor();
    await press('Save');
    await card('port').getByRole('button', { name: 'Edit' }).and(page.locator(':focus')).waitFor();
    await shows(card('port'), 'Move {item}');
    const { terms } = await parent.task('port');
    assert.ok(terms);
    await press('Approve');
    await parent.child('Move a').answer(bash('echo one > a'));
    await parent.child('Move b').answer('Nothing to do.');
    assert.deepEqual(actions, [
      { parentId: parent.id, action: 'cancel', id: 'docs' },
      { parentId: parent.id, action: 'edit', id: 'port', task: { prompt: 'Move {item}' } },
      {
        parentId: parent.id,
        action: 'approve',
        shown: [{ id: 'port', terms }],
      },
    ]);

    await panel.getByRole('list', { name: 'Failed' }).getByText('port/2').waitFor();
    assert.deepEqual(await rows(), ['port', 'port/2', 'docs']);
    await press('Tasks of port');
    assert.deepEqual(await rows(), ['port', 'port/2', 'port/1', 'docs']);
    await parent.child('Move a').answer('Done.');
    await shows(panel.locator('.sy-node[data-task=port]'), '1/2 · 1 failed');
    await panel.locator('.sy-node[data-task=port]').press('Enter');
    await press('Retry failures');
    await parent.child('Move b').answer(bash('echo two > b'));
    await parent.child('Move b').answer('Done.');
    await shows(pane(), '+two');
    assert.deepEqual(await pane().locator('[data-line=added]').allTextContents(), ['+one', '+two']);
    await confirm('Undo', pane());
    await shows(pane().locator('.sy-detail-head'), 'Undone');
    assert.deepEqual([existsSync(repo.path('a')), existsSync(repo.path('b'))], [false, false]);
  });

  test('a group of 200 is one node, counts items that have no task yet, and is cancelled as one', async () => {
    const parent = await ui.session('Many');
    const each = Array.from({ length: 200 }, (_, index) => `item ${index}`);
    await parent.act(goWork('explore', 'Read {item}', { id: 'read', each }));
    const panel = await openPanel(page, 'Many');
    await page.locator('.sy-badge', { hasText: '4 running 196 queued' }).waitFor();
    assert.deepEqual([await rows(), await panel.locator('.sy-node').count()], [['read'], 1]);
    await press('Draw the tasks of read');
    await panel.locator('.sy-node[data-task="read/1"]').waitFor();
    await panel.locator('.sy-task[data-task=read]').press('Enter');
    await shows(pane(), '132 more join the queue as these end.');
    await confirm('Cancel task', pane());
    await shows(pane(), '0 of 200 done · 200 cancelled');
    await press('History');
    await panel.getByRole('region', { name: 'History' }).locator('[data-task=read]').waitFor();
    assert.deepEqual(await rows(), ['read']);
  });
});
