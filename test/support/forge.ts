import type { TestContext } from 'node:test';
import { followForgeSettings } from '../../lib/forge/intake/service.ts';
import { GitHub, TOKEN } from '../../testkit/forge/github.ts';
import { deliver, freePort, SECRET } from '../../testkit/forge/hooks.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from './rig.ts';
import type { ScriptedParent } from './scripted-parent.ts';

export const env = { SISYPHUS_FORGE_TOKEN: TOKEN, SISYPHUS_FORGE_SECRET: SECRET };
export const bot = { login: 'bot' };
export const from = (login: string) => ({
  sender: { login },
  repository: { full_name: 'Acme/Shop' },
});
export const textOf = ({ body }) => body.slice(body.indexOf('\n\n') + 2);

/** The plugin without a host, against the stand-in for GitHub. */
export async function start(t: TestContext, files = {}, config = {}, token = TOKEN) {
  const repo = Repository.create({ 'a.js': 'old\n', ...files });
  const [github, port] = await Promise.all([GitHub.start(repo), freePort()]);
  github.token = token;
  const forge = { api: github.url, listen: port, user: 'bot', allow: ['alice'] };
  const stops = [];
  t.after(() => Promise.all(stops.map((stop) => stop())).then(() => github.close()));
  const rig = new Rig(t, {
    ...config,
    forge: { ...forge, repositories: { 'acme/shop': repo.root } },
  });
  const sessions: ScriptedParent[] = [];
  const openSession = async ({ id, workspace }) =>
    void sessions.push(await rig.open(id, workspace));
  stops.push(followForgeSettings(rig.app, openSession, { ...env, SISYPHUS_FORGE_TOKEN: token }));
  await until('the listener', () => deliver(port, 'ping', {}).catch(() => false));
  const eventually = (what: string, probe) =>
    until(() => `${what}\n${rig.printed.join('\n')}`, probe);
  const send = (name: string, payload: object, login = 'alice') =>
    deliver(port, name, { ...payload, ...from(login) });
  return {
    ...{ repo, github, port, rig, sessions, openSession, send, eventually },
    session: (index: number) => eventually(`session ${index}`, () => sessions[index]),
    comment: async (thread, index: number) =>
      textOf(
        await eventually(
          `comment ${index}`,
          () => thread.comments.filter(({ user }) => user.login === 'bot')[index],
        ),
      ),
    async assign(issue = {}) {
      const thread = github.open({ assignees: [bot], ...issue });
      await send('issues', { action: 'assigned', issue: thread.issue, assignee: bot });
      return thread;
    },
    say: (thread, body: string, login = 'alice') =>
      send(
        'issue_comment',
        { action: 'created', issue: thread.issue, comment: github.say(thread, login, body) },
        login,
      ),
    /** A pull request from a new branch with these files. */
    propose(changed: object, login = 'bot', source = 'acme/shop') {
      repo.git('checkout', '--quiet', '-b', 'topic');
      repo.commit(changed, 'Propose');
      repo.git('push', '--quiet', github.origin.root, 'topic', 'topic:refs/pull/1/head');
      return github.open({ user: { login } }, { head: 'topic', base: 'main', from: source });
    },
    /** Lets time pass until the probe holds. */
    patiently: (what: string, probe) =>
      eventually(what, async () => (await rig.clock.advance(1_000)) ?? probe()),
  };
}
