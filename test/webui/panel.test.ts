import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { openPanel, skip, unfoldCalls, WebUi } from '../../testkit/browser.ts';
import { call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { SHOWCASE_CONFIG, stageShowcase } from '../../testkit/showcase.ts';

const HOSTILE = '<img src=/x onerror=alert(1)> ![a](/x.png) [b](/x) | {id} <b>c</b>';

describe('the WebUI', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  before(async () => {
    ui = await WebUi.start({ config: SHOWCASE_CONFIG });
    page = await ui.page();
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  const button = (name) => page.getByRole('button', { name, exact: true });
  const node = (id, status) => page.locator(`.sy-node[data-task="${id}"][data-status=${status}]`);

  test('a plan is shown live, and steered without the model', async () => {
    const parent = await ui.session('Coupons');
    await stageShowcase(parent);
    const panel = await openPanel(page, 'Coupons');
    await panel.getByText('After api, checkout').waitFor();
    assert.equal(await panel.locator('.sy-edge').count(), 6);
    assert.match(await page.locator('.sy-badge').textContent(), /1 for you 1 running 2 queued/);

    await panel.getByLabel('Your answer').fill('Replace it.');
    await page.keyboard.press('Enter');
    assert.match((await parent.child('Add a coupon field').next()).news, /Replace it\./);
    await node('checkout', 'running').press('Enter');
    await button('Cancel task').click();
    await button('Yes').click();
    await node('e2e', 'cancelled').waitFor();
    await button('Pause queue').click();
    await button('Resume queue').click();
    await panel.getByRole('region', { name: 'Undelivered notices' }).waitFor();

    await button('Usage').click();
    await panel.getByLabel('New limit in tokens').fill('900000');
    await button('Raise budget').click();
    await panel.getByText(/of 900,000/).waitFor();
    await button('Timeline').click();
    await panel.getByRole('img', { name: /^Asked for help/ }).waitFor();
    await button('History').click();
    await panel.getByLabel('Search history').fill('PERCENTAGE');
    await panel.locator('[data-task=survey]').waitFor({ state: 'detached' });
    await panel.locator('[data-task=schema]').click();
    await panel.getByText('Check passed · exit code 0').waitFor();
    await button('Open transcript').click();
    await page
      .getByRole('navigation')
      .getByText(/schema/)
      .waitFor();
    await page.getByText('Added db/coupons.sql.').waitFor();
  });

  test('agents’ text stays text, a failure can be retried, and notes can be deleted', async () => {
    const parent = await ui.session('Hostile');
    await parent.act(goWork('explore', `Odd ${HOSTILE}`, { id: 'constructor' }));
    await parent.child('Odd').answer({ status: 400, message: HOSTILE });
    await parent.reaches('constructor', 'failed');
    await parent.act(call('note', { text: HOSTILE, to: 'constructor', keep: true }));
    const panel = await openPanel(page, 'Hostile');
    await node('constructor', 'failed').click();
    await panel.getByRole('complementary').getByText(`Odd ${HOSTILE}`).waitFor();
    assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);
    await button('Notes').click();
    await panel.getByText('Undelivered', { exact: true }).waitFor();
    for (const name of ['Notes', 'Lessons']) {
      const section = panel.getByRole('region', { name, exact: true });
      await section.getByText(HOSTILE).waitFor();
      assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);
      await section.getByRole('button', { name: 'Delete' }).first().click();
      await button('Yes').click();
      await section.getByText(HOSTILE).waitFor({ state: 'detached' });
    }
    await panel.getByRole('switch').click();
    await panel.getByText('Lessons are off').waitFor();
    await button('Plan').click();
    await node('constructor', 'failed').click();
    await panel.getByLabel('A note for the retry').fill('Once more.');
    await button('Retry').click();
    assert.match((await parent.child('Odd').answer('Done.')).told, /Once more\./);
  });

  test('a deep review is shown as tables, and a blocked one has no tick', async () => {
    const repository = new Repository(ui.workspace);
    repository.git('init', '--quiet', '--initial-branch=main');
    repository.commit();
    repository.write({ 'a.js': 'export const a = 1;\n' });
    const finding = { kind: 'blocking', location: 'a.js:1', issue: HOSTILE, confidence: 'high' };
    const parent = await ui.session('Review');
    const submits = (name, ...findings) =>
      parent.child(`Review as ${name}`).always(call('submit_review', { findings }));
    submits('');
    submits('correctness', finding);
    submits('lead', { ...finding, merges: [1], fix: true, reason: 'Seen' });
    await parent.act(call('deep_review', { requirements: 'Export a' }));
    await parent.hears('<review-report');
    const panel = await openPanel(page, 'Review');
    await node('t1', 'done').click();
    assert.equal(await node('t1', 'done').locator('svg').getAttribute('data-icon'), 'warning');
    const report = panel.getByRole('region', { name: 'Review report' });
    const cell = await report.getByRole('cell', { name: HOSTILE, exact: true }).boundingBox();
    assert.ok(cell.width > (await report.boundingBox()).width / 3, 'the finding has room');
    assert.equal(await report.getByText('None.').count(), 5);
    assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);
  });

  test('the badge and a tool card lead to the panel, which keeps a half-written answer', async () => {
    const parent = await ui.session('Cards');
    await parent.act(goWork('explore', `Ask ${HOSTILE}`, { id: 'ask' }), goWork('zeus', 'Reign'));
    await parent.child('Ask').answer(call('need_help', { intent: 'ask_user', content: HOSTILE }));
    await parent.hears('<need_help');
    await parent.idle();
    const panel = await openPanel(page, 'Cards');
    await panel.getByLabel('Your answer').fill('Half');
    await page.getByRole('tab', { name: 'Chat' }).click();
    await unfoldCalls(page);
    await page.getByRole('button', { name: /^Dispatch .*no role "zeus"/ }).waitFor();
    await page
      .getByRole('button', { name: /^Dispatch ask · explore · Ask <img.*Waiting$/ })
      .click();
    assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);
    await button('Show task').click();
    await panel.getByRole('complementary', { name: 'Task ask' }).waitFor();
    await page.getByRole('tab', { name: 'Chat' }).click();
    await page.locator('.sy-badge').click();
    assert.equal(await panel.getByRole('textbox', { name: 'Your answer' }).inputValue(), 'Half');
  });

  test('the keyboard is never left without a place', async () => {
    const parent = await ui.session('Keys');
    await parent.act(
      goWork('explore', 'First', { id: 'first' }),
      goWork('explore', 'Second', { id: 'second', after: ['first'] }),
    );
    const panel = await openPanel(page, 'Keys');
    const hasFocus = (locator) => locator.and(page.locator(':focus')).waitFor();
    await node('first', 'running').focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await hasFocus(panel.getByRole('complementary', { name: 'Task second' }));
    await panel.getByRole('complementary').getByRole('button', { name: 'first' }).press('Enter');
    await panel.getByRole('complementary', { name: 'Task first' }).waitFor();
    await button('Cancel task').press('Enter');
    await hasFocus(button('No'));
    await page.keyboard.press('Escape');
    await hasFocus(button('Cancel task'));
    await page.keyboard.press('Enter');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await node('second', 'cancelled').waitFor();
    await hasFocus(panel.getByRole('complementary'));
    await page.keyboard.press('Escape');
    await hasFocus(node('first', 'cancelled'));
  });

  test('a narrow window answers a request in its task, and gets back to the pages', async (t) => {
    const parent = await ui.session('Narrow');
    await parent.act(goWork('explore', 'Wonder', { id: 'ask' }));
    await parent.child('Wonder').answer(call('need_help', { intent: 'ask_user', content: 'Why?' }));
    const panel = await openPanel(page, 'Narrow');
    const wide = page.viewportSize();
    t.after(() => page.setViewportSize(wide));
    await page.setViewportSize({ width: 420, height: 900 });
    await node('ask', 'waiting').click();
    await panel.getByRole('complementary').getByLabel('Your answer').fill('Because.');
    await page.keyboard.press('Enter');
    assert.match((await parent.child('Wonder').next()).news, /Because\./);
    await button('Usage').click();
    await panel.getByRole('region', { name: 'This session' }).waitFor();
  });

  test('an empty session says how to begin, and leads to one whose history has pages', async () => {
    const parent = await ui.session('Many');
    await parent.command('/sisyphus pause');
    await parent.act(...Array.from({ length: 30 }, (_, n) => goWork('explore', `Idle ${n}`)));
    await (await ui.session('Blank')).respond('Hello.');
    const panel = await openPanel(page, 'Blank');
    await panel.getByText('No tasks yet').waitFor();
    await button('All sessions').click();
    await panel.getByRole('button', { name: /^Many .* 30 paused/ }).click();
    await page.getByRole('navigation').getByText('Many', { exact: true }).waitFor();
    await page.getByRole('tab', { name: 'Orchestration' }).click();
    await button('Cancel all').click();
    await button('Yes').click();
    await panel.getByText('0 of 30 done').waitFor();
    await button('Cancel all').waitFor({ state: 'detached' });
    await button('History').click();
    const rows = panel.locator('.sy-task');
    await rows.nth(24).waitFor();
    await button('Older').click();
    await rows.nth(5).waitFor({ state: 'detached' });
    assert.equal(await rows.count(), 5);
    await panel.getByLabel('Outcome').selectOption('failed');
    await panel.getByText('No finished task matches.').waitFor();
    assert.match((await parent.respond('Fine.')).news, /user cancelled/i);
  });

  test('a page polls with `since`, and not while it is hidden', async () => {
    await (await ui.session('Polls')).act(goWork('explore', 'Linger'));
    const other = await ui.page();
    await openPanel(other, 'Polls');
    await other.waitForRequest((request) => /"since":\d/.test(request.postData() ?? ''));
    // A headless page is never hidden, so this one is told that it is.
    const pollsOnChange = (hidden) =>
      other.evaluate(`(() => {
        const real = fetch;
        let polls = 0;
        window.fetch = (...args) => (polls++, real(...args));
        Object.defineProperty(document, 'hidden', { value: ${hidden}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
        window.fetch = real;
        return polls;
      })()`);
    assert.equal(await pollsOnChange(true), 0);
    assert.ok((await pollsOnChange(false)) > 0);
    await other.close();
  });

  test('500 tasks fit a narrow, dark, Chinese window', async () => {
    const parent = await ui.session('Large');
    await parent.act(
      ...Array.from({ length: 500 }, (_, n) =>
        goWork('explore', `Step ${n}`, {
          id: `t${n}`,
          after: n ? [`t${Math.floor((n - 1) / 3)}`] : [],
        }),
      ),
    );
    const other = await ui.page({ locale: 'zh-CN', colorScheme: 'dark' });
    const panel = await openPanel(other, 'Large', '编排');
    await other.setViewportSize({ width: 480, height: 900 });
    await panel.getByText('显示更多（还有 489 项）').waitFor();
    assert.equal(await panel.locator('.sy-node').count(), 40);
    await parent.child('Step 0').answer('Done.');
    await panel.locator('.sy-node[data-task=t0][data-status=done]').waitFor();
    assert.equal(
      await panel.locator('.sy-main').evaluate((main) => main.scrollWidth - main.clientWidth),
      0,
    );
    await other.close();
  });

  test('a lost connection is shown, and what failed meanwhile loads once it is back', async () => {
    const parent = await ui.session('Offline');
    await parent.act(goWork('explore', 'Survey', { id: 'survey' }), goWork('explore', 'Linger'));
    await parent.child('Survey').answer('Orders are priced in api/orders.ts.');
    const panel = await openPanel(page, 'Offline');
    await button('Plan').click();
    await node('survey', 'done').waitFor();
    await page.route('**/dsh-sisyphus/*', (route) => route.abort());
    await node('survey', 'done').click();
    await panel.getByRole('complementary').getByRole('alert').waitFor();
    await page.locator('.sy-badge').getByText('Offline').waitFor();
    await page.unrouteAll();
    await panel.getByText('Orders are priced in api/orders.ts.').waitFor();
    await panel.getByRole('alert').first().waitFor({ state: 'detached' });
    await ui.host.kill();
    await panel.getByText('The connection to dsh is lost').waitFor();
    await page.close();
    // The browser logs each request that fails.
    ui.faults.length = 0;
  });
});
