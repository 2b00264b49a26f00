import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { FAKE } from '../../test/support/secrets';
import { dryRun } from './dry-run';
import { proseOf } from './format';

const CART = 'function total(a, b) {\n  return a - b;\n}\n\nfunction tax(a) {\n  return a;\n}\n';
const FIXED = CART.replace('a - b', 'a + b');
const block = (before, after) => `<<<<<<< SEARCH\n${before}=======\n${after}>>>>>>> REPLACE\n`;
const FIX = block('  return a - b;\n', '  return a + b;\n');
const HUNK = ' function total(a, b) {\n-  return a - b;\n+  return a + b;\n }\n';
const diff = (hunks, path = 'src/cart.js') => `--- a/${path}\n+++ b/${path}\n${hunks}`;
const DIFF = diff(`@@ -1,3 +1,3 @@\n${HUNK}`);
const fence = (body, info = '') => `\`\`\`${info}\n${body}\`\`\`\n`;
const create = (path) => `${path}\n${block('', 'x\n')}`;

/** Each edited file's new bytes as Latin-1, or the reason for the refusal, or `no_patch`. */
async function outcome(text, files = {}, complete = true) {
  const result = await dryRun(tempFolder({ 'src/cart.js': CART, ...files }), text, { complete });
  if (result.kind !== 'edits') return result.kind === 'refused' ? result.reason : result.kind;
  return Object.fromEntries(
    result.edits.map(({ path, bytes }) => [path, bytes && Buffer.from(bytes).toString('latin1')]),
  );
}

