/** Tells build output from other ignored files, by name. A run of the check confirms it. */

import type { Raw } from './entries.ts';
import { dependencyFolderOf } from './ignored.ts';

const OUTPUT =
  /(^|\/)(?<!(^|\/)src\/)(dist|_?build|out|\.?output|target|bin|obj|esm|cjs|gen|_*generated_*|\.next|\.nuxt|\.svelte-kit)\/|\.(o|a|so|dylib|dll|exe|pyd|class|jar|wasm|node|map|tsbuildinfo)$/;

const stemOf = (path: Raw): Raw => path.replace(/(?<=[^/])\.[^/]*$/, '');

export const isUsualOutput = (path: Raw): boolean => OUTPUT.test(path);

/** `lib/a.js` is built too if `sources` has `lib/a.ts` or `src/a.js`, and `app` if it has `app.c`. */
export function builtAmong(ignored: readonly Raw[], sources: readonly Raw[]): Raw[] {
  const stems = new Set(sources.map(stemOf));
  const hasSource = (path: Raw): boolean => {
    const segments = stemOf(path).split('/');
    const inSrc = segments.slice(0, -1).map((_, index) => segments.with(index, 'src'));
    return [segments, ...inSrc].some((each) => stems.has(each.join('/')));
  };
  // `.env` is not made from `.env.example`.
  const isDotFile = (path: Raw): boolean => /(^|\/)\.[^/]*$/.test(path);
  return ignored.filter(
    (path) =>
      !dependencyFolderOf(path) && (isUsualOutput(path) || (!isDotFile(path) && hasSource(path))),
  );
}
