import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { FAKE } from '../../test/support/secrets';
import { createRedactor } from '../secrets/redact';
import { answerRequests } from './look-up';
import { requestsIn } from './reply';

const CART = `import os


class Cart:
    def add(self):
        return 1

    @property
    def total(self):
        subtotal = 2
        return taxed(subtotal)
`;

const FILES = {
  '.gitignore': 'local.py\n',
  'apps/shop/cart.py': CART,
  'apps/shop/local.py': 'taxed = "PRIVATE"\n',
  'apps/shop/.env': 'TAXED_PASSWORD=correct-horse-battery\n',
  'apps/shop/keys.py': `token = '${FAKE.github}'\nlogin('correct-horse-battery')\n`,
  'apps/shop/tests/test_cart.py': 'assert taxed(1)\n',
  'apps/shop/a/util.py': '',
  'apps/shop/b/util.py': '',
  'libs/tax.py': '\ufeffdef taxed(sum):\r\n    return sum\r\n',
};

function ask(lines, { room = 10_000, files = {} } = {}) {
  const { root: top } = project({ ...FILES, ...files });
  const root = join(top, 'apps/shop');
  return answerRequests({ root, top, redactor: createRedactor({ root }) }, requestsIn(lines), room);
}

const TOTAL =
  '⋯ lines 1-3 not shown\nclass Cart:\n⋯ lines 5-7 not shown\n    @property\n    def total(self):\n        subtotal = 2\n        return taxed(subtotal)\n```';
const RANGE = '⋯ lines 1-4 not shown\n    def add(self):\n        return 1\n⋯ lines 7-11 not shown\n```';

test.each([
  ['cart.py', CART],
  ['./cart.py:Cart.total', TOTAL],
  ['apps\\shop\\cart.py::Cart::total()', TOTAL],
  ['cart.py:total', TOTAL],
  ['cart.py:10', TOTAL],
  ['cart.py:5-6', RANGE],
  ['cart.py#L5-L6', RANGE],
  ['cart.py (lines 5 to 6)', RANGE],
  ['cart.py:11-999', '⋯ lines 1-10 not shown\n        return taxed(subtotal)\n```'],
  ['../../libs/tax.py:taxed', '../../libs/tax.py\n```\ndef taxed(sum):\n    return sum\n```'],
  ['libs/tax.py', 'outside the project, so you cannot change it'],
  ['cart.py:Cart.totals', 'The nearest is Cart.total'],
  ['cart.py:40-50', 'The file ends at line 11.'],
  ['cart.py:6-5', 'The range ends before it starts.'],
  ['carts.py:1-2', 'no such file, or git ignores it. The nearest is cart.py'],
  ['util.py', 'Several files have that name: a/util.py, b/util.py'],
  ['tests', 'It is a folder, with: test_cart.py'],
  ['local.py:1-1', 'no such file, or git ignores it'],
  ['.env', 'It cannot be shown'],
])('Read: %s', async (place, expected) => expect(await ask(`Read: ${place}`)).toContain(expected));

test('what does not fit is said, with the parts to ask for', async () => {
  const answer = await ask('Read: cart.py', { room: 150 });
  expect(answer).toContain('Lines 1-11 do not fit. Ask for fewer. Cart.add 5-6, Cart.total 9-11');
  expect(answer).not.toContain('subtotal');
});

test('a search covers the repository, with the project first and tests last', async () => {
  expect(await ask('Search: taxed')).toContain(
    '```\ncart.py:11: return taxed(subtotal)\n../../libs/tax.py:1: def taxed(sum):\ntests/test_cart.py:1: assert taxed(1)\n```',
  );
  expect(await ask('Search: Taxed')).toContain('Not found.');
});

test('a search or a range tells nothing of a secret', async () => {
  const answer = await ask(
    `Search: correct-h\nSearch: ${FAKE.github.slice(0, 9)}\nSearch: login\nRead: keys.py:1-1`,
  );
  expect(answer.match(/Not found/g)).toHaveLength(2);
  expect(answer).toMatch(/keys.py:2: login\('\[redacted:\w+\]'\)[^]*token = '\[redacted:\w+\]'/);
});

test("another package's secrets are masked too", async () => {
  const files = {
    'libs/db/.env': 'DB_PASSWORD=purple-monkey-dish\n',
    'libs/db/open.py': "connect('purple-monkey-dish')\n",
  };
  expect(await ask('Search: connect', { files })).toMatch(/open.py:1: connect\('\[redacted:\w+\]'\)/);
});

test('too many matches, or too many requests, are said', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 50 }, (_, n) => [`many/${n}.py`, 'often\n'.repeat(12)]),
  );
  const answer = await ask(`Search: often\n${'Read: cart.py\n'.repeat(12)}`, { files });
  expect(answer).toMatch(/2 more, from line 11 to 12[^]*Not every match[^]*Only the first 12 requests/);
  expect(answer.length).toBeLessThan(10_000);
});
