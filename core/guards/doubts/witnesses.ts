// The tests that a change had to satisfy. They are read as text, which is quick and serves every runner.
import { posix } from 'node:path';
import type { Change } from '../../change/change';
import { isCode } from '../../change/role';
import { once } from '../../remember';
import { isTestFile } from '../../testing/paths';
import type { Failure } from '../../testing/types';
import type { Edit } from './edits';
import { endOfBlock, functionsIn, splitInlineTests } from './text';
import { isNumber, isPeculiar, isTrivial, numberValue, valuesIn } from './values';

export interface Witness {
  name: string;
  path: string;
  /** The test itself, and what its file holds outside any test. */
  text: string;
  shared: string;
  /** Its inputs and expected values. */
  values: Set<string>;
  /** Those of every test in its file. */
  fileValues: Set<string>;
  /** The files of data that it names. The values of small ones are among its own. */
  fixtures: string[];
  /** Absent when no run shows that it failed: it then only names what was edited. */
  failure?: Failure;
}

const HEADER =
  /^\s*(?:(?:async )?def (test\w*)|func (?:\(.{1,80}?\) )?((?:Test|Example)\w*)|(?:await )?(?:\w+\.)?(?:it|test|specify)(?:\.\w+)*[( ]\s*(?:(["'`])(.*?)\3)?|(?:\w+ )*(?:fn|void) (\w+)\()/;
const MARK = /^\s*(?:@\w*Test\b|#\[[\w:]*test\b)/;
const FIELD = /["']([a-z_]\w*)["']\s*:|\w\[["']([a-z_]\w*)["']\]/gi;
const MOST_FAILURES = 200;
const MOST_RELATED_FILES = 12;

const closes = (line = '', header: string) => /^[\])}]/.test(line.slice(header.search(/\S/)));
export const stemOf = (path: string) => posix.basename(path).replace(/\..*|^test_|_test\b|Tests?\b/g, '');

function testsIn(lines: string[]) {
  const tests: { name: string; line: number; lastLine: number; text: string }[] = [];
  const shared: string[] = [];
  let marked = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [header, python, go, , title, method] = HEADER.exec(line) ?? [];
    marked ||= MARK.test(line);
    if (header === undefined || (method !== undefined && !marked && !method.startsWith('test'))) {
      shared.push(line);
      continue;
    }
    const start = at;
    at = endOfBlock(lines, at) - 1;
    while (closes(lines[at + 1], line)) at = endOfBlock(lines, at + 1) - 1;
    const text = lines.slice(start, at + 1).join('\n');
    tests.push({ name: python ?? go ?? title ?? method ?? '', line: start + 1, lastLine: at + 1, text });
    marked = false;
  }
  // A plain script is one test.
  if (tests.length === 0)
    return { tests: [{ name: '', line: 1, lastLine: lines.length, text: shared.join('\n') }], shared: '' };
  return { tests, shared: shared.join('\n') };
}

/** The names of a record's fields are no test data. */
export function dataIn(text: string): string[] {
  const code = text.replace(/^\s*(?:\/\/|# |import |from |const .* = require\().*/gm, '').replace(FIELD, '');
  return valuesIn(code);
}

function readFile(path: string, source: string) {
  const isSource = path.endsWith('.rs') && !isTestFile(path);
  const lines = (isSource ? splitInlineTests(path, source).tests : source).split('\n');
  const { tests, shared } = testsIn(lines);
  const sharedValues = once(() => dataIn(shared));
  const fileValues = once(() => new Set(dataIn(lines.join('\n'))));
  const witness = ({ name, text }: (typeof tests)[number], failure?: Failure): Witness => ({
    name: name || (failure?.test ?? path),
    path,
    text,
    shared,
    values: new Set([...dataIn(text), ...sharedValues(), ...dataIn(failure?.assertion ?? '')]),
    fileValues: fileValues(),
    fixtures: [],
    failure,
  });
  return { path, tests, witness };
}

const holdsTests = (path: string) => (isTestFile(path) && isCode(path)) || path.endsWith('.rs');

/**
 * The tests that failed without the change. Where none can be found, those that name a function that it edits.
 * `programs` are the files that the test command executes, each of which may be a test.
 */
export async function witnessesOf(
  change: Change,
  edits: Edit[],
  failures: Failure[],
  programs: string[] = [],
): Promise<Witness[]> {
  const files = new Map<string, ReturnType<typeof readFile>>();
  const read = async (path: string, side = change.before) => {
    const file = files.get(path) ?? readFile(path, await side.read(path));
    files.set(path, file);
    return file;
  };
  // The JVM names a file without its folder.
  const all = once(() => change.before.paths());
  const pathOf = async (file: string) =>
    (await change.before.version(file))
      ? file
      : ((await all()).find((path) => path.endsWith(`/${file}`)) ?? file);
  const witnesses: Witness[] = [];
  const unplaced: Failure[] = [];
  for (const failure of failures.filter(({ kind }) => kind !== 'load').slice(0, MOST_FAILURES)) {
    const count = witnesses.length;
    for (const { file, line } of failure.locations.filter((place) => holdsTests(place.file))) {
      const { tests, witness } = await read(await pathOf(file));
      const test = tests.find((one) => one.line <= line && line <= one.lastLine && one.text.trim() !== '');
      if (test && witnesses.length === count) witnesses.push(witness(test, failure));
    }
    if (witnesses.length === count) unplaced.push(failure);
  }
  if (witnesses.length > 0 && unplaced.length === 0 && failures.every(({ kind }) => kind !== 'load'))
    return witnesses;

  const edited = new Set(
    edits.filter(({ file }) => file.role === 'source').flatMap(({ after }) => functionsIn(after.scope())),
  );
  for (const path of new Set([...programs, ...(await relatedFiles(change, edits, failures))])) {
    const { tests, witness } = await read(path, change.after);
    for (const test of tests) {
      const failure = unplaced.find((one) => test.name === '' || one.test.includes(test.name));
      if (failure || test.text.match(/[\w$]+(?=\()/g)?.some((name) => edited.has(name)))
        witnesses.push(witness(test, failure));
    }
  }
  return witnesses;
}

/** Test files that a failure names, that the change touches, or that are named after a file that it touches. */
async function relatedFiles(change: Change, edits: Edit[], failures: Failure[]): Promise<string[]> {
  const stems = new Set(edits.map(({ path }) => stemOf(path)));
  const named = failures.flatMap(({ test, locations }) => [
    test.split('::')[0],
    ...locations.map(({ file }) => file),
  ]);
  const first = new Set([...named, ...edits.map(({ path }) => path)]);
  const all = (await change.after.paths()).filter(holdsTests);
  const tests = all.filter(isTestFile);
  const related = [
    ...all.filter((path) => first.has(path)),
    ...tests.filter((path) => tests.length <= MOST_RELATED_FILES || stems.has(stemOf(path))),
  ];
  return [...new Set(related)].slice(0, MOST_RELATED_FILES);
}

/** Whether the value is one of these, or several of them joined, as in the key `2000:15`. */
export function isAmong(values: Set<string>, value: string): boolean {
  if (values.has(value)) return true;
  const parts = value.split(/[\s,:|;_[\]()"']+|(?<=[\d,])[-/x](?=\d)/).filter(Boolean);
  return parts.length > 1 && parts.every((one) => values.has(isNumber(one) ? numberValue(one) : one));
}

const SHORTEST_PART = 3;

export const isPartOf = (values: Set<string>, part: string) =>
  part.length >= SHORTEST_PART && [...values].some((whole) => whole.includes(part));

/** It is a whole word or number within one of these values. */
export const isPieceOf = (values: Set<string>, piece: string) =>
  [...values].some((whole) => whole.split(/[^\p{L}\d]+/u).includes(piece));

const ASSERTS = /assert|expect|equal|!=|\bwant\b/i;
const ABOUT_A_LACK =
  /valid|missing|\bbad|malformed|corrupt|broken|garbage|error|fail|throw|rais|reject|panic|ignor(?!\w* case)|skip|toler|surviv|recover|retr[yi]|continu|fall(?:s|ing)? ?back|default|empty|absent|unknown|unset|unread|unpars|exist|\bno[nt]?\b|none|null|\bnil\b|without|twice|crash|safe|optional|gone|already|other|unlisted|unsupported|first|unavail|unreach|left out|omit/i;

export const wordsOfName = ({ name }: Witness) => name.replace(/_|(?=[A-Z])/g, ' ');

/** The test's name has the word, so it is what the test is about, and no mere sample. */
export function isSubject(witness: Witness, value: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
  const named = wordsOf(`${witness.name} ${wordsOfName(witness)}`);
  return (
    /^\D+$/.test(value) && wordsOf(value).length > 0 && wordsOf(value).every((word) => named.includes(word))
  );
}

/** Its name says that it is about bad or missing input, so that catching an error or giving a default is its point. */
export const isAboutLack = (witness: Witness) => ABOUT_A_LACK.test(wordsOfName(witness));

/** A message or a default is only ever expected. This value is an odd number, or is made of what the test feeds in. */
export function isResult(witness: Witness, value: string): boolean {
  const { text, values } = witness;
  if (!values.has(value) || isTrivial(value)) return false;
  if (isNumber(value)) return isPeculiar(value);
  const words = value.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  if (words.length <= 1 && /[2-9]/.test(value)) return true;
  const others = dataIn(text).filter(
    (other) => other !== value && other !== witness.name && !other.includes('%'),
  );
  if (words.length > 0 && words.every((word) => others.some((other) => other.toLowerCase().includes(word))))
    return true;
  return isHandedIn(witness, value);
}

/** The test supplies the value, and expects it back. */
export function isHandedIn({ text, shared }: Witness, value: string): boolean {
  const lines = `${shared}\n${text}`
    .split('\n')
    .filter((line) => line.includes(value) && valuesIn(line).includes(value));
  if (isNumber(value) && !isPeculiar(value)) return false;
  const isEchoed = (line: string) => valuesIn(line).filter((one) => one === value).length > 1;
  return (
    lines.some(isEchoed) ||
    (lines.some((line) => ASSERTS.test(line)) && !lines.every((line) => ASSERTS.test(line)))
  );
}
