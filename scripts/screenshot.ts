/** Makes docs/panel.png from the demo, on the real host with a scripted model: `npm run screenshot`. */

import { join } from 'node:path';
import { openPanel, WebUi } from '../testkit/browser.ts';
import { writeFiles } from '../testkit/dsh.ts';
import { ROOT } from '../testkit/hosts.ts';
import { Repository } from '../testkit/repository.ts';
import { demoScript, GOAL, PROJECT } from './demo/scenario.ts';

const TITLE = 'Add discount codes';
const path = join(ROOT, 'docs/panel.png');

const ui = await WebUi.start();
try {
  new Repository(writeFiles(ui.workspace, PROJECT)).git('init', '--quiet');
  const session = await ui.session(TITLE);
  ui.host.model.on(demoScript(300));
  await session.prompt(GOAL);
  await session.hears('<task-result id="discount" status="done"');
  await session.idle();
  const page = await ui.page({ viewport: { width: 1680, height: 1000 }, reducedMotion: 'reduce' });
  const panel = await openPanel(page, TITLE);
  await panel.getByRole('button', { name: /^discount/ }).click();
  await panel.getByRole('region', { name: 'Timeline' }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
} finally {
  await ui.close();
}
