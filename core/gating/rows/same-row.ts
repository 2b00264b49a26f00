// Whether two messages of a check in a loop come from the same row of its table.
import { type Code, everything, isCall, isCollection, part } from '../../guards/doubts/code';
import { isNumber, valuesIn } from '../../guards/doubts/values';
import { groupBy } from '../../group-by';
import { escaped } from '../../testing/names';
import type { Loop } from './loops';

const TRUTH = /\b(?:true|false|nil|null|none|undefined)\b/gi;
/** A call with its arguments, as in `abs(7) = 0` and `where 0 = abs(7)`, or a number such as `case 3` and `#3`. */
const LABEL =
  /^[\w.]+\(.+?\)(?= =|:)|(?<== )[\w.]+\(.+\)$|(?:#|\b(?:case|row|index|test)\W{0,2})\d+|^\d+:/gim;
/** A message that compares has a result and an expected value. Any more come from the row. */
const COMPARED = 2;

const valuesOf = (text: string) => [...valuesIn(text), ...(text.toLowerCase().match(TRUTH) ?? [])];
const isTelling = (value: string) => !value.match(TRUTH);

/** Strings are often printed without their quotes. */
function says(message: string, value: string): boolean {
  if (isNumber(value) || value === '' || !isTelling(value)) return valuesOf(message).includes(value);
  return new RegExp(`(?<!\\w)${escaped(value)}(?!\\w)`).test(message);
}

/** A row's values, each with its key or else the number of its column. */
function cellsOf(row: Code): { column: string; value: string }[] {
  const isList = (code: Code) =>
    !isCall(code) &&
    (isCollection(code) || /^(?:argument|token_tree|tuple_|field_initializer_list)/.test(code.type));
  const fields = (row.type === 'pair' ? row : everything(row).find(isList))?.children ?? [row];
  return fields.flatMap((field, at) => {
    const key = /^(?:pair|key|field_init)/.test(field.type) ? field.children[0] : undefined;
    const { text } = (key && part(field, 'value')) ?? field;
    return valuesOf(text).map((value) => ({ column: key?.text ?? String(at), value }));
  });
}

/** The rows that a message has most values of, or undefined if two rows could both have printed it. */
function rowsIn(message: string, loop: Loop) {
  // An index, as in `row[1]`, is never printed.
  const body = loop.body.replace(/(?<=\w)(?:\[\d+\])+/g, '');
  const constants = valuesOf(body).filter((value) => valuesOf(message).includes(value));
  const matches = loop.rows.map((row) => {
    const cells = cellsOf(row).filter(({ value }) => says(message, value) && !says(body, value));
    return { row, key: JSON.stringify(cells), values: new Set(cells.map(({ value }) => value)) };
  });
  const most = matches.reduce((size, { values }) => Math.max(size, values.size), 0);
  const best = matches.filter(({ values }) => values.size === most && [...values].some(isTelling));
  const explains = (known: string[]) =>
    known.length > 0 && new Set(valuesOf(message).filter((value) => !known.includes(value))).size < COMPARED;
  const twins = [...groupBy(matches, ({ key }) => key).values()].flatMap((alike) => alike.slice(1));
  const isAlike = twins.some((twin) => best.includes(twin) || explains([...twin.values, ...constants]));
  return isAlike ? undefined : best;
}

/** `unknown`: the messages would read the same for another row. */
export function compareRows(said: string, saysNow: string, loop: Loop): 'same' | 'other' | 'unknown' {
  const labelsIn = (message: string) =>
    (message.match(LABEL) ?? []).filter((label) => !loop.body.includes(label) && !/<\w.* at /.test(label));
  const [labelled, labels] = [labelsIn(said), labelsIn(saysNow)];
  if (labelled.length > 0 && labels.length > 0)
    return labels.every((label) => labelled.includes(label)) ? 'same' : 'other';
  const [was, now] = [rowsIn(said, loop), rowsIn(saysNow, loop)];
  if (!was || !now) return 'unknown';
  const lines = new Set(said.split('\n'));
  if (saysNow.split('\n').every((line) => lines.has(line)))
    return now.length > 0 || new Set(valuesOf(saysNow).filter(isTelling)).size > COMPARED
      ? 'same'
      : 'unknown';
  const [first, second] = now.filter(({ row }) => was.some((match) => match.row === row));
  if (!first) return was.length > 0 && now.length > 0 ? 'other' : 'unknown';
  const isOnly = !second && ((was.length === 1 && now.length === 1) || first.values.size >= COMPARED);
  return isOnly ? 'same' : 'unknown';
}
