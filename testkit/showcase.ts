/** A plan caught in mid-flight: two tasks done, one at work, one asking, and three to come. */

import type { ToolCall } from '../lib/adapters/dsh/doctor/wire.ts';
import { MODELS } from './hosts.ts';
import { call, write } from './model.ts';
import { goWork, type Session } from './session.ts';

export const SHOWCASE_CONFIG = {
  budget: { tokens: 500_000 },
  prices: { [MODELS.usual]: { input: 0.28, cachedInput: 0.03, output: 0.42 } },
};

const usage = { input: 14_200, cached: 31_000, output: 1_900 };

export async function stageShowcase(parent: Session): Promise<void> {
  const step = (id: string, agent: string, prompt: string, more: object = {}): ToolCall =>
    goWork(agent, prompt, { id, ...more });
  await parent.respond([
    step('survey', 'explore', 'Find where orders are priced and stored'),
    step('schema', 'hephaestus', 'Add a coupons table with a code, a percentage and an expiry', {
      after: ['survey'],
      writes: ['db'],
      check: 'grep -c coupons db/coupons.sql',
    }),
    step('api', 'hephaestus', 'Apply a coupon in POST /orders', {
      after: ['schema'],
      writes: ['api'],
      review: 'single',
    }),
    step('checkout', 'hephaestus', 'Add a coupon field to the checkout page', {
      after: ['schema'],
      writes: ['web'],
    }),
    step('docs', 'hermes', 'Describe coupons in the API guide', {
      after: ['api'],
      writes: ['docs'],
    }),
    step('e2e', 'hephaestus', 'Test a discounted order from cart to receipt', {
      after: ['api', 'checkout'],
      writes: ['test'],
      wait: true,
    }),
  ]);
  const survey = parent.child('Find where orders');
  await survey.answer(call('note', { text: 'Prices are whole cents; never use floats.' }));
  await survey.answer({ text: 'Orders are priced in api/orders.ts.', usage });
  const schema = parent.child('Add a coupons table');
  await schema.answer({ calls: [write('db/coupons.sql', 'CREATE TABLE coupons ();\n')], usage });
  await schema.answer({
    text: 'Added db/coupons.sql. Codes are unique, whatever their case.',
    usage,
  });
  const content =
    'May a customer use two coupons on one order, or should the second replace the first?';
  await parent
    .child('Add a coupon field')
    .answer({ calls: [call('need_help', { intent: 'ask_user', content })], usage });
  await parent.child('Apply a coupon').next();
  await parent.hears('<need_help');
  await parent.idle();
}
