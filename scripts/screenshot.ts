/** Makes docs/panel.png from the real host, with a scripted model: `npm run screenshot`. */

import { join } from 'node:path';
import { openPanel, WebUi } from '../testkit/browser.ts';
import { ROOT } from '../testkit/hosts.ts';
import { SHOWCASE_CONFIG, stageShowcase } from '../testkit/showcase.ts';

const TITLE = 'Add coupon codes';
const path = join(ROOT, 'docs/panel.png');

const ui = await WebUi.start({ config: SHOWCASE_CONFIG });
try {
  await stageShowcase(await ui.session(TITLE));
  const page = await ui.page({ viewport: { width: 1680, height: 940 }, reducedMotion: 'reduce' });
  const panel = await openPanel(page, TITLE);
  await panel.getByRole('button', { name: /^schema/ }).click();
  await panel.getByRole('region', { name: 'Runs' }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
} finally {
  await ui.close();
}
