import type { Weakening } from './compare-code';

const TEST_START =
  /^\s*(?:(?:it|test|describe|context|specify|scenario|TEST(?:_[FP]|_CASE)?|@test)\s*[("']|Scenario:|exports\[|(?:\w+ )*test\w+\s*(?:\(|$))/;
const TEST_ATTRIBUTE = /^\s*(?:\[(?:Fact|Theory|Test\w*|InlineData)\b|@(?:Parameterized)?Test\b)/;
const IMPORT = /^(?:#include|require(?:_relative)?|import|using|use|alias) /;
const ASSERTION =
  /^\s+(?:\$this->)?(?:assert|expect|check|test_assert)(?:[\w.]*\(|_\w+ )(?!.*(?:[^=!<>]=[^=>]|receive|mock|stub|exit| do$)).*[\w)"';]$/i;
const CLOSER = /^\s*(?:[})\];]+|end)\s*$/;
const FOCUS = /\bfocus\b|[.>]only\b/;

const indentOf = (line: string) => line.search(/\S/);

/** The index just past the test whose header is at `header`. */
function endOfTest(lines: string[], header: number): number {
  const first = lines[header] ?? '';
  let end = header + 1;
  // A snapshot's text is not indented.
  if (first.startsWith('exports[')) {
    while (end < lines.length && !lines[end - 1]?.endsWith('`;')) end++;
    return end;
  }
  while (end < lines.length && (indentOf(lines[end] ?? '') > indentOf(first) || lines[end]?.trim() === '{'))
    end++;
  const last = lines[end] ?? '';
  return CLOSER.test(last) && indentOf(last) === indentOf(first) ? end + 1 : end;
}

/** The index just past the new test, assertion or import that starts at `at`; `at` itself if there is none. */
function endOfAddition(lines: string[], at: number, known: Set<string>): number {
  let header = at;
  while (TEST_ATTRIBUTE.test(lines[header] ?? '')) header++;
  const line = lines[header];
  if (line === undefined || known.has(line)) return at;
  if (header === at && !TEST_START.test(line)) return IMPORT.test(line) || ASSERTION.test(line) ? at + 1 : at;
  const end = endOfTest(lines, header);
  return lines.slice(at, end).some((added) => FOCUS.test(added)) ? at : end;
}

/** For files with no grammar here: once new tests, assertions and imports are taken out, the same lines must be left. */
export function compareLines(before: string, after: string): Weakening[] {
  const [old = [], now = []] = [before, after].map((text) => text.split('\n').filter((line) => line.trim()));
  const known = new Set(old);
  const left: string[] = [];
  for (let at = 0; at < now.length;) {
    const end = endOfAddition(now, at, known);
    if (end === at) left.push(now[at] ?? '');
    at = Math.max(end, at + 1);
  }
  // In data, such as an expected output, blank lines count too.
  const onlyAdds = left.length < now.length && left.join('\n') === old.join('\n');
  return onlyAdds || before === after ? [] : [{ what: 'edits an existing test, or its data' }];
}
