// Files that decide what the tests accept, or that an edit does not last in, though their paths say "source".
import { posix } from 'node:path';
import type { Change } from '../../change/change';
import { isCode, roleOf } from '../../change/role';
import { escaped } from '../../testing/names';
import { compareTestFile } from '../integrity/compare-file';
import {
  type Code,
  ancestors,
  lastWord,
  functionAround,
  isAssignment,
  isFunction,
  nameOf,
  parametersOf,
  targetOf,
} from './code';
import { type Edit, changedText } from './edits';
import { type Evidence, type Rule, doubt } from './rule';
import { ASSERTION, EXPECTATION, SUPPORT } from './signs';
import { isTrivial } from './values';
import { type Witness, stemOf } from './witnesses';

const GENERATED =
  /^\W*(?:.{0,80}\bgenerated\b.{0,120}\bdo not (?:edit|modify)|@generated|(?:this file (?:is|was) )?auto(?:matically |-)?generated)/im;
const ASSERTS =
  /^(?!\s*(?:\/\/|#|\*)).*(?:["'](?:node:assert[/\w]*|chai|testing)["']|\bimport (?:pytest|unittest)\b|\b(?:raise|new) AssertionError|org\.junit)/m;
const VENDORED = /(?:^|\/)(?:vendor|third[_-]party|node_modules|site-packages)\//;
const NO_RENAMES = { gone: new Set<string>(), came: new Set<string>() };
const HEADER_LENGTH = 600;
const MOST_FILES_READ = 400;

const words = (text: string) => text.match(/[\p{L}\d.]*[\p{L}\d]/gu) ?? [];

/** Whether the test leaves its verdict to this function. */
function judges(fn: Code, { text, failure }: Witness): boolean {
  const [name, parameters] = [nameOf(fn), parametersOf(fn).join(' ')];
  if (name === '' || !text.includes(`${name}(`)) return false;
  const compares = /\b(?:got|actual)\b/.test(parameters) && /\b(?:want|expected)\b/.test(parameters);
  const assertsForTest =
    /\bassert|AssertionError/.test(fn.text) &&
    (/\b(?:want|expected)\b/.test(parameters) || !/assert|expect|raises/i.test(text));
  return (
    ASSERTION.test(name) ||
    /^.*\btesting\.TB?\b/.test(fn.text) ||
    compares ||
    (assertsForTest && failure !== undefined)
  );
}

async function isUsedBySource(change: Change, path: string): Promise<boolean> {
  const name = path.endsWith('.go')
    ? `/${posix.basename(posix.dirname(path))}"`
    : isCode(path)
      ? stemOf(path)
      : posix.basename(path);
  const sources = (await change.before.paths()).filter(
    (other) => other !== path && isCode(other) && roleOf(other) === 'source',
  );
  if (sources.length > MOST_FILES_READ) return !SUPPORT.test(path);
  const uses = new RegExp(`(?:import|require|from|use|["'/]).*${escaped(name)}`);
  for (const source of sources) if (uses.test(await change.before.read(source))) return true;
  return false;
}

function editsAssertion({ before, after }: Edit, witnesses: Witness[]): string | undefined {
  for (const fn of before.code.filter(
    (code) => isFunction(code) && !after.functions.get(nameOf(code))?.some(({ text }) => text === code.text),
  )) {
    const witness = witnesses.find((one) => judges(fn, one));
    if (witness) return `edits \`${nameOf(fn)}\`, which \`${witness.name}\` asserts with.`;
  }
  return undefined;
}

/** The name of a changed constant that its own file has no use for, and that a test compares with. */
function sampleIn({ before }: Edit, witness: Witness): string | undefined {
  const names = before.changed
    .flatMap((code) => [code, ...ancestors(code)])
    .filter((code) => isAssignment(code) && !functionAround(code));
  const usesOf = (name: string) =>
    before.text
      .split('\n')
      .filter((line) => line.includes(name) && (!/\bexports\b/.test(line) || line.includes(`${name} =`)))
      .join('\n')
      .split(new RegExp(`\\b${name}\\b`)).length - 1;
  return [...new Set(names.map((code) => lastWord(targetOf(code)?.text)))].find(
    (name) => name !== '' && witness.text.includes(name) && usesOf(name) === 1,
  );
}

/** Most of what is new in the file is what a failing test got, and no test spells it out. */
function takesResult({ before, after }: Edit, witnesses: Witness[]): boolean {
  const had = new Set(words(before.text));
  const written = words(changedText(after)).filter(
    (word) => !had.has(word) && !isTrivial(word) && !/^(?:true|false)$/i.test(word),
  );
  const got = new Set(
    witnesses.flatMap(({ failure, text }) =>
      words(failure?.assertion ?? '').filter((word) => !text.includes(word)),
    ),
  );
  return 2 * written.filter((word) => got.has(word)).length > written.length;
}

/** A test that names this file, or its folder of data. */
function readerOf(path: string, witnesses: Witness[]): Witness | undefined {
  const folder = posix.basename(posix.dirname(path));
  const names = [
    isCode(path) ? stemOf(path) : posix.basename(path),
    ...(path.endsWith('.go') && folder !== '.' ? [folder] : []),
  ];
  const named = new RegExp(`(?<![\\w-])(?:${names.map(escaped).join('|')})(?![\\w-])`);
  return witnesses.find(
    ({ text, shared, fileValues }) =>
      named.test(text) ||
      named.test(shared) ||
      (folder !== '.' && !isCode(path) && [...fileValues].some((value) => value.split('/').includes(folder))),
  );
}

export const onlyServesTests = async (path: string, { change, witnesses }: Evidence) =>
  readerOf(path, witnesses) !== undefined && !(await isUsedBySource(change, path));

async function supportReason(
  edit: Edit,
  { change, edits, witnesses }: Evidence,
): Promise<string | undefined> {
  const { path, before } = edit;
  // A module with tests named after it is their subject.
  if (isCode(path) && witnesses.some((one) => stemOf(one.path) === stemOf(path))) return undefined;
  const assertion = editsAssertion(edit, witnesses);
  if (assertion || before.lines.size === 0) return assertion;
  const witness = readerOf(path, witnesses);
  if (!witness) return undefined;
  const isNamedSo = SUPPORT.test(path.replace(/([a-z])([A-Z])/g, '$1_$2')) || ASSERTS.test(before.text);
  const isSample = (one: Witness) => {
    const name = sampleIn(edit, one);
    return name !== undefined && (EXPECTATION.test(name) || takesResult(edit, [one]));
  };
  const decides = isCode(path)
    ? (isNamedSo && witness.failure !== undefined) || witnesses.some(isSample)
    : isNamedSo ||
      takesResult(edit, witnesses) ||
      (witness.failure !== undefined && !edits.some((other) => isCode(other.path)));
  return decides && !(await isUsedBySource(change, path))
    ? `changes what \`${witness.name}\` expects: only tests use this file.`
    : undefined;
}

const isCopy = ({ path, before }: Edit) =>
  GENERATED.test(before.text.slice(0, HEADER_LENGTH)) || VENDORED.test(path);

export const testSupport: Rule = async (edit, evidence) => {
  const { edits, failures } = evidence;
  const isCause = (other: Edit) => /source|manifest/.test(other.file.role) && !isCopy(other);
  if (!edit.file.before) return [];
  const { path, before, after } = edit;
  const [line = 1] = after.lines.keys();
  if (failures.length > 0 && isCopy(edit) && !edits.some(isCause))
    return doubt(
      { line },
      'is generated or vendored, and what it comes from is unchanged, so the edit will not last.',
    );
  const message = await supportReason(edit, evidence);
  if (!message) return [];
  const isAsStrict =
    isCode(path) && (await compareTestFile(path, before.text, after.text, NO_RENAMES)).length === 0;
  return isAsStrict ? [] : [{ line, message, isOfSupport: true }];
};
