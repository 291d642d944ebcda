import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';

const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const HOSTILE = '<img src=/x onerror=alert(1)> <b>c</b>';

const writer = (id: string, more: object = {}) =>
  goWork('hermes', `Write ${id}`, { id, check: 'true', ...more });

/** The child runs a command. Returns the request that is then waiting. */
async function runs(parent: Session, id: string, command: string) {
  await parent.child(`Write ${id}`).answer(bash(command));
  return parent.child(`Write ${id}`).next();
}

describe('changes in the WebUI', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  let repo: Repository;
  before(async () => {
    ui = await WebUi.start({ config: { maxRework: 0 } });
    repo = new Repository(ui.workspace);
    // A session finds its children by the name of the scratch folder, so checkouts must have it too.
    repo.git('init', '--quiet', '--initial-branch=main', '..');
    page = await ui.page();
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const row = (id: string) => page.locator(`.sy-task[data-task=${id}]`);
  const detail = (id: string) => page.getByRole('complementary', { name: `Task ${id}` });
  const shows = (within: Locator, text: string) =>
    within.getByText(text, { exact: true }).waitFor();
  const hasFocus = (locator: Locator) => locator.and(page.locator(':focus')).waitFor();
  const lines = (kind: string) => page.locator(`[data-line=${kind}]`).allTextContents();

  test('a change is seen as it is made, waits to land, and is kept or undone once', async () => {
    repo.commit({ 'list.txt': LIST }, 'Begin');
    const parent = await ui.session('Landing');
    await parent.act(writer('here', { check: undefined }), writer('apart'));
    const here = await runs(parent, 'here', 'sed -i s/one/ONE/ list.txt');
    const apart = await runs(parent, 'apart', 'sed -i s/six/6/ list.txt');
    const panel = await openPanel(page, 'Landing');
    await shows(row('here'), 'In place');
    await shows(row('apart'), 'Checkout');
    assert.equal(await button('Keep as branch').count(), 0);
    await row('apart').click();
    await shows(detail('apart'), '+6');
    apart.reply(bash(`sed -i 's|6|${HOSTILE}|' list.txt`));
    const last = await parent.child('Write apart').next();
    await button('Refresh').click();
    await shows(detail('apart'), `+${HOSTILE}`);
    assert.deepEqual(await lines('removed'), ['-six']);
    assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);

    last.reply('Done.');
    await shows(row('apart'), 'Landing');
    await shows(detail('apart'), 'Waiting to land until here has finished in your tree.');
    assert.equal(await button('Undo').count(), 0);
    here.reply('Done.');
    await shows(detail('apart'), 'Landed in your tree');

    const actions: string[] = [];
    page.on('request', (request) => {
      if (request.url().endsWith('/act')) actions.push(request.postDataJSON().payload.action);
    });
    await button('Keep as branch').press('Enter');
    await hasFocus(panel.getByLabel('Branch name'));
    await page.keyboard.type('main');
    await page.keyboard.press('Enter');
    await shows(panel.getByRole('alert'), 'The branch "main" exists. Choose another name.');
    await panel.getByLabel('Branch name').fill('kept');
    await button('Create branch').dblclick();
    await shows(panel, 'Made the branch kept, with 2 commit(s): here, apart.');
    assert.equal(repo.git('log', '--format=%s', 'kept'), 'Write apart\nWrite here\nBegin');
    await panel.getByLabel('Branch name').press('Escape');
    await hasFocus(button('Keep as branch'));

    const landed = repo.read('list.txt');
    repo.write({ 'list.txt': LIST.replace('six', 'mine') });
    await button('Undo').dblclick();
    await button('Yes').dblclick();
    await panel
      .getByRole('alert')
      .getByText('later changes conflict with it in "list.txt"')
      .waitFor();
    assert.equal(repo.read('list.txt'), LIST.replace('six', 'mine'));
    repo.write({ 'list.txt': landed });
    await button('Undo').press('Enter');
    await hasFocus(button('No'));
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await shows(detail('apart'), 'Taken back out of your tree');
    await hasFocus(detail('apart'));
    assert.equal(repo.read('list.txt'), LIST.replace('one', 'ONE'));
    assert.deepEqual(actions, ['branch', 'branch', 'undo', 'undo']);
    await button('History').click();
    await shows(row('apart'), 'Undone');
  });

  test('a cancelled change of over a megabyte is drawn a part at a time', async () => {
    const parent = await ui.session('Large');
    await parent.act(writer('big'));
    await runs(parent, 'big', 'printf %09000d 0 > a-line; seq 200000 > b-lines; touch c-beyond');
    await parent.userActs('cancel', { id: 'big' });
    await openPanel(page, 'Large');
    await button('History').click();
    await shows(row('big'), 'Not landed');
    await row('big').click();
    await shows(
      detail('big'),
      'The diff is too long, and ends early. The list above has every file.',
    );
    await shows(detail('big'), 'c-beyond');
    await shows(detail('big'), '7001 more characters');
    assert.equal((await lines('added')).at(-1), '+198');
    await page.getByRole('button', { name: /^Show more/ }).press('Enter');
    await shows(detail('big'), '+598');
    await detail('big').locator('summary', { hasText: 'b-lines' }).press('Enter');
    await page.getByText('+598').waitFor({ state: 'detached' });
  });

  test('a conflict and its diff fit a narrow, dark, Chinese window', async () => {
    repo.commit({ 'list.txt': LIST });
    const parent = await ui.session('Conflict');
    await parent.act(writer('clash'));
    const last = await runs(parent, 'clash', 'sed -i s/two/theirs/ list.txt');
    repo.write({ 'list.txt': LIST.replace('two', 'mine') });
    parent.child('Write clash').always('It is fine.');
    last.reply('Done.');
    await parent.reaches('clash', 'failed');
    const other = await ui.page({ locale: 'zh-CN', colorScheme: 'dark' });
    const panel = await openPanel(other, 'Conflict', '编排');
    await other.setViewportSize({ width: 480, height: 900 });
    await panel.locator('.sy-task[data-task=clash]').click();
    const pane = panel.getByRole('complementary');
    for (const text of ['改动冲突', '独立的工作副本', '未合入', '+theirs']) await shows(pane, text);
    assert.equal(await pane.evaluate((box) => box.scrollWidth - box.clientWidth), 0);
    await other.close();
  });

  test('a writer that could have no checkout says why', async () => {
    symlinkSync(repo.path('list.txt'), repo.path('link'));
    const parent = await ui.session('Fallback');
    await parent.act(writer('back'));
    await parent.child('Write back').next();
    await openPanel(page, 'Fallback');
    await shows(row('back'), 'In place');
    await row('back').click();
    await detail('back')
      .getByText('Your tree, because the link shop/link would lead back')
      .waitFor();
    await shows(detail('back'), 'No change to files that git sees.');
  });
});
