/** A small project, and the script that plays every model's part in working on it. */

import { setTimeout as delay } from 'node:timers/promises';
import { bash, call, type Reply, type Request, type Script, write } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

export const GOAL = 'Add discount codes to the cart, and document them.';

export const PROJECT: Record<string, string> = {
  'README.md': '# Cart\n\nAdds up a shopping cart.\n',
  'POLICY.md': 'Prices are whole cents. SAVE10 takes 10% off, rounded in favour of the customer.\n',
  'cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'cart.test.mjs': `import assert from 'node:assert/strict';
import { total } from './cart.mjs';

assert.equal(total([500, 499]), 999);
assert.equal(total([500, 499], 'SAVE10'), 899);
`,
};

const cart = (discounted: string): string => `export function total(prices, code) {
  const sum = prices.reduce((all, price) => all + price, 0);
  return code === 'SAVE10' ? ${discounted} : sum;
}
`;

const read = (file_path: string): Reply => call('read', { file_path });

/** There the host's shell is PowerShell, and there is no grep. */
const IS_WINDOWS = process.platform === 'win32';

const PLAN: Reply = {
  text: 'I will have the code surveyed, then the feature built and documented side by side.',
  calls: [
    goWork('explore', 'Find where the cart total is computed.', { id: 'survey' }),
    goWork('hephaestus', 'Support the discount code SAVE10 in total().', {
      id: 'discount',
      after: ['survey'],
      writes: ['cart.mjs'],
      check: 'node cart.test.mjs',
      review: 'single',
    }),
    goWork('hermes', 'Document the discount code SAVE10 in the README.', {
      id: 'docs',
      writes: ['README.md'],
      check: `${IS_WINDOWS ? 'findstr' : 'grep'} SAVE10 README.md`,
      wait: true,
    }),
  ],
};

/** Each child's answers in order, by the start of its brief. */
const CHILDREN: Record<string, Reply[]> = {
  'Find where': [
    IS_WINDOWS
      ? call('pwsh', { command: 'findstr /n total *.mjs', description: 'Search the code' })
      : bash('grep -n total *.mjs'),
    'total() is in cart.mjs:1, and cart.test.mjs tests it.',
  ],
  'Support the discount': [
    call('need_help', { intent: 'read_doc', content: 'How much does SAVE10 take off?' }),
    read('cart.mjs'),
    write('cart.mjs', cart('sum * 0.9')),
    'SAVE10 now takes 10% off.',
    read('cart.mjs'),
    write('cart.mjs', cart('Math.floor(sum * 0.9)')),
    'SAVE10 now takes 10% off, rounded down to whole cents.',
  ],
  'Document the discount': [
    read('README.md'),
    write('README.md', `${PROJECT['README.md']}\nThe code \`SAVE10\` takes 10% off the total.\n`),
    'The README now describes SAVE10.',
  ],
  'Answer the forwarded': [read('POLICY.md'), 'POLICY.md:1 says 10%, in whole cents.'],
  'Review the work': [read('cart.mjs'), call('submit_review', { findings: [] })],
};

function orchestrate({ turn, news, results }: Request): Reply {
  if (turn === 0) return PLAN;
  const help = news.match(/<need_help id="([^"]+)"/)?.[1];
  if (help) return call('forward', { from: help, target: 'librarian' });
  if (news.includes('<task-result id="discount" status="done"')) {
    return 'SAVE10 works and is documented. The tests pass, and a reviewer found nothing to block.';
  }
  return results.length > 0
    ? 'The librarian is looking that up.'
    : 'That is all of this script. Start a new session to see it again.';
}

export const demoScript =
  (latencyMs: number): Script =>
  async (request) => {
    await delay(latencyMs);
    if (request.toolNames.includes('go_work')) return orchestrate(request);
    const answers = Object.entries(CHILDREN).find(([brief]) =>
      request.opening.startsWith(brief),
    )?.[1];
    return answers?.[request.turn] ?? 'The script has nothing more for me.';
  };
