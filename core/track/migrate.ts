import type { RunEvent } from './events';

const UNVERIFIED = 'Unverified: ';

/** An event of format 1 as today's format has it. Format 1 marked the doubts about a pass with a prefix. */
export function migrated(event: RunEvent): RunEvent {
  if (event.type !== 'wait' || event.unverified) return event;
  const doubts = event.reasons.filter(
    (reason) => event.stage === 'unverified' || reason.startsWith(UNVERIFIED),
  );
  if (doubts.length === 0) return event;
  return {
    ...event,
    reasons: event.reasons.filter((reason) => !doubts.includes(reason)),
    unverified: doubts.map((doubt) =>
      doubt.replace(UNVERIFIED, '').replace(/^no /, 'No ').replace(/^an /, 'An '),
    ),
  };
}
