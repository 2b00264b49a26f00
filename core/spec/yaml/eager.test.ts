import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { eagerYaml } from '../../../scripts/bundle/eager-yaml.mjs';
import { BASE_OPTIONS } from '../../../scripts/bundle/plugins.mjs';
import { parseYaml } from './parse';

const bundled: any = {};

beforeAll(async () => {
  const { outputFiles } = await build({
    ...BASE_OPTIONS,
    entryPoints: ['core/spec/yaml/parse.ts'],
    plugins: [eagerYaml],
    write: false,
  } as any);
  const [{ text }] = outputFiles as any;
  expect(text).toContain('EagerLexer');
  compileFunction(text, ['module'])(bundled);
});

function expectSame(text) {
  expect(bundled.exports.parseYaml(text)).toEqual(parseYaml(text));
}

test('the bundled parser reads every conformance case as the library does', () => {
  const cases = readFileSync('test/cases/specs.jsonl', 'utf8').trim().split('\n');
  for (const text of new Set(cases.flatMap((line) => Object.values(JSON.parse(line).files))))
    expectSame(text);
});

test('and any run of tokens', () => {
  const token = fc.constantFrom(
    ...'a|: |- |? |\n|\r\n|  |\t|[|]|{|}|,|"|\'|#|>|&a |*a|!t |<<|---|...|%Y'.split('|'),
    '|',
  );
  const text = fc.array(token, { size: 'medium' }).map((tokens) => tokens.join(''));
  fc.assert(fc.property(text, expectSame), { seed: 8, numRuns: 20 * Number(process.env.FUZZ_RUNS ?? 100) });
});

test.each(['- ', '? ', ': ', '[', '{a: ', '&a ', '!t ', '"a" ', 'a: |\n', '\n'])(
  'and %j, repeated to the limit of size',
  (unit) => expectSame(unit.repeat(500_000 / unit.length)),
);
