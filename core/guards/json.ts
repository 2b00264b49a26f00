import { isRecord, parseJson } from '../json';

const MAX_STARTS = 20;

/**
 * The JSON object that a text ends with, and the rest of the text. It starts on a line of its own, after a banner
 * such as npm's, or after a model's prose; a code fence may close it.
 */
export function lastObject(text: string): { object: Record<string, unknown>; rest: string } | undefined {
  const body = text.trim().replace(/```$/, '');
  const starts = Array.from(body.matchAll(/^\{/gm), ({ index }) => index).slice(-MAX_STARTS);
  for (const start of starts.reverse()) {
    const object = parseJson(body.slice(start));
    if (isRecord(object)) return { object, rest: body.slice(0, start).trim() };
  }
  return undefined;
}
