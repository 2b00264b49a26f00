// An agent's own log of a conversation, with a JSON object on each line.
import { DENIED, readIfThere, unless } from '../disk';
import { parseJson, textAt, valueAt } from '../json';

/** Each agent nests its calls differently, but all give a call's name beside its arguments. */
function callsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const name = textAt(value, 'name');
  const isCall = name && ['input', 'args', 'arguments'].some((key) => valueAt(value, key) !== undefined);
  return isCall ? [name] : Object.values(value).flatMap(callsIn);
}

/** The tools that the agent has called since this ISO time. Undefined if the log has nothing so recent. */
export function toolsSince(file: string | undefined, time: string): string[] | undefined {
  const lines = (file && unless(DENIED, () => readIfThere(file))?.toString()) ?? '';
  const entries = lines.split('\n').flatMap((line) => parseJson(line) ?? []);
  const dated = entries.filter((entry) => textAt(entry, 'timestamp'));
  // Cursor dates nothing, so all of its log counts.
  const recent = dated.length > 0 ? dated.filter((entry) => textAt(entry, 'timestamp') >= time) : entries;
  return recent.length > 0 ? callsIn(recent) : undefined;
}
