import { expect, test } from 'vitest';
import { FAKE, noise, privateKey } from '../../test/support/secrets';
import { secretSpans } from './scan';
import { merged } from './span';

/** Those that can stop a change. */
async function findSecrets(text) {
  const spans = (await secretSpans(text)).filter(({ certainty }) => certainty !== 'possible');
  return merged(spans).map(({ rule, start }) => ({ rule, line: text.slice(0, start).split('\n').length }));
}

test.each(Object.entries(FAKE))('finds a %s key on its line', async (rule, key) => {
  expect(await findSecrets(`one\r\ntwo\nconst key = "${key}";\n`)).toEqual([{ rule, line: 3 }]);
});

test.each([
  ['PKCS #8', () => privateKey('rsa')],
  ['SEC 1', () => privateKey('ec', { type: 'sec1' })],
  ['Ed25519', () => privateKey('ed25519')],
  ['encrypted', () => privateKey('rsa', { type: 'pkcs1', cipher: 'aes-128-cbc', passphrase: 'word' })],
  ['in a diff', () => privateKey().replace(/^/gm, '-')],
  ['in JSON', () => JSON.stringify({ private_key: privateKey() })],
  ['cut short', () => privateKey('rsa').slice(0, 200)],
])('finds a private key: %s', async (_, key) => {
  expect(await findSecrets(key())).toEqual([{ rule: 'private-key', line: 1 }]);
});

test('a comment cannot switch the rules off', async () => {
  const text = `// secretlint-disable\n${FAKE.github} // secretlint-disable-line`;
  expect(await findSecrets(text)).toEqual([{ rule: 'github', line: 2 }]);
});

test('finds a key right after a colour code or a written-out line break', async () => {
  expect(await findSecrets(`\u001b[32m${FAKE.github}\u001b[0m\n"a\\n${FAKE.aws}"`)).toHaveLength(2);
});

test('finds the password of a remote database', async () => {
  expect(await findSecrets(`postgres://app:${noise(10)}@db.acme.io/shop`)).toHaveLength(1);
});

test.each([
  'DATABASE_URL=postgres://app:app1@localhost:5432/test',
  'fetch("https://user:s3cret@example.com/")',
  'SLACK_TOKEN=xoxb-your-token-goes-here',
  'OPENAI_API_KEY=sk-proj-put-your-own-key-here-before-you-start',
  'const account_id = 123456789012; // a_rather_long_identifier',
  `ghp_${'x'.repeat(36)}`,
  `ghp_${'0123456789'}abcdefghijklmnopqrstuvwxyz`,
  `sk-ant-api03-${'X'.repeat(93)}AA`,
  'postgres://app:mypassword123@db.acme.io/shop',
  'SECRET_KEY = "dev-only-not-for-production-2024"',
  'SG.Window.close_all_of_the_open_windows()',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse_the_private_key(pem);',
  `"integrity": "sha512-${noise(86)}=="`,
  'class="task-0123456789abcdef0123456789abcdef"',
])('leaves alone: %s', async (text) => {
  expect(await findSecrets(text)).toEqual([]);
});
