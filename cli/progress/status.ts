import { createLogUpdate } from 'log-update';
import { doingText, testsText } from '../../core/report/entries';
import { clockText, costText } from '../../core/report/words';
import { joined, oneLine } from '../../core/text';
import type { RunView } from '../../core/track/view';
import { colour } from '../output';
import { inline, marked } from './lines';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

export interface StatusLine {
  show(): void;
  hide(): void;
}

export function statusText(view: RunView, now: number, columns: number): string {
  const limited = view.backoff !== undefined && Date.parse(view.backoff.until) > now;
  const frame = SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length);
  const doing = oneLine(inline(doingText(view, now)), columns - 6);
  const totals = joined(
    view.tests && testsText(view.tests),
    view.cost.calls > 0 && costText(view.cost),
    clockText(view.ms + now - Date.parse(view.updated ?? '')),
  );
  const rest = doing.length + totals.length + 6 < columns ? `  ${colour.dim(totals)}` : '';
  return `  ${limited ? marked('waiting') : colour.cyan(frame)} ${doing}${rest}`;
}

/** The one line that moves, kept under those that are printed for good. */
export function statusLine(view: RunView): StatusLine {
  // With the cursor left showing there is nothing to put right in a terminal after a kill.
  const update = createLogUpdate(process.stdout, { showCursor: true });
  const draw = () => update(statusText(view, Date.now(), process.stdout.columns || 80));
  let timer: NodeJS.Timeout | undefined;
  return {
    show() {
      timer ??= setInterval(draw, FRAME_MS).unref();
      draw();
    },
    hide() {
      clearInterval(timer);
      timer = undefined;
      update.clear();
    },
  };
}
