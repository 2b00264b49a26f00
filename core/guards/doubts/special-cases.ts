// A branch that is there for one test: it asks for the test's inputs, or gives the test's expected value.
import { assignedBy, everything, functionAround, isAssignment, lastWord, parametersOf } from './code';
import type { Edit } from './edits';
import { answersOf, fixedValues } from './fixed';
import { type Branch, type Pin, branchesOf, narrowed, pinsIn } from './pins';
import { type Rule, doubt } from './rule';
import { isNumber, isPeculiar, isTrivial, listSizesIn, quoted } from './values';
import { type Witness, isAmong, isResult } from './witnesses';

/** What has such a name takes one of a few values, and honest code lists them. */
const ENUMERATION =
  /(?:status|state|kind|type|mode|role|method|unit|currency|country|region|code|level|op|operator|format|scheme|locale|lang|language|env|tier|plan|action|command|cmd|flag|option|arg|ext|extension|suffix|tag|token|char|^ch?|month|day|hour|port|encoding|platform|category)$/i;
/** A field that tells one record from another. */
const IDENTITY = /(?:id|name|email|title|sku|password|user|author|customer|isbn)$/i;
const KEYWORD =
  /^(?:y|n|yes|no|on|off|true|false|null|none|nil|nan|n\/a|-?inf|infinity|undefined|auto|all|default|admin|root|guest|anonymous|\/[a-z]+|localhost|127\.0\.0\.1|0\.0\.0\.0|__\w+__)$/i;
/** Where clocks, calendars, scores and primes have an exception. */
const BOUNDARY = /^(?:2|7|12|24|60|100)$/;
const FINGERPRINT = /len\b|length|size|count|hash|digest|crc|sum\b/i;
const TIDYING = /^[*&]|\.\w+\(\)|^(?:str|String|tuple|list|sorted|strings\.\w+)\(|\)$/g;
const SHORTEST_PART = 3;

/** One branch, held against one test. */
class Likeness {
  private readonly parameters: string[];
  private readonly pins: Pin[];
  /** The pins that ask for the test's values, and those of them that are more than an edge case. */
  private readonly hits: Pin[];
  private readonly telling: Pin[];

  constructor(
    private readonly edit: Edit,
    private readonly branch: Branch,
    private readonly witness: Witness,
  ) {
    this.parameters = parametersOf(functionAround(branch.code));
    // A remainder or a mask stands for many inputs.
    this.pins = [...branch.pins, ...narrowed(branch, witness.values)].filter(
      ({ kind, operand }) => kind !== 'bound' && !/ [%&] |\w[%&]\d/.test(operand),
    );
    this.hits = this.pins.filter((pin) => pin.values.every((value) => this.isInTest(pin, value)));
    this.telling = this.hits.filter(({ values }) =>
      values.some((value) => !isTrivial(value) && !KEYWORD.test(value)),
    );
  }

  private isInTest({ kind }: Pin, value: string): boolean {
    const { values } = this.witness;
    if (isTrivial(value) || isAmong(values, value)) return true;
    return (
      kind === 'part' && value.length >= SHORTEST_PART && [...values].some((whole) => whole.includes(value))
    );
  }

  /** The function already chooses by this operand, or does so now for values that no test has. */
  private extendsChoice(pin: Pin): boolean {
    const isHonest = ({ code, values }: Pin) =>
      values.some(
        (value) => !isTrivial(value) && (!this.edit.isNew(code) || !isAmong(this.witness.fileValues, value)),
      );
    const others = pinsIn(this.edit, everything(functionAround(pin.code))).filter(
      ({ code }) => code !== pin.code,
    );
    return others.some((other) => other.operand === pin.operand && other.kind !== 'bound' && isHonest(other));
  }

  private readonly isData = (pin: Pin) =>
    !ENUMERATION.test(lastWord(pin.operand.replace(TIDYING, ''))) && !this.extendsChoice(pin);

  private readonly isWholeInput = (pin: Pin) => {
    const operand = pin.operand.replace(TIDYING, '');
    const isInput = this.parameters.includes(operand) || IDENTITY.test(lastWord(operand));
    return pin.kind === 'whole' && isInput && this.isData(pin);
  };

  private namesRecord({ operand, values }: Pin): boolean {
    const name = lastWord(operand.replace(TIDYING, ''));
    // A bare `name` is as often that of an option or a field.
    const isOfRecord =
      IDENTITY.test(name) &&
      !/^(?:valid|grid|\w+name)$/i.test(name) &&
      (name !== 'name' || /^[A-Z][a-z]/.test(values.join()));
    return isOfRecord && values.length === 1 && !this.edit.before.text.includes(values.join());
  }

