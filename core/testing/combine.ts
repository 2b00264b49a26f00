import { digestOf } from '../digest';
import type { Draft } from './output/draft';
import { type Tally, sumOf } from './output/tally';
import type { Generic } from './readers/generic';
import type { Failure, TestReading } from './types';

/** What is known about a run apart from its output. */
export interface Circumstances {
  /** Whether the command failed. A saved output does not say. */
  failed?: boolean;
  /** The command ran out of time. If it was `stillPrinting`, its output varies by chance and is not fingerprinted. */
  timeOut?: { message: string; stillPrinting: boolean };
  /** More that identifies a failure, from the files that it points to. */
  identify?: (failure: Failure) => string;
}

export type CombinedReading = TestReading & { foundNoTests: boolean };

/** Puts together what the readers that recognised the output found. With none, the generic reader's findings are used. */
export function combineTallies(
  runners: Tally[],
  generic: Generic,
  checkers: Tally[],
  circumstances: Circumstances,
): CombinedReading {
  // Test output has `file:line:` lines too, so diagnostics count only when no test failed.
  const tested = runners.length > 0 ? runners : [generic.tally];
  const accounted = tested.some(
    ({ drafts, counts, running }) => drafts.length > 0 || running || counts?.failed,
  );
  const isChecked =
    checkers.length > 0 && !accounted && circumstances.failed !== false && !circumstances.timeOut;
  const known = isChecked ? [...runners, ...checkers] : runners;
  const isGeneric = known.length === 0;
  const tallies = isGeneric ? [generic.tally] : known;
  const failures = tallies.flatMap(({ drafts }) => drafts.map((draft) => draft.toFailure()));
  const counts = sumOf(tallies.map((tally) => tally.counts));
  const foundNoTests =
    tallies.some((tally) => tally.foundNoTests) && !counts?.passed && failures.length === 0;
  const unfinished = known.some((tally) => tally.running);
  const soundsFailed = isGeneric && !counts && !generic.trouble.isSilent;
  const failed = circumstances.failed ?? (unfinished || soundsFailed || !!counts?.failed);
  const onlyTests = failures.every(({ kind }) => kind === 'test');
  const brokeOff = unfinished && onlyTests && !known.some((tally) => tally.stopped);
  const unexplained = failed && !foundNoTests && (failures.length === 0 || brokeOff);
  const { timeOut } = circumstances;

  if (isGeneric) for (const failure of failures) Object.assign(failure, detailsOf(failure, generic));
  const crashed = failures.some(({ kind }) => kind === 'crash');
  if (unexplained || timeOut) {
    const failure = generic.trouble.toFailure();
    failures.push({ ...failure, assertion: timeOut?.message ?? (failure.assertion || generic.lastLine) });
  }
  const mayHaveStopped = isGeneric
    ? failures.length > 0 && !generic.verdicts.wentOn
    : unexplained && !counts?.failed;
  const cutShort =
    !!timeOut ||
    unfinished ||
    crashed ||
    mayHaveStopped ||
    tallies.some((tally) => tally.stopped || tally.overflowed);

  const runner = [...new Set(tallies.map((tally) => tally.runner))].sort().join('+');
  const identify = (draft: Draft) => circumstances.identify?.(draft.toFailure()) ?? '';
  const parts = known.map((tally) => tally.digest(identify)).sort();
  const needsOutput =
    unexplained || crashed || known.some(({ drafts }) => drafts.some((draft) => draft.unexplained));
  if (timeOut) parts.push('time-out', timeOut.stillPrinting ? '' : wholeOutput(generic));
  else if (isGeneric) parts.push(generic.digest(), identify(generic.trouble));
  else if (needsOutput) parts.push((unfinished && generic.death?.toString()) || wholeOutput(generic));
  else if (failures.length === 0) parts.push(generic.alarms.toString(), JSON.stringify(counts));
  return {
    runner,
    // Each style of output shows other parts of a failure, so only like is compared with like.
    fingerprint: digestOf([runner, ...parts]),
    failures,
    passed: tallies.flatMap((tally) => tally.passed),
    skipped: tallies.flatMap((tally) => tally.skipped),
    counts,
    complete: !cutShort && failures.every(({ kind }) => kind !== 'load'),
    cutShort,
    unloaded: runners
      .filter((tally) => tally.runner !== 'tsc')
      .flatMap(({ drafts }) => drafts.flatMap(({ kind, test }) => (kind === 'load' ? test : []))),
    ...(isGeneric && generic.tally.drafts.length > 0 && { printed: generic.printed.map(String) }),
    foundNoTests,
  };
}

/** A closing row of dots may be all that says how far a run got. */
function wholeOutput(generic: Generic): string {
  return `${generic.digest()} ${/^[.FEsx]+$/.test(generic.lastLine) ? generic.lastLine : ''}`;
}

/** Unknown output does not say which message belongs to which test, unless there is only one. */
function detailsOf({ assertion }: Failure, { trouble, tally }: Generic): Partial<Failure> {
  const told = trouble.toFailure();
  if (tally.drafts.length > 1) return { locations: told.locations };
  return { locations: told.locations, exception: told.exception, assertion: told.assertion || assertion };
}
