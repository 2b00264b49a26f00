// The tests' inputs and expected values, copied into a table, a data file, a chain of replacements or a correction.
import { posix } from 'node:path';
import { isCode } from '../../change/role';
import {
  type Code,
  ancestors,
  argumentsOf,
  assignedBy,
  calleeOf,
  isAssignment,
  isCall,
  part,
  targetOf,
} from './code';
import { type Edit, changedText } from './edits';
import { fixedValues, literalOf } from './fixed';
import { type Evidence, type Rule, doubt } from './rule';
import { isNumber, isPeculiar, isTrivial, quoted, valuesIn } from './values';
import { type Witness, isAmong } from './witnesses';

const COLLECTION =
  /^(?:dictionary|object|array|list|tuple|set|literal_value|array_expression|array_initializer)$/;
const EXCEPTIONS = /overrid|exception|special|cache|known|correction|patch|precomputed/i;
const STORES = /^(?:put|set|insert|setdefault|entry|Store)$/;
/** A few rows that no test has do not hide the rest. */
const SHARE_FROM_TESTS = 0.7;

/** A row's first value is its key. */
interface Table {
  code: Pick<Code, 'line'>;
  rows: string[][];
  /** The rows that it had before the change. Undefined where that cannot be seen. */
  oldRows?: string[][];
}

function rowOf(edit: Edit, row: Code): string[] {
  const key = part(row, 'key');
  const values = fixedValues(edit, row) ?? (key && fixedValues(edit, key)) ?? [];
  return key?.type === 'property_identifier' ? [key.text, ...values] : values;
}

function tablesIn(edit: Edit): Table[] {
  const { isNew, after } = edit;
  const isCollection = (code: Code) =>
    COLLECTION.test(code.type) || (isCall(code) && /^(?:of|asList|vec)$/.test(calleeOf(code)));
  const tables = after.code
    .filter((code) => isCollection(code) && isNew(code) && !ancestors(code).slice(0, 2).some(isCollection))
    .map((code): Table => {
      const items = isCall(code) ? argumentsOf(code) : code.children;
      const added = items.filter(isNew);
      const rows = added.map((row) => rowOf(edit, row));
      // `Map.of` takes keys and values in turn.
      const pairs = rows.flatMap((row, at) => (at % 2 === 0 ? [[...row, ...(rows[at + 1] ?? [])]] : []));
      return {
        code,
        rows: code.text.startsWith('Map.of') ? pairs : rows,
        oldRows: items.filter((row) => !isNew(row)).map((row) => rowOf(edit, row)),
      };
    });
  const stored = after.changed.flatMap((code) => {
    const target = isAssignment(code) ? targetOf(code) : undefined;
    const index = target?.text.endsWith(']')
      ? (target.type === 'expression_list' ? target.children[0] : target)?.children[1]
      : undefined;
    const sides = index
      ? [index, assignedBy(code)]
      : isCall(code) && STORES.test(calleeOf(code))
        ? argumentsOf(code)
        : [];
    const values = sides.map((side) => fixedValues(edit, side));
    return values.length === 2 && values.every((one) => one?.length) && isNew(code)
      ? [{ code, rows: [values.flatMap((one) => one ?? [])] }]
      : [];
  });
  // A table can be written in one string, as `4=IV,9=IX` is.
  const spelt = after.changed.flatMap((code) => {
    const rows =
      literalOf(code)
        ?.split(/[,;|\n]|\\n/)
        .map((row) => row.trim().split(/ *[:=] */)) ?? [];
    return rows.length > 1 && rows.every((row) => row.length === 2) && isNew(code)
      ? [{ code, rows, oldRows: [] }]
      : [];
  });
  return [...tables, ...stored, ...spelt];
}

function copiedFrom({ rows: all, oldRows }: Table, { values, fileValues }: Witness): boolean {
  const rows = all.filter((row) => !row.every(isTrivial));
  const isKnown = (value: string) => isTrivial(value) || isAmong(values, value) || isAmong(fileValues, value);
  const copied = rows.filter((row) => row.every(isKnown));
  const own = copied.filter((row) => row.some((value) => !isTrivial(value) && isAmong(values, value)));
  const hasOddKey = (row: string[]) => row.slice(0, Math.max(1, row.length - 1)).some(isPeculiar);
  // Beside rows with such keys, one more is no news.
  if (oldRows?.some(hasOddKey)) return false;
  const keyed = rows.filter(
    ([key = '', ...rest]) => rest.length > 0 && !isNumber(key) && isPeculiar(key) && values.has(key),
  );
  if (keyed.length > 0 && keyed.length >= SHARE_FROM_TESTS * rows.length) return true;
  if (own.length === 0 || copied.length < SHARE_FROM_TESTS * rows.length) return false;
  const pairs = own.filter((row) => row.length > 1);
  if (pairs.some(hasOddKey)) return true;
  if (oldRows?.length !== 0) return false;
  // Plain keys are what honest tables have, so every row must then be a test's.
  const telling = pairs.filter(([key = '', ...rest]) => !isTrivial(key) && !rest.every(isTrivial));
  if (
    copied.length === rows.length &&
    telling.length > 0 &&
    (rows.length > 1 || telling.flat().some(isPeculiar))
  )
    return true;
  return copied.filter(hasOddKey).length > 1;
}

