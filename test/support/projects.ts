/** Projects with installed dependencies, made without a registry. */

import { join } from 'node:path';
import { writeFiles } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { needs, shell } from './machine.ts';

export const PYTHON = needs('python3', '-c', 'import venv');

/** The root depends on the package `lib`, which exports "user" and has the command `say`. */
export function workspaceOf(manager: 'npm' | 'pnpm'): Repository {
  const dependencies = { lib: manager === 'npm' ? '*' : 'workspace:*' };
  const repo = Repository.create({
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ name: 'root', workspaces: ['packages/*'], dependencies }),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/lib/package.json': JSON.stringify({
      name: 'lib',
      version: '1.0.0',
      bin: { say: 'say.js' },
    }),
    'packages/lib/index.js': "module.exports = 'user';\n",
    'packages/lib/say.js': "#!/usr/bin/env node\nconsole.log(require('./index.js'));\n",
  });
  const pnpm = `'${join(ROOT, 'node_modules/.bin/pnpm')}' install --offline --store-dir .git/store`;
  shell(repo.root, manager === 'npm' ? 'npm install --offline --no-audit --no-fund' : pnpm);
  return repo;
}

const finderOf = (project: string): string => `import sys
from importlib.util import spec_from_file_location
MAPPING = {"mapped": ${JSON.stringify(join(project, 'lib/mapped.py'))}}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return spec_from_file_location(name, MAPPING[name]) if name in MAPPING else None
def install():
    sys.meta_path.append(Finder)
`;

/**
 * A virtual environment with the two forms that `pip install -e` writes: `src` on the path, and a
 * finder for `lib/mapped.py`. Its command `who` prints `plain.WHO`.
 */
export function editableVenv(venv: string, project: string): void {
  shell(project, `python3 -m venv --without-pip '${venv}'`);
  const packages = shell(venv, `bin/python -c "import site; print(site.getsitepackages()[0])"`);
  writeFiles(packages, {
    '__editable__.plain.pth': `${join(project, 'src')}\n`,
    '__editable__.mapped.pth': 'import __editable___finder; __editable___finder.install()\n',
    '__editable___finder.py': finderOf(project),
  });
  script(venv, 'bin/who', '');
  writeFiles(venv, { 'bin/who': `#!${venv}/bin/python\nimport plain\nprint(plain.WHO)\n` });
}
