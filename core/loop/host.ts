import type { CogHost } from '../cogs/types';
import type { SymbolProvider } from '../symbols/symbol-index';
import type { RunEvent } from '../track/events';

/** What the CLI or the editor gives a run. */
export interface RunHost extends CogHost {
  origin: 'cli' | 'editor';
  /** Aborting stops the Cog and the tests, and ends the run as `cancelled`. */
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
  /** The test command as the user gave it. A run that goes on takes its credentials from here. */
  test?: string;
  symbols?: SymbolProvider;
  /** Called when a change has passed the Gates. It may throw a Halt, as it does for the losers of a race. */
  beforeHandOver?(run: string): void;
}
