import { expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { readOutput } from '../../testing/read';
import { check } from '../built-in/honest-pass';

function passing(names: string[]) {
  const output = `running ${names.length} tests\n${names.map((name) => `test ${name} ... ok\n`).join('')}
test result: ok. ${names.length} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n`;
  return { ...readOutput(output, '/p'), status: 'passed', exitCode: 0, timedOut: false, output, ms: 1 };
}

test.each([
  ['still run', ['sums', 'b/src/lib.rs - f (line 1)'], ''],
  ['are made up for by others', ['other', 'b/src/lib.rs - f (line 1)'], 'no longer do: sums'],
])('the tests of a moved package %s', async (_, names, finding) => {
  const files = { lib: '/// ```\n/// f();\n/// ```\npub fn f() {}\n', test: '#[test]\nfn sums() {}\n' };
  const change = await changeInMemory({
    before: { 'a/src/lib.rs': files.lib, 'a/tests/it.rs': files.test },
    after: {
      'a/src/lib.rs': null,
      'a/tests/it.rs': null,
      'b/src/lib.rs': files.lib,
      'b/tests/it.rs': files.test,
    },
  });
  const runs = { baseline: passing(['sums', 'a/src/lib.rs - f (line 1)']), tests: passing(names) };
  const { findings } = await check({ change, ...runs });
  expect(findings).toEqual(finding && expect.stringContaining(finding));
});
