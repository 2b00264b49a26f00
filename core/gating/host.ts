import type { CogHost } from '../cogs/types';
import type { RunEvent } from '../track/events';

/** What the CLI, the editor or a hook gives. */
export interface GateHost extends CogHost {
  origin: 'cli' | 'editor';
  signal: AbortSignal;
  onEvent?(event: RunEvent): void;
}

/** For a warning that comes before there is a record. */
export const warningsTo = (host: GateHost) => async (message: string) =>
  host.onEvent?.({ type: 'notice', level: 'warning', message, at: new Date().toISOString() });
