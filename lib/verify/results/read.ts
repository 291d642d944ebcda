/** Gathers the results of one command's tests, from wherever its runners put them. */

import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { joined, type TestResult, type Tests } from '../../core/model/tests.ts';
import { messageOf } from '../../core/refusal.ts';
import { withoutColours } from '../../core/text/colours.ts';
import type { Site } from '../../engine/ports.ts';
import { fileAt, isRealFolder, namesIn, readable, toRaw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { readGo, readJunit, readLibtest, readRecords, readTap } from './formats.ts';
import { labelled } from './names.ts';
import { RESULTS_FOLDER } from './probes.ts';

type Reader = (text: string) => TestResult[];

const READERS: Readonly<Record<string, Reader>> = {
  '.records': readRecords,
  '.go': readGo,
  '.libtest': readLibtest,
};

export interface Found {
  readonly tests: Tests;
  /** No probe has seen the runner, so it cannot be told to be lenient. */
  readonly isUnprobed: boolean;
}

/** This runs outside the sandbox, so it follows no link. */
async function readAll(
  root: string,
  files: readonly (readonly [string, Reader])[],
): Promise<TestResult[][]> {
  const all: TestResult[][] = [];
  let bytes = 0;
  for (const [path, read] of files) {
    await pace();
    const entry = fileAt(root, toRaw(path));
    if (!entry?.isFile()) continue;
    bytes += entry.size;
    try {
      if (bytes > LIMITS.resultBytes)
        throw new Error(`they are over ${LIMITS.resultBytes / 1e6} MB`);
      all.push(read(new TextDecoder().decode(await readFile(join(root, path)))));
    } catch (error) {
      throw new Error(
        `its test results in ${path} cannot be read: ${messageOf(error).split('\n')[0]}`,
      );
    }
  }
  return all;
}

/** Undefined if no runner has spoken. `reports` are JUnit files, from the site's folder. */
export async function readTests(
  root: string,
  site: Site,
  { reports, stdout }: { reports: readonly string[]; stdout: string },
): Promise<Found | undefined> {
  const names = isRealFolder(root, RESULTS_FOLDER)
    ? namesIn(root, RESULTS_FOLDER).map(readable)
    : [];
  const probed = await readAll(
    root,
    names.flatMap((name) => {
      const read = READERS[extname(name)];
      return read ? [[`${RESULTS_FOLDER}/${name}`, read] as const] : [];
    }),
  );
  const reported = await readAll(
    site.directory,
    reports.map((path) => [path, readJunit]),
  );
  const printed = probed.length + reported.length === 0 && readTap(withoutColours(stdout));
  const all = printed ? [printed] : [...probed, ...reported];
  if (all.length === 0) return undefined;
  // A name may hold the checkout's path, which differs from run to run.
  const outward = (test: TestResult): TestResult => ({
    ...test,
    suite: site.outward(test.suite),
    name: site.outward(test.name),
  });
  return {
    tests: joined(all.map((results) => labelled(results.map(outward)))),
    isUnprobed: probed.length === 0,
  };
}
