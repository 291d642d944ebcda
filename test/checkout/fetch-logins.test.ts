import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { loginsToFetch } from '../../lib/checkout/packages/fetch-logins.ts';
import { Repositories } from '../../lib/git/repository.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { needs } from '../support/machine.ts';

const MINE = 'machine nexus.corp.test\r\n  login me password one\r\n';
const KEY = '-----BEGIN OPENSSH PRIVATE KEY-----';
const home = writeFiles(scratch('home'), {
  '.netrc': `${MINE}machine api.other.test password two\r\nmachine bank.co.uk password three\r\n`,
  '.ssh/config':
    'Host git.corp.test\n  IdentityFile ~/.ssh/work\nHost prod\n  IdentityFile ~/.ssh/prod\n',
  '.ssh/work': KEY,
  '.ssh/prod': KEY,
  '.ssh/id_rsa': KEY,
});
process.env.HOME = home;

async function loginsOf(files) {
  const { root } = Repository.create(files);
  const repository = await new Repositories(scratch('data'), (_, work) =>
    Promise.resolve().then(work),
  ).open(root);
  return loginsToFetch(repository, root);
}

const ofSsh = (logins) =>
  [...logins.keys()].filter((path) => path.includes('.ssh')).map((path) => basename(path));

for (const [where, files] of Object.entries({
  requirements: { 'requirements.txt': '-i https://nexus.corp.test/repository/pypi/simple\na\n' },
  "uv's table": { 'pyproject.toml': '[[tool.uv.index]]\nurl = "https://nexus.corp.test/simple"\n' },
}))
  test(`an install gets only the login for the index in my ${where}`, async () => {
    const logins = await loginsOf(files);
    assert.deepEqual([logins.get(join(home, '.netrc')), ofSsh(logins)], [MINE, []]);
  });

test(
  'an install gets only the key that ssh would offer to my source',
  needs('ssh', '-V'),
  async () => {
    const logins = await loginsOf({
      'requirements.txt': 'a @ git+ssh://git@git.corp.test/a.git\n',
    });
    assert.deepEqual(ofSsh(logins).sort(), ['config', 'work']);
  },
);

test('a package whose name ends in git opens no login', async () => {
  const files = { 'package.json': '{}', 'pnpm-lock.yaml': 'packages:\n  simple-git@3.2.0:\n' };
  assert.equal((await loginsOf(files)).size, 0);
});
