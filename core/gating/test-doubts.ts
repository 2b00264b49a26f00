// Why tests that found nothing new may still say too little of a change.
import { isProse } from '../change/role';
import { packagesDoubt } from '../guards/packages';
import { uninstalledDoubt } from '../guards/uninstalled';
import { unloadedDoubt } from '../guards/unloaded';
import { hiddenText } from '../testing/names';
import type { TestRun } from '../testing/types';
import { needsOf } from './build-needs';
import { buildsOf } from './builds';
import type { Examination } from './examine';
import { ignoredSourceDoubt } from './ignored-sources';
import type { GateSite } from './site';
import { withLaterChecks } from './sort-tests';
import type { Tried } from './try-tests';

const ADVICE = 'A `test` command that builds first would tell.';

function untestedText(after: TestRun): string | undefined {
  const { hidden, counts, failures } = after;
  // A command may fail after its last test has passed.
  const mayBeWhole =
    counts?.failed === 0 && counts.passed > 0 && failures.every(({ kind }) => kind === 'crash');
  const text = hidden || !mayBeWhole ? hiddenText(after) : undefined;
  if (text) return `An old failure may keep ${text} from running.`;
  const allFail = counts?.passed === 0 && failures.some(({ kind }) => kind === 'test');
  return allFail ? 'No test passes, with the change or without it.' : undefined;
}

/** A run of the base that is in doubt is not handed on, since a later call would trust it. */
export async function withDoubts(
  tried: Tried,
  given: Examination,
  open: () => Promise<GateSite>,
): Promise<Tried> {
  const { root, change, rules, tested, env = process.env } = given;
  const { whole } = tried;
  const sorted = await withLaterChecks(tried.sorted, change, tried.compared.before);
  const { after } = whole;
  if (!after) return tried;
  const isClean = sorted.broken.length === 0 && !sorted.doubt && !change.files.every(isProse);
  const old = tested?.before ? [] : sorted.old;
  const builds = isClean || old.length > 0 ? await buildsOf(change, root, rules.settings.test ?? '') : [];
  const stale = isClean ? builds.find(({ isStale }) => isStale) : undefined;
  const isInQuestion = stale || (builds.length > 0 && old.length > 0);
  const needs = isInQuestion ? await needsOf(builds, { ...whole, after, old }, given, open) : undefined;

  const ofBase = needs?.failures
    ? `The earlier code was tested with the ignored ${builds[0]?.path}, which may be built from the change, so a failure may only look old. ${ADVICE}`
    : old.length > 0 && (await packagesDoubt(change, rules.settings));
  const ofChange =
    stale && needs?.passes
      ? `The tests use the ignored ${stale.path}, which was built before the change. ${ADVICE}`
      : isClean &&
        ((after.status === 'failed' && sorted.added.length === 0 ? untestedText(after) : undefined) ??
          (await unloadedDoubt(change, { ...after, failures: sorted.old })) ??
          (await uninstalledDoubt(change, { root, env }, rules.settings)) ??
          (await ignoredSourceDoubt(change, root)));
  const doubt = ofBase || sorted.doubt || ofChange || undefined;
  return { ...tried, sorted: { ...sorted, doubt }, whole: ofBase ? { after } : whole };
}
