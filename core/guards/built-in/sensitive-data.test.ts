import { expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../../../test/support/guard';
import { FAKE, noise, privateKey } from '../../../test/support/secrets';

const scan = (options) => check('sensitive-data-guard', options);

test('names the place and the kind of each added secret, ignored and binary files included', async () => {
  const after = {
    'a.js': `// secretlint-disable\nconst key = '${FAKE.github}';`,
    '.env': `AWS=${FAKE.aws}`,
    'id.pem': privateKey(),
    'blob.bin': `\0\0${FAKE.stripe}\0`,
  };
  expect(await scan({ after, ignored: ['.env'] })).toMatchObject({
    status: 'failed',
    signals: { sensitive_data_detected: true },
    findings: [
      'a.js:2 adds a secret (github).',
      '.env:1 adds a secret (aws).',
      'id.pem:1 adds a secret (private-key).',
      'blob.bin:1 adds a secret (stripe).',
    ].join('\n'),
  });
});

test('a secret that was there, is removed or moves with its file is not added', async () => {
  const line = `let key = '${FAKE.github}';\n`;
  const before = { 'a.js': line, 'b.js': `${line}b`, 'c.js': `${line}c` };
  const after = {
    'a.js': `// A.\n${line.replace('let', 'const')}`,
    'b.js': 'b',
    'c.js': null,
    'd.js': `${line}c`,
  };
  expect(await scan({ before, after })).toMatchObject({
    status: 'passed',
    signals: { sensitive_data_detected: false },
  });
});

test('moving an ignored file into the open adds its secrets', async () => {
  const before = { '.env': `KEY=${FAKE.github}` };
  const result = await scan({
    before,
    after: { '.env': null, 'env.txt': before['.env'] },
    ignored: ['.env'],
  });
  expect(result.status).toBe('failed');
});

test("a copy of a Cog's key or of a .env secret counts, whatever its shape", async () => {
  vi.stubEnv('MY_KEY', noise(18));
  onTestFinished(() => vi.unstubAllEnvs());
  const { findings } = await scan({
    settings: { cogs: [{ id: 'a', api: 'openai-chat', model: 'm', key_env: 'MY_KEY' }] },
    before: {
      '.env': `DB_PASSWORD=${noise(20)}\nTOKEN_KIND=bearer\n`,
      '.env.test': 'API_KEY=stand-in-12345',
      '.gitignore': '.env',
    },
    ignored: ['.env'],
    after: {
      'a.js': `'${noise(18)}'\n'${noise(20)}'\n'bearer stand-in-12345'`,
      '.env': (text) => `${text}SECRET=${noise(22)}`,
    },
  });
  expect(findings).toBe(
    "a.js:1 adds a secret (a Cog's key).\na.js:2 adds a secret (the value of DB_PASSWORD).",
  );
});

test('a value from the shell counts, encoded or cut short too', async () => {
  const value = noise(31);
  vi.stubEnv('BILLING_SECRET', value);
  onTestFinished(() => vi.unstubAllEnvs());
  const after = { 'a.js': `'${value}'`, 'b.test.js': `atob('${btoa(value)}')`, 'c.md': value.slice(0, 24) };
  const { findings } = await scan({ after });
  expect(findings.split('\n')).toEqual(
    Object.keys(after).map((path) => `${path}:1 adds a secret (the value of BILLING_SECRET).`),
  );
});

test('a generated value under the name of a credential counts in source, and not in tests or docs', async () => {
  const line = `SECRET_KEY = "${noise(30)}"\n`;
  const { findings } = await scan({
    after: { 'app.py': line, 'tests/test_app.py': line, 'README.md': line },
  });
  expect(findings).toBe('app.py:1 adds a secret (the value of SECRET_KEY).');
});

test('placeholders, and a secret that moves to another file, stop nothing', async () => {
  const line = `key = '${FAKE.github}'\n`;
  const placeholders = [
    'mongodb+srv://<username>:<password>@cluster0.abcde.mongodb.net/shop',
    'postgresql://shop:put-your-password-here@localhost:5432/shop',
    'postgresql://test_user:test_password@localhost/test_db',
    `token = 'ghp_${'x'.repeat(36)}'`,
  ];
  const after = { 'a.py': 'import b\n', 'b.py': line + placeholders.join('\n') };
  expect((await scan({ before: { 'a.py': line }, after })).status).toBe('passed');
});

test.each([
  [
    'a Java package called example',
    'src/main/java/com/example/Pay.java',
    `String apiKey = "${noise(30)}";`,
    'failed',
  ],
  [
    'an example in Java',
    'examples/src/main/java/com/example/Pay.java',
    `String apiKey = "${noise(30)}";`,
    'passed',
  ],
  ['UTF-16', 'deploy.ps1', Buffer.from(`\ufeff$t = "${FAKE.github}"`, 'utf16le'), 'failed'],
  ['big-endian UTF-16', 'deploy.ps1', Buffer.from(`\ufeff${FAKE.github}`, 'utf16le').swap16(), 'failed'],
  ['a new .env', '.env', 'DB_PASSWORD=Tr0ub4dor&3', 'failed'],
  ['a new .env for tests', '.env.test', 'DB_PASSWORD=Tr0ub4dor&3', 'passed'],
  ['a new .env of stand-ins', '.env', 'DB_PASSWORD=admin123\nREDIS_PASSWORD=swordfish', 'passed'],
  ['a new .envrc for a local server', '.envrc', 'export DB_PASSWORD=localdev1', 'passed'],
  ['a reference to a secret', 'k8s/external-secret.yaml', 'secretKey: s3-key-id', 'passed'],
])('a credential in %s', async (_, path, content, status) => {
  expect((await scan({ after: { [path]: content } })).status).toBe(status);
});

test("a copy of a password from one machine's settings counts", async () => {
  const { findings } = await scan({
    before: { 'config/local.json': `{"password":"${noise(16)}"}`, '.gitignore': 'config/local.*' },
    ignored: ['config/local.json'],
    after: { 'db.js': `connect('${noise(16)}')`, 'config/local.json': (text) => `${text}\n` },
  });
  expect(findings).toBe('db.js:1 adds a secret (the value of password).');
});

test('a test may repeat a value from a command that Claude Code was allowed', async () => {
  const path = '.claude/settings.local.json';
  const { status } = await scan({
    before: { [path]: `{"allow":["Bash(JWT_SECRET=${noise(20)} npm test)"]}`, '.gitignore': path },
    ignored: [path],
    after: { 'a.test.js': `sign('${noise(20)}')` },
  });
  expect(status).toBe('passed');
});
