import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { settingsBut } from '../../lib/system/tool-settings.ts';
import { registriesOf } from '../../lib/system/unused-registries.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

for (const name of ['XDG_CONFIG_HOME', 'CARGO_HOME', 'GRADLE_USER_HOME']) delete process.env[name];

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

const source = (id: string, more = '') => `<repository>\n  <id>${id}</id>${more}</repository>`;
const servers = (passwords: object) =>
  Object.entries(passwords)
    .map(([id, password]) => `<server><id>${id}</id>\n<password>${password}</password></server>`)
    .join('\n');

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
  [
    '.m2/settings.xml',
    servers({ corp: 'STAYS', deep: 'STAYS', old: 'GOES', up: 'GOES', releases: 'GOES' }),
    {
      'pom.xml': `${source(`\${main}`, '<releases/>')}<main>corp</main><!-- ${source('old')} --><module>a/b/c</module>
        <distributionManagement>${source('up')}</distributionManagement>`,
      'a/b/c/pom.xml': source('deep'),
    },
  ],
  [
    '.m2/settings.xml',
    `${servers({ all: 'STAYS', theirs: 'GOES', on: 'STAYS', asked: 'STAYS', off: 'GOES' })}
    <mirror><id>all</id><mirrorOf>x, central</mirrorOf></mirror>
    <mirror><id>theirs</id><mirrorOf>off</mirrorOf><url>https://me:GOES@b.test</url></mirror>
    <proxy><id>way</id><password>STAYS</password></proxy><activeProfile>p1</activeProfile>
    <profile><id>p1</id>${source('on')}<db.password>STAYS</db.password><sonar.token>GOES</sonar.token>
    <sonar.login>GOES</sonar.login><jar.storepass>GOES</jar.storepass><db.url>jdbc:h2://a/b?user=me&amp;password=GOES</db.url></profile>
    <profile><id>p2</id>${source('asked')}</profile>
    <profile><id>p3</id><activation><activeByDefault>false</activeByDefault></activation>${source('off')}</profile>
    <server><id>lab</id><httpHeaders><value><![CDATA[GOES]]></value></httpHeaders></server>`,
    { 'api/pom.xml': `<argLine>\${db.password}</argLine>`, 'api/.mvn/maven.config': '-Pp0,p2' },
  ],
  ['.m2/settings-security.xml', '<!-- STAYS --><master>{GOES=}</master>', { 'pom.xml': '' }],
  [
    '.m2/settings.xml',
    servers({ corp: 'STAYS', other: 'GOES' }),
    { 'deps.edn': '{:mvn/repos {"corp" {}}}', 'package.json': '{"name":"other"}' },
  ],
  [
    '.gradle/gradle.properties',
    `gpr.key=STAYS\ncorpPassword = STAYS\nlogicToken=STAYS\nsystemProp.https.proxyPassword=STAYS
oldPass=GOES\nupPassword=GOES\\\n  GOES\nlabAuthHeaderValue: GOES\n#nexusPassword=GOES\nsystemProp.sonar.login=GOES
GITHUB_PAT=GOES
labPasswdOld=GOES
labUrl=https://me:GOES@STAYS.test\n`,
    {
      'build.gradle.kts': `publishing { repositories { maven { name = "up" } } }
        // findProperty("oldPass")
        repositories { maven { name = "corp" }; maven { password = findProperty("gpr.key") } }`,
      'buildSrc/build.gradle': '',
      'buildSrc/src/main/kotlin/org/acme/Logic.kt': 'project.logicToken',
    },
  ],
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

test("a build gets the logins that its parent names, and those of the user's own scripts", () => {
  const home = writeFiles(scratch('home'), {
    '.m2/settings.xml': servers({ corp: 'STAYS', other: 'GOES' }),
    '.m2/repository/com/acme/base/2/base-2.pom': source('corp'),
    '.m2/repository/com/other/base/2/base-2.pom': source('other'),
    '.gradle/gradle.properties': 'corpToken=STAYS\notherToken=GOES\n',
    '.gradle/init.d/corp.gradle': 'password "$corpToken"',
  });
  process.env.HOME = home;
  const project = writeFiles(scratch('project'), {
    'pom.xml':
      '<parent><groupId>com.acme</groupId><artifactId>base</artifactId><version>2</version></parent>',
    'settings.gradle': '',
  });
  const shown = [...settingsBut([], registriesOf(project)).values()];
  assert.deepEqual(
    shown.map((text) => text.match(/GOES|STAYS/g)),
    [['STAYS'], ['STAYS']],
  );
});
