import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { openPanel, openSettings, skip, WebUi } from '../../testkit/browser.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { MODELS, WHEEL } from '../../testkit/hosts.ts';
import { goWork } from '../../testkit/session.ts';

const PRICE = { input: 1, cachedInput: 0.1, output: 2 };

describe('the settings page', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  before(async () => {
    ui = await WebUi.start({ config: { slots: 3, prices: { [MODELS.usual]: PRICE } } });
    writeFiles(join(ui.host.home, 'dsh-sisyphus/roles'), {
      'scribe.md': `---\ndescription: <b>Writes</b>\naccess: read\nmodel: ${MODELS.other}\nreasoningEffort: high\n---\nWrite.`,
      'broken.md': 'No frontmatter',
    });
    page = await ui.page();
  });
  beforeEach(() => openSettings(page));
  const leave = () =>
    page
      .getByRole('dialog')
      .getByRole('button', { name: /^Close/ })
      .click();
  afterEach(async () => {
    await leave();
    await ui.host.reset();
    assert.deepEqual(ui.faults.splice(0), []);
  });
  after(() => ui?.close());

  const button = (name) => page.getByRole('button', { name, exact: true });
  const field = (name) => page.getByRole('textbox', { name, exact: true });
  const stored = async () => (await ui.host.rpc('loadSettings')).settings;
  const saved = async () => {
    await button('Save').click();
    await page.getByText('Saved', { exact: true }).waitFor();
    return stored();
  };

  test('a role’s model, effort and fallback apply to its next task', async () => {
    await page.getByLabel('oracle: Model').selectOption({ label: MODELS.other });
    await page.getByLabel('oracle: Reasoning effort').selectOption('max');
    await page.getByLabel('oracle: Add fallback').selectOption({ label: MODELS.usual });
    assert.equal((await saved()).roles.oracle.reasoningEffort, 'max');
    const parent = await ui.session('Bound');
    await parent.act(goWork('oracle', 'Divine'));
    const first = await parent.child('Divine').answer({ status: 401 });
    assert.equal(first.model, MODELS.other);
    assert.equal((await parent.child('Divine').next()).model, MODELS.usual);

    await button(`oracle: Remove ${MODELS.usual}`).click();
    await page.getByLabel('oracle: Model').selectOption({ label: 'Same as the session' });
    assert.deepEqual(await saved(), {});
  });

  test('a refused save says why and goes to the field, and clearing restores the default', async () => {
    await field('Slots').fill('0');
    await field('Each task: Tokens').fill('5k');
    await button('Save').click();
    await page
      .getByRole('alert')
      .getByText(
        'Not saved. “Slots” must be at least 1. “Each task: Tokens” must be a plain number, such as 500000 or 0.2.',
      )
      .waitFor();
    await field('Slots').and(page.locator('[aria-invalid=true]:focus')).waitFor();
    assert.deepEqual(await stored(), {});
    await field('Slots').fill('2');
    await field('Each task: Tokens').fill('5000');
    assert.equal(await field('Slots').getAttribute('aria-invalid'), 'false');
    assert.deepEqual(await saved(), { slots: 2, taskBudget: { tokens: 5000 } });
    await field('Slots').fill('');
    assert.deepEqual(await saved(), { taskBudget: { tokens: 5000 } });
    assert.equal(await field('Slots').getAttribute('placeholder'), '3');
  });

  test('parallel checks can be switched off, and on again', async () => {
    await page.getByRole('switch', { name: 'Run side by side' }).click();
    assert.equal((await saved()).parallelChecks, false);
    await page.getByRole('switch', { name: 'Run side by side' }).click();
    assert.equal((await saved()).parallelChecks, undefined);
  });

  test('one price of the patch row can be changed, and a list price replaced', async () => {
    await field(`${MODELS.usual}: Output`).fill('5');

    await field(`${MODELS.other}: Input`).fill('3');
    await field(`${MODELS.other}: Output`).fill('4');
    const cachedInput = Number(
      await field(`${MODELS.other}: Cached input`).getAttribute('placeholder'),
    );
    assert.deepEqual((await saved()).prices, {
      [MODELS.usual]: { ...PRICE, output: 5 },
      [MODELS.other]: { input: 3, cachedInput, output: 4 },
    });
  });

  test('a save keeps what was changed elsewhere; edits can be discarded, and all restored', async () => {
    await field('Retention').fill('7');
    await ui.host.set({ maxRework: 5 });
    assert.deepEqual(await saved(), { maxRework: 5, retentionDays: 7 });
    await field('Retention').fill('9');
    await button('Discard').click();
    assert.equal(await field('Retention').inputValue(), '7');
    await button('Restore defaults').click();
    await button('Yes').click();
    await page.getByText('Saved', { exact: true }).waitFor();
    assert.deepEqual([await stored(), await field('Retention').inputValue()], [{}, '']);
  });

  test('isolation and the setup command are saved, and cleared again', async () => {
    await page.getByLabel('Isolation').selectOption({ label: 'Off' });
    await field('Setup command').fill(' make generate ');
    assert.deepEqual(await saved(), { isolation: 'off', setup: 'make generate' });
    await page.getByLabel('Isolation').selectOption({ label: 'Default (Automatic)' });
    await field('Setup command').fill('');
    assert.deepEqual(await saved(), {});
  });

  test('rules for writers and a last-round model are saved, and outlive other edits', async () => {
    await field('Checks').fill('make lint\n\n make test ');
    await field('Test files').fill('qa/');
    await field('Protected files').fill('*.lock');
    await page.locator('[data-role=hermes] > summary').press('Enter');
    await page.getByLabel('hermes, last round: Model').selectOption({ label: MODELS.other });
    const { roles, ...rules } = await saved();
    assert.deepEqual(rules, {
      checks: ['make lint', 'make test'],
      tests: ['qa/'],
      protected: ['*.lock'],
    });
    assert.equal(roles.hermes.escalate.model, MODELS.other);
    await page.getByText(`Last round of rework: ${MODELS.other}`).waitFor();
    await page.getByLabel('hermes: Reasoning effort').selectOption('max');
    assert.deepEqual(await saved(), {
      ...rules,
      roles: { hermes: { ...roles.hermes, reasoningEffort: 'max' } },
    });
  });

  test("the notify command and a provider's slots are saved, and outlive other edits", async () => {
    const [{ provider }] = (await ui.host.rpc('listModels')).models;
    await field('Notify command').fill('true');
    await field(`Slots on ${provider}`).fill('2');
    const both = { notify: 'true', providerSlots: { [provider]: 2 } };
    assert.deepEqual(await saved(), both);
    await field('Retention').fill('7');
    assert.deepEqual(await saved(), { ...both, retentionDays: 7 });
    await field('Notify command').fill('');
    await field(`Slots on ${provider}`).fill('');
    assert.deepEqual(await saved(), { retentionDays: 7 });
  });

  test('approval of plans is switched on, and off again', async () => {
    await page.getByRole('switch', { name: 'Ask me first' }).press('Space');
    assert.deepEqual(await saved(), { approvePlans: true });
    await page.getByRole('switch', { name: 'Ask me first', checked: true }).press('Space');
    assert.deepEqual(await saved(), {});
  });

  test('a custom role shows what its file names, and a bad file is named', async () => {
    await page.getByText('<b>Writes</b>').waitFor();
    await page
      .getByRole('status')
      .getByText(/broken\.md was skipped/)
      .waitFor();
    const shown = (label) => page.getByLabel(label).locator('option:checked').textContent();
    assert.equal(await shown('scribe: Model'), `Default (${MODELS.other})`);
    assert.equal(await shown('scribe: Reasoning effort'), 'Default (high)');
  });

  test('edits outlive leaving the page, and a reload', async () => {
    await field('Retention').fill('9');
    await leave();
    await openSettings(page);
    assert.equal(await field('Retention').inputValue(), '9');
    await page.reload();
    await openSettings(page);
    await page.getByText('Unsaved changes').waitFor();
    assert.deepEqual(await saved(), { retentionDays: 9 });
  });

  test('a save over a typo names the line and loses nothing; one after it keeps the comments', async () => {
    const hasOwnFile = WHEEL?.startsWith('0.2');
    const file = hasOwnFile ? 'dsh-sisyphus/settings.yaml' : 'settings.yaml';
    const read = () => readFileSync(join(ui.host.home, file), 'utf8');
    const store = (last: string) => {
      const lines = ['# The laptop', 'slots: 2 # is slow', 'maxRework: 1', last];
      const text = hasOwnFile
        ? ['# Mine', ...lines, ''].join('\n')
        : `${['sisyphus:', ...lines].join('\n  ')}\nui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n`;
      writeFiles(ui.host.home, { [file]: text });
      return text;
    };
    await field('Rework rounds').fill('4');
    const mistyped = store('lesons: false');
    await button('Save').click();
    await page
      .getByRole('alert')
      .getByText(/^Not saved\. .*settings\.yaml: line 5: /)
      .waitFor();
    assert.equal(read(), mistyped);
    const mended = store('lessons: false');
    await saved();
    assert.equal(read(), mended.replace('maxRework: 1', 'maxRework: 4'));
  });

  test('a broken role file refuses dispatch by its name, and the warning goes once it is mended', async () => {
    await leave();
    const roles = join(ui.host.home, 'dsh-sisyphus/roles');
    writeFiles(roles, { 'hermes.md': '---\naccess: raed\n---\n' });
    const parent = await ui.session('Role');
    assert.match((await parent.act(goWork('hermes', 'Look')))[0], /hermes\.md was skipped/);
    const warning = (await openPanel(page, 'Role')).getByText(/hermes\.md was skipped/);
    await warning.waitFor();
    writeFiles(roles, { 'hermes.md': '---\naccess: read\n---\n' });
    await warning.waitFor({ state: 'detached' });
    await parent.act(goWork('hermes', 'Look', { id: 'look' }));
    assert.equal((await parent.task('look')).access, 'read');
    rmSync(join(roles, 'hermes.md'));
    await openSettings(page);
  });

  test('the save bar never covers the field that has the keyboard', async () => {
    await page.getByLabel('explore: Model').focus();
    const bar = await page.locator('.sy-save').boundingBox();
    for (let step = 0; step < 30; step++) {
      await page.keyboard.press('Tab');
      const { y, height } = await page.locator(':focus').boundingBox();
      assert.ok(y + height <= bar.y, `after ${step + 1} tabs`);
    }
  });
});
