/** The environment of commands in a checkout, so that none of them reaches back to the user's code. */

import { delimiter, join } from 'node:path';
import { relocate } from './relocate.ts';

/** Within the checkout's `.git`, where the sandbox can see it and no snapshot does. */
export const PYTHON_FOLDER = 'python';

/**
 * An environment outside the project, such as Poetry's or conda's, is not copied. An editable install
 * in it names the user's tree, so Python is made to look in the checkout instead.
 */
export const SITE_CUSTOMIZE = `import os, sys

def _relocate():
    tree, checkout = os.environ.get("SISYPHUS_TREE"), os.environ.get("SISYPHUS_CHECKOUT")
    if not tree or not checkout:
        return
    def moved(path):
        inside = isinstance(path, str) and (path + os.sep).startswith(tree + os.sep)
        return checkout + path[len(tree):] if inside else path
    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for key, path in getattr(module, "MAPPING", {}).items():
                module.MAPPING[key] = moved(path)
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]

def _run_shadowed():
    import importlib.machinery, importlib.util
    others = [path for path in sys.path if path != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and not os.path.samefile(spec.origin, __file__):
        spec.loader.exec_module(importlib.util.module_from_spec(spec))

_relocate()
_run_shadowed()
`;

/** Such as PATH and VIRTUAL_ENV, when the host was started with the project's environment active. */
const NAMES_PATHS = /(PATH|_ENV|_PREFIX|_HOME|_ROOT|_DIR)$/i;

export function environmentOf(
  tree: string,
  checkout: string,
  inherited: NodeJS.ProcessEnv,
): Record<string, string> {
  const moved = Object.entries(inherited).flatMap(([name, value = '']): [string, string][] => {
    const relocated = NAMES_PATHS.test(name) ? relocate(value, tree, checkout) : value;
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
