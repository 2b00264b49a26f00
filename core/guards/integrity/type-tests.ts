// A type test is checked by the compiler, so a comment can switch it off.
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
