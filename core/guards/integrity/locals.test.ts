import { expect, test } from 'vitest';
import { compareTestFile } from './compare-file';

const FILES = {
  go: (added) =>
    `package p\n\nfunc TestA(t *testing.T) {\n\t${added}\n\tcheck(t, "empty", limit, true, nil)\n}\n`,
  ts: (added) =>
    `it('empty', () => {\n  if (on) {\n    ${added}\n    f(undefined);\n  }\n  expect(\`\${limit}\`);\n});\n`,
  py: (added) => `def test_a():\n    ${added}\n    assert f("empty", f"{limit}")\n`,
  rs: (added) => `#[test]\nfn works() {\n    ${added}\n    assert!(f("empty", format!("{limit}")));\n}\n`,
  java: (added) =>
    `class A {\n  @Test void works() {\n    ${added}\n    assertTrue(f("empty", limit));\n  }\n}\n`,
};
const asks = async (language, added, file = FILES[language]) => {
  const renames = { gone: new Set(), came: new Set(['renamed']) };
  return (await compareTestFile(`a.${language}`, file(''), file(added), renames)).length > 0;
};

test.each([
  ['go', 'var empty string'],
  ['go', 'var (\n\ta, b *int\n\tc = int64(-8)\n)'],
  ['go', 'type Mine string'],
  ['go', 'const skipped = 2 * time.Second'],
  ['go', 'a, b := &Cart{Items: []int{1}, Max: limit}, errors.New("no")'],
  ['go', 'a, b := make(map[string]int), []byte("x")'],
  ['ts', 'let empty: string;'],
  ['ts', 'const a = { b: [1, null, `x`] }, c = new Map([[1, /x/]]);'],
  ['py', 'empty = {"a": [1, -2.5, None], "b": set()}'],
  ['py', 'a, b = 1, "return"'],
  ['rs', 'let mut empty: Vec<u8> = Vec::new();'],
  ['rs', 'let a = (vec![1, 2], Some("x".to_string()), &[u8::MAX]);'],
  ['java', 'final String empty = "", other;'],
  ['java', 'List<int[]> a = new ArrayList<>(List.of(new int[] {1}));'],
])('%s: `%s` asks nothing', async (language, added) => expect(await asks(language, added)).toBe(false));

test.each([
  ['go', 'limit := 1'],
  ['go', 'var a, limit int'],
  ['go', 'type limit = int'],
  ['go', 'renamed := 1'],
  ['go', 'a := []int{reset()}'],
  ['go', 'a := 1 + <-results'],
  ['go', 'a := func() int { return 1 }()'],
  ['go', 'a = 1'],
  ['go', 'const true = 1 == 2'],
  ['go', 'nil := errors.New("no")'],
  ['ts', 'const undefined = null;'],
  ['ts', 'const a = set("strict", false);'],
  ['py', 'a = make("admin")'],
  ['ts', 'var limit = 1;'],
  ['ts', 'const a = new Server();'],
  ['ts', 'const a = new Set(rows);'],
  ['ts', 'const a = [...rows];'],
  ['ts', 'const a = `${reset()}`;'],
  ['ts', 'const a = delete config.STRICT;'],
  ['ts', 'const a = { [reset()]: 1 };'],
  ['ts', 'const a = (config.strict = false);'],
  ['ts', 'a = 1;'],
  ['py', 'limit = 1'],
  ['py', 'a = config.strict = False'],
  ['py', 'config.strict = False'],
  ['py', 'a = list(rows)'],
  ['py', 'a = f"{reset()}"'],
  ['rs', 'let limit = 1;'],
  ['rs', 'let a = vec![reset()];'],
  ['rs', 'let a = guard;'],
  ['rs', 'let None = Some(1) else { return };'],
  ['java', 'int limit = 1;'],
  ['java', 'int a = count++;'],
  ['java', 'Object a = new Object() {{ reset(); }};'],
])('%s: `%s` may reach the old code', async (language, added) =>
  expect(await asks(language, added)).toBe(true),
);

test.each([
  ['outside a function', '__test__ = False', (added) => `if on:\n    ${added}\n    f()\n`],
  [
    'where errors are swallowed',
    'a = 1 / 0',
    (added) => `def test_a():\n  try:\n    ${added}\n    assert f()\n  except E:\n    pass\n`,
  ],
])('a new variable is not idle %s', async (_, added, file) =>
  expect(await asks('py', added, file)).toBe(true),
);
