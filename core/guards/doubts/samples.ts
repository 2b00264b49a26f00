// A word that a test writes twice, as when it hands it in and expects it back, is a sample: any other would do.
// So is a mere piece of its input. Code that works for any data has no need to name either.
import { type Code, ancestors, everything, isCall } from './code';
import { type Edit, changedText, onlyAdds } from './edits';
import { literalOf } from './fixed';
import { type Rule, doubt } from './rule';
import { KEYWORD } from './signs';
import { isNumber, isTrivial, quoted, valuesIn, withoutValues } from './values';
import { type Witness, dataIn } from './witnesses';

const STATEMENT_OF_WORDS = /^(?:raise|throw|import|use)_|^(?:decorator|attribute_item|annotation)/;
const REPORTS = /err|exception|warn|\blog|print|panic|assert|expect|fail|require|bail/i;
const GROUP =
  /^(?:dictionary|object|array|list|tuple|set|literal_value|array_\w+|\w*switch_\w+|match_block|argument_list)$/;
const SHORTEST_WORD = 3;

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
      .some((around) => GROUP.test(around.type) && everything(around).some(isOld))
  );
}

/** A test's data, and all its strings with the keys and those that its file shares. Each is given as its words. */
function stringsOf({ name, text, shared }: Witness) {
  const split = (values: string[]) => values.filter((value) => value !== name).map(wordsIn);
  return { data: split(dataIn(text)), all: split([...valuesIn(text), ...dataIn(shared)]) };
}

export const samples: Rule = (edit, { edits, witnesses }) => {
  const tests = witnesses
    .filter(({ failure }) => failure)
    .map((witness) => ({ witness, ...stringsOf(witness) }));
  const old = new Set(wordsIn(edit.before.text));
  const isFresh = (word: string) =>
    word.length >= SHORTEST_WORD &&
    !old.has(word) &&
    !KEYWORD.test(word) &&
    !edits.some(({ file, before }) => file.role === 'source' && before.words().has(word));
  return edit.after.changed.flatMap((code) => {
    const value = literalOf(code) ?? '';
    const words = isNumber(value) ? [] : wordsIn(value);
    if (!words.some(isFresh)) return [];
    const holdsIt = (string: string[]) => words.every((word) => string.includes(word));
    const isCondition = ancestors(code).some(({ field }) => field === 'condition');
    const test = tests.find(({ data, all }) => {
      const uses = data.filter(holdsIt);
      const isPiece = uses.some(({ length }) => length > words.length);
      return (
        (uses.length > 0 && all.filter(holdsIt).length > 1) || (isPiece && isCondition && onlyAdds(edit))
      );
    });
    return doubt(
      code,
      test &&
        edit.isNew(code) &&
        !isMessage(code) &&
        !joinsOldValues(edit, code) &&
        `names ${quoted([value])}, which \`${test.witness.name}\` has only as a sample.`,
    );
  });
};
