import { expect, test } from 'vitest';
import { staysOn } from './reflog';

test.each([
  ['no move', [], true],
  ['a stash', ['work work reset: moving to HEAD'], true],
  ['an amended commit', ['work a commit (amend): Fix', 'a b commit: More'], true],
  ['its own commit taken back', ['work a commit: Fix', 'a work reset: moving to HEAD~1'], true],
  ['a look at an old commit', ['work old checkout: moving', 'old work checkout: moving'], true],
  ['a revert of an older commit', ['work a revert: Revert "Round up"'], true],
  ['a reset', ['work old reset: moving to origin/main'], false],
  ['a commit on another branch', ['work old checkout: moving', 'old a commit: Fix'], false],
  ['a revert', ['work a revert: Revert "Uncommitted work"'], false],
])('after %s', (_, moves, stays) => {
  const lines = moves.map((move) => move.replace(/^\w+ \w+ /, '$&A B <a@example.com> 1 +0000\t'));
  expect(staysOn('work', lines.join('\n'))).toBe(stays);
});
