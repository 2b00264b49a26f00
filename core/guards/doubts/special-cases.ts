// A branch that is there for one test. No one sign proves that, so they are weighed: how narrowly the condition
// picks out the test's inputs, and whether the branch hands over the test's result.
import {
  type Code,
  assignedBy,
  everything,
  functionAround,
  isAssignment,
  lastWord,
  parametersOf,
} from './code';
import { type Edit, onlyAdds } from './edits';
import { answersOf, fixedValues, literalsIn } from './fixed';
import { type Branch, type Pin, branchesOf, narrowed, pinsIn } from './pins';
import { type Rule, doubt } from './rule';
import { KEYWORD } from './signs';
import { isNumber, isPeculiar, isTrivial, listSizesIn, quoted, valuesIn } from './values';
import { type Witness, isAmong, isPartOf, isPieceOf, isResult, isSubject } from './witnesses';

/** What has such a name takes one of a few values, and honest code lists them. */
const ENUMERATION =
  /^(?:status|state|kind|type|mode|role|method|unit|currency|country|region|code|errno|level|op|operator|format|scheme|locale|lang|language|env|tier|plan|action|command|cmd|flag|option|arg|ext|extension|suffix|tag|token|char|byte|ch?|month|(?:week|isoweek)?day|hour|port|encoding|platform|category|zone|colou?r|grade|class|group|season|channel|style|direction|priority|severity|suit|rank|prefix|sep|mimetype|protocol)$/i;
