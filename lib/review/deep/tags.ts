/** What kinds of change a diff holds. Tags decide who reviews it. */

import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type FileChange, pathsOf } from '../../git/diff.ts';

export interface TaggedChange extends FileChange {
  readonly tags: readonly string[];
}

export const KEBAB_CASE = /^[a-z0-9]+(-[a-z0-9]+)*$/;

export const LOCK_FILE =
  /(^|\/)([^/]+\.lock|[^/]+-lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/i;
const MANIFEST =
  /(^|\/)(package\.json|requirements[^/]*\.txt|pyproject\.toml|pipfile|cargo\.toml|go\.mod|gemfile|pom\.xml|build\.gradle(\.kts)?|composer\.json|\.gitmodules)$/i;
const AGENT_CONFIG =
  /(^|\/)((agents|claude|gemini|skill|copilot-instructions)(\.local)?\.md|\.cursorrules|\.?mcp\.json|[^/]*cordis[^/]*\.ya?ml)$|(^|\/)(\.(agents|claude|codex|cursor|dsh)|docs\/rules)\/|(^|\/)(prompts?|skills|agents)\/.*\.(md|txt|ya?ml)$/i;
const TEST =
  /(^|\/)(tests?|__tests__|specs?|e2e)\/|[._-](test|spec)\.[^/]+$|(^|\/)test_[^/]+$|[a-z]Tests?\.\w+$/;
const DOCS =
  /\.(mdx?|markdown|rst|adoc)$|(^|\/)docs?\/.*\.txt$|(^|\/)(readme|changelog|licen[sc]e|notice)(\.txt)?$/i;
const CONFIG = /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env)$|(^|\/)\.[^/.]+$/i;

/** The first match is the file's kind. What matches none is code. */
const KINDS: readonly [string, RegExp][] = [
  ['agent-config', AGENT_CONFIG],
  ['dependencies', LOCK_FILE],
  ['dependencies', MANIFEST],
  ['docs', DOCS],
  ['tests', TEST],
  ['config', CONFIG],
];

/** These match lower-case words, as `wordsOf` gives them. */
const TOPICS: Readonly<Record<string, RegExp>> = {
  security:
    /\b(o?auth[nz]?|authenticat\w*|authori[sz]\w*|login|passw(or)?d|secrets?|credentials?|(api|private) key|(access|refresh|session) token|bearer|jwt|cookies?|csrf|cors|permissions?|is admin|crypto\w*|(en|de)crypt\w*|md5|sha1|tls|ssl|saniti[sz]\w*|sandbox|eval|exec|spawn|popen|subprocess|os system|inner html|pickle|deseriali[sz]\w*|sql|query|req(uest)? (body|params)|chmod|sudo|unsafe|dockerfile|github workflows)\b/,
  performance:
    /\b(perf|performance|bench\w*|cach(e[sd]?|ing)|memoi[sz]\w*|batch\w*|pool|mutex|semaphore|threads?|concurren\w*|throttle|debounce|paginat\w*|sql|query|create index|(group|order) by|promise all|set interval|while true|read file sync)\b/,
};

/** A hook or a skill's script is agent configuration, and code as well. */
const SCRIPT = /\.([cm]?[jt]s|py|rb|sh|bash|ps1)$/i;
/** More of one patch than this is never put before a reviewer. */
const MOST_SCANNED = 400_000;

const CONTRACT = /\.(proto|graphql|thrift|prisma)$|(^|\/)(openapi|swagger|schema)\.\w+$/i;
const WIDE = { files: 6, folders: 3 };

/** `readFileSync` and `READ_FILE_SYNC` both become `read file sync`. */
const wordsOf = (text: string): string =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z0-9\n]+/g, ' ');

const kindOf = (path: string): string => KINDS.find(([, rule]) => rule.test(path))?.[0] ?? 'code';

function ownTags(change: FileChange): string[] {
  const kinds = pathsOf(change).map(kindOf);
  if (change.isBinary) return ['binary'];
  if (kinds.includes('agent-config') && SCRIPT.test(change.path)) kinds.push('code');
  if (!kinds.some((kind) => kind === 'code' || kind === 'config')) return kinds;
  // Removed lines count too: taking a check away matters as much as adding one.
  const edited = change.patch
    .slice(0, MOST_SCANNED)
    .split('\n')
    .filter((line) => /^[+-]/.test(line));
  const words = wordsOf([change.path, ...edited].join('\n'));
  return [...kinds, ...Object.keys(TOPICS).filter((topic) => TOPICS[topic]?.test(words))];
}

/** Structure changes when existing code moves, a contract is edited, or much code changes at once. */
function isStructural({ path, from, status }: FileChange, isWide: boolean): boolean {
  const hasMoved = from !== undefined && posix.dirname(from) !== posix.dirname(path);
  const isContract = status !== 'added' && CONTRACT.test(path);
  return isContract || (kindOf(path) === 'code' && (hasMoved || isWide));
}

export async function tagChanges(changes: readonly FileChange[]): Promise<TaggedChange[]> {
  const code = changes.filter(({ path, isBinary }) => !isBinary && kindOf(path) === 'code');
  const folders = new Set(code.map(({ path }) => posix.dirname(path)));
  const isWide = code.length >= WIDE.files && folders.size >= WIDE.folders;
  const tagged: TaggedChange[] = [];
  for (const change of changes) {
    // A large diff takes seconds in all, and every session shares this thread.
    await setImmediate();
    const structure = isStructural(change, isWide) ? ['architecture'] : [];
    tagged.push({ ...change, tags: [...new Set([...ownTags(change), ...structure])] });
  }
  return tagged;
}
