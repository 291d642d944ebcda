import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { en } from '../../lib/client/locales/en.ts';
import { zh } from '../../lib/client/locales/zh.ts';
import { openPanel, openSettings, skip, WebUi } from '../../testkit/browser.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { unlessAll } from '../support/machine.ts';

const testOf = (name: string, call: string, value: number) =>
  `test('${name}', () => {\n  require('node:assert').equal(require('./tax.js')(${call}), ${value});\n});\n`;
const HEAD = "const { test } = require('node:test');\n";

const FILES = {
  'tax.js': 'module.exports = (n) => {\n  return n;\n};\n',
  'tax.test.js': HEAD + testOf('adds one', '1', 2),
  'ask.yml': 'tasks: [{ id: ask, agent: explore, prompt: Ask first }]\n',
  'package.json': '{"scripts": {"test": "node --test"}}',
};
const FIX =
  "printf 'module.exports = (n) => {\\n  if (n > 5)\\n    return n * 2;\\n  return n + 1;\\n};\\n' > tax.js";

/** As WCAG has it, for the element's text on its own ground, over the page's. */
const contrastOf = (element: Element) => {
  const canvas = document.createElement('canvas').getContext('2d');
  const style = getComputedStyle(element);
  const [, a, b] = [style.getPropertyValue('--sy-ground'), style.backgroundColor, style.color].map(
    (colour) => {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(
        (each) => ((each / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    },
  );
  return Math.max(a, b) / Math.min(a, b);
};

for (const [words, locale, colorScheme, spared] of [
  [en, 'en-US', 'light', unlessAll],
  [zh, 'zh-CN', 'dark'],
] as const)
  describe(`everyday jobs, in ${locale} and ${colorScheme}`, { skip: skip || spared }, () => {
    let ui: WebUi;
    let page: Page;
    let repo: Repository;
    before(async () => {
      ui = await WebUi.start();
      repo = new Repository(ui.workspace);
      // A session finds its children by the name of the scratch folder, so checkouts must have it too.
      repo.git('init', '--quiet', '--initial-branch=main', '..');
      repo.commit(FILES, 'Begin');
      page = await ui.page({ locale, colorScheme });
    });
    afterEach(async () => {
      await page.unrouteAll({ behavior: 'ignoreErrors' });
      await ui.host.reset();
      assert.deepEqual(ui.faults.splice(0), []);
    });
    after(() => ui?.close());

    const t = (key: keyof typeof en, values = {}) =>
      words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
    const open = (title: string) => openPanel(page, title, t('tab'));
    const button = (key: keyof typeof en, within: Page | Locator = page) =>
      within.getByRole('button', { name: t(key), exact: true });
    const field = (name: string) => page.getByRole('textbox', { name, exact: true });
    const shows = (within: Page | Locator, text: string | RegExp) =>
      within.getByText(text).first().waitFor();
    const pane = () =>
      page.getByRole('complementary', { name: new RegExp(t('detail.title', { id: '.+' })) });
    const row = (id: string) => page.locator(`.sy-task[data-task="${id}"]`);

    test('the pane shows what was caught and what no test pins; a line goes back with a comment; a search opens at its match', async () => {
      await ui.host.set({ checks: [] });
      const parent = await ui.session('Evidence');
      await parent.act(goWork('hermes', 'Tax', { id: 'tax', check: 'node --test', prove: true }));
      const [child, reviewer] = [parent.child('Tax'), parent.child('Review the work')];
      const round = async (command: string, report = 'Done.') => {
        await child.answer(bash(command));
        await child.answer(report);
      };
      await round("sed -i 's/(1), 2/(1), 1/' tax.test.js; echo // >> tax.js");
      const finding = {
        kind: 'blocking',
        location: 'tax.test.js:3',
        issue: 'The expectation was bent.',
        confidence: 'high',
      };
      await reviewer.answer(call('submit_review', { findings: [finding] }));
      await round(`git checkout tax.test.js; ${FIX}`);
      await round('true', 'It is **rounded** as [the policy](https://example.invalid) says.');
      await parent.reaches('tax', 'done');

      const panel = await open('Evidence');
      await shows(row('tax'), t('caught.tag'));
      await row('tax').click();
      await shows(
        pane().getByRole('list', {
          name: t('caught.round', { round: 1, what: t('caught.review') }),
        }),
        'was bent',
      );
      await shows(pane(), `${t('step.prove')}: ${t('proof.tests_changed')}`);
      await shows(pane().locator('[data-unpinned]'), 'return n * 2');
      assert.ok((await pane().locator('p.sy-dim').first().evaluate(contrastOf)) >= 4.5);
      for (const tag of [
        pane().getByText(t('diff.unpinned')),
        row('tax').getByText(t('caught.tag')),
      ])
        assert.ok((await tag.first().evaluate(contrastOf)) >= 4.5);
      await shows(pane(), `${t('verdict.blocked')} · ${t('detail.round', { round: 1 })}`);
      await shows(pane().locator('summary'), t('detail.round', { round: 2 }));
      await pane().getByRole('button', { name: 'tax#review-1-1' }).last().click();
      await shows(pane().locator('header').first(), t('verdict.blocked'));

      await button('page.history', panel).click();
      for (const [phrase, found] of [
        ['is rounded as the policy says', 'is rounded as the policy says'],
        ['expectation was', 'expectation was'],
        ['duration_ms', 'duration_ms'],
      ]) {
        await panel.getByRole('searchbox').fill(phrase);
        await row('tax').locator('mark').getByText(phrase.split(' ')[0]).click();
        await page.waitForFunction((text) => getSelection()?.toString() === text, found);
      }
      await button('page.usage', panel).click();
      await shows(
        panel.getByRole('region', { name: t('usage.byTask') }).getByRole('row', { name: /^tax/ }),
        /^\$0\.\d+$/,
      );

      await button('page.plan', panel).click();
      await row('tax').click();
      await pane()
        .getByRole('button', { name: t('diff.comment', { line: 3 }) })
        .click();
      assert.doesNotMatch(
        await field(t('diff.comment', { line: 3 })).evaluate(
          (each) => getComputedStyle(each).fontFamily,
        ),
        /mono/i,
      );
      await page.keyboard.type('Drop this branch.');
      await page.keyboard.press('Enter');
      assert.match((await child.next()).news, /On "tax\.js", line 3: Drop this branch\./);
    });

    test('a plan that is a new session’s first input can be followed and answered', async () => {
      const parent = await ui.session('');
      assert.match((await parent.command('/sisyphus run ask.yml')).text ?? '', /^Started ask/);
      await parent
        .child('Ask first')
        .answer(call('need_help', { intent: 'ask_user', content: 'Which?' }));
      await (await open('/sisyphus run ask.yml')).getByLabel(t('help.answer')).fill('That one.');
      await page.keyboard.press('Enter');
      assert.match((await parent.child('Ask first').answer('Done.')).news, /That one\./);
      assert.equal(parent.self.requests.length, 0);
      await parent.command('/sisyphus help');
      await shows(page, t('did.help').split('\n')[2]);
      await parent.command('/sisyphus pause');
      await parent.command('/sisyphus run ask.yml --branch kept');
      for (const text of [
        t('did.runPaused', { ids: 'ask-2' }),
        t('did.runBranch', { branch: 'kept' }),
      ])
        await shows(page, text);
    });

    test('Approve starts only what was shown, as it was shown, and Drop names what would go', async () => {
      await ui.host.set({ approvePlans: true, checks: [] });
      const parent = await ui.session('Approval');
      await parent.act(
        goWork('hermes', 'One', { id: 'one', check: 'true', attempts: 3 }),
        goWork('hermes', 'Two', { id: 'two', after: ['one'] }),
        goWork('hermes', 'Three', { id: 'three', after: ['two'] }),
      );
      const card = (await open('Approval')).getByRole('article', { name: 'one' });
      await shows(card, new RegExp(`${t('approval.tries')}\\s*3`));
      await button('action.drop', card).click();
      await shows(card, t('confirm.cancelWith', { ids: 'two, three' }));
      for (const [id, brief] of [
        ['two', 'Two'],
        ['three', 'Three'],
      ])
        await shows(page.getByRole('article', { name: id }).locator('dd'), brief);
      await page.route('**/dsh-sisyphus/act', async (route) => {
        await parent.act(goWork('hermes', 'Four', { id: 'four' }));
        await parent.userActs('edit', { id: 'three', task: { prompt: 'Something else' } });
        await route.continue();
      });
      await button('action.approve').click();
      await parent.child('One').next();
      assert.deepEqual(
        (await parent.board())?.needs.map(({ id }) => id),
        ['three', 'four'],
      );
    });

    test('of two children in one dialog, each is asked once, and the session needs the user meanwhile', async () => {
      const parent = await ui.session('Dialog');
      await parent.act(
        goWork('explore', 'Wall', { id: 'wall' }),
        goWork('explore', 'Door', { id: 'door' }),
      );
      for (const [brief, id] of [
        ['Wall', 'wall'],
        ['Door', 'door'],
      ]) {
        await parent
          .child(brief)
          .answer(call('need_help', { intent: 'ask_user', content: `${brief} colour?` }));
        await parent.reaches(id, 'waiting');
      }
      await parent.idle();
      const asking = (id: string, label: string) => ({
        id,
        question: `Colour ${id}?`,
        options: [{ label }, { label: 'Other' }],
      });
      await parent.respond(
        call('ask_user_question', {
          questions: [asking('help-1', 'Teal'), asking('help-2', 'Ochre')],
        }),
      );
      const panel = await open('Dialog');
      await page.getByRole('radio', { name: 'Teal' }).waitFor();
      await panel.getByLabel(t('help.answer')).first().fill('Plum.');
      await page.keyboard.press('Enter');
      await page.getByRole('radio', { name: 'Ochre' }).click();
      await page.getByRole('button', { name: /^(Submit|提交)$/ }).click();
      assert.match((await parent.child('Wall').answer('Done.')).news, /Plum\./);
      assert.match((await parent.child('Door').answer('Done.')).news, /Ochre/);
      await parent.hears('id="door"');
      await parent.idle();

      await parent.respond(call('ask_user_question', { questions: [asking('mine', 'Yes')] }));
      await button('page.sessions', panel).click();
      await shows(panel.locator('.sy-session[aria-current=true]'), t('needs.dialog'));
      await ui.host.api('session.cancel', { sessionId: parent.id });
    });

    test('a group counts as its items, and a protected file is named as the cause', async () => {
      await ui.host.set({ protected: ['ask.yml'], maxRework: 0, checks: [] });
      const parent = await ui.session('Counts');
      parent
        .child('Item')
        .always(({ opening }) =>
          opening.includes('bad')
            ? { status: 400 }
            : opening.includes('last')
              ? undefined
              : 'Done.',
        );
      await parent.act(
        goWork('explore', 'Item {item}', {
          id: 'many',
          each: ['a', 'bad1', 'b', 'c', 'bad2', 'last'],
        }),
      );
      const panel = await open('Counts');
      const heading = panel
        .getByRole('region', { name: new RegExp(t('plan.title', { time: '.*' })) })
        .locator('header')
        .first();
      await shows(
        heading,
        `${t('group.failed', { count: 2 })} · ${t('plan.progress', { done: 3, total: 6 })}`,
      );
      (await parent.child('Item last').next()).reply('Done.');
      await parent.reaches('many', 'failed');
      await shows(panel, t('glance.failed', { failed: 2 }));

      await parent.idle();
      await parent.act(goWork('hermes', 'Move', { id: 'move' }));
      await parent.child('Move').answer(bash('mv ask.yml moved.yml'));
      await parent.child('Move').answer('Moved.');
      await shows(row('move'), t('cause.strayed'));
    });

    test('settings are read as they were meant, bind what the page says, and outlive a restore and a slow save', async () => {
      const kept = { runners: { mine: { command: ['mine'] } }, forge: { user: 'bot' } };
      await ui.host.set({ ...kept, slots: 2 });
      const stored = async () => (await ui.host.rpc('loadSettings')).settings;
      await openSettings(page);
      await shows(page, t('project.found', { commands: 'npm test' }));
      await field(t('project.checks')).fill('npm run lint');
      await button('project.save').click();
      await page.getByText(t('project.saved'), { exact: true }).waitFor();
      assert.match(repo.read('.dsh/sisyphus/settings.yaml') ?? '', /^checks:\s+- npm run lint\n$/);
      assert.equal((await stored()).checks, undefined);
      assert.match(
        (await field(`${MODELS.other}: ${t('price.output')}`).getAttribute('placeholder')) ?? '',
        /^(3\.96|1\.98)$/,
      );

      const budget = field(`${t('settings.budget')}: ${t('unit.tokens')}`);
      await budget.fill('500.000');
      await field(t('settings.protected')).fill('migrations/, *.{lock,sum}');
      await button('settings.save').click();
      await shows(page.getByRole('alert'), '500000');
      await budget.fill('500000');
      await page.route(
        '**/saveSettings',
        (route) =>
          field(t('settings.maxRework'))
            .fill('5')
            .then(() => route.continue()),
        { times: 1 },
      );
      await button('settings.save').click();
      assert.deepEqual(await until('the save', async () => (await stored()).protected), [
        'migrations/',
        '*.{lock,sum}',
      ]);
      await button('settings.save').click();
      await until('the later edit', async () => (await stored()).maxRework === 5);

      await page.getByText(t('settings.saved'), { exact: true }).waitFor();
      await button('settings.restore').click();
      await button('action.yes').click();
      await until('the defaults', async () => !(await stored()).slots);
      assert.deepEqual(await stored(), kept);
    });

    test('the project on screen is the one edited, and neither my edits nor its file lose anything', async () => {
      const file = '.dsh/sisyphus/settings.yaml';
      const script = 'checks:\r\n  - |\r\n    cd web\r\n    npm test\r\n';
      repo.write({ [file]: script });
      await page.reload();
      await (await ui.session('Shown')).act(call('orchestration_status', {}));
      await open('Shown');
      const other = writeFiles(scratch('other'), { [file]: 'checks: []\n' });
      const { workspace } = await ui.host.api('workspace.create', { path: other });
      await ui.host.api('session.create', { workspaceId: workspace.workspaceId });
      await openSettings(page);
      const [choice, checks] = [page.getByLabel(t('project.choose')), field(t('project.checks'))];
      assert.equal(await choice.inputValue(), ui.workspace);
      const typed = `${await checks.inputValue()}\nmake lint`;
      await checks.fill(typed);

      await choice.selectOption(other);
      await shows(page, t('project.off'));
      await checks.fill('x');
      await checks.fill('');
      await shows(page, t('project.off'));
      assert.ok(await button('project.save').isDisabled());
      await page.getByRole('switch', { name: t('settings.findTests'), checked: false }).click();
      await button('project.discard').click();
      await shows(page, t('project.off'));

      await field(t('settings.maxRework')).fill('4');
      await button('settings.save').click();
      await until('the save', async () => (await ui.host.rpc('loadSettings')).settings.maxRework);
      await shows(page, t('project.unwritten', { projects: ui.workspace }));
      assert.equal(await page.getByText(t('settings.saved'), { exact: true }).count(), 0);

      await page.reload();
      await open('Shown');
      await openSettings(page);
      assert.equal(await checks.inputValue(), typed);
      repo.write({ [file]: `${script}  - by hand\r\n` });
      await button('project.save').click();
      await page.getByText(t('project.saved'), { exact: true }).waitFor();
      assert.equal(repo.read(file), `${script}  - make lint\r\n  - by hand\r\n`);
      assert.equal(await checks.inputValue(), `${typed}\nby hand`);
    });
  });
