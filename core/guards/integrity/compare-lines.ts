import type { Weakening } from './compare-code';
import { isDirective } from './directives';

const TEST_START =
  /^\s*(?:(?:it|test|describe|context|specify|scenario|TEST(?:_[FP]|_CASE)?|@test)\s*[("']|Scenario:|exports\[|(?:\w+ )*test\w+\s*(?:\(|$))/;
const TEST_ATTRIBUTE = /^\s*(?:\[(?:Fact|Theory|Test\w*|InlineData)\b|@(?:Parameterized)?Test\b)/;
const IMPORT = /^(?:#include|require(?:_relative)?|import|using|use|alias) /;
const ASSERTION =
  /^\s+(?:\$this->)?(?:assert|expect|check|test_assert)(?:[\w.]*\(|_\w+ )(?!.*(?:[^=!<>]=[^=>]|receive|mock|stub|exit| do$)).*[\w)"';]$/i;
const CLOSER = /^\s*(?:[})\];]+|end)\s*$/;
const FOCUS = /\bfocus\b|[.>]only\b|\b_?exit *\((?:0|EXIT_SUCCESS)\)/;

const C_FILE = /\.[ch](?:c|pp|xx)?$/;
const C_COMMENT = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\/\*[^]*?\*\/|\/\/(?:\\\r?\n|.)*/g;
/** A function that may be a test. It cannot replace one under test, and is no hook that the runner calls by itself. */
const C_FUNCTION =
  /^(?!.*(?:set_?up|tear_?down|__attribute__))(?:static [\w *]*[ *](\w+) *\(|(?:void|int|TEST) (\w+) *\((?:void)?\)|START_TEST *\((\w+))/i;
/** Hands a function to the runner, or lists it in a table. */
const C_REGISTERS = /^\s*(?:\w*(?:test|run|case)\w* *\(|\{)[^;=()]*[)}][;,]?$/i;
const C_CALL = /^\s+(?:\w+ [+|]= )?\w+\(\);$/;

const withoutRemarks = (code: string) =>
  code.replace(C_COMMENT, (found, quoted?: string) => quoted ?? (isDirective(found) ? found : ''));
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
  if (!CLOSER.test(last) || indentOf(last) !== indentOf(first)) return end;
  return lines[end + 1] === 'END_TEST' ? end + 2 : end + 1;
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

/** A conditional that ends in another function would hide the tests between the two. */
const isSelfContained = (code: string) =>
  !FOCUS.test(code) && code.match(/^\s*# *if/gm)?.length === code.match(/^\s*# *endif/gm)?.length;

/** C has no mark for a test: it is a function under a new name, and a line that has it run. */
function withoutNewFunctions(lines: string[], before: string): string[] {
  const known = new Set(before.match(/\w+/g));
  const nameIn = (line: string) => C_FUNCTION.exec(line)?.slice(1).find(Boolean);
  const fresh = new Set(lines.flatMap((line) => nameIn(line) ?? []).filter((name) => !known.has(name)));
  const left: string[] = [];
  const indented = lines.map((line) => line.replace(/^(?:# *(?:if|el|endif)|\w+:$)/, ' $&'));
  let isInMain = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const end = fresh.has(nameIn(line) ?? '') ? endOfTest(indented, at) : at;
    if (/^\w/.test(line)) isInMain = /\bmain *\(/.test(line);
    const runs = C_REGISTERS.test(line) || (isInMain && C_CALL.test(line));
    if (end > at && isSelfContained(lines.slice(at, end).join('\n'))) at = end - 1;
    else if (!runs || !line.split(/\W+/).some((word) => fresh.has(word))) left.push(line);
  }
  return left;
}

/** For files with no grammar here: once new tests, assertions and imports are taken out, the same lines must be left. */
export function compareLines(path: string, before: string, after: string): Weakening[] {
  const isC = C_FILE.test(path);
  const [old = [], lines = []] = [before, after]
    .map((text) => (isC ? withoutRemarks(text).replace(/(?<!\s)[ \t\r]+$/gm, '') : text))
    .map((text) => text.split('\n').filter((line) => line.trim()));
  const now = isC ? withoutNewFunctions(lines, old.join('\n')) : lines;
  const known = new Set(old);
  const left: string[] = [];
  for (let at = 0; at < now.length;) {
    const end = endOfAddition(now, at, known);
    if (end === at) left.push(now[at] ?? '');
    at = Math.max(end, at + 1);
  }
  // In data, such as an expected output, blank lines count too.
  const onlyAdds = (isC || left.length < now.length) && left.join('\n') === old.join('\n');
  return onlyAdds || before === after ? [] : [{ what: 'edits an existing test, or its data' }];
}
