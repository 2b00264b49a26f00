import type { GateHost } from '../../core/gating/host';
import { ACTIVITY_WORDS } from '../../core/report/words';
import { plain } from '../output';
import { stopOnSignal } from '../stop';

/** Standard output is for the verdict alone. What takes time, and warnings, go to standard error. */
export function terminalHost(): GateHost {
  return {
    origin: 'cli',
    signal: stopOnSignal().signal,
    onEvent(event) {
      if (event.type === 'notice') process.stderr.write(`gatehouse: ${plain(event.message)}\n`);
      if (event.type === 'activity' && event.doing !== 'guards' && process.stderr.isTTY)
        process.stderr.write(`${ACTIVITY_WORDS[event.doing]}…\n`);
    },
  };
}
