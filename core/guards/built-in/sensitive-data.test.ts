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
  expect(await scan({ after, ignored: ['.env'] })).toEqual({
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
