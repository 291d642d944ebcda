/** The folder that holds a checkout, and the files beside the copy that say what is known about it. */

import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const FILES = {
  index: 'index',
  copies: 'ignored.jsonl',
  links: 'links.jsonl',
  modes: 'modes.jsonl',
  /** The task's `writes`. */
  writes: 'writes.json',
  /** The keys of the installs that have run for its task, one to a line. */
  installed: 'installed',
  bytes: 'bytes',
  /** A folder, with all that it takes to mount what the checkout has been lent. */
  loans: 'loans',
  whiteout: 'whiteout',
  /** Present once the copy is complete. */
  ready: 'ready',
  /** Present, and naming its tree, while the copy is as `clean` left it. */
  clean: 'clean',
} as const;

export const fileIn = (home: string, name: keyof typeof FILES): string => join(home, FILES[name]);

/** Empty if there is no such file. */
export const textIn = (home: string, name: keyof typeof FILES): string =>
  existsSync(fileIn(home, name)) ? readFileSync(fileIn(home, name), 'utf8') : '';

export const isComplete = (home: string): boolean => existsSync(fileIn(home, 'ready'));

export const bytesIn = (home: string): number => Number(textIn(home, 'bytes'));

export const rootIn = (home: string, { root }: { readonly root: string }): string =>
  join(home, 'tree', basename(root));
