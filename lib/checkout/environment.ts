/** The environment of commands in a checkout, so that none of them reaches back to the user's code. */

import { delimiter, join } from 'node:path';
import { relocate } from '../system/relocate.ts';
import { storeEnvironment } from './packages/index.ts';
import { PIP_PROGRAMS, PYTHON_FOLDER } from './python.ts';

/** The host keeps these from commands, and one that is named here would reach them after all. */
const WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_|^(OLD)?PWD$/i;

/** Paths into the tree are in PATH and VIRTUAL_ENV, say, if the host was started with a venv active. */
export function environmentOf(
  tree: string,
  checkout: string,
  inherited: NodeJS.ProcessEnv,
  lentStores: Readonly<Record<string, string>> = {},
): Record<string, string> {
  const moved = Object.entries(inherited).flatMap(([name, value = '']): [string, string][] => {
    const relocated = WITHHELD.test(name) ? value : relocate(value, tree, checkout);
    return relocated === value ? [] : [[name, relocated]];
  });
  const ahead = (folder: string, others = ''): string =>
    [join(checkout, '.git', folder), relocate(others, tree, checkout)]
      .filter(Boolean)
      .join(delimiter);
  // Windows spells it `Path`, and of two spellings a command gets only one.
  const path = Object.keys(inherited).find((name) => name === 'PATH' || name === 'Path');
  return {
    ...Object.fromEntries(moved),
    ...storeEnvironment(checkout),
    ...lentStores,
    SISYPHUS_TREE: tree,
    SISYPHUS_CHECKOUT: checkout,
    PYTHONPATH: ahead(PYTHON_FOLDER, inherited.PYTHONPATH),
    PYENV_HOOK_PATH: ahead(PYTHON_FOLDER, inherited.PYENV_HOOK_PATH),
    ...(path && { [path]: ahead(PIP_PROGRAMS, inherited[path]) }),
  };
}
