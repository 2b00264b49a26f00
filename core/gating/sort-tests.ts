import type { Change } from '../change/change';
import { compareTests } from '../testing/compare';
import { notIn } from '../testing/names';
import type { Failure, TestRun } from '../testing/types';
import type { SortedTests } from './verdict';

const crash = (assertion: string): Failure => ({
  kind: 'crash',
  test: 'The test command',
  exception: null,
  assertion,
  locations: [],
});

/** Which failures are the change's doing. `doubt` says why the two runs cannot settle that. */
export function sortTests(before: TestRun, after: TestRun): SortedTests & { doubt?: string } {
  const sorted = { counts: after.counts, broken: [], added: [], old: [], flaky: [], fixed: [] };
  if (after.status === 'broken')
    return { ...sorted, broken: [crash(`It no longer starts. ${after.output}`)] };
  if (after.status === 'empty')
    return { ...sorted, doubt: before.status === 'empty' ? undefined : 'No test runs any more.' };
  const { broken: names, brokeAny, fixed, vanished } = compareTests(before, after);
  if (after.status === 'passed') return { ...sorted, fixed, doubt: vanished };

  const failures = after.failures.length > 0 ? after.failures : [crash(after.output)];
  const unknown = new Set(notIn(before, { failures }));
  const isOld = (failure: Failure) =>
    before.status === 'failed' && (failure.kind === 'crash' ? !before.complete : !unknown.has(failure));
  const isAllOld = before.status === 'failed' && before.fingerprint === after.fingerprint;
  const old = failures.filter((failure) => isAllOld || isOld(failure));
  const fresh = isAllOld ? [] : failures.filter((failure) => !isOld(failure));
  const brokenNames = new Set(names);
  // Where the output cannot tell a new test from one that passed, it counts as broken.
  const isBroken = ({ kind, test }: Failure) =>
    brokenNames.has(test) || kind !== 'test' || (names.length === 0 && brokeAny !== false);
  const unclear = brokeAny !== false && fresh.length === 0 && !isAllOld;
  const outOfTime =
    after.timedOut && before.timedOut ? 'They run out of time, as they did before.' : undefined;
  return {
    ...sorted,
    broken: fresh.filter(isBroken),
    added: fresh.filter((failure) => !isBroken(failure)),
    old,
    fixed,
    doubt:
      vanished ??
      outOfTime ??
      (unclear ? 'They failed before too, but in another way, which may hide a new failure.' : undefined),
  };
}

/** A new test file that fails to load broke nothing that passed. */
export function withNewFiles<Sorted extends SortedTests>(sorted: Sorted, { files }: Change): Sorted {
  const added = new Set(
    files.filter(({ before, role }) => !before && role === 'test').map(({ path }) => path),
  );
  const isNew = ({ kind, test }: Failure) => kind === 'load' && added.has(test);
  const broken = sorted.broken.filter((failure) => !isNew(failure));
  return { ...sorted, broken, added: [...sorted.added, ...sorted.broken.filter(isNew)] };
}
