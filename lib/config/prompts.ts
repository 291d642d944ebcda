import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { traitsOf } from '../core/model/kinds.ts';
import type { Task } from '../core/model/task.ts';
import { configuredModels } from './configured-models.ts';
import type { Role } from './role-file.ts';
import type { Roles } from './roles.ts';
import type { Settings } from './settings.ts';

/** System prompts. Each depends only on the roles and the settings, so providers can cache it. */
export class Prompts {
  readonly #roles: Roles;
  readonly #settings: Settings;
  readonly #texts: Record<'sisyphus' | 'mcp' | 'child' | 'reviewer', string>;

  constructor(directory: string, roles: Roles, settings: Settings) {
    this.#settings = settings;
    const read = (name: string): string =>
      readFileSync(join(directory, `${name}.md`), 'utf8').trim();
    this.#texts = {
      sisyphus: read('sisyphus'),
      mcp: read('mcp'),
      child: read('child'),
      reviewer: read('reviewer'),
    };
    this.#roles = roles;
  }

  forParent(all: readonly Role[] = this.#roles.all, text: 'sisyphus' | 'mcp' = 'sisyphus'): string {
    const models = new Set(configuredModels(this.#settings.config, all).map(({ model }) => model));
    const choice = models.size > 0 ? `\n\nModels besides yours: ${[...models].join(', ')}` : '';
    const roles = all.map(
      ({ name, access, description }) => `- ${name} (${access}): ${description}`,
    );
    return `${this.#texts[text]}\n\n${this.#settings.config.slots} tasks run at once, and others queue. Roles:\n${roles.join('\n')}${choice}`;
  }

  forChild(task: Pick<Task, 'agent' | 'kind' | 'reviewer' | 'role'>): string {
    const parts = traitsOf(task).submitsFindings
      ? [this.#texts.reviewer, task.reviewer?.instructions]
      : [
          task.role?.prompt ?? this.#roles.find(task.agent)?.prompt,
          !!task.role?.skills?.length && `First load your skills: ${task.role.skills.join(', ')}.`,
          this.#texts.child,
        ];
    return parts.filter(Boolean).join('\n\n');
  }
}
