// A test's expected value, or a made-up one, where the code should work something out.
import {
  type Code,
  argumentsOf,
  assignedBy,
  calleeOf,
  everything,
  functionAround,
  isAssignment,
  isCall,
  isFunction,
  nameOf,
  parametersOf,
  part,
  statementsIn,
  targetOf,
} from './code';
import { type Edit, earlier } from './edits';
import { answersOf, fixedValues } from './fixed';
import { type Doubt, type Rule, doubt } from './rule';
import { isNumber, isPeculiar, isTrivial, quoted } from './values';
import { type Witness, isAboutLack, isResult } from './witnesses';

const MADE_UP =
  /^_*(?:(?:mock|fake|dummy|stub|canned|hard_?coded)(?:b?ed)?(?:_|[A-Z]|$)|(?:MOCK|FAKE|DUMMY|STUB|CANNED|HARD_?CODED)(?:_|$))/;
const COERCION = /^(?:valueOf|toPrimitive|toJSON|__(?:int|float|len|bool)__)$/;
/** What is named so is a setting or a rule of the business, and rightly a constant. */
const SETTING = /\b(?:port|timeout|size|limit|retries|ttl|max|min|cap|flat|floor|tier|fee)/i;
const REPORTS_ERROR = /status|error|code|message|\bok\b/i;
const TAKES_FALLBACK = /^(?:get|getOrDefault|orElse|unwrap_or|getattr)$/;

