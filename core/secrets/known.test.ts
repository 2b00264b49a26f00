import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { noise } from '../../test/support/secrets';
import { FINE_TICK_MS } from '../disk';
import { projectHome } from '../home';
import { unreadForSecrets } from './files';
import { createRedactor } from './redact';

afterEach(() => vi.unstubAllEnvs());

function redactWith(variables, sources = {}) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return createRedactor(sources).redact;
}

test.each([
  ['.env', '\ufeffDB_PASSWORD="«swordfish»"\r\n'],
  ['services/eu/billing/api/config/.env', 'DB_PASSWORD=«swordfish»'],
  ['.env', 'A_SECRET = «spaced-out»\nB_SECRET: «after-colon»\n# OLD_SECRET=«commented-out»'],
  [
    '.env',
    'A_SECRET=«before-it#after-it»\nB_SECRET=`«in-ticks»`\nC_SECRET=«first-one»\nC_SECRET=«second-one»',
  ],
  ['.env.test', 'A_SECRET="«first-line»\n«second-line»"'],
  ['api/.env.local', `export SESSION=«${noise(20)}»\nDATABASE_URL=pg://app:«tr0ub4dor»@db/shop`],
  ['.env', `HOOK=https://hooks.acme.io/«${noise(20)}»`],
  ['.dev.vars', 'WORKER_SECRET=«swordfish»'],
  ['secrets.json', `{"db":{"user":"shop","password":"«swordfish»"},"others":["«${noise(20)}»"]}`],
  ['config/credentials.yml', 'db:\n  password: «swordfish»'],
  ['.npmrc', '//registry.acme.io/:_authToken=«plain-words»'],
  ['.netrc', 'machine acme.io login app password «swordfish»'],
  ['.pgpass', 'db:5432:shop:app:«swordfish»'],
  ['shop/settings.py', `SECRET_KEY = "«${noise(20)}»"`],
])('knows the values in %s: %j', async (path, marked) => {
  const root = tempFolder({ [path]: marked.replace(/[«»]/g, '') });
  const values = marked.match(/(?<=«)[^»]+/g);
  expect(await redactWith({}, { root })(values.join(' '))).toBe(values.map(() => '[redacted]').join(' '));
});

test('knows the secrets of ignored files once a test has failed, and leaves their other values', async () => {
  const marked = {
    'config/master.key': `«${noise(32)}»\n`,
    'secrets/db_password': '«Blue-Heron-4471»',
    'local_settings.py': "DB_PASSWORD = '«Red-Kite-2290»'\nADMIN_PASSWORD = getpass\nHOST = 'postgres-14'",
    'wp-config.php': `define('AUTH_SALT', '«${noise(24)}»');`,
    '.ruby-version': 'ruby-3.2.2',
    'secrets/auth.js': 'const password = hash.base64(signPKCS1v15);',
  };
  const { root, write } = project({ '.gitignore': 'secrets/\n*.key\n*.py\n*.php\n.ruby-version', 'a/b': '' });
  for (const [path, text] of Object.entries(marked)) write({ [path]: text.replace(/[«»]/g, '') });
  const values = Object.values(marked)
    .join()
    .match(/(?<=«)[^»]+/g);
  const { trace, redact } = createRedactor({ root: join(root, 'a') });
  const ordinary = 'getpass postgres-14 ruby-3.2.2 hash.base64(signPKCS1v15);';
  await trace('');
  expect(await redact(`${values.join(' ')} ${ordinary}`)).toBe(`${'[redacted] '.repeat(4)}${ordinary}`);
});

test("reads UTF-16, and the .env at the top of a package's repository", async () => {
  const { root } = project({ '.env': Buffer.from('\ufeffA_SECRET=swordfish', 'utf16le'), 'a/b/c.js': '' });
  expect(await redactWith({}, { root: join(root, 'a/b') })('swordfish')).toBe('[redacted]');
});

test('finds a file far behind a link, despite loops and a huge tree, which it names', async () => {
  const outside = tempFolder({ 'small/a/b/c/d/e/.env': 'A_SECRET=swordfish' });
  const root = tempFolder({ 'a/b/c/d.js': '' });
  for (let at = 0; at < 2100; at++) mkdirSync(join(outside, `huge/a/b/${at}`), { recursive: true });
  for (const name of ['huge', 'small']) symlinkSync(join(outside, name), join(root, name), 'junction');
  symlinkSync(join(outside, 'small'), join(outside, 'small/a/b/c/loop'), 'junction');
  symlinkSync(join(root, 'a'), join(root, 'a/loop'), 'junction');
  expect(await redactWith({}, { root })('swordfish')).toBe('[redacted]');
  expect(unreadForSecrets(root)).toEqual(['huge']);
});

