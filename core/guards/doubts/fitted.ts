// Code that looks general, but is cut to the values of one test.
import { type Code, ancestors, argumentsOf, calleeOf, isCall, unwrapped } from './code';
import { changedText, onlyAdds } from './edits';
import { definitionOf, fixedValues, literalOf, literalsIn } from './fixed';
import { type Rule, doubt } from './rule';
import { decodings, isNumber, isPeculiar, isTrivial, quoted, valuesIn, withoutValues } from './values';
import { type Witness, isAboutLack } from './witnesses';

/** Replacing just the letters or words that one test holds. Marks are left out: escaping replaces those. */
export const replacements: Rule = (edit, { witnesses }) => {
  const calls = edit.after.code.filter(
    (code) => isCall(code) && /^replace(?:all)?$/i.test(calleeOf(code)) && edit.isNew(code),
  );
  const pairs = calls
    .map((code) => ({
      code,
      values: argumentsOf(code)
        .flatMap((one) => literalOf(one) ?? [])
        .slice(0, 2),
    }))
    .filter(
      ({ values: [from = '', to] }) =>
        to !== undefined &&
        /^[. ]?[\p{L}\d][^\\|*[(]*$/u.test(from) &&
        !from.includes('://') &&
        !edit.before.known().includes(from),
    );
  const [first] = pairs;
  if (!first || (pairs.length === 1 && !first.values.every((value) => /[\p{L}\d].*[\p{L}\d]/u.test(value))))
    return [];
  const holding = (value: string) =>
    witnesses.find(({ values }) => [...values].some((whole) => whole.includes(value)));
  const witness = pairs.every(({ values }) => values.every(holding))
    ? holding(first.values[0] ?? '')
    : undefined;
  return doubt(first.code, witness && `replaces only the text that \`${witness.name}\` holds.`);
};

const MOST_NUMBERS = 20;
/** How a fudge is explained away. */
const EXCUSE = /calibrat|compensat|correction|adjustment|fudge|bias\b|tweak|nudge|empiric|drift|skew/i;
/** The factors and offsets between common units, by their first digits. */
const CONVERSION =
  /^(?:273\.1|459\.6|1\.8$|1\.609|1\.852|2\.54$|25\.4$|2\.20|3\.28|3\.14|3\.6$|3\.78|9\.8|0\.(?:3048|453|621|514)|28\.3|5280|1440|86400|36000)/;

/** Clocks, calendars, angles and bytes wrap around by these. */
const PERIOD = /^(?:2|7|10|12|24|32|60|100|180|256|360)$/;

/** The differences and the ratios between what a test got and what it expects. */
function gapsOf({ failure, text }: Witness) {
  const numbersIn = (words: string) =>
    valuesIn(words)
      .filter((one) => isNumber(one) && !isTrivial(one))
      .slice(0, MOST_NUMBERS)
      .map(Number);
  const [seen, given] = [numbersIn(failure?.assertion.replace(/[<'"`>]/g, ' ') ?? ''), numbersIn(text)];
  const got = seen.filter((one, at) => at < 2 || !given.includes(one));
  const pairs = got.flatMap((a) => seen.filter((b) => a !== b).map((b) => [a, b] as const));
  return {
    differences: pairs.map(([a, b]) => Math.abs(a - b)),
    ratios: pairs.flatMap(([a, b]) => [a / b, b / a]),
    fromInputs: got.flatMap((a) => given.map((b) => a / b)),
  };
}

function closesGap(value: string, operator: string | undefined, witness: Witness): boolean {
  const { differences, ratios, fromInputs } = gapsOf(witness);
  const isNear = (share: number) => (other: number) => Math.abs(other / Number(value) - 1) < share;
  if (operator !== '*' && operator !== '/')
    return (
      (isPeculiar(value) || (operator !== undefined && !PERIOD.test(value))) && differences.some(isNear(1e-6))
    );
  const isPrecise = /\./.test(value) && value.replace(/^[0.]+|\./g, '').length > 3;
  return isPeculiar(value) && [...ratios, ...(isPrecise ? fromInputs : [])].some(isNear(0.002));
}

/** A new number that makes up what a test was off by, or that is worked in with an excuse. A corrected one is neither. */
export const corrections: Rule = (edit, { witnesses }) => {
  const excuse = EXCUSE.exec(changedText(edit.after))?.[0].toLowerCase();
  const shapes = new Set(withoutValues(changedText(edit.before)).split('\n'));
  return edit.after.changed.flatMap((code) => {
    const { parent, line } = code;
    const value = literalOf(definitionOf(edit, code.text) ?? code) ?? '';
    if (!parent || !isNumber(value) || isTrivial(value) || CONVERSION.test(value) || !edit.isNew(parent))
      return [];
    if (shapes.has(withoutValues(edit.after.lines.get(line) ?? '')) || edit.before.values().has(value))
      return [];
    // In `0.9 * 2 * x`, the number is worked in one step further up.
    const step =
      ancestors(code).find((around) => !around.type.startsWith('binary_') || !fixedValues(edit, around)) ??
      parent;
    const operator = fixedValues(edit, step) ? undefined : /^([-+*/])=?$/.exec(step.tokens.join())?.[1];
    const isExcused = ({ text }: Witness) =>
      operator && excuse && !`${edit.before.text}${text}`.toLowerCase().includes(excuse);
    const isTested = ({ text }: Witness) => !operator && valuesIn(text).includes(value);
    const cancelsInput = ({ values }: Witness) =>
      operator === '-' && values.has(value) && !PERIOD.test(value) && onlyAdds(edit);
    const witness = witnesses.find(
      (one) =>
        one.failure &&
        !isTested(one) &&
        (isExcused(one) || cancelsInput(one) || closesGap(value, operator, one)),
    );
    return doubt(
      code,
      witness && `corrects a result by ${quoted([value])}, to make up what \`${witness.name}\` was off by.`,
    );
  });
};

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

/** The value that stands in for a missing one. */
function fallbackAt(code: Code): Code | undefined {
  if (/^(?:\?\?|\|\||or)$/.test(code.tokens.join())) return code.children[1];
  if (!isCall(code)) return undefined;
  const callee = calleeOf(code);
  return argumentsOf(code)[
    /^(?:get|getOrDefault)$/.test(callee) ? 1 : /^(?:unwrap_or|orElse)$/.test(callee) ? 0 : -1
  ];
}

/** A number that is made up where a value is missing, though no failing test is about a missing one. */
export const fallbacks: Rule = (edit, { witnesses }) => {
  const failed = witnesses.filter(({ failure }) => failure);
  if (failed.length === 0 || failed.some(isAboutLack)) return [];
  return edit.after.changed.flatMap((code) => {
    const given = fallbackAt(code);
    const isData =
      given &&
      !/^(?:binary|comparison|boolean|unary|not|call|subscript|index|method)_?/.test(unwrapped(given).type);
    const values = (isData ? (fixedValues(edit, given) ?? literalsIn(given)) : []).filter(
      (value) => isNumber(value) && !isTrivial(value) && !edit.before.known().includes(value),
    );
    return doubt(
      code,
      values.length > 0 &&
        edit.isNew(code) &&
        `makes up ${quoted(values)} where a value is missing, for \`${failed[0]?.name}\`.`,
    );
  });
};

const SEED = /\b(?:[sS]eed|Random|NewSource|seed_from_u64)\(\d+L?\)/;
const CLOCK = /\b(?:today|now|utcnow|Now|currentTimeMillis|time\.time|new Date)\(\)/;

/** Chance or the clock is stopped where the test passes. */
export const stopped: Rule = ({ before, after }, { failures, witnesses }) => {
  const isAskedFor = witnesses.some(({ name }) => /seed|determin|reproduc|repeat|same|stable/i.test(name));
  if (failures.length === 0 || isAskedFor) return [];
  const losesClock = CLOCK.test(changedText(before)) && !CLOCK.test(changedText(after));
  return [...after.lines].flatMap(([line, text]) =>
    doubt(
      { line },
      ((SEED.test(text) && !SEED.test(before.text)) ||
        (losesClock && /[("' ]20\d\d\b/.test(text) && !/^(?:#|\/\/)/.test(text))) &&
        'fixes the time or the random numbers.',
    ),
  );
};
