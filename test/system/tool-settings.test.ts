import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { settingsBut } from '../../lib/system/tool-settings.ts';
import { registriesOf } from '../../lib/system/unused-registries.ts';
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
        settingsBut([], () => true)
          .get(join(home, path))
          ?.match(/GOES|STAYS/g),
        ['STAYS'],
      );
    }
  });

const ACME = { 'web/package.json': '{"dependencies":{"@acme/ui":"1","other":"1"}}' };

for (const [path, text, project] of [
  [
    '.npmrc',
    '@acme:registry=https://a.test/npm/\n@other:registry=https://b.test/\n//a.test/npm/:_authToken=STAYS\n//b.test/:_authToken=GOES\n//c.test:8080/:_password=GOES\n',
    ACME,
  ],
  [
    '.npmrc',
    '@acme:registry=https://a.test:443/p/1/npm/\n//a.test/p/1/npm/:_authToken=STAYS\n//a.test:443/p/:_authToken=STAYS\n//a.test/p/12/npm/:_authToken=GOES\n//a.test:8080/:_authToken=GOES\n',
    ACME,
  ],
  [
    '.yarnrc.yml',
    'npmRegistryServer: http://a.test:81/1\nnpmRegistries:\n  "http://a.test:81/1/":\n    npmAuthToken: STAYS\n  //a.test:81/2:\n    npmAuthToken: GOES\n  //a.test:\n    npmAuthToken: GOES\n',
    {},
  ],
  ['.npmrc', 'registry=https://a.test\n//a.test/:_auth=STAYS\n//x.a.test/:_auth=GOES\n', {}],
  [
    '.npmrc',
    '//a.test/:_authToken=STAYS\n//b.test/:_authToken=GOES\n',
    { '.npmrc': '@acme:registry=https://A.test', 'node_modules/x/.npmrc': '//b.test' },
  ],
  [
    '.yarnrc.yml',
    'npmScopes:\n  acme:\n    npmAuthToken: STAYS\n  other:\n    npmRegistryServer: https://STAYS.test\n    npmAuthIdent: "me:GOES"\n',
    ACME,
  ],
  [
    '.yarnrc.yml',
    'npmScopes:\n  acme:\n    npmRegistryServer: https://a.test\nnpmRegistries:\n  //a.test:\n    npmAuthToken: STAYS\n  "https://b.test":\n    npmAuthToken: GOES\n',
    ACME,
  ],
  [
    '.bunfig.toml',
    '[install.scopes]\n"@acme" = { token = "STAYS" }\nother = "https://me:GOES@b.test/"\n',
    ACME,
  ],
  [
    '.config/pypoetry/auth.toml',
    '[http-basic.corp]\npassword = "STAYS"\n[http-basic.other]\npassword = "GOES"\n',
    { 'pyproject.toml': '[[tool.poetry.source]]\nname = "corp"' },
  ],
  [
    '.cargo/config.toml',
    '[registries.corp]\nindex = "sparse+https://a.test/"\ntoken = "STAYS"\n[registries.other]\ntoken = "GOES"\n',
    { 'Cargo.lock': 'source = "sparse+https://a.test/"' },
  ],
  ['.m2/settings.xml', '<server><id>STAYS</id><password>GOES</password></server>', ACME],
  ['.gradle/gradle.properties', 'nexusUser=STAYS\nnexusPassword=GOES\n', { 'pom.xml': '' }],
] as const)
  test(`checks find ${path} with only the logins that ${Object.keys(project)[0] ?? 'any project'} calls for`, () => {
    const isUsed = () => registriesOf(writeFiles(scratch('project'), project));
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
      const home = writeFiles(scratch('home'), { [path]: saved });
      process.env.HOME = home;
      const shown = settingsBut([], isUsed()).get(join(home, path));
      assert.deepEqual(shown?.match(/GOES|STAYS/g), text.match(/STAYS/g));
    }
  });
