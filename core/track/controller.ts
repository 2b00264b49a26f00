import type { Judgement, Observation } from './loop-states';

export interface History {
  /** The fingerprint of the failure in the state that this Cog started from. */
  startingFailure: string;
  /** This Cog's, oldest first, the newest included. A rerun is one more observation with the same patch. */
  observations: Observation[];
}

type Failed = Extract<Observation, { kind: 'failed' }>;

/** What the controller remembers between observations. */
interface Memory {
  /** The last result that the tests gave. The starting state has no patch. */
  previous: { patch?: string; failure: string };
  /** Every patch and failure that this Cog has produced together. */
  produced: Set<string>;
  /** How many in a row, ending with the latest. */
  repeats: number;
  flakes: number;
  silences: number;
}

const FLAKES_TO_GIVE_UP = 2;
const SILENCES_TO_ESCALATE = 2;

/** Judges the newest observation in the light of those before it. */
export function judgeAttempt(history: History, limits: { thrashing: number }): Judgement {
  const memory: Memory = {
    previous: { failure: history.startingFailure },
    produced: new Set(),
    repeats: 0,
    flakes: 0,
    silences: 0,
  };
  let judgement: Judgement | undefined;
  for (const observation of history.observations) judgement = observe(observation, memory, limits.thrashing);
  if (!judgement) throw new RangeError('There is no attempt to judge.');
  return judgement;
}

function observe(observation: Observation, memory: Memory, thrashingLimit: number): Judgement {
  memory.silences = observation.kind === 'no_output' ? memory.silences + 1 : 0;
  switch (observation.kind) {
    case 'no_output':
      return memory.silences < SILENCES_TO_ESCALATE
        ? { state: 'no_output', next: 'continue', reason: 'no usable change', repeats: 0 }
        : { state: 'no_output', next: 'escalate', reason: 'no usable change, again', repeats: 0 };
    case 'passed':
      Object.assign(memory, { previous: { patch: observation.patch, failure: '' }, repeats: 0, flakes: 0 });
      return { state: 'resolved', next: 'finish', reason: passText(observation), repeats: 0 };
    case 'failed': {
      const judgement = judgeFailure(observation, memory, thrashingLimit);
      return observation.vanished ? { ...judgement, reason: 'tests vanished' } : judgement;
    }
  }
}

function passText({ left }: { left?: number }): string {
  return left ? `no test broke; ${left} still failing, as before` : 'the tests pass';
}

function judgeFailure({ patch, failure, unrepeated }: Failed, memory: Memory, limit: number): Judgement {
  const samePatch = patch === memory.previous.patch;
  const sameFailure = failure === memory.previous.failure;
  const pair = JSON.stringify([patch, failure]);
  const producedBefore = memory.produced.has(pair);
  const isRerun = samePatch && memory.flakes > 0;
  const isFlaky = unrepeated === true || (samePatch && !sameFailure);

  memory.previous = { patch, failure };
  memory.produced.add(pair);
  memory.flakes = isFlaky ? memory.flakes + 1 : 0;
  if (isFlaky || !sameFailure) memory.repeats = 0;
  else if (!isRerun) memory.repeats += 1;
  const { repeats } = memory;

  if (isFlaky) {
    const reason = unrepeated ? 'the tests passed, then failed' : 'same patch, different failure';
    return { state: 'flaky', next: memory.flakes < FLAKES_TO_GIVE_UP ? 'rerun' : 'give_up', reason, repeats };
  }
  // The controller asked for the rerun, so the repeated patch does not count as the Cog stalling.
  if (isRerun)
    return { state: 'progress', next: 'continue', reason: 'the rerun confirmed the failure', repeats };
  if (producedBefore) {
    const reason = samePatch ? 'same patch, same failure' : 'back to an earlier patch and its failure';
    return { state: 'stalled', next: 'escalate', reason, repeats };
  }
  if (sameFailure) {
    const next = repeats < limit ? 'continue' : 'escalate';
    return { state: 'thrashing', next, reason: 'different patch, same failure', repeats };
  }
  return { state: 'progress', next: 'continue', reason: 'a different failure', repeats };
}
