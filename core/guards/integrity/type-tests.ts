// A type test is checked by the compiler, so a comment or the compiler's settings can switch it off.
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { listAt, valueAt } from '../../json';
import { isTestFile } from '../../testing/paths';
import type { Weakening } from './compare-code';

const WHOLE_FILE = /^\s*(?:\/\/|\/\*)\s*@ts-nocheck\b/;
const NEXT_LINE = /^\s*(?:\/\/|\/\*)\s*@ts-(?:ignore|expect-error)\b/;
const OWN_LINE = /^(.*\bassert_type\(.*?)\s*#\s*(?:type|pyright): *ignore/;

/** The code of each line that a comment hides from the checker, by that comment's line. Empty for the whole file. */
function hiddenIn(lines: string[]): { line: number; code: string }[] {
  return lines.flatMap((text, at) => {
    const code = WHOLE_FILE.test(text) ? '' : NEXT_LINE.test(text) ? lines[at + 1] : OWN_LINE.exec(text)?.[1];
    return code === undefined ? [] : { line: at + 1, code: code.trim() };
  });
}

/** New code may expect a type error. Code that was checked must stay checked. */
export function compareTypeTests(before: string, after: string): Weakening[] {
  if (!/@ts-|assert_type/.test(after)) return [];
  const [old = [], now = []] = [before, after].map((text) => text.split('\n'));
  const wasHidden = new Set(hiddenIn(old).map(({ code }) => code));
  const hidden = hiddenIn(now);
  const count = (codes: string[], code: string) => codes.filter((one) => one.trim() === code).length;
  const codes = hidden.map(({ code }) => code);
  // A new test may repeat an old line, and hide only its own copy.
  const isOld = (code: string) => count(now, code) - count(codes, code) < count(old, code);
  return hidden
    .filter(({ code }) => !wasHidden.has(code) && (code === '' || isOld(code)))
    .map(({ line }) => ({ line, what: 'hides existing test code from the type checker' }));
}

/** Whether tsc checks a file under these settings. Undefined where that may lie in another file. */
function checkerOf(config: unknown): (path: string) => boolean | undefined {
  const matcher = (...keys: string[]) => {
    const globs = keys
      .flatMap((key) => listAt(config, key))
      .map((glob) => posix.normalize(`${String(glob)}/.`));
    return picomatch(globs.flatMap((glob) => (glob === '.' ? '**' : [glob, `${glob}/**`])));
  };
  const [isIncluded, isExcluded] = [matcher('include', 'files'), matcher('exclude')];
  const has = (key: string) => valueAt(config, key) !== undefined;
  return (path) => {
    if (isExcluded(path) || valueAt(config, 'compilerOptions', 'noCheck') === true) return false;
    if (!has('include') && !has('files')) return has('extends') ? undefined : true;
    return isIncluded(path) || (has('references') ? undefined : false);
  };
}

/** `paths` are the files that the project has both before and after the change to this tsconfig.json. */
export function compareTypeSettings(
  path: string,
  before: string,
  after: string,
  paths: string[],
): Weakening[] {
  const [old, now] = [before, after].map((text): unknown => parse(text));
  const folder = path.replace(/[^/]+$/, '');
  const [wasChecked, isChecked] = [checkerOf(old), checkerOf(now)];
  const tests = paths
    .filter((file) => file.startsWith(folder) && /\.[cm]?tsx?$/.test(file) && isTestFile(file))
    .map((file) => file.slice(folder.length))
    .filter((file) => wasChecked(file));
  const strictness = (config: unknown) =>
    valueAt(config, 'compilerOptions', 'strict') ?? (valueAt(config, 'extends') ? undefined : false);
  const isLooser = tests.length > 0 && strictness(old) === true && strictness(now) === false;
  return isLooser || tests.some((file) => isChecked(file) === false)
    ? [{ what: 'loosens the type check of existing tests' }]
    : [];
}
