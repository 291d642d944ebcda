/** The REST API of Gitea and GitHub, which agree on nearly all that is used here. */

import { request } from '@octokit/request';
import { z } from 'zod';
import { isRecord } from '../core/records.ts';
import { messageOf } from '../core/refusal.ts';
import { head, lines } from '../core/text/excerpt.ts';
import type { Remote } from './clone.ts';
import { FORGE_LIMITS } from './limits.ts';
import type { LineComment } from './records.ts';
import type { ForgeSettings } from './settings.ts';

/** The forge cannot serve now. The step is tried again, at `notBefore` if the forge named a time. */
export class Outage extends Error {
  readonly notBefore?: number;

  constructor(message: string, notBefore?: number) {
    super(message);
    this.notBefore = notBefore;
  }
}

/** The forge refused the request, so a retry would not help. */
export class Declined extends Error {}

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
/** A deleted account is null. */
export const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login.toLowerCase() ?? '');

const side = z.object({
  ref: z.string(),
  sha: z.string(),
  repo: z.object({ full_name: z.string() }).nullish(),
});
const issueSchema = z.object({
  number: z.int(),
  state: z.string(),
  title: text,
  body: text,
  user: login,
  assignees: z.array(login).nullish(),
  pull_request: z.unknown().optional(),
});
const pullSchema = issueSchema.extend({ html_url: z.string(), head: side, base: side });
const commentSchema = z.object({ id: z.int(), body: text, user: login });
const reviewSchema = commentSchema.extend({ state: z.string() });
const place = z.int().nullish();
const lineSchema = z.object({
  body: text,
  path: text,
  diff_hunk: text,
  pull_request_review_id: place,
  line: place,
  original_line: place,
  position: place,
  original_position: place,
});
const jobSchema = z.object({ id: z.int(), name: text, conclusion: text });
export const checkRunSchema = z.object({
  name: text,
  conclusion: text,
  details_url: text,
  output: z.object({ title: text, summary: text, text }).nullish(),
});
const accountSchema = z.object({ id: z.int(), login: z.string(), html_url: z.url() });
const repositorySchema = z.object({ default_branch: z.string(), clone_url: z.string() });

export type Issue = z.output<typeof issueSchema>;
export type Pull = z.output<typeof pullSchema>;
export type Comment = z.output<typeof commentSchema>;
type Review = z.output<typeof reviewSchema>;

type CheckRun = z.output<typeof checkRunSchema>;

export const hasFailed = ({ conclusion }: { readonly conclusion: string }): boolean =>
  /^(failure|timed_out)$/.test(conclusion);

export const describeCheckRun = ({ name, conclusion, output, details_url }: CheckRun): string =>
  lines(`${name}: ${conclusion}`, output?.title, output?.summary, output?.text, details_url);

type Fields = Readonly<Record<string, unknown>>;
const MINUTE_MS = 60_000;

/** The limit on making content comes with no header, and often as a 422. */
const TOO_FAST = /rate limit|"code":"abuse"|abuse detection|submitted too quickly/i;

const FINE_GRAINED =
  ". A fine-grained token cannot act for an outside collaborator: make the bot a member of the repository's organization, or use a classic token";

/** After GitHub's "Rate limits for the REST API". */
function rateLimitEnd(headers: Fields, message: string, now: number): number | undefined {
  const after = Number(headers['retry-after']);
  if (after >= 0) return now + after * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset) return reset * 1000;
  return TOO_FAST.test(message) ? now + MINUTE_MS : undefined;
}

export interface Connection {
  readonly settings: ForgeSettings;
  readonly now: () => number;
  /** Shared, since a rate limit is the account's. */
  readonly limit: { until: number };
}

export class ForgeClient {
  readonly #connection: Connection;
  readonly #repository: string;
  readonly #signal: AbortSignal;

  constructor(connection: Connection, repository: string, signal: AbortSignal) {
    this.#connection = connection;
    this.#repository = repository;
    this.#signal = signal;
  }