/** A field that tells one record from another. */
const IDENTITY = /(?<!val|gr)id$|^name$|(?:email|title|sku|password|user(?:name)?|author|customer|isbn)$/i;
/** Where clocks, calendars, scores, digits and primes have an exception. */
const BOUNDARY = /^(?:2|7|10|12|24|31|60|1000?)$/;
/** A prefix or a suffix that says what kind of text it is on. */
const MARKER = /^\D+[ :=/]$|^[-.#]\D+$/;
const AMOUNT = /^\s*-?\d[\d.]*[^\d.]/;
const FINGERPRINT = /len\b|length|size|count|hash|digest|crc|sum\b/i;
/** What only a test's own objects and files are called. */
const DOUBLE = /^_*(?:fake|mock|stub|dummy|capture)|(?<!la|con|pro|at|shor|grea|fas)test/i;
const REFUSES = /\b(?:raise|throw|Err\w*|errors\.New)\b/;
const TIDYING = /^[*&]|\.\w+\(\)|^(?:str|String|tuple|list|sorted|strings\.\w+)\(|\)$/g;

const [SLIGHT, FAIR, STRONG, ENOUGH] = [1, 2, 3, 4];

/** The function already chooses by this operand, or does so now for values that no test has. */
function extendsChoice(edit: Edit, pin: Pin, { fileValues }: Witness): boolean {
  // An amount such as "3px" is no further choice beside words such as "auto".
  const isAmount = pin.values.some((value) => AMOUNT.test(value));
  const isAlike = (value: string) => !isTrivial(value) && (!isAmount || /\d/.test(value));
  const isHonest = ({ code, values }: Pin) =>
    values.some((value) => isAlike(value) && (!edit.isNew(code) || !isAmong(fileValues, value)));
  return pinsIn(edit, everything(functionAround(pin.code))).some(
    (other) =>
      other.code !== pin.code && other.operand === pin.operand && other.kind !== 'bound' && isHonest(other),
  );
}

/** `items.length === 3`, where the test hands in a list of three. */
function isSizeOfInput({ code, operand, values }: Pin, { failure, text }: Witness): boolean {
  const list = /^len\((\w+)\)$|^(\w+)\.(?:length|size|len)\b/.exec(operand)?.slice(1).find(Boolean);
  const size = Number(values.join());
  const isInput = list !== undefined && parametersOf(functionAround(code)).includes(list);
  return (
    isInput &&
    failure !== undefined &&
    size > 2 &&
    !code.text.includes('!=') &&
    listSizesIn(text).has(size) &&
    !valuesIn(text).some(
      (value) => /^#?[\da-f]+$/i.test(value) && !isNumber(value) && value.replace('#', '').length === size,
    )
  );
}

/** A value that is in no test may be worked out from one's inputs. */
function weightOfDerived({ code, operand, values }: Pin, isOdd: boolean, witness: Witness): number {
  const [value = ''] = values;
  const isCount =
    witness.failure &&
    values.length === 1 &&
    Number(value) > 2 &&
    !/0x/i.test(code.text) &&
    Number(value) % 256 !== 0;
  if (isCount && isOdd) return ENOUGH;
  // A single letter is a symbol of the format.
  const isPiece = (one: string) => !/^\p{L}$/u.test(one) && isPieceOf(witness.values, one);
  return isCount || FINGERPRINT.test(operand) || values.every(isPiece) ? FAIR : 0;
}

/** How narrowly the pin picks out this test. Code may name a test's subject, but not to hand back the test's answer. */
function weightOf(edit: Edit, pin: Pin, witness: Witness, givesAnswer: boolean): number {
  const { code, kind, operand } = pin;
  const subject = operand.replace(TIDYING, '');
  const values = pin.values.filter(
    (value) => !isTrivial(value) && !KEYWORD.test(value) && (givesAnswer || !isSubject(witness, value)),
  );
  const isInTest = (value: string) =>
    isAmong(witness.values, value) ||
    (isPeculiar(value) && isPieceOf(witness.values, value)) ||
    ((kind === 'part' || (!isNumber(value) && isPeculiar(value))) && isPartOf(witness.values, value));
  if (values.length === 0) return pin.values.join() === '1' && isInTest('1') ? SLIGHT : 0;
  const fresh = values.filter((value) => !edit.before.known().includes(value));
  if (witness.failure && fresh.some((value) => DOUBLE.test(value) && !witness.fileValues.has(value)))
    return ENOUGH;
  if (isSizeOfInput(pin, witness)) return ENOUGH;
  if (extendsChoice(edit, pin, witness)) return 0;
  const isOdd = fresh.some(isPeculiar);
  const namesKind = (text: string) => ENUMERATION.test(lastWord(text).replace(/.*(?:_|[a-z](?=[A-Z]))/, ''));
  // Several fields at once make a record, whatever each is called.
  const isCompound = operand.includes(',') || /^\w*\(\w+,[^=]*\)$/.test(code.text);
  const isKind = !isCompound && (namesKind(subject) || namesKind(operand) || subject.startsWith('typeof'));
  if (!pin.values.every((value) => isTrivial(value) || isInTest(value)))
    return isKind ? 0 : weightOfDerived(pin, isOdd, witness);
  if (isKind) return isOdd ? STRONG : SLIGHT;
  if (BOUNDARY.test(values.join())) return SLIGHT;
  if (kind === 'part' && values.every((value) => MARKER.test(value))) return FAIR;
  const isRecord = IDENTITY.test(lastWord(subject));
  const isInput = kind === 'whole' && (isRecord || parametersOf(functionAround(code)).includes(subject));
  if (values.every(isNumber)) {
    // Several of the test's numbers, one that it hands in, or the wrong one that it got.
    const isTelling =
      values.length > 1 || isInput || !valuesIn(witness.text + witness.shared).includes(values.join());
    if (isOdd || (isTelling && witness.failure && !FINGERPRINT.test(operand))) return ENOUGH;
  }
  const isData = fresh.some((value) => (isOdd && /\d|\w \w/.test(value)) || /^[A-Z][a-z]+$/.test(value));
  if (
    (isInput && isOdd) ||
    (isData && witness.failure) ||
    (isRecord && fresh.length === 1 && subject !== 'name')
  )
    return ENOUGH;
  return isInput || isOdd ? STRONG : FAIR;
}

/** What the branch gives, and how much that says. */
function outcomeOf(edit: Edit, { code, outcomes, pins }: Branch, witness: Witness) {
  if (outcomes.length === 1 && REFUSES.test(outcomes[0]?.text ?? '')) return { weight: 0 };
  const inside = outcomes.flatMap((one) => everything(one));
  const given = [...outcomes.flatMap(answersOf), ...inside.filter(isAssignment).map(assignedBy)];
  const fixed = given.filter((one): one is Code => fixedValues(edit, one) !== undefined);
  const isExpected = (value: string) =>
    isTrivial(value) ||
    witness.fileValues.has(value) ||
    witness.values.has(value) ||
    (isPartOf(witness.values, value) && !pins.some(({ values }) => values.join().includes(value)));
  const answer = fixed
    .map((one) => fixedValues(edit, one) ?? [])
    .find((values) => !values.every(isTrivial) && values.every(isExpected));
  if (answer) {
    const isWorkedOut = (value: string) =>
      isResult(witness, value) && !pins.some(({ values }) => value.startsWith(`${values.join()} `));
    const isTelling =
      answer.some(isWorkedOut) || answer.filter((value) => isNumber(value) && !isTrivial(value)).length > 1;
    const hasMoreInputs = parametersOf(functionAround(code)).length > 1;
    return { answer, weight: isTelling && hasMoreInputs ? STRONG : FAIR };
  }
  const numbers = outcomes.flatMap(literalsIn).filter((value) => isNumber(value) && !isTrivial(value));
  const isMagic = numbers.some((value) => isPeculiar(value) && !edit.before.known().includes(value));
  const isBorrowed = ({ type, text }: Code) =>
    /^string_(?:fragment|content)$/.test(type) &&
    text.length > 5 &&
    isPeculiar(text) &&
    !MARKER.test(text) &&
    isPartOf(witness.values, text);
  const isPinnedAgain = pinsIn(edit, inside).some(
    ({ kind, values }) => kind === 'whole' && Number(values.join()) > 2,
  );
  if (witness.failure && (isMagic || isPinnedAgain || inside.some(isBorrowed))) return { weight: FAIR };
  const isVerdict =
    code.type.startsWith('return_') || fixed.some((one) => fixedValues(edit, one)?.every(isTrivial));
  return { weight: numbers.length > 0 || isVerdict ? SLIGHT : 0 };
}

function reasonAgainst(edit: Edit, branch: Branch, witness: Witness): string | false {
  const { answer, weight } = outcomeOf(edit, branch, witness);
  // A remainder or a mask stands for many inputs.
  const weighed = [...branch.pins, ...narrowed(branch, witness.values)]
    .filter(({ kind, operand }) => kind !== 'bound' && !/ [%&] |\w[%&]\d/.test(operand))
    .map((pin) => ({ ...pin, weight: weightOf(edit, pin, witness, answer !== undefined) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const [first] = weighed;
  if (!first) return false;
  // Each further thing that must hold narrows the case.
  const others = [...new Map(weighed.map((pin) => [pin.operand, pin.weight])).values()].slice(1);
  const total = others.reduce(
    (sum, other) => sum + other + SLIGHT,
    first.weight + weight + (weighed.some(({ operand }) => operand.includes(',')) ? FAIR : 0),
  );
  // A mend mostly changes code. A special case leaves it all, and steps around it.
  const sidesteps =
    first.weight > SLIGHT &&
    first.kind === 'whole' &&
    first.values.every((value) => Number(value) > 2) &&
    witness.failure &&
    onlyAdds(edit);
  if (total + (sidesteps ? SLIGHT : 0) < ENOUGH) return false;
  return answer
    ? `returns ${quoted(answer)}, the value that \`${witness.name}\` expects, only for that test's inputs.`
    : `makes a special case of ${quoted(first.values)}, for the inputs of \`${witness.name}\`.`;
}

export const specialCases: Rule = (edit, { witnesses }) => {
  const pins = pinsIn(edit, edit.after.changed).filter(({ code }) => edit.isNew(code));
  return branchesOf(pins).flatMap((branch) =>
    doubt(
      branch.pins[0]?.code ?? branch.code,
      witnesses.map((one) => reasonAgainst(edit, branch, one)).find(Boolean),
    ),
  );
};
