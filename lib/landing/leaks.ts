/** A branch is pushed sooner or later, so none of the user's secrets may enter it. */

import { type GitOptions, git } from '../git/run.ts';
import { textsOf } from '../git/texts.ts';
import { ABSENT, differences } from '../git/trees.ts';
import { readable } from '../system/entries.ts';
import { secretsIn } from '../system/known-secrets.ts';

/** The files in which the second tree has a secret that the first has nowhere. */
export async function filesWithSecrets(
  raw: GitOptions,
  [before, after]: readonly [string, string],
): Promise<string[]> {
  const changed = (await differences(raw, before, after)).filter(
    (each) => each.after.mode !== ABSENT,
  );
  const texts = await textsOf(
    raw,
    changed.map((each) => each.after.id),
  );
  const isNew = async (secret: string): Promise<boolean> => {
    // As input, since other users can read a command's arguments.
    const input = Buffer.from(secret.split('\n').reduce((a, b) => (b.length > a.length ? b : a)));
    return (
      (await git(['grep', '-l', '-F', '-f', '-', before], { ...raw, input, tolerate: [1] }))
        .length === 0
    );
  };
  const files: string[] = [];
  for (const {
    path,
    after: { id },
  } of changed)
    if ((await Promise.all(secretsIn(texts.get(id) ?? '').map(isNew))).includes(true))
      files.push(readable(path));
  return files;
}
