import { expect, test } from 'vitest';
import { readCaptures } from '../support/captures';
import { gatehouse, jsonLines } from '../support/cli';
import { tempFolder } from '../support/project';

const captures = readCaptures();
const capture = (name) => captures.find((each) => each.name === name);

test('prints a line for each file, in order', async () => {
  const [a, b] = [capture('pytest/got-3#1'), capture('pytest/got-4#1')];
  const cwd = tempFolder({ 'a.log': a.output, 'b.log': b.output });
  const args = ['fingerprint', '--json', '--root', a.root, 'a.log', 'b.log', '-'];
  const { exitCode, stdout } = await gatehouse(cwd, args, { input: a.output.replaceAll('\n', '\r\n') });
  const [first, second, piped] = jsonLines(stdout);
  expect(exitCode).toBe(0);
  expect(first.failures).toMatchObject([
    {
      test: 'tests/test_shop.py::test_total',
      exception: 'AssertionError',
      assertion: expect.stringContaining('3 == 5'),
    },
  ]);
  expect(second.fingerprint).not.toBe(first.fingerprint);
  expect(piped.fingerprint).toBe(first.fingerprint);
});

test('without --json, says what failed', async () => {
  const { stdout } = await gatehouse(tempFolder(), ['fingerprint', '-'], {
    input: capture('go/got-3#1').output,
  });
  expect(stdout).toMatch(/^[\da-f]{16} {2}- {2}go, 1 failure\n {2}\S+TestTotal {2}Total\(\) = 3, want 5$/);
});

test.each([
  ['gone.log', /no such file/],
  ['wide.log', /UTF-16/],
])('%s is wrong use', async (file, message) => {
  const cwd = tempFolder({ 'wide.log': Buffer.from('\ufeffFAIL a', 'utf16le') });
  expect(await gatehouse(cwd, ['fingerprint', file])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
