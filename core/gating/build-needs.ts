// Whether the tests use an ignored build. Running them without it tells.
import { runGit } from '../git/command';
import { nameOf } from '../git/names';
import { projectCache } from '../project-cache';
import { wayOf } from '../testing/names';
import { isTestFile } from '../testing/paths';
import type { Failure, TestRun } from '../testing/types';
import type { Build } from './builds';
import type { Examination } from './examine';
import type { GateSite } from './site';

interface Results {
  before?: TestRun;
  after: TestRun;
  /** The failures that both have. */
  old: Failure[];
}

/** For how long tests that needed no build are trusted to need none, while they mention it no more often. */
const LIFETIME_MS = 24 * 3_600_000;
const NO_NEEDS = { passes: false, failures: false };

/** Lines of `path:count`, for the tests and their settings. */
async function mentionsOf(builds: Build[], cwd: string): Promise<string[]> {
  const names = [...new Set(builds.map(({ path }) => nameOf(path)))].flatMap((name) => ['-e', name]);
  const files = ['*test*', '*spec*', '*.config.*', '*package.json'];
  const found = runGit(['grep', '--untracked', '-IcwF', ...names, '--', ...files], { cwd });
  return String(await found.catch(() => '')).split('\n');
}

/** Whether the passing tests need these builds, and whether the old failures do. */
export async function needsOf(
  builds: Build[],
  { before, after, old }: Results,
  { root, rules }: Examination,
  open: () => Promise<GateSite>,
): Promise<typeof NO_NEEDS> {
  const { test = '', test_in_place: inPlace } = rules.settings;
  const mentions = await mentionsOf(builds, root);
  // The user's own files are never taken away.
  if (inPlace) {
    const isUsed = mentions.some((line) => isTestFile(line.replace(/:\d+$/, '')));
    return { passes: isUsed, failures: isUsed && old.length > 0 };
  }
  const version = JSON.stringify([test, builds.map(({ path }) => path), mentions]);
  const unneeded = projectCache<number>(root, 'unneeded-builds.json', version);
  if (Date.now() - (unneeded.stored ?? 0) < LIFETIME_MS) return NO_NEEDS;

  // A test may wait without end for a program of the build.
  const timeoutMs = 10_000 + 3 * after.ms;
  const without = await (
    await open()
  ).testWithout(
    builds.flatMap(({ files }) => files),
    timeoutMs,
  );
  const passes = without.status !== after.status || without.counts?.passed !== after.counts?.passed;
  const [steady, ways] = [before, without].map((run) => new Set(run?.failures.map(wayOf)));
  const names = new Set(without.failures.map(({ test: name }) => name));
  // Words that differ from run to run say nothing.
  const failures = old.some((failure) =>
    steady?.has(wayOf(failure)) ? !ways?.has(wayOf(failure)) : !names.has(failure.test),
  );
  if (!passes && !failures && after.complete) unneeded.save(Date.now());
  return { passes, failures };
}
