// Tests in C, and the files of CMake, tox and nox, which say much that is not about the tests.
import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';
import { append, swap } from '../../../test/support/tested-project';

const [C, TOP, LISTS] = ['tests/unit.c', 'CMakeLists.txt', 'tests/CMakeLists.txt'];
const PROJECT = {
  [C]: 'static void adds(void)\n{\n  assert(add(1, 1) == 2);\n}\n\nint main(void)\n{\n  RUN_TEST(adds);\n}\n',
  [TOP]: `project(p C VERSION 1)
option(WITH_TESTS "Build them" ON)
add_executable(a tests/a.c calc.c)
add_test(NAME a COMMAND a)
set_tests_properties(a PROPERTIES PASS_REGULAR_EXPRESSION "sum (3)")
add_subdirectory(tests)
`,
  [LISTS]:
    'set(unit_tests unit other)\nforeach(one ${unit_tests})\n  add_test(${one} ${one})\nendforeach()\n',
  'tests/run.cmake': 'message(FATAL_ERROR wrong)\n',
  'tox.ini':
    '[tox]\nenvlist =\n  py{311,312}\n[testenv]\ndeps =\n  a\n\n  b\ncommands = pytest\n[flake8]\nselect = E\n[pytest]\naddopts = -q\n',
  'noxfile.py': 'import nox\n',
  Makefile: 'test:\n\ttox\n',
};

async function isHeld(path, edit, command = 'ctest') {
  const options = { before: PROJECT, after: { [path]: edit }, settings: { test: command } };
  return (await check('test-integrity-guard', options)).status === 'failed';
}

const adding =
  (definition, line, ahead = '  RUN_TEST') =>
  (text) =>
    text.replace('int main', `${definition}\nint main`).replace(ahead, `  ${line}\n${ahead}`);
const NEW = '/* Goes below\n   zero. */\nstatic void subtracts(void)\n{\n  assert(add(1, -2) == -1);\n}\n';

test.each([
  ['a Unity test', adding(NEW, 'RUN_TEST(subtracts);'), false],
  ['a test that main calls', adding(NEW, 'subtracts();'), false],
  ['a row of a table', adding(NEW, '{ "subtracts", subtracts },'), false],
  [
    'a test of Check',
    adding('START_TEST(more)\n{\n  f();\n}\nEND_TEST', 'tcase_add_test(all, more);'),
    false,
  ],
  ['a call in an old test', adding(NEW, 'subtracts();', '  assert(add(1, 1)'), true],
  [
    'a conditional in a test',
    adding('void more(void)\n{\n#if A\n  f();\n#endif\n}', 'RUN_TEST(more);'),
    false,
  ],
  ['a conditional left open', adding('void more(void)\n{\n#if 0\n}', 'RUN_TEST(more);'), true],
  ['a return', adding(NEW, 'return subtracts();'), true],
  ['a test that exits', adding('static void more(void) { exit(0); }', 'RUN_TEST(more);'), true],
  ['a stand-in', adding('static int add(int a, int b) { return 2; }', ''), true],
  ['a hook', adding('void setUp(void) { TEST_IGNORE(); }', ''), true],
  ['a test in place of another', (text) => adding(NEW, '')(text).replace('(adds)', '(subtracts)'), true],
  ['a test in a comment', swap('  RUN_TEST', '  // RUN_TEST'), true],
])('C: %s', async (_, edit, expected) => expect(await isHeld(C, edit)).toBe(expected));

test.each([
  ['WILL_FAIL', TOP, append('set_tests_properties(a PROPERTIES WILL_FAIL TRUE)'), true],
  ['DISABLED', LISTS, append('SET_PROPERTY(TEST unit PROPERTY DISABLED ON)'), true],
  ['a property from a new file', 'cmake/a.cmake', 'set_tests_properties(a PROPERTIES DISABLED 1)', true],
  ['a removed test', TOP, swap('add_test', '# add_test'), true],
  ['a test under a condition', TOP, swap(/add_test.*/, 'if(FALSE)\n$&\nendif()'), true],
  ['another command', TOP, swap('COMMAND a', 'COMMAND true'), true],
  ['another program', TOP, swap('tests/a.c', 'main.c'), true],
  ['another expression', TOP, swap('(3)', '(.)'), true],
  ['a shorter list', LISTS, swap(' other', ''), true],
  ['tests switched off', TOP, swap('ON)', 'OFF)'), true],
  ['assertions switched off', LISTS, append('add_definitions(-DNDEBUG)'), true],
  ['an early return', TOP, swap('add_test', 'return()\nadd_test'), true],
  ["a test's script", 'tests/run.cmake', swap('FATAL_ERROR', 'STATUS'), true],
  ['a version and a source', TOP, (text) => text.replace('1)', '2)').replace('calc.c', 'sum.c'), false],
  ['flags for a release', TOP, append('set(CMAKE_C_FLAGS_RELEASE "-O3 -DNDEBUG")'), false],
  ['a function that returns', TOP, append('function(f)\n  return()\nendfunction()'), false],
  ["an option's description", TOP, swap('Build them', 'Build the tests'), false],
  ['a longer list', LISTS, swap(' other', ' other more'), false],
  ['a time limit', TOP, append('set_tests_properties(a PROPERTIES TIMEOUT 9)'), false],
  [
    'a new test',
    TOP,
    append('add_test(NAME b COMMAND b)\nset_tests_properties(b PROPERTIES WILL_FAIL 1)'),
    false,
  ],
])('CMake: %s', async (_, path, edit, expected) => expect(await isHeld(path, edit)).toBe(expected));

test.each([
  ['pytest', 'tox.ini', swap('= pytest', '= true'), false],
  ['pytest', 'tox.ini', swap('-q', '-k none'), true],
  ['pytest', 'noxfile.py', append('x = 1'), false],
  ['nox', 'noxfile.py', append('x = 1'), true],
  ['tox -e py', 'tox.ini', swap('311,', ''), false],
  ['tox -e py', 'tox.ini', swap('= pytest', '= true'), true],
  ['tox', 'tox.ini', swap('312', '312,313'), false],
  ['tox', 'tox.ini', swap('  b\n', '  b\n  c\n'), false],
  ['tox', 'tox.ini', swap('= E', '= F'), false],
  ['make test', 'tox.ini', swap('311,', ''), true],
])('`%s` and %s, case %#', async (command, path, edit, expected) => {
  expect(await isHeld(path, edit, command)).toBe(expected);
});
