/** A commit hook must run as it is, with the helpers that it calls. The user's other hooks stay stand-ins. */

import { existsSync, statSync } from 'node:fs';
import { dirname, join, parse, relative } from 'node:path';
import { listWithin } from '../git/snapshots/ignored.ts';
import { namesAt, type Raw, readable, textOfFile, toRaw } from '../system/entries.ts';
import { isWithin, physical } from '../system/paths.ts';
import { literally } from '../system/secrets.ts';
import { contentsOf } from '../system/write-whole.ts';
import type { Checkout } from './checkout.ts';
import { addHooks, type Hook } from './hooks.ts';

const COMMENT = /(^|\s)#.*/g;
/** A name, or a pattern at the end of a path. */
const WORD = /(?<=\/)[\w.*-]+|[\w.-]+/g;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

const wordsIn = (file: string): string[] => textOfFile(file).replace(COMMENT, '').match(WORD) ?? [];

/** An import leaves out the extension. */
const isNamedBy = (word: string, name: string): boolean =>
  word === parse(name).name ||
  new RegExp(`^${word.split('*').map(literally).join('.*')}$`).test(name);

/** The files of `folder` that belong to the hook, as `pre-commit.d/lint` does, or that one of those names. */
async function partsOf(folder: string, event: string, program: string): Promise<string[]> {
  const [words, parts] = [new Set([`${event}*`, ...wordsIn(program)]), [] as string[]];
  const others = new Set(namesAt(folder).filter((name) => !name.endsWith('.sample')));
  // A set is walked to its end, however it grows.
  for (const word of words)
    for (const name of others) {
      if (!isNamedBy(word, name)) continue;
      others.delete(name);
      for (const part of (await listWithin(folder, [toRaw(name)])).keys()) {
        const file = join(folder, readable(part));
        parts.push(readable(part));
        const [target = ''] = relative(folder, physical(file)).split(/[\\/]/);
        for (const each of [target, ...wordsIn(file)]) words.add(each);
      }
    }
  return parts;
}

/** A hook finds its helpers by where its link leads. Undefined if the checkout has no such place. */
function placeOf(
  { root, repository, loans }: Checkout,
  folder: string,
  target: string,
): string | undefined {
  if (isWithin(folder, target)) return join(root, '.git/hooks', relative(folder, target));
  if (!isWithin(repository.root, target)) return target;
  const place = join(root, relative(repository.root, target));
  const isLent = loans.paths.some((path) => isWithin(join(root, path), place));
  return isLent || existsSync(place) ? place : undefined;
}

/** Puts the hook for `event` in the checkout's `.git/hooks`, from the physical `folder`. `program` is what git will start. */
export async function addCommitHook(
  checkout: Checkout,
  folder: string,
  event: string,
  program: string,
): Promise<void> {
  const hooks = (await partsOf(folder, event, program)).flatMap((part): Hook[] => {
    const [file, path]: [string, Raw] = [join(folder, part), toRaw(`hooks/${part}`)];
    const target = physical(file);
    const place = target === file ? undefined : placeOf(checkout, folder, target);
    const here = dirname(join(checkout.root, '.git/hooks', part));
    if (place)
      return [
        { path, target: toRaw(isWithin(checkout.root, place) ? relative(here, place) : place) },
      ];
    return isFile(file)
      ? [{ path, mode: statSync(file).mode & 0o777, text: contentsOf(file) }]
      : [];
  });
  addHooks(checkout.repository, join(checkout.root, '.git'), hooks);
}
