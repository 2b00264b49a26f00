import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { FAKE, noise, privateKey } from '../../test/support/secrets';
import { createRedactor } from './redact';

const byShape = createRedactor({ values: [], names: [] });
const byName = createRedactor({ values: [], names: ['*Password*', '*Token*', 'iban'] });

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

test('hides known values, also as JSON and URLs spell them, but not a stand-in key', async () => {
  const redact = createRedactor({ values: ['a "quoted" key', 'x', ''], names: [] });
  expect(await redact('x a "quoted" key, a \\"quoted\\" key, a%20%22quoted%22%20key')).toBe(
    'x [redacted], [redacted], [redacted]',
  );
});

test('hides the secrets of .env files, but not their plain settings', async () => {
  const root = tempFolder({
    '.env': '\ufeffDB_PASSWORD="swordfish"\r\nNODE_ENV=development\r\nPORT=3000\r\nHOST=api.acme.io\r\n',
    'api/.env.local': `export SESSION=${noise(20)}\nDATABASE_URL=pg://app:tr0ub4dor@db/shop`,
    '.env.example': 'API_KEY=your-key-here',
  });
  const redact = createRedactor({ values: [], names: [], root });
  expect(await redact(`swordfish ${noise(20)} tr0ub4dor development 3000 api.acme.io your-key-here`)).toBe(
    '[redacted] [redacted] [redacted] development 3000 api.acme.io your-key-here',
  );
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
