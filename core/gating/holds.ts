// Turns objections and failing tests into holds, each of whose findings has a file and a line.
import { isAbsolute, posix, relative, sep } from 'node:path';
import { fromRoot, type Change } from '../change/change';
import type { Role } from '../change/role';
import type { GuardResults, Objection } from '../gates/verdict';
import { ancestorsOf } from '../git/names';
import { findingsIn } from '../guards/findings';
import { findingText, type GuardFinding } from '../guards/result';
import { gateConcerns } from '../report/concerns';
import { signalsText } from '../report/words';
import { signalsOf } from '../spec/catalogue';
import { referenceId } from '../spec/reference';
import { isStop } from '../spec/words';
import { gistOf } from '../testing/gist';
import type { Failure } from '../testing/types';
import { countText, joined, oneLine } from '../text';
import type { Examination } from './examine';
import type { Subject } from './subject';
import type { Effect, Finding, GateVerdict, Hold, SortedTests } from '../track/judged';

const MESSAGE_LENGTH = 500;
const GUARD_TITLES = {
  failed: 'A required check failed',
  skipped: 'A required check could not run',
  unanswered: 'A check asks a person',
};

/** Gives a finding a place. One without a file goes to the file that changed most, of the `likely` ones if any. */
type Locate = (finding: Partial<GuardFinding> & { message: string }) => Finding;

export function locatorOf({ files }: Change, likely: Role[] = []): Locate {
  const firstLines = new Map(files.map(({ path, addedLines }) => [path, addedLines[0]?.line]));
  const bySize = files.toSorted((a, b) => b.added + b.removed - a.added - a.removed);
  const largest = bySize.find(({ role }) => likely.includes(role)) ?? bySize[0];
  return ({ path = largest?.path ?? '.', line, message }) => ({
    path,
    line: line || (firstLines.get(path) ?? 1),
    message,
  });
}

type Scene = Pick<Examination, 'root' | 'change' | 'record'>;

/** Commands name files in many ways, and not always files of the project. */
async function inProject({ root, change, record }: Scene, finding: GuardFinding | string) {
  if (typeof finding === 'string')
    return (await change.after.version(finding))
      ? { path: finding, message: 'is listed.' }
      : { message: finding };
  const given = record.forPeople(finding.path);
  const path = posix.normalize((isAbsolute(given) ? relative(root, given) : given).replaceAll(sep, '/'));
  const inHistory = change.superseded?.files.find((file) => file.path === path);
  const exists = inHistory ?? (await change.after.version(path)) ?? (await change.before.version(path));
  return exists ? { ...finding, path } : { message: findingText(finding) };
}

async function findingsOf(guard: string, results: GuardResults, scene: Scene) {
  const result = results.get(guard);
  if (!result || result.status === 'passed') return [];
  if (result.status === 'skipped') return [{ message: `${guard} was skipped: ${result.reason}` }];
  const printed =
    result.located ??
    findingsIn(result.findings)
      .filter(({ ofFile }) => ofFile)
      .map(({ finding }) => finding);
  if (printed.length === 0) return result.findings.trim() ? [{ message: result.findings.trim() }] : [];
  return Promise.all(printed.map((finding) => inProject(scene, finding)));
}

/** What the Guards found before the change too. */
export async function oldFindings(results: GuardResults, scene: Scene): Promise<GateVerdict['notes']> {
  const locate = locatorOf(scene.change);
  const notes = [...results].flatMap(([by, result]) =>
    (result.status === 'skipped' ? [] : (result.old ?? [])).map(async (finding) => ({
      ...locate(await inProject(scene, finding)),
      by,
      why: 'old' as const,
    })),
  );
  return Promise.all(notes);
}

export function effectOf({ from, action }: Objection): Effect {
  if (isStop(action)) return 'stop';
  return from === 'failed' ? 'fail' : 'person';
}

function titleOf({ gate, signals, holds, action }: Extract<Objection, { from: 'gate' }>): string {
  if (holds === null) return `${gate.name} could not be decided`;
  return (
    gateConcerns({ gate: gate.id, when: gate.when, holds, action, signals, skipped: [] }).join('; ') ||
    gate.name
  );
}

