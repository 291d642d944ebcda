import assert from 'node:assert/strict';
import { test } from 'node:test';
import { branch } from '../../lib/app/branch.ts';
import { userContinues } from '../../lib/app/user.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { landed, project } from '../support/writers.ts';

const BOTH_KEPT = 'Made the branch kept, with 2 commit(s): a, b.';

async function twoLanded(t) {
  const { rig, parent } = await project(t);
  await landed(parent, 'a', { 'a.js': 'a\n' });
  rig.clock.jump(1);
  await landed(parent, 'b', { 'a.js': 'b\n' }, { midway: true });
  const keep = async () =>
    inEnglish((await branch(rig.app, rig.app.boards.held(parent.id), 'kept')).account);
  const sendBack = () => parent.execute((draft) => userContinues(draft, 'a', 'More'));
  return { rig, keep, sendBack };
}

test('a task that is sent back as the branch is begun is on it', async (t) => {
  const { keep, sendBack } = await twoLanded(t);
  const made = keep();
  sendBack();
  assert.equal(await made, BOTH_KEPT);
});

test('a task that is sent back between two pages of the history is on the branch', async (t) => {
  const { rig, keep, sendBack } = await twoLanded(t);
  const { ledger } = rig.app;
  const history = ledger.history.bind(ledger);
  t.mock.method(ledger, 'history', (parentId, query) => {
    if (query.before !== undefined) sendBack();
    return history(parentId, { ...query, limit: 1 });
  });
  assert.equal(await keep(), BOTH_KEPT);
});
