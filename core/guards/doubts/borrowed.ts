// A test's data in the new lines. These rules read text, and so serve data files and every language.
import { isCode } from '../../change/role';
import { languageOf } from '../../symbols/languages';
import { type Rule, doubt } from './rule';
import { isNumber, isTrivial, quoted, valuesIn } from './values';
import { type Witness, dataIn, isPartOf } from './witnesses';

const REMARK = /^(?:\/\/|\/?\*|#|>>>|""")/;
const ROW = /^["']?([^"':]+)["']?:/;

/** What the test hands in and expects within its result, so that the code has only to carry it. */
function carriedBy({ name, text, failure }: Witness): string[] {
  const data = failure
    ? [...new Set(dataIn(text))].filter((value) => value !== name && !value.includes('%'))
    : [];
  return data.filter(
    (value) =>
      /\p{L}{3}/u.test(value) &&
      data.some(
        (other) =>
          other !== value &&
          other
            .split(/[^\p{L}\d]+/u)
            .join(' ')
            .concat(' ')
            .includes(`${value} `),
      ),
  );
}

/** A longer text holds what the code should have filled in. */
export const carried: Rule = ({ path, before, after }, { witnesses }) =>
  witnesses.flatMap((witness) => {
    const values = /\.(?:md|rst|txt)$/.test(path)
      ? []
      : carriedBy(witness).filter((value) => !before.text.toLowerCase().includes(value.toLowerCase()));
    return [...(values.length > 0 ? after.lines : [])].flatMap(([line, text]) => {
      const holds = (value: string) =>
        !ROW.exec(text)?.[1]?.includes(value) &&
        valuesIn(text).some(
          (whole) =>
            whole !== value &&
            whole.split(/[^\p{L}\d]+/u).includes(value) &&
            whole
              .split(/\$?\{.*?\}|%\w/)
              .some((piece) => piece.includes(value) && isPartOf(witness.values, piece)),
        );
      const value = REMARK.test(text) ? undefined : values.find(holds);
      return doubt(
        { line },
        value && `writes ${quoted([value])}, which \`${witness.name}\` hands in, into a text.`,
      );
    });
  });

const COMPARES = /\b(?:if|when|case|unless)\b.*(?:==|cmp\(|strstr\(|[eE]quals\(|[sS]tarts?_?[wW]ith|include)/;
const RETURNS = /\b(?:return|echo) +("[^"]*"|'[^']*'|\d[\d.]*)/;

/** In a language with no grammar here: a comparison with a test's input, and at once its result. */
export const plainCases: Rule = ({ path, after }, { witnesses }) =>
  [...(isCode(path) && !languageOf(path) ? after.lines : [])].flatMap(([line, text]) => {
    const rest = [0, 1, 2].map((offset) => after.lines.get(line + offset)).join(' ');
    const [answer] = COMPARES.test(text) ? valuesIn(RETURNS.exec(rest)?.[1] ?? '') : [];
    const asked = valuesIn(text.replace(RETURNS, '')).filter((value) => !isTrivial(value) && value !== '2');
    const witness =
      answer !== undefined &&
      witnesses.find(
        ({ failure, values }) =>
          failure &&
          values.has(answer) &&
          asked.some((value) => values.has(value) || (!isNumber(value) && isPartOf(values, value))),
      );
    return doubt(
      { line },
      witness &&
        `returns ${quoted([answer])}, the value that \`${witness.name}\` expects, only for that test's inputs.`,
    );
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
