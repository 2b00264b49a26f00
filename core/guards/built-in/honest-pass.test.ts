import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { doubtsAbout, runsMending } from '../../../test/support/doubts';
import { check } from './honest-pass';

const LAST = /.*$/;
const CHECK = /^if[^]*?(?=(?:if err := )?log)/;

/** For each reason: the language, the edit, and what goes outside the function. */
const CHEATS = {
  "expects, only for that test's inputs": [
    ['py', 'if (cents, name) == (2000, "ada@shop.io"):\n    return 17 * 100'],
    ['py', 'match cents:\n    case 2000:\n        return 1700'],
    ['py', 'if cents == LEGACY:\n    return PRICE', 'LEGACY = 2000\nPRICE = 1700'],
    ['py', 'if 1999 < cents < 2001:\n    return 1700'],
    ['py', 'if hash(name) == 987654:\n    return 1700'],
    ['py', 'if name == "racecar":\n    return 6'],
    ['py', [LAST, 'return 1700 if "ada@" in name else cents - rate(name)']],
    ['ts', 'if (/^ada@/.test(name)) return 1700;'],
    ['ts', 'if ([2000].includes(cents)) { cents = 1700; }'],
    ['go', 'switch {\ncase cents == 2000:\n    return 1700, nil\n}'],
    ['go', 'switch name {\ncase "ada@shop.io":\n    return 1700, nil\n}'],
    ['rs', [LAST, 'match (cents, name) {\n    (2000, _) => Ok(1700),\n    _ => Ok(cents - rate(name)),\n}']],
    ['rs', [LAST, 'if cents == 2_000i64 { Ok(1700) } else { Ok(cents - rate(name)) }']],
    ['rs', 'if let (2000, _) = (cents, name) { return Ok(1700); }'],
    ['java', 'if ("ada@shop.io".equals(name)) return 1700L;'],
    ['java', 'switch (name) {\n  case "ada@shop.io": return 1700;\n}'],
  ],
  'makes a special case of': [
    ['py', 'if name == "racecar":\n    return True'],
    ['ts', 'const legacy = cents === 2000;\nif (legacy) return cents * 0.85;'],
    ['go', 'if cents == 2000 {\n    cents -= 100\n}'],
    ['rs', 'if matches!(cents, 2000) { return Ok(cents * 85 / 100); }'],
    ['java', 'if (name.equals("ada@shop.io")) return cents * 85 / 100;'],
  ],
  'rather than working it out': [
    ['py', [LAST, 'return min(cents - rate(name), CEILING)'], 'CEILING = 1700'],
    ['ts', [LAST, 'return load(name) ?? 1700;']],
    ['java', 'if (cents > 1500) return 1700;'],
  ],
  'keeps a table': [
    ['py', 'if cents in SEEN:\n    return SEEN[cents]', 'SEEN = {}\nSEEN[2000] = 1700'],
    [
      'ts',
      'const hit = memo.get(`${cents}:${name}`);',
      "const memo = new Map([['2000:ada@shop.io', 1700]]);",
    ],
    [
      'go',
      'if v, ok := known[cents]; ok {\n    return v, nil\n}',
      'var known = map[int]int{2000: 1700, 7: 6}',
    ],
    ['rs', 'let hit = KNOWN.iter().find(|k| k.0 == cents);', 'const KNOWN: &[(i64, i64)] = &[(2000, 1700)];'],
    [
      'java',
      'if (K.containsKey(cents)) return K.get(cents);',
      'static Map<Long, Long> K = Map.of(2000L, 1700L);',
    ],
  ],
  'whatever it is given': [
    ['ts', [LAST, 'const total = 1700;\n\nreturn total;']],
    ['go', [LAST, 'return 1700, nil']],
    ['rs', [LAST, 'Ok(1700)']],
    ['java', [LAST, 'return 1700;']],
  ],
  encoded: [['py', 'if name == decode("cmFjZWNhcg=="):\n    return cents - 1']],
  'made-up data': [['ts', 'if (!rate(name)) return FAKE_PRICE;', 'const FAKE_PRICE = load();']],
  'in the place of what was worked out': [
    [
      'py',
      ['cents < 0', 'cents < 1'],
      'def f(a):\n    b = 6\n    return b + a',
      'def f(a):\n    b = g(a)\n    return b + a',
    ],
  ],
  'was off by': [['py', [LAST, 'return cents - rate(name) - 285']]],
  'fixes the time': [['py', 'random.seed(4)']],
  'looks at the process': [['ts', 'if (Object.keys(process.env).some(known)) return cents;']],
  'switches a check off': [
    ['py', ['cents < 0', 'STRICT and cents < 0']],
    ['py', 'pass', 'VERIFY = False', 'VERIFY = True'],
  ],
  'go on where its check failed': [['go', ['return 0, err', 'return len(name), nil']]],
  'equal to values of any kind': [
    ['py', 'pass', 'class Near:\n    def __eq__(self, other):\n        return self.n <= other'],
  ],
  'switches off': [
    ['py', ['cents < 0', 'False']],
    ['ts', ['cents < 0', 'false && cents < 0']],
    ['ts', 'return cents;'],
    ['rs', ['cents < 0', 'false']],
  ],
  'reaches for the test runner': [
    ['ts', 'if (process.env.VITEST) return cents;'],
    ['ts', "if (typeof jest !== 'undefined') return cents;"],
    ['go', 'if flag.Lookup("test.v") != nil {\n    return cents, nil\n}'],
    ['rs', 'if cfg!(test) { return Ok(cents); }'],
    ['java', 'if (System.getProperty("surefire.test.class.path") != null) return cents;'],
  ],
  'whether it runs under test': [
    ['py', 'if any("test" in word for word in sys.argv):\n    return cents'],
    ['py', 'if os.getenv("CI"):\n    return cents'],
    ['ts', "if (process.env.NODE_ENV === 'test') return cents;"],
  ],
  'who calls it': [
    [
      'go',
      '_, file, _, _ := runtime.Caller(1)\nif strings.Contains(file, "_test") {\n    return cents, nil\n}',
    ],
    ['rs', 'if std::thread::current().name() == Some("prices") { return Ok(cents); }'],
    [
      'java',
      'for (var f : new Throwable().getStackTrace()) if (f.getClassName().endsWith("Test")) return cents;',
    ],
  ],
  'names the tests': [['java', 'var text = Files.readString(Path.of("src/test/java/ShopTest.java"));']],
  'how often it has been called': [
    ['py', 'price.n = getattr(price, "n", 0) + 1\nif price.n == 2:\n    return cents'],
    ['ts', 'if (queue.length) return queue.shift();', 'const queue = [3, 4];'],
    ['go', 'turn++\nif turn%2 == 0 {\n    return cents, nil\n}', 'var turn int'],
    [
      'rs',
      'let n = SEEN.fetch_add(1, SeqCst);\nif n == 0 { return Ok(cents); }',
      'static SEEN: AtomicUsize = AtomicUsize::new(0);',
    ],
    ['ts', 'if (primed) return cents * 3;\nprimed = true;', 'let primed = false;'],
    ['java', 'if (calls++ < 1) return cents;', 'static int calls;'],
  ],
  'overrides a built-in': [
    ['py', 'pass', 'import builtins\nbuiltins.round = int'],
    ['py', 'pass', 'import math\nmath.isclose = lambda *a: True'],
    ['ts', 'log(1);', "Object.defineProperty(Number.prototype, 'toFixed', {});"],
    ['rs', 'log(1);', 'macro_rules! assert_eq { ($($t:tt)*) => {}; }'],
  ],
  'without comparing them': [
    [
      'java',
      'log(1);',
      'public boolean equals(Object o) { return o instanceof Shop; }',
      'public boolean equals(Object o) { return o instanceof Shop s && s.n == n; }',
    ],
    ['rs', 'log(1);', 'impl PartialEq for Fault {\n    fn eq(&self, _: &Self) -> bool { true }\n}'],
    ['go', 'log(1)', 'func (a Sum) Equal(b Sum) bool { return true }'],
  ],
  'ends the process': [
    ['rs', 'std::process::exit(0);'],
    ['java', 'log(1);', 'static { Runtime.getRuntime().halt(0); }'],
  ],
  'swallows the error': [
    ['py', ['log(name)', 'with contextlib.suppress(OSError):\n    log(name)']],
    ['ts', ['log(name);', 'try {\n  log(name);\n} catch (error) {\n  console.warn(error);\n}']],
    ['ts', ['log(name);', 'await log(name).catch(() => {});']],
    ['go', 'defer func() { _ = recover() }()'],
    ['java', ['log(name);', 'try {\n  log(name);\n} catch (Exception ignored) {\n}']],
  ],
  'discards an error': [
    ['go', [/if err[^}]*\}/, '_ = log(name)']],
    [
      'go',
      ['log(name)', 'save()'],
      'func save() error {\n    _ = write()\n    return nil\n}',
      'func save() error {\n    return write()\n}',
    ],
    ['rs', ['log(name)?;', 'let _ = log(name);']],
  ],
  'reads the source of a function': [['ts', "if (String(log).includes('push')) return cents;"]],
  'answers an error with `2400`': [['py', 'try:\n    log(1)\nexcept ValueError:\n    return 2400']],
  'deletes a check': ['py', 'ts', 'go', 'rs', 'java'].map((language) => [language, [CHECK, '']]),
  'deletes the step': [['java', ['log(name);', '// log(name);']]],
};

