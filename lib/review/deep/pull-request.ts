/** Asks `gh` about a pull request, and fetches it into the private repository. */

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import { isRecord } from '../../core/records.ts';
import { messageOf, quote, Refusal } from '../../core/refusal.ts';
import { head, lines } from '../../core/text/excerpt.ts';
import { commitOf, git, gitEnvironment } from '../../git/run.ts';
import type { Shadow } from '../../git/snapshots/shadow.ts';
import { programPath } from '../../system/programs.ts';
import type { Target } from './target.ts';

const NUMBER_OR_URL = /^#?(\d+)$|^(https:\/\/[^\s?#]+\/pull\/\d+)([/?#]\S*)?$/;
const TIMEOUT_MS = 60_000;
const NEEDS_AUTHENTICATION = 4;
const ACCOUNT_CHARACTERS = 6_000;

const viewSchema = z.object({
  number: z.int(),
  url: z.string().regex(/\/pull\/\d+$/),
  title: z.string(),
  body: z.string(),
  baseRefName: z.string(),
  headRefOid: z.string().regex(/^[0-9a-f]+$/),
  isCrossRepository: z.boolean(),
});

function explain(error: unknown, pr: string): string {
  const { code, stderr } = isRecord(error) ? error : {};
  const said = String(stderr ?? '').trim() || messageOf(error);
  if (code === 'ENOENT') return 'pr needs the GitHub CLI, gh, which is not on the PATH. Install it';
  if (code === NEEDS_AUTHENTICATION || said.includes('HTTP 401')) {
    return 'gh is signed out. Ask the user to run gh auth login';
  }
  return `gh could not read pull request ${pr}: ${head(said, 400)}\nMend that`;
}

async function view(cwd: string, pr: string): Promise<z.infer<typeof viewSchema>> {
  const args = ['pr', 'view', pr, '--json', Object.keys(viewSchema.shape).join(',')];
  const env = { ...gitEnvironment(), GH_PROMPT_DISABLED: '1', CLICOLOR_FORCE: '0' };
  try {
    const options = { cwd, env, timeout: TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)(programPath('gh'), args, options);
    return viewSchema.parse(JSON.parse(stdout));
  } catch (error) {
    const message = `${explain(error, pr)}, or give base and head instead.`;
    throw new Refusal('bad_argument', message, { cause: error });
  }
}

export async function fetchPullRequest(
  { root, options }: Shadow,
  pr: string,
): Promise<Required<Pick<Target, 'base' | 'head' | 'pullRequest'>>> {
  const [, digits, address] = NUMBER_OR_URL.exec(pr) ?? [];
  const wanted = digits ?? address;
  if (!wanted) {
    throw new Refusal('bad_argument', `pr is ${quote(pr)}. Give a pull request's number or URL.`);
  }
  const { number, url, title, body, ...refs } = await view(root, wanted);
  const local = `refs/pulls/${refs.headRefOid}`;
  await git(
    [
      ...['fetch', '--quiet', '--no-tags', '--no-auto-gc', '--no-recurse-submodules', '--'],
      url.replace(/\/pull\/\d+$/, ''),
      `+refs/heads/${refs.baseRefName}:${local}/base`,
      `+refs/pull/${number}/head:${local}/head`,
    ],
    {
      ...options,
      env: { ...options.env, GIT_ALLOW_PROTOCOL: 'https:ssh:file' },
      config: { 'credential.helper': '!gh auth git-credential' },
    },
  );
  const [base, tip] = await Promise.all(
    ['base', 'head'].map((end) => commitOf(`${local}/${end}`, options)),
  );
  if (!base || tip !== refs.headRefOid) {
    throw new Refusal('wrong_state', `${url} changed while it was being fetched. Try again.`);
  }
  const account = head(lines(title, body), ACCOUNT_CHARACTERS);
  return { base, head: tip, pullRequest: { url, account, isFork: refs.isCrossRepository } };
}
