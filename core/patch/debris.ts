// Text that is meant as a change and cannot be applied. Passing over it as prose would apply only part of a reply.
import { Refusal } from '../faults';

const FORMS = 'Send search/replace blocks or a unified diff.';

/** Patterns of stray patch text, each with the rest of the message "Line 3 …". */
const DEBRIS: [RegExp, string][] = [
  [
    /^[ \t>]*<{3,9} ?SEARCH\b|^[ \t]*[>+]{3,9} ?REPLACE>?[ \t\r]*$|^<{5,9}(?!<)/i,
    'is not part of a whole block. A block has `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE`, each alone at the start of a line.',
  ],
  [
    /^(?:\*\*\* (?:Begin Patch|(?:Update|Add|Delete) File:|\d+(?:,\d+)? \*{4})|diff --(?:cc|combined) )/,
    `starts a kind of patch that is not read. ${FORMS}`,
  ],
  [
    /^[ \t>]+(?:@@ (?:-\d.* )?(?:\.{3} )?@@|diff --git )/,
    'is part of a diff that is indented or quoted. Put the diff at the start of its lines, or in a code fence.',
  ],
  [
    // oxlint-disable-next-line no-control-regex -- finding them is the point
    /^\x1b\[[\d;]*m(?:diff -|--- |@@ )/,
    "is part of a diff with a terminal's colours. Make it again with `--no-color`.",
  ],
];

/** Throws if a line outside every patch belongs in one. */
export function refuseDebris(lines: string[], at: number): void {
  const line = lines[at] ?? '';
  const why = DEBRIS.find(([pattern]) => pattern.test(line))?.[1];
  if (why) throw new Refusal(`Line ${at + 1} ${why}`);
  if (at === lines.length - 1 && /^(?:--- (?:"?a\/|\/dev\/null)|diff --?\w*$|@$)/.test(line)) {
    throw new Refusal('The patch is cut off in the header of a diff.');
  }
}

export function looseCodeRefusal(path: string): Refusal {
  return new Refusal(
    `${path}: the reply asks for a change to this file, but gives only a snippet, which cannot be placed. ${FORMS}`,
  );
}
