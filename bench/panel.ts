/** How soon the WebUI shows a change, with as many open tasks as a parent may have. */

import { setTimeout as delay } from 'node:timers/promises';
import { openPanel, skip, WebUi } from '../testkit/browser.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, whole } from './figures.ts';

const TASKS = 500;
const SAMPLES = 21;
/** Long enough for the host's own page to finish drawing the previous child's end. */
const APART_MS = 700;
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
    let step = 0;
    const measure = async (name: string, apartMs: number): Promise<Figure> => {
      const delays: number[] = [];
      for (; delays.length < SAMPLES; step += 1) {
        const request = await parent.child(briefOf(step)).next();
        // Growing a little, so that the answers meet the polls at every phase.
        await delay(apartMs && apartMs + 15 * delays.length);
        request.reply('Done.');
        const answeredAt = performance.now();
        await page.waitForFunction(
          `document.querySelector('.sy-node[data-task=t${step}][data-status=done]') !== null`,
        );
        delays.push(performance.now() - answeredAt);
      }
      return figure(
        `A child's answer to the panel showing it done, with ${TASKS} tasks, ${name}`,
        `${whole(median(delays))} ms; slowest ${whole(Math.max(...delays))} ms`,
        'a median within 250 ms',
        median(delays) <= 250,
      );
    };
    const figures = [await measure('one at a time', APART_MS), await measure('back to back', 0)];
    const longestTask = await page.evaluate<number>('longestTask');
    return [
      ...figures,
      figure(
        "Longest task on the page's main thread meanwhile",
        longestTask ? `${whole(longestTask)} ms` : 'none over 50 ms',
      ),
    ];
  } finally {
    await ui.close();
  }
}
