// Earlier turns whose findings still stand. A finding stays until it is answered, undone or mended.
import { posix } from 'node:path';
import { outcomeOf, type GateVerdict } from '../track/judged';
import type { TestRun } from '../testing/types';
import { unlessMissing, pathsOf } from '../track/paths';
import { readLog } from '../track/log';
import type { Span, Workspace } from '../workspace/types';
import { standingAsides } from './asides';
import { liveCommits, withLostCommits } from './commits';
import { allTurns, isHeld, rootOf, updateTurn, type TurnOf } from './conversation';
import type { Judge } from './judge';
import { stillOpenText } from './messages';
import { judgedSpan, pathsIn, withoutFilesOf } from './spans';
import { withdrawRun } from './withdraw';

const MOST_REMINDERS = 3;

/** The other turns whose change or commits stand, oldest first. Those that are `stored` still have their checkpoints. */
export async function standingBeside(workspace: Workspace, { conversation, turn }: TurnOf) {
  const kept = new Map((await workspace.list()).map((checkpoint) => [checkpoint.id, checkpoint]));
  const standing = allTurns(workspace.root)
    .filter((other) => other.conversation.key !== conversation.key || other.turn.number !== turn.number)
    .filter((other) => other.turn.inHistory || !kept.get(other.turn.point ?? '')?.takenBack);
  const stored = standing.filter(({ turn: { start, from = start, end = '' } }) =>
    [start, from, end].every((id) => kept.has(id)),
  );
  return { standing, stored };
}

function endsOf(top: string, { conversation, turn: { run } }: TurnOf) {
  const log = run ? unlessMissing(() => readLog(pathsOf(rootOf(top, conversation), run).log)) : undefined;
  return log?.events.filter((event) => event.type === 'end') ?? [];
}

/** What its latest judgement came to, unless the record has expired. */
export function verdictOf(top: string, turnOf: TurnOf): GateVerdict | undefined {
  return endsOf(top, turnOf).findLast(({ judged }) => judged)?.judged;
}

/**
 * Without the reviews that are an open turn's matter: of a file that is put back as it was before that turn, and of
 * one that another conversation changed meanwhile. `ownStart` is what declining this turn would go back to.
 */
export async function lessOpenTurns(
  { workspace, open }: Judge,
  prefix: string,
  verdict: GateVerdict,
  { from: ownStart, to: present }: Span,
) {
  const earlier = await withoutFilesOf(workspace, present, open);
  const stillChanged = await pathsIn(workspace, { from: earlier, to: present });
  const touched = await pathsIn(workspace, ...open.map(({ turn }) => judgedSpan(turn)));
  const own = await pathsIn(workspace, { from: ownStart, to: present });
  const isTheirs = (path: string) => touched.has(path) && !(stillChanged.has(path) && own.has(path));
  const holds = verdict.holds.filter(
    ({ kind, effect, findings }) =>
      kind === 'tests' ||
      effect !== 'person' ||
      !findings.every(({ path }) => isTheirs(posix.join(prefix, path))),
  );
  return holds.length === verdict.holds.length
    ? verdict
    : { ...verdict, holds, outcome: outcomeOf(holds, false) };
}

async function mayBeMended(workspace: Workspace, open: TurnOf, present: string, tests?: TestRun) {
  const { conversation, turn } = open;
  const asides = await standingAsides(workspace, turn);
  if (asides.some(({ hasMoved }) => hasMoved)) return true;
  if (!turn.point && asides.some(({ fork, tip }) => fork !== tip)) return false;
  const verdict = verdictOf(workspace.root, open);
  const failing = new Set(tests?.failures.map(({ test }) => test));
  const broken = verdict?.tests?.broken ?? [];
  if (broken.length > 0) return tests !== undefined && !broken.some(({ test }) => failing.has(test));
  const kept = turn.confirmed && (await workspace.has(turn.confirmed));
  const changed = await pathsIn(workspace, {
    from: (kept ? turn.confirmed : turn.end) ?? turn.start,
    to: present,
  });
  const findings = verdict?.holds.flatMap((hold) => hold.findings) ?? [];
  return findings.some(({ path }) => changed.has(posix.join(conversation.prefix, path)));
}

/** Judges anew what is left of each open turn whose findings' files, broken tests or commits have changed since, or `only` of these. */
export async function reconsider(
  judge: Judge,
  present: string,
  { tests, only }: { tests?: TestRun; only?: TurnOf[] },
): Promise<void> {
  const { workspace } = judge;
  const top = workspace.root;
  const due = only ?? (await withLostCommits(workspace, judge.open));
  for (const open of only ?? judge.open) {
    if (!due.includes(open) && !(await mayBeMended(workspace, open, present, tests))) continue;
    const { turn } = open;
    const isUndone = (await workspace.list()).some(({ id, takenBack }) => id === turn.point && takenBack);
    const span = { from: isUndone ? present : await withoutFilesOf(workspace, present, [open]), to: present };
    const { run, verdict } = await judge.gate(open, span, { again: true });
    // The person has been given the earlier run's id.
    const [kept, dropped] = verdict.outcome === turn.state ? [turn.run, run] : [run, turn.run];
    await withdrawRun(top, open, `Run ${kept} stands for this turn.`, dropped);
    const outcome =
      verdict.outcome === 'passed' ? { settled: 'mended' as const } : { state: verdict.outcome };
    const commits = await liveCommits(workspace, turn);
    const asides =
      turn.asides &&
      (await standingAsides(workspace, turn)).map(({ branch, bases, tip }) => ({ branch, bases, tip }));
    await updateTurn(top, open, { ...outcome, commits, asides, run: kept, confirmed: present });
  }
}

export function reminders(top: string, turns: TurnOf[]): string[] {
  const open = turns.filter(({ turn }) => isHeld(turn));
  const lines = open
    .slice(-MOST_REMINDERS)
    .map((each) =>
      stillOpenText(each, verdictOf(top, each)?.holds ?? [], endsOf(top, each).at(-1)?.resumable),
    );
  const more = open.length - lines.length;
  return more > 0 ? [...lines, `\`gatehouse hooks turns\` lists ${more} more.`] : lines;
}
