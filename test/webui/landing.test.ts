import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { runs, writer } from '../support/real-writers.ts';

const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const HOSTILE = '<img src=/x onerror=alert(1)> <b>c</b>';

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
    await parent.act(writer('apart'));
    const { next: apart } = await runs(parent, 'apart', 'sed -i s/six/6/ list.txt');
    await ui.host.set({ isolation: 'off' });
    await parent.act(writer('here', { check: undefined }));
    const { next: here } = await runs(parent, 'here', 'sed -i s/one/ONE/ list.txt');
    await ui.host.set({ isolation: 'auto' });
    const panel = await openPanel(page, 'Landing');
    await shows(row('here'), 'In place');
    await shows(row('apart'), 'Checkout');
    assert.equal(await button('Keep as branch').count(), 0);
    await row('here').click();
    await shows(detail('here'), 'Your tree, because isolation is off');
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
    await shows(panel, /^Made the branch kept, with 2 commit\(s\): here, apart\./);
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
    const { next: last } = await runs(parent, 'clash', 'sed -i s/two/theirs/ list.txt');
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

  test('a change that waits for its branch lands where I am, and shows what its diff cannot', async () => {
    repo.commit({ '.gitignore': '.env\nnotes.txt\n', '.env': 'KEY=mine' });
    repo.git('branch', 'hotfix');
    const parent = await ui.session('Elsewhere');
    await parent.act(writer('held'));
    const { next } = await runs(parent, 'held', 'echo notes.txt > .gitignore; touch notes.txt');
    repo.git('switch', '--quiet', 'hotfix');
    next.reply('Done.');
    await openPanel(page, 'Elsewhere');
    await row('held').click();
    await detail('held').getByText('waiting for the branch main', { exact: false }).waitFor();
    await button('Land here').click();
    await button('Yes').click();
    await shows(detail('held'), 'Landed in your tree');
    await detail('held').getByText('Git no longer ignores these files of yours').waitFor();
    await detail('held').getByText('Left behind, as ignored files or copies of them').waitFor();
    await shows(detail('held'), '.env');
    assert.deepEqual([repo.read('.gitignore'), repo.read('.env')], ['notes.txt\n', 'KEY=mine']);
  });
});
