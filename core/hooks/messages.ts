// What the agent and the person are told at the end of a turn.
import { countText, listText, oneLine, stacked } from '../text';
import type { GateVerdict, Hold } from '../track/judged';
import type { Failure } from '../testing/types';
import type { Turn, TurnOf } from './conversation';
import { SENT_BACK } from './turn';

const MOST = { holds: 4, forAgent: 5, forPerson: 3 };

function holdLines({ title, by, kind, findings }: Hold, most: number, length: number): string[] {
  const lines = findings
    .slice(0, most)
    .map(({ path, line, message }) => `- ${path}:${line} ${oneLine(message, length)}`);
  const heading = kind === 'tests' ? `${title}:` : `${title} (${by}):`;
  return [heading, ...lines, ...(findings.length > most ? [`- and ${findings.length - most} more`] : [])];
}

/** The holds, in a line. */
function gistOf(holds: Hold[]): string {
  const gists = holds.map(
    ({ title, findings }) => `${title} (${listText([...new Set(findings.map(({ path }) => path))])}).`,
  );
  return gists.slice(0, MOST.holds).join(' ');
}

function orderFor({ effect, kind }: Hold): string {
  if (effect === 'stop')
    return "Take this out of your change. Keep the person's own files and edits as they are on the disk.";
  if (effect === 'person')
    return 'Take this back, unless the person asked for it. Then leave it, and say so.';
  return kind === 'tests'
    ? 'Mend the code, and do not skip, delete or weaken a test. If the person asked for this behaviour, say so.'
    : 'Mend this.';
}

export function toAgent(
  holds: Hold[],
  { isShared, contested }: { isShared: boolean; contested: string[] },
): string {
  const parts = holds
    .slice(0, MOST.holds)
    .flatMap((hold) => [...holdLines(hold, MOST.forAgent, 400), orderFor(hold)]);
  const shared =
    'Another conversation works in this project too. Leave alone what your own edits did not cause.';
  const meanwhile = `The person may have edited ${listText(contested)} meanwhile. Leave alone what you did not write.`;
  return stacked(SENT_BACK, ...parts, isShared && shared, contested.length > 0 && meanwhile);
}

export function strayText(holds: Hold[], paths: string[]): string {
  return stacked(
    `Gatehouse: look at the changes to ${listText(paths)}, which you or a process that an agent left running made. No undo takes them back.`,
    ...holds.slice(0, MOST.holds).flatMap((hold) => holdLines(hold, MOST.forPerson, 200)),
  );
}

export function asidesText({ asides = [] }: Turn): string {
  const branches = listText(asides.map(({ branch }) => branch));
  return (
    branches && `The turn left commits on ${branches}. They count as its work, but no undo takes them back.`
  );
}

export function apartText({ isApart, watch }: Turn): string {
  const edited = listText(watch?.others ?? []);
  return isApart
    ? `The turn was tested without the edits made meanwhile to ${edited}, which fail tests.`
    : '';
}

export function droppedText(paths: string[]): string {
  return `This turn took out all the uncommitted work in ${listText(paths, 8)}. \`gatehouse undo\` brings it back.`;
}

/** For a turn that has been undone. */
export function commitsText(commits: string[]): string {
  const named = listText(commits.map((commit) => commit.slice(0, 10)));
  return (
    named && `Its commits stay in the history: ${named}. Commit this undo, or drop them before you push.`
  );
}

export function sentBackText(holds: Hold[]): string {
  return `Gatehouse sent the turn back. ${gistOf(holds)}`;
}

function testNotes({ watch }: Turn, { tests }: GateVerdict): string[] {
  const note = (failures: Failure[] = [], one: string, many: string) => {
    const names = failures.map(({ test }) => oneLine(test, 80));
    return names.length > 0 ? [`${countText(names.length, one, many)}: ${listText(names)}.`] : [];
  };
  return [
    ...note(tests?.added, 'new test fails', 'new tests fail'),
    ...(watch?.others.length
      ? note(tests?.old, 'test fails without this turn too', 'tests fail without this turn too')
      : note(tests?.old, 'test was already failing', 'tests were already failing')),
    ...note(tests?.flaky, 'test is flaky', 'tests are flaky'),
  ];
}

function answerText({ state, run, inHistory }: Turn, isAsking = true): string {
  if (inHistory)
    return `It stays open until the history is rewritten, or you answer \`gatehouse review ${run} stop\`.`;
  return state === 'waiting' && isAsking
    ? `Answer with \`gatehouse review ${run} approve\`, or \`decline\` to take the turn back.`
    : `Have it mended, or take the turn back with \`gatehouse review ${run} decline\` (\`stop\` keeps it).`;
}

const HEADINGS: Record<GateVerdict['outcome'], string> = {
  passed: 'this turn passes the Gates.',
  waiting: 'this turn needs your review.',
  failed: 'this turn fails, and its changes are still in place.',
  stopped: 'a Gate stops this turn, and its changes are still in place.',
};

export function verdictLines(turn: Turn, verdict: GateVerdict): string[] {
  const { outcome, holds, tests, unchecked } = verdict;
  const notes = [
    ...testNotes(turn, verdict),
    ...unchecked.map((text) => oneLine(text)),
    apartText(turn),
  ].filter(Boolean);
  const hasTests =
    tests?.counts?.passed !== 0 && tests !== undefined && testNotes(turn, verdict).length === 0;
  const heading =
    outcome === 'passed' && hasTests ? 'this turn passes the tests and the Gates.' : HEADINGS[outcome];
  if (outcome === 'passed') return [`Gatehouse: ${heading}`, ...notes];
  return [
    [`Gatehouse: ${heading}`, turn.why].filter(Boolean).join(' '),
    ...holds.slice(0, MOST.holds).flatMap((hold) => holdLines(hold, MOST.forPerson, 200)),
    ...notes,
    ...(turn.asides?.length ? [asidesText(turn)] : []),
    answerText(turn),
  ];
}

export function inHistoryText(turn: Turn, holds: Hold[]): string {
  const findings = holds.flatMap((hold) => holdLines(hold, MOST.forPerson, 200).slice(1));
  return stacked("The turn's commits are still in the history.", ...findings, answerText(turn));
}

/** A turn that was undone and redone is open again, but its run takes no approval any more. */
export function stillOpenText({ conversation, turn }: TurnOf, holds: Hold[], isAsking?: boolean): string {
  return `Still open from ${conversation.agent}'s turn ${turn.number}: ${gistOf(holds)} ${answerText(turn, isAsking)}`;
}
