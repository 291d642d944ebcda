/** The secret values that this process has come across, and finding or cutting them in a text. */

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { signatureOf, unlessUnreadable } from './entries.ts';
import {
  literally,
  type Secret,
  secretsByName,
  secretsByShape,
  secretsInSettings,
} from './secrets.ts';

/** What stands in a secret's place. */
export const CUT = '[secret]';

const MOST_FILE_BYTES = 100_000;
const IS_RANDOM = /^(?=.*\d)(?=.*[a-z])[^\s()]{10,}$/i;

const OF_SECRETS =
  /(^|\/)(\.env[^/]*|[^/]+\.(env|pem|key|tfvars)|\.(npmrc|pypirc|dev\.vars|git-credentials)|\.?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt))?|\.?secrets?\/[^/]+)$/i;
const EXAMPLE = /\.(example|sample|template|dist)$/i;

export const isFileOfSecrets = (path: string): boolean =>
  OF_SECRETS.test(path) && !EXAMPLE.test(path);

export const isFileOfSettings = (path: string): boolean =>
  /\.(json|ya?ml|toml|ini|conf|cfg|properties|sh)$|(settings|config)[^/]*\.(py|php|[cm]?js)$/i.test(
    path,
  );

interface Reading {
  readonly signature: string;
  readonly secrets: readonly Secret[];
  isLearnt?: true;
}

/** Each pattern, with the length of its value. */
const known = new Map<string, number>();
/** By path, each file as it was last read. */
const read = new Map<string, Reading>();
/** The values that are secrets wherever they stand. */
const unmistakable = new Set<string>();
let anyKnown: RegExp | undefined;

/** A program may print a value as it is, in JSON or in a URL. */
function spellingsOf(value: string): string[] {
  const decoded = value.replace(/%([2-7][\da-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const encoded = encodeURIComponent(value.toWellFormed());
  return [value, JSON.stringify(value).slice(1, -1), encoded, decoded];
}

function learn(secrets: readonly Secret[]): void {
  for (const { value, onlyAfter } of secrets)
    for (const spelling of spellingsOf(value)) {
      const text = literally(spelling);
      const pattern = onlyAfter ? `(?=${text})(?<=${onlyAfter})${text}(?!\\w)` : text;
      if (!known.has(pattern)) anyKnown = undefined;
      known.set(pattern, spelling.length);
      if (!onlyAfter) unmistakable.add(spelling);
    }
}

export function learnVariables(env: NodeJS.ProcessEnv): void {
  for (const [name, value = ''] of Object.entries(env))
    learn([...secretsByName(name, value), ...secretsByShape(value)]);
}

const readingOf = (path: string): Reading | undefined =>
  unlessUnreadable(() => {
    const entry = statSync(path, { throwIfNoEntry: false });
    if (!entry?.isFile() || entry.size > MOST_FILE_BYTES) return undefined;
    const signature = signatureOf(entry);
    if (read.get(path)?.signature !== signature)
      read.set(path, { signature, secrets: secretsInSettings(readFileSync(path, 'utf8')) });
    return read.get(path);
  });

/** It learns none: another project's test key may well stand in this one's code. */
export const hasSecrets = (path: string): boolean => !!readingOf(path)?.secrets.length;

/** For a file whose name says nothing, where `key: name` is only a setting. */
export const hasRandomSecret = (path: string): boolean =>
  !!readingOf(path)?.secrets.some(({ value, onlyAfter }) => !onlyAfter && IS_RANDOM.test(value));

/** A value that may be a plain word goes only from the line that names it. */
export function withoutItsSecrets(text: string): string {
  const anywhere = secretsInSettings(text).filter(({ onlyAfter }) => !onlyAfter);
  const cut = (line: string): string =>
    [...secretsInSettings(line), ...anywhere].reduce(
      (rest, { value }) => rest.replaceAll(value, 'withheld'),
      line,
    );
  return text.split('\n').map(cut).join('\n');
}

/** Returns whether it holds any. */
export function learnFile(path: string): boolean {
  const reading = readingOf(path);
  if (!reading) return false;
  if (!reading.isLearnt) learn(reading.secrets);
  reading.isLearnt = true;
  return reading.secrets.length > 0;
}

/** Files such as `.env` that lie directly in it. It needs no git. */
export function learnFolder(folder: string): void {
  unlessUnreadable(() => {
    for (const name of readdirSync(folder).filter(isFileOfSecrets)) learnFile(join(folder, name));
  });
}

export const unmistakableSecrets = (): string[] => [...unmistakable];

/** Runners shorten a long value in its middle. */
const BESIDE_DOTS = /(?<![\w+/-])[\w+/-]{8,200}(?=\.\.\.|…)|(?<=\.\.\.|…)[\w+/-]{8,200}/g;

const cutFragment = (text: string): string =>
  unmistakable.values().some((value) => value.startsWith(text) || value.endsWith(text))
    ? CUT
    : text;

export function cutSecrets(text: string): string {
  if (known.size === 0) return text;
  // The longest first, since one secret may begin with another.
  anyKnown ??= new RegExp(
    [...known]
      .sort(([, a], [, b]) => b - a)
      .map(([pattern]) => pattern)
      .join('|'),
    'g',
  );
  const cut = text.replace(anyKnown, CUT);
  return /\.\.\.|…/.test(cut) ? cut.replace(BESIDE_DOTS, cutFragment) : cut;
}
