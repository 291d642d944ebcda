/** Which names and values look secret. */

import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';

/** Git reads `GIT_CONFIG_KEY_0` as a setting's name, and fails without it. */
export const isSecretName = (name: string): boolean =>
  /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(name) && !/^GIT_CONFIG_KEY_\d+$/.test(name);

/** Narrower than `isSecretName`: `MAX_TOKENS` can be withheld at no cost, but its value must stay in a text. */
const HOLDS_SECRET =
  /(key|token|secrets?|pass(word|wd|phrase)|credentials?|(^|_)(pass|pw|pat|auth|authorization|dsn|salt|cookie|webhook)|_pwd)(_|\d*$)/;
/** By its last word, or the one before a unit. Any other may only tell secrets apart, as in `API_KEY_PROD`. */
const DESCRIBES_SECRET =
  /_(path|file|dir|sock|name|id|type|user|username|host|port|domain|origin|url|uri|endpoint|callback|header|enabled|mode|provider|algorithm|issuer|audience|length|size|limit|rounds|(ttl|timeout|lifetime|age|expir[a-z]+)(_(in|ms|s|secs?|seconds|minutes|hours|days))?)$|^git_config_key_|(^|_)(public|cache|sort|partition)_key/;
const KNOWN_TOKEN =
  /(?<![\w-])(gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z\d]{36})|xox[a-z]-|sk-|[sr]k_live_|AKIA|AIza|eyJ[\w-]+\.)[\w.-]{16,}/g;
