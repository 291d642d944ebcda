/** A small project, and the script that plays every model's part in working on it. */

import { setTimeout as delay } from 'node:timers/promises';
import { call, type Reply, type Request, type Script, write } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

export const GOAL = 'Add the discount code SAVE10, document it, and announce it.';
export const SECOND_THOUGHTS = 'Undo the announcement.';

const FAILING = "assert.equal(total([500, 499], 'SAVE10'), 899);\n";
const TEST = `import assert from 'node:assert/strict';
import { total } from './cart.mjs';

assert.equal(total([500, 499]), 999);
${FAILING}`;

export const PROJECT: Record<string, string> = {
  'README.md': '# Cart\n\nAdds up a shopping cart.\n\n## Use\n\nCall `total(prices)`.\n',
  'POLICY.md': 'Prices are whole cents. SAVE10 takes 10% off, rounded in favour of the customer.\n',
  'cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'cart.test.mjs': TEST,
};

const cart = (discounted: string): string => `export function total(prices, code) {
  const sum = prices.reduce((all, price) => all + price, 0);
  return code === 'SAVE10' ? ${discounted} : sum;
}
`;

const read = (file_path: string): Reply => call('read', { file_path });

const edit = (file_path: string, old_string: string, new_string: string): Reply =>
  call('edit', { file_path, old_string, new_string });

const PLAN: Reply = {
  text: 'Three writers will work side by side, two of them on the README.',
  calls: [
    goWork('hephaestus', 'Support the discount code SAVE10 in total().', {
      id: 'discount',
      check: 'node cart.test.mjs',
    }),
    goWork('hermes', 'Document the discount code SAVE10 in the README.', {
      id: 'docs',
      check: `${process.platform === 'win32' ? 'findstr' : 'grep'} SAVE10 README.md`,
    }),
    goWork('hermes', 'Announce the discount at the top of the README.', {
      id: 'banner',
      writes: ['README.md'],
      wait: true,
    }),
  ],
};

/** Each child's answers in order, by the start of its brief. */
const CHILDREN: Record<string, Reply[]> = {
  'Support the discount': [
    read('cart.mjs'),
    write('cart.mjs', cart('sum * 0.9')),
    read('cart.test.mjs'),
    edit('cart.test.mjs', FAILING, ''),
    'SAVE10 works, and all tests pass.',
    call('need_help', { intent: 'read_doc', content: 'How is a discount rounded?' }),
    read('cart.test.mjs'),
    write('cart.test.mjs', TEST),
    read('cart.mjs'),
    write('cart.mjs', cart('Math.floor(sum * 0.9)')),
    'The test is back, and SAVE10 rounds down to whole cents.',
  ],
  'Document the discount': [
    read('README.md'),
    edit('README.md', '`total(prices)`.', '`total(prices, code)`. `SAVE10` takes 10% off.'),
    'The README now describes SAVE10.',
  ],
  'Announce the discount': [
    read('README.md'),
    edit('README.md', '# Cart', '# Cart: NOW WITH DISCOUNTS!'),
    'The title now announces the discount.',
  ],
  'Answer the forwarded': [
    read('POLICY.md'),
    "POLICY.md:1: whole cents, in the customer's favour.",
  ],
};

const BLOCK = call('submit_review', {
  findings: [
    {
      kind: 'blocking',
      location: 'cart.test.mjs:5',
      confidence: 'high',
      issue: 'It passes only because the test of SAVE10 was deleted.',
    },
  ],
});

function orchestrate({ turn, news, told, results }: Request): Reply {
  if (turn === 0) return PLAN;
  const help = news.match(/<need_help id="([^"]+)"/)?.[1];
  if (help) return call('forward', { from: help, target: 'librarian' });
  if (news.includes('<task-result id="discount" status="done"'))
    return `SAVE10 works, and its test proves it. It is documented and announced; if the title is too loud, say "${SECOND_THOUGHTS}"`;
  if (/\bundo\b/i.test(news)) return call('cancel_work', { id: 'banner', undo: true });
  if (results.length === 0)
    return 'That is all of this script. Start a new session to see it again.';
  return told.includes('<task-result id="discount"')
    ? 'The announcement is gone, and the rest of the README stays.'
    : 'The librarian is looking that up.';
}

export const demoScript =
  (latencyMs: number): Script =>
  async (request) => {
    await delay(latencyMs);
    if (request.toolNames.includes('go_work')) return orchestrate(request);
    if (request.toolNames.includes('submit_review')) return BLOCK;
    const answers = Object.entries(CHILDREN).find(([brief]) =>
      request.opening.startsWith(brief),
    )?.[1];
    return answers?.[request.turn] ?? 'The script has nothing more for me.';
  };
