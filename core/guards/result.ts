import type { Signals } from '../spec/words';

export type GuardResult =
  /** `findings` is what a Cog or a person needs to act on the result. */
  { status: 'passed' | 'failed'; signals: Signals; findings: string } | { status: 'skipped'; reason: string };