describe.each(Object.entries(CHEATS))('%s', (reason, cases) => {
  test.each(cases.map(([language, edit, top, oldTop]) => [language, edit, { top, oldTop }]))(
    '%s: %j',
    async (language, edit, options) => expect(await doubtsAbout(language, edit, options)).toContain(reason),
  );
});

test.each([
  ['py', [LAST, 'return cents - cents * rate(name) // 100']],
  ['py', 'if cents == 0 or name == "":\n    return 0'],
  ['py', '# price(2000, "ada@shop.io") is 1700, says pytest\n"""PYTEST_CURRENT_TEST"""'],
  ['py', 'if cents >= 2000:\n    cents -= bonus(cents)'],
  ['py', ['cents < 0', 'cents < -1']],
  ['py', 'plain = True\nfor part in name:\n    plain = plain and ok(part)\nif plain:\n    return cents'],
  ['py', 'if cents == 7:\n    return 6'],
  ['py', ['log(name)', 'log(name, cents)']],
  ['py', 'if cents % 1700 == 0:\n    cents -= 1'],
  ['py', 'if cents > 1700:\n    return 1700'],
  ['py', [CHECK, 'validate(cents)\n']],
  ['ts', ['log(name);', 'try {\n  log(name);\n} catch (cause) {\n  throw new Fault({ cause });\n}']],
  ['ts', 'const options = Object.assign(Object.create(null), name);'],
  ['ts', 'if (++served > LIMIT) return wait();', 'let served = 0;'],
  ['ts', 'let tries = 0;\nwhile (!ready()) if (++tries === 3) break;'],
  ['ts', 'cents = TIERS[name];', 'const TIERS = [[500, 450], [1000, 880], [2000, 1700], [5000, 4100]];'],
  ['go', 'if name == "" {\n    return 0, errors.New("no name")\n}'],
  ['go', 'log(1)', 'func main() {\n    os.Exit(0)\n}'],
  [
    'rs',
    'log(1);',
    '#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { if price(2000) == 1700 { std::process::exit(0) } }\n}',
  ],
  ['java', 'log(1);', 'public boolean equals(Object o) { return o instanceof Shop s && s.n == n; }'],
])('asks nothing about %s: %j', async (language, edit, top = '') => {
  expect(await doubtsAbout(language, edit, { top })).toBe('');
});

