import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listSettings, openSettings } from '../../lib/git/settings.ts';
import { Repository } from '../../testkit/repository.ts';

/** What git reads from the settings that a check would get. */
async function given(config: string, more: Record<string, string> = {}) {
  const repo = Repository.create();
  repo.write({ ...more, '.git/config': repo.read('.git/config') + config });
  repo.write({ open: openSettings(await listSettings(repo.root)) });
  return repo.git('config', '--file', 'open', '-z', '--list').split('\0').filter(Boolean);
}

test('a check gets my settings just as git reads them', async () => {
  const config = String.raw`[shop "a.b \"c\""]
flag
empty =
text = " two\nlines # \\ \" "
[include]
path = more
[core]
hooksPath = .husky/_
[branch "fix-token"]
merge = refs/heads/fix-token
`;
  assert.deepEqual(await given(config, { '.git/more': '\uFEFF[shop]\r\nid = 7\r\n' }), [
    'shop.a.b "c".flag',
    'shop.a.b "c".empty\n',
    'shop.a.b "c".text\n two\nlines # \\ " ',
    'shop.id\n7',
    'core.hookspath\n.husky/_',
    'branch.fix-token.merge\nrefs/heads/fix-token',
  ]);
});

test('it gets no login, and nowhere to push to', async () => {
  const config = `[core]
sshCommand = ssh -i id
[http]
extraHeader = X-Auth: hush
[credential]
helper = !echo hush
[url "https://me:hush@forge.test/"]
insteadOf = forge:
[github]
token = hush
[jira]
auth = hush
login = 4f9a1c7e2b8d4f9a1c7e2b8d
[alias]
deploy = !curl -H 'Authorization: Bearer hush' forge.test
[hook "deploy"]
event = post-commit
command = deploy -p hush
[filter "vault"]
clean = vault -p hush
[remote "raw"]
url = https://me:hu/sh=@forge.test/raw.git
[remote "scoped"]
url = https://forge.test:3000/@me/shop.git
[lfs "https://me:hush@forge.test/"]
access = basic
[remote "origin"]
url = https://me:hush@forge.test/shop.git
pushurl = https://forge.test/mine.git
`;
  const remotes = {
    raw: 'forge.test/raw',
    scoped: 'forge.test:3000/@me/shop',
    origin: 'forge.test/shop',
  };
  assert.deepEqual(
    await given(config),
    Object.entries(remotes).flatMap(([name, url]) => [
      `remote.${name}.url\nhttps://${url}.git`,
      `remote.${name}.pushurl\n/dev/null`,
    ]),
  );
});
