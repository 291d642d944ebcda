import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { openPanel, openSettings, skip, WebUi } from '../support/browser.ts';
import { writeFiles } from '../support/dsh.ts';
import { MODELS } from '../support/hosts.ts';
import { call } from '../support/model.ts';
import { goWork } from '../support/session.ts';
import { SHOWCASE_CONFIG, stageShowcase } from '../support/showcase.ts';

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
    await panel.getByText(/of 900K/).waitFor();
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
  });

  test('agents’ text stays text, a failure can be retried, and notes can be deleted', async () => {
    const parent = await ui.session('Hostile');
    await parent.act(goWork('explore', `Odd ${HOSTILE}`, { id: 'constructor' }));
    await parent.child('Odd').answer({ status: 400, message: HOSTILE });
    await parent.reaches('constructor', 'failed');
    await parent.act(call('note', { text: HOSTILE, to: 'constructor', keep: true }));
    const panel = await openPanel(page, 'Hostile');
    await node('constructor', 'failed').click();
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
    await panel.getByLabel('A note for the retry').fill('Once more.');
    await button('Retry').click();
    assert.match((await parent.child('Odd').answer('Done.')).told, /Once more\./);
  });

  test('a deep review is shown as tables', async () => {
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', ...args], {
        cwd: ui.workspace,
      });
    git('init', '-qb', 'main');
    git('add', '.');
    git('commit', '-qm', 'Start');
    writeFiles(ui.workspace, { 'a.js': 'export const a = 1;\n' });
    const finding = { kind: 'gap', location: 'a.js:1', issue: HOSTILE, confidence: 'high' };
    ui.host.model.on(({ toolNames, turn }) =>
      toolNames.includes('submit_review')
        ? turn
          ? 'Done.'
          : call('submit_review', { findings: [finding] })
        : undefined,
    );
    const parent = await ui.session('Review');
    await parent.act(call('deep_review'));
    await parent.hears('<review-report');
    const { id } = (await parent.board()).history.find(({ kind }) => kind === 'deep_review');
    const panel = await openPanel(page, 'Review');
    await node(id, 'done').click();
    await panel.getByRole('cell', { name: HOSTILE, exact: true }).first().waitFor();
    assert.equal(await page.locator('.sy :is(img, a, b)').count(), 0);
  });

  test('settings are saved, refused with a reason, and cleared', async () => {
    const saved = async () => {
      await button('Save').click();
      await page.getByText('Saved', { exact: true }).waitFor();
      return (await ui.host.rpc('loadSettings')).effective;
    };
    await openSettings(page);
    const slots = page.getByRole('textbox', { name: 'Slots', exact: true });
    await page.getByLabel('oracle: Model').selectOption({ label: MODELS.other });
    await slots.fill('0');
    await button('Save').click();
    await page
      .getByRole('alert')
      .getByText(/slots is/)
      .waitFor();
    await slots.fill('2');
    const changed = await saved();
    assert.deepEqual([changed.slots, changed.roles.oracle.model], [2, MODELS.other]);
    await slots.fill('');
    assert.equal((await saved()).slots, 4);
    await page.keyboard.press('Escape');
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
    await panel.getByText('显示更多（还有 474 项）').waitFor();
    assert.equal(await panel.locator('.sy-node').count(), 40);
    await parent.child('Step 0').answer('Done.');
    await panel.locator('.sy-node[data-task=t0][data-status=done]').waitFor();
    assert.equal(
      await panel.locator('.sy-main').evaluate((main) => main.scrollWidth - main.clientWidth),
      0,
    );
    await other.close();
  });

  test('a lost connection is shown', async () => {
    const panel = await openPanel(page, 'Coupons');
    await ui.host.kill();
    await panel.getByText('The connection to dsh is lost').waitFor();
    await page.close();
    // The browser logs each request that fails.
    ui.faults.length = 0;
  });
});
