// What a Cog is told of the attempts before its own.
import type { Brief, Tried } from '../prompt/brief';
import { readAttachment } from '../track/runs';
import { attemptsFromStep, isKeptAsStep, lastWordOn } from '../track/standing';
import type { AttemptView, RunView } from '../track/view';
import { feedbackOn } from './feedback';
import type { Run } from './run';

const TRIES_TOLD = 6;
const DIFF_TOLD = 2000;

/** A note that a person gave before there was any attempt. */
function preflightNote({ timeline }: RunView): string | undefined {
  let stage: string | undefined;
  let note: string | undefined;
  for (const item of timeline) {
    if (item.type === 'wait') stage = item.stage;
    if (item.type === 'review' && item.decision === 'revise' && stage === 'preflight') note = item.note;
  }
  return note && `A reviewer asks for a revision: ${note}`;
}

function feedbackFor(state: RunView, task: string | undefined): string | undefined {
  const last = state.attempts.findLast(lastWordOn);
  const word = last && lastWordOn(last);
  if (!word) return preflightNote(state);
  if (last.task !== task) return undefined;
  return word.type === 'rejected'
    ? word.feedback
    : feedbackOn(word, isKeptAsStep(last), word.detail ?? word.reason);
}

function triedIn({ inputs, id }: Run, attempt: AttemptView): Tried[] {
  const { cog, patch } = attempt;
  const word = lastWordOn(attempt);
  if (!patch || !word) return [];
  const diff = (patch.diff && readAttachment(inputs.root, id, patch.diff)) ?? '';
  const result = (word.type === 'iteration' && word.detail?.split('\n', 1)[0]) || word.reason;
  return [{ cog, summary: patch.summary, diff: diff.slice(0, DIFF_TOLD), result }];
}

export async function briefingFor(
  run: Run,
  task: string | undefined,
): Promise<Pick<Brief, 'feedback' | 'tried'>> {
  const feedback = feedbackFor(run.state, task);
  const attempts = attemptsFromStep(run.state, task).filter(
    (attempt) => attempt.patch && lastWordOn(attempt),
  );
  const tried = attempts.slice(-TRIES_TOLD).flatMap((attempt) => triedIn(run, attempt));
  for (const one of tried) one.summary = await run.redact(one.summary);
  return { feedback: feedback && (await run.redact(feedback)), tried };
}
