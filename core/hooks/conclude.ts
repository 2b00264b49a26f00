// The end of a turn that changed something, or that follows one which is still open.
import { messageOf } from '../faults';
import { isJudgedFile } from '../gating/subject';
import { stacked } from '../text';
import type { GateVerdict } from '../track/judged';
import { newRunId } from '../track/recorder';
import type { FileChange, Span, Workspace } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import type { Reply } from '../agents/agent';
import { digestOf } from '../digest';
import {
  SILENCE_MS,
  allTurns,
  isHeld,
  isUnfinished,
  readConversation,
  updateTurn,
  type TurnOf,
} from './conversation';
import { judgedApart } from './apart';
import { asJudged } from './asides';
import { supersededAt, withLostCommits } from './commits';
import { decide } from './decide';
import { discardedBy } from './discarded';
import { Judge } from './judge';
import { apartText, asidesText, droppedText, sentBackText, toAgent, verdictLines } from './messages';
import { lessOpenTurns, reconsider, reminders, standingBeside, verdictOf } from './open-turns';
import { altersHooks, isHookSettings } from '../agents/tampering';
import { isSameState } from '../gating/tested';
import { INTERRUPTED, notChecked } from './turn';
import { withChange } from './spans';
import { endAt } from './undo-point';
import { withdrawRun } from './withdraw';

const NO_VERDICT = 'The hook was ended before it had a verdict.';
const OUT_OF_TIME = 'The checks took longer than the agent waits.';

const told = (...lines: string[]): Reply => ({ toPerson: lines.join('\n') || undefined });

function isShared(top: string, { conversation, turn }: TurnOf): boolean {
  const isRecent = (time: string) => Date.now() - Date.parse(time) < SILENCE_MS;
  return allTurns(top).some(
    ({ conversation: { key }, turn: other }) =>
      key !== conversation.key &&
      (isUnfinished(other) ? isRecent(other.began) : (other.ended ?? '') > turn.began),
  );
}

/** What the turn did to hook settings that git ignores. The Gates see all others. */
async function ignoredHookEdits(workspace: Workspace, changes: FileChange[]): Promise<string[]> {
  const text = async (version: FileChange['before']) =>
    version ? (await workspace.content(version)).toString() : '';
  const notes = [];
  for (const { path, before, after } of changes.filter((file) => file.ignored && isHookSettings(file.path))) {
    if (altersHooks(await text(before), await text(after)))
      notes.push(`Gatehouse: this turn changed the hook settings in ${path}. Later turns may go unchecked.`);
  }
  return notes;
}

class Ending {
  private readonly top: string;

  /** `unchecked` are earlier turns that are judged together with this one. */
  constructor(
    private readonly judge: Judge,
    private readonly own: TurnOf,
    private readonly unchecked: TurnOf[],
  ) {
    this.top = judge.workspace.root;
  }

  private async spanTo(to: string): Promise<Span> {
    let from = this.own.turn.start;
    for (const { turn } of this.unchecked.toReversed())
      from = await withChange(this.judge.workspace, from, { from: turn.end ?? turn.start, to: turn.start });
    return { from, to };
  }

  /** `known` is the verdict on this very state. */
  private async examine(span: Span, run: string, known?: GateVerdict) {
    const { judge, own } = this;
    if (known) return { verdict: known, rules: await judge.rulesFor(own, span) };
    const beside = await judge.gate(own, span, { run });
    const alone = await judgedApart(judge, own, span, beside);
    if (alone) {
      await withdrawRun(this.top, own, `The turn was judged by itself, in run ${alone.run}.`);
      const marks = await endAt(judge.workspace, own, span.to, { run: alone.run });
      await updateTurn(this.top, own, { ...marks, run: alone.run, isApart: true });
    } else if (own.turn.isApart) {
      await updateTurn(this.top, own, { isApart: undefined });
    }
    const { verdict, rules, tested, span: judged } = alone ?? beside;
    const files = (await judge.workspace.changes(judged.from, judged.to)).filter(isJudgedFile);
    const patch = digestOf(files.map(({ path, after }) => [path, after?.hash]));
    return { verdict, rules, tests: tested.after, prints: { patch, failure: tested.after?.fingerprint } };
  }

