import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { traitsOf } from '../core/model/kinds.ts';
import type { Task } from '../core/model/task.ts';
import type { Roles } from './roles.ts';

/** System prompts. Each depends on the roles alone, so providers can cache it. */
export class Prompts {
  readonly #roles: Roles;
  readonly #texts: Record<'sisyphus' | 'child' | 'reviewer', string>;

  constructor(directory: string, roles: Roles) {
    const read = (name: string): string =>
      readFileSync(join(directory, `${name}.md`), 'utf8').trim();
    this.#texts = { sisyphus: read('sisyphus'), child: read('child'), reviewer: read('reviewer') };
    this.#roles = roles;
  }

  forParent(): string {
    const roles = this.#roles.all.map(
      ({ name, access, description }) => `- ${name} (${access}): ${description}`,
    );
    return `${this.#texts.sisyphus}\n\nRoles:\n${roles.join('\n')}`;
  }

  forChild(task: Pick<Task, 'agent' | 'kind' | 'reviewer'>): string {
    const parts = traitsOf(task).submitsFindings
      ? [this.#texts.reviewer, task.reviewer?.instructions]
      : [this.#roles.find(task.agent)?.prompt, this.#texts.child];
    return parts.filter(Boolean).join('\n\n');
  }
}
