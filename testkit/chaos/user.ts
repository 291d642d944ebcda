/** The user's part: a git repository that they keep editing, while changes land in it. */

import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { Repository } from '../repository.ts';
import { BULK, fileOf, SHARED } from './actors.ts';
import type { Sighting, Step, TreeRecord } from './record.ts';

const NOTES = 'notes.txt';

export class User {
  readonly record: TreeRecord;
  readonly #repository: Repository;
  readonly #writers: readonly string[];

  constructor(plan: readonly Step[]) {
    this.#writers = plan.filter(({ writes }) => writes).map(({ id }) => id);
    const sections = this.#writers.map((id) => `${id}:\n-\n-\n`).join('');
    const repository = Repository.create({ [SHARED]: sections, 'staged.txt': 'committed\n' });
    repository.git('branch', 'other');
    repository.write({ 'staged.txt': 'stashed\n' }).git('stash');
    repository.write({ 'staged.txt': 'staged\n' }).git('add', 'staged.txt');
    this.#repository = repository;
    this.record = {
      edits: [],
      lines: [],
      sightings: [],
      gitStates: [repository.state],
      litter: [],
    };
  }

  get workspace(): string {
    return this.#repository.root;
  }

  /** Mostly in the file that every writer changes too, and else in one that git does not track. */
  edit(): void {
    const { edits } = this.record;
    const line = `user ${edits.length}`;
    appendFileSync(this.#repository.path(edits.length % 3 === 2 ? NOTES : SHARED), `${line}\n`);
    edits.push(line);
  }

  #sight(id: string): Sighting {
    const repository = this.#repository;
    const folder = repository.path(id);
    const names = existsSync(folder) ? readdirSync(folder) : [];
    const section = repository.read(SHARED)?.match(new RegExp(`^${id}:.*`, 'm'))?.[0] ?? '';
    return {
      id,
      files: names.length + Number(existsSync(repository.path(fileOf(id)))),
      marks: section.split('changed').length - 1,
      wasPruned: this.record.sightings.some((each) => each.id === id && each.files === BULK + 1),
    };
  }

  get seesHalfAChange(): boolean {
    return this.#writers
      .map((id) => this.#sight(id))
      .some(({ files, marks, wasPruned }) => !wasPruned && marks > 0 && files <= BULK);
  }

  /**
   * Call while nothing lands. The user deletes one file of each change that has arrived. A second
   * landing of the same change would leave no other trace, but brings that file back.
   */
  look(): void {
    for (const sighting of this.#writers.map((id) => this.#sight(id))) {
      this.record.sightings.push(sighting);
      if (sighting.files === BULK + 1) rmSync(this.#repository.path(`${sighting.id}/1`));
    }
    this.record.gitStates.push(this.#repository.state);
  }

  lookLast(): void {
    this.look();
    const { record } = this;
    const repository = this.#repository;
    record.lines.push(
      ...[SHARED, NOTES].flatMap((file) => repository.read(file)?.split('\n') ?? []),
    );
    const known = [
      '.git',
      'staged.txt',
      SHARED,
      NOTES,
      ...this.#writers.flatMap((id) => [id, fileOf(id)]),
    ];
    record.litter.push(...readdirSync(repository.root).filter((name) => !known.includes(name)));
  }
}
