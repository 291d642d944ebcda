/** Unsaved changes. They are kept apart from the settings, so a save touches only what was edited. */

import type { Config, Layer } from '../../contract/settings.ts';

export type Path = readonly string[];

/**
 * An undefined value clears the field, which restores its default. A list or a command also has what
 * its field showed before, which tells the user's change from one made in the file meanwhile.
 */
export type Edit = readonly [path: Path, value: unknown, shown?: { readonly was?: unknown }];

type Tree = Readonly<Record<string, unknown>>;

const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (tree: unknown, path: Path): unknown =>
  path.reduce(
    (node, key) => (isTree(node) && Object.hasOwn(node, key) ? node[key] : undefined),
    tree,
  );

function put(tree: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const entries = Object.entries({
    ...(isTree(tree) ? tree : {}),
    [key]: put(valueAt(tree, [key]), rest, value),
  }).filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const applyEdits = (settings: unknown, edits: readonly Edit[]): unknown =>
  edits.reduce((tree, [path, value]) => put(tree, path, value), settings) ?? {};

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The user's list, with what the file has gained and without what it has lost. */
function mergedList(...versions: [was: unknown, mine: unknown, now: unknown]): unknown {
  const [was = [], mine = [], now = []] = versions.map((list): unknown[] =>
    Array.isArray(list) ? list : [],
  );
  const merged = [
    ...mine.filter((item) => now.includes(item) || !was.includes(item)),
    ...now.filter((item) => !mine.includes(item) && !was.includes(item)),
  ];
  return merged.length > 0 || versions.slice(1).some((list) => isSame(list, []))
    ? merged
    : undefined;
}

/** The edits as they apply to `settings`, which may have changed since: one for each list or command that differs. */
export const rebased = (settings: unknown, edits: readonly Edit[]): Edit[] =>
  edits.flatMap((edit): Edit[] => {
    const [path, mine, shown] = edit;
    if (!shown) return [edit];
    const alike = edits.filter(([other]) => isSame(other, path));
    if (edit !== alike.at(-1)) return [];
    const [was, now] = [alike[0]?.[2]?.was, valueAt(settings, path)];
    if (isSame(mine, was) || isSame(mine, now)) return [];
    const merges = !isSame(was, now) && [was, mine].some(Array.isArray);
    return [merges ? [path, mergedList(was, mine, now), { was: now }] : [path, mine, { was }]];
  });

/** The name of a command that both the user and the file have changed. Two commands cannot be merged. */
export const clashIn = (settings: unknown, edits: readonly Edit[]): string | undefined =>
  rebased(settings, edits)
    .find(([path, , shown]) => shown && !isSame(shown.was, valueAt(settings, path)))?.[0]
    .join('.');

/** A price is stored as a whole, so a field left empty is filled from the model's default price. */
export function withWholePrices(settings: unknown, usual: Config['prices']): unknown {
  const edits = Object.entries(usual).flatMap(([model, price]): Edit[] => {
    const own = valueAt(settings, ['prices', model]);
    return isTree(own) ? [[['prices', model], { ...price, ...own }]] : [];
  });
  return applyEdits(settings, edits);
}

/**
 * Anything but a plain number is sent as text, so that the server refuses it and names the field. So is
 * `500.000`, which many read as half a million, unless it is a price.
 */
export function numberOf(typed: string, isPrice = false): number | string | undefined {
  const text = typed.normalize('NFKC').trim();
  if (text === '') return undefined;
  const isAmbiguous = !isPrice && /^[1-9]\d{0,2}\.\d{3}$/.test(text);
  return /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text) && !isAmbiguous ? Number(text) : text;
}

function linesOf(typed: string): string[] | undefined {
  const lines = typed
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.length > 0 ? lines : undefined;
}

/** One entry to a line, so a line break within a command is shown as a sign. */
export const commandLines = (commands: readonly string[]): string =>
  commands.map((command) => command.replaceAll('\n', ' ⏎ ')).join('\n');

export const commandsOf = (typed: string): string[] | undefined =>
  linesOf(typed)?.map((line) => line.replace(/ ?⏎ ?/g, '\n'));

/** Paths may also be parted by commas, and be written as in a file. A comma within braces or quotes stays. */
export function pathsOf(typed: string): string[] | undefined {
  const items = (linesOf(typed) ?? []).flatMap(
    (line) =>
      line
        .replace(/^- +|^\[(?=.*,.*\]$)(.*)\]$/, '$1')
        .match(/\s*"[^"]*"|\s*'[^']*'|(?:\{[^}]*\}|[^,，、])+/g) ?? [],
  );
  return linesOf(items.map((item) => item.trim().replace(/^(["'“‘])(.*)["'”’]$/, '$2')).join('\n'));
}

/** What pathsOf reads back as the same. */
export const pathLines = (paths: readonly string[]): string =>
  paths.map((path) => (pathsOf(path)?.join('\n') === path ? path : `"${path}"`)).join('\n');

/** The settings that the page has no field for. "Restore defaults" keeps them. */
export function withoutFields({
  forge,
  runners,
  sandbox,
  roles = {},
  reviewModels = {},
}: Layer): unknown {
  const onRunners = Object.entries({ roles, reviewModels }).flatMap(([key, bindings]) =>
    Object.entries(bindings).flatMap(([name, binding]): Edit[] =>
      binding?.runner ? [[[key, name], binding]] : [],
    ),
  );
  return applyEdits({ forge, runners, sandbox }, onRunners);
}
