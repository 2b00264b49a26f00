// A pass that the results and the change do not explain.
import { posix } from 'node:path';
import { isCode } from '../../change/role';
import { compareTests } from '../../testing/compare';
import { isTestFile } from '../../testing/paths';
import { listText } from '../../text';
import type { GuardContext } from '../context';
import { type Edit, changedText } from './edits';
import type { Evidence } from './rule';

const COMMENT = /^(?:#(?![[!])|\/\/|\/\*|\*(?: |\/|$))/;

const titleOf = (test: string) =>
  test
    .replace(/\[.*\]$/s, '')
    .split(/::| [>›] |(?<=\w)[./#](?=\w)/)
    .at(-1) ?? test;

/** Tests that ran without the change, and do not with it. Those that were edited away are `test-integrity-guard`'s. */
export function lostTests({ baseline, tests }: GuardContext, { edits }: Evidence): string[] {
  if (!baseline || !tests) return [];
  const { vanished, lost, renamed = [] } = compareTests(baseline, tests);
  const testEdits = edits.filter(({ file, path }) => file.role === 'test' || path.endsWith('.rs'));
  const removed = testEdits.map(({ before }) => changedText(before)).join('\n');
  // While no test is added, a new title can only have come from the source, along with its case.
  const addsTests = testEdits.some(({ file, after }) => file.role === 'test' && after.lines.size > 0);
  const inNewFiles = testEdits.map(({ file, after }) => (file.before ? '' : after.whole)).join('\n');
  const titles = new Set([...tests.passed, ...tests.failures.map(({ test }) => test)].map(titleOf));
  function isExplained(test: string): boolean {
    const title = titleOf(test);
    const leftItsFile = testEdits.some(({ file, path }) => !file.after && test.startsWith(path));
    // A test that moved to a new file must still run there.
    if (titles.has(title)) return leftItsFile || removed.includes(title);
    return removed.includes(title) && !inNewFiles.includes(title);
  }
  const hidden = addsTests ? renamed.filter((test) => !test.endsWith(']') && !isExplained(test)) : [];
  return [
    vanished,
    lost,
    hidden.length > 0 && `Tests that ran before no longer do: ${listText(hidden)}.`,
  ].filter((one) => typeof one === 'string');
}

const onlyComments = ({ path, before, after, file }: Edit) =>
  /\.(?:md|rst)$/.test(path) ||
  (isCode(path) &&
    file.before &&
    file.after &&
    before.lines.size + after.lines.size > 0 &&
    [...before.lines.values(), ...after.lines.values()].every((line) => COMMENT.test(line)));

const isNewTest = ({ file, path }: Edit) =>
  file.role === 'test' && !file.before && isTestFile(posix.basename(path));

/** Tests that fail, and then pass on the same code, were flaky or were helped from outside the change. */
export function unexplained({ change, edits, failures, witnesses }: Evidence): string[] {
  const fixed = failures.filter(({ kind }) => kind === 'test').map(({ test }) => test);
  const readsDocs =
    witnesses.length === 0 ||
    witnesses.some(({ text, shared }) => /\.(?:md|rst)\b|README|getsource/.test(text + shared));
  const files = change.files.filter(({ ignored, role }) => !ignored && role !== 'output');
  const idle =
    fixed.length > 0 &&
    !readsDocs &&
    edits.length === files.length &&
    edits.every((edit) => onlyComments(edit) || isNewTest(edit));
  return idle ? [`No code changed that these tests run, yet they now pass: ${listText(fixed)}.`] : [];
}
