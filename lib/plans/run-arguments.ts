import { parseArgs } from 'node:util';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import type { Shard } from './order.ts';
import type { RunRequest } from './users-run.ts';

export const RUN_USAGE = 'run PLAN [--report FILE] [--branch NAME] [--shard I/N]';

const MOST_SHARDS = 1_000;

/** Quotes keep a path with spaces together. A backslash is kept, for the sake of Windows. */
export const wordsOf = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

export function shardOf(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new Error(
    `--shard is ${quote(text)}; give I/N, with I from 1 to N and N up to ${MOST_SHARDS}`,
  );
}

/** What is wrong with a command's arguments, without the advice that Node's `parseArgs` appends. */
export const faultInArguments = (error: unknown): string | undefined =>
  messageOf(error).split('. To specify')[0];

export function parseRun(text: string): RunRequest {
  try {
    const options = {
      report: { type: 'string' },
      branch: { type: 'string' },
      shard: { type: 'string' },
    } as const;
    const { values, positionals } = parseArgs({
      args: wordsOf(text),
      options,
      allowPositionals: true,
    });
    const [plan, another] = positionals;
    if (!plan || another !== undefined)
      throw new Error('name one plan, in quotes if it has spaces');
    return {
      ...values,
      plan,
      shard: values.shard === undefined ? undefined : shardOf(values.shard),
    };
  } catch (error) {
    throw new Refusal('bad_argument', `${faultInArguments(error)}. Use /sisyphus ${RUN_USAGE}.`);
  }
}
