import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { dryRun } from './dry-run';

const LINES = [
  'a',
  'b',
  '',
  ' ',
  '-- a/x',
  '++ b/x',
  '@@ -1 +1 @@',
  '```',
  '\\ x',
  '- ',
  'é',
  'c\r',
  '<<<<<<< SEARCH',
  '\ufeffd',
];
const NAMES = [
  'a.txt',
  'with space.txt',
  'dir/é.txt',
  'b/b.txt',
  '-dash',
  ...(process.platform === 'win32' ? [] : ['q"t\tab']),
];
const content = fc
  .tuple(
    fc.array(fc.constantFrom(...LINES), { maxLength: 12 }),
    fc.constantFrom('\n', '\n', '\r\n'),
    fc.boolean(),
  )
  .map(([lines, lineBreak, ended]) => lines.join(lineBreak) + (ended ? lineBreak : ''));
const tree = fc.dictionary(fc.constantFrom(...NAMES), content, { noNullPrototype: true });

test("git's diff between any two trees gives the second", async () => {
  const { root, git, write } = project();
  git('config', 'core.autocrlf', 'false');
  const stage = (files) => {
    for (const name of NAMES) rmSync(join(root, name), { force: true });
    write(files);
    git('add', '-A');
    return git('write-tree').trim();
  };
  const flags = fc.constantFrom('-M', '--find-copies-harder', '--no-prefix', '-U1');
  const property = fc.asyncProperty(tree, tree, flags, async (before, after, flag) => {
    const target = stage(after);
    const patch = git('diff', flag, stage(before), target);
    fc.pre(patch !== '');
    const result = await dryRun(root, patch, { complete: false });
    expect(result, patch).toMatchObject({ kind: 'edits' });
    const files = { ...before };
    for (const { path, bytes } of result.edits) {
      if (bytes) files[path] = bytes.toString();
      else delete files[path];
    }
    expect(files, patch).toEqual(after);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});

test('no mix of patch fragments crashes or edits outside the workspace', async () => {
  const root = tempFolder({ 'a.txt': 'a\nb\n', 'dir/c.txt': 'c' });
  const names = fc.constantFrom(
    'a.txt',
    'dir',
    'dir/c.txt',
    '../x',
    '.git/x',
    '/dev/null',
    '"\\057x"',
    'n.js',
    '',
    '.',
  );
  const fragment = fc.oneof(
    fc.constantFrom(
      ...LINES,
      '=======',
      '>>>>>>> REPLACE',
      '+x',
      '-a',
      ' b',
      '@@',
      '@@ -0,0 +1 @@',
      '  ```js',
      'new file mode 100755',
    ),
    fc
      .tuple(fc.constantFrom('', '--- a/', '+++ b/', 'diff --git ', 'rename to ', 'Whole file: '), names)
      .map((parts) => parts.join('')),
    fc.tuple(names, names).map(([from, to]) => `--- ${from}\n+++ ${to}\n@@\n+x`),
    names.map((name) => `File: ${name}\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE`),
    fc.string({ unit: 'binary' }),
  );
  const property = fc.asyncProperty(fc.array(fragment), fc.boolean(), async (lines, complete) => {
    const result = await dryRun(root, lines.join('\n'), { complete });
    for (const { path } of result.edits ?? []) expect(path).not.toMatch(/^\/|(^|\/)(\.\.|\.git)(\/|$)/);
    if (result.kind === 'refused') expect(result.reason).not.toBe('');
  });
  await fc.assert(property, { seed: 7, numRuns: 20 * Number(process.env.FUZZ_RUNS ?? 100) });
});
