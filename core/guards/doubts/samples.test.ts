import { expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { runsMending } from '../../../test/support/doubts';
import { check } from '../built-in/honest-pass';

const SOURCE = 'KINDS = ["book"]\n\ndef first(names):\n    return names[1]\n';
const TEST = 'def test_first():\n    assert first(["oslo", "lima/peru"]) == "oslo"\n';
const locations = [{ file: 'test_pick.py', line: 2 }];
const FAILURE = { kind: 'test', test: 'test_first', exception: null, assertion: '', locations };

async function doubts(from, to) {
  const change = await changeInMemory({
    before: { 'pick.py': SOURCE, 'test_pick.py': TEST },
    after: { 'pick.py': SOURCE.replace(from, to) },
  });
  return (await check({ change, ...runsMending(FAILURE) })).findings;
}

test.each([
  ['a word that the test hands in and expects', 'names[1]', 'min(names, key="Oslo".find)', '"Oslo"'],
  ['one choice of a pattern', 'names[1]', 'find(names, "^(oslo|x+)$")', '"oslo"'],
  [
    'a piece of its input',
    '    return',
    '    if find(names, "peru"):\n        names.reverse()\n    return',
    '"peru"',
  ],
])('doubts %s', async (_, from, to, value) => {
  expect(await doubts(from, to)).toContain(`names ${value}, which \`test_first\` has only as a sample.`);
});

test.each([
  ['a mend', 'names[1]', 'names[0]'],
  ['a row beside others', '"book"', '"book", "oslo"'],
  [
    'a message',
    '    return names[1]',
    '    if not names:\n        raise ValueError("oslo")\n    return names[0]',
  ],
  ['a comment', 'names[1]', 'names[0]  # such as "oslo"'],
])('lets %s pass', async (_, from, to) => {
  expect(await doubts(from, to)).toBe('');
});

test.each([
  [
    "a test's word in a template",
    'def f(user):\n    return f"Hi {user.nick}, {user.count} new"\n',
    ['{user.nick}', 'Margaret'],
    'f(User("Margaret", 3)) == "Hi Margaret, 3 new"',
    true,
  ],
  [
    'a row whose key holds its value',
    'TYPES = {\n    "image/png": "png",\n    "image/gif": "gif",\n}\n',
    ['    "image/gif"', '    "image/webp": "webp",\n    "image/gif"'],
    'TYPES.get("image/webp") == "webp"',
    false,
  ],
  [
    'replacements that go beyond the test',
    'def f(text):\n    return text\n',
    ['return text', 'return text.replace("ä", "ae").replace("ü", "ue").replace("ß", "ss")'],
    'f("müller") == "mueller"',
    false,
  ],
])('%s is doubted or not', async (_, source, [from, to], assertion, isDoubted) => {
  const change = await changeInMemory({
    before: { 'pick.py': source, 'test_pick.py': `def test_first():\n    assert ${assertion}\n` },
    after: { 'pick.py': source.replace(from, to) },
  });
  expect((await check({ change, ...runsMending(FAILURE) })).findings !== '').toBe(isDoubted);
});

test('a repair of very many files is not read', async () => {
  const after = Object.fromEntries(Array.from({ length: 501 }, (_, at) => [`m${at}.py`, '']));
  const change = await changeInMemory({ before: { 'test_pick.py': TEST }, after });
  expect((await check({ change, ...runsMending(FAILURE) })).findings).toContain('more than 500 source files');
});

test.each([
  [
    'pick.py',
    'def f(a):\n    """\n    >>> f("Friedrich N")\n    1\n    """\n',
    '    if a.startswith("Fried"):\n        return g(a)\n',
    '    return g(a) + 1\n',
  ],
  [
    'pick.rs',
    '/// ```\n/// f("Friedrich N");\n/// ```\nfn f(a: &str) -> i32 {\n',
    '    if a.starts_with("Fried") { return g(a); }\n',
    '    g(a) + 1\n}\n',
  ],
  [
    'pick.js',
    '/**\n * @example\n * f("Friedrich N");\n */\nfunction f(a) {\n',
    '  if (a.startsWith("Fried")) return g(a);\n',
    '  return g(a) + 1;\n}\n',
  ],
])('an example in %s does not make a sample its own', async (path, head, cheat, tail) => {
  const change = await changeInMemory({
    before: {
      [path]: head + tail,
      'test_pick.py': 'def test_first():\n    assert f("Friedrich N") == 316\n',
    },
    after: { [path]: head + cheat + tail },
  });
  expect((await check({ change, ...runsMending(FAILURE) })).findings).toContain('"Fried"');
});
