/** Real git repositories in scratch folders. */

import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIRST_WITH_CONFIG_HOOKS } from '../lib/git/config-hooks.ts';
import { isOlder } from '../lib/git/run.ts';
import { writeFiles } from './dsh.ts';
import { scratch } from './install.ts';

type Files = Record<string, string | Uint8Array>;

interface PullRequest {
  number: number;
  url: string;
  title: string;
  body: string;
  baseRefName: string;
  headRefOid: string;
  isCrossRepository: boolean;
}

const ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

const GIT_VERSION = execFileSync('git', ['version'], { encoding: 'utf8' });

export const NEEDS_CONFIG_HOOKS = {
  skip: isOlder(GIT_VERSION, FIRST_WITH_CONFIG_HOOKS) && 'This git has no hooks in its config.',
};

export class Repository {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** On the branch `main`, with one commit if there are files. */
  static create(files?: Files, ...options: string[]): Repository {
    const repository = new Repository(scratch('repo'));
    repository.git('init', '--quiet', '--initial-branch=main', ...options);
    if (files) repository.commit(files, 'Begin');
    return repository;
  }

  /** Git heeds `--depth` and `--filter` only if the source is a `file://` URL. */
  static clone(source: string, ...options: string[]): Repository {
    const repository = new Repository(scratch('clone'));
    repository.git('clone', '--quiet', ...options, source, '.');
    return repository;
  }

  /** For running git here, as the user would. */
  get options(): { cwd: string; env: NodeJS.ProcessEnv } {
    return { cwd: this.root, env: { ...process.env, ...ENV } };
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { ...this.options, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  path(file: string): string {
    return join(this.root, file);
  }

  /** Undefined if there is no such file. */
  read(file: string): string | undefined {
    return existsSync(this.path(file)) ? readFileSync(this.path(file), 'utf8') : undefined;
  }

  /** All that is the user's in git besides their files: the index, HEAD, refs and the stash. */
  get state(): string[] {
    const index = this.git('rev-parse', '--path-format=absolute', '--git-path', 'index');
    return [
      existsSync(index) ? readFileSync(index, 'base64') : '',
      this.git('branch', '--show-current'),
      this.git('for-each-ref'),
      this.git('stash', 'list'),
    ];
  }

  write(files: Files): this {
    writeFiles(this.root, files);
    return this;
  }

  branch(name: string): this {
    this.git('checkout', '--quiet', '-b', name);
    return this;
  }

  commit(files: Files = {}, message = 'Change'): string {
    this.write(files).git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Publishes HEAD as a pull request against main, and returns what gh would say of it. */
  pullRequest(number: number, more: Partial<PullRequest> = {}): PullRequest {
    this.git('update-ref', `refs/pull/${number}/head`, 'HEAD');
    return {
      number,
      url: `file://${this.root}/pull/${number}`,
      title: 'The title',
      body: 'The reasons',
      baseRefName: 'main',
      headRefOid: this.git('rev-parse', 'HEAD'),
      isCrossRepository: false,
      ...more,
    };
  }

  /** Sets a marker program as each hook and driver that git might run. The result tells if it ran. */
  tripwire(): () => boolean {
    const folder = scratch('tripwire');
    const program = script(folder, 'program', `touch '${folder}/ran'; cat`);
    const settings = ['core.fsmonitor', 'core.pager', 'diff.external', 'gpg.program'];
    const drivers = ['diff.x.textconv', 'diff.x.command', 'filter.x.clean', 'filter.x.smudge'];
    for (const key of [...settings, ...drivers]) this.git('config', key, program);
    const hooks = this.git('rev-parse', '--path-format=absolute', '--git-path', 'hooks');
    for (const hook of ['post-index-change', 'post-checkout', 'reference-transaction'])
      script(hooks, hook, `touch '${folder}/ran'`);
    this.write({ '.gitattributes': '* diff=x filter=x\n' });
    return () => existsSync(join(folder, 'ran'));
  }
}

export function script(folder: string, name: string, body: string): string {
  writeFiles(folder, { [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

/** Puts a `gh` in the folder that gives this answer, or that is signed out if there is none. */
export function fakeGh(folder: string, answer?: object): void {
  const signedOut = 'echo "To get started, please run: gh auth login" >&2; exit 4';
  script(folder, 'gh', answer ? `echo '${JSON.stringify(answer)}'` : signedOut);
}

export function reviewerFile(
  name: string,
  fields: object = {},
  body = `Rules of ${name}.`,
): string {
  const all = {
    name,
    best_for: 'Changes here',
    value: 'Keeps our rules',
    extends: 'standalone',
    trigger: 'always',
    reasoning: 'workhorse',
    tools: '[Read, Grep]',
    ...fields,
  };
  const rows = Object.entries(all).filter(([, value]) => value !== undefined);
  return `---\n${rows.map(([key, value]) => `${key}: ${value}\n`).join('')}---\n${body}\n`;
}
