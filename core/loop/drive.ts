import { messageOf } from '../faults';
import type { End } from '../track/events';
import { Conflict } from '../workspace/conflict';
import { attempt } from './phases/attempt';
import { baseline } from './phases/baseline';
import { close, wait } from './phases/close';
import { handOver } from './phases/hand-over';
import { plan } from './phases/plan';
import { stage } from './phases/stage';
import { retest, trial } from './phases/trial';
import type { Run } from './run';
import { ending, Halt, holdAgain, type Ending, type Step } from './steps';

function take(run: Run, step: Exclude<Step, Ending>): Promise<Step> {
  switch (step.to) {
    case 'stage':
      return stage(run, step);
    case 'baseline':
      return baseline(run);
    case 'plan':
      return plan(run);
    case 'attempt':
      return attempt(run);
    case 'trial':
      return trial(run);
    case 'retest':
      return retest(run, step.next);
    case 'hand_over':
      return handOver(run);
    case 'wait':
      return wait(run, step.request);
  }
}

function endingAfter(run: Run, error: unknown): Ending {
  const cause = run.signal.aborted ? (run.signal.reason as unknown) : error;
  if (cause instanceof Halt) return cause.ending;
  if (run.host.signal.aborted) return ending('cancelled', 'The run was stopped.');
  return ending('unresolved', messageOf(error), 'environment');
}

/** With `test_in_place`, the user's newer work can be in the way of the tests. */
function heldOnConflict(error: unknown): Step {
  if (!(error instanceof Conflict)) throw error;
  return holdAgain(`The change cannot be put in the project for its tests. ${error.message}`);
}

/** Takes step after step, until the run ends or waits. Whatever happens on the way, the run is closed. */
export async function drive(run: Run, first: () => Promise<Step> | Step): Promise<End> {
  let step: Step;
  try {
    step = await first();
    while (step.to !== 'end') {
      run.signal.throwIfAborted();
      step = await take(run, step).catch(heldOnConflict);
    }
  } catch (error) {
    step = endingAfter(run, error);
  }
  return close(run, step);
}
