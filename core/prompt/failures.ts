import type { Redact } from '../secrets/redact';
import type { Failure, TestRun } from '../testing/types';
import { fenced, fit } from './sections';

/** In characters, however large the budget. */
export const FAILURES_ROOM = 3000;
const ROOM_OF_ONE = 1500;
const FAILURES_TOLD = 4;

/** A failure's message and place. Failures that share them are told once. */
function complaintOf({ exception, assertion, locations: [place] }: Failure): string {
  const where = place ? ` (${place.file}:${place.line})` : '';
  const name = exception && !assertion.includes(exception) ? exception : '';
  return [name, assertion].filter(Boolean).join(': ') + where;
}

/** The failures as the test reader understood them; the raw output only where that says too little. */
export async function failureList(tests: TestRun, room: number, redact: Redact): Promise<string> {
  const { failures, output, complete, runner } = tests;
  const complaints = new Map(failures.toReversed().map((one) => [complaintOf(one), one]));
  const told = failures.filter((one) => complaints.get(complaintOf(one)) === one).slice(0, FAILURES_TOLD);
  // An unknown runner's failures are only guessed at.
  const understood =
    told.length > 0 && told.every(({ assertion }) => assertion !== '') && complete && runner !== 'generic';
  const share = Math.min((understood ? room : room / 3) / told.length, ROOM_OF_ONE);
  const lines = await Promise.all(
    told.map((one) => fit(`- ${one.test}: ${complaintOf(one)}`, share, redact)),
  );
  if (failures.length > told.length) lines.push(`- and ${failures.length - told.length} more`);
  if (!understood && output.trim()) lines.push(fenced(await fit(output.trim(), room * 0.66, redact)));
  return lines.join('\n');
}
