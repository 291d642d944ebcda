/**
 * A stand-in for GitHub on loopback, for the repository `acme/shop`, with real git behind it. The compiler
 * holds its routes and fields to GitHub's published description.
 */

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { components, operations, paths } from '@octokit/openapi-types';
import { Repository } from '../repository.ts';

type Some<Value> = Value extends object ? { [Key in keyof Value]?: Some<Value[Key]> } : Value;
type Schema<Name extends keyof components['schemas']> = Some<components['schemas'][Name]>;
type Sent<Name extends keyof operations> = operations[Name] extends {
  requestBody?: { content: { 'application/json': infer Body } };
}
  ? Body
  : never;
type Below<Path> = Path extends `/repos/{owner}/{repo}${infer Rest}` ? Rest : never;
type Route = `${'GET' | 'POST'} ${Below<keyof paths> | Extract<keyof paths, '/users/{username}'>}`;

export const TOKEN = 'token-for-tests-0123456789';
const PAGE = 2;

interface Thread {
  readonly issue: Schema<'issue'>;
  readonly pull?: { readonly head: string; readonly base: string; readonly from: string };
  readonly comments: Schema<'issue-comment'>[];
  readonly reviews: (Schema<'pull-request-review'> & { comments: Schema<'review-comment'>[] })[];
}

export interface Fault {
  /** Such as `POST /pulls`, or `git-receive-pack`. */
  readonly on: string;
  readonly status: number;
  readonly headers?: Record<string, string>;
  /** The body of the reply. */
  readonly says?: object;
  /** The request takes effect, and only its reply is lost. */
  readonly isLate?: boolean;
}

class Rejection extends Error {
  readonly status: number;

  readonly says?: object;

  constructor(status: number, message: string, says?: object) {
    super(message);
    this.says = says;
    this.status = status;
  }
}

