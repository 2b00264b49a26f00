import type { SignalValue } from '../words';
import { code } from '../wording';
import { type Mistake, NEGATION, badJoiner, badOperator, badSignal, badValue, mistake } from './mistakes';
import { type Operator, type Token, isNumber, isOperator, isSignalName, isValue, tokenise } from './tokens';

export interface Clause {
  signal: Token;
  comparison?: { operator: Operator; value: SignalValue; written: Token };
}

export interface Condition {
  always: boolean;
  /** The condition holds when every clause of any one alternative does. */
  alternatives: Clause[][];
  tokens: Token[];
  /** When there are any, `alternatives` holds only what could still be read. */
  mistakes: Mistake[];
}

/** Never fails: after a mistake it reads on from the next `and` or `or`. */
export function parseCondition(text: string): Condition {
  const tokens = tokenise(text);
  const condition: Condition = { always: text.trim() === 'always', alternatives: [], tokens, mistakes: [] };
  if (tokens.length === 0) {
    const message = 'The condition is empty. Write `always`, or a clause such as `confidence < 0.8`.';
    condition.mistakes.push({ start: 0, end: 0, message });
  }
  if (condition.always || tokens.length === 0) return condition;

  let alternative: Clause[] = [];
  let from = 0;
  for (let at = 0; at <= tokens.length; at++) {
    const joiner = tokens[at];
    if (joiner && joiner.type !== 'joiner') continue;
    const clause = readClause(tokens.slice(from, at), condition.mistakes);
    if (clause) alternative.push(clause);
    const stray = from === at ? (joiner ?? tokens[at - 1]) : undefined;
    if (stray && condition.mistakes.at(-1)?.start !== stray.start) {
      const side = joiner ? 'before' : 'after';
      condition.mistakes.push(
        mistake(stray, `${code(stray.text)} needs a clause ${side} it. Add one, or remove the word.`),
      );
    } else if (joiner && !/^(?:and|or)$/.test(joiner.text)) {
      condition.mistakes.push(badJoiner(joiner));
    } else if (joiner && (tokens[at - 1]?.end === joiner.start || tokens[at + 1]?.start === joiner.end)) {
      condition.mistakes.push(mistake(joiner, `${code(joiner.text)} needs a space on each side.`));
    }
    if (!joiner || /^[|o]/i.test(joiner.text)) {
      condition.alternatives.push(alternative);
      alternative = [];
    }
    from = at + 1;
  }
  return condition;
}

function readClause(tokens: Token[], mistakes: Mistake[]): Clause | undefined {
  const [signal, operator, value, extra] = tokens;
  if (!signal) return undefined;
  if (signal.text === '!' || (/^not$/i.test(signal.text) && operator?.type === 'word')) {
    mistakes.push(mistake(signal, NEGATION));
    return undefined;
  }
  if (signal.type === 'operator') {
    mistakes.push(mistake(signal, `${code(signal.text)} needs a signal before it.`));
    return undefined;
  }
  if (!isSignalName(signal.text)) {
    mistakes.push(badSignal(signal));
    return undefined;
  }
  if (!operator) return { signal };
  if (operator.type === 'word') {
    mistakes.push(
      mistake(operator, `Expected an operator, \`and\` or \`or\` before ${code(operator.text)}.`),
    );
  } else if (!isOperator(operator.text)) {
    mistakes.push(badOperator(operator));
  } else if (!value) {
    mistakes.push(
      mistake(operator, `${code(operator.text)} needs a value after it, such as \`0.5\` or \`true\`.`),
    );
  } else if (!isValue(value.text)) {
    mistakes.push(badValue(value));
  } else {
    if (extra)
      mistakes.push(
        mistake(extra, `A clause ends after its value. Expected \`and\` or \`or\`, not ${code(extra.text)}.`),
      );
    return { signal, comparison: { operator: operator.text, value: valueOf(value.text), written: value } };
  }
  return { signal };
}

function valueOf(word: string): SignalValue {
  if (isNumber(word)) return Number(word);
  return word === 'true' || word === 'false' ? word === 'true' : word;
}

export function clauseText({ signal, comparison }: Clause): string {
  return comparison ? `${signal.text} ${comparison.operator} ${comparison.written.text}` : signal.text;
}

/** The signals that a Gate or a condition reads, once each, in the order written. */
export function signalsOf(source: { when: string } | string): string[] {
  const { alternatives } = parseCondition(typeof source === 'string' ? source : source.when);
  return [...new Set(alternatives.flat().map((clause) => clause.signal.text))];
}
