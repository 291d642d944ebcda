/** DeepSeek's list prices, in US dollars per million tokens. */

import type { Price } from '../core/usage.ts';

/** With an API key, and signed in. */
const PROVIDERS = ['deepseek-official', 'deepseek-account'];

// From https://api-docs.deepseek.com/quick_start/pricing, as of December 2026. These are the peak prices.
const FLASH: Required<Price> = { cachedInput: 0.006, input: 0.3, output: 1.2 };
const AT_PEAK = new Map([
  ['deepseek-flash', FLASH],
  // Two retired names, which are served and billed as flash.
  ['deepseek-v4-flash', FLASH],
  ['deepseek-v4-flash-vision-exp', FLASH],
  ['deepseek-v4-pro', { cachedInput: 0.044, input: 1.32, output: 3.96 }],
]);

const PEAK_HOURS_UTC = [1, 2, 3, 6, 7, 8, 9];

/** Chinese public holidays are off-peak too. They are not known here, so they are overestimated. */
function isPeak(at: number): boolean {
  const date = new Date(at);
  const isWeekend = date.getUTCDay() === 0 || date.getUTCDay() === 6;
  return !isWeekend && PEAK_HOURS_UTC.includes(date.getUTCHours());
}

/** Another provider may serve a model of the same name, at a price of its own. */
export function listPrice(provider: string, model: string, at: number): Price | undefined {
  const price = PROVIDERS.includes(provider) ? AT_PEAK.get(model) : undefined;
  if (!price || isPeak(at)) return price;
  return { cachedInput: price.cachedInput / 2, input: price.input / 2, output: price.output / 2 };
}
