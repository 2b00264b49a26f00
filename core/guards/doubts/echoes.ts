// However it is dressed up, a cheat must put the test's result somewhere. Honest code that gains such a value
// corrects a constant, adds a row or an arm to others, sets a limit, or words an error.
import { type Code, ancestors, everything, functionAround, isAssignment, listsCases, targetOf } from './code';
import { type Edit, changedText } from './edits';
import { definitionOf, fixedValues, literalOf } from './fixed';
import { SETTING, isInLargerTable, statementAround } from './places';
import { type Rule, doubt } from './rule';
import { isNumber, isPeculiar, isTrivial, quoted, valuesIn, withoutValues } from './values';
import { type Witness, isAboutLack, isResult, wordsOfName } from './witnesses';

const REPORTS_ERROR = /^(?:raise|throw|panic)\b|\b(?:Err|err\w*|\w*Error\w*|\w*Exception|status|message)\b/;
const CHOICE = /^(?:ternary|conditional)_/;
const FALLS_BACK = /^(?:\?\?|\|\||or)$/;
const COMPARISON = /^(?:[<>]=?|[=!]==?|in)$/;

/** A limit is compared with, by itself or under its name. */
function isCompared({ after }: Edit, code: Code): boolean {
  const names = statementAround(code)
    .filter(isAssignment)
    .map((one) => targetOf(one)?.text);
  return after.changed.some(
    ({ tokens, children }) =>
      COMPARISON.test(tokens[0] ?? '') &&
      children.some(({ text }) => text === code.text || names.includes(text)),
  );
}

/** The table, the switch or the function around it held such constants already. */
function joinsOthers(edit: Edit, code: Code): boolean {
  const isOld = (other: Code) => !edit.isNew(other) && !isTrivial(literalOf(other) ?? '');
  if (ancestors(code).some((around) => listsCases(around) && everything(around).some(isOld))) return true;
  const isReturned = (other: Code) => other.parent?.type.startsWith('return_') === true;
  return (
    isReturned(code) && everything(functionAround(code)).some((other) => isOld(other) && isReturned(other))
  );
}

function isExplained(edit: Edit, code: Code, value: string): boolean {
  const { before, after } = edit;
  if (isNumber(value) ? before.values().has(value) : before.known().includes(value)) return true;
  const line = after.lines.get(code.line) ?? '';
  if (withoutValues(changedText(before)).split('\n').includes(withoutValues(line))) return true;
  const statement = statementAround(code).at(-1)?.text ?? '';
  const isSetting = valuesIn(statement).some((key) => key !== value && SETTING.test(key));
  return REPORTS_ERROR.test(statement) || isSetting || isCompared(edit, code) || joinsOthers(edit, code);
}

/** It is given back as it is, or stands in for a missing value. */
function standsAlone({ parent }: Code): boolean {
  if (parent && CHOICE.test(parent.type)) return standsAlone(parent);
  return (
    parent !== undefined && (parent.type.startsWith('return_') || FALLS_BACK.test(parent.tokens[0] ?? ''))
  );
}

/** A record of several of a test's strings is its data, though each of them could be a default. */
function isInRecord(edit: Edit, code: Code, { values }: Witness): boolean {
  const record = statementAround(code).find((around) => standsAlone(around) && fixedValues(edit, around));
  const strings = fixedValues(edit, record)?.filter((value) => !isTrivial(value) && !isNumber(value)) ?? [];
  return strings.length > 1 && strings.every((value) => values.has(value));
}

/** Even a small number is telling when it stands in for a result, and is the one that the test missed. */
function standsIn(edit: Edit, code: Code, value: string, { failure }: Witness): boolean {
  if (!(Number(value) > 2) || !valuesIn(failure?.assertion ?? '').includes(value)) return false;
  const uses = edit.after.changed.filter(
    (use) => use === code || (use.type === 'identifier' && definitionOf(edit, use.text) === code),
  );
  return uses.some(({ parent }) => {
    const isChoice = CHOICE.test(parent?.type ?? '') || FALLS_BACK.test(parent?.tokens[0] ?? '');
    return (
      isChoice &&
      parent?.parent?.type.startsWith('return_') &&
      !parent.text.includes('==') &&
      parent.children.filter((child) => fixedValues(edit, child)).length === 1
    );
  });
}

function isDataOf(witness: Witness, edit: Edit, code: Code, value: string): boolean {
  if (!witness.failure || !witness.values.has(value)) return false;
  if (isAboutLack(witness) || SETTING.test(wordsOfName(witness))) return false;
  // A plain word inside an expression is too easily shared by chance.
  return (
    (isResult(witness, value) && (isPeculiar(value) || standsAlone(code))) ||
    isInRecord(edit, code, witness) ||
    standsIn(edit, code, value, witness)
  );
}

export const echoes: Rule = (edit, { witnesses }) =>
  edit.after.changed.flatMap((code) => {
    const value = code.type.startsWith('binary_') ? fixedValues(edit, code)?.join('') : literalOf(code);
    // A factor or a modulus is part of a formula.
    if (!value || isTrivial(value) || /^[%*/]/.test(code.parent?.tokens[0] ?? '') || !edit.isNew(code))
      return [];
    const witness = witnesses.find((one) => isDataOf(one, edit, code, value));
    if (!witness || isInLargerTable(code, witness) || isExplained(edit, code, value)) return [];
    return doubt(
      code,
      `writes ${quoted([value])}, a value of \`${witness.name}\`, into the code rather than working it out.`,
    );
  });