/** A password may hold a slash, but `host:3000/@scope` has a port. */
const LOGIN_IN_URL = /:\/\/([^\s/:"[]*)(?::([^\s/]+|(?!\d+[/?#]|\$)[^\s@"]{1,200}))?@/g;
/** `name=value` in a query, or in a connection string. What stands before it tells what ends it. */
const PARAMETERS = [
  /[?&]([\w.-]+)=(?=([^\s&#"']+))/g,
  /; *([\w.-]+) *= *(?=([^\r\n;"'{]+))/g,
  /(?<=[^\s;] )([\w.-]+)=(?=([^\s"']{1,2000}))/g,
  /(?<=^|[\s"'=])([\w.-]+)=(?=([^\s;"'{]{1,2000}))/g,
  /(?<![\w.-])([\w.-]+) *= *(?=(?:'([^'\n]+)'|\{([^}\n]{1,200})\}|\\?"([^"\n]+?)\\?"))/g,
];
/** The start of `$(cat file)` or `os.getenv("NAME")`. */
const CODE = /^(\$\(|`)|[([]$/;
/** As a variable, `PWD` is a folder. */
const SECRET_PARAMETER = /^(pwd|sig|signature)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^-]|-(?!----))+/g;
const NO_VALUE = /^(|true|false|null|none|yes|no|on|off|[01]|\$\{?\w+\}?)$/i;

function holdsSecret(name: string, value: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_')
    .toLowerCase()
    .replace(/(?<=webhook)_url$/, '');
  if (!HOLDS_SECRET.test(words) || DESCRIBES_SECRET.test(words)) return false;
  return !NO_VALUE.test(value) && !(isAbsolute(value) && existsSync(value));
}

export interface Secret {
  readonly value: string;
  /** A pattern. Given for a value such as `postgres`, which elsewhere in a text is only a word. */
  readonly onlyAfter?: string;
}

export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const WORD = /^(?!.*[^aeiouy]{5})[a-z]{1,15}$|^[a-z]\d{1,2}$/i;
const CAMEL_CASE = /^[A-Z]?[a-z]{2,}([A-Z][a-z]{2,}|Id|At)+$/;
/** Google's and Apple's passwords for apps are random letters in the shape of four words. */
const APP_PASSWORD = /^([a-z]{4}[ -]){3}[a-z]{4}$/;
const AMOUNT =
  /^\d{1,15}(\.\d{1,3})?$|^(\d{1,9} ?(ms|[smhdwy]|(sec|second|min|minute|hour|day)s?))+$/;
/** The part that is captured is where a webhook's URL has its secret. */
const URL_OR_PATH =
  /^[a-z][\w+:-]*:\/\/[^\s/@?]*([/?][^\s@]*)?$|^((?:[~.]{0,2}|[A-Za-z]:|[\w.-]+(?=.*\.[a-z]+$))[/\\][\w./\\-]*)$/;

function isWord(text: string): boolean {
  if (CAMEL_CASE.test(text)) return text.split(/(?=[A-Z])/).every((word) => WORD.test(word));
  return WORD.test(text) && !/.[A-Z].*[a-z]|[a-z][A-Z]/.test(text);
}

/** Whether a text may well hold it by chance. Whatever else is cut everywhere, in any project. */
function isPlain(value: string): boolean {
  if (value.length <= 5 || AMOUNT.test(value)) return true;
  const address = URL_OR_PATH.exec(value);
  if (address) {
    const parts = (address[1] ?? address[2] ?? '').split(/[\W_]/);
    return parts.every((part) => part.length < 8 || isWord(part));
  }
  return !APP_PASSWORD.test(value) && (value.match(/[^ _.,:/-]+/g) ?? []).every(isWord);
}

const secret = (value: string, place: string): Secret =>
  isPlain(value) ? { value, onlyAfter: place } : { value };

const afterName = (name: string): string =>
  `${literally(name)}[ \\t"'\\\\]{0,4}[=:]>?[ \\t"'{\\\\]{0,4}`;

/** Those that their shape gives away, whatever they are called. */
export function secretsByShape(text: string): Secret[] {
  const logins = [...text.matchAll(LOGIN_IN_URL)].flatMap(([, user = '', password]) => {
    if (password)
      return NO_VALUE.test(password) ? [] : secret(password, `://${literally(user)}:(?=\\S+@)`);
    // A token often stands in the place of the user.
    return user.length >= 20 ? { value: user } : [];
  });
  const parameters = PARAMETERS.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(
    ([, name = '', ...values]) => {
      const value = values.join('').trim();
      if (CODE.test(value)) return [];
      const isSecret = SECRET_PARAMETER.test(name) && !NO_VALUE.test(value);
      return isSecret ? secret(value, afterName(name)) : secretsByName(name, value);
    },
  );
  const keyLines = (text.match(PRIVATE_KEY) ?? []).flatMap(
    (key) => key.replaceAll('\\n', '\n').match(/[\w+/=]{16,}/g) ?? [],
  );
  return [
    ...logins,
    ...parameters,
    ...[...(text.match(KNOWN_TOKEN) ?? []), ...keyLines].map((value) => ({ value })),
  ];
}

/** Wider than `HOLDS_SECRET`: a build's property may have any name, and one that it does not read can be withheld at no cost. */
const SOUNDS_SECRET = /pass|pwd|headervalue|^master$|(?<![a-z])(pat|pw|auth|login|dsn)(?![a-z])/i;

export const withoutSecretIn = (name: string, value: string): string =>
  (isSecretName(name) || SOUNDS_SECRET.test(name)) && !/^\s*(true|false|\$\{.*\})?\s*$/.test(value)
    ? 'withheld'
    : secretsByShape(value).reduce((rest, each) => rest.replaceAll(each.value, 'withheld'), value);

/** Of a variable, or of a setting in a file. A value of several lines counts line by line. */
export function secretsByName(name: string, value: string): Secret[] {
  if (!holdsSecret(name, value.trim())) return [];
  const parts = value.split('\n').map((line) => line.trim());
  return parts.filter(Boolean).map((part) => secret(part, afterName(name)));
}

const SETTING =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s{[].*))/g;

/** As Maven's settings and `.netrc` have them. */
const PASSWORD =
  /(?<=<(?:password|passphrase)>)[^<]+|(?<=\blogin\s{1,20}\S{1,200}\s{1,20}password[ \t])\S+/g;

/** One reading serves dotenv, shell, INI, TOML, YAML and JSON. */
export function secretsInSettings(text: string): Secret[] {
  const named = [...text.matchAll(SETTING)].flatMap(([, name = '', double, single, bare = '']) =>
    secretsByName(name, double ?? single ?? bare.replace(/\s+#.*/, '')),
  );
  // A file such as Rails's `master.key` is one value.
  const whole = /^[\w+/=-]{16,}$/.test(text.trim()) && !/=./.test(text.trim().replace(/=+$/, ''));
  const passwords = (text.match(PASSWORD) ?? []).flatMap((value) =>
    secretsByName('password', value),
  );
  return [
    ...named,
    ...passwords,
    ...secretsByShape(text),
    ...(whole ? [{ value: text.trim() }] : []),
  ];
}