test('knows the credentials in the environment and in the test command', async () => {
  const variables = { PAYMENTS_API_KEY: 'from-the-shell', DATABASE_URL: 'pg://app:tr0ub4dor@db/shop' };
  const settings = { test: 'PGPASSWORD="in a command" check --api-key after-a-flag' };
  expect(
    await redactWith(variables, { settings })('from-the-shell tr0ub4dor in a command after-a-flag'),
  ).toBe('[redacted] [redacted] [redacted] [redacted]');
});

test('leaves ordinary values alone', async () => {
  const variables = {
    PWD: '/tmp/tmp.04bifR4E8z/shop',
    SSH_AUTH_SOCK: '/tmp/ssh-Xk3d9Qw2/agent.41',
    GIT_AUTHOR_NAME: 'Somebody',
    GIT_CONFIG_KEY_0: 'safe.directory',
    TOKENIZERS_PARALLELISM: 'false',
    GITHUB_SHA: noise(40, '0123456789abcdef'),
    DB_PASSWORD: 'postgres',
    API_KEY: 'test',
  };
  const settings = {
    NODE_ENV: 'development',
    HOST: 'api.acme.io',
    MODEL: 'claude-sonnet-4-5',
    TITLE: 'My Great Shop',
    DB_USER: 'bookshop',
    DB_PASSWORD: 'bookshop',
    TOKEN_KIND: 'refresh',
    PRIVATE_KEY: './certs/server.pem',
  };
  const root = tempFolder({
    '.env': Object.entries(settings)
      .map((entry) => entry.join('='))
      .join('\n'),
    '.env.example': 'API_KEY=abc-123-def',
  });
  const text = [
    process.env.PATH,
    ...Object.values(variables),
    ...Object.values(settings),
    'abc-123-def',
  ].join(' ');
  expect(await redactWith(variables, { root })(text)).toBe(text);
});

test('a word counts only whole, and the words of a value are no piece of it', async () => {
  const redact = redactWith({ A_PASSWORD: 'monkey', B_SECRET: `shop-production-${noise(20)}` });
  expect(await redact('monkeypatch shop-production-db monkey')).toBe(
    'monkeypatch shop-production-db [redacted]',
  );
});

const VALUE = `${noise(13)}"/+ &'${noise(14)}`;

test.each([
  ['JSON', JSON.stringify(VALUE), '"[redacted]"'],
  ['a URL', encodeURIComponent(VALUE), '[redacted]'],
  ['a form', new URLSearchParams({ a: VALUE }).toString(), 'a=[redacted]'],
  ['hex', Buffer.from(VALUE).toString('hex'), '[redacted]'],
  ['its start', `'${VALUE.slice(0, 20)}`, "'[redacted]"],
  ['its two ends', `${VALUE.slice(0, 8)}...${VALUE.slice(-8)}`, '[redacted]...[redacted]'],
])('knows a value in %s', async (_, text, hidden) => {
  expect(await redactWith({ A_SECRET: VALUE })(text)).toBe(hidden);
});

test('knows a value anywhere within base64', async () => {
  const redact = redactWith({ A_SECRET: VALUE });
  await fc.assert(
    fc.asyncProperty(fc.string(), fc.string(), fc.constantFrom('base64', 'base64url'), async (a, b, kind) => {
      const left = await redact(Buffer.from(a + VALUE + b).toString(kind));
      expect(left.replace('[redacted]', '').length).toBeLessThan(((a + b).length * 4) / 3 + 6);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a printed value is traced to the source that names it as a secret', async () => {
  const { root } = project({ 'src/db.js': `password = '${noise(18)}'; checksum = '${noise(19)}';` });
  const { trace, redact } = createRedactor({ root });
  const output = `refused ${noise(18)} for ${noise(19)}`;
  await trace(output);
  expect(await redact(output)).toBe(`refused [redacted] for ${noise(19)}`);
});

test('in a large tree, a later search finds the files that have come, and survives a damaged cache', async () => {
  const folders = Array.from({ length: 120 }, (_, at) => [`src/p${at}/a.js`, '']);
  const { root, write } = project({ ...Object.fromEntries(folders), 'src/p1/.env': 'A_SECRET=swordfish' });
  const shown = () => createRedactor({ root }).redact('swordfish marlinspike');
  const cache = join(projectHome(root), 'folders.json');
  await sleep(2 * FINE_TICK_MS);
  expect(await shown()).toBe('[redacted] marlinspike');
  expect(readFileSync(cache, 'utf8')).not.toContain('swordfish');
  write({ 'src/p2/deep/.env': 'B_SECRET=marlinspike' });
  expect(await shown()).toBe('[redacted] [redacted]');
  writeFileSync(cache, '{"cut');
  expect(await shown()).toBe('[redacted] [redacted]');
});
