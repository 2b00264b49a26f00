import type { LoopState } from '../spec/words';

/** The reason of a judgement on an attempt whose Cog gave up. */
export const BLOCKED = 'blocked';

/** What one attempt came to. Transport faults are not attempts, and never appear here. */
export type Observation =
  | { kind: 'no_output' }
  /** `left`: how many failures of the starting code remain, which were no part of the job. */
  | { kind: 'passed'; patch: string; left?: number }
  /** `unrepeated`: the tests passed once and then failed with this fingerprint. `vanished`: some no longer run. */
  | { kind: 'failed'; patch: string; failure: string; unrepeated?: boolean; vanished?: boolean };

export interface Judgement {
  state: LoopState;
  /** `rerun`: run the tests again on the same patch. `give_up`: the tests are too flaky to judge by. */
  next: 'continue' | 'rerun' | 'escalate' | 'give_up' | 'finish';
  /** A few words for people, such as "same patch, same failure". */
  reason: string;
  /** How many attempts in a row have ended in this same failure, this one not counted. */
  repeats: number;
}
