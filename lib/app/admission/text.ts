import { Refusal } from '../../core/refusal.ts';

export function requireText(name: string, text: string, limit: number): void {
  if (text.trim() === '') {
    throw new Refusal('bad_argument', `${name} is empty. Fill it in.`, {
      forModel: `${name} is empty. Write it out and call again.`,
    });
  }
  if (text.length > limit) {
    throw new Refusal(
      'over_limit',
      `${name} has ${text.length} characters; the limit is ${limit}. ` +
        'Shorten it, or put the detail in a file and name that.',
    );
  }
}
