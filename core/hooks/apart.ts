// What others save during a turn may be half typed, and fail the very tests that would judge the turn.
import { changeBetween } from '../change/change';
import type { Gated } from '../gating/gate';
import type { Failure, TestRun } from '../testing/types';
import { removeRun } from '../track/expire';
import type { Span } from '../workspace/types';
import { rootOf, type TurnOf } from './conversation';
import type { Judge } from './judge';

/** A crash, or a file that does not load, may hide any test. */
function mayFailIn({ failures = [] }: Partial<TestRun> = {}, some: Failure[]): boolean {
  const names = new Set(some.map(({ test }) => test));
  return names.size > 0 && failures.some(({ kind, test }) => kind !== 'test' || names.has(test));
}

const identifiersIn = (text: string) => new Set(text.match(/\w{3,}/g));

/** Whether a failure speaks of a name that each of these spans brings to a file, or gives a new one. */
async function namesAddition({ workspace }: Judge, failures: Failure[], ...spans: Span[]): Promise<boolean> {
  let names = [...identifiersIn(failures.map(({ assertion }) => assertion).join(' '))];
  for (const span of spans) {
    const change = await changeBetween(workspace, span, '');
    const added = new Set<string>();
    for (const { path, before, addedLines } of change.files) {
      const had = identifiersIn(await change.text(before));
      const texts = [before ? '' : path, ...addedLines.map(({ text }) => text)];
      for (const name of identifiersIn(texts.join(' '))) if (!had.has(name)) added.add(name);
    }
    names = names.filter((name) => added.has(name));
  }
  return names.length > 0;
}

/** The span without the edits that others made during the turn, if those break tests that the turn has left failing. */
async function spanApart(judge: Judge, own: TurnOf, span: Span, { tested }: Gated) {
  const { workspace } = judge;
  const { start, watch: { first, others = [] } = {} } = own.turn;
  if (!first || others.length === 0 || !(await workspace.has(first))) return undefined;
  const { id: untouched } = await workspace.compose(start, { from: first, paths: others });
  const from = await workspace.merge({ from: start, to: untouched }, span.from, { lines: true });
  const to = await workspace.merge(span, from.id, { lines: true });
  if (to.conflicts.length > 0) return undefined;
  const { tests } = await judge.tryOut(own, { from: from.id, to: span.from }, { tests: true });
  const theirs = tests ? [...tests.broken, ...tests.added] : [];
  return mayFailIn(tested.after, theirs) ? { from: from.id, to: to.id } : undefined;
}

async function isTruer(judge: Judge, alone: Gated, beside: Gated, ...additions: Span[]): Promise<boolean> {
  const { outcome, holds } = beside.verdict;
  // A Gate may have seen what only the others' edits show, such as an answer that is fitted to their new test.
  if (alone.verdict.outcome === 'passed') return holds.every(({ kind }) => kind === 'tests');
  const broken = alone.verdict.tests?.broken ?? [];
  if (broken.length === 0) return true;
  // The turn builds on the others' edits if its tests fail only without those, or miss what those add. A shared
  // name is only a hint, so it may spare the turn a sending back, but not pass it.
  if (!mayFailIn(beside.tested.after, broken)) return false;
  return outcome === 'passed' || !(await namesAddition(judge, broken, ...additions));
}

/** A second judgement, of the turn by itself, where the one `beside` others' edits says too little. */
export async function judgedApart(judge: Judge, own: TurnOf, span: Span, beside: Gated) {
  const { outcome, tests, holds } = beside.verdict;
  const isClouded = !!tests?.old.length || holds.some(({ kind }) => kind === 'tests');
  if (!isClouded || outcome === 'failed' || outcome === 'stopped') return undefined;
  const apart = await spanApart(judge, own, span, beside);
  const alone = apart && (await judge.gate(own, apart, {}));
  if (!alone || (await isTruer(judge, alone, beside, apart, { from: apart.from, to: span.from })))
    return alone;
  // Its record would be the latest, and pass for the turn's verdict.
  removeRun(rootOf(judge.workspace.root, own.conversation), alone.run);
  return undefined;
}