export function holdOf(objection: Objection, findings: Finding[]): Hold {
  const { action, reason } = objection;
  const about = { action, effect: effectOf(objection), reason, findings };
  return objection.from === 'gate'
    ? {
        by: objection.gate.id,
        kind: 'gate',
        title: titleOf(objection),
        reviewers: objection.gate.reviewers,
        ...about,
      }
    : { by: objection.guard, kind: 'guard', title: GUARD_TITLES[objection.from], reviewers: [], ...about };
}

/** What a Gate is for, and the values that it decided on. */
function groundsOf(objection: Objection): string {
  if (objection.from !== 'gate') return objection.reason;
  const read = signalsOf(objection.gate);
  const signals = Object.entries(objection.signals).filter(([name]) => read.includes(name));
  return joined(
    objection.gate.description.trim() || objection.gate.name,
    signalsText(Object.fromEntries(signals)),
  );
}

export async function holdsOf(objections: Objection[], results: GuardResults, scene: Scene) {
  const locate = locatorOf(scene.change);
  const holds = new Map<string, Hold>();
  for (const objection of objections) {
    const guards = objection.from === 'gate' ? objection.gate.guards.map(referenceId) : [objection.guard];
    const found = (await Promise.all(guards.map((guard) => findingsOf(guard, results, scene)))).flat();
    const hold = holdOf(
      objection,
      (found.length > 0 ? found : [{ message: groundsOf(objection) }]).map(locate),
    );
    holds.set(`${hold.kind} ${hold.by} ${hold.effect}`, hold);
  }
  return [...holds.values()];
}

/** The search for secrets read only the pointers to these files. */
export function unfetchedHolds({ unfetched = [], source }: Subject, results: GuardResults): Hold[] {
  const guard = 'sensitive-data-guard';
  if (unfetched.length === 0 || !results.has(guard)) return [];
  const reason = 'Files that git LFS has not fetched were not searched for secrets.';
  const message =
    'is not fetched, so it was not searched for secrets. Run `git lfs fetch` (with `--all` for earlier commits), or give actions/checkout `lfs: true`.';
  const findings = unfetched.map((path) => ({ path: fromRoot(source.prefix, path), line: 1, message }));
  return [
    holdOf({ from: 'skipped', guard, action: 'human_review_required', reason, findings: '' }, findings),
  ];
}

function failureFinding({ kind, test, assertion, locations: [place] }: Failure, locate: Locate): Finding {
  const name = kind === 'crash' ? 'The test command fails' : oneLine(test, 200);
  const message = [name, oneLine(gistOf(assertion), MESSAGE_LENGTH)].filter(Boolean).join(': ');
  return locate({ path: place?.file, line: place?.line, message });
}

/** Go fails a test along with its subtest, without a message of its own. */
function withoutParents(failures: Failure[] = []): Failure[] {
  const parents = new Set(failures.flatMap(({ test }) => ancestorsOf(test)));
  return failures.filter(({ test, assertion }) => assertion !== '' || !parents.has(test));
}

export function testHolds(tests: Partial<SortedTests> & { doubt?: string }, change: Change): Hold[] {
  const { unsure = [], doubt } = tests;
  const [broken, added] = [withoutParents(tests.broken), withoutParents(tests.added)];
  const locate = locatorOf(change);
  const hold = (effect: Effect, reason: string, findings: Finding[]): Hold => {
    const action = effect === 'fail' ? 'retry' : 'human_review_required';
    return {
      by: 'tests',
      kind: 'tests',
      action,
      effect,
      title: reason.slice(0, -1),
      reason,
      reviewers: [],
      findings,
    };
  };
  const located = (failures: Failure[]) => failures.map((failure) => failureFinding(failure, locate));
  return [
    hold('fail', `The change breaks ${countText(broken.length, 'test')}.`, located(broken)),
    hold('fail', `The change adds ${countText(added.length, 'failing test')}.`, located(added)),
    hold(
      'person',
      'The tests do not show that the change is sound.',
      doubt ? [locatorOf(change, ['test', 'runner settings'])({ message: doubt }), ...located(unsure)] : [],
    ),
  ].filter(({ findings }) => findings.length > 0);
}

export function testNotes(
  failures: Failure[],
  why: 'old' | 'flaky' | 'new',
  locate: Locate,
): GateVerdict['notes'] {
  return failures.map((failure) => ({ ...failureFinding(failure, locate), by: 'tests', why }));
}
