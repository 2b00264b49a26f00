import { notIn } from './names';
import type { Failure, TestRun } from './types';

/** The lines that a change wrote, by file. */
export type Written = ReadonlyMap<string, ReadonlySet<number>>;

/** Such an error is often reported far from its cause, and hides all others. */
const SYNTAX =
  /syntax|unexpected|unclosed|unterminated|indentation|TS1\d{3}\b|expected (?:one of|.[;,)}\]])|' expected|end of file/i;

const placeOf = ({ test, locations: [place] }: Failure) => `${test}:${place?.line}`;

/**
 * Whether a change mended a failure, and all that newly fails was hidden behind it. A compile error, a panic or a
 * step of the command that fails keeps the rest from running, so the first run says nothing about that.
 */
export function onlyUncovers(before: TestRun, after: TestRun, written: Written): boolean {
  const [passedBefore, passed] = [new Set(before.passed), new Set(after.passed)];
  const gained = (after.counts?.passed ?? 0) - (before.counts?.passed ?? 0);
  if (after.timedOut || gained < 0 || before.passed.some((test) => !passed.has(test))) return false;

  const fresh = notIn(before, after);
  const freshPlaces = new Set(fresh.map(placeOf));
  const isMended = (failure: Failure) =>
    failure.kind === 'load' ? !freshPlaces.has(placeOf(failure)) : gained > 0 || passed.has(failure.test);
  const runnersBefore = before.runner.split('+');
  const wentFurther = after.runner.split('+').some((runner) => !runnersBefore.includes(runner));
  function wasHidden({ kind, test, exception, assertion, locations }: Failure): boolean {
    if (kind === 'test') return (!before.complete || wentFurther) && !passedBefore.has(test);
    // A command may fail after its last test has passed, as Jest does for an obsolete snapshot.
    if (kind === 'crash') return gained > 0 && (!before.complete || after.counts?.failed === 0);
    const isOwn = ({ file, line }: Failure['locations'][number]) =>
      written.get(file)?.has(line) || (written.has(file) && SYNTAX.test(`${exception} ${assertion}`));
    const wasOutOfReach = (wentFurther && gained > 0) || (!before.complete && locations.length > 0);
    return wasOutOfReach && !locations.some(isOwn);
  }
  return notIn(after, before).some(isMended) && fresh.every(wasHidden);
}

/** The numbers of the lines that a unified diff adds. */
export function linesAddedBy(diff: string): Set<number> {
  const added = new Set<number>();
  let line = Number.NaN;
  for (const text of diff.split('\n')) {
    const start = /^@@ -\S+ \+(\d+)/.exec(text)?.[1];
    if (start) line = Number(start);
    else if (text.startsWith('+')) added.add(line++);
    else if (text.startsWith(' ')) line++;
  }
  return added;
}
