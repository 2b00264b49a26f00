import type { Change } from '../change/change';
import type { CallContext, Cog, CogHost } from '../cogs/types';
import type { Settings } from '../spec/settings';
import type { Stage, LoopState } from '../spec/words';
import type { TestRun } from '../testing/types';

/** A folder that holds the change, for commands to run in. */
export interface Place {
  root: string;
  /** The environment for commands, without any Cog's key. */
  env: NodeJS.ProcessEnv;
  /** A command as it is to be run there: one that names the project's folder names this one instead. */
  command(text: string): string;
}

export interface PastRun {
  run: string;
  status: string;
  cause?: string;
  attempts: number;
}

/** What a Guard is given to check. */
export interface GuardContext {
  /** The project's own folder. It need not hold the change, so Guards read files from `change`. */
  root: string;
  run: string;
  stage: Stage;
  goal?: string;
  /** With the test command filled in, if one was detected. */
  settings: Settings;
  signal: AbortSignal;
  host: CogHost;
  /** Absent at `preflight`. */
  change?: Change;
  /** What its author said of the change, and how sure they were. */
  claims?: { summary: string; confidence?: number };
  /** Present when a bound command is among the Guards that run. */
  place?: Place;
  /** The hooks and config files of git that the change's author or its code wrote, and that have been put back. */
  gitTampering: string[];
  /** The tests without the change, and with it. */
  baseline?: TestRun;
  tests?: TestRun;
  /** Tests the change with these files replaced, or deleted where the text is `null`. It costs a run of the tests. */
  experiment?(this: void, files: ReadonlyMap<string, string | null>): Promise<TestRun>;
  loop: { state?: LoopState; attempt: number; repeats: number; costUsd: number | null };
  /** The Cogs that `judges` names, or else all of them. Where one judge is enough, the last is asked. */
  judges: Cog[];
  calls: CallContext;
  /** The project's recorded runs, newest first. `evaluateStage` supplies it. */
  runs?(this: void): PastRun[];
}
