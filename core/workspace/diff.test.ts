import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { treeState } from '../../test/support/tree-state';
import { describeChanges, patchFingerprint } from './diff';
import { openWorkspace } from './workspace';

async function changed(before, after) {
  const made = project(before);
  const workspace = await openWorkspace(made.root);
  const { id } = await workspace.snapshot();
  for (const [path, text] of Object.entries(after)) {
    if (text === null) rmSync(join(made.root, path));
    else made.write({ [path]: text });
  }
  const changes = await workspace.changesSince(id);
  return { ...made, workspace, id, changes, described: await describeChanges(workspace, changes) };
}

const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word}${at}\n`).join('');

test('source with a stray zero byte is text', async () => {
  const { described } = await changed({}, { 'a.js': `'\0';\n${numbered('line', 20)}`, 'b.bin': 'a\0b' });
  expect(described.map(({ binary, added }) => [binary, added])).toEqual([
    [false, 21],
    [true, 0],
  ]);
});

test('git applies the diffs, also of a file too changed to search', async () => {
  const [top, end] = [numbered('top', 9), numbered('end', 9)];
  const { workspace, id, root, described } = await changed(
    {
      edited: 'a\r\nb\r\n',
      gone: 'g',
      unended: 'x',
      emptied: 'e\n',
      rewritten: top + numbered('old', 1500) + end,
    },
    {
      edited: 'a\r\nB\r\n',
      gone: null,
      unended: 'x\n',
      emptied: '',
      'né w': 'n',
      empty: '',
      rewritten: top + numbered('new', 1500) + end,
    },
  );
  const wanted = treeState(root);
  await workspace.restore(id);
  execFileSync('git', ['apply', '--whitespace=nowarn'], {
    cwd: root,
    input: described.map(({ diff }) => diff).join(''),
  });
  expect(treeState(root)).toEqual(wanted);
  expect(described[0]).toMatchObject({
    kind: 'modified',
    added: 1,
    removed: 1,
    addedLines: [{ line: 2, text: 'B' }],
  });
});

test('ignored and binary files are only named', async () => {
  const { described } = await changed(
    { '.gitignore': '.env\n' },
    { '.env': 'KEY=hidden', image: '\0hidden' },
  );
  expect(described).toMatchObject([{ ignored: true, kind: 'added' }, { binary: true }]);
  expect(JSON.stringify(described)).not.toContain('hidden');
});

test('a fingerprint is of the effect, whatever logs were written', async () => {
  const of = async (after) => {
    const { changes } = await changed({ a: '1', '.gitignore': 'log\n' }, after);
    return patchFingerprint(changes);
  };
  const fingerprint = await of({ a: '2' });
  expect(await of({ a: '2', log: 'x' })).toBe(fingerprint);
  expect(await of({ a: '3' })).not.toBe(fingerprint);
});
