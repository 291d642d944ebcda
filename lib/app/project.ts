/** What a session's project adds to the user's settings and roles. */

import { projectFolderOf, readProject } from '../config/project.ts';
import { type RoleSet, rolesFor } from '../config/project-roles.ts';
import type { Role } from '../config/role-file.ts';
import type { TaskSpec } from '../core/model/spec.ts';
import type { Services } from '../engine/job.ts';
import { repositoryRoot } from '../git/snapshots/shadow.ts';

export const projectFolderIn = (workspace: string): string | undefined =>
  projectFolderOf(workspace, repositoryRoot(workspace));

export const rolesIn = ({ roles, warnings }: Services, workspace: string): RoleSet =>
  rolesFor(roles, projectFolderIn(workspace), warnings);

/** Whether writers wait for the user. A project can only switch that on. */
export function needsApproval({ settings }: Services, workspace: string): boolean {
  return (
    settings.config.approvePlans ||
    readProject(workspace, repositoryRoot(workspace)).approvePlans === true
  );
}

/** A project's role is kept with the task, since a task may change the file or outlive it. */
export function roleSpecOf({ isOfProject, prompt, tools, skills }: Role): TaskSpec['role'] {
  return isOfProject || tools || skills
    ? { prompt: isOfProject && prompt, tools, skills }
    : undefined;
}