export class GitHub {
  readonly origin: Repository;
  readonly threads: Thread[] = [];
  /** Each is met once. */
  readonly faults: Fault[] = [];
  readonly requests: string[] = [];
  /** By job. Every run has all of them, as failed. */
  readonly logs: string[] = [];
  /** Every suite has all of them. */
  readonly checks: Schema<'check-run'>[] = [];
  token = TOKEN;
  url = '';
  #ids = 1_000;
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error: Error) =>
      response
        .writeHead(error instanceof Rejection ? error.status : 500, {
          'content-type': 'application/json',
        })
        .end(
          JSON.stringify((error instanceof Rejection && error.says) || { message: error.message }),
        ),
    );
  });

  private constructor(origin: Repository) {
    this.origin = origin;
  }

  static async start(from: Repository): Promise<GitHub> {
    const github = new GitHub(Repository.clone(from.root, '--bare'));
    await once(github.#server.listen(0, '127.0.0.1'), 'listening');
    github.url = `http://127.0.0.1:${(github.#server.address() as AddressInfo).port}`;
    return github;
  }

  /** Opens an issue or, with `pull`, a pull request. */
  open(issue: Schema<'issue'>, pull?: Thread['pull']): Thread {
    const number = this.threads.length + 1;
    const usual = { number, state: 'open', title: 'Title', user: { login: 'alice' } };
    const thread = {
      issue: { ...usual, updated_at: new Date().toISOString(), ...issue, pull_request: pull && {} },
      pull,
      comments: [],
      reviews: [],
    };
    this.threads.push(thread);
    return thread;
  }

  say({ comments }: Thread, login: string, body: string): Schema<'issue-comment'> {
    const comment = { id: this.#ids++, user: { login }, body };
    comments.push(comment);
    return comment;
  }

  pullOf({ issue: { number, state, title, body, user }, pull }: Thread): Schema<'pull-request'> {
    if (!pull) throw new Rejection(404, 'Not Found');
    const side = (ref: string, full_name: string): Schema<'pull-request'>['head'] => ({
      ref,
      repo: { full_name },
      sha: this.origin.git('rev-parse', ref),
    });
    return {
      number,
      title,
      body,
      state: state === 'open' ? 'open' : 'closed',
      user: { login: user?.login },
      html_url: `${this.url}/acme/shop/pull/${number}`,
      head: side(pull.head, pull.from),
      base: side(pull.base, 'acme/shop'),
    };
  }

  #routes(
    id: number,
    query: URLSearchParams,
    input: unknown,
  ): Partial<Record<Route, () => unknown>> {
    const thread = (): Thread => {
      const found = this.threads[id - 1];
      if (found) return found;
      throw new Rejection(404, 'Not Found');
    };
    const pulls = (state: string | null, head: string | null): Thread[] =>
      this.threads.filter(
        ({ issue, pull }) =>
          pull &&
          (state === 'all' || issue.state === 'open') &&
          (!head || head === `acme:${pull.head}`),
      );
    return {
      'GET ': (): Schema<'full-repository'> => ({
        default_branch: 'main',
        clone_url: `${this.url}/shop.git`,
      }),
      'GET /issues/{issue_number}': () => thread().issue,
      'GET /issues/{issue_number}/comments': () => thread().comments,
      'POST /issues/{issue_number}/comments': () =>
        this.say(thread(), 'bot', (input as Sent<'issues/create-comment'>).body),
      'GET /pulls': () =>
        pulls(query.get('state'), query.get('head')).map((each) => this.pullOf(each)),
      'POST /pulls': () => {
        const { title, body, head, base } = input as Sent<'pulls/create'>;
        if (pulls('open', `acme:${head}`).length > 0) throw new Rejection(422, 'Validation Failed');
        const pull = { head, base, from: 'acme/shop' };
        return this.pullOf(this.open({ title, body, user: { login: 'bot' } }, pull));
      },
      'GET /pulls/{pull_number}': () => this.pullOf(thread()),
      'GET /pulls/{pull_number}/reviews': () => thread().reviews,
      'POST /pulls/{pull_number}/reviews': () => {
        const { body, event, commit_id, comments = [] } = input as Sent<'pulls/create-review'>;
        if (comments.some(({ line, side }) => !line || side !== 'RIGHT'))
          throw new Rejection(422, 'Unprocessable Entity');
        const state = event === 'COMMENT' ? 'COMMENTED' : 'PENDING';
        const placed = comments.map(({ path, line, body }) => ({ path, line, body }));
        const review = { id: this.#ids++, user: { login: 'bot' }, body, state, commit_id };
        thread().reviews.push({ ...review, comments: placed });
        return review;
      },
      'GET /pulls/{pull_number}/comments': () =>
        thread().reviews.flatMap(({ id, comments }) =>
          comments.map((comment) => ({ ...comment, pull_request_review_id: id })),
        ),
      'GET /check-suites/{check_suite_id}/check-runs': () => ({ check_runs: this.checks }),
      'GET /users/{username}': (): Schema<'public-user'> => ({
        id: 4242,
        login: 'Bot',
        html_url: 'https://github.com/Bot',
      }),
      'GET /actions/runs/{run_id}/jobs': (): { jobs: Schema<'job'>[] } => ({
        jobs: this.logs.map((_, job) => ({ id: job, name: 'test', conclusion: 'failure' })),
      }),
      'GET /actions/jobs/{job_id}/logs': () => new URL(`/download/${id}`, this.url),
    };
  }

  #git(request: IncomingMessage, url: URL, input: Buffer): { headers: string[]; body: Buffer } {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${this.token}`)}`)
      throw new Rejection(401, 'Bad credentials');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.origin.root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: url.pathname.replace('/shop.git', ''),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      REMOTE_USER: 'bot',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const output = execFileSync('git', ['http-backend'], { env, input, stdio: 'pipe' });
    const end = output.indexOf('\r\n\r\n');
    return {
      headers: output
        .subarray(0, end)
        .toString()
        .split(/\r\n|: /),
      body: output.subarray(end + 4),
    };
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '', this.url);
    const input = await buffer(request);
    const asked = `${request.method} ${url.pathname.replace('/repos/acme/shop', '')}`;
    this.requests.push(asked);
    const index = this.faults.findIndex(({ on }) => asked.endsWith(on));
    const [fault] = index < 0 ? [] : this.faults.splice(index, 1);
    const fail = (): never => {
      response.setHeaders(new Headers(fault?.headers));
      throw new Rejection(fault?.status ?? 500, 'Scripted failure', fault?.says);
    };
    if (fault && !fault.isLate) fail();
    if (url.pathname.startsWith('/shop.git/')) {
      const { headers, body } = this.#git(request, url, input);
      return fault ? fail() : void response.writeHead(200, headers).end(body);
    }
    const [id = 0] = asked.match(/\d+/g)?.map(Number) ?? [];
    if (url.pathname.startsWith('/download/'))
      return void response.writeHead(200, { 'content-type': 'text/plain' }).end(this.logs[id]);
    if (request.headers.authorization !== `token ${this.token}`)
      throw new Rejection(401, 'Bad credentials');
    const routes = this.#routes(id, url.searchParams, JSON.parse(input.toString() || '{}'));
    const [, answer] =
      Object.entries(routes).find(
        ([route]) =>
          route.replace(/\{\w+\}/g, '0') === asked.replace(/\d+|(?<=\/users\/)bot$/g, '0'),
      ) ?? [];
    if (!answer) throw new Rejection(404, 'Not Found');
    let value = answer();
    if (fault) fail();
    if (value instanceof URL) return void response.writeHead(302, { location: value.href }).end();
    if (Array.isArray(value)) {
      const page = Number(url.searchParams.get('page') ?? 1);
      url.searchParams.set('page', String(page + 1));
      if (value.length > page * PAGE) response.setHeader('link', `<${url}>; rel="next"`);
      value = value.slice((page - 1) * PAGE, page * PAGE);
    }
    response
      .writeHead(request.method === 'POST' ? 201 : 200, { 'content-type': 'application/json' })
      .end(JSON.stringify(value));
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
