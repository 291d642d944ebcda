import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { loginsToFetch } from '../../lib/checkout/packages/fetch-logins.ts';
import { Repositories } from '../../lib/git/repository.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';

const MINE = 'machine nexus.corp.test\r\n  login me password one\r\n';
const home = writeFiles(scratch('home'), {
  '.netrc': `${MINE}machine api.other.test password two\r\n`,
});
process.env.HOME = home;

for (const [where, files] of Object.entries({
  requirements: { 'requirements.txt': '-i https://nexus.corp.test/repository/pypi/simple\na\n' },
  "uv's table": { 'pyproject.toml': '[[tool.uv.index]]\nurl = "https://nexus.corp.test/simple"\n' },
}))
  test(`an install gets only the login for the index in my ${where}`, async () => {
    const { root } = Repository.create(files);
    const repository = await new Repositories(scratch('data'), (_, work) =>
      Promise.resolve().then(work),
    ).open(root);
    const logins = await loginsToFetch(repository, root);
    assert.deepEqual(
      [logins.get(join(home, '.netrc')), logins.has(join(home, '.ssh'))],
      [MINE, false],
    );
  });
