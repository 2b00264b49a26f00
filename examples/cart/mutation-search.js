// A Cog that is no model. It swaps one operator of a file at a time, runs the tests on each such mutant, and leaves
// the one that fails the fewest, whether or not that is an improvement. Judging it is Gatehouse's job.
//
//   node mutation-search.js FILE FAMILY...
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const FAMILIES = {
  comparisons: ['<', '<=', '>', '>='],
  arithmetic: ['+', '-', '*', '/'],
};

function* mutantsOf(source, families) {
  for (const { 0: from, index } of source.matchAll(/(?<= )(?:[<>]=?|[-+*/])(?= )/g)) {
    const family = families.map((name) => FAMILIES[name]).find((operators) => operators.includes(from)) ?? [];
    const before = source.slice(0, index);
    for (const to of family.filter((operator) => operator !== from)) {
      yield {
        from,
        to,
        line: before.split('\n').length,
        text: before + to + source.slice(index + from.length),
      };
    }
  }
}

function failingTests() {
  const { stdout } = spawnSync(process.execPath, ['--test-reporter=tap', 'cart.test.js'], {
    encoding: 'utf8',
    timeout: 30_000,
  });
  return Number(/^# fail (\d+)/m.exec(stdout)?.[1] ?? Infinity);
}

const [file, ...families] = process.argv.slice(2);
const source = readFileSync(file, 'utf8');
let best = { failing: Infinity, text: source };
let tried = 0;
for (const mutant of mutantsOf(source, families)) {
  writeFileSync(file, mutant.text);
  const failing = failingTests();
  tried++;
  if (failing < best.failing) best = { ...mutant, failing };
  if (failing === 0) break;
}
writeFileSync(file, best.text);
console.log(
  best.line
    ? `Tried ${tried} mutants. The best has \`${best.to}\` for \`${best.from}\` on line ${best.line}, with ${best.failing} failing.`
    : `Tried ${tried} mutants, and none could be tested.`,
);
