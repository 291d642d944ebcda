import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { after, afterEach, before, describe, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openPanel, skip, WebUi } from '../../testkit/browser.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { countOf, goWork } from '../../testkit/session.ts';

const reportWith = (
  image: string,
) => `# Findings\n\n${'A line of the survey.\n\n'.repeat(60)}| File | Risk |\n|---|---|
| cart.js | **high** |\n\nThe leak is in the Éclair cache. ![chart](${image})
![plot][p] <img src="${image}"> <b>bold</b>\n\n[p]: ${image}
\n\`\`\`rust\nlet all = vec![1];\n\`\`\`\n`;

describe('what the panel tells', { skip }, () => {
  let ui: WebUi;
  let page: Page;
  before(async () => {
    ui = await WebUi.start({ config: { maxRework: 0, budget: { tokens: 100_000 } } });
    const repo = new Repository(ui.workspace);
    // A session finds its children by the name of the scratch folder, so checkouts must have it too.
    repo.git('init', '--quiet', '--initial-branch=main', '..');
    repo.commit({}, 'Begin');
    page = await ui.page({ permissions: ['clipboard-read', 'clipboard-write'] });
  });
  afterEach(() => assert.deepEqual(ui.faults.splice(0), []));
  after(() => ui?.close());

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const row = (id: string) => page.locator(`.sy-task[data-task="${id}"]`);
  const pane = () => page.getByRole('complementary', { name: /^Task / });
  const badge = (text: string) => page.locator('.sy-badge', { hasText: RegExp(`^${text} $`) });
  const shows = (within: Locator, text: string) =>
    within.getByText(text, { exact: true }).waitFor();
  const type = async (line: string) => {
    await page.locator('textarea:not(.sy-input), [contenteditable=true]').last().fill(line);
    await page.keyboard.press('Enter');
  };

  test('a word deep in one result is found, and the result is rendered and copied whole', async (t) => {
    // A request to this server would be among the faults.
    const elsewhere = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    t.after(() => elsewhere.close());
    await once(elsewhere, 'listening');
    const report = reportWith(
      `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}/a.png`,
    );
    const parent = await ui.session('Search');
    const ids = ['east', 'west'].map((side) => `survey-the-billing-service-${side}-region`);
    await parent.act(...ids.map((id) => goWork('explore', `Read ${id}`, { id })));
    await parent.child(`Read ${ids[0]}`).answer(report);
    await parent.child(`Read ${ids[1]}`).answer('Nothing.');
    await parent.reaches(ids[1], 'done');
    const panel = await openPanel(page, 'Search');
    await shows(panel, '2 of 2 done');
    assert.deepEqual(await panel.locator('.sy-node > .sy-strong').allTextContents(), [
      '…east…',
      '…west…',
    ]);
    await button('History').press('Enter');
    await panel.getByLabel('Search history').fill('éCLAIR');
    await shows(row(ids[0]).locator('mark'), 'Éclair');
    assert.match(await row(ids[0]).textContent(), /The leak is in the Éclair cache\./);
    assert.equal(await panel.locator('.sy-task').count(), 1);
    await row(ids[0]).press('Enter');
    const result = region('Result');
    await result.getByRole('heading', { name: 'Findings' }).waitFor();
    await result.getByRole('cell', { name: 'high' }).waitFor();
    assert.equal((await result.locator('pre').textContent()).trim(), 'let all = vec![1];');
    assert.equal(await result.locator('img, b').count(), 0);
    assert.match(await result.textContent(), /<b>bold<\/b>/);
    assert.ok((await result.boundingBox()).width > (await panel.boundingBox()).width / 2);
    await result.locator('.sy-heading').getByRole('button', { name: 'Copy' }).press('Enter');
    await button('Copied').waitFor();
    const copied = await page.evaluate<string>('navigator.clipboard.readText()');
    assert.equal(copied, (await parent.task(ids[0])).result);
  });

  test('a failure leads with its check, and stays in sight behind 2,000 later tasks', async () => {
    const parent = await ui.session('Stuck');
    const check = 'seq 200; echo expected 4, got 5; exit 3';
    await parent.act(
      goWork('hermes', 'Good', { id: 'good', check: 'test -e good', review: 'single' }),
      goWork('hermes', 'Loose', { id: 'loose', writes: ['loose'] }),
      goWork('hermes', 'Bad', { id: 'bad', check }),
      ...['next', 'last'].map((id) => goWork('explore', 'Later', { id, after: ['bad'] })),
    );
    for (const brief of ['Loose', 'Bad', 'Good']) {
      await parent.child(brief).answer(bash(`touch ${brief.toLowerCase()}`));
      await parent.child(brief).answer('Done.');
    }
    const review = await parent.child('Review the work').next();
    const panel = await openPanel(page, 'Stuck');
    await badge('1 for you 1 failed 1 running 2 held').waitFor();
    await row('good').getByRole('img', { name: 'Review: Under way' }).waitFor();
    review.reply(call('submit_review', { findings: [] }));
    await shows(panel, '1 failed · 2 of 5 done');
    await shows(region('Needs you'), 'Stuck behind a failure: 2 · Failed: 1');
    await shows(region('In your tree'), '2 landed');
    await shows(region('How well proven'), '1 of 2 proven');
    await shows(row('good'), 'Proven');
    await shows(row('loose'), 'No check');

    await row('bad').press('Enter');
    await region('Check failed').waitFor();
    const first = pane().getByRole('region').first();
    assert.match(await first.textContent(), /^Check failed exit code 3\$ seq 200.*got 5$/s);
    const below = (box: Element) => box.scrollHeight - box.clientHeight - box.scrollTop;
    assert.ok((await first.locator('pre').last().evaluate(below)) < 2);
    assert.equal(await pane().locator('.sy-events [data-icon=done]').count(), 0);
    await page.keyboard.press('Escape');

    const other = await ui.page({ locale: 'zh-CN', colorScheme: 'dark' });
    const narrow = await openPanel(other, 'Stuck', '编排');
    await other.setViewportSize({ width: 900, height: 900 });
    await shows(narrow, '已证明 1 / 2');
    const overflow = (box: Element) => box.scrollWidth - box.clientWidth;
    assert.equal(await narrow.locator('.sy-main').evaluate(overflow), 0);
    await narrow.locator('.sy-task[data-task=loose]').click();
    await narrow.getByRole('button', { name: '撤销改动' }).click();
    await narrow.getByRole('button', { name: '是', exact: true }).click();
    await shows(narrow, '已由你撤销。');
    await other.close();

    const each = Array.from({ length: 2_000 }, (_, index) => `item ${index}`);
    await parent.idle();
    await parent.act(
      ...Array.from({ length: 110 }, (_, n) =>
        goWork('explore', `Idle ${n}`, { id: `i${n}`, after: n ? ['i0'] : [] }),
      ),
    );
    await parent.userActs('cancel', { id: 'i0' });
    await parent.act(goWork('explore', 'Scan {item}', { id: 'scan', each }));
    await badge('1 for you 1 failed 4 running 2 held 1996 queued').waitFor();
    await panel.locator('.sy-node[data-task=bad][data-status=failed]').waitFor();
    assert.equal(await panel.locator('.sy-node[data-task^=scan]').count(), 1);
    await region('Failed tasks').getByRole('button', { name: 'Dismiss' }).press('Enter');
    await button('Yes').press('Enter');
    await badge('4 running 1996 queued').waitFor();
    await panel.locator('.sy-main:focus').waitFor();
    await shows(region('Needs you'), 'Nothing');
    await button('Show the changes').press('Enter');
    await region('History').locator('[data-task=good]').waitFor();
    assert.equal(await panel.locator('.sy-task').count(), 1);
    await parent.userActs('stop');
  });

  test('a check that cannot run says why, and a group behind it is held, not queued', async () => {
    const parent = await ui.session('Unrunnable');
    const each = Array.from({ length: 100 }, (_, index) => `item ${index}`);
    await parent.act(
      goWork('hermes', 'Hope', { id: 'hope', check: 'no-such-program --all' }),
      goWork('explore', 'Scan {item}', { id: 'scan', each, after: ['hope'] }),
    );
    await parent.child('Hope').answer(bash('touch hope'));
    await parent.child('Hope').answer('Done.');
    await openPanel(page, 'Unrunnable');
    await badge('1 for you 1 failed 100 held').waitFor();
    await shows(row('scan'), 'Held');
    await row('scan').press('Enter');
    await shows(pane().locator('header'), 'Held');
    await row('hope').press('Enter');
    await region('Check failed')
      .getByText(/^The check could not run: .*no-such-program/)
      .waitFor();
    await parent.userActs('stop');
  });

  test('an answer and a sending back are kept whole, once, in the timeline', async () => {
    const parent = await ui.session('Words');
    await parent.act(goWork('explore', 'Wonder', { id: 'ask' }));
    const child = parent.child('Wonder');
    await child.answer(call('need_help', { intent: 'ask_user', content: 'Why?' }));
    const panel = await openPanel(page, 'Words');
    const answer = `    indented\n${'because '.repeat(300)}THE END`;
    await panel.getByLabel('Your answer').fill(answer);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    assert.equal(countOf((await child.answer('I see.')).told, answer), 1);
    await row('ask').and(page.locator('[data-status=done]')).press('Enter');
    await panel.getByLabel('What should change?').fill('Say more.');
    await button('Send back').dblclick();
    await pane().getByText('You sent it back').waitFor();
    assert.deepEqual(await pane().locator('blockquote').allTextContents(), [answer, 'Say more.']);
    assert.equal(countOf(await panel.textContent(), 'indented'), 1);
    await button('Timeline').press('Enter');
    assert.equal(await panel.getByRole('img', { name: /^You wrote/ }).count(), 2);
    await parent.userActs('stop');
  });

  test('a spent budget shows in All sessions, is raised once, and can be lowered again', async () => {
    const paused = await ui.session('Paused');
    await paused.respond('Hello.');
    await paused.command('/sisyphus pause');
    const parent = await ui.session('Spent');
    await parent.act(
      goWork('explore', 'Costly', { id: 'costly' }),
      goWork('explore', 'Cheap', { id: 'cheap', after: ['costly'] }),
    );
    await parent.idle();
    await parent.child('Costly').answer({ text: 'Done.', usage: { input: 100_020, output: 1 } });
    await parent.hears('budget');
    await parent.idle();
    const panel = await openPanel(page, 'Spent');
    const { input, cachedInput, output } = (await parent.board()).usage;
    const used = (input + cachedInput + output).toLocaleString('en');
    await panel.getByText(`${used} of 100,000 · 100%`).waitFor();
    await button('All sessions').press('Enter');
    await panel.getByRole('button', { name: /^Spent Out of budget .* 1 for you/ }).waitFor();
    await panel.getByRole('button', { name: /^Paused Paused .* 1 for you/ }).waitFor();
    await button('Usage').press('Enter');
    await button('Raise budget').dblclick();
    await parent.child('Cheap').answer('Done.');
    await parent.reaches('cheap', 'done');
    const field = panel.getByLabel('New limit in tokens');
    await field.press('Enter');
    assert.deepEqual(
      [await field.inputValue(), (await parent.board()).budget],
      ['200000', { tokens: 200_000 }],
    );
    await field.fill('lots');
    await shows(panel, 'New limit in tokens must be a number above 0.');
    await field.fill('5');
    await field.press('Enter');
    await shows(panel, 'The limit in Settings is 100000. Lower it there.');
    await field.fill('150000');
    await button('Lower budget').press('Enter');
    await panel.getByText('of 150,000').waitFor();
  });

  test('a deleted lesson leaves the notes too, and reaches no child', async () => {
    const parent = await ui.session('Lessons');
    await parent.act(call('note', { text: 'The ledger needs a warm cache.', keep: true }));
    await openPanel(page, 'Lessons');
    await button('Notes').press('Enter');
    await page.getByRole('heading', { name: 'Lessons 1' }).waitFor();
    await region('Lessons').getByRole('button', { name: 'Delete' }).press('Enter');
    await button('Yes').press('Enter');
    for (const name of ['Lessons 0', 'Notes 0'])
      await page.getByRole('heading', { name }).waitFor();
    await parent.act(goWork('explore', 'Inspect the ledger cache'));
    assert.doesNotMatch((await parent.child('Inspect').answer('Done.')).told, /warm cache/);
  });

  test('/sisyphus answers in plain sight, and stop outlasts a request that is under way', async () => {
    const parent = await ui.session('Commands');
    await parent.act(goWork('explore', 'Ponder', { id: 'ponder' }));
    await parent.child('Ponder').answer(call('need_help', { intent: 'ask_user', content: 'How?' }));
    await parent.hears('<need_help');
    await parent.idle();
    await openPanel(page, 'Commands');
    await type('/sisyphus status');
    await region('Reply from Sisyphus').getByText('Needs you: ponder asks: How?').waitFor();
    await page.getByRole('tab', { name: 'Chat' }).click();
    await region('Reply from Sisyphus').waitFor({ state: 'detached' });
    await page.getByText(/^Needs you: ponder asks: How\?\s+ponder: waiting for help\./).waitFor();

    const release = Promise.withResolvers<void>();
    await parent.respond(() =>
      release.promise.then(() => goWork('explore', 'Late', { id: 'late' })),
    );
    await type('/sisyphus stop');
    const stopped = page.getByText(/^Cancelled ponder\.\s+Nothing starts until/);
    await stopped.first().waitFor({ state: 'attached' });
    const requests = parent.self.requests.length;
    release.resolve();
    await parent.idle();
    await stopped.filter({ visible: true }).first().waitFor();
    assert.equal((await parent.task('late')).error.code, 'unknown_id');
    assert.equal(parent.self.requests.length, requests);
    assert.match((await parent.act(goWork('explore', 'Again')))[0], /^Accepted/);
    await parent.userActs('stop');
  });

  test('after a crash, a writer shows its files, and no time in which the host was down', async () => {
    await ui.host.set({ isolation: 'off' });
    const parent = await ui.session('Crash');
    await parent.act(goWork('hermes', 'Scribble', { id: 'scribble' }));
    await parent.child('Scribble').answer(write('half.txt', 'half\n'));
    await parent.child('Scribble').next();
    await page.close();
    await ui.host.kill();
    const diedAt = Date.now();
    await ui.host.boot();
    const { runs, createdAt } = await parent.reaches('scribble', 'failed');
    assert.ok(runs[0].endedAt <= diedAt);
    page = await ui.page();
    await openPanel(page, 'Crash');
    await row('scribble').press('Enter');
    await shows(pane(), '+half');
    await shows(region('How well proven'), 'Unfinished 1');
    const entry = await pane().locator('.sy-events > li').textContent();
    const [, seconds] = /^Work: Interrupted .* · ([\d.]+)s · /.exec(entry);
    assert.ok(Number(seconds) <= (diedAt - createdAt) / 1000 + 0.5, entry);
  });
});
