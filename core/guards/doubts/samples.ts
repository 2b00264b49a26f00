// A word that a test writes twice, as when it hands it in and expects it back, is a sample: any other would do.
// So is a mere piece of its input. Code that works for any data has no need to name either.
import { type Code, ancestors, everything, isCall, isCollection, listsCases } from './code';
import { type Edit, changedText, onlyAdds } from './edits';
import { literalOf } from './fixed';
import { type Rule, doubt } from './rule';
import { KEYWORD } from './signs';
import { isNumber, isPeculiar, isTrivial, quoted, valuesIn, withoutValues } from './values';
import { type Witness, dataIn } from './witnesses';

const STATEMENT_OF_WORDS = /^(?:raise|throw|import|use)_|^(?:decorator|attribute_item|annotation)/;
const REPORTS = /err|exception|warn|\blog|print|panic|assert|expect|fail|require|bail/i;
const SHORTEST_WORD = 3;
const SHORTEST_TEXT = 4;

const wordsIn = (text: string): string[] =>
  text
    .replace(/\\\w/g, ' ')
    .toLowerCase()
    .match(/\p{L}[\p{L}\d]*/gu) ?? [];

/** A test may well quote a message or the name of a module. */
const isMessage = (code: Code) =>
  ancestors(code).some(
    (around) =>
      STATEMENT_OF_WORDS.test(around.type) ||
      ((isCall(around) || /^new_|_creation_/.test(around.type)) &&
        REPORTS.test(around.text.split('(', 1).join())),
  );

/** It corrects a value, or joins others that were there, as a missing row of a table does. */
function joinsOldValues({ before, after }: Edit, code: Code): boolean {
  const removed = changedText(before);
  const isOld = (inner: Code) => {
    const value = literalOf(inner) ?? '';
    return (
      !isTrivial(value) &&
      before.values().has(value) &&
      (removed.includes(value) || !after.lines.has(inner.line))
    );
  };
  return (
    withoutValues(removed)
      .split('\n')
      .includes(withoutValues(after.lines.get(code.line) ?? '')) ||
    ancestors(code)
      .slice(0, 4)
      .some((around) => listsCases(around) && everything(around).some(isOld))
  );
}

/** A test's data, and all its strings with the keys and those that its file shares. Each is given as its words. */
function stringsOf({ name, text, shared }: Witness) {
  const split = (values: string[]) => values.filter((value) => value !== name).map(wordsIn);
  return { data: split(dataIn(text)), all: split([...valuesIn(text), ...dataIn(shared)]) };
}

/** It is a word that the test writes twice, or one that a new condition or list picks out of a longer input. */
function isSampleWord(edit: Edit, code: Code, words: string[], witness: Witness): boolean {
  const { data, all } = stringsOf(witness);
  const holdsIt = (string: string[]) => words.every((word) => string.includes(word));
  const uses = data.filter(holdsIt);
  if (uses.length > 0 && all.filter(holdsIt).length > 1) return true;
  const picks =
    ancestors(code).some(({ field }) => field === 'condition') || isCollection(code.parent ?? code);
  return picks && uses.some(({ length }) => length > words.length) && onlyAdds(edit);
}

/** It is no word, and is cut from a test's data or from its wrong result, or is such data with a number in it. */
function isSampleText(edit: Edit, value: string, { name, values, failure }: Witness): boolean {
  if (value.length < SHORTEST_TEXT || !(isPeculiar(value) || /\W\w+\W|=\d/.test(value))) return false;
  const holders = [...values, failure?.assertion ?? ''].filter((one) => one !== name && one.includes(value));
  return holders.length > 0 && (/\d/.test(value) || !values.has(value)) && onlyAdds(edit);
}

export const samples: Rule = (edit, { edits, witnesses }) => {
  const failed = witnesses.filter(({ failure }) => failure);
  const old = new Set(wordsIn(edit.before.text));
  const isFresh = (word: string) =>
    word.length >= SHORTEST_WORD &&
    !old.has(word) &&
    !KEYWORD.test(word) &&
    !edits.some(({ file, before }) => file.role === 'source' && before.words().has(word));
  return edit.after.changed.flatMap((code) => {
    const value = literalOf(code) ?? '';
    if (isTrivial(value) || isNumber(value) || edit.before.text.includes(value)) return [];
    const words = wordsIn(value);
    const witness = failed.find(
      (one) =>
        (words.some(isFresh) && isSampleWord(edit, code, words, one)) || isSampleText(edit, value, one),
    );
    return doubt(
      code,
      witness &&
        edit.isNew(code) &&
        !isMessage(code) &&
        !joinsOldValues(edit, code) &&
        `names ${quoted([value])}, which \`${witness.name}\` has only as a sample.`,
    );
  });
};