  get #isGitea(): boolean {
    return this.#connection.settings.isGitea;
  }

  /** `path` lies below the repository, unless it names an account. */
  async #send(
    method: 'GET' | 'POST',
    path: string,
    fields: Fields = {},
    accept = 'application/vnd.github+json',
  ): Promise<{ data: unknown; headers: Fields }> {
    const { settings, limit, now } = this.#connection;
    if (now() < limit.until) throw new Outage("The forge's rate limit is reached.", limit.until);
    const url = path.startsWith('/users/') ? path : `/repos/${this.#repository}${path}`;
    const timeout = AbortSignal.timeout(FORGE_LIMITS.requestSeconds * 1000);
    try {
      return await request({
        ...fields,
        method,
        url,
        baseUrl: settings.api,
        headers: { accept, authorization: `token ${settings.token}`, 'user-agent': 'dsh-sisyphus' },
        request: { signal: AbortSignal.any([this.#signal, timeout]) },
      });
    } catch (error) {
      this.#signal.throwIfAborted();
      const response = isRecord(error) && isRecord(error.response) ? error.response : {};
      const status = Number(response.status ?? 0);
      const said = head(messageOf(error), 300);
      const message = `${method} ${url} ${status ? `got HTTP ${status}` : 'failed'}: ${said}`;
      if (status === 401) throw new Outage(`${message}. Check SISYPHUS_FORGE_TOKEN.`);
      const until =
        [403, 422, 429, 503].includes(status) && isRecord(response.headers)
          ? rateLimitEnd(response.headers, messageOf(error), now())
          : undefined;
      if (until) limit.until = until;
      const mayPass = until || status < 400 || status >= 500 || [408, 429].includes(status);
      if (mayPass) throw new Outage(message, until);
      const mayBeToken = [403, 404].includes(status) && settings.token.startsWith('github_pat_');
      throw new Declined(mayBeToken ? message + FINE_GRAINED : message);
    }
  }

  async #get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    const parsed = schema.safeParse((await this.#send('GET', path)).data);
    if (parsed.success) return parsed.data;
    throw new Outage(`The answer for ${this.#repository}${path} is no forge's. Check forge.api.`);
  }

  /** Pages go by number: a link may name the forge's public address, and the token stays with `api`. */
  async #list<Item>(path: string, item: z.ZodType<Item>, query: Fields = {}): Promise<Item[]> {
    const all: Item[] = [];
    const size = this.#isGitea ? { limit: 50 } : { per_page: 100 };
    for (let page = 1; ; page += 1) {
      const { data, headers } = await this.#send('GET', path, { ...query, ...size, page });
      const items = z
        .array(item)
        .parse((isRecord(data) ? (data.jobs ?? data.check_runs) : data) ?? []);
      all.push(...items);
      // Some of Gitea's lists have a total and no link.
      const hasMore =
        /rel="next"/.test(String(headers.link)) || all.length < Number(headers['x-total-count']);
      if (!hasMore || items.length === 0) return all;
    }
  }

  async #text(path: string, accept?: string): Promise<string> {
    const { data } = await this.#send('GET', path, {}, accept);
    return data instanceof ArrayBuffer ? Buffer.from(data).toString() : String(data ?? '');
  }

  async remote(): Promise<Remote> {
    const { api, token } = this.#connection.settings;
    const { default_branch, clone_url } = await this.#get('', repositorySchema);
    return {
      url: this.#isGitea ? `${api.replace(/\/api\/v1$/, '')}/${this.#repository}.git` : clone_url,
      defaultBranch: default_branch,
      authorization: `Basic ${btoa(`x-access-token:${token}`)}`,
      signal: this.#signal,
    };
  }

  /** The address by which the forge credits a commit to the bot. */
  async address(): Promise<string> {
    const { api, user } = this.#connection.settings;
    if (this.#isGitea) return `${user}@noreply.${new URL(api).hostname}`;
    const account = await this.#get(`/users/${encodeURIComponent(user)}`, accountSchema);
    return `${account.id}+${account.login}@users.noreply.${new URL(account.html_url).hostname}`;
  }

  issue(number: number): Promise<Issue> {
    return this.#get(`/issues/${number}`, issueSchema);
  }

  pull(number: number): Promise<Pull> {
    return this.#get(`/pulls/${number}`, pullSchema);
  }

  /** GitHub can narrow the list to one branch. Gitea gives them all. */
  pulls(state: 'open' | 'all', branch?: string): Promise<Pull[]> {
    const from = branch &&
      !this.#isGitea && { head: `${this.#repository.split('/')[0]}:${branch}` };
    return this.#list('/pulls', pullSchema, { state, ...from });
  }

  diff(number: number): Promise<string> {
    return this.#isGitea
      ? this.#text(`/pulls/${number}.diff`)
      : this.#text(`/pulls/${number}`, 'application/vnd.github.diff');
  }

  comments(number: number): Promise<Comment[]> {
    return this.#list(`/issues/${number}/comments`, commentSchema);
  }

  reviews(number: number): Promise<Review[]> {
    return this.#list(`/pulls/${number}/reviews`, reviewSchema);
  }

  /** GitHub gives lines only in the list of all reviews' comments. Gitea's `position` is the line. */
  async lineComments(number: number, review: number): Promise<(LineComment & { hunk: string })[]> {
    const found = this.#isGitea
      ? await this.#list(`/pulls/${number}/reviews/${review}/comments`, lineSchema)
      : (await this.#list(`/pulls/${number}/comments`, lineSchema)).filter(
          (each) => each.pull_request_review_id === review,
        );
    return found.map(({ path, body, diff_hunk, ...at }) => ({
      path,
      body,
      hunk: diff_hunk,
      line:
        (this.#isGitea ? at.position || at.original_position : at.line || at.original_line) ?? 0,
    }));
  }

  async failedLogs(run: number): Promise<{ name: string; log: string }[]> {
    const jobs = await this.#list(`/actions/runs/${run}/jobs`, jobSchema);
    const failed = jobs.filter(hasFailed);
    const logs = [];
    for (const { id, name } of failed.slice(0, FORGE_LIMITS.failedJobs))
      logs.push({ name, log: await this.#text(`/actions/jobs/${id}/logs`) });
    return logs;
  }

  async failedChecks(suite: number): Promise<{ name: string; log: string }[]> {
    const runs = await this.#list(`/check-suites/${suite}/check-runs`, checkRunSchema);
    const failed = runs.filter(hasFailed).slice(0, FORGE_LIMITS.failedJobs);
    return failed.map((run) => ({ name: run.name, log: describeCheckRun(run) }));
  }

  async comment(number: number, body: string): Promise<void> {
    await this.#send('POST', `/issues/${number}/comments`, { body });
  }

  async openPull(
    pull: Readonly<Record<'title' | 'body' | 'head' | 'base', string>>,
  ): Promise<void> {
    await this.#send('POST', '/pulls', pull);
  }

  /** Always a comment: approving and blocking are for people. */
  async review(
    number: number,
    { body, commit, comments }: { body: string; commit: string; comments: readonly LineComment[] },
  ): Promise<void> {
    await this.#send('POST', `/pulls/${number}/reviews`, {
      body,
      commit_id: commit,
      event: 'COMMENT',
      comments: comments.map(({ line, ...rest }) =>
        this.#isGitea ? { ...rest, new_position: line } : { ...rest, line, side: 'RIGHT' },
      ),
    });
  }
}
