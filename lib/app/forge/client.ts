/** The REST API of Gitea and GitHub, which agree on nearly all that is used here. */

import { request } from '@octokit/request';
import { z } from 'zod';
import type { ForgeSettings } from '../../config/forge.ts';
import { isRecord } from '../../config/validation.ts';
import type { LineComment } from '../../contract/forge.ts';
import { messageOf } from '../../core/refusal.ts';
import { head } from '../../core/text/excerpt.ts';
import type { Remote } from '../../workspace/forge-clone.ts';
import { FORGE_LIMITS } from './limits.ts';

/** The forge cannot serve now. The step is tried again, at `notBefore` if the forge named a time. */
export class Outage extends Error {
  readonly notBefore?: number;

  constructor(message: string, notBefore?: number) {
    super(message);
    this.notBefore = notBefore;
  }
}

/** The forge said no, and would again. */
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
  line: place,
  position: place,
  original_position: place,
});
const jobSchema = z.object({ id: z.int(), name: text, conclusion: text });
const repositorySchema = z.object({ default_branch: z.string(), clone_url: z.string() });

export type Issue = z.output<typeof issueSchema>;
export type Pull = z.output<typeof pullSchema>;
export type Comment = z.output<typeof commentSchema>;
export type Review = z.output<typeof reviewSchema>;

type Fields = Readonly<Record<string, unknown>>;
const MINUTE_MS = 60_000;

/** After GitHub's "Rate limits for the REST API". */
function rateLimitEnd(headers: Fields, message: string, now: number): number | undefined {
  const after = Number(headers['retry-after']);
  if (after >= 0) return now + after * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset) return reset * 1000;
  return /rate limit/i.test(message) ? now + MINUTE_MS : undefined;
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

  async #send(
    method: 'GET' | 'POST',
    path: string,
    fields: Fields = {},
    accept = 'application/vnd.github+json',
  ): Promise<{ data: unknown; headers: Fields }> {
    const { settings, limit, now } = this.#connection;
    if (now() < limit.until) throw new Outage("The forge's rate limit is reached.", limit.until);
    const url = `/repos/${this.#repository}${path}`;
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
        [403, 429, 503].includes(status) && isRecord(response.headers)
          ? rateLimitEnd(response.headers, said, now())
          : undefined;
      if (until) limit.until = until;
      const mayPass = until || status < 400 || status >= 500 || [408, 429].includes(status);
      throw mayPass ? new Outage(message, until) : new Declined(message);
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
      const items = z.array(item).parse((isRecord(data) ? data.jobs : data) ?? []);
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

  /** GitHub's `position` counts lines of the diff. Gitea's is the line of the file. */
  async lineComments(number: number, review: number): Promise<(LineComment & { hunk: string })[]> {
    const found = await this.#list(`/pulls/${number}/reviews/${review}/comments`, lineSchema);
    return found.map(({ path, body, diff_hunk, line, position, original_position }) => ({
      path,
      body,
      hunk: diff_hunk,
      line: (this.#isGitea ? position || original_position : line) ?? 0,
    }));
  }

  async failedLogs(run: number): Promise<{ name: string; log: string }[]> {
    const jobs = await this.#list(`/actions/runs/${run}/jobs`, jobSchema);
    const failed = jobs.filter(({ conclusion }) => /^(failure|timed_out)$/.test(conclusion));
    const logs = [];
    for (const { id, name } of failed.slice(0, FORGE_LIMITS.failedJobs))
      logs.push({ name, log: await this.#text(`/actions/jobs/${id}/logs`) });
    return logs;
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
