import type { CallContext, Cog, CogHost } from '../cogs/types';
import type { LoopState } from '../track/loop-states';
import type { Settings } from '../settings/schema';
import type { Stage } from '../spec/words';
import type { TestRun } from '../testing/types';
import type { DescribedChange } from '../workspace/diff';
import type { FileChange, Workspace } from '../workspace/types';

/** The change under judgement. It is in the tree while the Guards run. */
export interface Change {
  changes: FileChange[];
  described: DescribedChange[];
  /** What the Cog said of it, and how sure it was. */
  summary: string;
  confidence?: number;
}

/** What a Guard is given to check. */
export interface GuardContext {
  root: string;
  run: string;
  stage: Stage;
  goal?: string;
  settings: Settings;
  /** For bound commands: it holds no Cog's key. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  host: CogHost;
  workspace: Workspace;
  change?: Change;
  /** The hooks and config files of git that the attempt changed, and that have been put back. */
  gitTampering: string[];
  tests?: TestRun;
  loop: { state?: LoopState; attempt: number; repeats: number; costUsd: number | null };
  /** The Cogs that `judges` names, or else all of them. Where one judge is enough, the last is asked. */
  judges: Cog[];
  calls: CallContext;
}