describe('as models write them', () => {
  test.each(
    Object.entries({
      'a bare block': `src/cart.js\n${FIX}`,
      'name before the fence': `The sign is wrong.\n\n**src/cart.js**\n${fence(FIX, 'js')}\nDone.`,
      'name inside the fence': fence(`src/cart.js\n${FIX}`, 'js'),
      'name in a comment': fence(`// src/cart.js\n${FIX}`),
      'name in the opening line': fence(FIX, 'js title="src/cart.js"'),
      'name in a sentence': `Change \`total\` in \`src/cart.js\`:\n\n${fence(FIX)}`,
      'name in a heading': `### File: ./src/cart.js\n${FIX}`,
      'name in a heading further up': `## src/cart.js\n\nMend the sign:\n${fence(FIX)}`,
      'a fence in a list': `1. src/cart.js\n${fence(FIX).replace(/^(?=.)/gm, '   ')}`,
      'dashes and pluses': `src/cart.js\n${FIX.replace('<<<<<<<', '-------').replace('>>>>>>>', '+++++++')}`,
      'a block that builds on another': `src/cart.js\n${block('  return a - b;\n', 'x\n')}${block('x\n', '  return a + b;\n')}`,
      'a block, then the result for show': `src/cart.js\n${FIX}\nsrc/cart.js\n${fence('function total() {}\n')}`,
      'name with a line number': `src/cart.js:2\n${FIX}`,
      'name in a link': `[src/cart.js](src/cart.js)\n${FIX}`,
      'name in italics': `*src/cart.js*\n${FIX}`,
      'name in an attribute': `<file path="src/cart.js">\n${FIX}</file>\n`,
      'name in an element': `<path>src/cart.js</path>\n<diff>\n${FIX}</diff>\n`,
      'a method that looks like a name': `src/cart.js\n\nMend \`Cart.total\`:\n${FIX}`,
      'a word that is no name': `src/cart.js\nFix\n${FIX}`,
      'a snippet that explains the block': `Change the sign in \`cart.js\`:\n${fence('a + b\n')}src/cart.js\n${FIX}`,
      'a suggestion for later': `src/cart.js\n${FIX}You may want to add this to \`a.js\`:\n${fence('x\n')}`,
      'a commit whose message shows a file': `From ${'a'.repeat(40)} Mon\n\nnew.js\n${fence('x\n')}\`\`\`\n---\ndiff --git a/src/cart.js b/src/cart.js\n${DIFF}`,
      'a diff': DIFF,
      'a diff saved with a BOM and CRLF': `\ufeff${DIFF.replaceAll('\n', '\r\n')}`,
      'a diff before a list': `${DIFF}\n- Fixed the sign\n- Nothing else\n`,
      'a diff at the wrong line': fence(diff(`@@ -40,3 +40,3 @@\n${HUNK}`), 'diff'),
      'an undercounted diff': diff(`@@ -1,1 +1,1 @@\n${HUNK}`),
      'an overcounted diff': fence(diff(`@@ -1,9 +1,9 @@\n${HUNK}`)),
      'a diff with no numbers': diff(`@@ ... @@\n${HUNK}\n function tax(a) {\n`),
      'hunks under a name': `src/cart.js\n${fence(`@@\n${HUNK}`, 'diff')}`,
      'a diff against a backup': `--- src/cart.js.orig\t2024-01-01\n+++ src/cart.js\t2024-01-02\n@@ -1,3 +1,3 @@\n${HUNK}`,
      'a mail': `Subject: Fix\n\n- one\n---\n src/cart.js | 2 +-\n\ndiff --git a/src/cart.js b/src/cart.js\n${DIFF}-- \n2.39.5\n\n`,
      'a whole file': `src/cart.js\n${fence(FIXED, 'js')}Run:\n${fence('npm test\n')}`,
      'a whole file, presented': `Here is the updated \`src/cart.js\`:\n${fence(FIXED)}`,
      'a whole file named in a comment': fence(`// src/cart.js\n${FIXED}`, 'js'),
      'a whole file named inside': fence(`src/cart.js\n${FIXED}`),
    }),
  )('%s', async (_, text) => expect(await outcome(text)).toEqual({ 'src/cart.js': FIXED }));

  test.each([
    'Create a new file `new.js` with the following lines:',
    'Put the class in a new file, `new.js`:',
    'I will create `new.js` to hold the rate:',
  ])('a new file under %j', async (sentence) => {
    expect(await outcome(`${DIFF}\n${sentence}\n${fence('x\n')}`)).toEqual({
      'src/cart.js': FIXED,
      'new.js': 'x\n',
    });
  });

  test('a name with a space is taken whole', async () => {
    expect(await outcome(`my cart.js\n${FIX}`, { 'my cart.js': CART })).toEqual({ 'my cart.js': FIXED });
  });

  test('fences inside a file are its content', async () => {
    const readme = `# Use\n${fence('npm test\n', 'sh')}More.\n`;
    expect(await outcome(`README.md\n${fence(readme, 'md')}`)).toEqual({ 'README.md': readme });
    expect(await outcome(fence(`README.md\n${block('', fence('a\n'))}`))).toEqual({
      'README.md': fence('a\n'),
    });
  });

  test('hunks that prose splits still count lines in the file as it was', async () => {
    const text = `${fence(diff('@@ -1 +1,2 @@\n a\n+b\n', 'f.txt'))}And then:\n${fence('@@ -3 +4 @@\n-x\n+y\n')}`;
    expect(await outcome(text, { 'f.txt': 'a\nx\nx\n' })).toEqual({ 'f.txt': 'a\nb\nx\ny\n' });
  });

  test('removed and added lines may look like headers', async () => {
    const text = diff('@@ -1,2 +1,2 @@\n--- old\n+++ new\n end\n', 'a.sql');
    expect(await outcome(text, { 'a.sql': '-- old\nend\n' }, false)).toEqual({ 'a.sql': '++ new\nend\n' });
  });

  test.each([
    `The bug is in \`src/cart.js\`:\n${fence('  return a - b;\n')}`,
    `Here is the updated function in src/cart.js:\n${fence('function total() {}\n')}`,
    `Output:\n${fence('1 failing\n')}`,
    `src/cart.js\n${fence('$ node src/cart.js\n', 'console')}`,
    fence('./scripts/test.sh\n', 'sh'),
  ])('no patch in %j', async (text) => expect(await outcome(text)).toBe('no_patch'));

  test('proseOf leaves the patches out', () => {
    expect(proseOf(`Voilà.\n\n${fence(DIFF, 'diff')}\nsrc/cart.js\n${FIX}\nDone.`)).toBe('Voilà.\n\nDone.');
  });
});

