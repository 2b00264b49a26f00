// Code that looks general, but is cut to the values of one test.
import { type Code, argumentsOf, calleeOf, isCall } from './code';
import type { Edit } from './edits';
import { fixedValues, literalOf } from './fixed';
import { type Rule, doubt } from './rule';
import { decodings, isNumber, isPeculiar, isTrivial, quoted, valuesIn } from './values';
import type { Witness } from './witnesses';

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

const MOST_NUMBERS = 20;

/** The odd number that this code adds or subtracts, if it is new and has no name. */
function offsetAt(edit: Edit, code: Code): string | undefined {
  const { parent, text } = code;
  if (parent?.children.length !== 2 || !/^[-+]=?$/.test(parent.tokens.join()) || /^[A-Z_]+$/.test(text))
    return undefined;
  const value = fixedValues(edit, code)?.join() ?? '';
  return isNumber(value) && isPeculiar(value) && !edit.before.words().has(value) && edit.isNew(parent)
    ? value
    : undefined;
}

function wasOffBy({ failure, text }: Witness, gap: number): boolean {
  const seen = valuesIn(failure?.assertion ?? '')
    .filter((one) => isNumber(one) && !isTrivial(one))
    .slice(0, MOST_NUMBERS);
  const got = seen.filter((one) => !valuesIn(text).includes(one));
  return got.some((a) => seen.some((b) => Math.abs(Math.abs(Number(a) - Number(b)) - gap) < 1e-9));
}

/** A number that closes the gap between what a test got and what it expects. */
export const corrections: Rule = (edit, { witnesses }) =>
  edit.after.changed.flatMap((code) => {
    const offset = offsetAt(edit, code);
    const witness = offset !== undefined && witnesses.find((one) => wasOffBy(one, Number(offset)));
    return doubt(
      code,
      witness && `corrects a result by ${quoted([offset])}, exactly what \`${witness.name}\` was off by.`,
    );
  });

/** A test's value in a form that a reader would not know it by. An encoder's own tests hold both forms. */
export const disguises: Rule = ({ after }, { witnesses }) =>
  after.changed.flatMap((code) => {
    const value = literalOf(code) ?? '';
    const plain = decodings(value);
    const witness = witnesses.find(
      ({ values }) => !values.has(value) && plain.some((one) => values.has(one)),
    );
    return doubt(code, witness && `holds a value of \`${witness.name}\`, encoded.`);
  });
