import { createPatch } from 'diff';
import { expect, test } from 'vitest';
import { dropsWork } from './dropped-work';

const COMMITTED = 'a\nb\nc\nd\ne\n';

test.each([
  ['a block that goes back to the commit', 'a\nx\ny\nz\nb\nc\nd\ne\n', COMMITTED, true],
  ['two edits far apart that both go', 'x\nb\nc\nd\ny\n', COMMITTED, true],
  ['a block that goes, and a small fix on top', 'a\nx\ny\nz\nb\nc\nd\ne\n', 'a\nb\nc\nd\nfix\n', true],
  ['the same with other line ends and indents', 'a\r\n x\r\n y\r\n z\r\n b\r\n', COMMITTED, true],
  ['a block that goes with an older version', `${COMMITTED}x\ny\nz\n`, 'old\nb\nolder\nd\ne\n', true],
  ['a deleted file with one edit', 'x\nb\nc\nd\ne\n', undefined, true],
  ['a slip that is mended', 'a\nx\ny\nd\ne\n', COMMITTED, false],
  ['a slip with brackets around it', 'a\n{\nx\n}\n\nb\n', COMMITTED, false],
  ['one edit that goes while another stays', 'x\nb\nc\nd\ny\n', 'a\nb\nc\nd\ny\n', false],
  ['a block that is rewritten', 'a\nx\ny\nz\n', 'a\np\nq\n', false],
  ['a block that moves to another file', 'a\nmoved 1\nmoved 2\nz\n', COMMITTED, false],
  ['a deleted file with nothing uncommitted', COMMITTED, undefined, false],
])('%s', (_, before, after, isDropped) => {
  const diff = createPatch('a', before, after ?? '');
  expect(dropsWork({ committed: COMMITTED, before, after, diff }, new Set(['moved 1', 'moved 2']))).toBe(
    isDropped,
  );
});
