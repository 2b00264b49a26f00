// Turns objections and failing tests into holds, each of whose findings has a file and a line.
import type { Change } from '../change/change';
import type { GuardResults, Objection } from '../gates/verdict';
import type { GuardFinding } from '../guards/result';
import { countText, oneLine, signalsText } from '../report/words';
import { signalsOf } from '../spec/catalogue';
import { referenceId } from '../spec/reference';
import type { Failure } from '../testing/types';
import type { Effect, Finding, Hold } from './verdict';

const MESSAGE_LENGTH = 500;
/** `file:line: message`, `file:line:column message` and `file(line,column): message`, as linters print them. */
const DIAGNOSTIC = /^\s*(?:\.\/)?([^\s:(][^:(]*)(?::(\d+)(?::\d+)?|\((\d+),\d+\)):?\s*(.*)$/;

/** Gives a finding a place. One without a file goes to the file that changed most. */
export type Locate = (finding: Partial<GuardFinding> & { message: string }) => Finding;

export function locatorOf({ files }: Pick<Change, 'files'>): Locate {
  const firstLines = new Map(files.map(({ path, addedLines }) => [path, addedLines[0]?.line]));
  const [largest] = files.toSorted((a, b) => b.added + b.removed - a.added - a.removed);
  return ({ path = largest?.path ?? '.', line, message }) => ({
    path,
    line: line || (firstLines.get(path) ?? 1),
    message,
  });
}

/** The lines of a Guard's output that name a file of the project, or else all of it as one finding. */
export async function findingsInText(text: string, { after }: Change): Promise<Parameters<Locate>[0][]> {
  const found = [];
  for (const line of text.split('\n')) {
    const [, path, colon, bracket, message] = DIAGNOSTIC.exec(line.slice(0, 2 * MESSAGE_LENGTH)) ?? [];
    if (path && (await after.version(path)))
      found.push({ path, line: Number(colon ?? bracket), message: message || line.trim() });
  }
  return found.length > 0 || !text.trim() ? found : [{ message: text.trim() }];
}

async function findingsOf(guard: string, results: GuardResults, change: Change) {
  const result = results.get(guard);
  if (!result || result.status === 'passed') return [];
  if (result.status === 'skipped') return [{ message: `${guard} was skipped: ${result.reason}` }];
  return result.located ?? findingsInText(result.findings, change);
}

export function effectOf({ from, action }: Objection): Effect {
  if (action === 'stop' || action === 'stop_and_escalate') return 'stop';
  return from === 'failed' ? 'fail' : 'person';
}

export function holdOf(objection: Objection, findings: Finding[]): Hold {
  const { action, reason } = objection;
  const about = { action, effect: effectOf(objection), reason, findings };
  return objection.from === 'gate'
    ? { by: objection.gate.id, kind: 'gate', reviewers: objection.gate.reviewers, ...about }
    : { by: objection.guard, kind: 'guard', reviewers: [], ...about };
}

/** The values that a Gate decided on. */
function groundsOf(objection: Objection): string {
  if (objection.from !== 'gate') return objection.reason;
  const read = signalsOf(objection.gate);
  const signals = Object.entries(objection.signals).filter(([name]) => read.includes(name));
  return signalsText(Object.fromEntries(signals)) || objection.reason;
}

export async function holdsOf(objections: Objection[], results: GuardResults, change: Change) {
  const locate = locatorOf(change);
  const holds = new Map<string, Hold>();
  for (const objection of objections) {
    const guards = objection.from === 'gate' ? objection.gate.guards.map(referenceId) : [objection.guard];
    const found = (await Promise.all(guards.map((guard) => findingsOf(guard, results, change)))).flat();
    const hold = holdOf(
      objection,
      (found.length > 0 ? found : [{ message: groundsOf(objection) }]).map(locate),
    );
    holds.set(`${hold.kind} ${hold.by} ${hold.effect}`, hold);
  }
  return [...holds.values()];
}

export function failureFinding({ test, assertion, locations: [place] }: Failure, locate: Locate): Finding {
  const message = [oneLine(test, 200), oneLine(assertion, MESSAGE_LENGTH)].filter(Boolean).join(': ');
  return locate({ path: place?.file, line: place?.line, message });
}

export function testHolds(
  { broken, added, doubt }: { broken: Failure[]; added: Failure[]; doubt?: string },
  locate: Locate,
): Hold[] {
  const hold = (effect: Effect, reason: string, findings: Finding[]): Hold => {
    const action = effect === 'fail' ? 'retry' : 'human_review_required';
    return { by: 'tests', kind: 'tests', action, effect, reason, reviewers: [], findings };
  };
  const located = (failures: Failure[]) => failures.map((failure) => failureFinding(failure, locate));
  return [
    hold('fail', `The change breaks ${countText(broken.length, 'test')}.`, located(broken)),
    hold('fail', `The change adds ${countText(added.length, 'failing test')}.`, located(added)),
    hold(
      'person',
      'The tests do not show that the change is sound.',
      doubt ? [locate({ message: doubt })] : [],
    ),
  ].filter(({ findings }) => findings.length > 0);
}
