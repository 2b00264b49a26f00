import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { FAKE, noise, privateKey } from '../../test/support/secrets';
import { createRedactor } from '../secrets/redact';
import { dryRun } from './dry-run';

const SOURCE = `// é\nconnect({ password: 'sé${noise(12)}', key: '${FAKE.github}', tries: 1 });\nconst pem = \`${String(privateKey())}\`;\nend(1);\n`;
const block = (before, after, path = 'a.js') =>
  `${path}\n<<<<<<< SEARCH\n${before}\n=======\n${after}\n>>>>>>> REPLACE\n`;

/** What comes of a reply that is written from the masked file's lines. */
async function outcome(reply, source = SOURCE) {
  const root = tempFolder({ 'a.js': source, 'b.js': 'b\n' });
  const redactor = createRedactor({ root });
  const [{ text }] = await redactor.mask([{ path: 'a.js', text: source }]);
  expect(text).not.toMatch(/ghp_|PRIVATE|sé/);
  expect(text.split('\n')).toHaveLength(source.split('\n').length);
  const result = await dryRun(root, reply(text.trimEnd().split(/\r?\n/)), { complete: true, redactor });
  return result.reason ?? Buffer.from(result.edits[0].bytes).toString();
}

const more = (text) => text.replace('tries: 1', 'tries: 2');

test.each([
  ['a block', ([, line]) => block(line, more(line))],
  ['a block around all', (lines) => block(lines.join('\n'), more(lines.join('\n')))],
  [
    'a diff',
    ([first, line]) => `--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n ${first}\n-${line}\n+${more(line)}\n`,
  ],
  ['a whole file', (lines) => `Whole file: a.js\n\`\`\`\n${more(lines.join('\n'))}\n\`\`\`\n`],
])('%s keeps the values behind the masks', async (_, reply) => {
  expect(await outcome(reply)).toBe(more(SOURCE));
  const crlf = SOURCE.replaceAll('\n', '\r\n');
  expect(await outcome(reply, crlf)).toBe(more(crlf));
});

test('a secret can be taken out, and code can write the word', async () => {
  expect(await outcome(([, line]) => block(line, 'connect(env);'))).toBe(
    SOURCE.replace(/connect.*/, 'connect(env);'),
  );
  expect(await outcome(() => block('end(1);', 'end("[redacted]");'))).toContain('end("[redacted]");');
});

test.each([
  ['in another file', ([, line]) => block('b', line, 'b.js')],
  ['made up', () => block('end(1);', 'end("[redacted:000000]");')],
  ['shortened', ([, line]) => block(line, line.replace(/:\w{6}\]/, ']'))],
])('a mask is never written: %s', async (_, reply) => {
  expect(await outcome(reply)).toContain('would be written in the place of a secret');
});

test('a mismatch quotes the masked line', async () => {
  const reason = await outcome(([, line]) => block(more(line), ''));
  expect(reason).toMatch(/password: '\[redacted:\w{6}\]', key: '\[redacted:\w{6}\]', tries: 1/);
});
