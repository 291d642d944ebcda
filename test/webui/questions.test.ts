import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { call } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

describe("a child's question for the user", { skip }, () => {
  let ui: WebUi;
  let page: Page;
  before(async () => {
    ui = await WebUi.start();
    page = await ui.page();
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  /** The question stands in the panel, and the orchestrator has put it in the host's dialog too. */
  async function askedTwice(title: string, id: string) {
    const parent = await ui.session(title);
    const options = [{ label: 'Teal' }, { label: 'Ochre' }];
    const ask = call('ask_user_question', { questions: [{ id, question: 'Which one?', options }] });
    parent.self.always(({ news }) => (news.includes('<need_help') ? ask : undefined));
    await parent.respond(goWork('explore', title, { id: 'paint', wait: true }));
    const child = parent.child(title);
    await child.answer(call('need_help', { intent: 'ask_user', content: 'Teal or ochre?' }));
    const field = (await openPanel(page, title)).getByLabel('Your answer');
    const choice = page.getByRole('radio', { name: 'Teal' });
    await Promise.all([field.waitFor(), choice.waitFor()]);

    async function assertSettled() {
      for (const each of [field, choice]) await each.waitFor({ state: 'detached' });
      await parent.idle();
      const { news } = await child.answer('Painted.');
      await parent.hears('Painted.');
      assert.equal(child.requests.length, 2);
      return news;
    }
    return { parent, field, choice, assertSettled };
  }

  test('an answer in the panel closes the dialog', async () => {
    const { parent, field, assertSettled } = await askedTwice('Shed', 'help-1');
    await field.fill('Plum.');
    await field.press('Enter');
    assert.equal(countOf(await assertSettled(), 'Plum.'), 1);
    assert.match(parent.self.requests[2].results[0], /has dealt with this/);
  });

  for (const [title, id] of [
    ['Fence', 'help-1'],
    ['Gate', 'colour'],
  ]) {
    test(`an answer in the dialog, to a question with the id ${id}, reaches the child and clears the panel`, async () => {
      const { parent, choice, assertSettled } = await askedTwice(title, id);
      await choice.click();
      await page.getByRole('button', { name: 'Submit', exact: true }).click();
      assert.match(await assertSettled(), /Teal\n\(Asked as: Which one\?\)/);
      assert.match(parent.self.requests[2].news, /has gone to the child of help-1/);
    });
  }
});
