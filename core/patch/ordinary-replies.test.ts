import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { dryRun } from './dry-run';

const block = (before, after) => `<<<<<<< SEARCH\n${before}=======\n${after}>>>>>>> REPLACE\n`;
const fence = (body, info = '') => `\`\`\`${info}\n${body}\`\`\`\n`;
const latin1 = (text) => Buffer.from(text, 'latin1');

/** Each edited file's new bytes as Latin-1, or the reason for the refusal. */
async function outcome(text, files = {}) {
  const { reason, edits } = await dryRun(tempFolder(files), text, { complete: true });
  return reason ?? Object.fromEntries(edits.map(({ path, bytes }) => [path, bytes.toString('latin1')]));
}

test.each(['\n', ' \n\n'])('a SEARCH of %j creates a file, or fills an empty one', async (blank) => {
  expect(
    await outcome(`a.py\n${block(blank, 'x\n')}Makefile\n${block(blank, 'y\n')}`, { 'a.py': '' }),
  ).toEqual({
    'a.py': 'x\n',
    Makefile: 'y\n',
  });
});

const [A, B] = [block('a\n', 'x\n'), block('b\n', 'y\n')];

test.each([
  fence(`a.js\n${fence(A, 'js')}`) + fence(`b.js\n${fence(B, 'js')}`),
  `${fence(`a.js\n${fence(A, 'js')}b.js\n${fence(B, 'js')}`, 'markdown')}Done.\n`,
  fence(`a.js\n${fence(A)}`) + fence(`b.js\n${fence(B)}`),
  `${fence('a.js\n')}${fence(A, 'js')}${fence('b.js\n')}${fence(B, 'js')}`,
  `\`\`\`\na.js\n${fence(A, 'js')}\n\`\`\`\nb.js\n${fence(B, 'js')}`,
])('fences within fences are read: %j', async (reply) => {
  expect(await outcome(reply, { 'a.js': 'a\n', 'b.js': 'b\n' })).toEqual({ 'a.js': 'x\n', 'b.js': 'y\n' });
});

test.each([
  ['docs/First Steps.md', 'docs/First Steps.md'],
  ['**docs/How to use it.md**', 'docs/How to use it.md'],
  ['Read Me.txt', 'Read Me.txt'],
  ['User Guide/intro.md', 'User Guide/intro.md'],
  ['Now create docs/First Steps.md:', 'docs/First Steps.md'],
  ['I add `docs/First Steps.md` for this:', 'docs/First Steps.md'],
  ['Then create notes.md:', 'notes.md'],
  ['Creating docs/notes.md', 'docs/notes.md'],
])('a block under %j creates %s', async (line, path) => {
  expect(await outcome(`${line}\n${block('', 'x\n')}`)).toEqual({ [path]: 'x\n' });
});

test.each([`docs/First Steps.md\n${fence('x\n')}`, fence('x\n', 'md docs/First Steps.md')])(
  'a whole file keeps the spaces in its name: %j',
  async (reply) => expect(await outcome(reply)).toEqual({ 'docs/First Steps.md': 'x\n' }),
);

const THREE = 'one();\ntwo();\nthree();\n';

test.each([
  '// Skip the write if the content is unchanged',
  '// Leave the file unchanged',
  '// Wait for the other workers...',
  '// An alias, for brevity',
  '// No change',
  '...rest,',
  "log('...[truncated]');",
])('%s leaves nothing out', async (line) => {
  const after = `one();\n${line}\ntwo(2);\nthree();\n`;
  expect(await outcome(`a.js\n${block(THREE, after)}`, { 'a.js': THREE })).toEqual({ 'a.js': after });
});

test.each([
  '...[truncated]',
  'tw…(truncated)',
  '[truncated]',
  '[...]',
  '<2 lines omitted>',
  '... 2 more lines',
  '...snip...',
  '// The last lines stay the same',
])('%s does not replace lines', async (line) => {
  expect(await outcome(`a.js\n${block(THREE, `one(1);\n${line}\n`)}`, { 'a.js': THREE })).toContain(
    'left out',
  );
});

test.each([
  `a.ini\n${block('a\nb\nc\n', 'x\nb\nnew\nc\n')}`,
  '--- a/a.ini\n+++ b/a.ini\n@@ -1,3 +1,4 @@\n-a\n+x\n b\n+new\n c\n',
  `Whole file: a.ini\n${fence('x\nb\nnew\nc\n')}`,
])('each line keeps its ending where they are mixed: %j', async (reply) => {
  expect(await outcome(reply, { 'a.ini': 'a\r\nb\nc\r\n' })).toEqual({ 'a.ini': 'x\r\nb\nnew\r\nc\r\n' });
});

test('a file never gets a second encoding', async () => {
  const reply = `a.py\n${block('b\n', 'Fermé\n')}`;
  expect(await outcome(reply, { 'a.py': latin1('Résumé\nb\n') })).toContain('is not UTF-8');
  expect(await outcome(reply, { 'a.py': '# coding: latin-1\nb\n' })).toContain('is not UTF-8');
  expect(await outcome(latin1(reply), { 'a.py': 'Résumé\nb\n' })).toContain('Save the patch as UTF-8');
  expect(await outcome(latin1(reply), { 'a.py': latin1('Résumé\nb\n') })).toEqual({
    'a.py': 'Résumé\nFermé\n',
  });
});
