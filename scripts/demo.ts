/** `npm run demo`: the real host and the packed plugin on a sample project, with a scripted model. */

import '../testkit/choose-host.ts';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asParentId } from '../lib/contract/vocabulary.ts';
import { Warnings } from '../lib/core/warnings.ts';
import { Ledger } from '../lib/store/ledger.ts';
import { openDatabase } from '../lib/store/open.ts';
import { CommandLine } from '../testkit/command-line.ts';
import { startWeb } from '../testkit/dsh.ts';
import { sampleProject } from './demo/project.ts';
import { demoScript, GOAL, PROJECT, SECOND_THOUGHTS } from './demo/scenario.ts';
import { timeline } from './demo/timeline.ts';

console.log('The host, the plugin, the file edits and the checks are real. The model is SCRIPTED.');
console.log('Installing the plugin into a scratch home…\n');

const host = await startWeb();
try {
  const session = await host.open({ workspace: sampleProject() });
  const warnings = new Warnings(console.error);
  const script = demoScript(300);
  let answer: unknown;
  host.model.on(async (request) => {
    const reply = await script(request);
    const isFinal =
      typeof reply === 'string' && request.told.includes('<task-result id="discount"');
    if (isFinal) answer = reply;
    return reply;
  });

  let shown = 0;
  for (const words of [GOAL, SECOND_THOUGHTS]) {
    console.log(`User: ${words}\n`);
    answer = undefined;
    await session.prompt(words);
    await session.until('an answer', () => answer);
    await session.idle();
    const database = openDatabase(join(host.home, 'dsh-sisyphus', 'ledger.db'), warnings);
    const lines = timeline(new Ledger(database, warnings).journal(asParentId(session.id)));
    database.close();
    console.log(`${lines.slice(shown).join('\n')}\n\nSisyphus: ${answer}\n`);
    shown = lines.length;
  }

  const read = (file: string): string => readFileSync(join(session.workspace, file), 'utf8');
  for (const file of ['cart.mjs', 'README.md']) console.log(`${file} is now:\n\n${read(file)}`);
  const [all, own] = [host.model.requests.length, session.self.requests.length];
  console.log(`${all} model requests, ${own} of them by Sisyphus.`);

  const prove = await new CommandLine().run(session.workspace, 'prove', '--check', 'node --test');
  console.log(
    `\nWith no host and no model, \`sisyphus prove --check "node --test"\` judges the uncommitted files:\n\n${prove.stdout}${prove.stderr}`,
  );

  const { isolated, proof } = await session.reaches('discount', 'done');
  assert.ok(isolated, 'The writers got no checkouts. The demo needs git 2.38 or later.');
  assert.equal(proof, 'proven');
  if (!prove.stderr.includes('No sandbox can be had')) assert.match(prove.stdout, /^proven/m);
  assert.equal(read('cart.test.mjs'), PROJECT['cart.test.mjs']);
  assert.match(read('README.md'), /^# Cart\n.*takes 10% off/s);
} finally {
  await host.close();
}
