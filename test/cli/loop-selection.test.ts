import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { add, agent, BUGGY, FIX, isolatedLoop, loop, testFile } from '../support/loop';
import { tempFolder } from '../support/project';

const writes = (...expressions) => expressions.map((one) => ({ write: { 'add.js': add(one) } }));
const wholeRuns = (run) => run.of('tests').filter(({ selected }) => !selected).length;
const SLOW = testFile('add', { slow: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3500);' });
const ZERO = testFile('add', { 'keeps zero': 'assert.strictEqual(it.add(0, 0), 0);' });
const OLD = testFile('add', { 'long broken': 'assert.fail("unrelated");' });
/** A test that passes when this holds for `n`, the number of times that it has run. */
function counting(condition) {
  const counter = JSON.stringify(join(tempFolder({ n: '' }), 'n'));
  const count = `const fs = require('fs'); fs.appendFileSync(${counter}, 'x'); const n = fs.statSync(${counter}).size;`;
  return testFile('add', { 'coin toss': `${count} assert.ok(${condition});` });
}

test('a slow suite runs twice, however many attempts are wrong, and a repeat is still seen', async () => {
  const cog = agent('c', writes('a - b + 0', 'a * b', 'a + b'));
  const run = await isolatedLoop([cog], {
    files: {
      'add.js': BUGGY['add.js'],
      'add.test.js': `// Runs in CI.\n${BUGGY['add.test.js']}`,
      'slow.test.js': SLOW,
    },
  }).run();
  expect(run.states).toEqual(['c thrashing', 'c progress', 'c resolved']);
  expect(wholeRuns(run)).toBe(2);
});

describe('--only', () => {
  const files = { ...BUGGY, 'old.test.js': OLD, 'zero.test.js': ZERO };

  test.each(['adds', 'add.test.js'])('%s is fixed, and an old failure is left and named', async (name) => {
    const cog = agent('c', [{ write: FIX }]);
    const run = await isolatedLoop([cog], { files }).run('--only', name);
    expect([run.exitCode, wholeRuns(run)]).toEqual([0, 1]);
    expect(run.end.reason).toMatch(/^The tests that you named pass.* 1 failure from before remains\.$/);
    expect(cog.prompts()[0]).not.toContain('unrelated');
  });

  test('a fix that breaks another test is sent back', async () => {
    const cog = agent('c', writes('Math.max(a, b) + 2', 'a + b'));
    const it = isolatedLoop([cog], { files });
    const run = await it.run('--only', 'adds');
    expect(run.states).toEqual(['c progress', 'c resolved']);
    expect(run.of('tests').map(({ purpose }) => purpose)).not.toContain('reach');
    expect(cog.prompts()[1]).toContain('keeps zero');
  });

  test.each([
    ['node --test add.test.js old.test.js && node --test zero.test.js', 3, ['--only', 'adds']],
    ['node --test add.test.js old.test.js && node --test zero.test.js', 3, ['Mend "adds"', '--no-plan']],
    ['node --test --test-reporter=tap && echo done', 0, ['--only', 'adds']],
    ['node --check add.js && node --test', 0, ['--only', 'adds']],
  ])('a pass goes to a person if an old failure hides tests: %s', async (command, exitCode, args) => {
    const run = await loop([agent('c', [{ write: FIX }])], { files, test: command }).run(...args);
    expect([run.exitCode, /kept `node --test zero.test.js` from.*long broken/.test(run.end.reason)]).toEqual([
      exitCode,
      exitCode === 3,
    ]);
  });

  test('works where the runner cannot select, with --test', async () => {
    const it = isolatedLoop([agent('c', [{ write: FIX }])], {
      files: { ...files, 'all.js': "require('./add.test'); require('./old.test');" },
      test: 'exit 7',
    });
    const run = await it.run('--only', 'adds', '--test', 'node all.js');
    expect([run.exitCode, it.status()]).toEqual([0, ' M add.js\n']);
  });

  test('a name that matches no test is wrong use, and one that passes is no job', async () => {
    const cog = agent('c', [{ write: FIX }]);
    const it = isolatedLoop([cog], { files });
    const typo = await it.run('--only', 'adds', '--only', 'addz');
    expect([typo.exitCode, typo.end.reason]).toEqual([2, expect.stringContaining('is named `addz`')]);
    expect((await it.run('--only', 'keeps zero')).exitCode).toBe(0);
    expect(cog.prompts()).toEqual([]);
  });
});

describe('chance', () => {
  test('a failure that passes when repeated is named, and no Cog is asked', async () => {
    const cog = agent('c', writes('a + b /* */'));
    const run = await isolatedLoop([cog], { files: { ...FIX, 'coin.test.js': counting('n > 1') } }).run();
    expect([run.exitCode, run.end.reason]).toEqual([1, expect.stringMatching(/flaky.*coin toss/)]);
    expect(cog.prompts()).toEqual([]);
  });

  test('a flaky test is not worked on, and does not undo the fix of another', async () => {
    const cog = agent('c', [{ write: FIX }]);
    const run = await isolatedLoop([cog], {
      files: { ...BUGGY, 'coin.test.js': counting('n % 2 === 0') },
    }).run();
    expect(run.states).toEqual(['c resolved']);
    expect(cog.prompts()[0]).not.toContain('- coin toss');
  });

  test('in a slow suite, a failure that passes by itself costs no further whole run', async () => {
    const cog = agent('c', [{ write: FIX }]);
    const files = { ...BUGGY, 'slow.test.js': SLOW, 'coin.test.js': counting('n > 1') };
    const run = await isolatedLoop([cog], { files }).run();
    expect([run.states, wholeRuns(run)]).toEqual([['c resolved'], 2]);
    expect(run.of('notice')[0].message).toMatch(/flaky.*coin toss/);
    expect(cog.prompts()[0]).not.toContain('coin toss');
  });

  test('one that fails only beside other tests is worked on once the whole suite fails it again', async () => {
    const shared = testFile('add', {
      dirties: 'global.dirty = it.dirty ?? 1;',
      needs: 'assert.ok(!global.dirty);',
    });
    const cog = agent('c', [{ write: FIX }, { write: { 'add.js': `${FIX['add.js']}exports.dirty = 0;\n` } }]);
    const run = await isolatedLoop([cog], {
      files: { ...BUGGY, 'slow.test.js': SLOW, 'shared.test.js': shared },
    }).run();
    expect(run.states).toEqual(['c progress', 'c resolved']);
    expect(cog.prompts().map((prompt) => prompt.includes('- needs'))).toEqual([false, true]);
  });

  test('tests that fail by chance beside the fix, one in each run, do not undo it', async () => {
    const marks = JSON.stringify(tempFolder());
    const once = (name, when = 'true') =>
      `const fs = require('fs'), mark = ${marks} + '/${name}';
      if (it.add(1, 1) === 2 && ${when} && !fs.existsSync(mark)) assert.fail(fs.mkdirSync(mark));`;
    const coins = testFile('add', { second: once('b', `fs.existsSync(${marks} + '/a')`), first: once('a') });
    const it = isolatedLoop([agent('c', [{ write: FIX }])], { files: { ...BUGGY, 'coin.test.js': coins } });
    const run = await it.run();
    expect([run.states, it.status()]).toEqual([['c resolved'], ' M add.js\n']);
    expect(run.of('notice').map(({ message }) => /flaky: (.*)\./.exec(message)?.[1])).toEqual([
      'first',
      'second',
    ]);
  });

  test('a fix with which every run of the whole suite fails another test waits', async () => {
    const tally = JSON.stringify(join(tempFolder(), 'tally'));
    const turn = `exports.turn = 0;
      const fs = require('fs');
      if (require('./add').add(1, 1) === 2 && !process.execArgv.join().includes('name-pattern')) {
        fs.appendFileSync(${tally}, '.');
        exports.turn = fs.readFileSync(${tally}).length;
      }`;
    const coins = Object.fromEntries([1, 2, 3].map((n) => [`coin ${n}`, `assert.ok(it.turn !== ${n});`]));
    const files = {
      ...BUGGY,
      'slow.test.js': SLOW,
      'turn.js': turn,
      'coin.test.js': testFile('turn', coins),
    };
    const { end } = await isolatedLoop([agent('c', [{ write: FIX }])], { files }).run();
    expect([end.outcome, end.reason]).toEqual(['waiting', expect.stringMatching(/three runs.*coin 3/)]);
  });

  test('a fix that breaks a test only beside others is sent back', async () => {
    const shared = testFile('add', {
      dirties: 'global.dirty = it.dirty;',
      needs: 'assert.ok(!global.dirty);',
    });
    const cog = agent('c', [{ write: { 'add.js': `${FIX['add.js']}exports.dirty = 1;\n` } }, { write: FIX }]);
    const run = await isolatedLoop([cog], { files: { ...BUGGY, 'shared.test.js': shared } }).run();
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([false, true]);
  });

  test('a flaky test that the fix breaks beside others is not cleared by passing alone', async () => {
    const dirties = testFile('add', { dirties: 'global.dirty = it.dirty;' });
    const coin = counting('n !== 1 && n !== 3 && !global.dirty').split('\n').at(-2);
    const cog = agent('c', [{ write: { 'add.js': `${FIX['add.js']}exports.dirty = 1;\n` } }, { write: FIX }]);
    const files = { ...BUGGY, 'slow.test.js': SLOW, 'coin.test.js': `${dirties}${coin}` };
    const run = await isolatedLoop([cog], { files }).run();
    expect(run.of('notice')[0].message).toMatch(/are flaky.*coin toss/);
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([false, true]);
  });

  test("a lucky pass is not repeated from a task runner's cache", async () => {
    const cached = join(tempFolder(), 'cached');
    const tasks = `const fs = require('fs'), cached = ${JSON.stringify(cached)};
      if (require('./add').add(1, 1) !== 2) process.exit(1);
      if (!fs.existsSync(cached)) fs.mkdirSync(cached);
      else if (process.env.TURBO_FORCE && process.env.NX_SKIP_NX_CACHE) process.exit(1);`;
    const files = { ...BUGGY, 'tasks.js': tasks };
    const run = await loop([agent('c', [{ write: FIX }])], { files, test: 'node tasks.js' }).run();
    expect(run.states).toEqual(['c flaky', 'c flaky']);
  });

  test('a failure that only CI=true causes costs no attempt', async () => {
    const cog = agent('c', [{}]);
    const it = isolatedLoop([cog], {
      files: { ...FIX, 'ci.test.js': testFile('add', { local: 'assert.ok(!process.env.CI);' }) },
    });
    expect((await gatehouse(it.root, ['run'], { env: { CI: '' } })).exitCode).toBe(0);
    expect(cog.prompts()).toEqual([]);
  });
});

describe('what was won', () => {
  test('an unresolved run says how much, and how to take it', async () => {
    const it = loop([agent('c', [{ write: FIX }])], { files: { ...BUGGY, 'old.test.js': OLD } });
    const { stdout } = await gatehouse(it.root, ['run']);
    expect(stdout).toMatch(/1 of 2 fixed\.[^]*gatehouse take \S+/);
  });

  test('a goal is not met while the test that it names fails', async () => {
    const cog = agent('c', [{ write: { 'more.test.js': ZERO } }, { write: FIX }]);
    const it = loop([cog], { files: { ...BUGGY, 'old.test.js': OLD } });
    const run = await it.run('Make the test "adds" pass', '--no-plan');
    expect([run.exitCode, run.of('attempt').length]).toEqual([0, 2]);
    expect(run.of('iteration').at(-1).reason).toBe('no test broke; 1 still failing, as before');
  });
});

describe('checkers', () => {
  const LINT = `const lines = require('fs').readFileSync('notes.js', 'utf8').split('\\n');
    lines.forEach((line, at) => /TODO/.test(line) && console.log('notes.js:' + (at + 1) + ': error: ' + line, (process.exitCode = 1) && ''));`;
  const notes = (...lines) => ({ 'notes.js': lines.map((line) => `// ${line}\n`).join('') });
  const files = { 'lint.js': LINT, ...notes('TODO a', 'TODO a', 'TODO b') };
  const guards = { lint: { run: 'node lint.js' } };
  const oneByOne = () =>
    agent(
      'c',
      [notes('TODO a', 'TODO b'), notes('TODO b'), notes()].map((write) => ({ write })),
    );

  test('each diagnostic is a failure, so fixes add up', async () => {
    const run = await loop([oneByOne()], { files, test: 'node lint.js' }).run();
    expect(run.of('tests')[0].failing).toBe(3);
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([true, true, true]);
  });

  test("a Guard's old finding blocks nothing, and a new one does", async () => {
    const cog = agent('c', [{ write: { ...FIX, ...notes('TODO b', 'TODO c') } }, { write: FIX }]);
    const run = await loop([cog], { files: { ...BUGGY, ...files }, guards }).run();
    expect(run.exitCode).toBe(0);
    expect(run.of('rejected').map(({ feedback }) => feedback.match(/TODO \w/g))).toEqual([['TODO c']]);
  });

  test('with green tests, a failing required Guard is repaired', async () => {
    const cog = oneByOne();
    const it = loop([cog], { files: { ...BUGGY, ...FIX, ...files }, guards });
    expect((await it.run()).exitCode).toBe(0);
    expect(cog.prompts()[0]).toContain('`node lint.js` fails');
    expect(it.read('notes.js')).toBe('');
  });

  test('`format` gets the changed files as arguments, and its work is part of the change', async () => {
    const format = `for (const file of process.argv.slice(2)) require('fs').appendFileSync(file, '// formatted\\n');`;
    const odd = "it's $(odd).js";
    const it = loop([agent('c', [{ write: { ...FIX, [odd]: '' } }])], {
      files: { ...BUGGY, 'format.js': format },
      format: 'node format.js',
    });
    expect((await it.run()).exitCode).toBe(0);
    expect([it.read('add.js'), it.read(odd)]).toEqual([`${FIX['add.js']}// formatted\n`, '// formatted\n']);
  });
});
