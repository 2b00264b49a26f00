import type { Change } from '../../change/change';
import { languageOf } from '../../symbols/languages';
import { testCommandParts } from '../command-parts';
import type { GuardContext } from '../context';
import { cuedRules } from '../doubts/cues';
import { editsOf, paddedIn, unreadIn } from '../doubts/edits';
import { withFixtures } from '../doubts/fixtures';
import { type Witness, witnessesOf } from '../doubts/witnesses';
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

const MOST_FILES = 500;

function mended({ baseline, tests }: GuardContext) {
  const failing = new Set(tests?.failures.map(({ test }) => test));
  return baseline?.failures.filter(({ test }) => !failing.has(test)) ?? [];
}

/** The scripts that the test command executes. They are tests, wherever they are kept. */
async function scriptsOf(context: GuardContext, change: Change): Promise<string[]> {
  const { programs } = await testCommandParts(context, change);
  const scripts: string[] = [];
  for (const path of programs)
    if (languageOf(path) && (await change.before.version(path))) scripts.push(path);
  return scripts;
}

/** The change mends the code, rather than games the tests. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change, baseline } = context;
  if (!change) return NO_CHANGE_YET;
  const failures = mended(context);
  if (failures.length > 0 && change.files.filter(({ role }) => role === 'source').length > MOST_FILES)
    return resultOf([`A repair of more than ${MOST_FILES} source files is too large to be checked.`], {
      doubtful_pass: true,
    });
  const scripts = failures.length > 0 ? await scriptsOf(context, change) : [];
  const edits = await editsOf(change);
  let found: Promise<Witness[]> | undefined;
  const witnesses = () =>
    (found ??= witnessesOf(change, edits, failures, scripts).then((all) => withFixtures(change, all)));
  const cued = await cuedRules(
    edits.filter(({ path }) => !scripts.includes(path)),
    failures,
    witnesses,
  );
  if (cued.size === 0 && !baseline && paddedIn(change).length === 0)
    return resultOf([], { doubtful_pass: false }, unreadIn(change));
  const { doubtsOf } = await import('../doubts/rules');
  const evidence = {
    change,
    edits,
    failures,
    witnesses: cued.size + failures.length > 0 ? await witnesses() : [],
  };
  const doubts = await doubtsOf(context, cued, evidence);
  return resultOf(doubts, { doubtful_pass: doubts.length > 0 }, unreadIn(change));
}
