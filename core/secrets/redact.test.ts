import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAKE, noise, privateKey } from '../../test/support/secrets';
import { createRedactor } from './redact';

const byShape = createRedactor({}).redact;
const byName = createRedactor({}, ['*Password*', '*Token*', 'iban']).redact;

test.each(Object.entries(FAKE))('hides a %s key and nothing else', async (_, key) => {
  expect(await byShape(`key = "${key}" # mine`)).toBe('key = "[redacted]" # mine');
});

test('hides the whole of an AWS secret key, and only the password of a URL', async () => {
  expect(await byShape(`aws_secret_access_key = ${noise(40)}`)).toBe('aws_secret_access_key = [redacted]');
  expect(await byShape(`"mysql://app:${noise(14)}@db.acme.io/a";`)).toBe(
    '"mysql://app:[redacted]@db.acme.io/a";',
  );
});

test('a private key in a diff leaves its lines and their signs', async () => {
  const added = privateKey('rsa').trimEnd().replace(/^/gm, '+');
  expect(await byShape(`${added}\n after`)).toBe(`${added.replace(/^\+.*/gm, '+[redacted]')}\n after`);
});

test.each([
  'SECRET_KEY = "«django-insecure-8f3k2m9x7q1w»"',
  "SECRET_KEY = os.environ.get('SECRET_KEY', '«k3#m9!x7q1»')",
  'const apiKey = process.env.API_KEY || "«q8Zr7Lm2»";',
  'const API_KEY: &str = "«q8Zr7Lm2»";',
  'var clientSecret string = "«q8Zr7Lm2»"',
  '{ dbPassword: "«swordfish»" }',
  'DB_PASSWORD=«swordfish» npm test',
  '  password: «hunter2!x»',
  'passphrase = "«correct horse battery»"',
  `GET /a?token=«${noise(20)}»&page=2`,
  `Authorization: Bearer «${noise(24)}»`,
  `{"authorization":"Basic «${btoa('app:swordfish')}»"}`,
  `got «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.${noise(43)}»`,
  'redis://:«p@ss-w0rd»@cache.acme.io:6379',
  'check --db-password «hunter2!x» --fast',
  'curl -s -u admin:«hunter2!x» localhost',
])('hides by what stands around it: %s', async (marked) => {
  expect(await byShape(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*»/, '[redacted]'));
});

test.each([
  'mongodb+srv://<username>:<password>@cluster0.abcde.mongodb.net/shop',
  'postgresql://shop:put-your-password-here@db.acme.io/shop',
  'postgresql://test_user:test_password@localhost:5432/test_db',
  'postgres://app:${DB_PASSWORD}@db.acme.io',
  `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`,
  'Authorization: Bearer YOUR_TOKEN',
  'Bearer authentication and basic functionality',
  '{ "password": "Passwort", "passwordError": "too-short", "secret": "Enter the secret" }',
  'PASSWORD_FIELD = "user_pw"; password = new_password; tokenType = "IDENTIFIER"',
  'private_key: certs/server.key',
  'CACHE_KEY = "user-profile-v2"',
])('does not hide: %s', async (text) => {
  expect(await byShape(text)).toBe(text);
});

test('a value is hidden where it stands again without its name', async () => {
  const [value, { redact, mask, hideCredentials }] = [noise(14), createRedactor({})];
  expect(await redact(`-API_KEY = "${value}"\n+k = "${value}"`)).not.toContain(value);
  await mask([{ path: 'a.py', text: `API_KEY = "${value}"` }]);
  expect(await redact(`refused ${value}`)).toBe('refused [redacted]');
  // A test's name must read the same before and after the file was shown.
  expect(await hideCredentials(`test[${value}]`)).toBe(`test[${value}]`);
});

test.each([
  ['{"userPassword": "«a \\" b»", "n": 1}'],
  ['{\\"password\\":\\"«swordfish»\\"}'],
  ["+const apiToken = '«abc»';"],
  ['-password: «swordfish»'],
  ['password: str = "«swordfish»"'],
  ['config["password"] = "«swordfish»"'],
  ['DB_PASSWORD=«swordfish» npm test'],
  ['GET /a?access_token=«abc123def»&page=2'],
  ['login failed, password: «hunter2!x» (attempt 2)'],
  ['user.iban: «DE89 3704 0044 0532»'],
  ['password = «8f3k2-99x»'],
])('hides the value of a named key: %s', async (marked) => {
  expect(await byName(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*»/, '[redacted]'));
});

test.each([
  '+  const token = nextToken();',
  '-  token = tokens[i + 1]',
  'token = next',
  "token.type = 'word';",
  'tokens = count+1',
  'if (token === "end") return;',
  'function check(password: string, token: Token) {',
  '  token: Token',
  '  password: str',
  'login(password=password, token=self.token)',
  'return { token: lexer.token, tokens: [] };',
  'max_tokens: 4096',
  'tokens.map((token) => token.text)',
  'tokens.map(token => token.text)',
  'for token in tokens:\n    print(token)',
  'Token::Number(n) => n,',
  'token := scanner.Next()',
  'password: ${DB_PASSWORD}',
  'src/tokenizer.js:12:5',
  'src/tokenizer.py:120: in parse',
  'TokenError: unexpected end of input',
  'FAILED tests/test_token.py::test_empty',
])('leaves code alone: %s', async (code) => {
  expect(await byName(code)).toBe(code);
});

test('no text around a key keeps it from being hidden, and no line is lost', async () => {
  const around = fc.string({ unit: fc.constantFrom(...'ab1 \n"\'\\:=-'.split(''), 'token', '://') });
  await fc.assert(
    fc.asyncProperty(around, fc.constantFrom(...Object.values(FAKE)), around, async (before, key, after) => {
      const text = `${before} ${key} ${after}`;
      const result = await byName(text);
      expect(result).not.toContain(key.slice(-12));
      expect(result.split('\n')).toHaveLength(text.split('\n').length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
