import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { settingsBut } from '../../lib/system/tool-settings.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

for (const name of ['XDG_CONFIG_HOME', 'CARGO_HOME']) delete process.env[name];

for (const [path, text] of [
  [
    '.npmrc',
    'registry=https://registry.npmjs.org/\n_authToken=GOES\n//corp.test/:_authToken=STAYS\n',
  ],
  ['.npmrc', 'registry=https://corp.test\n_auth=STAYS\n//registry.npmjs.org/:_authToken=GOES\n'],
  [
    '.yarnrc.yml',
    'npmRegistries:\n  "https://registry.npmjs.org":\n    npmAlwaysAuth: true\n    npmAuthToken: GOES\n  //corp.test:\n    npmAuthToken: STAYS\n',
  ],
  [
    '.config/pypoetry/auth.toml',
    '[pypi-token]\npypi = "GOES"\n[http-basic.pypi]\npassword = "GOES"\n[http-basic.corp]\npassword = "STAYS"\n',
  ],
  [
    '.config/pdm/config.toml',
    '[repository.pypi]\nusername = "me"\npassword = "GOES"\n\n[pypi.corp]\npassword = "STAYS"\n',
  ],
  ['.cargo/config.toml', "[registry]\ntoken = 'GOES'\n[registries.corp]\ntoken = 'STAYS'\n"],
  [
    '.m2/settings.xml',
    '<server><id>maven-central</id>GOES</server>\n<server><id>apache.releases.https</id>GOES</server>\n<server><id>corp-central</id>STAYS</server>',
  ],
])
  test(`checks find ${path} with only the login that fetches`, () => {
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
      const home = writeFiles(scratch('home'), { [path]: saved });
      process.env.HOME = home;
      assert.deepEqual(
        settingsBut([])
          .get(join(home, path))
          ?.match(/GOES|STAYS/g),
        ['STAYS'],
      );
    }
  });
