/** Files with one JSON value to a line, read and written without holding up the thread. */

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { z } from 'zod';
import { pace } from './pace.ts';
import { streamWhole } from './write-whole.ts';

const LINES_PER_WRITE = 500;

/** The file appears whole or not at all. */
export async function writeLines(path: string, values: Iterable<unknown>): Promise<void> {
  async function* batches(): AsyncGenerator<string> {
    let batch: string[] = [];
    for (const value of values) {
      if (batch.push(`${JSON.stringify(value)}\n`) < LINES_PER_WRITE) continue;
      yield batch.join('');
      batch = [];
      await pace();
    }
    yield batch.join('');
  }
  await streamWhole(path, batches());
}

export async function readLines<Value>(path: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const values: Value[] = [];
  for await (const line of createInterface({ input: createReadStream(path) }))
    values.push(schema.parse(JSON.parse(line)));
  return values;
}
