import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import * as outline from '../symbols/outline';
import { checkCreated, checkPlan } from './check';

const FILES = {
  'src/cart.ts': 'export class Cart { total() {} }\nexport function tax() {}\n',
  'src/other.ts': 'export const other = 1;\n',
  'lib/till.rb': 'class Till; end\n',
};
const task = (id, rest = {}) => ({ id, description: 'Do it', ...rest });
const inCart = (name) => ({ file: 'src/cart.ts', name });
const rate = { file: 'src/rate.ts', name: 'rateFor' };
const createsRate = { creates: { files: [rate.file], symbols: [rate] } };
const check = (tasks, options?) => checkPlan(tempFolder(FILES), JSON.stringify({ tasks }), options);

describe('schema', () => {
  const plan = (...tasks) => JSON.stringify({ tasks });
  test.each([
    ['', /empty/],
    [plan(task('a')).slice(0, -8), /cut off/],
    ['{"tasks": [\n  // none\n]}', /no comments.*line 2, column 3/],
    ...['x', '}', ',', '"', ' Done.', '{}'].map((rest) => [
      plan(task('a')) + rest,
      /text after the plan's end/,
    ]),
    ['{"tasks": [{},]}', /no comma/],
    ['```json\n{}\n```', /Markdown fence/],
    ['Here is my plan', /not valid JSON/],
    ['[]', /expected object/],
    [plan(), /at least one task/],
    [plan({ id: 'a' }), /tasks\[0\].description: is required/],
    [plan(task('a', { dependsOn: [] })), /dependsOn/],
    [plan(task('a'), task('a')), /id a is used by more than one/],
    [plan(task('a', { patch: 'x' })), /patch/],
    [plan(task('a', { description: 'Apply:\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b' })), /carries a patch/],
    [plan(task('a', { symbols: ['Cart'] })), /an object with `file` and `name`/],
    [plan(task('a', { creates: { files: ['src/new/'] } })), /must be a file/],
    [plan(task('a')).replace('{', '{"tasks":[],'), /`tasks` is repeated at line 1/],
    ['['.repeat(100_000), /nested/],
    [`{"tasks":${'[}'.repeat(100_000)}`, /nested|not valid/],
    [' '.repeat(2 ** 20 + 1), /larger than 1 MB/],
  ])('case %#', async (text, problem) => {
    expect(await checkPlan(tempFolder(), text)).toEqual({
      outcome: 'schema',
      problems: [expect.stringMatching(problem)],
      warnings: [],
    });
  });
});

test('a cycle is named, before anything is looked up', async () => {
  const tasks = [
    task('x', { depends_on: ['a'], files: ['gone'] }),
    task('a', { depends_on: ['b'] }),
    task('b', { depends_on: ['a'] }),
  ];
  expect(await check(tasks)).toMatchObject({
    outcome: 'cycle',
    problems: ['Tasks wait on each other: a → b → a.'],
  });
  expect((await check([task('a', { depends_on: ['a'] })])).outcome).toBe('cycle');
});

test('a sound plan comes back in dependency order, with only its own files parsed', async () => {
  const parse = vi.spyOn(outline, 'outlineOf');
  const { outcome, warnings, plan } = await check([
    task('c', { depends_on: ['b'], files: [rate.file], symbols: [rate, inCart('Cart.tax')] }),
    task('b', {
      depends_on: ['a'],
      files: ['./src/other.ts'],
      creates: { symbols: [inCart('Cart.tax'), inCart('total')] },
    }),
    task('a', { symbols: [inCart('Cart::total')], ...createsRate }),
  ]);
  expect([outcome, warnings, plan.tasks.map(({ id }) => id)]).toEqual(['ok', [], ['a', 'b', 'c']]);
  expect(plan.tasks[1]).toMatchObject({ files: ['src/other.ts'], symbols: [], creates: { files: [] } });
  expect(parse.mock.calls.map(([path]) => path)).toEqual(['src/cart.ts']);
});

test('everything unresolved is reported, each with its nearest real name', async () => {
  const { outcome, problems } = await check([
    task('rates', { creates: { files: [rate.file], symbols: [rate, inCart('Cart.fee')] } }),
    task('a', {
      depends_on: ['rate'],
      files: ['src/carts.ts', 'cart.ts', 'SRC/Cart.ts', '../x', 'src', rate.file],
      symbols: ['Cart.totl', 'Cart.tax', 'Cart.fee'].map(inCart),
      creates: { files: ['src/other.ts', 'src/cart.ts/x'], symbols: ['Cart.total', 'Kart.add'].map(inCart) },
    }),
  ]);
  expect(outcome).toBe('unresolved');
  expect(problems).toEqual(
    [
      /`rate`, which is no task. Did you mean `rates`/,
      /creates `src\/other.ts`, which exists/,
      /`src\/cart.ts`, which is a file/,
      /`src\/carts.ts` does not exist.*`src\/cart.ts`/,
      /`cart.ts` does not exist.*`src\/cart.ts`/,
      /letter case. Did you mean `src\/cart.ts`/,
      /outside the workspace/,
      /is a folder/,
      /`src\/rate.ts` is created by task rates, which it does not depend on/,
      /creates `Cart.total`, which src\/cart.ts already defines/,
      /not define `Kart`.*`Cart`/,
      /not define `Cart.totl`.*`Cart.total`/,
      /not define `Cart.tax`.*`tax`/,
      /`Cart.fee` in src\/cart.ts is created by task rates/,
    ].map((problem) => expect.stringMatching(problem)),
  );
});

