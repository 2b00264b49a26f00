// What a Cog is told of the attempts before its own.
import type { Brief, Tried } from '../prompt/brief';
import { BLOCKED, type Judgement } from '../track/loop-states';
import { readAttachment } from '../track/runs';
import { attemptsFromStep, isKeptAsStep, lastWordOn } from '../track/standing';
import type { AttemptView, RunView } from '../track/view';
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

function feedbackOn({ state, reason }: Judgement, kept: boolean, detail: string): string {
  if (kept) return 'Your last change helped and was kept. Fix what still fails.';
  if (reason === BLOCKED) return `The Cog before you gave up. ${detail}`;
  if (state === 'no_output') return `Nothing of your last reply could be used: ${detail}`;
  const lead =
    state === 'progress' || state === 'flaky'
      ? 'Your last change did not work, and was undone.'
      : 'Your last change made no difference, and was undone. Try another approach.';
  return `${lead} With it:\n${detail}`;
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
