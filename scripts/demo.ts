/** `npm run demo`: the real host and the packed plugin on a sample project, with a scripted model. */

import '../testkit/choose-host.ts';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asParentId } from '../lib/contract/vocabulary.ts';
import { Warnings } from '../lib/core/warnings.ts';
import { Database } from '../lib/store/database.ts';
import { Ledger } from '../lib/store/ledger.ts';
import { startWeb } from '../testkit/dsh.ts';
import { sampleProject } from './demo/project.ts';
import { demoScript, GOAL } from './demo/scenario.ts';
import { timeline } from './demo/timeline.ts';

console.log('The host, the plugin, the file edits and the checks are real. The model is SCRIPTED.');
console.log('Installing the plugin into a scratch home…\n');

const host = await startWeb();
try {
  const session = await host.open({ workspace: sampleProject() });
  const script = demoScript(300);
  let finalAnswer: unknown;
  host.model.on(async (request) => {
    const reply = await script(request);
    if (request.news.includes('<task-result id="discount"') && request.sessionId === session.id)
      finalAnswer = reply;
    return reply;
  });

  console.log(`User: ${GOAL}\n`);
  await session.prompt(GOAL);
  await session.until('the final answer', () => finalAnswer);
  await session.idle();

  const warnings = new Warnings(console.error);
  const database = new Database(join(host.home, 'dsh-sisyphus', 'ledger.db'), warnings);
  const ledger = new Ledger(database, warnings);
  console.log(timeline(ledger.journal(asParentId(session.id))).join('\n'));
  console.log(`\nSisyphus: ${finalAnswer}\n`);
  console.log(`cart.mjs is now:\n\n${readFileSync(join(session.workspace, 'cart.mjs'), 'utf8')}`);

  const board = await session.board();
  if (!board) throw new Error('The snapshot does not hold the session.');
  const { history, active, queue } = board;
  const unfinished = [...history, ...active, ...queue].filter(({ status }) => status !== 'done');
  const requests = host.model.requests.length;
  console.log(
    `${history.length} tasks, ${requests} model requests, ${session.self.requests.length} of them by Sisyphus.`,
  );
  for (const { id, status, reason } of unfinished) console.error(`${id} is ${status}: ${reason}`);
  process.exitCode = unfinished.length > 0 ? 1 : 0;
} finally {
  await host.close();
}
