/** One file of git's settings may include others. */

import { dirname } from 'node:path';
import { textOfFile } from './entries.ts';
import { physicalPath, withHome } from './paths.ts';

const INCLUDED = /\b(path[ \t]*=)(?<=\[include.*\][^[]*)[ \t]*"?([^"#;\r\n]*[^"#;\s])"?/gi;

const includedBy = (file: string, name: string): string =>
  physicalPath(dirname(file), withHome(name));

/** `text` is that of git's settings in `file`, and `nameOf` gives the new value for each file that they include. */
export const withIncludes = (
  file: string,
  text: string,
  nameOf: (path: string) => string,
): string =>
  text.replace(INCLUDED, (_, key: string, name: string) => key + nameOf(includedBy(file, name)));

export function andIncluded(files: readonly string[]): string[] {
  const paths = new Set(files);
  for (const path of paths)
    for (const [, , name = ''] of textOfFile(path).matchAll(INCLUDED))
      paths.add(includedBy(path, name));
  return [...paths];
}