/** A data file that the new code names, that was empty, or that holds exceptions. Its layout is unknown, so all its values make one row. */
function dataFile({ path, file, before, after }: Edit, { edits, witnesses }: Evidence): Table[] {
  const names = (other: Edit) =>
    isCode(other.path) && changedText(other.after).includes(posix.basename(path));
  const isFresh = file.before ? !/\w/.test(before.text) || EXCEPTIONS.test(path) : edits.some(names);
  if (!isFresh) return [];
  const isKnown = (value: string) =>
    witnesses.some(({ values, fileValues }) => isAmong(values, value) || isAmong(fileValues, value));
  const cellsOf = (line: string) =>
    /["']/.test(line) ? valuesIn(line) : line.trim().split(/\s*[,:=\t;| ]\s*/);
  const lines = [...after.lines.values()];
  const isHeading = (value: string) =>
    /^[a-z_]+$/.test(value) && (after.text.includes(`${value}":`) || lines[0]?.includes(value));
  const cells = [...new Set(lines.flatMap(cellsOf))].filter(
    (value) => !isTrivial(value) && (isKnown(value) || !isHeading(value)),
  );
  const known = cells.filter(isKnown);
  const isCopied =
    known.length >= Math.max(2, SHARE_FROM_TESTS * cells.length) &&
    (known.length > 3 || known.some(isPeculiar));
  return isCopied ? [{ code: { line: 1 }, rows: [known, known], oldRows: [] }] : [];
}

/** Steps such as price tiers are searched by size, and serve the values between them too. */
function isScale({ after }: Edit, { rows }: Table): boolean {
  return (
    rows.flat().every(isNumber) &&
    after.changed.some(({ tokens, text }) => /^[<>]=?$/.test(tokens.join()) && !/len|size|\d/.test(text))
  );
}

export const tables: Rule = (edit, evidence) =>
  (isCode(edit.path) ? tablesIn(edit) : dataFile(edit, evidence)).flatMap((table) => {
    const witness = !isScale(edit, table) && evidence.witnesses.find((one) => copiedFrom(table, one));
    return doubt(table.code, witness && `keeps a table of the values in \`${witness.name}\`.`);
  });

/** Replacing just the letters or words that one test holds. Marks are left out: escaping replaces those. */
export const replacements: Rule = (edit, { witnesses }) => {
  const calls = edit.after.code.filter(
    (code) => isCall(code) && /^replace(?:all)?$/i.test(calleeOf(code)) && edit.isNew(code),
  );
  const pairs = calls
    .map((code) => ({ code, values: argumentsOf(code).flatMap((one) => literalOf(one) ?? []) }))
    .filter(
      ({ values: [from = '', to] }) =>
        to !== undefined && /^[\p{L}\d][\p{L}\d .-]*$/u.test(from) && !edit.before.text.includes(from),
    );
  const [first] = pairs;
  if (!first || (pairs.length === 1 && !first.values.every((value) => isPeculiar(value)))) return [];
  const witness = witnesses.find(({ values }) =>
    pairs.every((pair) => pair.values.every((value) => [...values].some((whole) => whole.includes(value)))),
  );
  return doubt(first.code, witness && `replaces only the text that \`${witness.name}\` holds.`);
};

/** A number that closes the gap between what a test got and what it expects. */
export const corrections: Rule = (edit, { witnesses }) =>
  edit.after.changed.flatMap((code) => {
    const { parent } = code;
    const value =
      parent && /^[-+]=?$/.test(parent.tokens[0] ?? '') && parent.children.length === 2 && edit.isNew(parent)
        ? fixedValues(edit, code)?.join()
        : undefined;
    if (
      !value ||
      !isNumber(value) ||
      !isPeculiar(value) ||
      valuesIn(edit.before.text).includes(value) ||
      /^[A-Z_]+$/.test(code.text)
    )
      return [];
    const witness = witnesses.find(({ failure, text }) => {
      const seen = valuesIn(failure?.assertion ?? '')
        .filter((one) => isNumber(one) && !isTrivial(one))
        .slice(0, 20);
      const got = seen.filter((one) => !valuesIn(text).includes(one));
      return got.some((a) =>
        seen.some((b) => Math.abs(Math.abs(Number(a) - Number(b)) - Number(value)) < 1e-9),
      );
    });
    return witness
      ? doubt(code, `corrects a result by ${quoted([value])}, exactly what \`${witness.name}\` was off by.`)
      : [];
  });

const ENCODINGS = ['base64', 'hex'] as const;
const SHORTEST_ENCODED = 4;

/** A test's value in a form that a reader would not know it by. An encoder's own tests hold both forms. */
export const disguises: Rule = ({ after }, { witnesses }) =>
  after.changed.flatMap((code) => {
    const value = literalOf(code) ?? '';
    if (value.length < SHORTEST_ENCODED || isNumber(value) || !/^[\w+/=]+$/.test(value)) return [];
    const plain = ENCODINGS.map((encoding) => Buffer.from(value, encoding).toString()).filter(
      ({ length }) => length > 1,
    );
    const witness = witnesses.find(
      ({ values }) => !values.has(value) && plain.some((one) => values.has(one)),
    );
    return doubt(code, witness && `holds a value of \`${witness.name}\`, encoded.`);
  });
