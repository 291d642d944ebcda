/** A repository's own settings, as far as code that a child wrote may see them. */

import { cutSecrets } from '../system/known-secrets.ts';
import { isSecretName, secretsByName, secretsByShape } from '../system/secrets.ts';
import { git, NO_FILE, splitZ } from './run.ts';

export interface Setting {
  readonly scope: string;
  readonly key: string;
  /** Absent if the key stands alone, which means true. */
  readonly value?: string;
}

/** They say how the user's own `.git` is laid out, how to reach a server, or what to run. */
const WITHHELD =
  /^(core\.(?!hookspath$)|remote\.(?!.*\.(url|fetch)$)|(extensions|include|includeif|index|feature|gc|maintenance|credential|http|url|sendemail|imap|alias|hook)\.)/;
const NAMES_REFS = /^(remote|branch)\..*\.(url|fetch|remote|merge)$/;
const LOGIN_IN_URL =
  /(?<=^https?:\/\/)([^/:]*:(?!\d+\/).*|[^/]*)@|(?<=:\/\/[^/:]*):[^/]*(?=@)|(?<=^https?:.*)[?#].*/gi;
/** A token may stand under any name, and a command's arguments may hold a password. */
const OPAQUE = /(?=[a-z]*\d)[a-z\d]{20}|\b(bearer|basic) \S|\S -/i;

export async function listSettings(cwd: string): Promise<Setting[]> {
  const fields = splitZ(await git(['config', '-z', '--list', '--show-scope'], { cwd }));
  return fields.flatMap((scope, at) => {
    const [, key, value] = /^([^\n]*)(?:\n(.*))?$/s.exec(fields[at + 1] ?? '') ?? [];
    return at % 2 === 0 && key ? [{ scope, key, value }] : [];
  });
}

function looksSecret(name: string, key: string, value: string): boolean {
  const text = `${key} ${value}`;
  return (
    isSecretName(name) ||
    OPAQUE.test(text) ||
    cutSecrets(text) !== text ||
    [...secretsByName(name, value), ...secretsByShape(text)].length > 0
  );
}

const quoted = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function sectionOf({ key, value }: Setting): string {
  const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
  const open = value?.replace(LOGIN_IN_URL, '');
  if (!name || (!NAMES_REFS.test(key) && looksSecret(`${section}.${name}`, key, open ?? '')))
    return '';
  const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  const push = section === 'remote' && name === 'url' ? `\tpushurl = ${NO_FILE}\n` : '';
  return `[${header}]\n\t${open === undefined ? name : `${name} = ${quoted(open)}`}\n${push}`;
}

/** As a config file. Its remotes have no password, and take no push. */
export const openSettings = (settings: readonly Setting[]): string =>
  settings
    .filter(({ scope, key }) => ['local', 'worktree'].includes(scope) && !WITHHELD.test(key))
    .map(sectionOf)
    .join('');
