/** A project's own settings file, as the settings page shows and writes it. */

import { mkdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { findTests } from '../config/find-tests.ts';
import { PROJECT_FOLDER, projectFolderOf, readProject } from '../config/project.ts';
import { writeSettingsFile } from '../config/settings-file.ts';
import { validate } from '../config/validation.ts';
import type { ProjectView } from '../contract/rpc.ts';
import { projectSchema } from '../contract/settings.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { repositoryRoot } from '../git/snapshots/shadow.ts';
import { physicalPath } from '../system/paths.ts';
import { requireWorkspace } from './workspace.ts';

export function loadProject(given: string): ProjectView {
  if (!isAbsolute(given)) throw new Refusal('bad_argument', `${quote(given)} is no absolute path.`);
  requireWorkspace(given);
  const workspace = physicalPath(given, '.');
  const root = repositoryRoot(workspace);
  const folder = projectFolderOf(workspace, root) ?? join(workspace, PROJECT_FOLDER);
  return {
    path: join(folder, 'settings.yaml'),
    settings: readProject(workspace, root),
    found: root
      ? findTests(workspace, root, process.platform === 'win32' ? 'powershell' : 'posix')
      : [],
  };
}

/** A file that cannot be read is refused, since this would erase what it holds. */
export function saveProject(workspace: string, input: unknown): ProjectView {
  const settings = validate(projectSchema, input, {
    code: 'bad_config',
    title: 'Not saved',
    nextStep: 'Correct or clear that.',
  });
  const { path } = loadProject(workspace);
  // A link may come with a clone, and lead anywhere.
  if (physicalPath(workspace, path) !== path)
    throw new Refusal(
      'bad_config',
      `Not saved: ${path} leads through a link. Edit that file yourself.`,
    );
  mkdirSync(dirname(path), { recursive: true });
  writeSettingsFile(path, settings, 0o666);
  return loadProject(workspace);
}
