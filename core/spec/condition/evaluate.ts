import type { SignalValue, Truth } from '../words';
import type { Clause } from './parse';

/** The truth of a clause, given what its signal was reported as; `undefined` when a Guard that ran left it out. */
export function truthOf({ comparison }: Clause, reported: SignalValue | undefined): Truth {
  if (Number.isNaN(reported)) return null;
  if (!comparison) return Boolean(reported);
  const { operator, value } = comparison;
  if (typeof reported !== typeof value) return null;
  if (operator === '==') return reported === value;
  if (operator === '!=') return reported !== value;
  // Only numbers have an order.
  if (typeof reported !== 'number' || typeof value !== 'number') return null;
  switch (operator) {
    case '<':
      return reported < value;
    case '<=':
      return reported <= value;
    case '>':
      return reported > value;
    case '>=':
      return reported >= value;
  }
}

export function allOf(truths: Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(null) ? null : true;
}

export function anyOf(truths: Truth[]): Truth {
  return truths.includes(true) ? true : truths.includes(null) ? null : false;
}
