/** What it takes for Python to run a checkout's code, and not the user's or an earlier task's. */

import { isRealFolder, parentOf, type Raw, removeAll } from '../system/entries.ts';

/** Within the checkout's `.git`, where the sandbox can see it and no snapshot does. */
export const PYTHON_FOLDER = 'python';

/** Also within `.git`, while a check runs: what reads its tests' results. */
export const PROBES_FOLDER = 'probes';

/** Also within `.git`, but not in its cache: what pip puts there must not outlast a task. */
const PIP_FOLDER = 'pip';
export const PIP_PROGRAMS = `${PIP_FOLDER}/${process.platform === 'win32' ? 'Scripts' : 'bin'}`;

/**
 * An environment outside the project, such as Poetry's or conda's, is not copied. An editable install
 * in it names the user's tree, so Python is made to look in the checkout instead. Nor may pip write
 * to it, so pip is given a folder in the checkout, whose packages come before the environment's.
 */
export const SITE_CUSTOMIZE = `import os, sys

def _relocate():
    tree, checkout = os.environ.get("SISYPHUS_TREE"), os.environ.get("SISYPHUS_CHECKOUT")
    if not tree or not checkout:
        return
    def moved(path):
        if isinstance(path, str) and os.path.isabs(path):
            for spelling in (path, os.path.realpath(path)):
                if (spelling + os.sep).startswith(tree + os.sep):
                    return checkout + spelling[len(tree):]
        return path
    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for key, path in getattr(module, "MAPPING", {}).items():
                module.MAPPING[key] = moved(path)
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]

def _overlay():
    checkout = os.environ.get("SISYPHUS_CHECKOUT")
    if not checkout:
        return
    prefix = os.path.join(checkout, ".git", "${PIP_FOLDER}")
    if os.environ.get("PIP_PREFIX") == prefix:
        del os.environ["PIP_PREFIX"]
    own = (checkout, os.environ.get("TMPDIR") or "/tmp")
    if os.path.realpath(sys.prefix).startswith(tuple(os.path.realpath(each) + os.sep for each in own)):
        return
    version = "python%d.%d" % sys.version_info[:2]
    libraries = ["Lib"] if os.name == "nt" else [os.path.join(each, version) for each in ("lib", "lib64")]
    folders = [os.path.join(prefix, each, "site-packages") for each in libraries]
    import site
    before = list(sys.path)
    for folder in filter(os.path.isdir, folders):
        site.addsitedir(folder)
    first = next((i for i, path in enumerate(before) if path.endswith("-packages")), len(before))
    sys.path[:] = before[:first] + [path for path in sys.path if path not in before] + before[first:]
    class WhenPipStarts:
        @staticmethod
        def find_spec(name, path=None, target=None):
            if name == "pip._internal":
                # pip uninstalls nothing that lies outside sys.prefix.
                sys.prefix = os.environ["PIP_PREFIX"] = prefix
    sys.meta_path.insert(0, WhenPipStarts)

def _run_shadowed():
    import importlib.machinery, importlib.util
    here = os.path.dirname(__file__)
    others = sys.path[sys.path.index(here) + 1:] if here in sys.path else []
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.origin and not os.path.samefile(spec.origin, __file__):
        spec.loader.exec_module(importlib.util.module_from_spec(spec))

def _probe():
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "${PROBES_FOLDER}", "python.py")
    if os.path.exists(path) and not os.environ.get("SISYPHUS_RUNNER"):
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), {"__file__": path, "__name__": "sisyphus"})

_relocate()
_overlay()
_probe()

_run_shadowed()
`;

/** After pip, pyenv rewrites its shims, and fails where the sandbox forbids that. A hook of its `exec` turns that off. */
export const PYENV_HOOK = 'pyenv-rehash() { :; }; export -f pyenv-rehash\n';

/** Call when a file is replaced. Python trusts a compiled file whose source has the same size and second. */
export async function removeCompiled(root: string, path: Raw): Promise<void> {
  const folder = parentOf(path);
  if (path.endsWith('.py') && isRealFolder(root, folder))
    await removeAll(root, folder ? `${folder}/__pycache__` : '__pycache__');
}