  async judged(end: string, run: string, known?: GateVerdict): Promise<Reply> {
    const { judge, own, top } = this;
    const { key, prefix } = own.conversation;
    const span = await this.spanTo(end);
    const { rules, tests, prints, ...found } = await this.examine(span, run, known);
    const ownStart = this.unchecked.length > 0 ? span.from : (own.turn.point ?? end);
    const verdict = await lessOpenTurns(judge, prefix, found.verdict, { from: ownStart, to: end });
    if (verdict.outcome !== found.verdict.outcome)
      await withdrawRun(top, own, 'What it asks about belongs to another turn.');
    const { sendings, number } = own.turn;
    const decision = decide({ verdict, prints }, sendings, rules.settings.limits);
    const judged = { from: span.from, why: undefined, settled: undefined };
    // Where a hook is not awaited, the person may have gone on meanwhile.
    if (decision.next === 'send_back' && readConversation(top, key)?.turns.at(-1)?.number === number) {
      const { holds, sending } = decision;
      await updateTurn(top, own, { ...judged, state: 'sent_back', sendings: [...sendings, sending] });
      const company = { isShared: isShared(top, own), contested: own.turn.watch?.contested ?? [] };
      return {
        toAgent: stacked(toAgent(holds, company), asidesText(own.turn), apartText(own.turn)),
        toPerson: sentBackText(holds),
      };
    }

    const why = decision.next === 'end' ? decision.why : undefined;
    await updateTurn(top, own, { ...judged, state: verdict.outcome, why });
    for (const earlier of this.unchecked) {
      await withdrawRun(top, earlier, `The turn was judged again, in run ${own.turn.run}.`);
      await updateTurn(top, earlier, { settled: 'checked_later', run: own.turn.run });
    }
    // What cannot be judged again stays open, and this turn's verdict stands.
    await reconsider(judge, end, { tests }).catch(() => undefined);
    const losing = await discardedBy(judge.workspace, own, { from: ownStart, to: end });
    return told(...verdictLines(own.turn, verdict), ...(losing.length > 0 ? [droppedText(losing)] : []));
  }

  /** Its change is judged with the next turn's. One that could not be judged twice is given up, lest it block all later ones. */
  async failed(why: string): Promise<Reply> {
    await updateTurn(this.top, this.own, { state: 'unchecked', why });
    for (const earlier of this.unchecked.filter(({ turn }) => turn.why !== INTERRUPTED))
      await updateTurn(this.top, earlier, { settled: 'dismissed' });
    return notChecked(why);
  }
}

/** `changed` is a checkpoint of the tree, unless it is as the turn found it. `hasMoved`: HEAD or its branches moved since the last end. */
export async function conclude(
  top: string,
  own: TurnOf,
  { changed, hasMoved }: { changed?: string; hasMoved: boolean },
  signal: AbortSignal,
): Promise<Reply> {
  const workspace = await openWorkspace(top);
  const { conversation, turn } = own;
  const { standing, stored } = await standingBeside(workspace, own);
  const open = stored.filter((other) => isHeld(other.turn));
  const unchecked = stored.filter(
    (other) =>
      other.conversation.prefix === conversation.prefix &&
      other.turn.state === 'unchecked' &&
      !other.turn.settled,
  );
  const end = changed ?? turn.start;
  const asides = [...unchecked, own].flatMap((each) => each.turn.asides ?? []);
  if (asides.length > 0) turn.asides = [...new Map(asides.map((aside) => [aside.branch, aside])).values()];
  const span = await asJudged(workspace, turn, { from: turn.start, to: end });
  const changes = await workspace.changes(span.from, span.to);
  const warnings = await ignoredHookEdits(workspace, changes);
  // A new folder may ignore itself, as the caches of pytest and ruff do.
  const added = changes.filter(({ before, ignored }) => !before && !ignored).map(({ path }) => path);
  const caches = await workspace.ignored(span.to, added);
  const commits = [...unchecked, own].flatMap((each) => each.turn.commits ?? []);
  if (commits.length > 0) turn.commits = [...new Set(commits)];
  const isDue =
    changes.some((file) => isJudgedFile(file) && !caches.has(file.path)) ||
    unchecked.some(
      (other) => other.conversation.key === conversation.key && other.turn.why === INTERRUPTED,
    ) ||
    (await supersededAt(workspace, span.to, turn)) !== undefined;
  const isJudged = turn.state !== 'unchecked' && turn.state !== 'working';
  const known =
    isJudged && !hasMoved && (await isSameState(workspace, turn.end ?? turn.start, end))
      ? verdictOf(top, own)
      : undefined;
  // The turn has its final verdict, and the hook has fired again with nothing new.
  if (known && !isUnfinished(turn)) return {};

  const run = known && turn.run ? turn.run : newRunId();
  if (!known) await withdrawRun(top, own, 'The agent went on, and changed it.');
  const marks = await endAt(workspace, own, isDue ? end : changed, { run: isDue ? run : undefined });
  await updateTurn(top, own, {
    ...marks,
    commits: turn.commits,
    asides: turn.asides,
    ...(isDue ? { state: 'unchecked', why: NO_VERDICT, run } : { state: 'unchanged', run: undefined }),
  });
  if (!isDue) {
    const only = turn.aborted ? open : await withLostCommits(workspace, open);
    await reconsider(new Judge(workspace, open, signal), end, { only }).catch(() => undefined);
    return told(...warnings, ...reminders(top, standing));
  }

  const ending = new Ending(new Judge(workspace, open, signal), own, unchecked);
  const reply = await ending
    .judged(end, run, known)
    .catch((error: unknown) => ending.failed(signal.aborted ? OUT_OF_TIME : messageOf(error)));
  return {
    ...reply,
    ...told(reply.toPerson ?? '', ...warnings, ...(reply.toAgent ? [] : reminders(top, standing))),
  };
}
