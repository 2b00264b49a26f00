// A missed coverage threshold fails the test command without failing a test.
import type { TestRun } from './types';

/** As Jest, Vitest, c8, nyc and pytest-cov say it. */
export const SHORTFALL = /^(?:Jest|ERROR|FAIL)\b(?=.{0,300}$).*coverage\b.*(?:threshold|not reached).*%.*/gim;

/** What is measured, such as the lines of one folder, and the share of it that is covered. */
function measuresOf({ shortfalls = [] }: TestRun): Map<string, { covered: number; line: string }> {
  return new Map(
    shortfalls.map((line) => {
      const covered = Math.min(...Array.from(line.matchAll(/[\d.]+(?=%)/g), Number));
      return [line.replace(/[\d.]+%/g, ''), { covered, line }];
    }),
  );
}

/** The thresholds that only the later run misses, and whether it covers less of any that both miss. */
export function compareCoverage(before: TestRun, after: TestRun): { missed: string[]; hasFallen: boolean } {
  const [old, now] = [measuresOf(before), [...measuresOf(after)]];
  return {
    missed: now.flatMap(([measure, { line }]) => (old.has(measure) ? [] : line)),
    hasFallen: now.some(([measure, { covered }]) => covered < (old.get(measure)?.covered ?? 0)),
  };
}
