import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Task } from '../core/task.ts';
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

  forChild({ agent, purpose }: Pick<Task, 'agent' | 'purpose'>): string {
    const parts =
      purpose.kind === 'reviewer'
        ? [this.#texts.reviewer, purpose.instructions]
        : [this.#roles.find(agent)?.prompt, this.#texts.child];
    return parts.filter(Boolean).join('\n\n');
  }
}
