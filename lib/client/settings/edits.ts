/** Unsaved changes. They are kept apart from the settings, so a save touches only what was edited. */

import type { Config } from '../../contract/settings.ts';

export type Path = readonly string[];

/** An undefined value clears the field, which restores its default. */
export type Edit = readonly [Path, unknown];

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

/** A price is stored as a whole, so a field left empty is filled from the model's default price. */
export function withWholePrices(settings: unknown, usual: Config['prices']): unknown {
  const edits = Object.entries(usual).flatMap(([model, price]): Edit[] => {
    const own = valueAt(settings, ['prices', model]);
    return isTree(own) ? [[['prices', model], { ...price, ...own }]] : [];
  });
  return applyEdits(settings, edits);
}

/** Anything but a plain number is sent as text, so that the server refuses it and names the field. */
export function numberOf(typed: string): number | string | undefined {
  const text = typed.normalize('NFKC').trim();
  if (text === '') return undefined;
  return /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text) ? Number(text) : text;
}

export function linesOf(typed: string): string[] | undefined {
  const lines = typed
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.length > 0 ? lines : undefined;
}
