import { expect, test } from 'vitest';
import { steady } from './volatile';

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
  ['0 != 5 : random seed was 3372656296', '0 != 5 : random seed was 122568723'],
  [
    '0 != 7 : order 56df1d1b-23c4-44aa-a884-6b5dfcdfd756',
    '0 != 7 : order 241d6535-35ef-4adc-b658-919e301d55a6',
  ],
  ['pid 26613 seed 17: got 0', 'pid 26652 seed 98: got 0'],
  [
    'datetime.datetime(2031, 1, 2, 10, 15, 46, 261406): late',
    'datetime.datetime(2031, 1, 2, 10, 16, 7, 4649): late',
  ],
  [
    'stale at 2031-01-02 10:17:04.30 +0000 UTC m=+0.000249',
    'stale at 2031-01-03 11:17:05.13 +0000 UTC m=+0.0713',
  ],
  ['{"time": "2031-01-02T10:17:04Z"} lost', '{"time": "2031-01-03T11:17:05Z"} lost'],
  ['child 13710 exited', 'child 13729 exited'],
  ['shop[11563]: error: lost', 'shop[984]: error: lost'],
  ['make: *** [Makefile:3: test] Error 1', 'make: *** [Makefile:109: test] Error 1'],
  ['assert [<shop.Cart....320ff135d0>] == []', 'assert [<shop.Cart....f9a8780350>] == []'],
  ['got {P:0x34b423214138}', 'got {P:0x32b6a5316088}'],
  ['<Thread(a, started 140591593429888)>', '<Thread(a, started 139693511277440)>'],
  ["<socket laddr=('127.0.0.1', 39297)> != 0", "<socket laddr=('127.0.0.1', 58095)> != 0"],
  ['Actual: #<Proc:0x00007f34af367348 t.rb:5>', 'Actual: #<Proc:0x00007f629cebe988 t.rb:112>'],
])('%s is the same as %s', (a, b) => expect(steady(a)).toBe(steady(b)));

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
  ['parsing time "%": out of range', '2030-13-01T01:02:03Z', '2030-14-01T01:02:03Z'],
  ["Invalid isoformat string: '%'", '2030-01-01 25:02:03', '2030-01-01 26:02:03'],
  ['rows[%]: invalid email', '1042', '1977'],
  ['child % has no parent', '1001', '1002'],
  ['no slot at datetime.datetime(2030, 1, 2, 3, %)', '4', '5'],
])('%s tells %s from %s', (line, a, b) => {
  expect(steady(line.replace('%', a))).not.toBe(steady(line.replace('%', b)));
});
