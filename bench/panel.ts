/** How soon the WebUI shows a change, with as many open tasks as a parent may have. */

import { openPanel, skip, WebUi } from '../testkit/browser.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, whole } from './figures.ts';

const TASKS = 500;
const SAMPLES = 21;
const TITLE = 'Large';

const briefOf = (step: number): string => `Step ${step}.`;

/** Runs in the page. A long task is one that keeps it from drawing for over 50 ms. */
const WATCH_LONG_TASKS = `window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: 'longtask' });`;

export async function benchPanel(): Promise<Figure[]> {
  if (skip) return [figure('The panel', `not measured: ${skip}`)];
  const ui = await WebUi.start();
  try {
    const parent = await ui.session(TITLE);
    await parent.act(
      ...Array.from({ length: TASKS }, (_, step) =>
        goWork('explore', briefOf(step), { id: `t${step}`, after: step ? [`t${step - 1}`] : [] }),
      ),
    );
    const page = await ui.page();
    const panel = await openPanel(page, TITLE);
    await panel.locator('.sy-node').first().waitFor();
    await page.evaluate(WATCH_LONG_TASKS);
    const delays: number[] = [];
    for (let step = 0; step < SAMPLES; step += 1) {
      await parent.child(briefOf(step)).answer('Done.');
      const answeredAt = performance.now();
      await page.waitForFunction(
        `document.querySelector('.sy-node[data-task=t${step}][data-status=done]') !== null`,
      );
      delays.push(performance.now() - answeredAt);
    }
    const longestTask = await page.evaluate<number>('longestTask');
    const slowest = Math.max(...delays);
    return [
      figure(
        `A child's answer to the panel showing it done, with ${TASKS} tasks`,
        `${whole(median(delays))} ms; slowest ${whole(slowest)} ms`,
        'within 250 ms',
        slowest <= 250,
      ),
      figure(
        "Longest task on the page's main thread meanwhile",
        longestTask ? `${whole(longestTask)} ms` : 'none over 50 ms',
      ),
    ];
  } finally {
    await ui.close();
  }
}
