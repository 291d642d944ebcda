/** The user's part: a git repository that they keep working in, while changes land in it. */

import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { Repository } from '../repository.ts';
import { BULK, DATABASE, fileOf, SHARED } from './actors.ts';
import type { GitAction, Sighting, Step, TreeRecord } from './record.ts';

const NOTES = 'notes.txt';
/** The branch `other` and `main` both change it, so a rebase stops there. */
const CLASH = 'clash.txt';
const EDITED = [SHARED, SHARED, NOTES, DATABASE];

export class User {
  readonly record: TreeRecord;
  readonly #repository: Repository;
  readonly #writers: readonly string[];
  /** As they left it. */
  #gitState: string;
  /** While they are away from `main`: the command that takes them there. */
  #wayBack?: readonly string[];

  constructor(plan: readonly Step[]) {
    this.#writers = plan.filter(({ writes }) => writes).map(({ id }) => id);
    const sections = this.#writers.map((id) => `${id}:\n-\n-\n`).join('');
    const repository = Repository.create({
      [SHARED]: sections,
      'staged.txt': 'committed\n',
      '.gitignore': `${DATABASE}\n`,
    });
    repository.branch('other').commit({ [CLASH]: 'other\n' });
    repository.git('switch', '--quiet', 'main');
    repository.commit({ [CLASH]: 'main\n', [DATABASE]: '' });
    repository.write({ 'staged.txt': 'stashed\n' }).git('stash');
    repository.write({ 'staged.txt': 'staged\n' }).git('add', 'staged.txt');
    this.#repository = repository;
    this.#gitState = repository.state.join();
    this.record = {
      edits: [],
      lines: [],
      sightings: [],
      gitStates: [],
      gitActions: [],
      strays: [],
      litter: [],
    };
  }

  get workspace(): string {
    return this.#repository.root;
  }

  /** In the file that every writer changes too, in one that git does not track, or in their database. */
  edit(): void {
    if (this.isAway) return;
    const { edits } = this.record;
    const line = `user ${edits.length}`;
    appendFileSync(
      this.#repository.path(EDITED[edits.length % EDITED.length] ?? NOTES),
      `${line}\n`,
    );
    edits.push(line);
  }

  get isAway(): boolean {
    return this.#wayBack !== undefined;
  }

  #withGit(act: (repository: Repository) => void): void {
    const repository = this.#repository;
    this.record.gitStates.push([this.#gitState, repository.state.join()]);
    act(repository);
    this.#gitState = repository.state.join();
  }

  /** Git refuses to leave `main` if a change has arrived since the commit, and then they stay. */
  useGit(action: GitAction): void {
    this.#withGit((repository) => {
      const attempt = (...args: string[]): unknown => spawnSync('git', args, repository.options);
      if (action === 'collections of garbage') {
        repository.git('commit', '--quiet', '--amend', '--allow-empty', '--message', randomUUID());
        repository.git('reflog', 'expire', '--expire=now', '--all');
        repository.git('gc', '--quiet', '--prune=now');
        this.record.gitActions.push(action);
        return;
      }
      attempt('add', '--all');
      attempt('commit', '--quiet', '--message', 'Work so far');
      const isRebase = action === 'rebases stopped at a conflict';
      attempt(isRebase ? 'rebase' : 'switch', 'other');
      if (repository.git('branch', '--show-current') === 'main') return;
      this.#wayBack = isRebase ? ['rebase', '--abort'] : ['switch', '--quiet', '--force', 'main'];
      this.record.gitActions.push(action);
    });
  }

  /** Call while nothing lands. Whatever has changed meanwhile has landed where it must not. */
  comeBack(): void {
    const wayBack = this.#wayBack;
    if (!wayBack) return;
    this.#withGit((repository) => {
      const changed = repository.git('ls-files', '--modified', '--others', '--exclude-standard');
      this.record.strays.push(...changed.split('\n').filter((path) => path && path !== CLASH));
      repository.git(...wayBack);
    });
    this.#wayBack = undefined;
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
    this.comeBack();
    for (const sighting of this.#writers.map((id) => this.#sight(id))) {
      this.record.sightings.push(sighting);
      if (sighting.files === BULK + 1) rmSync(this.#repository.path(`${sighting.id}/1`));
    }
    this.#withGit(() => {});
  }

  lookLast(): void {
    this.look();
    const { record } = this;
    const repository = this.#repository;
    record.lines.push(
      ...[...new Set(EDITED)].flatMap((file) => repository.read(file)?.split('\n') ?? []),
    );
    const known = [
      ...['.git', '.gitignore', 'staged.txt', CLASH, ...EDITED],
      ...this.#writers.flatMap((id) => [id, fileOf(id)]),
    ];
    record.litter.push(...readdirSync(repository.root).filter((name) => !known.includes(name)));
  }
}