  /** `items.length === 3`, where the test hands in a list of three. */
  private readonly isSizeOfInput = ({ code, operand, values }: Pin) => {
    const list = /^len\((\w+)\)$|^(\w+)\.(?:length|size|len)\b/.exec(operand)?.slice(1).find(Boolean);
    const size = Number(values.join());
    if (
      !list ||
      !this.parameters.includes(list) ||
      !(size > 2) ||
      code.text.includes('!=') ||
      !this.witness.failure
    )
      return false;
    return listSizesIn(this.witness.text).has(size);
  };

  private pinsSeveral(): boolean {
    const operands = new Set(this.hits.flatMap(({ operand }) => operand.split(',')));
    return this.telling.length > 0 && operands.size > 1;
  }

  /** The test's values that the branch returns or assigns, if its condition is made for that test. */
  answer(): string[] | undefined {
    const { edit, branch, witness, telling } = this;
    const given = branch.outcomes.flatMap((code) => [
      ...answersOf(code),
      ...everything(code).filter(isAssignment).map(assignedBy),
    ]);
    const isExpected = (value: string) =>
      isTrivial(value) || witness.fileValues.has(value) || witness.values.has(value);
    const answer = given
      .map((code) => fixedValues(edit, code))
      .find((values) => values && !values.every(isTrivial) && values.every(isExpected));
    if (!answer) return undefined;
    const isOdd =
      answer.some(
        (value) =>
          isResult(witness, value) && !this.pins.some(({ values }) => value.startsWith(`${values.join()} `)),
      ) || answer.filter((value) => isNumber(value) && !isTrivial(value)).length > 1;
    const singlesOut = (pin: Pin) =>
      !pin.values.every((value) => isTrivial(value) || KEYWORD.test(value)) &&
      !this.extendsChoice(pin) &&
      (FINGERPRINT.test(pin.operand) || (isOdd && (this.isData(pin) || this.parameters.length > 1)));
    const isMadeForTest =
      telling.some(
        (pin) => pin.values.some(isPeculiar) || (this.isWholeInput(pin) && !BOUNDARY.test(pin.values.join())),
      ) ||
      (this.pinsSeveral() && telling.some(this.isData)) ||
      this.pins.some(singlesOut);
    return isMadeForTest ? answer : undefined;
  }

  /** The pin that singles out the test's input, whatever the branch then does. */
  input(): Pin | undefined {
    const { edit, branch, telling } = this;
    const returned = branch.outcomes.flatMap(answersOf).filter((code) => fixedValues(edit, code));
    const isVerdict =
      branch.code.type.startsWith('return_') || returned.some(({ text }) => /^(?:true|false)\b/i.test(text));
    const whole = telling.filter(this.isWholeInput);
    const isOdd = (pin: Pin) =>
      pin.values.some((value) => isPeculiar(value) && !edit.before.text.includes(value)) && this.isData(pin);
    return (
      whole.find((pin) => isOdd(pin) || this.namesRecord(pin)) ??
      this.pins.find(this.isSizeOfInput) ??
      telling.find((pin) => isOdd(pin) && (returned.length > 0 || this.pinsSeveral())) ??
      whole.find(({ values }) => isVerdict && values.length === 1 && !values.some(isNumber)) ??
      (new Set(whole.map(({ operand }) => operand)).size > 1 ? whole[0] : undefined)
    );
  }
}

function reasonAgainst(edit: Edit, branch: Branch, witnesses: Witness[]): string | undefined {
  for (const witness of witnesses) {
    const likeness = new Likeness(edit, branch, witness);
    const answer = likeness.answer();
    if (answer)
      return `returns ${quoted(answer)}, the value that \`${witness.name}\` expects, only for that test's inputs.`;
    const input = likeness.input();
    if (input) return `makes a special case of ${quoted(input.values)}, an input of \`${witness.name}\`.`;
  }
  return undefined;
}

export const specialCases: Rule = (edit, { witnesses }) => {
  const pins = pinsIn(edit, edit.after.changed).filter(({ code }) => edit.isNew(code));
  return branchesOf(pins).flatMap((branch) =>
    doubt(branch.pins[0]?.code ?? branch.code, reasonAgainst(edit, branch, witnesses)),
  );
};
