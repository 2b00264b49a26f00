import { createPatch } from 'diff';
import { expect, test } from 'vitest';
import { droppedFrom } from './dropped-work';

const COMMITTED = 'a\nb\nc\nd\ne\n';

test.each([
  ['a block that goes back to the commit', 'a\nx\ny\nz\nb\nc\nd\ne\n', COMMITTED, 'work'],
  ['two edits far apart that both go', 'x\nb\nc\nd\ny\n', COMMITTED, 'work'],
  ['a block that goes, and a small fix on top', 'a\nx\ny\nz\nb\nc\nd\ne\n', 'a\nb\nc\nd\nfix\n', 'work'],
  ['the same with other line ends and indents', 'a\r\n x\r\n y\r\n z\r\n b\r\n', COMMITTED, 'work'],
  ['a block that goes with an older version', `${COMMITTED}x\ny\nz\n`, 'old\nb\nolder\nd\ne\n', 'work'],
  ['a deleted file with one edit', 'x\nb\nc\nd\ne\n', undefined, 'work'],
  ['a slip that is mended', 'a\nx\ny\nd\ne\n', COMMITTED, 'slip'],
  ['a slip with brackets around it', 'a\n{\nx\n}\n\nb\n', COMMITTED, 'slip'],
  ['one edit that goes while another stays', 'x\nb\nc\nd\ny\n', 'a\nb\nc\nd\ny\n', undefined],
  ['a block that is rewritten', 'a\nx\ny\nz\n', 'a\np\nq\n', undefined],
  ['a block that moves to another file', 'a\nmoved 1\nmoved 2\nz\n', COMMITTED, undefined],
  ['a deleted file with nothing uncommitted', COMMITTED, undefined, undefined],
])('%s', (_, before, after, dropped) => {
  const diff = createPatch('a', before, after ?? '');
  expect(droppedFrom({ committed: COMMITTED, before, after, diff }, new Set(['moved 1', 'moved 2']))).toBe(
    dropped,
  );
});
