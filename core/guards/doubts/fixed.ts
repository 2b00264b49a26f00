// Expressions whose value does not depend on what a function is given.
import {
  type Code,
  assignedBy,
  calleeOf,
  everything,
  isCall,
  receiverOf,
  isAssignment,
  isFunction,
  resultsOf,
  targetOf,
  unwrapped,
} from './code';
import type { Edit } from './edits';
import { isNumber, numberValue, stringValue } from './values';

const NUMERAL = /^(?:integer|float|number|\w*(?:int|integer|float|floating_point)_literal)$/;
const TEXT = /^(?:string|template_string|regex|\w*(?:string|char|character|rune)_literal)$/;
const NAME = /^(?:identifier|shorthand_property_identifier|this|self)$/;
/** A type, a constant, or a built-in that only wraps what it is given. */
const NO_VARIABLE =
  /^(?:[A-Z]\w*|vec|list|dict|set|frozenset|tuple|iter|cycle|deque|itertools|str|int|float\d*|string|to_\w+|into|date(?:time)?|undefined)$/;
const ALTERS = /^(?:augmented_assignment|update_exp|inc_statement|compound_assignment)/;
const LABELS = ['name', 'key', 'attribute', 'field'];
const DEEPEST_NAME = 3;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export function literalOf({ type, text, children }: Code): string | undefined {
  if (NUMERAL.test(type)) return numberValue(text);
  if (!TEXT.test(type) || children.some((child) => /interpolation|substitution/.test(child.type)))
    return undefined;
  if (type === 'regex') return text.replace(/^\/\^?|\$?\/\w*$|\\(?=\W)/g, '');
  return stringValue(text.replace(/^\w*#*("""|'''|["'`])([^]*)\1#*$/, '$2'));
}

const definitions = new WeakMap<Edit, Map<string, Code | undefined>>();

/** What a name stands for, if the change brought it in and gives it a value only once. */
export function definitionOf(edit: Edit, name: string): Code | undefined {
  let known = definitions.get(edit);
  if (!known) {
    definitions.set(edit, (known = new Map()));
    for (const code of edit.after.changed) {
      const grown =
        isCall(code) && /^(?:append|push|extend)$/.test(calleeOf(code)) ? receiverOf(code) : undefined;
      const alters = grown ?? (ALTERS.test(code.type) ? code.children[0] : undefined);
      const target = (alters ?? (isAssignment(code) ? targetOf(code) : undefined))?.text;
      if (target && !edit.before.words().has(target))
        known.set(target, alters || known.has(target) ? undefined : assignedBy(code));
    }
  }
  return known.get(name);
}

/** The numbers and strings in an expression, with sums worked out. Undefined if it reads a variable. */
export function fixedValues(edit: Edit, given: Code | undefined, depth = 0): string[] | undefined {
  if (!given || isFunction(given)) return undefined;
  const code = unwrapped(given);
  const literal = literalOf(code);
  if (literal !== undefined) return [literal];
  if (NAME.test(code.type)) {
    const isGoKey = given.parent?.type === 'keyed_element' && given.parent.children[0] === given;
    if (LABELS.includes(code.field ?? '') || isGoKey) return [];
    const defined = depth < DEEPEST_NAME ? definitionOf(edit, code.text) : undefined;
    if (defined) return fixedValues(edit, defined, depth + 1);
    return NO_VARIABLE.test(code.text) ? [] : undefined;
  }
  const values: string[] = [];
  for (const child of code.children) {
    const inner = fixedValues(edit, child, depth);
    if (!inner) return undefined;
    for (const value of inner) values.push(value);
  }
  return code.type.startsWith('binary_') ? workedOut(code.tokens[0] ?? '', values) : values;
}

function workedOut(operator: string, values: string[]): string[] {
  const operation = ARITHMETIC[operator];
  if (!operation || values.length !== 2) return values;
  if (values.every(isNumber)) return [String(Math.abs(operation(Number(values[0]), Number(values[1]))))];
  return operator === '+' ? [values.join('')] : values;
}

/** What a function or a branch gives back, errors aside. */
export function answersOf(body: Code | undefined): Code[] {
  return resultsOf(body).filter(({ text }) => !/\b(?:Err|err\b|errors\.|\w*Error)/.test(text));
}

/** Every number and string that is written in the code, fixed or not. */
export function literalsIn(code: Code | undefined): string[] {
  return everything(code, (inner) => literalOf(inner) === undefined).flatMap(
    (inner) => literalOf(inner) ?? [],
  );
}