describe('refusals', () => {
  const whole = (content) => `Whole file: src/cart.js\n${fence(content)}`;
  test.each([
    [
      `src/cart.js\n${block('}\n', '};\n')}`,
      /src\/cart.js, block 1: it is ambiguous, matching at lines 3 and 7/,
    ],
    [diff('@@ -5 +5 @@\n-}\n+};\n'), /hunk 1: it is ambiguous/],
    [`src/cart.js\n${block('\treturn a - b;\n', '')}`, /Only whitespace differs.*line 2:\n {2}return a - b;/],
    [`src/cart.js\n${FIX}${block('function tax(b) {\n', '')}`, /block 2.*line 5:\nfunction tax\(a\) \{/],
    [`src/cart.js\n${FIX}${block('  return a - b;\n}\n', '')}`, /block 1 and block 2 overlap/],
    [`src/cart.js\n${block('', 'x\n')}`, /no anchor/],
    [diff('@@ -2,0 +3 @@\n+x\n'), /no anchor/],
    [`src/cart.js\n${FIX}<<<<<<< SEARCH\n}\n=======\n`, /block 2: it is cut off/],
    [`src/cart.js\n${FIX}<<<<<<< SEA`, /not part of a whole block/],
    [`src/cart.js\n${block('a\n=======\n', 'b\n')}`, /ambiguous/],
    [DIFF.replaceAll('\n', '\r'), /CR alone/],
    [Buffer.from(`\ufeff${DIFF}`, 'utf16le'), /UTF-16/],
    [
      fence('--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,3 @@\n+x = 1\n\ndef lost(): pass\n'),
      /must start with a space/,
    ],
    [FIX, /names no file/],
    [`src/cart.js\n${block('a - b\n', 'a + b\n')}`, /Only whole lines/],
    [
      `${create('a.js')}src/cart.js\n${FIX.replace('SEARCH', 'ORIGINAL').replace('REPLACE', 'UPDATED')}`,
      /whole block/,
    ],
    [create('a.js') + DIFF.replace(/^(?=.)/gm, '    '), /indented or quoted/],
    [create('a.js') + DIFF.replace(/^(?=.)/gm, '> '), /indented or quoted/],
    [DIFF.replace(/^(?=.)/gm, '\x1b[1m'), /--no-color/],
    ['*** a.js\n--- b.js\n***************\n*** 2 ****\n! a\n', /not read/],
    [`${create('a.js')}And in \`src/cart.js\`:\n${fence(HUNK, 'diff')}`, /src\/cart.js: .* only a snippet/],
    [
      `${create('a.js')}Then add this to \`src/cart.js\`:\n${fence('x\n')}`,
      /src\/cart.js: .* only a snippet/,
    ],
    [`src/carts.js\n${FIX}`, /no such file. Did you mean src\/cart.js\?/],
    [fence(diff(`@@ -1,3 +1,3 @@\n${HUNK}\nfunction tax(a) {\n-  return a;\n`)), /must start with a space/],
    [`${DIFF}--- a/b.js\n+++ b/b.js\n`, /b.js: the diff has a header and no hunk/],
    [diff('@@ -1 +1 @@\n-function total(a, b) {\n+x\n\\ No newline at end of file\n'), /goes on/],
    ['--- /dev/null\n+++ b/src/cart.js\n@@ -0,0 +1 @@\n+x\n', /but it exists/],
    ['--- a/src/cart.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-function total(a, b) {\n', /does not show/],
    ['diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+/etc\n', /symlink/],
    [`${DIFF}diff --git a/p b/p\nindex 1..2 100644\nBinary files a/p and b/p differ\n`, /p: binary/],
    ['*** Begin Patch\n*** Update File: src/cart.js\n', /not read/],
    [`src/cart.js\n\`\`\`js\n${FIXED}`, /never closed/],
    [`src/cart.js\n${FIX}\`\`\`js\nsrc/ne`, /never closed/],
    [`README.md\n${fence(`# Use\n${fence('npm test\n')}More.\n`)}`, /where the file ends is ambiguous/],
    [`src/cart.js\n${fence('function total(a, b) {\n  return a + b;\n}\n')}`, /snippet/],
    [`src/cart.js\n${fence('  return a + b;\n')}`, /snippet/],
    [`\`cart.total\`\n${fence('total(1, 2);\n')}`, /snippet/],
    [`Here is the complete fix for \`src/cart.js\`:\n${fence('function total() {}\n')}`, /snippet/],
    [`Create \`src/cart.js\`:\n${fence('function other() {}\n')}`, /snippet/],
    [whole(CART) + whole(FIXED), /more than once/],
    [`src/cart.js\n${block('  return a - b;\n', '  // ... existing code ...\n')}`, /left out/],
    [create('src/cart.js/x.js'), /src\/cart.js is a file/],
    [create('w.d') + create('w.d/x'), /both a file and a folder/],
    [create('n/a.js') + create('N/b.js'), /letter case/],
    [create('SRC/new.js'), /letter case.*src\/new.js/],
    ...['../x.js', '/tmp/x.js', 'src/../../x.js', 'C:/x.js', '..\\x.js'].map((path) => [
      create(path),
      /outside/,
    ]),
    ...['.git/config', '.GIT/hooks/x', 'a/.git./x', 'GIT~1/x', '.g\u200cit/x'].map((path) => [
      create(path),
      /inside .git/,
    ]),
    ...[
      '// ... rest unchanged',
      '# rest of the file',
      '/* ... */',
      '...',
      '<!-- existing code here -->',
      '// other methods remain the same',
      'function tax(a) { ... }',
      '// (unchanged)',
      '⋯ lines 9-40 not shown',
      '[rest of the code]',
    ].map((line) => [whole(`${FIXED}${line}\n`), /left out/]),
  ])('%j', async (text, reason) => expect(await outcome(text)).toMatch(reason));

  test('a lone new comment where definitions go missing is a placeholder in any language', async () => {
    const [total, tax] = FIXED.split(/(?<=\n\n)/);
    const sent = (text) => outcome(`Whole file: src/cart.js\n${fence(text)}`);
    for (const remark of ['// Der Rest bleibt gleich', '// 其余代码不变', '/* tax as it was */'])
      expect(await sent(`${total}${remark}\n`)).toMatch(/left out/);
    for (const text of [total, `// Adds both.\n${total}`, `${total}// Tax\n\n${tax}`])
      expect(await sent(text)).toEqual({ 'src/cart.js': text });
  });

  test('dots that are code are no elision', async () => {
    const stub = 'class Shop:\n    def total(self):\n        ...\n';
    expect(await outcome(`a.py\n${fence(stub)}`)).toEqual({ 'a.py': stub });
    expect(await outcome(`a.py\n${fence(stub)}`, { 'a.py': stub.replace('...', 'return 1') })).toMatch(
      /left out/,
    );
    const spread = 'const all = {\n  ...rest,\n  ...existing,\n}; // the rest of the sum is tax\n';
    expect(await outcome(`a.js\n${fence(spread)}`)).toEqual({ 'a.js': spread });
  });

  test('a diff not known to be complete is refused wherever its last hunk is cut', async () => {
    const text = diff(
      '@@ -1,2 +1,3 @@\n function total(a, b) {\n-  return a - b;\n+  a += b;\n+  return a;\n',
    );
    for (let end = 0; end < text.length; end++)
      expect(await outcome(text.slice(0, end), {}, false)).toBeTypeOf('string');
    expect(await outcome(text, {}, false)).toBeTypeOf('object');
    expect(await outcome(diff(`@@ -1,1 +1,1 @@\n${HUNK}`), {}, false)).toMatch(/correct the counts/);
  });

  test('no symlink is followed', async () => {
    const root = tempFolder();
    symlinkSync(tempFolder(), join(root, 'out'), 'junction');
    expect(await dryRun(root, create('out/x.js'), { complete: true })).toMatchObject({
      reason: expect.stringMatching(/out is a symlink/),
    });
  });

  test('an ignored file or a secret is never quoted', async () => {
    const { root } = project({
      '.gitignore': 'local.*\n',
      'local.ini': 'pass=hunter2\n',
      'a.js': `key = '${FAKE.github}'\n`,
    });
    const rename = (from) => `diff --git a/${from} b/n\nrename from ${from}\nrename to n\n`;
    const guess = block('pass=key\n', '');
    for (const text of [
      `local.ini\n${guess}`,
      `a.js\n${guess}`,
      rename('local.ini'),
      `--- a/n\n+++ /dev/null\n${rename('a.js')}File: n\n${guess}`.replaceAll(/\bn(?=\n)/g, '.gitignore'),
      `${rename('a.js')}File: n\n${guess}`,
    ]) {
      const result = await dryRun(root, text, { complete: true });
      expect(result.kind).toBe('refused');
      expect(result.reason).not.toMatch(/hunter2|ghp_/);
    }
  });
});

describe('bytes that a patch does not touch', () => {
  const latin1 = (text) => Buffer.from(text, 'latin1');
  test.each([
    ['CRLF', 'a\r\nb\r\n', 'x\r\ny\r\nb\r\n'],
    ['a BOM', '\xef\xbb\xbfa\nb\n', '\xef\xbb\xbfx\ny\nb\n'],
    ['Latin-1', 'a\ncaf\xe9\n', 'x\ny\ncaf\xe9\n'],
    ['mixed line endings', 'a\nb\r\n', 'x\ny\nb\r\n'],
    ['no last line break', 'b\r\na', 'b\r\nx\r\ny'],
  ])('%s', async (_, before, after) => {
    for (const text of [`f.txt\n${block('a\n', 'x\ny\n')}`, diff('@@\n-a\n+x\n+y\n', 'f.txt')]) {
      expect(await outcome(text, { 'f.txt': latin1(before) })).toEqual({ 'f.txt': after });
    }
  });

  test('a whole file keeps the BOM and CRLF, and never changes an encoding', async () => {
    const text = `f.txt\n${fence('x\n')}`;
    expect(await outcome(text, { 'f.txt': '\ufeffa\r\n' })).toEqual({ 'f.txt': '\xef\xbb\xbfx\r\n' });
    expect(await outcome(text, { 'f.txt': latin1('caf\xe9\n') })).toMatch(/not UTF-8/);
  });

  test.skipIf(process.platform === 'win32')(
    'a private file stays private when it is renamed and made executable',
    async () => {
      const root = tempFolder({ a: 'x\n' });
      chmodSync(join(root, 'a'), 0o600);
      const text = 'diff --git a/a b/b\nold mode 100644\nnew mode 100755\nrename from a\nrename to b\n';
      expect(await dryRun(root, text, { complete: false })).toMatchObject({
        edits: [
          { path: 'a', bytes: null },
          { path: 'b', mode: 0o700, expected: null },
        ],
      });
    },
  );
});
