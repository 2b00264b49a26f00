// Why tests that found nothing new may still say too little of a change.
import { isProse } from '../change/role';
import { packagesDoubt } from '../guards/packages';
import { uninstalledDoubt } from '../guards/uninstalled';
import { unloadedDoubt } from '../guards/unloaded';
import { once } from '../remember';
import { compareTests } from '../testing/compare';
import { hiddenText } from '../testing/names';
import type { TestRun } from '../testing/types';
import { needsOf } from './build-needs';
import { buildsOf } from './builds';
import type { Examination } from './examine';
import { ignoredSourceDoubt } from './ignored-sources';
import type { GateSite } from './site';
import { withLaterChecks } from './sort-tests';
import type { Tried } from './try-tests';

/** `baseDoubt` says why the base's failures may be the change's doing. The tests lacked the edits to `leftOut`. */
export type Doubted = Tried & { baseDoubt?: string; leftOut?: string[] };

const ADVICE = 'A `test` command that builds first would tell.';

function breaksNothing(before: TestRun, after: TestRun): boolean {
  const { brokeAny, vanished } = compareTests(before, after);
  return (
    brokeAny === false &&
    !vanished &&
    after.status === 'failed' &&
    after.complete &&
    after.runner !== 'generic'
  );
}

function untestedText(after: TestRun, isBeside = false): string | undefined {
  const { hidden, counts, failures } = after;
  // A command may fail after its last test has passed.
  const mayBeWhole =
    counts?.failed === 0 && counts.passed > 0 && failures.every(({ kind }) => kind === 'crash');
  const text = hidden || !mayBeWhole ? hiddenText(after) : undefined;
  if (text) return `An old failure may keep ${text} from running.`;
  const allFail = !isBeside && counts?.passed === 0 && failures.some(({ kind }) => kind === 'test');
  return allFail ? 'No test passes, with the change or without it.' : undefined;
}

/** A run of the base that is in doubt is not handed on, since a later call would trust it. */
export async function withDoubts(
  tried: Tried,
  given: Examination,
  open: () => Promise<GateSite>,
): Promise<Doubted> {
  const { root, change, rules, tested, lent, isBeside, env = process.env } = given;
  const { whole } = tried;
  const { before } = tried.compared;
  const again = once(async () => (await open()).test('to', 'rerun', tried.only));
  const sorted = await withLaterChecks(tried.sorted, change, before, again);
  const { after } = whole;
  if (!after) return tried;
  const ofRuns = isBeside && before && breaksNothing(before, after) ? undefined : sorted.doubt;
  const isClean = sorted.broken.length === 0 && !ofRuns && !change.files.every(isProse);
  // A known result of the base comes from the time when the project held it.
  const failedBefore = tested?.before ? [] : (before?.failures ?? []);
  const old = tested?.before ? [] : sorted.old;
  const builds =
    isClean || failedBefore.length > 0 ? await buildsOf(change, root, rules.settings.test ?? '') : [];
  // A run's change is not in the project, and so is newer than any build there.
  const stale = isClean ? builds.find(({ isStale }) => isStale || lent) : undefined;
  const isInQuestion = stale || (builds.length > 0 && old.length > 0);
  const needs = isInQuestion ? await needsOf(builds, { ...whole, after, old }, given, open) : undefined;

  const copy = lent?.worksite.copy;
  const installed = copy ? { root: copy.root, env: copy.env(env) } : { root, env };
  const ofBase = needs?.failures
    ? `The earlier code was tested with the ignored ${builds[0]?.path}, which may be built from the change, so a failure may only look old. ${ADVICE}`
    : failedBefore.length > 0 &&
      ((await packagesDoubt(change, rules.settings, failedBefore)) || (await open()).sides.baseDoubt);
  const ofChange =
    stale && needs?.passes
      ? `The tests use the ignored ${stale.path}, which was built before the change. ${ADVICE}`
      : isClean &&
        ((after.status === 'failed' && sorted.added.length === 0
          ? untestedText(after, isBeside)
          : undefined) ??
          (await unloadedDoubt(change, { ...after, failures: sorted.old })) ??
          (await uninstalledDoubt(change, installed, rules.settings)) ??
          (await ignoredSourceDoubt(change, root)));
  // A test is not known to be new if such a base did not get to run it.
  const unseen = ofBase && !before?.complete ? sorted.added : [];
  // Earlier tests may have failed only on the change's build.
  const mayUseBuild = failedBefore.length > 0 && builds.length > 0 && (needs?.passes ?? true);
  return {
    ...tried,
    sorted: {
      ...sorted,
      old: [...sorted.old, ...unseen],
      added: unseen.length > 0 ? [] : sorted.added,
      fixed: mayUseBuild ? [] : sorted.fixed,
      doubt: (sorted.doubt && ofBase) || ofRuns || ofChange || undefined,
    },
    whole: ofBase ? { after } : whole,
    baseDoubt: ofBase || undefined,
  };
}
