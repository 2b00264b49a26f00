import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';
import { FAKE, noise } from '../../../test/support/secrets';

const scan = (options) => check('possible-secret-guard', options);
const line = (value) => `API_KEY = "${value}"\n`;
const encoded = (text) => Buffer.from(text).toString('base64url');
const webToken = (claims) => `${encoded('{"alg":"HS256"}')}.${encoded(JSON.stringify(claims))}.${noise(43)}`;

test('locates a new token in a test, doc or example, and leaves source to the Guard that stops', async () => {
  const after = {
    'tests/test_app.py': line(noise(30)),
    'README.md': `# App\ncurl -H "Authorization: Bearer ${noise(31)}"`,
    '.env.example': line(webToken({ sub: 'ada' })),
    'app.py': line(noise(32)),
  };
  const { signals, located } = await scan({ after });
  expect(signals).toEqual({ possible_secret: true });
  expect(located.map(({ path, line: at }) => `${path}:${at}`)).toEqual([
    'tests/test_app.py:1',
    'README.md:2',
    '.env.example:1',
  ]);
});

test.each([
  ['a fixture that an unchanged file has', noise(40)],
  ['a key that is stopped by its shape', FAKE.github],
  ['a placeholder', 'your-api-key-here'],
  ['a hash', `$2b$12$${noise(53)}`],
  ['words in base64', encoded('a key that a person typed')],
  ['a web token that has run out', webToken({ exp: 1_500_000_000 })],
  ['a web token that grants nothing', webToken({ some: 'payload' })],
  ["a manual's web token", webToken({ name: 'John Doe' })],
])('%s asks nothing', async (_, value) => {
  const before = { 'tests/keys.json': `["${noise(40)}"]` };
  expect((await scan({ before, after: { 'tests/test_app.py': line(value) } })).status).toBe('passed');
});

test('a recording of many tokens is soon judged, whether they are old or new', async () => {
  const recording = () =>
    Array.from({ length: 900 }, () => line(randomBytes(24).toString('base64url'))).join('');
  const before = { 'tests/old.yml': recording() };
  const after = { 'tests/copy.yml': before['tests/old.yml'], 'tests/new.yml': recording() };
  const { located } = await scan({ before, after });
  expect(new Set(located.map(({ path }) => path))).toEqual(new Set(['tests/new.yml']));
}, 10_000);
