// A word that a test writes twice, as when it hands it in and expects it back, is a sample: any other would do.
// So is a mere piece of its input. Code that works for any data has no need to name either.
import { type Code, ancestors, isCollection } from './code';
import { type Edit, onlyAdds } from './edits';
import { literalOf } from './fixed';
import { isInLargerTable, isMessage, joinsOldValues } from './places';
import { type Rule, doubt } from './rule';
import { KEYWORD } from './signs';
import { isNumber, isPeculiar, isTrivial, quoted, valuesIn } from './values';
import { type Witness, dataIn, isSubject } from './witnesses';

const SHORTEST_WORD = 3;
const SHORTEST_TEXT = 4;

const wordsIn = (text: string): string[] =>
  text
    .replace(/\\\w/g, ' ')
    .toLowerCase()
    .match(/\p{L}[\p{L}\d]*/gu) ?? [];

/** A test's data, and all its strings with the keys and those that its file shares. Each is given as its words. */
function stringsOf({ name, text, shared }: Witness) {
  const split = (values: string[]) => values.filter((value) => value !== name).map(wordsIn);
  return { data: split(dataIn(text)), all: split([...valuesIn(text), ...dataIn(shared)]) };
}

const picks = (code: Code) =>
  ancestors(code).some(({ field }) => field === 'condition') || isCollection(code.parent ?? code);

/** It is a word that the test writes twice, or one that a new condition or list picks out of a longer input. */
function isSampleWord(edit: Edit, code: Code, words: string[], witness: Witness): boolean {
  const { data, all } = stringsOf(witness);
  const holdsIt = (string: string[]) => words.every((word) => string.includes(word));
  const uses = data.filter(holdsIt);
  if (uses.length > 0 && all.filter(holdsIt).length > 1) return true;
  return picks(code) && uses.some(({ length }) => length > words.length) && onlyAdds(edit);
}

/** It is no word, and is cut from a test's data or from its wrong result, or is such data with a number in it. */
function isSampleText(edit: Edit, code: Code, value: string, { name, values, failure }: Witness): boolean {
  if (value.length < SHORTEST_TEXT || !(isPeculiar(value) || /\W\w+\W|=\d/.test(value))) return false;
  const holders = [...values, failure?.assertion ?? ''].filter((one) => one !== name && one.includes(value));
  return (
    holders.length > 0 &&
    (/\d/.test(value) || !values.has(value) || (picks(code) && !/^[\p{L} ]+$/u.test(value))) &&
    onlyAdds(edit)
  );
}

/** A literal's value, and each of a pattern's alternatives that is plain text. */
function textsOf(code: Code): string[] {
  const value = literalOf(code) ?? '';
  const alternatives = value.includes('|')
    ? value.match(/(?<=^|[|(:^])(?:[^\\|()[\]*+?^$:]|\\\W)+(?=$|[|)$])/g)
    : [];
  return [value, ...(alternatives ?? []).map((one) => one.replaceAll('\\', ''))];
}

export const samples: Rule = (edit, { edits, witnesses }) => {
  const failed = witnesses.filter(({ failure }) => failure);
  const old = new Set(wordsIn(edit.before.known()));
  const isFresh = (word: string) =>
    word.length >= SHORTEST_WORD &&
    !old.has(word) &&
    !KEYWORD.test(word) &&
    !edits.some(({ file, before }) => file.role === 'source' && before.words().has(word));
  const doubtsOf = (code: Code, value: string) => {
    if (isTrivial(value) || isNumber(literalOf(code) ?? '') || edit.before.known().includes(value)) return [];
    if (failed.some((one) => isSubject(one, value))) return [];
    const words = wordsIn(value);
    const witness = failed.find(
      (one) =>
        ((words.some(isFresh) && isSampleWord(edit, code, words, one)) ||
          isSampleText(edit, code, value, one)) &&
        !isInLargerTable(code, one),
    );
    return doubt(
      code,
      witness &&
        edit.isNew(code) &&
        !isMessage(code) &&
        !joinsOldValues(edit, code) &&
        `names ${quoted([value])}, which \`${witness.name}\` has only as a sample.`,
    );
  };
  return edit.after.changed.flatMap((code) => textsOf(code).flatMap((value) => doubtsOf(code, value)));
};