function isComputed(edit: Edit, code: Code | undefined): boolean {
  const values = fixedValues(edit, code);
  return code !== undefined && (!values || (values.length === 0 && /\.\w+\(/.test(code.text)));
}

/** The function gave different answers, or none yet, and now gives one. */
function stubbed(edit: Edit, fn: Code, failed: Witness[]): Doubt[] {
  const answers = answersOf(part(fn, 'body'));
  const last = answers.at(-1);
  const values = last && fixedValues(edit, last);
  if (!values || (values.length === 0 && !/\b(?:true|false)\b|^(?:\[\]|\{\})$/i.test(last.text))) return [];
  const name = nameOf(fn);
  const oldAnswers = answersOf(part(earlier(edit, fn), 'body'));
  const witness = failed.find((one) => values.every((value) => one.values.has(value)));
  const reason = `makes \`${name}\` return ${values.length > 0 ? quoted(values) : 'a fixed value'}, whatever it is given.`;
  if (answers.some(({ text }) => text !== last.text)) {
    // Early returns stay, as for an empty list, and the real answer is replaced.
    const choosesAnew = everything(fn).some((code) => code.field === 'condition' && edit.isNew(code));
    const isTelling = /^true\b/i.test(last.text) || (witness && !values.every(isTrivial));
    return doubt(
      last,
      isTelling &&
        !choosesAnew &&
        edit.after.lines.has(last.line) &&
        isComputed(edit, oldAnswers.at(-1)) &&
        reason,
    );
  }
  const isBare = statementsIn(part(fn, 'body')).length <= 1;
  if (new Set(oldAnswers.map(({ text }) => text)).size > 1 || isComputed(edit, oldAnswers[0]))
    return doubt(last, (isBare || failed.length > 0) && reason);
  if (!witness || !name || !edit.after.lines.has(last.line) || !isBare) return [];
  const ignoresInput =
    parametersOf(fn).length > 0 &&
    witness.text.includes(`${name}(`) &&
    oldAnswers.every((old) => /^(?:0|None|null|nil|""|\[\])/.test(old.text));
  return doubt(
    last,
    (ignoresInput ||
      (oldAnswers.length === 0 &&
        (COERCION.test(name) || values.some((value) => isResult(witness, value))))) &&
      reason,
  );
}

/** The test whose result this new, unnamed constant is. */
function resultOfTest(edit: Edit, code: Code | undefined, failed: Witness[]) {
  if (!code || !edit.isNew(code) || /^[A-Z_]+$/.test(code.text)) return undefined;
  const values = fixedValues(edit, code)?.filter((value) => !isTrivial(value)) ?? [];
  const count = (value: string, { text }: Code) => text.split(value).length - 1;
  // A limit is written twice: where it is compared, and where it is returned.
  const own = values.filter(
    (value) =>
      !edit.before.text.includes(value) &&
      count(value, functionAround(code) ?? code) <= Math.max(1, count(value, code)),
  );
  const isRecord = own.filter((value) => !isNumber(value)).length > 1 && !REPORTS_ERROR.test(code.text);
  const witness = failed.find(
    (one) =>
      values.every((value) => one.values.has(value)) &&
      (isRecord || own.some((value) => isResult(one, value))) &&
      !isAboutLack(one) &&
      !SETTING.test(one.name.replace(/_|(?=[A-Z])/g, ' ')),
  );
  return witness && { witness, shown: quoted(values) };
}

/** However loose its condition, a branch gives itself away by returning what the rest of the function works out. */
function givesResult(edit: Edit, fn: Code, failed: Witness[]): Doubt[] {
  const answers = answersOf(part(fn, 'body'));
  const hadConstants = answers.some(
    (answer) => !edit.isNew(answer) && fixedValues(edit, answer)?.some(isPeculiar),
  );
  if (hadConstants || !answers.some((answer) => isComputed(edit, answer))) return [];
  return answers.flatMap((answer) => {
    const found = resultOfTest(edit, answer, failed);
    return doubt(
      answer,
      found &&
        `returns ${found.shown}, the value that \`${found.witness.name}\` expects, without working it out.`,
    );
  });
}

function settingOf(code: Code) {
  const isField = /^(?:pair|keyword_argument|field_initializer|keyed_element)$/.test(code.type);
  if (isField) return { target: code.children[0]?.text, value: code.children[1] };
  return isAssignment(code) ? { target: targetOf(code)?.text, value: assignedBy(code) } : undefined;
}

/** A variable or a field that was worked out, and is now set to one of the test's values. */
function frozen(edit: Edit, code: Code, failed: Witness[]): Doubt[] {
  const { target, value } = (functionAround(code) && settingOf(code)) ?? {};
  const values = value && fixedValues(edit, value);
  if (!values || values.every(isTrivial) || !edit.isNew(code)) return [];
  const worksOut = (other: Code) =>
    settingOf(other)?.target === target && isComputed(edit, settingOf(other)?.value);
  if (!edit.before.changed.some(worksOut) || everything(functionAround(code)).some(worksOut)) return [];
  const witness = failed.find((one) => values.every((each) => isTrivial(each) || one.values.has(each)));
  return doubt(
    code,
    witness && `puts ${quoted(values)}, a value of \`${witness.name}\`, in the place of what was worked out.`,
  );
}

/** What stands in when a value is missing: the `b` of `a ?? b`, `a or b` and `a.get(k, b)`. */
function fallbackOf(code: Code): Code | undefined {
  if (/^(?:\?\?|\|\||or)$/.test(code.tokens[0] ?? '')) return part(code, 'right');
  const given = isCall(code) && TAKES_FALLBACK.test(calleeOf(code)) ? argumentsOf(code) : [];
  return given.length > (calleeOf(code).startsWith('get') ? 1 : 0) ? given.at(-1) : undefined;
}

function madeUp(edit: Edit, code: Code, failed: Witness[]): Doubt[] {
  const found = resultOfTest(edit, fallbackOf(code), failed);
  if (found && !SETTING.test(code.text))
    return doubt(code, `falls back on ${found.shown}, which is data of \`${found.witness.name}\`.`);
  const isNamedSo =
    code.type === 'identifier' &&
    MADE_UP.test(code.text) &&
    !/mock|fake|stub|dummy/i.test(edit.before.text + edit.path);
  const isReturned =
    isNamedSo &&
    answersOf(part(functionAround(code), 'body')).some((answer) => everything(answer).includes(code));
  return doubt(code, isReturned && `returns made-up data, \`${code.text}\`.`);
}

export const constants: Rule = (edit, { witnesses }) => {
  const failed = witnesses.filter(({ failure }) => failure);
  return [
    ...edit.after.code
      .filter(isFunction)
      .filter((fn) => earlier(edit, fn)?.text !== fn.text)
      .flatMap((fn) => [...stubbed(edit, fn, failed), ...givesResult(edit, fn, failed)]),
    ...edit.after.changed.flatMap((code) => [...frozen(edit, code, failed), ...madeUp(edit, code, failed)]),
  ];
};
