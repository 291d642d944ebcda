/** The first check in a new checkout of a project that the user has built. Its packages are downloaded. */

import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import type { WebHost } from '../testkit/dsh.ts';
import { bash, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';
import { onHost } from './host.ts';
import { progress } from './progress.ts';
import { timed } from './projects.ts';
import { allSpare, patiently } from './watch.ts';

interface Project {
  readonly files: Record<string, string>;
  readonly install: string;
  readonly check: string;
  readonly source: string;
  readonly addition: (name: string) => string;
}

const PROJECTS: Record<string, Project> = {
  Rust: {
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs':
        '#[derive(serde::Serialize)]\npub struct A(u8);\n#[test]\nfn digits() { assert!(regex::Regex::new("[0-9]").unwrap().is_match(&serde_json::to_string(&A(1)).unwrap())) }\n',
    },
    install: 'cargo add -q regex serde_json serde --features serde/derive',
    check: 'cargo test -q',
    source: 'src/lib.rs',
    addition: (name) => `pub fn ${name}() -> u8 { 1 }`,
  },
  Go: {
    files: {
      'go.mod': 'module app\n\ngo 1.21\n',
      'app.go':
        'package app\n\nimport (\n"net/http"\n"github.com/google/uuid"\n)\n\nfunc Id() string { return http.MethodGet + uuid.NewString() }\n',
      'app_test.go':
        'package app\n\nimport "testing"\n\nfunc TestId(t *testing.T) { if Id() == Id() { t.Fail() } }\n',
    },
    install: 'go get github.com/google/uuid@v1.6.0',
    check: 'go test -count=1 ./...',
    source: 'app.go',
    addition: (name) => `func X${name}() int { return 1 }`,
  },
};

async function firstCheck(host: WebHost, name: string, project: Project): Promise<Figure> {
  const { files, install, check, source, addition } = project;
  progress(`building the ${name} project`);
  const repo = Repository.create(files);
  const run = (command: string): unknown =>
    execFileSync('sh', ['-ec', command], { cwd: repo.root, stdio: 'pipe' });
  run(`${install}; ${check}`);
  const own: number[] = [];
  for (const each of ['a', 'b', 'c']) {
    appendFileSync(repo.path(source), `${addition(each)}\n`);
    own.push(await timed(() => run(check)));
  }
  repo.commit();
  const session = await host.open({ workspace: repo.root });
  const edit = bash(`echo '${addition('d')}' >> ${source}`);
  session.child('Add').always(({ results }: Request) => (results.length > 0 ? 'Added.' : edit));
  await session.act(goWork('hermes', 'Add', { id: 'a', check }));
  await patiently('the result', () =>
    session.self.requests.some(({ news }) => news.includes('<task-result')),
  );
  const { attempts } = await session.reaches('a', 'done');
  await allSpare(host);
  const stage = attempts.flatMap(({ stages }) => stages).find(({ kind }) => kind === 'check');
  const [ms, theirs] = [(stage?.endedAt ?? Number.NaN) - (stage?.startedAt ?? 0), median(own)];
  return figure(
    `The first check of a ${name} project, with the making of its checkout`,
    `${whole(ms)} ms; the user's own run ${whole(theirs)} ms (${times(ms / theirs)})`,
    'at most 1.5×',
    ms <= 1.5 * theirs,
  );
}

export const benchCompilers = (): Promise<Figure[]> =>
  onHost(async (host) => {
    await host.set({ checks: [] });
    const figures: Figure[] = [];
    for (const [name, project] of Object.entries(PROJECTS))
      figures.push(await firstCheck(host, name, project));
    return figures;
  });
