import { missingKey } from '../cogs/keys';
import { Fault } from '../faults';
import { answerOf, signalsFor } from '../guards/human';
import type { Signals } from '../spec/words';
import { PERSON, type Decision, decisionsFor, type Wait } from '../track/events';
import { escalatedTo, lastWordOn } from '../track/standing';
import type { RunView } from '../track/view';
import { limitOnAttempt } from './limits';
import type { RunParts } from './run';

export interface Review {
  decision: Decision;
  note?: string;
  /** In which role the person answers; by default the first that the Gate names. */
  role?: string;
  /** What the person reports for the `human` Guards that asked. */
  signals?: Signals;
  /** The time of the `wait` event that the person was shown. If the run has asked anew since, the answer is refused. */
  askedAt?: string;
}

function mistakeIn(
  { decision, note, askedAt }: Review,
  wait: Wait | undefined,
  id: string,
): string | undefined {
  const resume = `\`gatehouse resume ${id}\``;
  if (askedAt !== undefined && askedAt !== wait?.at)
    return `Run ${id} was answered elsewhere meanwhile. \`gatehouse report ${id}\` shows where it stands.`;
  if (decision === 'stop') return undefined;
  if (!wait)
    return `Run ${id} is not waiting for an answer. ${resume} goes on with it, and \`stop\` ends it.`;
  if (decision === 'revise' && !note?.trim())
    return 'A revision needs a note that tells the Cog what to change.';
  const possible = decisionsFor(wait);
  if (possible.includes(decision)) return undefined;
  if (wait.editing) return `The change is in your project for you to edit. ${resume} judges it.`;
  const why = decision === 'edit' ? 'holds no change to edit' : 'waits for a revision, not an approval';
  return `Run ${id} ${why}. Answer with ${possible.join(', ')}.`;
}

/** A revision that a limit forbids would only end the run, and throw its held change away. */
function limitOnRevision(state: RunView, { inputs }: RunParts): string | undefined {
  const attempt = state.attempts.at(-1);
  const sentBack = attempt && !lastWordOn(attempt) && attempt.cog !== PERSON ? 1 : 0;
  const limit = limitOnAttempt(state, inputs, sentBack);
  return limit && `${limit.reason} No revision can be made, so the run still waits for another answer.`;
}

/** Throws a Fault, before anything is changed or recorded, when the review is no answer to what the run asks. */
export function checkReview(review: Review, state: RunView, parts: RunParts): void {
  const { id, inputs } = parts;
  const mistake =
    mistakeIn(review, state.end && state.wait, id) ??
    (review.decision === 'revise' && limitOnRevision(state, parts));
  if (mistake) throw new Fault(mistake);
  const asking = inputs.active.guards.filter((guard) => state.wait?.guards.includes(guard.id));
  const declared = asking.flatMap(({ signals }) => signals.map(({ name }) => name));
  const stray = Object.keys(review.signals ?? {}).find((name) => !declared.includes(name));
  if (stray)
    throw new Fault(
      `No Guard that asks here declares \`${stray}\`. They declare: ${declared.join(', ') || 'nothing'}.`,
    );
  for (const guard of asking) answerOf(guard, { approved: true, signals: signalsFor(guard, review.signals) });
}

function leadsToCog(review: Review | undefined, wait: Wait | undefined): boolean {
  if (review?.decision === 'revise') return true;
  if (review && review.decision !== 'approve') return false;
  return !wait || wait.stage === 'plan' || (wait.stage === 'preflight' && review !== undefined);
}

/** A run may be taken up in a shell that lacks its keys. With no Cog able to work, that would end it. */
export async function checkCogs(
  review: Review | undefined,
  state: RunView,
  { id, inputs, host }: RunParts,
): Promise<void> {
  if (!leadsToCog(review, state.end && state.wait)) return;
  const reached = inputs.settings.cogs.findIndex(
    (cog) => cog.id === escalatedTo(state, state.attempts.at(-1)?.task),
  );
  const problems = await Promise.all(
    inputs.settings.cogs
      .slice(Math.max(reached, 0))
      .filter((cog) => !inputs.race || cog.id === inputs.race.cog)
      .map(async (cog) =>
        cog.api === 'vscode' && !host.editorModel
          ? `Cog \`${cog.id}\` is a model of the editor. Answer there.`
          : missingKey(cog, host),
      ),
  );
  if (problems.every(Boolean)) throw new Fault(`${problems.join(' ')} Run ${id} stays as it is.`);
}
