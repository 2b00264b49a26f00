// A goal of three tasks for the cart, once its bug is fixed.
import { patch } from './cart';

export const GOAL = 'Add 20% tax to the cart';

export const PLAN = {
  tasks: [
    {
      id: 'tax',
      description: 'Work out the tax on an amount',
      creates: { files: ['tax.js'], symbols: [{ file: 'tax.js', name: 'taxFor' }] },
    },
    {
      id: 'gross',
      description: 'Add the tax to the total',
      depends_on: ['tax'],
      symbols: [{ file: 'cart.js', name: 'total' }],
      creates: { symbols: [{ file: 'cart.js', name: 'gross' }] },
    },
    {
      id: 'test',
      description: 'Test the gross total',
      depends_on: ['gross'],
      creates: { files: ['tax.test.js'] },
    },
  ],
};

export const INVENTED_PLAN = JSON.stringify(PLAN).replace('"name":"total"', '"name":"totalPrice"');

export const TASK_REPLIES = [
  patch('tax.js', '', 'function taxFor(amount) {\n  return amount / 5;\n}\n\nmodule.exports = { taxFor };'),
  patch(
    'cart.js',
    'module.exports = { total };',
    "function gross(items) {\n  return total(items) + require('./tax').taxFor(total(items));\n}\n\nmodule.exports = { total, gross };",
  ),
  patch(
    'tax.test.js',
    '',
    "require('node:test')('adds tax', () =>\n  require('node:assert').strictEqual(require('./cart').gross([{ price: 10, quantity: 1 }]), 12));",
  ),
];
