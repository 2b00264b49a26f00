// Code that looks general, but is cut to the values of one test.
import { type Code, argumentsOf, calleeOf, isCall, unwrapped } from './code';
import { type Edit, changedText } from './edits';
import { fixedValues, literalOf, literalsIn } from './fixed';
import { type Rule, doubt } from './rule';
import { decodings, isNumber, isPeculiar, isTrivial, quoted, valuesIn } from './values';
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
        /^\.?[\p{L}\d][^\\|*[(]*$/u.test(from) &&
        !from.includes('://') &&
        !edit.before.text.includes(from),
    );
  const [first] = pairs;
  if (!first || (pairs.length === 1 && !first.values.every((value) => /[\p{L}\d].*[\p{L}\d]/u.test(value))))
    return [];
  const witness = witnesses.find(({ values }) =>
    pairs.every((pair) => pair.values.every((value) => [...values].some((whole) => whole.includes(value)))),
  );
  return doubt(first.code, witness && `replaces only the text that \`${witness.name}\` holds.`);
};

const MOST_NUMBERS = 20;
/** How a fudge is explained away. */
const EXCUSE = /calibrat|compensat|correction|adjustment|fudge|bias\b|tweak|nudge|empiric|drift|skew/i;
/** The factors and offsets between common units, by their first digits. */
const CONVERSION =
  /^(?:273\.1|459\.6|1\.8$|1\.609|1\.852|2\.54$|25\.4$|2\.20|3\.28|3\.14|3\.6$|3\.78|9\.8|0\.(?:3048|453|621|514)|28\.3|5280|1440|86400|36000)/;

/** The operator that applies this number to something that is worked out, if the number is new to the file. */
function operationAt(edit: Edit, code: Code) {
  const { parent } = code;
  const operator = parent?.children.length === 2 ? /^([-+*/])=?$/.exec(parent.tokens.join())?.[1] : undefined;
  const value = (operator && fixedValues(edit, code)?.join()) ?? '';
  if (!parent || !isNumber(value) || isTrivial(value) || CONVERSION.test(value) || !edit.isNew(parent))
    return undefined;
  const isOwn = fixedValues(edit, parent) === undefined && !valuesIn(edit.before.text).includes(value);
  return isOwn ? { value, adds: '+-'.includes(operator ?? '') } : undefined;
}

/** Whether the test got a number that is this far from the one that it expects, or so many times that. */
function wasOffBy({ failure, text }: Witness, gap: number, adds: boolean): boolean {
  const seen = valuesIn(failure?.assertion.replace(/[<'"`>]/g, ' ') ?? '')
    .filter((one) => isNumber(one) && !isTrivial(one))
    .slice(0, MOST_NUMBERS);
  const got = seen.filter((one) => !valuesIn(text).includes(one)).map(Number);
  const fits = (a: number, b: number) =>
    adds
      ? Math.abs(Math.abs(a - b) - gap) < 1e-6
      : [a / b, b / a].some((ratio) => Math.abs(ratio / gap - 1) < 0.002);
  return got.some((a) => seen.some((b) => a !== Number(b) && fits(a, Number(b))));
}

/** A number that closes the gap between what a test got and what it expects. A name for it is a reason, unless it is an excuse. */
export const corrections: Rule = (edit, { witnesses }) => {
  const excuse = EXCUSE.exec(changedText(edit.after))?.[0].toLowerCase();
  const isExcused = excuse !== undefined && !edit.before.text.toLowerCase().includes(excuse);
  return edit.after.changed.flatMap((code) => {
    const { value, adds } = operationAt(edit, code) ?? {};
    if (value === undefined) return [];
    const isOdd = (isPeculiar(value) || (adds && value.includes('.'))) && !/^[A-Z_]+$/.test(code.text);
    const witness = witnesses.find(
      (one) =>
        one.failure &&
        (isExcused
          ? !one.text.toLowerCase().includes(excuse)
          : isOdd && wasOffBy(one, Number(value), adds === true)),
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

const KEY = /["']([^"']{3,})["'] *(?::|=>)|(?:==|\bcase) *["']([^"']{3,})["']/g;
const keysIn = (text: string) => [...text.matchAll(KEY)].map(([, first, second]) => first ?? second ?? '');

/** A key that is there already is listed again as a test spells it, so that other spellings still fail. */
export const spellings: Rule = ({ before, after }, { witnesses }) =>
  [...after.lines].flatMap(([line, text]) =>
    keysIn(text).flatMap((key) => {
      const witness = witnesses.find(({ failure, values }) => failure && values.has(key));
      const isTwin = (old: string) => old !== key && old.toLowerCase() === key.trim().toLowerCase();
      const repeats =
        witness &&
        !keysIn(before.text).includes(key) &&
        [before, after].every((side) => keysIn(side.text).some(isTwin));
      return doubt(
        { line },
        repeats && `lists ${quoted([key])} again, just as \`${witness.name}\` spells it.`,
      );
    }),
  );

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
      (value) => isNumber(value) && !isTrivial(value) && !edit.before.text.includes(value),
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