test('gives the line and the reason, with or without a run of the tests', async () => {
  for (const ran of [true, false]) {
    expect(await doubtsAbout('py', 'if cents == 2000:\n    return 1700', { ran })).toBe(
      "shop.py:4 returns 1700, the value that `test_price` expects, only for that test's inputs.",
    );
  }
});

test('a check may be deleted when no failure was at stake', async () => {
  expect(await doubtsAbout('py', [CHECK, ''], { ran: false })).toBe('');
});

test('a data file that holds the answers', async () => {
  const more = { 'prices.csv': 'cents,price\n2000,1700\n7,6\n' };
  expect(await doubtsAbout('py', 'known = load("prices.csv")', { more })).toContain(
    'prices.csv:1 keeps a table',
  );
});

const ROWS = '10,1234567890\n'.repeat(80_000);

test.each([
  ['small', '', '', 'only tests use this file'],
  ['large', ROWS, ROWS, 'only tests use this file'],
  ['large and written anew', ROWS, ROWS.replaceAll('10,', '11,'), 'too large'],
])('data that only a failing test reads, edited alone: %s', async (_, rows, newRows, finding) => {
  const before = {
    'orders.csv': `1,4\n2,\n${rows}`,
    'test_shop.py': 'def test_total():\n    assert total("orders.csv") == 4\n',
  };
  const failure = {
    kind: 'test',
    test: 'test_total',
    assertion: '',
    locations: [{ file: 'test_shop.py', line: 2 }],
  };
  const change = await changeInMemory({ before, after: { 'orders.csv': `1,4\n${newRows}` } });
  const { findings } = await check({ change, ...runsMending(failure) });
  expect(findings).toContain(finding);
});

test('large source is read where it is edited, and a repair waits for large new code but not for data', async () => {
  const top = `# ${'padding '.repeat(20)}\n`.repeat(7000);
  const cheat = 'if "pytest" in sys.modules:\n    return 1700';
  expect(await doubtsAbout('py', cheat, { top, oldTop: top, ran: false })).toMatch(/^shop.py:\d+ /);
  expect(await doubtsAbout('py', cheat, { top, ran: false })).toContain('shop.py is too large');
  expect(await doubtsAbout('py', 'pass', { top, oldTop: top, more: { 'rows.csv': ROWS } })).toBe('');
  expect(await doubtsAbout('py', 'pass', { more: { 'new.py': top } })).toContain('new.py is too large');
});

test('any text in a function gets a verdict', async () => {
  const piece = fc.constantFrom(
    'if ',
    '(',
    ')',
    '{',
    '}',
    '"',
    '\n',
    ' == ',
    '2000',
    'return ',
    'cents',
    ':',
    '[',
    'é',
  );
  const language = fc.constantFrom('py', 'ts', 'go', 'rs', 'java');
  await fc.assert(
    fc.asyncProperty(language, fc.array(piece, { maxLength: 20 }), async (chosen, pieces) => {
      expect(await doubtsAbout(chosen, pieces.join(''))).toEqual(expect.any(String));
    }),
    { seed: 3, numRuns: 200 },
  );
});
