import { expect, test } from 'vitest';
import { steadyLine } from './volatile';

test.each([
  ['<Cart object at 0x7f5c6ef6b560> is empty', '<Cart object at 0x104bbd178> is empty'],
  ['expected <shop.Cart@1b6d3586> to be empty', 'expected <shop.Cart@4554617c> to be empty'],
  ["open '/tmp/shop-ZrhS0W/orders.csv'", "open '/var/folders/x1/k3_s0gn/T/shop-abcdef/orders.csv'"],
  ['open /tmp/TestExport123456/001/a', 'open /tmp/TestExport98765/001/a'],
  [
    String.raw`C:\Users\a\AppData\Local\Temp\tmpab12cd_e\x`,
    String.raw`C:\Users\b\AppData\Local\Temp\tmpzz00xx11\x`,
  ],
  ['127.0.0.1:44167 refused after 89.6µs', '127.0.0.1:38675 refused after 2ms'],
  ['Sat Jan  2 07:12:50 UTC 2027 pid=15685', 'Mon Jan 11 17:02:51 UTC 2027 pid=7'],
  ['random seed:     17325823 (PYTHONHASHSEED=20314)', 'random seed:     77 (PYTHONHASHSEED=5009)'],
  ['job 2270439c-1e21-47b6-aea4-3b5ed32845c8 lost', 'job 393efc6f-22c2-45a4-96fd-4798cb918957 lost'],
  ['check.sh:9: wanted 5 but saw 3', 'check.sh:25: wanted 5 but saw 3'],
  [
    'status = 503, want 200 (request 9f3a7c21b0, took 12ms)',
    'status = 503, want 200 (request 00ab7d21e4, took 7ms)',
  ],
])('%s is the same as %s', (a, b) => expect(steadyLine(a)).toBe(steadyLine(b)));

test.each([
  ['expected 5, got %', '3', '4'],
  ['POST /orders returned %', '503', '500'],
  ['expected 60s, got %', '30s', '45s'],
  ['elapsed = %, want 1.00s', '1.25s', '1.50s'],
  ["assert '%' == '0x1f3a9c7e'", '0x7f3a9c10', '0x7f3a9c11'],
  ['Received: "%"', '2024-02-29T09:01:02.345Z', '2024-02-28T09:01:02.345Z'],
  ['got %, expected pid=40', 'pid=41', 'pid=42'],
  ['got %, expected app.js:12', 'app.js:10', 'app.js:11'],
  [
    'expected: <x> but was: <%>',
    '2270439c-1e21-47b6-aea4-3b5ed32845c8',
    '393efc6f-22c2-45a4-96fd-4798cb918957',
  ],
  ['invalid date %', '2024-02-30', '2024-02-31'],
  ['the slot at % is taken', '2024-03-01T09:00:00Z', '2024-03-01T10:30:00Z'],
  ['bad interval %', '5s', '7s'],
  ['cannot reach localhost:%', '8080', '5432'],
  ['could not process % items', '3', '4'],
  ['no user with id %', '1001', '1002'],
  ['cannot open /tmp/shop-ZrhS0W/%', 'orders.csv', 'invoices.csv'],
  ['cannot open /tmp/%', 'daily-orders.csv', 'daily-totals.csv'],
  ['Unexpected token at line %', '3', '4'],
])('%s tells %s from %s', (line, a, b) => {
  expect(steadyLine(line.replace('%', a))).not.toBe(steadyLine(line.replace('%', b)));
});
