/** Tells build output from other ignored files, by name. A run of the check confirms it. */

import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dependencyFolderOf } from '../../git/snapshots/ignored.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { fileAt, parentOf, type Raw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';

const OUTPUT =
  /(^|\/)(?<!(^|\/)src\/)(dist|_?build|cmake-build-[^/]+|out|\.?output|target|bin|obj|esm|cjs|gen|_*generated_*|\.next|\.nuxt|\.svelte-kit)\/|\.(o|a|so|dylib|dll|exe|pyd|class|jar|wasm|node|map|tsbuildinfo)$/;

const COMPILED = /(\.([cm]?js|css|o|so|dylib|dll|exe|pyd|class|wasm|node)|(^|\/)[^./]+)$/;
const COMPILED_FOLDERS = ['dist', 'build', 'out', 'lib', 'esm', 'cjs'];
const NOT_COMPILED = /\.(test|spec)\.|(^|\/)__tests__\/|\.md$/;

const stemOf = (path: Raw): Raw => path.replace(/(?<=[^/])\.[^/]*$/, '');

export const isUsualOutput = (path: Raw): boolean => OUTPUT.test(path);

/** The files in one such folder are taken to come from one build. */
export function outputFolderOf(path: Raw): Raw {
  const found = OUTPUT.exec(path);
  return found?.[0].endsWith('/') ? path.slice(0, found.index + found[0].length) : parentOf(path);
}

/** `lib/a.js` has one if `sources` has `lib/a.ts` or `src/a.js`, and `app` if it has `app.c`. */
function hasSourceIn(sources: readonly Raw[]): (path: Raw) => boolean {
  const stems = new Set(sources.map(stemOf));
  return (path) => {
    const segments = stemOf(path).split('/');
    const inSrc = segments.slice(0, -1).map((_, index) => segments.with(index, 'src'));
    return [segments, ...inSrc].some((each) => stems.has(each.join('/')));
  };
}

export function builtAmong(ignored: readonly Raw[], sources: readonly Raw[]): Raw[] {
  const hasSource = hasSourceIn(sources);
  // `.env` is not made from `.env.example`.
  const isDotFile = (path: Raw): boolean => /(^|\/)\.[^/]*$/.test(path);
  return ignored.filter(
    (path) =>
      !dependencyFolderOf(path) && (isUsualOutput(path) || (!isDotFile(path) && hasSource(path))),
  );
}

/** The ignored files that were built from the changed ones: by their names, or as `a/dist` is from `a/src`. */
export async function outdatedBy(changed: readonly Raw[], ignored: Iterable<Raw>): Promise<Raw[]> {
  const sources = changed.filter((path) => !NOT_COMPILED.test(path));
  const hasSource = hasSourceIn(sources);
  const packages = new Set(sources.flatMap((path) => /^(|.*?\/)src\//.exec(path)?.[1] ?? []));
  const folders = new Set(
    [...packages].flatMap((each) => COMPILED_FOLDERS.map((name) => `${each}${name}/`)),
  );
  const outdated: Raw[] = [];
  for (const path of ignored) {
    await pace();
    if (dependencyFolderOf(path)) continue;
    const isInFolder = foldersAbove(path).some((folder) => folders.has(folder));
    if (isInFolder || (COMPILED.test(path) && hasSource(path))) outdated.push(path);
  }
  return outdated;
}

/** Whether any of these copies may have been read since it was made. A disk may keep no access times. */
export function mayHaveBeenRead(checkoutRoot: string, paths: readonly Raw[]): boolean {
  const wasRead = (path: Raw): boolean => {
    const entry = fileAt(checkoutRoot, path);
    // A file that is lent is not on disk.
    return !entry || entry.atimeMs >= entry.ctimeMs;
  };
  if (paths.length === 0) return false;
  if (paths.some(wasRead)) return true;
  const probe = join(dirname(checkoutRoot), 'probe');
  writeFileSync(probe, '-');
  utimesSync(probe, 0, 0);
  readFileSync(probe);
  const keepsTimes = statSync(probe).atimeMs > 0;
  rmSync(probe);
  return !keepsTimes;
}