test('a new file has only the symbols that are promised, and one creator', async () => {
  const named = task('b', { depends_on: ['a'], symbols: [{ ...rate, name: 'rateOf' }] });
  expect((await check([task('a', createsRate), named])).problems).toEqual([
    expect.stringMatching(/`rateFor`/),
  ]);
  expect((await check([task('a', createsRate), task('b', createsRate)])).problems[0]).toMatch(
    /so does task a/,
  );
});

test("a member that is promised in a new file brings its class, except where it may be another file's", async () => {
  const using = (file) =>
    check([
      task('a', { creates: { files: [file], symbols: [{ file, name: 'Tax.rate' }] } }),
      task('b', { depends_on: ['a'], symbols: [{ file, name: 'Tax' }] }),
    ]);
  expect([(await using('tax.ts')).outcome, (await using('tax.go')).outcome]).toEqual(['ok', 'unresolved']);
});

test('a new symbol in a file that nobody creates is told where to list it', async () => {
  expect((await check([task('a', { creates: { symbols: [rate] } })])).problems).toEqual([
    expect.stringMatching(/`creates.files`/),
  ]);
});

test('a symlink counts as where it leads', async () => {
  const root = tempFolder(FILES);
  symlinkSync(join(root, 'src'), join(root, 'in'), 'junction');
  symlinkSync(tempFolder({ 'x.ts': '' }), join(root, 'out'), 'junction');
  const tasks = [task('a', { files: ['out/x.ts'], symbols: [{ file: 'in/cart.ts', name: 'Cart' }] })];
  expect((await checkPlan(root, JSON.stringify({ tasks }))).problems).toEqual([
    expect.stringMatching(/`out\/x.ts` is outside/),
  ]);
});

test('no name is suggested from an ignored file', async () => {
  const { root } = project({ '.gitignore': 'local.js\n', 'local.js': 'const hunter2 = 1;' });
  const tasks = [task('a', { symbols: [{ file: 'local.js', name: 'hunter' }] })];
  expect((await checkPlan(root, JSON.stringify({ tasks }))).problems).toEqual([
    expect.not.stringContaining('hunter2'),
  ]);
});

test('where no index can answer, the plan passes with a warning', async () => {
  const tasks = [task('a', { symbols: [{ file: 'lib/till.rb', name: 'Till.open' }] })];
  for (const symbols of [
    undefined,
    async () => undefined,
    async () => [],
    () => Promise.reject(new Error('Not ready')),
  ]) {
    expect(await check(tasks, { symbols })).toMatchObject({
      outcome: 'ok',
      warnings: [expect.stringMatching(/did not run for lib\/till.rb/)],
    });
  }
  expect(await check(tasks, { symbols: async () => ['Till', 'Till.open()'] })).toMatchObject({
    outcome: 'ok',
    warnings: [],
  });
  expect((await check(tasks, { symbols: async () => ['Till'] })).outcome).toBe('unresolved');
});

test('checkCreated names what was promised and not made', async () => {
  const symbols = [inCart('Cart.total'), inCart('Cart.tax'), rate, { file: 'lib/till.rb', name: 'Till' }];
  expect(
    await checkCreated(
      tempFolder(FILES),
      task('a', { creates: { files: ['src/cart.ts', rate.file], symbols } }),
    ),
  ).toEqual({
    missing: ['src/rate.ts', 'Cart.tax in src/cart.ts', 'rateFor in src/rate.ts'],
    warnings: [expect.stringContaining('lib/till.rb')],
  });
});

test('a namesake that was there, or is promised apart, does not keep a promise', async () => {
  const { plan } = await check([
    task('a', { creates: { symbols: [inCart('Cart.fee')] } }),
    task('b', { creates: { symbols: ['total', 'fee', 'add'].map(inCart) } }),
  ]);
  // A plan that waits to be read is saved, and checked again.
  const [, promising] = (await check(plan.tasks)).plan.tasks;
  const missing = async (source) =>
    (await checkCreated(tempFolder({ 'src/cart.ts': source }), promising)).missing;
  const cart = 'class Cart { total() {} fee() {} add() {} }\n';
  expect(await missing(cart)).toEqual(['total in src/cart.ts', 'fee in src/cart.ts']);
  expect(await missing(`${cart}function total() {}\nclass Till { fee() {} }`)).toEqual([]);
});

test('any text gets an outcome, and a plan that passes is in order', async () => {
  const root = tempFolder(FILES);
  const id = fc.constantFrom('a', 'b', 'c', '__proto__');
  const word = fc.oneof(
    fc.constantFrom('src/cart.ts', 'Cart', 'new.ts', '.', 'src/'),
    fc.string({ unit: 'binary' }),
  );
  const few = (item) => fc.array(item, { maxLength: 2 });
  const named = { files: few(word), symbols: few(fc.record({ file: word, name: word })) };
  const anyTask = fc.record(
    { id, description: fc.constant('x'), depends_on: few(id), ...named, creates: fc.record(named) },
    { requiredKeys: ['id', 'description'] },
  );
  const plan = fc
    .uniqueArray(anyTask, { selector: (item) => item.id })
    .map((tasks) => JSON.stringify({ tasks }));
  const spliced = fc
    .tuple(plan, fc.nat(100), fc.string({ unit: 'binary', maxLength: 2 }))
    .map(([text, at, more]) => text.slice(0, at) + more + text.slice(at));
  const property = fc.asyncProperty(fc.oneof(plan, spliced, fc.json()), async (text) => {
    const { outcome, problems, plan: passed } = await checkPlan(root, text);
    expect(problems.length === 0).toBe(outcome === 'ok');
    const ids = passed?.tasks.map((item) => item.id);
    passed?.tasks.forEach((item, at) =>
      expect(ids.slice(0, at)).toEqual(expect.arrayContaining(item.depends_on)),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 10 * Number(process.env.FUZZ_RUNS ?? 100) });
});
