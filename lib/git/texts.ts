import { LIMITS } from '../core/limits.ts';
import { type GitOptions, git, gitText } from './run.ts';

const MOST_BYTES_IN_ALL = 8_000_000;

/** Each blob's text, as far as the limits allow. `names` are ids, or `tree:path`. */
export async function textsOf(
  raw: GitOptions,
  names: readonly string[],
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (names.length === 0) return texts;
  const ask = (option: string, asked: readonly string[]): Promise<Buffer> =>
    git(['cat-file', `${option}=%(objectsize)`], {
      ...raw,
      input: Buffer.from(`${asked.join('\n')}\n`),
    });
  const sizes = (await ask('--batch-check', names)).toString().split('\n').map(Number);
  let room = MOST_BYTES_IN_ALL;
  const fitting = names.filter((_, index) => {
    const size = sizes[index] ?? Number.NaN;
    if (size <= LIMITS.parsedBytes) room -= size;
    return size <= LIMITS.parsedBytes && room >= 0;
  });
  const output = await ask('--batch', fitting);
  let at = 0;
  for (const name of fitting) {
    const start = output.indexOf('\n', at) + 1;
    const end = start + Number(output.toString('latin1', at, start));
    texts.set(name, output.toString('utf8', start, end));
    at = end + 1;
  }
  return texts;
}

/** Returns its id. */
export const storeBlob = (raw: GitOptions, input: Buffer): Promise<string> =>
  gitText(['hash-object', '-w', '--stdin'], { ...raw, input });
