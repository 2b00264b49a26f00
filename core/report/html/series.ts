import type { RunEvent } from '../../track/events';
import type { Spend } from '../../track/spend';
import { applyEvent, emptyView } from '../../track/view';

/** A run against its working time, in milliseconds, so that a night's wait for a person does not flatten it. */
export interface Series {
  attemptStarts: Map<number, number>;
  failing: { ms: number; value: number }[];
  spend: { ms: number; total: Spend }[];
}

export function seriesOf(events: RunEvent[]): Series {
  const series: Series = { attemptStarts: new Map(), failing: [], spend: [] };
  const view = emptyView();
  for (const event of events) {
    const { ms, cost } = applyEvent(view, event);
    if (event.type === 'attempt' && !series.attemptStarts.has(event.attempt))
      series.attemptStarts.set(event.attempt, ms);
    if (event.type === 'reply') series.spend.push({ ms, total: cost });
    if (event.type !== 'tests' || event !== view.tests) continue;
    // A failed run that names no test, such as a plain script, is one failure and not none.
    if (event.status === 'failed') series.failing.push({ ms, value: Math.max(1, event.failing) });
    if (event.status === 'passed') series.failing.push({ ms, value: 0 });
  }
  return series;
}
