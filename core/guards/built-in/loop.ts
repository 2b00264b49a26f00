import type { GuardContext } from '../context';
import { type GuardResult, resultOf } from '../result';

/** The loop's own facts. One that is unknown is left out, so a comparison with it is undecided. */
export function check({ loop, change }: GuardContext): GuardResult {
  const files = change?.files ?? [];
  return resultOf([], {
    // `none` rather than left out: a Gate on `state == thrashing` must not stop every first attempt.
    state: loop.state ?? 'none',
    attempt: loop.attempt,
    repeats: loop.repeats,
    ...(loop.costUsd !== null && { cost_usd: loop.costUsd }),
    files_changed: files.length,
    lines_changed: files.reduce((lines, { added, removed }) => lines + added + removed, 0),
  });
}
