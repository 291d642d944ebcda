/** The environment of commands in a checkout, so that none of them reaches back to the user's code. */

import { delimiter, join } from 'node:path';
import { PYTHON_FOLDER } from './python.ts';
import { relocate } from './relocate.ts';

/** The host keeps these from commands, and one that is named here would reach them after all. */
const WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_|^(OLD)?PWD$/i;

/** Paths into the tree are in PATH and VIRTUAL_ENV, say, if the host was started with a venv active. */
export function environmentOf(
  tree: string,
  checkout: string,
  inherited: NodeJS.ProcessEnv,
): Record<string, string> {
  const moved = Object.entries(inherited).flatMap(([name, value = '']): [string, string][] => {
    const relocated = WITHHELD.test(name) ? value : relocate(value, tree, checkout);
    return relocated === value ? [] : [[name, relocated]];
  });
  const pythonPath = relocate(inherited.PYTHONPATH ?? '', tree, checkout);
  return {
    ...Object.fromEntries(moved),
    SISYPHUS_TREE: tree,
    SISYPHUS_CHECKOUT: checkout,
    PYTHONPATH: [join(checkout, '.git', PYTHON_FOLDER), pythonPath].filter(Boolean).join(delimiter),
  };
}
