// The strings in a Python, JavaScript or Ruby script, with names filled in and sums joined.
import { withoutEscapes } from './escapes';

/** A comment, a string, a pattern between slashes, or a name that is not being assigned. */
const TERM =
  /(?<!\S)(?:#|\/\/).*|(\b[rbf])?("""|'''|["'`])(?:\\\n)?((?:\\[^]|[^\\])*?)\2|(?<=\()\/((?:\\.|[^\\/\n])+)\/(\w*)|(?<![.\w])\w+\b(?! *=[^=])/g;
/** The name of a place in a text stands for the string that is found there. */
const ASSIGNS = /\b(\w+) *= *(\(|[\w.]*(Path|index|find)\()?\s*$/;

/** `lead` is the code since the value before, and `rest` the start of the code after it. Only a pattern has `flags`. */
export type Value = Record<'text' | 'lead' | 'rest', string> & { flags?: string };

export function valuesIn(script: string): Value[] {
  const [values, named] = [[] as Value[], new Map<string, Value>()];
  let [end, lead] = [0, ''];
  for (const match of script.matchAll(TERM)) {
    const [whole, prefix, quote, given = '', pattern, flags] = match;
    const literal = prefix === 'r' ? given : withoutEscapes(given);
    const text = quote ? literal : (pattern ?? named.get(whole)?.text);
    lead += script.slice(end, match.index) + (text === undefined && /^\w/.test(whole) ? whole : '');
    end = match.index + whole.length;
    if (text === undefined) continue;
    const [last, value] = [values.at(-1), { text, lead, flags, rest: script.slice(end, end + 80) }];
    if (last && lead.trim() === (quote && !lead.trim() ? '' : '+')) last.text += text;
    else values.push(value);
    if (!/^\)?\./.test(value.rest)) named.set(ASSIGNS.exec(lead)?.[1] ?? '', value);
    lead = '';
  }
  return values;
}
