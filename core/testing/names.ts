// Tells which failures are the same from one run to the next, and which a person means by a name.
import { groupBy } from '../group-by';
import { pairUp } from '../pair-up';
import { listText } from '../text';
import { identityOf } from './output/diagnostics';
import { steady } from './output/volatile';
import { isTestFile } from './paths';
import { targetOf } from './targets';
import type { Failure, TestRun } from './types';

const testFileOf = ({ locations }: Failure) => locations.findLast(({ file }) => isTestFile(file))?.file;

/** The names that failing tests of several files have. Not every runner puts the file in the name. */
function sharedNames(failures: Failure[]): string[] {
  const files = new Map(failures.map((failure) => [failure.test, testFileOf(failure)]));
  return failures
    .filter((failure) => files.get(failure.test) !== testFileOf(failure))
    .map(({ test }) => test);
}

type Failing = Pick<TestRun, 'failures'>;

/**
 * For each failure of a run, the same one in another run. A test is known by its name and a subtest by its label too.
 * Any other failure is known by its words. Each counts as often as it occurs, since names need not differ.
 */
export function partnersIn(other: Failing, run: Failing): Map<Failure, Failure> {
  const shared = new Set([...sharedNames(other.failures), ...sharedNames(run.failures)]);
  function nameOf(failure: Failure): string {
    const { kind, test, assertion } = failure;
    if (kind !== 'test') return identityOf({ file: test, message: steady(assertion) });
    return shared.has(test) ? `${test}\n${testFileOf(failure)}` : test;
  }
  const labelOf = ({ isSubtest, assertion }: Failure) =>
    isSubtest ? steady(assertion.replace(/\n.*/s, ''), 'prose') : '';
  const partners = pairUp(run.failures, other.failures, [
    (failure) => nameOf(failure) + steady(failure.assertion),
    (failure) => nameOf(failure) + labelOf(failure),
    // Some runners name a failure by its line, which moves with any edit above it.
    (failure) => nameOf(failure).replace(/^(\S+\.\w+):\d+/, '$1') + labelOf(failure),
  ]);
  // A test that failed outside its subtests may never have reached them.
  const taken = new Set(partners.values());
  const stopped = other.failures.filter((failure) => !failure.isSubtest && !taken.has(failure));
  const stoppedByName = groupBy(stopped, nameOf);
  for (const failure of run.failures.filter((one) => one.isSubtest && !partners.has(one))) {
    const [whole] = stoppedByName.get(nameOf(failure)) ?? [];
    if (whole) partners.set(failure, whole);
  }
  return partners;
}

/** The failures of one run that another does not have. */
export function notIn(other: Failing, run: Failing): Failure[] {
  const partners = partnersIn(other, run);
  return run.failures.filter((failure) => !partners.has(failure));
}

/** The failures of one run that another has too. */
export function alsoIn(other: Failing, run: Failing): Failure[] {
  const partners = partnersIn(other, run);
  return run.failures.filter((failure) => partners.has(failure));
}

/**
 * The failures of one run whose tests do not fail at all in another, of the same code. Only these may be flaky: a
 * selection need not run every test of a name, and a subtest's label may vary.
 */
export function goneIn(other: Failing, run: Failing): Failure[] {
  const failing = new Set(other.failures.map(({ test }) => test));
  return notIn(other, run).filter(({ kind, test }) => kind !== 'test' || !failing.has(test));
}

/** Equal for one test that fails twice with the same words. */
export const wayOf = ({ test, assertion }: Failure) => `${test}\n${steady(assertion)}`;

export const namesOf = (failures: Failure[]) => listText([...new Set(failures.map(({ test }) => test))]);

const PORT_IN_USE =
  /EADDRINUSE|AddrInUse|address already in use|Only one usage of each socket|:\d+ is already used/i;

/** What a run's failures kept from running, in words. */
export function hiddenText({ hidden, cutShort, failures }: TestRun): string | undefined {
  if (failures.some(({ assertion }) => PORT_IN_USE.test(assertion)))
    return 'tests whose port is taken, as by a dev server,';
  if (hidden) return listText(hidden);
  return cutShort ? 'some tests' : undefined;
}

/** The titles of a test's suites, and then its own. */
export const titlesOf = (test: string) => test.split(/ [>›] /);
export const ownTitleOf = (test: string) => titlesOf(test).at(-1) ?? test;

const BETWEEN = String.raw`::| [>›] |[./#]`;

export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Whether a test is the one that `name` gives, or is inside it. Any of the runners' separators will do. */
export function namedBy(name: string, root: string): (test: string | Failure) => boolean {
  const wanted = targetOf(name, root);
  const parts = (wanted.name ?? '').split(new RegExp(`${BETWEEN}| `)).map(escaped);
  // nextest puts the test's binary and a space before its name.
  const title = new RegExp(
    `(?:^|^\\S+::\\S+ |${BETWEEN})${parts.join(`(?:${BETWEEN}|[ _])`)}(?:$|${BETWEEN}|[[(])`,
  );
  return (test) => {
    const text = typeof test === 'string' ? test : test.test;
    // TAP puts a backslash before `#` and `\`.
    const isTitled = title.test(text) || title.test(text.replace(/\\([#\\])/g, '$1'));
    if (wanted.name !== undefined && !isTitled) return false;
    if (wanted.file === undefined) return true;
    const { file } = targetOf(test, root);
    const places = typeof test === 'string' ? [] : test.locations.map((place) => place.file);
    const isInside = (path: string) => `${path}/`.startsWith(`${wanted.file?.replace(/\/$/, '')}/`);
    return file ? isInside(file) : wanted.name !== undefined || places.some(isInside);
  };
}

const SETS_ASIDE = /\b(?:not|never|ignor|except|leave|skip|unrelated|without)|n't/i;

const ASKS_FOR_ALL =
  /\b(?:fix|mend|repair) (?:all |the |any )*(?:failing|broken|red) tests|\b(?:all (?:the )?|failing )tests (?:to )?pass\b/i;

/** The failing tests that a sentence asks for: all, or by their file, or by a name that is no ordinary word. */
export function mentionedIn(goal: string, failures: Failure[], root: string): Failure[] {
  const text = goal
    .split(/[.;,] |\n/)
    .filter((clause) => !SETS_ASIDE.test(clause.replace(/(["'`]).+?\1|\w*_\w*/g, '')))
    .join('\n');
  const has = (pattern: string) => new RegExp(`(?<![\\w/])(?:${pattern})(?!\\w|::)`).test(text);
  if (ASKS_FOR_ALL.test(text.replace(/\b(?:keep|still).*/gi, ''))) return failures;
  return failures.filter((failure) => {
    const { file = testFileOf(failure), name } = targetOf(failure, root);
    if (file && has(escaped(file))) return true;
    const parts = name?.replace(/\[.*|\(\)$/s, '').split(/\s/.test(name) ? / [>›] / : /::|\./);
    const title = escaped(parts?.at(-1) ?? '');
    const isDistinct = /[_ ]|[a-z][A-Z]/.test(title);
    return title !== '' && has(isDistinct ? title : `["'\`]${title}["'\`]|test ${title}|${title} test`);
  });
}
