/** Finds the JUnit files that a command writes: Maven's, Gradle's, and those that `reports` names. */

import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { matcherOf } from '../../config/globs.ts';
import { hasCode, namesAt, removeAll, signatureAt, toRaw } from '../../system/entries.ts';

const isMavens = matcherOf(['{surefire,failsafe}-reports/TEST-*.xml'].map((glob) => `**/${glob}`));
const isGradles = matcherOf(['**/build/test-results/**/TEST-*.xml']);
const JVM_BUILD = /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;
const JVM_TOOL = /\b(mvnw?|gradlew?)\b/;
/** A report in `src` is a fixture. */
const HAS_NO_REPORTS = /^(\.git|\.venv|node_modules|site-packages|classes|test-classes|src)$/;

async function filesUnder(
  root: string,
  isSkipped: (name: string) => boolean,
  folder = '',
): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(
    (error: unknown) => {
      // A test may have closed a folder, and a name that is not UTF-8 leads nowhere.
      if (hasCode(error, 'EACCES', 'ENOENT')) return [];
      throw error;
    },
  );
  const found: string[][] = [];
  for (const entry of entries) {
    const path = posix.join(folder, entry.name);
    if (entry.isFile() && /\.xml$/i.test(entry.name)) found.push([path]);
    else if (entry.isDirectory() && !isSkipped(entry.name))
      found.push(await filesUnder(root, isSkipped, path));
  }
  return found.flat();
}

/**
 * Call before the command runs in `project`. The result lists the reports that it has written since to `directory`,
 * which is that folder or its overlay. One from an earlier run, the user's included, says nothing of this one.
 */
export async function watchReports(
  project: string,
  directory: string,
  command: string,
  globs: readonly string[] = [],
): Promise<() => Promise<string[]>> {
  const isJvm = JVM_TOOL.test(command) || namesAt(project).some((name) => JVM_BUILD.test(name));
  if (!isJvm && globs.length === 0) return async () => [];
  const isNamed = matcherOf(globs, { ignoresCase: true });
  const isSkipped = (name: string): boolean =>
    HAS_NO_REPORTS.test(name) && !globs.some((glob) => glob.split(/[\\/]/).includes(name));
  const list = async (): Promise<string[]> =>
    (await filesUnder(directory, isSkipped)).filter(
      (path) => isMavens(path) || isGradles(path) || isNamed(path),
    );
  const signature = (path: string): string | undefined => signatureAt(directory, toRaw(path));
  const before = new Map((await list()).map((path) => [path, signature(path)]));
  // Gradle would take its tests for up to date.
  for (const path of [...before.keys()].filter(isGradles)) await removeAll(directory, toRaw(path));
  return async () => (await list()).filter((path) => signature(path) !== before.get(path));
}
