import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  cutSecrets,
  learnFile,
  learnFolder,
  learnVariables,
} from '../../lib/system/known-secrets.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

test("a password is cut that only Maven's settings or my .netrc hold", () => {
  const home = writeFiles(scratch('home'), {
    'settings.xml':
      '<server>\r\n  <username>release-bot</username>\r\n  <password>Zk81qpL0xv</password>\r\n</server>',
    '.netrc': 'machine forge.test\n  login release-bot\n  password Hq72mnB5tw\n',
  });
  for (const name of ['settings.xml', '.netrc']) assert.ok(learnFile(`${home}/${name}`));
  assert.equal(cutSecrets('release-bot Zk81qpL0xv Hq72mnB5tw'), 'release-bot [secret] [secret]');
});

test('what a runner leaves of a secret that it shortens is cut', () => {
  learnVariables({ STRIPE_KEY: 'sk_test_Zq81Hd72kQpa55Lq90xx71' });
  assert.equal(
    cutSecrets("Collecting... assert 'v2:sk_test_Z...kQpa55Lq90xx71'"),
    "Collecting... assert 'v2:[secret]...[secret]'",
  );
});

test('a secret is cut however it is named, spelled or stored', () => {
  const token = `ghp_${'a1'.repeat(18)}`;
  learnVariables({
    PGPASSWORD: 'tr0ub"4 dor',
    DB_PASS: 'hunter2',
    REDIS: 'redis://:p%40ss-w0rd@cache',
    ANYTHING: token,
  });
  const files = {
    '.env.local': 'export API_KEY="first-1234" # mine\nSMTP_PWD=second-1234 # too\n',
    '.npmrc': '//npm.example.invalid/:_authToken=third-1234\n',
    'secrets.json': '{"db":{"clientSecret":"fourth-1234"}}',
    'master.key': '0123456789abcdef0123\n',
    'id.pem': `-----BEGIN PRIVATE KEY-----\n${'Ab1+'.repeat(16)}\n-----END PRIVATE KEY-----\n`,
  };
  learnFolder(writeFiles(scratch('secrets'), files));
  const values = [
    ...[
      'tr0ub"4 dor',
      'tr0ub\\"4 dor',
      'tr0ub%224%20dor',
      'hunter2',
      'p%40ss-w0rd',
      'p@ss-w0rd',
      token,
    ],
    ...[
      'first-1234',
      'second-1234',
      'third-1234',
      'fourth-1234',
      '0123456789abcdef0123',
      'Ab1+'.repeat(16),
    ],
  ];
  for (const value of values) assert.equal(cutSecrets(`<${value}>`), '<[secret]>', value);
});

test('a password that is a plain word is cut only where it stands as one', () => {
  learnVariables({ DB_PASSWORD: 'postgres', DB: 'postgres://app:shop@db/shop' });
  assert.equal(
    cutSecrets("DB_PASSWORD=postgres { DB_PASSWORD: 'postgres' } postgres://app:shop@db/shop"),
    "DB_PASSWORD=[secret] { DB_PASSWORD: '[secret]' } postgres://app:[secret]@db/shop",
  );
});

test('settings that only sound secret stay readable', () => {
  const env = {
    MAX_TOKENS: '10000000',
    TOKENIZERS_PARALLELISM: 'false',
    KEYCLOAK_URL: 'http://localhost:8080',
    SSH_KEY_PATH: '~/.ssh/id_ed25519',
    GIT_AUTHOR_NAME: 'Ada Lovelace',
    GIT_CONFIG_KEY_0: 'core.editor',
    GOOGLE_APPLICATION_CREDENTIALS: import.meta.filename,
    PWD: '/no/such/folder',
  };
  learnVariables(env);
  learnFolder(writeFiles(scratch('secrets'), { '.env.example': 'API_KEY=your-key-here' }));
  const text = `${JSON.stringify(env)} your-key-here`;
  assert.equal(cutSecrets(text), text);
});

test('identifiers, addresses, paths and amounts stay readable, whatever they are called', () => {
  const values = [
    ...['created_at', 'user_id', 'createdAt', 'tenantId', 'X-Api-Key', 'ORDER_TOTAL', 'orders.v2'],
    ...['organization', 'created_at desc', '86400000', '1h30m', '30 days', '/auth/callback'],
    ...['http://localhost:3000', 'https://id.example.invalid/oauth2/token?mode=fast'],
    ...['./keys/id_ed25519', 'certs/server2.pem', 'C:\\keys\\app.pem'],
  ];
  for (const value of values) {
    learnVariables({ SOME_KEY: value });
    assert.equal(cutSecrets(`<${value}>`), `<${value}>`);
    assert.equal(cutSecrets(`SOME_KEY=${value}`), 'SOME_KEY=[secret]');
  }
  const text = `SORT_KEY=updated_at
PARTITION_KEY=shop_id
AUTH_ORIGIN=http://localhost:4000
AUTH_CALLBACK=/auth/back
TOKEN_TTL_MS=43200000
REGISTRY=http://localhost:4873/@shop/tax?by=ada@example.invalid
`;
  learnFolder(writeFiles(scratch('secrets'), { '.env': text }));
  assert.equal(cutSecrets(text), text);
  learnFolder(writeFiles(scratch('secrets'), { '.envrc': 'export TOKEN=$(curl -s localhost)' }));
  assert.equal(cutSecrets('page=$(curl -s example)'), 'page=$(curl -s example)');
});

test('a secret that resembles words, a path or an address is cut wherever it stands', () => {
  for (const [name, value] of [
    ['SMTP_PASS', 'abud efgh ijkl mnop'],
    ['API_KEY_PROD', 'xKqaPzeLmiNvoBt'],
    ['SECRET_KEY_BASE', 'qzkwvbnrtplmxd'],
    ['AWS_SECRET_ACCESS_KEY', '/Jalr9UtnFEMI/K7MDENG/bPxRfiCY'],
    ['SLACK_WEBHOOK_URL', 'https://hooks.example.invalid/services/T01/B02/a8Fk2LmQ9zXw'],
    ['SENTRY_DSN', 'https://abc123@sentry.example.invalid/1'],
    ['APP_TOKEN', '83920174650192837465'],
  ]) {
    learnVariables({ [name]: value });
    assert.equal(cutSecrets(`<${value}>`), '<[secret]>', name);
  }
});

test('a password is cut from a connection string or a URL, and the rest stays', () => {
  const shapes = [
    'Server=localhost;User Id=sa;Password=*;',
    'Driver={SQL Server};Uid=sa;Pwd={*};',
    'Password=*;Server=localhost',
    'jdbc:postgresql://localhost/shop?user=app&password=*',
    'host=localhost user=app password=* dbname=shop',
    "host=localhost password='*'",
    'https://maps.example.invalid/v1?api_key=*&zoom=3',
    'https://files.example.invalid/a?sv=1&sig=*',
    'mysql://root:*@localhost/shop',
    'smtp://ada@example.invalid:*@localhost',
  ];
  const sources = [
    (value: string) => learnVariables({ LINK: value }),
    (value: string) => learnFolder(writeFiles(scratch('secrets'), { '.env': `LINK=${value}\n` })),
    (value: string) => learnFolder(writeFiles(scratch('secrets'), { '.env': `LINK="${value}"\n` })),
  ];
  let count = 10;
  for (const shape of shapes)
    for (const learn of sources) {
      count += 1;
      const password = `Lk${count}/Cd9xyz`;
      const value = shape.replace('*', password);
      learn(value);
      assert.equal(
        cutSecrets(`${value} ${password}`),
        `${shape.replace('*', '[secret]')} [secret]`,
      );
    }
});
