export const STAGES = ['preflight', 'in_flight', 'post_run', 'continuous'] as const;
export type Stage = (typeof STAGES)[number];

/** From the mildest to the most severe; the two reviews are equally severe. */
export const ACTIONS = [
  'proceed',
  'additional_validation',
  'pause',
  'human_review_required',
  'expert_review_required',
  'human_approval_required',
  'retry',
  'stop',
  'stop_and_escalate',
] as const;
export type Action = (typeof ACTIONS)[number];

export const LOOP_STATES = ['progress', 'thrashing', 'flaky', 'stalled', 'no_output', 'resolved'] as const;
export type LoopState = (typeof LOOP_STATES)[number];

export type SignalValue = boolean | number | string;
export type Signals = Record<string, SignalValue>;

/** True, false or undecided. */
export type Truth = boolean | null;

export const isStop = (action: Action) => action === 'stop' || action === 'stop_and_escalate';
